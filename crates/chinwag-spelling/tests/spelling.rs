//! Scripts checked with small dictionaries of the tests' own.

use std::fs;
use std::path::PathBuf;

use chinwag_project::Failure;
use chinwag_spelling::{Misspelling, Speller};
use chinwag_syntax::{Source, parse};
use tempfile::TempDir;

const RULES: &str = "SET UTF-8\nTRY esianrtolcdugmphbyfvkw'\nSFX S Y 1\nSFX S 0 s .\n";
const WORDS: &str = "the cat/S apple/S city cities hello well what no pound going don't café London \
    etc. 'tis wonderful cabin boy captain is of la le belle beau";

struct Project(TempDir);

fn listed(words: &str) -> String {
    let words = Vec::from_iter(words.split_whitespace());
    format!("{}\n{}\n", words.len(), words.join("\n"))
}

fn told(Failure(errors): Failure) -> String {
    Vec::from_iter(errors.iter().map(ToString::to_string)).join("\n")
}

impl Project {
    fn empty() -> Self {
        Self(TempDir::new().unwrap())
    }

    fn english() -> Self {
        let project = Self::empty();
        project.dictionary("dictionaries/en_US", WORDS);
        project
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), contents).unwrap();
    }

    fn dictionary(&self, name: &str, words: &str) {
        self.write(&format!("{name}.aff"), RULES);
        self.write(&format!("{name}.dic"), listed(words));
    }

    fn speller(&self) -> Speller {
        Speller::new(self.0.path(), None)
    }

    fn load(&self) -> Result<String, String> {
        self.speller().load("en").map(|names| names.join(" ")).map_err(told)
    }

    fn check(&self, script: &str) -> (Speller, Source, Vec<Misspelling>) {
        assert_eq!(parse(script).errors, [], "{script}");
        let (mut speller, source) = (self.speller(), Source::new("a", script));
        speller.load("en").unwrap();
        speller.follow([&source], &[]);
        let found = speller.misspellings(&source).to_vec();
        (speller, source, found)
    }

    fn unknown(&self, script: &str) -> String {
        Vec::from_iter(self.check(script).2.into_iter().map(|it| it.word)).join(" ")
    }

    /// The script with its first misspelling made into `word`.
    fn corrected(&self, script: &str, word: &str) -> Option<String> {
        let (mut speller, source, found) = self.check(script);
        let correction =
            speller.corrections(&source, &found[0]).into_iter().find(|it| it.word == word)?;
        let mut script = script.to_owned();
        script.replace_range(correction.span.range(), &correction.text);
        Some(script)
    }
}

#[track_caller]
fn assert_unknown(project: &Project, cases: &[(&str, &str)]) {
    for (text, unknown) in cases {
        assert_eq!(project.unknown(&format!(": {text}")), *unknown, "in {text}");
    }
}

