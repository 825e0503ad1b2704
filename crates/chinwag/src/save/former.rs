//! The story in which a save was made, as far as the save tells.

use rustc_hash::{FxHashMap, FxHashSet};

use super::schema::{Contents, Outline, Record};
use crate::format::ids::Ids;
use crate::view::census::{LEADS_TO, SECTION, VARIABLE};
use crate::view::{module_name_ends, split_seat_key};

#[derive(Default)]
pub(super) struct Former<'c> {
    /// False for a save of format 1, which has no outline of its story.
    pub is_outlined: bool,
    /// Each module, with the print of its shared keys.
    pub prints: FxHashMap<&'c str, u32>,
    /// By user and alias, the module that was used.
    uses: FxHashMap<(&'c str, &'c str), &'c str>,
    /// By module, the aliases under which it was used.
    aliases: FxHashMap<&'c str, Vec<&'c str>>,
    /// By module, those that named its shared copy.
    namers: FxHashMap<&'c str, Vec<&'c str>>,
    shared: FxHashSet<&'c str>,
    /// By module and the key that each is on, with their signs.
    remarks: FxHashMap<(String, &'c str), &'c str>,
    /// By the path of each instance, the keys that the save has for it, and whether each has played.
    /// The globals have no path.
    pub mentioned: FxHashMap<&'c str, FxHashMap<String, bool>>,
    /// The keys that have played in any instance.
    played: FxHashSet<String>,
    /// The ids of the rows that had taken from a pool.
    pub pool_rows: FxHashSet<&'c str>,
}

pub(super) fn texts<'c>(ids: &'c Ids) -> impl Iterator<Item = &'c str> {
    ids.iter().filter_map(|id| str::from_utf8(id).ok())
}

/// A key, or for a seat that of its row.
fn row_in(key: &str) -> &str {
    split_seat_key(key).map_or(key, |(row, _)| row)
}

impl<'c> Former<'c> {
    pub fn of(contents: &'c Contents) -> Self {
        let mut former = Self::default();
        contents.story.iter().for_each(|outline| former.add_outline(outline));
        for talk in &contents.talks {
            let levels =
                talk.stack.iter().flat_map(|it| it.at.iter().chain(&it.then).chain(&it.above));
            let names = levels.chain(&talk.hidden).chain(talk.shown.iter().map(|it| &it.statement));
            for (path, id) in names.filter_map(|name| name.trim_start_matches('^').rsplit_once('@'))
            {
                former.mentioned.entry(path).or_default().insert(row_in(id).into(), false);
            }
        }
        let of_talks = contents.talks.iter().flat_map(|talk| &talk.memory);
        let records = contents.world.iter().chain(of_talks).filter(|record| !record.set_aside);
        records.for_each(|record| former.add_record(record));
        former
    }

