//! The arrows between nodes.

use std::rc::Rc;

use chinwag_syntax::{Override, RowKind};
use rustc_hash::FxHashSet;

use super::draw::Drawing;
use super::model::{Edge, EdgeKind, Standing};
use super::places::{Instance, Place, Site};
use super::prose::typed;
use crate::row::RowRef;

const LABEL_CHARS: usize = 32;

/// A link, before its far end is known.
struct Departure<'a> {
    node: String,
    statement: String,
    link: Site<'a>,
    conditional: bool,
    standing: Standing,
    /// What to call its statement, if that is hidden in a use.
    hidden: Option<String>,
}

impl<'a> Drawing<'_, 'a> {
    /// Every edge, and the instances outside the view that they enter.
    pub fn edges(&self, uses: &[(Site<'a>, Vec<Site<'a>>)]) -> (Vec<Edge>, Vec<Rc<Instance<'a>>>) {
        let own = (0..self.played.items.len()).filter_map(|item| self.departure(item));
        let from_uses = uses.iter().flat_map(|(used, overrides)| self.ways_out(used, overrides));
        let (mut edges, mut outside) = (Vec::new(), Vec::new());
        for from in own.chain(from_uses) {
            let Some(place) = self.places.destination(&from.link) else { continue };
            let (to, target, hidden) = match self.played.find(&place.key()) {
                Some(item) => {
                    let heir = self.played.successor(item);
                    (self.played.root(heir).key.clone(), self.played.items[heir].key.clone(), None)
                }
                None => {
                    let entered = self.places.shown_in(&place);
                    let is_start = entered.start().is_some_and(|start| start.key() == place.key());
                    let node = match self.use_around(&entered) {
                        Some(used) => uses[used].0.key(),
                        None => {
                            outside.push(entered.clone());
                            entered.name.clone()
                        }
                    };
                    (node, place.key(), (!is_start).then(|| caption(&place)))
                }
            };
            if from.hidden.is_some() && from.node == to {
                continue;
            }
            edges.push(Edge {
                key: format!("{}>", from.statement),
                kind: match from.link.kind() {
                    _ if from.link.is_call() => EdgeKind::Call,
                    RowKind::Offer(_) => EdgeKind::Offer,
                    RowKind::Choice { .. } => EdgeKind::Choice,
                    RowKind::Override { .. } => EdgeKind::Redirect,
                    _ => EdgeKind::Jump,
                },
                from: from.node,
                statement: from.statement,
                to,
                target,
                label: match (from.hidden, hidden) {
                    (Some(from), Some(to)) => Some(format!("{from} → {to}")),
                    (from, to) => from.or(to),
                },
                conditional: from.conditional,
                standing: from.standing,
            });
        }
        (edges, outside)
    }

    /// Whether a condition stands on a statement, or around it in its section.
    pub fn may_not_play(&self, index: usize) -> bool {
        let mut around = self.played.lineage(index).map(|it| &self.played.items[it]);
        around.any(|it| {
            it.parent.is_some() && (it.is_conditional() || it.row().is_some_and(is_branch))
        })
    }

    fn departure(&self, index: usize) -> Option<Departure<'a>> {
        let (played, item) = (self.played, &self.played.items[index]);
        let link = item.link().filter(|_| !played.is_removed(index))?.clone();
        Some(Departure {
            node: played.root(index).key.clone(),
            statement: item.key.clone(),
            link,
            conditional: self.may_not_play(index),
            standing: played.standing(index),
            hidden: None,
        })
    }

    /// The links that overrides make from inside a use. Its own module knows of nothing outside.
    fn ways_out(&self, used: &Site<'a>, overrides: &[Site<'a>]) -> Vec<Departure<'a>> {
        let (mut gone, mut redirected) = (FxHashSet::default(), FxHashSet::default());
        let mut ways = Vec::new();
        for by in overrides.iter().rev() {
            let Some((_, Some(named))) = self.places.overridden(by) else { continue };
            let is_redirect = by.target().is_some();
            for row in by.with_block().filter(|row| row.target().is_some()) {
                let link = by.instance.site(row);
                let statement = if is_redirect { named.key() } else { link.key() };
                let is_gone =
                    gone.contains(&statement) || link.lineage().any(|it| gone.contains(&it.key()));
                if is_gone || !redirected.insert(statement.clone()) {
                    continue;
                }
                let conditional = link.lineage().any(|it| {
                    it.plays()
                        && (it.condition().or(it.each()).is_some()
                            || it.once().is_some()
                            || is_branch(*it))
                });
                ways.push(Departure {
                    node: used.key(),
                    statement,
                    conditional,
                    standing: if is_redirect { Standing::Changed } else { Standing::Added },
                    hidden: Some(typed(row).map_or_else(|| caption(&named), shortened)),
                    link,
                });
            }
            if matches!(by.action(), Some(Override::Remove | Override::Replace)) {
                gone.insert(named.key());
            }
        }
        ways.reverse();
        ways
    }
}

fn is_branch(row: RowRef) -> bool {
    row.is_else() || matches!(row.kind(), RowKind::If(_))
}

fn caption(place: &Place) -> String {
    let row = place.first_row();
    shortened(place.name().or_else(|| typed(row)).unwrap_or_else(|| row.code().to_owned()))
}

fn shortened(words: String) -> String {
    match words.char_indices().nth(LABEL_CHARS) {
        Some((end, _)) => format!("{}…", words[..end].trim_end()),
        None => words,
    }
}
