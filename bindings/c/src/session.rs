//! A playthrough as a whole: its saves, reloads, language and snapshots.

use std::cell::{Cell, Ref, RefCell, RefMut};
use std::ffi::c_void;
use std::mem::MaybeUninit;

use chinwag::{Save, Session, Value, Watcher};

use crate::event::Lender;
use crate::files::{self, ChinwagLanguage, ChinwagStory, handle};
use crate::input::{Name, given, slice};
use crate::owned::{ChinwagBytes, ChinwagTexts, owned};
use crate::readings::Readings;
use crate::status::{ChinwagStatus, Failure, Result, fail, guard, invalid, making};
use crate::value::ChinwagValue;

/// One playthrough of a story, with its open talks. Use it from one thread at a time.
pub struct ChinwagSession {
    /// It is borrowed while a query is being asked, which is how re-entry is noticed.
    play: RefCell<Play>,
    /// What `chinwag_get` has lent of one state of play.
    lent: RefCell<Readings>,
    /// Whether play may have left that state.
    has_changed: Cell<bool>,
}

impl ChinwagSession {
    /// Reading a `const` session must not take away what an earlier reading lent, so that goes
    /// only once the session has been changed.
    pub(crate) fn lend(&self, value: Value) -> ChinwagValue {
        let mut lent = self.lent.borrow_mut();
        if self.has_changed.take() {
            lent.clear();
        }
        ChinwagValue::lend(value, &mut *lent)
    }
}

pub struct Play {
    pub session: Session,
    pub lender: Lender,
    pub watcher: Watcher,
}

/// A `ChinwagSession *`. It is not `&mut`, since a callback may pass the same session again.
#[repr(transparent)]
#[derive(Clone, Copy)]
pub struct Changing<'a>(Option<&'a ChinwagSession>);

impl<'a> Changing<'a> {
    #[inline]
    pub fn get(self) -> Result<RefMut<'a, Play>> {
        let session = given(self.0, "session")?;
        session.has_changed.set(true);
        session.play.try_borrow_mut().map_err(|_| busy())
    }
}

pub fn reading(session: Option<&ChinwagSession>) -> Result<Ref<'_, Session>> {
    let play = given(session, "session")?.play.try_borrow().map_err(|_| busy())?;
    Ok(Ref::map(play, |play| &play.session))
}

#[cold]
fn busy() -> Failure {
    fail(ChinwagStatus::ChinwagRefused, "the session cannot be used while it is asking a query")
}

fn wrap(session: Session) -> *mut ChinwagSession {
    let play =
        RefCell::new(Play { session, lender: Lender::default(), watcher: Watcher::default() });
    handle(ChinwagSession { play, lent: RefCell::default(), has_changed: Cell::new(false) })
}

/// Runs a change whose notes the caller may want.
fn noting(
    notes: Option<&mut MaybeUninit<*mut ChinwagTexts>>,
    change: impl FnOnce() -> Result<Vec<String>>,
) -> ChinwagStatus {
    guard(|| {
        let out = notes.map(|notes| notes.write(std::ptr::null_mut()));
        let notes = change()?;
        if let Some(out) = out {
            *out = owned(|arena| arena.texts(notes));
        }
        Ok(())
    })
}

/// A new playthrough. The same seed and choices give the same play on every platform.
#[unsafe(no_mangle)]
pub extern "C" fn chinwag_session_new(
    story: Option<&ChinwagStory>,
    seed: u64,
    out: Option<&mut MaybeUninit<*mut ChinwagSession>>,
) -> ChinwagStatus {
    making(out, || Ok(wrap(Session::new(&given(story, "story")?.0, seed))))
}

/// Frees a session. Null is ignored. From inside its own query callback, this is refused.
///
/// # Safety
/// A session may be freed only once.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn chinwag_session_free(session: *mut ChinwagSession) -> ChinwagStatus {
    guard(|| {
        if !session.is_null() {
            // SAFETY: it is a live handle.
            drop(Changing(unsafe { session.as_ref() }).get()?);
            // SAFETY: it came from `handle`, and no call further up the stack is using it.
            drop(unsafe { Box::from_raw(session) });
        }
        Ok(())
    })
}

