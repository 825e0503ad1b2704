//! Finds the module, section or statement that a path leads to.

use chinwag::format::{IMPORTED, Import, NONE, Op, OpCode, Root, SymbolKind, forms};
use chinwag::view::Type;
use chinwag_syntax::{RowKind, Span, Target};
use rustc_hash::FxHashMap;

use super::{Emitter, Fixup, Meaning, Typed};
use crate::interface::Decl;
use crate::scope::DeclId;

/// An instance, as this module names it.
#[derive(Clone)]
pub(super) struct Owner {
    pub module: usize,
    root: Root,
    /// The module at the root, unless that is this one.
    root_name: String,
    /// The uses to go down through.
    pub path: String,
}

pub(super) enum Lookup<T> {
    Found(T),
    Missing,
    Refused(Refusal),
}

/// Why a path cannot be followed.
pub(super) enum Refusal {
    /// It leads through a use whose error is reported already.
    BrokenUse,
    NoSharedCopy {
        module: usize,
    },
}

impl<T> Lookup<T> {
    pub fn and_then<U>(self, next: impl FnOnce(T) -> Lookup<U>) -> Lookup<U> {
        match self {
            Self::Found(found) => next(found),
            Self::Missing => Lookup::Missing,
            Self::Refused(refusal) => Lookup::Refused(refusal),
        }
    }
}

/// A target in this script.
#[derive(Clone, Copy)]
pub(super) enum Local {
    Section(usize),
    Row(usize),
}

pub(super) struct Resolved<'a> {
    place: Result<Local, u32>,
    /// Absent for a statement.
    pub section: Option<&'a Decl>,
}

impl Resolved<'_> {
    /// The row of a statement in this script.
    pub fn row(&self) -> Option<usize> {
        if let Ok(Local::Row(row)) = self.place { Some(row) } else { None }
    }
}

/// For each id: its row, that of the section or declaration that it is in, and that of the
/// innermost `[for]` whose item it needs.
pub(super) type RowIndex = FxHashMap<String, (usize, Option<usize>, Option<usize>)>;

