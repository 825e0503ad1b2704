//! Renames or moves something in every script, or says why that is not safe.

mod keeping;
mod module;
mod moving;
mod named;
mod pools;
mod refusals;
mod variant;

use chinwag::view::SymbolKind;
use chinwag_compiler::{Mention, Symbol};
use chinwag_syntax::{AttributeKind, Row, RowKind, composed, is_name, quote, speaker_spelling};

use super::index::{Index, name_of};
use super::{TextPosition, TextRange};
use crate::{Script, TextEdit, Workspace};
pub use moving::move_symbol;
pub use named::{noun_of, symbols_named};
pub use variant::holders_of_variants;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Renaming {
    pub edits: Vec<TextEdit>,
    /// What must change outside the scripts.
    pub notice: Option<String>,
    /// Each thing that gets another name or home: before, and after.
    pub names: Vec<(Symbol, Symbol)>,
    /// A script that is to have another path, once the edits are made.
    pub moved_file: Option<(String, String)>,
}

impl Renaming {
    /// The project as it will be.
    pub fn result(&self, workspace: &Workspace) -> Result<Workspace, String> {
        let edited = workspace.edited(&self.edits).ok_or("its mentions overlap")?;
        let mut files: Vec<_> = edited.into_iter().map(|(file, text)| (file, Some(text))).collect();
        if let Some((old, new)) = &self.moved_file {
            let edited = files.iter().find(|it| it.0 == *old).and_then(|it| it.1.clone());
            let text = edited.or_else(|| workspace.text(old).map(Into::into));
            files.extend([(old.clone(), None), (new.clone(), text)]);
        }
        Ok(workspace.with_changes(files))
    }
}

fn subject(index: &Index, file: &str, at: TextPosition) -> Result<Mention, String> {
    let script = index.workspace.script(file);
    let named = script.and_then(|it| index.mentions_at(it, at.offset(&it.source.file)).pop());
    let mention = named.ok_or("there is no name here")?;
    refusals::check_symbol(index, &mention.symbol)?;
    Ok(mention)
}

/// The range and present name of what [`rename`] would act on.
pub fn renamable(
    workspace: &Workspace,
    file: &str,
    at: TextPosition,
) -> Result<(TextRange, String), String> {
    let (index, script) =
        Index::of(workspace).zip(workspace.script(file)).ok_or("there is no such script")?;
    let Mention { span, symbol, .. } = subject(&index, file, at)?;
    Ok((TextRange::of(&script.source.file, span), name_of(&symbol).to_owned()))
}

/// As [`rename_symbol`], of what is named at a position.
pub fn rename(
    workspace: &Workspace,
    file: &str,
    at: TextPosition,
    new: &str,
) -> Result<Renaming, String> {
    let index = Index::of(workspace).ok_or("there is no such script")?;
    rename_symbol(workspace, &subject(&index, file, at)?.symbol, new)
}

/// The edits also write `[was]`, and any id that would otherwise move, so that saves still load.
pub fn rename_symbol(
    workspace: &Workspace,
    symbol: &Symbol,
    new: &str,
) -> Result<Renaming, String> {
    let index = Index::of(workspace).ok_or("there is no such script")?;
    refusals::check_symbol(&index, symbol)?;
    let new = &*composed(new);
    if name_of(symbol) == new {
        return Ok(Renaming::default());
    } else if let Symbol::Module(module) = symbol {
        return module::rename(&index, module, new);
    }
    refusals::check_name(&index, symbol, new)?;
    let mentions = index.mentions_of(symbol);
    let mut edits: Vec<_> = mentions.flat_map(|(script, it)| edits_at(script, &it, new)).collect();
    if let Symbol::Variant { of, name } = symbol {
        variant::check_cases(&index, of, name)?;
    }
    if let Symbol::Statement { module, id } = symbol
        && let Some(script) = workspace.module(module)
        && let Some(row) = script.row_with_id(id).filter(|row| !row.has_explicit_id())
    {
        edits.push(insertion(script, row.span.end, format!(" [@{new}] [was @{id}]")));
    }

    let renamed = trial(workspace, &edits)?;
    edits.extend(keeping::ids(&index, &renamed, &edits));
    let renamed = trial(workspace, &edits)?;
    refusals::check_result(&index, &renamed, symbol, new)?;
    edits.extend(keeping::fingerprints(workspace, &renamed));
    Ok(Renaming {
        edits: joined(edits),
        notice: notice(symbol, new),
        names: vec![(symbol.clone(), refusals::with_name(symbol, symbol, new))],
        moved_file: None,
    })
}