/// A new handle to the story that is being played, in its present language.
#[unsafe(no_mangle)]
pub extern "C" fn chinwag_session_story(
    session: Option<&ChinwagSession>,
    out: Option<&mut MaybeUninit<*mut ChinwagStory>>,
) -> ChinwagStatus {
    making(out, || Ok(handle(ChinwagStory(reading(session)?.world().story().clone()))))
}

/// Sets how many statements may run between two events before a fault. It is a million at first.
#[unsafe(no_mangle)]
pub extern "C" fn chinwag_set_budget(session: Changing, statements: u32) -> ChinwagStatus {
    guard(|| session.get().map(|mut play| play.session.world_mut().set_budget(statements)))
}

/// Saves the playthrough and every open talk.
#[unsafe(no_mangle)]
pub extern "C" fn chinwag_save(
    session: Option<&ChinwagSession>,
    out: Option<&mut MaybeUninit<*mut ChinwagBytes>>,
) -> ChinwagStatus {
    making(out, || {
        let bytes = reading(session)?.save()?.to_bytes();
        Ok(owned(|arena| arena.bytes(bytes)))
    })
}

/// Replaces the playthrough and its talks with a save's, in the present story and language.
/// `notes` may be null; it gets a sentence for each thing that an edit to the story has moved.
///
/// # Safety
/// `bytes` must point to `len` bytes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn chinwag_load(
    session: Changing,
    bytes: *const c_void,
    len: usize,
    notes: Option<&mut MaybeUninit<*mut ChinwagTexts>>,
) -> ChinwagStatus {
    noting(notes, || {
        // SAFETY: the caller's promise.
        let bytes = unsafe { slice(bytes.cast(), len, "bytes") }?;
        Ok(session.get()?.session.load(&Save::from_bytes(bytes)?))
    })
}

/// Moves the playthrough and its talks into a changed story, or one with other mods.
/// `notes` is as for `chinwag_load`.
#[unsafe(no_mangle)]
pub extern "C" fn chinwag_reload(
    session: Changing,
    story: Option<&ChinwagStory>,
    notes: Option<&mut MaybeUninit<*mut ChinwagTexts>>,
) -> ChinwagStatus {
    noting(notes, || Ok(session.get()?.session.reload(&given(story, "story")?.0)?))
}

/// Goes on in another language. Each text comes from the closest of `languages` that has it, or
/// else from the script. Give mods' files after the game's.
///
/// # Safety
/// `languages` must point to `count` handles.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn chinwag_set_language(
    session: Changing,
    tag: Name,
    languages: *const Option<&ChinwagLanguage>,
    count: usize,
) -> ChinwagStatus {
    guard(|| {
        // SAFETY: the caller's promise.
        let languages = unsafe { files::languages(languages, count) }?;
        Ok(session.get()?.session.set_language(tag.get("tag")?, &languages)?)
    })
}

/// A copy of a session, to roll back to or to play on its own.
#[unsafe(no_mangle)]
pub extern "C" fn chinwag_snapshot(
    session: Option<&ChinwagSession>,
    out: Option<&mut MaybeUninit<*mut ChinwagSession>>,
) -> ChinwagStatus {
    making(out, || Ok(wrap(reading(session)?.clone())))
}

/// Goes back to a snapshot, but stays in the present story and language. The snapshot can be used
/// again. `notes` is as for `chinwag_load`.
#[unsafe(no_mangle)]
pub extern "C" fn chinwag_roll_back(
    session: Changing,
    snapshot: Option<&ChinwagSession>,
    notes: Option<&mut MaybeUninit<*mut ChinwagTexts>>,
) -> ChinwagStatus {
    noting(notes, || {
        if std::ptr::eq(given(session.0, "session")?, given(snapshot, "snapshot")?) {
            return Err(invalid("snapshot", "is the session itself"));
        }
        Ok(session.get()?.session.roll_back(&*reading(snapshot)?)?)
    })
}
