//! Which module a saved key has gone to.

use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Finder, Keyed, only};
use crate::view::census::{SECTION, VARIABLE};
use crate::view::{At, Instance, Pos, SymbolKind, fingerprint};

/// Where the keys of one instance have gone, of those that can have gone to only one place.
#[derive(Default)]
pub(super) struct Company {
    /// How many went to each module.
    pub modules: FxHashMap<u32, usize>,
    /// The sections that they are in, as the modules' shared copies have them.
    roots: FxHashSet<Pos>,
}

/// The name of the mod that a module or instance belongs to.
fn origin(path: &str) -> Option<&str> {
    path.rsplit('|').next()?.split_once(':').map(|(origin, _)| origin)
}

/// Whether an id has the form that `chinwag fmt` gives, and so is unlikely to be in two modules by chance.
fn looks_stamped(key: &str) -> bool {
    let stem = key.trim_start_matches('>').split('_').next().unwrap_or(key);
    stem.len() == 8 && stem.bytes().all(|it| it.is_ascii_alphanumeric() && !b"aeiouy".contains(&it))
}

impl<'r> Finder<'r> {
    /// What has a key now, in its module's shared copy.
    pub(super) fn home(&self, path: &str, key: &str) -> Option<Keyed<'r>> {
        let in_own = || Keyed::find(self.story.instance(self.own_module(path)?), key);
        (self.stated_home(path, key).or_else(in_own))
            .or_else(|| self.sure_home(path, key))
            .or_else(|| self.likely_home(path, key))
    }

    /// The module that an instance played, if the story still has it.
    pub(super) fn own_module(&self, path: &str) -> Option<u32> {
        self.story.find_module(self.former().module_name(path))
    }

    /// The section or variable whose `[was]` names this one, by either name of a renamed module.
    fn stated_home(&self, path: &str, key: &str) -> Option<Keyed<'r>> {
        let section = key.strip_prefix(SECTION).map(|name| (SymbolKind::Section, name));
        let (kind, name) =
            section.or(key.strip_prefix(VARIABLE).map(|it| (SymbolKind::Var, it)))?;
        let stated = |module| self.story.find_moved(module, kind, name);
        let declared = stated(self.former().module_name(path))
            .or_else(|| stated(self.story.module_name(self.own_module(path)?)))?;
        Some(match kind {
            SymbolKind::Section => Keyed::Statement(declared.statement()),
            _ => Keyed::Variable(declared),
        })
    }

    /// Where a key stands now, in the modules that are not known to have had it.
    fn candidates(&self, path: &str, key: &str) -> impl Iterator<Item = Keyed<'r>> {
        let (former, homes) = (self.former(), self.known.homes.get_or_init(|| self.story.homes()));
        let modules = homes.of(key).iter().map(|&module| self.story.instance(module));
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
    fn is_tied(&self, path: &str, module: Instance) -> bool {
        let names_it = |it: Instance| it.links().iter().any(|link| link.1.index == module.index);
        self.present(path).is_none_or(names_it)
    }

    /// The one place to which a key can have gone, if it stood in no other module.
    fn sure_home(&self, path: &str, key: &str) -> Option<Keyed<'r>> {
        let former = self.former();
        let found = only(self.candidates(path, key).take_while(|_| !former.is_shared(key)))?;
        let module = found.instance();
        // A save has every variable of the playthrough, so a module with one that it lacks is new.
        let has_new_variable = || {
            let lasting = module.declarations(SymbolKind::Var).filter(|it| it.scope().is_for_all());
            let mut keys = lasting.map(|it| [VARIABLE, it.name()].concat());
            let name = module.module_name();
            module.plays_sections() && keys.any(|it| !former.knows(name) || it == key)
        };
        // With no outline, the same key may always have been in a module that was never played.
        let is_new = former.is_outlined
            || looks_stamped(key)
            || has_new_variable()
            || self.is_tied(path, module);
        let is_lasting = |it: At| it.is_remembered() || it.is_section() || it.is_phrase();
        (is_new && found.statement().is_none_or(is_lasting)).then_some(found)
    }

    /// A key that several modules have, or may have, goes by the best evidence that leaves one place.
    fn likely_home(&self, path: &str, key: &str) -> Option<Keyed<'r>> {
        let (former, candidates) = (self.former(), Vec::from_iter(self.candidates(path, key)));
        if candidates.is_empty() {
            return None;
        }
        let (company, own) = (self.company(path), former.module_name(path));
        let is_new = |it: Keyed| !former.had_module(it.instance().module_name());
        let in_company = |it: Keyed| company.modules.contains_key(&it.instance().index);
        let section_says_so = |it: Keyed| {
            let section = it.root().and_then(|root| self.story.at(root).section());
            let mut was = section.into_iter().flat_map(|it| it.former_names());
            was.any(|name| {
                name.rsplit_once('.').is_some_and(|it| own.rsplit(':').next() == Some(it.0))
            })
        };
        // Whether no other module can have been the one to lose the key.
        let is_only_loser = || {
            let has_lost = |name: &str| match self.story.find_module(name) {
                Some(module) => {
                    let module = self.story.instance(module);
                    self.gain(module) != 0 && Keyed::find(module, key).is_none()
                }
                None => former.prints.get(name).is_some_and(|&print| print != 0),
            };
            former.is_outlined && !former.prints.keys().any(|name| *name != own && has_lost(name))
        };
        let has_gained = |it: Keyed| is_new(it) || self.gain(it.instance()) == fingerprint(key);
        let evidence: [&dyn Fn(Keyed) -> bool; 5] = [
            &section_says_so,
            &|it| it.root().is_some_and(|root| company.roots.contains(&root)),
            &|it| in_company(it) && is_new(it),
            &|it| in_company(it) && former.is_shared(key),
            &|it| {
                let is_near = self.is_tied(path, it.instance()) || !is_new(it);
                former.is_shared(key) && has_gained(it) && is_near && is_only_loser()
            },
        ];
        evidence.iter().find_map(|fits| only(candidates.iter().copied().filter(|&it| fits(it))))
    }

    pub(super) fn company(&self, path: &str) -> Rc<Company> {
        if let Some(known) = self.known.companies.borrow().get(path) {
            return known.clone();
        }
        let own = self.present(path).or(self.own_module(path).map(|it| self.story.instance(it)));
        let has_left = |key: &&str| own.is_none_or(|own| Keyed::find(own, key).is_none());
        let mut company = Company::default();
        for key in self.former().keys_of(path).filter(has_left) {
            if let Some(home) = self.stated_home(path, key).or_else(|| self.sure_home(path, key)) {
                *company.modules.entry(home.instance().index).or_default() += 1;
                company.roots.extend(home.root());
            }
        }
        self.known.companies.borrow_mut().entry(path.into()).or_insert(company.into()).clone()
    }
}
