//! Keeps spent what was spent, and a `pick` at its place, though a `[once]` has another scope or
//! stands on another row, or the children have changed.

use super::finder::Finder;
use super::former::texts;
use super::restore::Restorer;
use super::routes::leading_to;
use crate::order::only;
use crate::state::{Memory, Slot, State};
use crate::value::Val;
use crate::view::census::{SECTION, SPENT_BY_ENTRY};
use crate::view::{At, Destination, Instance, PickMode, Pos, Role, Scope, Statement, SymbolKind};

/// The statements that stand where a call stood, if its section has been inlined: the first of
/// that section, then what holds that.
fn inlined<'r>(
    finder: &Finder<'r>,
    path: &str,
    call: &str,
) -> Option<impl Iterator<Item = At<'r>>> {
    let (section, first) = finder.former().lead(path, call)?;
    let id = first.trim_start_matches('^');
    let found = finder.statement(path, id)?;
    let is_called = |it: &str| it == section || it.rsplit('.').next() == Some(section);
    let home = found.root().section();
    let has_stayed =
        home.is_some_and(|it| is_called(it.name()) || it.former_names().any(is_called));
    (!has_stayed).then(|| leading_to(finder, found).skip(first.len() - id.len()))
}

/// The row that has the `[once]` of a call that is gone.
pub(super) fn inlined_once<'r>(finder: &Finder<'r>, path: &str, call: &str) -> Option<At<'r>> {
    inlined(finder, path, call)?.find(|it| it.once().is_some())
}

/// The child of a `pick` that has the place of a call that is gone.
pub(super) fn inlined_rank<'r>(finder: &Finder<'r>, path: &str, call: &str) -> Option<At<'r>> {
    let is_child = |it: &At| it.parent().is_some_and(At::is_pick);
    // Its rows may have been extracted again since.
    let is_new = |section: &At| !finder.former().has_played_anywhere(section.id());
    let around = || {
        inlined(finder, path, call)?.take_while(|it| !it.is_section() || is_new(it)).find(is_child)
    };
    pooled(finder, path, call).or_else(around)
}

/// The seat for a call's section, if its `pick` has come to take from a pool instead.
fn pooled<'r>(finder: &Finder<'r>, path: &str, call: &str) -> Option<At<'r>> {
    let (story, former) = (finder.story, finder.former());
    let (name, first) = former.lead(path, call)?;
    let is_heir = |row: &At| finder.had_played(*row) && !former.pool_rows.contains(row.id());
    let member_in = |home: Instance<'r>| {
        let section = story.find_declared(home.index, SymbolKind::Section, name)?.statement();
        let first = story.module(home.index)?.find_id(first.trim_start_matches('^').as_bytes())?;
        (home.at(first).written_root().pos == section.pos).then_some(section)
    };
    let seats =
        |row: At<'r>| story.shared_copies().filter_map(move |it| row.seat_for(member_in(it)?));
    only(finder.heir(path)?.pool_rows().filter(is_heir).flat_map(seats))
}

/// For how many runs a child can be passed over, since its `[cooldown]` may have been shortened.
pub(super) fn most_cooling(child: At) -> u32 {
    child.cooldown().unwrap_or_else(|| match child.pick_target() {
        Some(Destination::Fixed(target)) => target.cooldown().unwrap_or(0),
        Some(Destination::Computed(_)) => u32::MAX,
        None => 0,
    })
}

impl<'r> Restorer<'r> {
    /// A statement that was spent; or if its `[once]` has gone to a new `if`, call or section
    /// around it, that.
    pub fn once_holder(&self, statement: At<'r>) -> At<'r> {
        if statement.successor().once().is_some() {
            return statement;
        }
        let is_new = |it: &At| !it.is_else() && !self.finder.former().has_played_anywhere(it.id());
        let holder = |inner: At<'r>| {
            let around = leading_to(&self.finder, inner.successor()).skip(1);
            around.take_while(is_new).find(|it| it.once().is_some())
        };
        // A `per game` mark is in the shared copy, to which no call may lead.
        let of_a_use = || {
            let uses = self.finder.copies_of(statement.instance().module()).iter();
            let mut holders = uses.filter_map(|it| holder(it.at(statement.pos.node)));
            holders.find(|it| it.once().is_some_and(|once| once.scope == Scope::Game))
        };
        holder(statement).or_else(of_a_use).unwrap_or(statement)
    }

    /// Whether a spent statement now has a `[once]` for each of its items, which is noted.
    fn has_gained_items(&mut self, statement: At) -> bool {
        let heir = statement.successor();
        let has_gained = heir.is_each() && heir.once().is_some();
        let note = has_gained.then(|| format!(
            "the `[once]` at {} was spent before it had a `[for]`, and is spent for none of the items",
            heir.location()
        ));
        self.notes.extend(note.filter(|it| !self.notes.contains(it)));
        has_gained
    }

