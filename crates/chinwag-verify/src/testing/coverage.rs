//! Which lines and choices the tests have shown.

use std::collections::BTreeSet;

use chinwag::view::{At, Instance, Pos, Role};
use chinwag::{Location, Story};
use rustc_hash::FxHashSet;

/// A text counts once, however many uses its module has. A `reword` is a text of its own.
#[derive(Default)]
pub struct Coverage(FxHashSet<(u32, u32)>);

/// The module and node at which a statement's text is written.
fn written_at(statement: At) -> (u32, u32) {
    let wording = statement.wording();
    (wording.instance().module(), wording.pos.node)
}

impl Coverage {
    pub(super) fn add(&mut self, story: &Story, shown: &[Pos]) {
        self.0.extend(shown.iter().map(|&pos| written_at(story.linked().at(pos))));
    }

    /// Every text that the story plays, by module and line, and whether it was shown.
    pub fn lines(&self, story: &Story) -> Vec<(Location, bool)> {
        let linked = story.linked();
        let awake = linked.instances().filter(|it| it.role() != Role::Dormant);
        let live = awake.flat_map(Instance::written).filter(|it| it.has_text() && it.is_live());
        let texts = BTreeSet::from_iter(live.map(written_at));
        // A module's shared instance has the module's own number.
        let line = |(instance, node)| {
            (linked.location(Pos { instance, node }), self.0.contains(&(instance, node)))
        };
        let mut lines: Vec<_> = texts.into_iter().map(line).collect();
        lines.sort();
        lines
    }
}
