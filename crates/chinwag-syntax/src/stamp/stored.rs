//! The stamps and derived ids by which a project's other files know its rows.

use chinwag::view::stamps::{LEN, is_stamp};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::scan;

/// What a file is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum IdStore {
    /// Translations and recordings, which are only made of stamped scripts.
    Texts,
    /// Tests and layouts, which may be made at any time.
    Notes,
}

/// It reads any file as plain text, so one that is damaged or half merged still tells.
#[derive(Debug, Default)]
pub struct StoredIds {
    /// For each id, what was written before it: its module, a use of that, or a folder.
    owners: FxHashMap<String, Vec<(IdStore, String)>>,
    /// By module, the ids in a list of all the project's texts.
    listed: FxHashMap<String, FxHashSet<String>>,
    /// Some file could not be read, so any id may be in it.
    pub is_partial: bool,
}

impl StoredIds {
    /// Notes each `module@id`, `module/id` and bare id in a file's text or path.
    pub fn add(&mut self, store: IdStore, text: &str) {
        let is_break = |c: char| !c.is_ascii_alphanumeric() && c != '_';
        for line in text.lines() {
            for id in line.split(is_break).filter(|it| it.len() >= LEN && is_stamp(it)) {
                let before = &line[..id.as_ptr().addr() - line.as_ptr().addr()];
                let path = before.strip_suffix(['@', '/', '\\']).unwrap_or_default();
                let owner = path.rsplit(['"', '[', ':']).next().unwrap_or_default().trim_start();
                let entry = (store, scan::composed(owner).replace('\\', "/"));
                let owners = self.owners.entry(id.into()).or_default();
                if owners.last() != Some(&entry) {
                    owners.push(entry);
                }
            }
        }
    }

    /// Notes a `module@id` from a list of all the project's texts that was made after 0.1. A row
    /// that such a list lacks is newer, and so 0.1 did not stamp it.
    pub fn add_listed(&mut self, module: &str, id: &str) {
        self.listed.entry(scan::composed(module).into()).or_default().insert(id.into());
    }

    pub(super) fn listed_in(&self, module: &str) -> Option<&FxHashSet<String>> {
        self.listed.get(module)
    }

    /// Each store that has an id, with the module whose it is if `is_module` knows that.
    pub(super) fn holders<'a>(
        &'a self,
        id: &str,
        is_module: impl Fn(&str) -> bool,
    ) -> impl Iterator<Item = (IdStore, Option<&'a str>)> {
        self.owners.get(id).into_iter().flatten().map(move |(store, owner)| {
            let inner = owner.match_indices('/').map(|(slash, _)| &owner[slash + 1..]);
            (*store, [&**owner].into_iter().chain(inner).find(|it| is_module(it)))
        })
    }
}
