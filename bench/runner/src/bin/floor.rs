//! The floor: a loop that is hard-wired to the plain story's shape. It reads `story.json`.

use std::collections::HashMap;
use std::ops::Range;
use std::path::Path;
use std::rc::Rc;

use driver::{Engine, Player, Result};
use serde_json::Value as Json;

type Span = Range<u32>;

fn widen(span: &Span) -> Range<usize> {
    span.start as usize..span.end as usize
}

/// Holds when a variable is in a range. Variable 0 is always 0, for what has no condition.
struct Test(u32, Range<u8>);

impl Test {
    fn holds(&self, variables: &[u8]) -> bool {
        self.1.contains(&variables[self.0 as usize])
    }
}

enum Op {
    Line { test: Test, speaker: Span, text: Span, value_and_rest: Option<(u32, Span)> },
    Set { variable: u32, value: u8 },
    Add { variable: u32, amount: u8, modulus: u8 },
    Menu(Span),
    Jump(u32),
}

struct Choice {
    test: Test,
    text: Span,
    once: bool,
    body: u32,
}

#[derive(Default)]
struct Program {
    text: String,
    ops: Vec<Op>,
    choices: Vec<Choice>,
    variables: Vec<u8>,
    names: HashMap<String, u32>,
}

fn number(json: &Json) -> u8 {
    json.as_bool().map_or_else(|| json.as_u64().expect("a number") as u8, u8::from)
}

fn string(json: &Json) -> &str {
    json.as_str().expect("a string")
}

fn list(json: &Json) -> &[Json] {
    json.as_array().expect("a list")
}

impl Program {
    fn new(story: &Json) -> Self {
        let mut program = Self { variables: vec![0], ..Self::default() };
        let kinds = ["flags", "counters"].iter().filter_map(|kind| story[kind].as_object());
        for (name, value) in kinds.flatten() {
            program.names.insert(name.clone(), program.variables.len() as u32);
            program.variables.push(number(value));
        }
        list(&story["conversations"]).iter().for_each(|talk| program.add_conversation(talk));
        program.ops.push(Op::Jump(0));
        program
    }

    /// The exit is the last choice, and so runs on into the next conversation.
    fn add_conversation(&mut self, conversation: &Json) {
        self.add_block(&conversation["greeting"]);
        let (hub, first) = (self.ops.len() as u32, self.choices.len() as u32);
        let choices = list(&conversation["choices"]);
        self.ops.push(Op::Menu(first..first + choices.len() as u32));
        for choice in choices {
            let (test, text) = (self.test(choice), self.add_text(string(&choice["text"])));
            let (once, body) = (choice["once"] == true, self.ops.len() as u32);
            self.choices.push(Choice { test, text, once, body });
            self.add_block(&choice["body"]);
            if choice["exit"] == false {
                self.ops.push(Op::Jump(hub));
            }
        }
    }

    fn add_block(&mut self, block: &Json) {
        for statement in list(block) {
            let variable = || self.names[string(&statement["var"])];
            let field = |name| number(&statement[name]);
            let op = match string(&statement["kind"]) {
                "set" => Op::Set { variable: variable(), value: field("value") },
                "add" => Op::Add {
                    variable: variable(),
                    amount: field("amount"),
                    modulus: field("modulus"),
                },
                _ => self.line(statement),
            };
            self.ops.push(op);
        }
    }

    fn line(&mut self, line: &Json) -> Op {
        let mut pieces = string(&line["text"]).split(['{', '}']);
        Op::Line {
            test: self.test(line),
            speaker: self.add_text(string(&line["speaker"])),
            text: self.add_text(pieces.next().unwrap_or_default()),
            value_and_rest: (pieces.next().zip(pieces.next()))
                .map(|(name, rest)| (self.names[name], self.add_text(rest))),
        }
    }

    fn add_text(&mut self, text: &str) -> Span {
        let start = self.text.len() as u32;
        self.text.push_str(text);
        start..self.text.len() as u32
    }

    fn test(&self, statement: &Json) -> Test {
        let condition = &statement["condition"];
        let Some(name) = condition["var"].as_str() else { return Test(0, 0..1) };
        let value = number(&condition["value"]);
        let range = match string(&condition["op"]) {
            "is" => value..value + 1,
            "<" => 0..value,
            _ => value..u8::MAX,
        };
        Test(self.names[name], range)
    }
}

struct Floor {
    program: Rc<Program>,
    at: usize,
    variables: Vec<u8>,
    spent: Vec<bool>,
    buffer: String,
}

impl Engine for Floor {
    type Content = Rc<Program>;

    fn compile(source: &Path, built: &Path) -> Result {
        std::fs::copy(source, built)?;
        Ok(())
    }

    fn load(built: &Path) -> Result<Rc<Program>> {
        Ok(Rc::new(Program::new(&serde_json::from_slice(&std::fs::read(built)?)?)))
    }

    fn start(program: &Rc<Program>) -> Result<Self> {
        let (variables, spent) = (program.variables.clone(), vec![false; program.choices.len()]);
        Ok(Self { program: program.clone(), at: 0, variables, spent, buffer: String::new() })
    }

    #[inline]
    fn step(&mut self, player: &mut Player) -> Result {
        let Self { program, at, variables, spent, buffer } = self;
        let text_of = |span: &Span| &program.text[widen(span)];
        loop {
            *at += 1;
            match &program.ops[*at - 1] {
                Op::Line { test, .. } if !test.holds(variables) => {}
                Op::Line { speaker, text, value_and_rest, .. } => {
                    let mut text = text_of(text);
                    if let Some((variable, rest)) = value_and_rest {
                        let value = variables[*variable as usize];
                        buffer.clear();
                        buffer.extend([text, itoa::Buffer::new().format(value), text_of(rest)]);
                        text = buffer;
                    }
                    player.line(text_of(speaker), text);
                    return Ok(());
                }
                Op::Set { variable, value } => variables[*variable as usize] = *value,
                Op::Add { variable, amount, modulus } => {
                    let value = &mut variables[*variable as usize];
                    *value = (*value + amount) % modulus;
                }
                Op::Jump(target) => *at = *target as usize,
                Op::Menu(choices) => {
                    let (mut shown, mut count) = ([0; 8], 0);
                    for index in widen(choices) {
                        let choice = &program.choices[index];
                        if !spent[index] && choice.test.holds(variables) {
                            player.choice(text_of(&choice.text));
                            shown[count] = index;
                            count += 1;
                        }
                    }
                    let picked = shown[player.pick(count)];
                    spent[picked] = program.choices[picked].once;
                    *at = program.choices[picked].body as usize;
                    return Ok(());
                }
            }
        }
    }
}

fn main() -> Result {
    driver::main(|_, job| driver::run::<Floor>(job))
}
