//! From a binary lump to USDF. A lump is read by way of that text, so that each of its pages and
//! choices has a line for messages to point at.

use std::fmt::Display;
use std::ops::Range;

use chinwag_syntax::Diagnostic;

use super::tokens::{decode, quote};
use crate::strife::detect::COMMON;
use crate::strife::layout::{
    DROP, ITEM_SLOTS, SPEAKER, choice, number_at, retail, teaser, until_nul,
};
use crate::strife::limits::MAX_WARNINGS_PER_FILE;
use crate::strife::model::Layout;
use crate::strife::report::{refusal, remark};

/// The text and layout of a lump, unless it is damaged.
pub fn decompile(
    path: &str,
    bytes: &[u8],
    is_common: bool,
    diagnostics: &mut Vec<Diagnostic>,
) -> Option<(String, Layout)> {
    let Some(layout) = Layout::of(bytes.len()) else {
        let (size, teaser) = (Layout::Retail.page_size(), Layout::Teaser.page_size());
        let (page, left) = (bytes.len() / size + 1, bytes.len() % size);
        let cause = format!("page {page} of this binary lump has only {left} of its {size} bytes");
        let help = format!(
            "it was cut short, or is not dialogue; pages of the teaser's {teaser} bytes do not fit either"
        );
        diagnostics.push(refusal(path, cause).with_help(help));
        return None;
    };
    let mut out = Writer { layout, text: String::new(), depth: 0, offset: 0, overruns: Vec::new() };
    if layout == Layout::Teaser {
        out.row("// The teaser's layout: compile it with --teaser.");
    }
    out.row("namespace = \"Strife\";");
    if !is_common {
        out.text("include", COMMON);
    }
    let pages = Vec::from_iter(bytes.chunks(layout.page_size()));
    for run in pages.chunk_by(|a, b| number_at(a, SPEAKER) == number_at(b, SPEAKER)) {
        out.row("");
        out.block("conversation", |out| {
            out.row(format_args!("actor = {};", number_at(run[0], SPEAKER)));
            for (index, page) in run.iter().enumerate() {
                let heading = format!("page // {}, at byte {}", index + 1, out.offset);
                out.block(&heading, |out| out.page(page));
                out.offset += page.len();
            }
        });
    }
    let overruns = out.overruns.into_iter().take(MAX_WARNINGS_PER_FILE);
    diagnostics.extend(overruns.map(|(key, offset)| {
        let cause = format!("a `{key}` in the page at byte {offset} fills its field to the end");
        remark(path, cause).with_help("vanilla Strife reads on into the next field; shorten it")
    }));
    Some((out.text, layout))
}

struct Writer {
    layout: Layout,
    text: String,
    depth: usize,
    /// Of the page being written.
    offset: usize,
    overruns: Vec<(&'static str, usize)>,
}

impl Writer {
    fn page(&mut self, page: &[u8]) {
        self.field("name", page, self.layout.name());
        if self.layout == Layout::Retail {
            self.text("panel", &decode(until_nul(&page[retail::PANEL])));
            self.text("voice", &decode(until_nul(&page[retail::VOICE])));
        } else {
            self.number("voicenumber", number_at(page, teaser::VOICE), 0);
        }
        self.field("dialog", page, self.layout.dialog());
        self.number("drop", number_at(page, DROP), 0);
        if self.layout == Layout::Retail {
            self.number("link", number_at(page, retail::LINK), 0);
            for item in used(&slots(page, retail::CHECKS), |&item| item != 0) {
                self.row(format_args!("ifitem {{ item = {item}; }}"));
            }
        }
        let choices = Vec::from_iter(page[self.layout.dialog().end..].chunks(choice::SIZE));
        for slot in used(&choices, |slot| is_filled(slot)) {
            self.block("choice", |out| out.choice(slot));
        }
    }

    fn choice(&mut self, slot: &[u8]) {
        self.field("text", slot, choice::TEXT);
        let costs = costs(slot);
        for (item, amount) in &costs {
            self.row(format_args!("cost {{ item = {item}; amount = {amount}; }}"));
        }
        if costs.first().is_some_and(|&(_, amount)| amount > 0) {
            self.row("displaycost = true;");
        }
        self.number("giveitem", number_at(slot, choice::GIVE), -1);
        self.field("yesmessage", slot, choice::YES);
        self.field("nomessage", slot, choice::NO);
        match number_at(slot, choice::LOG).cast_unsigned() {
            0 => {}
            log => self.text("log", &format!("LOG{log}")),
        }
        let link = number_at(slot, choice::LINK);
        self.number("nextpage", link.saturating_abs(), 0);
        if link > 0 {
            self.row("closedialog = true;");
        }
    }

    fn field(&mut self, key: &'static str, record: &[u8], field: Range<usize>) {
        let text = until_nul(&record[field.clone()]);
        if text.len() == field.len() {
            self.overruns.push((key, self.offset));
        }
        self.text(key, &decode(text));
    }

    fn text(&mut self, key: &str, text: &str) {
        if !text.is_empty() {
            self.row(format_args!("{key} = {};", quote(text)));
        }
    }

    fn number(&mut self, key: &str, number: i32, default: i32) {
        if number != default {
            self.row(format_args!("{key} = {number};"));
        }
    }

    fn block(&mut self, heading: &str, contents: impl FnOnce(&mut Self)) {
        self.row(heading);
        self.row("{");
        self.depth += 1;
        contents(self);
        self.depth -= 1;
        self.row("}");
    }

    fn row(&mut self, row: impl Display) {
        self.text += &format!("{}{row}\n", "    ".repeat(self.depth));
    }
}

fn slots(record: &[u8], first: usize) -> [i32; ITEM_SLOTS] {
    std::array::from_fn(|slot| number_at(record, first + slot * size_of::<i32>()))
}

/// Empty slots before a used one stay, since the rules go by position.
fn used<T>(slots: &[T], is_used: impl FnMut(&T) -> bool) -> &[T] {
    &slots[..slots.iter().rposition(is_used).map_or(0, |last| last + 1)]
}

fn costs(slot: &[u8]) -> Vec<(i32, i32)> {
    let pairs = slots(slot, choice::NEEDS).into_iter().zip(slots(slot, choice::AMOUNTS));
    used(&Vec::from_iter(pairs), |&(item, amount)| item > 0 || amount != 0).to_vec()
}

fn is_filled(slot: &[u8]) -> bool {
    [choice::GIVE, choice::LINK, choice::LOG].iter().any(|&at| number_at(slot, at) != 0)
        || [choice::TEXT, choice::YES, choice::NO].iter().any(|field| slot[field.start] != 0)
        || !costs(slot).is_empty()
}
