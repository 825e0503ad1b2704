//! Turns what a world or talk remembers into a record for each instance and keeper.

use super::marks::has_run;
use super::played::Played;
use super::schema::{Name, Record};
use super::value::saved;
use super::varieties;
use crate::World;
use crate::format::ids::SeenBits;
use crate::order;
use crate::state::{Context, Keeper, Memory, Slot};
use crate::value::Val;
use crate::view::{Instance, Scope, Source, SymbolKind};

/// Something that goes into a record.
#[derive(Clone, Copy)]
enum Item<'a> {
    Remembered(&'a Slot, &'a Val),
    /// A variable of the playthrough, unless it is in the world's memory.
    Lasting(u32),
    /// What has been seen and visited in an instance.
    Progress(u32),
}

/// Which record an item goes into.
#[derive(Clone, Copy, PartialEq)]
struct Address {
    /// The globals have none.
    instance: Option<u32>,
    keeper: u32,
}

pub(super) fn of_world<'a>(world: &'a World, records: &mut Vec<Record<'a>>) {
    let mut all = Items::new(world);
    all.add_memory(Keeper::World, &world.state.memory);
    all.add_whole_story();
    for (name, memory) in world.state.npcs.by_name() {
        all.add_memory(Keeper::Npc(name), memory);
    }
    for (name, memory) in world.state.players.by_name() {
        all.add_memory(Keeper::Player(name), memory);
    }
    all.add_to(records);
}

pub(super) fn of_talk<'a>(world: &'a World, memory: &'a Memory) -> Vec<Record<'a>> {
    let (mut all, mut records) = (Items::new(world), Vec::new());
    all.add_memory(Keeper::World, memory);
    all.add_to(&mut records);
    records
}

struct Items<'a> {
    world: &'a World,
    globals: u32,
    keepers: Vec<Keeper<'a>>,
    items: Vec<(Address, Item<'a>)>,
}

impl<'a> Items<'a> {
    fn new(world: &'a World) -> Self {
        let globals = world.story.linked().variables_of(None).end;
        Self { world, globals, keepers: Vec::new(), items: Vec::new() }
    }

    /// Adds an item for the latest keeper.
    fn push(&mut self, instance: Option<u32>, item: Item<'a>) {
        self.items.push((Address { instance, keeper: self.keepers.len() as u32 - 1 }, item));
    }

    fn add_memory(&mut self, keeper: Keeper<'a>, memory: &'a Memory) {
        self.keepers.push(keeper);
        for (slot, value) in memory {
            let instance = match *slot {
                Slot::Variable(variable) => self.owner(variable),
                Slot::Spent(pos)
                | Slot::SpentForAll(pos)
                | Slot::Taken(pos)
                | Slot::LatestTurn(pos, _)
                | Slot::UsedBranches(pos, _)
                | Slot::Cooling(pos)
                | Slot::SpentItems(pos) => Some(pos.instance),
            };
            self.push(instance, Item::Remembered(slot, value));
        }
    }

    fn owner(&self, variable: u32) -> Option<u32> {
        let story = self.world.story.linked();
        (variable >= self.globals).then(|| story.declaration_of(variable).instance.index)
    }

    /// Every variable of the playthrough is saved, so that an edit to a first value does not
    /// change a game that is under way.
    fn add_whole_story(&mut self) {
        let story = self.world.story.linked();
        let (variables, instances) = (story.variables().len(), story.instances().len());
        self.items.reserve(variables + instances);
        for variable in 0..variables as u32 {
            self.push(self.owner(variable), Item::Lasting(variable));
        }
        for instance in 0..instances as u32 {
            self.push(Some(instance), Item::Progress(instance));
        }
    }

