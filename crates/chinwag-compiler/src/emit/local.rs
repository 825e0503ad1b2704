//! The names that last only for a call: parameters, temps and the items of `[for]`.

use chinwag::format::{self, NONE, OpCode, TempRole};
use chinwag::view::Type;
use chinwag_syntax::{List, Param, Span};

use super::{Emitter, Meaning, Typed};

#[derive(Clone, Copy)]
pub(super) struct Local<'a> {
    pub name: &'a str,
    pub ty: Type<'a>,
    /// The row that declares it.
    pub row: usize,
    pub kind: LocalKind,
    /// Its place among the parameters, or among the module's temps or imports.
    pub index: u32,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum LocalKind {
    Parameter,
    /// A parameter of a `let` or phrase.
    Argument,
    Temp,
    Item,
    /// What an override takes from its target. Only the linker knows which of the others it is.
    Borrowed,
}

impl<'a> Emitter<'_, 'a> {
    pub(super) fn find_local(&self, name: &str) -> Option<Local<'a>> {
        self.locals.iter().find(|local| local.name == name).copied()
    }

    pub(super) fn local(&mut self, name: &str) -> Option<Typed<'a>> {
        let Local { ty, kind, index, .. } = self.find_local(name)?;
        let code = match kind {
            LocalKind::Parameter => OpCode::Local,
            LocalKind::Argument => OpCode::Argument,
            LocalKind::Temp | LocalKind::Item => OpCode::Temp,
            LocalKind::Borrowed => OpCode::Borrowed,
        };
        Some(self.typed(code, ty.base() as u8, index, 0, ty))
    }

    /// Makes the parameters of the present row the only local names.
    pub(super) fn begin_locals(&mut self, params: List<Param>, kind: LocalKind) {
        self.locals.clear();
        for (index, param) in (0..).zip(&self.tree[params]) {
            let ty = self.check_type(param.ty);
            self.add_local(param.name, ty, kind, index);
        }
    }

    pub(super) fn add_local(&mut self, name: Span, ty: Type<'a>, kind: LocalKind, index: u32) {
        let local = Local { name: self.source(name), ty, row: self.row, kind, index };
        self.locals.push(local);
        self.note_meaning(name, Meaning::Local);
        self.note_local(name, local, true);
    }

    fn add_temp(&mut self, name: Span, ty: Type, items: u32, role: TempRole) -> u32 {
        let (name, ty) = (self.out.text(self.source(name)), self.out.text(&ty.spelling()));
        // The row's own node is the next to be opened.
        let node = self.out.code.nodes.len() as u32;
        self.out.code.temps.push(format::Temp { name, ty, node, items, role: role as u8 });
        self.out.code.temps.len() as u32 - 1
    }

    fn refuse_taken_name(&mut self, name: Span, earlier: Local) {
        let what = match earlier.kind {
            LocalKind::Parameter | LocalKind::Argument => "a parameter".into(),
            LocalKind::Item => "the item of a `[for]`".into(),
            LocalKind::Borrowed => format!("borrowed as {}", earlier.ty.described()),
            LocalKind::Temp => format!("a `temp` that holds {}", earlier.ty.described()),
        };
        self.error(
            name,
            format!("`{}` is {what} here already", earlier.name),
            "choose another name",
        );
    }

    /// The place that a `temp` row writes to. A second row with the name means the same one.
    pub(super) fn declare_temp(&mut self, name: Span, ty: Type<'a>) -> Typed<'a> {
        match self.find_local(self.source(name)) {
            None => {
                let index = self.add_temp(name, ty, NONE, TempRole::Declared);
                self.add_local(name, ty, LocalKind::Temp, index);
            }
            Some(earlier) => {
                let is_alike = earlier.ty == ty || [earlier.ty, ty].contains(&Type::Unknown);
                if !matches!(earlier.kind, LocalKind::Temp | LocalKind::Borrowed) || !is_alike {
                    self.refuse_taken_name(name, earlier);
                    return Typed::UNKNOWN;
                }
                self.note_meaning(name, Meaning::Local);
            }
        }
        self.local(self.source(name)).unwrap_or(Typed::UNKNOWN)
    }

    /// Compiles a row, with its block, where the item of any `[for]` on it has a name.
    #[inline]
    pub(super) fn with_item<T>(&mut self, row: usize, compile: impl FnOnce(&mut Self) -> T) -> T {
        let has_item = self.begin_item(row);
        let compiled = compile(self);
        if has_item {
            self.locals.retain(|local| (local.kind, local.row) != (LocalKind::Item, row));
        }
        compiled
    }

    fn begin_item(&mut self, row: usize) -> bool {
        let Some((name, items)) = self.tree.each(self.tree.rows[row].attributes) else {
            return false;
        };
        self.move_to_row(row);
        let items = self.collection(items, "`[for]`");
        let ty = items.ty.item().unwrap_or(Type::Unknown);
        if let Some(earlier) = self.find_local(self.source(name)) {
            self.refuse_taken_name(name, earlier);
        }
        let index = self.add_temp(name, ty, items.op, TempRole::Item);
        self.add_temp(name, ty.list().unwrap_or(ty), NONE, TempRole::Rest);
        self.add_local(name, ty, LocalKind::Item, index);
        true
    }

    /// Whether the present row can see the item of a row's `[for]`.
    pub(super) fn is_within_each(&self, row: usize) -> bool {
        self.locals.iter().any(|local| (local.kind, local.row) == (LocalKind::Item, row))
    }

    /// The temp that is the item of the present row.
    pub(super) fn own_item(&self) -> Option<u32> {
        let is_own = |local: &&Local| (local.kind, local.row) == (LocalKind::Item, self.row);
        self.locals.iter().find(is_own).map(|local| local.index)
    }
}
