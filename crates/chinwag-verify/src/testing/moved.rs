//! Finds what a test names, after it has been cut from one module and pasted into another.
//!
//! The test is itself the evidence: a name is taken only if the row that has it then fits. A test
//! that passes as it is written never comes here.

use std::cell::{LazyCell, RefCell};

use chinwag::Story;
use chinwag::view::{Instance, Linked, Role, Source, forms};
use chinwag_syntax::SourceFile;
use rustc_hash::{FxHashMap, FxHashSet};

use super::coverage::Coverage;
use super::file::{Row, Test};
use super::playthrough::MenuChoice;
use super::respell::{Named, respelled};
use super::run::{Edit, Outcome};

/// A name in a test, and the first row that has it.
struct Mention {
    row: usize,
    kind: Named,
    name: String,
}

impl Test {
    /// This test with the names that fit the story best, row for row, if any of them is new.
    pub(super) fn followed(&self, story: &Story) -> Option<Self> {
        let mentions = self.mentions();
        let played = LazyCell::new(|| played_copies(story.linked(), &mentions));
        let search = Search { story: story.linked(), mentions: &mentions };
        let doubts =
            mentions.iter().map(|it| (it, search.heirs(it, &|root| played.contains(&root))));
        let doubts = Vec::from_iter(doubts.filter(|it| !it.1.is_empty()));
        let mut names: FxHashMap<_, _> =
            doubts.iter().map(|(it, heirs)| ((it.kind, &*it.name), &*heirs[0])).collect();
        let with = |names: &FxHashMap<(Named, &str), &str>| {
            let text = self.respelled(&|kind, old| {
                names.get(&(kind, old)).filter(|new| **new != old).map(|new| new.to_string())
            });
            Self::parse(&SourceFile::new(self.file.path.as_str(), text)).ok()
        };
        for (mention, heirs) in &doubts {
            let (key, mut fitting) = ((mention.kind, &*mention.name), Vec::new());
            for name in heirs.iter().chain([&mention.name]) {
                names.insert(key, name);
                let outcome = with(&names)?.play(story, &mut Coverage::default(), false);
                if self.fits(mention, &outcome) {
                    fitting.push((closeness(&outcome), &**name));
                }
            }
            let best = fitting.iter().map(|it| it.0).max();
            fitting.retain(|it| Some(it.0) == best);
            let is_as_good = fitting.iter().any(|it| it.1 == mention.name);
            names.insert(key, fitting.first().filter(|_| !is_as_good).map_or(key.1, |it| it.1));
        }
        names.iter().any(|(old, new)| old.1 != *new).then(|| with(&names))?
    }

    fn mentions(&self) -> Vec<Mention> {
        let found = RefCell::new(Vec::new());
        for (index, row) in self.rows.iter().enumerate() {
            respelled(self.text(index).trim_start_matches('\u{feff}'), row, &|kind, name| {
                found.borrow_mut().push(Mention { row: index, kind, name: name.into() });
                None
            });
        }
        let (mut found, mut known) = (found.into_inner(), FxHashSet::default());
        found.retain(|it| known.insert((it.kind, it.name.clone())));
        found
    }

    /// Whether the row with a name played as it is written; or for a `talk`, the row after it.
    fn fits(&self, mention: &Mention, outcome: &Outcome) -> bool {
        let first = mention.row + usize::from(mention.kind == Named::Place);
        let row = (first..self.rows.len()).find(|&row| !matches!(self.rows[row], Row::Idle));
        row.is_some_and(|row| {
            outcome.edits.contains(&Edit::Keep(row))
                && outcome.misfit.as_ref().is_none_or(|misfit| misfit.row > row)
        })
    }
}

fn closeness(outcome: &Outcome) -> (usize, bool) {
    let kept = outcome.edits.iter().filter(|it| matches!(it, Edit::Keep(_)));
    (kept.count(), outcome.has_passed())
}

struct Search<'s> {
    story: &'s Linked<'s>,
    mentions: &'s [Mention],
}

impl<'s> Search<'s> {
    /// What a name may have become, the likeliest first.
    fn heirs(&self, mention: &Mention, is_played: &dyn Fn(u32) -> bool) -> Vec<String> {
        let (story, name) = (self.story, &*mention.name);
        let is_place = |name: &str| story.find_place(name).is_ok();
        match mention.kind {
            Named::Place if is_place(name) => Vec::new(),
            Named::Place => self.places(name),
            Named::Variable => match story.find_value(name) {
                Ok(Source::Variable(it)) => self.in_uses(&story.variable_name(it.index), is_played),
                Ok(_) => Vec::new(),
                Err(_) => self.variables(name),
            },
            Named::Value if name.contains('.') && !name.contains(' ') => {
                let Ok(section) = story.find_place(name).map(|pos| story.section_name(pos)) else {
                    let (path, last) = name.rsplit_once('.').unwrap_or_default();
                    return self.nearest(path, self.homes(&format!(".{last}"), is_place));
                };
                let mut heirs = self.in_uses(&section, is_played);
                heirs.extend(Some(section).filter(|it| it != name));
                heirs
            }
            Named::Speaker | Named::Value => {
                Vec::from_iter(story.renamed_character(name).map(Into::into))
            }
            Named::Choice | Named::Call => Vec::new(),
        }
    }

    fn copies(&self) -> impl Iterator<Item = Instance<'s>> + use<'s> {
        self.story.instances().filter(|it| it.plays_sections())
    }

    /// Each instance whose path makes a known name with `tail`, and that name.
    fn homes(&self, tail: &str, knows: impl Fn(&str) -> bool) -> Vec<(Instance<'s>, String)> {
        let names = self.copies().map(|it| (it, [&it.path(), tail].concat()));
        names.filter(|it| knows(&it.1)).collect()
    }

