//! From a name to its declaration, and to its other mentions.

use chinwag_compiler::Symbol;

use super::index::Index;
use super::{TextLocation, TextPosition};
use crate::Workspace;

fn symbol_at<'a>(
    workspace: &'a Workspace,
    file: &str,
    at: TextPosition,
) -> Option<(Index<'a>, Symbol)> {
    let (index, script) = (Index::of(workspace)?, workspace.script(file)?);
    let mention = index.mentions_at(script, at.offset(&script.source.file)).into_iter().next()?;
    Some((index, mention.symbol))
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
