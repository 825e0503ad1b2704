//! What is learnt of the disk during one import, so that no folder is searched twice.

use std::cell::RefCell;
use std::collections::HashMap;
use std::path::{Path, PathBuf};

use crate::Disk;

/// What a folder is, by the names in it.
#[derive(Clone, Copy)]
pub struct Marks {
    pub is_unity_project: bool,
    pub is_repository: bool,
    /// Every folder of a game's assets holds a `.meta`, and the one above them holds none.
    pub is_of_assets: bool,
}

pub struct Surroundings<'a> {
    pub disk: &'a dyn Disk,
    marks: RefCell<HashMap<PathBuf, Marks>>,
    /// For each folder that has been searched, the assets under it by guid.
    pub assets: RefCell<HashMap<PathBuf, HashMap<String, PathBuf>>>,
}

impl<'a> Surroundings<'a> {
    pub fn new(disk: &'a dyn Disk) -> Self {
        Self { disk, marks: RefCell::default(), assets: RefCell::default() }
    }

    pub fn marks(&self, folder: &Path) -> Marks {
        *self.marks.borrow_mut().entry(folder.to_owned()).or_insert_with(|| {
            let names = self.disk.list(folder);
            let has = |name: &str| names.iter().any(|it| it == name);
            Marks {
                is_unity_project: has("Assets") && has("ProjectSettings"),
                is_repository: has(".git"),
                is_of_assets: names.iter().any(|it| it.ends_with(".meta")),
            }
        })
    }
}
