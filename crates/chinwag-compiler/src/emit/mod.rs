//! Checks one script against the interfaces, and writes its compiled module in the same pass.
//!
//! | job | where |
//! |---|---|
//! | rows | `declaration`, `overrides`, `statement`, `menu`, `pool`, `assignment`, `attribute`, `result` |
//! | values and words | `expr`, `call`, `collection`, `fixed`, `tags`, `text`, `stray_jump` |
//! | what a name means | `name`, `local`, `target` |
//! | appending records | `output`, `parts` |
//! | telling tools what it found | `trace`, which feeds [`crate::mentions`] |
//!
//! Which types go together is for [`crate::typing`] to say.

mod assignment;
mod attribute;
mod call;
mod collection;
mod declaration;
mod expr;
mod fixed;
mod local;
mod menu;
mod name;
mod output;
mod overrides;
mod parts;
mod piece;
mod pool;
mod result;
mod statement;
mod stray_jump;
mod tags;
mod target;
mod text;
mod trace;

use std::borrow::Cow;
use std::cell::{OnceCell, RefCell};

use chinwag::Module;
use chinwag::format::{NONE, OpCode};
use chinwag::view::Type;
use chinwag_syntax::{Diagnostic, Span, Tree};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::interface::Interface;
use crate::mentions::Notes;
use crate::scope::{DeclId, Scope};
use crate::script::Script;
pub(crate) use call::is_built_in;
pub(crate) use output::Output;
pub(crate) use parts::{rich_gist, rich_wording};
pub(crate) use text::parameter_key;
pub(crate) use trace::{Meaning, TempName, Trace};

pub(crate) struct Emitted {
    pub module: Option<Module>,
    pub diagnostics: Vec<Diagnostic>,
    /// The modules whose interfaces it depends on.
    pub consulted: FxHashSet<usize>,
}

/// An expression that has been written, and its type.
#[derive(Clone, Copy)]
struct Typed<'a> {
    op: u32,
    ty: Type<'a>,
}

impl Typed<'_> {
    /// What is left of an expression whose error has been reported.
    const UNKNOWN: Self = Self { op: NONE, ty: Type::Unknown };
}

/// The `patch` whose overrides are being compiled.
#[derive(Clone)]
struct Patching<'a> {
    row: usize,
    module: usize,
    name: Cow<'a, str>,
    alias: Option<&'a str>,
}

/// A target that is a row of this script, and so has no node until all are written.
enum Fixup {
    Node(u32),
    Op(u32),
}

pub(crate) struct Emitter<'s, 'a> {
    scope: &'s Scope<'a>,
    script: &'a Script,
    module: usize,
    tree: &'a Tree,
    text: &'a str,
    interface: &'a Interface,
    out: Output,
    diagnostics: Vec<Diagnostic>,
    consulted: RefCell<FxHashSet<usize>>,
    /// The declarations that expressions have read.
    reads: Vec<DeclId>,

    /// The row being compiled, and its line in the file that the user wrote.
    row: usize,
    line: u32,
    /// The rows of the running section.
    section: std::ops::Range<usize>,
    /// What that gives. In an override, it is not known.
    gives: Type<'a>,
    locals: Vec<local::Local<'a>>,
    patching: Option<Patching<'a>>,
    /// The row of the override that is being compiled.
    overriding: Option<usize>,
    /// Whether `speaker` means anything here.
    has_speaker: bool,
    uses_plurals: bool,
    uses_listings: bool,

    /// What names and speakers came to, since most are used again and again.
    known_names: FxHashMap<&'a str, Typed<'a>>,
    known_speakers: FxHashMap<&'a str, u32>,
    sections: OnceCell<FxHashMap<&'a str, usize>>,
    rows_by_id: OnceCell<target::RowIndex>,
    node_of_row: Vec<u32>,
    /// The node of each section, phrase and use, by declaration.
    node_of_decl: Vec<u32>,
    fixups: Vec<(Fixup, target::Local)>,
    offers: Vec<u32>,
    /// The sections that are in a pool, and the rows that take from one.
    pooling: Vec<u32>,
    /// Only when a tool has asked for one.
    trace: Option<Trace>,
    notes: Option<Notes<'s, 'a>>,
}

