//! The shapes of words and marks, shared by the parser and by what writes scripts.

pub use chinwag::view::forms::composed;

pub const ROW_KEYWORDS: &[&str] = &[
    "global",
    "var",
    "let",
    "param",
    "query",
    "command",
    "extern",
    "enum",
    "character",
    "phrase",
    "use",
    "patch",
    "set",
    "do",
    "call",
    "return",
    "end",
    "if",
    "else",
    "pick",
    "menu",
    "offer",
    "on",
];

/// Keywords only directly under `use` or `patch`.
pub const OVERRIDE_KEYWORDS: &[&str] =
    &["reword", "replace", "before", "after", "extend", "guard", "redirect", "remove"];

pub const ATTRIBUTE_KEYWORDS: &[&str] =
    &["if", "once", "needs", "fallback", "say", "priority", "was"];

/// Attributes of a pick's children. In a text, they are attributes only as its very end.
pub const ODDS_KEYWORDS: [&str; 2] = ["cooldown", "weight"];

/// The characters that a backslash makes plain in text.
pub const ESCAPABLE: [char; 10] = ['\\', '{', '}', '<', '>', '[', ']', '-', '#', '［'];

/// Words that start a writer's note to self, and so are speakers only in quotes.
pub const REMINDERS: [&str; 2] = ["TODO", "FIXME"];

/// Each escape in a quoted string, and what it stands for.
pub const STRING_ESCAPES: [(char, char); 5] =
    [('"', '"'), ('\\', '\\'), ('n', '\n'), ('t', '\t'), ('r', '\r')];

/// Whether a text ends with a backslash that no other escapes.
pub fn ends_with_escape(text: &str) -> bool {
    (text.len() - text.trim_end_matches('\\').len()) % 2 == 1
}

/// Whether a word has a meaning of its own in expressions.
pub fn is_reserved(word: &str) -> bool {
    is_connective(word) || matches!(word, "true" | "false" | "player" | "npc" | "speaker")
}

/// Whether a word is reserved and is no value.
pub fn is_connective(word: &str) -> bool {
    matches!(word, "and" | "or" | "not" | "if" | "then" | "else" | "of" | "in" | "per" | "do")
}

/// A table that says which bytes are among `members`.
pub const fn byte_set(mut members: &[u8]) -> [bool; 256] {
    let mut table = [false; 256];
    while let [byte, rest @ ..] = members {
        table[*byte as usize] = true;
        members = rest;
    }
    table
}

/// Direction marks and the byte-order mark.
pub fn is_invisible(c: char) -> bool {
    matches!(c, '\u{61c}' | '\u{200e}' | '\u{200f}' | '\u{202a}'..='\u{202e}')
        || matches!(c, '\u{2066}'..='\u{2069}' | '\u{feff}')
}

#[inline]
pub fn is_blank(c: char) -> bool {
    c.is_whitespace() || (!c.is_ascii() && is_invisible(c))
}

#[inline(always)]
pub fn trim_start(text: &str) -> &str {
    // The parser asks before every token, and the answer is nearly always one of the first two.
    match text.as_bytes() {
        [] | [b'!'..=b'~', ..] => text,
        [b' ', b'!'..=b'~', ..] => &text[1..],
        _ => trim_any_start(text),
    }
}

#[inline(never)]
fn trim_any_start(text: &str) -> &str {
    &text[run(text, is_blank)..]
}

#[inline]
pub fn trim_end(text: &str) -> &str {
    match text.as_bytes() {
        [.., b'!'..=b'~'] => text,
        _ => text.trim_end_matches(is_blank),
    }
}

pub fn trim(text: &str) -> &str {
    trim_end(trim_start(text))
}

/// The length in bytes of the leading characters that `belongs` accepts.
#[inline(always)]
pub fn run(text: &str, belongs: impl Fn(char) -> bool) -> usize {
    let ascii = text.bytes().take_while(|&byte| byte.is_ascii() && belongs(byte.into())).count();
    if text.as_bytes().get(ascii).is_none_or(u8::is_ascii) {
        return ascii;
    }
    ascii + run_of_any(&text[ascii..], belongs)
}

#[inline(never)]
fn run_of_any(text: &str, belongs: impl Fn(char) -> bool) -> usize {
    text.find(|c| !belongs(c)).unwrap_or(text.len())
}

