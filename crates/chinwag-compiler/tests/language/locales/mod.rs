//! Which translation a player gets, and which plural rules it has.

mod asking;
mod grammar;
mod joined;
mod lists;
mod numbers;
mod peers;
mod pieces;
mod runs_on;
mod translated;
mod varieties;

use chinwag::{Cast, Event, Language, Story, Talk, World};
use chinwag_compiler::locale::{is_for, is_same, standard};
use chinwag_compiler::{Compiler, Diagnostic, Entry};

use crate::harness::Project;

/// A game of one line, which may show the number `n`.
struct OneLine {
    compiler: Compiler,
    story: Story,
    source: String,
}

impl OneLine {
    fn new(source: &str, zero: &str, language: &str) -> Self {
        let script = format!("global n = {zero}\n: {source} [@a]\n--- language {language}");
        let mut compiler = Compiler::default();
        let story = Project::of(&script).build_with(&mut compiler).story.unwrap();
        Self { compiler, story, source: source.into() }
    }

    fn translate(&self, language: &str, text: &str) -> (Language, Vec<Diagnostic>) {
        let source = self.source.clone();
        let entry = Entry { key: "main@a".into(), source, text: text.into(), place: None };
        let (file, diagnostics) = self.compiler.translate(None, language, &[entry]);
        (Language::from_bytes(file).unwrap(), diagnostics)
    }
}

fn said(story: &Story, n: impl Into<chinwag::Value<'static>>) -> String {
    let mut world = World::new(story, 0);
    world.set("n", n).unwrap();
    let mut talk = Talk::start(&world, "main", Cast::default()).unwrap();
    let Event::Line(line) = talk.next(&mut world).unwrap() else { panic!("no line") };
    line.text().into()
}

#[test]
fn a_player_gets_the_closest_files_in_their_own_script() {
    // The scripts' language, the files, and for each tag the files in the order that they are tried.
    for (source, files, cases) in [
        ("en", "zh zh-Hant", "zh-TW>zh-Hant zh_HK>zh-Hant zh-CHT>zh-Hant zh-CN>zh zh-Hans>zh"),
        ("en", "zh zh-Hans", "zh>zh,zh-Hans zh-SG>zh-Hans,zh zh-TW> zh-Hant> zh-yue>"),
        ("en", "zh-Hans zh-Hant", "zh-Hans-HK>zh-Hans zh_Hant_CN>zh-Hant cmn-TW>zh-Hant"),
        ("en", "zh_CN zh_TW zh_HK", "zh-Hans>zh_CN zh-Hant>zh_TW zh-MO>zh_HK,zh_TW zh>zh_CN"),
        ("en", "sr sr-Latn", "sr-ME>sr-Latn sr-RS>sr sr_RS@latin>sr-Latn sh>sr-Latn cnr>sr-Latn"),
        ("en", "sr@latin", "sr> sr-Cyrl-ME> sr-Latn-BA>sr-Latn"),
        ("en", "es es-419 es-MX", "es-MX>es-MX,es-419,es es-AR>es-419,es es-ES>es"),
        ("en", "pt pt-BR pt-PT", "pt-AO>pt-PT,pt,pt-BR pt_BR.UTF-8>pt-BR,pt pt>pt,pt-BR"),
        ("en", "pt-PT pt-AO", "pt-AO>pt-AO,pt-PT pt-BR> pt>"),
        ("fr", "en en-GB en-001", "en-AU>en-001,en-GB,en en-UK>en-GB,en-001,en en-US>en"),
        ("fr", "en-001 en-150", "en-AT>en-150,en-001"),
        ("en", "en-GB en-US", "en-AU>en-GB en> en-US>en-US en-PH>"),
        ("pt-PT", "pt-BR", "pt-PT> pt-AO> pt>pt-BR"),
        ("en", "nb", "no>nb no_NO>nb nn>nb da>"),
        ("en", "nb nn no", "nb-NO>nb,no no>no,nb NN>nn,no,nb"),
        ("en", "nn", "nb> no>"),
        ("en", "he in tl", "iw_IL>he id>in fil-PH>tl heb>he"),
        ("en", "de-DE de-CH", "de>de-DE de-AT>de-DE de_CH@euro>de-CH,de-DE de-Cyrl> > dex>"),
        ("en", "ca ca@valencia", "ca-ES>ca ca-ES-valencia>ca-valencia,ca"),
        ("en", "pa uz qps", "pa-PK> pa-IN>pa uz-AF> uz-Latn-AF>uz qps-ploc>qps"),
    ] {
        let game = OneLine::new("source", "0", source);
        let files = Vec::from_iter(files.split(' ').map(|tag| {
            let (file, diagnostics) =
                game.translate(tag, &chinwag_compiler::locale::file_name(tag));
            assert!(diagnostics.is_empty(), "{diagnostics:?}");
            file
        }));
        for (wanted, order) in cases.split(' ').map(|case| case.split_once('>').unwrap()) {
            let story = game.story.in_language(wanted, &files);
            let tried = Vec::from_iter(story.translations().map(Language::tag));
            assert_eq!(tried.join(","), order, "{wanted} among {files:?}");
            assert_eq!(said(&story, 0), *tried.first().unwrap_or(&"source"));
        }
    }
}

