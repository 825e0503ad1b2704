//! Which menus, threads and tunnels are the language's own, and which need the story to keep ink's
//! lists of waiting choices and ways back.

use std::collections::{BTreeMap, HashMap, HashSet};

use petgraph::unionfind::UnionFind;

use super::graph::{Point, Way, circles};
use super::{Functions, Graph, Group, flow_at, is_idle};
use crate::ink::model::*;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Threading {
    /// An `offer`: the thread's knot is one menu, and nothing else leads to it.
    Offer,
    /// A `call`: the thread's knot has no choices, and nothing else leads to it.
    Aside,
    Collected,
}

#[derive(Default)]
pub struct Routes {
    /// For each flow, how threads get to it.
    pub threadings: Vec<Threading>,
    /// The points that play may pass while choices wait, or within a thread.
    pub collecting: HashSet<Point>,
    /// The first nodes of the groups whose choices are collected one by one.
    pub loose: HashSet<Point>,
    /// Whether the story keeps its own ways back from tunnels, as `call` would not do.
    pub keeps_returns: bool,
    /// Whether any `->->` names a place to go on to.
    pub goes_onward: bool,
    /// Tunnels that share a `->->` are one family. This is the family of each `->->`.
    pub families: HashMap<Point, usize>,
    /// The calls of each family.
    pub calls: BTreeMap<usize, Vec<Point>>,
    /// For each point, a number that it shares with those that it leads both to and from.
    circles: Vec<usize>,
    /// The same for each flow.
    pub flow_circles: Vec<usize>,
}

fn in_frame(way: Way) -> bool {
    way != Way::Tunnel
}

impl Routes {
    pub fn of(story: &Story, graph: &Graph, functions: &Functions) -> Self {
        let returning = Self::returning(graph);
        let mut routes = Self::default();
        routes.match_tunnels(story, graph, &returning);
        routes.find_circles(graph);
        routes.threadings = Self::threadings(story, graph, functions, &returning);
        // A knot that one menu cannot offer is collected for all, which may loosen more menus.
        loop {
            routes.find_loose(story, graph, functions);
            let mut is_settled = true;
            for &point in &routes.collecting {
                for flow in graph.ends(point, Way::Thread).map(|it| graph.sites[it].flow) {
                    if routes.threadings[flow] == Threading::Offer {
                        (routes.threadings[flow], is_settled) = (Threading::Collected, false);
                    }
                }
            }
            if is_settled {
                break;
            }
        }
        let is_tunnel = |&it: &Point| {
            matches!(graph.sites[it].node.kind, Kind::Tunnel(_) | Kind::TunnelReturn(_))
        };
        routes.keeps_returns |= routes.collecting.iter().any(is_tunnel);
        routes
    }

    pub fn threading(&self, story: &Story, jump: &Jump) -> Threading {
        match jump.target {
            Target::Place(place) => self.threadings[story.places[place].flow],
            Target::Variable(_) => Threading::Collected,
        }
    }

