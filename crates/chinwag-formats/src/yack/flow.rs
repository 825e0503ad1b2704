//! Shapes flat rows into sections, blocks and menus, and writes down every fall-through.

use super::Report;
use super::model::{Code, Kind, Row};
use crate::writer::{Names, Op};

/// An index into [`Flow::blocks`].
pub type Block = usize;

pub struct Flow {
    /// The remarks of a file that has no sections.
    pub loose: Vec<Node>,
    pub sections: Vec<Section>,
    pub blocks: Vec<Vec<Node>>,
}

pub struct Section {
    pub name: String,
    pub line: u32,
    /// The comments just above its label.
    pub remarks: Vec<Node>,
    pub body: Block,
}

/// Each number is the index of a row.
pub enum Node {
    Remark(usize),
    Row(usize),
    If(Vec<(usize, Block)>),
    /// Choices, and the remarks between them.
    Menu(Vec<usize>),
    /// A jump that the file leaves unsaid.
    GoOn {
        section: String,
        line: u32,
    },
}

/// An `if` whose `endif` is still to come.
struct OpenIf {
    parent: Block,
    branches: Vec<(usize, Block)>,
    /// The sections that labels inside it began, where they run into the end of a branch.
    loose_ends: Vec<Block>,
}

struct Builder<'a> {
    rows: &'a [Row],
    report: &'a mut Report,
    flow: Flow,
    names: Names,
    current: Block,
    open: Vec<OpenIf>,
}

pub fn shape(rows: &[Row], report: &mut Report) -> Flow {
    let mut names = Names::new();
    for row in rows {
        if let Kind::Label(label) = &row.kind {
            names.unique(label.clone());
        }
    }
    let flow = Flow { loose: Vec::new(), sections: Vec::new(), blocks: vec![Vec::new()] };
    let mut builder = Builder { rows, report, flow, names, current: 0, open: Vec::new() };
    (0..rows.len()).for_each(|index| builder.add(index));
    builder.flow.loose = std::mem::take(&mut builder.flow.blocks[0]);
    builder.flow
}

impl Builder<'_> {
    fn add(&mut self, index: usize) {
        let row = &self.rows[index];
        match &row.kind {
            Kind::Blank | Kind::Comment(_) => self.nodes().push(Node::Remark(index)),
            Kind::Label(name) => self.begin_section(name.clone(), row.line),
            Kind::Choice(_) => self.add_choice(index),
            Kind::If => {
                let parent = self.current;
                self.open.push(OpenIf { parent, branches: Vec::new(), loose_ends: Vec::new() });
                self.begin_branch(index);
            }
            Kind::ElseIf | Kind::Else => {
                self.end_branch();
                self.begin_branch(index);
            }
            Kind::EndIf => self.end_if(index),
            _ => self.nodes().push(Node::Row(index)),
        }
    }

    fn nodes(&mut self) -> &mut Vec<Node> {
        &mut self.flow.blocks[self.current]
    }

    fn new_block(&mut self) -> Block {
        self.flow.blocks.push(Vec::new());
        self.flow.blocks.len() - 1
    }

    fn take_last_remarks(&mut self) -> Vec<Node> {
        let nodes = self.nodes();
        let last = nodes.iter().rposition(|node| !matches!(node, Node::Remark(_)));
        nodes.split_off(last.map_or(0, |last| last + 1))
    }

    fn begin_section(&mut self, name: String, line: u32) {
        let remarks = self.take_last_remarks();
        if !self.flow.sections.is_empty() {
            self.go_on(self.current, &name, line);
        }
        self.current = self.new_block();
        self.flow.sections.push(Section { name, line, remarks, body: self.current });
    }

    fn go_on(&mut self, from: Block, section: &str, line: u32) {
        if !self.always_leaves(from) {
            self.flow.blocks[from].push(Node::GoOn { section: section.to_owned(), line });
        }
    }

    fn always_leaves(&self, block: Block) -> bool {
        let rows = self.rows;
        match self.flow.blocks[block].iter().rfind(|node| !matches!(node, Node::Remark(_))) {
            Some(Node::Row(index)) => rows[*index].always_leaves(),
            Some(Node::GoOn { .. }) => true,
            Some(Node::If(branches)) => {
                branches.last().is_some_and(|&(index, _)| matches!(rows[index].kind, Kind::Else))
                    && branches.iter().all(|&(_, block)| self.always_leaves(block))
            }
            Some(Node::Menu(menu)) => {
                menu.iter().any(|&index| !rows[index].is_remark() && rows[index].tags.is_empty())
            }
            Some(Node::Remark(_)) | None => false,
        }
    }

    fn add_choice(&mut self, index: usize) {
        let remarks = self.take_last_remarks();
        if let Some(Node::Menu(menu)) = self.nodes().last_mut() {
            menu.extend(remarks.iter().filter_map(|node| match node {
                Node::Remark(index) => Some(*index),
                _ => None,
            }));
            return menu.push(index);
        }
        self.warn_of_split_menu(index);
        self.nodes().extend(remarks);
        self.nodes().push(Node::Menu(vec![index]));
    }

    /// Some engines go on filling a menu past a statement whose conditions fail.
    fn warn_of_split_menu(&mut self, choice: usize) {
        let may_be_skipped = |node: &&Node| match node {
            Node::Row(index) => !self.rows[*index].tags.is_empty(),
            node => matches!(node, Node::Remark(_) | Node::If(_)),
        };
        let before = self.flow.blocks[self.current].iter().rfind(|node| !may_be_skipped(node));
        if matches!(before, Some(Node::Menu(_))) {
            let message = "this choice begins a new menu, even when the rows above it are skipped";
            let help = "to make one menu, move those rows above its first choice";
            self.report.warn(self.rows[choice].line, message, help);
        }
    }

    fn begin_branch(&mut self, index: usize) {
        self.current = self.new_block();
        if let Some(open) = self.open.last_mut() {
            open.branches.push((index, self.current));
        }
    }

    fn end_branch(&mut self) {
        if let Some(open) = self.open.last_mut()
            && open.branches.last().is_some_and(|&(_, block)| block != self.current)
        {
            open.loose_ends.push(self.current);
        }
    }

    fn end_if(&mut self, index: usize) {
        self.end_branch();
        let Some(OpenIf { parent, branches, mut loose_ends }) = self.open.pop() else { return };
        self.current = parent;
        self.nodes().push(Node::If(branches));
        loose_ends.retain(|&block| !self.always_leaves(block));
        let Some(next) = self.rows[index + 1..].iter().find(|row| !row.is_remark()) else { return };
        if loose_ends.is_empty() {
            return;
        }
        let section = match &next.kind {
            Kind::Label(name) => name.clone(),
            _ => {
                let inner = self.flow.sections.last().map_or("", |section| &section.name);
                let name =
                    self.names.fresh(&format!("after_{}", inner.trim_start_matches("after_")));
                self.begin_section(name.clone(), next.line);
                name
            }
        };
        loose_ends.into_iter().for_each(|block| self.go_on(block, &section, next.line));
    }
}

