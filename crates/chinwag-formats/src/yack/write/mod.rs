//! Writes a script as a module.

use std::collections::HashMap;

use chinwag_syntax::Source;

use super::Report;
use super::flow::{Block, Flow, Node, Section};
use super::labels::INIT;
use super::model::{Code, Kind, Once, Row, Scope, Script, Tags, Words};
use super::settings::Setting;
use super::symbols::{self, Symbol, Symbols};
use crate::writer::{Attributes, Expr, Names, Type, Writer};

mod declarations;
mod menus;
mod values;

/// How many slots a menu shows, until `limit` says otherwise.
const DEFAULT_LIMIT: i64 = 6;

struct Module<'a> {
    rows: &'a [Row],
    flow: &'a Flow,
    symbols: &'a Symbols,
    report: &'a mut Report,
    out: Writer,
    /// Declarations that the script itself does not have.
    helpers: Writer,
    names: Names,
    /// The line being written.
    line: u32,
    /// How often each `SAY` number occurs.
    numbers: HashMap<&'a str, usize>,
    parrot: Setting<bool>,
    limit: Setting<i64>,
    /// The variables that hold those two, if they vary.
    parrot_variable: Option<Expr>,
    limit_variable: Option<Expr>,
    /// What `yackChoices()` is, at this place.
    slots_filled: Expr,
}

pub fn module(script: &mut Script, flow: &Flow, symbols: &Symbols) -> Source {
    let used = symbols.used_by(script);
    let mut module = Module::new(&script.rows, flow, symbols, &mut script.report);
    for (symbol, _) in &used {
        module.names.unique(symbols.name_and_type(symbol).0.to_owned());
    }
    module.declare_settings();
    // With no `start`, a talk begins at the first section, which must not be `init`.
    let (init, others) = flow.sections.iter().partition::<Vec<_>, _>(|it| it.name == INIT);
    others.into_iter().chain(init).for_each(|section| module.section(section));
    let body = std::mem::take(&mut module.out);
    script.heading.iter().for_each(|row| module.remark(row));
    module.nodes(&flow.loose);
    module.declarations(&used, &script.first_values);
    module.out.append(body);
    module.out.finish(&script.module, &module.report.file)
}

fn offered() -> Expr {
    Expr::call("offered", [], Type::Int)
}

impl<'a> Module<'a> {
    fn new(rows: &'a [Row], flow: &'a Flow, symbols: &'a Symbols, report: &'a mut Report) -> Self {
        let mut numbers = HashMap::new();
        for row in rows {
            row.walk(&mut |code| {
                if let Code::Text(Words { number: Some(number), .. }) = code {
                    *numbers.entry(number.as_str()).or_default() += 1;
                }
            });
        }
        let parrot = Setting::follow(rows, true, |kind| match kind {
            Kind::Parrot(on) => Some(*on),
            _ => None,
        });
        let limit = Setting::follow(rows, DEFAULT_LIMIT, |kind| match kind {
            Kind::Limit(limit) => Some(*limit),
            _ => None,
        });
        Self {
            rows,
            flow,
            symbols,
            report,
            out: Writer::new(),
            helpers: Writer::new(),
            names: Names::new(),
            line: 1,
            numbers,
            parrot,
            limit,
            parrot_variable: None,
            limit_variable: None,
            slots_filled: offered(),
        }
    }

    fn declare_settings(&mut self) {
        if self.parrot.varies {
            self.parrot_variable = Some(self.helper("parrot", Expr::Bool(true), Scope::Talk));
        }
        if self.limit.varies {
            self.limit_variable = Some(self.helper("limit", Expr::Int(DEFAULT_LIMIT), Scope::Talk));
        }
    }

    /// Declares a variable that the script itself does not have.
    fn helper(&mut self, wanted: &str, first: Expr, scope: Scope) -> Expr {
        let name = self.symbols.local_name(wanted, &mut self.names);
        self.helpers.at(self.line).row(format_args!("var {name} = {first}{}", per(scope)));
        Expr::name(name, first.ty())
    }

    fn at(&mut self, line: u32) {
        self.line = line;
        self.out.at(line);
    }

    fn section(&mut self, section: &Section) {
        self.out.blank();
        self.nodes(&section.remarks);
        self.at(section.line);
        self.out.section(&section.name, Attributes::NONE);
        let mut body = self.flow.blocks[section.body].as_slice();
        while let [Node::Remark(index), rest @ ..] = body
            && matches!(self.rows[*index].kind, Kind::Blank)
        {
            body = rest;
        }
        if let [rest @ .., Node::Row(index)] = body
            && matches!(self.rows[*index].kind, Kind::Return)
            && self.rows[*index].always_leaves()
        {
            body = rest;
        }
        if !self.nodes(body) {
            self.out.row("end");
        }
    }

    /// Writes a branch's block. One with nothing to do still needs a statement.
    fn block(&mut self, block: Block) {
        self.out.indent();
        if !self.nodes(&self.flow.blocks[block]) {
            self.out.row("end [if false]");
        }
        self.out.dedent();
    }

