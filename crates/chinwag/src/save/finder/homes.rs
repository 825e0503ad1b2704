//! Which module a saved key has gone to.

use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Finder, Keyed, MOST_ROWS, only};
use crate::format::stamps::is_stamp;
use crate::save::routes::with_block;
use crate::view::census::{SECTION, VARIABLE};
use crate::view::{At, Declared, Instance, Pos, SymbolKind, fingerprint};

/// Where the keys of one instance have gone, of those that can have gone to only one place.
#[derive(Default)]
pub(super) struct Company {
    /// How many went to each module.
    pub modules: FxHashMap<u32, usize>,
    /// The sections that they are in, as the modules' shared copies have them.
    roots: FxHashSet<Pos>,
    /// The modules in which one of them can be no twin.
    pub sure: FxHashSet<u32>,
}

/// The name of the mod that a module or instance belongs to.
fn origin(path: &str) -> Option<&str> {
    path.rsplit('|').next()?.split_once(':').map(|(origin, _)| origin)
}

/// The modules that a section's `[was]` names.
fn former_modules<'r>(section: Declared<'r>) -> impl Iterator<Item = &'r str> {
    section.former_names().filter_map(|name| Some(name.rsplit_once('.')?.0))
}

impl<'r> Finder<'r> {
    /// What has a key now, in its module's shared copy.
    pub(super) fn home(&self, path: &str, key: &str) -> Option<Keyed<'r>> {
        let in_own = || Keyed::find(self.story.instance(self.own_module(path)?), key);
        let global = || self.global_phrase(path, key);
        self.stated_home(path, key).or_else(in_own).or_else(global).or_else(|| {
            let found = self.sure_home(path, key).or_else(|| self.likely_home(path, key))?;
            self.doubt(path, key, found);
            Some(found)
        })
    }

    /// A global phrase has its name to itself in whichever file it stands.
    fn global_phrase(&self, path: &str, key: &str) -> Option<Keyed<'r>> {
        let name = key.strip_prefix(':').filter(|_| !self.former().is_shared(key))?;
        let found = self.story.global(self.story.find_global(SymbolKind::Phrase, name)?);
        let is_its =
            self.former().is_outlined && origin(found.instance.module_name()) == origin(path);
        is_its.then(|| Keyed::Statement(found.statement()))
    }

    /// The module that an instance played, if the story still has it.
    pub(super) fn own_module(&self, path: &str) -> Option<u32> {
        self.story.find_module(self.former().module_name(path))
    }

    /// What has a `[was]` that names this one, by either name of a renamed module.
    fn stated_home(&self, path: &str, key: &str) -> Option<Keyed<'r>> {
        let section = key.strip_prefix(SECTION).map(|name| (SymbolKind::Section, name));
        let variable = key.strip_prefix(VARIABLE).map(|it| (SymbolKind::Var, it));
        let phrase = key.strip_prefix(':').map(|it| (SymbolKind::Phrase, it));
        let Some((kind, name)) = section.or(variable).or(phrase) else {
            let module = self.former().module_name(path);
            return self.story.find_moved_statement(module, key).map(Keyed::Statement);
        };
        let stated = |module| self.story.find_moved(module, kind, name);
        let declared = stated(self.former().module_name(path))
            .or_else(|| stated(self.story.module_name(self.own_module(path)?)))?;
        Some(match kind {
            SymbolKind::Section | SymbolKind::Phrase => Keyed::Statement(declared.statement()),
            _ => Keyed::Variable(declared),
        })
    }

    pub(super) fn homes_of(&self, key: &str) -> &[u32] {
        self.known.homes.get_or_init(|| self.story.homes()).of(key)
    }

    /// Where a key stands now, in those of some modules that are not known to have had it.
    fn candidates(
        &self,
        path: &str,
        key: &str,
        modules: &[u32],
    ) -> impl Iterator<Item = Keyed<'r>> {
        let former = self.former();
        let modules = modules.iter().map(|&module| self.story.instance(module));
        // With no outline, nothing tells which module a use that is gone was of.
        let may_be_its_own =
            !former.is_outlined && former.parent_of(path).is_some() && self.present(path).is_none();
        let may_be_new = move |module: &Instance| {
            let name = module.module_name();
            let has_kept_all = || former.had_module(name) && self.gain(*module) == 0;
            origin(name) == origin(path)
                && (may_be_its_own || !former.mentions(name, key))
                && !(former.is_shared(key) && has_kept_all())
        };
        modules.filter(may_be_new).filter_map(move |module| Keyed::find(module, key))
    }

    /// By how much the print of a module's shared keys has changed.
    fn gain(&self, module: Instance) -> u32 {
        let (story, former) = (self.story, self.former());
        let gains = self.known.gains.get_or_init(|| {
            let is_shared = |key: &[u8]| str::from_utf8(key).is_ok_and(|key| former.is_shared(key));
            let now = (0..story.module_count()).map(|module| story.print_of(module, is_shared));
            let mut gains = Vec::from_iter(now);
            for (name, &print) in &former.prints {
                if let Some(gain) =
                    story.find_module(name).and_then(|it| gains.get_mut(it as usize))
                {
                    *gain = gain.wrapping_sub(print);
                }
            }
            gains
        });
        gains.get(module.index as usize).copied().unwrap_or(0)
    }

    /// Whether the instance that had a key names a module, or is gone.
    pub(super) fn is_tied(&self, path: &str, module: Instance) -> bool {
        let names_it = |it: Instance| it.links().iter().any(|link| link.1.index == module.index);
        self.present(path).is_none_or(names_it)
    }

    /// Whether a module was there all along, and nothing that used or named the old one leads to it.
    /// A name that a writer chose may turn up in such a one by chance.
    fn is_stranger(&self, path: &str, module: Instance) -> bool {
        let former = self.former();
        let mut neighbours = former.namers_of(path).iter().copied().chain(former.parent_of(path));
        let leads_there = |neighbour| {
            self.present(neighbour).is_some_and(|it| it.module() == module.index)
                || self.is_tied(neighbour, module)
        };
        former.had_module(module.module_name()) && !neighbours.any(leads_there)
    }

    /// Whether the old module has no sections left, or a section has left it with a row in it.
    fn has_left_whole(&self, path: &str, found: Keyed<'r>) -> bool {
        let Some(own) = self.present(path) else { return true };
        let has_left =
            |key: &str| self.former().mentions(path, key) && Keyed::find(own, key).is_none();
        let with_row = |root: At| {
            root.section().is_some_and(|it| has_left(&[SECTION, it.name()].concat()))
                && with_block(root).skip(1).take(MOST_ROWS).any(|row| has_left(row.id()))
        };
        own.declarations(SymbolKind::Section).all(|it| it.statement().block().is_none())
            || found.statement().map(At::written_root).is_some_and(with_row)
    }

    /// The one place to which a key can have gone, if it stood in no other module.
    fn sure_home(&self, path: &str, key: &str) -> Option<Keyed<'r>> {
        let former = self.former();
        if former.is_shared(key) {
            return None;
        }
        let found = only(self.candidates(path, key, self.homes_of(key)))?;
        let module = found.instance();
        // With no outline, the same key may always have been in a module that was never played.
        let is_new = is_stamp(key.trim_start_matches('>'))
            || self.is_tied(path, module)
            || match former.is_outlined {
                true => !self.is_stranger(path, module) || self.has_left_whole(path, found),
                false => self.has_new_variable(module, key),
            };
        (is_new && found.is_lasting() && !self.is_twin(path, found)).then_some(found)
    }

    /// A key that several modules have, or may have, goes by the best evidence that leaves one place.
    fn likely_home(&self, path: &str, key: &str) -> Option<Keyed<'r>> {
        let (former, homes) = (self.former(), self.homes_of(key));
        if homes.is_empty() {
            return None;
        }
        let (company, own) = (self.company(path), former.module_name(path));
        let is_new = |it: Keyed| !former.had_module(it.instance().module_name());
        let bare = own.rsplit(':').next().unwrap_or(own);
        let section_says_so = |it: Keyed| {
            let section = it.root().and_then(|root| self.story.at(root).section());
            section.is_some_and(|it| former_modules(it).any(|module| module == bare))
        };
        let has_gained = |it: Keyed| {
            (is_new(it) || self.gain(it.instance()) == fingerprint(key))
                && (!is_new(it) || self.is_tied(path, it.instance()))
        };
        // Every module may have the key, so each kind of evidence names the few that it may fit.
        let near = company.modules.keys().copied().filter(|it| homes.binary_search(it).is_ok());
        let near = Vec::from_iter(near);
        let is_only_loser = former.is_shared(key)
            && self.losers_of(key).into_iter().flatten().all(|name| name == own);
        type Evidence<'e, 'r> = (&'e [u32], &'e dyn Fn(Keyed<'r>) -> bool);
        let evidence: [Evidence<'_, 'r>; 5] = [
            (self.claimants_of(bare), &section_says_so),
            (&near, &|it| it.root().is_some_and(|root| company.roots.contains(&root))),
            (&near, &|it| is_new(it) && !self.is_twin(path, it)),
            (&near, &|it| former.is_shared(key) || former.is_outlined && it.is_lasting()),
            (if is_only_loser { homes } else { &[] }, &has_gained),
        ];
        let find = |(modules, fits): Evidence<'_, 'r>| {
            only(self.candidates(path, key, modules).filter(|&it| fits(it)))
        };
        evidence.into_iter().find_map(find)
    }

    /// The modules with a section whose `[was]` names this one.
    fn claimants_of(&self, module: &str) -> &[u32] {
        let all = self.known.claimants.get_or_init(|| {
            let mut all = FxHashMap::<_, Vec<u32>>::default();
            for module in self.story.instances().take(self.story.module_count() as usize) {
                for former in module.declarations(SymbolKind::Section).flat_map(former_modules) {
                    let known = all.entry(former).or_default();
                    known.extend((known.last() != Some(&module.index)).then_some(module.index));
                }
            }
            all
        });
        all.get(module).map_or(&[], Vec::as_slice)
    }

    /// Up to two of the modules that may have lost a shared key.
    fn losers_of(&self, key: &str) -> [Option<&'r str>; 2] {
        let story = self.story;
        let changed = self.known.changed.get_or_init(|| {
            let changed = self.former().prints.iter().filter_map(|(&name, &print)| {
                let module = story.find_module(name);
                let change = module.map_or(print, |it| self.gain(story.instance(it)));
                (change != 0).then_some((name, module))
            });
            changed.collect()
        });
        *self.known.losers.borrow_mut().entry(key.into()).or_insert_with(|| {
            let lacks = |module| Keyed::find(story.instance(module), key).is_none();
            let mut losers = changed.iter().filter(|it| it.1.is_none_or(lacks));
            [(); 2].map(|()| losers.next().map(|it| it.0))
        })
    }

    pub(super) fn company(&self, path: &str) -> Rc<Company> {
        if let Some(known) = self.known.companies.borrow().get(path) {
            return known.clone();
        }
        let own = self.present(path).or(self.own_module(path).map(|it| self.story.instance(it)));
        let has_left = |key: &&str| own.is_none_or(|own| Keyed::find(own, key).is_none());
        let mut company = Company::default();
        for key in self.former().keys_of(path).filter(has_left) {
            let stated = self.stated_home(path, key);
            if let Some(home) = stated.or_else(|| self.sure_home(path, key)) {
                let module = home.instance().index;
                if stated.is_some() || self.has_surely_moved(path, key, home) {
                    company.sure.insert(module);
                }
                *company.modules.entry(module).or_default() += 1;
                company.roots.extend(home.root());
            }
        }
        self.known.companies.borrow_mut().entry(path.into()).or_insert(company.into()).clone()
    }
}
