//! What a dialogue says and does, translated node by node.

use std::collections::HashSet;

use chinwag_syntax::{Diagnostic, Span};

use super::code::Translator;
use super::file::{Circle, Field, File, Role};
use super::python::{self, Condition, Method, Parsed};
use super::scope::{Kind, Scope, Vocabulary};
use super::text::{self, Part};
use crate::writer::{Expr, Speaker, Text, Type, Writer};

/// The editor's own description of a file that nobody has described.
const PLACEHOLDER_NOTE: &str = "New Dialogue";

pub struct Content {
    /// The comment that opens the script.
    pub note: String,
    pub declarations: Writer,
    pub opening_code: Writer,
    pub closing_code: Writer,
    /// The code of each circle.
    pub code: Vec<Writer>,
}

pub struct Speech {
    pub speaker: Speaker,
    pub text: Text,
    pub note: String,
    /// Absent for a circle with no condition, and for an `else`.
    pub test: Option<Expr>,
    pub continues_chain: bool,
}

impl Content {
    /// The code of a file, and what each of its circles says.
    pub fn of(
        file: &File,
        vocabulary: &mut Vocabulary,
        diagnostics: &mut Vec<Diagnostic>,
    ) -> (Self, Vec<Speech>) {
        let imported = file.imports.text.split(|c| !python::is_name_part(c)).chain(["adonthell"]);
        let scope = Scope::new(vocabulary, imported.map(str::to_owned).collect());
        let mut reader =
            Reader { file, scope, diagnostics, methods: HashSet::new(), needs_python: false };
        let methods = reader.methods();
        let opening_code = reader.code(&file.opening_code);
        let circles = file.circles.iter();
        let (speeches, code) = circles.map(|it| (reader.speech(it), reader.code(&it.code))).unzip();
        let closing_code = reader.code(&file.closing_code);

        let mut declarations = reader.scope.declarations();
        if reader.needs_python && !file.imports.is_blank() {
            declarations.blank();
            declarations.comment(&format!(
                "The Python that the game is sent needs:\n{}",
                file.imports.text.trim()
            ));
        }
        declarations.blank();
        declarations.append(methods);
        let note = Some(file.note.text.trim()).filter(|&note| note != PLACEHOLDER_NOTE);
        let note = note.unwrap_or_default().to_owned();
        (Self { note, declarations, opening_code, closing_code, code }, speeches)
    }
}

struct Reader<'a> {
    file: &'a File,
    scope: Scope<'a>,
    diagnostics: &'a mut Vec<Diagnostic>,
    methods: HashSet<String>,
    needs_python: bool,
}

