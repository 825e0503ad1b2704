//! Where each temp and parameter lives, and what each `ref` may name.

use std::collections::{BTreeSet, HashMap};

use super::graph::{Point, Way};
use super::{Form, Functions, Graph, Routes, Threading, destinations, flow_at, is_idle};
use crate::ink::model::*;
use crate::ink::values::Values;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Home {
    /// A parameter, or a `temp` where ink declares it.
    Local,
    /// A `temp` at the top of its function, since play can pass by its declaration.
    Top,
    Global,
}

pub struct Storage {
    pub homes: Vec<Home>,
    /// Each flow's parameters and temps.
    pub locals: Vec<Vec<VariableId>>,
    /// The variables that each `ref` may name.
    pub referents: HashMap<VariableId, BTreeSet<VariableId>>,
    /// The temps and parameters whose declarations play can pass by.
    pub may_be_unset: BTreeSet<VariableId>,
    /// ink keeps temps across a divert, by name. These get each value that the key is given.
    pub heirs: HashMap<VariableId, Vec<VariableId>>,
}

impl Storage {
    pub fn of(
        story: &Story,
        values: &Values,
        graph: &Graph,
        functions: &Functions,
        routes: &Routes,
    ) -> Self {
        let mut storage = Self {
            homes: vec![Home::Global; story.variables.len()],
            may_be_unset: BTreeSet::new(),
            heirs: HashMap::new(),
            locals: vec![Vec::new(); story.flows.len()],
            referents: Self::referents(story, values, graph, functions),
        };
        let (mut is_resumed, mut has_side_door) =
            (vec![false; story.flows.len()], vec![false; story.flows.len()]);
        let mut jumps = vec![Vec::new(); story.flows.len()];
        for (place, uses) in graph.uses.iter().enumerate() {
            if uses.is_side_door && flow_at(story, place).is_none() {
                has_side_door[story.places[place].flow] = true;
                jumps[story.places[place].flow].push((Point::MAX, graph.landings[place]));
            }
        }
        let mut spans = HashMap::<VariableId, (Point, Point)>::new();
        for (point, site) in graph.sites.iter().enumerate() {
            is_resumed[site.flow] |= routes.loose.contains(&point)
                || match &site.node.kind {
                    Kind::Tunnel(_) => routes.keeps_returns,
                    Kind::Thread(jump) => routes.threading(story, jump) == Threading::Collected,
                    _ => false,
                };
            if matches!(site.node.kind, Kind::Divert(_) | Kind::Onward(_)) {
                let own =
                    graph.ends(point, Way::On).filter(|&it| graph.sites[it].flow == site.flow);
                jumps[site.flow].extend(own.map(|it| (point, it)));
            }
            for variable in mentioned(site.node) {
                spans.entry(variable).or_insert((point, point)).1 = point;
            }
        }
        for (id, variable) in story.variables.iter().enumerate() {
            let (VariableKind::Temp(flow)
            | VariableKind::Parameter(flow)
            | VariableKind::Reference(flow)) = variable.kind
            else {
                continue;
            };
            storage.locals[flow].push(id);
            let is_declared_in_time = |&(first, last): &(Point, Point)| {
                let site = &graph.sites[first];
                let range = first..site.block_end;
                matches!(site.node.kind, Kind::Assign { variable, declares: true, .. } if variable == id)
                    && mentioned(site.node).iter().filter(|&&it| it == id).count() == 1
                    && last < site.block_end
                    && jumps[flow].iter().all(|(from, to)| {
                        range.contains(from) || *to == first || !range.contains(to)
                    })
            };
            let is_set = spans.get(&id).is_some_and(is_declared_in_time);
            let may_be_unset = if matches!(variable.kind, VariableKind::Temp(_)) {
                !is_set
            } else {
                has_side_door[flow]
            };
            storage.may_be_unset.extend(may_be_unset.then_some(id));
            storage.homes[id] = match variable.kind {
                _ if is_resumed[flow] => Home::Global,
                VariableKind::Temp(_) if is_set => Home::Local,
                VariableKind::Temp(_) if story.flows[flow].kind == FlowKind::Function => Home::Top,
                VariableKind::Temp(_) => Home::Global,
                _ if has_side_door[flow] => Home::Global,
                _ => Home::Local,
            };
        }
        for &variable in storage.referents.values().flatten() {
            storage.homes[variable] = Home::Global;
        }
        // Parameters are handed on together.
        for flow in &story.flows {
            if flow.parameters.iter().any(|&it| storage.homes[it] == Home::Global) {
                flow.parameters.iter().for_each(|&it| storage.homes[it] = Home::Global);
            }
        }
        storage.find_heirs(story, values, graph);
        storage
    }

