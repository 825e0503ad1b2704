//! The game's access to variables and tags.

use std::mem::MaybeUninit;

use chinwag::Cast;

use crate::input::{Name, cast, given};
use crate::owned::{ChinwagPairs, ChinwagTexts, owned};
use crate::session::{Changing, ChinwagSession, Play, reading};
use crate::status::{ChinwagStatus, Result, guard, invalid, making};
use crate::value::{ChinwagText, ChinwagValue, GivenValue};

/// Whose variables are meant, for those that are `per npc`, `per player` or `per talk`. Any field
/// may be null, and so may a pointer to the whole.
#[repr(C)]
pub struct ChinwagScope<'a> {
    /// An open talk. It has its own cast, so leave the other two null.
    talk: Name<'a>,
    npc: Name<'a>,
    player: Name<'a>,
}

/// A variable whose value is not the one that `chinwag_changes` last gave.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct ChinwagChange {
    name: ChinwagText,
    /// The npc or player whose value it is. If it is absent, the value is that of everyone who has
    /// not been named in a change.
    whose: ChinwagText,
    /// `CHINWAG_NONE` if the story no longer has the variable.
    value: ChinwagValue,
}

/// A result: changed variables, sorted by name.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct ChinwagChanges {
    items: *const ChinwagChange,
    count: usize,
}

enum Whose<'a> {
    Talk(&'a str),
    Cast(Cast<'a>),
}

fn whose<'a>(scope: Option<&'a ChinwagScope>) -> Result<Whose<'a>> {
    let Some(scope) = scope else { return Ok(Whose::Cast(Cast::default())) };
    match (scope.talk.optional("scope.talk")?, cast(&scope.npc, &scope.player)?) {
        (None, cast) => Ok(Whose::Cast(cast)),
        (Some(talk), cast) if cast == Cast::default() => Ok(Whose::Talk(talk)),
        _ => Err(invalid("scope", "names both a talk and a cast")),
    }
}

/// The value of a global ("pence"), or of a module's variable ("tib.shop.cost"). A text or list is
/// lent until the session has been changed and `chinwag_get` is called on it again.
#[unsafe(no_mangle)]
pub extern "C" fn chinwag_get(
    session: Option<&ChinwagSession>,
    name: Name,
    scope: Option<&ChinwagScope>,
    value: Option<&mut MaybeUninit<ChinwagValue>>,
) -> ChinwagStatus {
    guard(|| {
        let value = given(value, "value")?.write(ChinwagValue::NONE);
        let (play, name) = (reading(session)?, name.get("name")?);
        let got = match whose(scope)? {
            Whose::Talk(talk) => play.get_in(talk, name)?,
            Whose::Cast(cast) => play.world().get_for(name, cast)?,
        };
        *value = given(session, "session")?.lend(got);
        Ok(())
    })
}

/// Changes a variable. The value must fit its type.
#[unsafe(no_mangle)]
pub extern "C" fn chinwag_set(
    session: Changing,
    name: Name,
    scope: Option<&ChinwagScope>,
    value: GivenValue,
) -> ChinwagStatus {
    guard(|| {
        let (name, value) = (name.get("name")?, value.read()?);
        let session = &mut session.get()?.session;
        Ok(match whose(scope)? {
            Whose::Talk(talk) => session.set_in(talk, name, value),
            Whose::Cast(cast) => session.world_mut().set_for(name, value, cast),
        }?)
    })
}

/// Every `global` and `var`, with its value.
#[unsafe(no_mangle)]
pub extern "C" fn chinwag_variables(
    session: Option<&ChinwagSession>,
    scope: Option<&ChinwagScope>,
    out: Option<&mut MaybeUninit<*mut ChinwagPairs>>,
) -> ChinwagStatus {
    making(out, || {
        let session = reading(session)?;
        let variables = match whose(scope)? {
            Whose::Talk(talk) => session.open_talk(talk)?.variables(session.world())?,
            Whose::Cast(cast) => session.world().variables(cast),
        };
        Ok(owned(|arena| arena.pairs(variables)))
    })
}

/// The variables that have changed since this was last called on the session, by any cause: a
/// script, the game, a load, a reload or a rollback. The first call gives them all. Those that are
/// `per talk` are left out. Its cost follows the number that were written.
#[unsafe(no_mangle)]
pub extern "C" fn chinwag_changes(
    session: Changing,
    out: Option<&mut MaybeUninit<*mut ChinwagChanges>>,
) -> ChinwagStatus {
    making(out, || {
        let Play { session, watcher, .. } = &mut *session.get()?;
        let changes = watcher.changes(session.world_mut());
        Ok(owned(|arena| {
            let (items, count) = arena.list(changes.into_iter().map(|change| ChinwagChange {
                name: arena.text(&*change.name),
                whose: arena.text(change.whose.as_deref()),
                value: arena.value(change.value),
            }));
            ChinwagChanges { items, count }
        }))
    })
}

/// The tags in a variable of type `tags`, sorted and in lower case.
#[unsafe(no_mangle)]
pub extern "C" fn chinwag_tags(
    session: Option<&ChinwagSession>,
    name: Name,
    out: Option<&mut MaybeUninit<*mut ChinwagTexts>>,
) -> ChinwagStatus {
    making(out, || {
        let tags = reading(session)?.world().tags(name.get("name")?)?;
        Ok(owned(|arena| arena.texts(tags)))
    })
}

/// Whether a variable of type `tags` holds a tag, in any letter case.
#[unsafe(no_mangle)]
pub extern "C" fn chinwag_has_tag(
    session: Option<&ChinwagSession>,
    name: Name,
    tag: Name,
    is_set: Option<&mut MaybeUninit<bool>>,
) -> ChinwagStatus {
    guard(|| {
        let is_set = given(is_set, "is_set")?.write(false);
        *is_set = reading(session)?.world().has_tag(name.get("name")?, tag.get("tag")?)?;
        Ok(())
    })
}

/// Sets or clears a tag, in any letter case.
#[unsafe(no_mangle)]
pub extern "C" fn chinwag_set_tag(
    session: Changing,
    name: Name,
    tag: Name,
    is_set: bool,
) -> ChinwagStatus {
    guard(|| {
        let session = &mut session.get()?.session;
        Ok(session.world_mut().set_tag(name.get("name")?, tag.get("tag")?, is_set)?)
    })
}