#[inline]
pub fn is_name_start(c: char) -> bool {
    c == '_' || unicode_ident::is_xid_start(c)
}

#[inline]
pub fn is_name_char(c: char) -> bool {
    static ASCII: [bool; 256] =
        byte_set(b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_");
    if c.is_ascii() { ASCII[c as usize] } else { unicode_ident::is_xid_continue(c) }
}

/// The leading letters, digits and underscores.
#[inline]
pub fn word(text: &str) -> &str {
    &text[..run(text, is_name_char)]
}

/// The length of the leading name, with its dotted parts.
pub fn dotted_len(text: &str) -> usize {
    let mut len = 0;
    let mut next = Some(text);
    while let Some(part) = next.filter(|part| part.starts_with(is_name_start)) {
        len = text.len() - part.len() + word(part).len();
        next = text[len..].strip_prefix('.');
    }
    len
}

/// The length of the leading speaker's name, as it may stand before a colon.
#[inline]
pub fn speaker_len(text: &str) -> usize {
    if !text.starts_with(is_name_char) {
        return 0;
    }
    let belongs = |c| is_name_char(c) || matches!(c, '.' | '\'' | '’' | '-') || is_blank(c);
    trim_end(&text[..run(text, belongs)]).len()
}

/// The length of the leading words that an expression reads as one name: `Mr. O'Brien`, `Guard 2`.
pub fn words_len(text: &str) -> usize {
    let mut len = dotted_len(text);
    if len == 0 || is_reserved(word(text)) {
        return len;
    }
    loop {
        let rest = &text[len..];
        let next = match rest.strip_prefix(['\'', '’']) {
            Some(joined) => joined,
            None => trim_start(rest.strip_prefix(". ").unwrap_or(rest)),
        };
        let more = word(next);
        if more.is_empty() || is_reserved(more) {
            return len;
        }
        len = text.len() - next.len() + more.len();
    }
}

/// The length of the leading path: words joined by `/`, `.` or `-`.
pub fn path_len(text: &str) -> usize {
    let mut len = word(text).len();
    while len > 0 {
        let rest = &text[len..];
        let joint = if rest.starts_with(['/', '.']) { 1 } else { run(rest, |c| c == '-') };
        match word(&rest[joint..]).len() {
            0 => break,
            more => len += joint + more,
        }
    }
    len
}

/// What follows the target after a `->` in text, if there is one. In `1 -> 2` there is none.
pub fn after_target(after_arrow: &str) -> Option<&str> {
    let text = trim_start(after_arrow);
    let (path, rest) = text.split_at(path_len(text));
    match rest.strip_prefix('@').map(word) {
        Some(id) if !id.is_empty() => Some(&rest[1 + id.len()..]),
        _ => path.contains(is_name_start).then_some(rest),
    }
}

/// Whether nothing is left of a row but attributes or a comment.
pub fn is_tail(rest: &str) -> bool {
    let rest = trim_start(rest);
    rest.is_empty() || rest.starts_with('[') || rest.starts_with("//")
}

/// Whether what follows a `[` makes it an attribute, wherever it stands.
pub fn opens_attribute(after_bracket: &str, takes_over: bool) -> bool {
    let inside = trim_start(after_bracket);
    has_attribute_word(inside, takes_over) || opens_for(inside)
}

fn has_attribute_word(inside: &str, takes_over: bool) -> bool {
    let is_keyword = |first| ATTRIBUTE_KEYWORDS.contains(&first) || (takes_over && first == "over");
    inside.starts_with(['#', '@', '＃', '＠']) || is_keyword(word(inside))
}

/// `[for the king]` is text, and so is `[for all in need]` if more text follows it, or if it
/// holds an escape.
fn opens_for(inside: &str) -> bool {
    let after = |code, keyword: &str| {
        let code = trim_start(code);
        (word(code) == keyword).then(|| trim_start(&code[keyword.len()..]))
    };
    let items = after(inside, "for").and_then(|rest| after(&rest[word(rest).len()..], "in"));
    let Some(mut rest) = items else { return false };
    let ends_text = |tail| match trim_start(tail).strip_prefix('[').map(trim_start) {
        Some(next) => {
            has_attribute_word(next, true) || word(next) == "for" || after_final(next).is_some()
        }
        None => is_tail(tail),
    };
    while let Some(at) = rest.find(['[', ']', '"', '\\']) {
        match rest.as_bytes()[at] {
            b'"' => rest = string_len(&rest[at..]).map_or("", |len| &rest[at + len..]),
            sign => return sign == b']' && ends_text(&rest[at + 1..]),
        }
    }
    false
}

/// Whether what follows a `[` is a `[cooldown 3]`, `[weight 2]` or `[runs on]` with only attributes
/// after it. Anywhere else in a text, those are words.
pub fn opens_final_attribute(after_bracket: &str) -> bool {
    let each =
        std::iter::successors(after_final(after_bracket), |it| after_final(it.strip_prefix('[')?));
    // A row has no more than one of each.
    let Some(rest) = each.take(3).last() else { return false };
    rest.is_empty() || rest.strip_prefix('[').is_some_and(|next| opens_attribute(next, false))
}

/// What follows one such attribute, given what follows its `[`.
fn after_final(inside: &str) -> Option<&str> {
    fn after<'a>(code: &'a str, keyword: &str) -> Option<&'a str> {
        (word(code) == keyword).then(|| trim_start(&code[keyword.len()..]))
    }
    let inside = trim_start(inside);
    let close = if let Some(rest) = after(inside, "runs") {
        let rest = after(rest, "on")?;
        after(rest, "tight").unwrap_or(rest)
    } else {
        let number = ODDS_KEYWORDS.iter().find_map(|keyword| after(inside, keyword))?;
        let digits = Some(run(number, |c| c.is_ascii_digit())).filter(|&len| len > 0)?;
        trim_start(&number[digits..])
    };
    close.strip_prefix(']').map(trim_start)
}

