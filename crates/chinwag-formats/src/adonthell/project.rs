//! The dialogues that are imported together, and what each needs to know of the others.

use std::collections::{BTreeSet, HashMap};

use chinwag_syntax::Diagnostic;

use super::content::Speech;
use super::file::File;
use super::flow::Flow;
use super::graph::{Graph, Index, Kind};
use super::outline::{Facts, Outline};
use super::scope::{self, Vocabulary};

/// Each `elif` may have to repeat the conditions before it.
const LONGEST_CHAIN: usize = 50;

/// Each list has one item for each file.
pub struct Dialogues {
    /// The module's name.
    pub names: Vec<String>,
    pub files: Vec<File>,
    pub indexes: Vec<Index>,
    graphs: Vec<Graph>,
    flows: Vec<Flow>,
    speeches: Vec<Vec<Speech>>,
    pub outlines: Vec<Outline>,
    /// What each module node's `use` is called.
    pub aliases: Vec<Vec<String>>,
    /// The circles that another dialogue's arrows leave.
    pub exits: Vec<BTreeSet<usize>>,
}

impl Dialogues {
    /// Joins the files, unless there is an error in how their nodes are linked.
    pub fn link(
        names: Vec<String>,
        files: Vec<File>,
        speeches: Vec<Vec<Speech>>,
        vocabulary: &mut Vocabulary,
        messages: &mut Vec<Diagnostic>,
    ) -> Option<Self> {
        let by_name = names.iter().map(|name| name.to_lowercase()).zip(0..).collect();
        let indexes: Vec<_> =
            files.iter().map(|file| Index::of(file, &by_name, messages)).collect();
        if messages.iter().any(Diagnostic::is_error) {
            return None;
        }
        let graphs = (0..files.len()).map(|at| Graph::of(at, &files, &indexes, messages)).collect();
        let aliases = files.iter().map(|file| aliases(file, vocabulary)).collect();
        let (flows, outlines, exits) = (Vec::new(), Vec::new(), vec![BTreeSet::new(); files.len()]);
        let mut project =
            Self { names, files, indexes, graphs, flows, speeches, outlines, aliases, exits };
        (0..project.files.len()).for_each(|at| project.check(at, messages));
        if messages.iter().any(Diagnostic::is_error) {
            return None;
        }
        project.lay_out(messages);
        Some(project)
    }

    pub fn facts(&self, at: usize) -> Facts<'_> {
        Facts {
            file: &self.files[at],
            graph: &self.graphs[at],
            flow: &self.flows[at],
            speeches: &self.speeches[at],
        }
    }

    /// Refuses the links that have no meaning, or none that can be written.
    fn check(&self, at: usize, errors: &mut Vec<Diagnostic>) {
        let (nodes, speeches) = (&self.graphs[at].nodes, &self.speeches[at]);
        let mut causes = BTreeSet::new();
        let continues = |node: usize| speeches.get(node).is_some_and(|it| it.continues_chain);
        for node in nodes {
            for chain in node.followers.chunk_by(|_, &next| continues(next)) {
                if let Some(&excess) = chain.get(LONGEST_CHAIN) {
                    let cause =
                        format!("an `if` with its `elif`s may have {LONGEST_CHAIN} nodes at most");
                    causes.insert((nodes[excess].span, cause));
                }
                if chain.len() > 1 && matches!(nodes[chain[0]].kind, Kind::Entry { .. }) {
                    let cause =
                        "an `elif` or `else` cannot follow a node of a Module; make it an `if`";
                    causes.insert((nodes[chain[1]].span, cause.to_owned()));
                }
            }
            if let Kind::Exit { module, circle } = node.kind
                && let other = self.indexes[at].module_files[module]
                && !self.graphs[other].nodes[circle].followers.is_empty()
            {
                let id = self.files[other].circles[circle].id;
                let cause = format!(
                    "an Arrow leaves node {id} of this Module, but may leave only a node \
                     that has no followers there"
                );
                causes.insert((node.span, cause));
            }
        }
        let error = |(span, cause)| Diagnostic::error(self.files[at].place(span), cause);
        errors.extend(causes.into_iter().map(error));
    }

    fn lay_out(&mut self, warnings: &mut Vec<Diagnostic>) {
        let count = self.files.len();
        let mut entries = vec![BTreeSet::new(); count];
        let mut is_linked = vec![false; count];
        let mut comes_back = false;
        for (at, (graph, index)) in self.graphs.iter().zip(&self.indexes).enumerate() {
            index.module_files.iter().for_each(|&other| is_linked[other] = true);
            for node in &graph.nodes {
                match node.kind {
                    Kind::Entry { module, circle } => {
                        entries[index.module_files[module]].insert(circle);
                    }
                    Kind::Exit { module, circle } => {
                        self.exits[index.module_files[module]].insert(circle);
                        (comes_back, is_linked[at]) = (true, true);
                    }
                    Kind::Module(_) => comes_back |= !node.followers.is_empty(),
                    Kind::Start | Kind::Circle => {}
                }
            }
        }
        for at in 0..count {
            let entries = Vec::from_iter(entries[at].iter().copied());
            self.flows.push(Flow::of(&self.graphs[at], &entries, comes_back && is_linked[at]));
            let facts = self.facts(at);
            warnings.extend(facts.flow.unreachable.iter().map(|&node| {
                let cause = "no talk can reach this node: it is in or after a loop with no way in";
                Diagnostic::warning(facts.file.place(facts.graph.nodes[node].span), cause)
            }));
            let outline = Outline::of(facts, &entries, &self.aliases[at]);
            self.outlines.push(outline);
        }
    }
}

fn aliases(file: &File, vocabulary: &mut Vocabulary) -> Vec<String> {
    let mut uses = HashMap::new();
    let aliases = file.modules.iter().map(|module| {
        let count = uses.entry(module.stem()).and_modify(|count| *count += 1).or_insert(1);
        let key = format!("{}/{count}", module.stem());
        let wanted = if module.stem() == "start" { "start_" } else { module.stem() };
        vocabulary.name(scope::Kind::Alias, &key, &wanted.replace('.', "_"))
    });
    aliases.collect()
}