/// Puts the condition of an `if` on its choices, where it holds nothing else and stands beside
/// other choices: in Chinwag an `if` would split that menu.
pub fn fold_ifs_into_menus(rows: &mut Vec<Row>) {
    let is_choice = |row: &Row| matches!(row.kind, Kind::Choice(_));
    let mut folded: Vec<Row> = Vec::with_capacity(rows.len());
    let mut rest = rows.as_slice();
    while let Some(row) = rest.first() {
        let is_beside_choices = |length: usize| {
            let before = folded.iter().rfind(|row| !row.is_remark());
            let after = rest[length..].iter().find(|row| !row.is_remark());
            before.is_some_and(is_choice)
                || after.is_some_and(is_choice)
                || after.is_some_and(|row| matches!(row.kind, Kind::If))
        };
        match guarded_choices(rest).filter(|(length, _)| is_beside_choices(*length)) {
            Some((length, choices)) => {
                folded.extend(choices);
                rest = &rest[length..];
            }
            None => {
                folded.push(row.clone());
                rest = &rest[1..];
            }
        }
    }
    *rows = folded;
}

/// If the rows open with an `if` of choices alone: its length, and the choices with its condition.
fn guarded_choices(rows: &[Row]) -> Option<(usize, Vec<Row>)> {
    let first = rows.first().filter(|row| matches!(row.kind, Kind::If))?;
    if first.tags.once.is_some() {
        return None;
    }
    let mut tests = first.tags.tests.clone();
    let mut choices = Vec::new();
    for (index, row) in rows.iter().enumerate().skip(1) {
        match row.kind {
            Kind::EndIf => return Some((index + 1, choices)),
            Kind::Else => {
                let both = |all: Code, next: Code| Code::Binary(all.into(), Op::And, next.into());
                tests = vec![Code::Not(tests.into_iter().reduce(both)?.into())];
            }
            Kind::Choice(_) => {
                let mut choice = row.clone();
                choice.tags.tests.splice(0..0, tests.iter().cloned());
                choices.push(choice);
            }
            _ if row.is_remark() => choices.push(row.clone()),
            _ => return None,
        }
    }
    None
}
