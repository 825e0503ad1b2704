//! What a game asks about an event only now and then.

use std::mem::MaybeUninit;

use chinwag::{Data, Event, Passage, Units};

use crate::input::Name;
use crate::owned::{Arena, ChinwagPairs, ChinwagTexts, owned};
use crate::session::{ChinwagSession, reading};
use crate::status::{ChinwagStatus, Result, fail, invalid, making};
use crate::value::{ChinwagText, ChinwagValue};

/// What a position in a text counts.
pub type ChinwagUnits = u32;
/// UTF-8 bytes.
pub const CHINWAG_BYTES: ChinwagUnits = 0;
/// UTF-16 code units, as in C# and JavaScript.
pub const CHINWAG_UTF16: ChinwagUnits = 1;
/// Unicode scalar values, as in Python.
pub const CHINWAG_SCALARS: ChinwagUnits = 2;

/// A tag in a text, such as `<wave speed=2>` or `<pause 0.5/>`.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct ChinwagMarkup {
    name: ChinwagText,
    /// It covers the text from `start` up to `end`. They are equal if the tag closes itself.
    start: usize,
    end: usize,
    /// The value straight after the name, or `CHINWAG_NONE`.
    value: ChinwagValue,
    attributes: ChinwagPairs,
}

/// A result: the rest of an event or choice. A menu has only `data`, and a call only `variants`.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct ChinwagDetails {
    /// The statement's id, which is unique within its module.
    id: ChinwagText,
    module: ChinwagText,
    /// The key of a line's recording.
    voice: ChinwagText,
    /// The `[#key: value]` attributes.
    data: ChinwagPairs,
    /// The tags, in the order in which they open.
    markup: *const ChinwagMarkup,
    markup_count: usize,
    /// If a call's answer is an enum, or a set or list of one, the texts that it may hold.
    variants: ChinwagTexts,
    /// What a choice with `[for]` stands for, or else `CHINWAG_NONE`.
    item: ChinwagValue,
    /// Whether to add a line to the one that was said last: it is a piece, or follows a `[runs on]`.
    continues: bool,
}

/// A line that may be delivered soon.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct ChinwagUpcomingLine {
    voice: ChinwagText,
    /// It is absent in narration.
    character: ChinwagText,
    text: ChinwagText,
    /// 1 for a line that may be the very next.
    distance: usize,
}

/// A result: lines that may be delivered soon, nearest first.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct ChinwagUpcoming {
    items: *const ChinwagUpcomingLine,
    count: usize,
}

impl ChinwagDetails {
    fn of_data(arena: &Arena, data: Option<Data>) -> Self {
        Self {
            id: ChinwagText::NONE,
            module: ChinwagText::NONE,
            voice: ChinwagText::NONE,
            data: arena.pairs(data.iter().flat_map(Data::iter)),
            markup: std::ptr::null(),
            markup_count: 0,
            variants: arena.texts(None::<&str>),
            item: ChinwagValue::NONE,
            continues: false,
        }
    }

    fn of_passage(arena: &Arena, passage: &Passage, units: Units) -> Self {
        let (markup, markup_count) =
            arena.list(passage.markup_in(units).map(|tag| ChinwagMarkup {
                name: arena.text(tag.name),
                start: tag.range.start,
                end: tag.range.end,
                value: arena.value(tag.value),
                attributes: arena.pairs(tag.attributes.iter()),
            }));
        let (id, module) = (arena.text(passage.id()), arena.text(passage.module()));
        Self { id, module, markup, markup_count, ..Self::of_data(arena, Some(passage.data())) }
    }
}

fn known(units: ChinwagUnits) -> Result<Units> {
    match units {
        CHINWAG_BYTES => Ok(Units::Bytes),
        CHINWAG_UTF16 => Ok(Units::Utf16),
        CHINWAG_SCALARS => Ok(Units::Scalars),
        _ => Err(invalid("units", "is not CHINWAG_BYTES, CHINWAG_UTF16 or CHINWAG_SCALARS")),
    }
}

/// The details of the event that a talk delivered last, until the game acts on it.
#[unsafe(no_mangle)]
pub extern "C" fn chinwag_details(
    session: Option<&ChinwagSession>,
    talk: Name,
    units: ChinwagUnits,
    out: Option<&mut MaybeUninit<*mut ChinwagDetails>>,
) -> ChinwagStatus {
    making(out, || {
        let (session, units) = (reading(session)?, known(units)?);
        let Some(event) = session.delivered(talk.get("talk")?) else {
            return Err(fail(ChinwagStatus::ChinwagRefused, "the talk has no event waiting"));
        };
        Ok(owned(|arena| match event {
            Event::Line(line) => ChinwagDetails {
                voice: arena.text(&*line.voice()),
                continues: line.continues(),
                ..ChinwagDetails::of_passage(arena, &line, units)
            },
            Event::Menu(menu) => ChinwagDetails::of_data(arena, Some(menu.data())),
            Event::Command(call) | Event::Query(call) => ChinwagDetails {
                variants: arena.texts(call.variants()),
                ..ChinwagDetails::of_data(arena, None)
            },
            Event::End(_) => ChinwagDetails::of_data(arena, None),
        }))
    })
}

/// The details of a choice of the waiting menu.
#[unsafe(no_mangle)]
pub extern "C" fn chinwag_choice_details(
    session: Option<&ChinwagSession>,
    talk: Name,
    index: usize,
    units: ChinwagUnits,
    out: Option<&mut MaybeUninit<*mut ChinwagDetails>>,
) -> ChinwagStatus {
    making(out, || {
        let (session, units) = (reading(session)?, known(units)?);
        let Some(Event::Menu(menu)) = session.delivered(talk.get("talk")?) else {
            return Err(fail(
                ChinwagStatus::ChinwagRefused,
                "the talk is not waiting for a choice",
            ));
        };
        let choice = menu.choice(index);
        let choice = choice.ok_or_else(|| invalid("index", "is past the menu's last choice"))?;
        Ok(owned(|arena| ChinwagDetails {
            item: arena.value(choice.item()),
            ..ChinwagDetails::of_passage(arena, &choice, units)
        }))
    })
}

/// The lines that may come within the next `lines_ahead`, so that their voice can be preloaded.
/// It changes nothing and asks the game nothing.
#[unsafe(no_mangle)]
pub extern "C" fn chinwag_upcoming(
    session: Option<&ChinwagSession>,
    talk: Name,
    lines_ahead: usize,
    out: Option<&mut MaybeUninit<*mut ChinwagUpcoming>>,
) -> ChinwagStatus {
    making(out, || {
        let session = reading(session)?;
        let lines = session.open_talk(talk.get("talk")?)?.upcoming(session.world(), lines_ahead)?;
        Ok(owned(|arena| {
            let (items, count) = arena.list(lines.iter().map(|line| ChinwagUpcomingLine {
                voice: arena.text(&*line.voice),
                character: arena.text(line.character.as_deref()),
                text: arena.text(&*line.text),
                distance: line.distance,
            }));
            ChinwagUpcoming { items, count }
        }))
    })
}
