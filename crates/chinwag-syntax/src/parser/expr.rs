//! Expressions, by precedence climbing.

use super::Parser;
use crate::tree::*;
use crate::{Span, scan};

const MOST_NESTING: usize = 100;
/// Operators in a row, as in `a or b or c`.
const LONGEST_CHAIN: usize = 500;
const MOST_HEIGHT: usize = LONGEST_CHAIN + MOST_NESTING;

fn operator(code: &str) -> Option<(BinaryOp, usize)> {
    use BinaryOp::*;
    Some(match code.as_bytes() {
        [b'/', b'/', ..] | [b'-', b'>', ..] => return None,
        [b'=', b'=', ..] => (Equal, 2),
        [b'!', b'=', ..] => (NotEqual, 2),
        [b'<', b'=', ..] => (LessOrEqual, 2),
        [b'>', b'=', ..] => (GreaterOrEqual, 2),
        [b'<', ..] => (Less, 1),
        [b'>', ..] => (Greater, 1),
        [b'+', ..] => (Add, 1),
        [b'-', ..] => (Subtract, 1),
        [b'*', ..] => (Multiply, 1),
        [b'/', ..] => (Divide, 1),
        [b'%', ..] => (Remainder, 1),
        _ => match scan::word(code) {
            "or" => (Or, 2),
            "and" => (And, 3),
            "in" => (In, 2),
            _ => return None,
        },
    })
}

