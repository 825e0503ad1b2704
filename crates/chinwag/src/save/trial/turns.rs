//! Gives every variety its turns, and finds those that a load cannot keep.

use rustc_hash::FxHashSet;

use super::{Carried, Held, Trial};
use crate::save::finder::Finder;
use crate::save::varieties::{capture, follow, played_copy, varieties};
use crate::state::Turns;
use crate::view::{At, MAX_BRANCHES, PickMode, Role, SymbolKind};

impl Trial {
    /// Shows each branch of the texts that have played, and of the phrases that they may name.
    pub(super) fn take_turns(&mut self, played: &[At]) {
        let Some(story) = played.first().map(|it| it.story) else { return };
        let playing = FxHashSet::from_iter(played.iter().map(|it| it.pos.instance));
        let uses = story.instances().filter(|it| it.role() == Role::Used);
        let used = FxHashSet::from_iter(uses.map(|it| it.module()));
        let named = story.instances().filter(|it| {
            playing.contains(&it.index)
                || !used.contains(&it.index)
                    && it.role() != Role::Dormant
                    && it.role() != Role::Used
        });
        let phrases = named.flat_map(|it| it.declarations(SymbolKind::Phrase));
        let texts = played
            .iter()
            .filter(|it| it.has_text() && !it.is_removed())
            .map(|it| it.text().holder());
        let mut known = FxHashSet::default();
        for holder in texts.chain(phrases.map(|it| played_copy(it.statement()))) {
            for variety in varieties(holder).filter(|it| it.mode != PickMode::Random) {
                let used = u64::MAX >> (MAX_BRANCHES - variety.branches().count().max(1));
                let turns = Turns { used, count: 1, ..Turns::default() };
                self.world.state.memory.extend(turns.slots((holder.pos, variety.place())));
                self.varied.extend(known.insert(holder.pos).then_some(holder.pos));
            }
        }
    }

    pub(super) fn try_turns(&self, finder: &Finder, carried: &mut Carried) {
        let former = self.world.story.linked();
        for &pos in &self.varied {
            let holder = former.at(pos);
            let Some(heir) = finder.statement(&holder.instance().path(), holder.id()) else {
                carried.lost.push((Held::Turns(pos), String::new()));
                continue;
            };
            carried.statements.entry(pos).or_insert(heir.pos);
            let followed = follow(finder, heir, &capture(holder, &self.world.state), false);
            if !followed.left.is_empty() {
                carried.lost.push((Held::Turns(pos), String::new()));
            } else if followed.has_lost_a_branch {
                carried.lost.push((Held::Branch(pos), String::new()));
            }
        }
    }
}
