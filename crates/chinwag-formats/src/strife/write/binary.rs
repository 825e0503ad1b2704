//! From USDF to a binary lump. What does not fit is an error at its line.

use std::collections::HashSet;
use std::ops::Range;

use chinwag_syntax::Span;
use encoding_rs::WINDOWS_1252;

use crate::strife::detect::COMMON;
use crate::strife::layout::{CHOICE_SLOTS, DROP, ITEM_SLOTS, SPEAKER, choice, retail, teaser};
use crate::strife::limits::MAX_SCRIPT_BYTES;
use crate::strife::model::{COLOUR, Choice, Dialect, Item, Layout, Link, Log, Need, Page, Target};
use crate::strife::read::keys::ARGS;
use crate::strife::read::text::contents;
use crate::strife::read::tokens::decode;
use crate::strife::read::tree::{Block, Tree};
use crate::strife::report::Report;

/// A lump is told from text by a zero among the bytes of its first speaker.
const SPEAKERS: Range<i32> = 0..1 << 24;
const EXTENSION_HELP: &str = "remove it, or ship the text itself, for GZDoom";

/// The lump is whole only if the report has no error.
pub fn lump(tree: &Tree, layout: Layout, report: &mut Report) -> Vec<u8> {
    let mut bytes = Vec::new();
    if tree.dialect != Dialect::Usdf {
        let help = "write `namespace = \"Strife\";`, and give actors and items as numbers";
        report.error(tree.namespace, "only the Strife namespace can be compiled", help);
        return bytes;
    }
    let contents = contents(tree, report);
    for include in contents.includes.iter().filter(|it| !it.name.eq_ignore_ascii_case(COMMON)) {
        let cause = format!("a binary lump can include nothing but {COMMON}");
        report.error(include.place.span, cause, "copy its conversations into this file");
    }
    let mut speakers = HashSet::new();
    for (conversation, block) in contents.conversations.iter().zip(&tree.root.blocks) {
        let speaker = number(conversation.actor.as_ref()).unwrap_or(0);
        if !SPEAKERS.contains(&speaker) {
            let help = format!("actors are numbered from 0 to {}", SPEAKERS.end - 1);
            report.error(block.span_of("actor"), "no actor has this number", help);
        } else if conversation.pages.is_empty() {
            report.warn(block.span, "this conversation has no page to store", "add a `page`");
        } else if !speakers.insert(speaker) {
            let message = "this actor has a conversation above; vanilla Strife joins the two";
            report.warn(block.span_of("actor"), message, "links here count from that one's start");
        }
        for (page, block) in conversation.pages.iter().zip(&block.blocks) {
            let start = bytes.len();
            if start + layout.page_size() > MAX_SCRIPT_BYTES {
                let cause = format!("the lump passes the limit of {} MB", MAX_SCRIPT_BYTES >> 20);
                report.error(block.span, cause, "spread the conversations over several maps");
                return bytes;
            }
            bytes.resize(start + layout.page_size(), 0);
            let mut record = Record { bytes: &mut bytes[start..], block, report };
            record.number(SPEAKER, speaker);
            record.page(page, layout);
        }
    }
    if bytes.is_empty() {
        report.error(tree.namespace, "there is no page to compile", "add a `conversation`");
    }
    bytes
}

/// A page or a choice being written, with the block that it comes from.
struct Record<'a> {
    bytes: &'a mut [u8],
    block: &'a Block,
    report: &'a mut Report,
}

