//! Writes a dialogue's sections.
//!
//! Nothing is ever written after a menu or a branch. So where no follower is left, play runs off
//! the end of the section, which ends the talk as it does in the game.

use std::collections::{BTreeSet, HashSet};

use chinwag_syntax::Diagnostic;

use super::graph::Kind;
use super::outline::{Facts, Outline, Section};
use super::project::Dialogues;
use crate::writer::{Attributes, Expr, Type, Writer};

const ONCE: &str = "once per talk";
/// A shorter chain of replies reads better with a condition on each.
const SHORTEST_PICK: usize = 3;

pub struct Body<'a> {
    project: &'a Dialogues,
    at: usize,
    facts: Facts<'a>,
    outline: &'a Outline,
    /// Each circle's code, until it is written.
    code: Vec<Writer>,
    out: Writer,
    /// The sections that the one being written leads to.
    wanted: Vec<Section>,
    never_shown: BTreeSet<usize>,
}

/// Where play goes for a node that is written elsewhere.
struct Target {
    name: String,
    is_gated: bool,
}

impl Target {
    fn test(&self) -> Option<Expr> {
        let section = Expr::name(&self.name, Type::Any);
        self.is_gated.then(|| Expr::call("available", [section], Type::Bool))
    }
}

impl<'a> Body<'a> {
    pub fn write(
        project: &'a Dialogues,
        at: usize,
        opening_code: Writer,
        code: Vec<Writer>,
        diagnostics: &mut Vec<Diagnostic>,
    ) -> Writer {
        let (facts, outline) = (project.facts(at), &project.outlines[at]);
        let (out, wanted, never_shown) = Default::default();
        let mut body = Self { project, at, facts, outline, code, out, wanted, never_shown };
        body.out.section("start", Attributes::NONE);
        body.out.append(opening_code);
        body.after(facts.graph.start, false);

        let mut waiting: Vec<_> = outline.extra_sections.iter().rev().copied().collect();
        let mut written = HashSet::new();
        loop {
            waiting.extend(body.wanted.drain(..).rev());
            let Some(section) = waiting.pop() else { break };
            if written.insert(section) {
                body.section(section);
            }
        }
        diagnostics.extend(body.never_shown.iter().map(|&node| {
            let cause = "this `elif` or `else` is always skipped after the node to its left";
            Diagnostic::warning(facts.file.place(facts.graph.nodes[node].span), cause)
                .with_help("that node has no `if` or `elif` that could fail")
        }));
        body.out
    }

    fn section(&mut self, section: Section) {
        let outline = self.outline;
        let name = &outline.names[&section];
        self.out.blank();
        match section {
            Section::List(list) => {
                self.from(outline.lists[list][0]).section(name, Attributes::NONE);
                if let Some(node) = self.list(&outline.lists[list], false) {
                    self.after(node, self.is_reply(node));
                }
            }
            // Picking an offered choice does not enter its section, so the choice holds the marks.
            Section::Shared(node) if self.is_reply(node) => {
                self.from(node).section(name, Attributes::NONE);
                self.menu(&outline.group(node), true);
            }
            Section::Shared(node) => {
                let attributes = self.marks(node, self.own_test(node));
                self.from(node).section(name, &attributes);
                self.line_and_on(node);
            }
        }
    }

    /// Writes what follows a node. A straight run stays at one depth, and in this one loop.
    fn after(&mut self, mut node: usize, mut follows_choice: bool) {
        loop {
            if let Some(target) = self.jump_after(node) {
                return self.out.row(format_args!("-> {target}"));
            }
            let list = &self.outline.lists[self.outline.list_of[node]];
            let Some(next) = self.list(list, follows_choice) else { return };
            (node, follows_choice) = (next, self.is_reply(next));
        }
    }

    /// Writes a list in place. Returns its node if what follows that is still to be written.
    fn list(&mut self, list: &[usize], follows_choice: bool) -> Option<usize> {
        let &first = list.first()?;
        let only = self.outline.only_node(list, self.facts);
        if !self.is_reply(first) {
            match only {
                Some(node) => self.line(node, Attributes::new()),
                None => self.lines(list),
            }
            return only;
        }
        if follows_choice {
            self.from(first).row("menu");
        }
        let Some(node) = only.filter(|&node| self.jump_after(node).is_none()) else {
            self.menu(list, false);
            return None;
        };
        self.choice(node, None, Attributes::new());
        self.nested(|body| body.run_code(node));
        Some(node)
    }

