//! Words as a writer types them, and as a script holds them.
//!
//! Typed words have `{values}` and markup, and `\` before `{`, `<` or `\` makes that plain.
//! Everything else is itself: brackets, arrows and line breaks too.

use chinwag_syntax::{
    Part, escape_fragment, guarded, guarded_choice, is_break, opens_markup, parse_text,
    unescape_text,
};

use crate::row::RowRef;

const SPECIAL: [char; 3] = ['{', '<', '\\'];

/// The words of a line, choice or `reword`, as they would be typed.
pub(crate) fn typed(row: RowRef) -> Option<String> {
    let escaped = spelled(row, true)?;
    if !escaped.contains('\\') {
        return Some(escaped);
    }
    // `<sigh>` and `:-{` are plain without a backslash too.
    let written = |typed: &str| written_for(row, typed);
    spelled(row, false).filter(|bare| written(bare) == written(&escaped)).or(Some(escaped))
}

fn spelled(row: RowRef, escapes: bool) -> Option<String> {
    let (text, range) = row.words()?;
    let (source, mut done, mut typed) = (row.script.text(), range.start, String::new());
    for part in &row.script.tree[text] {
        let Part::Literal { span, .. } = *part else { continue };
        let mut plain = String::new();
        unescape_text(row.source(span), &mut plain);
        typed += source.get(done..span.start as usize)?;
        done = span.end as usize;
        for (at, c) in plain.char_indices() {
            let rest = &plain[at + c.len_utf8()..];
            let is_special = match c {
                '{' => true,
                '<' => opens_markup(rest),
                '\\' => rest.starts_with(SPECIAL) || rest.is_empty() && done < range.end,
                _ => false,
            };
            typed.extend((escapes && is_special).then_some('\\').into_iter().chain([c]));
        }
    }
    typed += source.get(done..range.end).unwrap_or_default();
    let (mark, guard) = match row.is_piece() {
        true => ("+", guarded_piece as fn(String) -> String),
        false => ("*", guarded_choice as _),
    };
    let bare = typed.replacen(&format!("{{\"{mark}\"}}"), mark, 1);
    Some(if guard(bare.clone()) == typed { bare } else { typed })
}

/// Typed words as they must be written to take the place of a row's.
pub(crate) fn written_for(row: RowRef, typed: &str) -> String {
    if row.is_piece() { written_piece(typed) } else { written(typed) }
}

/// As [`written`], with any blanks at the start, which part a piece from the words before it.
pub(crate) fn written_piece(typed: &str) -> String {
    guarded_piece(as_script(typed.trim_end()))
}

/// A second `+` would be taken for a nested choice in the manner of ink.
fn guarded_piece(written: String) -> String {
    match written.strip_prefix(' ').unwrap_or(&written).starts_with('+') {
        true => written.replacen('+', "{\"+\"}", 1),
        false => written,
    }
}

/// Typed words as a script holds them. Angle brackets that make no sound markup are plain.
pub(crate) fn written(typed: &str) -> String {
    guarded_choice(as_script(typed.trim()))
}

fn as_script(typed: &str) -> String {
    let typed = typed.replace("\r\n", "\n").replace(|c| c == '\r' || is_break(c), "\n");
    let with_markup = spell(&typed, true);
    let is_sound = parse_text(&with_markup).0.errors.is_empty();
    guarded(if is_sound { with_markup } else { spell(&typed, false) })
}

fn spell(mut typed: &str, has_markup: bool) -> String {
    let (mut written, mut plain) = (String::new(), String::new());
    // One search that finds no end is enough, or a row of `{` would take its length squared.
    let (mut has_values, mut has_tags) = (true, has_markup);
    while let Some(c) = typed.chars().next() {
        let rest = &typed[c.len_utf8()..];
        let code = match c {
            '{' if has_values => braces_len(typed).or_else(|| {
                has_values = false;
                None
            }),
            '<' if has_tags && opens_markup(rest) => {
                let close = typed.find('>');
                has_tags = close.is_some();
                close.map(|close| close + 1)
            }
            _ => None,
        };
        if let Some(len) = code {
            written += &escape_fragment(&std::mem::take(&mut plain));
            written += &typed[..len].replace('\n', "\\n");
            typed = &typed[len..];
        } else if c == '\\' && rest.starts_with(SPECIAL) {
            plain += &rest[..1];
            typed = &rest[1..];
        } else {
            plain.push(c);
            typed = rest;
        }
    }
    written + &escape_fragment(&plain)
}

/// The length of the leading braces, if they close. At odd depths is code, which may hold strings.
fn braces_len(text: &str) -> Option<usize> {
    let (mut depth, mut in_string, mut chars) = (0, false, text.char_indices());
    while let Some((at, c)) = chars.next() {
        match c {
            '\\' => _ = chars.next(),
            '"' if depth % 2 == 1 => in_string = !in_string,
            '{' if !in_string => depth += 1,
            '}' if !in_string && depth == 1 => return Some(at + 1),
            '}' if !in_string => depth -= 1,
            _ => {}
        }
    }
    None
}
