//! Where values are kept, and how they get there.

use std::collections::{BTreeSet, HashMap};

use super::rules::plain_words;
use super::shape::{ANY, EMPTIED, INT, Lists, Shape, VOID};
use crate::ink::model::*;

/// A variable, a function's result or an external's answer.
pub(super) type Slot = usize;

/// Numbers, in groups that can be merged.
pub(super) struct Groups(Vec<usize>);

impl Groups {
    pub fn new(count: usize) -> Self {
        Groups((0..count).collect())
    }

    /// The lowest of its group.
    pub fn leader(&mut self, mut member: usize) -> usize {
        while self.0[member] != member {
            self.0[member] = self.0[self.0[member]];
            member = self.0[member];
        }
        member
    }

    pub fn merge(&mut self, one: usize, other: usize) {
        let (one, other) = (self.leader(one), self.leader(other));
        self.0[one.max(other)] = one.min(other);
    }

    pub fn leaders(&mut self) -> Vec<usize> {
        (0..self.0.len()).map(|member| self.leader(member)).collect()
    }
}

#[derive(Clone, Copy)]
pub(super) enum Source<'a> {
    Expr(&'a Expr),
    /// An expression that replaces what the slot held.
    Assigned(&'a Expr),
    Slot(Slot),
    Fixed(Shape),
}

impl<'a> Source<'a> {
    pub fn expr(self) -> Option<&'a Expr> {
        if let Source::Expr(expr) | Source::Assigned(expr) = self { Some(expr) } else { None }
    }
}

