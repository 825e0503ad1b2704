//! Made-up saves of one story, loaded into another: for the tool that foretells what an update loses.
//!
//! They go through the same capture and load as a player's, so nothing here decides what is kept.

mod locals;
mod talks;
mod turns;
mod values;

use rustc_hash::{FxHashMap, FxHashSet};

use super::marks::most_cooling;
use super::played::Played;
use super::restore::Restorer;
use super::schema::{Contents, Record};
use super::{anchor, capture, records};
use crate::format::ids::Ids;
use crate::run::Runner;
use crate::state::{Context, Cursor, Keeper, Memory, Phase, Slot};
use crate::value::Val;
use crate::view::{At, Once, Pos, Scope, Source, SymbolKind};
use crate::{Call, Cast, Story, World};

pub use crate::format::envelope::is_format_1;
pub use talks::{Next, Rest, Resumed, Stand, Waiting};

/// A playthrough of the old story in which everything has happened.
pub struct Trial {
    world: World,
    /// What a talk in it keeps `per talk`.
    memory: Memory,
    /// The texts that have taken turns.
    varied: Vec<Pos>,
    new: Story,
    is_format_1: bool,
}

/// Something that a save of the old story holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Held {
    /// By its number.
    Variable(u32),
    /// A statement's marks or rank, or a section's visits.
    Mark(Pos),
    /// Some of the items for which a statement's `[once]` is spent.
    Items(Pos),
    /// The turns of a variety in this statement, `reword` or phrase.
    Turns(Pos),
    /// That a branch of one has been shown.
    Branch(Pos),
    /// A parameter of this section.
    Parameter(Pos),
    /// What only the note tells.
    Other,
}

/// What the load made of all that the playthrough holds.
#[derive(Default)]
pub struct Carried {
    /// The new statement that answers to each old one's name.
    pub statements: FxHashMap<Pos, Pos>,
    /// The same for each variable, by number.
    pub variables: Vec<Option<u32>>,
    /// By use, the instances whose state it is given too, since it has taken a shared copy's place.
    pub copied_from: FxHashMap<u32, Vec<u32>>,
    /// The new story's `[once]` statements that are spent, if only for some items.
    pub spent: FxHashSet<Pos>,
    /// The spelled types of the old story's temps and items that have lost some of their values.
    pub narrowed: FxHashSet<String>,
    /// What is not kept, each with a note.
    pub lost: Vec<(Held, String)>,
}

fn keeper(scope: Scope) -> Option<Keeper<'static>> {
    let Cast { npc, player } = Cast::default();
    match scope {
        Scope::Talk => None,
        Scope::Playthrough | Scope::Game => Some(Keeper::World),
        Scope::Npc => Some(Keeper::Npc(npc)),
        Scope::Player => Some(Keeper::Player(player)),
    }
}

impl Trial {
    /// Every variable has a value, and each of `played` has run. With `is_format_1`, saves hold
    /// only what those of that format did.
    pub fn new(old: &Story, played: &[At], new: &Story, is_format_1: bool) -> Self {
        let (world, memory) = (World::new(old, 0), Memory::new());
        let mut trial = Self { world, memory, varied: Vec::new(), new: new.clone(), is_format_1 };
        for variable in old.linked().variables().filter(|it| !it.scope.is_for_all()) {
            let first = trial.world.held(Source::Variable(variable), &Context::nobody());
            let slot = Slot::Variable(variable.index);
            trial.remember(variable.scope, slot, first.unwrap_or(Val::EMPTY));
        }
        let mut items = FxHashMap::default();
        for &statement in played {
            if statement.is_section() {
                trial.world.state.set_visits(statement.visit_index(), 1);
            }
            if statement.is_remembered() {
                trial.world.state.see(statement);
            }
            if let Some((once, each)) = statement.once().zip(statement.each()) {
                let ty = each.item.ty();
                let all =
                    items.entry(ty.to_string()).or_insert_with(|| Val::list(trial.values_of(ty)));
                trial.remember(
                    once.scope,
                    Slot::SpentItems(statement.mark_key(once.scope)),
                    all.clone(),
                );
            } else if let Some(once) = statement.once().filter(|once| once.needs_mark()) {
                let slot = Slot::Spent(statement.mark_key(once.scope));
                trial.remember(once.scope, slot, Val::Bool(true));
            }
            for child in statement.children().filter(|_| statement.is_pick()) {
                trial.world.state.take(statement, child, Some(most_cooling(child)));
            }
        }
        trial.take_turns(played);
        trial
    }

    fn remember(&mut self, scope: Scope, slot: Slot, value: Val) {
        match keeper(scope) {
            Some(keeper) => self.world.state.remember(keeper, slot, value),
            None => drop(self.memory.insert(slot, value)),
        }
    }

