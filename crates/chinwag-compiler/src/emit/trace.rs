//! What each name and row of a script came to, for tools that work on the source.

use std::collections::BTreeMap;

use chinwag_syntax::Span;

use super::Emitter;

/// What a name stands for. Indices are those of the script's compiled module.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Meaning {
    /// A variable, `let`, param, phrase, extern, query or command, by its import.
    Import(u32),
    /// The target of a `seen`, `visits` or `available`, or a section as a value, by its operation.
    Asked(u32),
    /// A parameter of the section.
    Local,
    /// A speaker who is named outright.
    Speaker,
}

#[derive(Default)]
pub(crate) struct Trace {
    /// By where each name starts.
    pub names: BTreeMap<u32, (Span, Meaning)>,
    /// For each statement and override; `NONE` for other rows.
    pub node_of_row: Vec<u32>,
}

impl Emitter<'_, '_> {
    /// Compiles the script only to see what its names mean.
    pub fn trace(mut self) -> Trace {
        self.trace = Some(Trace::default());
        self.emit_nodes();
        Trace { node_of_row: self.node_of_row, ..self.trace.unwrap_or_default() }
    }

    #[inline]
    pub(super) fn note_meaning(&mut self, span: Span, meaning: Meaning) {
        if let Some(trace) = &mut self.trace {
            trace.names.insert(span.start, (span, meaning));
            if self.notes.is_some() {
                self.note_mention(span, meaning);
            }
        }
    }

    /// Notes a name by the operation that reads it.
    #[inline]
    pub(super) fn note_read(&mut self, span: Span, op: u32) {
        use chinwag::format::OpCode;
        if self.trace.is_some() {
            let op = self.out.op_at(op);
            match op.code() {
                OpCode::Read => self.note_meaning(span, Meaning::Import(op.a)),
                OpCode::Local => self.note_meaning(span, Meaning::Local),
                _ => {}
            }
        }
    }
}
