//! Finds what a save names, wherever in the story it has been moved.
//!
//! A name is an instance's path and a key. If that instance no longer has the key, it is looked for
//! in the other modules. It is taken only on evidence, since a wrong find would be silent and a
//! miss has a note.

use std::borrow::Cow;
use std::cell::{OnceCell, RefCell};
use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::former::Former;
use super::routes::Routes;
use super::schema::{Contents, Saved};
use crate::value::Val;
use crate::view::census::{Homes, SECTION, VARIABLE};
use crate::view::{At, Declared, Instance, Linked, Pos, Role, SymbolKind, Type, Variable};

/// Uses nest no deeper in a real story, and a forged path may.
const LONGEST_PATH: usize = 1000;

pub(super) struct Finder<'r> {
    pub story: &'r Linked<'r>,
    contents: &'r Contents<'r>,
    // A save that fits its story needs none of these.
    former: OnceCell<Former<'r>>,
    homes: OnceCell<Homes>,
    routes: OnceCell<Routes<'r>>,
    copies: OnceCell<FxHashMap<u32, Vec<Instance<'r>>>>,
    companies: RefCell<FxHashMap<String, Rc<Company>>>,
    chosen: RefCell<FxHashMap<(String, u32, u32), Option<Instance<'r>>>>,
    /// For the talk that is being loaded, the shared copies that have become uses.
    pub detours: Vec<(String, String)>,
}

/// Where the keys of one instance have gone, of those that can have gone to only one place.
#[derive(Default)]
struct Company {
    /// How many went to each module.
    modules: FxHashMap<u32, usize>,
    /// The sections that they are in, as the modules' shared copies have them.
    roots: FxHashSet<Pos>,
}

/// The name of the mod that a module or instance belongs to.
fn origin(path: &str) -> Option<&str> {
    path.rsplit('|').next()?.split_once(':').map(|(origin, _)| origin)
}

/// What has a key in an instance: a statement, or the declaration of a section or variable.
enum Keyed<'r> {
    Statement(At<'r>),
    Variable(Declared<'r>),
}

fn keyed<'r>(instance: Instance<'r>, key: &str) -> Option<Keyed<'r>> {
    let declared = |kind, name| instance.story.find_declared(instance.index, kind, name);
    if let Some(name) = key.strip_prefix(VARIABLE) {
        return declared(SymbolKind::Var, name).map(Keyed::Variable);
    }
    let section = key.strip_prefix(SECTION).and_then(|name| declared(SymbolKind::Section, name));
    let by_id = || instance.story.module(instance.module())?.find_id(key.as_bytes());
    let found = section.map(Declared::statement).or_else(|| by_id().map(|node| instance.at(node)));
    found.map(Keyed::Statement)
}

/// The section that holds what has a key.
fn root_of(instance: Instance, key: &str) -> Option<Pos> {
    if let Keyed::Statement(found) = keyed(instance, key)? {
        Some(found.written_root().pos)
    } else {
        None
    }
}

fn only<T>(mut items: impl Iterator<Item = T>) -> Option<T> {
    items.next().filter(|_| items.next().is_none())
}

impl<'r> Finder<'r> {
    pub fn new(story: &'r Linked<'r>, contents: &'r Contents<'r>) -> Self {
        let (former, homes, routes, copies, companies, chosen, detours) = Default::default();
        Self { story, contents, former, homes, routes, copies, companies, chosen, detours }
    }