    /// The section that play always goes to after a node, if there is one.
    fn jump_after(&mut self, node: usize) -> Option<String> {
        let list = self.outline.list_of[node];
        if self.outline.names.contains_key(&Section::List(list)) {
            return Some(self.want(Section::List(list)));
        }
        let list = &self.outline.lists[list];
        let first = self.outline.only_section(list)?;
        let target = self.target(first, true);
        // A jump to a section that one of its own offered choices led here from would be a return.
        let is_direct = match self.is_reply(first) {
            true => first < self.facts.graph.start && !self.may_come_round(list),
            false => !target.is_gated,
        };
        is_direct.then_some(target.name)
    }

    fn may_come_round(&self, list: &[usize]) -> bool {
        match list {
            &[node] if !self.facts.graph.nodes[node].loops => false,
            _ => list.iter().any(|&node| self.facts.flow.on_cycle[node]),
        }
    }

    /// Replies. In their own section, shared ones are written out too.
    fn menu(&mut self, list: &[usize], is_own_section: bool) {
        let (facts, outline) = (self.facts, self.outline);
        let is_here = |node: usize| is_own_section || !outline.is_shared[node];
        for chain in list.chunk_by(|_, &next| facts.continues_chain(next)) {
            // A `pick` passes over a used reply, whereas in the game it still ends the chain.
            let is_pick = chain.len() >= SHORTEST_PICK
                && chain.iter().all(|&node| is_here(node))
                && chain.iter().rev().skip(1).all(|&node| !facts.flow.needs_once[node])
                && self.is_whole_chain(chain);
            if is_pick {
                self.from(chain[0]).row("pick first");
                self.nested(|body| {
                    chain.iter().for_each(|&node| body.reply(node, body.own_test(node)));
                });
                continue;
            }
            for (node, guard) in self.guards(chain) {
                if is_here(node) {
                    self.reply(node, Expr::all(guard.into_iter().chain(self.own_test(node))));
                } else if outline.opens_section[node] {
                    let offer = format!("offer {}", self.target(node, false).name);
                    self.from(node).statement(offer, &Attributes::new().when(guard.as_ref()));
                }
            }
        }
    }

    fn reply(&mut self, node: usize, test: Option<Expr>) {
        let target = self.code[node].is_empty().then(|| self.jump_after(node)).flatten();
        self.choice(node, target.as_deref(), self.marks(node, test));
        if target.is_none() {
            self.nested(|body| {
                body.run_code(node);
                body.after(node, false);
            });
        }
    }

    /// Lines, of which at most one is spoken.
    fn lines(&mut self, list: &[usize]) {
        if let &[node] = list {
            let test = self.test(node);
            return self.candidate(node, test);
        }
        let facts = self.facts;
        let chains = list.chunk_by(|_, &next| facts.continues_chain(next));
        if chains.clone().count() == 1 && self.is_whole_chain(list) {
            return self.if_else(list);
        }
        self.from(list[0]).row("pick random");
        self.nested(|body| {
            for chain in chains {
                for (node, guard) in body.guards(chain) {
                    // The `pick` itself honours the conditions of a shared line's section.
                    let own = body.own_test(node).filter(|_| !body.outline.is_shared[node]);
                    body.candidate(node, Expr::all(guard.into_iter().chain(own)));
                }
            }
        });
    }

    fn if_else(&mut self, chain: &[usize]) {
        for (index, &node) in chain.iter().enumerate() {
            let is_once = self.facts.flow.needs_once[node];
            // A used line still ends the chain, so its mark is tested inside the branch.
            let test = if is_once { self.own_test(node) } else { self.test(node) };
            match test {
                Some(test) if index == 0 => self.from(node).row(format_args!("if {test}")),
                Some(test) => self.from(node).row(format_args!("else if {test}")),
                None => self.from(node).row("else"),
            }
            self.nested(|body| match (body.outline.is_shared[node], is_once) {
                (true, true) => {
                    let test = body.test(node);
                    body.candidate(node, test);
                }
                (false, false) => body.line_and_on(node),
                _ => body.candidate(node, None),
            });
        }
    }

    /// A line as one statement, which is skipped unless the test passes.
    fn candidate(&mut self, node: usize, test: Option<Expr>) {
        if self.outline.is_shared[node] {
            let jump = format!("-> {}", self.target(node, true).name);
            return self.from(node).statement(jump, &Attributes::new().when(test.as_ref()));
        }
        let attributes = self.marks(node, test);
        self.speak(node, attributes);
        self.nested(|body| {
            body.run_code(node);
            body.after(node, false);
        });
    }

