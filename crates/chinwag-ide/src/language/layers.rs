//! The overrides that lie on a statement or section.

use chinwag::view::SymbolKind;
use chinwag_compiler::Symbol;
use chinwag_syntax::{Row, RowKind};

use super::index::Index;
use crate::Script;

pub(super) struct Layer<'a> {
    pub script: Script<'a>,
    pub row: usize,
    /// The row of its `use` or `patch`.
    pub holder: usize,
    /// The uses that lead from its writer to what it overrides: each user and alias.
    steps: Vec<(String, String)>,
    is_patch: bool,
}

impl<'a> Layer<'a> {
    /// The override whose target holds an offset.
    pub fn at(index: &Index, script: Script<'a>, offset: u32) -> Option<Self> {
        let (tree, row) = (script.tree, script.row_from(offset)?);
        let RowKind::Override { target, .. } = tree.rows[row].kind else { return None };
        let target = Some(tree[target]).filter(|target| offset <= target.span.end)?;
        let holder = tree.rows[..row].iter().rposition(|outer| outer.end as usize > row)?;
        let (used, is_patch) = match tree.rows[holder].kind {
            RowKind::Use(used) => (tree[used], false),
            RowKind::Patch(used) => (tree[used], true),
            _ => return None,
        };
        let (writer, named) = (index.module_of(script), used.module.value(script.text()));
        let mut module = index.names.module(&writer, &named)?;
        let stem = named.rsplit('/').next().unwrap_or_default();
        let alias = used.alias.map_or(stem, |alias| script.written(alias));
        let mut steps = Vec::from_iter((!is_patch).then(|| (writer, alias.to_owned())));
        for alias in script.written(target.path).split('.').filter(|step| !step.is_empty()) {
            let Some(inner) = index.names.used(module, alias) else { break };
            steps.push((module.to_owned(), alias.to_owned()));
            module = inner;
        }
        Some(Self { script, row, holder, steps, is_patch })
    }

    /// Whether some use has both.
    pub fn meets(&self, other: &Layer) -> bool {
        self.steps.ends_with(&other.steps) || other.steps.ends_with(&self.steps)
    }
}

/// From the inside out, which is the order in which they apply.
pub(super) fn layers_on<'a>(index: &Index<'a>, symbol: &Symbol) -> Vec<Layer<'a>> {
    if !matches!(
        symbol,
        Symbol::Statement { .. } | Symbol::Declared { kind: SymbolKind::Section, .. }
    ) {
        return Vec::new();
    }
    let overrides = |row: &Row| matches!(row.kind, RowKind::Override { .. });
    let overriding = index.scripts().filter(|script| script.tree.rows.iter().any(overrides));
    let mentions = index.search(symbol, overriding);
    let mut layers: Vec<_> =
        mentions.filter_map(|(script, it)| Layer::at(index, script, it.span.start)).collect();
    layers.sort_by_key(|layer| (layer.steps.len(), layer.is_patch));
    layers
}
