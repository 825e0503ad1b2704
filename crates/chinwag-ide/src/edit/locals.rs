//! Keeps a gesture from parting a parameter, temp or item from the rows that name it. The compiler
//! would not always object, since a variable may have the same name.

use std::collections::BTreeSet;
use std::ops::Range;

use chinwag_compiler::{LocalRole, Symbol};
use rustc_hash::FxHashMap;

use super::draft::Draft;
use super::editor::Editor;
use super::names::values_in;
use super::notices::quoted;
use super::parts::read;
use super::upkeep::ParsedDraft;
use super::{Done, Operation, refuse};
use crate::language::{locals_named, name_of};
use crate::locals::{Local, described};
use crate::row::RowRef;
use crate::{Script, Workspace};

/// By row, the names in a script that are local.
pub(super) struct Meanings(FxHashMap<usize, BTreeSet<String>>);

impl Meanings {
    fn of(workspace: &Workspace, script: Script) -> Self {
        let mut rows = FxHashMap::<_, BTreeSet<_>>::default();
        for (row, symbol) in locals_named(workspace, script) {
            rows.entry(row).or_default().insert(name_of(&symbol).to_owned());
        }
        Self(rows)
    }

    /// Those from before an operation, if it may change them. Most cannot, and are spared the cost.
    pub fn at_stake(
        workspace: &Workspace,
        operation: &Operation,
        draft: &Draft,
        reading: &ParsedDraft,
    ) -> Option<Self> {
        let (old, new) = (workspace.script(&draft.file)?, reading.script());
        let declared = |script: Script| {
            let locals = RowRef::all(script).filter_map(|row| row.temp().or(row.item()));
            Vec::from_iter(locals.map(|it| it.name.to_owned()))
        };
        let (before, after) = (declared(old), declared(new));
        let has_parameters =
            || RowRef::all(old).any(|row| row.is_header() && row.parameters().is_some());
        let moves_rows = matches!(operation, Operation::Move { .. } | Operation::Extract { .. });
        let is_at_stake = before != after || moves_rows && (!before.is_empty() || has_parameters());
        (is_at_stake && !workspace.has_errors()).then(|| Self::of(workspace, old))
    }

    /// In each row that was not typed anew, the same names must be local.
    pub fn check(&self, tried: &Workspace, draft: &mut Draft) -> Done {
        let Some(script) = tried.script(&draft.file) else { return Ok(()) };
        let (now, lines, none) = (Self::of(tried, script), draft.lines(), BTreeSet::new());
        for row in RowRef::all(script) {
            let line = &lines[row.line() as usize - 1];
            let Some(was) = line.was.filter(|_| !line.is_written) else { continue };
            let [old, new] =
                [self.0.get(&was), now.0.get(&row.index)].map(|it| it.unwrap_or(&none));
            if let Some(name) = old.symmetric_difference(new).next() {
                refuse!(
                    "`{name}` would then mean something else in `{}`, as a variable shares that name \
                     with a parameter, `temp` or item. Rename one of them first.",
                    row.code()
                )
            }
        }
        Ok(())
    }
}

/// Refuses to move an inherited row away from locals that it names.
pub(super) fn check_unread(hidden: &[Local], code: &str) -> Done {
    let reads = |row: RowRef| {
        let is_own = |name: &&str| row.item().is_some_and(|it| it.name == *name);
        let mut names = values_in(row).filter(|name| !is_own(name));
        names.find_map(|name| hidden.iter().find(|it| it.name == name))
    };
    match read(code, reads).flatten() {
        Some(Local { name, role, .. }) => refuse!(
            "`{name}` is {}, which this row may not find where it would go. \
             Open the module itself to move it.",
            described(*role)
        ),
        None => Ok(()),
    }
}

impl<'a> Editor<'a> {
    /// The first row that names a local from across the edge of some rows, with that local.
    pub fn crossing(
        &self,
        script: Script<'a>,
        rows: &Range<usize>,
    ) -> Option<(RowRef<'a>, Symbol)> {
        let named = locals_named(self.places.workspace, script).into_iter();
        let mut crossing = named.filter(|(at, symbol)| {
            matches!(symbol, Symbol::Local { row, .. } if rows.contains(row) != rows.contains(at))
        });
        crossing.next().map(|(index, symbol)| (RowRef { script, index }, symbol))
    }

    /// Refuses to take an inherited statement out of play if later rows need a `temp` of its own.
    pub fn check_temps_unneeded(&self, top: RowRef<'a>) -> Done {
        let rows = top.index..top.end_with_branches();
        let temps = Vec::from_iter(rows.clone().filter_map(|index| top.at(index).temp()));
        if temps.is_empty() {
            return Ok(());
        }
        let body = top.body().map(|it| it.index);
        for (at, symbol) in locals_named(self.places.workspace, top.script) {
            if at >= rows.end
                && matches!(symbol, Symbol::Local { role: LocalRole::Temp, .. })
                && temps.iter().any(|it| it.name == name_of(&symbol))
                && top.at(at).body().map(|it| it.index) == body
            {
                refuse!(
                    "{} needs the `temp` `{}`, which an override cannot give it. Open `{}` itself.",
                    quoted(top.at(at)),
                    name_of(&symbol),
                    top.script.source.module
                )
            }
        }
        Ok(())
    }
}
