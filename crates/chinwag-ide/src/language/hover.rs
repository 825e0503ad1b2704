//! What to show beside a name or a statement.

#![deny(clippy::wildcard_enum_match_arm, clippy::match_wildcard_for_single_variants)]

use chinwag::view::SymbolKind;
use chinwag_compiler::{Declaration, LocalRole, Symbol};
use chinwag_syntax::{Row, RowKind, Span};

use super::index::{Index, name_of};
use super::layers::{Layer, layers_on};
use super::{CallHelp, TextPosition, TextRange};
use crate::{Member, Members, Script, Workspace};

const MOST_LAYERS: usize = 20;
const MOST_ROWS_OF_A_BLOCK: usize = 4;

shared! {
    pub struct Hover {
        pub range: TextRange,
        pub parts: Vec<HoverPart>,
    }

    /// Plain words, and perhaps some script beneath them.
    pub struct HoverPart {
        pub words: String,
        pub script: Option<String>,
    }
}

fn words(words: impl Into<String>) -> HoverPart {
    HoverPart { words: words.into(), script: None }
}

pub fn hover(workspace: &Workspace, file: &str, at: TextPosition) -> Option<Hover> {
    let (index, script) = (Index::of(workspace)?, workspace.script(file)?);
    let offset = at.offset(&script.source.file);
    let (span, parts) = match index.mentions_at(script, offset).into_iter().next() {
        Some(mention) => {
            let layer = Layer::at(&index, script, mention.span.start);
            let mut parts = about(&index, &mention.symbol, mention.local_type.as_deref());
            if let Symbol::Declared { kind: SymbolKind::Pool, name, .. } = &mention.symbol {
                parts.push(about_members(workspace, name));
            }
            parts.extend(layers(&index, &mention.symbol, layer.as_ref()));
            (mention.span, parts)
        }
        None => {
            let row = script.row_holding(offset)?;
            let id = row.id(script.text())?.to_string();
            let symbol = Symbol::Statement { module: index.module_of(script), id };
            let layers = Some(layers(&index, &symbol, None)).filter(|it| !it.is_empty())?;
            (row.span, [about(&index, &symbol, None), layers].concat())
        }
    };
    (!parts.is_empty()).then(|| Hover { range: TextRange::of(&script.source.file, span), parts })
}

fn about(index: &Index, symbol: &Symbol, local_type: Option<&str>) -> Vec<HoverPart> {
    let declaration = index.declaration(symbol);
    let title = match (symbol, declaration) {
        (_, Some(declaration)) => described(declaration),
        (Symbol::Module(module), _) => return about_module(index, module, name_of(symbol)),
        (Symbol::Statement { module, id }, _) => format!("{module}@{id}"),
        (Symbol::Variant { of, name }, _) => format!("{name}: {of}"),
        (Symbol::Field(key), _) => format!("{key}, data of a character"),
        (Symbol::Local { name, role, .. }, _) => described_local(*role, name, local_type),
        (Symbol::Declared { name, .. }, _) => format!("{name}, a speaker"),
    };
    let written = index
        .declarations(symbol)
        .into_iter()
        .find_map(|(script, span)| Some((script, script.row_holding(span.start)?)));
    let Some((script, row)) = written else { return vec![words(title)] };
    let place = format!("{title}, at {}", place(script, row));
    let own = HoverPart { words: place, script: Some(script.written(row.span).to_owned()) };
    let note = row.note_lines(script.text()).collect::<Vec<_>>().join("\n");
    [own].into_iter().chain((!note.is_empty()).then(|| words(note))).collect()
}

fn about_module(index: &Index, module: &str, name: &str) -> Vec<HoverPart> {
    let shown = [SymbolKind::Param, SymbolKind::Section];
    let declared = index.names.declared_in(module).filter(|it| shown.contains(&it.kind));
    let rows: Vec<_> = declared.take(MOST_LAYERS).map(described).collect();
    let rows = (!rows.is_empty()).then(|| words(rows.join("\n")));
    [words(format!("module {name}"))].into_iter().chain(rows).collect()
}

fn about_members(workspace: &Workspace, pool: &str) -> HoverPart {
    let Members { first, count } = workspace.members(pool, MOST_LAYERS);
    let more = count as usize - first.len();
    let row = |Member { module, name, condition, .. }| {
        format!("== {module}.{name}")
            + &condition.map(|it| format!(" [if {it}]")).unwrap_or_default()
    };
    let rows = first.into_iter().map(row).chain((more > 0).then(|| format!("// and {more} more")));
    HoverPart {
        words: format!("{count} member{}", if count == 1 { "" } else { "s" }),
        script: (count > 0).then(|| Vec::from_iter(rows).join("\n")),
    }
}

/// Its kind, name and type.
pub(super) fn described(it: Declaration) -> String {
    use SymbolKind::*;
    let reach = if it.is_global && !it.kind.is_global() { "global " } else { "" };
    let (kind, name, signature) = ([reach, it.kind.word()].concat(), it.name, &it.signature);
    match it.kind {
        Character => format!("{kind} {signature}"),
        Pool => format!("{kind} {name}"),
        Use => format!("{kind} {signature} as {name}"),
        _ if signature.is_empty() => format!("{kind} {name}"),
        _ if signature.starts_with('(') => format!("{kind} {}", CallHelp::of(&it).label),
        Global | Extern | Query | Command | Enum | Var | Let | Param | Phrase | Section => {
            format!("{kind} {name}: {signature}")
        }
    }
}

pub(super) fn described_local(role: LocalRole, name: &str, ty: Option<&str>) -> String {
    format!("{} {name}{}", role.word(), ty.map(|ty| format!(": {ty}")).unwrap_or_default())
}

fn place(script: Script, row: &Row) -> String {
    format!("{}:{}", script.file(), row.line)
}

/// With `through`, only those that share a use with that override.
fn layers(index: &Index, symbol: &Symbol, through: Option<&Layer>) -> Vec<HoverPart> {
    let mut layers = layers_on(index, symbol);
    layers.retain(|layer| through.is_none_or(|through| through.meets(layer)));
    let more = layers.len().saturating_sub(MOST_LAYERS);
    let shown = layers.iter().take(MOST_LAYERS).map(|&Layer { script, row, holder, .. }| {
        let (rows, holder) = (&script.tree.rows, &script.tree.rows[holder]);
        let verb = if matches!(holder.kind, RowKind::Patch(_)) { "patched" } else { "overridden" };
        let last = (rows[row].end as usize).min(row + 1 + MOST_ROWS_OF_A_BLOCK) - 1;
        let indent = script.source.file.line_span(rows[row].line).start;
        let indent = script.written(Span { start: indent, end: rows[row].span.start });
        let block = script.written(rows[row].span.to(rows[last].span)).lines();
        let block: Vec<_> = block.map(|line| line.strip_prefix(indent).unwrap_or(line)).collect();
        HoverPart {
            words: format!("{verb} at {}", place(script, &rows[row])),
            script: Some(block.join("\n")),
        }
    });
    shown.chain((more > 0).then(|| words(format!("and {more} more")))).collect()
}