impl Record<'_> {
    fn page(&mut self, page: &Page, layout: Layout) {
        self.number(DROP, number(page.drop.as_ref()).unwrap_or(0));
        self.text("name", &page.name, layout.name());
        self.text("dialog", &page.dialog, layout.dialog());
        match layout {
            Layout::Retail => self.retail_fields(page),
            Layout::Teaser => self.teaser_fields(page),
        }
        self.check_count("choice", CHOICE_SLOTS);
        let mut choices = page.choices.iter().zip(self.block.all("choice"));
        for bytes in self.bytes[layout.dialog().end..].chunks_mut(choice::SIZE) {
            let mut record = Record { bytes, block: self.block, report: self.report };
            record.slots(choice::NEEDS, [-1; ITEM_SLOTS]);
            if let Some((choice, block)) = choices.next() {
                Record { block, ..record }.choice(choice);
            }
        }
    }

    fn retail_fields(&mut self, page: &Page) {
        self.field("voice", &page.voice, retail::VOICE, retail::VOICE.len());
        self.field("panel", &page.panel, retail::PANEL, retail::PANEL.len());
        self.link(retail::LINK, page.link.as_ref(), 1);
        self.check_count("ifitem", ITEM_SLOTS);
        self.slots(retail::CHECKS, page.if_items.iter().map(item_of));
        for (need, block) in page.if_items.iter().zip(self.block.all("ifitem")) {
            if !matches!(need.amount, -1 | 1) {
                let cause = "vanilla Strife can check that an item is held, but not how many";
                self.report.error(block.span_of("amount"), cause, EXTENSION_HELP);
            }
        }
    }

    fn teaser_fields(&mut self, page: &Page) {
        let voice = page.voice.to_ascii_uppercase();
        match voice.strip_prefix("VOC").and_then(|digits| digits.parse::<i32>().ok()) {
            Some(number) if number != 0 && voice == format!("VOC{number}") => {
                self.number(teaser::VOICE, number);
            }
            _ if voice.is_empty() => {}
            _ => {
                let cause = "the teaser's layout holds only a voice's number";
                self.report.error(self.block.span_of("voice"), cause, "name it as in \"VOC12\"");
            }
        }
        let unheld = [
            ("panel", (!page.panel.is_empty()).then(|| self.block.span_of("panel"))),
            ("link", page.link.as_ref().map(|link| link.place.span)),
            ("ifitem", page.if_items.first().map(|need| need.place.span)),
        ];
        for (key, span) in unheld.into_iter().filter_map(|(key, span)| Some((key, span?))) {
            let cause = format!("the teaser's layout has no room for `{key}`");
            self.report.error(span, cause, "remove it, or compile for the retail game");
        }
    }

    fn choice(&mut self, own: &Choice) {
        let give = number(own.give.as_ref()).unwrap_or(-1);
        self.number(choice::GIVE, give);
        if give == 0 {
            let message = "vanilla Strife offers neither this choice nor those after it";
            self.warn("giveitem", message, "to give nothing, leave `giveitem` out");
        }
        self.costs(own);
        self.text("text", &own.text, choice::TEXT);
        self.text("yesmessage", &own.yes_message, choice::YES);
        self.text("nomessage", &own.no_message, choice::NO);
        self.link(choice::LINK, own.next.as_ref(), if own.closes { 1 } else { -1 });
        if let Some(Log::Number(log)) = own.log {
            self.number(choice::LOG, log.cast_signed());
        }
        let args = ARGS.into_iter().zip(own.args).filter(|&(_, arg)| arg != 0).map(|it| it.0);
        if let Some(key) = own.special.iter().map(|_| "special").chain(args).next() {
            let cause = "vanilla Strife cannot run a special from a choice";
            self.report.error(self.block.span_of(key), cause, EXTENSION_HELP);
        }
    }

    fn costs(&mut self, own: &Choice) {
        self.check_count("cost", ITEM_SLOTS);
        self.slots(choice::NEEDS, own.costs.iter().map(item_of));
        self.slots(choice::AMOUNTS, own.costs.iter().map(|cost| cost.amount));
        for block in self.block.all("cost").filter(|block| block.get("amount").is_none()) {
            let message = "in vanilla Strife, a cost with no amount is always met";
            self.report.warn(block.span, message, "add `amount = 1;`");
        }
        if !own.display_cost && own.costs.first().is_some_and(|cost| cost.amount > 0) {
            let message = "vanilla Strife always shows the first cost as a price";
            self.warn("displaycost", message, "add `displaycost = true;`");
        }
    }

    fn link(&mut self, at: usize, link: Option<&Link>, sign: i32) {
        let Some(Link { target: Target::Number(page), place }) = link else { return };
        if *page > i32::from(u8::MAX) {
            let message = "vanilla Strife cannot remember a page past the 255th";
            self.report.warn(place.span, message, "share the pages among several actors");
        }
        self.number(at, page * sign);
    }

    fn check_count(&mut self, name: &str, most: usize) {
        if let Some(extra) = self.block.all(name).nth(most) {
            let (parent, count) = (self.block.name, self.block.all(name).count());
            let cause = format!("a binary {parent} holds {most} of `{name}`, and this has {count}");
            self.report.error(extra.span, cause, EXTENSION_HELP);
        }
    }

    /// The last byte stays zero, or the game would read on into the next field.
    fn text(&mut self, key: &str, text: &str, field: Range<usize>) {
        let room = field.len() - 1;
        self.field(key, text, field, room);
    }

    fn field(&mut self, key: &str, text: &str, field: Range<usize>, room: usize) {
        let (span, bytes) = (self.block.span_of(key), WINDOWS_1252.encode(text).0);
        if text.contains(COLOUR) {
            self.report.error(span, "vanilla Strife has no colour codes", EXTENSION_HELP);
        } else if text.contains('\0') || decode(&bytes) != text {
            self.unstorable(span, text);
        } else if bytes.len() > room {
            let length = bytes.len();
            let cause = format!("this `{key}` has {length} characters, and a lump holds {room}");
            self.report.error(span, cause, format!("shorten it by {}", length - room));
        } else {
            if let Some(letter) = text.chars().find(|letter| !letter.is_ascii()) {
                let message = format!("vanilla Strife's font has no `{letter}`");
                self.warn(key, &message, "it is stored as Windows-1252, which GZDoom shows");
            }
            self.bytes[field][..bytes.len()].copy_from_slice(&bytes);
        }
    }

    fn unstorable(&mut self, span: Span, text: &str) {
        let is_foreign = |it: &char| *it == '\0' || WINDOWS_1252.encode(&it.to_string()).2;
        let letter = text.chars().find(is_foreign).or(text.chars().find(|it| !it.is_ascii()));
        let cause = format!("a binary lump cannot hold {:?}", letter.unwrap_or_default());
        self.report.error(span, cause, "keep to English letters, digits and punctuation");
    }

    fn warn(&mut self, key: &str, message: &str, help: &str) {
        self.report.warn(self.block.span_of(key), message, help);
    }

    fn slots(&mut self, first: usize, numbers: impl IntoIterator<Item = i32>) {
        for (slot, number) in numbers.into_iter().take(ITEM_SLOTS).enumerate() {
            self.number(first + slot * size_of::<i32>(), number);
        }
    }

    fn number(&mut self, at: usize, number: i32) {
        self.bytes[at..][..size_of::<i32>()].copy_from_slice(&number.to_le_bytes());
    }
}

fn number(item: Option<&Item>) -> Option<i32> {
    if let Some(&Item::Number(number)) = item { Some(number) } else { None }
}

fn item_of(need: &Need) -> i32 {
    number(Some(&need.item)).unwrap_or(0)
}
