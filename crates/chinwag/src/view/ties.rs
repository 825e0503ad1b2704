//! What ties modules together: uses, patches, overrides and imported names. With them comes the
//! tree as it is written, where [`At::parent`] and its kin give the tree that plays.

use std::fmt;
use std::iter::successors;

use super::{At, Declared, Expr, Instance, Temp, Type};
use crate::format::{self as raw, IMPORTED, NodeKind, Role, Root, SymbolKind};

/// A `use` or a `patch`.
#[derive(Clone, Copy)]
pub struct Tie<'s> {
    /// Its row.
    pub at: At<'s>,
    /// The declaration of a use, which has its alias for a name. A patch has none.
    pub used: Option<Declared<'s>>,
    /// The module that is used or patched, as it is written. See [`Instance::module_named`].
    pub module: &'s str,
}

impl<'s> Tie<'s> {
    /// The name, type and value of each param that a use passes.
    pub fn arguments(self) -> impl Iterator<Item = (&'s str, Type<'s>, Expr<'s>)> {
        let passed = self.used.into_iter().flat_map(|used| used.code.use_arguments(used.index));
        passed.map(move |(name, ty, op)| (name, Type::named(ty), self.at.expr(op)))
    }

    /// The overrides under it.
    pub fn overrides(self) -> impl Iterator<Item = Override<'s>> {
        self.at.written_children().filter_map(At::as_override)
    }
}

/// A row that changes another module.
#[derive(Clone, Copy)]
pub struct Override<'s> {
    /// That row. What it adds is in [`At::written_children`].
    pub at: At<'s>,
    /// What it does.
    pub action: Action,
}

/// What an override does. Each is named for its keyword.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Action {
    Reword,
    Replace,
    Before,
    After,
    Extend,
    Guard,
    Redirect,
    Remove,
}

impl Action {
    /// As a script spells it.
    pub fn keyword(self) -> &'static str {
        ["reword", "replace", "before", "after", "extend", "guard", "redirect", "remove"]
            [self as usize]
    }
}

impl Override<'_> {
    /// What it names, from within the module that it changes: `@mine`, `gossip@mine`, `hub`.
    pub fn target(self) -> String {
        let import = self.at.instance().import(self.at.detail().operand);
        let joint = if import.kind().is_none() { "@" } else { "." };
        [import.path(), joint, import.name()].concat().trim_start_matches('.').into()
    }
}

/// A name that a module leaves to the linker: of any value, or of a place in another module.
///
/// It is followed by name, so it also has a meaning in a copy that does not play.
#[derive(Clone, Copy)]
pub struct Import<'s> {
    importer: Instance<'s>,
    index: u32,
    record: raw::Import,
}

impl<'s> Import<'s> {
    /// What it names. A statement has no kind.
    pub fn kind(self) -> Option<SymbolKind> {
        (self.record.kind != raw::Import::STATEMENT)
            .then(|| SymbolKind::from_byte(self.record.kind))
    }

