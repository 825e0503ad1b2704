//! Which text and expressions are free of effects, and so can stand within one row.

use super::{Form, Functions};
use crate::ink::model::*;

/// Forms within one text, counting each `else if`. The language allows 20, with those of a choice.
const MAX_FORM_DEPTH: usize = 16;
const MAX_VARIETY_BRANCHES: usize = 60;

/// Whether a node does nothing, if no line is under way.
pub fn is_idle(node: &Node) -> bool {
    match &node.kind {
        Kind::Text(words) => words.trim_matches([' ', '\t']).is_empty(),
        Kind::Newline | Kind::Comment(_) | Kind::Declaration(_) | Kind::External(_) => true,
        _ => false,
    }
}

/// Whether inline nodes may end with a blank that stands alone, or with one that ends some words.
/// ink drops the first kind at the end of a function.
pub fn ends_in_blank(nodes: &[Node], is_alone: bool) -> bool {
    for node in nodes.iter().rev() {
        match &node.kind {
            Kind::Text(words) if !is_idle(node) => {
                return !is_alone && words.ends_with([' ', '\t']);
            }
            Kind::Text(words) if is_alone && !words.is_empty() => return true,
            Kind::Print(_) => return false,
            other if other.blocks().into_iter().any(|it| ends_in_blank(it, is_alone)) => {
                return true;
            }
            _ => {}
        }
    }
    false
}

pub fn holds(nodes: &[Node], test: impl Fn(Part) -> bool) -> bool {
    let mut found = false;
    walk(nodes, &mut |part| found |= test(part));
    found
}

impl Functions<'_> {
    /// The phrase that an expression calls, if it does no more.
    pub fn phrase_called(&self, expr: &Expr) -> Option<FlowId> {
        let Expr::Call(Jump { target: Target::Place(place), arguments }) = expr else {
            return None;
        };
        let flow = self.story.places[*place].flow;
        (self.forms[flow] == Form::Phrase && arguments.iter().all(|it| self.is_pure(it)))
            .then_some(flow)
    }

    /// Whether an expression can be worked out where it stands, with no row before it.
    pub fn is_pure(&self, expr: &Expr) -> bool {
        let own = match expr {
            Expr::External(..) | Expr::Builtin(Builtin::SeedRandom, _) => false,
            Expr::Call(Jump { target: Target::Place(place), .. }) => {
                self.forms[self.story.places[*place].flow] == Form::Formula
            }
            Expr::Call(_) => false,
            Expr::Text(nodes) => self.is_steady(nodes),
            _ => true,
        };
        own && expr.operands().into_iter().all(|it| self.is_pure(it))
    }

    pub(super) fn rolls(&self, expr: &Expr) -> bool {
        match expr {
            Expr::Builtin(Builtin::Random | Builtin::ListRandom, _) => true,
            Expr::Call(_) => self.phrase_called(expr).is_none(),
            _ => false,
        }
    }

    /// Whether working an expression out twice might give two values.
    pub fn may_vary(&self, expr: &Expr) -> bool {
        let mut found = false;
        expr.walk(&mut |part| found |= matches!(part, Part::Expr(it) if self.rolls(it)));
        found
    }

    /// Whether a node can stand within the text of one row.
    pub fn is_inline(&self, node: &Node) -> bool {
        self.is_text(std::slice::from_ref(node), 0, false)
    }

    /// Whether the nodes are inline, and hold no sequence.
    pub fn is_steady(&self, nodes: &[Node]) -> bool {
        let is_sequence =
            |part: Part| matches!(part, Part::Node(Node { kind: Kind::Sequence { .. }, .. }));
        self.is_text(nodes, 0, false) && !holds(nodes, is_sequence)
    }

    pub(super) fn is_text(&self, nodes: &[Node], depth: usize, in_phrase: bool) -> bool {
        let within = |nodes: &[Node], more| self.is_text(nodes, depth + more, in_phrase);
        depth <= MAX_FORM_DEPTH
            && nodes.iter().all(|node| match &node.kind {
                Kind::Text(_) => true,
                Kind::Newline | Kind::Comment(_) => in_phrase,
                Kind::Print(value) => self.is_pure(value) || self.phrase_called(value).is_some(),
                Kind::Run(value) => self.phrase_called(value).is_some(),
                Kind::If { subject, branches } => {
                    node.kind.expressions().into_iter().all(|it| self.is_pure(it))
                        && !subject.iter().any(|it| self.may_vary(it))
                        && branches
                            .iter()
                            .enumerate()
                            .all(|(index, it)| within(&it.body, index + 1))
                }
                Kind::Sequence { order, branches } => {
                    !matches!(order, Order::ShuffleOnce | Order::ShuffleStopping)
                        && branches.len() <= MAX_VARIETY_BRANCHES
                        && branches.iter().all(|it| within(it, 1))
                }
                _ => false,
            })
    }

    /// Whether inline nodes show more than blanks, whatever the variables hold.
    pub fn has_words(&self, nodes: &[Node]) -> bool {
        nodes.iter().any(|node| match &node.kind {
            Kind::Text(_) => !is_idle(node),
            Kind::Print(value) | Kind::Run(value) => {
                self.phrase_called(value).is_some_and(|it| self.is_wordy[it])
            }
            Kind::If { branches, .. } => {
                branches.iter().any(|it| it.test.is_none())
                    && branches.iter().all(|it| self.has_words(&it.body))
            }
            Kind::Sequence { order, branches } => {
                *order != Order::Once && branches.iter().all(|it| self.has_words(it))
            }
            _ => false,
        })
    }
}
