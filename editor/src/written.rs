//! Statements, known by where they are written.

use std::collections::{HashMap, HashSet};

use chinwag::view::At;
use chinwag::{Location, Story};
use chinwag_verify::is_spare;
use chinwag_verify::testing::Coverage;

/// A statement where it is written, named so that it is still known when its line has moved.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Written {
    module: String,
    id: String,
}

impl Written {
    /// Of the text that a statement shows, which may be a `reword`'s.
    pub fn of(statement: At) -> Self {
        let wording = statement.wording();
        let module = wording.instance().module_name().to_owned();
        Self { module, id: wording.id().to_owned() }
    }
}

/// Finds statements by their lines, and lines by their statements.
pub struct Rows<'a> {
    story: &'a Story,
    modules: HashMap<&'a str, u32>,
    ids: HashMap<u32, HashMap<u32, &'a str>>,
}

impl<'a> Rows<'a> {
    pub fn of(story: &'a Story) -> Self {
        let linked = story.linked();
        let modules = (0..linked.module_count()).map(|it| (linked.module_name(it), it)).collect();
        Self { story, modules, ids: HashMap::new() }
    }

    pub fn written(&mut self, module: &str, line: u32) -> Option<Written> {
        let index = *self.modules.get(module)?;
        let ids = self.ids.entry(index).or_insert_with(|| {
            // A module's shared instance has the module's own number.
            let mut statements = Vec::from_iter(self.story.linked().instance(index).written());
            // A menu or section that is only implied shares the line of its first statement.
            statements.sort_by_key(|at| (at.has_text(), !(at.is_menu() || at.is_section())));
            statements.iter().map(|at| (at.location().line, at.id())).collect()
        });
        Some(Written { module: module.to_owned(), id: (*ids.get(&line)?).to_owned() })
    }

    pub fn at(&mut self, location: &Location) -> Option<Written> {
        self.written(&location.module, location.line)
    }

    /// The texts that coverage and `verify` both count: those that some use of their module plays.
    pub fn counted(&mut self) -> HashSet<Written> {
        let linked = self.story.linked();
        let spare = linked.shared_copies().flat_map(|it| it.written()).filter(|&it| is_spare(it));
        let spare: HashSet<_> = spare.map(Written::of).collect();
        let lines = Coverage::default().lines(self.story);
        lines.iter().filter_map(|it| self.at(&it.0)).filter(|it| !spare.contains(it)).collect()
    }

    pub fn line(&self, written: &Written) -> Option<u32> {
        let compiled = self.story.linked().module(*self.modules.get(&*written.module)?)?;
        Some(compiled.line_of(compiled.find_id(written.id.as_bytes())?))
    }
}