/// What follows a word that is no keyword and the name after it, if the code starts with those.
pub fn after_word_and_name<'a>(code: &'a str, first: &str) -> Option<&'a str> {
    let rest =
        code.strip_prefix(first).filter(|rest| rest.starts_with(is_blank)).map(trim_start)?;
    rest.starts_with(is_name_start).then(|| &rest[dotted_len(rest)..])
}

/// The length of the leading type: a name, or `set of` or `list of` and one.
pub fn type_len(code: &str) -> usize {
    let (mut rest, mut last) = (code, word(code));
    while matches!(last, "set" | "list") && word(trim_start(&rest[last.len()..])) == "of" {
        rest = trim_start(&trim_start(&rest[last.len()..])["of".len()..]);
        last = word(rest);
    }
    if last.starts_with(is_name_start) { code.len() - rest.len() + last.len() } else { 0 }
}

/// Whether a row declares a `temp`. The word may also start a speaker's name.
pub fn opens_temp(row: &str) -> bool {
    let Some(rest) = row.strip_prefix("temp").filter(|rest| rest.starts_with(is_blank)) else {
        return false;
    };
    let rest = trim_start(rest);
    let mut after = trim_start(&rest[dotted_len(rest)..]);
    if let Some(ty) = after.strip_prefix(':').map(trim_start) {
        after = trim_start(&ty[type_len(ty)..]);
    }
    rest.starts_with(is_name_start) && after.starts_with('=')
}

/// Whether what follows a `<` makes it markup.
pub fn opens_markup(after_angle: &str) -> bool {
    after_angle.starts_with(|c: char| c == '/' || c.is_alphabetic())
}

/// What a `///` line says. Four slashes or more are only a comment.
pub fn note(line: &str) -> Option<&str> {
    line.strip_prefix("///").filter(|note| !note.starts_with('/')).map(trim_start)
}

/// The length of the leading string, with its quotes, unless it is never closed.
pub fn string_len(code: &str) -> Option<usize> {
    let mut bytes = code.bytes().enumerate().skip(1);
    loop {
        match bytes.next()? {
            (at, b'"') => return Some(at + 1),
            (_, b'\\') => _ = bytes.next(),
            _ => {}
        }
    }
}

/// About how many columns an indentation takes.
pub fn width(indent: &str) -> usize {
    indent.chars().filter(|&c| !is_invisible(c)).map(|c| if c == '\t' { 4 } else { 1 }).sum()
}
