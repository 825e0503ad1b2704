//! The story in which a save was made, as far as the save tells.

use rustc_hash::{FxHashMap, FxHashSet};

use super::schema::{Contents, Outline, Record};
use crate::format::ids::Ids;
use crate::view::census::{SECTION, VARIABLE};

#[derive(Default)]
pub(super) struct Former<'c> {
    /// False for a save of format 1, which has no outline of its story.
    pub is_outlined: bool,
    modules: FxHashSet<&'c str>,
    /// By user and alias, the module that was used.
    uses: FxHashMap<(&'c str, &'c str), &'c str>,
    /// Each module, with one whose shared copy it named.
    pub namings: Vec<(&'c str, &'c str)>,
    shared: FxHashSet<&'c str>,
    watched: FxHashSet<&'c str>,
    /// By the path of each instance, the keys that the save has for it. The globals have no path.
    mentioned: FxHashMap<&'c str, FxHashSet<String>>,
}

fn texts<'c>(ids: &'c Ids) -> impl Iterator<Item = &'c str> {
    ids.iter().filter_map(|id| str::from_utf8(id).ok())
}

impl<'c> Former<'c> {
    pub fn of(contents: &'c Contents) -> Self {
        let mut former = Self::default();
        if let Some(Outline { modules, ties, shared, watched }) = &contents.story {
            former.is_outlined = true;
            former.modules.extend(texts(modules));
            former.shared.extend(texts(shared));
            former.watched.extend(texts(watched));
            for tie in texts(ties) {
                match tie.split('@').collect::<Vec<_>>()[..] {
                    [user, "", module] => former.namings.push((user, module)),
                    [user, alias, module] => _ = former.uses.insert((user, alias), module),
                    _ => {}
                }
            }
        }
        let of_talks = contents.talks.iter().flat_map(|talk| &talk.memory);
        let records = contents.world.iter().chain(of_talks).filter(|record| !record.set_aside);
        records.for_each(|record| former.add_record(record));
        for talk in &contents.talks {
            let levels =
                talk.stack.iter().flat_map(|it| it.at.iter().chain(&it.then).chain(&it.above));
            let names = levels.chain(&talk.hidden).chain(talk.shown.iter().map(|it| &it.statement));
            for (path, id) in names.filter_map(|name| name.trim_start_matches('^').rsplit_once('@'))
            {
                former.mentioned.entry(path).or_default().insert(id.into());
            }
        }
        former
    }

    fn add_record(&mut self, record: &'c Record) {
        let keys = self.mentioned.entry(record.path()).or_default();
        for ids in [&record.seen.ids(), &record.spent.ids(), &record.marks, &record.spent_for_all] {
            keys.extend(texts(ids).map(str::to_owned));
        }
        keys.extend(record.taken.0.iter().map(|(id, _)| id.0.to_string()));
        keys.extend(record.visits.0.iter().map(|(name, _)| [SECTION, &name.0].concat()));
        keys.extend(record.variables.0.iter().map(|(name, _)| [VARIABLE, &name.0].concat()));
    }

    pub fn keys_of(&self, path: &str) -> impl Iterator<Item = &str> {
        self.mentioned.get(path).into_iter().flatten().map(String::as_str)
    }

    pub fn mentions(&self, path: &str, key: &str) -> bool {
        self.mentioned.get(path).is_some_and(|keys| keys.contains(key))
    }

    /// Whether the save has anything for an instance.
    pub fn knows(&self, path: &str) -> bool {
        self.mentioned.contains_key(path)
    }

    /// With no outline, one that left no trace is taken to be new.
    pub fn had_module(&self, name: &str) -> bool {
        if self.is_outlined { self.modules.contains(name) } else { self.knows(name) }
    }

    pub fn had_use(&self, user: &str, alias: &str) -> bool {
        self.uses.contains_key(&(user, alias))
    }

    /// Whether a key is known to have stood in several modules.
    pub fn is_shared(&self, key: &str) -> bool {
        self.shared.contains(key)
    }

    pub fn watches(&self, path: &str, key: &str) -> bool {
        self.module_of(path)
            .is_some_and(|module| self.watched.contains(&*[module, "@", key].concat()))
    }

    /// The module that an instance played.
    pub fn module_of<'p>(&'p self, path: &'p str) -> Option<&'p str> {
        if let Some((_, patching)) = path.rsplit_once('|') {
            return Some(patching);
        }
        // A module's name may hold dots too.
        let mut ends = [path.len()].into_iter().chain(path.rmatch_indices('.').map(|(dot, _)| dot));
        let (module, aliases) =
            path.split_at(ends.find(|&end| self.modules.contains(&path[..end]))?);
        aliases
            .split('.')
            .skip(1)
            .try_fold(module, |user, alias| self.uses.get(&(user, alias)).copied())
    }

    /// The instance that used or was patched by another.
    pub fn parent_of<'p>(&self, path: &'p str) -> Option<&'p str> {
        let used = || path.rsplit_once('.').filter(|_| !self.modules.contains(path));
        path.rsplit_once('|').or_else(used).map(|(parent, _)| parent)
    }
}
