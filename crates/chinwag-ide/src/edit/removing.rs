//! Deleting and reverting, and mending what that leaves behind.

use chinwag_syntax::{Override, RowKind};

use super::draft::below;
use super::editor::{Editor, Picked, not_overridable, overridden_code, own};
use super::{Done, refuse};
use crate::graph::places::Place;
use crate::row::RowRef;

impl<'a> Editor<'a> {
    pub fn delete(&mut self, key: &str) -> Done {
        if let Some(row) = self.declaration(key)? {
            let top = self.draft.top_of(row);
            self.draft.delete(row);
            self.draft.close_gap(top..below(row));
        } else {
            let picked = self.pick(key)?;
            match (picked.is_own(), picked.is_section()) {
                (true, true) => self.delete_section(&picked),
                (true, false) => {
                    let branches = picked.played.with_branches(picked.index).into_iter();
                    branches
                        .filter_map(|it| picked.at(it).row())
                        .for_each(|row| self.draft.delete(row));
                }
                (false, true) => return Err(not_overridable(picked.author(), "set of sections")),
                (false, false) => return self.put_override(&picked, None, "remove", ""),
            }
        }
        self.cut_dangling_links();
        Ok(())
    }

    /// Declarations stand in a section only by chance, so they stay.
    fn delete_section(&mut self, section: &Picked<'a>) {
        let rows: Vec<_> = match section.row() {
            Some(header) => header.children().collect(),
            None => self.home.module.outermost().filter(|row| row.plays()).collect(),
        };
        rows.iter().filter(|row| row.plays()).for_each(|&row| self.draft.delete(row));
        let Some(header) = section.row() else { return };
        let kept = rows.iter().find(|row| !row.plays());
        let gone =
            self.draft.top_of(header)..kept.map_or(below(header), |&row| self.draft.top_of(row));
        self.draft.cut(gone.clone(), "");
        self.draft.close_gap(gone);
    }

    pub fn revert(&mut self, key: &str) -> Done {
        let place = self.within_reach(key)?;
        let overrides: Vec<_> = match place.site() {
            Some(by) if by.action().is_some() => own(by).into_iter().collect(),
            Some(used) if matches!(used.kind(), RowKind::Use(_)) => {
                let path = self.places.subject(used).map(|it| it.view.path.clone());
                let reaches = |by: &RowRef<'a>| {
                    let changed = self.places.shown_in(&Place::Row(self.home.site(*by)));
                    path.as_ref().is_some_and(|path| changed.view.path.starts_with(path))
                };
                self.home
                    .module
                    .uses()
                    .iter()
                    .flat_map(|(_, row)| row.children())
                    .filter(reaches)
                    .collect()
            }
            _ => {
                let picked = self.pick_any(&place)?;
                picked.played.layers(picked.index).filter_map(own).collect()
            }
        };
        let Some(&first) = overrides.first() else {
            refuse!("`{}` has no override here to revert.", self.home.view.module)
        };
        let named = self.places.overridden(&self.home.site(first)).and_then(|(_, named)| named);
        self.focus = named.map(|named| named.key());
        overrides.into_iter().for_each(|by| self.draft.delete(by));
        self.cut_dangling_links();
        Ok(())
    }

    /// Takes away the dialogue's links to what has just been deleted.
    fn cut_dangling_links(&mut self) {
        let home = self.home.clone();
        for row in RowRef::all(home.module.script) {
            let Some(place) = self.places.destination(&home.site(row)) else { continue };
            let view = &place.instance().view;
            let holder = match view.path.first() {
                _ if view.module != home.view.module => None,
                Some(alias) => home.module.use_named(alias),
                None if place.site().is_some() => Some(place.first_row()),
                None => (home.module.outermost().filter(|row| row.plays()))
                    .min_by_key(|&row| self.draft.is_deleted(row)),
            };
            if holder.is_some_and(|holder| self.draft.is_deleted(holder)) {
                self.cut_link(row);
            }
        }
    }

    /// Deals with each row that needs a block and has lost all of it.
    pub fn settle_empty_blocks(&mut self) -> Done {
        let rows: Vec<_> = RowRef::all(self.home.module.script).collect();
        for &row in rows.iter().rev() {
            let draft = &self.draft;
            if draft.is_deleted(row)
                || row.children().next().is_none()
                || draft.filled.contains(&row.index)
                || !row.children().all(|child| draft.is_deleted(child))
            {
                continue;
            }
            match (row.kind(), row.action()) {
                (_, Some(Override::Replace)) => match overridden_code(row)
                    .filter(|it| it.contains('@'))
                {
                    Some(target) => self.draft.rewrite(row, &format!("remove {target}")),
                    None => refuse!("A replaced section cannot be left empty. Revert it instead."),
                },
                (RowKind::Else, _) | (_, Some(_)) => self.draft.delete(row),
                (RowKind::If(_) | RowKind::ElseIf(_) | RowKind::Pick(_) | RowKind::OnEnd, _) => {
                    refuse!(
                        "That would leave nothing under `{}` on line {}. Add something else there first, or delete all of it.",
                        row.code(),
                        row.line()
                    )
                }
                _ => {}
            }
        }
        Ok(())
    }
}
