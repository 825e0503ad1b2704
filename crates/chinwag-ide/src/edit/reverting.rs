//! Taking overrides back. A gesture may have been written as a copy of a whole statement, or as
//! two overrides, and one override may hold the work of several gestures.

use std::mem::discriminant;

use chinwag_syntax::{Override, RowKind};

use super::copying::note_lines;
use super::draft::{Line, below, indent};
use super::editor::{Editor, Picked, own};
use super::notices::listed;
use super::parts::{Field, Parts, rewording};
use super::{Done, refuse};
use crate::graph::places::{Place, Site};
use crate::row::RowRef;

/// Leads the comment by which a `remove` names the copy that has taken its statement elsewhere.
pub(super) const MOVED_TO: &str = " // moved to @";

/// An inherited statement, and what the opened dialogue has in its stead.
struct Copied<'a> {
    original: Picked<'a>,
    copy: Picked<'a>,
    /// The `replace` or `remove` that takes the original out of play.
    by: RowRef<'a>,
}

/// Each row of a copy, with the one that it stands for.
type Pairs<'a> = Vec<(Picked<'a>, Picked<'a>)>;

impl<'a> Editor<'a> {
    pub fn revert(&mut self, key: &str) -> Done {
        let place = self.within_reach(key)?;
        match place.site() {
            Some(by) if by.action().is_some() => self.revert_all(Vec::from_iter(own(by)), true),
            Some(used) if matches!(used.kind(), RowKind::Use(_)) => {
                self.drop_overrides(self.overrides_into(used))
            }
            _ => match self.pick_any(&place)? {
                added if added.is_own() && added.played.is_addition(added.index) => {
                    self.revert_addition(added)
                }
                it => self.revert_all(it.played.layers(it.index).filter_map(own).collect(), false),
            },
        }?;
        self.cut_dangling_links();
        Ok(())
    }

    /// Says that an override still fits the text beneath it, which has changed.
    pub fn confirm(&mut self, key: &str) -> Done {
        let place = self.within_reach(key)?;
        let Some(by) = place.site().filter(|by| self.places.is_stale(by)).and_then(own) else {
            refuse!("`{}` has no override here that is out of date.", self.home.view.module)
        };
        let mut parts = Parts::of(by);
        parts.set(Field::Over, None);
        self.draft.rewrite(by, &parts.to_string());
        Ok(())
    }

