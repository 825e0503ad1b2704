//! Respells a used module's names for the dialogue that overrides it: `cost` becomes `shop.cost`.

use chinwag_syntax::*;

use super::editor::{Editor, Picked};
use super::parts::read;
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
    /// What stands in the brackets of an attribute.
    Attribute,
}

#[derive(Clone, Copy)]
enum Mention {
    Value(Span),
    Function(Span),
    Place(Target),
}

impl<'a> Editor<'a> {
    /// Code that was written in `author` for a statement, as the opened dialogue must write it.
    pub fn respelled(
        &self,
        at: &Picked<'a>,
        author: &Instance<'a>,
        piece: Piece,
        code: &str,
    ) -> String {
        self.qualified(at, author, None, piece, code)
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
        let (shown, code) = (&at.played.instance, self.respelled(at, author, piece, code));
        match author.name == shown.name {
            true => code,
            false => self.qualified(at, shown, Some(&self.home.module), piece, &code),
        }
    }

    fn qualified(
        &self,
        at: &Picked<'a>,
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
            Piece::Attribute => ("* x [", "]"),
        };
        let (mut whole, path) = ([before, code, after].concat(), from.view.path.join("."));
        let insertions = read(&whole, |row| {
            let locals =
                at.locals().into_iter().map(|it| it.name).chain(row.item().map(|it| it.name));
            let locals = Vec::from_iter(locals);
            let is_hidden =
                |name| locals.iter().any(|it| row.source(name).split('.').next() == Some(it));
            let is_foreign = |mention: &Mention| {
                !matches!(*mention, Mention::Value(name) if is_hidden(name))
                    && self.is_local(&from.module, row, *mention)
                    && !first.is_some_and(|first| self.is_local(first, row, *mention))
            };
            let insertion = |mention| match mention {
                Mention::Value(name) | Mention::Function(name) => (name.start, "."),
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
            Mention::Value(name) | Mention::Function(name) => row.source(name),
        };
        let head = name.split('.').next().unwrap_or(name);
        let is_place = module.has_section(name) || module.use_named(head).is_some();
        let census = self.places.workspace.census();
        let is_shared =
            || census.globals.contains(name) || census.characters.iter().any(|it| it == head);
        match mention {
            Mention::Place(_) => is_place,
            Mention::Function(_) => {
                module.has_function(name) || head != name && module.use_named(head).is_some()
            }
            Mention::Value(_) => module.has_value(head) || is_place && !is_shared(),
        }
    }
}

/// The first step of each name by which a row reads or sets a value.
pub(super) fn values_in(row: RowRef<'_>) -> impl Iterator<Item = &str> {
    mentions(row).filter_map(move |mention| match mention {
        Mention::Value(name) => row.source(name).split('.').next(),
        Mention::Function(_) | Mention::Place(_) => None,
    })
}

/// The names in a row that may be a module's own.
fn mentions(row: RowRef<'_>) -> impl Iterator<Item = Mention> {
    let tree = row.script.tree;
    tree.walk(Node::Row(row.index)).filter_map(move |node| match node {
        Node::Row(_) => match row.kind() {
            RowKind::Line { speaker: Speaker::Named(Str { span, quoted: false }), .. } => {
                Some(Mention::Value(span))
            }
            RowKind::Set(set) if !tree[set].is_temp => Some(Mention::Value(tree[set].name)),
            _ => None,
        },
        Node::Expr(expression) => match tree[expression].kind {
            ExprKind::Path(name) | ExprKind::Of { variable: name, .. } => {
                Some(Mention::Value(name))
            }
            _ => None,
        },
        Node::Call(call) => Some(Mention::Function(call.name)),
        Node::Target(target) => tree[target].value.is_none().then(|| Mention::Place(tree[target])),
        _ => None,
    })
}
