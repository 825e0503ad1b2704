//! The uses of modules.

use std::borrow::Cow;
use std::iter::successors;

use super::{At, Data, Declaration, Declared, Linked, MAX_INSTANCES};
use crate::format::{self as raw, Code, NONE, Pos, Role, SymbolKind};
use crate::order;

/// One use of a module, with its own variables and marks. Instance `n` is the shared copy of
/// module `n`, and the uses and patches follow those.
#[derive(Clone, Copy)]
pub struct Instance<'s> {
    /// The story that it is in.
    pub story: &'s Linked<'s>,
    /// Its number in that story.
    pub index: u32,
}

impl<'s> Instance<'s> {
    #[inline]
    pub(super) fn record(self) -> &'s raw::Instance {
        self.story.instance_record(self.index)
    }

    #[inline]
    pub(super) fn code(self) -> &'s Code<'s> {
        self.story.code(self.module())
    }

    /// How it came to be.
    #[inline]
    pub fn role(self) -> Role {
        self.record().role()
    }

    /// Whether its sections can play: it is a use, or a shared copy that needs no param.
    #[inline]
    pub fn plays_sections(self) -> bool {
        self.record().plays_sections()
    }

    /// The number of its module.
    #[inline]
    pub fn module(self) -> u32 {
        self.record().module
    }

    /// For a mod's module, `mod:module`.
    pub fn module_name(self) -> &'s str {
        self.story.module_name(self.module())
    }

    /// The instance that uses it, or that it patches.
    pub fn parent(self) -> Option<Self> {
        let has_one = matches!(self.role(), Role::Used | Role::Layer);
        has_one.then(|| self.story.instance(self.record().parent))
    }

    /// The `use` that made it.
    pub fn made_by(self) -> Option<Declared<'s>> {
        let user = self.parent().filter(|_| self.role() == Role::Used)?;
        Some(user.declaration(self.record().symbol))
    }

    /// This instance, its parent, and so on up to a shared copy.
    pub fn lineage(self) -> impl Iterator<Item = Self> {
        successors(Some(self), |instance| instance.parent()).take(MAX_INSTANCES)
    }

    /// `orloth`, `orloth.gossip`, or for a patch `orloth.gossip|mod:module`.
    pub fn path(self) -> Cow<'s, str> {
        if self.parent().is_none() {
            return self.module_name().into();
        }
        let mut pieces: Vec<_> = self.path_backwards().flatten().collect();
        pieces.reverse();
        pieces.concat().into()
    }

    /// As comparing [`Self::path`], with no allocation.
    pub(crate) fn has_path(self, path: &str) -> bool {
        let strip = |rest: &'_ str, [name, joint]: [&str; 2]| {
            Some(rest.strip_suffix(name)?.strip_suffix(joint)?.len())
        };
        self.path_backwards().try_fold(path.len(), |len, step| strip(&path[..len], step)) == Some(0)
    }

    /// Each name in its path with the joint before it, from the last to the first.
    fn path_backwards(self) -> impl Iterator<Item = [&'s str; 2]> {
        self.lineage().map(|instance| match instance.made_by() {
            Some(used) => [used.name(), "."],
            None if instance.role() == Role::Layer => [instance.module_name(), "|"],
            None => [instance.module_name(), ""],
        })
    }

    /// The `[#data]` of its module.
    pub fn data(self) -> Data<'s> {
        Data::of(self.code(), self.code().header().detail)
    }

    /// A declaration, by its [`Declaration::index`].
    #[inline]
    pub fn declaration(self, index: u32) -> Declared<'s> {
        Declared { instance: self, declaration: Declaration { code: self.code(), index } }
    }

    /// Its declarations of one kind, sorted by name.
    #[inline]
    pub fn declarations(
        self,
        kind: SymbolKind,
    ) -> impl DoubleEndedIterator<Item = Declared<'s>> + ExactSizeIterator + Clone {
        self.code().symbols_of(kind).map(move |index| self.declaration(index))
    }

    /// Every text that its module's expressions spell out, such as the `"key"` of `has("key")`.
    pub fn text_constants(self) -> impl Iterator<Item = &'s str> {
        use crate::format::{BaseType, OpCode};
        let code = self.code();
        let constants = code.ops.iter().filter(|op| op.code() == OpCode::Constant);
        constants.filter(|op| op.mode == BaseType::Text as u8).map(|op| code.text.at(op.run()))
    }

    /// The instances that it uses, sorted by alias.
    pub fn uses(self) -> impl DoubleEndedIterator<Item = Self> {
        self.declarations(SymbolKind::Use)
            .filter(move |_| self.plays_sections())
            .map(Declared::used)
    }

    /// A statement, by its [`Pos::node`].
    #[inline]
    pub fn at(self, node: u32) -> At<'s> {
        self.story.at(Pos { instance: self.index, node })
    }

    /// Every statement, declaration and override of its module in source order, even those that
    /// do not play in this instance.
    pub fn written(self) -> impl ExactSizeIterator<Item = At<'s>> + Clone {
        let first = self.at(0);
        (0..self.code().nodes.len() as u32).map(move |node| first.go(Pos { node, ..first.pos }))
    }

    /// Every expression that is written in its module, and every part of each, in no useful order.
    pub fn all_expressions(self) -> impl Iterator<Item = super::Expr<'s>> {
        let first = self.at(0);
        (0..self.code().ops.len() as u32).map(move |op| first.expr(op))
    }

    /// Its sections and `on end`s, in source order.
    pub fn roots(self) -> Vec<At<'s>> {
        let sections = self.declarations(SymbolKind::Section).map(Declared::statement);
        let mut roots = Vec::from_iter(sections.chain(self.on_ends()).map(|root| root.pos));
        order::sort_unstable(&mut roots, Ord::cmp);
        roots.into_iter().map(|root| self.story.at(root)).collect()
    }

    /// Its `on end`s, in source order.
    #[inline]
    pub fn on_ends(self) -> impl ExactSizeIterator<Item = At<'s>> {
        self.code().on_ends().map(move |node| self.at(node))
    }

    /// The section at which a talk with it starts.
    pub fn start(self) -> Option<At<'s>> {
        Some(self.code().header().start).filter(|&node| node != NONE).map(|node| self.at(node))
    }
}
