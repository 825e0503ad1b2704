//! Yarn's expressions.

use super::cursor::{Cursor, is_word_char};
use crate::writer::Op;
use crate::yarn::Outcome;
use crate::yarn::model::{Expr, ExprKind, Guard};

/// How many operators, calls and brackets may stand above a value.
const DEEPEST: usize = 64;

/// The operators, loosest first. `xor` is the one that Chinwag lacks.
const LEVELS: [&[(&str, Option<Op>)]; 5] = [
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
        let name = self.word("the name of a variable")?;
        Ok(Expr::new(self.since(start), ExprKind::Variable(name)))
    }

    fn check_depth(&self, depth: usize) -> Outcome<()> {
        if depth > DEEPEST {
            return self.fail(format!("this expression is more than {DEEPEST} levels deep"));
        }
        Ok(())
    }

    fn operator(&mut self, loosest: usize) -> Option<(usize, Option<Op>)> {
        let ahead = self.ahead();
        if ahead.is_empty() || ahead.starts_with(">>") || ahead.starts_with("//") {
            return None;
        }
        LEVELS.iter().enumerate().skip(loosest).find_map(|(level, operators)| {
            let found = operators.iter().find(|it| it.0.split(' ').any(|sign| self.eat(sign)));
            Some((level, found?.1))
        })
    }

    fn binary(&mut self, loosest: usize, depth: usize) -> Outcome<Measured> {
        let (mut left, mut height) = self.unary(depth)?;
        while let Some((level, op)) = self.operator(loosest) {
            let (right, right_height) = self.binary(level + 1, depth + 1)?;
            height = height.max(right_height) + 1;
            self.check_depth(height)?;
            let place = self.since(left.place.span.start as usize);
            let pair = Box::new([left, right]);
            let kind = match op {
                Some(op) => ExprKind::Binary(op, pair),
                None => ExprKind::Xor(pair),
            };
            left = Expr::new(place, kind);
        }
        Ok((left, height))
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
            ExprKind::Bool(ahead.starts_with('t'))
        } else if self.eat(".") {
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
        if self.eat(".") {
            return Ok(ExprKind::Case(Some(name), self.word("the name of a case")?));
        } else if !self.eat("(") {
            return before.fail(format!("`{name}` is not a value; a variable starts with `$`"));
        }
        let mut args = Vec::new();
        while !self.eat(")") {
            if !args.is_empty() && !self.eat(",") {
                return self.expected("`,` or `)`");
            }
            let (arg, own) = self.binary(0, depth + 1)?;
            *height = own.max(*height);
            args.push(arg);
        }
        Ok(ExprKind::Call(name, args))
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