    fn add_outline(&mut self, outline: &'c Outline) {
        self.is_outlined = true;
        self.shared.extend(texts(&outline.shared));
        let fields = |row: &'c str| {
            let mut fields = row.rsplitn(3, '@');
            [(); 3].map(|()| fields.next().unwrap_or(""))
        };
        let rows = Vec::from_iter(texts(&outline.modules).map(fields));
        for &[ties, print, user] in &rows {
            self.prints.insert(user, u32::from_str_radix(print, 16).unwrap_or(0));
            for (alias, number) in ties.split(' ').filter_map(|tie| tie.split_once('=')) {
                let Some(&[.., module]) = number.parse().ok().and_then(|it: usize| rows.get(it))
                else {
                    continue;
                };
                if alias.is_empty() {
                    self.namers.entry(module).or_default().push(user);
                } else {
                    self.uses.insert((user, alias), module);
                    self.aliases.entry(module).or_default().push(alias);
                }
            }
        }
    }

    fn add_record(&mut self, record: &'c Record) {
        let module = self.module_name(record.path()).to_owned();
        for remark in texts(&record.remarks) {
            let (on, rest) = remark.split_once(' ').unwrap_or((remark, ""));
            self.remarks.insert((module.clone(), on), rest);
        }
        let keys = self.mentioned.entry(record.path()).or_default();
        let variables = record.variables.0.iter().map(|(name, _)| [VARIABLE, &name.0].concat());
        let children = record.taken.0.iter().chain(&record.cooling.0);
        self.pool_rows.extend(children.clone().filter_map(|it| Some(split_seat_key(&it.0.0)?.0)));
        for key in variables.chain(children.map(|(key, _)| row_in(&key.0).to_owned())) {
            keys.entry(key).or_insert(false);
        }
        let varied = record.varieties.0.iter().map(|it| &it.0);
        for id in record.spent_items.0.iter().map(|it| &it.0).chain(varied) {
            keys.entry(id.0.to_string()).or_insert(false);
        }
        let lists = [&record.seen.ids(), &record.spent.ids(), &record.marks, &record.spent_for_all];
        let visited = record.visits.0.iter().map(|(name, _)| [SECTION, &name.0].concat());
        for key in lists.into_iter().flat_map(texts).map(str::to_owned).chain(visited) {
            self.played.insert(key.clone());
            keys.insert(key, true);
        }
    }

    pub fn keys_of(&self, path: &str) -> impl Iterator<Item = &str> {
        self.mentioned.get(path).into_iter().flatten().map(|(key, _)| key.as_str())
    }

    pub fn mentions(&self, path: &str, key: &str) -> bool {
        self.mentioned.get(path).is_some_and(|keys| keys.contains_key(key))
    }

    pub fn has_played(&self, path: &str, key: &str) -> bool {
        self.mentioned.get(path).and_then(|keys| keys.get(key)) == Some(&true)
    }

    pub fn has_played_anywhere(&self, key: &str) -> bool {
        self.played.contains(key)
    }

    /// Whether the save has anything for an instance.
    pub fn knows(&self, path: &str) -> bool {
        self.mentioned.contains_key(path)
    }

    /// Whether an instance is, or is under, the shared copy of a module that played only in uses.
    /// Its variables are saved, but nothing has touched them.
    pub fn was_idle(&self, path: &str) -> bool {
        let top = self.root_of(path).unwrap_or(path);
        let has_played = |path| {
            let mut keys = self.mentioned.get(path).into_iter().flatten();
            keys.any(|(key, &played)| played && key.starts_with(SECTION))
        };
        self.aliases.contains_key(top)
            && self.namers_of(top).is_empty()
            && !has_played(top)
            && !has_played(path)
    }

    /// With no outline, one that left no trace is taken to be new.
    pub fn had_module(&self, name: &str) -> bool {
        if self.is_outlined { self.prints.contains_key(name) } else { self.knows(name) }
    }

    pub fn had_use(&self, user: &str, alias: &str) -> bool {
        self.uses.contains_key(&(user, alias))
    }

    pub fn was_used_as(&self, module: &str, alias: &str) -> bool {
        self.aliases.get(module).is_some_and(|aliases| aliases.contains(&alias))
    }

    /// The modules that named this one's shared copy.
    pub fn namers_of(&self, module: &str) -> &[&'c str] {
        self.namers.get(module).map_or(&[], Vec::as_slice)
    }

    /// Whether a key is known to have stood in several modules.
    pub fn is_shared(&self, key: &str) -> bool {
        self.shared.contains(key)
    }

    /// The rest of the remark with this sign on a key, if there is one.
    pub fn remark(&self, path: &str, sign: &str, key: &str) -> Option<&'c str> {
        let (module, on) = (self.module_name(path).to_owned(), [sign, key].concat());
        let remarks: &FxHashMap<(String, &str), &'c str> = &self.remarks;
        remarks.get(&(module, &*on)).copied()
    }

    /// The section that a call led to, and a name for its first statement.
    pub fn lead(&self, path: &str, call: &str) -> Option<(&'c str, &'c str)> {
        self.remark(path, LEADS_TO, call)?.split_once(' ')
    }

    /// The module with which a path begins.
    fn root_of<'p>(&self, path: &'p str) -> Option<&'p str> {
        let uses = path.split('|').next()?;
        module_name_ends(uses).map(|end| &uses[..end]).find(|name| self.prints.contains_key(name))
    }

    /// The module that an instance played, or its path if the save does not tell.
    pub fn module_name<'p>(&'p self, path: &'p str) -> &'p str {
        let used = || {
            let root = self.root_of(path)?;
            let mut aliases = path[root.len()..].split('.').skip(1);
            aliases.try_fold(root, |user, alias| self.uses.get(&(user, alias)).copied())
        };
        path.rsplit_once('|').map(|(_, patching)| patching).or_else(used).unwrap_or(path)
    }

    /// The instance that used or was patched by another.
    pub fn parent_of<'p>(&self, path: &'p str) -> Option<&'p str> {
        let used = || path.rsplit_once('.').filter(|_| !self.prints.contains_key(path));
        path.rsplit_once('|').or_else(used).map(|(parent, _)| parent)
    }
}
