//! What holds for any text at all.

mod support;

use chinwag_syntax::*;
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;
use support::{Outline, outline};

const LANGUAGE: &str =
    concat!(include_str!("scripts/language.wag"), include_str!("scripts/prose.wag"));

#[rustfmt::skip]
const PIECES: &[&str] = &[
    "[", "]", "{", "}", "<", ">", "(", ")", "\\", "\"", "#", "@", "-", "->", "/", "//", "///", ":",
    "*", "|", "=", "==", ",", ".", "'", " ", " ", "\t", "\n", "\r", "［", "：", "\u{3000}", "\u{200f}",
    "\u{feff}", "👋", "שלום", "a", "n", "B", "1", "if", "of", "once", "over", "end", "other", "[@a]",
    "/*", "<!--", "→", "=>", "–", "｛a｝", "【once】", "\u{b}", "\u{2028}", "\u{200b}", "[[a]]", "* ",
    "+", "{cycle ", "{if a ", " else ", "{a}", ", number}", "(a):", "from", "[in a]",
    "[runs on]", "[runs on tight]",
];

fn noise() -> impl Strategy<Value = String> {
    let piece = prop_oneof![9 => select(PIECES).prop_map(String::from), 1 => any::<char>().prop_map(String::from)];
    vec(piece, 0..10).prop_map(|pieces| pieces.concat())
}

/// The whole language, with a few stretches overwritten.
fn damaged_script() -> impl Strategy<Value = String> {
    vec((any::<Index>(), 0..12usize, noise()), 1..6).prop_map(|edits| {
        let mut text = LANGUAGE.to_owned();
        for (at, len, noise) in edits {
            let start = text.floor_char_boundary(at.index(text.len()));
            text.replace_range(start..text.floor_char_boundary(start + len), &noise);
        }
        text
    })
}

/// Untidy but correct: random rows, less those that would be errors.
fn correct_script() -> impl Strategy<Value = String> {
    #[rustfmt::skip]
    let fixed = select(&[
        "== a", "== b [was a]", "", "// note", "/// note", "set a += 1", "set a += 1 [once]", "do f() // x",
        "-> a", "var a = 1", ": Same.", "| Same.", ": Same. [@a]", "* Go. -> a", "pick cycle\n\t-> a",
        "if a\n\tend", "use m\n\treword @a: Hi.\n\treplace @b\n\t\tend",
        "+ same.", ": a [runs on]", "+{\"\"} [runs on tight] [if a]", "+, same. [if a]", "Ann (low): {cycle {a} {}}", "* {if a {b} else {c}}", "pool a", "== c [in a] [weight 2]",
        "pick specific from a", "offer from a", "pick first\n\tend [cooldown 1]", "use m\n\treword @a+ hi.",
    ][..]);
    let spoken = (select(&["Ann: ", "* ", ": x", "+", "Ann (a): "][..]), noise())
        .prop_map(|(start, text)| start.to_owned() + &text);
    let row = (
        0..3usize,
        prop_oneof![fixed.prop_map(String::from), spoken],
        select(&["\n", " \n", "\r\n"][..]),
    );
    (select(&["\t", "  ", "\u{3000}\u{200f}"][..]), vec(row, 0..25)).prop_map(|(step, rows)| {
        let mut text = String::new();
        for (depth, row, ending) in rows {
            let indented = |line| "\t".repeat(depth) + line + ending;
            let longer = text.clone()
                + &row.split('\n').map(indented).collect::<String>().replace('\t', step);
            if parse(&longer).errors.is_empty() {
                text = longer;
            }
        }
        text
    })
}

/// What a text of prose and constant strings says.
fn said(script: &str, tree: &Tree, text: Text) -> String {
    let mut out = String::new();
    for &part in &tree[text] {
        match part {
            Part::Literal { span, escaped: true } => unescape_text(&script[span.range()], &mut out),
            Part::Literal { span, escaped: false } => out += &script[span.range()],
            Part::Value(value) => match tree[value].kind {
                ExprKind::Text(text) => out += &text.value(script),
                other => panic!("{other:?} in {script:?}"),
            },
            Part::Form(form) => out += &said(script, tree, tree[tree[form].cases][0].text),
            Part::Variety(it) => out += &said(script, tree, tree[tree[it].branches][0]),
            other => panic!("{other:?} in {script:?}"),
        }
    }
    out
}

/// What the script's last row says.
fn last_said(script: &str) -> String {
    let tree = parse(script);
    assert_eq!(tree.errors, [], "in {script:?}");
    match tree.rows[tree.rows.len() - 1].kind {
        RowKind::Line { text, .. }
        | RowKind::Choice { text, .. }
        | RowKind::Phrase { text, .. }
        | RowKind::Override { action: Override::Reword(text), .. } => said(script, &tree, text),
        other => panic!("{other:?} in {script:?}"),
    }
}