    /// An instance's records lie together, so that saving and loading each read its module once.
    fn add_to(mut self, records: &mut Vec<Record<'a>>) {
        order::sort(&mut self.items, |a, b| a.0.instance.cmp(&b.0.instance));
        let by_record = self.items.chunk_by(|one, next| one.0 == next.0);
        records.reserve(by_record.clone().count());
        let mut last_instance = None;
        for items in by_record {
            let Address { instance, keeper } = items[0].0;
            let mut record = Record::default();
            items.iter().for_each(|&(_, item)| record.add(self.world, item));
            if record.is_empty() {
                continue;
            }
            match self.keepers[keeper as usize] {
                Keeper::World => {}
                Keeper::Npc(name) => record.npc = Some(name.into()),
                Keeper::Player(name) => record.player = Some(name.into()),
            }
            record.module = match records.last().filter(|_| last_instance == Some(instance)) {
                Some(last) => last.module.clone(),
                None => instance.map(|it| Name(self.world.story.linked().instance(it).path())),
            };
            last_instance = Some(instance);
            records.push(record);
        }
    }
}

impl<'a> Record<'a> {
    #[inline]
    fn add(&mut self, world: &'a World, item: Item) {
        let story = world.story.linked();
        let mut add_variable = |variable, value: &Val| {
            let name = story.declaration_of(variable).name();
            self.variables.0.push((name.into(), saved(world, value)));
        };
        match item {
            Item::Remembered(&Slot::Variable(variable), value) => add_variable(variable, value),
            Item::Remembered(&Slot::Spent(pos), _) => {
                self.marks.push(story.at(pos).id().as_bytes())
            }
            Item::Remembered(&Slot::SpentForAll(pos), _) => {
                self.spent_for_all.push(story.at(pos).id().as_bytes())
            }
            Item::Remembered(&Slot::Taken(pos), rank) => {
                let child = story.at(pos);
                if rank.to_bits() > 0 || !child.is_seat() {
                    self.taken.0.push((child.key().into(), rank.to_bits() as u32));
                }
            }
            Item::Remembered(&Slot::Cooling(pos), runs) => {
                if runs.to_bits() > 0 {
                    self.cooling.0.push((story.at(pos).key().into(), runs.to_bits() as u32));
                }
            }
            Item::Remembered(&Slot::SpentItems(pos), items) => {
                self.spent_items.0.push((story.at(pos).id().into(), saved(world, items)))
            }
            Item::Remembered(&Slot::LatestTurn(pos, _), _) => {
                let holder = story.at(pos);
                if self.varieties.0.last().is_none_or(|last| last.0.0 != holder.id()) {
                    let saved = varieties::capture(holder, &world.state);
                    self.varieties.0.push((holder.id().into(), saved));
                }
            }
            Item::Remembered(Slot::UsedBranches(..), _) => {}
            Item::Lasting(variable) => {
                if let Some(value) = lasting_value(world, variable) {
                    add_variable(variable, &value);
                }
            }
            Item::Progress(instance) => self.add_progress(world, story.instance(instance)),
        }
    }

    fn add_progress(&mut self, world: &'a World, instance: Instance<'a>) {
        let Some(module) = instance.story.module(instance.module()) else { return };
        let words = world.state.seen.get(instance.seen_words()).unwrap_or_default();
        [self.seen, self.spent] =
            [false, true].map(|spent| Played::Bits(SeenBits { module, words, spent }));
        let remarks = instance.story.census().remarks.get(instance.module() as usize);
        for (node, remark) in remarks.into_iter().flatten() {
            let row = instance.at(*node);
            let can_run = !row.is_section() || instance.plays_sections();
            if can_run && has_run(row, &world.state) || world.state.rank(row) > 0 {
                self.remarks.push(remark.as_bytes());
            }
        }
        if !instance.plays_sections() {
            return;
        }
        let (sections, index_of) =
            (instance.declarations(SymbolKind::Section), instance.visit_indices());
        self.visits.0.reserve_exact(sections.len());
        for section in sections {
            let visits = world.state.visits(index_of(section.index));
            if visits > 0 {
                self.visits.0.push((section.name().into(), visits));
            }
        }
    }
}

#[inline]
fn lasting_value(world: &World, index: u32) -> Option<Val> {
    let variable = world.story.linked().variable(index);
    if variable.is_cell() {
        return Some(Val::from_bits(variable.ty, world.state.cell(index)));
    }
    let is_untouched = variable.scope == Scope::Playthrough
        && !world.state.memory.contains_key(&Slot::Variable(index));
    is_untouched
        .then(|| world.held(Source::Variable(variable), &Context::nobody()).unwrap_or(Val::EMPTY))
}