pub(super) struct Graph<'a> {
    pub story: &'a Story,
    /// What each slot is given. Those that must be of one type are one slot.
    pub sources: Vec<Vec<Source<'a>>>,
    /// Every expression, with those within it.
    pub exprs: Vec<(At, &'a Expr)>,
    /// What is printed, or sent to the game.
    pub shown: Vec<&'a Expr>,
    pub tested: Vec<&'a Expr>,
    /// The subject of a switch, with each case.
    pub compared: Vec<[&'a Expr; 2]>,
    pub jumps: Vec<&'a Jump>,
    /// The places that each variable may point to.
    pub targets: Vec<BTreeSet<PlaceId>>,
    leaders: Vec<Slot>,
    /// The `LIST` that a variable is.
    lists: HashMap<VariableId, ListId>,
}

impl<'a> Graph<'a> {
    pub fn of(story: &'a Story) -> Self {
        let count = story.variables.len() + story.flows.len() + story.externals.len();
        let mut graph = Graph {
            story,
            sources: vec![Vec::new(); count],
            exprs: Vec::new(),
            shown: Vec::new(),
            tested: Vec::new(),
            compared: Vec::new(),
            jumps: Vec::new(),
            targets: vec![BTreeSet::new(); count],
            leaders: (0..count).collect(),
            lists: story.lists.iter().map(|it| it.variable).zip(0..).collect(),
        };
        graph.read_declarations();
        graph.read_flows();
        graph.find_targets();
        graph.pass_arguments();
        graph
    }

    pub fn variable(&self, id: VariableId) -> Slot {
        self.leaders[id]
    }

    pub fn result(&self, flow: FlowId) -> Slot {
        self.leaders[self.story.variables.len() + flow]
    }

    pub fn answer(&self, external: ExternalId) -> Slot {
        self.leaders[self.story.variables.len() + self.story.flows.len() + external]
    }

    /// The slot that the expression reads, if that is all that it does.
    pub fn slot(&self, expr: &Expr) -> Option<Slot> {
        match expr {
            Expr::Variable(id) => Some(self.variable(*id)),
            Expr::Call(jump) => self.flows(jump).first().map(|&flow| self.result(flow)),
            Expr::External(id, _) => Some(self.answer(*id)),
            _ => None,
        }
    }

    /// The flows whose heading the jump may lead to.
    pub fn flows(&self, jump: &Jump) -> Vec<FlowId> {
        let flow = |place: PlaceId| {
            Some(self.story.places[place].flow).filter(|&it| self.story.flows[it].place == place)
        };
        let fits = |&flow: &FlowId| self.story.flows[flow].parameters.len() == jump.arguments.len();
        match jump.target {
            Target::Place(place) => flow(place).into_iter().collect(),
            Target::Variable(id) => {
                self.targets[id].iter().filter_map(|&it| flow(it)).filter(fits).collect()
            }
        }
    }

    /// What a constant stands for. Any other expression is itself.
    pub fn resolved<'e>(&self, mut expr: &'e Expr) -> &'e Expr
    where
        'a: 'e,
    {
        for _ in &self.story.variables {
            let Expr::Variable(id) = expr else { break };
            let VariableKind::Constant(value) = &self.story.variables[*id].kind else { break };
            expr = value;
        }
        expr
    }

    /// For a bool, int or text that is written out, whether it counts as true.
    pub fn literal_truth(&self, expr: &Expr) -> Option<bool> {
        match self.resolved(expr) {
            Expr::Bool(value) => Some(*value),
            Expr::Int(value) => Some(*value != 0),
            other => plain_words(other).map(|words| !words.is_empty()),
        }
    }

    /// The shape of a `LIST`'s own variable, if that starts empty.
    pub fn empty_start(&self, id: VariableId) -> Option<Shape> {
        let VariableKind::Global(Expr::Items(items)) = &self.story.variables[id].kind else {
            return None;
        };
        let list = *self.lists.get(&id).filter(|_| items.is_empty())?;
        Some(Shape { kinds: EMPTIED, from: Lists::One(list) })
    }

    fn read_declarations(&mut self) {
        for (id, variable) in self.story.variables.iter().enumerate() {
            if let VariableKind::Global(value) | VariableKind::Constant(value) = &variable.kind {
                let source = self.empty_start(id).map_or(Source::Expr(value), Source::Fixed);
                self.sources[id].push(source);
                value.walk(&mut |part| {
                    if let Part::Expr(expr) = part {
                        self.read_expr(expr, variable.at);
                    }
                });
            }
        }
    }

    fn read_flows(&mut self) {
        let story = self.story;
        // How many calls of each external use its answer.
        let mut uses = vec![0; story.externals.len()];
        for (id, flow) in story.flows.iter().enumerate() {
            let mut at = At::default();
            walk(&flow.body, &mut |part| match part {
                Part::Node(node) => {
                    at = node.at;
                    self.read_node(node, id);
                    if let Kind::Run(Expr::External(external, _)) = node.kind {
                        uses[external] -= 1;
                    }
                }
                Part::Expr(expr) => {
                    self.read_expr(expr, at);
                    if let Expr::External(external, _) = *expr {
                        uses[external] += 1;
                    }
                }
            });
            let result = self.result(id);
            if self.sources[result].is_empty() || may_return_nothing(&flow.body) {
                self.sources[result].push(Source::Fixed(Shape::of(VOID)));
            }
        }
        for (id, external) in story.externals.iter().enumerate() {
            // A fallback that only gives 0 or the like says nothing of what the game gives.
            let fallback = external.fallback.map(|flow| self.result(flow));
            let tells =
                |it: &Source| it.expr().is_some_and(|it| self.literal_truth(it) != Some(false));
            let is_told = fallback.is_some_and(|slot| self.sources[slot].iter().any(tells));
            let given = Source::Fixed(Shape::of(if is_told { INT } else { ANY }));
            let slot = self.answer(id);
            self.sources[slot] = match uses[id] {
                0 => vec![Source::Fixed(Shape::of(VOID))],
                _ => fallback.map(Source::Slot).into_iter().chain([given]).collect(),
            };
        }
    }

    fn read_node(&mut self, node: &'a Node, flow: FlowId) {
        self.jumps.extend(node.kind.jump());
        match &node.kind {
            Kind::Print(value) => self.shown.push(value),
            Kind::Assign { variable, value, declares } => {
                let source = if *declares { Source::Expr(value) } else { Source::Assigned(value) };
                self.sources[*variable].push(source);
            }
            Kind::Return(Some(value)) => {
                let result = self.result(flow);
                self.sources[result].push(Source::Expr(value));
            }
            Kind::If { subject: Some(subject), branches } => {
                let cases = branches.iter().filter_map(|it| it.test.as_ref());
                self.compared.extend(cases.map(|case| [subject, case]));
            }
            Kind::If { .. } | Kind::Choice(_) => self.tested.extend(node.kind.expressions()),
            _ => {}
        }
    }

    fn read_expr(&mut self, expr: &'a Expr, at: At) {
        self.exprs.push((at, expr));
        match expr {
            Expr::Call(jump) => self.jumps.push(jump),
            Expr::External(_, arguments) => self.shown.extend(arguments),
            _ => {}
        }
    }

    /// Each parameter with an argument that it may get.
    fn arguments(&self) -> Vec<(VariableId, &'a Expr)> {
        let story = self.story;
        let jumps = self.jumps.iter().flat_map(|&jump| {
            self.flows(jump).into_iter().map(move |flow| (flow, &jump.arguments))
        });
        let fallbacks = self.exprs.iter().filter_map(|(_, expr)| match expr {
            Expr::External(id, arguments) => Some((story.externals[*id].fallback?, arguments)),
            _ => None,
        });
        let pairs = |(flow, arguments): (FlowId, &'a Vec<Expr>)| {
            story.flows[flow].parameters.iter().copied().zip(arguments)
        };
        jumps.chain(fallbacks).flat_map(pairs).collect()
    }

    /// The variable that is passed to a `ref` parameter.
    fn referent(&self, parameter: VariableId, argument: &Expr) -> Option<VariableId> {
        match (&self.story.variables[parameter].kind, argument) {
            (VariableKind::Reference(_), Expr::Variable(id)) => Some(*id),
            _ => None,
        }
    }

    /// A target that is found may bring more arguments, so it goes on until there are no more.
    fn find_targets(&mut self) {
        loop {
            let mut onward: HashMap<Slot, Vec<Slot>> = HashMap::new();
            let mut found = Vec::new();
            let mut given = Vec::new();
            for (slot, sources) in self.sources.iter().enumerate() {
                given.extend(sources.iter().map(|&source| (slot, source)));
            }
            for (parameter, argument) in self.arguments() {
                given.push((parameter, Source::Expr(argument)));
                given.extend(
                    self.referent(parameter, argument).map(|it| (it, Source::Slot(parameter))),
                );
            }
            for (slot, source) in given {
                let from = match (source, source.expr()) {
                    (Source::Slot(from), _) => vec![from],
                    (_, Some(Expr::Address(place))) => {
                        found.push((slot, *place));
                        continue;
                    }
                    (_, Some(Expr::Call(jump))) => {
                        self.flows(jump).into_iter().map(|it| self.result(it)).collect()
                    }
                    (_, expr) => expr.and_then(|it| self.slot(it)).into_iter().collect(),
                };
                from.into_iter().for_each(|from| onward.entry(from).or_default().push(slot));
            }
            let mut targets = vec![BTreeSet::new(); self.sources.len()];
            while let Some((slot, place)) = found.pop() {
                if targets[slot].insert(place) {
                    found.extend(onward.get(&slot).into_iter().flatten().map(|&to| (to, place)));
                }
            }
            if targets == self.targets {
                return;
            }
            self.targets = targets;
        }
    }

    fn pass_arguments(&mut self) {
        let mut groups = Groups::new(self.sources.len());
        for (parameter, argument) in self.arguments() {
            match self.referent(parameter, argument) {
                Some(variable) => groups.merge(parameter, variable),
                None => self.sources[parameter].push(Source::Expr(argument)),
            }
        }
        // One row may lead to any of these, so they take and give the same.
        for jump in &self.jumps {
            for pair in self.flows(jump).windows(2) {
                groups.merge(self.result(pair[0]), self.result(pair[1]));
                let [one, other] = [0, 1].map(|it| &self.story.flows[pair[it]].parameters);
                one.iter().zip(other).for_each(|(&one, &other)| groups.merge(one, other));
            }
        }
        self.leaders = groups.leaders();
        for slot in 0..self.sources.len() {
            for source in std::mem::take(&mut self.sources[slot]) {
                self.sources[self.leaders[slot]].push(match source {
                    Source::Slot(from) => Source::Slot(self.leaders[from]),
                    other => other,
                });
            }
        }
    }
}

fn may_return_nothing(body: &[Node]) -> bool {
    let mut is_found = false;
    runs_through(body, &mut is_found);
    is_found
}

/// Whether the flow may get past these nodes. Notes any bare `return` that it may get to.
fn runs_through(nodes: &[Node], has_bare_return: &mut bool) -> bool {
    let mut is_reached = true;
    for node in nodes {
        is_reached |= matches!(node.kind, Kind::Gather(_));
        if !is_reached {
            continue;
        }
        let blocks = node.kind.blocks().into_iter();
        let passing = blocks.filter(|block| runs_through(block, has_bare_return)).count();
        *has_bare_return |= node.kind == Kind::Return(None);
        is_reached = match &node.kind {
            Kind::Return(_) => false,
            Kind::If { branches, .. } => passing > 0 || branches.iter().all(|it| it.test.is_some()),
            _ => true,
        };
    }
    is_reached
}
