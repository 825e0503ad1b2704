//! Keeps a `guard` in force when its statement is replaced, whichever of the two comes first.

use super::Linker;
use crate::format::*;

impl Linker<'_> {
    /// The guard stays with the statement that it names until [`Self::hand_on_guards`], since a
    /// later layer may yet replace that.
    pub(super) fn guard(&mut self, by: Pos, named: Pos) {
        self.edit(by).guard = self.splice(named).guard;
        self.edit(named).guard = by;
    }

    /// Whether a guard is on a statement, or on one in whose place it stands.
    pub(super) fn is_guarded(&self, pos: Pos) -> bool {
        let replaced = |pos: &Pos| self.edits.predecessors.get(pos).copied();
        let mut line = std::iter::successors(Some(pos), replaced).take(self.longest_walk);
        line.any(|pos| self.splice(pos).guard.is_some())
    }

    /// Passes the guards of each replaced statement to all that stands in its place.
    pub(super) fn hand_on_guards(&mut self) {
        // Latest first, so that a replacement within a replacement is guarded before the whole.
        for (by, named) in std::mem::take(&mut self.edits.replaced).into_iter().rev() {
            let guard = std::mem::replace(&mut self.edit(named).guard, Pos::NONE);
            if !guard.is_some() {
                continue;
            }
            let mut heirs = self.group(named);
            heirs.retain(|&heir| !self.is_removed(heir));
            let (Some(&first), Some(&last)) = (heirs.first(), heirs.last()) else { continue };
            let holder = self.node(self.splice(first).parent).kind();
            // A guard holds for each item only if its own statement had items.
            let gains_items = self.node(first).has(Node::EACH) && !self.node(named).has(Node::EACH);
            if first == last && !gains_items || matches!(holder, NodeKind::Menu | NodeKind::Pick) {
                if first == last {
                    // The heir may have a `[for]` of its own. If not, the audit finds the loss.
                    for each in Vec::from_iter(self.follow(guard, |splice| splice.guard)) {
                        _ = self.borrow(each, first);
                    }
                }
                // A guard on an `if` alone would only send play to its `else`.
                let is_else = |&pos: &Pos| self.node(pos).kind() == NodeKind::Else;
                let children = heirs.iter().flat_map(|&heir| self.all_children(heir));
                heirs.extend(Vec::from_iter(children.filter(is_else)));
                heirs.into_iter().for_each(|heir| self.add_guards(heir, guard));
            } else {
                // Tested once for all, or an heir could change the answer for the next.
                self.enclose(first, last, by);
                self.edit(by).guard = guard;
                self.edits.replacements.insert(named, vec![by]);
            }
        }
    }

    /// Heirs of one statement share the end of their chains of guards.
    fn add_guards(&mut self, heir: Pos, guard: Pos) {
        let chain = Vec::from_iter(self.follow(heir, |splice| splice.guard));
        if let Some(&last) = chain.last().filter(|_| !chain.contains(&guard)) {
            self.edit(last).guard = guard;
        }
    }
}