impl Reader<'_> {
    fn speech(&mut self, circle: &Circle) -> Speech {
        let speaker = match (circle.role, circle.speaker.text.trim()) {
            (Role::Player, _) => Speaker::Player,
            (Role::Narrator, _) | (_, "Narrator") => Speaker::Narrator,
            (_, "" | "Default") => Speaker::Npc,
            (_, name) => Speaker::Named(name.replace('\n', " ")),
        };
        let mut text = self.text(&text::parts(&circle.text.text), circle.text.span);
        if text.is_blank() {
            self.warn(circle.span, "this Circle has no text, so it is shown empty");
            text.push_value(Expr::text(""));
        }
        let Condition { continues_chain, test, comment } = Condition::split(&circle.condition.text);
        let mut note = format!("{}\n{comment}", circle.note.text.trim()).trim().to_owned();
        let test = self.test(test, circle.condition.span, &mut note);
        Speech { speaker, text, note: note.trim().to_owned(), test, continues_chain }
    }

    fn text(&mut self, parts: &[Part], span: Span) -> Text {
        let mut text = Text::default();
        for part in parts {
            match part {
                Part::Words(words) => text.push(words),
                Part::PlayerName => text.push_value(Expr::name("player.name", Type::Text)),
                Part::ByGender { female, other } => {
                    let cases = [("female", female), ("other", other)];
                    let cases = cases.map(|(key, parts)| (key.to_owned(), self.text(parts, span)));
                    text.push_select(self.scope.gender(), cases.into());
                }
                Part::Method(name) if self.methods.contains(name) => {
                    text.push_value(Expr::name(self.scope.name(Kind::Method, name), Type::Text));
                }
                Part::Method(name) => {
                    let cause =
                        format!("`Func` has no method `{name}`, so nothing is shown for it");
                    self.warn(span, cause);
                }
            }
        }
        text
    }

    /// A condition, if there is one. Its comments are added to the note.
    fn test(&mut self, code: &str, span: Span, note: &mut String) -> Option<Expr> {
        if code.is_empty() {
            return None;
        }
        let native = python::expression(code).and_then(|Parsed { code, comments }| {
            let passes = |scope: &mut Scope| Translator::new(scope, false).passes(&code);
            Some((self.scope.attempt(passes)?, comments))
        });
        let Some((test, comments)) = native else {
            return Some(self.leave_to_host(code, span, Some(Type::Bool)));
        };
        comments.iter().for_each(|comment| note.extend(["\n", comment]));
        Some(test)
    }

    fn code(&mut self, field: &Field) -> Writer {
        let line = self.file.line(field.span);
        let native = python::statements(&field.text).and_then(|Parsed { code, comments }| {
            let rows = [false, true].into_iter().find_map(|stores_locals| {
                self.scope
                    .attempt(|scope| Translator::new(scope, stores_locals).statements(&code, line))
            });
            Some((rows?, comments))
        });
        let mut rows = Writer::new();
        rows.at(line);
        match native {
            Some((statements, comments)) => {
                comments.iter().for_each(|comment| rows.comment(comment));
                rows.append(statements);
            }
            None => {
                let command = self.leave_to_host(&field.text, field.span, None);
                rows.row(format_args!("do {command}"));
            }
        }
        rows
    }

    fn methods(&mut self) -> Writer {
        let (mut out, mut phrases) = (Writer::new(), HashSet::new());
        let span = self.file.methods.span;
        out.at(self.file.line(span));
        // Of two methods with one name, Python keeps the later.
        let mut methods = python::methods(&self.file.methods.text);
        methods.reverse();
        for method in &mut methods {
            method.name.take_if(|name| !self.methods.insert(name.clone()));
        }
        // Methods keep their names; phrases take what is left.
        let names = methods.iter().rev().filter_map(|method| method.name.as_ref());
        names.for_each(|name| _ = self.scope.name(Kind::Method, name));
        for method in methods.iter().rev() {
            match &method.name {
                Some(name) => self.method(name, method, &mut phrases, &mut out),
                None => {
                    if python::statements(&method.source).is_none_or(|it| !it.code.is_empty()) {
                        self.warn(span, "code here that no text can call is kept as a comment");
                    }
                    out.comment(method.source.trim());
                }
            }
            out.blank();
        }
        out
    }

    fn method(
        &mut self,
        name: &str,
        method: &Method,
        known: &mut HashSet<String>,
        out: &mut Writer,
    ) {
        let native = python::statements(&method.body).and_then(|Parsed { code, comments }| {
            let mut phrases = Vec::new();
            let pick =
                |scope: &mut Scope| Translator::new(scope, false).picked_text(&code, &mut phrases);
            Some((self.scope.attempt(pick)?, phrases, comments))
        });
        let (value, phrases, comments) = native.unwrap_or_else(|| {
            let query =
                self.leave_to_host(&method.source, self.file.methods.span, Some(Type::Text));
            (query, Vec::new(), Vec::new())
        });
        comments.iter().for_each(|comment| out.comment(comment));
        out.row(format_args!("let {} = {value}", self.scope.name(Kind::Method, name)));
        phrases.iter().filter(|&row| known.insert(row.clone())).for_each(|row| out.row(row));
    }

    fn leave_to_host(&mut self, code: &str, span: Span, answer: Option<Type>) -> Expr {
        let (name, call) = self.scope.python(code, answer);
        let cause = format!("this Python has no equivalent, so the game receives it as `{name}`");
        let help = "have the game run the code, or rewrite it in the imported script";
        let place = self.file.place(span);
        self.diagnostics.push(Diagnostic::warning(place, cause).with_help(help));
        self.needs_python = true;
        call
    }

    fn warn(&mut self, span: Span, cause: impl Into<String>) {
        self.diagnostics.push(Diagnostic::warning(self.file.place(span), cause));
    }
}