    fn find_heirs(&mut self, story: &Story, values: &Values, graph: &Graph) {
        let mut sources = vec![BTreeSet::new(); story.flows.len()];
        for (from, _, to) in graph.ways().filter(|it| it.1 != Way::Tunnel) {
            sources[graph.sites[to].flow].insert(graph.sites[from].flow);
        }
        let is_value =
            |id: VariableId| !matches!(story.variables[id].kind, VariableKind::Reference(_));
        for (flow, locals) in self.locals.iter().enumerate() {
            let unset =
                locals.iter().filter(|&&it| self.may_be_unset.contains(&it) && is_value(it));
            let unset =
                HashMap::<_, _>::from_iter(unset.map(|&it| (&story.variables[it].name, it)));
            let (mut met, mut left) = (BTreeSet::from([flow]), vec![flow]);
            while let Some(later) = left.pop().filter(|_| !unset.is_empty()) {
                for &earlier in sources[later].iter().filter(|&&it| met.insert(it)) {
                    left.push(earlier);
                    for &own in self.locals[earlier].iter().filter(|&&it| is_value(it)) {
                        let heir = unset
                            .get(&story.variables[own].name)
                            .filter(|&&it| values.variable(it) == values.variable(own));
                        heir.into_iter()
                            .for_each(|&it| self.heirs.entry(own).or_default().push(it));
                    }
                }
            }
        }
    }

    /// Whether the rows of a shorthand can stand for this call of it.
    pub fn is_spelled_out(story: &Story, functions: &Functions, node: &Node) -> bool {
        let Kind::Run(Expr::Call(Jump { target: Target::Place(place), arguments })) = &node.kind
        else {
            return false;
        };
        let flow = story.places[*place].flow;
        let rows = || {
            story.flows[flow]
                .body
                .iter()
                .filter(|it| !is_idle(it) && !matches!(it.kind, Kind::Return(_)))
        };
        let is_fixed = |(argument, &parameter): (&Expr, &VariableId)| {
            matches!(story.variables[parameter].kind, VariableKind::Reference(_))
                || matches!(
                    argument,
                    Expr::Int(_) | Expr::Float(_) | Expr::Bool(_) | Expr::Items(_)
                )
                || rows().count() == 1
                    && functions.is_pure(argument)
                    && !functions.may_vary(argument)
        };
        functions.forms[flow] == Form::Shorthand
            && arguments.iter().zip(&story.flows[flow].parameters).all(is_fixed)
    }

    fn referents(
        story: &Story,
        values: &Values,
        graph: &Graph,
        functions: &Functions,
    ) -> HashMap<VariableId, BTreeSet<VariableId>> {
        let is_reference =
            |it: VariableId| matches!(story.variables[it].kind, VariableKind::Reference(_));
        let (mut left, mut onward) = (Vec::new(), HashMap::<VariableId, Vec<VariableId>>::new());
        let mut note = |jump: &Jump| {
            for flow in
                destinations(story, values, jump).into_iter().filter_map(|it| flow_at(story, it))
            {
                for (argument, &parameter) in
                    jump.arguments.iter().zip(&story.flows[flow].parameters)
                {
                    match *argument {
                        Expr::Variable(given) if is_reference(parameter) && is_reference(given) => {
                            onward.entry(given).or_default().push(parameter);
                        }
                        Expr::Variable(given) if is_reference(parameter) => {
                            left.push((parameter, given))
                        }
                        _ => {}
                    }
                }
            }
        };
        for site in graph.sites.iter().filter(|it| !Self::is_spelled_out(story, functions, it.node))
        {
            site.node.kind.jump().into_iter().for_each(&mut note);
            for expr in site.node.kind.expressions() {
                expr.walk(&mut |part| {
                    if let Part::Expr(Expr::Call(jump)) = part {
                        note(jump);
                    }
                });
            }
        }
        let mut found = HashMap::<_, BTreeSet<_>>::new();
        while let Some((parameter, variable)) = left.pop() {
            if found.entry(parameter).or_default().insert(variable) {
                left.extend(onward.get(&parameter).into_iter().flatten().map(|&it| (it, variable)));
            }
        }
        found
    }
}

/// The variables that a node sets or reads, apart from those of its blocks.
fn mentioned(node: &Node) -> Vec<VariableId> {
    let through = |jump: &Jump| match jump.target {
        Target::Variable(variable) => Some(variable),
        Target::Place(_) => None,
    };
    let mut found = Vec::from_iter(node.kind.jump().and_then(through));
    if let Kind::Assign { variable, .. } = node.kind {
        found.push(variable);
    }
    for expr in node.kind.expressions() {
        expr.walk(&mut |part| match part {
            Part::Expr(Expr::Variable(variable)) => found.push(*variable),
            Part::Expr(Expr::Call(jump)) => found.extend(through(jump)),
            _ => {}
        });
    }
    found
}
