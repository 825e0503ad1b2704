//! Compiles a project folder, in the editor and in a game that is run from it.

use std::path::PathBuf;
use std::time::SystemTime;

use chinwag_project::files::has_extension;
use chinwag_project::{COMPILED, Failure, Loader, SCRIPT, mod_name};
use godot::prelude::*;
use walkdir::{DirEntry, WalkDir};

use crate::values::strings;

/// Each source file, with its time and length.
type Listing = Vec<(PathBuf, Option<SystemTime>, u64)>;

/// One project or mod. After a failed build, `bytes` and `translations` stay as they were.
#[derive(GodotClass)]
#[class(tool, no_init)]
pub struct ChinwagCompiler {
    loader: Loader,
    mod_name: Option<String>,
    seen: Option<Listing>,
    /// Counts the builds that succeeded.
    #[var]
    version: i64,
    /// The `.wagc` file.
    #[var]
    bytes: PackedByteArray,
    /// The `.wagl` files.
    #[var]
    translations: Array<PackedByteArray>,
    #[var]
    errors: PackedStringArray,
    #[var]
    warnings: PackedStringArray,
}

#[godot_api]
impl ChinwagCompiler {
    /// Takes paths of the operating system. Unless `game` is empty, `folder` is a mod of that.
    #[func]
    fn of_folder(folder: String, game: String) -> Gd<Self> {
        let folder = PathBuf::from(folder);
        let (mod_name, loader) = match game.is_empty() {
            true => (None, Loader::new(folder, Vec::new())),
            false => (mod_name(&folder).ok(), Loader::new(game.into(), vec![folder])),
        };
        Gd::from_object(Self {
            loader,
            mod_name,
            seen: None,
            version: 0,
            bytes: PackedByteArray::new(),
            translations: Array::new(),
            errors: PackedStringArray::new(),
            warnings: PackedStringArray::new(),
        })
    }

    /// Builds if a file has changed since the last time, and says whether one had.
    #[func]
    fn refresh(&mut self) -> bool {
        let listing = Some(self.listing());
        if self.seen == listing {
            return false;
        }
        self.seen = listing;
        let (Ok(Failure(messages)) | Err(Failure(messages))) = self.build();
        let (errors, warnings): (Vec<_>, Vec<_>) = messages.iter().partition(|it| it.is_error());
        self.errors = strings(errors.iter().map(ToString::to_string));
        self.warnings = strings(warnings.iter().map(ToString::to_string));
        true
    }

    /// A message for each script that `chinwag fmt` has yet to stamp.
    #[func]
    fn unstamped(&self) -> PackedStringArray {
        let unstamped = self.loader.compiler().unstamped(self.mod_name.as_deref());
        strings(unstamped.iter().map(ToString::to_string))
    }
}

impl ChinwagCompiler {
    /// Gives the messages, whether or not they stopped the build.
    fn build(&mut self) -> Result<Failure, Failure> {
        let mut build = self.loader.load()?;
        let Some(story) = build.story else { return Err(Failure(build.diagnostics)) };
        let (translations, mistakes) = self.loader.translations(None);
        build.diagnostics.extend(mistakes);
        let own = translations.into_iter().filter(|it| it.mod_name == self.mod_name);
        self.translations = own.filter_map(|it| it.bytes).map(PackedByteArray::from).collect();
        self.bytes =
            build.mods.pop().map_or_else(|| story.to_bytes(), |it| it.package.to_bytes()).into();
        self.version += 1;
        Ok(Failure(build.diagnostics))
    }

    fn listing(&self) -> Listing {
        let is_visible = |entry: &DirEntry| {
            entry.depth() == 0 || !entry.file_name().as_encoded_bytes().starts_with(b".")
        };
        let is_source = |entry: &DirEntry| {
            [SCRIPT, COMPILED, "po", "toml"].iter().any(|it| has_extension(entry.path(), it))
        };
        let walks = self.loader.watched_paths().into_iter().flat_map(|path| {
            WalkDir::new(path)
                .follow_links(true)
                .sort_by_file_name()
                .into_iter()
                .filter_entry(is_visible)
        });
        let described = walks.flatten().filter(is_source).filter_map(|entry| {
            let metadata = entry.metadata().ok()?;
            Some((entry.into_path(), metadata.modified().ok(), metadata.len()))
        });
        described.collect()
    }
}
