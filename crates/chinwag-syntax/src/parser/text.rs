//! Prose, and where it ends.

use super::Parser;
use crate::{Part, Span, Text, lookalike, scan};

/// The kind of row that a text is on.
#[derive(Clone, Copy, PartialEq)]
pub enum Prose {
    Line,
    Piece,
    Choice,
    Reword,
    Phrase,
    /// On no row, so nothing can follow it.
    Alone,
}

#[derive(Clone, Copy)]
pub struct Context {
    pub prose: Prose,
    /// How many forms and varieties are around it.
    pub forms: usize,
    /// Whether one of them gives `#` a meaning.
    pub has_count: bool,
}

/// The length of the leading bytes that can only be prose.
fn plain_len(bytes: &[u8]) -> usize {
    // `0xef` starts `［` and `｛`.
    static MAY_BE_SPECIAL: [bool; 256] = scan::byte_set(b"\\{}<[]-#/\xef");
    let may_be_special = |byte: &u8| MAY_BE_SPECIAL[usize::from(*byte)];
    // One branch for eight bytes.
    let is_plain = |chunk: &&[u8; 8]| !chunk.iter().map(may_be_special).fold(false, |a, b| a | b);
    let chunked = 8 * bytes.as_chunks().0.iter().take_while(is_plain).count();
    chunked + bytes[chunked..].iter().take_while(|byte| !may_be_special(byte)).count()
}

/// What has been passed over in one list of parts.
#[derive(Default)]
struct Passed {
    /// Whether the current run of prose has an escape.
    escaped: bool,
    open_bracket: Option<usize>,
    last_brackets: Option<Span>,
    /// How far the search for a jump's `)` has gone. No stretch is searched twice.
    searched_to: usize,
}

