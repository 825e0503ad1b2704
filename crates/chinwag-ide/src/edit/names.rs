//! Respells a used module's names for the dialogue that overrides it: `cost` becomes `shop.cost`.

use chinwag_syntax::*;

use super::editor::{Editor, Picked};
use super::parts::read;
use super::{Done, refuse};
use crate::graph::module::Module;
use crate::graph::places::Instance;
use crate::row::RowRef;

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

    /// Code typed over what `author` wrote. The author's names come first, then the dialogue's,
    /// and those of the module on show are understood too.
    pub fn typed_over(
        &self,
        at: &Picked<'a>,
        author: &Instance<'a>,
        piece: Piece,
        code: &str,
    ) -> String {
        let (shown, code) = (&at.played.instance, self.respelled(author, piece, code));
        match author.name == shown.name {
            true => code,
            false => self.qualified(shown, Some(&self.home.module), piece, &code),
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
            let is_foreign = |mention: &Mention| {
                self.is_local(&from.module, row, *mention)
                    && !first.is_some_and(|first| self.is_local(first, row, *mention))
            };
            let insertion = |mention| match mention {
                Mention::Value(name) => (name.start, "."),
                Mention::Place(to) => (to.span.start, if to.path.is_empty() { "" } else { "." }),
            };
            mentions(row).filter(is_foreign).map(insertion).collect::<Vec<_>>()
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
    match read(code, |row| parameter_in(at, row)).flatten() {
        Some(name) => refuse!(
            "`{name}` is a parameter of this section, which an override cannot read. \
             Do without it, or open the module itself."
        ),
        None => Ok(()),
    }
}

/// The first of a section's parameters that a row reads.
pub(super) fn parameter_in(at: &Picked, row: RowRef) -> Option<String> {
    let mut names = mentions(row).filter_map(|mention| match mention {
        Mention::Value(name) => row.source(name).split('.').next().map(str::to_owned),
        Mention::Place(_) => None,
    });
    names.find(|name| at.has_parameter(name))
}

/// The names in a row that may be a module's own.
fn mentions(row: RowRef<'_>) -> impl Iterator<Item = Mention> {
    let tree = row.script.tree;
    tree.walk(Node::Row(row.index)).filter_map(move |node| match node {
        Node::Row(_) => match row.kind() {
            RowKind::Line { speaker: Speaker::Named(Str { span, quoted: false }), .. } => {
                Some(Mention::Value(span))
            }
            RowKind::Set(assignment) => Some(Mention::Value(tree[assignment].name)),
            _ => None,
        },
        Node::Expr(expression) => match tree[expression].kind {
            ExprKind::Path(name) | ExprKind::Of { variable: name, .. } => {
                Some(Mention::Value(name))
            }
            _ => None,
        },
        Node::Target(target) => tree[target].value.is_none().then(|| Mention::Place(tree[target])),
        _ => None,
    })
}