    /// Says whether any statement was written.
    fn nodes(&mut self, mut nodes: &[Node]) -> bool {
        let mut any = false;
        while let Some(first) = nodes.first() {
            let Some(group) = self.random_group(first) else {
                any |= self.node(first);
                nodes = &nodes[1..];
                continue;
            };
            let belongs = |node: &&Node| {
                matches!(node, Node::Remark(_)) || self.random_group(node) == Some(group)
            };
            let run = nodes.iter().take_while(belongs).enumerate();
            let members: Vec<_> = run.filter(|(_, it)| !matches!(it, Node::Remark(_))).collect();
            let (picked, rest) = nodes.split_at(members[members.len() - 1].0 + 1);
            self.at(self.first_row(first).map_or(self.line, |row| row.line));
            if members.len() == 1 {
                let message = "this is the only [random] row here, so it is always picked";
                self.report.warn(self.line, message, "put the rows to pick from side by side");
            }
            self.out.row("pick random");
            self.out.indent();
            picked.iter().for_each(|node| _ = self.node(node));
            self.out.dedent();
            (any, nodes) = (true, rest);
        }
        any
    }

    fn first_row(&self, node: &Node) -> Option<&'a Row> {
        match node {
            Node::Row(index) => Some(&self.rows[*index]),
            Node::If(branches) => Some(&self.rows[branches[0].0]),
            _ => None,
        }
    }

    fn random_group(&self, node: &Node) -> Option<u32> {
        self.first_row(node).filter(|row| self.is_written(row))?.tags.random
    }

    /// A setting that never varies shows in the menus alone.
    fn is_written(&self, row: &Row) -> bool {
        match row.kind {
            Kind::Parrot(_) => self.parrot.varies,
            Kind::Limit(_) => self.limit.varies,
            _ => true,
        }
    }

    /// Says whether a statement was written.
    fn node(&mut self, node: &Node) -> bool {
        match node {
            Node::Remark(index) => {
                self.remark(&self.rows[*index]);
                return false;
            }
            Node::Row(index) if !self.is_written(&self.rows[*index]) => return false,
            Node::Row(index) => self.statement(&self.rows[*index]),
            Node::Menu(rows) => self.menu(rows),
            Node::GoOn { section, line } => self.out.at(*line).row(format_args!("-> {section}")),
            Node::If(branches) => {
                for &(index, block) in branches {
                    self.branch(&self.rows[index]);
                    self.block(block);
                }
            }
        }
        true
    }

    fn remark(&mut self, row: &Row) {
        self.at(row.line);
        match &row.kind {
            Kind::Comment(comment) if comment.is_empty() => self.out.row("//"),
            Kind::Comment(comment) => self.out.comment(comment),
            _ => self.out.blank(),
        }
    }

    fn branch(&mut self, row: &Row) {
        self.at(row.line);
        let test = self.all(&row.tags.tests).unwrap_or(Expr::Bool(true));
        let code = match row.kind {
            Kind::Else => "else".to_owned(),
            Kind::ElseIf => format!("else if {test}"),
            _ => format!("if {test}"),
        };
        self.out.statement(code, &with_once(Attributes::new(), row.tags.once, false));
    }

    fn attributes(&mut self, tags: &Tags) -> Attributes {
        with_once(Attributes::new().when(&self.all(&tags.tests)), tags.once, false)
    }

    fn statement(&mut self, row: &Row) {
        self.at(row.line);
        let attributes = self.attributes(&row.tags);
        let set = |variable: &Option<Expr>, value| {
            variable.iter().map(|variable| format!("set {variable} = {value}")).collect()
        };
        let code = match &row.kind {
            Kind::Say { speaker, words } => {
                let (text, attributes) = self.spoken(words, attributes);
                return self.out.line(&symbols::speaker(speaker), &text, &attributes);
            }
            Kind::Jump(Some(section)) => format!("-> {section}"),
            Kind::Jump(None) => "end".to_owned(),
            Kind::Set { variable, op, value, .. } => self.assignment(variable, *op, value),
            Kind::Do { name, args, into } => {
                let call = self.call(&Symbol::Command(name.clone()), args);
                match into {
                    Some(variable) => format!("set {} = do {call}", self.variable(variable)),
                    None => format!("do {call}"),
                }
            }
            Kind::Parrot(on) => set(&self.parrot_variable, Expr::Bool(*on)),
            Kind::Limit(limit) => set(&self.limit_variable, Expr::Int(*limit)),
            Kind::CallInit => format!("call {INIT} [if not seen({INIT})]"),
            Kind::Return => "return".to_owned(),
            _ => unreachable!("labels, branches, choices and remarks are nodes of their own"),
        };
        self.out.statement(code, &attributes);
    }
}

fn per(scope: Scope) -> &'static str {
    match scope {
        Scope::Talk => " per talk",
        Scope::Player => " per player",
        Scope::Everyone => "",
    }
}

/// Only a choice is shown without being played.
fn with_once(attributes: Attributes, once: Option<Once>, is_choice: bool) -> Attributes {
    let Some(Once { shown, scope }) = once else { return attributes };
    let shown = if shown && is_choice { " shown" } else { "" };
    attributes.with(format_args!("once{shown}{}", per(scope)))
}
