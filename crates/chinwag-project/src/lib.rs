//! Chinwag projects on disk: finding, reading and compiling their files, and writing files safely.
//! The command, the editor and the Godot addon all load a project through this.

mod failure;
pub mod files;
mod folder;
mod loader;
mod manifests;
mod member;
mod page;
mod read;
pub mod recordings;
mod settings;
mod stated;
mod stored;
mod tests;
#[cfg(feature = "watch")]
mod watch;

pub use failure::{Failure, gather};
pub use folder::{files_under, project_around};
pub use loader::languages::{
    LOCALES, Translation, compile_catalogue, compiled_beside, languages_of, named_files,
};
pub use loader::{LanguageSource, Loader, mod_name};
pub use manifests::{ManifestName, manifests_of};
pub use member::{Member, project_for};
pub use page::{PageSettings, PageText};
pub use read::Reader;
#[cfg(feature = "import")]
pub use read::foreign::read_input;
pub use settings::{SETTINGS_FILE, parse as settings_of};
pub use stated::{Statement, host_uses, statements_in, statements_of, table_of_talks};
pub use stored::stored_ids;
pub use tests::{find_tests, tests_under};
#[cfg(feature = "watch")]
pub use watch::Watcher;

/// The extension of a script.
pub const SCRIPT: &str = "wag";
/// The extension of a compiled file.
pub const COMPILED: &str = "wagc";
/// The extension of a language file.
pub const LANGUAGE: &str = "wagl";
/// The extension of a recorded test.
pub const TEST: &str = "wagtest";