    /// Under what a saved mark is kept, which `keeper` had.
    pub fn mark_key(&mut self, statement: At<'r>, keeper: Scope) -> Option<Pos> {
        let statement = self.once_holder(statement);
        if self.has_gained_items(statement) {
            return None;
        }
        let scope = statement.successor().once().map_or(keeper, |once| once.scope);
        if scope == keeper || scope.is_for_all() && keeper.is_for_all() {
            let is_plain = statement.successor().once().is_some_and(|once| !once.needs_mark());
            self.rescoped.extend(is_plain.then_some(statement));
            return Some(statement.mark_key(scope));
        }
        // A shared copy holds the `per game` marks of its uses, and of what replaces its statement in one.
        let may_be_per_game = keeper.is_for_all() && statement.instance().role() != Role::Used;
        let uses = self.finder.copies_of(statement.instance().module()).iter();
        let uses = uses.filter(|it| may_be_per_game && it.role() == Role::Used);
        let uses = Vec::from_iter(uses.map(|it| it.at(statement.pos.node)));
        if !uses.iter().any(|it| it.is_removed()) {
            self.rescoped.push(statement);
            self.rescoped_if_run.extend(uses);
        }
        Some(statement.mark_key(keeper))
    }

    /// The child of a `pick` that a saved rank is for.
    pub fn ranked_child(&mut self, taken: At<'r>) -> At<'r> {
        let with_pick = |child: At<'r>| Some((child, child.parent().filter(|it| it.is_pick())?));
        // It may have been wrapped in an `if` since, or extracted behind a call.
        let around = || leading_to(&self.finder, taken.successor()).find_map(with_pick);
        let Some((child, pick)) = with_pick(taken.successor()).or_else(around) else {
            return taken;
        };
        let is_in_order = matches!(
            pick.statement(),
            Statement::Pick { mode: PickMode::Sequence | PickMode::Cycle }
        );
        if is_in_order
            && !child.is_seat()
            && self.picks.last().is_none_or(|last| last.pos != pick.pos)
        {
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

    /// Completes the marks and ranks of a world whose records have been restored.
    pub fn settle_world(&mut self, state: &mut State) {
        self.pass_over_new_children(state);
        for record in self.contents.world.iter().filter(|record| !record.set_aside) {
            // With no outline, a section that was entered and marked for nobody was spent for all.
            let visited = record.visits.0.iter().filter(|_| self.contents.story.is_none());
            let find = |name: &str| self.finder.statement(record.path(), &[SECTION, name].concat());
            let sections = visited.filter_map(|(name, _)| find(&name.0));
            self.rescoped.extend(sections.filter(|&it| is_unmarked_for_people(it, state)));
            let keys = texts(&record.remarks).filter_map(|it| it.strip_prefix(SPENT_BY_ENTRY));
            for key in keys.filter(|key| key.starts_with(SECTION)) {
                let section = self.finder.statement(record.path(), key).into_iter();
                let changed =
                    section.filter(|it| it.own_once().is_none_or(|once| !once.is_lasting()));
                for section in changed {
                    let uses = self
                        .finder
                        .all_detours()
                        .iter()
                        .filter_map(|it| it.take(section.instance()));
                    self.rescoped.extend(uses.map(|it| it.at(section.pos.node)).chain([section]));
                }
            }
        }
        let run = self.rescoped_if_run.drain(..).filter(|&it| has_run(it, state));
        self.rescoped.extend(run);
        self.spend_items_for_all(state, None);
        self.spend_rescoped(state);
    }

    /// As [`Self::settle_world`]. What was spent for good stays so in the talks that are open.
    pub fn settle_talk(&mut self, memory: &mut Memory, state: &mut State) {
        self.spend_rescoped(state);
        self.spend_items_for_all(state, Some(memory));
        let is_per_talk =
            |it: &&At| it.successor().once().is_some_and(|once| once.scope == Scope::Talk);
        let marks = self.rescoped.iter().filter(is_per_talk);
        memory.extend(marks.map(|it| (Slot::Spent(it.mark_key(Scope::Talk)), Val::Bool(true))));
    }

    fn spend_rescoped(&mut self, state: &mut State) {
        for statement in std::mem::take(&mut self.rescoped) {
            let holder = self.once_holder(statement);
            if !self.has_gained_items(holder) {
                self.rescoped.push(holder);
            }
        }
        for &statement in &self.rescoped {
            let Some(once) = statement.successor().once() else { continue };
            let slot = match once.scope {
                Scope::Talk => continue,
                Scope::Playthrough if has_run(statement, state) => continue,
                Scope::Game => Slot::Spent(statement.mark_key(Scope::Game)),
                Scope::Playthrough | Scope::Npc | Scope::Player => {
                    state.has_marks_for_all = true;
                    Slot::SpentForAll(statement.identity().pos)
                }
            };
            state.memory.insert(slot, Val::Bool(true));
        }
    }
}

fn is_unmarked_for_people(statement: At, state: &State) -> bool {
    let people = match statement.own_once().map(|once| once.scope) {
        Some(Scope::Npc) => &state.npcs,
        Some(Scope::Player) => &state.players,
        _ => return false,
    };
    let mark = Slot::Spent(statement.identity().pos);
    people.by_name().into_iter().all(|(_, memory)| !memory.contains_key(&mark))
}

pub(super) fn has_run(statement: At, state: &State) -> bool {
    if statement.is_section() {
        state.visits(statement.visit_index()) > 0
    } else {
        state.is_seen(statement)
    }
}
