//! A linked story, and what can be asked of it.

use std::mem::MaybeUninit;

use chinwag::{Issue, Mod, Story};

use crate::files::{self, ChinwagLanguage, ChinwagPackage, ChinwagStory, handle};
use crate::input::{Name, given, slice};
use crate::owned::{Arena, ChinwagPairs, ChinwagTexts, owned};
use crate::status::{ChinwagStatus, Result, making};
use crate::value::ChinwagText;

/// A package that is loaded after the game, and may change it.
#[repr(C)]
pub struct ChinwagMod<'a> {
    /// The name of its file, without the extension. Its modules are known as `name:module`.
    name: Name<'a>,
    package: Option<&'a ChinwagPackage>,
}

/// Something that did not fit when mods were joined to the game.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct ChinwagIssue {
    /// The place and the cause, ready to show.
    message: ChinwagText,
    /// The module at fault; for a mod's, `mod:module`.
    module: ChinwagText,
    /// Whether its mod was left out.
    is_error: bool,
}

/// A result: what a story holds.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct ChinwagStoryInfo {
    /// The modules at which a talk can start, sorted.
    modules: ChinwagTexts,
    /// Where a talk starts when no place is named. It may be absent.
    default_start: ChinwagText,
    /// The language that was asked for. It may be absent.
    language: ChinwagText,
    issues: *const ChinwagIssue,
    issue_count: usize,
}

fn issue(arena: &Arena, issue: &Issue) -> ChinwagIssue {
    ChinwagIssue {
        message: arena.text(&*issue.to_string()),
        module: arena.text(&*issue.location.module),
        is_error: issue.is_error,
    }
}

/// Joins a game and its mods, given in load order. A mod that does not fit is left out, and is not
/// an error: see `chinwag_story_info`.
///
/// # Safety
/// `mods` must point to `count` mods.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn chinwag_story_link(
    game: Option<&ChinwagPackage>,
    mods: *const ChinwagMod,
    count: usize,
    out: Option<&mut MaybeUninit<*mut ChinwagStory>>,
) -> ChinwagStatus {
    making(out, || {
        let game = given(game, "game")?;
        // SAFETY: the caller's promise.
        let mods = unsafe { slice(mods, count, "mods") }?.iter().map(|each| {
            let package = given(each.package, "mods[i].package")?.0.clone();
            Ok(Mod { name: each.name.get("mods[i].name")?.to_owned(), package })
        });
        Ok(handle(ChinwagStory(Story::link(&game.0, &mods.collect::<Result<Vec<_>>>()?)?)))
    })
}

/// The same story in a language, for many sessions to share. See `chinwag_set_language`.
///
/// # Safety
/// `languages` must point to `count` handles.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn chinwag_story_in_language(
    story: Option<&ChinwagStory>,
    tag: Name,
    languages: *const Option<&ChinwagLanguage>,
    count: usize,
    out: Option<&mut MaybeUninit<*mut ChinwagStory>>,
) -> ChinwagStatus {
    making(out, || {
        let story = given(story, "story")?;
        // SAFETY: the caller's promise.
        let languages = unsafe { files::languages(languages, count) }?;
        Ok(handle(ChinwagStory(story.0.in_language(tag.get("tag")?, &languages))))
    })
}

/// A story's modules, its language, and what the linker has to report about its mods.
#[unsafe(no_mangle)]
pub extern "C" fn chinwag_story_info(
    story: Option<&ChinwagStory>,
    out: Option<&mut MaybeUninit<*mut ChinwagStoryInfo>>,
) -> ChinwagStatus {
    making(out, || {
        let story = &given(story, "story")?.0;
        Ok(owned(|arena| {
            let (issues, issue_count) =
                arena.list(story.issues().iter().map(|it| issue(arena, it)));
            ChinwagStoryInfo {
                modules: arena.texts(story.modules()),
                default_start: arena.text(story.default_start()),
                language: arena.text(story.language()),
                issues,
                issue_count,
            }
        }))
    })
}

/// The data of a module ("maud"), section ("maud.hub") or statement ("maud@leave").
#[unsafe(no_mangle)]
pub extern "C" fn chinwag_story_data(
    story: Option<&ChinwagStory>,
    at: Name,
    out: Option<&mut MaybeUninit<*mut ChinwagPairs>>,
) -> ChinwagStatus {
    making(out, || {
        let story = given(story, "story")?;
        let data = story.0.data(at.get("at")?)?;
        Ok(owned(|arena| arena.pairs(data.iter())))
    })
}

/// The data of a character, by its name in the script. One that is not declared has none.
#[unsafe(no_mangle)]
pub extern "C" fn chinwag_story_character_data(
    story: Option<&ChinwagStory>,
    character: Name,
    out: Option<&mut MaybeUninit<*mut ChinwagPairs>>,
) -> ChinwagStatus {
    making(out, || {
        let story = given(story, "story")?;
        let data = story.0.character_data(character.get("character")?);
        Ok(owned(|arena| arena.pairs(data.iter().flat_map(|data| data.iter()))))
    })
}

/// Frees a story. Sessions that play it live on. Null is ignored.
#[unsafe(no_mangle)]
pub extern "C" fn chinwag_story_free(story: Option<Box<ChinwagStory>>) {
    drop(story);
}
