//! Writes a conversation as a script. The npc speaks first, and then each level takes its turn.

use std::collections::VecDeque;

use chinwag_syntax::is_blank;

use super::host::{Functions, Needs};
use super::tree::{Call, Conversation, Node};
use crate::report::Report;
use crate::writer::{Attributes, Expr, Names, Speaker, Text, Writer};

/// Where a function's answer waits to be tested.
const ANSWER: &str = "answer";
/// What the book's box offers where a node has no responses.
const LEAVE: &str = "Leave conversation.";
/// A line that is indented further than this, and has responses, begins a section.
const DEEPEST_BLOCK: usize = 2;
const WORDS_IN_TITLE: usize = 4;
const LONGEST_WORD: usize = 20;

/// Whose words a list of nodes is.
#[derive(Clone, Copy)]
enum Turn {
    Npc,
    Player,
}

struct Script<'a> {
    functions: &'a Functions,
    report: &'a mut Report,
    needs: Needs,
    keeps_answer: bool,
    sections: Names,
    /// The ids of the choices to leave.
    partings: Names,
    waiting: VecDeque<(String, &'a [Node], Turn)>,
    out: Writer,
}

pub fn write(conversation: &Conversation, functions: &Functions, report: &mut Report) -> Writer {
    let mut sections = Names::new();
    let waiting = [(sections.fresh("start"), &conversation.nodes[..], Turn::Npc)].into();
    let (needs, partings, out) = (Needs::default(), Names::new(), Writer::new());
    let mut script =
        Script { functions, report, needs, keeps_answer: false, sections, partings, waiting, out };
    while let Some((name, nodes, turn)) = script.waiting.pop_front() {
        script.move_to(&nodes[0]);
        script.out.blank();
        script.out.section(&name, Attributes::NONE);
        script.turn(nodes, turn, 0);
    }

    let mut out = Writer::new();
    if let Some(id) = conversation.id {
        out.module_attributes(&Attributes::new().data("id", &Expr::Int(id)));
    }
    script.needs.declare(functions, &mut out);
    if script.keeps_answer {
        out.blank();
        out.row(format_args!("var {ANSWER} = false per talk"));
    }
    out.blank();
    out.append(script.out);
    out
}

impl<'a> Script<'a> {
    fn turn(&mut self, nodes: &'a [Node], turn: Turn, depth: usize) {
        match (turn, nodes) {
            (Turn::Player, _) => nodes.iter().for_each(|node| self.choice(node, depth)),
            (Turn::Npc, []) => {}
            (Turn::Npc, [first, others @ ..]) => {
                for other in others.chunks(1) {
                    self.set_aside(other, turn, "the npc says only the first node of a list");
                }
                if moves_out(first, depth) {
                    let section = self.postpone(&nodes[..1], turn);
                    self.move_to(first);
                    self.out.row(format_args!("-> {section}"));
                } else {
                    self.speech(first, depth);
                }
            }
        }
    }

    /// The turn that follows a node.
    fn reply(&mut self, node: &Node, replies: &'a [Node], turn: Turn, depth: usize) {
        if let (Turn::Player, []) = (turn, replies) {
            let id = self.partings.fresh(&format!("{}_leave", node.id));
            self.move_to(node);
            self.out.choice(&Text::plain(LEAVE), None, &Attributes::new().id(&id));
        }
        self.turn(replies, turn, depth);
    }

    fn speech(&mut self, node: &'a Node, depth: usize) {
        let Some(call) = node.call.as_ref().filter(|call| call.is_pre) else {
            self.line(node);
            return self.sequel(node, Turn::Player, depth);
        };
        // A branch that opens with another pre-function has that node's line in place of this one.
        let turn_in = |branch: &[Node]| match branch.first() {
            Some(first) if first.has_pre_function() => Turn::Npc,
            _ => Turn::Player,
        };
        let Some(branches) = &node.branches else {
            self.keep_answer(node, call);
            self.line(node);
            return self.reply(node, &node.responses, Turn::Player, depth);
        };
        let turns = branches.each_ref().map(|branch| turn_in(branch));
        let condition = match turns {
            [Turn::Player, Turn::Player] if !is_blank(&node.text) => {
                self.keep_answer(node, call);
                self.line(node);
                return self.fork(node, ANSWER, turns, [false; 2], depth);
            }
            [Turn::Npc, Turn::Npc] => {
                self.out.comment(node.text.trim());
                self.condition(node, call)
            }
            _ => self.condition(node, call),
        };
        let has_line = |turn| matches!(turn, Turn::Player) && !is_blank(&node.text);
        self.fork(node, &condition, turns, turns.map(has_line), depth);
    }