/// The outline, without the attributes that the formatter writes.
fn meaning(text: &str) -> String {
    let tree = parse(text);
    let ids = tree.rows.iter().filter_map(|row| row.id(text));
    ids.fold(outline(text), |all, id| all.replace(&format!(" [@{id}]"), ""))
        .replace(" [Over(7)]", "")
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn any_text_gives_a_tree_that_can_be_walked(
        texts in vec(prop_oneof![damaged_script(), noise(), any::<String>()], 8),
    ) {
        for text in &texts {
            let tree = parse(text);
            let walked = Outline { text, tree: &tree }.whole();
            prop_assert!(walked.lines().count() >= tree.rows.len());
            prop_assert!(tree.errors.iter().all(|error| text.get(error.span.range()).is_some()));
            let is_sound = |row: &Row| !row.broken && !matches!(row.kind, RowKind::Invalid);
            prop_assert!(!tree.errors.is_empty() || tree.rows.iter().all(is_sound));
        }
    }

    #[test]
    fn escaped_text_reads_back(texts in vec(noise(), 8)) {
        for text in texts {
            let escaped = escape_text(&text);
            prop_assert!(StrayJump::in_text(&escaped).is_none(), "{escaped:?}");
            let scripts = [
                format!("Ann: {escaped}"),
                format!("* {} [once]", guarded_choice(escaped.clone())),
                format!("* {} -> a", guarded_choice(escaped.clone())),
                format!("phrase a: {escaped}"),
                format!("use a\n  reword @b: {escaped}"),
                format!(": {{\"\"}}{}{{\"\"}}", escape_fragment(&text)),
                format!(": {{n, plural, other {{{}}}}}", escape_case(&text)),
                format!(": {{{}}}", quote(&text)),
                format!(": {{cycle {{{}}} {{b}}}}", escape_case(&text)),
                format!(": {{if a {{{}}}}}", escape_case(&text)),
            ];
            for script in scripts {
                prop_assert_eq!(&last_said(&script), &text, "in {:?}", script);
            }
        }
    }

    #[test]
    fn a_spelled_speaker_reads_back(name in prop_oneof![noise(), "[AB][a1 .'-]{0,5}( of| end)?"]) {
        prop_assume!(!name.is_empty());
        let spelled = speaker_spelling(&name);
        let read = outline(&format!("character {spelled}\n{spelled}: Hi.\nlet a = {spelled}"));
        let start = format!("character ‹{name}›\n‹{name}› says ‹Hi.›\nLet a = ");
        let values = [format!("‹{name}›"), format!("(words {name})"), name];
        prop_assert!(values.iter().any(|value| read == format!("{start}{value}\n")), "{read}");
    }

    #[test]
    fn formatting_keeps_meaning_ids_and_rows(text in correct_script()) {
        let before = parse(&text);
        let tidy = format(&text, &before, |_| Some(7)).unwrap();
        let after = parse(&tidy);
        prop_assert_eq!(meaning(&tidy), meaning(&text));
        prop_assert_eq!(format(&tidy, &after, |_| Some(8)), Ok(tidy.clone()));
        for (old, new) in before.rows.iter().zip(&after.rows) {
            let (old_id, new_id) = (old.id(&text), new.id(&tidy));
            prop_assert_eq!(old_id.as_deref(), new_id.as_deref());
            prop_assert!(tidy[new.span.range()].starts_with(&text[old.span.range()]));
            prop_assert!(!after.needs_stamp(new));
        }
        prop_assert_eq!(tidy.matches("//").count(), text.matches("//").count());
    }
}

#[test]
fn ordinary_text_and_names_are_left_alone() {
    for text in ["We're #1, 2 < 3 }", "[Persuade] Go -> the mill.", "C:\\dir - https://a//b"] {
        assert_eq!(escape_text(text), text);
    }
    for name in ["Ann", "Old Man", "Mr. O'Brien", "Guard 2", "旅人"] {
        assert_eq!(speaker_spelling(name), name);
    }
}

#[test]
fn a_jump_is_guarded_whatever_blanks_follow_it() {
    for blank in ["", " ", "\u{a0}", "\u{200e}", " \u{202c}\u{feff}"] {
        let written = guarded(format!("Go -> the mill{blank}"));
        assert_eq!(written, format!("Go \\-> the mill{blank}"));
    }
}

#[test]
fn the_script_that_is_damaged_starts_out_correct() {
    assert_eq!(parse(LANGUAGE).errors, []);
}
