//! Keeps each `{cycle …}` and the like at its place, though its text has been edited.

use super::finder::Finder;
use super::heirs::{SAME, add_reworded, heirs};
use super::in_step::put_in_step;
use super::restore::Restorer;
use super::schema::{Record, SavedVariety};
use crate::state::{Slot, State, Turns};
use crate::value::Val;
use crate::view::{At, MAX_BRANCHES, MAX_VARIETIES, PickMode, Source, Term, Text, Variety};

/// A variety of the story, with the fingerprints of its branches.
struct Present<'s> {
    variety: Variety<'s>,
    prints: Vec<u32>,
}

fn own_text(holder: At<'_>) -> Option<Text<'_>> {
    let has_text = holder.has_text() || holder.is_phrase() || holder.is_reword();
    has_text.then(|| holder.own_text())
}

/// Those of a statement's, `reword`'s or phrase's own words.
pub(super) fn varieties(holder: At<'_>) -> impl Iterator<Item = Variety<'_>> {
    own_text(holder).into_iter().flat_map(|it| it.varieties()).take(MAX_VARIETIES)
}

fn present(holder: At<'_>) -> impl Iterator<Item = Present<'_>> {
    varieties(holder).map(|variety| Present {
        variety,
        prints: variety.branches().map(|it| it.fingerprint()).collect(),
    })
}

/// Those that have yet to be shown are there too, so that a load can tell them from new ones.
pub(super) fn capture<'a>(holder: At<'a>, state: &State) -> Vec<SavedVariety<'a>> {
    let saved = |Present { variety, prints }| {
        let Turns { used, last, count, chance } = state.turns((holder.pos, variety.place()));
        let used = (0..prints.len() as u8).filter(|it| used >> it & 1 != 0).collect();
        SavedVariety { mode: variety.keyword().into(), branches: prints, used, last, count, chance }
    };
    present(holder).map(saved).collect()
}

impl SavedVariety<'_> {
    fn prints(&self) -> &[u32] {
        &self.branches[..self.branches.len().min(MAX_BRANCHES)]
    }

    /// Whether it would play otherwise without its turns. A `random` would not.
    pub fn has_a_place(&self) -> bool {
        self.count > 0 && !self.used.is_empty()
    }

    fn likeness(&self, to: &Present) -> usize {
        let has_mode = self.mode.0 == to.variety.keyword();
        if has_mode && self.prints() == to.prints {
            return SAME;
        }
        // Many have an empty branch, whose print is 0.
        match self.prints().iter().filter(|&&it| it != 0 && to.prints.contains(&it)).count() {
            0 => 0,
            shared => 2 * shared + usize::from(has_mode),
        }
    }

    /// Its turns among today's branches, and whether it has had one that is gone.
    fn turns_in(&self, finder: &Finder, Present { variety, prints }: &Present) -> (Turns, bool) {
        let old = self.prints();
        let likeness = |a: usize, b: usize| if old[a] == prints[b] { SAME } else { 0 };
        let mut heirs = heirs([old.len(), prints.len()], &likeness);
        add_reworded(&mut heirs, prints.len());
        if heirs.iter().enumerate().any(|(place, &heir)| heir != Some(place)) {
            let places = heirs.iter().map(|it| it.map_or(Turns::GONE, |it| it as u8));
            finder.moved_branches.borrow_mut().insert(self.chance, places.collect());
        }
        let heir = |branch: &u8| heirs.get(usize::from(*branch)).copied().flatten();
        let mut used = self.used.iter().filter_map(heir).fold(0u64, |used, it| used | 1 << it);
        // As in a `pick`, a branch that is new above the place that it has got to is passed over.
        if matches!(variety.mode, PickMode::Sequence | PickMode::Cycle) {
            let reached = (u64::BITS - used.leading_zeros()) as usize;
            (0..reached).filter(|&it| !heirs.contains(&Some(it))).for_each(|it| used |= 1 << it);
        }
        let last = heir(&self.last).map_or(Turns::GONE, |it| it as u8);
        let remembers = variety.mode != PickMode::Random;
        let used = if remembers { used } else { 0 };
        let has_lost = remembers && self.used.iter().any(|it| heir(it).is_none());
        (Turns { used, last, count: self.count, chance: self.chance }, has_lost)
    }
}

/// What has become of the saved varieties of one text.
pub(super) struct Followed<'a> {
    pub slots: Vec<(Slot, Val)>,
    /// Empty unless one is gone. Then the others are there too, as if they had never been shown.
    pub left: Vec<SavedVariety<'a>>,
    pub has_lost_a_branch: bool,
}

