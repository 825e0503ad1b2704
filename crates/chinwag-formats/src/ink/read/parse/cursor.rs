//! A position in a script, and the smallest steps from it.

use std::collections::HashMap;

use crate::ink::model::{At, FileId, Kind};
use crate::ink::read::comments::Comment;
use crate::ink::read::faults::{Outcome, fail};
use crate::ink::read::tree::{Form, Item};
use crate::scan::leading;
use crate::tokens::TokenCursor;

/// All that is taken back when a rule does not fit.
#[derive(Clone, Copy, Default)]
pub struct State {
    pub offset: usize,
    pub in_string: bool,
    pub in_choice: bool,
    /// How many calls and comments have been passed.
    pub calls: usize,
    pub comments: usize,
    /// How many operators the outermost expression has so far.
    pub operators: usize,
}

pub struct Parser<'a> {
    file: FileId,
    code: &'a str,
    line_ends: Vec<usize>,
    comments: &'a [Comment],
    pub state: State,
    pub brace_depth: usize,
    pub term_depth: usize,
    /// Whether the braces at an offset, in a string or not, proved to hold a sequence. Trying both
    /// readings again would double the time at each level.
    pub is_sequence: HashMap<(usize, bool), bool>,
}

fn is_blank(c: char) -> bool {
    c == ' ' || c == '\t'
}

/// The scripts that ink takes in names.
fn is_name_char(c: char) -> bool {
    let is_left_out =
        matches!(c, '\u{374}' | '\u{375}' | '\u{378}'..='\u{385}' | '\u{387}' | '\u{38b}')
            || matches!(c, '\u{38d}' | '\u{3a2}' | '\u{482}'..='\u{489}')
            || matches!(c, '\u{557}'..='\u{560}' | '\u{588}'..='\u{58e}');
    let is_european = matches!(c, '\u{80}'..='\u{24f}' | '\u{370}'..='\u{4ff}');
    let is_asian = matches!(c, '\u{531}'..='\u{6ff}' | '\u{4e00}'..='\u{9fff}')
        || matches!(c, '\u{3041}'..='\u{3096}' | '\u{30a0}'..='\u{30fc}' | '\u{ac00}'..='\u{d7af}');
    c == '_' || c.is_ascii_alphanumeric() || (is_european || is_asian) && !is_left_out
}

impl TokenCursor for Parser<'_> {
    /// Passes a sign, or a word that has a blank after it.
    fn eat(&mut self, token: &str) -> bool {
        let is_whole = |after: &str| !token.ends_with(is_name_char) || after.starts_with(is_blank);
        let is_next = self.rest().strip_prefix(token).is_some_and(is_whole);
        self.state.offset += if is_next { token.len() } else { 0 };
        is_next
    }
}

impl<'a> Parser<'a> {
    pub fn new(file: FileId, code: &'a str, comments: &'a [Comment]) -> Self {
        let line_ends = code.match_indices('\n').map(|it| it.0).collect();
        let (state, is_sequence) = Default::default();
        Self { file, code, line_ends, comments, state, brace_depth: 0, term_depth: 0, is_sequence }
    }

