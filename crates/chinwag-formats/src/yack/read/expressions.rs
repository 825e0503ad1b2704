//! Parses embedded expressions. `None` means that Chinwag has no equivalent.

use super::builtins;
use super::tokens::{Class, Token};
use crate::tokens::{self, Levels, TokenCursor};
use crate::writer::{Op, Type};
use crate::yack::model::{Code, Dialect, Variable, Words};
use crate::yack::properties::{Files, GET, SET};

/// Deeper code is left to the host, which keeps all later recursion shallow.
const MAX_DEPTH: usize = 64;

/// Words that tie statements together, so that none of them can be translated alone.
const CONTROL_WORDS: &str = "local var const function for foreach while do repeat until \
    if then else elseif end switch try return break continue";

pub fn is_control_word(token: &Token) -> bool {
    CONTROL_WORDS.split(' ').any(|word| word == token.text)
}

/// Lua's `..` is none of Chinwag's operators.
const LEVELS: &Levels<Option<Op>> = &[
    &[("|| or", Some(Op::Or))],
    &[("&& and", Some(Op::And))],
    &[("==", Some(Op::Equal)), ("!= ~=", Some(Op::NotEqual))],
    &[
        ("<", Some(Op::Less)),
        ("<=", Some(Op::LessOrEqual)),
        (">", Some(Op::Greater)),
        (">=", Some(Op::GreaterOrEqual)),
    ],
    &[("..", None)],
    &[("+", Some(Op::Add)), ("-", Some(Op::Subtract))],
    &[("*", Some(Op::Multiply)), ("/", Some(Op::Divide)), ("%", Some(Op::Remainder))],
];

pub fn operator(sign: &str) -> Option<Option<Op>> {
    tokens::operator(LEVELS, sign)
}

pub struct Parser<'a> {
    pub rest: &'a [Token<'a>],
    /// The index of the file, to which `YACK("x")` belongs.
    pub file: usize,
    pub files: &'a Files<'a>,
    pub dialect: Dialect,
    pub depth: usize,
}

impl TokenCursor for Parser<'_> {
    fn eat(&mut self, token: &str) -> bool {
        self.peek() == token && self.take().is_some()
    }
}

