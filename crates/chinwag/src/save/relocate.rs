//! What a load does with state that is not where, or what, it was: it follows it, or sets it aside
//! with a note.

use rustc_hash::FxHashSet;

use super::asker::leading_to;
use super::played::Played;
use super::restore::Restorer;
use super::schema::{Name, Record};
use crate::format::ids::Ids;
use crate::state::{Memory, Slot, State};
use crate::value::Val;
use crate::view::census::{SECTION, SPENT_SECTION};
use crate::view::{At, PickMode, Pos, Role, Scope, Statement, SymbolKind};

/// How many ids a note lists.
const IDS_IN_A_NOTE: usize = 5;

/// Records under today's names, each with its instance. The globals have none.
pub(super) type Moved<'r> = Vec<(Option<u32>, Record<'r>)>;

/// The record that is being gathered for an instance, out of one that has been split.
fn part<'m, 'r>(
    parts: &'m mut Moved<'r>,
    whole: &Record<'r>,
    at: Option<At<'r>>,
) -> &'m mut Record<'r> {
    let instance = at.map(|at| at.pos.instance);
    let index = parts.iter().position(|part| part.0 == instance).unwrap_or_else(|| {
        let module = at.map(|at| Name(at.instance().path()));
        parts.push((instance, Record { module, ..whole.emptied() }));
        parts.len() - 1
    });
    &mut parts[index].1
}

