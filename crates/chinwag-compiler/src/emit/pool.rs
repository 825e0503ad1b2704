//! The sections that join a pool, and the rows that take from one. The linker brings them together.

use chinwag::format::{NONE, NodeKind, SymbolKind};
use chinwag_syntax::{AttributeKind, PickMode, RowKind, Span};

use super::Emitter;

impl Emitter<'_, '_> {
    fn import_pool(&mut self, span: Span) -> Option<u32> {
        let (name, scope) = (self.source(span), self.scope);
        let Some(pool) = scope.global(SymbolKind::Pool, name) else {
            let help = scope.suggest(name, scope.global_names(SymbolKind::Pool));
            let help = help.unwrap_or_else(|| format!("declare it in any file: `pool {name}`"));
            self.error(span, format!("there is no pool `{name}`"), help);
            return None;
        };
        self.note_declared(span, pool);
        Some(self.import_global(pool))
    }

    /// The list of the pools that a section's header names, if there are any.
    pub(super) fn join_pools(&mut self, node: u32, header: usize) -> u32 {
        let (row, mut imports) = (&self.tree.rows[header], Vec::new());
        for attribute in &self.tree[row.attributes] {
            let AttributeKind::In(pool) = attribute.kind else { continue };
            imports.extend(self.import_pool(pool));
            if let Some((cause, help)) = self.obstacle_to_joining(row.kind) {
                self.error(
                    attribute.span,
                    format!("this section cannot be in a pool: {cause}"),
                    help,
                );
                return NONE;
            }
        }
        if imports.is_empty() {
            return NONE;
        }
        self.pooling.push(node);
        self.out.list(&imports)
    }

    fn obstacle_to_joining(&self, header: RowKind) -> Option<(String, &'static str)> {
        let RowKind::Section { params, gives, .. } = header else { return None };
        let through_another = "put a section that calls it in the pool instead";
        if !params.is_empty() {
            return Some(("it takes parameters, and a pool passes none".into(), through_another));
        } else if !gives.is_empty() {
            return Some(("it gives a value, and a pool keeps none".into(), through_another));
        }
        let param = &self.interface.required_param()?.name;
        Some((
            format!("its module needs the param `{param}`, and so only plays as a use"),
            "give the param a default, or put a section that calls a use of it in the pool instead",
        ))
    }

    /// A `pick … from`, or with [`PickMode::Every`] an `offer from`.
    pub(super) fn drawing(&mut self, parent: u32, row: usize, mode: PickMode, pool: Span) -> u32 {
        self.move_to_row(row);
        let import = self.import_pool(pool).unwrap_or(NONE);
        let node = self.action(NodeKind::Pick, parent, row, mode as u32, import);
        self.pooling.push(node);
        self.offers.extend((mode == PickMode::Every).then_some(node));
        node
    }
}