impl<'a> Parser<'a> {
    pub fn peek(&self) -> &'a str {
        self.rest.first().map_or("", |token| token.text)
    }

    pub fn take(&mut self) -> Option<&'a Token<'a>> {
        self.rest.split_off_first()
    }

    pub fn nested<T>(&mut self, parse: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        let outer = self.depth;
        let parsed = self.descend().and_then(|()| parse(self));
        self.depth = outer;
        parsed
    }

    fn descend(&mut self) -> Option<()> {
        self.depth += 1;
        (self.depth <= MAX_DEPTH).then_some(())
    }

    pub fn expression(&mut self) -> Option<Code> {
        let first = self.chain(0)?;
        if !self.eat("?") {
            return Some(first);
        }
        let then = self.nested(Self::expression)?;
        self.require(":")?;
        Some(Code::Either(Box::new([first, then, self.nested(Self::expression)?])))
    }

    fn chain(&mut self, loosest: usize) -> Option<Code> {
        self.nested(|parser| {
            let first = parser.unary()?;
            let chain = parser.operators(LEVELS, loosest, first, |parser, left, op, level| {
                let right = parser.descend().and_then(|()| parser.chain(level + 1));
                right.map(|right| parser.binary(left, op, right)).ok_or(())
            });
            chain.ok()
        })
    }

    pub fn binary(&self, left: Code, op: Option<Op>, right: Code) -> Code {
        match (left, op) {
            (left, None) | (left @ Code::Text(_), Some(Op::Add)) => {
                let mut words = Words::of(left);
                words.push(right);
                Code::Text(words)
            }
            // Lua divides without rounding.
            (left, Some(Op::Divide)) if self.dialect == Dialect::Lua => {
                let left = Code::Builtin("float", vec![left], Type::Float);
                Code::Binary(left.into(), Op::Divide, right.into())
            }
            (left, Some(op)) => Code::Binary(left.into(), op, right.into()),
        }
    }

    pub fn unary(&mut self) -> Option<Code> {
        if self.eat("!") || self.eat("not") {
            return Some(Code::Not(self.nested(Self::unary)?.into()));
        }
        if !self.eat("-") {
            return self.primary();
        }
        Some(match self.nested(Self::unary)? {
            Code::Int(value) => Code::Int(-value),
            Code::Float(value) => Code::Float(-value),
            other => Code::Negate(other.into()),
        })
    }

    fn primary(&mut self) -> Option<Code> {
        if let Some(variable) = self.macro_variable() {
            return self.require(")").map(|()| Code::Variable(variable));
        }
        let token = self.take()?;
        match (&token.class, token.text) {
            (Class::String(string), _) => Some(Code::text(string)),
            (Class::Number, digits) => number(digits),
            (Class::Mark, "(") => self.expression().filter(|_| self.eat(")")),
            (Class::Mark, _) => None,
            (_, "YES" | "ON" | "true") => Some(Code::Bool(true)),
            (_, "NO" | "OFF" | "false" | "null" | "nil") => Some(Code::Bool(false)),
            (_, "SAY") => self.say(),
            (_, "YACK" | "GLOBAL") => None,
            _ if is_control_word(token) || operator(token.text).is_some() => None,
            (_, first) => self.path_or_call(first),
        }
    }

    /// Reads `YACK(x`, `YACK("x"`, `GLOBAL(x` or the like of `getProperty("a", "x"`, if one is next.
    pub fn macro_variable(&mut self) -> Option<Variable> {
        if let [word, open, owner, comma, name, next, ..] = self.rest
            && matches!((word.text, next.text), (GET, ")") | (SET, ","))
            && (open.text, comma.text) == ("(", ",")
            && let (Class::String(owner), Class::String(name)) = (&owner.class, &name.class)
        {
            self.rest = &self.rest[5..];
            return Some(self.files.variable(owner, name));
        }
        let [word, open, name, rest @ ..] = self.rest else { return None };
        let variable = match (word.text, open.text, &name.class) {
            ("YACK", "(", Class::String(name)) => Variable::Own(self.file, name.clone()),
            ("GLOBAL", "(", Class::String(name)) => Variable::Global(name.clone()),
            ("YACK", "(", Class::Word) => Variable::Yack(name.text.to_owned()),
            ("GLOBAL", "(", Class::Word) => Variable::Global(name.text.to_owned()),
            _ => return None,
        };
        self.rest = rest;
        Some(variable)
    }

    fn say(&mut self) -> Option<Code> {
        self.require("(")?;
        let digits = self.take()?.text;
        self.require(",")?;
        let Class::String(string) = &self.take()?.class else { return None };
        self.require(")")?;
        let mut words = Words::of(Code::text(string));
        words.set_number(digits);
        digits.bytes().all(|digit| digit.is_ascii_digit()).then_some(Code::Text(words))
    }

    fn path_or_call(&mut self, first: &str) -> Option<Code> {
        let mut path = first.to_owned();
        while self.eat(".") || self.eat("?.") {
            path.push('.');
            path.push_str(self.take().filter(|token| token.class == Class::Word)?.text);
        }
        if !self.eat("(") {
            return Some(Code::Variable(Variable::Path(path)));
        }
        let args = self.arguments(|parser| parser.expression().ok_or(()), |_| Err(())).ok()?;
        Some(builtins::call(path, args))
    }
}

fn number(digits: &str) -> Option<Code> {
    if let Some(hex) = digits.strip_prefix("0x") {
        return i64::from_str_radix(hex, 16).ok().map(Code::Int);
    }
    if digits.contains(['.', 'e']) {
        return digits.parse().ok().filter(|value: &f64| value.is_finite()).map(Code::Float);
    }
    digits.parse().ok().map(Code::Int)
}