impl<'r> Restorer<'r> {
    /// A use that has taken the place of a shared copy goes on from where that had got to.
    pub fn copies_for_new_uses(&self, records: &[Record<'r>]) -> Moved<'r> {
        let mut copies = Vec::new();
        for (shared, used) in self.finder.shared_copies_now_used() {
            for record in records.iter().filter(|record| !record.set_aside) {
                let rest = record.path().strip_prefix(shared);
                let rest = rest.filter(|rest| rest.is_empty() || rest.starts_with(['.', '|']));
                let Some(path) = rest.map(|rest| [&used.path(), rest].concat()) else { continue };
                let copy = |instance| {
                    (Some(instance), Record { module: Some(path.clone().into()), ..record.clone() })
                };
                copies.extend(self.story.find_instance(&path).map(copy));
            }
        }
        copies
    }

    /// Adds to `moved` what can be found elsewhere, and returns the rest.
    pub fn relocate(&self, missed: Record<'r>, moved: &mut Moved<'r>) -> Record<'r> {
        if missed.set_aside {
            return missed;
        }
        let (story, finder, path) = (self.story, &self.finder, missed.path());
        let (mut rest, mut parts) = (missed.emptied(), Moved::new());
        for (name, value) in &missed.variables.0 {
            let declared =
                finder.moved_variable(path, &name.0).map(|it| story.declaration_of(it.index));
            // Where several have become one, the first keeps its value and the others are noted.
            let is_free =
                |record: &Record, name| record.variables.0.iter().all(|it| it.0.0 != name);
            let home = declared.map(|it| (it.kind() == SymbolKind::Var).then(|| it.instance.at(0)));
            let rivals = moved.iter().filter(|it| {
                Some(it.0) == home.map(|home| home.map(|it| it.pos.instance))
                    && it.1.npc == missed.npc
                    && it.1.player == missed.player
            });
            match declared.zip(home).filter(|(declared, _)| {
                rivals.rev().take(1000).all(|it| is_free(&it.1, declared.name()))
            }) {
                Some((declared, home)) => part(&mut parts, &missed, home)
                    .variables
                    .0
                    .push((declared.name().into(), value.clone())),
                None => rest.variables.0.push((name.clone(), value.clone())),
            }
        }
        let find = |id: &[u8]| finder.statement(path, str::from_utf8(id).ok()?);
        let lists: [(Ids, for<'x> fn(&'x mut Record<'r>) -> &'x mut Ids<'r>); 4] = [
            (missed.seen.ids(), |it| it.seen.listed()),
            (missed.spent.ids(), |it| it.spent.listed()),
            (missed.marks.clone(), |it| &mut it.marks),
            (missed.spent_for_all.clone(), |it| &mut it.spent_for_all),
        ];
        for (ids, list) in lists {
            for id in ids.iter() {
                match find(id) {
                    Some(found) => {
                        list(part(&mut parts, &missed, Some(found))).push(found.id().as_bytes())
                    }
                    None => list(&mut rest).push(id),
                }
            }
        }
        for (id, rank) in &missed.taken.0 {
            match find(id.0.as_bytes()) {
                Some(found) => {
                    part(&mut parts, &missed, Some(found)).taken.0.push((found.id().into(), *rank))
                }
                None => rest.taken.0.extend((*rank > 0).then(|| (id.clone(), *rank))),
            }
        }
        for (name, visits) in &missed.visits.0 {
            match finder.statement(path, &[SECTION, &name.0].concat()).and_then(At::section) {
                Some(found) => {
                    let visited = &mut part(&mut parts, &missed, Some(found.statement())).visits;
                    visited.0.push((found.name().into(), *visits));
                }
                None => rest.visits.0.push((name.clone(), *visits)),
            }
        }
        moved.append(&mut parts);
        rest
    }

    /// Under what a saved mark is kept, which `keeper` had.
    pub fn mark_key(&mut self, statement: At<'r>, keeper: Scope) -> Pos {
        let scope = statement.successor().once().map_or(keeper, |once| once.scope);
        // The shared copy also holds the `per game` marks of what replaces its statement in a use.
        let is_a_uses = || {
            let uses = self.finder.copies_of(statement.instance().module());
            statement.instance().role() != Role::Used
                && uses.iter().any(|it| it.at(statement.pos.node).is_removed())
        };
        let is_same = scope == keeper || scope.is_for_all() && keeper.is_for_all();
        if !is_same && !(keeper.is_for_all() && is_a_uses()) {
            self.rescoped.push(statement);
        }
        statement.mark_key(if is_same { scope } else { keeper })
    }

    /// The child of a `pick` that a saved rank is for.
    pub fn ranked_child(&mut self, taken: At<'r>) -> At<'r> {
        // It may have been wrapped in an `if` since, or extracted behind a call.
        let with_pick = |child: At<'r>| Some((child, child.parent().filter(|it| it.is_pick())?));
        let found = leading_to(&self.finder, taken.successor()).find_map(with_pick);
        let Some((child, pick)) = found else { return taken };
        let is_in_order = matches!(
            pick.statement(),
            Statement::Pick { mode: PickMode::Sequence | PickMode::Cycle }
        );
        if is_in_order && self.picks.last().is_none_or(|last| last.pos != pick.pos) {
            self.picks.push(pick);
        }
        child
    }

    /// A child that is new above the place that a sequence or cycle has got to is passed over. One
    /// that was still to come is not, wherever it stands now.
    fn pass_over_new_children(&self, state: &mut State) {
        for pick in &self.picks {
            let Some(last) = pick.children().filter(|&child| state.rank(child) > 0).last() else {
                continue;
            };
            // Format 1 did not tell which were to come, but one that cannot fail was not passed over.
            let was_to_come = |it: &At| {
                self.contents.story.is_none()
                    && it.has_text()
                    && it.is_certain()
                    && it.once().is_none()
            };
            for child in
                pick.children().take_while(|it| it.pos != last.pos).filter(|it| !was_to_come(it))
            {
                state.memory.entry(Slot::Taken(child.identity().pos)).or_insert(Val::Int(1));
            }
        }
    }

    /// Keeps spent what was spent, though its `[once]` has another scope.
    pub fn settle_world(&mut self, state: &mut State) {
        self.pass_over_new_children(state);
        let outline = self.contents.story.as_ref().map(|outline| &outline.watched);
        let changed =
            outline.filter(|watched| watched.packed() != self.story.census().watched.packed());
        for name in
            changed.into_iter().flat_map(Ids::iter).filter_map(|name| str::from_utf8(name).ok())
        {
            let Some((module, name)) = name.split_once('@') else { continue };
            let Some(name) = name.strip_prefix(SPENT_SECTION) else { continue };
            let Some(section) = self.finder.section(&[module, ".", name].concat()) else {
                continue;
            };
            let copies = self
                .finder
                .copies_of(section.instance().module())
                .iter()
                .filter(|it| it.plays_sections());
            let sections = copies.map(|copy| copy.at(section.pos.node));
            self.rescoped
                .extend(Vec::from_iter(sections.filter(|it| state.visits(it.visit_index()) > 0)));
        }
        self.spend_rescoped(state);
    }

    /// As [`Self::settle_world`]. What was spent for good stays so in the talks that are open.
    pub fn settle_talk(&mut self, memory: &mut Memory, state: &mut State) {
        self.spend_rescoped(state);
        let is_per_talk =
            |it: &&At| it.successor().once().is_some_and(|once| once.scope == Scope::Talk);
        let marks = self
            .rescoped
            .iter()
            .filter(is_per_talk)
            .map(|it| Slot::Spent(it.mark_key(Scope::Talk)));
        memory.extend(marks.map(|mark| (mark, Val::Bool(true))));
    }

    fn spend_rescoped(&self, state: &mut State) {
        for &statement in &self.rescoped {
            let Some(once) = statement.successor().once() else { continue };
            let has_run = if statement.is_section() {
                state.visits(statement.visit_index()) > 0
            } else {
                state.is_seen(statement)
            };
            let slot = match once.scope {
                Scope::Talk => continue,
                Scope::Playthrough if has_run => continue,
                Scope::Game => Slot::Spent(statement.mark_key(Scope::Game)),
                Scope::Playthrough | Scope::Npc | Scope::Player => {
                    state.has_marks_for_all = true;
                    Slot::SpentForAll(statement.identity().pos)
                }
            };
            state.memory.insert(slot, Val::Bool(true));
        }
    }

    /// Notes what cannot be kept, and readies it for the next save.
    pub fn set_aside(&mut self, mut unknown: Vec<Record<'r>>, state: &State) -> Vec<Record<'r>> {
        let mut noted = FxHashSet::default();
        for record in &mut unknown {
            let notes = self.notes_on(record, state);
            self.notes.extend(notes.into_iter().filter(|note| noted.insert(note.clone())));
            record.set_aside = true;
        }
        unknown
    }

    fn notes_on(&self, unknown: &Record, state: &State) -> Vec<String> {
        let path = unknown.path();
        let joint = if path.is_empty() { "" } else { "." };
        let variables = unknown.variables.0.iter().map(|(name, _)| {
            format!("the story has no variable `{path}{joint}{}` like the saved one", name.0)
        });
        let ids = |ids: &Ids| {
            Vec::from_iter(ids.iter().map(|id| format!("@{}", String::from_utf8_lossy(id))))
        };
        let marks =
            [&unknown.spent.ids(), &unknown.marks, &unknown.spent_for_all].map(ids).concat();
        let picks = Vec::from_iter(unknown.taken.0.iter().map(|(id, _)| format!("@{}", id.0)));
        // Every line is marked as seen and every section counted, but few of those marks are read.
        let (mut seen, mut visits) = (Vec::new(), Vec::new());
        if !unknown.set_aside && !(unknown.seen.ids().is_empty() && unknown.visits.0.is_empty()) {
            let former = self.finder.former();
            let may_be_read = !former.is_outlined && self.asks_of_what_is_unseen(path, state);
            seen = ids(&unknown.seen.ids());
            seen.retain(|id| may_be_read || former.watches(path, &id[1..]));
            let is_read = |name: &String| {
                [SECTION, SPENT_SECTION]
                    .iter()
                    .any(|it| former.watches(path, &[it, &**name].concat()))
            };
            visits.extend(
                unknown
                    .visits
                    .0
                    .iter()
                    .map(|it| it.0.0.to_string())
                    .filter(|it| may_be_read || is_read(it)),
            );
        }
        let lists = [
            ("once-mark", marks),
            ("`pick` state", picks),
            ("seen mark", seen),
            ("visits", visits),
        ];
        let lists = lists.into_iter().filter(|list| !list.1.is_empty()).map(|(what, names)| {
            let named =
                Vec::from_iter(names.iter().take(IDS_IN_A_NOTE).map(|name| format!("`{name}`")));
            let more = (names.len() > named.len())
                .then(|| format!(" and {} more", names.len() - named.len()));
            format!(
                "the story no longer knows the {what} of {}{} in `{path}`",
                named.join(", "),
                more.unwrap_or_default()
            )
        });
        variables.chain(lists).collect()
    }

    /// Whether the story reads a mark in this instance that the save has not set, and so may have
    /// had under another name. A save with no outline tells no more.
    fn asks_of_what_is_unseen(&self, path: &str, state: &State) -> bool {
        let Some(instance) = self.finder.heir(path) else { return false };
        let watched =
            self.story.census().watched.iter().filter_map(|name| str::from_utf8(name).ok());
        let mut own =
            watched.filter_map(|name| name.strip_prefix(instance.module_name())?.strip_prefix('@'));
        own.any(|key| {
            match self.finder.statement(&instance.path(), &key.replace(SPENT_SECTION, SECTION)) {
                Some(section) if section.is_section() => state.visits(section.visit_index()) == 0,
                found => found.is_some_and(|statement| !state.is_seen(statement)),
            }
        })
    }
}

impl<'a> Played<'a> {
    fn listed(&mut self) -> &mut Ids<'a> {
        if let Self::Bits(_) = self {
            *self = Self::Listed(self.ids().packed().to_vec().into());
        }
        let Self::Listed(ids) = self else { unreachable!("it has just been listed") };
        ids
    }
}
