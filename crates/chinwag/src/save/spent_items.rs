//! Keeps spent the items for which a statement with `[for]` and `[once]` has run, though either has
//! changed or stands on another row.

use super::restore::Restorer;
use super::schema::Saved;
use crate::order;
use crate::state::{Memory, Slot, State};
use crate::value::Val;
use crate::view::{At, Linked, Role, Scope};

/// Items that are to be spent for everyone, under their statement's slot and scope.
pub(super) type ForAll = Vec<(Slot, Scope, Vec<Val>)>;

fn sorted(story: &Linked, mut items: Vec<Val>) -> Val {
    order::sort_unstable(&mut items, |a, b| story.compare(a, b));
    items.dedup_by(|a, b| story.compare(a, b).is_eq());
    Val::list(items)
}

impl<'r> Restorer<'r> {
    /// Gives `put` what stays with `keeper`. Returns `None` if nothing there is spent any more.
    pub fn spent_items(
        &mut self,
        statement: At<'r>,
        saved: &Saved,
        keeper: Scope,
        put: &mut dyn FnMut(Slot, Val),
    ) -> Option<()> {
        let statement = self.once_holder(statement);
        let (heir, Saved::List(items)) = (statement.successor(), saved) else { return None };
        let scope = heir.once()?.scope;
        let Some(each) = heir.each() else {
            put(Slot::Spent(self.mark_key(statement, keeper)?), Val::Bool(true));
            return Some(());
        };
        let what = || format!("the `[once]` at {}", heir.location());
        let items = self.finder.kept_items(items, each.item.ty(), &what);
        let slot = |it: At| Slot::SpentItems(it.mark_key(scope));
        if scope == keeper && !scope.is_for_all() {
            put(slot(statement), sorted(self.story, items));
            return Some(());
        }
        // A shared copy that has never played holds what was spent `per game` in its uses.
        let instance = statement.instance();
        if scope != Scope::Game && instance.role() != Role::Used && self.finder.is_idle(instance) {
            let uses = self.finder.copies_of(instance.module()).iter();
            let uses = uses.filter(|_| self.finder.former().was_idle(&instance.path()));
            self.spent_for_all
                .extend(uses.map(|it| (slot(it.at(statement.pos.node)), scope, items.clone())));
        }
        self.spent_for_all.push((slot(statement), scope, items));
        Some(())
    }

    /// What is now spent `per talk` stays so in the talks that are open.
    pub fn spend_items_for_all(&mut self, state: &mut State, mut talk: Option<&mut Memory>) {
        for (slot, scope, items) in &self.spent_for_all {
            state.has_marks_for_all |= matches!(scope, Scope::Npc | Scope::Player);
            let memory = match (scope, &mut talk) {
                (Scope::Talk, Some(memory)) => memory,
                (Scope::Talk, None) => continue,
                _ => &mut state.memory,
            };
            let earlier = memory.get(slot).and_then(Val::as_list).unwrap_or_default();
            let all = sorted(self.story, [earlier, items].concat());
            memory.insert(*slot, all);
        }
        self.spent_for_all.retain(|it| it.1 == Scope::Talk);
    }
}
