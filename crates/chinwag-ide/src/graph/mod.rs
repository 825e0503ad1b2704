//! The graph of a dialogue. It is read from the scripts' trees, so it outlasts their errors.

mod model;

pub use model::*;

use crate::Workspace;

impl Workspace {
    /// The graph of a view, unless its module or one of its uses is gone.
    pub fn graph(&self, _view: &View) -> Option<Graph> {
        None
    }

    /// The rows of the module tree under a view, or with none every module of the project.
    pub fn module_tree(&self, _under: Option<&View>) -> Vec<ModuleEntry> {
        Vec::new()
    }

    /// Where to show a key, such as the runtime's name for a position.
    pub fn locate(&self, _key: &str) -> Option<Located> {
        None
    }

    /// What stands at a byte of a file: in `view` if that shows it, or else in the file's own.
    pub fn locate_offset(
        &self,
        _view: Option<&View>,
        _file: &str,
        _offset: u32,
    ) -> Option<Located> {
        None
    }

    /// The file and bytes of the row that a key names.
    pub fn range_of(&self, _key: &str) -> Option<(&str, std::ops::Range<usize>)> {
        None
    }

    /// Up to `limit` rows whose text, speaker or name holds every word of the query, in any case.
    pub fn search(&self, _query: &str, _limit: usize) -> Vec<Hit> {
        Vec::new()
    }
}
