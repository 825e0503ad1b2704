//! How correct scripts are understood.

mod support;

use chinwag_syntax::{RowKind, parse};
use support::outline;

const LANGUAGE: &str = include_str!("scripts/language.wag");
const OUTLINE: &str = include_str!("scripts/language.outline");

#[test]
fn every_kind_of_row() {
    let read = outline(LANGUAGE);
    assert!(read.lines().eq(OUTLINE.lines()), "read as:\n{read}");
}

#[test]
fn however_it_was_saved() {
    let clean = LANGUAGE.replace('\r', "");
    let each_line = |change: fn(&str) -> String| clean.lines().map(change).collect::<String>();
    let variants = [
        format!("\u{feff}{}", clean.replace('\n', "\r\n")),
        clean.replace("    ", "\t"),
        clean.replace("    ", "\u{3000}"),
        clean.replace("    ", "\u{a0} "),
        clean.trim_end().to_owned(),
        each_line(|line| format!("  {line} \t\n \n")),
        each_line(|line| format!("\u{200f}{line}\u{200e}\n")),
    ];
    let ids = |text: &str| -> Vec<_> {
        parse(text).rows.iter().map(|row| row.id(text).map(|id| id.to_string())).collect()
    };
    for variant in variants {
        assert_eq!(outline(&variant), outline(&clean));
        assert_eq!(ids(&variant), ids(&clean));
    }
}

#[test]
fn direction_marks_around_syntax_are_ignored() {
    let marked = "\u{200f}ليلى\u{200f}:\u{200f} مرحبا \u{2066}[\u{200e}if a\u{200e}]\u{2069} [@b]";
    assert_eq!(outline(marked), "‹ليلى› says ‹مرحبا› [if a] [@b]\n");
}

#[test]
fn a_broken_row_keeps_its_name_and_block() {
    let text =
        "global gold = 1 +\nuse a(x = ) as b\n    remove @c\nif (\n    Ann: Hi.\nelse\n    end\n";
    let tree = parse(text);
    assert_eq!(tree.errors.len(), 3, "{:?}", tree.errors);
    let RowKind::Variable(gold) = tree.rows[0].kind else { panic!("{:?}", tree.rows[0]) };
    assert_eq!(&text[tree[gold].name.range()], "gold");
    let shape: Vec<_> = tree.rows.iter().map(|row| (row.line, row.end, row.broken)).collect();
    let expected = [
        (1, 1, true),
        (2, 3, true),
        (3, 3, false),
        (4, 5, true),
        (5, 5, false),
        (6, 7, false),
        (7, 7, false),
    ];
    assert_eq!(shape, expected);
}
