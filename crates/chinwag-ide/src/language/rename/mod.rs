//! Renames something in every script, or says why that is not safe.

mod keeping;
mod refusals;

use chinwag::view::SymbolKind;
use chinwag_compiler::{Mention, Symbol};
use chinwag_syntax::{AttributeKind, RowKind, is_name, quote, speaker_spelling};
use rustc_hash::FxHashSet;

use super::index::{Index, name_of};
use super::{TextPosition, TextRange};
use crate::{Script, TextEdit, Workspace};

#[derive(Clone, Debug, Default)]
pub struct Renaming {
    pub edits: Vec<TextEdit>,
    /// What must change outside the scripts.
    pub notice: Option<String>,
    /// The keys of the texts whose translations will be stale or missing.
    pub changed_texts: Vec<String>,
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

/// The edits also write `[was]`, and any id that would otherwise move, so that saves still load.
pub fn rename(
    workspace: &Workspace,
    file: &str,
    at: TextPosition,
    new: &str,
) -> Result<Renaming, String> {
    let index = Index::of(workspace).ok_or("there is no such script")?;
    let symbol = subject(&index, file, at)?.symbol;
    if name_of(&symbol) == new {
        return Ok(Renaming::default());
    }
    refusals::check_name(&index, &symbol, new)?;
    let mentions = index.mentions_of(&symbol);
    let mut edits: Vec<_> = mentions.flat_map(|(script, it)| edits_at(script, &it, new)).collect();

    let renamed = trial(workspace, &edits)?;
    edits.extend(keeping::ids(&index, &renamed, &edits));
    let renamed = trial(workspace, &edits)?;
    refusals::check_result(&index, &renamed, &symbol, new)?;
    edits.extend(keeping::fingerprints(workspace, &renamed));

    let texts = |it: &Workspace| {
        it.compiler().texts(it.mod_name()).into_iter().map(|text| (text.key, text.source))
    };
    let kept: FxHashSet<_> = texts(&renamed).collect();
    let changed = texts(workspace).filter(|text| !kept.contains(text));
    let changed_texts = changed.map(|(key, _)| key).collect();
    Ok(Renaming { edits: joined(edits), notice: notice(&symbol, new), changed_texts })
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
    let insertion = |at: u32, text| TextEdit::new(script.file(), at as usize..at as usize, text);
    let kind = match mention.symbol {
        Symbol::Declared { kind, .. } => Some(kind),
        _ => None,
    };
    let spelled = if kind == Some(Character) { speaker_spelling(new) } else { new.to_owned() };
    let mut edits = vec![TextEdit::new(script.file(), mention.span.range(), spelled)];
    let row = script.row_holding(mention.span.start).filter(|_| mention.declares);
    let Some(row) = row.filter(|_| matches!(kind, Some(Global | Var | Section | Use))) else {
        return edits;
    };
    let attributes = &script.tree[row.attributes];
    if matches!(row.kind, RowKind::Use(used) if script.tree[used].alias.is_none()) {
        let end = attributes.first().map_or(row.span.end, |first| first.span.start);
        let end = script.text()[..end as usize].trim_end().len();
        edits = vec![insertion(end as u32, format!(" as {new}"))];
    }
    // It goes last, because ids are derived from the first.
    let old = name_of(&mention.symbol);
    let is_old = |kind| matches!(kind, AttributeKind::Was(it) if it.value(script.text()) == old);
    if !attributes.iter().any(|attribute| is_old(attribute.kind)) {
        let old = if old.split('.').all(is_name) { old.to_owned() } else { quote(old) };
        edits.push(insertion(row.span.end, format!(" [was {old}]")));
    }
    edits
}

fn notice(symbol: &Symbol, new: &str) -> Option<String> {
    use SymbolKind::*;
    let Symbol::Declared { kind, name, .. } = symbol else { return None };
    matches!(kind, Query | Command | Extern | Character).then(|| {
        let kind = kind.word();
        format!("The game and recorded tests know this {kind} by name: change `{name}` to `{new}` there too.")
    })
}
