//! The one writer of `.wag` scripts, which remembers the foreign line behind every row.

use std::fmt::Display;
use std::sync::Arc;

use chinwag_syntax::{
    Origin, Source, SourceFile, guarded_choice, is_break, is_name, speaker_spelling,
};

mod attributes;
mod expr;
mod layout;
mod locales;
mod names;
mod text;

pub use attributes::Attributes;
pub use expr::{Expr, Op, Type};
pub use layout::layout_file;
pub use locales::Locales;
pub use names::{Names, can_name_command, can_name_query, legal_name};
pub use text::Text;

const INDENT: &str = "    ";

/// Who says a line.
#[derive(Clone, Debug, PartialEq)]
pub enum Speaker {
    Narrator,
    Player,
    Npc,
    Named(String),
    /// A declared character, whose name needs no quotes even in lower case.
    Declared(String),
}

/// A script, or a part of one, written row by row.
#[derive(Debug, Default)]
pub struct Writer {
    text: String,
    origins: Vec<u32>,
    origin: u32,
    depth: usize,
}

impl Writer {
    pub fn new() -> Self {
        Self::default()
    }

    pub fn is_empty(&self) -> bool {
        self.text.is_empty()
    }

    /// Sets the foreign line, counted from 1, that the next rows come from.
    pub fn at(&mut self, line: u32) -> &mut Self {
        self.origin = line;
        self
    }

    /// A row of code, such as a declaration or `else`. It holds no line break.
    pub fn row(&mut self, code: impl Display) {
        self.text.extend(std::iter::repeat_n(INDENT, self.depth));
        self.text.push_str(code.to_string().trim_end_matches(' '));
        self.end_row();
    }

    /// A row of code that has attributes, such as `-> hub [if a]`.
    pub fn statement(&mut self, code: impl Display, attributes: &Attributes) {
        self.row(format_args!("{code}{attributes}"));
    }

    /// An empty row, but never the first, nor two running.
    pub fn blank(&mut self) {
        if !self.is_empty() && !self.text.ends_with("\n\n") {
            self.end_row();
        }
    }

    /// A `//` row for each line of the text.
    pub fn comment(&mut self, text: &str) {
        self.remark("//", text);
    }

    /// A `///` row, for translators and actors, for each line of the text.
    pub fn note(&mut self, text: &str) {
        self.remark("///", text);
    }

    /// The module's own attributes, if it has any. They must be the first row.
    pub fn module_attributes(&mut self, attributes: &Attributes) {
        if !attributes.is_empty() {
            self.row(attributes.to_string().trim_start());
            self.blank();
        }
    }

    /// Opens a section. `header` is its name, with any parameters.
    pub fn section(&mut self, header: &str, attributes: &Attributes) {
        self.statement(format_args!("== {header}"), attributes);
    }

    pub fn line(&mut self, speaker: &Speaker, text: &Text, attributes: &Attributes) {
        let speaker = match speaker {
            Speaker::Narrator => String::new(),
            Speaker::Player => "player".to_owned(),
            Speaker::Npc => "npc".to_owned(),
            Speaker::Declared(name) if is_name(name) => name.clone(),
            Speaker::Named(name) | Speaker::Declared(name) => speaker_spelling(name),
        };
        self.statement(format_args!("{speaker}: {text}"), attributes);
    }

    pub fn choice(&mut self, text: &Text, target: Option<&str>, attributes: &Attributes) {
        let text = guarded_choice(text.to_string());
        match target {
            Some(target) => self.statement(format_args!("* {text} -> {target}"), attributes),
            None => self.statement(format_args!("* {text}"), attributes),
        }
    }

    /// Makes the next rows the block of the last one, until [`Self::dedent`].
    pub fn indent(&mut self) {
        self.depth += 1;
    }

    pub fn dedent(&mut self) {
        self.depth -= 1;
    }

    /// Writes the block of the last row.
    pub fn block<T>(&mut self, write: impl FnOnce(&mut Self) -> T) -> T {
        self.indent();
        let result = write(self);
        self.dedent();
        result
    }

    /// Adds rows written apart, such as a body whose declarations were known only afterwards.
    pub fn append(&mut self, part: Writer) {
        for (row, origin) in part.text.split_terminator('\n').zip(part.origins) {
            match row {
                "" => self.at(origin).blank(),
                _ => self.at(origin).row(row),
            }
        }
    }

    /// The finished script of a module that was imported from `file`.
    pub fn finish(mut self, module: &str, file: &Arc<SourceFile>) -> Source {
        if self.text.ends_with("\n\n") {
            self.text.pop();
            self.origins.pop();
        }
        let origin = Origin { file: file.clone(), lines: self.origins };
        Source { origin: Some(origin), ..Source::new(module, self.text) }
    }

    fn remark(&mut self, marker: &str, text: &str) {
        for line in text.lines().flat_map(|line| line.split(|c| c == '\r' || is_break(c))) {
            self.row(format_args!("{marker} {line}"));
        }
    }

    fn end_row(&mut self) {
        self.text.push('\n');
        self.origins.push(self.origin);
    }
}
