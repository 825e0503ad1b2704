//! Which row of the new story each old row has become, and which sections have been rearranged.

use std::hash::{Hash, Hasher};
use std::mem::discriminant;

use chinwag::trial::Carried;
use chinwag::view::{At, Expr, Pos, Source, Statement, Temp, Term};
use rustc_hash::{FxHashMap, FxHashSet, FxHasher};

use super::outline::{Outline, is_effect, landing, locals, queries, written};

/// How many terms of an expression tell it from others.
const MOST_TERMS: usize = 64;

/// All its positions are [`written`] ones.
pub struct Pairing<'p, 's> {
    pub old: &'p Outline<'s>,
    pub new: &'p Outline<'s>,
    pub carried: &'p Carried,
    heirs: FxHashMap<Pos, Pos>,
    forebears: FxHashMap<Pos, Pos>,
    /// For a row that the load does not find, one that says the same and has no forebear.
    twins: FxHashMap<Pos, Pos>,
    /// Old rows that now stand after another row, or in another's block.
    displaced: FxHashSet<Pos>,
    /// The old roots and the new that hold such rows, or whose ways out have changed.
    disturbed: [FxHashSet<Pos>; 2],
}

/// A row with no partner yet, and what it may be known by. Neighbours are given by their new rows.
struct Stray {
    row: Pos,
    /// Whether it is known by what it says, and not by its id alone.
    is_pairable: bool,
    /// A hash of all that it says, and one of its kind and what it names.
    says: [u64; 2],
    before: Pos,
    after: Pos,
    root: Pos,
}

impl<'p, 's> Pairing<'p, 's> {
    pub fn new(old: &'p Outline<'s>, new: &'p Outline<'s>, carried: &'p Carried) -> Self {
        let (heirs, forebears, twins, displaced, disturbed) = Default::default();
        let mut pairing = Self { old, new, carried, heirs, forebears, twins, displaced, disturbed };
        // An id that is not written passes from row to row as identical ones come and go.
        for &row in old.statements.iter().filter(|it| it.is_remembered() || it.is_section()) {
            if let Some(heir) = pairing.found(row) {
                pairing.pair(written(row), written(heir));
            }
        }
        pairing.pair_renamed_roots();
        pairing.pair_strays();
        pairing.find_displaced();
        pairing
    }