    fn choice(&mut self, node: &'a Node, depth: usize) {
        let mut text = self.text(node);
        if text.is_blank() {
            self.report.remark(node.span, "this response has no text, so it is a blank choice");
            text.push_value(Expr::text(""));
        }
        let attributes = Attributes::new().id(&node.id);
        if node.call.is_none()
            && matches!(&node.responses[..], [only] if moves_out(only, depth + 1))
        {
            let section = self.postpone(&node.responses, Turn::Npc);
            return self.out.choice(&text, Some(&section), &attributes);
        }
        self.out.choice(&text, None, &attributes);
        self.out.indent();
        self.sequel(node, Turn::Npc, depth + 1);
        self.out.dedent();
    }

    /// What follows a node's words: its function, then the next turn.
    fn sequel(&mut self, node: &'a Node, turn: Turn, depth: usize) {
        match (&node.call, &node.branches) {
            (Some(call), Some(_)) => {
                let condition = self.condition(node, call);
                return self.fork(node, &condition, [turn; 2], [false; 2], depth);
            }
            (Some(call), None) if self.functions.is_command(call) => {
                let command = self.spelled(node, call);
                self.out.row(command);
            }
            (Some(call), None) => self.keep_answer(node, call),
            (None, _) => {}
        }
        self.reply(node, &node.responses, turn, depth);
    }

    /// Writes both branches. `has_line` says which of them opens with the node's own line.
    fn fork(
        &mut self,
        node: &'a Node,
        condition: &str,
        turns: [Turn; 2],
        has_line: [bool; 2],
        depth: usize,
    ) {
        for (index, branch) in node.branches.iter().flatten().enumerate() {
            self.move_to(node);
            self.out.row(if index == 0 { format!("if {condition}") } else { "else".into() });
            self.out.indent();
            if has_line[index] {
                self.line(node);
            } else if let (Turn::Npc, []) = (turns[index], &branch[..]) {
                self.out.row("end");
            }
            self.reply(node, branch, turns[index], depth + 1);
            self.out.dedent();
        }
        if !node.responses.is_empty() {
            let why = "the function above it goes to its first response for true, or for false";
            self.set_aside(&node.responses, turns[0], why);
        }
    }

    fn condition(&mut self, node: &Node, call: &Call) -> String {
        if !self.functions.is_command(call) {
            return self.spelled(node, call);
        }
        self.keep_answer(node, call);
        ANSWER.to_owned()
    }

    fn keep_answer(&mut self, node: &Node, call: &Call) {
        let call = self.spelled(node, call);
        self.keeps_answer = true;
        self.out.row(format_args!("set {ANSWER} = {call}"));
    }

    fn spelled(&mut self, node: &Node, call: &Call) -> String {
        let line = self.move_to(node);
        if self.needs.note(call, line)
            && let Some(new) = self.functions.new_name(call)
        {
            let cause =
                format!("a function cannot be named `{}`, so the game gets `{new}`", call.name);
            self.report.remark(node.span, cause);
        }
        self.functions.spelled(call)
    }

    fn line(&mut self, node: &Node) {
        let text = self.text(node);
        if !text.is_blank() {
            self.out.line(&Speaker::Npc, &text, &Attributes::new().id(&node.id));
        }
    }

    fn text(&mut self, node: &Node) -> Text {
        let line = self.move_to(node);
        self.needs.text(&node.text, line)
    }

    fn move_to(&mut self, node: &Node) -> u32 {
        let line = self.report.file.line_of(node.span.start);
        self.out.at(line);
        line
    }

    /// Keeps nodes that play never gets to.
    fn set_aside(&mut self, nodes: &'a [Node], turn: Turn, why: &str) {
        let section = self.postpone(nodes, turn);
        let cause = format!("this never plays, as {why}; it is kept as the section `{section}`");
        self.report.remark(nodes[0].span, cause);
    }

    /// Gives nodes a section of their own, named after their first words.
    fn postpone(&mut self, nodes: &'a [Node], turn: Turn) -> String {
        let text = nodes[0].text.to_lowercase().replace(['\'', '’'], "");
        let words = text.split(|c: char| !c.is_alphanumeric());
        let words = words.filter(|word| (1..=LONGEST_WORD).contains(&word.len()));
        let title = Vec::from_iter(words.take(WORDS_IN_TITLE)).join("_");
        let name = self.sections.fresh(if title.is_empty() { &nodes[0].id } else { &title });
        self.waiting.push_back((name.clone(), nodes, turn));
        name
    }
}

fn moves_out(line: &Node, depth: usize) -> bool {
    depth > DEEPEST_BLOCK && line.children().next().is_some()
}
