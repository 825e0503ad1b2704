//! The effects that a condition of the writer's own kept from playing twice, and now a `[once]`.

use chinwag::view::{At, Place, Pos, Source, Statement, Term};
use rustc_hash::FxHashSet;

use super::outline::{Outline, terms};
use super::pairing::Pairing;
use crate::loss::{Kind, Loss, quoted};

/// Each section of the old story, with each variable that it sets.
pub struct Flags(FxHashSet<(Pos, u32)>);

fn set_by(row: At) -> Option<u32> {
    let Place::Variable { variable, .. } = row.statement().written_place()?.place()? else {
        return None;
    };
    Some(variable.index)
}

fn read_by(term: &Term) -> Option<u32> {
    let Term::Read { source: Source::Variable(variable), .. } = term else { return None };
    Some(variable.index)
}

fn is_mark(term: &Term) -> bool {
    matches!(term, Term::Seen(_) | Term::Visits(_))
}

/// The terms of the conditions that a row must pass, each with the row that has the condition.
fn tests<'s>(outline: &Outline<'s>, row: At<'s>) -> Vec<(At<'s>, Term<'s>)> {
    let own = |holder: At<'s>| {
        terms(holder.conditions().collect()).into_iter().map(move |it| (holder, it))
    };
    outline.holders(row).into_iter().flat_map(own).collect()
}

impl Flags {
    pub fn of(old: &Outline) -> Self {
        let set = |&row: &At| set_by(row).map(|variable| (row.root().pos, variable));
        Self(old.statements.iter().filter_map(set).collect())
    }

    /// The loss of an effect that had no `[once]` above it.
    pub fn loss<'s>(&self, pairing: &Pairing<'_, 's>, old: At<'s>, new: At<'s>) -> Option<Loss> {
        let guards = pairing.new.guards(new);
        let &nearest = guards.first()?;
        if guards.iter().any(|it| pairing.carried.spent.contains(&it.pos)) {
            return None;
        }
        let after = tests(pairing.new, new);
        let name = |variable: u32| new.story.declaration_of(variable).name();
        let is_dropped = |(holder, term): &(At<'s>, Term<'s>)| {
            let Some(flag) = read_by(term) else {
                return is_mark(term) && !after.iter().any(|it| is_mark(&it.1));
            };
            let heir = pairing.carried.variables[flag as usize].map(name);
            let is_set = [*holder, old].iter().any(|it| self.0.contains(&(it.root().pos, flag)));
            // To raise a flag that is up changes nothing.
            let only_raises = set_by(old) == Some(flag)
                && matches!(old.statement(), Statement::Set { value, .. } if value.constant().is_some());
            is_set
                && !only_raises
                && !after.iter().filter_map(|it| read_by(&it.1)).any(|it| Some(name(it)) == heir)
        };
        let (holder, _) = tests(pairing.old, old).into_iter().find(is_dropped)?;
        let message = format!(
            "a player who has had {} has it again, since no save has spent the `[once]` of {}, \
             which stands for a condition of the old story",
            quoted(new),
            quoted(nearest),
        );
        let help = format!("keep the condition of old {} beside the `[once]`", holder.location());
        Some(Loss::new(Kind::Repeat, message, help).between(Some(old), Some(new)))
    }
}
