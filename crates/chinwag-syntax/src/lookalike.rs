//! What is typed or pasted in place of syntax, and what hides among it.

use crate::scan;

/// How far back a word is searched for the signs of an address.
const LONGEST_ADDRESS: usize = 256;
pub const LONGEST_SHAFT: usize = 3;

/// The line and page breaks of word processors, which end no row.
pub fn is_break(c: char) -> bool {
    matches!(c, '\u{b}' | '\u{c}' | '\u{85}' | '\u{2028}' | '\u{2029}')
}

/// Whether [`is_break`] holds anywhere. It is many times quicker than asking.
pub fn has_breaks(text: &str) -> bool {
    let has = |wide: &str| memchr::memmem::find(text.as_bytes(), wide.as_bytes()).is_some();
    memchr::memchr2(0xb, 0xc, text.as_bytes()).is_some()
        || !text.is_ascii() && ["\u{85}", "\u{2028}", "\u{2029}"].into_iter().any(has)
}

/// Soft hyphens and blanks of no width. They are part of prose, so they are never trimmed.
pub fn is_hidden(c: char) -> bool {
    matches!(c, '\u{1f}' | '\u{ad}' | '\u{180e}' | '\u{200b}' | '\u{2060}'..='\u{2064}')
}

pub fn is_dash(c: char) -> bool {
    matches!(c, '-' | '\u{2010}'..='\u{2015}' | '−' | '﹣' | '－')
}

pub fn is_quote(c: char) -> bool {
    matches!(c, '"' | '\'' | '‘'..='‟' | '«' | '»' | '‹' | '›' | '「'..='』' | '＂' | '″')
}

pub fn is_bullet(c: char) -> bool {
    matches!(c, '•' | '‣' | '⁃' | '·' | '・' | '∗' | '■'..='◦' | '\u{f0a7}' | '\u{f0b7}')
}

/// An arrow in one character. Word's own are in the private use area, as letters of Wingdings.
pub fn is_whole_arrow(c: char) -> bool {
    matches!(c, '→' | '↦' | '⇒' | '⇢' | '⇨' | '⇾' | '➔' | '➙'..='➤' | '⟶' | '⟹' | '⭢' | '⮕' | '￫')
        || matches!(
            c,
            '\u{f0ae}' | '\u{f0de}' | '\u{f0e0}' | '\u{f0e8}' | '🡒' | '🡢' | '🡪' | '🡲' | '🡺'
        )
}

pub fn is_head(c: char) -> bool {
    matches!(c, '>' | '＞')
}

pub fn is_shaft(c: char) -> bool {
    is_dash(c) || is_hidden(c) || matches!(c, '=' | '＝' | 'ー')
}

/// Whether a text starts with anything that is typed or pasted for `->`.
pub fn starts_with_arrow(text: &str) -> bool {
    let shaft: usize =
        text.chars().take(LONGEST_SHAFT).take_while(|&c| is_shaft(c)).map(char::len_utf8).sum();
    let rest = &text[shaft..];
    match shaft {
        0 => rest.starts_with(is_whole_arrow),
        _ => rest.strip_prefix(' ').unwrap_or(rest).starts_with(is_head),
    }
}

/// The plain character that a full-width one looks like.
pub fn half_width(c: char) -> Option<char> {
    ('！'..='～').contains(&c).then(|| char::from((u32::from(c) - 0xfee0) as u8))
}

/// Whether `rest` starts what would be a comment in code or in another tool, given the prose
/// `before` it. The slashes of an address or a path do not.
pub fn opens_comment(before: &str, rest: &str) -> bool {
    let word = || before.chars().rev().take(LONGEST_ADDRESS).take_while(|&c| !scan::is_blank(c));
    // `Duck./* later */`
    let follows_sentence = || {
        let after = rest.trim_start_matches(['/', '*']).chars().next();
        before.ends_with(['.', '!', '?']) && after.is_none_or(scan::is_blank)
    };
    match rest.as_bytes() {
        [b'/', b'/' | b'*', ..] if follows_sentence() => true,
        [b'/', b'/', b'/', ..] => word().next().is_none(),
        [b'/', b'/', ..] => !before.ends_with(':') && word().all(|c| c != '/'),
        [b'/', b'*', ..] => word().next().is_none(),
        _ => rest.starts_with("<!--"),
    }
}

/// Whether a text starts with a name in full-width braces.
pub fn opens_wide_value(text: &str) -> bool {
    text.strip_prefix('｛').map(scan::trim_start).is_some_and(|inside| {
        let (name, rest) = inside.split_at(scan::dotted_len(inside));
        name.starts_with(|c: char| c.is_ascii()) && scan::trim_start(rest).starts_with(['｝', '}'])
    })
}

/// Whether a text starts with an attribute in the brackets that a Chinese keyboard types for `[`.
/// Those are common in prose, so only what starts in ASCII counts.
pub fn opens_wide_attribute(text: &str) -> bool {
    text.strip_prefix('【').is_some_and(|inside| {
        let name = scan::trim_start(inside).trim_start_matches(['#', '@']);
        scan::opens_attribute(inside, false) && name.starts_with(|c: char| c.is_ascii_alphabetic())
    })
}

/// Whether a choice's text starts as the next star of `* * nested` or `* * *` does.
pub fn starts_with_spare_star(text: &str) -> bool {
    let words = text.trim_start_matches(['*', ' ']);
    text.starts_with('*')
        && (words.is_empty()
            || text[..text.len() - words.len()].ends_with(' ') && !words.contains('*'))
}

/// Whether a backslash before `rest` is a *guard*: it says that a lookalike is meant as text.
/// Ids and fingerprints leave guards out, so adding one costs no save or translation.
pub fn takes_guard(rest: &str) -> bool {
    rest.starts_with("//")
        || rest.starts_with("/*")
        || rest.starts_with(|c| is_break(c) || c == '｛')
        || opens_wide_attribute(rest)
        || !rest.starts_with('-') && starts_with_arrow(rest)
}

/// The character that a backslash in text escapes, given what follows the backslash.
pub fn escaped(rest: &str) -> Option<char> {
    let first = rest.chars().next()?;
    (first == 'n' || scan::ESCAPABLE.contains(&first) || takes_guard(rest)).then_some(first)
}
