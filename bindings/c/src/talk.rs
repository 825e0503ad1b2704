//! Driving a talk.

use std::ffi::c_void;
use std::mem::MaybeUninit;

use chinwag::{Talk, Value};

use crate::event::{ChinwagCall, ChinwagEvent};
use crate::input::{Name, cast, given};
use crate::owned::{ChinwagTexts, owned};
use crate::session::{Changing, ChinwagSession, Play, reading};
use crate::status::{ChinwagStatus, guard, making};
use crate::value::GivenValue;

/// Where a query callback puts its answer.
pub struct ChinwagReply(Option<Value<'static>>);

/// Answers a query on the spot, by calling `chinwag_reply`. If it does not, the query arrives as
/// an event. It must return normally, and cannot use its session. Its arguments last until it returns.
pub type ChinwagAsk =
    Option<extern "C" fn(user: *mut c_void, query: &ChinwagCall, reply: &mut ChinwagReply)>;

/// Opens a talk under a name of your choosing; with one at a time, "" will do. `at` is a module
/// ("maud"), a section ("maud.hub"), a statement ("maud@leave"), or "" for the story's default.
/// `npc` and `player` may be null.
#[unsafe(no_mangle)]
pub extern "C" fn chinwag_start(
    session: Changing,
    talk: Name,
    at: Name,
    npc: Name,
    player: Name,
) -> ChinwagStatus {
    guard(|| {
        Ok(session.get()?.session.start(talk.get("talk")?, at.get("at")?, cast(&npc, &player)?)?)
    })
}

/// Plays on to the next event. Queries arrive as events.
#[unsafe(no_mangle)]
pub extern "C" fn chinwag_next(
    session: Changing,
    talk: Name,
    event: Option<&mut MaybeUninit<ChinwagEvent>>,
) -> ChinwagStatus {
    chinwag_next_with(session, talk, None, std::ptr::null_mut(), event)
}

/// As `chinwag_next`, but `ask` is given each query first, along with `user`. It may be null.
#[unsafe(no_mangle)]
pub extern "C" fn chinwag_next_with(
    session: Changing,
    talk: Name,
    ask: ChinwagAsk,
    user: *mut c_void,
    event: Option<&mut MaybeUninit<ChinwagEvent>>,
) -> ChinwagStatus {
    guard(|| {
        let event = given(event, "event")?.write(ChinwagEvent::NOTHING);
        let Play { session, lender, .. } = &mut *session.get()?;
        let next = session.next_with(talk.get("talk")?, |query| {
            let mut reply = ChinwagReply(None);
            ask?(user, lender.call(query), &mut reply);
            reply.0
        })?;
        *event = lender.event(Some(next));
        Ok(())
    })
}

/// Gives the answer, from inside a `ChinwagAsk`. The value is copied.
#[unsafe(no_mangle)]
pub extern "C" fn chinwag_reply(
    reply: Option<&mut ChinwagReply>,
    value: GivenValue,
) -> ChinwagStatus {
    guard(|| {
        given(reply, "reply")?.0 = Some(value.read()?);
        Ok(())
    })
}

/// Picks a choice of the waiting menu, counted from 0 with the disabled ones included.
#[unsafe(no_mangle)]
pub extern "C" fn chinwag_choose(session: Changing, talk: Name, index: usize) -> ChinwagStatus {
    guard(|| Ok(session.get()?.session.choose(talk.get("talk")?, index)?))
}

/// Answers the waiting query or command. The value must fit its type.
#[unsafe(no_mangle)]
pub extern "C" fn chinwag_answer(
    session: Changing,
    talk: Name,
    value: GivenValue,
) -> ChinwagStatus {
    guard(|| {
        let value = value.read()?;
        Ok(session.get()?.session.answer(talk.get("talk")?, value)?)
    })
}

/// The player walks away. The events that follow are those of `on end`, then the end.
#[unsafe(no_mangle)]
pub extern "C" fn chinwag_stop(session: Changing, talk: Name) -> ChinwagStatus {
    guard(|| Ok(session.get()?.session.stop(talk.get("talk")?)?))
}

/// The event to show again after a load, reload, rollback or change of language. It is
/// `CHINWAG_NOTHING` if there is none, or the talk is not open.
#[unsafe(no_mangle)]
pub extern "C" fn chinwag_waiting(
    session: Changing,
    talk: Name,
    event: Option<&mut MaybeUninit<ChinwagEvent>>,
) -> ChinwagStatus {
    guard(|| {
        let event = given(event, "event")?.write(ChinwagEvent::NOTHING);
        let Play { session, lender, .. } = &mut *session.get()?;
        *event = lender.event(session.talk(talk.get("talk")?).and_then(Talk::waiting));
        Ok(())
    })
}

/// The names of the open talks, sorted. A talk is open until it delivers its end or a fault.
#[unsafe(no_mangle)]
pub extern "C" fn chinwag_talks(
    session: Option<&ChinwagSession>,
    out: Option<&mut MaybeUninit<*mut ChinwagTexts>>,
) -> ChinwagStatus {
    making(out, || {
        let session = reading(session)?;
        Ok(owned(|arena| arena.texts(session.talks().map(|(name, _)| name))))
    })
}
