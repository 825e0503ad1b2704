//! Words that reach the player by a way that no translation can follow.
//!
//! Values are followed back from each `{…}` and speaker, through variables, params and arguments,
//! to where they are written. Play's order is ignored, and each holder is visited once.

use chinwag::Story;
use chinwag::format::*;
use chinwag::view::Linked;
use chinwag_syntax::{Diagnostic, Place, Span, quote};
use rustc_hash::{FxHashMap, FxHashSet};

use super::mentions::{self, Namer, root_of};
use crate::Compiler;

/// Something that a value is put in, and later read from.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Holder<'a> {
    /// A variable, `let` or param.
    Named(mentions::Named<'a>),
    /// A section's module and node, and the number of its parameter.
    Argument(u32, u32, u32),
    /// A key of characters' data.
    Datum(&'a str),
}

/// An expression, and where it is written.
#[derive(Clone, Copy)]
struct Written {
    module: u32,
    section: u32,
    line: u32,
    op: Op,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Shown {
    Whole,
    /// As part of a text that is worked out, which makes plain text of a phrase.
    Joined,
    AsName,
    AsDatum,
}

impl Compiler {
    /// A warning for each string, name and phrase that the story shows untranslated in every
    /// language. They cover the scripts of one mod if that is named, and never imported code.
    pub fn untranslatable(&self, story: &Story, only_mod: Option<&str>) -> Vec<Diagnostic> {
        let linked = story.linked();
        let modules = mentions::modules_by_name(linked);
        let namer = |module| Namer { linked, modules: &modules, module };
        let mut flow = Flow::default();
        (0..linked.module_count()).for_each(|module| flow.add_module(&namer(module)));

        let place = |at: Written| {
            let script = self.linted_script(linked, at.module, only_mod)?;
            Some(Place::at_line(&script.source.file, at.line))
        };
        let (mut warnings, mut told) = (Vec::new(), FxHashSet::default());
        while let Some((value, shown, text)) = flow.wanted.pop() {
            flow.follow(&namer(value.module), value, shown, text);
            let Some(row) = place(value) else { continue };
            let Some(warning) = flow.warning(linked, value, shown, row) else { continue };
            if told.insert((value.module, value.line, warning.message.clone())) {
                let is_apart = (text.module, text.line) != (value.module, value.line);
                let related = place(text).filter(|_| is_apart).map(|it| (it, "shown here".into()));
                warnings.push(Diagnostic { related: Vec::from_iter(related), ..warning });
            }
        }
        warnings.sort_by(|a, b| crate::compiler::sort_key(a).cmp(&crate::compiler::sort_key(b)));
        warnings
    }
}

#[derive(Default)]
struct Flow<'a> {
    put_in: FxHashMap<Holder<'a>, Vec<Written>>,
    /// Yet to be followed: a value, how it is shown, and the text that shows it.
    wanted: Vec<(Written, Shown, Written)>,
    followed: FxHashSet<(Holder<'a>, Shown)>,
    /// The speakers whose names a translator is given.
    listed: FxHashSet<&'a str>,
}

impl<'a> Flow<'a> {
    fn add_module(&mut self, namer: &Namer<'a, '_>) {
        let (module, code) = (namer.module, namer.linked.code(namer.module));
        let mut put = |holder: Option<Holder<'a>>, value| {
            holder.into_iter().for_each(|it| self.put_in.entry(it).or_default().push(value));
        };
        let mut used = FxHashMap::default();
        for (index, symbol) in (0..).zip(code.symbols.iter()) {
            let (kind, name) = (symbol.kind(), code.symbol_name(index));
            let written = |op| Written { module, section: NONE, line: symbol.line, op };
            match kind {
                SymbolKind::Global | SymbolKind::Var | SymbolKind::Let | SymbolKind::Param => {
                    let holder = Holder::Named(mentions::value(module, kind, name));
                    put(Some(holder), written(code.ops.at(symbol.value)));
                }
                SymbolKind::Character => {
                    self.listed.insert(name);
                    for datum in code.data.run(code.details.at(symbol.value).data) {
                        put(Some(Holder::Datum(code.text.at(datum.key))), written(datum.value));
                    }
                }
                SymbolKind::Use => _ = used.insert(symbol.value, code.text.at(symbol.signature)),
                _ => {}
            }
        }
        let mut section = NONE;
        for (index, &node) in (0..).zip(code.nodes.iter()) {
            section = if node.parent == NONE { index } else { section };
            let written = |op| {
                let line = namer.linked.location(Pos { instance: module, node: index }).line;
                Written { module, section, line, op: code.ops.at(op) }
            };
            let operand = code.details.at(node.detail).operand;
            match node.kind() {
                NodeKind::Set => {
                    let (place, value) = (code.ops.at(node.a).a, code.ops.at(node.a).b);
                    put(holder_of(namer, written(place)), written(value));
                }
                NodeKind::Jump | NodeKind::Call if operand != NONE => {
                    let Some(target) = namer.target(node.a) else { continue };
                    let (module, section) = root_of(namer.linked, target);
                    for (number, value) in (0..).zip(code.list(operand)) {
                        put(Some(Holder::Argument(module, section, number)), written(value));
                    }
                }
                NodeKind::Use => {
                    let other = used.get(&index).and_then(|name| namer.module_named(module, name));
                    for argument in Vec::from_iter(code.list(node.a)).chunks_exact(3) {
                        let name = code.constant_text(argument[0]);
                        put(other.map(|other| Holder::Named((other, name))), written(argument[2]));
                    }
                }
                NodeKind::Line if code.ops.at(operand).code() == OpCode::Constant => {
                    self.listed.insert(code.constant_text(operand));
                }
                NodeKind::Line if operand != NONE => {
                    self.wanted.push((written(operand), Shown::AsName, written(operand)));
                }
                _ => {}
            }
            if node.has(Node::RICH) {
                let parts = (node.a..code.parts.at(node.a).a).map(|part| code.parts.at(part));
                let values =
                    parts.filter(|it| it.kind() == PartKind::Value).map(|it| written(it.a));
                self.wanted.extend(values.map(|value| (value, Shown::Whole, value)));
            }
        }
    }

    /// Adds what a value is made from to what is wanted.
    fn follow(&mut self, namer: &Namer<'a, '_>, value: Written, shown: Shown, text: Written) {
        let (code, op) = (namer.linked.code(value.module), value.op);
        let mut want = |op, shown| {
            self.wanted.push((Written { op: code.ops.at(op), ..value }, shown, text));
        };
        let joined = if shown == Shown::AsName { shown } else { Shown::Joined };
        match op.code() {
            OpCode::Conditional => code.list(op.b).skip(1).for_each(|op| want(op, shown)),
            OpCode::Name => want(op.a, Shown::AsName),
            OpCode::Fit if holds_words(op) => want(op.a, shown),
            OpCode::Function if op.mode == Function::Text as u8 => {
                code.list(op.b).for_each(|op| want(op, joined));
            }
            OpCode::Binary if op.mode == Binary::Add as u8 && shown != Shown::AsName => {
                [op.a, op.b].into_iter().for_each(|op| want(op, joined));
            }
            _ => {
                let Some(holder) = holder_of(namer, value) else { return };
                let is_datum = matches!(holder, Holder::Datum(_)) && shown != Shown::AsName;
                let shown = if is_datum { Shown::AsDatum } else { shown };
                if self.followed.insert((holder, shown)) {
                    let values = self.put_in.get(&holder).into_iter().flatten();
                    self.wanted.extend(values.map(|&value| (value, shown, text)));
                }
            }
        }
    }

    fn warning(
        &self,
        linked: &Linked,
        at: Written,
        shown: Shown,
        row: Place,
    ) -> Option<Diagnostic> {
        let (code, op) = (linked.code(at.module), at.op);
        if (op.code(), shown) == (OpCode::Read, Shown::Joined) {
            let import = Some(code.imports.at(op.a));
            let name = code.text.at(import.filter(|it| it.kind == SymbolKind::Phrase as u8)?.name);
            let message = format!("the phrase `{name}` is not translated after `+` or `text(…)`");
            let help = format!("give it braces of its own, in the line or a phrase: `{{{name}}}`");
            return Some(Diagnostic::warning(row, message).with_help(help));
        }
        let is_text = op.code() == OpCode::Constant && op.mode == Type::Text as u8;
        let words = is_text.then(|| code.text.at(op.run()))?;
        if !words.contains(char::is_alphabetic) {
            return None;
        }
        let quoted = quote(words).to_string();
        let found = row.file.text[row.span.range()].find(&quoted).map(|offset| {
            let start = row.span.start as usize + offset;
            Place::new(&row.file, Span::new(start, start + quoted.len()))
        });
        let (place, what, help) = match shown {
            Shown::AsName if self.listed.contains(words) => return None,
            Shown::AsName => {
                let help = format!("declare the speakers, as in `character {quoted}`");
                (found.unwrap_or(row), "name", help)
            }
            Shown::AsDatum => {
                let help = format!(
                    "write the words in the line, and let the data choose them: \
                     `{{…, select, {quoted} {{{words}}} other {{…}}}}`"
                );
                (found.unwrap_or(row), "data", help)
            }
            // What is not in quotes is a variant or a speaker, by which a translation can `select`.
            Shown::Whole | Shown::Joined => {
                let help = format!(
                    "declare `phrase some_name: {words}` and use its name; or write the words in \
                     the line, as in `{{condition, select, true {{{words}}} other {{…}}}}`"
                );
                (found?, "string", help)
            }
        };
        let message =
            format!("the {what} {quoted} is shown to the player, but cannot be translated");
        Some(Diagnostic::warning(place, message).with_help(help))
    }
}

/// Whether the type that an operation gives can be words.
fn holds_words(op: Op) -> bool {
    matches!(Type::from_byte(op.mode), Type::Text | Type::Speaker | Type::Any)
}

fn holder_of<'a>(namer: &Namer<'a, '_>, at: Written) -> Option<Holder<'a>> {
    let op = Some(at.op).filter(|&op| holds_words(op))?;
    match op.code() {
        OpCode::Read | OpCode::ReadOf => namer.value(op.a).map(Holder::Named),
        OpCode::Local => Some(Holder::Argument(at.module, at.section, op.a)),
        OpCode::Field => Some(Holder::Datum(namer.linked.code(at.module).constant_text(op.b))),
        _ => None,
    }
}