    /// The name or id. It is empty for the section at which a module starts.
    pub fn name(self) -> &'s str {
        self.importer.code().text.at(self.record.name)
    }

    fn path(self) -> &'s str {
        self.importer.code().text.at(self.record.path)
    }

    /// The instance in which the name is looked up. An override's target has none.
    fn owner(self) -> Option<Instance<'s>> {
        let importer = Some(self.importer).filter(|_| self.record.overridden == 0)?;
        let named = || importer.module_named(importer.code().text.at(self.record.module));
        let root = match Root::from_byte(self.record.root) {
            Root::Global | Root::Home => importer,
            Root::Patched if importer.role() == Role::Layer => importer.parent()?,
            Root::Patched | Root::Module => named()?,
        };
        // A patch has the variables and uses of its module's shared copy.
        let root = if root.role() == Role::Layer { root.shared() } else { root };
        self.path().split('.').filter(|alias| !alias.is_empty()).try_fold(root, |user, alias| {
            let used = user.declaration(user.code().find_symbol(SymbolKind::Use, alias)?);
            if user.plays_sections() {
                Some(used.used())
            } else {
                user.module_named(used.definition())
            }
        })
    }

    /// The declaration that it names.
    pub fn declared(self) -> Option<Declared<'s>> {
        let (story, kind) = (self.importer.story, self.kind()?);
        if kind.is_global() || self.record.root == Root::Global as u8 {
            return Some(story.global(story.find_global(kind, self.name())?));
        }
        let owner = self.owner()?;
        match self.name() {
            "" => owner.start()?.section(),
            name => Some(owner.declaration(owner.code().find_symbol(kind, name)?)),
        }
    }

    /// The temp or item that an override borrows by it.
    pub fn borrowed_temp(self) -> Option<Temp<'s>> {
        let story = self.importer.story;
        let binding = story.binding(self.importer.record(), self.index);
        (binding.kind() == raw::BindingKind::Temp)
            .then(|| story.instance(binding.a).temp(binding.b))
    }

    /// The section or statement that it names.
    pub fn target(self) -> Option<At<'s>> {
        if let Some(kind) = self.kind() {
            return self
                .declared()
                .filter(|_| kind == SymbolKind::Section)
                .map(Declared::statement);
        }
        let owner = self.owner()?;
        Some(owner.at(owner.story.module(owner.module())?.find_id(self.name().as_bytes())?))
    }
}

/// Its name, which with `{:#}` has its module and uses before it.
impl fmt::Display for Import<'_> {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let steps = [self.importer.code().text.at(self.record.module), self.path(), self.name()];
        let shown = steps.into_iter().skip(if out.alternate() { 0 } else { 2 });
        out.write_str(&Vec::from_iter(shown.filter(|step| !step.is_empty())).join("."))
    }
}

impl<'s> Instance<'s> {
    /// The shared copy of its module.
    pub fn shared(self) -> Self {
        self.story.instance(self.module())
    }

    /// The shared copy of the module that its script means by a name. A mod's own come first.
    pub fn module_named(self, name: &str) -> Option<Self> {
        let find = |name: &str| self.story.find_module_named(name);
        let origin = self.module_name().split_once(':');
        let own = origin.and_then(|(origin, _)| find(&format!("{origin}:{name}")));
        Some(self.story.instance(own.or_else(|| find(name))?))
    }

    /// The uses and patches of its module, in source order.
    pub fn ties(self) -> Vec<Tie<'s>> {
        let code = self.code();
        let uses = self.declarations(SymbolKind::Use);
        let uses =
            uses.map(|it| Tie { at: it.statement(), used: Some(it), module: it.definition() });
        let patches = code.list(code.header().patches).map(|node| self.at(node));
        let patches =
            patches.map(|at| Tie { at, used: None, module: code.constant_text(at.node.a) });
        let mut ties = Vec::from_iter(uses.chain(patches));
        ties.sort_by_key(|tie| tie.at.location().line);
        ties
    }

    /// An import, by its number in the module.
    pub fn import(self, index: u32) -> Import<'s> {
        Import { importer: self, index, record: self.code().imports.at(index) }
    }

    /// Every import of its module.
    pub fn imports(self) -> impl Iterator<Item = Import<'s>> {
        (0..self.code().imports.len() as u32).map(move |index| self.import(index))
    }

    /// Its statements that are [`At::is_overridden`], in source order.
    pub fn overridden(self) -> impl Iterator<Item = At<'s>> {
        self.story.links.splices.run(self.record().splices).iter().map(move |it| self.at(it.node))
    }

    /// An expression, by the second half of its [`Expr::key`].
    pub fn expression(self, number: u32) -> Expr<'s> {
        self.at(0).expr(number)
    }
}

