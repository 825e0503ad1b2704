//! Events, laid out for C. They point into the session, so delivering one allocates nothing.

use std::borrow::Cow;
use std::ptr::null;

use chinwag::{Call, Event};

use crate::value::{ChinwagText, ChinwagValue, Store};

/// What the game is to do next.
#[repr(C)]
#[derive(Clone, Copy)]
pub enum ChinwagKind {
    /// From `chinwag_waiting` alone: there is nothing to show again, so call `chinwag_next`.
    ChinwagNothing = 0,
    /// Show `text`, then call `chinwag_next`. `chinwag_details` tells if it `continues` a line.
    ChinwagLine = 1,
    /// Show `choices`, then call `chinwag_choose`.
    ChinwagMenu = 2,
    /// Carry out `call`. If it `returns` something, give that to `chinwag_answer`.
    ChinwagCommand = 3,
    /// Look up `call`, change nothing, and call `chinwag_answer`.
    ChinwagQuery = 4,
    /// The talk is over.
    ChinwagEnd = 5,
}

/// One entry of a menu.
#[repr(C)]
pub struct ChinwagChoice {
    text: ChinwagText,
    /// False if it is to be shown, but cannot be picked.
    enabled: bool,
}

/// A command or query for the game.
#[repr(C)]
pub struct ChinwagCall {
    name: ChinwagText,
    /// The type of the answer, such as "int" or "list of text". It is absent if none is needed.
    returns: ChinwagText,
    args: *const ChinwagValue,
    arg_count: usize,
    /// The answer that the script suggests when no game is attached, or `CHINWAG_NONE`.
    stand_in: ChinwagValue,
}

/// One event of a talk. The fields that its kind does not use are zero.
#[repr(C)]
pub struct ChinwagEvent {
    kind: ChinwagKind,
    /// A line's text, without markup; or the end's outcome, which may be absent.
    text: ChinwagText,
    /// The name to show with a line. It is absent in narration.
    speaker: ChinwagText,
    /// Who is speaking, as the script or the game names them. Use it to find a portrait.
    character: ChinwagText,
    /// A menu's choices, disabled ones included.
    choices: *const ChinwagChoice,
    choice_count: usize,
    call: *const ChinwagCall,
}

impl ChinwagEvent {
    pub(crate) const NOTHING: Self = Self {
        kind: ChinwagKind::ChinwagNothing,
        text: ChinwagText::NONE,
        speaker: ChinwagText::NONE,
        character: ChinwagText::NONE,
        choices: null(),
        choice_count: 0,
        call: null(),
    };
}

/// Holds the parts of the latest event that are not of a fixed size.
#[derive(Default)]
pub struct Lender {
    choices: Vec<ChinwagChoice>,
    args: Vec<ChinwagValue>,
    made: Made,
    call: Option<ChinwagCall>,
}

/// The parts of a call's values that are nowhere in the session.
#[derive(Default)]
struct Made {
    texts: Vec<String>,
    lists: Vec<Vec<ChinwagValue>>,
}

impl Store for Made {
    #[inline]
    fn text(&mut self, text: Cow<str>) -> ChinwagText {
        let lent = ChinwagText::from(&*text);
        if let Cow::Owned(text) = text {
            self.texts.push(text);
        }
        lent
    }

    fn items(&mut self, items: Vec<ChinwagValue>) -> *const ChinwagValue {
        let lent = items.as_ptr();
        self.lists.push(items);
        lent
    }
}

impl Lender {
    #[inline(always)]
    pub fn event(&mut self, event: Option<Event>) -> ChinwagEvent {
        let nothing = ChinwagEvent::NOTHING;
        match event {
            None => nothing,
            Some(Event::Line(line)) => ChinwagEvent {
                kind: ChinwagKind::ChinwagLine,
                text: line.text().into(),
                speaker: line.speaker().into(),
                character: line.character().into(),
                ..nothing
            },
            Some(Event::Menu(menu)) => {
                self.choices.clear();
                self.choices.extend(menu.choices().map(|choice| ChinwagChoice {
                    text: choice.text().into(),
                    enabled: choice.enabled(),
                }));
                let (choices, choice_count) = (self.choices.as_ptr(), self.choices.len());
                ChinwagEvent { kind: ChinwagKind::ChinwagMenu, choices, choice_count, ..nothing }
            }
            Some(Event::Command(call)) => {
                ChinwagEvent { kind: ChinwagKind::ChinwagCommand, call: self.call(call), ..nothing }
            }
            Some(Event::Query(call)) => {
                ChinwagEvent { kind: ChinwagKind::ChinwagQuery, call: self.call(call), ..nothing }
            }
            Some(Event::End(outcome)) => {
                ChinwagEvent { kind: ChinwagKind::ChinwagEnd, text: outcome.into(), ..nothing }
            }
        }
    }

    pub fn call(&mut self, call: Call) -> &ChinwagCall {
        self.made.texts.clear();
        self.made.lists.clear();
        self.args.clear();
        self.args.extend(call.args().map(|arg| ChinwagValue::lend(arg, &mut self.made)));
        self.call.insert(ChinwagCall {
            name: call.name().into(),
            returns: call.returns().into(),
            args: self.args.as_ptr(),
            arg_count: self.args.len(),
            stand_in: ChinwagValue::lend_if_any(call.stand_in(), &mut self.made),
        })
    }
}
