//! The commonest edit, which changes only some words that are said. It needs no new link.

use std::sync::Arc;

use chinwag::Story;
use chinwag::view::Instance;
use chinwag_syntax::{Diagnostic, Node, Part, RowKind, SourceFile, Span};

use crate::script::Script;

/// A change within one run of prose, in a line or choice that is in no override.
#[derive(Clone)]
pub struct Rewording {
    module: String,
    old: Arc<SourceFile>,
    new: Arc<SourceFile>,
    line: u32,
    /// Where the run ended.
    end: u32,
    /// Derived ids that have come or gone with the words.
    moved_ids: Vec<String>,
}

impl Rewording {
    pub(crate) fn between(old: &Script, new: &Script) -> Option<Self> {
        let is_plain = |it: &Script| it.errors.is_empty() && it.source.origin.is_none();
        if !is_plain(old) || !is_plain(new) || old.tree.rows.len() != new.tree.rows.len() {
            return None;
        }
        let (before, after) = (&old.source.file.text, &new.source.file.text);
        let same = before.bytes().zip(after.bytes()).take_while(|(a, b)| a == b).count() as u32;
        let (was, is) = (prose_at(old, same)?, prose_at(new, same)?);
        if was.start != is.start || before[was.end as usize..] != after[is.end as usize..] {
            return None;
        }
        // A lint takes a small letter after a speaker's colon for a sign of narration.
        let runs_on = |text: &str| text[is.start as usize..].starts_with(char::is_lowercase);
        if before[..is.start as usize].trim_end().ends_with(':')
            && runs_on(before) != runs_on(after)
        {
            return None;
        }
        let runs = [&before[was.range()], &after[is.range()]];
        if runs.into_iter().any(|it| crate::foreign_marks::advice(it).is_some()) {
            return None;
        }
        let ids = old.tree.rows.iter().zip(&new.tree.rows);
        let ids = ids.filter_map(|(was, is)| Some([was.id(before)?, is.id(after)?]));
        let moved = ids.filter(|[was, is]| **was != **is).flatten();
        Some(Self {
            module: new.source.module.clone(),
            old: old.source.file.clone(),
            new: new.source.file.clone(),
            line: old.source.file.line_of(was.start),
            end: was.end,
            moved_ids: moved.map(|id| id.to_string()).collect(),
        })
    }

    /// Whether the linker would give the tables of `story` again. It reads text only beneath an
    /// override, and ids only where they are imported.
    pub(crate) fn keeps_links(&self, story: &Story) -> bool {
        let linked = story.linked();
        let mut overridden = linked.instances().flat_map(Instance::overridden);
        let is_overridden = overridden.any(|at| {
            at.instance().module_name() == self.module
                && [at].into_iter().chain(at.written_block()).any(|it| it.line() == self.line)
        });
        let imports_moved_id = |module: u32| {
            let mut statements = linked.instance(module).imports().filter(|it| it.kind().is_none());
            statements.any(|it| self.moved_ids.iter().any(|id| id == it.name()))
        };
        !is_overridden
            && (self.moved_ids.is_empty() || !(0..linked.module_count()).any(imports_moved_id))
    }

    /// Whether any statement's id has changed.
    pub fn moves_ids(&self) -> bool {
        !self.moved_ids.is_empty()
    }

    /// Makes a message about whole rows or about names, from before the change, fit the new text.
    pub fn carry(&self, diagnostic: &mut Diagnostic) {
        let growth = (self.new.text.len() as u32).wrapping_sub(self.old.text.len() as u32);
        let moved = |at: u32| if at < self.end { at } else { at.wrapping_add(growth) };
        let related = diagnostic.related.iter_mut().map(|(place, _)| place);
        for place in diagnostic.place.iter_mut().chain(related) {
            if Arc::ptr_eq(&place.file, &self.old) {
                place.file = self.new.clone();
                place.span = Span { start: moved(place.span.start), end: moved(place.span.end) };
            }
        }
    }
}

/// The last run of prose that starts by an offset, in the row there.
fn prose_at(script: &Script, at: u32) -> Option<Span> {
    let rows = &script.tree.rows;
    let index = rows.partition_point(|row| row.span.start <= at).checked_sub(1)?;
    let (RowKind::Line { text, .. } | RowKind::Choice { text, .. }) = rows[index].kind else {
        return None;
    };
    let mut around = rows[..index].iter().filter(|row| row.end as usize > index);
    if around.any(|row| matches!(row.kind, RowKind::Override { .. })) {
        return None;
    }
    let runs = script.tree.walk(Node::Text(text)).filter_map(|node| match node {
        Node::Part(Part::Literal { span, .. }) => Some(span),
        _ => None,
    });
    runs.take_while(|span| span.start <= at).last()
}