    fn overrides(&self) -> impl Iterator<Item = RowRef<'a>> {
        self.home.module.uses().iter().flat_map(|(_, row)| row.children())
    }

    fn overrides_into(&self, used: &Site<'a>) -> Vec<RowRef<'a>> {
        let Some(used) = self.places.subject(used) else { return Vec::new() };
        let reaches = |by: &RowRef<'a>| {
            let changed = self.places.shown_in(&Place::Row(self.home.site(*by)));
            changed.view.path.starts_with(&used.view.path)
        };
        self.overrides().filter(reaches).collect()
    }

    fn revert_addition(&mut self, added: Picked<'a>) -> Done {
        let id = added.row().and_then(RowRef::id);
        let removal = self.overrides().find(|&by| id.is_some() && moved_to(by) == id.as_deref());
        match removal.and_then(|by| self.copied(by)) {
            Some(moved) => self.move_back(moved),
            None => {
                let by = added.origin.as_ref().and_then(|by| self.places.overridden(by)?.1);
                self.focus = by.map(|named| named.key());
                self.delete_statement(&added);
                Ok(())
            }
        }
    }

    fn revert_all(&mut self, mut overrides: Vec<RowRef<'a>>, keeps_words: bool) -> Done {
        let Some(copied) = overrides.iter().find_map(|&by| self.copied(by)) else {
            return self.drop_overrides(overrides);
        };
        overrides.retain(|by| by.index != copied.by.index);
        overrides.into_iter().for_each(|by| self.draft.delete(by));
        match copied.by.action() {
            Some(Override::Remove) => self.move_back(copied),
            _ => self.restore_head(copied, keeps_words),
        }
    }

    fn drop_overrides(&mut self, overrides: Vec<RowRef<'a>>) -> Done {
        let Some(&first) = overrides.first() else {
            refuse!("`{}` has no override here to revert.", self.home.view.module)
        };
        let named = self.places.overridden(&self.home.site(first)).and_then(|(_, named)| named);
        self.focus = named.map(|named| named.key());
        let written = overrides.iter().flat_map(|by| by.with_block());
        let written =
            Vec::from_iter(written.filter(|row| row.children().next().is_none() || row.plays()));
        if written.len() > 1 {
            self.notices.push(format!("Reverted {}.", listed(&written)));
        }
        overrides.into_iter().for_each(|by| self.draft.delete(by));
        Ok(())
    }

    fn copied(&self, by: RowRef<'a>) -> Option<Copied<'a>> {
        let copy = match by.action()? {
            Override::Replace => by.children().next()?,
            Override::Remove => self.home.module.statement(moved_to(by)?)?,
            _ => return None,
        };
        let original = self.pick_any(&self.places.overridden(&self.home.site(by))?.1?).ok()?;
        let copy = original.at(original.played.find(&self.home.site(copy).key())?);
        let is_alike = discriminant(&original.kind()?) == discriminant(&copy.kind()?)
            && original.is_piece() == copy.is_piece();
        (is_alike && self.shape(&original, true).is_ok()).then_some(Copied { original, copy, by })
    }

    /// Whatever else was done to the copy stays.
    fn move_back(&mut self, Copied { original, copy, by }: Copied<'a>) -> Done {
        self.draft.delete(by);
        self.focus = Some(original.key.clone());
        let pairs = pairs(&original, &copy).filter(|it| self.differ_only_in_words(it));
        let last = copy.played.with_branches(copy.index).pop().and_then(|it| copy.at(it).row());
        let (Some(first), Some(last)) = (copy.row(), last) else { return Ok(()) };
        self.draft.focus(first);
        let lines = self.draft.cut(self.draft.top_of(first)..below(last), indent(first));
        match pairs {
            Some(pairs) => return self.reword_as(&pairs),
            None => self.add_override(&self.address(&original)?, "replace", "", lines),
        }
        self.notices.push("It is back in its place. Its other changes stay.".into());
        Ok(())
    }

    /// Takes back what was done to the first row of a `replace`. If nothing was, all of it goes.
    fn restore_head(
        &mut self,
        Copied { original, copy, by }: Copied<'a>,
        keeps_words: bool,
    ) -> Done {
        let Some(row) = copy.row().filter(|row| !row.row().broken) else {
            return self.drop_overrides(vec![by]);
        };
        let (old, now) = (self.shape(&original, true)?.parts, self.shape(&copy, true)?.parts);
        let has_words = row.words().is_some();
        let is_only_reworded = old.is_like(&now, has_words);
        if is_only_reworded && old.body == now.body {
            return self.drop_overrides(vec![by]);
        }
        let keeps_words = keeps_words && has_words && !is_only_reworded && old.body != now.body;
        if keeps_words {
            self.notices.push("Its new words stay. Revert again to take them back too.".into());
        }
        let is_whole = by.children().count() == copy.played.with_branches(copy.index).len();
        match pairs(&original, &copy).filter(|it| is_whole && self.differ_only_in_words(&it[1..])) {
            Some(pairs) => {
                self.draft.delete(by);
                self.focus = Some(original.key.clone());
                self.reword_as(&pairs[usize::from(!keeps_words)..])
            }
            None => {
                self.notices.push("The other rows that replace it stay as you wrote them.".into());
                let (mut parts, id) = (old, written_id(row));
                parts.set(Field::Id, id.as_deref());
                if keeps_words {
                    parts.body = now.body;
                }
                self.draft.rewrite(row, &parts.to_string());
                self.draft.focus(row);
                Ok(())
            }
        }
    }

    fn differ_only_in_words(&self, pairs: &[(Picked<'a>, Picked<'a>)]) -> bool {
        pairs.iter().all(|(original, copy)| {
            let has_words = copy.row().and_then(RowRef::words).is_some();
            let shapes = self.shape(original, false).ok().zip(self.shape(copy, false).ok());
            shapes.is_some_and(|(old, now)| {
                old.parts.is_like(&now.parts, has_words) && (has_words || old.note == now.note)
            })
        })
    }

    /// Gives each original the words and note of its copy.
    fn reword_as(&mut self, pairs: &[(Picked<'a>, Picked<'a>)]) -> Done {
        for (original, copy) in pairs {
            let (old, now) = (self.shape(original, false)?, self.shape(copy, false)?);
            let note = now.note.filter(|note| old.note.as_ref() != Some(note));
            if old.parts.body == now.parts.body && note.is_none() {
                continue;
            }
            let address = self.address(original)?;
            // The words keep their id, and so their translations.
            let id = copy.row().and_then(written_id).map(|id| format!(" [{id}]"));
            let rest = rewording(original.is_piece(), &now.parts.body) + &id.unwrap_or_default();
            let mut lines = note_lines(note.as_deref());
            lines.push(Line::new(format!("reword {}{rest}", address.target)));
            self.draft.append(address.block, lines);
        }
        Ok(())
    }
}

fn written_id(row: RowRef) -> Option<String> {
    row.id().filter(|_| row.row().has_explicit_id()).map(|id| format!("@{id}"))
}

fn moved_to(by: RowRef<'_>) -> Option<&str> {
    let line = by.script.source.file.line_span(by.line());
    let comment = by.script.text().get(by.row().span.end as usize..line.end as usize)?;
    comment.trim().strip_prefix(MOVED_TO.trim_start())
}

/// `None` if the two do not have the same rows in the same blocks.
fn pairs<'a>(original: &Picked<'a>, copy: &Picked<'a>) -> Option<Pairs<'a>> {
    let played = &original.played;
    let mut pending = vec![[original, copy].map(|it| played.with_branches(it.index))];
    let mut pairs = Vec::new();
    while let Some([old, new]) = pending.pop() {
        if old.len() != new.len() {
            return None;
        }
        for (old, new) in old.into_iter().zip(new) {
            pairs.push((original.at(old), copy.at(new)));
            pending.push([old, new].map(|it| played.live_children(it).collect()));
        }
    }
    Some(pairs)
}
