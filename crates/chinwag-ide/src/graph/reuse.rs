//! Which sections an earlier graph has drawn already.

use std::rc::Rc;
use std::sync::Arc;

use chinwag_syntax::RowKind;
use rustc_hash::FxHashMap;
use xxhash_rust::xxh3::{xxh3_64, xxh3_128_with_seed};

use super::places::{Instance, Places};
use super::{Graph, Node, Statement};
use crate::row::RowRef;

#[derive(Default)]
pub(super) struct Reuse<'g> {
    /// By the index of its header: a section's fingerprint, and the earlier node that had it.
    sections: FxHashMap<usize, (u128, Option<&'g Node>)>,
    /// By row: whether the graph can be drawn without reading it.
    is_spare: Vec<bool>,
}

impl<'g> Reuse<'g> {
    /// An override can change a section from afar, and a syntax error can change its keys, so with
    /// either every section is drawn anew.
    pub fn new<'a>(
        places: &Places<'a>,
        instance: &Rc<Instance<'a>>,
        earlier: Option<&'g Graph>,
    ) -> Self {
        let (module, script) = (&instance.module, instance.module.script);
        if !script.tree.errors.is_empty() || !places.is_as_written(instance) {
            return Self::default();
        }
        let nodes = earlier.into_iter().flat_map(|graph| &graph.nodes);
        let known: FxHashMap<_, _> = nodes.filter_map(|it| Some((it.fingerprint?, it))).collect();
        let seed = xxh3_64(format!("{:?}", (&instance.view, script.file())).as_bytes());
        let mut reuse = Self { is_spare: vec![false; script.tree.rows.len()], ..Self::default() };
        let mut bytes = Vec::new();
        for header in module.headers() {
            let fingerprint = fingerprint(header, seed, &mut bytes);
            let node = known.get(&fingerprint).copied();
            reuse.is_spare[header.index + 1..header.row().end as usize].fill(node.is_some());
            reuse.sections.insert(header.index, (fingerprint, node));
        }
        // Edges are always drawn anew, from the rows at both ends. So is an `on end` in a section.
        for row in RowRef::all(script) {
            if let RowKind::OnEnd = row.kind() {
                reuse.is_spare[row.index..row.row().end as usize].fill(false);
            }
            if row.target().is_none() && row.pool_span().is_none() {
                continue;
            }
            let named = row.target().and_then(|it| module.statement(row.source(it.id?)));
            for end in [row].into_iter().chain(named) {
                module.lineage(end).for_each(|it| reuse.is_spare[it.index] = false);
            }
        }
        reuse
    }

    pub fn needs(&self, row: RowRef) -> bool {
        self.is_spare.get(row.index) != Some(&true)
    }

    pub fn fingerprint(&self, header: RowRef) -> Option<u128> {
        Some(self.sections.get(&header.index)?.0)
    }

    pub fn statements(&self, header: RowRef) -> Option<Arc<Vec<Statement>>> {
        let node = self.sections.get(&header.index)?.1?;
        if node.line == header.line() {
            return Some(node.statements.clone());
        }
        let mut moved = node.clone();
        moved.shift(&node.file, header.line().wrapping_sub(node.line) as i32);
        Some(moved.statements)
    }
}

/// Of a section's text, and of what the rest of its script decides: blocks and derived ids.
fn fingerprint(header: RowRef, seed: u64, bytes: &mut Vec<u8>) -> u128 {
    let last = header.at(header.row().end as usize - 1);
    bytes.clear();
    bytes.extend(header.source(header.row().span.to(last.row().span)).as_bytes());
    for row in header.with_block() {
        bytes.extend((row.row().end - row.index as u32).to_le_bytes());
        if !row.row().has_explicit_id() {
            bytes.extend(row.id().as_deref().unwrap_or_default().as_bytes());
        }
    }
    xxh3_128_with_seed(bytes, seed)
}