    /// The modules to which the choices that the test picks in an instance have gone.
    fn roads(&self, path: &str) -> FxHashSet<u32> {
        let is_statement = |name: &str| self.story.find_statement(name).is_some();
        let picks = self.mentions.iter().filter(|it| it.kind == Named::Choice);
        let tails =
            picks.filter_map(|it| it.name.strip_prefix(path).filter(|_| !is_statement(&it.name)));
        let homes =
            tails.filter(|it| it.starts_with('@')).flat_map(|it| self.homes(it, is_statement));
        homes.map(|it| it.0.module()).collect()
    }

    /// Of the homes in one module, or in those that roads lead to, the ones most like `path`.
    fn nearest(&self, path: &str, mut homes: Vec<(Instance, String)>) -> Vec<String> {
        if homes.iter().any(|it| it.0.module() != homes[0].0.module()) {
            let roads = self.roads(path);
            homes.retain(|it| roads.contains(&it.0.module()));
        }
        let likeness = |home: Instance| {
            home.path().split('.').filter(|it| path.split('.').any(|own| own == *it)).count()
        };
        let most = homes.iter().map(|it| likeness(it.0)).max();
        homes.into_iter().filter(|it| Some(likeness(it.0)) == most).map(|it| it.1).collect()
    }

    fn variables(&self, name: &str) -> Vec<String> {
        let knows = |name: &str| self.story.find_value(name).is_ok();
        let (path, last) = name.rsplit_once('.').unwrap_or(("", name));
        let mut heirs = self.nearest(path, self.homes(&format!(".{last}"), knows));
        heirs.extend(knows(last).then(|| last.into()));
        heirs
    }

    /// The start of a module may have become that of another, or any section there.
    fn places(&self, name: &str) -> Vec<String> {
        let knows = |name: &str| self.story.find_place(name).is_ok();
        let (path, tail) = match name.rfind('@').or(name.rfind('.')) {
            Some(at) => (&name[..at], name[at..].to_owned()),
            None => (name, format!(".{}", name.rsplit('/').next().unwrap_or(name))),
        };
        let mut heirs = Vec::from_iter(self.homes(&tail, knows).into_iter().map(|it| it.1));
        if path == name || tail == ".start" {
            let roads = self.roads(path);
            let shared = self.story.shared_copies().filter(|it| it.plays_sections());
            for module in shared.filter(|it| roads.is_empty() || roads.contains(&it.module())) {
                let roots =
                    module.roots().into_iter().filter(|it| !roads.is_empty() && it.is_section());
                heirs.push(module.path().into());
                heirs.extend(roots.map(|it| self.story.section_name(it.pos)));
            }
        }
        heirs
    }

    /// A member of a shared copy that nothing plays any more, in each use that may stand for it.
    fn in_uses(&self, name: &str, is_played: &dyn Fn(u32) -> bool) -> Vec<String> {
        let Some((path, last)) = name.rsplit_once('.') else { return Vec::new() };
        let Some(old) = self.story.find_instance(path).map(|it| self.story.instance(it)) else {
            return Vec::new();
        };
        let uses = self.copies().filter(|&new| stands_for(new, old) && !is_played(root(old).index));
        uses.map(|it| format!("{}.{last}", it.path())).collect()
    }
}

fn root(instance: Instance) -> Instance {
    instance.lineage().last().unwrap_or(instance)
}

/// Whether `new` is what `old` would be if its shared copy had become a use.
fn stands_for(new: Instance, old: Instance) -> bool {
    let is_use = |it: Instance| it.module() == root(old).module() && it.role() != Role::Shared;
    new.module() == old.module() && new.lineage().any(is_use)
}

/// The shared copies that another module names, or in which the test starts a talk.
fn played_copies<'s>(story: &'s Linked<'s>, mentions: &[Mention]) -> FxHashSet<u32> {
    let talks = mentions.iter().filter(|it| it.kind == Named::Place);
    let starts = talks.filter_map(|it| Some(story.at(story.find_place(&it.name).ok()?).instance()));
    let named = story.instances().flat_map(|user| {
        let homes = user.imports().filter(|it| !it.kind().is_some_and(|kind| kind.is_global()));
        let homes = homes.filter_map(|it| {
            it.declared().map(|it| it.instance).or_else(|| Some(it.target()?.instance()))
        });
        homes.filter(move |&home| root(home).index != root(user).index)
    });
    starts.chain(named).map(|it| root(it).index).collect()
}

/// Whether a choice is the one that a pick knew under another name.
pub(super) fn is_heir(story: &Story, name: &str, text: &str, choice: &MenuChoice) -> bool {
    let linked = story.linked();
    let [(old, turn), (new, its_turn)] =
        [name, &choice.name].map(|it| it.split_at(it.rfind('*').unwrap_or(it.len())));
    let ids = old.rsplit_once('@').zip(new.rsplit_once('@'));
    let id = ids.filter(|(old, new)| forms::same(old.1, new.1)).map(|(old, _)| old.1);
    let is_unique = |id: &str| {
        let homes = story.modules().filter_map(|it| linked.find_statement(&format!("{it}@{id}")));
        homes.count() == 1
    };
    turn == its_turn
        && match linked.find_statement(old) {
            Some(pos) => {
                let [was, is] = [pos, choice.pos].map(|it| linked.at(it).instance());
                pos == choice.pos || pos.node == choice.pos.node && stands_for(is, was)
            }
            None => id.is_some_and(|id| forms::same(text, &choice.text) || is_unique(id)),
        }
}