impl<'s> Expr<'s> {
    /// The section whose parameters and temps it reads. A `reword`, `guard` or `redirect` is in none,
    /// and borrows those of its target's.
    pub fn section(self) -> At<'s> {
        let (row, is_borrowed) = (self.statement(), self.record().code() == raw::OpCode::Borrowed);
        let by = row.enclosing_override().filter(|_| is_borrowed);
        by.map_or(row, |by| by.at.resolve(by.at.detail().operand | IMPORTED)).root()
    }

    /// The name that it reads or asks, or by which it names a place in another module.
    pub fn import(self) -> Option<Import<'s>> {
        use raw::OpCode::*;
        let (op, importer) = (self.record(), self.story.instance(self.pos.instance));
        let is_place = matches!(op.code(), Seen | Visits | Available | Section);
        let is_import =
            matches!(op.code(), Read | ReadOf | Ask | Apply) || is_place && op.a & IMPORTED != 0;
        is_import.then(|| importer.import(op.a & !IMPORTED))
    }
}

impl<'s> At<'s> {
    /// The record of its module, even where it plays as a [group](Self::is_group).
    fn as_written(self) -> raw::Node {
        if self.is_seat() { *self.node } else { self.code.nodes.at(self.pos.node) }
    }

    /// The row that it is written under.
    pub fn written_parent(self) -> Option<Self> {
        let parent = self.as_written().parent;
        (parent < self.pos.node).then(|| self.go(self.pos.at(parent)))
    }

    /// The section, `on end`, phrase, use or patch that it is written in.
    pub fn written_root(self) -> Self {
        successors(Some(self), |at| at.written_parent()).last().unwrap_or(self)
    }

    /// The sibling that is written after it.
    pub fn written_next(self) -> Option<Self> {
        let (next, count) = (self.as_written().next(), self.code.nodes.len() as u32);
        (next > self.pos.node && next < count).then(|| self.go(self.pos.at(next)))
    }

    /// The rows that are written directly under it, removed or not.
    pub fn written_children(self) -> impl Iterator<Item = Self> {
        successors(self.written_block().next(), |child| child.written_next())
    }

    /// All that is written under it, at any depth, in source order.
    pub fn written_block(self) -> impl Iterator<Item = Self> {
        let end = self.as_written().end.min(self.code.nodes.len() as u32);
        (self.pos.node.saturating_add(1)..end).map(move |node| self.go(self.pos.at(node)))
    }

    /// What a jump, call or offer names, as it is written: with no `redirect`, and even in a copy
    /// that does not play.
    pub fn written_target(self) -> Option<Self> {
        let node = self.as_written();
        let leads = matches!(node.kind(), NodeKind::Jump | NodeKind::Call | NodeKind::Offer);
        if !leads || node.has(raw::Node::COMPUTED) {
            return None;
        }
        let by_name = || self.instance().import(node.a & !IMPORTED).target();
        Some(self.fixed_target()).filter(|bound| bound.pos.is_some()).or_else(by_name)
    }

    /// The override that it is.
    #[expect(clippy::wildcard_enum_match_arm, reason = "a new statement is no override")]
    pub fn as_override(self) -> Option<Override<'s>> {
        let action = match self.as_written().kind() {
            NodeKind::Reword => Action::Reword,
            NodeKind::Replace => Action::Replace,
            NodeKind::Before => Action::Before,
            NodeKind::After => Action::After,
            NodeKind::Extend => Action::Extend,
            NodeKind::Guard => Action::Guard,
            NodeKind::Redirect => Action::Redirect,
            NodeKind::Remove => Action::Remove,
            _ => return None,
        };
        // A guarded `replace` plays as an `if`, which has no target.
        Some(Override { at: self.without_overrides(), action })
    }

    /// The override that it is, or within which it is written at any depth.
    pub fn enclosing_override(self) -> Option<Override<'s>> {
        successors(Some(self), |at| at.written_parent()).find_map(At::as_override)
    }

    /// The override at the top of whose block it is written, or a choice's menu is.
    pub fn added_by(self) -> Option<Override<'s>> {
        let parent = self.written_parent()?;
        let is_bare_menu = parent.is_menu() && parent.is_implied();
        if is_bare_menu { parent.written_parent()? } else { parent }.as_override()
    }

    /// The `remove` or `replace` that took away this very statement, or a menu's first choice.
    pub fn removed_by(self) -> Option<Override<'s>> {
        self.go(Some(self.splice?.removed_by).filter(|by| by.is_some())?).as_override()
    }
}