#[test]
fn only_what_players_read_is_checked() {
    let script = r#"// commnt
global zorp = "strng"
phrase prz: the aa
character Cook "the cabn boy" [#rnk: captn]
character "bb"
character npcx
use othr
    reword @idd: cc
== sectn
/// nte
Cook: <colr valu kee="vlu">dd</colr> {zorp + "exprr"} [#dat: vall] [@idd2]
| {zorp, select, casee {ee} other {ff}}
* gg -> sectn [if zorp == "nn"]
Zorp the hh: No.
| No.
player: No.
do cmd("argg")
end outcm
"#;
    assert_eq!(Project::english().unknown(script), "aa cabn bb cc dd ee ff gg hh");
}

#[test]
fn words_are_read_across_markup_and_forms() {
    assert_unknown(
        &Project::english(),
        &[
            ("<b>H</b>ello <b>H</b>elo <b>the</b><i>cat</i>", "Helo thecat"),
            ("won<pause/>derful well<br/>what well<br/>whta<pause/>", "whta"),
            ("apple{n, plural, one {} other {s}} cit{n, plural, one {y} other {ies}}", ""),
            ("city{n, plural, one {} other {s}}", "citys"),
            ("teh {n, plural, one {cat} other {cats}}", "teh"),
            ("{g, select, f {the bel} other {the be}}{g, select, f {le} other {au}}", ""),
            ("{g, select, f {bel} other {be}}{h, select, f {le} other {au}}", "belau bele"),
            ("{n, selectordinal, one {#st} other {#th}} {who}'s un{x} {n}-pound {n}-pund", "pund"),
            ("helo{\" \"}", "helo"),
            (r"the\ncat \[helo\] \\no", "helo"),
        ],
    );
}

#[test]
fn many_forms_in_a_row_neither_hang_nor_hide_words() {
    let forms = |case: &str| {
        String::from_iter(
            (0..2000).map(|n| format!("{{v{n}, select, a {{{case}}} other {{{case}}}}}")),
        )
    };
    let project = Project::english();
    assert_eq!(project.unknown(&format!(": {} teh", forms("x"))), "teh");
    assert_eq!(project.check(&format!(": {}", forms("teh "))).2.len(), 4000);
}

#[test]
fn speech_is_read_as_people_write_it() {
    assert_unknown(
        &Project::english(),
        &[
            ("don't don’t DON’T dont do'nt", "dont do'nt"),
            ("'hello' ‘hello’ “hello” cats' ’tis goin' GOIN’ goin tis", "goin tis"),
            ("cabin-boy cabin‑boy cabin-byo won-der-ful well--what well—waht the", "byo waht"),
            ("W-w-what Wh-what wh…what L-london wh-whta xy-what", "whta xy"),
            ("What the he— wh- what, the he--", ""),
            ("Hello HELLO HELO london LONDON hEllo", "HELO london hEllo"),
            ("3 3rd 1,000.5 B52 x² a I snake_case _helo_", "helo"),
            ("café cafe\u{301} CAFE\u{301} cafe cafe\u{300}", "cafe cafè"),
            ("won\u{ad}derful Nooooo wellll helllo", "helllo"),
            ("etc. etc hello.teh cat/teh", "etc teh teh"),
            ("https://exmpl.org/pth?qq=zz www.exmpl.org nme@exmpl.org", ""),
            ("猫cat❤\u{fe0f} 😀teh c\u{430}t", "teh c\u{430}t"),
        ],
    );
}

#[test]
fn speakers_names_are_known() {
    let project = Project::english();
    let script = "character Capt \"Captain Zoë O’Rusk-Vell\"\nORLOTH: Zoe\u{308} O'Rusk's Vell ZOË Orloth'll\n";
    assert_eq!(project.unknown(script), "");
    assert_eq!(project.unknown(&format!("{script}: Capt orloth Orloth'z")), "Capt orloth Orloth'z");
    project.dictionary("fr", "la qu'");
    project.write("chinwag.toml", "language = \"fr\"");
    assert_eq!(project.unknown("Orloth: d’Orloth qu'Orloth zz'Orloth"), "zz'Orloth");
}

#[test]
fn a_correction_keeps_markup_and_the_writers_apostrophes() {
    let project = Project::english();
    project.write("spelling.txt", "Orloth\n");
    for (script, word, corrected) in [
        (": 😀 Teh cat", "The", Some(": 😀 The cat")),
        (": <b>H</b>elo", "Hello", Some(": <b>H</b>ello")),
        (": <b>he</b>lllo", "hello", Some(": <b>he</b>llo")),
        (": <b>te</b>h", "the", None),
        (
            ": aple{n, plural, one {} other {s}}",
            "apple",
            Some(": apple{n, plural, one {} other {s}}"),
        ),
        (": do’nt", "don’t", Some(": don’t")),
        (": dont ’tis", "don’t", Some(": don’t ’tis")),
        (": dont", "don't", Some(": don't")),
        (": Orlth", "Orloth", Some(": Orloth")),
    ] {
        assert_eq!(project.corrected(script, word).as_deref(), corrected, "{script}");
    }
}

#[test]
fn a_correction_leaves_alone_what_is_right_in_another_case() {
    let project = Project::empty();
    project.dictionary("en", "box boxes wolf wolves quiz quizzes cities cite regular irregular");
    // `(a|b)` stands for a form.
    let script = |text: &str| {
        let text = text.replace('(', "{n, plural, one {").replace('|', "} other {");
        format!(": {}", text.replace(')', "}}"))
    };
    for (text, word, corrected) in [
        ("box(|s)", "boxes", Some("box(|es)")),
        ("<b>box</b>(|s)", "boxes", Some("<b>box</b>(|es)")),
        ("box(|ees)", "boxes", Some("box(|es)")),
        ("box(|xes)", "boxes", Some("box(|es)")),
        ("quiz(|es)", "quizzes", Some("quiz(|zes)")),
        ("(|i)regular", "irregular", Some("(|ir)regular")),
        ("(|irr)regular", "irregular", Some("(|ir)regular")),
        ("bxo(|es)", "box", Some("box(|es)")),
        ("wolf(|es)", "wolves", None),
        ("citie(|s)", "cite", None),
    ] {
        let (mut speller, _, found) = project.check(&script(text));
        assert!(speller.suggestions(&found[0].word).contains(&word.into()), "{text}");
        assert_eq!(project.corrected(&script(text), word), corrected.map(script), "{text}");
    }
}

#[test]
fn a_name_that_identifies_a_speaker_is_left_to_a_rename() {
    let project = Project::english();
    for script in ["character \"the cabn boy\"", "\"cabn\": No.", "The cabn boy: No."] {
        let (mut speller, source, found) = project.check(script);
        assert_eq!(speller.corrections(&source, &found[0]), [], "{script}");
        assert!(found[0].message().contains("rename the speaker"), "{script}");
    }
    for script in ["character Boy \"the cabn boy\"", "The boy: cabn", "The boy: No.\n| cabn"] {
        assert_eq!(project.corrected(script, "cabin"), Some(script.replace("cabn", "cabin")));
    }
}

#[test]
fn a_capital_does_not_put_names_ahead_of_ordinary_words() {
    let project = Project::empty();
    project.dictionary("en", "Ted Tet Tec Ten Tel Th Te the hello London iPod");
    let (mut speller, ..) = project.check("");
    for (word, first) in
        [("Teh", "The"), ("TEH", "THE"), ("HEllo", "Hello"), ("Londn", "London"), ("Ipodd", "iPod")]
    {
        assert_eq!(speller.suggestions(word)[0], first);
    }
}

#[test]
fn the_word_list_is_read_however_it_was_saved() {
    let project = Project::english();
    let list = "# places\r\n\r\n  Port Vell # a twn\r\nzorp\r\nKa’el\r\nnai\u{308}f";
    let wide = Vec::from_iter(format!("\u{feff}{list}").encode_utf16().flat_map(u16::to_le_bytes));
    for bytes in
        [list.into(), format!("\u{feff}{list}").into(), list.replace('\n', "").into(), wide]
    {
        project.write("spelling.txt", &bytes as &Vec<u8>);
        assert_unknown(&project, &[("Vell VELL vell Zorp zorp's Ka'el naïf twn", "vell twn")]);
    }
    project.write("spelling.txt", b"na\xeff");
    assert!(project.load().unwrap_err().contains("spelling.txt"));
}

#[test]
fn a_word_is_added_in_order_and_the_rest_is_kept() {
    let project = Project::english();
    let added = |words: &[&str]| {
        words.iter().for_each(|word| project.speller().add_word(word).unwrap());
        fs::read_to_string(project.path("spelling.txt")).unwrap()
    };
    assert_eq!(added(&["zorp", "Ka’el", "zorp", "abb"]), "abb\nKa'el\nzorp\n");
    project.write("spelling.txt", "\u{feff}# ours\r\nbb # why\r\ndd");
    assert_eq!(added(&["ee", "cc", "bb"]), "\u{feff}# ours\r\nbb # why\r\ncc\r\ndd\r\nee\r\n");
    for word in ["", "two words", "a\nb", "#"] {
        assert!(told(project.speller().add_word(word).unwrap_err()).contains("is not one word"));
    }
}

#[test]
fn dictionaries_are_read_in_their_own_encodings() {
    let project = Project::empty();
    let cases: [(&[u8], &[u8], &str, &str); 7] = [
        (b"SET ISO8859-1\r\n", b"1\r\ncaf\xe9\r\n", "café cafe", "cafe"),
        (b"", b"1\rcaf\xe9\r", "café cafe", "cafe"),
        (b"\xef\xbb\xbfSET UTF-8\r\n", b"\xef\xbb\xbf1\r\ncaf\xc3\xa9\r\n", "café cafe", "cafe"),
        (b"SET microsoft-cp1251\n", b"1\n\xe4\xe0\n", "да ад", "ад"),
        (b"SET ISO8859-2\nSFX \xe0 Y 1\nSFX \xe0 0 s .\nSFX \xe1 Y 1\nSFX \xe1 0 x .\n", b"1\n\xb3a/\xe0\n", "łas łax", "łax"),
        (
            b"# \xe9\nSET UTF-8\nAF 1\nAF \xe0\nSFX \xe0 Y 1\nSFX \xe0 0 \xc3\xa9 .\nSFX \xe1 Y 1\nSFX \xe1 0 x .\n",
            b"1\nla/1\n",
            "laé lax",
            "lax",
        ),
        (b"SET UTF-8\n", "1\nl’eau\n".as_bytes(), "l'eau leau", "leau"),
    ];
    for (rules, words, text, unknown) in cases {
        project.write("en.aff", rules);
        project.write("en.dic", words);
        assert_unknown(&project, &[(text, unknown)]);
    }
}

#[test]
fn a_damaged_dictionary_is_named_with_its_cause() {
    let project = Project::empty();
    project.write("en.dic", "1\ncat\n");
    assert!(project.load().unwrap_err().contains("en.aff: there is no such file"));
    let cases: [(&[u8], &[u8], &str); 5] = [
        (b"SET ISCII-DEVANAGARI\n", b"0\n", "en.aff: the encoding `ISCII-DEVANAGARI`"),
        (b"SET UTF-8\n", b"2\ncat\ncaf\xe9\n", "en.dic: line 3 is not UTF-8"),
        (
            b"SET UTF-8\n",
            b"cat\n",
            "en.dic: this dictionary cannot be read at line 1: it must begin",
        ),
        (b"SET UTF-8\n", b"", "en.dic: this dictionary cannot be read"),
        (
            b"SET ISO8859-1\nSFX A Y many\n",
            b"0\n",
            "en.aff: this dictionary cannot be read at line 2",
        ),
    ];
    for (rules, words, cause) in cases {
        project.write("en.aff", rules);
        project.write("en.dic", words);
        let told = project.load().unwrap_err();
        assert!(told.contains(cause), "{told}");
    }
}

#[test]
fn the_language_picks_the_closest_dictionary() {
    let project = Project::empty();
    for name in ["en_AU", "en_GB", "en_US", "en_US-large", "fr", "sr", "sr-Latn", "nb_NO", "tlh_AQ"]
    {
        project.dictionary(&format!("dictionaries/{name}"), "cat");
    }
    let picked = |settings: &str| {
        project.write("chinwag.toml", settings);
        project.load()
    };
    for (language, name) in [
        ("en", "en_US"),
        ("en-gb", "en_GB"),
        ("fr-CA", "fr"),
        ("sr@latin", "sr-Latn"),
        ("no", "nb_NO"),
        ("tlh", "tlh_AQ"),
    ] {
        assert_eq!(picked(&format!("language = '{language}'")).as_deref(), Ok(name));
    }
    let missing = picked("language = 'tlh-FR'").unwrap_err();
    assert!(missing.contains("no dictionary for the language `tlh-FR`"), "{missing}");

    project.dictionary("books/sea", "cat");
    let named =
        "[spelling]\ndictionary = ['en-gb', 'books/sea.dic', 'books\\sea', 'books/sea.aff']";
    assert_eq!(picked(named).as_deref(), Ok("en_GB sea sea sea"));
    for (settings, cause) in [
        ("[spelling]\ndictionary = 'tlh_XX'", ":2:14: error: there is no dictionary `tlh_XX`"),
        ("[spelling]\ndictionary = []", "a name or a path"),
        ("[spelling]\ndictonary = 'fr'", "did you mean `dictionary`?"),
        ("[spelling]\nas-you-type = 'no'", "true or false"),
        ("spelling = true", "must be a table"),
    ] {
        assert!(picked(settings).unwrap_err().contains(cause), "{settings}");
    }
}

#[test]
fn an_editor_hears_of_a_missing_dictionary_only_if_it_is_asked_for() {
    let project = Project::english();
    let loaded = |settings: &str| {
        project.write("chinwag.toml", settings);
        project.speller().load_if_wanted("en").map(|names| names.len()).ok()
    };
    assert_eq!(loaded(""), Some(1));
    assert_eq!(loaded("[spelling]\nas-you-type = false"), Some(0));
    assert_eq!(loaded("language = 'tlh'"), Some(0));
    assert_eq!(loaded("language = 'tlh'\n[spelling]"), None);
    assert_eq!(Project::empty().speller().load_if_wanted("en").unwrap(), [""; 0]);
}

#[test]
fn verdicts_follow_the_list_the_dictionary_and_other_scripts() {
    let project = Project::english();
    let (mut speller, own) = (project.speller(), Source::new("a", ": Orloth\n: zorp\n: cat"));
    let mut unknown = |other: &str| {
        speller.load("en").unwrap();
        speller.follow([&own, &Source::new("b", other)], &[]);
        Vec::from_iter(speller.misspellings(&own).iter().map(|it| it.word.clone())).join(" ")
    };
    assert_eq!(unknown("Orloth: No."), "zorp");
    assert_eq!(unknown(""), "Orloth zorp");
    project.speller().add_word("zorp").unwrap();
    assert_eq!(unknown(""), "Orloth");
    project.dictionary("dictionaries/en_US", "Orloth");
    assert_eq!(unknown(""), "cat");
}

#[test]
fn shown_names_are_checked_and_code_in_data_is_not() {
    let script = "enum Itme: cta \"the cta\", apple \"aple\", ctiy, boy \"cabin boy\"\n\
        global phrase thnig(nmbr: int): {nmbr} appels\n\
        : Hello {wrd, list, and}. [for wrd in wrds] [#ky: vlue {prcie(wrd)}] \
        [#sz: {if nmbr then \"wrogn\" else wrnog}]\n";
    let project = Project::english();
    assert_eq!(project.unknown(script), "cta aple appels");
    let corrected = project.corrected("enum Item: cta \"the cta\"\n", "cat");
    assert_eq!(corrected.unwrap(), "enum Item: cta \"the cat\"\n");
}

#[test]
fn a_word_is_read_with_each_branch() {
    assert_unknown(
        &Project::english(),
        &[
            ("cit{cycle {y} {ies}}", ""),
            ("cit{shuffle {y} {}} {random {helo} {no}}", "cit helo"),
            ("cit{if a {y} else if b {ies} else {ees}}", "citees"),
            ("cit{if a {y}}{if not a {ies}}", ""),
            ("cit{if a {y}}{if b {ies}}", "cit cityies"),
        ],
    );
}

#[test]
fn a_word_is_read_with_the_pieces_that_add_to_it() {
    let project = Project::english();
    for (script, unknown) in [
        ("A (sotto vocce): won\n+derful\n+, helo", "helo"),
        (": won\n+ derful", "won derful"),
        (": the cat\n+s [if many]\n+ is", ""),
        (": the cit\n+ies [if many]", "cit"),
        (": the cit\n+ies [if many]\n+y [if not many]", ""),
        (": the cit\nif many\n    +ies\nelse\n    set n = 1\n    +y\n: helo", "helo"),
        (": the cit\npick cycle\n    +ies\n    +y\n    +ees", "citees"),
        ("pick cycle\n    : won\n    +derful", "won"),
        ("if a\n    : won\n== b\n+derful helo", "won helo"),
        ("call name\n+'s catt", "catt"),
        ("use a\n    reword @b+ish catt\n    reword @c+ ish", "catt ish"),
    ] {
        assert_eq!(project.unknown(script), unknown, "in {script}");
    }
    let script = ": wonder [once]\n+full [@b]\n";
    assert_eq!(&script[project.check(script).2[0].span.range()], "full");
    assert_eq!(project.corrected(script, "wonderful").unwrap(), ": wonder [once]\n+ful [@b]\n");
}

#[test]
fn a_piece_is_checked_again_when_its_line_changes() {
    let (mut speller, ..) = Project::english().check(": won\n+derful");
    let source = Source::new("a", ": cat\n+derful");
    speller.follow([&source], &[]);
    assert_eq!(speller.misspellings(&source)[0].word, "catderful");
}
