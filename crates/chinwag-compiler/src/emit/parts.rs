//! Writes the parts of a text that need no names. Scripts and translations share this.

use chinwag::Value;
use chinwag::format::{self, Datum, Op, PLURAL_CATEGORIES, PartKind, Run, fingerprint, forms};
use chinwag_syntax::*;

use super::Output;

/// A fingerprint of a text that is not plain, as it is typed.
pub(crate) fn rich_wording(parts: &[Part], tree: &Tree, typed: &str) -> u32 {
    let whole =
        parts.first().zip(parts.last()).map(|(first, last)| first.span(tree).to(last.span(tree)));
    // The braces around a lone value are not in its span, and it must differ from that word.
    !fingerprint(&unguarded(whole.map_or("", |whole| &typed[whole.range()])))
}

/// As [`rich_wording`] with no module before its names, if it has any.
pub(crate) fn rich_gist(text: Text, tree: &Tree, typed: &str) -> Option<u32> {
    let whole = tree[text].first()?.span(tree).to(tree[text].last()?.span(tree));
    Some(!fingerprint(&unguarded(&crate::gist::of_parsed(tree, text, typed, whole.range())?)))
}

impl Output {
    pub(crate) fn literal(&mut self, written: &str, escaped: bool) -> Run {
        let start = self.code.text.len();
        if escaped {
            unescape_text(written, &mut self.code.text)
        } else {
            self.code.text.push_str(written)
        }
        Run::new(start, self.code.text.len())
    }

    pub(crate) fn push_part(&mut self, kind: PartKind, a: u32, b: u32) -> usize {
        self.code.parts.push(format::Part { kind: kind as u8, a, b });
        self.code.parts.len() - 1
    }

    /// Ends a form or a case.
    pub(crate) fn close_part(&mut self, part: usize) {
        self.code.parts[part].b = self.code.parts.len() as u32;
    }

    /// Writes any part but a value, a list, a form or a variety.
    pub(crate) fn fixed_part(&mut self, part: Part, tree: &Tree, typed: &str) {
        match part {
            Part::Literal { span, escaped } => {
                let run = self.literal(&typed[span.range()], escaped);
                self.push_part(PartKind::Literal, run.start, run.len);
            }
            Part::Open(tag) | Part::Empty(tag) => {
                let (start, Tag { name, value, attributes, .. }) =
                    (self.code.data.len(), tree[tag]);
                self.push_datum(name, value, typed);
                tree[attributes]
                    .iter()
                    .for_each(|pair| self.push_datum(pair.key, Some(pair.value), typed));
                self.push_part(PartKind::Open, start as u32, (self.code.data.len() - start) as u32);
            }
            Part::Count(_) => _ = self.push_part(PartKind::Number, 0, 0),
            Part::Value(_) | Part::Grouped(_) | Part::List(_) => {}
            Part::Close(_) | Part::Form(_) | Part::Variety(_) => {}
        }
        if matches!(part, Part::Empty(_) | Part::Close(_)) {
            self.push_part(PartKind::Close, 0, 0);
        }
    }

    pub(crate) fn push_datum(&mut self, key: Span, value: Option<Constant>, typed: &str) {
        let value = value.map(|constant| match constant {
            Constant::Flag => Value::Bool(true),
            Constant::Bool(value) => value.into(),
            Constant::Int(value) => value.into(),
            Constant::Float(value) => value.into(),
            Constant::Text(text) => Value::Text(text.value(typed)),
        });
        let value = value.map_or(Op::default(), |value| self.constant_op(&value));
        self.push_keyed(key, value, typed);
    }

    pub(crate) fn push_keyed(&mut self, key: Span, value: Op, typed: &str) {
        let key = self.text(&forms::composed(&typed[key.range()]));
        self.code.data.push(Datum { key, value });
    }

    pub(crate) fn open_form(&mut self, form: Form, tree: &Tree, subject: u32) -> usize {
        let kind = match form.kind {
            FormKind::Plural => PartKind::Plural,
            FormKind::Ordinal => PartKind::Ordinal,
            FormKind::Select if form.is_if(tree) => PartKind::If,
            FormKind::Select => PartKind::Select,
        };
        let head = self.push_part(kind, subject, 0);
        if form.offset > 0 {
            self.push_part(PartKind::Offset, form.offset, 0);
        }
        head
    }

    /// See [`format::Part::variety`].
    pub(crate) fn open_variety(&mut self, mode: PickMode, number: u32) -> usize {
        self.push_part(PartKind::Variety, format::Part::variety(mode, number), 0)
    }

    pub(crate) fn open_branch(&mut self, index: usize) -> usize {
        let key = self.branch_key(index);
        self.push_part(PartKind::Case, key, 0)
    }

    pub(crate) fn branch_key(&mut self, index: usize) -> u32 {
        self.constant(&*(index + 1).to_string())
    }

    pub(crate) fn case_key(&mut self, key: CaseKey, typed: &str) -> u32 {
        match key {
            CaseKey::Exact(number) => self.constant(number),
            CaseKey::Holds => self.constant("true"),
            CaseKey::Other => self.constant("other"),
            CaseKey::Category(category) => self.constant(PLURAL_CATEGORIES[category as usize]),
            CaseKey::Word(word) => self.constant(&*word.value(typed)),
        }
    }
}
