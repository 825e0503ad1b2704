//! The text of a line, choice, phrase or reword.

#![deny(clippy::wildcard_enum_match_arm, clippy::match_wildcard_for_single_variants)]

use chinwag::format::{self, Detail, Node, PLURAL_CATEGORIES, PartKind};
use chinwag::view::Type;
use chinwag_syntax::*;

use super::{Emitter, Typed, rich_gist, rich_wording};

/// By this a translation finds a parameter of its phrase, in any build that still has it.
pub(crate) fn parameter_key(name: &str, ty: Type) -> u32 {
    format::fingerprint(&[name, ":", &ty.spelling()].concat())
}

impl<'a> Emitter<'_, 'a> {
    /// Lets a translation read each parameter of a phrase, even if its text does not.
    pub(super) fn offer_parameters(&mut self, phrase: u32) {
        let mut pairs = Vec::new();
        for name in Vec::from_iter(self.locals.iter().map(|it| it.name)) {
            let Some(value) = self.local(name) else { continue };
            pairs.extend([parameter_key(name, value.ty), self.shown(value)]);
        }
        if !pairs.is_empty() {
            let operand = self.out.list(&pairs);
            self.out.node(phrase).detail = self.out.detail(Detail { operand, ..Detail::BARE });
        }
    }

    /// English needs none but for `{n, number}`, which spares most builds the reading of CLDR.
    pub(super) fn add_number_style(&mut self) {
        let (language, code) = (self.scope.plurals.language, &mut self.out.code);
        let needs_it = |part: &format::Part| {
            part.kind() == PartKind::Grouped || part.has_value() && language != "en"
        };
        if code.parts.iter().any(needs_it) {
            crate::locale::numbers::add_style(language, code);
        }
    }

    pub(super) fn set_text(&mut self, node: u32, text: Text, allows_markup: bool) {
        let parts = &self.tree[text];
        if let &[Part::Literal { span, escaped }] = parts
            && span.range().len() <= u16::MAX.into()
        {
            let run = self.out.literal(&self.text[span.range()], escaped);
            let node = self.out.node(node);
            (node.a, node.len) = (run.start, run.len as u16);
            return;
        }
        let start =
            self.out.push_part(PartKind::Start, 0, rich_wording(parts, self.tree, self.text));
        let gist = rich_gist(text, self.tree, self.text);
        self.out
            .code
            .gists
            .extend(gist.map(|wording| format::Gist { part: start as u32, wording }));
        self.parts(parts, allows_markup, &mut 0);
        self.out.code.parts[start].a = self.out.code.parts.len() as u32;
        let node = self.out.node(node);
        (node.a, node.flags) = (start as u32, node.flags | Node::RICH);
    }

    /// `varieties` counts those of the whole text.
    fn parts(&mut self, parts: &[Part], allows_markup: bool, varieties: &mut u32) {
        for &part in parts {
            match part {
                Part::Value(expr) => {
                    let value = self.expr(expr, Type::Unknown);
                    let shown = self.shown(value);
                    self.out.push_part(PartKind::Value, shown, value.ty.base() as u32);
                }
                Part::Grouped(number) => self.grouped(self.tree[number].value),
                Part::List(listing) => {
                    let Listing { items, joint, span } = self.tree[listing];
                    let items = self.collection(items, "`list`");
                    let shown = self.shown(items);
                    self.out.push_part(PartKind::List, shown, joint as u32);
                    self.uses_listings = true;
                    let place = self.script.source.place(span).into();
                    let lack = crate::locale::lists::lack(self.scope.plurals.language, joint);
                    self.diagnostics.extend(lack.map(|it| Diagnostic { place, ..it }));
                }
                Part::Open(tag) | Part::Empty(tag) if !allows_markup => {
                    self.error(
                        self.tree[tag].span,
                        "a phrase is plain text, so it cannot hold markup",
                        "put the markup in the line that uses it",
                    );
                }
                Part::Form(form) => self.form(self.tree[form], allows_markup, varieties),
                Part::Variety(variety) => {
                    let Variety { mode, branches, .. } = self.tree[variety];
                    let head = self.out.open_variety(mode, *varieties);
                    *varieties += 1;
                    for (index, &branch) in self.tree[branches].iter().enumerate() {
                        let part = self.out.open_branch(index);
                        self.parts(&self.tree[branch], allows_markup, varieties);
                        self.out.close_part(part);
                    }
                    self.out.close_part(head);
                }
                Part::Literal { .. }
                | Part::Open(_)
                | Part::Close(_)
                | Part::Empty(_)
                | Part::Count(_) => self.out.fixed_part(part, self.tree, self.text),
            }
        }
    }

    fn grouped(&mut self, expr: ExprId) {
        let Typed { op, ty } = self.expr(expr, Type::Unknown);
        if !ty.is_number() && !ty.is_open() {
            let message = format!("`number` needs a number, but this is {}", ty.described());
            self.error(self.tree[expr].span, message, "leave out `, number`");
        }
        self.out.push_part(PartKind::Grouped, op, ty.base() as u32);
    }

    fn form(&mut self, form: Form, allows_markup: bool, varieties: &mut u32) {
        let subject = match form.is_if(self.tree) {
            true => Typed { op: self.condition(form.subject), ty: Type::Bool },
            false => self.expr(form.subject, Type::Unknown),
        };
        if form.kind != FormKind::Select {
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
        if form.kind == FormKind::Select && subject.ty.item().is_some() {
            let message =
                format!("`select` chooses by one value, but this is {}", subject.ty.described());
            self.error(
                self.tree[form.subject].span,
                message,
                "choose by `count(…)`, or by `item in …`",
            );
        }
        // A translation may show the variant by which its source only chooses.
        let chooser =
            if matches!(subject.ty, Type::Enum(_)) { self.shown(subject) } else { subject.op };
        let head = self.out.open_form(form, self.tree, chooser);
        for case in &self.tree[form.cases] {
            self.check_case(case, form.kind, subject.ty);
            let key = self.out.case_key(case.key, self.text);
            let part = self.out.push_part(PartKind::Case, key, 0);
            self.parts(&self.tree[case.text], allows_markup, varieties);
            self.out.close_part(part);
        }
        self.out.close_part(head);
    }

    fn check_case(&mut self, case: &Case, form: FormKind, subject: Type<'a>) {
        match case.key {
            CaseKey::Exact(_) | CaseKey::Holds | CaseKey::Other => {}
            CaseKey::Category(category) => {
                let (name, plurals) = (PLURAL_CATEGORIES[category as usize], &self.scope.plurals);
                if let Some(lack) = plurals.lack(form == FormKind::Ordinal, name) {
                    let place = self.script.source.place(case.key_span).into();
                    self.diagnostics.push(Diagnostic { place, ..lack });
                } else if !plurals.uses(form == FormKind::Ordinal, category as u8) {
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
            }
            CaseKey::Word(word) => {
                if let Type::Enum(of) = subject {
                    self.note(|notes| notes.case(word, of));
                }
                let typed = word.value(self.text);
                let word = format::forms::composed(&typed);
                let possible = crate::typing::cases(subject, self.scope);
                if let Some(possible) = possible.filter(|all| !all.contains(&&*word)) {
                    self.error(
                        case.key_span,
                        format!("this is never `{word}`"),
                        format!("it is one of: {}", possible.join(", ")),
                    );
                }
            }
        }
    }
}
