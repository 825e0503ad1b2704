//! The part of Python that dialogues use. Whatever lies outside it parses as `None`.

mod parser;
mod tokens;

pub use parser::{expression, statements};

#[derive(Clone, Debug, PartialEq)]
pub enum Value {
    Int(i64),
    Text(String),
    /// A name. That of a character may be several words.
    Name(String),
    Field(Box<Value>, String),
    Call(Box<Value>, Vec<Value>),
    Not(Box<Value>),
    Negate(Box<Value>),
    Binary(Box<Value>, &'static str, Box<Value>),
}

impl Value {
    fn depth(&self) -> usize {
        1 + match self {
            Value::Int(_) | Value::Text(_) | Value::Name(_) => 0,
            Value::Field(inner, _) | Value::Not(inner) | Value::Negate(inner) => inner.depth(),
            Value::Call(callee, args) => {
                args.iter().map(Self::depth).fold(callee.depth(), Ord::max)
            }
            Value::Binary(left, _, right) => left.depth().max(right.depth()),
        }
    }
}

#[derive(Debug)]
pub enum Statement {
    Assign(Value, Value),
    Call(Value, Vec<Value>),
    Return(Value),
    /// The `if` and each `elif` with its block, then the block of the `else`.
    If(Vec<(Value, Vec<Statement>)>, Vec<Statement>),
}

/// Parsed code, with its comments.
pub struct Parsed<T> {
    pub code: T,
    pub comments: Vec<String>,
}

/// A node's `Cond`, taken apart.
pub struct Condition<'a> {
    /// Whether it is an `elif` or `else`, which is skipped once its chain has passed.
    pub continues_chain: bool,
    /// Empty for an `else`.
    pub test: &'a str,
    /// The comment after an `else`.
    pub comment: &'a str,
}

impl<'a> Condition<'a> {
    pub fn split(code: &'a str) -> Self {
        let code = code.trim();
        let after_else = strip_word(code, "else");
        let code = after_else.unwrap_or(code);
        let after_elif = strip_word(code, "elif");
        let test = after_elif.or(strip_word(code, "if")).unwrap_or(code);
        let comment = test.trim_start_matches([':', ' ']).strip_prefix('#');
        Self {
            continues_chain: after_else.or(after_elif).is_some(),
            test: if comment.is_some() { "" } else { test.trim_end_matches([':', ' ']) },
            comment: comment.unwrap_or_default().trim(),
        }
    }
}

/// A `def` of the file's `Func`, or code there that is none.
#[derive(Default)]
pub struct Method {
    pub name: Option<String>,
    /// All of it, with the comments above it.
    pub source: String,
    /// The same without the `def …:`.
    pub body: String,
}

/// Splits code at each `def`, so that one method outside the subset does not spoil the others.
pub fn methods(code: &str) -> Vec<Method> {
    let mut methods = vec![];
    let mut current = Method::default();
    let mut comments = String::new();
    for row in code.split_inclusive('\n') {
        if row.starts_with('#') || row.trim().is_empty() {
            comments.push_str(row);
            continue;
        }
        let header = strip_word(row, "def").and_then(|rest| rest.split_once('('));
        if header.is_some() {
            methods.push(std::mem::take(&mut current));
        }
        current.source.extend([&comments, row]);
        current.body.push_str(&std::mem::take(&mut comments));
        match header {
            Some((name, rest)) => {
                current.name = Some(name.trim().to_owned());
                current.body.push_str(rest.split_once(':').map_or(rest, |(_, body)| body));
            }
            None => current.body.push_str(row),
        }
    }
    current.source.push_str(&comments);
    current.body.push_str(&comments);
    methods.push(current);
    methods.retain(|method| !method.source.trim().is_empty());
    methods
}

pub fn is_name_part(c: char) -> bool {
    c.is_alphanumeric() || c == '_'
}

fn strip_word<'a>(code: &'a str, word: &str) -> Option<&'a str> {
    code.strip_prefix(word).filter(|rest| !rest.starts_with(is_name_part)).map(str::trim_start)
}