fn insertion(script: Script, at: u32, text: String) -> TextEdit {
    TextEdit::new(script.file(), at as usize..at as usize, text)
}

fn line_end(text: &str) -> &'static str {
    if text.contains("\r\n") { "\r\n" } else { "\n" }
}

/// ` [was old]`
fn was(old: &str) -> String {
    let is_bare = old.split(['.', '/']).all(is_name);
    format!(" [was {}]", if is_bare { old.to_owned() } else { quote(old) })
}

fn trial(workspace: &Workspace, edits: &[TextEdit]) -> Result<Workspace, String> {
    Ok(workspace.with_files(workspace.edited(edits).ok_or("its mentions overlap")?))
}

/// Editors do not agree on the order of edits that touch.
fn joined(mut edits: Vec<TextEdit>) -> Vec<TextEdit> {
    edits.sort_by(|a, b| (&a.file, a.start, a.end).cmp(&(&b.file, b.start, b.end)));
    edits.dedup_by(|later, first| {
        let touches = later.file == first.file && later.start == first.end;
        if touches {
            first.end = later.end;
            first.text += &later.text;
        }
        touches
    });
    edits
}

fn edits_at(script: Script, mention: &Mention, new: &str) -> Vec<TextEdit> {
    use SymbolKind::*;
    let kind = match mention.symbol {
        Symbol::Declared { kind, .. } => Some(kind),
        _ => None,
    };
    let spelled = if kind == Some(Character) { speaker_spelling(new) } else { new.to_owned() };
    let mut edits = vec![TextEdit::new(script.file(), mention.span.range(), spelled)];
    let row = script.row_holding(mention.span.start).filter(|_| mention.declares);
    let (Some(row), old) = (row, name_of(&mention.symbol)) else { return edits };
    match mention.symbol {
        Symbol::Variant { .. } => edits.extend(variant::former_names(script, row, old, new)),
        Symbol::Statement { .. } => {
            edits.extend(without_was(script, row, &format!("@{new}")));
            edits.push(insertion(script, row.span.end, format!(" [was @{old}]")));
        }
        _ => {}
    }
    if !matches!(kind, Some(Global | Var | Section | Use | Character | Phrase | Pool)) {
        return edits;
    }
    if matches!(row.kind, RowKind::Use(used) if script.tree[used].alias.is_none()) {
        edits = vec![alias(script, row, new)];
    }
    // It goes last, because ids are derived from the first.
    if !script.tree.former_names(row.attributes, script.text()).any(|it| it == old) {
        edits.push(insertion(script, row.span.end, was(old)));
    }
    edits
}

/// Gives a `use` that has no alias one.
fn alias(script: Script, row: &Row, alias: &str) -> TextEdit {
    let end = script.tree[row.attributes].first().map_or(row.span.end, |first| first.span.start);
    let end = script.text()[..end as usize].trim_end().len();
    insertion(script, end as u32, format!(" as {alias}"))
}

/// Takes away a former name, with the blanks before it.
fn without_was(script: Script, row: &Row, name: &str) -> Option<TextEdit> {
    let is_it = |kind| match kind {
        AttributeKind::Was(it) => it.value(script.text()) == name,
        AttributeKind::FormerId(it) => name.strip_prefix('@') == Some(script.written(it)),
        _ => false,
    };
    let span = script.tree[row.attributes].iter().find(|it| is_it(it.kind))?.span;
    let start = script.text()[..span.start as usize].trim_end().len();
    Some(TextEdit::new(script.file(), start..span.end as usize, ""))
}

fn notice(symbol: &Symbol, new: &str) -> Option<String> {
    use SymbolKind::*;
    let noun = match symbol {
        Symbol::Declared { kind: kind @ (Query | Command | Extern | Character), .. } => kind.word(),
        Symbol::Variant { .. } => "variant",
        _ => return None,
    };
    let old = name_of(symbol);
    Some(format!("The game knows this {noun} by name: change `{old}` to `{new}` there too."))
}
