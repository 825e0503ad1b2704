//! The graph of a dialogue. It is read from the scripts' trees, so it outlasts their errors.

mod draw;
mod edges;
pub(crate) mod item;
mod linked;
mod locate;
mod model;
pub(crate) mod module;
pub(crate) mod module_tree;
pub(crate) mod places;
pub(crate) mod played;
mod pools;
pub(crate) mod prose;
mod reuse;
mod search;
mod shift;

pub use locate::Located;
pub use model::*;
pub use module_tree::{ModuleEntry, ModuleParam};
pub use search::Hit;

use crate::Workspace;

impl Workspace {
    /// The graph of a view, unless its module or one of its uses is gone.
    pub fn graph(&self, view: &View) -> Option<Graph> {
        self.graph_after(view, None)
    }

    /// As [`Self::graph`], but it takes the sections that have not changed from an earlier graph.
    pub fn graph_after(&self, view: &View, earlier: Option<&Graph>) -> Option<Graph> {
        let places = places::Places::new(self);
        let instance = places.viewed(view)?;
        let reuse = reuse::Reuse::new(&places, &instance, earlier);
        let played = played::PlayedTree::new(&places, instance, &|row| reuse.needs(row));
        Some(draw::Drawing { places: &places, played: &played, reuse: &reuse }.graph())
    }
}