#[test]
fn a_file_of_format_1_ranks_with_those_of_today() {
    let old = Language::from_bytes(include_bytes!("../../released/0.1/game.de.wagl")).unwrap();
    assert!(old.serves("de_AT") && old.serves("de-Latn-CH") && !old.serves("da"));
    let game = OneLine::new("source", "0", "en");
    let [new, austrian] = ["de", "de-AT"].map(|tag| game.translate(tag, "neu").0);
    for [first, second] in [[&old, &new], [&new, &old]] {
        let story = game.story.in_language("de-AT", &[&austrian, first, second].map(Clone::clone));
        let tried = story.translations().map(Language::as_bytes);
        assert!(tried.eq([&austrian, second, first].map(Language::as_bytes)));
    }
}

#[test]
fn a_file_may_name_its_language_in_another_way_but_not_name_another() {
    let accepted = "de_DE>de DE>de de_AT>de de>de-DE sr@latin>sr-Latn sr_RS@latin>sr-Latn \
        zh_CN>zh-Hans zh_CN>zh zh-Hant>zh-TW pt_BR.UTF-8>pt-BR iw>he no>nb nb_NO>no es_MX>es-419 \
        pt_PT>pt,pt-BR de_DE>de,de-AT no>no,nb";
    let refused = "fr>de German>de sr>sr-Latn sr@latin>sr zh_TW>zh zh>zh-TW zh_HK>zh-TW nn>nb \
        pt_PT>pt-BR en_AU>en-GB pt_BR>pt,pt-BR pt>pt-BR,pt es_MX>es,es-419 no>nb,no \
        ca@valencia>ca,ca-valencia";
    for (cases, wanted) in [(accepted, true), (refused, false)] {
        for (declared, kept) in cases.split(' ').map(|case| case.split_once('>').unwrap()) {
            let kept = Vec::from_iter(kept.split(','));
            assert_eq!(is_for(declared, kept[0], &kept), wanted, "{declared} as {kept:?}");
        }
    }
    assert!(is_same("iw", "HE") && is_same("zh-TW", "zh_Hant_TW") && !is_same("de", "de-DE"));
}

#[test]
fn tags_have_a_standard_spelling() {
    let cases = "pt_br>pt-BR sr_RS.UTF-8@latin>sr-Latn-RS ZH-hant>zh-Hant iw>he deu>de nb>nb \
        en-UK>en-GB ca@valencia>ca-valencia en-x-pirate>en-x-pirate German> de.old> de-> >";
    for (typed, wanted) in cases.split(' ').map(|case| case.split_once('>').unwrap()) {
        assert_eq!(standard(typed).unwrap_or_default(), wanted, "{typed}");
    }
}

const FORMS: &str = "zero {zero} one {one} two {two} few {few} many {many} other {other}";

fn forms(kind: &str) -> String {
    format!("{{n, {kind}, {FORMS}}}")
}

#[test]
fn any_spelling_of_a_language_has_its_plurals() {
    let game = OneLine::new("{n}", "0.0", "en");
    for (language, number, wanted) in [
        ("sr-Latn", 22.0, "few"),
        ("sr@latin", 21.0, "one"),
        ("bs-Cyrl", 3.0, "few"),
        ("iw", 2.0, "two"),
        ("kw", 2.0, "two"),
        ("pt", 0.0, "one"),
        ("pt-AO", 0.0, "other"),
        ("hi", 1e20, "other"),
        ("fr", 1e20, "many"),
    ] {
        let (file, diagnostics) = game.translate(language, &forms("plural"));
        assert!(diagnostics.is_empty(), "{diagnostics:?}");
        assert_eq!(said(&game.story.in_language(language, &[file]), number), wanted, "{language}");
    }
}

#[test]
fn a_language_with_no_rules_does_not_take_other_in_silence() {
    let game = OneLine::new("{n}", "0", "en");
    let (_, told) = game.translate("tlh", &forms("plural"));
    assert!(
        told[0].is_error() && told[0].message.contains("no plural rules for the language `tlh`")
    );
    let (_, told) = game.translate("mt", &forms("selectordinal"));
    assert!(!told[0].is_error() && told[0].message.contains("no ordinal rules"));
    let (file, told) = game.translate("tlh", "{n, plural, =1 {wa'} other {#}}");
    assert!(told.is_empty(), "{told:?}");
    assert_eq!(said(&game.story.in_language("tlh", &[file]), 1), "wa'");

    let script = "global n = 1\n: {n, plural, one {a} other {b}}\n--- language tlh";
    let build = Project::of(script).build();
    assert!(build.story.is_none() && build.diagnostics[0].message.contains("no plural rules"));
}
