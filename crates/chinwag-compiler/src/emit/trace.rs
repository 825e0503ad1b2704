//! What each name and row of a script came to, for tools that work on the source.

use std::collections::BTreeMap;

use chinwag::format::{OpCode, SymbolKind};
use chinwag_syntax::Span;

use super::Emitter;
use super::local::{Local, LocalKind};
use super::target::Lookup;
use crate::mentions::{LocalRole, Mention, Notes};
use crate::scope::DeclId;

/// What a name stands for. Indices are those of the script's compiled module.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Meaning {
    /// A variable, `let`, param, phrase, extern, query or command, by its import.
    Import(u32),
    /// The target of a `seen`, `visits` or `available`, or a section as a value, by its operation.
    Asked(u32),
    /// A parameter, a `temp` or the item of a `[for]`.
    Local,
    /// A speaker who is named outright.
    Speaker,
}

#[derive(Clone, Copy)]
pub(crate) enum TempName {
    /// By its index among the module's temps.
    Own(u32),
    /// By its import.
    Borrowed(u32),
}

#[derive(Default)]
pub(crate) struct Trace {
    /// By where each name starts.
    pub names: BTreeMap<u32, (Span, Meaning)>,
    /// Which of those that are [`Meaning::Local`] are no parameters, by where each starts.
    pub temps: BTreeMap<u32, TempName>,
    /// For each statement and override; `NONE` for other rows.
    pub node_of_row: Vec<u32>,
}

impl<'s, 'a> Emitter<'s, 'a> {
    /// Compiles the script only to see what its names mean.
    pub fn trace(mut self) -> Trace {
        self.trace = Some(Trace::default());
        self.emit_nodes();
        Trace { node_of_row: self.node_of_row, ..self.trace.unwrap_or_default() }
    }

    /// Compiles the script only to list its names for an editor.
    pub fn mentions(mut self, story_names: &'s [String]) -> Vec<Mention> {
        let Self { scope, script, module, .. } = self;
        self.notes = Some(Notes { scope, script, module, story_names, found: BTreeMap::new() });
        self.trace = Some(Trace::default());
        self.emit_nodes();
        self.notes.map(Notes::finish).unwrap_or_default()
    }

    /// Does nothing unless an editor has asked.
    #[inline]
    pub(super) fn note(&mut self, add: impl FnOnce(&mut Notes<'s, 'a>)) {
        if let Some(notes) = &mut self.notes {
            add(notes);
        }
    }

    #[inline]
    pub(super) fn note_meaning(&mut self, span: Span, meaning: Meaning) {
        if let Some(trace) = &mut self.trace {
            trace.names.insert(span.start, (span, meaning));
            self.note_mention(span, meaning);
        }
    }

    fn note_mention(&mut self, span: Span, meaning: Meaning) {
        match meaning {
            Meaning::Import(import) if self.notes.is_some() => {
                let kind = SymbolKind::from_byte(self.out.code.imports[import as usize].kind);
                if matches!(kind, SymbolKind::Query | SymbolKind::Command) {
                    self.note_global(kind, span);
                } else if let Lookup::Found(found) = self.find_value(self.source(span)) {
                    self.note_declared(span, found.id);
                }
            }
            Meaning::Local => {
                self.note_temp(span);
                if let Some(local) = self.find_local(self.source(span)) {
                    self.note_local(span, local, false);
                }
            }
            Meaning::Speaker => self.note(|notes| notes.speaker(span)),
            Meaning::Import(_) | Meaning::Asked(_) => {}
        }
    }

    pub(super) fn note_local(&mut self, span: Span, local: Local, declares: bool) {
        let role = match local.kind {
            LocalKind::Parameter | LocalKind::Argument | LocalKind::Borrowed => {
                LocalRole::Parameter
            }
            LocalKind::Temp => LocalRole::Temp,
            LocalKind::Item => LocalRole::Item,
        };
        self.note(|notes| notes.local(span, local.row, role, local.ty, declares));
    }

    fn note_temp(&mut self, span: Span) {
        let Some(local) = self.find_local(self.source(span)) else { return };
        let name = match local.kind {
            LocalKind::Temp | LocalKind::Item => TempName::Own(local.index),
            LocalKind::Borrowed => TempName::Borrowed(local.index),
            LocalKind::Parameter | LocalKind::Argument => return,
        };
        self.trace.iter_mut().for_each(|trace| _ = trace.temps.insert(span.start, name));
    }

    /// Notes a name by the operation that reads it.
    #[inline]
    pub(super) fn note_read(&mut self, span: Span, op: u32) {
        let Some(op) = self.trace.as_ref().map(|_| self.out.op_at(op)) else { return };
        if op.code() == OpCode::Read {
            self.note_meaning(span, Meaning::Import(op.a));
        } else if matches!(
            op.code(),
            OpCode::Local | OpCode::Argument | OpCode::Temp | OpCode::Borrowed
        ) {
            self.note_meaning(span, Meaning::Local);
        }
    }

    /// A path that ends in the name of a declaration.
    #[inline]
    pub(super) fn note_declared(&mut self, path: Span, id: DeclId) {
        if self.notes.is_some() {
            let (owner, name) = self.split_path(path, self.scope.decl(id).name.split('.').count());
            self.note_owner(owner);
            self.note(|notes| notes.declaration(name, id, false));
        }
    }

    #[inline]
    pub(super) fn note_global(&mut self, kind: SymbolKind, span: Span) {
        if self.notes.is_some()
            && let Some(id) = self.scope.global(kind, self.source(span))
        {
            self.note_declared(span, id);
        }
    }

    /// Each step of a path to an instance.
    pub(super) fn note_owner(&mut self, path: Span) {
        if self.notes.is_none() || path.is_empty() {
            return;
        }
        let written = self.source(path);
        let Lookup::Found(owner) = self.find_owner(written) else { return };
        if owner.path.is_empty() {
            let patch = self.patching.as_ref().filter(|patch| patch.alias == Some(written));
            return match patch.map(|patch| patch.row) {
                Some(row) => self.note(|notes| notes.alias(path, row, false)),
                None => self.note(|notes| notes.module(path, owner.module)),
            };
        }
        let (outer, alias) = written.rsplit_once('.').unwrap_or(("", written));
        let user = match self.find_owner(outer) {
            Lookup::Found(user) if !outer.is_empty() => user.module,
            Lookup::Found(_) | Lookup::Missing | Lookup::Refused(_) => self.module,
        };
        if let Some(index) = self.scope.interfaces[user].find(SymbolKind::Use, alias) {
            self.note_declared(path, DeclId { module: user, index });
        }
    }

    #[inline]
    pub(super) fn note_variant(&mut self, path: Span, of: &str) {
        if self.notes.is_some() {
            let (owner, variant) = self.split_path(path, 1);
            self.note_global(SymbolKind::Enum, owner);
            self.note(|notes| notes.variant(variant, of, false));
        }
    }
}
