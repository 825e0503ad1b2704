//! The nodes of a line as its words.

use super::Lowering;
use super::plan::{ends_in_blank, is_idle};
use super::rows::{Mark, Say, Step};
use super::words::{Part, Side, Words};
use crate::ink::model::{self, FlowKind, Kind, Node, Order, walk};
use crate::ink::values::{Ty, Value};
use crate::writer::{Expr, Op, Type};

impl Lowering<'_> {
    /// Whether a node can be part of a row's text here.
    pub fn is_words(&self, node: &Node) -> bool {
        let functions = &self.plan.functions;
        match self.is_quoting || functions.is_quoted[self.flow] {
            true => functions.is_steady(std::slice::from_ref(node)),
            false => functions.is_inline(node) && !self.has_counter(node),
        }
    }

    /// How many of the first nodes make one row. A text holds only so many varieties.
    pub fn count_words(&self, nodes: &[Node]) -> usize {
        const MAX_VARIETIES: usize = 45;
        let mut varieties = 0;
        let fits = |node: &&Node| {
            self.is_words(node) && {
                walk(std::slice::from_ref(*node), &mut |part| {
                    varieties += usize::from(matches!(
                        part,
                        model::Part::Node(Node { kind: Kind::Sequence { .. }, .. })
                    ));
                });
                varieties <= MAX_VARIETIES
            }
        };
        nodes.iter().take_while(fits).count()
    }

    /// A name and a colon before a row whose branches each begin with words go into those, so that
    /// each has its speaker.
    pub fn hand_speaker_to(&mut self, step: &mut Step) {
        let marks = self
            .rows
            .iter()
            .rev()
            .take_while(|it| matches!(it.step, Step::Mark(Mark::Glue | Mark::Newline)))
            .count();
        let Some(start) = self.rows.len().checked_sub(marks + 1) else { return };
        let is_glued =
            self.rows[start..].iter().any(|it| matches!(it.step, Step::Mark(Mark::Glue)));
        let Step::Say(say) = &self.rows[start].step else { return };
        let mut rest = say.words.clone();
        rest.tidy();
        rest.trim(Side::Start);
        if rest.take_speaker(true).is_none() || !rest.0.is_empty() || !is_glued && marks > 0 {
            return;
        }
        let may_pass = |mark| is_glued && mark == Mark::Newline;
        let Some(lines) = step.lines_at(Side::Start, &may_pass) else { return };
        for line in lines {
            let own = std::mem::replace(&mut line.words, say.words.clone());
            line.words.extend(own);
            line.tags.splice(..0, say.tags.clone());
        }
        self.rows.truncate(start);
    }

    /// Inline nodes. A row is written only for what has words, so that no line is empty.
    pub fn text(&mut self, nodes: &[Node], is_whole_line: bool) {
        let is_one_form =
            matches!(nodes, [Node { kind: Kind::If { .. } | Kind::Sequence { .. }, .. }]);
        if nodes.iter().all(is_idle) {
            self.mark(Mark::Blank);
        } else if self.story.flows[self.flow].kind == FlowKind::Function
            && ends_in_blank(nodes, true)
        {
            // The blank goes if the function ends here.
            let (last, others) = (&nodes[nodes.len() - 1], &nodes[..nodes.len() - 1]);
            if !others.is_empty() {
                self.text(others, false);
            }
            self.node(last);
        } else if self.is_quoting || !(is_one_form && is_whole_line) && self.has_words(nodes) {
            let words = self.words(nodes);
            self.say(words);
        } else if let Some(values) = self.values_alone(nodes) {
            let words = self.words(nodes);
            self.say_if_any(words, values, nodes.iter().any(is_idle));
        } else {
            nodes.iter().for_each(|node| self.node(node));
        }
    }

    /// Says the words unless all the values in them are empty or a blank.
    fn say_if_any(&mut self, words: Words, values: Vec<Expr>, has_blanks: bool) {
        let differs = |value: &Expr, from| value.clone().binary(Op::NotEqual, Expr::text(from));
        let has_words = |value| match self.plan.has_blank_strings {
            true => differs(value, "").binary(Op::And, differs(value, " ")),
            false => differs(value, ""),
        };
        let mut branches =
            vec![(Expr::any(values.iter().map(has_words)), self.block(|this| this.say(words)))];
        if has_blanks || self.plan.has_blank_strings {
            let is_blank =
                Expr::any(values.iter().map(|it| differs(it, ""))).filter(|_| !has_blanks);
            branches.push((is_blank, self.block(|this| this.mark(Mark::Blank))));
        }
        self.push(Step::If(branches));
    }

    fn has_words(&mut self, nodes: &[Node]) -> bool {
        let is_number = |this: &mut Self, value: &model::Expr| {
            this.plan.functions.phrase_called(value).is_none()
                && matches!(this.value(value).ty, Ty::Bool | Ty::Int | Ty::Float)
        };
        self.plan.functions.has_words(nodes)
            || nodes
                .iter()
                .any(|it| matches!(&it.kind, Kind::Print(value) if is_number(self, value)))
    }

    /// The values as texts, if the nodes are only a few values and blanks.
    fn values_alone(&mut self, nodes: &[Node]) -> Option<Vec<Expr>> {
        const MAX_VALUES: usize = 16;
        let mut texts = Vec::new();
        for node in nodes.iter().filter(|it| !is_idle(it)) {
            let (Kind::Print(value) | Kind::Run(value)) = &node.kind else { return None };
            if self.plan.functions.may_vary(value) || texts.len() == MAX_VALUES {
                return None;
            }
            let text = self.printed(value);
            let is_phrase = self.plan.functions.phrase_called(value).is_some();
            texts.push(match self.part(text.clone()) {
                Part::Value { shown, .. } if is_phrase => shown,
                _ => self.values.as_text(text),
            });
        }
        Some(texts)
    }

    /// A value that a row above has worked out.
    pub fn print_value(&mut self, value: Value) {
        let words = Words(vec![self.part(value.clone())]);
        match value.ty {
            Ty::Void => {}
            _ if self.is_quoting => self.say(words),
            Ty::Bool | Ty::Int | Ty::Float => self.say(words),
            _ => self.say_if_any(words, vec![self.values.as_text(value)], false),
        }
    }

    pub fn say(&mut self, words: Words) {
        if self.is_quoting {
            return self.quote(words);
        }
        self.push(Step::Say(Box::new(Say { words, ..Say::default() })));
    }

    pub fn mark(&mut self, mark: Mark) {
        match (self.is_quoting, mark) {
            (true, _) => self.quote_mark(mark),
            (false, _) => self.push(Step::Mark(mark)),
        }
    }

    fn printed(&mut self, value: &model::Expr) -> Value {
        match (self.plan.functions.phrase_called(value), value) {
            (Some(flow), model::Expr::Call(jump)) => {
                let operands = self.in_turn([], |this| this.operands(jump));
                let arguments = self.arguments(flow, &jump.arguments, &operands);
                // A phrase that a variable held would follow later changes, but one that is joined does not.
                Value {
                    expr: Expr::text("").binary(Op::Add, self.phrase_value(flow, &arguments)),
                    ty: Ty::Text,
                }
            }
            _ => self.value(value),
        }
    }

    fn part(&self, value: Value) -> Part {
        match value.expr {
            Expr::Text(words) if value.ty == Ty::Text || value.ty == Ty::Void => Part::Plain(words),
            Expr::Binary(ref start, Op::Add, ref phrase)
                if **start == Expr::text("") && phrase.ty() == Type::Text =>
            {
                Part::Value { shown: (**phrase).clone(), value }
            }
            _ => Part::Value { shown: self.values.shown(value.clone()), value },
        }
    }

    pub fn words(&mut self, nodes: &[Node]) -> Words {
        let mut words = Words::default();
        for node in nodes {
            match &node.kind {
                Kind::Text(text) => words.push(Part::Plain(text.clone())),
                Kind::Print(value) | Kind::Run(value) => {
                    let value = self.printed(value);
                    words.push(self.part(value));
                }
                Kind::If { subject, branches } => {
                    let branch = |it: &model::Branch| {
                        (
                            it.test.as_ref().map(|test| self.branch_test(subject.as_ref(), test)),
                            self.words(&it.body),
                        )
                    };
                    let branches = branches.iter().map(branch).collect();
                    words.extend(choice_of(branches));
                }
                Kind::Sequence { order, branches } => {
                    let mut branches = Vec::from_iter(branches.iter().map(|it| self.words(it)));
                    branches.extend((*order == Order::Once).then(Words::default));
                    let mode = match order {
                        Order::Stopping | Order::Once => "sequence",
                        Order::Cycle => "cycle",
                        Order::Shuffle | Order::ShuffleOnce | Order::ShuffleStopping => "shuffle",
                    };
                    match branches.len() {
                        ..2 => words.extend(branches.pop().unwrap_or_default()),
                        _ => words.push(Part::Variety(mode, branches)),
                    }
                }
                _ => {}
            }
        }
        words
    }
}

/// The first of the wordings whose condition holds, or none.
pub fn choice_of(mut branches: Vec<(Option<Expr>, Words)>) -> Words {
    match branches.iter().position(|it| it.0.is_none()) {
        Some(0) => return branches.swap_remove(0).1,
        Some(last) => branches.truncate(last + 1),
        None => branches.push((None, Words::default())),
    }
    if branches.iter().all(|it| it.1.0.is_empty()) {
        Words::default()
    } else {
        Words(vec![Part::If(branches)])
    }
}
