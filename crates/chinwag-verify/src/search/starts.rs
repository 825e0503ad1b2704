//! Where the game is taken to start talks, and with whom, if the project does not say.

use chinwag::format::*;
use chinwag::view::Linked;
use chinwag::{Cast, Story, Talk, World};
use rustc_hash::{FxHashMap, FxHashSet};

use super::api::Opening;
use super::reads::constant;
use super::survey::Survey;

pub(super) struct Starts {
    pub sure: Vec<Opening>,
    /// Where a talk can start, though the scripts suggest that none does.
    pub guessed: Vec<Opening>,
}

impl Starts {
    /// The project's own start is sure, and so is a module that has a `start` which no other
    /// module plays, for it can have no other purpose. Any other module is a guess.
    pub fn of(story: &Story, survey: &Survey) -> Self {
        let (linked, shared) = (story.linked(), shared_modules(story.linked(), survey));
        let module = |name| linked.find_instance(name).unwrap_or(0);
        let is_own = |name| !shared.contains(&module(name));
        let has_start =
            |name| linked.code(module(name)).find_symbol(SymbolKind::Section, "start").is_some();
        let place = |name| linked.find_place(name).ok();
        let default = story.default_start().and_then(place);
        let mut places: Vec<&str> = story.modules().collect();
        if !places.iter().any(|&name| place(name) == default) {
            places.extend(story.default_start());
        }
        // With no such module, those that nothing leads to must do; or else all.
        let tests: [&dyn Fn(_) -> bool; 3] =
            [&|name| place(name) == default || has_start(name) && is_own(name), &is_own, &|_| true];
        let is_sure = tests.into_iter().find(|test| places.iter().any(|&name| test(name)));
        let (sure, guessed): (Vec<_>, Vec<_>) =
            places.iter().partition(|&&name| is_sure.is_some_and(|test| test(name)));
        let casting = Casting::of(story);
        let cast = |places: Vec<&str>| places.iter().flat_map(|at| casting.openings(at)).collect();
        Self { sure: cast(sure), guessed: cast(guessed) }
    }
}

/// The modules at whose start another one enters, or that another uses and never enters.
fn shared_modules(story: &Linked, survey: &Survey) -> FxHashSet<u32> {
    let module = |instance: u32| story.instance_record(instance).module;
    let author = |way: Pos| story.at(way).redirect().map_or(way, |it| it.pos).instance;
    let ways = survey.ways_in.iter().flat_map(|(&to, ways)| ways.iter().map(move |&it| (it, to)));
    let ways = ways.map(|(way, section)| (author(way), section));
    let (mut shared, mut entered) = (FxHashSet::default(), FxHashSet::default());
    for (from, section) in ways.chain(survey.reader.section_values.iter().copied()) {
        let own = module(section.instance);
        if own != module(from) {
            entered.insert(own);
            shared.extend((story.code(own).header().start == section.node).then_some(own));
        }
    }
    let used = story.links.instances.iter().filter(|instance| instance.role() == Role::Used);
    shared.extend(used.map(|instance| instance.module).filter(|it| !entered.contains(it)));
    shared
}

/// The talks at these places, as a `talk` setting states them. Each module has an npc of its own,
/// which is left out if no script could tell. So is a place at which no talk can start.
pub fn talks_at<'a>(story: &Story, places: impl IntoIterator<Item = &'a str>) -> Vec<String> {
    let (linked, casting) = (story.linked(), Casting::of(story));
    let keeps_per_npc = |module| {
        let code = linked.code(module);
        let mut onces = code.details.iter().filter_map(|detail| Once::from_byte(detail.once));
        code.symbols.iter().any(|symbol| symbol.scope() == Scope::Npc)
            || onces.any(|once| once.scope == Scope::Npc)
            || !speakers_in(linked, module, OpCode::Npc).is_empty()
    };
    let tells_npcs = (0..linked.module_count()).any(keeps_per_npc);
    let state = |Opening { mut at, npc, player }| {
        at.extend(tells_npcs.then(|| format!(",npc={npc}")));
        at.extend((player != Cast::default().player).then(|| format!(",player={player}")));
        at
    };
    places.into_iter().flat_map(|at| casting.openings(at)).map(state).collect()
}

struct Casting {
    world: World,
    by_first_name: FxHashMap<String, String>,
}

impl Casting {
    fn of(story: &Story) -> Self {
        let linked = story.linked();
        let globals = linked.links.globals.iter();
        let characters = globals.filter(|&&it| linked.symbol(it).kind() == SymbolKind::Character);
        let owners =
            (0..linked.module_count()).flat_map(|it| speakers_in(linked, it, OpCode::ReadOf));
        let mut by_first_name = FxHashMap::default();
        for person in characters.map(|&it| linked.symbol_name(it).to_owned()).chain(owners) {
            let first_name = person.split(' ').next().unwrap_or_default().to_lowercase();
            by_first_name.entry(first_name).or_insert(person);
        }
        Self { world: World::new(story, 0), by_first_name }
    }

    /// The npc is a character or other speaker whose name the module bears, as `erek_start` does
    /// that of Erek Stonebreaker, or else the module's name; and anyone whom the module asks for.
    fn openings(&self, at: &str) -> Vec<Opening> {
        let linked = self.world.story().linked();
        let Ok(talk) = Talk::start(&self.world, at, Cast::default()) else { return Vec::new() };
        let module = linked.instance_record(talk.position().instance).module;
        let name = linked.module_name(module);
        let stem = name.rsplit(['/', ':']).next().unwrap_or(name).to_lowercase();
        let mut words = stem.split(|letter: char| !letter.is_alphanumeric());
        let namesake = words.find_map(|word| self.by_first_name.get(word));
        let candidates = |usual: &str, role| {
            let mut names = speakers_in(linked, module, role);
            names.push(usual.to_owned());
            names.sort();
            names.dedup();
            names
        };
        let npcs = candidates(namesake.map_or(name, String::as_str), OpCode::Npc);
        let players = candidates(Cast::default().player, OpCode::Player);
        let pairs = npcs.iter().flat_map(|npc| players.iter().map(move |player| (npc, player)));
        pairs
            .map(|(npc, player)| Opening {
                at: at.into(),
                npc: npc.clone(),
                player: player.clone(),
            })
            .collect()
    }
}

/// The speakers that a module compares `npc` or `player` with, or names after `of`.
fn speakers_in(story: &Linked, module: u32, role: OpCode) -> Vec<String> {
    let scope = story.at(Pos { instance: module, node: 0 });
    let is_role = |op: u32| scope.code.ops.at(op).code() == role;
    let named = scope.code.ops.iter().filter_map(|op| match op.code() {
        OpCode::ReadOf if role == OpCode::ReadOf => Some(op.b),
        OpCode::Binary if role != OpCode::ReadOf && is_role(op.a) => Some(op.b),
        OpCode::Binary if role != OpCode::ReadOf && is_role(op.b) => Some(op.a),
        _ => None,
    });
    named.filter_map(|op| Some(constant(scope, op)?.as_text()?.to_owned())).collect()
}
