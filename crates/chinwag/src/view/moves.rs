//! Which text of today's story an earlier one has become. Translations and recordings all go by this.

use std::borrow::Cow;
use std::hash::Hash;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::format::forms::composed;

/// What is known of a line, choice, reword or phrase.
#[derive(Clone, Copy, Debug)]
pub struct Trace<'a> {
    /// Its module, by the name that has today if a `[was]` tells.
    pub module: &'a str,
    /// Its id.
    pub id: &'a str,
    /// A fingerprint of its words, such as [`Text::gist`](super::Text::gist).
    pub gist: Option<u32>,
}

impl<'a> Trace<'a> {
    /// From a key such as `inn@greeting`.
    pub fn of_key(key: &'a str, gist: Option<u32>) -> Option<Self> {
        key.rsplit_once('@').map(|(module, id)| Self { module, id, gist })
    }

    /// For each of `old`, its place in `new`, or `None` if it is gone or nothing tells which it is.
    /// No two keys are given one place. A place may have other words than the old text had.
    ///
    /// A text stays with its key if that is still there, unless its words have gone elsewhere with
    /// its id. It can only have become a text that no other of `old` stays with, so list all that is
    /// known to have been there. It needs the same words, or an id that nothing else has had. Where
    /// several fit alike, it goes the way that others of its module went.
    pub fn follow(old: &[Self], new: &[Self]) -> Vec<Option<usize>> {
        let (old, new) = (Side::of(old), Side::of(new));
        let unchanged = |at: usize| {
            let (key, trace) = (&old.keys[at], old.traces[at]);
            let has_words = |&at: &usize| trace.gist.is_none() || trace.gist == new.traces[at].gist;
            new.firsts.get(key).copied().filter(has_words)
        };
        let places = (0..old.keys.len()).map(unchanged).collect();
        let mut search = Search { old: &old, new: &new, places, roads: FxHashMap::default() };
        if search.places.contains(&None) {
            let same_words = |side: &Side, at: usize| side.traces[at].gist;
            let (old_ids, new_ids) = (old.repeated_ids(), new.repeated_ids());
            let is_unique = |id: &str| !old_ids.contains(id) && !new_ids.contains(id);
            search.pair(same_words, false);
            search.keep_reworded();
            search.pair(|side, at| is_unique(&side.keys[at].1).then_some(()), false);
            search.pair(same_words, true);
            search.pair(|_, _| Some(()), true);
        }
        old.keys.iter().map(|key| search.places[old.firsts[key]]).collect()
    }
}

/// A module and an id.
type Key<'a> = (Cow<'a, str>, Cow<'a, str>);

struct Side<'a> {
    traces: &'a [Trace<'a>],
    keys: Vec<Key<'a>>,
    firsts: FxHashMap<Key<'a>, usize>,
}

impl<'a> Side<'a> {
    fn of(traces: &'a [Trace<'a>]) -> Self {
        let keys = Vec::from_iter(traces.iter().map(|it| (composed(it.module), composed(it.id))));
        let firsts = keys.iter().cloned().enumerate().rev().map(|(at, key)| (key, at)).collect();
        Self { traces, keys, firsts }
    }

    fn distinct(&self) -> impl Iterator<Item = usize> {
        (0..self.keys.len()).filter(|&at| self.firsts[&self.keys[at]] == at)
    }

    fn repeated_ids(&self) -> FxHashSet<&str> {
        let mut met = FxHashSet::default();
        self.firsts.keys().map(|key| &*key.1).filter(|&id| !met.insert(id)).collect()
    }
}

struct Search<'a> {
    old: &'a Side<'a>,
    new: &'a Side<'a>,
    places: Vec<Option<usize>>,
    /// The modules to which each module's texts have been found to go.
    roads: FxHashMap<&'a str, FxHashSet<&'a str>>,
}