    pub fn group<'a>(
        &self,
        story: &Story,
        functions: &Functions,
        nodes: &'a [Node],
    ) -> Option<Group<'a>> {
        let offers = |node: &Node| {
            node.kind.jump().is_some_and(|it| self.threading(story, it) == Threading::Offer)
        };
        Group::at(nodes, functions, &offers)
    }

    /// The points from which play may come to a `->->` of the tunnel that they are in.
    fn returning(graph: &Graph) -> HashSet<Point> {
        let mut sources = vec![Vec::new(); graph.sites.len()];
        for (point, site) in graph.sites.iter().enumerate() {
            site.ways.iter().filter(|it| in_frame(it.0)).for_each(|it| sources[it.1].push(point));
        }
        let is_return = |&it: &Point| graph.sites[it].node.kind == Kind::TunnelReturn(None);
        let (mut found, mut left) =
            (HashSet::new(), Vec::from_iter((0..sources.len()).filter(is_return)));
        while let Some(point) = left.pop() {
            if found.insert(point) {
                left.extend(&sources[point]);
            }
        }
        found
    }

    fn find_circles(&mut self, graph: &Graph) {
        let count = graph.sites.len();
        let returns = self.families.iter().map(|(&at, family)| (at, count + family));
        let ways_back = self
            .calls
            .keys()
            .flat_map(|&it| self.ways_back(graph, it).map(move |to| (count + it, to)));
        self.circles =
            circles(count, graph.ways().map(|it| (it.0, it.2)).chain(returns).chain(ways_back));
    }

    fn ways_back(&self, graph: &Graph, family: usize) -> impl Iterator<Item = Point> {
        self.calls.get(&family).into_iter().flatten().filter_map(|&it| graph.sites[it].next)
    }

    /// Whether play can come from a choice back to its menu.
    pub fn comes_back(&self, graph: &Graph, choice: &Node) -> bool {
        let point = graph.point(choice);
        graph.ends(point, Way::Pick).any(|body| self.circles[body] == self.circles[point])
    }

    fn match_tunnels(&mut self, story: &Story, graph: &Graph, returning: &HashSet<Point>) {
        let calls = Vec::from_iter(graph.ways().filter(|it| it.1 == Way::Tunnel));
        let within = &graph.reach(calls.iter().map(|it| it.2), |_| true) & returning;
        let onward = |it: &Point| matches!(graph.sites[*it].node.kind, Kind::TunnelReturn(Some(_)));
        self.goes_onward = (0..graph.sites.len()).any(|it| onward(&it));
        // After `->-> onward`, the next `->->` is that of an outer tunnel, which may be any.
        let is_one_family = within.iter().any(onward);
        let mut families = UnionFind::new(graph.sites.len());
        for (from, _, to) in graph
            .ways()
            .filter(|it| in_frame(it.1) && within.contains(&it.0) && within.contains(&it.2))
        {
            families.union(from, to);
        }
        let family = |point| if is_one_family { 0 } else { families.find(point) };
        calls
            .iter()
            .for_each(|&(call, _, top)| self.calls.entry(family(top)).or_default().push(call));
        let returns =
            within.iter().filter(|&&it| graph.sites[it].node.kind == Kind::TunnelReturn(None));
        self.families = returns.map(|&it| (it, family(it))).collect();

        // A jump to a section that waits on a call drops that call, which ink would go back to.
        let flow = |point: Point| graph.sites[point].flow;
        let circles = circles(story.flows.len(), graph.ways().map(|it| (flow(it.0), flow(it.2))));
        self.flow_circles.clone_from(&circles);
        let returning_flows = HashSet::<_>::from_iter(within.iter().map(|&it| flow(it)));
        self.keeps_returns = is_one_family
            || calls.iter().any(|&(call, _, top)| {
                returning_flows.contains(&flow(call)) && circles[flow(call)] == circles[flow(top)]
            });
    }

    fn threadings(
        story: &Story,
        graph: &Graph,
        functions: &Functions,
        returning: &HashSet<Point>,
    ) -> Vec<Threading> {
        let mut is_private =
            Vec::from_iter(story.flows.iter().map(|it| graph.uses[it.place].is_threaded));
        let mut may_offer = is_private.clone();
        for (place, uses) in graph.uses.iter().enumerate() {
            let flow = story.places[place].flow;
            let is_top = flow_at(story, place).is_some();
            is_private[flow] &=
                !uses.is_address && !if is_top { uses.is_jumped_to } else { uses.is_side_door };
            // An offer is no visit.
            may_offer[flow] &= !(is_top && uses.is_counted);
        }
        let mut is_plain = is_private.clone();
        for (point, site) in graph.sites.iter().enumerate() {
            let stays =
                site.ways.iter().all(|it| it.0 == Way::On && graph.sites[it.1].flow == site.flow);
            is_plain[site.flow] &= stays && !matches!(site.node.kind, Kind::TunnelReturn(_));
            let Kind::Thread(jump) = &site.node.kind else { continue };
            for flow in graph.ends(point, Way::Thread).map(|it| graph.sites[it].flow) {
                let knots = Graph::entered(story, site.flow, jump.target, story.flows[flow].place);
                may_offer[flow] &= !returning.contains(&point)
                    && !knots
                        .iter()
                        .any(|&it| graph.uses[it].is_counted || graph.uses[it].is_address)
                    && jump
                        .arguments
                        .iter()
                        .all(|it| functions.is_pure(it) && !functions.may_vary(it));
            }
        }
        let is_one_menu = |flow: &Flow| {
            let body = &flow.body[flow.body.iter().take_while(|it| is_idle(it)).count()..];
            let is_local =
                |&it: &VariableId| matches!(story.variables[it].kind, VariableKind::Parameter(_));
            let mut lends = false;
            walk(&flow.body, &mut |part| {
                if let Part::Expr(Expr::Call(jump))
                | Part::Node(Node {
                    kind: Kind::Divert(jump) | Kind::Tunnel(jump) | Kind::Thread(jump),
                    ..
                }) = part
                {
                    lends |= jump
                        .arguments
                        .iter()
                        .any(|it| matches!(it, Expr::Variable(it) if flow.parameters.contains(it)));
                }
                lends |= matches!(part, Part::Node(Node { kind: Kind::Thread(_), .. }));
            });
            Group::at(body, functions, &|_| false).is_some_and(|group| {
                !group.has_effects(functions)
                    && !group.has_text
                    && group.choices().all(|(_, it)| !it.is_fallback)
                    && Self::ends_flow(story, graph, &body[group.length - 1])
            }) && flow.parameters.iter().all(is_local)
                && !lends
        };
        let threading = |(id, flow): (FlowId, &Flow)| match () {
            _ if is_private[id] && is_plain[id] => Threading::Aside,
            _ if is_private[id] && may_offer[id] && is_one_menu(flow) => Threading::Offer,
            _ => Threading::Collected,
        };
        story.flows.iter().enumerate().map(threading).collect()
    }

    /// Whether nothing happens between a node and the end of the flow.
    fn ends_flow(story: &Story, graph: &Graph, last: &Node) -> bool {
        let mut at = graph.sites[graph.point(last)].next;
        while let Some(site) = at.map(|it| &graph.sites[it]) {
            at = match site.node.kind {
                Kind::Done | Kind::Stop => return true,
                Kind::Onward(place) => Some(graph.landings[place]),
                Kind::Gather(place) if story.places[place].name.is_none() => site.next,
                _ if is_idle(site.node) => site.next,
                _ => return false,
            };
        }
        false
    }

    fn find_loose(&mut self, story: &Story, graph: &Graph, functions: &Functions) {
        let (mut groups, mut starts, counts_choices) =
            (Vec::new(), Vec::new(), story.uses(&[Builtin::ChoiceCount]));
        let mut blocks = Vec::from_iter(story.flows.iter().map(|flow| &flow.body[..]));
        while let Some(mut nodes) = blocks.pop() {
            while let Some(first) = nodes.first() {
                let Some(group) = self.group(story, functions, nodes) else {
                    blocks.extend(first.kind.blocks());
                    nodes = &nodes[1..];
                    continue;
                };
                // ink counts fallbacks as choices, and `offered()` does not.
                let is_miscounted = counts_choices
                    && (group.has_effects(functions)
                        || group.choices().any(|it| super::menus::shows_choice_count(it.1))
                        || group
                            .choices()
                            .skip_while(|it| !it.1.is_fallback)
                            .any(|it| it.1.condition.is_some()));
                // An offer is worked out with the menu, after all the rows that other choices need.
                let is_late =
                    group.entries.iter().any(|it| matches!(it.node.kind, Kind::Thread(_)))
                        && group.entries.iter().any(|it| it.changes_variables(functions));
                if is_miscounted
                    || is_late
                    || !Self::ends_flow(story, graph, &nodes[group.length - 1])
                {
                    starts.push(graph.point(first));
                }
                groups.push(graph.point(first));
                blocks.extend(group.choices().map(|it| &it.1.body[..]));
                nodes = &nodes[group.length..];
            }
        }
        for (point, site) in graph.sites.iter().enumerate() {
            if matches!(&site.node.kind, Kind::Thread(jump) if self.threading(story, jump) == Threading::Collected)
            {
                starts.push(point);
            }
        }
        // A `->->` leads to every caller only if the tunnel began before the collecting did.
        let (mut outer, mut inner, mut left) = (HashSet::new(), Vec::new(), HashSet::new());
        while let Some(point) = starts.pop() {
            if outer.insert(point) {
                starts.extend(graph.ends(point, Way::On).chain(self.collected(graph, point)));
                inner.extend(graph.ends(point, Way::Tunnel));
                let family = self.families.get(&point).filter(|&&it| left.insert(it));
                starts.extend(family.into_iter().flat_map(|&it| self.ways_back(graph, it)));
            }
        }
        let mut within = HashSet::new();
        while let Some(point) = inner.pop() {
            if within.insert(point) {
                inner.extend(graph.ends(point, Way::On).chain(graph.ends(point, Way::Tunnel)));
                inner.extend(self.collected(graph, point));
            }
        }
        self.collecting = &outer | &within;
        self.loose = groups.into_iter().filter(|it| self.collecting.contains(it)).collect();
    }

    fn collected(&self, graph: &Graph, point: Point) -> impl Iterator<Item = Point> {
        graph
            .ends(point, Way::Thread)
            .filter(|&it| self.threadings[graph.sites[it].flow] == Threading::Collected)
    }
}