    pub fn rest(&self) -> &'a str {
        &self.code[self.state.offset..]
    }

    /// What follows the next blanks.
    pub fn ahead(&self) -> &'a str {
        self.rest().trim_start_matches(is_blank)
    }

    pub fn here(&self) -> At {
        let before = self.line_ends.partition_point(|&end| end < self.state.offset);
        At { file: self.file, line: before as u32 + 1 }
    }

    pub fn item(&self, form: Form) -> Item {
        Item { at: self.here(), form }
    }

    /// Tries a rule, and goes back if it does not fit.
    pub fn attempt<T>(
        &mut self,
        rule: impl FnOnce(&mut Self) -> Outcome<Option<T>>,
    ) -> Outcome<Option<T>> {
        let before = self.state;
        let found = rule(self)?;
        if found.is_none() {
            self.state = before;
        }
        Ok(found)
    }

    pub fn take_while(&mut self, wanted: impl Fn(char) -> bool) -> &'a str {
        let taken = leading(self.rest(), wanted);
        self.state.offset += taken.len();
        taken
    }

    /// Passes blanks, and tells whether there were any.
    pub fn blanks(&mut self) -> bool {
        !self.take_while(is_blank).is_empty()
    }

    /// Passes a sign and the blanks before it, or nothing.
    pub fn eat_ahead(&mut self, sign: &str) -> bool {
        self.ahead().starts_with(sign) && {
            self.blanks();
            self.eat(sign)
        }
    }

    pub fn blank_lines(&mut self) {
        while self.eat_ahead("\n") {}
    }

    /// Passes a `-` that starts no arrow, and the blanks around it.
    pub fn dash(&mut self) -> bool {
        let is_next = !self.ahead().starts_with("->") && self.eat_ahead("-");
        if is_next {
            self.blanks();
        }
        is_next
    }

    pub fn rest_of_line(&mut self) -> &'a str {
        self.take_while(|c| c != '\n').trim_matches(is_blank)
    }

    /// A name may start with a digit, but is not all digits.
    pub fn name(&mut self) -> Option<&'a str> {
        let name = leading(self.rest(), is_name_char);
        name.contains(|c: char| !c.is_ascii_digit()).then(|| self.take_while(is_name_char))
    }

    pub fn keyword(&mut self, word: &str) -> bool {
        let is_next = leading(self.rest(), is_name_char) == word;
        self.state.offset += if is_next { word.len() } else { 0 };
        is_next
    }

    /// A name and the blanks around it.
    pub fn required_name(&mut self, what: &str) -> Outcome<String> {
        self.blanks();
        let Some(name) = self.name() else { return self.expected(what) };
        self.blanks();
        Ok(name.to_owned())
    }

    pub fn expect(&mut self, sign: &str, purpose: &str) -> Outcome<()> {
        if self.eat_ahead(sign) { Ok(()) } else { self.expected(&format!("`{sign}` {purpose}")) }
    }

    pub fn end_of_line(&mut self) -> Outcome<()> {
        self.blanks();
        if self.eat("\n") || self.rest().is_empty() {
            return Ok(());
        }
        self.expected("the end of the line")
    }

    pub fn fail<T>(&self, cause: impl Into<String>) -> Outcome<T> {
        fail(self.here(), cause)
    }

    pub fn expected<T>(&self, what: &str) -> Outcome<T> {
        let found: String = self.ahead().chars().take_while(|&c| c != '\n').take(30).collect();
        match found.trim_end() {
            "" if self.ahead().is_empty() => {
                self.fail(format!("expected {what}, but the file ends"))
            }
            "" => self.fail(format!("expected {what}, but the line ends")),
            found => self.fail(format!("expected {what}, but found `{found}`")),
        }
    }

    /// Passes the comments up to the end of a line.
    pub fn comments_through(&mut self, line: u32) -> impl Iterator<Item = Item> + use<'a> {
        let (file, waiting) = (self.file, &self.comments[self.state.comments..]);
        let taken = &waiting[..waiting.partition_point(|it| it.line <= line)];
        self.state.comments += taken.len();
        let worded = taken.iter().filter(|it| !it.text.is_empty());
        worded
            .map(move |it| Item::plain(At { file, line: it.line }, Kind::Comment(it.text.clone())))
    }

    /// The first line of the comments that stand straight above this line, or else this line.
    pub fn top_of_comments(&self) -> u32 {
        let (mut top, waiting) = (self.here().line, &self.comments[self.state.comments..]);
        for comment in waiting[..waiting.partition_point(|it| it.line < top)].iter().rev() {
            if comment.line + 1 < top {
                break;
            }
            top = comment.line;
        }
        top
    }
}
