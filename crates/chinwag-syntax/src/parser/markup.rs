//! Markup in text: `<b>`, `</b>`, `<pause 0.5/>`.

use super::text::{Context, Prose};
use super::{Parser, slip};
use crate::tree::*;
use crate::{Span, scan};

const LITERAL_ANGLE: &str = "if the `<` is part of the text, write `\\<`";

impl Parser<'_> {
    /// The first `outer_tags` open tags are outside the current case, which cannot close them.
    pub(super) fn markup(&mut self, context: Context, outer_tags: usize) -> Option<Part> {
        let start = self.at;
        let angle = self.take(1);
        if context.prose == Prose::Phrase {
            let help = "put the markup in the line that uses it, or write `\\<` for a plain `<`";
            self.fail(angle, "a phrase cannot hold markup", help);
        }
        let part =
            if self.eat("/") { self.closing_tag(start, outer_tags) } else { self.tag(start) };
        (!self.failed).then_some(part)
    }

    fn markup_name_len(&self) -> usize {
        scan::run(self.ahead(), |c| scan::is_name_char(c) || c == '-')
    }

    fn tag(&mut self, start: usize) -> Part {
        let name = self.take_some(self.markup_name_len(), "the name of a tag");
        let has_value = self.eat("=") || !(self.sees_tag_end() || self.sees_key());
        let value = has_value.then(|| self.markup_value());
        let attributes = self.list(|parser| {
            while parser.sees_key() {
                let key = parser.take(parser.markup_name_len());
                parser.take(1);
                let value = parser.markup_value();
                parser.gather(Pair { key, value, parts: Text::default() });
            }
        });
        self.check_distinct(attributes, |pair: &Pair| pair.key);
        let is_empty = self.eat("/>");
        if !is_empty {
            self.expect(">", LITERAL_ANGLE);
            self.open_tags.push(name);
        }
        let tag = self.add(Tag { span: self.since(start), name, value, attributes });
        if is_empty { Part::Empty(tag) } else { Part::Open(tag) }
    }

    fn sees_tag_end(&self) -> bool {
        self.ahead().is_empty() || self.sees(">") || self.sees("/>")
    }

    fn sees_key(&self) -> bool {
        let len = self.markup_name_len();
        len > 0 && scan::trim_start(&self.ahead()[len..]).starts_with('=')
    }

    fn markup_value(&mut self) -> Constant {
        let ahead = self.ahead();
        let mut len = scan::run(ahead, |c| !scan::is_blank(c) && !"<>{\"".contains(c));
        if ahead[len..].starts_with('{') {
            let brace = self.next_start() + len;
            let help = "a value in markup is fixed; choose between texts with `select`";
            self.fail(Span::new(brace, brace + 1), "markup cannot hold `{…}`", help);
            return Constant::Flag;
        }
        if ahead[len..].starts_with('>') && ahead[..len].ends_with('/') {
            len -= 1;
        }
        self.constant(len)
    }

    fn closing_tag(&mut self, start: usize, outer_tags: usize) -> Part {
        let name = self.take(self.markup_name_len());
        self.expect(">", LITERAL_ANGLE);
        let span = self.since(start);
        if self.open_tags.len() == outer_tags {
            let help =
                "markup opens and closes in the same text or case; write `\\<` for a plain `<`";
            self.fail(span, format!("{} closes nothing", self.shown(span)), help);
        } else if let Some(open) = self.open_tags.pop().map(|open| self.written(open))
            && !name.is_empty()
            && scan::composed(open) != scan::composed(self.written(name))
        {
            let open = slip::shown(&format!("<{open}>"));
            let message =
                format!("{} does not match {open}, which is still open", self.shown(span));
            self.fail(span, message, "close the tag that was opened last first");
        }
        Part::Close(span)
    }

    pub(super) fn check_tags_closed(&mut self, outer_tags: usize) {
        if let Some(&span) = self.open_tags.get(outer_tags) {
            let tag =
                |open: &str, close: &str| slip::shown(&[open, self.written(span), close].concat());
            let help = format!(
                "close it with {}, or write {} if it stands alone; {LITERAL_ANGLE}",
                tag("</", ">"),
                tag("<", "/>"),
            );
            self.fail(span, format!("{} is never closed", tag("<", ">")), &help);
            self.open_tags.truncate(outer_tags);
        }
    }
}
