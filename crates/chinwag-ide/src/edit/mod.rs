//! Turns a gesture on the graph into edits of the scripts.

mod operation;

pub use operation::*;

use crate::graph::View;
use crate::{TextEdit, Workspace};

/// What an operation comes to.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Change {
    /// For [`Workspace::edited`]. An edit of a file that does not exist makes it.
    pub edits: Vec<TextEdit>,
    /// The key, once the edits are made, of what was added or changed.
    pub focus: Option<String>,
    /// The old and new `layout_id` of a renamed node, for [`crate::layout::renamed`].
    pub renamed: Option<(String, String)>,
}

/// Why an operation cannot be done, in words for a writer.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Refusal(pub String);

impl Workspace {
    /// Works out an operation's edits. It tries them out to see that they break nothing, and
    /// leaves every text as it was.
    pub fn plan(&mut self, _view: &View, _operation: &Operation) -> Result<Change, Refusal> {
        Err(Refusal("Editing is not available yet.".into()))
    }
}
