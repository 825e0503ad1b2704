//! Sequences that are no varieties. Each is a `pick`, or has a counter if it is written twice, as
//! in a choice's text and its line, or in both forms of a function.

use super::Lowering;
use super::rows::{Label, Pick, Row, Step};
use crate::ink::model::{Node, Order};
use crate::writer::{Expr, Op, Type};

/// A global that holds the number of the branch whose turn it is.
#[derive(Clone)]
pub struct Counter {
    name: String,
    /// For a shuffle, the section that sets it.
    dealer: Option<Label>,
}

fn pick(order: Order) -> Pick {
    let (mode, is_once) = match order {
        Order::Stopping => ("sequence", false),
        Order::Cycle => ("cycle", false),
        Order::Shuffle => ("shuffle", false),
        Order::Once => ("first", true),
        Order::ShuffleOnce | Order::ShuffleStopping => ("random", true),
    };
    Pick { mode, is_once }
}

impl Lowering<'_> {
    pub fn sequence(&mut self, node: &Node, order: Order, branches: &[Vec<Node>]) {
        let is_counted = self.is_quoting
            || self.plan.functions.is_quoted[self.flow]
            || order == Order::ShuffleStopping
            || self.counters.contains_key(&std::ptr::from_ref(node));
        let tests = is_counted.then(|| self.take_turn(node, order, branches.len()));
        let blocks =
            Vec::from_iter(branches.iter().map(|nodes| self.block(|this| this.nodes(nodes))));
        self.push(match tests {
            Some(tests) => Step::If(tests.into_iter().zip(blocks).collect()),
            None => Step::Pick(pick(order), blocks),
        });
    }

    /// Moves a sequence's counter on, and gives the condition of each branch.
    pub fn take_turn(&mut self, node: &Node, order: Order, count: usize) -> Vec<Option<Expr>> {
        let runs_out = matches!(order, Order::Once | Order::ShuffleOnce);
        let last = count + usize::from(runs_out);
        if !self.counters.contains_key(&std::ptr::from_ref(node)) {
            let name =
                self.naming.names.fresh(&format!("{}_sequence", self.naming.flows[self.flow]));
            self.declare(format!("global {name} = 0"));
            let is_shuffled =
                matches!(order, Order::Shuffle | Order::ShuffleOnce | Order::ShuffleStopping);
            let dealer = is_shuffled.then(|| self.dealer(&name, order, last));
            self.counters.insert(node, Counter { name, dealer });
        }
        let Counter { name, dealer } = self.counters[&std::ptr::from_ref(node)].clone();
        // It stays within bounds, so that `verify` has few states to search.
        let code = match dealer {
            Some(dealer) => format!("call {}", self.target(dealer)),
            None if order == Order::Cycle => format!("set {name} = {name} % {count} + 1"),
            None => format!("set {name} = min({name} + 1, {last})"),
        };
        self.code(code);
        let test =
            |turn: usize| Expr::name(&name, Type::Int).binary(Op::Equal, Expr::Int(turn as i64));
        (1..=count).map(|turn| (turn < last).then(|| test(turn))).collect()
    }

    /// `last` is the turn at which a shuffle that does not start again stays.
    fn dealer(&mut self, counter: &str, order: Order, last: usize) -> Label {
        let (label, name) = self.naming.section(self.file(), &format!("{counter}_deal"));
        let (at, pick) = (self.at, pick(order));
        let set = |turn: usize| Row { at, step: Step::Code(format!("set {counter} = {turn}")) };
        let turns = (1..=last - usize::from(pick.is_once)).map(|turn| vec![set(turn)]);
        let deal = Row { at, step: Step::Pick(pick, turns.collect()) };
        self.add_section(
            Some(name),
            label,
            pick.is_once.then(|| set(last)).into_iter().chain([deal]).collect(),
        );
        label
    }
}
