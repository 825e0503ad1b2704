//! Gathers the members of each pool, and numbers a child for each under the rows that take from it.

use super::{Issue, IssueKind, Linker};
use crate::format::*;
use crate::view::MAX_LINKED_ITEMS;

impl Linker<'_> {
    pub(super) fn fill_pools(&mut self) {
        let is_pool = |it: &&Declared| {
            self.code(it.instance).symbols.at(it.symbol).kind() == SymbolKind::Pool
        };
        let mut pools = vec![Vec::new(); self.out.globals.iter().rev().take_while(is_pool).count()];
        if pools.is_empty() {
            return;
        }
        let first_pool = (self.out.globals.len() - pools.len()) as u32;
        for module in self.load_order() {
            let code = self.code(module);
            let plays = self.instance(module).plays_sections();
            let joins = code
                .pooling()
                .filter(|_| plays)
                .flat_map(|node| code.pools_of(node).map(move |import| (node, import)));
            // Damage can give every section the same long list.
            for (node, import) in joins.take(code.lists.len()) {
                if let Some(pool) = self.bound_pool(module, import, first_pool) {
                    pools[pool as usize].push(Pos { instance: module, node });
                }
            }
        }
        for members in pools {
            let start = self.out.pooled.len();
            self.out.pooled.extend(members);
            self.out.pools.push(Run::new(start, self.out.pooled.len()));
        }
        self.number_seats(first_pool);
    }

    /// The place among the pools of the one that a module imports.
    fn bound_pool(&self, module: u32, import: u32, first_pool: u32) -> Option<u32> {
        let index = self.instance(module).first_binding.wrapping_add(import);
        let binding = self.out.bindings.get(index as usize)?;
        binding.a.checked_sub(first_pool).filter(|_| binding.kind() == BindingKind::Host)
    }

    fn number_seats(&mut self, first_pool: u32) {
        let mut first_seat = FIRST_SEAT;
        for module in 0..self.units.len() as u32 {
            let code = self.code(module);
            for parent in code.pooling() {
                let row = code.nodes.at(parent);
                let import = code.details.at(row.detail).operand;
                let pool = self.bound_pool(module, import, first_pool);
                let Some(pool) = pool.filter(|_| row.kind() == NodeKind::Pick) else { continue };
                let is_offer = row.a == PickMode::Every as u32;
                let kind = if is_offer { NodeKind::Offer } else { NodeKind::Call } as u8;
                let flags = Node::IMPLIED | Node::LAST;
                let a = self.out.drawings.len() as u32;
                let seat = Node { kind, flags, parent, a, ..Node::DAMAGED };
                let end = first_seat.saturating_add(self.out.pools[pool as usize].len);
                if (end - FIRST_SEAT) as usize > MAX_LINKED_ITEMS {
                    let message = format!(
                        "with this row, the story takes from more than {MAX_LINKED_ITEMS} members \
                         of pools in all; `call` one section that holds the row, or split the pool"
                    );
                    let location = self.location(Pos { instance: module, node: parent });
                    return self.report(Issue::error(IssueKind::TooLarge, location, message));
                }
                self.out.drawings.push(Drawing { module, pool, first_seat, seat });
                first_seat = end;
            }
        }
    }
}