    /// The statement that the load takes for an old one.
    pub fn found(&self, old: At) -> Option<At<'s>> {
        self.carried.statements.get(&old.pos).map(|&pos| self.new.story.at(pos))
    }

    /// The row that an old one has become, even if the load cannot tell.
    pub fn heir(&self, old: At) -> Option<Pos> {
        self.heirs.get(&written(old)).copied()
    }

    pub fn forebear(&self, new: At) -> Option<Pos> {
        self.forebears.get(&written(new)).copied()
    }

    /// The likeliest heir of a row that the load does not find.
    pub fn twin(&self, old: At) -> Option<At<'s>> {
        let twin = self.heir(old).or(self.twins.get(&written(old)).copied());
        twin.map(|pos| self.new.story.at(pos))
    }

    pub fn is_displaced(&self, old: At) -> bool {
        self.displaced.contains(&written(old))
    }

    pub fn was_disturbed(&self, old_root: At) -> bool {
        self.disturbed[0].contains(&written(old_root))
    }

    pub fn is_disturbed(&self, new_root: At) -> bool {
        self.disturbed[1].contains(&written(new_root))
    }

    pub fn has_disturbance(&self) -> bool {
        self.disturbed.iter().any(|roots| !roots.is_empty())
    }

    fn pair(&mut self, old: Pos, new: Pos) {
        self.heirs.entry(old).or_insert(new);
        self.forebears.entry(new).or_insert(old);
    }

    /// A section that the load does not find is the new one that has most of its rows.
    fn pair_renamed_roots(&mut self) {
        for section in self.old.sections() {
            if self.heir(section[0]).is_some() {
                continue;
            }
            let mut counts = FxHashMap::<Pos, usize>::default();
            let homes = section[1..].iter().filter_map(|&it| self.found(it)).map(At::root);
            for home in homes.filter(|&it| self.forebear(it).is_none()) {
                *counts.entry(written(home)).or_default() += 1;
            }
            if let Some((home, _)) = counts.into_iter().max_by_key(|&(home, count)| (count, home)) {
                self.pair(written(section[0]), home);
            }
        }
    }

    /// Pairs the effects, ways out and askers of queries that have no id, or another one, by what
    /// they say and where they stand.
    fn pair_strays(&mut self) {
        type Sign = fn(&Stray) -> (u64, Pos);
        // With each sign, whether several that share it are paired in order.
        let signs: [(Sign, bool); 6] = [
            (|it| (it.says[0], it.before), true),
            (|it| (it.says[0], it.after), true),
            (|it| (it.says[0], it.root), true),
            (|it| (it.says[0], Pos::NONE), false),
            (|it| (it.says[1], it.before), false),
            (|it| (it.says[1], it.root), false),
        ];
        let mut strays = [self.strays(true), self.strays(false)];
        for (sign, is_in_order) in signs {
            let mut groups = FxHashMap::<_, [Vec<&Stray>; 2]>::default();
            for (side, stray) in
                (0..2).flat_map(|side| strays[side].iter().map(move |it| (side, it)))
            {
                groups.entry(sign(stray)).or_default()[side].push(stray);
            }
            let mut paired = [FxHashSet::default(), FxHashSet::default()];
            for [old, new] in
                groups.values().filter(|it| is_in_order || it[0].len() * it[1].len() == 1)
            {
                for (old, new) in old.iter().zip(new) {
                    if old.is_pairable {
                        self.pair(old.row, new.row);
                    } else {
                        self.twins.insert(old.row, new.row);
                    }
                    paired[0].insert(old.row);
                    paired[1].insert(new.row);
                }
            }
            (0..2).for_each(|side| strays[side].retain(|it| !paired[side].contains(&it.row)));
        }
    }

    /// A row of either story as the new one has it, if both have it.
    fn in_both(&self, row: At, is_old: bool) -> Option<Pos> {
        if is_old { self.heir(row) } else { self.forebear(row).map(|_| written(row)) }
    }

    fn strays(&self, is_old: bool) -> Vec<Stray> {
        let (mut strays, mut known) = (Vec::<Stray>::new(), FxHashSet::default());
        for section in if is_old { self.old } else { self.new }.sections() {
            let root = self.in_both(section[0], is_old).unwrap_or(Pos::NONE);
            let (mut before, mut waiting) = (root, strays.len());
            for &row in &section[1..] {
                if let Some(paired) = self.in_both(row, is_old) {
                    strays[waiting..].iter_mut().for_each(|it| it.after = paired);
                    (before, waiting) = (paired, strays.len());
                    continue;
                }
                let asks = || !row.is_remembered() && !queries(row.expressions()).is_empty();
                let is_pairable = is_effect(row) || row.statement().leaves() || asks();
                if (is_pairable || row.is_remembered()) && known.insert(written(row)) {
                    let (row, says) = (written(row), self.says(row, is_old));
                    strays.push(Stray { row, is_pairable, says, before, after: root, root });
                }
            }
        }
        strays
    }

    fn says(&self, row: At, is_old: bool) -> [u64; 2] {
        let (mut hasher, statement) = (FxHasher::default(), row.statement());
        discriminant(&statement).hash(&mut hasher);
        statement.text().map(|it| it.gist()).hash(&mut hasher);
        statement.written_place().into_iter().for_each(|it| self.spell(it, is_old, &mut hasher));
        landing(row).and_then(|it| self.in_both(it, is_old)).hash(&mut hasher);
        let mut values = Vec::new();
        if let Statement::Do { call, .. } = statement {
            row.story.global(call.global).name().hash(&mut hasher);
            values.extend(call.args);
        } else if let Statement::Set { value, .. } = statement {
            values.push(value);
        } else if !row.is_remembered() {
            values.extend(row.expressions());
        }
        let names = hasher.finish();
        values.into_iter().for_each(|it| self.spell(it, is_old, &mut hasher));
        [hasher.finish(), names]
    }

    /// Hashes an expression, with each variable under the name that it has now.
    fn spell(&self, whole: Expr, is_old: bool, hasher: &mut FxHasher) {
        let mut pending = vec![whole];
        for _ in 0..MOST_TERMS {
            let Some(expr) = pending.pop() else { break };
            let term = expr.term();
            discriminant(&term).hash(hasher);
            if let Term::Read { source: Source::Variable(variable), .. } = term {
                let heir = self.carried.variables.get(variable.index as usize).filter(|_| is_old);
                let heir = heir.and_then(|it| Some(self.new.story.declaration_of((*it)?)));
                let own = expr.statement().story.declaration_of(variable.index);
                heir.map_or(own.name(), |it| it.name()).hash(hasher);
            } else if let Term::Binary { operator, .. } = term {
                discriminant(&operator).hash(hasher);
            } else if let Term::Ask(call) = term {
                expr.statement().story.global(call.global).name().hash(hasher);
            } else if let Term::Temp(temp) = term {
                temp.name().hash(hasher);
            } else if let Term::Collective { function, .. } = term {
                discriminant(&function).hash(hasher);
            } else if let Term::Constant(value) = term {
                value.to_string().hash(hasher);
            }
            pending.extend(expr.operands());
        }
    }

    /// For each row that both stories have, the nearest such row above it and the one that holds it.
    fn neighbours(&self, section: &[At<'s>], is_old: bool) -> Vec<(At<'s>, [Option<Pos>; 2])> {
        let mut before = self.in_both(section[0], is_old);
        let rows = section[1..].iter().filter_map(|&row| {
            let own = self.in_both(row, is_old)?;
            let holder = row.lineage().skip(1).find_map(|it| self.in_both(it, is_old));
            Some((row, [before.replace(own), holder]))
        });
        rows.collect()
    }

    fn find_displaced(&mut self) {
        let (mut now, mut ways) = (FxHashSet::default(), FxHashSet::default());
        // A way out is known by where it leads, and by the nearest row above it.
        let ways_out = |section: &[At], is_old| {
            let mut before = None;
            let ways = section.iter().filter_map(|&row| {
                let own = self.in_both(row, is_old);
                before = own.or(before);
                Some((before, landing(row).map(|it| self.in_both(it, is_old))?))
            });
            Vec::from_iter(ways)
        };
        for section in self.new.sections() {
            let rows = self.neighbours(section, false).into_iter();
            now.extend(rows.map(|(row, near)| (written(row), near)));
            ways.extend(ways_out(section, false));
        }
        let (mut displaced, mut disturbed) =
            (FxHashSet::default(), <[FxHashSet<Pos>; 2]>::default());
        for section in self.old.sections() {
            let mut is_disturbed = ways_out(section, true).iter().any(|it| !ways.contains(it));
            for (row, near) in self.neighbours(section, true) {
                let Some(heir) = self.heir(row).filter(|&it| !now.contains(&(it, near))) else {
                    continue;
                };
                displaced.insert(written(row));
                disturbed[1].insert(written(self.new.story.at(heir).root()));
                is_disturbed = true;
            }
            if is_disturbed {
                disturbed[0].insert(written(section[0]));
                disturbed[1].extend(self.heir(section[0]));
            }
        }
        (self.displaced, self.disturbed) = (displaced, disturbed);
    }

    /// Whether a row keeps what it did in a talk, and all that it kept still fits.
    fn has_same_locals(&self, old: At, new: At) -> bool {
        let spelled = |it: Temp| (it.role() as u8, it.name().to_owned(), it.ty().to_string());
        let result = |it: At| it.kept_result().map(|(_, ty)| ty.to_string());
        let offered = |it: At| Some(it.offered()?.section.section()?.definition().to_owned());
        locals(old).map(spelled).eq(locals(new).map(spelled))
            && locals(old).all(|it| !self.carried.narrowed.contains(&*it.ty().spelling()))
            && result(old) == result(new)
            && offered(old) == offered(new)
            && old.live_data().map(|it| it.0).eq(new.live_data().map(|it| it.0))
    }

    /// Whether a section is just as it was but for its words and values, in the same instance.
    pub fn is_intact(&self, section: &[At]) -> bool {
        let story = self.new.story;
        let is_heir = |old: Option<At>, new: Option<At>| match (old, new) {
            (Some(old), Some(new)) => self.found(old).is_some_and(|it| it.pos == new.pos),
            (old, new) => old.is_none() && new.is_none(),
        };
        let Some(root) = section.iter().find_map(|&it| self.found(it)).map(At::root) else {
            return false;
        };
        let mut pending = vec![root];
        let is_same = |&old: &At| {
            let Some(new) = pending.pop() else { return false };
            let first = pending.len();
            pending.extend(new.children());
            pending[first..].reverse();
            let command = |it: At| {
                let Statement::Do { call, .. } = it.statement() else { return None };
                let declared = it.story.global(call.global);
                Some([declared.name(), declared.definition()].concat())
            };
            discriminant(&old.statement()) == discriminant(&new.statement())
                && (old.id().is_empty() || is_heir(Some(old), Some(new)))
                && is_heir(landing(old), landing(new))
                && old.children().count() == pending.len() - first
                && command(old) == command(new)
                && self.has_same_locals(old, new)
        };
        story.find_instance(&section[0].instance().path()) == Some(root.pos.instance)
            && section[0].parameters().eq(root.parameters())
            && section.iter().all(is_same)
    }
}
