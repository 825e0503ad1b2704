//! Compiled files: stories, packages and languages, from bytes.

use std::ffi::c_void;
use std::mem::MaybeUninit;

use chinwag::{Buffer, Language, Package, Story};

use crate::input::{Name, given, slice};
use crate::owned::{ChinwagTexts, owned};
use crate::status::{ChinwagStatus, Result, guard, invalid, making};

/// What becomes of the bytes of a compiled file.
pub type ChinwagKeep = u32;
/// They are copied, and may be freed as soon as the call returns.
pub const CHINWAG_COPY: ChinwagKeep = 0;
/// They are used in place, as suits embedded or mapped bytes. They must stay unchanged until every
/// handle that was made from them, sessions included, has been freed.
pub const CHINWAG_BORROW: ChinwagKeep = 1;

/// Everything that a game's scripts say. It never changes, so threads may share it.
pub struct ChinwagStory(pub Story);

/// Compiled modules that are not yet linked: a game, part of one, or a mod.
pub struct ChinwagPackage(pub Package);

/// A game's or a mod's translation into one language.
pub struct ChinwagLanguage(Language);

enum File {
    Copied(Buffer),
    Borrowed(&'static [u8]),
}

impl AsRef<[u8]> for File {
    fn as_ref(&self) -> &[u8] {
        match self {
            Self::Copied(buffer) => buffer.as_ref(),
            Self::Borrowed(bytes) => bytes,
        }
    }
}

impl File {
    /// # Safety
    /// `bytes` must point to `len` bytes that last as long as `keep` says.
    unsafe fn new(bytes: *const c_void, len: usize, keep: ChinwagKeep) -> Result<Self> {
        // SAFETY: the caller's promise.
        let bytes = unsafe { slice(bytes.cast::<u8>(), len, "bytes") }?;
        match keep {
            CHINWAG_COPY => Buffer::read(bytes, len as u64)
                .map(Self::Copied)
                .map_err(|_| invalid("bytes", "does not fit in memory")),
            CHINWAG_BORROW => Ok(Self::Borrowed(bytes)),
            _ => Err(invalid("keep", "is neither CHINWAG_COPY nor CHINWAG_BORROW")),
        }
    }
}

pub fn handle<T>(object: T) -> *mut T {
    Box::into_raw(Box::new(object))
}

/// # Safety
/// `languages` must point to `count` handles.
pub unsafe fn languages(
    languages: *const Option<&ChinwagLanguage>,
    count: usize,
) -> Result<Vec<Language>> {
    // SAFETY: the caller's promise.
    let handles = unsafe { slice(languages, count, "languages") }?;
    handles.iter().map(|&language| Ok(given(language, "languages[i]")?.0.clone())).collect()
}

/// Loads a `.wagc` file, after checking that it is whole.
///
/// # Safety
/// `bytes` must point to `len` bytes that last as long as `keep` says.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn chinwag_story_load(
    bytes: *const c_void,
    len: usize,
    keep: ChinwagKeep,
    out: Option<&mut MaybeUninit<*mut ChinwagStory>>,
) -> ChinwagStatus {
    making(out, || {
        // SAFETY: the caller's promise.
        Ok(handle(ChinwagStory(Story::from_bytes(unsafe { File::new(bytes, len, keep) }?)?)))
    })
}

/// Reads any `.wagc` file, for `chinwag_story_link`.
///
/// # Safety
/// `bytes` must point to `len` bytes that last as long as `keep` says.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn chinwag_package_load(
    bytes: *const c_void,
    len: usize,
    keep: ChinwagKeep,
    out: Option<&mut MaybeUninit<*mut ChinwagPackage>>,
) -> ChinwagStatus {
    making(out, || {
        // SAFETY: the caller's promise.
        let file = unsafe { File::new(bytes, len, keep) }?;
        Ok(handle(ChinwagPackage(Package::from_bytes(file)?)))
    })
}

/// Adds the modules of another package, in place of any with the same names. `other` is still the
/// caller's to free.
///
/// # Safety
/// `package` must be null or a handle that no other thread is using.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn chinwag_package_merge(
    package: *mut ChinwagPackage,
    other: *const ChinwagPackage,
) -> ChinwagStatus {
    guard(|| {
        // SAFETY: both are null or handles. They may be the same, so they are read in turn.
        let other = given(unsafe { other.as_ref() }, "other")?.0.clone();
        // SAFETY: as above.
        given(unsafe { package.as_mut() }, "package")?.0.merge(other);
        Ok(())
    })
}

/// The names of a package's modules.
#[unsafe(no_mangle)]
pub extern "C" fn chinwag_package_modules(
    package: Option<&ChinwagPackage>,
    out: Option<&mut MaybeUninit<*mut ChinwagTexts>>,
) -> ChinwagStatus {
    making(out, || {
        let package = given(package, "package")?;
        Ok(owned(|arena| arena.texts(package.0.modules.iter().map(chinwag::Module::name))))
    })
}

/// Frees a package. Stories that were linked from it live on. Null is ignored.
#[unsafe(no_mangle)]
pub extern "C" fn chinwag_package_free(package: Option<Box<ChinwagPackage>>) {
    drop(package);
}

/// Loads a `.wagl` file. `mod_name` names the mod that it came with, or is null for the game's own.
///
/// # Safety
/// `bytes` must point to `len` bytes that last as long as `keep` says.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn chinwag_language_load(
    bytes: *const c_void,
    len: usize,
    keep: ChinwagKeep,
    mod_name: Name,
    out: Option<&mut MaybeUninit<*mut ChinwagLanguage>>,
) -> ChinwagStatus {
    making(out, || {
        let owner = mod_name.optional("mod_name")?;
        // SAFETY: the caller's promise.
        let language = Language::from_bytes(unsafe { File::new(bytes, len, keep) }?)?;
        Ok(handle(ChinwagLanguage(owner.into_iter().fold(language, Language::of_mod))))
    })
}

/// The language that a file is in, such as "pt-BR". It is lent until the handle is freed.
#[unsafe(no_mangle)]
pub extern "C" fn chinwag_language_tag(
    language: Option<&ChinwagLanguage>,
    tag: Option<&mut MaybeUninit<crate::value::ChinwagText>>,
) -> ChinwagStatus {
    guard(|| {
        given(tag, "tag")?.write(given(language, "language")?.0.tag().into());
        Ok(())
    })
}

/// Frees a language. Sessions and stories that use it go on doing so. Null is ignored.
#[unsafe(no_mangle)]
pub extern "C" fn chinwag_language_free(language: Option<Box<ChinwagLanguage>>) {
    drop(language);
}
