//! Decides what is written in place, and what gets a section of its own.

use std::collections::HashMap;

use super::content::Speech;
use super::file::File;
use super::flow::Flow;
use super::graph::{Graph, Kind};
use super::titles::title;
use crate::writer::Names;

/// A branch moves to a section if it would nest this many levels deeper,
const MAX_BRANCH_DEPTH: usize = 3;
/// or is so long that the branches beside it would be out of sight.
const MAX_BRANCH_NODES: usize = 14;

/// What a section holds.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Section {
    /// A list of followers.
    List(usize),
    /// A node that stands in several lists, with the replies that always come right after it.
    Shared(usize),
}

pub struct Outline {
    /// Each different list of followers.
    pub lists: Vec<Vec<usize>>,
    /// For each node, the list of its followers.
    pub list_of: Vec<usize>,
    /// Whether a node is written apart from the lists that hold it.
    pub is_shared: Vec<bool>,
    /// The reply that shares a section with this one, and follows it there.
    next_in_section: Vec<Option<usize>>,
    pub opens_section: Vec<bool>,
    pub names: HashMap<Section, String>,
    /// The sections that are written even if this dialogue does not lead to them.
    pub extra_sections: Vec<Section>,
}

/// A dialogue with all that is known of it before it is laid out.
#[derive(Clone, Copy)]
pub struct Facts<'a> {
    pub file: &'a File,
    pub graph: &'a Graph,
    pub flow: &'a Flow,
    pub speeches: &'a [Speech],
}

impl Facts<'_> {
    /// Whether a node may be dropped when play reaches it.
    pub fn is_gated(&self, node: usize) -> bool {
        self.flow.needs_once[node] || self.speeches.get(node).is_some_and(|it| it.test.is_some())
    }

    pub fn continues_chain(&self, node: usize) -> bool {
        self.speeches.get(node).is_some_and(|speech| speech.continues_chain)
    }
}

impl Outline {
    /// `entries` are the circles that other dialogues lead to. No section is given a `taken` name.
    pub fn of(facts: Facts, entries: &[usize], taken: &[String]) -> Self {
        let nodes = &facts.graph.nodes;
        let (mut lists, mut known) = (Vec::new(), HashMap::new());
        let list_of = nodes.iter().map(|node| {
            *known.entry(&node.followers).or_insert_with(|| {
                lists.push(node.followers.clone());
                lists.len() - 1
            })
        });
        let list_of: Vec<_> = list_of.collect();

        let mut uses = vec![0; nodes.len()];
        lists.iter().flatten().for_each(|&node| uses[node] += 1);
        let apart = || entries.iter().chain(&facts.flow.unreachable).copied();
        apart().for_each(|node| uses[node] += 2);
        let is_shared = nodes.iter().zip(&uses).map(|(node, &uses)| match node.kind {
            // With followers, it takes more than the one row that a `pick` allows it.
            Kind::Module(_) => !node.followers.is_empty(),
            Kind::Circle => uses > 1,
            _ => true,
        });
        let mut outline = Self {
            is_shared: is_shared.collect(),
            next_in_section: vec![None; nodes.len()],
            opens_section: vec![true; nodes.len()],
            names: HashMap::new(),
            extra_sections: Vec::new(),
            lists,
            list_of,
        };
        outline.group_replies(facts, &uses);
        let is_local = |&node: &usize| matches!(nodes[node].kind, Kind::Circle | Kind::Module(_));
        let exits = (0..nodes.len()).filter(|&node| matches!(nodes[node].kind, Kind::Exit { .. }));
        let exits = exits.map(|node| Section::List(outline.list_of[node]));
        let apart = apart().filter(is_local).filter(|&node| outline.is_shared[node]);
        outline.extra_sections = exits.chain(apart.map(Section::Shared)).collect();

        let shared = (0..nodes.len()).filter(is_local);
        let shared = shared.filter(|&node| outline.is_shared[node] && outline.opens_section[node]);
        let sections = shared.map(Section::Shared).chain(outline.lists_apart(facts));
        outline.names = outline.name(sections, facts, taken);
        outline
    }

    /// The nodes of a shared node's section.
    pub fn group(&self, first: usize) -> Vec<usize> {
        std::iter::successors(Some(first), |&node| self.next_in_section[node]).collect()
    }

