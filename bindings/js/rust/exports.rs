//! What JavaScript needs beyond the C interface, which the module exports too.

#![allow(unsafe_code, reason = "imported and exported names count as unsafe")]

use std::cell::RefCell;
use std::ffi::c_void;

use chinwag::{Event, Passage};
use chinwag_c::{
    ChinwagAsk, ChinwagCall, ChinwagReply, ChinwagSession, ChinwagStatus, Name, guard, reading,
};

#[link(wasm_import_module = "chinwag")]
unsafe extern "C" {
    safe fn ask(query: &ChinwagCall, reply: &mut ChinwagReply);
}

/// The callback for `chinwag_next_with`. JavaScript cannot make a function pointer of its own.
#[unsafe(no_mangle)]
pub extern "C" fn chinwag_web_ask() -> ChinwagAsk {
    extern "C" fn forward(_: *mut c_void, query: &ChinwagCall, reply: &mut ChinwagReply) {
        ask(query, reply);
    }
    Some(forward)
}

/// The texts of a line or menu, end to end. Decoding has a fixed cost that dwarfs a short text's,
/// so JavaScript decodes them in one call and cuts them apart.
#[derive(Default)]
struct Joined {
    text: String,
    /// In the order written: each text's length in UTF-16, and flags.
    numbers: Vec<usize>,
}

thread_local! {
    static JOINED: RefCell<Joined> = RefCell::default();
}

impl Joined {
    #[inline]
    fn text(&mut self, text: &str) {
        self.text.push_str(text);
        self.numbers.push(if text.is_ascii() { text.len() } else { text.encode_utf16().count() });
    }

    #[inline]
    fn flag(&mut self, flag: bool) {
        self.numbers.push(flag.into());
    }

    fn passage(&mut self, passage: &Passage) {
        self.flag(passage.data().iter().next().is_some() || passage.markup().next().is_some());
        self.text(passage.text());
        self.text(passage.module());
        self.text(passage.id());
    }
}

/// Joins the texts of the talk's latest event, in the order that `src/reader.ts` reads them.
/// `out` gets the text's address and length, and the numbers' address, lent until the next call.
#[unsafe(no_mangle)]
pub extern "C" fn chinwag_web_join(
    session: Option<&ChinwagSession>,
    talk: Name,
    out: &mut [usize; 3],
) -> ChinwagStatus {
    guard(|| {
        let session = reading(session)?;
        let event = session.delivered(talk.get("talk")?);
        JOINED.with_borrow_mut(|joined| {
            joined.text.clear();
            joined.numbers.clear();
            match event {
                Some(Event::Line(line)) => {
                    joined.passage(&line);
                    joined.text(&line.voice());
                    joined.flag(line.character().is_some());
                    joined.text(line.speaker().unwrap_or_default());
                    joined.text(line.character().unwrap_or_default());
                }
                Some(Event::Menu(menu)) => {
                    joined.numbers.push(menu.choices().len());
                    for choice in menu.choices() {
                        joined.passage(&choice);
                        joined.flag(choice.enabled());
                    }
                    joined.flag(menu.data().iter().next().is_some());
                }
                _ => {}
            }
            *out = [joined.text.as_ptr().addr(), joined.text.len(), joined.numbers.as_ptr().addr()];
        });
        Ok(())
    })
}