impl<'s, 'a> Emitter<'s, 'a> {
    pub fn new(scope: &'s Scope<'a>, script: &'a Script, module: usize) -> Self {
        Self {
            scope,
            script,
            module,
            tree: &script.tree,
            text: &script.source.file.text,
            interface: &script.interface,
            out: Output::new(),
            diagnostics: Vec::new(),
            consulted: RefCell::default(),
            reads: Vec::new(),
            row: 0,
            line: 1,
            section: 0..0,
            gives: Type::Nothing,
            locals: Vec::new(),
            patching: None,
            overriding: None,
            has_speaker: false,
            uses_plurals: false,
            uses_listings: false,
            known_names: FxHashMap::default(),
            known_speakers: FxHashMap::default(),
            sections: OnceCell::new(),
            rows_by_id: OnceCell::new(),
            node_of_row: Vec::new(),
            node_of_decl: Vec::new(),
            fixups: Vec::new(),
            offers: Vec::new(),
            pooling: Vec::new(),
            trace: None,
            notes: None,
        }
    }

    fn emit_nodes(&mut self) {
        self.out.reserve(self.tree.rows.len(), self.text.len());
        self.node_of_row = vec![NONE; self.tree.rows.len()];
        self.node_of_decl = vec![NONE; self.interface.decls.len()];
        self.emit_module();
    }

    pub fn emit(mut self) -> Emitted {
        self.emit_nodes();
        for (fixup, local) in std::mem::take(&mut self.fixups) {
            let node = match local {
                target::Local::Section(decl) => self.node_of_decl[decl],
                target::Local::Row(row) => self.node_of_row[row],
            };
            match fixup {
                Fixup::Node(index) => self.out.code.nodes[index as usize].a = node,
                Fixup::Op(index) => self.out.code.ops[index as usize].a = node,
            }
        }
        if self.uses_plurals {
            self.out.code.plural_ranges = self.scope.plurals.ranges().to_vec();
        }
        if self.uses_listings {
            crate::locale::lists::add_patterns(
                self.scope.plurals.language,
                |it| it,
                &mut self.out.code,
            );
        }
        self.add_number_style();
        self.drop_errors_on_broken_rows();
        let module = Module::from_code(self.out.finish());
        if let Err(cause) = &module {
            self.diagnostics.push(Diagnostic::error(
                self.script.source.place(Span::default()),
                cause.to_string(),
            ));
        }
        Emitted {
            module: module.ok(),
            diagnostics: self.diagnostics,
            consulted: self.consulted.into_inner(),
        }
    }

    /// What is made of half a row would only mislead.
    fn drop_errors_on_broken_rows(&mut self) {
        if self.tree.errors.is_empty() || self.script.source.origin.is_some() {
            return;
        }
        let broken: FxHashSet<u32> =
            self.tree.rows.iter().filter(|row| row.broken).map(|row| row.line).collect();
        self.diagnostics.retain(|error| {
            error.place.as_ref().is_none_or(|place| !broken.contains(&place.line()))
        });
    }

    fn source(&self, span: Span) -> &'a str {
        self.script.name(span)
    }

    /// The parts of a dotted path before and after its last `count` names.
    fn split_path(&self, path: Span, count: usize) -> (Span, Span) {
        let dot = self.text[path.range()].rmatch_indices('.').nth(count - 1);
        let dot = dot.map(|(at, _)| path.start + at as u32);
        let tail = Span { start: dot.map_or(path.start, |dot| dot + 1), ..path };
        (Span { end: dot.unwrap_or(path.start), ..path }, tail)
    }

    fn diagnostic(
        &self,
        span: Span,
        message: impl Into<String>,
        help: Option<String>,
    ) -> Diagnostic {
        Diagnostic { help, ..Diagnostic::error(self.script.source.place(span), message) }
    }

    fn error(&mut self, span: Span, message: impl Into<String>, help: impl Help) -> Typed<'a> {
        self.diagnostics.push(self.diagnostic(span, message, help.text()));
        Typed::UNKNOWN
    }

    fn typed(&mut self, code: OpCode, mode: u8, a: u32, b: u32, ty: Type<'a>) -> Typed<'a> {
        Typed { op: self.out.op(chinwag::format::Op::new(code, mode, a, b)), ty }
    }

    /// Another module's interface, on which this one then depends.
    fn consult(&self, module: usize) -> &'a Interface {
        if module != self.module {
            self.consulted.borrow_mut().insert(module);
        }
        self.scope.interfaces[module]
    }

    fn move_to_row(&mut self, row: usize) {
        self.row = row;
        self.line = self.script.source.shown_line(self.tree.rows[row].line);
    }
}

/// What to do about an error: `()` for nothing, or some text.
trait Help {
    fn text(self) -> Option<String>;
}

impl Help for () {
    fn text(self) -> Option<String> {
        None
    }
}

impl Help for &str {
    fn text(self) -> Option<String> {
        Some(self.into())
    }
}

impl Help for String {
    fn text(self) -> Option<String> {
        Some(self)
    }
}

impl Help for Option<String> {
    fn text(self) -> Option<String> {
        self
    }
}
