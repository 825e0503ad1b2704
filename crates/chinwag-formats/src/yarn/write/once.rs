//! `<<once>>` blocks with no condition. Chinwag puts `[once]` on a statement, and has no bare block.
//! Whatever form one takes, saves know it by the id of an `if true` in its place.

use super::Translator;
use super::statements::plays;
use crate::writer::Attributes;
use crate::yarn::model::{Branch, Kind, Statement};

/// A body as what stands above its first statement, that statement, and what can be its block.
type Led<'a> = (&'a [Statement], &'a Statement, &'a [Statement]);

fn led(branch: &Branch) -> Option<Led<'_>> {
    let (above, own) = branch.body.split_at(branch.body.iter().position(plays)?);
    let (first, rest) = own.split_first()?;
    let can_lead = match &first.kind {
        Kind::Line(line) => line.guard.is_empty(),
        Kind::Set(..) | Kind::Call(_) | Kind::Command(..) => rest.is_empty(),
        _ => false,
    };
    let are_comments = above.iter().all(|it| matches!(it.kind, Kind::Comment(_)));
    (can_lead && are_comments && branch.guard.condition.is_none()).then_some((above, first, rest))
}

impl Translator<'_> {
    /// Writes these branches if they are such a block, and each has a statement to lead it.
    pub(super) fn plays_once(&mut self, branches: &[Branch]) -> bool {
        let once = |own: &mut Self| {
            Attributes::new().with("once").with(format_args!("was @{}", own.block_id()))
        };
        match branches.iter().map(led).collect::<Option<Vec<_>>>().as_deref() {
            Some(&[only]) => {
                let once = once(self);
                self.lead(only, once)
            }
            Some(&[first, later]) => {
                self.out.row("pick first");
                self.out.indent();
                let once = once(self);
                self.lead(first, once);
                self.lead(later, Attributes::new());
                self.out.dedent();
            }
            _ => return false,
        }
        true
    }

    fn lead(&mut self, (comments, first, rest): Led, attributes: Attributes) {
        self.statements(comments);
        match &first.kind {
            Kind::Line(line) => self.line(line, attributes),
            _ => self.action(first, &attributes),
        }
        self.block(rest);
    }

    /// The row that opens any other such block.
    pub(super) fn first_time(&mut self) -> String {
        let id = self.block_id();
        format!("if not seen(@{id}) [@{id}]")
    }

    /// A real `if true` takes one too, since all those of a section are numbered together.
    pub(super) fn block_id(&mut self) -> String {
        self.id_of_row("if true")
    }
}
