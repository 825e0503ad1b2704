//! Setting a row's words, conditions, `[for]`, once-mark and note.

use chinwag_syntax::{AttributeKind, RowKind, is_blank};

use super::copying::note_lines;
use super::draft::{Line, indent};
use super::editor::{Editor, Picked, own};
use super::names::Piece;
use super::parts::{self, Field, Parts, one_row, read, rewording};
use super::{Done, Refusal, refuse};
use crate::graph::item::{all_of, binds_loosely};
use crate::graph::places::{Instance, Site};
use crate::graph::{OnceMark, OncePer, prose};
use crate::row::RowRef;

impl<'a> Editor<'a> {
    pub fn set_text(&mut self, key: &str, text: &str) -> Done {
        if let Some(row) = self.declaration(key)? {
            return self.set_declaration(row, text);
        }
        let picked = self.pick(key)?;
        let (Some(wording), false) = (picked.wording(), picked.is_section()) else {
            return match picked.own_row() {
                Some(header) => self.set_declaration(header, text),
                None => self.replace(&picked, |_| {}),
            };
        };
        let Some(old) = prose::typed(wording.row) else { return self.set_code(&picked, text) };
        if is_blank(text) {
            refuse!("This needs some words. To do without it, delete it.")
        } else if old == if picked.is_piece() { text.trim_end() } else { text.trim() } {
            return Ok(());
        }
        let words = prose::written_for(wording.row, text);
        let words = self.typed_over(&picked, &wording.instance, Piece::Words, &words);
        self.tell_of_new_markup(&words);
        if picked.is_own() {
            return self.reshape(&picked, |parts| parts.body = words);
        }
        let Some(reword) = own(wording) else {
            return self.put_override(
                &picked,
                None,
                "reword",
                &rewording(picked.is_piece(), &words),
            );
        };
        self.focus = Some(picked.key.clone());
        let has_data =
            reword.attributes().iter().any(|it| matches!(it.kind, AttributeKind::Data(_)));
        if self.words_beneath(&picked) == Some(words.clone())
            && !has_data
            && reword.note().is_none()
        {
            self.draft.delete(reword);
        } else {
            let mut parts = Parts::of(reword);
            parts.body = words;
            if self.places.is_stale(wording) {
                parts.set(Field::Over, None);
            }
            self.draft.rewrite(reword, &parts.to_string());
        }
        Ok(())
    }

    /// The words that a statement has without the dialogue's `reword`.
    fn words_beneath(&self, picked: &Picked<'a>) -> Option<String> {
        let mut wordings = picked.rewords().rev().chain(picked.place.site());
        let beneath = wordings.find(|by| own(by).is_none())?;
        let words = &beneath.script.text()[beneath.words()?.1];
        Some(self.respelled(picked, &beneath.instance, Piece::Words, words))
    }

    fn set_code(&mut self, picked: &Picked<'a>, typed: &str) -> Done {
        let author = picked.redirect.as_ref().map_or(picked.author(), |by| &by.instance);
        let code = self.statement_code(picked, author, typed)?;
        if let Some(row) = picked.own_row().filter(|row| row.row().broken) {
            self.draft.rewrite(row, &code);
            self.draft.focus(row);
            return Ok(());
        }
        if self.shape(picked, false)?.parts.body == code {
            return Ok(());
        }
        let bare_link = read(&code, |row| {
            let is_alike = matches!(
                (picked.kind(), row.kind()),
                (Some(RowKind::Jump(_)), RowKind::Jump(_))
                    | (Some(RowKind::Call(_)), RowKind::Call(_))
            );
            row.target_code().filter(|_| is_alike && row.attributes().is_empty()).map(str::to_owned)
        });
        match bare_link.flatten().filter(|_| !picked.is_own()) {
            Some(target) => self.redirect(picked, &target),
            None => self.reshape(picked, |parts| parts.body = code),
        }
    }

    /// One typed statement, as the opened dialogue must write it.
    pub fn statement_code(
        &self,
        at: &Picked<'a>,
        author: &Instance<'a>,
        typed: &str,
    ) -> Result<String, Refusal> {
        let code = one_row(typed);
        let read = read(&code, |row| {
            (row.plays(), row.row().broken || row.row().span.end as usize == code.len())
        });
        match read {
            Some((true, true)) => Ok(self.typed_over(at, author, Piece::Row, &code)),
            Some((true, false)) => {
                refuse!("A comment cannot be part of a statement. Write a note instead.")
            }
            _ => refuse!("Write a statement, such as `set gold += 1`, `if gold > 0` or `end`."),
        }
    }

    pub fn set_condition(&mut self, key: &str, typed: Option<&str>) -> Done {
        let (picked, typed) = (self.pick(key)?, parts::condition(typed)?);
        if all_of(picked.conditions().map(|(_, condition)| condition)) == typed {
            return Ok(());
        }
        let is_beneath = |by: &Site<'a>| own(by).is_none() || self.is_lasting_guard(&picked, by);
        let beneath: Vec<_> = picked.conditions().filter(|(by, _)| is_beneath(by)).collect();
        let guards = Vec::from_iter(picked.guards().filter(|by| !is_beneath(by)).filter_map(own));
        let first = beneath.first().filter(|_| !picked.is_own());
        let author = first.map_or(&self.home, |(by, _)| &by.instance).clone();
        let written = |editor: &Self, author, code: &str| {
            editor.typed_over(&picked, author, Piece::Condition, code)
        };
        let shown = all_of(beneath.iter().map(|&(_, condition)| condition));
        let is_member = picked.row().is_some_and(|row| row.pools().next().is_some());
        let Some(added) = narrowing(shown.as_deref(), typed.as_deref())
            .filter(|_| !picked.is_own() && (!picked.is_section() || is_member))
        else {
            let condition = self.without_lasting_guards(&picked, typed.as_deref())?;
            let condition = condition.map(|condition| written(self, &author, condition));
            return self.reshape(&picked, |parts| parts.set_condition(condition.as_deref()));
        };
        let mut guards = guards.into_iter();
        if let Some(added) = added {
            let rest = format!(" [if {}]", written(self, &self.home, added));
            self.put_override(&picked, guards.next(), "guard", &rest)?;
        }
        guards.for_each(|guard| self.draft.delete(guard));
        self.focus = Some(picked.key.clone());
        Ok(())
    }

