//! From a name to its declaration, and to its other mentions.

use chinwag::view::forms;
use chinwag_compiler::{LocalRole, Mention, Symbol};

use super::index::{Index, name_of};
use super::{TextLocation, TextPosition};
use crate::locals::Local;
use crate::row::RowRef;
use crate::{Script, Workspace};

fn symbol_at<'a>(
    workspace: &'a Workspace,
    file: &str,
    at: TextPosition,
) -> Option<(Index<'a>, Symbol)> {
    let (index, script) = (Index::of(workspace)?, workspace.script(file)?);
    let mention = index.mentions_at(script, at.offset(&script.source.file)).into_iter().next()?;
    Some((index, mention.symbol))
}

/// What a header, a declaration or a statement gives a name or an id to.
pub(crate) fn declared_by(workspace: &Workspace, row: RowRef) -> Option<Symbol> {
    let index = Index::of(workspace)?;
    let Some(name) = row.name() else {
        let (module, id) = (index.module_of(row.script), row.id()?.to_string());
        return Some(Symbol::Statement { module, id });
    };
    let is_here = |offset| row.row().span.range().contains(&(offset as usize));
    let mentions = index.mentions(row.script).into_iter();
    let declared = mentions.filter(|it| it.declares && is_here(it.span.start)).map(|it| it.symbol);
    declared
        .filter(|it| matches!(it, Symbol::Declared { .. }))
        .find(|it| forms::same(name_of(it), &name))
}

/// The rows that name a symbol, but for those that declare it.
pub(crate) fn rows_naming<'a>(workspace: &'a Workspace, symbol: &Symbol) -> Vec<RowRef<'a>> {
    let Some(index) = Index::of(workspace) else { return Vec::new() };
    let found = index.mentions_of(symbol).filter(|(_, it)| !it.declares);
    let row = |(script, it): (Script<'a>, Mention)| {
        Some(RowRef { script, index: script.row_from(it.span.start)? })
    };
    let mut rows = Vec::from_iter(found.filter_map(row));
    rows.dedup_by_key(|row| (row.script.file(), row.index));
    rows
}

/// Each row that names a parameter, temp or item, with that one as the compiler understood it.
pub(crate) fn locals_named(workspace: &Workspace, script: Script) -> Vec<(usize, Symbol)> {
    let mentions = Index::of(workspace).map_or(Vec::new(), |index| index.own_mentions(script));
    let is_local =
        |it: &Mention| matches!(it.symbol, Symbol::Local { role, .. } if role != LocalRole::Alias);
    let locals = mentions.into_iter().filter(is_local);
    locals.filter_map(|it| Some((script.row_from(it.span.start)?, it.symbol))).collect()
}

/// The type of a parameter, temp or item.
pub(crate) fn type_of_local(workspace: &Workspace, local: Local) -> Option<String> {
    let is_it = |it: &Mention| matches!(&it.symbol, Symbol::Local { row, name, .. } if *row == local.row.index && forms::same(name, local.name));
    Index::of(workspace)?.own_mentions(local.row.script).into_iter().find(is_it)?.local_type
}

/// Several, if a project-wide declaration is repeated. One in a mod's game has the path by which
/// that was read.
pub fn definition(workspace: &Workspace, file: &str, at: TextPosition) -> Vec<TextLocation> {
    let Some((index, symbol)) = symbol_at(workspace, file, at) else { return Vec::new() };
    let found = index.declarations(&symbol).into_iter();
    found.map(|(script, span)| TextLocation::of(&script.source.place(span))).collect()
}

pub fn references(
    workspace: &Workspace,
    file: &str,
    at: TextPosition,
    with_declarations: bool,
) -> Vec<TextLocation> {
    let Some((index, symbol)) = symbol_at(workspace, file, at) else { return Vec::new() };
    let found = index.mentions_of(&symbol).filter(|(_, it)| with_declarations || !it.declares);
    found.map(|(script, it)| TextLocation::of(&script.source.place(it.span))).collect()
}