    pub fn former(&self) -> &Former<'r> {
        self.former.get_or_init(|| Former::of(self.contents))
    }

    pub fn routes(&self) -> &Routes<'r> {
        self.routes.get_or_init(|| Routes::of(self.story))
    }

    /// A saved value as one of a type; or else what would fit.
    pub fn value(&self, saved: &Saved, ty: Type) -> Result<Val, String> {
        let found = match saved {
            Saved::Phrase { phrase, .. } => {
                self.named(phrase).filter(|it| it.is_phrase()).map(|it| Val::Phrase(it.pos))
            }
            Saved::Text(name) if ty == Type::Section => match self.section(&name.0) {
                Some(section) if section.is_plain_section() => {
                    return Ok(Val::Section(section.pos));
                }
                _ => None,
            },
            Saved::Text(name) => match ty {
                Type::Speaker => self.story.renamed_character(&name.0).map(Val::text),
                Type::Enum(of) => self.story.renamed_variant(of, &name.0).map(Val::text),
                _ => None,
            },
            _ => None,
        };
        self.story.admit(found.unwrap_or_else(|| saved.plain().into()), ty)
    }

    /// A saved speaker, under the name that the character has now.
    pub fn speaker(&self, name: &str) -> Val {
        Val::text(self.story.renamed_character(name).unwrap_or(name))
    }

    /// The statement, section or phrase that was saved as `path@key`.
    pub fn named(&self, name: &str) -> Option<At<'r>> {
        name.rsplit_once('@').and_then(|(path, key)| self.statement(path, key))
    }

    /// The section that was saved as `path.name`.
    pub fn section(&self, name: &str) -> Option<At<'r>> {
        let (path, name) = name.rsplit_once('.')?;
        self.statement(path, &[SECTION, name].concat()).filter(|found| found.is_section())
    }

    /// The path that a talk's saved path has become.
    pub fn detoured<'p>(&self, path: &'p str) -> Cow<'p, str> {
        let detour = self.detours.iter().find_map(|(shared, used)| {
            let rest = path.strip_prefix(shared)?;
            (rest.is_empty() || rest.starts_with(['.', '|'])).then(|| [used, rest].concat())
        });
        detour.map_or(path.into(), Cow::from)
    }

    pub fn statement(&self, path: &str, key: &str) -> Option<At<'r>> {
        let path = &*self.detoured(path);
        let found = self.present(path).and_then(|instance| keyed(instance, key));
        if let Keyed::Statement(found) = found.or_else(|| self.moved(path, key))? {
            Some(found)
        } else {
            None
        }
    }

    /// The variable that takes the place of one that is no longer where it was. A global has no path.
    pub fn moved_variable(&self, path: &str, name: &str) -> Option<Variable> {
        let (story, key) = (self.story, [VARIABLE, name].concat());
        let is_new = |path: &str| !self.former().mentions(path, &key);
        let as_global = || {
            let was_apart = !self.former().is_shared(&key) || self.present(path).is_some();
            let found = story.find_variable(None, name).filter(|_| is_new("") && was_apart);
            // One that is kept for each npc may have been there, and had no value to save.
            found.filter(|&it| {
                story.variable(it).scope.is_for_all() || !self.former().is_shared(&key)
            })
        };
        let number = match self.moved(path, &key) {
            Some(Keyed::Variable(declared)) if declared.kind() == SymbolKind::Global => {
                story.find_variable(None, declared.name())
            }
            Some(Keyed::Variable(declared)) if is_new(&declared.instance.path()) => {
                story.find_variable(Some(declared.instance.index), declared.name())
            }
            _ => as_global().filter(|_| !path.is_empty()),
        };
        number.map(|number| story.variable(number))
    }

    /// The instance of that path, unless it is gone or can no longer play.
    pub fn present(&self, path: &str) -> Option<Instance<'r>> {
        let found = self.story.find_instance(path).map(|index| self.story.instance(index));
        found.filter(|instance| instance.role() != Role::Dormant)
    }

    /// The instance of that path, or else the one that has most of what it had.
    pub fn heir(&self, path: &str) -> Option<Instance<'r>> {
        self.present(path).or_else(|| {
            let company = self.company(path);
            let most = company.modules.iter().max_by_key(|&(&module, &count)| (count, module));
            let module = self.own_module(path).or(most.map(|(&module, _)| module))?;
            self.choose_instance(path, module, None)
        })
    }

    /// The module that an instance played, if the story still has it.
    fn own_module(&self, path: &str) -> Option<u32> {
        self.story.find_module(self.former().module_of(path).unwrap_or(path))
    }

    fn moved(&self, path: &str, key: &str) -> Option<Keyed<'r>> {
        if let Some(declared) = self.stated_heir(path, key) {
            let instance = match declared.kind() {
                SymbolKind::Global => return Some(Keyed::Variable(declared)),
                SymbolKind::Section => self.choose_instance(
                    path,
                    declared.instance.index,
                    Some(declared.statement().pos),
                ),
                _ => self.choose_instance(path, declared.instance.index, None),
            };
            let declared = instance?.declaration(declared.index);
            let is_section = declared.kind() == SymbolKind::Section;
            return Some(if is_section {
                Keyed::Statement(declared.statement())
            } else {
                Keyed::Variable(declared)
            });
        }
        let module = self.new_home(path, key)?;
        keyed(self.choose_instance(path, module.index, root_of(module, key))?, key)
    }

    /// The section or variable whose `[was]` names this one of another module.
    fn stated_heir(&self, path: &str, key: &str) -> Option<Declared<'r>> {
        let section = key.strip_prefix(SECTION).map(|name| (SymbolKind::Section, name));
        let (kind, name) =
            section.or(key.strip_prefix(VARIABLE).map(|it| (SymbolKind::Var, it)))?;
        self.story.find_moved(self.former().module_of(path).unwrap_or(path), kind, name)
    }

    /// The shared copies of the modules that have a key now, and are not known to have had it.
    fn candidates(&self, path: &str, key: &str) -> Vec<Instance<'r>> {
        let homes = self.homes.get_or_init(|| self.story.homes()).of(key);
        let own = self.own_module(path).filter(|_| self.present(path).is_none());
        let fits = |module: &Instance| {
            let name = module.module_name();
            origin(name) == origin(path)
                && keyed(*module, key).is_some()
                && (own == Some(module.index) || !self.former().mentions(name, key))
        };
        homes.iter().map(|&module| self.story.instance(module)).filter(fits).collect()
    }

    /// The one module to which a key can have gone, if it stood in no other.
    fn sure_home(&self, path: &str, key: &str) -> Option<Instance<'r>> {
        let former = self.former();
        if former.is_shared(key) {
            return None;
        }
        // With no outline, the same id may always have been in a module that was never played.
        let is_tied = |module: &Instance| {
            let names_it =
                |it: Instance| it.links().iter().any(|link| link.1.index == module.index);
            self.present(path).is_none_or(names_it) || looks_stamped(key)
        };
        only(self.candidates(path, key).into_iter()).filter(|it| former.is_outlined || is_tied(it))
    }

    fn new_home(&self, path: &str, key: &str) -> Option<Instance<'r>> {
        let own = self.own_module(path).map(|module| self.story.instance(module));
        if let Some(home) =
            own.filter(|&own| keyed(own, key).is_some()).or(self.sure_home(path, key))
        {
            return Some(home);
        }
        // A key that several modules have is taken to have gone with its neighbours.
        let (company, candidates) = (self.company(path), self.candidates(path, key));
        let is_new = |module: &Instance| !self.former().had_module(module.module_name());
        let by = |fits: &dyn Fn(&Instance) -> bool| only(candidates.iter().copied().filter(fits));
        let former_module = self.former().module_of(path).unwrap_or(path);
        let is_stated = |root: Pos| {
            let mut was =
                self.story.at(root).section().into_iter().flat_map(|it| it.former_names());
            was.any(|name| {
                name.rsplit_once('.').is_some_and(|(module, _)| former_module.ends_with(module))
            })
        };
        let is_tied = |module: &Instance| {
            self.present(path)
                .is_none_or(|it| it.links().iter().any(|link| link.1.index == module.index))
        };
        by(&|&module| root_of(module, key).is_some_and(is_stated))
            .or_else(|| {
                by(&|&it| root_of(it, key).is_some_and(|root| company.roots.contains(&root)))
            })
            .or_else(|| by(&|module| is_new(module) && company.modules.contains_key(&module.index)))
            .or_else(|| {
                by(&|module| self.former().is_outlined && is_new(module) && is_tied(module))
            })
            .or_else(|| {
                by(&|it| key.starts_with(VARIABLE) && company.modules.contains_key(&it.index))
            })
    }

    fn company(&self, path: &str) -> Rc<Company> {
        if let Some(known) = self.companies.borrow().get(path) {
            return known.clone();
        }
        let (mut company, present) = (Company::default(), self.present(path));
        for key in self.former().keys_of(path) {
            let has_stayed = present.is_some_and(|instance| keyed(instance, key).is_some());
            if let Some(home) = self.sure_home(path, key).filter(|_| !has_stayed) {
                *company.modules.entry(home.index).or_default() += 1;
                company.roots.extend(root_of(home, key));
            }
        }
        self.companies.borrow_mut().entry(path.into()).or_insert(company.into()).clone()
    }

    /// The instances of a module that can play.
    pub fn copies_of(&self, module: u32) -> &[Instance<'r>] {
        let all = self.copies.get_or_init(|| {
            let mut copies = FxHashMap::<_, Vec<_>>::default();
            let playing = self.story.instances().filter(|it| it.role() != Role::Dormant);
            playing
                .for_each(|instance| copies.entry(instance.module()).or_default().push(instance));
            copies
        });
        all.get(&module).map_or(&[], Vec::as_slice)
    }

    /// The instance of a module that has what moved there from `path`, into the section `root`.
    fn choose_instance(&self, path: &str, module: u32, root: Option<Pos>) -> Option<Instance<'r>> {
        let key = (path.to_owned(), module, root.map_or(u32::MAX, |root| root.node));
        if let Some(&known) = self.chosen.borrow().get(&key) {
            return known;
        }
        // Noted first, since modules that name each other lead back here.
        self.chosen.borrow_mut().insert(key.clone(), None);
        let chosen = (path.len() < LONGEST_PATH).then(|| self.weigh_instances(path, module, root));
        self.chosen.borrow_mut().insert(key, chosen.flatten());
        chosen.flatten()
    }

    fn weigh_instances(&self, path: &str, module: u32, root: Option<Pos>) -> Option<Instance<'r>> {
        let (former, present) = (self.former(), self.present(path));
        let parent = former.parent_of(path).and_then(|parent| self.heir(parent));
        let copies = self.copies_of(module).iter().copied();
        if path.contains('|') {
            let patched = parent?.index;
            return only(copies.filter(|it| {
                it.role() == Role::Layer && it.parent().is_some_and(|it| it.index == patched)
            }));
        }
        let namers = former.namings.iter().filter(|naming| naming.1 == path);
        let namers = namers.filter_map(|naming| self.heir(naming.0));
        let starts = match present.or(parent) {
            Some(start) => vec![start],
            None => namers.collect(),
        };
        let mut copies = Vec::from_iter(copies.filter(|it| it.plays_sections()));
        // Its module is as it was, so it was a use that is gone. Another that was there all along
        // must not take its state.
        let is_whole = present.is_none() && self.own_module(path) == Some(module);
        if is_whole || former.parent_of(path).is_some() && present.is_none() && !former.is_outlined
        {
            let is_start = |it: &Instance| starts.iter().any(|start| start.index == it.index);
            copies.retain(|copy| {
                is_start(copy) || self.is_new_way(*copy, former.parent_of(path), &starts)
            });
        }
        let alias = |copy: &&Instance| {
            copy.made_by().is_some_and(|it| path.rsplit('.').next() == Some(it.name()))
        };
        let below = |copy: &&Instance| {
            copy.lineage().any(|above| starts.iter().any(|it| it.index == above.index))
        };
        let named_alike = only(copies.iter().filter(below).filter(alias)).filter(|_| is_whole);
        let reached = || {
            let is_it = |found: At| {
                copies.iter().any(|copy| copy.index == found.pos.instance)
                    && root.is_none_or(|root| root.node == found.pos.node)
            };
            self.routes().nearest(&starts, is_it).map(At::instance)
        };
        let around = || {
            starts
                .iter()
                .flat_map(|it| it.lineage())
                .find(|it| copies.iter().any(|copy| copy.index == it.index))
        };
        let shared = || copies.iter().find(|copy| copy.role() == Role::Shared);
        let lone = only(copies.iter()).filter(|_| !is_whole || former.is_outlined);
        (named_alike.or(lone).copied().or_else(around).or_else(reached))
            .or_else(|| only(copies.iter().filter(below)).or_else(shared).copied())
    }

    /// Whether an instance, or for a shared copy the way to it from `starts`, has come since.
    fn is_new_way(&self, copy: Instance, former_user: Option<&str>, starts: &[Instance]) -> bool {
        let former = self.former();
        if copy.role() == Role::Shared {
            let user = former_user.and_then(|user| former.module_of(user));
            let was_named =
                user.is_some_and(|user| former.namings.contains(&(user, copy.module_name())));
            let is_it =
                |(alias, module): &(&str, Instance)| alias.is_empty() && module.index == copy.index;
            return !was_named && starts.iter().any(|start| start.links().iter().any(is_it));
        }
        let was_there = |it: Instance| match it.made_by() {
            Some(used) => former.had_use(used.instance.module_name(), used.name()),
            None => former.had_module(it.module_name()),
        };
        let is_below = |start: &Instance| copy.lineage().any(|above| above.index == start.index);
        let is_near = starts.is_empty() || starts.iter().any(is_below);
        is_near && !former.knows(&copy.path()) && !copy.lineage().all(was_there)
    }

    /// Each shared copy that a module no longer names, with the use that has taken its place there.
    pub fn shared_copies_now_used(&self) -> Vec<(&'r str, Instance<'r>)> {
        let (story, mut found) = (self.story, Vec::new());
        let ties = self.contents.story.as_ref().map(|outline| outline.ties.packed());
        if ties.is_none_or(|ties| ties == story.census().ties.packed()) {
            return found;
        }
        for &(user, named) in &self.former().namings {
            let heirs = self.present(named).or_else(|| self.heir(named)).zip(self.heir(user));
            let Some((shared, heir)) = heirs.filter(|it| it.0.role() == Role::Shared) else {
                continue;
            };
            let links = heir.links();
            let to_it =
                || links.iter().filter(|link| link.1.index == shared.index).map(|link| link.0);
            let is_new = |alias: &&str| !self.former().had_use(user, alias);
            let Some(alias) = only(to_it().filter(is_new)).filter(|alias| !alias.is_empty()) else {
                continue;
            };
            for user in self.copies_of(heir.module()).iter().filter(|it| it.plays_sections()) {
                let used =
                    story.find_declared(user.index, SymbolKind::Use, alias).map(Declared::used);
                found.extend(used.map(|used| (named, used)));
            }
        }
        found
    }
}

/// Whether an id has the form that `chinwag fmt` gives, and so is unlikely to be in two modules by chance.
fn looks_stamped(key: &str) -> bool {
    let stem = key.trim_start_matches('>').split('_').next().unwrap_or(key);
    stem.len() == 8 && stem.bytes().all(|it| it.is_ascii_alphanumeric() && !b"aeiouy".contains(&it))
}
