//! Where the game is taken to start talks, and with whom, if the project does not say.

use std::collections::BTreeSet;

use chinwag::view::{Expr, Instance, Linked, Pool, Pos, Role, Scope, SymbolKind, Term};
use chinwag::{Cast, Story, Talk, World};
use rustc_hash::{FxHashMap, FxHashSet};

use super::api::Opening;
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
        let has_start = |name| {
            linked
                .instance(module(name))
                .declarations(SymbolKind::Section)
                .any(|it| it.name() == "start")
        };
        let place = |name| linked.find_place(name).ok();
        let default = story.default_start().and_then(place);
        // A pool's member is played by the rows that take from the pool.
        let is_member = |name| {
            let first = place(name).map(|pos| linked.at(pos));
            first.is_some_and(|it| it.pools().next().is_some()) && !has_start(name)
        };
        let mut places: Vec<&str> = story.modules().collect();
        if default.is_some() || !places.iter().all(|&name| is_member(name) || place(name).is_none())
        {
            places.retain(|&name| !is_member(name));
        }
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
    let module = |instance: u32| story.instance(instance).module();
    let author = |way: Pos| story.at(way).redirect().map_or(way, |it| it.pos).instance;
    let ways = survey.ways_in.iter().flat_map(|(&to, ways)| ways.iter().map(move |&it| (it, to)));
    let ways = ways.map(|(way, section)| (author(way), section));
    let (mut shared, mut entered) = (FxHashSet::default(), FxHashSet::default());
    for (from, section) in ways.chain(survey.reader.section_values.iter().copied()) {
        let own = module(section.instance);
        if own != module(from) {
            entered.insert(own);
            shared.extend(story.at(section).section().filter(|it| it.is_start()).map(|_| own));
        }
    }
    let used = story.instances().filter(|instance| instance.role() == Role::Used);
    shared.extend(used.map(Instance::module).filter(|it| !entered.contains(it)));
    shared
}

/// The talks at these places, as a `talk` setting states them. Each module has an npc of its own,
/// which is left out if no script could tell. So is a place at which no talk can start.
pub fn talks_at<'a>(story: &Story, places: impl IntoIterator<Item = &'a str>) -> Vec<String> {
    let (linked, casting) = (story.linked(), Casting::of(story));
    let keeps_per_npc = |module: Instance| {
        module.written().filter_map(|it| it.own_once()).any(|once| once.scope == Scope::Npc)
            || !compared_with(module, is_npc).is_empty()
    };
    let tells_npcs = linked.variables().any(|it| it.scope == Scope::Npc)
        || linked.shared_copies().any(keeps_per_npc);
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
    /// For each pool, the npcs and the players whom its members' modules ask for.
    of_pools: Vec<[Vec<String>; 2]>,
}

impl Casting {
    fn of(story: &Story) -> Self {
        let linked = story.linked();
        let characters = linked.globals().filter(|it| it.kind() == SymbolKind::Character);
        let owners =
            linked.shared_copies().flat_map(Instance::all_expressions).filter_map(|expr| {
                let Term::Read { whose, .. } = expr.term() else { return None };
                speaker_in(whose?)
            });
        let mut by_first_name = FxHashMap::default();
        for person in characters.map(|it| it.name().to_owned()).chain(owners) {
            let first_name = person.split(' ').next().unwrap_or_default().to_lowercase();
            by_first_name.entry(first_name).or_insert(person);
        }
        let asked_for = |pool: Pool| {
            let mut modules: Vec<u32> = pool.members().map(|it| it.pos.instance).collect();
            modules.dedup();
            [is_npc, is_player].map(|is_role| {
                let names =
                    modules.iter().flat_map(|&it| compared_with(linked.instance(it), is_role));
                Vec::from_iter(BTreeSet::from_iter(names))
            })
        };
        let of_pools = linked.pools().map(asked_for).collect();
        Self { world: World::new(story, 0), by_first_name, of_pools }
    }

    /// The npc is a character or other speaker whose name the module bears, as `erek_start` does
    /// that of Erek Stonebreaker, or else the module's name; and anyone whom the module asks for.
    /// One that bears nobody's name also stands for those whom the pools that it draws on ask for.
    fn openings(&self, at: &str) -> Vec<Opening> {
        let linked = self.world.story().linked();
        let Ok(talk) = Talk::start(&self.world, at, Cast::default()) else { return Vec::new() };
        let module = linked.instance(talk.position().instance).shared();
        let name = module.module_name();
        let stem = name.rsplit(['/', ':']).next().unwrap_or(name).to_lowercase();
        let mut words = stem.split(|letter: char| !letter.is_alphanumeric());
        let namesake = words.find_map(|word| self.by_first_name.get(word));
        let pools = BTreeSet::from_iter(module.written().filter_map(|it| Some(it.pool()?.index)));
        let pools = || pools.iter().filter_map(|&pool| self.of_pools.get(pool as usize));
        let candidates = |usual: &str, is_role: fn(Expr) -> bool, of_pools: Vec<&String>| {
            let mut names = compared_with(module, is_role);
            names.extend(of_pools.into_iter().cloned());
            names.push(usual.to_owned());
            names.sort();
            names.dedup();
            names
        };
        let others = pools().filter(|_| namesake.is_none()).flat_map(|it| &it[0]);
        let npcs = candidates(namesake.map_or(name, String::as_str), is_npc, others.collect());
        let players =
            candidates(Cast::default().player, is_player, pools().flat_map(|it| &it[1]).collect());
        let pairs = npcs.iter().flat_map(|npc| players.iter().map(move |player| (npc, player)));
        let opening = |(npc, player): (&String, &String)| Opening {
            at: at.into(),
            npc: npc.clone(),
            player: player.clone(),
        };
        pairs.map(opening).collect()
    }
}

fn is_npc(expr: Expr) -> bool {
    matches!(expr.term(), Term::Npc)
}

fn is_player(expr: Expr) -> bool {
    matches!(expr.term(), Term::Player)
}

fn speaker_in(expr: Expr) -> Option<String> {
    Some(expr.constant()?.as_text()?.to_owned())
}

/// The speakers that a module compares `npc`, or `player`, with.
fn compared_with(module: Instance, is_role: fn(Expr) -> bool) -> Vec<String> {
    let other_side = |expr: Expr| {
        let Term::Binary { left, right, .. } = expr.term() else { return None };
        speaker_in([(left, right), (right, left)].into_iter().find(|it| is_role(it.0))?.1)
    };
    module.all_expressions().filter_map(other_side).collect()
}
