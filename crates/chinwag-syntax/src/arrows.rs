//! Jumps that have turned into text, through a word processor's arrow or words after the target.

use std::ops::Range;

use crate::lookalike::{LONGEST_SHAFT, is_head, is_hidden, is_quote, is_shaft, is_whole_arrow};
use crate::scan;

fn last_arrow(words: &str) -> Option<Range<usize>> {
    // Nearly every text ends here.
    if words.is_ascii() && !words.as_bytes().contains(&b'>') {
        return None;
    }
    let (at, head) = words.char_indices().rfind(|&(_, c)| is_head(c) || is_whole_arrow(c))?;
    let mut start = at;
    if is_head(head) {
        let before = words[..at].strip_suffix(' ').unwrap_or(&words[..at]);
        let shaft = before.char_indices().rev().take(LONGEST_SHAFT);
        start = shaft.take_while(|&(_, c)| is_shaft(c)).last()?.0;
    }
    Some(start..at + head.len_utf8())
}

/// The end of a text that has the shape of a jump. It is one if its target exists.
#[derive(Debug)]
pub struct StrayJump {
    /// Where the arrow is in the text.
    pub arrow: Range<usize>,
    /// Several words are joined by `_`.
    pub target: String,
    /// Whether only the arrow and one word follow a whole sentence, as in `Go. → mill`.
    pub stands_apart: bool,
}

impl StrayJump {
    /// `words` are as a script holds them.
    pub fn in_text(words: &str) -> Option<Self> {
        // A row's text ends before its last blanks, whether or not the parser has seen it yet.
        let words = scan::trim_end(words);
        let arrow = last_arrow(words)?;
        let (before, after) = (&words[..arrow.start], &words[arrow.end..]);
        if scan::ends_with_escape(before) || after.contains(['{', '}', '<']) {
            return None;
        }
        let after = after.replace(|c| is_hidden(c) || matches!(c, '\u{fe0f}' | '\u{200d}'), "");
        let after = after.trim_start_matches(|c| scan::is_blank(c) || is_quote(c) || c == '>');
        let rest = scan::after_target(after)?;
        let (path, more) = (&after[..after.len() - rest.len()], scan::trim_start(rest));
        let is_alone = !rest.contains(char::is_alphanumeric);
        let target = if is_alone || more.starts_with(['(', '#', ';']) || scan::word(more) == "if" {
            path.to_owned()
        } else if more.chars().all(|c| scan::is_name_char(c) || c == ' ') {
            after.split_whitespace().collect::<Vec<_>>().join("_")
        } else {
            return None;
        };
        let ends_sentence = scan::trim_end(before).ends_with(['.', '!', '?', '。', '！', '？']);
        Some(Self { arrow, target, stands_apart: is_alone && ends_sentence })
    }
}
