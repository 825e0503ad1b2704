//! The rows that Yarn 1 reads otherwise: links, and text, which has no escapes.

use chinwag_syntax::Diagnostic;

use super::cursor::{Cursor, is_word_char};
use crate::tokens::TokenCursor;
use crate::writer::Op;
use crate::yarn::markup::Atom;
use crate::yarn::model::{Expr, ExprKind, Item, Kind, Line, Statement, Version};
use crate::yarn::{Outcome, warning};

/// How far a `}` is looked for.
const LONGEST_VALUE: usize = 2000;

/// Releases disagree about `a or b and c`. The last of 0.9, like 1.0, go from left to right.
pub fn warn_of_order(statement: &Statement, log: &mut Vec<Diagnostic>) {
    let sides = |expr: &Expr| match expr.kind {
        ExprKind::Xor(_) | ExprKind::Binary(Op::And | Op::Or, _) => {
            Some([0, 1].map(|side| expr.operands()[side].place.span.range()))
        }
        _ => None,
    };
    for root in statement.conditions().chain(statement.values()) {
        root.walk(&mut |expr| {
            if let Some([left, right]) = sides(expr)
                && sides(&expr.operands()[1]).is_some()
                && !expr.place.file.text[left.end..right.start].contains('(')
            {
                let cause = "this is worked out first, as up to Yarn Spinner 0.9.10; later \
                    releases go from left to right, so add brackets";
                log.push(warning(&expr.operands()[1].place, cause));
            }
        });
    }
}

impl Cursor<'_> {
    /// `[[Title]]` or `[[text|Title]]`, from after its `[[`.
    pub fn link(&mut self, log: &mut Vec<Diagnostic>) -> Outcome<Kind> {
        let (opening, rest) = (self.clone(), self.rest());
        let mut label = None;
        if rest.split("]]").next().is_some_and(|inside| inside.contains('|')) {
            let (atoms, values) = self.old_text(&["|"], log);
            label = Some(self.line_of(opening.place(), &atoms, values, true, log)?);
            self.expect("|")?;
        }
        let Some(title) = self.rest().split_once("]]").map(|it| it.0) else {
            return opening.fail("this link is not closed with `]]` on its own line");
        };
        let start = self.at;
        self.at += title.len();
        let target = Expr::new(self.since(start), ExprKind::Text(title.trim().to_owned()));
        self.expect("]]")?;
        let Some(mut line) = label else { return Ok(Kind::Jump(target)) };
        self.old_tags(&mut line)?;
        let body = vec![Statement { place: target.place.clone(), kind: Kind::Jump(target) }];
        Ok(Kind::Link(Item { comments: Vec::new(), line, body }))
    }

    /// A line that is no option. A command or link may follow it in its row.
    pub fn old_line(&mut self, log: &mut Vec<Diagnostic>) -> Outcome<Line> {
        let place = self.place();
        let (atoms, values) = self.old_text(&["#", "<<", "[["], log);
        let mut line = self.line_of(place, &atoms, values, false, log)?;
        let mut ahead = self.clone();
        let is_conditional = self.version == Version::One && !self.rest().contains("endif");
        if is_conditional && ahead.eat("<<") && ahead.eat("if") {
            ahead.expr()?;
            ahead.expect(">>")?;
            let cause = "this is left out: Yarn 1 plays a line whatever its condition";
            log.push(warning(&self.place(), cause));
            *self = ahead;
        }
        self.old_tags(&mut line).map(|()| line)
    }

    fn old_tags(&mut self, line: &mut Line) -> Outcome<()> {
        while self.ahead().starts_with('#') {
            self.line_suffix(line)?;
        }
        Ok(())
    }

    pub fn old_text(&mut self, ends: &[&str], log: &mut Vec<Diagnostic>) -> (Vec<Atom>, Vec<Expr>) {
        let (mut atoms, mut values, mut is_told) = (Vec::new(), Vec::new(), false);
        let takes_comment = self.version == Version::One && ends.contains(&"#");
        while !(ends.iter().any(|end| self.rest().starts_with(end))
            || takes_comment && self.rest().starts_with("//"))
            && let Some(c) = self.next_char()
        {
            if let Some(value) = (c == '{').then(|| self.old_value()).flatten() {
                atoms.push(Atom::Value(values.len() as u32));
                values.push(value);
                continue;
            }
            let doubt = match c {
                '{' if self.version == Version::One => "this is no value, so it stays text",
                '{' if self.rest().starts_with('$') => {
                    "Yarn Spinner 0.9 shows no values, so this stays text; `--yarn-version 1` does"
                }
                '[' if self.rest().starts_with('[') => "a link in an option's own row is text",
                _ => "",
            };
            if !doubt.is_empty() && !std::mem::replace(&mut is_told, true) {
                log.push(warning(&self.since(self.at - 1), doubt));
            }
            atoms.push(Atom::Char(c));
        }
        (atoms, values)
    }

    /// What follows a `{`, if it is a value. Before 1.1, games gave braces their own meanings.
    pub fn old_value(&mut self) -> Option<Expr> {
        let near = self.file.text.floor_char_boundary(self.end.min(self.at + LONGEST_VALUE));
        let mut ahead = Cursor { end: near, ..*self };
        let value = (self.version == Version::One).then(|| ahead.braced().ok())??;
        self.at = ahead.at;
        Some(value)
    }

    /// In 0.9, `<<f(1)>>` calls a function.
    pub fn is_old_call(&self) -> bool {
        let mut ahead = self.clone();
        ahead.ahead();
        self.version == Version::Zero
            && !ahead.take_while(is_word_char).is_empty()
            && ahead.rest().starts_with('(')
    }
}
