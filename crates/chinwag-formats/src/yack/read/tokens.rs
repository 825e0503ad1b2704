//! Cuts embedded Lua, Dinky or Squirrel into tokens, and finds where it ends.

use super::cursor::{Cursor, Fault, is_word_char};
use crate::yack::model::Dialect;

const LONG_MARKS: &str = "== != ~= <= >= && || ++ -- += -= *= /= %= <- ?. ..";

#[derive(Clone, PartialEq)]
pub enum Class {
    Word,
    Number,
    String(String),
    /// Punctuation. The end of a row counts, where it can end a statement.
    Mark,
}

#[derive(Clone)]
pub struct Token<'a> {
    pub class: Class,
    pub text: &'a str,
    pub at: usize,
}

#[derive(Default)]
pub struct Tokens<'a> {
    pub list: Vec<Token<'a>>,
    /// Each comment, after its place.
    pub comments: Vec<(usize, &'a str)>,
}

/// Where a stretch of code ends.
#[derive(Clone, Copy, PartialEq)]
pub enum Until {
    /// At the brace that closes the one just passed.
    Brace,
    /// At the square bracket that closes the one just passed.
    Bracket,
    /// At the row's conditions or end.
    Conditions,
    /// The same, or at an arrow or a comment: the text of a line or choice.
    Arrow,
}

pub fn tokens<'a>(
    cursor: &mut Cursor<'a>,
    until: Until,
    dialect: Dialect,
) -> Result<Tokens<'a>, Fault> {
    let opening = cursor.at.saturating_sub(1);
    let mut found = Tokens::default();
    let mut open: Vec<&str> = Vec::new();
    loop {
        cursor.skip_blanks();
        let at = cursor.at;
        if open.is_empty() && ends(cursor, until) {
            return Ok(found);
        }
        if cursor.peek().is_none_or(|c| c == '\n' && until != Until::Brace) {
            let (at, bracket) = match until {
                Until::Brace => (opening, "{"),
                Until::Bracket => (opening, "["),
                _ => (at, open[0]),
            };
            let message = format!("a `{bracket}` is never closed");
            return Err(Fault { at, message, help: "add the closing bracket" });
        }
        if let Some(comment) = comment(cursor, dialect) {
            found.comments.push((at, comment));
            continue;
        }
        let class = token(cursor)?;
        let text = &cursor.text[at..cursor.at];
        match text {
            "(" | "[" | "{" => open.push(text),
            ")" | "]" | "}" if open.pop() != Some(opener(text)) => {
                let message = format!("this `{text}` closes no `{}`", opener(text));
                return Err(Fault { at, message, help: "check the brackets before it" });
            }
            "\n" if open.last().is_some_and(|&bracket| bracket != "{") => continue,
            _ => {}
        }
        found.list.push(Token { class, text, at });
    }
}

fn opener(closer: &str) -> &'static str {
    match closer {
        ")" => "(",
        "]" => "[",
        _ => "{",
    }
}

fn ends(cursor: &mut Cursor, until: Until) -> bool {
    let rest = cursor.rest();
    let after_blank = cursor.previous().is_some_and(char::is_whitespace);
    let row_ends = rest.is_empty() || rest.starts_with('\n');
    match until {
        Until::Brace => cursor.eat("}"),
        Until::Bracket => cursor.eat("]"),
        // An array is told from a condition by a blank after its bracket.
        Until::Conditions => {
            row_ends || after_blank && rest.starts_with('[') && !rest.starts_with("[ ")
        }
        Until::Arrow => {
            let is_index = cursor.previous().is_some_and(is_word_char);
            let at_conditions = rest.starts_with('[') && !is_index;
            row_ends || at_conditions || rest.starts_with("->") || cursor.at_comment()
        }
    }
}

fn comment<'a>(cursor: &mut Cursor<'a>, dialect: Dialect) -> Option<&'a str> {
    if let Some(inside) = cursor.rest().strip_prefix("/*") {
        let (comment, after) = inside.split_once("*/").unwrap_or((inside, ""));
        cursor.at = cursor.text.len() - after.len();
        return Some(comment.trim());
    }
    let is_lua_comment = cursor.rest().strip_prefix("--").is_some_and(|after| {
        let follows_value = cursor.previous().is_some_and(|c| c == ')' || is_word_char(c));
        let words_follow = after.strip_prefix(' ').is_some_and(|it| it.starts_with(is_word_char));
        !follows_value && (dialect == Dialect::Lua || words_follow)
    });
    (is_lua_comment || cursor.rest().starts_with("//")).then(|| cursor.comment())
}

fn token(cursor: &mut Cursor) -> Result<Class, Fault> {
    let rest = cursor.rest();
    let is_digit = |c: char| c.is_ascii_digit();
    match cursor.peek().unwrap_or_default() {
        quote @ ('"' | '\'') => string(cursor, quote),
        '“' | '”' => {
            Err(cursor.fault("code cannot hold curly quotes", "type straight ones: \""))
        }
        first if is_digit(first) || first == '.' && rest[1..].starts_with(is_digit) => {
            cursor.take_while(is_word_char);
            if cursor.rest().starts_with('.') && !cursor.rest().starts_with("..") {
                cursor.at += 1;
                cursor.take_while(is_word_char);
            }
            Ok(Class::Number)
        }
        first if is_word_char(first) => {
            cursor.word();
            Ok(Class::Word)
        }
        first => {
            let long = LONG_MARKS.split(' ').find(|mark| rest.starts_with(mark));
            cursor.at += long.map_or(first.len_utf8(), str::len);
            Ok(Class::Mark)
        }
    }
}

fn string(cursor: &mut Cursor, quote: char) -> Result<Class, Fault> {
    let mut string = String::new();
    let mut chars = cursor.rest()[1..].chars();
    while let Some(c) = chars.next().filter(|&c| c != '\n') {
        if c == quote {
            cursor.at = cursor.text.len() - chars.as_str().len();
            return Ok(Class::String(string));
        }
        let escaped = match (c, chars.clone().next()) {
            ('\\', Some('n')) => Some('\n'),
            ('\\', Some('t')) => Some('\t'),
            ('\\', Some(same @ ('"' | '\'' | '\\'))) => Some(same),
            _ => None,
        };
        string.push(escaped.unwrap_or(c));
        if escaped.is_some() {
            chars.next();
        }
    }
    Err(cursor.fault("these quotes are never closed", "close them on the same row"))
}
