//! The brackets after a row.

use chinwag_syntax::did_you_mean;

use super::Reader;
use super::cursor::Fault;
use super::tokens::{Class, Token, Until};
use crate::yack::model::{Kind, MAX_NESTING, Once, Row, Scope, Tags};

const RANDOM: &str = "random";
const ONCE_KINDS: [(&str, Once); 5] = [
    ("once", Once { shown: false, scope: Scope::Player }),
    ("showonce", Once { shown: true, scope: Scope::Player }),
    ("onceever", Once { shown: false, scope: Scope::Everyone }),
    ("showonceever", Once { shown: true, scope: Scope::Everyone }),
    ("temponce", Once { shown: false, scope: Scope::Talk }),
];

impl Reader<'_> {
    pub(super) fn conditions(&mut self) -> Result<Tags, Fault> {
        let mut tags = Tags::default();
        while self.cursor.eat("[") {
            let start = self.cursor;
            let tokens = self.inline_tokens(Until::Bracket)?;
            match tokens.as_slice() {
                [] => return Err(start.fault("these brackets are empty", "remove them")),
                _ if tags.tests.len() == MAX_NESTING => {
                    let message = format!("a row can have at most {MAX_NESTING} conditions");
                    return Err(start.fault(message, "put some in an `if` around it"));
                }
                [word @ Token { class: Class::Word, .. }] if self.keyword(word, &mut tags) => {}
                tokens => tags.tests.push(self.expression(tokens)),
            }
        }
        Ok(tags)
    }

    /// Adds a word to the tags, if it is one of Yack's own.
    fn keyword(&mut self, token: &Token, tags: &mut Tags) -> bool {
        let (word, line) = (token.text.to_lowercase(), self.line_at(token.at));
        if word == RANDOM {
            tags.random = Some(0);
            return true;
        }
        let Some(&(_, once)) = ONCE_KINDS.iter().find(|(name, _)| *name == word) else {
            let keywords = ONCE_KINDS.iter().map(|it| it.0).chain([RANDOM]);
            if let Some(help) = did_you_mean(&word, keywords) {
                let message = format!("`{}` is read as a value of the game", token.text);
                self.script.report.warn(line, message, help);
            }
            return false;
        };
        let other = tags.once.unwrap_or(once);
        let both = Once { shown: once.shown || other.shown, scope: once.scope.max(other.scope) };
        if both != once && both != other {
            let help = "it is spent by being shown, for the wider of the two scopes";
            self.script.report.warn(line, "this row has two kinds of once, but keeps one", help);
        }
        tags.once = Some(both);
        true
    }
}

/// Puts what one statement became under its conditions. An error is a cause and what to do.
pub fn apply(
    tags: Tags,
    line: u32,
    rows: Vec<Row>,
) -> Result<Vec<Row>, (&'static str, &'static str)> {
    let [row] = rows.as_slice() else { return Ok(tags.guard(line, rows)) };
    match row.kind {
        Kind::If | Kind::ElseIf if tags.random.is_some() => {
            Err(("an `if` cannot be `random`", "put [random] on the rows to pick from"))
        }
        Kind::If | Kind::ElseIf if tags.is_empty() => {
            Err(("this `if` has no condition", "write one in square brackets: `if [once]`"))
        }
        Kind::Label(_) | Kind::Else | Kind::EndIf if !tags.is_empty() => {
            Err(("this row cannot have conditions", "put them on the rows that it leads to"))
        }
        _ => Ok(tags.guard(line, rows)),
    }
}