/// The varieties of the phrases that a text names, unless the save has turns for those.
fn in_fresh_phrases<'s>(finder: &Finder, holder: At<'s>) -> Vec<Present<'s>> {
    let mut phrases = Vec::<At>::new();
    for value in own_text(holder).into_iter().flat_map(|it| it.expressions()).take(MAX_VARIETIES) {
        if let Term::Read { source: Source::Phrase(phrase), .. }
        | Term::Apply { function: Source::Phrase(phrase), .. } = value.term()
            && phrases.iter().all(|it| it.pos != phrase.pos)
            && !finder.former().mentions(&phrase.instance().path(), phrase.id())
        {
            phrases.push(phrase);
        }
    }
    phrases.into_iter().flat_map(present).take(MAX_VARIETIES).collect()
}

/// What was set aside must not come back into a variety that has merely taken its place.
pub(super) fn follow<'a>(
    finder: &Finder,
    holder: At,
    saved: &[SavedVariety<'a>],
    was_set_aside: bool,
) -> Followed<'a> {
    let saved = &saved[..saved.len().min(MAX_VARIETIES)];
    let among =
        |now: &[Present]| heirs([saved.len(), now.len()], &|a, b| saved[a].likeness(&now[b]));
    let mut now = Vec::from_iter(present(holder));
    let (mut found, own) = (among(&now), now.len());
    if !was_set_aside && found.contains(&None) {
        // It may have been turned into a phrase.
        now.extend(in_fresh_phrases(finder, holder));
        let extracted = among(&now).into_iter().map(|it| it.filter(|&it| it >= own));
        let extracted = Vec::from_iter(extracted);
        let mut stayed = Vec::from_iter(
            found
                .iter()
                .zip(&extracted)
                .filter(|it| it.0.is_some() || it.1.is_none())
                .map(|it| *it.0),
        );
        add_reworded(&mut stayed, own);
        let mut stayed = stayed.into_iter();
        for (heir, extracted) in found.iter_mut().zip(extracted) {
            *heir = extracted.filter(|_| heir.is_none()).or_else(|| stayed.next().flatten());
        }
    }
    let mut followed = Followed { slots: Vec::new(), left: Vec::new(), has_lost_a_branch: false };
    let mut all = Vec::from_iter(now.iter().map(|it| (it.variety, None)));
    for (old, heir) in saved.iter().zip(&found).filter(|it| it.0.count > 0) {
        let Some(heir) = *heir else { continue };
        let (turns, has_lost) = old.turns_in(finder, &now[heir]);
        all[heir].1 = Some(turns);
        followed.has_lost_a_branch |= has_lost;
    }
    put_in_step(&mut all);
    for (variety, turns) in all {
        let key = (variety.text().holder().pos, variety.place());
        followed.slots.extend(turns.into_iter().flat_map(|it| it.slots(key)));
    }
    if saved.iter().zip(&found).any(|(old, heir)| heir.is_none() && old.has_a_place()) {
        let left = |(old, heir): (&SavedVariety<'a>, &Option<usize>)| SavedVariety {
            count: if heir.is_some() { 0 } else { old.count },
            ..old.clone()
        };
        followed.left = saved.iter().zip(&found).map(left).collect();
    }
    followed
}

/// Only the shared copy of a global phrase is ever named.
pub(super) fn played_copy(holder: At<'_>) -> At<'_> {
    let is_global = holder.phrase().is_some_and(|it| it.is_global());
    if is_global { holder.instance().shared().at(holder.pos.node) } else { holder }
}

impl<'r> Restorer<'r> {
    /// Gives `put` the turns of each variety that the story still has, and `unknown` the rest.
    pub fn varieties<'a>(
        &mut self,
        record: &Record<'a>,
        find: &dyn Fn(&[u8]) -> Option<At<'r>>,
        put: &mut dyn FnMut(Slot, Val),
        unknown: &mut Record<'a>,
    ) {
        for (id, saved) in &record.varieties.0 {
            let Some(holder) = find(id.0.as_bytes()).map(played_copy) else {
                unknown.varieties.0.push((id.clone(), saved.clone()));
                continue;
            };
            let followed = follow(&self.finder, holder, saved, record.set_aside);
            followed.slots.into_iter().for_each(|(slot, value)| put(slot, value));
            if followed.has_lost_a_branch {
                self.finder.note_once(format!(
                    "the story no longer knows a branch that the text at {} had shown",
                    holder.location()
                ));
            }
            if !followed.left.is_empty() {
                unknown.varieties.0.push((id.clone(), followed.left));
            }
        }
    }
}
