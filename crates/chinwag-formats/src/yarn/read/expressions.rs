//! Yarn's expressions.

use super::cursor::{Cursor, is_word_char};
use crate::tokens::{Levels, TokenCursor};
use crate::writer::Op;
use crate::yarn::Outcome;
use crate::yarn::model::{Expr, ExprKind, Guard, Version};

/// How many operators, calls and brackets may stand above a value.
const DEEPEST: usize = 64;

/// `xor` is the one operator that Chinwag lacks.
const LEVELS: &Levels<Option<Op>> = &[
    &[("and &&", Some(Op::And)), ("or ||", Some(Op::Or)), ("xor ^", None)],
    &[("== is eq", Some(Op::Equal)), ("!= neq", Some(Op::NotEqual))],
    &[
        ("<= lte", Some(Op::LessOrEqual)),
        (">= gte", Some(Op::GreaterOrEqual)),
        ("< lt", Some(Op::Less)),
        ("> gt", Some(Op::Greater)),
    ],
    &[("+", Some(Op::Add)), ("-", Some(Op::Subtract))],
    &[("*", Some(Op::Multiply)), ("/", Some(Op::Divide)), ("%", Some(Op::Remainder))],
];

/// In 0.9, `and` binds more tightly than `or`, and that than `xor`. A lone `=` compares.
const FIRST_LEVELS: &Levels<Option<Op>> = &[
    &[("xor ^", None)],
    &[("or ||", Some(Op::Or))],
    &[("and &&", Some(Op::And))],
    &[("== is eq = to", Some(Op::Equal)), ("!= neq", Some(Op::NotEqual))],
    LEVELS[2],
    LEVELS[3],
    LEVELS[4],
];

/// An expression and the height of its tree.
type Measured = (Expr, usize);

impl Cursor<'_> {
    pub fn expr(&mut self) -> Outcome<Expr> {
        Ok(self.binary(0, 0)?.0)
    }

    /// What follows `once`.
    pub fn once(&mut self) -> Outcome<Guard> {
        Ok(Guard { once: true, condition: self.eat("if").then(|| self.expr()).transpose()? })
    }

    pub fn condition(&mut self) -> Outcome<Guard> {
        Ok(Guard { once: false, condition: Some(self.expr()?) })
    }

    pub fn variable(&mut self) -> Outcome<Expr> {
        self.ahead();
        let start = self.at;
        if !self.eat("$") {
            return self.expected("a variable, such as `$gold`,");
        }
        let mut name = self.word("the name of a variable")?;
        if self.version == Version::Zero {
            name += self.take_while(|c| c == '.' || is_word_char(c));
        }
        Ok(Expr::new(self.since(start), ExprKind::Variable(name)))
    }

    fn check_depth(&self, depth: usize) -> Outcome<()> {
        if depth > DEEPEST {
            return self.fail(format!("this expression is more than {DEEPEST} levels deep"));
        }
        Ok(())
    }

    fn binary(&mut self, loosest: usize, depth: usize) -> Outcome<Measured> {
        let first = self.unary(depth)?;
        let levels = if self.version == Version::Zero { FIRST_LEVELS } else { LEVELS };
        self.operators(levels, loosest, first, |row, (left, left_height), op, level| {
            let (right, right_height) = row.binary(level + 1, depth + 1)?;
            let height = left_height.max(right_height) + 1;
            row.check_depth(height)?;
            let place = row.since(left.place.span.start as usize);
            let pair = Box::new([left, right]);
            let kind = match op {
                Some(op) => ExprKind::Binary(op, pair),
                None => ExprKind::Xor(pair),
            };
            Ok((Expr::new(place, kind), height))
        })
    }

    fn unary(&mut self, depth: usize) -> Outcome<Measured> {
        self.check_depth(depth)?;
        let (ahead, start, mut height) = (self.ahead(), self.at, 0);
        let kind = if self.eat("(") {
            let inner = self.binary(0, depth + 1)?;
            return self.expect(")").map(|()| inner);
        } else if ahead.starts_with('$') {
            return Ok((self.variable()?, 0));
        } else if self.eat("-") || self.eat("!") || self.eat("not") {
            let inner;
            (inner, height) = self.unary(depth + 1)?;
            match (ahead.starts_with('-'), &inner.kind) {
                (true, ExprKind::Number(number)) => ExprKind::Number(-number),
                (true, _) => ExprKind::Negate(inner.into()),
                (false, _) => ExprKind::Not(inner.into()),
            }
        } else if ahead.starts_with(|c: char| c.is_ascii_digit()) {
            match self.take_while(|c| c.is_ascii_digit() || c == '.').parse::<f64>() {
                Ok(number) if number <= f32::MAX.into() => ExprKind::Number(number),
                _ => {
                    return Cursor { at: start, ..*self }
                        .fail("this is not a number Yarn can hold");
                }
            }
        } else if self.eat("\"") {
            ExprKind::Text(self.string()?)
        } else if self.eat("true") || self.eat("false") {
            ExprKind::Bool(ahead.starts_with(['t', 'T']))
        } else if self.version.is_old() && self.eat("null") {
            ExprKind::Null
        } else if !self.version.is_old() && self.eat(".") {
            ExprKind::Case(None, self.word("the name of a case")?)
        } else if ahead.starts_with(is_word_char) {
            self.named(depth, &mut height)?
        } else {
            return self.expected("a value");
        };
        Ok((Expr::new(self.since(start), kind), height + 1))
    }

    /// A call, or a case of an enum.
    fn named(&mut self, depth: usize, height: &mut usize) -> Outcome<ExprKind> {
        let before = self.clone();
        let name = self.word("a value")?;
        if !self.version.is_old() && self.eat(".") {
            return Ok(ExprKind::Case(Some(name), self.word("the name of a case")?));
        } else if !self.eat("(") {
            return before.fail(format!("`{name}` is not a value; a variable starts with `$`"));
        }
        let args =
            self.arguments(|row| row.binary(0, depth + 1), |row| row.expected("`,` or `)`"))?;
        *height = args.iter().map(|arg| arg.1).max().unwrap_or(0);
        Ok(ExprKind::Call(name, args.into_iter().map(|arg| arg.0).collect()))
    }

    fn string(&mut self) -> Outcome<String> {
        let (opening, mut text) = (Cursor { at: self.at - 1, ..*self }, String::new());
        loop {
            match self.next_char() {
                Some('"') => return Ok(text),
                Some('\\') if self.rest().starts_with(['"', '\\']) => text.extend(self.next_char()),
                Some(c) => text.push(c),
                None => return opening.fail("this string is never closed"),
            }
        }
    }
}
