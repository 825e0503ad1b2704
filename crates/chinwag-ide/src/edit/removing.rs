//! Deleting, and mending what that leaves behind.

use chinwag_syntax::{Override, RowKind};

use super::draft::below;
use super::editor::{Editor, Picked, not_overridable, overridden_code};
use super::{Done, refuse};
use crate::row::RowRef;

impl<'a> Editor<'a> {
    pub fn delete(&mut self, key: &str) -> Done {
        if let Some(row) = self.declaration(key)? {
            let top = self.draft.top_of(row);
            self.tell_of("Deleted with it", &Vec::from_iter(row.with_block().skip(1)));
            self.draft.delete(row);
            self.draft.close_gap(top..below(row));
        } else {
            let picked = self.pick(key)?;
            self.tell_of_pieces_left(&picked);
            match (picked.is_own(), picked.is_section()) {
                (true, true) => self.delete_section(&picked),
                (true, false) => self.delete_statement(&picked),
                (false, true) => return Err(not_overridable(picked.author(), "set of sections")),
                (false, false) if picked.is_else() => self.replace_without(&picked)?,
                (false, false) => {
                    picked.row().map_or(Ok(()), |row| self.check_temps_unneeded(row))?;
                    return self.put_override(&picked, None, "remove", "");
                }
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

    /// With its block, and for an `if` its `else`s.
    pub fn delete_statement(&mut self, picked: &Picked<'a>) {
        let branches = picked.played.with_branches(picked.index).into_iter();
        let branches = Vec::from_iter(branches.filter_map(|it| picked.at(it).row()));
        let others = Vec::from_iter(branches.iter().flat_map(|row| row.with_block()).skip(1));
        self.tell_of("Deleted with it", &others);
        branches.into_iter().for_each(|row| self.draft.delete(row));
    }

    /// Takes away the dialogue's links to what has just been deleted.
    pub fn cut_dangling_links(&mut self) {
        let (home, mut cut) = (self.home.clone(), Vec::new());
        // A row that keeps a call's value is more than a link.
        for row in RowRef::all(home.module.script).filter(|row| row.keeping().is_none()) {
            let Some(place) = self.places.destination(&home.site(row)) else { continue };
            let view = &place.instance().view;
            let holder = match view.path.first() {
                _ if view.module != home.view.module => None,
                Some(alias) => home.module.use_named(alias),
                None if place.site().is_some() => Some(place.first_row()),
                None => (home.module.outermost().filter(|row| row.plays()))
                    .min_by_key(|&row| self.draft.is_deleted(row)),
            };
            if !self.draft.is_deleted(row) && holder.is_some_and(|it| self.draft.is_deleted(it)) {
                self.cut_link(row);
                cut.push(row);
            }
        }
        let (deleted, unlinked): (Vec<_>, _) =
            cut.iter().partition(|&&it| self.draft.is_deleted(it));
        self.tell_of("These led to it, and are deleted too", &deleted);
        self.tell_of("These choices led to it, and now lead nowhere", &unlinked);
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
                (RowKind::Else, _) => {
                    self.tell_of("Deleted too, as nothing is left under it", &[row]);
                    self.draft.delete(row);
                }
                (_, Some(_)) => self.draft.delete(row),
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
