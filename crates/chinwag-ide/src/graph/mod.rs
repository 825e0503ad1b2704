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
pub(crate) mod prose;
mod search;

pub use locate::Located;
pub use model::*;
pub use module_tree::{ModuleEntry, ModuleParam};
pub use search::Hit;

use crate::Workspace;

impl Workspace {
    /// The graph of a view, unless its module or one of its uses is gone.
    pub fn graph(&self, view: &View) -> Option<Graph> {
        let places = places::Places::new(self);
        let played = played::PlayedTree::new(&places, places.viewed(view)?);
        Some(draw::Drawing { places: &places, played: &played }.graph())
    }
}
