//! The ways from node to node, and what refers to each place.

use std::collections::{HashMap, HashSet};

use petgraph::algo::kosaraju_scc;
use petgraph::graph::DiGraph;

use super::{destinations, flow_at};
use crate::ink::model::*;
use crate::ink::values::Values;

/// A node's number. The nodes of a flow are numbered as they are written.
pub type Point = usize;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Way {
    /// Play goes on, in the same tunnel and turn.
    On,
    /// Into a choice, once it is picked.
    Pick,
    Tunnel,
    Thread,
}

pub struct Site<'a> {
    pub node: &'a Node,
    pub flow: FlowId,
    /// The node that runs next, if this one lets it.
    pub next: Option<Point>,
    /// The first point past the run of nodes that this is in.
    pub block_end: Point,
    pub ways: Vec<(Way, Point)>,
}

/// How a place is referred to.
#[derive(Clone, Default)]
pub struct Uses {
    pub is_jumped_to: bool,
    pub is_threaded: bool,
    pub is_tunnel: bool,
    pub is_diverted_to: bool,
    pub is_address: bool,
    pub is_counted: bool,
    /// Play comes to this label from another flow, or from another tunnel or thread.
    pub is_side_door: bool,
    /// Play comes into this flow other than at its top.
    pub has_side_door: bool,
    /// Play goes from within this flow to its top, which ink counts as no visit.
    pub is_restarted: bool,
}

pub struct Graph<'a> {
    pub sites: Vec<Site<'a>>,
    points: HashMap<*const Node, Point>,
    /// Where play goes on after a jump to each place.
    pub landings: Vec<Point>,
    /// The first of the gathers that stand together with each, since ink counts them as one.
    pub first_gathers: Vec<PlaceId>,
    pub uses: Vec<Uses>,
}

/// For each of `count` nodes, a number that it shares with those that it leads both to and from.
pub fn circles(count: usize, ways: impl Iterator<Item = (usize, usize)>) -> Vec<usize> {
    let mut numbers = Vec::from_iter(0..count);
    for circle in kosaraju_scc(&DiGraph::<(), (), usize>::from_edges(ways)) {
        circle
            .iter()
            .filter(|it| it.index() < count)
            .for_each(|it| numbers[it.index()] = circle[0].index());
    }
    numbers
}

impl<'a> Graph<'a> {
    pub fn of(story: &'a Story, values: &Values) -> Self {
        let count = story.places.len();
        let mut graph = Self {
            sites: Vec::new(),
            points: HashMap::new(),
            landings: vec![0; count],
            first_gathers: (0..count).collect(),
            uses: vec![Uses::default(); count],
        };
        for (id, flow) in story.flows.iter().enumerate() {
            graph.landings[flow.place] = graph.sites.len();
            graph.number(&flow.body, id);
        }
        for flow in &story.flows {
            graph.link(&flow.body, None);
            graph.uses[flow.place].is_restarted |= Self::recounting_fallback(flow).is_some();
        }
        for point in 0..graph.sites.len() {
            graph.link_jump(story, values, point);
        }
        for (id, flow) in story.flows.iter().enumerate() {
            walk(&flow.body, &mut |part| graph.note_use(story, values, id, part));
        }
        for variable in &story.variables {
            if let VariableKind::Global(first) | VariableKind::Constant(first) = &variable.kind {
                first.walk(&mut |part| graph.note_use(story, values, ROOT, part));
            }
        }
        graph
    }

    /// A bare fallback at the very top of a flow, for which ink counts the flow once more.
    pub fn recounting_fallback(flow: &Flow) -> Option<PlaceId> {
        match &flow.body.iter().find(|it| !matches!(it.kind, Kind::Comment(_)))?.kind {
            Kind::Choice(it)
                if it.is_fallback && it.condition.is_none() && flow.parameters.is_empty() =>
            {
                Some(it.place)
            }
            _ => None,
        }
    }

    pub fn point(&self, node: &Node) -> Point {
        self.points[&std::ptr::from_ref(node)]
    }

    /// All that the ways which `follows` accepts lead to, with the starts.
    pub fn reach(
        &self,
        starts: impl IntoIterator<Item = Point>,
        follows: impl Fn(Way) -> bool,
    ) -> HashSet<Point> {
        let (mut reached, mut left) = (HashSet::new(), Vec::from_iter(starts));
        while let Some(point) = left.pop() {
            if reached.insert(point) {
                left.extend(
                    self.sites[point].ways.iter().filter(|it| follows(it.0)).map(|it| it.1),
                );
            }
        }
        reached
    }

    pub fn ways(&self) -> impl Iterator<Item = (Point, Way, Point)> {
        self.sites
            .iter()
            .enumerate()
            .flat_map(|(from, site)| site.ways.iter().map(move |&(way, to)| (from, way, to)))
    }

    pub fn ends(&self, point: Point, way: Way) -> impl Iterator<Item = Point> {
        self.sites[point].ways.iter().filter(move |it| it.0 == way).map(|it| it.1)
    }

