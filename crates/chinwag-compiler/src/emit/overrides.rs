//! Uses and patches. Their overrides are kept as data, for the linker to apply.

use chinwag::format::{Import, NONE, NodeKind, SymbolKind};
use chinwag::view::Type;
use chinwag_syntax::*;

use super::local::LocalKind;
use super::{Emitter, Patching};
use crate::scope::DeclId;

impl<'a> Emitter<'_, 'a> {
    pub(super) fn use_node(&mut self, row: usize, used: Use) -> u32 {
        let node = self.out.open(NodeKind::Use, NONE, "", self.line);
        let name = used.module.value(self.text);
        if used.alias.is_none()
            && name.rsplit('/').next().is_some_and(|stem| stem.contains(['.', ' ']))
        {
            self.error(
                used.module.span,
                format!("this use of `{name}` needs a name"),
                "add one, as in `as gossip`",
            );
        }
        let arguments = match self.scope.module(self.module, &name) {
            Some(module) => self.use_arguments(module, used, self.tree.rows[row].broken),
            None => {
                let stem = |module: &&str| {
                    module.rsplit('/').next() == name.trim_end_matches(".wag").rsplit('/').next()
                };
                let moved = self
                    .scope
                    .module_names()
                    .find(stem)
                    .map(|module| format!("did you mean `{module}`?"));
                let help = moved.or_else(|| self.scope.suggest(&name, self.scope.module_names()));
                let help = help.unwrap_or_else(|| {
                    "a module is named by its path in the project's folder, without `.wag`".into()
                });
                self.error(used.module.span, format!("there is no module `{name}`"), help);
                Vec::new()
            }
        };
        self.out.node(node).a = self.out.list(&arguments);
        self.overrides(node, row);
        node
    }

    /// Each argument's name, type and value.
    fn use_arguments(&mut self, module: usize, used: Use, is_broken: bool) -> Vec<u32> {
        let (other, bindings) = (self.consult(module), &self.tree[used.bindings]);
        let params = other.of_kind(SymbolKind::Param);
        let mut arguments = Vec::new();
        for binding in bindings {
            let name = self.source(binding.name);
            let Some(index) = other.find(SymbolKind::Param, name) else {
                let help = self.scope.suggest(name, params.iter().map(|param| param.name.as_str()));
                let help =
                    help.unwrap_or_else(|| format!("declare it there, as in `param {name}: text`"));
                self.error(
                    binding.name,
                    format!("the module `{}` has no param `{name}`", other.module),
                    help,
                );
                continue;
            };
            let (id, errors) = (DeclId { module, index }, self.diagnostics.len());
            let value = self.constant_value(binding.value, self.scope.type_of(id), true);
            for error in &mut self.diagnostics[errors..] {
                error.message =
                    format!("for the param `{name}` of `{}`: {}", other.module, error.message);
            }
            arguments.extend([
                self.out.constant(name),
                self.out.constant(&*self.scope.signature_of(id)),
                value,
            ]);
        }
        for param in params.iter().filter(|param| param.is_primary && !is_broken) {
            if bindings.iter().all(|binding| self.source(binding.name) != param.name) {
                let (module, name) = (&other.module, &param.name);
                self.error(
                    used.module.span,
                    format!("the module `{module}` needs its param `{name}`"),
                    format!("write `use {module}({name} = …)`"),
                );
            }
        }
        arguments
    }

    pub(super) fn patch_node(&mut self, row: usize, patch: Use) -> u32 {
        let node = self.out.open(NodeKind::Patch, NONE, "", self.line);
        let name = patch.module.value(self.text);
        self.out.node(node).a = self.out.constant(&*name);
        let target = self.scope.module(self.module, &name);
        if target == Some(self.module) {
            let help = "in a mod, a file cannot have the name of the module that it patches";
            self.error(patch.module.span, "a module cannot patch itself", help);
        } else if let Some(param) = self.interface.required_param() {
            let message = format!(
                "a patch cannot stand in a module with a required param, such as `{}`",
                param.name
            );
            self.error(patch.module.span, message, "move the patch to a file of its own");
        } else if let Some(module) = target {
            // A patch whose module is missing is the linker's to report: in a mod it is no error.
            self.patching = Some(Patching {
                row,
                module,
                name,
                alias: patch.alias.map(|alias| self.source(alias)),
            });
            self.forget_names();
            self.overrides(node, row);
            self.patching = None;
            self.forget_names();
        }
        node
    }

    fn overrides(&mut self, parent: u32, block: usize) {
        for index in self.tree.children(block) {
            let RowKind::Override { target, action } = self.tree.rows[index].kind else { continue };
            self.move_to_row(index);
            self.locals.clear();
            (self.gives, self.overriding) = (Type::Unknown, Some(index));
            let kind = match action {
                Override::Reword(_) => NodeKind::Reword,
                Override::Replace => NodeKind::Replace,
                Override::Before => NodeKind::Before,
                Override::After => NodeKind::After,
                Override::Extend => NodeKind::Extend,
                Override::Guard => NodeKind::Guard,
                Override::Redirect(_) => NodeKind::Redirect,
                Override::Remove => NodeKind::Remove,
            };
            let import = self.overridden(self.tree[target]);
            let node = self.open_statement(kind, parent, index, import);
            match action {
                Override::Reword(text) => {
                    self.note_piece(node, index);
                    self.spoken_text(node, text);
                    self.check_stray_jump(text, false);
                }
                Override::Redirect(destination) => {
                    let id = format!(
                        ">{}>{}",
                        self.block_name(block),
                        self.source(self.tree[target].span)
                    );
                    self.implied_jump(node, &id, index, self.tree[destination]);
                }
                _ => self.block(node, self.tree.children(index)),
            }
            self.out.close(node);
        }
        self.overriding = None;
        self.out.close(parent);
    }

    fn block_name(&self, row: usize) -> &'a str {
        match self.tree.rows[row].kind {
            RowKind::Use(used) | RowKind::Patch(used) => {
                self.source(self.tree[used].alias.unwrap_or(self.tree[used].module.span))
            }
            _ => "",
        }
    }

    /// An override's target is not looked up here, so that its module can change without this one.
    fn overridden(&mut self, target: Target) -> u32 {
        let path = self.source(target.path);
        let (kind, (path, name)) = match target.id {
            Some(id) => (Import::STATEMENT, (path, self.source(id))),
            None => (SymbolKind::Section as u8, path.rsplit_once('.').unwrap_or(("", path))),
        };
        let (path, name) = (self.out.text(path), self.out.text(name));
        let blank = Import { line: self.line, ..Import::default() };
        let import = Import { kind, overridden: Import::TARGET, path, name, ..blank };
        if target.borrowed.is_empty() {
            return self.out.import(import);
        }
        // These are shared with no other override, since what it borrows must follow its target.
        let first = self.out.code.imports.len() as u32;
        self.out.code.imports.push(import);
        for (index, param) in (first + 1..).zip(&self.tree[target.borrowed]) {
            let ty = self.check_type(param.ty);
            let (name, signature) = (self.source(param.name), ty.spelling());
            let (name, signature) = (self.out.text(name), self.out.text(&signature));
            let (kind, overridden) = (SymbolKind::Param as u8, Import::BORROWED);
            self.out.code.imports.push(Import { kind, overridden, name, signature, ..blank });
            self.add_local(param.name, ty, LocalKind::Borrowed, index);
        }
        first
    }

    /// Tells the linker of a write, which the item of a `[for]` cannot take.
    pub(super) fn note_borrowed_is_set(&mut self, name: Span) {
        let local = self.find_local(self.source(name));
        if let Some(local) = local.filter(|local| local.kind == LocalKind::Borrowed) {
            self.out.code.imports[local.index as usize].overridden = Import::BORROWED_AND_SET;
        }
    }

    /// For an unknown name in an override, how to take it from the target.
    pub(super) fn suggest_borrowing(&self, name: &str, hint: Type) -> Option<String> {
        let row = &self.tree.rows[self.overriding.filter(|_| is_name(name))?];
        let RowKind::Override { target, .. } = row.kind else { return None };
        let head = self.source(Span { end: self.tree[target].span.end, ..row.span });
        let ty = if hint.is_open() { Type::Text } else { hint };
        Some(format!(
            "if it is a parameter, `temp` or `[for]` item of the target, borrow it with its type, \
             as in `{head}({name}: {ty})`"
        ))
    }
}
