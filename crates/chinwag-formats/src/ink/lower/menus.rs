//! Choices that stand together as one menu.

use super::Lowering;
use super::calls::with_arguments;
use super::plan::{Entry, Graph, Group, Threading};
use super::rows::{Item, Mark, Menu, Offer, Row, Step, Tag};
use super::text::choice_of;
use super::words::{Part, Words};
use crate::ink::model::{self, Choice, Kind, Node, Target, walk};
use crate::ink::values::{Ty, Value};
use crate::writer::Expr;

/// Each branch of a sequence with a counter is an `else if`, and those nest only so deep.
const MAX_COUNTED_BRANCHES: usize = 7;

impl Lowering<'_> {
    pub fn group(&mut self, group: &Group, nodes: &[Node]) {
        let first = &nodes[0];
        if group.has_text {
            self.skips_choices = true;
            self.nodes(&nodes[..group.length]);
            self.skips_choices = false;
        }
        let point = self.plan.graph.point(first);
        if self.plan.routes.loose.contains(&point) {
            return group.entries.iter().for_each(|it| self.collect(it));
        }
        self.send_tags();
        let last_effect =
            group.entries.iter().rposition(|it| it.changes_variables(&self.plan.functions));
        let (mut items, mut fallbacks, mut sure) = (Vec::new(), Vec::new(), Vec::new());
        for (index, entry) in group.entries.iter().enumerate() {
            self.at = entry.node.at;
            let is_held = last_effect.is_some_and(|last| index < last);
            match &entry.node.kind {
                Kind::Choice(choice) if choice.is_fallback => {
                    fallbacks.push((entry, &**choice, self.condition(entry, is_held)))
                }
                Kind::Choice(choice) => {
                    let offer = self.offer(entry, choice, is_held, last_effect == Some(index));
                    if !self.may_be_spent(entry, choice) {
                        sure.push(offer.condition.clone());
                    }
                    items.push(Item::Choice(Box::new(offer)));
                }
                Kind::Thread(jump) => items.extend(self.offered_thread(entry, jump)),
                _ => items.extend(
                    self.block(|this| this.declaration(entry.node))
                        .into_iter()
                        .map(|it| Item::Other(it, None)),
                ),
            }
        }
        let is_covered =
            |it: &Option<Expr>| it.clone().is_none_or(|it| sure.contains(&Some(it.negated())));
        let may_be_empty = !fallbacks.is_empty() || !sure.iter().any(is_covered);
        self.at = first.at;
        let is_offered = self.plan.routes.threadings[self.flow] == Threading::Offer;
        self.push(Step::Menu(Menu { items, may_be_empty, is_offered }));
        for (entry, choice, condition) in fallbacks {
            self.at = entry.node.at;
            let unspent =
                (self.may_be_spent(entry, choice)).then(|| self.was_seen(choice.place).negated());
            let rows = self.block(|this| this.choice_body(choice, true));
            match Expr::all(condition.into_iter().chain(unspent)) {
                Some(test) => self.push(Step::If(vec![(Some(test), rows)])),
                None => self.rows.extend(rows),
            }
        }
    }

    fn may_be_spent(&self, entry: &Entry, choice: &Choice) -> bool {
        !choice.is_sticky
            && (self.is_entered(choice)
                || self.plan.routes.comes_back(&self.plan.graph, entry.node))
    }

    /// Whether a divert can lead into the choice.
    pub fn is_entered(&self, choice: &Choice) -> bool {
        let uses = &self.plan.graph.uses[choice.place];
        uses.is_jumped_to || uses.is_threaded || uses.is_address
    }

    /// Its own condition, with those of the conditionals around it.
    pub fn condition(&mut self, entry: &Entry, is_held: bool) -> Option<Expr> {
        let mut tests = Vec::new();
        for guard in &entry.guards {
            let test = self.branch_test(guard.subject, guard.test);
            tests.push(if guard.holds { test } else { test.negated() });
        }
        if let Kind::Choice(choice) = &entry.node.kind {
            tests.extend(choice.condition.iter().map(|it| self.test(it)));
        }
        let expr = Expr::all(tests)?;
        Some(if is_held { self.hold("is_open", Value { expr, ty: Ty::Bool }).expr } else { expr })
    }

    fn offered_thread(&mut self, entry: &Entry, jump: &model::Jump) -> Option<Item> {
        let Target::Place(place) = jump.target else { return None };
        let operands = self.in_turn([], |this| this.operands(jump));
        let arguments = self.arguments(self.story.places[place].flow, &jump.arguments, &operands);
        let mut code = format!("offer {}", with_arguments(&self.target(place), &arguments));
        code.extend(self.condition(entry, false).map(|test| format!(" [if {test}]")));
        Some(Item::Other(Row { at: self.at, step: Step::Code(code) }, Some(place)))
    }

    fn offer(
        &mut self,
        entry: &Entry,
        choice: &Choice,
        is_held: bool,
        is_last_effect: bool,
    ) -> Offer {
        let (mut words, tags) = self.choice_text(entry, choice);
        let is_fixed = |words: &Words| {
            words.0.iter().all(|it| matches!(it, Part::Plain(_) | Part::Variety(..)))
        };
        if (is_held || is_last_effect) && !is_fixed(&words) && !words.has_variety() {
            let expr = self.translatable(words);
            words = Words::of(self.hold("words", Value { expr, ty: Ty::Text }).expr);
        }
        let (condition, is_entered) = (self.condition(entry, is_held), self.is_entered(choice));
        let unspent =
            (is_entered && !choice.is_sticky).then(|| self.was_seen(choice.place).negated());
        let mut is_echoed =
            choice.bracketed.is_empty() && !is_entered && !entry.has_effects(&self.plan.functions);
        walk(&choice.start, &mut |part| {
            is_echoed &= !matches!(
                part,
                model::Part::Expr(
                    model::Expr::Count(_) | model::Expr::Builtin(..) | model::Expr::Call(_)
                )
            );
        });
        let rows = self.block(|this| {
            this.mark(Mark::Fresh);
            this.count_turn();
            this.choice_body(choice, is_entered);
        });
        Offer {
            at: entry.node.at,
            words,
            tags,
            condition: Expr::all(condition.into_iter().chain(unspent)),
            is_once: !choice.is_sticky && !is_entered,
            is_echoed,
            label: (!is_entered).then_some(choice.place),
            rows,
        }
    }

    pub fn choice_body(&mut self, choice: &Choice, has_label: bool) {
        let flow = &self.story.flows[self.flow];
        if Graph::recounting_fallback(flow) == Some(choice.place) {
            self.push(Step::Visit(flow.place, None));
        }
        if has_label {
            self.arrive(choice.place);
        } else {
            self.push(Step::Visit(choice.place, None));
        }
        // The two parts are one line, and so one row if they can be.
        let start = choice.start.iter().rev().take_while(|it| self.is_words(it)).count();
        let (before, start) = choice.start.split_at(choice.start.len() - start);
        let (more, after) = choice.body.split_at(self.count_words(&choice.body));
        if self.plan.functions.has_words(start)
            || !start.is_empty() && self.plan.functions.has_words(more)
        {
            self.nodes(before);
            let mut words = self.words(start);
            words.extend(self.words(more));
            self.say(words);
            self.nodes(after);
        } else {
            self.nodes(&choice.start);
            self.nodes(&choice.body);
        }
    }

    /// What the menu shows. Whatever has an effect runs first, in rows of its own.
    pub fn choice_text(&mut self, entry: &Entry, choice: &Choice) -> (Words, Vec<Tag>) {
        let (mut words, mut tags) = (Words::default(), Vec::new());
        let (functions, nodes) =
            (&self.plan.functions, || choice.start.iter().chain(&choice.bracketed));
        let is_plain = !entry.has_effects(functions)
            && !self.plan.routes.collecting.contains(&self.plan.graph.point(entry.node));
        let is_counted = |node: &Node| match &node.kind {
            Kind::Sequence { branches, .. } => {
                branches.len() <= MAX_COUNTED_BRANCHES
                    && branches.iter().all(|it| functions.is_steady(it))
            }
            _ => false,
        };
        let is_simple = |it: &Node| {
            matches!(it.kind, Kind::Tag(_) | Kind::Glue)
                || is_counted(it)
                || functions.is_steady(std::slice::from_ref(it))
        };
        let is_gathered = !is_plain && !nodes().all(is_simple);
        if is_gathered {
            let text = self.gather(|this| {
                for run in [&choice.start, &choice.bracketed]
                    .into_iter()
                    .flat_map(|it| it.split(|it| matches!(it.kind, Kind::Tag(_))))
                {
                    this.nodes(run);
                }
            });
            words = Words::of(text);
        }
        for node in nodes() {
            match &node.kind {
                Kind::Tag(nodes) => tags.push(self.tag(nodes)),
                _ if is_gathered => {}
                Kind::Sequence { order, branches } if !is_plain => {
                    let tests = self.take_turn(node, *order, branches.len());
                    words.extend(choice_of(
                        tests
                            .into_iter()
                            .zip(branches)
                            .map(|(test, it)| (test, self.words(it)))
                            .collect(),
                    ));
                }
                _ => words.extend(self.words(std::slice::from_ref(node))),
            }
        }
        tags.extend(self.bare_id(choice).map(|it| it.1));
        (words, tags)
    }

    /// Whether a node holds a sequence that has a counter.
    pub fn has_counter(&self, node: &Node) -> bool {
        self.counters.contains_key(&std::ptr::from_ref(node))
            || node.kind.blocks().into_iter().flatten().any(|it| self.has_counter(it))
    }
}
