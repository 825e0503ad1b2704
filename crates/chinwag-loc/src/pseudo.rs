//! A made-up language that shows which text will not fit, and which is not translated at all.

use chinwag::view::language_tag;
use chinwag_compiler::locale::accented;
use chinwag_syntax::{Part, RowKind, Span, Text, Tree, parse};

/// In tenths of a letter, for each letter.
const GROWTH: usize = 4;

/// `qps`, which the standard leaves for private use, or Windows' `qps-ploc`.
pub fn is_pseudo(language: &str) -> bool {
    ["qps", "qps-ploc"].iter().any(|name| language_tag::is_same(name, language))
}

/// A text, spelled as in a script: accented, 40% longer and in brackets. Only its prose changes.
pub fn translate(source: &str) -> String {
    // The bars keep the text's ends from being read as attributes or a jump.
    let row = format!(": |{source}|");
    let tree = parse(&row);
    let mut prose = Vec::new();
    if let Some(RowKind::Line { text, .. }) = tree.rows.first().map(|row| row.kind) {
        find_prose(&tree, text, &mut prose);
    }
    let (mut out, mut done, end) = (String::from("\\["), ": |".len(), row.len() - "|".len());
    for span in prose {
        let range = (span.start as usize).max(done)..(span.end as usize).min(end);
        if !range.is_empty() {
            out.push_str(&row[done..range.start]);
            done = range.end;
            stretch(&row[range], &mut out);
        }
    }
    out.push_str(&row[done..end]);
    // A backslash at the very end stood for itself, and must not escape the bracket's.
    let backslashes = out.chars().rev().take_while(|&letter| letter == '\\').count();
    out + if backslashes % 2 == 1 { "\\\\]" } else { "\\]" }
}

fn find_prose(tree: &Tree, text: Text, prose: &mut Vec<Span>) {
    for part in &tree[text] {
        match *part {
            Part::Literal { span, .. } => prose.push(span),
            Part::Form(form) => {
                tree[tree[form].cases].iter().for_each(|case| find_prose(tree, case.text, prose));
            }
            Part::Variety(variety) => {
                tree[tree[variety].branches].iter().for_each(|&it| find_prose(tree, it, prose));
            }
            _ => {}
        }
    }
}

/// Vowels are repeated, so that words grow as they do in a real translation.
fn stretch(prose: &str, out: &mut String) {
    let (mut owed, mut is_escaped) = (0, false);
    for letter in prose.chars() {
        let shown = if is_escaped { letter } else { accented(letter) };
        is_escaped = letter == '\\' && !is_escaped;
        out.push(shown);
        owed += GROWTH;
        if "aeiouyAEIOUY".contains(letter) {
            out.extend(std::iter::repeat_n(shown, owed / 10));
            owed %= 10;
        }
    }
    out.extend(std::iter::repeat_n('~', (owed + 5) / 10));
}
