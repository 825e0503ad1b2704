//! Warns of what would come out differently in one script.

use chinwag::view::{At, BaseType, Destination, Expr, FormKind, Piece, Pieces};
use chinwag::view::{Scope, Source, Statement, Term, Text, Type};

use super::page::SourceRow;
use super::splice::priority;
use super::{Flattener, Written};

impl<'s> Flattener<'s> {
    /// A jump into an override that was not applied only returns, unless it enters a patch's module.
    pub(super) fn check_landing(&mut self, row: SourceRow, landing: At) {
        let (root, home) = (landing.root(), landing.root().instance());
        let does_more = !landing.is_removed() || !home.plays_sections() && home.on_ends().len() > 0;
        if does_more && !root.is_section() && !root.is_on_end() {
            self.warn(
                row,
                "this leads into an override that is not in place; in the flattened \
                script, it only returns",
            );
        }
    }

    /// A `pick` looks ahead to the statement that a jump or call of its leads to.
    pub(super) fn check_candidate(&mut self, row: SourceRow, leap: At, target: At) {
        let landing = target.landing();
        let copies = self.found.copies.get(&landing.mark_key(Scope::Game));
        let is_shared = copies.is_some_and(|all| all.len() > 1 && all.contains(&landing.pos));
        let cause = if target.is_section() || !leap.parent().is_some_and(At::is_pick) {
            return;
        } else if self.found.doors.contains_key(&leap.pos) {
            if landing.is_certain() && !landing.is_removed() {
                return;
            }
            "overlooks the conditions on it, since it is in a use that has an `on end`"
        } else if is_shared && landing.own_once().is_none() {
            "heeds the `[once per game]` of its menu, which the story's overlooks"
        } else if leap.priority() == 0 && target.priority() != priority(landing) {
            "finds another `[priority]` on it, since an override has moved it"
        } else {
            return;
        };
        self.warn(
            row,
            &format!("this leads to a statement; in the flattened script, the `pick` {cause}"),
        );
    }

    /// Plural forms follow the language of the script that they are in.
    pub(super) fn check_language(&mut self, row: SourceRow, text: Text) -> Written {
        if row.page.language != self.page(self.root)?.language && counts(text.pieces()) {
            self.warn(
                row,
                "this is written in another language than the flattened module; in the \
                script, its plural forms follow that module's language",
            );
        }
        Ok(())
    }

    /// Sections are renamed, which shows wherever one is turned into text or made from it.
    pub(super) fn check_value(&mut self, row: SourceRow, value: Expr, is_section_wanted: bool) {
        if spells_section(value, is_section_wanted) {
            self.warn(
                row,
                "a section passes to or from the game here, or is used as text; in the \
                flattened script, sections have other names",
            );
        }
    }

    pub(super) fn check_values(&mut self, row: SourceRow, at: At) {
        let (statement, mut wanted) = (at.statement(), Vec::new());
        if let Statement::Set { place, value } = statement
            && is_section(place)
        {
            wanted.extend([place, value]);
        } else if let Statement::Jump(way) | Statement::Call(way) = statement {
            match way.destination() {
                Destination::Computed(section) => wanted.push(section),
                Destination::Fixed(target) => {
                    let args = way.args().zip(target.parameters());
                    wanted.extend(args.filter(|arg| arg.1.1 == Type::Section).map(|arg| arg.0));
                }
            }
        }
        for value in at.expressions() {
            self.check_value(row, value, wanted.contains(&value));
        }
    }
}

fn counts(mut pieces: Pieces) -> bool {
    pieces.any(|piece| {
        let Piece::Form(form) = piece else { return false };
        form.kind != FormKind::Select || form.cases().any(|case| counts(case.pieces))
    })
}

fn spells_section(value: Expr, is_wanted: bool) -> bool {
    let term = value.term();
    if let Term::Conditional { condition, then, otherwise } = term {
        let mut parts = [(condition, false), (then, is_wanted), (otherwise, is_wanted)].into_iter();
        return parts.any(|(part, is_wanted)| spells_section(part, is_wanted));
    }
    let is_from_game = matches!(term, Term::Ask(_) | Term::Read { source: Source::Extern(_), .. });
    let compares = matches!(term, Term::Binary { left, .. } if is_section(left));
    let keeps = matches!(term, Term::Fit { ty: BaseType::Section, .. });
    is_section(value) != is_wanted
        || is_wanted && is_from_game
        || value.operands().into_iter().any(|operand| spells_section(operand, compares || keeps))
}

fn is_section(value: Expr) -> bool {
    use Term::*;
    match value.term() {
        Section(_) => true,
        Read { ty, .. } | Local { ty, .. } | Fit { ty, .. } | Datum { ty, .. } => {
            ty == BaseType::Section
        }
        Argument { ty, .. } => ty == BaseType::Section,
        Temp(temp) => temp.ty() == Type::Section,
        Conditional { then, .. } => is_section(then),
        Ask(call) => value.statement().story.global(call.global).ty() == Type::Section,
        Constant(_)
        | Apply { .. }
        | Collective { .. }
        | Npc
        | Player
        | Speaker
        | Not(_)
        | And(..)
        | Or(..)
        | Binary { .. }
        | Function { .. }
        | Seen(_)
        | Visits(_)
        | Available(_)
        | Offered
        | ShownName(_)
        | Damaged => false,
    }
}