impl Parser<'_> {
    pub(super) fn expr(&mut self) -> ExprId {
        let expr = self.nested(|parser| parser.tighter_than(Precedence::If));
        if self.sees("=") {
            let span = self.next_token();
            self.fail(
                span,
                "a single `=` cannot stand here",
                "to compare, write `==`, `<=` or `>=`",
            );
        }
        expr
    }

    fn nested(&mut self, read: impl FnOnce(&mut Self) -> ExprId) -> ExprId {
        if self.expr_depth > MOST_NESTING {
            let message = format!("this expression is nested more than {MOST_NESTING} deep");
            self.too_complex(self.next_token(), message);
            return self.node(self.at, ExprKind::Invalid);
        }
        self.expr_depth += 1;
        let expr = read(self);
        self.expr_depth -= 1;
        expr
    }

    fn too_complex(&mut self, span: Span, message: String) {
        self.fail(span, message, "give parts of it names with `let`");
    }

    fn node(&mut self, start: usize, kind: ExprKind) -> ExprId {
        let height = |expr: ExprId| self.tree[expr].height;
        let below = match kind {
            ExprKind::Not(inner) | ExprKind::Negate(inner) => height(inner),
            ExprKind::Of { who: inner, .. } | ExprKind::Field { object: inner, .. } => {
                height(inner)
            }
            ExprKind::Binary { left, right, .. } => height(left).max(height(right)),
            ExprKind::If { condition, then, otherwise } => {
                height(condition).max(height(then)).max(height(otherwise))
            }
            ExprKind::Call(call) => {
                self.tree[call.args].iter().copied().map(height).max().unwrap_or(0)
            }
            _ => 0,
        };
        let span = self.since(start);
        if usize::from(below) > MOST_HEIGHT {
            self.too_complex(
                span,
                format!("this expression is more than {MOST_HEIGHT} steps deep"),
            );
            return self.node(start, ExprKind::Invalid);
        }
        self.add(Expr { kind, span, height: below + 1 })
    }

    fn tighter_than(&mut self, floor: Precedence) -> ExprId {
        let start = self.next_start();
        let mut left = self.prefixed(floor);
        let mut previous = Precedence::If;
        let mut chain = 0;
        while let Some((op, len)) = operator(self.ahead()).filter(|(op, _)| op.precedence() > floor)
        {
            let (sign, precedence) = (self.take(len), op.precedence());
            chain += 1;
            if chain > LONGEST_CHAIN {
                let message =
                    format!("this expression has more than {LONGEST_CHAIN} operators in a row");
                self.too_complex(sign, message);
            } else if precedence == Precedence::Comparison && previous == precedence {
                let help = "join two of them with `and`: `1 < n and n < 5`";
                self.fail(sign, "comparisons cannot be chained", help);
            }
            let right = self.tighter_than(precedence);
            left = self.node(start, ExprKind::Binary { op, left, right });
            previous = precedence;
        }
        left
    }

    fn prefixed(&mut self, floor: Precedence) -> ExprId {
        let start = self.next_start();
        let word = self.next_word();
        let kind = if word == "if" && floor == Precedence::If {
            self.conditional()
        } else if word == "not" && floor <= Precedence::And {
            self.take(word.len());
            ExprKind::Not(self.nested(|parser| parser.tighter_than(Precedence::And)))
        } else if self.sees("-") && number_len(self.ahead()) == 0 {
            self.take(1);
            ExprKind::Negate(self.nested(|parser| parser.prefixed(Precedence::Product)))
        } else {
            let operand = self.operand();
            let kind = self.tree[operand].kind;
            match kind {
                ExprKind::Path(variable) if self.eat_word("of") => ExprKind::Of {
                    variable,
                    who: self.nested(|parser| parser.prefixed(Precedence::Product)),
                },
                _ => return operand,
            }
        };
        self.node(start, kind)
    }

    fn conditional(&mut self) -> ExprKind {
        let mut after = |word: &str| {
            if !self.eat_word(word) {
                self.expected(&format!("`{word}`"), "write `if condition then a else b`");
            }
            self.expr()
        };
        ExprKind::If { condition: after("if"), then: after("then"), otherwise: after("else") }
    }

    /// A value with no operator outside brackets.
    pub(super) fn operand(&mut self) -> ExprId {
        let start = self.next_start();
        let mut value = if self.eat("(") {
            let inner = self.expr();
            self.expect(")", "");
            inner
        } else {
            let kind = self.atom();
            self.node(start, kind)
        };
        while self
            .rest()
            .strip_prefix('.')
            .is_some_and(|next| next.starts_with(scan::is_name_start))
        {
            self.take(1);
            let name = self.name("a name");
            value = self.node(start, ExprKind::Field { object: value, name });
        }
        value
    }

    fn atom(&mut self) -> ExprKind {
        let code = self.ahead();
        let word = scan::word(code);
        if let Some(text) = self.string() {
            return ExprKind::Text(text);
        }
        if number_len(code) > 0 {
            return self.number();
        }
        if matches!(word, "true" | "false") {
            self.take(word.len());
            return ExprKind::Bool(word == "true");
        }
        let path_len = scan::dotted_len(code);
        if path_len == 0 || scan::is_connective(word) || word == "call" && self.sees_call() {
            let help = match word {
                "call" => "a section's value can only be stored: `temp won = call check()`",
                "do" => "a command's answer can only be stored: `set ok = do buy()`",
                "not" | "if" => "put round brackets around the part that starts here",
                _ if code.starts_with('@') => "to ask whether it was played, write `seen(@id)`",
                _ if code.starts_with('{') => "braces are for text; here the name stands alone",
                _ => "",
            };
            self.expected("a value", help);
            return ExprKind::Invalid;
        }
        let words_len = scan::words_len(code);
        let name = self.take(words_len);
        if words_len > path_len {
            ExprKind::Words(name)
        } else if self.sees("(") {
            self.call(name)
        } else {
            ExprKind::Path(name)
        }
    }

    fn call(&mut self, name: Span) -> ExprKind {
        let about_target = match self.written(name) {
            "seen" => ExprKind::Seen,
            "visits" => ExprKind::Visits,
            "available" => ExprKind::Available,
            _ => return ExprKind::Call(Call { name, args: self.bracketed(Self::expr) }),
        };
        self.take(1);
        let target = self.target();
        self.expect(")", "");
        target.map_or(ExprKind::Invalid, about_target)
    }

    fn number(&mut self) -> ExprKind {
        let span = self.take(number_len(self.ahead()));
        let digits = self.written(span);
        let number = match digits.contains('.') {
            true => digits.parse().ok().filter(|n: &f64| n.is_finite()).map(ExprKind::Float),
            false => digits.parse().ok().map(ExprKind::Int),
        };
        number.unwrap_or_else(|| {
            let help = format!("whole numbers go up to {}", i64::MAX);
            self.fail(span, "this number is too large", &help);
            ExprKind::Invalid
        })
    }
}

/// The length of a leading `12`, `-12` or `0.5`.
pub fn number_len(code: &str) -> usize {
    let digits = |from: usize| scan::run(&code[from..], |c| c.is_ascii_digit());
    let sign = usize::from(code.starts_with('-'));
    let whole = sign + digits(sign);
    if whole == sign {
        return 0;
    }
    let fraction = if code[whole..].starts_with('.') { digits(whole + 1) } else { 0 };
    if fraction == 0 { whole } else { whole + 1 + fraction }
}