    fn number(&mut self, nodes: &'a [Node], flow: FlowId) {
        let (mut own, mut gather) = (Vec::new(), None);
        for node in nodes {
            let point = self.sites.len();
            own.push(point);
            self.points.insert(node, point);
            self.sites.push(Site { node, flow, next: None, block_end: 0, ways: Vec::new() });
            match &node.kind {
                Kind::Gather(place) => {
                    self.first_gathers[*place] = *gather.get_or_insert(*place);
                    self.landings[*place] = point;
                }
                Kind::Comment(_) | Kind::Declaration(_) | Kind::External(_) => {}
                _ => gather = None,
            }
            for block in node.kind.blocks() {
                if let Kind::Choice(choice) = &node.kind {
                    self.landings[choice.place] = self.sites.len();
                }
                self.number(block, flow);
            }
        }
        let end = self.sites.len();
        own.into_iter().for_each(|point| self.sites[point].block_end = end);
    }

    /// Gives the point at which the nodes begin.
    fn link(&mut self, nodes: &'a [Node], mut next: Option<Point>) -> Option<Point> {
        for node in nodes.iter().rev() {
            let mut ways = Vec::new();
            let goes_on = match &node.kind {
                Kind::If { branches, .. } => {
                    ways.extend(branches.iter().filter_map(|it| self.link(&it.body, next)));
                    branches.iter().all(|it| it.test.is_some())
                }
                Kind::Sequence { order, branches } => {
                    ways.extend(branches.iter().filter_map(|it| self.link(it, next)));
                    matches!(order, Order::Once | Order::ShuffleOnce)
                }
                Kind::Onward(place) => {
                    ways.push(self.landings[*place]);
                    false
                }
                Kind::Divert(_) | Kind::TunnelReturn(_) | Kind::Return(_) => false,
                Kind::Done | Kind::End | Kind::Stop => false,
                _ => true,
            };
            ways.extend(next.filter(|_| goes_on));
            let mut ways = Vec::from_iter(ways.into_iter().map(|it| (Way::On, it)));
            if let Kind::Choice(choice) = &node.kind {
                ways.extend(self.link(&choice.body, None).map(|it| (Way::Pick, it)));
            }
            let point = self.point(node);
            (self.sites[point].next, self.sites[point].ways) = (next, ways);
            next = Some(point);
        }
        next
    }

    fn link_jump(&mut self, story: &Story, values: &Values, point: Point) {
        let Site { node, flow, .. } = self.sites[point];
        let Some(jump) = node.kind.jump() else { return };
        let way = match node.kind {
            Kind::Tunnel(_) => Way::Tunnel,
            Kind::Thread(_) => Way::Thread,
            _ => Way::On,
        };
        let is_plain =
            matches!(node.kind, Kind::Divert(_)) && matches!(jump.target, Target::Place(_));
        for place in destinations(story, values, jump) {
            self.sites[point].ways.push((way, self.landings[place]));
            let uses = &mut self.uses[place];
            *if way == Way::Thread { &mut uses.is_threaded } else { &mut uses.is_jumped_to } = true;
            uses.is_diverted_to |= way == Way::On;
            uses.is_tunnel |= way == Way::Tunnel;
            uses.is_side_door |= !is_plain || story.places[place].flow != flow;
            self.note_entry(story, flow, jump.target, place);
        }
    }

    fn note_entry(&mut self, story: &Story, from: FlowId, by: Target, place: PlaceId) {
        let entered = Self::entered(story, from, by, place);
        for &flow in entered.iter().filter(|&&it| it != place) {
            self.uses[flow].has_side_door = true;
        }
        self.uses[place].is_restarted |=
            flow_at(story, place).is_some() && !entered.contains(&place);
    }

    /// The knot and stitch whose read counts go up on the way from a flow to a place.
    /// By way of a variable, ink counts the place alone, wherever play comes from.
    pub fn entered(story: &Story, from: FlowId, by: Target, place: PlaceId) -> Vec<PlaceId> {
        if matches!(by, Target::Variable(_)) {
            return Vec::from_iter(flow_at(story, place).map(|_| place));
        }
        let chain = |flow: FlowId| match story.flows[flow].kind {
            FlowKind::Root => Vec::new(),
            FlowKind::Stitch(knot) => vec![knot, flow],
            FlowKind::Knot | FlowKind::Function => vec![flow],
        };
        let (left, reached) = (chain(from), chain(story.places[place].flow));
        let new = reached.into_iter().filter(|flow| !left.contains(flow));
        new.map(|flow| story.flows[flow].place).collect()
    }

    fn note_use(&mut self, story: &Story, values: &Values, flow: FlowId, part: Part) {
        match part {
            Part::Expr(Expr::Count(place)) => self.uses[*place].is_counted = true,
            Part::Expr(Expr::Address(place)) => self.uses[*place].is_address = true,
            Part::Expr(Expr::Call(jump)) => {
                for place in destinations(story, values, jump) {
                    self.note_entry(story, flow, jump.target, place);
                }
            }
            _ => {}
        }
    }
}
