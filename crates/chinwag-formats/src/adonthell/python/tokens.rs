//! Python code as rows of tokens.

use super::{Parsed, is_name_part};
use crate::scan::leading;

/// This also bounds how deep the parser goes.
const MAX_TOKENS_IN_ROW: usize = 200;
const TAB_WIDTH: usize = 8;

/// Longer symbols come before those that they start with.
const SYMBOLS: [&str; 27] = [
    "==", "!=", "<>", "<=", ">=", "+=", "-=", "*=", "&=", "|=", "^=", "<", ">", "=", "+", "-", "*",
    "&", "|", "^", "(", ")", ",", ".", ":", ";", "\\\n",
];
const KEYWORDS: [&str; 21] = [
    "and", "or", "not", "if", "elif", "else", "pass", "return", "assert", "class", "def", "del",
    "exec", "for", "from", "global", "import", "in", "is", "print", "while",
];

#[derive(Clone, Debug, PartialEq)]
pub enum Token {
    Int(i64),
    Text(String),
    Name(String),
    /// A keyword or a sign.
    Symbol(&'static str),
}

/// A row of code. It goes on over a line break that is in parentheses.
pub struct Row {
    pub indent: usize,
    pub tokens: Vec<Token>,
}

pub fn rows(mut code: &str) -> Option<Parsed<Vec<Row>>> {
    let (mut rows, mut comments) = (Vec::new(), Vec::new());
    while !code.is_empty() {
        let indent = code.chars().take_while(|&c| c == ' ' || c == '\t').fold(0, |width, c| {
            if c == '\t' { (width / TAB_WIDTH + 1) * TAB_WIDTH } else { width + 1 }
        });
        let tokens = row(&mut code, &mut comments)?;
        if !tokens.is_empty() {
            rows.push(Row { indent, tokens });
        }
    }
    Some(Parsed { code: rows, comments })
}

fn row(code: &mut &str, comments: &mut Vec<String>) -> Option<Vec<Token>> {
    let (mut tokens, mut open) = (Vec::new(), 0);
    while let Some(first) = code.chars().next() {
        if first == '#' {
            let comment = take(code, |c| c != '\n').trim_start_matches(['#', '-', ' ']).trim_end();
            comments.extend((!comment.is_empty()).then(|| comment.to_owned()));
        } else if first.is_whitespace() {
            *code = &code[first.len_utf8()..];
            if first == '\n' && open <= 0 {
                break;
            }
        } else {
            match token(code, first)? {
                Token::Symbol("\\\n") => {}
                token => {
                    open += i32::from(token == Token::Symbol("("));
                    open -= i32::from(token == Token::Symbol(")"));
                    tokens.push(token);
                }
            }
        }
        if tokens.len() > MAX_TOKENS_IN_ROW {
            return None;
        }
    }
    Some(tokens)
}

fn token(code: &mut &str, first: char) -> Option<Token> {
    if first == '"' || first == '\'' {
        return text(code, first).map(Token::Text);
    }
    let word = take(code, is_name_part);
    if word.is_empty() {
        let symbol = SYMBOLS.into_iter().find(|symbol| code.starts_with(symbol))?;
        *code = &code[symbol.len()..];
        return Some(Token::Symbol(symbol));
    }
    if first.is_ascii_digit() {
        // In Python 2, a leading zero means octal.
        let radix = if first == '0' { 8 } else { 10 };
        let (digits, radix) = word.strip_prefix("0x").map_or((word, radix), |hex| (hex, 16));
        return i64::from_str_radix(digits, radix).ok().map(Token::Int);
    }
    let keyword = KEYWORDS.into_iter().find(|&keyword| keyword == word);
    Some(keyword.map_or_else(|| Token::Name(word.to_owned()), Token::Symbol))
}

fn text(code: &mut &str, quote: char) -> Option<String> {
    let mut chars = code[1..].chars();
    let mut text = String::new();
    loop {
        text.push(match chars.next()? {
            '\n' => return None,
            '\\' => match chars.next()? {
                'n' => '\n',
                escaped @ ('\\' | '"' | '\'') => escaped,
                _ => return None,
            },
            c if c == quote => break,
            c => c,
        });
    }
    *code = chars.as_str();
    Some(text)
}

fn take<'a>(code: &mut &'a str, belongs: impl Fn(char) -> bool) -> &'a str {
    let (taken, rest) = code.split_at(leading(code, belongs).len());
    *code = rest;
    taken
}
