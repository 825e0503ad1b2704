//! Warns of what would come out differently in one script.

use chinwag::view::{
    At, BaseType, Collective, Declared, Destination, Expr, Exprs, FormKind, Piece, Pieces,
};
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
                script, its plural forms and lists follow that module's language",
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
        use Statement::*;
        let mut wanted = Vec::from_iter(at.each().map(|it| it.items).filter(|&it| is_section(it)));
        match at.statement() {
            Set { place, value } if is_section(place) => wanted.extend([place, value]),
            Return { value } if at.root().section().is_some_and(|it| holds_sections(it.ty())) => {
                wanted.extend(value);
            }
            Offer { section, args } => wanted.extend(passed_sections(args, section.parameters())),
            Jump(way) | Call(way) => match way.destination() {
                Destination::Computed(section) => wanted.push(section),
                Destination::Fixed(target) => {
                    wanted.extend(passed_sections(way.args(), target.parameters()));
                    let kept = at.kept_result().filter(|&(_, ty)| holds_sections(ty));
                    wanted.extend(kept.map(|(place, _)| place));
                }
            },
            Do { call, answer_to } if holds_sections(at.story.global(call.global).ty()) => {
                // What the game answers is a section's name, wherever it is kept.
                answer_to.into_iter().for_each(|place| self.check_value(row, place, true));
            }
            Section | OnEnd | Line { .. } | Menu | Choice { .. } | Pick { .. } | If | Else => {}
            Return { .. } | End { .. } | Set { .. } | Do { .. } | Inert => {}
        }
        for value in at.expressions() {
            self.check_value(row, value, wanted.contains(&value));
        }
    }
}

/// Whether a text has plural forms, `{n, number}` or a list in prose, which depend on its language.
fn counts(pieces: Pieces) -> bool {
    pieces.throughout().any(|piece| {
        let is_grouped = matches!(piece, Piece::Value(hole) if hole.is_grouped);
        let Piece::Form(form) = piece else { return is_grouped || matches!(piece, Piece::List(_)) };
        form.kind != FormKind::Select
    })
}

pub(super) fn holds_sections(ty: Type) -> bool {
    ty.item().unwrap_or(ty) == Type::Section
}

fn passed_sections<'s>(
    args: Exprs<'s>,
    parameters: impl Iterator<Item = (&'s str, Type<'s>)>,
) -> impl Iterator<Item = Expr<'s>> {
    args.zip(parameters).filter(|(_, (_, ty))| *ty == Type::Section).map(|(arg, _)| arg)
}

fn function_of(source: Source<'_>) -> Option<Declared<'_>> {
    match source {
        Source::Let { declared, .. } => Some(declared),
        Source::Phrase(phrase) => phrase.phrase(),
        Source::Variable(_) | Source::Param(_) | Source::Extern(_) | Source::Unbound => None,
    }
}

fn spells_section(value: Expr, is_wanted: bool) -> bool {
    let (term, operands) = (value.term(), value.operands());
    let mut wanted = Vec::new();
    if let Term::Conditional { condition, then, otherwise } = term {
        let mut parts = [(condition, false), (then, is_wanted), (otherwise, is_wanted)].into_iter();
        return parts.any(|(part, is_wanted)| spells_section(part, is_wanted));
    } else if let Term::Apply { function, args } = term {
        let parameters = function_of(function).into_iter().flat_map(|it| it.parameters());
        wanted.extend(passed_sections(args, parameters));
    } else if let Term::Collective { function, .. } = term
        && operands.iter().any(|&it| is_section(it))
    {
        let count = if function == Collective::At { 1 } else { operands.len() };
        wanted.extend(operands.iter().take(count));
    } else if matches!(term, Term::Binary { left, .. } if is_section(left))
        || matches!(term, Term::Fit { .. }) && is_section(value)
    {
        wanted.extend(&operands);
    }
    let is_from_game = matches!(term, Term::Ask(_) | Term::Read { source: Source::Extern(_), .. });
    is_section(value) != is_wanted
        || is_wanted && is_from_game
        || operands.into_iter().any(|operand| spells_section(operand, wanted.contains(&operand)))
}

/// Whether it is a section, or a list of them. A parameter that is such a list is not known for
/// one, so to pass it any section is already a warning.
fn is_section(value: Expr) -> bool {
    use Term::*;
    match value.term() {
        Section(_) => true,
        Read { ty, .. } => {
            ty == BaseType::Section || value.declared_type().is_some_and(holds_sections)
        }
        Fit { value, ty: BaseType::List } => is_section(value),
        Local { ty, .. } | Fit { ty, .. } | Datum { ty, .. } | Argument { ty, .. } => {
            ty == BaseType::Section
        }
        Temp(temp) => holds_sections(temp.ty()),
        Conditional { then, .. } => is_section(then),
        Ask(call) => holds_sections(value.statement().story.global(call.global).ty()),
        Apply { function, .. } => function_of(function).is_some_and(|it| holds_sections(it.ty())),
        Collective { function, mut args, .. } => {
            use chinwag::view::Collective::*;
            !matches!(function, Count | Within | Equal) && args.any(is_section)
        }
        Constant(_) | Npc | Player | Speaker | Not(_) | And(..) | Or(..) | Binary { .. } => false,
        Function { .. } | Seen(_) | Visits(_) | Available(_) | Offered | ShownName(_) | Damaged => {
            false
        }
    }
}
