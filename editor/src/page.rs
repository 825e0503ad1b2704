//! The page's own files.

use std::borrow::Cow;
use std::path::{Path, PathBuf};

use chinwag_project::Failure;

const FILES: [(&str, &str); 3] = [
    ("index.html", "text/html; charset=utf-8"),
    ("editor.js", "text/javascript; charset=utf-8"),
    ("editor.css", "text/css; charset=utf-8"),
];

/// The bytes of each of [`FILES`], or else what to install.
static BUILT: Result<[&[u8]; 3], &str> = include!(concat!(env!("OUT_DIR"), "/page.rs"));

/// For work on the page: a debug build serves what Vite has written to this folder.
fn draft_folder() -> Option<PathBuf> {
    std::env::var_os("CHINWAG_EDITOR_PAGE").filter(|_| cfg!(debug_assertions)).map(PathBuf::from)
}

/// Fails, saying what to install, if this build has no page.
pub fn check_page() -> Result<(), Failure> {
    match BUILT {
        Err(advice) if draft_folder().is_none() => {
            Err(Failure::new("this chinwag was built without the editor's page").with_help(advice))
        }
        _ => Ok(()),
    }
}

/// The media type and bytes for an address's path.
pub fn file(path: &str) -> Option<(&'static str, Cow<'static, [u8]>)> {
    let wanted = if path == "/" { FILES[0].0 } else { path.strip_prefix('/')? };
    let index = FILES.iter().position(|(name, _)| *name == wanted)?;
    let (name, media_type) = FILES[index];
    let bytes = match draft_folder() {
        Some(folder) => std::fs::read(Path::join(&folder, name)).ok()?.into(),
        None => BUILT.ok()?[index].into(),
    };
    Some((media_type, bytes))
}
