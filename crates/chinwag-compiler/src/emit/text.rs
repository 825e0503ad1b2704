//! The text of a line, choice, phrase or reword.

use chinwag::Value;
use chinwag::format::{self, Datum, Node, Op, PLURAL_CATEGORIES, PartKind, Run, fingerprint};
use chinwag_syntax::*;

use super::Emitter;
use crate::types::Ty;

impl<'a> Emitter<'_, 'a> {
    pub(super) fn set_text(&mut self, node: u32, text: Text, allows_markup: bool) {
        let parts = &self.tree[text];
        if let &[Part::Literal { span, escaped }] = parts
            && span.range().len() <= u16::MAX.into()
        {
            let run = self.literal(span, escaped);
            let node = self.out.node(node);
            (node.a, node.len) = (run.start, run.len as u16);
            return;
        }
        let start = self.push_part(PartKind::Start, 0, self.wording(parts));
        self.parts(parts, allows_markup);
        self.out.code.parts[start].a = self.out.code.parts.len() as u32;
        let node = self.out.node(node);
        (node.a, node.flags) = (start as u32, node.flags | Node::RICH);
    }

    /// A fingerprint of a text as it is typed.
    fn wording(&self, parts: &[Part]) -> u32 {
        let span = |part: &Part| match *part {
            Part::Literal { span, .. } | Part::Close(span) | Part::Count(span) => span,
            Part::Value(expr) => self.tree[expr].span,
            Part::Open(tag) | Part::Empty(tag) => self.tree[tag].span,
            Part::Form(form) => self.tree[form].span,
        };
        let whole = parts.first().zip(parts.last()).map(|(first, last)| span(first).to(span(last)));
        // The braces around a lone value are not in its span, and it must differ from that word.
        !fingerprint(whole.map_or("", |whole| self.source(whole)))
    }

    fn literal(&mut self, span: Span, escaped: bool) -> Run {
        let (written, pool) = (self.source(span), &mut self.out.code.text);
        let start = pool.len();
        if escaped {
            unescape_text(written, pool)
        } else {
            pool.push_str(written)
        }
        Run::new(start, pool.len())
    }

    fn push_part(&mut self, kind: PartKind, a: u32, b: u32) -> usize {
        self.out.code.parts.push(format::Part { kind: kind as u8, a, b });
        self.out.code.parts.len() - 1
    }

    fn parts(&mut self, parts: &[Part], allows_markup: bool) {
        for &part in parts {
            match part {
                Part::Literal { span, escaped } => {
                    let run = self.literal(span, escaped);
                    self.push_part(PartKind::Literal, run.start, run.len);
                }
                Part::Value(expr) => {
                    let value = self.expr(expr, Ty::Unknown);
                    let shown = if value.ty == Ty::Speaker {
                        self.typed(format::OpCode::Name, 0, value.op, 0, Ty::Text)
                    } else {
                        value
                    };
                    self.push_part(PartKind::Value, shown.op, 0);
                }
                Part::Open(tag) | Part::Empty(tag) if !allows_markup => {
                    self.error(
                        self.tree[tag].span,
                        "a phrase is plain text, so it cannot hold markup",
                        "put the markup in the line that uses it",
                    );
                }
                Part::Open(tag) => self.open_tag(self.tree[tag]),
                Part::Empty(tag) => {
                    self.open_tag(self.tree[tag]);
                    self.push_part(PartKind::Close, 0, 0);
                }
                Part::Close(_) => _ = self.push_part(PartKind::Close, 0, 0),
                Part::Count(_) => _ = self.push_part(PartKind::Number, 0, 0),
                Part::Form(form) => self.form(self.tree[form], allows_markup),
            }
        }
    }

    fn open_tag(&mut self, tag: Tag) {
        let start = self.out.code.data.len();
        self.push_datum(tag.name, tag.value);
        self.tree[tag.attributes]
            .iter()
            .for_each(|pair| self.push_datum(pair.key, Some(pair.value)));
        let data = Run::new(start, self.out.code.data.len());
        self.push_part(PartKind::Open, data.start, data.len);
    }

    pub(super) fn push_datum(&mut self, key: Span, value: Option<Constant>) {
        let value = value.map(|constant| match constant {
            Constant::Flag => Value::Bool(true),
            Constant::Bool(value) => value.into(),
            Constant::Int(value) => value.into(),
            Constant::Float(value) => value.into(),
            Constant::Text(text) => Value::Text(text.value(self.text)),
        });
        let datum = Datum {
            key: self.out.text(self.source(key)),
            value: value.map_or(Op::default(), |value| self.out.constant_op(&value)),
        };
        self.out.code.data.push(datum);
    }

    fn form(&mut self, form: Form, allows_markup: bool) {
        let subject = self.expr(form.subject, Ty::Unknown);
        let kind = match form.kind {
            FormKind::Plural => PartKind::Plural,
            FormKind::Ordinal => PartKind::Ordinal,
            FormKind::Select => PartKind::Select,
        };
        if kind != PartKind::Select {
            self.uses_plurals = true;
            if !subject.ty.is_number() && !subject.ty.is_open() {
                let message = format!(
                    "this form counts, so it needs a number, but this is {}",
                    subject.ty.described()
                );
                self.error(
                    self.tree[form.subject].span,
                    message,
                    "`select` chooses by any other value",
                );
            }
        }
        let head = self.push_part(kind, subject.op, 0);
        if form.offset > 0 {
            self.push_part(PartKind::Offset, form.offset, 0);
        }
        for case in &self.tree[form.cases] {
            let key = self.case_key(case, form.kind, subject.ty);
            let part = self.push_part(PartKind::Case, key, 0);
            self.parts(&self.tree[case.text], allows_markup);
            self.out.code.parts[part].b = self.out.code.parts.len() as u32;
        }
        self.out.code.parts[head].b = self.out.code.parts.len() as u32;
    }

    fn case_key(&mut self, case: &Case, form: FormKind, subject: Ty<'a>) -> u32 {
        match case.key {
            CaseKey::Exact(number) => self.out.constant(number),
            CaseKey::Other => self.out.constant("other"),
            CaseKey::Category(category) => {
                let (name, plurals) = (PLURAL_CATEGORIES[category as usize], &self.scope.plurals);
                if !plurals.uses(form == FormKind::Ordinal, category as u8) {
                    let message = format!(
                        "no number is `{name}` in the language `{}`, so this case is never shown",
                        plurals.language
                    );
                    let help = "write `=0`, `=2` and so on for an exact number, or set `language` in chinwag.toml";
                    self.diagnostics.push(
                        Diagnostic::warning(self.script.source.place(case.key_span), message)
                            .with_help(help),
                    );
                }
                self.out.constant(name)
            }
            CaseKey::Word(word) => {
                let word = word.value(self.text);
                let possible: Vec<&str> = match subject {
                    Ty::Enum(name) => self.scope.variants_of(name).collect(),
                    Ty::Bool => vec!["true", "false"],
                    _ => vec![&word],
                };
                if !possible.contains(&&*word) {
                    self.error(
                        case.key_span,
                        format!("this is never `{word}`"),
                        format!("it is one of: {}", possible.join(", ")),
                    );
                }
                self.out.constant(&*word)
            }
        }
    }
}
