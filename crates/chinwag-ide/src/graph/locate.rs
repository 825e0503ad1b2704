//! From keys and offsets to the views that show them, and back.

use std::ops::Range;

use chinwag_syntax::RowKind;
use serde::{Deserialize, Serialize};

use super::View;
use super::places::{Place, Places, Site};
use crate::row::RowRef;
use crate::{Workspace, module_of};

/// Where something is to be seen.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct Located {
    pub view: View,
    /// The key of its node. A declaration has none.
    pub node: Option<String>,
    pub key: String,
    pub file: String,
    pub line: u32,
}

impl Workspace {
    /// Where to show a key, such as the runtime's name for a position.
    pub fn locate(&self, key: &str) -> Option<Located> {
        let places = Places::new(self);
        Some(places.located(places.find(key)?))
    }

    /// What stands at a byte of a file: in `view` if that shows it, or else in the file's own.
    pub fn locate_offset(&self, view: Option<&View>, file: &str, offset: u32) -> Option<Located> {
        let (places, script) = (Places::new(self), self.script(file)?);
        let line = script.source.file.line_of(offset);
        let above = RowRef::up_to_line(script, line);
        let below = RowRef { script, index: above.map_or(0, |row| row.index + 1) };
        let is_in_note = script.tree.rows.get(below.index).is_some_and(|row| {
            !row.note.is_empty() && script.source.file.line_of(row.note.start) <= line
        });
        let row = if is_in_note { below } else { above? };
        let viewed = view.and_then(|view| places.viewed(view));
        let mut on_show = viewed.iter().flat_map(|viewed| viewed.lineage());
        let instance = on_show.find(|it| it.module.script.file() == file).cloned();
        let instance = instance.or_else(|| places.shared(&module_of(file)))?;
        Some(places.located(Place::Row(instance.site(row))))
    }

    /// The file and bytes of the row that a key names.
    pub fn range_of(&self, key: &str) -> Option<(&str, Range<usize>)> {
        let row = Places::new(self).find(key)?.first_row();
        Some((row.script.file(), row.row().span.range()))
    }
}

impl<'a> Places<'a> {
    pub(crate) fn located(&self, place: Place<'a>) -> Located {
        let place = place.site().and_then(|site| self.in_layer(site)).unwrap_or(place);
        let (row, shown_in) = (place.first_row(), self.shown_in(&place));
        // An override is seen as the first thing that it adds, or else as what it changes.
        let seen = place.site().filter(|site| site.action().is_some()).and_then(|by| {
            let added = by.children().find(|row| row.plays());
            added.map(|row| Place::Row(by.instance.site(row))).or_else(|| self.overridden(by)?.1)
        });
        let seen = seen.unwrap_or(place);
        Located {
            view: shown_in.view.clone(),
            node: self.node_of(&seen).map(|node| node.key()),
            key: seen.key(),
            file: row.script.file().to_owned(),
            line: row.line(),
        }
    }

    /// The section, `on end` or use that shows a place.
    pub(crate) fn node_of(&self, place: &Place<'a>) -> Option<Place<'a>> {
        let written = self.through_overrides(place).1;
        let Some(site) = written.site() else { return Some(written) };
        let holder = site.lineage().find(|row| !row.plays());
        match holder {
            None => Some(Place::Start(site.instance.clone())),
            Some(row) if row.is_header() => Some(Place::Row(row)),
            Some(row) => {
                matches!(row.kind(), RowKind::OnEnd | RowKind::Use(_)).then_some(Place::Row(row))
            }
        }
    }

    /// A row of a `patch`, as it lies on the shared copy of the patched module.
    fn in_layer(&self, site: &Site<'a>) -> Option<Place<'a>> {
        let patch = site.lineage().skip(1).find(|row| matches!(row.kind(), RowKind::Patch(_)))?;
        let layer = self.layer(&self.subject(&patch)?, &site.instance.module.name)?;
        Some(Place::Row(layer.site(site.row)))
    }
}