    fn line_and_on(&mut self, node: usize) {
        self.line(node, Attributes::new());
        self.after(node, false);
    }

    /// A line and its code.
    fn line(&mut self, node: usize, attributes: Attributes) {
        self.speak(node, attributes);
        // A `redirect` of the line skips what comes after it, but not its block.
        if self.project.exits[self.at].contains(&node) {
            self.nested(|body| body.run_code(node));
        } else {
            self.run_code(node);
        }
    }

    fn speak(&mut self, node: usize, attributes: Attributes) {
        let source = &self.facts.graph.nodes[node];
        if let Kind::Module(module) = source.kind {
            let verb = if source.followers.is_empty() { "->" } else { "call" };
            let row = format!("{verb} {}", self.project.aliases[self.at][module]);
            return self.from(node).statement(row, &attributes);
        }
        let (speech, id) = (&self.facts.speeches[node], self.id(node));
        self.from(node).comment(&speech.note);
        self.out.line(&speech.speaker, &speech.text, &attributes.id(id));
    }

    fn choice(&mut self, node: usize, target: Option<&str>, attributes: Attributes) {
        let (speech, id) = (&self.facts.speeches[node], self.id(node));
        self.from(node).comment(&speech.note);
        self.out.choice(&speech.text, target, &attributes.id(id));
    }

    fn run_code(&mut self, node: usize) {
        if let Some(code) = self.code.get_mut(node) {
            self.out.append(std::mem::take(code));
        }
    }

    /// Whether every node of a chain but the last has a test, so that each can be reached.
    fn is_whole_chain(&self, chain: &[usize]) -> bool {
        chain.iter().rev().skip(1).all(|&node| self.own_test(node).is_some())
    }

    /// Each node of a chain, with the condition that none before it has passed.
    fn guards(&mut self, chain: &[usize]) -> Vec<(usize, Option<Expr>)> {
        let (mut guards, mut failed) = (Vec::new(), Some(Vec::new()));
        for &node in chain {
            let guard = failed.clone().map_or(Some(Expr::Bool(false)), Expr::all);
            guards.push((node, guard));
            if failed.is_none() {
                self.never_shown.insert(node);
            }
            failed = failed.zip(self.own_test(node)).map(|(mut failed, test)| {
                failed.push(test.negated());
                failed
            });
        }
        guards
    }

    fn own_test(&self, node: usize) -> Option<Expr> {
        self.facts.speeches.get(node).and_then(|speech| speech.test.clone())
    }

    /// The test for a line, whose section holds the conditions if it is shared.
    fn test(&mut self, node: usize) -> Option<Expr> {
        if self.outline.is_shared[node] {
            self.target(node, true).test()
        } else {
            self.own_test(node)
        }
    }

    fn marks(&self, node: usize, test: Option<Expr>) -> Attributes {
        let attributes = Attributes::new().when(test.as_ref());
        if self.facts.flow.needs_once[node] { attributes.with(ONCE) } else { attributes }
    }

    /// Where a shared node is. A plain jump into a module names the line, whose id never changes.
    fn target(&mut self, node: usize, is_jump: bool) -> Target {
        let Kind::Entry { module, circle } = self.facts.graph.nodes[node].kind else {
            let name = self.want(Section::Shared(node));
            return Target { name, is_gated: self.facts.is_gated(node) };
        };
        let alias = &self.project.aliases[self.at][module];
        let other = self.project.indexes[self.at].module_files[module];
        let facts = self.project.facts(other);
        let is_gated = facts.is_gated(circle);
        let name = if is_jump && !is_gated {
            format!("{alias}@n{}", facts.file.circles[circle].id)
        } else {
            format!("{alias}.{}", self.project.outlines[other].names[&Section::Shared(circle)])
        };
        Target { name, is_gated }
    }

    fn want(&mut self, section: Section) -> String {
        self.wanted.push(section);
        self.outline.names[&section].clone()
    }

    fn id(&self, circle: usize) -> String {
        format!("n{}", self.facts.file.circles[circle].id)
    }

    fn is_reply(&self, node: usize) -> bool {
        self.facts.graph.nodes[node].is_reply
    }

    /// The writer, for rows that come from a node.
    fn from(&mut self, node: usize) -> &mut Writer {
        self.out.at(self.facts.file.line(self.facts.graph.nodes[node].span))
    }

    fn nested(&mut self, write: impl FnOnce(&mut Self)) {
        self.out.indent();
        write(self);
        self.out.dedent();
    }
}
