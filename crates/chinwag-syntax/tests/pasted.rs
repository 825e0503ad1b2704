//! What writers type or paste that looks like syntax, or is meant as syntax and does not look it.

mod support;

use chinwag_syntax::{Source, escape_text, parse, parse_text};
use support::outline;

#[track_caller]
fn refuses(rows: &[&str], words: &str) {
    for row in rows {
        let source = Source::new("a", *row);
        let errors = parse(row).errors;
        let found = Vec::from_iter(errors.iter().map(|it| it.diagnostic(&source).to_string()));
        assert!(matches!(&found[..], [error] if error.contains(words)), "{row}: {found:#?}");
    }
}

fn ids(text: &str) -> Vec<String> {
    parse(text).rows.iter().filter_map(|row| Some(row.id(text)?.to_string())).collect()
}

#[test]
fn a_comment_in_text_is_refused() {
    let rows = [
        "Ida: Duck. // too flat",
        "Ida: Duck.// too flat [@a]",
        "Ida: Duck//later",
        "Ida: // to come",
        "Ida: <b>Duck</b>// a // b",
        "Ida: See https://a.org // check",
        "* Duck. /// softly",
        "* Duck. // later -> mill",
        ": 伏せろ//仮",
        "phrase p: a rope // or a chain",
        "use a\n  reword @b: Duck. // why",
        "Ida: Duck. /* later */",
        "Ida: Duck./* later */",
        "Ida: Duck!/// softly",
        "Ida: Duck and/or run.// later",
        "Ida: Duck. <!-- later -->",
    ];
    refuses(&rows, "a comment cannot follow text");
    refuses(&["TODO: a joke here", "FIXME: flat"], "start a comment with `//`");
}

#[test]
fn a_colon_that_follows_no_speaker_is_refused() {
    let smileys =
        ["Lovely :)", "Lovely:)", "Oh :-( no", "Ha :D", "Ha:P", "Aw :3", "So :wink:", ":)"];
    refuses(&smileys, "a smiley");
    refuses(&["Try https://a.org now", "FTP://a.org", "See file:///a"], "an address");
    refuses(&["Open C:\\new", "D:/games is full"], "a path");
    refuses(&["Mix it 3:1", "Mix it 3 : 1", "At 10:30 we sail"], "a time or a ratio");
    refuses(&["Write to mailto:ida", "Use std::vector", ":: Passage"], "a word");
}

#[test]
fn a_word_processors_break_is_refused() {
    for mark in ['\u{b}', '\u{c}', '\u{85}', '\u{2028}', '\u{2029}'] {
        let rows = ["Ida: One.¶Bo: Two.", "// Why¶Bo: Two.", "* Go.\n¶Bo: Two."];
        let rows = rows.map(|row| row.replace('¶', &mark.to_string()));
        refuses(&rows.each_ref().map(String::as_str), "ends no row");
        assert_eq!(outline(&format!("Ida: One.{mark}\n{mark}\n")), "‹Ida› says ‹One.›\n");
    }
}

#[test]
fn data_that_was_autocorrected_is_refused() {
    refuses(
        &[": a [#k: “12”]", ": a [#k: '12']", ": a [#k: « 12 »]", ": <b=„12“>a</b>"],
        "`\"12\"`",
    );
    refuses(&[": a [#k: –4]", ": a [#k: −4]", ": a [#k: －４]", ": a<pause —4/>"], "write `-4`");
    refuses(&[": a [#k: 4\u{200b}]"], "<U+200B>");
}

#[test]
fn what_cannot_be_seen_is_named() {
    let rows = [
        "\u{200b}Ida: Hi.",
        "I\u{ad}da: Hi.",
        "var go\u{ad}ld = 1",
        "== mi\u{200b}ll",
        "-> mill\u{2060}",
        "Ida: Hi. [once]\u{200b}",
        "Ida: Hi. [\u{200b}once]",
        "Ida: Hi. [if a\u{200b}]",
    ];
    refuses(&rows, "is invisible; delete it");
}

#[test]
fn marks_from_other_tools_get_their_advice() {
    refuses(&["* * Nested.", "** Nested.", "* * *", "***"], "just one `*`");
    refuses(&["*sighs* Fine.", "**Ida:** Hi."], "`<i>…</i>`");
    refuses(&["* Go --> mill", "* Go —-> mill"], "just one hyphen");
    refuses(&["* [[Go|mill]]", "Ida: Hi. [[mill]]"], "is not an attribute");
    refuses(&["Ida: ｛gold｝ left"], "full-width");
    refuses(&["* 走 【once】", "Ida: 好【if a > 1】", "Ida: 好【#sad】 [@a]"], "full-width");
    refuses(&["=> mill", "\u{f0e0} mill", "– > mill", "－＞ mill"], "type a hyphen and `>`");
    refuses(&["◦ Go", "\u{f0b7}\tGo", "– Go"], "a choice starts with `*`");
    refuses(&["set a = –4", "set a –= 4"], "type a hyphen");
    refuses(&["Ida: Hi. [if a ≥ 2]"], "write `>=`");
    refuses(&["“Ida”: Hi.", "set a = «b»"], "straight double quotes");
}

#[test]
fn ordinary_prose_is_left_alone() {
    let texts = [
        "See https://a.org//b?c=//d and file:///e.",
        "“Wait—no,” she said – and/or 3:1 :) \\o/",
        "Co\u{ad}operate, 1 -> 2, #3 *sigh* >///<",
    ];
    for text in texts {
        assert_eq!(outline(&format!("Ida: {text}")), format!("‹Ida› says ‹{text}›\n"));
    }
    let rows = "Ida:Hi\nIda : Salut\nIda:(aside) Hm\nIda:O Romeo\nIda: :)\nGuard 2: 10 coins\n\
        \"TODO\": Hi\nA:\\[sighs\\]\n:Rain\n*Go\n* *sighs* Go\n* But— -> a\n\
        : a [#pages: 3–4] [#b: ’tis] [#c: \"“d”\"]";
    assert_eq!(parse(rows).errors, []);
}

#[test]
fn non_breaking_spaces_indent_as_spaces_do() {
    let plain = "* Go.\n    Ida: One.\n    Ida: Two.\n";
    assert_eq!(outline(&plain.replacen("    ", "\u{a0} \u{a0} ", 1)), outline(plain));
}

#[test]
fn a_guard_makes_text_and_changes_no_id() {
    for text in
        ["a // b", "a /* b", "a → b", "a => b", "a –> b", "｛a｝", "a【once】", "a\u{2028}b"]
    {
        let guarded = escape_text(text);
        assert_ne!(guarded, text);
        assert_eq!(outline(&format!(": {guarded}")), format!("narrator says ‹{text}›\n"));
        assert_eq!(ids(&format!(": {guarded}")), ids(&format!(": {text}")));
        assert_eq!(parse_text(text).0.errors, [], "a translation needs no guard");
    }
}

#[test]
fn a_name_is_repeated_in_any_form() {
    refuses(&[": a [@é]\n: b [@e\u{301}]"], "already used");
    refuses(&["enum A: é, e\u{301}", ": {a, select, é {} e\u{301} {} other {}}"], "given twice");
    assert_eq!(parse(": <é>a</e\u{301}>").errors, []);
}