impl Search<'_> {
    /// Leaves each lost text with its key, unless another has moved there.
    fn keep_reworded(&mut self) {
        let taken = self.taken();
        for at in self.old.distinct() {
            let place = self.new.firsts.get(&self.old.keys[at]).filter(|it| !taken.contains(it));
            self.places[at] = self.places[at].or(place.copied());
        }
    }

    fn taken(&self) -> FxHashSet<usize> {
        self.old.distinct().filter_map(|at| self.places[at]).collect()
    }

    /// Pairs a lost text with a newcomer that has its id and `sign`, if neither has another match.
    fn pair<S: Copy + Eq + Hash>(
        &mut self,
        sign: impl Fn(&Side, usize) -> Option<S>,
        by_road: bool,
    ) {
        let (old, new) = (self.old, self.new);
        let taken = self.taken();
        // `None` stands for several.
        let mut newcomers = FxHashMap::<_, Option<usize>>::default();
        for at in new.distinct().filter(|at| !taken.contains(at)) {
            let (module, id) = &new.keys[at];
            let key = (if by_road { module } else { "" }, &**id, sign(new, at));
            newcomers.entry(key).and_modify(|it| *it = None).or_insert(Some(at));
        }
        let mut claims = FxHashMap::<usize, Option<usize>>::default();
        for at in old.distinct().filter(|&at| self.places[at].is_none()) {
            let ((module, id), Some(sign)) = (&old.keys[at], sign(old, at)) else { continue };
            let roads = self.roads.get(&**module).filter(|_| by_road).into_iter().flatten();
            let homes = roads.copied().chain((!by_road).then_some(""));
            let found = homes.filter_map(|home| *newcomers.get(&(home, &**id, Some(sign)))?);
            let found = Vec::from_iter(found);
            for &place in &found {
                let claim = (found.len() == 1).then_some(at);
                claims.entry(place).and_modify(|it| *it = None).or_insert(claim);
            }
        }
        for (place, at) in claims.into_iter().filter_map(|(place, at)| Some((place, at?))) {
            self.places[at] = Some(place);
            if old.traces[at].gist.is_none_or(|gist| Some(gist) == new.traces[place].gist) {
                self.roads.entry(&old.keys[at].0).or_default().insert(&new.keys[place].0);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::Trace;
    use crate::format::fingerprint;

    /// Each text is `key=words`. Gives the new key of each old text, or `-`.
    fn follow(old: &str, new: &str) -> String {
        fn traces(texts: &str) -> Vec<Trace<'_>> {
            let pairs = texts.split(' ').map(|text| text.split_once('=').unwrap());
            pairs.map(|(key, it)| Trace::of_key(key, Some(fingerprint(it))).unwrap()).collect()
        }
        let new = traces(new);
        let name = |at: usize| format!("{}@{}", new[at].module, new[at].id);
        let places = Trace::follow(&traces(old), &new).into_iter();
        Vec::from_iter(places.map(|place| place.map_or("-".into(), name))).join(" ")
    }

    #[test]
    fn a_text_is_followed_by_its_words_or_its_unique_id() {
        assert_eq!(follow("a@x=Hi a@y=Bye", "b@x=Hi c@y=Later"), "b@x c@y");
        assert_eq!(follow("a@x=Hi b@x=Yo", "c@x=Yo d@x=Hi"), "d@x c@x");
        assert_eq!(follow("a@x=Hi a@x=Yo", "b@x=Hi"), "b@x b@x");
    }

    #[test]
    fn a_key_that_another_text_has_moved_to_goes_with_the_words() {
        assert_eq!(follow("a@x=Hi b@x=Yo", "b@x=Hi c@x=Yo"), "b@x c@x");
        assert_eq!(follow("a@x=Hi b@x=Yo", "a@x=Yo b@x=Hi"), "b@x a@x");
        assert_eq!(follow("a@x=Hi b@x=Yo", "a@x=Yo b@x=Yo"), "a@x b@x");
    }

    #[test]
    fn twins_go_the_way_of_their_neighbours() {
        let old = "a@x=Bye a@p=One b@x=Bye b@q=Two";
        assert_eq!(follow(old, "c@x=Bye c@q=Two d@x=Bye d@p=One"), "d@x d@p c@x c@q");
        assert_eq!(follow("a@x=Bye b@x=Bye", "c@x=Bye d@x=Bye"), "- -");
    }

    #[test]
    fn nothing_is_taken_without_evidence() {
        assert_eq!(follow("a@x=Hi b@x=Hi", "b@x=Hi"), "- b@x");
        assert_eq!(follow("a@x=Hi b@x=Yo", "b@x=Yo c@x=Hey"), "- b@x");
        assert_eq!(follow("a@x=Hi", "b@x=Hi c@x=Hi"), "-");
        assert_eq!(follow("a@x=Hi", "b@y=Hi"), "-");
    }
}
