//! What conversations need of the game: functions and placeholders, declared alike in every file.

use std::collections::{BTreeMap, BTreeSet};

use chinwag_syntax::{is_name, quote};

use super::tree::{Call, Node};
use crate::writer::{Expr, Names, Text, Type, Writer, can_name_command, can_name_query};

/// Every function, by its name in the files.
#[derive(Default)]
pub struct Functions {
    known: BTreeMap<String, Function>,
    names: Names,
}

struct Function {
    name: String,
    /// Absent if the calls differ in it.
    arg_count: Option<usize>,
    /// A query may change nothing, so one use as a post-function makes a command of it. So does a
    /// name that only a command can keep.
    is_command: bool,
    answers: bool,
}

impl Functions {
    /// Notes the calls in a node and all below it.
    pub fn gather(&mut self, node: &Node) {
        if let Some(call) = &node.call {
            let function = self.known.entry(call.name.clone()).or_insert_with(|| Function {
                name: self.names.command(&call.name),
                arg_count: Some(call.args.len()),
                is_command: can_name_command(&call.name) && !can_name_query(&call.name),
                answers: false,
            });
            function.arg_count.take_if(|count| *count != call.args.len());
            function.is_command |= !call.is_pre;
            function.answers |= call.is_pre || node.branches.is_some();
        }
        node.children().for_each(|child| self.gather(child));
    }

    pub fn is_command(&self, call: &Call) -> bool {
        self.known[&call.name].is_command
    }

    /// The name that the game will see, if that is not the file's.
    pub fn new_name(&self, call: &Call) -> Option<&str> {
        Some(&*self.known[&call.name].name).filter(|name| *name != call.name)
    }

    /// The call as the script has it, with `do` for a command.
    pub fn spelled(&self, call: &Call) -> String {
        let args = Vec::from_iter(call.args.iter().map(Expr::text));
        let verb = if self.is_command(call) { "do " } else { "" };
        format!("{verb}{}", Expr::call(&self.known[&call.name].name, args, Type::Bool))
    }
}

/// What one script uses, each with the line of its first use.
#[derive(Default)]
pub struct Needs {
    functions: BTreeMap<String, u32>,
    placeholders: BTreeMap<String, u32>,
}

impl Needs {
    /// Says whether this is the function's first use.
    pub fn note(&mut self, call: &Call, line: u32) -> bool {
        let is_first = !self.functions.contains_key(&call.name);
        self.functions.entry(call.name.clone()).or_insert(line);
        is_first
    }

    /// A node's words, in which `<Quest.Description>` is a value of the game's.
    pub fn text(&mut self, words: &str, line: u32) -> Text {
        let words = words.replace("\r\n", "\n");
        let mut pieces = words.trim().split('<');
        let mut text = Text::plain(pieces.next().unwrap_or_default());
        for piece in pieces {
            let is_placeholder = |name: &str| name.contains('.') && name.split('.').all(is_name);
            match piece.split_once('>').filter(|(name, _)| is_placeholder(name)) {
                Some((name, rest)) => {
                    self.placeholders.entry(name.to_owned()).or_insert(line);
                    text.push_value(Expr::name(name, Type::Text));
                    text.push(rest);
                }
                None => text.push(&format!("<{piece}")),
            }
        }
        text
    }

    pub fn declare(&self, functions: &Functions, out: &mut Writer) {
        let declaration = |(name, &line): (&String, &u32)| {
            let Function { name, arg_count, is_command, answers } = &functions.known[name];
            let params = match *arg_count {
                Some(1) => "arg: text".to_owned(),
                Some(count) => {
                    Vec::from_iter((1..=count).map(|n| format!("arg{n}: text"))).join(", ")
                }
                None => "args: text...".to_owned(),
            };
            let keyword = if *is_command { "command" } else { "query" };
            let answer = if *answers { " -> bool = false" } else { "" };
            (*is_command, format!("{keyword} {name}({params}){answer}"), line)
        };
        for (_, row, line) in BTreeSet::from_iter(self.functions.iter().map(declaration)) {
            out.at(line).row(row);
        }
        for (name, &line) in &self.placeholders {
            out.at(line).row(format_args!("extern {name}: text = {}", quote(&format!("<{name}>"))));
        }
    }
}