impl<'a> Emitter<'_, 'a> {
    pub(super) fn home(&self) -> Owner {
        Owner {
            module: self.module,
            root: Root::Home,
            root_name: String::new(),
            path: String::new(),
        }
    }

    pub(super) fn import_from(&mut self, owner: &Owner) -> Import {
        let (module, path) = (self.out.text(&owner.root_name), self.out.text(&owner.path));
        Import { root: owner.root as u8, module, path, line: self.line, ..Import::default() }
    }

    /// The instance that `gossip`, `gossip.inner` or `topics/rumours` names.
    pub(super) fn find_owner(&self, path: &str) -> Lookup<Owner> {
        let head = path.split('.').next().unwrap_or_default();
        let rooted = |root, module, name: &str| Owner {
            module,
            root,
            root_name: name.to_owned(),
            path: String::new(),
        };
        let (root, rest) =
            if let Some(patch) = self.patching.as_ref().filter(|patch| patch.alias == Some(head)) {
                (rooted(Root::Patched, patch.module, &patch.name), &path[head.len()..])
            } else if self.interface.find(SymbolKind::Use, head).is_some() {
                (self.home(), path)
            } else {
                // A module's name may hold dots too, so the longest that exists is taken.
                let mut ends =
                    [path.len()].into_iter().chain(path.rmatch_indices('.').map(|(dot, _)| dot));
                let Some((module, end)) =
                    ends.find_map(|end| Some((self.scope.module(self.module, &path[..end])?, end)))
                else {
                    return Lookup::Missing;
                };
                if self.consult(module).required_param().is_some() {
                    return Lookup::Refused(Refusal::NoSharedCopy { module });
                }
                (rooted(Root::Module, module, &path[..end]), &path[end..])
            };
        let aliases = rest.split('.').filter(|alias| !alias.is_empty());
        aliases.fold(Lookup::Found(root), |user, alias| {
            user.and_then(|user| self.descend(user, alias))
        })
    }

    fn descend(&self, user: Owner, alias: &str) -> Lookup<Owner> {
        let interface = self.consult(user.module);
        let Some(used) = interface.find(SymbolKind::Use, alias) else { return Lookup::Missing };
        let path =
            if user.path.is_empty() { alias.to_owned() } else { [&user.path, ".", alias].concat() };
        match self.scope.module(user.module, &interface.decls[used].signature) {
            Some(module) => Lookup::Found(Owner { module, path, ..user }),
            None => Lookup::Refused(Refusal::BrokenUse),
        }
    }

    pub(super) fn refuse(&mut self, span: Span, refusal: Refusal) -> Typed<'a> {
        let Refusal::NoSharedCopy { module } = refusal else { return Typed::UNKNOWN };
        let other = self.consult(module);
        let (name, param) = (&other.module, other.required_param().map_or("", |param| &param.name));
        let message =
            format!("`{name}` needs the param `{param}`, so it can only be reached through a use");
        self.error(
            span,
            message,
            format!("write `use {name}({param} = …) as some_name`, and use that name here"),
        )
    }

    /// `is_entered` is false where a target is only asked about.
    pub(super) fn resolve(&mut self, target: Target, is_entered: bool) -> Option<Resolved<'a>> {
        let path = self.source(target.path);
        if let Some(id) = target.id {
            return if path.is_empty() {
                self.own_statement(id, is_entered)
            } else {
                self.statement_in(path, id, target.path)
            };
        }
        let sections = self.sections.get_or_init(|| {
            self.interface
                .range(SymbolKind::Section)
                .map(|decl| (self.interface.decls[decl].name.as_str(), decl))
                .collect()
        });
        if let Some(&decl) = sections.get(path) {
            self.note_declared(target.path, DeclId { module: self.module, index: decl });
            let section = &self.interface.decls[decl];
            // A patch runs apart from its module's sections, so it gets to them as others do.
            let place = if self.patching.is_some() {
                Err(self.import_section(&self.home(), section, &section.name))
            } else {
                Ok(Local::Section(decl))
            };
            return Some(Resolved { place, section: Some(section) });
        }
        let (owner, name) = match (self.find_owner(path), path.rsplit_once('.')) {
            (Lookup::Missing, Some((prefix, name))) => (self.find_owner(prefix), name),
            (owner, _) => (owner, ""),
        };
        let owner = self.found_owner(owner, target.path, "section")?;
        let other = self.consult(owner.module);
        let Some(decl) =
            (if name.is_empty() { other.start() } else { other.find(SymbolKind::Section, name) })
        else {
            let sections =
                other.of_kind(SymbolKind::Section).iter().chain(other.of_kind(SymbolKind::Use));
            let help = self.scope.suggest(name, sections.map(|section| section.name.as_str()));
            let lacks = if name.is_empty() {
                "nothing to play".into()
            } else {
                format!("no section `{name}`")
            };
            self.error(target.path, format!("the module `{}` has {lacks}", other.module), help);
            return None;
        };
        if name.is_empty() {
            self.note_owner(target.path);
        } else {
            self.note_declared(target.path, DeclId { module: owner.module, index: decl });
        }
        let section = &other.decls[decl];
        Some(Resolved {
            place: Err(self.import_section(&owner, section, name)),
            section: Some(section),
        })
    }

    fn found_owner(&mut self, lookup: Lookup<Owner>, path: Span, noun: &str) -> Option<Owner> {
        let written = self.source(path);
        match lookup {
            Lookup::Found(owner) => return Some(owner),
            Lookup::Refused(refusal) => self.refuse(path, refusal),
            Lookup::Missing => {
                let own = self
                    .interface
                    .of_kind(SymbolKind::Section)
                    .iter()
                    .chain(self.interface.of_kind(SymbolKind::Use));
                let known = own.map(|decl| decl.name.as_str()).chain(self.scope.module_names());
                let (head, is_plain) =
                    (written.split('.').next().unwrap_or_default(), !written.contains(['.', '/']));
                let help = self.scope.suggest(head, known).or_else(|| match written {
                    _ if ["end", "END", "DONE", "exit"].contains(&written) => {
                        Some("to end the talk, write `end` on a line of its own".into())
                    }
                    _ if matches!(self.find_value(written), Lookup::Found(found)
                        if self.scope.type_of(found.id) == Type::Section) =>
                    {
                        Some(format!("to go to the section that it holds, write `{{{written}}}`"))
                    }
                    _ => (is_plain && noun == "section")
                        .then(|| format!("begin one with `== {written}`")),
                });
                let noun = if is_plain { noun } else { "use or module that leads to" };
                self.error(path, format!("there is no {noun} `{written}`"), help)
            }
        };
        None
    }

    fn import_section(&mut self, owner: &Owner, section: &Decl, name: &str) -> u32 {
        let (name, signature) = (self.out.text(name), self.out.text(&section.signature));
        let import =
            Import { kind: SymbolKind::Section as u8, name, signature, ..self.import_from(owner) };
        self.out.import(import)
    }

    /// Ids are no part of an interface, so it is the linker that finds this statement.
    fn import_statement(&mut self, owner: &Owner, id: Span) -> Option<Resolved<'a>> {
        let import = Import {
            kind: Import::STATEMENT,
            name: self.out.text(self.source(id)),
            ..self.import_from(owner)
        };
        Some(Resolved { place: Err(self.out.import(import)), section: None })
    }

    fn statement_in(&mut self, path: &str, id: Span, path_span: Span) -> Option<Resolved<'a>> {
        let owner = self.found_owner(self.find_owner(path), path_span, "use or module")?;
        self.note_owner(path_span);
        self.note(|notes| notes.statement(id, owner.module, false));
        self.import_statement(&owner, id)
    }

    fn own_statement(&mut self, id: Span, is_entered: bool) -> Option<Resolved<'a>> {
        self.note(|notes| notes.statement(id, notes.module, false));
        let (name, rows) = (self.source(id), &self.tree.rows);
        let index = self.rows_by_id.get_or_init(|| self.index_rows());
        let Some(&(row, root, each)) = index.get(name) else {
            let help = self.scope.suggest(name, index.keys().map(String::as_str));
            let help = help.unwrap_or_else(|| {
                format!("add `[@{name}]` to the statement, or name its use, as in `gossip@{name}`")
            });
            if self.tree.errors.is_empty() {
                self.error(id, format!("no statement in this file has the id `@{name}`"), help);
            }
            return None;
        };
        let refusal = match (rows[row].kind, root.map(|root| rows[root].kind)) {
            (RowKind::Override { .. }, _) => "it is a `reword`; name the statement that it rewords",
            (RowKind::Else | RowKind::ElseIf(_), _) if is_entered => {
                "it is an `else`; name its `if`, or a statement in it"
            }
            _ if is_entered && each.is_some_and(|each| !self.is_within_each(each)) => {
                "it needs the item of a `[for]`, so only a row within that can lead there"
            }
            (_, Some(RowKind::Section { params, .. }))
                if is_entered && !params.is_empty() && !self.section.contains(&row) =>
            {
                "its section takes parameters; go to the section instead"
            }
            (_, Some(RowKind::Patch(patch))) => match &self.patching {
                Some(own) if forms::same(&own.name, &self.tree[patch].module.value(self.text)) => {
                    ""
                }
                _ => "it is part of a patch, so only a patch of the same module can name it",
            },
            _ if self.patching.is_some() => return self.import_statement(&self.home(), id),
            _ => "",
        };
        if !refusal.is_empty() {
            self.error(id, format!("`@{name}` cannot be a target here: {refusal}"), ());
            return None;
        }
        Some(Resolved { place: Ok(Local::Row(row)), section: None })
    }

    pub(super) fn index_rows(&self) -> RowIndex {
        let (mut index, mut roots) = (RowIndex::default(), Vec::<usize>::new());
        let mut loops = Vec::<usize>::new();
        for (at, row) in self.tree.rows.iter().enumerate() {
            while loops.pop_if(|&mut each| self.tree.rows[each].end as usize <= at).is_some() {}
            let outer = loops.last().copied();
            loops.extend(self.tree.each(row.attributes).map(|_| at));
            let each = if matches!(row.kind, RowKind::Choice { .. }) {
                loops.last().copied()
            } else {
                outer
            };
            while roots.pop_if(|&mut root| self.tree.rows[root].end as usize <= at).is_some() {}
            if let Some(id) = row.id(self.text).filter(|_| row.has_explicit_id()) {
                index.insert(forms::composed(&id).into_owned(), (at, roots.last().copied(), each));
            } else if row.kind.is_declaration() || matches!(row.kind, RowKind::Section { .. }) {
                roots.push(at);
            }
        }
        index
    }

    /// The value to store for a target, now or once its node is known.
    pub(super) fn link(&mut self, resolved: &Resolved, user: Fixup) -> u32 {
        match resolved.place {
            Ok(local) => self.fixups.push((user, local)),
            Err(import) => return import | IMPORTED,
        }
        NONE
    }

    /// `seen(…)`, `visits(…)` or `available(…)`.
    pub(super) fn about_target(&mut self, code: OpCode, target: Target, ty: Type<'a>) -> Typed<'a> {
        let Some(resolved) = self.resolve(target, false) else {
            return Typed { ty, ..Typed::UNKNOWN };
        };
        if code != OpCode::Seen && resolved.section.is_none() {
            return self.error(
                target.span,
                "this needs a section, not a statement",
                "`seen(@id)` tells whether a statement has run",
            );
        }
        self.naming_target(code, &resolved, target.span, ty)
    }

    /// A section as a value.
    #[inline(never)]
    pub(super) fn section_value(&mut self, path: Span) -> Typed<'a> {
        let target = Target { span: path, path, ..Target::default() };
        let Some(resolved) = self.resolve(target, true) else { return Typed::UNKNOWN };
        if resolved.section.is_some_and(|section| !section.parameters.is_empty()) {
            return self.error(path, "only a section with no parameters can be a value", ());
        }
        self.naming_target(OpCode::Section, &resolved, path, Type::Section)
    }

    fn naming_target(
        &mut self,
        code: OpCode,
        to: &Resolved,
        span: Span,
        ty: Type<'a>,
    ) -> Typed<'a> {
        // Not shared with equal operations, as its target may not be known yet.
        let op = self.out.code.ops.len() as u32;
        self.note_meaning(span, Meaning::Asked(op));
        let target = self.link(to, Fixup::Op(op));
        self.out.code.ops.push(Op::new(code, 0, target, 0));
        Typed { op, ty }
    }
}