    /// The part of a typed condition that is the statement's own. The rest must stay as it is shown.
    fn without_lasting_guards<'t>(
        &self,
        picked: &Picked<'a>,
        mut typed: Option<&'t str>,
    ) -> Result<Option<&'t str>, Refusal> {
        let lasting = picked.conditions().filter(|(by, _)| self.is_lasting_guard(picked, by));
        for (by, guard) in Vec::from_iter(lasting).into_iter().rev() {
            let endings = [format!(" and {guard}"), format!(" and ({guard})")];
            let narrowed = typed.filter(|typed| !binds_loosely(typed));
            typed = match endings.iter().find_map(|ending| narrowed?.strip_suffix(ending)) {
                Some(rest) => Some(rest),
                None if typed == Some(guard) => None,
                None => refuse!(
                    "The `guard` at {}:{} also holds for this. Keep `{guard}` at the end of the \
                     condition, or change that guard.",
                    by.script.file(),
                    by.line()
                ),
            };
        }
        Ok(typed)
    }

    pub fn set_needs(&mut self, key: &str, typed: Option<&str>) -> Done {
        let (picked, typed) = (self.pick(key)?, parts::condition(typed)?);
        if picked.row().and_then(RowRef::needs) == typed.as_deref() {
            return Ok(());
        }
        let needs =
            typed.map(|typed| self.typed_over(&picked, picked.author(), Piece::Condition, &typed));
        self.reshape(&picked, |parts| {
            parts.set(Field::Needs, needs.map(|it| format!("needs {it}")).as_deref())
        })
    }

    pub fn set_each(&mut self, key: &str, typed: Option<&str>) -> Done {
        let (picked, typed) = (self.pick(key)?, parts::each(typed)?);
        if picked.row().and_then(RowRef::each) == typed.as_deref() {
            return Ok(());
        }
        let written =
            |it| self.typed_over(&picked, picked.author(), Piece::Attribute, &format!("for {it}"));
        let inside = typed.map(written);
        self.reshape(&picked, |parts| parts.set(Field::Each, inside.as_deref()))
    }

    pub fn set_once(&mut self, key: &str, once: Option<OnceMark>) -> Done {
        let picked = self.pick(key)?;
        if picked.row().and_then(RowRef::once) == once {
            return Ok(());
        }
        let inside = once.map(|OnceMark { shown, per }| {
            let per = per.map_or("", |per| match per {
                OncePer::Talk => " per talk",
                OncePer::Npc => " per npc",
                OncePer::Player => " per player",
                OncePer::Game => " per game",
            });
            ["once", if shown { " shown" } else { "" }, per].concat()
        });
        self.reshape(&picked, |parts| parts.set(Field::Once, inside.as_deref()))
    }

    pub fn set_note(&mut self, key: &str, note: Option<&str>) -> Done {
        let note = note.map(str::trim).filter(|note| !note.is_empty());
        if let Some(row) = self.declaration(key)? {
            self.write_note(row, note);
            self.draft.focus(row);
            return Ok(());
        }
        let picked = self.pick(key)?;
        self.focus = Some(picked.key.clone());
        if picked.note().as_deref() == note {
            return Ok(());
        }
        let reword = picked.wording().and_then(own);
        match (picked.own_row().or(reword), self.words_beneath(&picked)) {
            (Some(row), _) if row.note().is_some() || note.is_some() => self.write_note(row, note),
            // A note on a `reword` is for its own translators and actor.
            (None, Some(words)) if note.is_some() => {
                let address = self.address(&picked)?;
                let mut lines = note_lines(note);
                let rest = rewording(picked.is_piece(), &words);
                lines.push(Line::new(format!("reword {}{rest}", address.target)));
                self.draft.append(address.block, lines);
            }
            (_, Some(_)) => refuse!(
                "This note is inherited. You can write another over it, but not take it away."
            ),
            _ => return self.replace(&picked, |shape| shape.note = note.map(str::to_owned)),
        }
        Ok(())
    }

    fn write_note(&mut self, row: RowRef, note: Option<&str>) {
        self.draft.delete_note(row);
        self.draft.insert(row.line(), indent(row), note_lines(note));
    }
}

/// What a guard must add to the condition `beneath` to give `wanted`, if a guard can do that.
fn narrowing<'t>(beneath: Option<&str>, wanted: Option<&'t str>) -> Option<Option<&'t str>> {
    let Some(beneath) = beneath else { return Some(wanted) };
    if wanted? == beneath {
        return Some(None);
    }
    let bracketed = wanted?.strip_prefix(&format!("({beneath})"));
    let added = bracketed.or(wanted?.strip_prefix(beneath))?.strip_prefix(" and ")?;
    (!binds_loosely(wanted?)).then_some(Some(added))
}
