//! What JavaScript needs beyond the C interface, which the module exports too.

#![allow(unsafe_code, reason = "imported and exported names count as unsafe")]

use std::cell::RefCell;
use std::ffi::c_void;

use chinwag::view::At;
use chinwag::view::forms::{self, Form};
use chinwag::{Event, Line, Menu, Passage};
use chinwag_c::{
    ChinwagAsk, ChinwagCall, ChinwagReply, ChinwagSession, ChinwagStatus, Name, guard, reading,
};

#[link(wasm_import_module = "chinwag")]
unsafe extern "C" {
    safe fn ask(query: &ChinwagCall, reply: *mut c_void);
    /// Writes a text in a normal form to `out`, and gives its length.
    fn normalize(
        text: *const u8,
        len: usize,
        is_composed: bool,
        out: *mut u8,
        room: usize,
    ) -> usize;
}

/// Has the runtime use JavaScript's Unicode tables, so that the module need not carry its own.
#[unsafe(no_mangle)]
pub extern "C" fn chinwag_web_start() {
    forms::lend(|text, form| {
        // Unicode promises that neither form makes a text more than three times as long.
        let mut out = vec![0; text.len() * 3];
        let is_composed = form == Form::Composed;
        // SAFETY: each pointer is good for the length that follows it.
        let len = unsafe {
            normalize(text.as_ptr(), text.len(), is_composed, out.as_mut_ptr(), out.len())
        };
        out.truncate(len);
        String::from_utf8(out).unwrap_or_default()
    });
}

/// The callback for `chinwag_next_with`. JavaScript cannot make a function pointer of its own.
#[unsafe(no_mangle)]
pub extern "C" fn chinwag_web_ask() -> ChinwagAsk {
    extern "C" fn forward(_: *mut c_void, query: &ChinwagCall, reply: &mut ChinwagReply) {
        ask(query, std::ptr::from_mut(reply).cast());
    }
    Some(forward)
}

/// The texts of a line or menu, end to end. Decoding has a fixed cost that dwarfs a short text's,
/// so JavaScript decodes them in one call and cuts them apart.
#[derive(Default)]
struct Joined {
    text: String,
    /// 0, and then where each text ends.
    ends: Vec<usize>,
    /// A line's; or a menu's number of choices, the flags of each, and its own.
    flags: Vec<usize>,
}

const HAS_DETAILS: usize = 1;
const IS_SPOKEN: usize = 2;
const IS_ENABLED: usize = 4;
const CONTINUES: usize = 8;

thread_local! {
    static JOINED: RefCell<Joined> = RefCell::default();
}

// These stay apart, since an engine takes far longer to optimise one large function than its parts.
impl Joined {
    #[inline(never)]
    fn text(&mut self, text: &str) {
        self.text.push_str(text);
        self.ends.push(self.text.len());
    }

    #[inline(never)]
    fn passage<'a>(&mut self, passage: &Passage<'a>, flags: usize) -> At<'a> {
        let statement = passage.statement();
        let is_plain = passage.is_plain() && passage.data().is_empty();
        self.flags.push(flags | if is_plain { 0 } else { HAS_DETAILS });
        self.text(passage.text());
        self.text(statement.instance().module_name());
        self.text(statement.id());
        statement
    }

    fn line(&mut self, line: Line) {
        let character = line.character();
        let flags = if character.is_some() { IS_SPOKEN } else { 0 };
        let statement = self.passage(&line, flags | if line.continues() { CONTINUES } else { 0 });
        if line.is_plain() {
            statement.write_voice(character.into_iter(), &mut self.text);
            self.ends.push(self.text.len());
        } else {
            self.text(&line.voice());
        }
        self.text(line.speaker().unwrap_or_default());
        self.text(character.unwrap_or_default());
    }

    fn menu(&mut self, menu: Menu) {
        self.flags.push(menu.choices().len());
        for choice in menu.choices() {
            let flags = if choice.enabled() { IS_ENABLED } else { 0 };
            self.passage(&choice, flags | if choice.item().is_some() { HAS_DETAILS } else { 0 });
        }
        self.flags.push(if menu.data().is_empty() { 0 } else { HAS_DETAILS });
    }

    #[inline(never)]
    fn count_in_utf16(&mut self) {
        let (mut bytes, mut units) = (0, 0);
        for end in &mut self.ends {
            units += self.text[bytes..*end].encode_utf16().count();
            bytes = std::mem::replace(end, units);
        }
    }
}

/// Joins the texts of the talk's latest event, in the order that `src/reader.ts` reads them.
/// `out` gets the text's address and length, then where `ends` and `flags` are, lent until the next call.
#[unsafe(no_mangle)]
pub extern "C" fn chinwag_web_join(
    session: Option<&ChinwagSession>,
    talk: Name,
    out: &mut [usize; 4],
) -> ChinwagStatus {
    guard(|| {
        let session = reading(session)?;
        let event = session.delivered(talk.get("talk")?);
        JOINED.with_borrow_mut(|joined| {
            joined.text.clear();
            joined.ends.clear();
            joined.ends.push(0);
            joined.flags.clear();
            match event {
                Some(Event::Line(line)) => joined.line(line),
                Some(Event::Menu(menu)) => joined.menu(menu),
                _ => {}
            }
            if !joined.text.is_ascii() {
                joined.count_in_utf16();
            }
            let Joined { text, ends, flags } = joined;
            *out = [text.as_ptr().addr(), text.len(), ends.as_ptr().addr(), flags.as_ptr().addr()];
        });
        Ok(())
    })
}
