//! A dialogue's nodes, each with its followers in the order in which the game tests them.

use std::collections::HashMap;

use chinwag_syntax::{Diagnostic, Span};

use super::file::{Arrow, End, File, Position, Role};

/// The circles and modules of a file, by id.
pub struct Index {
    circles: HashMap<u32, usize>,
    modules: HashMap<u32, usize>,
    /// For each module node, which of the imported files it stands for.
    pub module_files: Vec<usize>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Kind {
    /// Where the talk starts.
    Start,
    /// A circle of this file. Its index in the graph is its index in the file.
    Circle,
    /// A module, played from its start.
    Module(usize),
    /// A module's circle that an arrow leads to.
    Entry { module: usize, circle: usize },
    /// A module's circle that an arrow leaves.
    Exit { module: usize, circle: usize },
}

pub struct Node {
    pub kind: Kind,
    pub span: Span,
    pub is_reply: bool,
    /// Whether it may be shown again in the same talk.
    pub loops: bool,
    pub followers: Vec<usize>,
    /// The node's position, then that of the circle within it.
    order: (Position, Position),
}

pub struct Graph {
    pub nodes: Vec<Node>,
    pub start: usize,
}

impl Index {
    /// `files` gives the imported file for a module's name in lower case.
    pub fn of(file: &File, files: &HashMap<String, usize>, errors: &mut Vec<Diagnostic>) -> Self {
        let mut index =
            Self { circles: HashMap::new(), modules: HashMap::new(), module_files: Vec::new() };
        let twice = |id, span| {
            Diagnostic::error(file.place(span), format!("an earlier node has the `Id` {id} too"))
        };
        for (at, circle) in file.circles.iter().enumerate() {
            errors
                .extend(index.circles.insert(circle.id, at).map(|_| twice(circle.id, circle.span)));
        }
        for (at, module) in file.modules.iter().enumerate() {
            errors
                .extend(index.modules.insert(module.id, at).map(|_| twice(module.id, module.span)));
            match files.get(&chinwag_syntax::composed(module.stem()).to_lowercase()) {
                Some(&other) => index.module_files.push(other),
                None => {
                    let cause = format!("this uses {}, which is not being imported", module.path);
                    let error = Diagnostic::error(file.place(module.span), cause);
                    errors.push(error.with_help("import both files together"));
                }
            }
        }
        index
    }
}

impl Graph {
    pub fn of(
        at: usize,
        files: &[File],
        indexes: &[Index],
        messages: &mut Vec<Diagnostic>,
    ) -> Self {
        let file = &files[at];
        let circles = file.circles.iter().map(|circle| Node {
            is_reply: circle.role == Role::Player,
            loops: circle.loops,
            ..Node::new(Kind::Circle, circle.span, circle.position)
        });
        let mut nodes: Vec<_> = circles.collect();
        let start = nodes.len();
        nodes.push(Node::new(Kind::Start, Span::default(), (0, 0)));
        let mut builder = Builder { files, indexes, at, nodes, others: HashMap::new() };
        for arrow in &file.arrows {
            if let Err(end) = builder.link(arrow) {
                let module = end.module.map(|id| format!(" in Module {id}")).unwrap_or_default();
                let cause =
                    format!("there is no node {}{module}, so this Arrow is left out", end.node);
                messages.push(Diagnostic::warning(file.place(arrow.span), cause));
            }
        }
        if builder.nodes.len() == 1 {
            (0..file.modules.len()).for_each(|module| _ = builder.other(Kind::Module(module)));
        }
        let mut graph = Graph { nodes: builder.nodes, start };
        graph.find_first_nodes();
        graph.sort_followers();
        messages.extend(graph.nodes.iter().filter_map(|node| graph.refuse_mixture(node, file)));
        graph
    }

    fn find_first_nodes(&mut self) {
        let can_start = |node: &Node| matches!(node.kind, Kind::Circle | Kind::Module(_));
        let mut is_first: Vec<_> = self.nodes.iter().map(can_start).collect();
        self.nodes.iter().flat_map(|node| &node.followers).for_each(|&to| is_first[to] = false);
        self.nodes[self.start].followers = (0..is_first.len()).filter(|&at| is_first[at]).collect();
    }

    fn sort_followers(&mut self) {
        let orders: Vec<_> = self.nodes.iter().map(|node| node.order).collect();
        for node in &mut self.nodes {
            node.followers.sort_unstable_by_key(|&follower| (orders[follower], follower));
            node.followers.dedup();
        }
    }

    fn refuse_mixture(&self, node: &Node, file: &File) -> Option<Diagnostic> {
        let followers = node.followers.iter().map(|&follower| &self.nodes[follower]);
        let reply = followers.clone().find(|follower| follower.is_reply)?;
        let line = followers.clone().find(|follower| !follower.is_reply)?;
        let cause = "this reply of the player's comes at the same point as someone else's line";
        let error = Diagnostic::error(file.place(reply.span), cause)
            .with_related(file.place(line.span), "the other line")
            .with_help("the followers of a node, and the first nodes, must be all replies or none");
        Some(error)
    }
}

impl Node {
    fn new(kind: Kind, span: Span, position: Position) -> Self {
        let order = (position, (0, 0));
        Self { kind, span, is_reply: false, loops: true, followers: Vec::new(), order }
    }
}

struct Builder<'a> {
    files: &'a [File],
    indexes: &'a [Index],
    at: usize,
    nodes: Vec<Node>,
    /// The nodes that are no circles of this file. Each exists only if an arrow touches it.
    others: HashMap<Kind, usize>,
}

impl Builder<'_> {
    /// Adds an arrow, or returns the end of it that does not exist.
    fn link(&mut self, arrow: &Arrow) -> Result<(), End> {
        let from = self.find(arrow.from, true).ok_or(arrow.from)?;
        let to = self.find(arrow.to, false).ok_or(arrow.to)?;
        let [from, to] = [from, to].map(|end| end.unwrap_or_else(|kind| self.other(kind)));
        self.nodes[from].followers.push(to);
        Ok(())
    }

    /// A circle of this file, or else what kind of other node it is.
    fn find(&self, end: End, leaves: bool) -> Option<Result<usize, Kind>> {
        let index = &self.indexes[self.at];
        let Some(module) = end.module else {
            let module = || index.modules.get(&end.node).map(|&module| Err(Kind::Module(module)));
            return index.circles.get(&end.node).map(|&circle| Ok(circle)).or_else(module);
        };
        let module = *index.modules.get(&module)?;
        let circle = *self.indexes[index.module_files[module]].circles.get(&end.node)?;
        Some(Err(if leaves {
            Kind::Exit { module, circle }
        } else {
            Kind::Entry { module, circle }
        }))
    }

    fn other(&mut self, kind: Kind) -> usize {
        *self.others.entry(kind).or_insert_with(|| {
            let (module, circle) = match kind {
                Kind::Entry { module, circle } | Kind::Exit { module, circle } => {
                    (module, Some(circle))
                }
                Kind::Module(module) => (module, None),
                Kind::Start | Kind::Circle => unreachable!("those nodes exist from the start"),
            };
            let holder = &self.files[self.at].modules[module];
            let mut node = Node::new(kind, holder.span, holder.position);
            if let Some(circle) = circle {
                let circle =
                    &self.files[self.indexes[self.at].module_files[module]].circles[circle];
                node.is_reply = circle.role == Role::Player;
                node.order.1 = circle.position;
            }
            self.nodes.push(node);
            self.nodes.len() - 1
        })
    }
}