impl Parser<'_> {
    /// A row's text, up to its attributes or a choice's `->`.
    pub(super) fn row_text(&mut self, prose: Prose) -> Text {
        self.at = self.next_start();
        self.rest_as_text(prose)
    }

    /// As [`Self::row_text`], with any blanks at its start.
    pub(super) fn rest_as_text(&mut self, prose: Prose) -> Text {
        let start = self.at;
        let text = self.parts(Context { prose, forms: 0, has_count: false });
        if text.is_empty() {
            let (message, help) = match prose {
                Prose::Choice => ("this choice has no text", "write what the player can pick"),
                _ => ("this line has no text", "write the text on the same line"),
            };
            self.report(Span::new(start, self.end), message, help);
        }
        if !self.is_alone && scan::trim_end(&self.text[start..self.at]).ends_with('】') {
            self.check_wide_attribute(start);
        }
        if prose != Prose::Choice && self.sees("->") {
            self.misplaced_jump(prose);
        }
        text
    }

    #[cold]
    fn misplaced_jump(&mut self, prose: Prose) {
        let advice = match prose {
            Prose::Reword => "use `redirect` to change where it leads",
            Prose::Piece => "start a choice with `*`; it stays unless it has `[once]`",
            _ => "put the jump on a line of its own",
        };
        let help = format!("{advice}, or write `\\->` if the arrow is part of the text");
        let span = Span::new(self.next_start(), self.end);
        self.fail(span, "only a choice can end with a jump", &help);
    }

    /// Text up to the end of the row's text, or of the case that it is in.
    pub(super) fn parts(&mut self, context: Context) -> Text {
        let outer_tags = self.open_tags.len();
        let mut passed = Passed::default();
        let text = self.list(|parser| {
            loop {
                let start = parser.at;
                passed.escaped = false;
                parser.pass_prose(context, &mut passed);
                let next = parser.rest().bytes().next().filter(|byte| b"{<#".contains(byte));
                if next.is_none() && context.forms == 0 {
                    parser.at = start + scan::trim_end(&parser.text[start..parser.at]).len();
                }
                if parser.at > start {
                    parser.gather(Part::Literal {
                        span: parser.since(start),
                        escaped: passed.escaped,
                    });
                }
                let part = match next {
                    Some(b'{') => Some(parser.braces(context)),
                    Some(b'<') => parser.markup(context, outer_tags),
                    Some(_) => Some(Part::Count(parser.take(1))),
                    None => break,
                };
                part.into_iter().for_each(|part| parser.gather(part));
            }
        });
        if let Some(brackets) = passed.last_brackets
            && brackets.end as usize == self.at
            && context.forms == 0
            && context.prose != Prose::Alone
            && !self.sees("->")
        {
            self.unknown_attribute(brackets, true);
        }
        self.check_tags_closed(outer_tags);
        text
    }

    /// Moves to the next thing that is not prose.
    fn pass_prose(&mut self, context: Context, passed: &mut Passed) {
        let in_case = context.forms > 0;
        let takes_over = context.prose == Prose::Reword;
        let start = self.at;
        loop {
            self.at += plain_len(self.rest().as_bytes());
            let mut chars = self.rest().chars();
            let Some(special) = chars.next() else { return };
            let after = chars.as_str();
            match special {
                '{' => return,
                '}' if in_case => return,
                '#' if context.has_count => return,
                '<' if scan::opens_markup(after) => return,
                '/' | '<'
                    if !in_case
                        && !self.is_alone
                        && lookalike::opens_comment(&self.text[start..self.at], self.rest()) =>
                {
                    self.comment_in_text();
                }
                '｛' if !self.is_alone && lookalike::opens_wide_value(self.rest()) => {
                    self.wide_value();
                }
                '-' if !in_case
                    && context.prose != Prose::Alone
                    && self.is_jump(context.prose, passed) =>
                {
                    return;
                }
                '[' | '［' if scan::opens_attribute(after, takes_over) => {
                    if in_case || special == '［' {
                        self.misplaced_attribute(special);
                    }
                    return;
                }
                '[' if !in_case && !self.is_alone && scan::opens_final_attribute(after) => return,
                '[' => passed.open_bracket = Some(self.at),
                ']' => {
                    // The links of other tools: `[[Go|mill]]`.
                    let inner = passed.last_brackets.filter(|inner| inner.end as usize == self.at);
                    let outer =
                        inner.and_then(|it| self.text[..it.start as usize].strip_suffix('['));
                    let outer =
                        outer.filter(|before| !scan::ends_with_escape(before)).map(str::len);
                    let open = passed.open_bracket.take().or(outer);
                    passed.last_brackets = open.map(|open| Span::new(open, self.at + 1));
                }
                '\\' => {
                    if let Some(c) = lookalike::escaped(after) {
                        self.at += c.len_utf8();
                        passed.escaped = true;
                        passed.open_bracket.take_if(|_| matches!(c, '[' | ']'));
                    }
                }
                _ => {}
            }
            self.at += special.len_utf8();
        }
    }

    #[cold]
    fn misplaced_attribute(&mut self, bracket: char) {
        let span = Span::new(self.at, self.end);
        if bracket == '［' {
            let help = "type `[` and `]` for an attribute, or `\\［` if this is part of the text";
            self.fail(span, "this looks like an attribute, but its bracket is full-width", help);
        } else {
            let help = "close each `{` before it, or write `\\[` if this is part of the text";
            self.fail(span, "an attribute cannot stand inside braces", help);
        }
    }

    /// Whether the rest of the text is `-> target`.
    fn is_jump(&self, prose: Prose, passed: &mut Passed) -> bool {
        let Some(after_arrow) = self.rest().strip_prefix("->") else { return false };
        let next = scan::trim_start(after_arrow);
        if prose == Prose::Choice && next.starts_with('{') && self.at >= passed.searched_to {
            let after = after_brackets(next, '{', '}');
            passed.searched_to = self.end - after.map_or(0, str::len);
            return after.is_some_and(scan::is_tail);
        }
        let Some(rest) = scan::after_target(after_arrow) else {
            let is_attribute = |inside| scan::opens_attribute(inside, false);
            let lacks_target = next.is_empty() || next.strip_prefix('[').is_some_and(is_attribute);
            return prose == Prose::Choice && lacks_target;
        };
        if !rest.starts_with('(') || self.at < passed.searched_to {
            return scan::is_tail(rest);
        }
        let after = after_brackets(rest, '(', ')');
        passed.searched_to = self.end - after.map_or(0, str::len);
        after.map_or(prose == Prose::Choice, scan::is_tail)
    }
}

/// What follows the bracket that closes the leading one.
pub(super) fn after_brackets(mut code: &str, open: char, close: char) -> Option<&str> {
    let mut depth = 0usize;
    loop {
        code = &code[code.find([open, close, '"'])?..];
        let mut len = 1;
        match code.chars().next()? {
            '"' => len = scan::string_len(code)?,
            bracket if bracket == open => depth += 1,
            _ => depth -= 1,
        }
        code = &code[len..];
        if depth == 0 {
            return Some(code);
        }
    }
}
