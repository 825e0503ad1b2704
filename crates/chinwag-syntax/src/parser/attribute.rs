//! Attributes, and the end of a row. A `row` of `None` is the module's own row of attributes.

use super::expr::number_len;
use super::{Parser, first_repeat, placement, slip};
use crate::tree::*;
use crate::{Span, scan};

fn is_text(row: Option<&RowKind>) -> bool {
    use RowKind::*;
    matches!(
        row,
        Some(Line { .. } | Choice { .. } | Phrase { .. })
            | Some(Override { action: crate::Override::Reword(_), .. })
    )
}

impl Parser<'_> {
    pub(super) fn attributes(&mut self, row: Option<&RowKind>) -> List<Attribute> {
        if !self.sees("[") {
            self.check_guard(row, List::default());
            return List::default();
        }
        let parent = self.blocks.parent().map(|parent| self.tree.rows[parent].kind);
        let attributes = self.list(|parser| {
            while parser.sees("[") {
                let Some(attribute) = parser.attribute(row) else { continue };
                match placement::misfit(&parser.tree, &attribute.kind, row, parent.as_ref()) {
                    None => parser.gather(attribute),
                    Some(help) => {
                        let message =
                            format!("{} does not belong here", parser.shown(attribute.span));
                        parser.report(attribute.span, message, help);
                    }
                }
            }
        });
        self.check_repeats(attributes);
        self.check_former_names(row, attributes);
        self.check_guard(row, attributes);
        attributes
    }

    pub(super) fn finish_row(&mut self, row: Option<&RowKind>) {
        if self.at < self.end && (is_text(row) || !self.sees("//")) {
            self.leftovers(row, is_text(row));
        }
    }

    fn check_guard(&mut self, row: Option<&RowKind>, attributes: List<Attribute>) {
        if let Some(&RowKind::Override { target, action: Override::Guard }) = row
            && attributes.is_empty()
        {
            let help = "for example: `guard @offer [if gold > 0]`";
            self.fail(self.tree[target].span, "this `guard` has no condition", help);
        }
    }

    fn check_repeats(&mut self, attributes: List<Attribute>) {
        let repeat = first_repeat(&self.tree[attributes], |attribute| {
            let name = match attribute.kind {
                AttributeKind::Data(pair) => pair.key,
                AttributeKind::Was(old) => old.span,
                AttributeKind::FormerId(name) | AttributeKind::In(name) => name,
                _ => Span::default(),
            };
            Some((std::mem::discriminant(&attribute.kind), scan::composed(self.written(name))))
        });
        if let Some(&Attribute { kind, span }) = repeat {
            let help = match kind {
                AttributeKind::If(_) | AttributeKind::Needs(_) => "join the conditions with `and`",
                _ => "remove one",
            };
            let message = format!("{} repeats an attribute on this line", self.shown(span));
            self.fail(span, message, help);
        }
    }

    fn attribute(&mut self, row: Option<&RowKind>) -> Option<Attribute> {
        let (start, is_text) = (self.take(1).start as usize, is_text(row));
        let kind = match self.ahead().chars().next() {
            Some('#') => AttributeKind::Data(self.data(placement::works_out_data(row))),
            Some('@') => AttributeKind::Id(self.id()?),
            Some('＃' | '＠') => {
                self.expected("`#` or `@`", "");
                return None;
            }
            _ => self.keyword_attribute(start, is_text)?,
        };
        if !self.eat("]") {
            let help = match kind {
                AttributeKind::Id(_) => "an id holds only letters, digits and `_`",
                AttributeKind::In(_) => "give each pool its own brackets: `[in barks] [in idle]`",
                AttributeKind::Cooldown(_) | AttributeKind::Weight(_) => slip::ODDS,
                AttributeKind::RunsOn { .. } => slip::RUNS_ON,
                AttributeKind::Data(_) => "data is written `[#flag]` or `[#key: value]`",
                _ if self.sees(",") => "give each attribute its own brackets: `[once] [say]`",
                _ if is_text => slip::LITERAL_BRACKET,
                _ => "",
            };
            self.expected("`]`", help);
        }
        (!self.failed).then(|| Attribute { kind, span: self.since(start) })
    }

    fn keyword_attribute(&mut self, start: usize, is_text: bool) -> Option<AttributeKind> {
        let keyword = self.take(self.next_word().len());
        Some(match self.written(keyword) {
            "if" => AttributeKind::If(self.expr()),
            "needs" => AttributeKind::Needs(self.expr()),
            "once" => AttributeKind::Once { shown: self.eat_word("shown"), per: self.per() },
            "fallback" => AttributeKind::Fallback,
            "say" => AttributeKind::Say(self.eat_word("if").then(|| self.expr())),
            "runs" if self.eat_word("on") => {
                AttributeKind::RunsOn { is_tight: self.eat_word("tight") }
            }
            "priority" => AttributeKind::Priority(self.integer()),
            "cooldown" => AttributeKind::Cooldown(self.count()),
            "weight" => AttributeKind::Weight(self.count()),
            "in" if !is_text => AttributeKind::In(self.pool_name()),
            "was" if self.sees("@") => AttributeKind::FormerId(self.id()?),
            "was" => AttributeKind::Was(self.former_name()),
            "for" => self.each(is_text),
            "over" => AttributeKind::Over(self.fingerprint()),
            _ => {
                self.at = self.rest().find(']').map_or(self.end, |close| self.at + close + 1);
                self.unknown_attribute(self.since(start), is_text);
                return None;
            }
        })
    }

    fn each(&mut self, is_text: bool) -> AttributeKind {
        let item = self.name("a name for each item");
        self.check_unreserved(item);
        if !self.eat_word("in") {
            let help = if is_text { slip::LITERAL_BRACKET } else { "write `[for item in bag]`" };
            self.expected("`in`", help);
        }
        AttributeKind::For { item, items: self.expr() }
    }

    fn count(&mut self) -> u32 {
        let digits = self.next_word();
        let count = digits.parse().ok().filter(|_| digits.len() <= 9);
        match count {
            Some(_) => _ = self.take(digits.len()),
            None => self.expected("a whole number", slip::ODDS),
        }
        count.unwrap_or_default()
    }

    fn fingerprint(&mut self) -> u32 {
        let digits = self.next_word();
        let fingerprint = u32::from_str_radix(digits, 16).ok().filter(|_| digits.len() == 8);
        match fingerprint {
            Some(_) => _ = self.take(digits.len()),
            None => {
                let help = "`chinwag fmt` writes `[over …]`; delete this one, or write `\\[` if it is text";
                self.expected("eight hexadecimal digits", help);
            }
        }
        fingerprint.unwrap_or_default()
    }

    fn data(&mut self, is_worked_out: bool) -> Pair {
        self.take(1);
        let key = self.take_some(scan::path_len(self.ahead()), "a name after `#`");
        if !self.eat(":") {
            return Pair { key, value: Constant::Flag, parts: Text::default() };
        }
        // A `[` stops it too, so that a forgotten `]` does not swallow the next attribute.
        let bare = &self.ahead()[..scan::run(self.ahead(), |c| !matches!(c, '[' | ']'))];
        if is_worked_out && crate::has_values(bare) {
            let (start, parts) = (self.next_start(), self.data_parts());
            let value = Constant::Text(Str { span: self.since(start), quoted: false });
            return Pair { key, value, parts };
        }
        Pair { key, value: self.constant(scan::trim_end(bare).len()), parts: Text::default() }
    }

    /// Bare text and `{values}`, up to the bracket.
    fn data_parts(&mut self) -> Text {
        self.at = self.next_start();
        self.list(|parser| {
            loop {
                let words = &parser.rest()[..scan::run(parser.rest(), |c| !"[]{".contains(c))];
                let is_last = !parser.rest()[words.len()..].starts_with('{');
                let start = parser.at;
                parser.at += if is_last { scan::trim_end(words).len() } else { words.len() };
                if parser.at > start {
                    parser.gather(Part::Literal { span: parser.since(start), escaped: false });
                }
                if is_last {
                    return;
                }
                parser.take(1);
                let value = parser.expr();
                parser.expect("}", "if the braces are part of the data, put it in quotes");
                parser.gather(Part::Value(value));
            }
        })
    }

    /// A quoted text if one is next, or else what the next `bare_len` bytes spell.
    pub(super) fn constant(&mut self, bare_len: usize) -> Constant {
        let text = self.quoted_or(bare_len, "a value");
        let written = self.written(text.span);
        let is_padded =
            matches!(written.trim_start_matches('-').as_bytes(), [b'0', b'0'..=b'9', ..]);
        let value = if number_len(written) < written.len() || is_padded {
            written.parse().ok().map(Constant::Bool)
        } else if written.contains('.') {
            written.parse().ok().filter(|n: &f64| n.is_finite()).map(Constant::Float)
        } else {
            written.parse().ok().map(Constant::Int)
        };
        if value.is_none() && !text.quoted && !self.is_alone {
            self.check_bare_text(text.span);
        }
        value.unwrap_or(Constant::Text(text))
    }
}
