//! A card for each pool, which stands between the rows that take from it and its members.

use std::collections::BTreeSet;

use chinwag_syntax::{RowKind, composed};

use super::draw::{Drawing, bare_node};
use super::model::{Edge, EdgeKind, Node, NodeKind};
use crate::pool_key;
use crate::row::RowRef;

const MOST_LISTED: usize = 12;
/// More arrows than this from one card would only hide the others.
const MOST_ARROWS: usize = 100;

impl Drawing<'_, '_> {
    /// Adds the cards of the pools that the view has to do with, and their arrows.
    pub fn add_pools(&self, nodes: &mut Vec<Node>, edges: &mut Vec<Edge>) {
        let (played, mut pools) = (self.played, BTreeSet::new());
        for (index, item) in played.items.iter().enumerate() {
            let row = item.row().filter(|row| !row.row().broken);
            let Some((row, pool)) = row.and_then(|row| Some((row, row.pool_span()?))) else {
                continue;
            };
            if played.is_removed(index) {
                continue;
            }
            let pool = composed(row.source(pool)).into_owned();
            edges.push(Edge {
                key: format!("{}>", item.key),
                kind: if row.kind().is_offer() { EdgeKind::Offer } else { EdgeKind::Call },
                from: played.root(index).key.clone(),
                statement: item.key.clone(),
                to: pool_key(&pool),
                target: pool_key(&pool),
                label: None,
                conditional: self.may_not_play(index),
                standing: played.standing(index),
            });
            pools.insert(pool);
        }
        // Only the shared copy's sections are members.
        let is_shared = played.instance.outer.is_none();
        let sections = nodes.iter().filter(|_| is_shared);
        let mut joined =
            Vec::from_iter(sections.flat_map(|it| it.pools.iter().map(move |pool| (pool, it))));
        joined.sort_by_key(|it| it.0);
        for members in joined.chunk_by(|a, b| a.0 == b.0) {
            let (pool, key) = (members[0].0, pool_key(members[0].0));
            pools.insert(pool.clone());
            edges.extend(members.iter().filter(|_| members.len() <= MOST_ARROWS).map(
                |(_, member)| Edge {
                    key: format!("{key}>{}", member.key),
                    kind: EdgeKind::Member,
                    from: key.clone(),
                    statement: key.clone(),
                    to: member.key.clone(),
                    target: member.key.clone(),
                    label: None,
                    conditional: member.condition.is_some() || member.once.is_some(),
                    standing: member.standing,
                },
            ));
        }
        let declared = RowRef::all(played.instance.module.script)
            .filter(|row| is_shared && matches!(row.kind(), RowKind::Pool(_)));
        pools.extend(declared.filter_map(RowRef::name).map(|name| composed(&name).into_owned()));
        nodes.extend(pools.into_iter().map(|pool| self.pool_node(pool)));
    }

    fn pool_node(&self, pool: String) -> Node {
        let (workspace, key) = (self.places.workspace, pool_key(&pool));
        let declared = workspace.census().pools.get(&pool);
        let declared = declared.and_then(|(module, index)| {
            Some(RowRef { script: workspace.module(module)?, index: *index })
        });
        let mut node = Node {
            members: Some(workspace.members(&pool, MOST_LISTED)),
            layout_id: key.clone(),
            ..bare_node(key, NodeKind::Pool, pool, &self.played.instance)
        };
        if let Some(row) = declared {
            (node.file, node.line, node.note) = (row.script.file().into(), row.line(), row.note());
        }
        node
    }
}
