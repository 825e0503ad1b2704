//! Respells a used module's names for the dialogue that overrides it: `cost` becomes `shop.cost`.

use chinwag_syntax::*;

use super::editor::{Editor, Picked};
use super::parts::read;
use super::{Done, refuse};
use crate::graph::module::Module;
use crate::graph::places::Instance;
use crate::graph::row::RowRef;

/// What a piece of code is, and so how to make a row of it.
#[derive(Clone, Copy)]
pub(super) enum Piece {
    Row,
    Words,
    Condition,
    Lead,
    Target,
}

#[derive(Clone, Copy)]
enum Mention {
    Value(Span),
    Place(Target),
}

impl<'a> Editor<'a> {
    /// Code that was written in `author`, as the opened dialogue must write it.
    pub fn respelled(&self, author: &Instance<'a>, piece: Piece, code: &str) -> String {
        self.qualified(author, None, piece, code)
    }

    /// Code typed over what `author` wrote. In the dialogue's own code its own names come first,
    /// but those of the module on show are understood too.
    pub fn typed_over(
        &self,
        at: &Picked<'a>,
        author: &Instance<'a>,
        piece: Piece,
        code: &str,
    ) -> String {
        match author.outer {
            Some(_) => self.respelled(author, piece, code),
            None => self.qualified(&at.stage.instance, Some(&self.home.module), piece, code),
        }
    }

    fn qualified(
        &self,
        from: &Instance,
        first: Option<&Module>,
        piece: Piece,
        code: &str,
    ) -> String {
        if from.view.path.is_empty() || from.is_patch {
            return code.to_owned();
        }
        let (before, after) = match piece {
            Piece::Row => ("", ""),
            Piece::Words => (": ", ""),
            Piece::Condition => ("return [if ", "]"),
            Piece::Lead => ("", "x"),
            Piece::Target => ("-> ", ""),
        };
        let (mut whole, path) = ([before, code, after].concat(), from.view.path.join("."));
        let insertions = read(&whole, |row| {
            let mut mentions = Mentions { tree: row.script.tree, found: Vec::new() };
            mentions.row(row.row());
            let is_foreign = |mention: &Mention| {
                self.is_local(&from.module, row, *mention)
                    && !first.is_some_and(|first| self.is_local(first, row, *mention))
            };
            let insertion = |mention| match mention {
                Mention::Value(name) => (name.start, "."),
                Mention::Place(to) => (to.span.start, if to.path.is_empty() { "" } else { "." }),
            };
            mentions.found.into_iter().filter(is_foreign).map(insertion).collect::<Vec<_>>()
        });
        let mut insertions = insertions.unwrap_or_default();
        insertions.sort_unstable();
        for (at, joint) in insertions.into_iter().rev() {
            whole.insert_str(at as usize, &[&path, joint].concat());
        }
        whole[before.len()..whole.len() - after.len()].to_owned()
    }

    fn is_local(&self, module: &Module, row: RowRef, mention: Mention) -> bool {
        let name = match mention {
            Mention::Place(Target { path, id: Some(id), .. }) if path.is_empty() => {
                return module.statement(row.source(id)).is_some();
            }
            Mention::Place(target) => row.source(target.path),
            Mention::Value(name) => row.source(name),
        };
        let head = name.split('.').next().unwrap_or(name);
        let is_place = module.has_section(name) || module.use_named(head).is_some();
        let census = self.places.workspace.census();
        let is_shared =
            || census.globals.contains(name) || census.characters.iter().any(|it| it == head);
        match mention {
            Mention::Place(_) => is_place,
            Mention::Value(_) => module.has_value(head) || is_place && !is_shared(),
        }
    }
}

/// An override cannot read its target's section parameters, and would take a variable of the same
/// name for one without a word.
pub(super) fn check_parameters(at: &Picked, code: &str) -> Done {
    let parameter = read(code, |row| {
        let mut mentions = Mentions { tree: row.script.tree, found: Vec::new() };
        mentions.row(row.row());
        let mut names = mentions.found.into_iter().filter_map(|mention| match mention {
            Mention::Value(name) => row.source(name).split('.').next().map(str::to_owned),
            Mention::Place(_) => None,
        });
        names.find(|name| at.has_parameter(name))
    });
    match parameter.flatten() {
        Some(name) => refuse!(
            "`{name}` is a parameter of this section, which an override cannot read. \
             Do without it, or open the module itself."
        ),
        None => Ok(()),
    }
}

/// Gathers the names in a row that may be a module's own.
struct Mentions<'t> {
    tree: &'t Tree,
    found: Vec<Mention>,
}

impl Mentions<'_> {
    fn row(&mut self, row: &Row) {
        let tree = self.tree;
        match row.kind {
            RowKind::Line { speaker, text, .. } => {
                match speaker {
                    Speaker::Named(Str { span, quoted: false }) => {
                        self.found.push(Mention::Value(span))
                    }
                    Speaker::Value(value) => self.expression(value),
                    _ => {}
                }
                self.text(text);
            }
            RowKind::Choice { text, target } => {
                self.text(text);
                target.into_iter().for_each(|target| self.target(tree[target]));
            }
            RowKind::Jump(to) | RowKind::Call(to) | RowKind::Offer(to) => self.target(tree[to]),
            RowKind::If(condition) | RowKind::ElseIf(condition) => self.expression(condition),
            RowKind::Do(call) => self.expressions(&tree[call.args]),
            RowKind::Set(assignment) => {
                let Assignment { name, of, value, .. } = tree[assignment];
                self.found.push(Mention::Value(name));
                self.expressions(of.as_slice());
                match value {
                    Assigned::Value(value) => self.expression(value),
                    Assigned::Answer(call) => self.expressions(&tree[call.args]),
                }
            }
            _ => {}
        }
        for attribute in &tree[row.attributes] {
            use AttributeKind::*;
            if let If(condition) | Needs(condition) | Say(Some(condition)) = attribute.kind {
                self.expression(condition);
            }
        }
    }

    fn text(&mut self, text: Text) {
        let tree = self.tree;
        for part in &tree[text] {
            match *part {
                Part::Value(value) => self.expression(value),
                Part::Form(form) => {
                    self.expression(tree[form].subject);
                    tree[tree[form].cases].iter().for_each(|case| self.text(case.text));
                }
                _ => {}
            }
        }
    }

    fn target(&mut self, target: Target) {
        match target.value {
            Some(value) => self.expression(value),
            None => self.found.push(Mention::Place(target)),
        }
        self.expressions(&self.tree[target.args]);
    }

    fn expressions(&mut self, expressions: &[ExprId]) {
        expressions.iter().for_each(|&expression| self.expression(expression));
    }

    fn expression(&mut self, expression: ExprId) {
        use ExprKind::*;
        let tree = self.tree;
        match tree[expression].kind {
            Path(name) => self.found.push(Mention::Value(name)),
            Not(inner) | Negate(inner) | Field { object: inner, .. } => self.expression(inner),
            Binary { left, right, .. } => self.expressions(&[left, right]),
            If { condition, then, otherwise } => self.expressions(&[condition, then, otherwise]),
            Of { variable, who } => {
                self.found.push(Mention::Value(variable));
                self.expression(who);
            }
            Call(call) => self.expressions(&tree[call.args]),
            Seen(target) | Visits(target) | Available(target) => self.target(tree[target]),
            Invalid | Bool(_) | Int(_) | Float(_) | Text(_) | Words(_) => {}
        }
    }
}