    /// The shared node whose section holds all of a list.
    pub fn only_section(&self, list: &[usize]) -> Option<usize> {
        let (&first, rest) = list.split_first()?;
        (self.is_shared[first] && rest.iter().all(|&it| !self.opens_section[it])).then_some(first)
    }

    /// The node of a list that is always shown, so that what follows it needs no nesting.
    pub fn only_node(&self, list: &[usize], facts: Facts) -> Option<usize> {
        let &[node] = list else { return None };
        (!self.is_shared[node] && !facts.is_gated(node)).then_some(node)
    }

    /// Joins shared replies that are neighbours in every menu that offers either.
    fn group_replies(&mut self, facts: Facts, uses: &[usize]) {
        let mut pairs = HashMap::new();
        for pair in self.lists.iter().flat_map(|list| list.windows(2)) {
            *pairs.entry(pair).or_insert(0) += 1;
        }
        for pair in self.lists.iter().flat_map(|list| list.windows(2)) {
            let &[first, second] = pair else { continue };
            let is_always_there = |&node: &usize| {
                let is_circle = facts.graph.nodes[node].kind == Kind::Circle;
                is_circle && facts.graph.nodes[node].is_reply && uses[node] == pairs[pair]
            };
            // A section cannot hold the end of a chain that starts outside it.
            let is_whole = !facts.continues_chain(first) || !self.opens_section[first];
            if self.is_shared[first] && is_whole && pair.iter().all(is_always_there) {
                self.next_in_section[first] = Some(second);
                self.opens_section[second] = false;
            }
        }
    }

    /// The lists that several nodes lead to, and those that would nest too deep or run too long.
    fn lists_apart(&self, facts: Facts) -> Vec<Section> {
        let mut owners = vec![0; self.lists.len()];
        self.list_of.iter().for_each(|&list| owners[list] += 1);
        let is_one_row = |list: &[usize]| list.is_empty() || self.only_section(list).is_some();
        let apart =
            self.lists.iter().zip(owners).map(|(list, owners)| owners > 1 && !is_one_row(list));
        let mut is_apart: Vec<_> = apart.collect();
        for section in &self.extra_sections {
            if let &Section::List(list) = section {
                is_apart[list] = true;
            }
        }
        let mut is_branch = vec![false; self.list_of.len()];
        for list in self.lists.iter().filter(|list| self.only_node(list, facts).is_none()) {
            list.iter().for_each(|&node| is_branch[node] = !self.is_shared[node]);
        }

        // The depth and the number of nodes of what is written in place after each node.
        let mut sizes = vec![(0, 0); self.list_of.len()];
        for &node in &facts.flow.postorder {
            let list = self.list_of[node];
            if is_apart[list] {
                continue;
            }
            let (mut depth, mut count) = (0, 0);
            for &follower in self.lists[list].iter().filter(|&&it| !self.is_shared[it]) {
                let (below, more) = sizes[follower];
                depth = depth.max(below + usize::from(is_branch[follower]));
                count += 1 + more;
            }
            if is_branch[node] && (depth >= MAX_BRANCH_DEPTH || count > MAX_BRANCH_NODES) {
                is_apart[list] = true;
            } else {
                sizes[node] = (depth, count);
            }
        }
        (0..self.lists.len()).filter(|&list| is_apart[list]).map(Section::List).collect()
    }

    fn name(
        &self,
        sections: impl Iterator<Item = Section>,
        facts: Facts,
        taken: &[String],
    ) -> HashMap<Section, String> {
        let mut names = Names::new();
        taken.iter().map(String::as_str).chain(["start"]).for_each(|name| _ = names.fresh(name));
        let named = sections.map(|section| {
            let first = match section {
                Section::Shared(node) => node,
                Section::List(list) => {
                    let own = self.lists[list].iter().find(|&&node| !self.is_shared[node]);
                    *own.unwrap_or(&self.lists[list][0])
                }
            };
            let wanted = match (facts.graph.nodes[first].kind, section) {
                (Kind::Module(module) | Kind::Entry { module, .. }, _) => {
                    format!("to_{}", facts.file.modules[module].stem())
                }
                (_, Section::List(_)) if self.is_shared[first] => {
                    title(&facts.file.circles[first].text.text) + "_or_else"
                }
                _ => title(&facts.file.circles[first].text.text),
            };
            (section, names.fresh(&wanted))
        });
        named.collect()
    }
}