    fn contents(&self) -> Contents<'_> {
        let story = (!self.is_format_1).then(|| capture::outline(&self.world));
        let mut world = capture::world(&self.world);
        for record in world.iter_mut().filter(|_| self.is_format_1) {
            record.remarks = Ids::default();
        }
        Contents { world, story, ..Contents::default() }
    }

    /// Loads the playthrough. It looks for each of `old`, and asks of each of `new` whether it is spent.
    pub fn carry(&self, old: &[At], new: &[At]) -> Carried {
        let (contents, of_talk) = (self.contents(), records::of_talk(&self.world, &self.memory));
        let single_of_talk = Vec::from_iter(of_talk.iter().flat_map(|it| self.singles(it)));
        let (story, mut state) = (self.new.linked(), World::new(&self.new, 0).state);
        let mut restorer = Restorer::new(story, &contents);
        let mut carried = Carried::default();

        let unknown = restorer.world(&contents.world, &mut state);
        let mut notes = std::mem::take(&mut restorer.notes);
        for (held, single) in unknown.iter().flat_map(|it| self.singles(it)) {
            restorer.set_aside(vec![single], &state);
            carried.lost.extend(restorer.notes.drain(..).map(|note| (held, note)));
        }
        let mut cursor = Cursor::new(Pos::NONE, Phase::Ended, Cast::default().context());
        cursor.context.memory = restorer.talk_memory(&of_talk, &mut state);
        let has_lost_of_talk = !restorer.notes.is_empty();
        notes.append(&mut restorer.notes);
        for (held, single) in single_of_talk.iter().filter(|_| has_lost_of_talk) {
            restorer.talk_memory(std::slice::from_ref(single), &mut state);
            carried.lost.extend(restorer.notes.drain(..).map(|note| (*held, note)));
        }

        let (finder, former) = (&restorer.finder, self.world.story.linked());
        let heir = |&statement: &At| {
            let found = match statement.is_section() {
                true => finder.section(&former.section_name(statement.pos)),
                false if statement.identity().key().is_empty() => None,
                false => anchor::find(finder, &anchor::name(statement)),
            };
            Some((statement.pos, found?.pos))
        };
        carried.statements.extend(old.iter().filter_map(heir));
        carried.variables.extend(former.variables().map(|variable| {
            let declared = former.declaration_of(variable.index);
            let path = (declared.kind() == SymbolKind::Var).then(|| declared.instance.path());
            let home = path.as_ref().map_or(Some(None), |it| story.find_instance(it).map(Some));
            let in_place = home.and_then(|home| story.find_variable(home, declared.name()));
            let moved = || finder.moved_variable(path.as_deref().unwrap_or(""), declared.name());
            in_place.or_else(moved)
        }));
        for detour in finder.all_detours() {
            for (from, to) in story.instances().filter_map(|it| Some((it, detour.take(it)?))) {
                carried.copied_from.entry(to.index).or_default().push(from.index);
            }
        }
        self.try_values(finder, old, &mut carried);
        self.try_turns(finder, &mut carried);

        let mut no_host = |_: Call| None;
        let mut runner = Runner::new(story, &mut state, &mut cursor, 0, &mut no_host);
        for &statement in new {
            let eval = runner.eval(statement.pos).0;
            let is_spent = |once: Once| {
                let slot = Slot::SpentItems(statement.mark_key(once.scope));
                let items = eval.recall(once.scope, None, slot).and_then(Val::as_list);
                statement.is_each() && items.is_some() || eval.is_spent(statement, once)
            };
            carried.spent.extend(statement.once().is_some_and(is_spent).then_some(statement.pos));
        }
        // A `[once]` that has gained a `[for]` is still found, but is spent for no item.
        for row in old.iter().filter(|it| it.once().is_some() && !it.is_each()) {
            let heir = carried.statements.get(&row.pos).map(|&it| story.at(it));
            let is_fresh =
                |it: At| it.is_each() && it.once().is_some() && !carried.spent.contains(&it.pos);
            carried
                .lost
                .extend(heir.is_some_and(is_fresh).then(|| (Held::Mark(row.pos), String::new())));
        }
        if carried.lost.is_empty() {
            carried.lost.extend(notes.into_iter().map(|note| (Held::Other, note)));
        }
        carried
    }

    /// A record for each thing in a record, so that a note can be laid to its cause.
    fn singles<'a>(&self, whole: &Record<'a>) -> Vec<(Held, Record<'a>)> {
        let (story, empty) = (self.world.story.linked(), whole.emptied());
        let (empty, mut all) = (Record { set_aside: false, ..empty }, Vec::new());
        let instance = whole.module.as_ref().and_then(|path| story.find_instance(&path.0));
        let mut add = |held: Option<Held>, fill: &dyn Fn(&mut Record<'a>)| {
            let mut single = empty.clone();
            fill(&mut single);
            all.push((held.unwrap_or(Held::Other), single));
        };
        let mark = |id: &[u8]| {
            let name = [whole.path(), "@", str::from_utf8(id).ok()?].concat();
            story.find_statement(&name).map(Held::Mark)
        };
        for pair in &whole.variables.0 {
            let held = story.find_variable(instance, &pair.0.0).map(Held::Variable);
            add(held, &|it| it.variables.0.push(pair.clone()));
        }
        let only = |id: &[u8]| {
            let mut ids = Ids::default();
            ids.push(id);
            ids
        };
        for id in whole.seen.ids().iter() {
            add(mark(id), &|it| it.seen = Played::Listed(only(id)));
        }
        for id in whole.spent.ids().iter() {
            add(mark(id), &|it| it.spent = Played::Listed(only(id)));
        }
        for id in whole.marks.iter() {
            add(mark(id), &|it| it.marks.push(id));
        }
        for pair in &whole.spent_items.0 {
            add(mark(pair.0.0.as_bytes()), &|it| it.spent_items.0.push(pair.clone()));
        }
        for pair in &whole.taken.0 {
            add(mark(pair.0.0.as_bytes()), &|it| it.taken.0.push(pair.clone()));
        }
        for pair in &whole.cooling.0 {
            add(mark(pair.0.0.as_bytes()), &|it| it.cooling.0.push(pair.clone()));
        }
        for pair in &whole.visits.0 {
            let section = |it| story.find_declared(it, SymbolKind::Section, &pair.0.0);
            let held = instance.and_then(section).map(|it| Held::Mark(it.statement().pos));
            add(held, &|it| it.visits.0.push(pair.clone()));
        }
        all
    }
}
