//! Which WADs, PK3s and folders a script is loaded with.

use std::path::Path;

use chinwag_syntax::Diagnostic;

use super::{Archive, Home, Library, inner_path, is_script};
use crate::strife::archive::{Extra, Files};
use crate::strife::detect::{self, FILTERS};
use crate::strife::limits::MAX_LOOSE_LOG_BYTES;
use crate::strife::report::remark;

/// The extras of what the engine loads as one file: a WAD, a PK3 or a folder.
pub struct Pack {
    pub home: Home,
    pub extras: Vec<Extra>,
}

impl Library<'_> {
    /// The packs that load with a script: the folders around it, the outermost first, and then the
    /// inputs. In a folder that the user gave, an archive with dialogue is a mod of its own, and
    /// one with none goes with the scripts beside and below it.
    pub fn packs_of(&mut self, lump: usize, diagnostics: &mut Vec<Diagnostic>) -> Vec<usize> {
        let (home, mut packs) = (self.homes[lump].clone(), Vec::new());
        for folder in home.folders().collect::<Vec<_>>().into_iter().rev() {
            match self.folder_pack(folder, &home, diagnostics) {
                Ok(pack) => packs.extend(pack),
                Err(cause) => diagnostics.push(Diagnostic::error(None, cause)),
            }
        }
        let mut given = self.given.clone();
        given.retain(|pack| match &self.packs[*pack].home {
            Home { archive: None, is_whole, .. } => !is_whole && !packs.contains(pack),
            Home { archive, root, .. } if *archive == home.archive || root.is_none() => true,
            Home { archive: Some(archive), folder, .. } => {
                !self.archives[*archive].has_scripts && home.folder.starts_with(folder)
            }
        });
        let is_in_folder = home.is_whole && home.root.is_some();
        // A folder's order is only that of its names, so a patch may be listed before its mod.
        given.sort_by_key(|&pack| is_in_folder && self.packs[pack].home.archive != home.archive);
        packs.extend(given);
        packs
    }

    pub(super) fn folder_pack(
        &mut self,
        folder: &Path,
        near: &Home,
        told: &mut Vec<Diagnostic>,
    ) -> Result<Option<usize>, String> {
        if let Some(&known) = self.folder_packs.get(folder) {
            return Ok(known);
        }
        self.folder_packs.insert(folder.to_owned(), None);
        let mut names = self.disk.list(folder);
        if let Some(filters) = self.index(folder).by_name.get(FILTERS).cloned() {
            for game in self.disk.list(&folder.join(&filters)) {
                let files = self.disk.list(&folder.join(&filters).join(&game));
                names.extend(files.iter().map(|file| format!("{filters}/{game}/{file}")));
            }
        }
        let (root, mut extras) = (near.root.as_deref().unwrap_or(folder), Vec::new());
        for name in names {
            let path = folder.join(&name);
            let Some(extra) = Extra::named(&path.to_string_lossy(), &name) else { continue };
            let failed = |cause| format!("{} cannot be read: {cause}", path.display());
            let is_log = detect::is_log(&extra.name);
            let is_needed = !is_log
                && (detect::is_named_plainly(&name) || detect::has_extension(&name, &["csv"]));
            let bytes = match self.disk.read(root, &path) {
                Ok(Some(bytes)) if is_log && bytes.len() > MAX_LOOSE_LOG_BYTES => {
                    Err(format!("a LOG lump has at most {} KB", MAX_LOOSE_LOG_BYTES >> 10))
                }
                read => read,
            };
            let bytes = match bytes {
                Ok(bytes) => bytes,
                Err(cause) if is_needed => return Err(failed(cause)),
                // It may have nothing to do with the mod.
                Err(cause) => {
                    told.push(remark(&extra.path, format!("this is left out: {cause}")));
                    continue;
                }
            };
            if let Some(bytes) =
                bytes.filter(|it| detect::is_plain_text(it) && !is_script(&path, it))
            {
                self.budget.admit_extra(bytes.len()).map_err(failed)?;
                extras.push(extra.holding(bytes));
            }
        }
        if extras.is_empty() {
            return Ok(None);
        }
        Extra::sort(&mut extras);
        let home = Home { archive: None, folder: folder.to_owned(), ..near.clone() };
        self.folder_packs.insert(folder.to_owned(), Some(self.packs.len()));
        self.packs.push(Pack { home, extras });
        Ok(Some(self.packs.len() - 1))
    }

    /// The path and bytes of a pack's file of any kind: by its path first, then as a lump.
    pub fn file(&mut self, home: &Home, name: &str) -> Result<Option<(String, Vec<u8>)>, String> {
        let (path, folder) = (inner_path(name)?, &home.folder);
        if let Some(Archive { input, files, .. }) = home.archive.map(|it| &mut self.archives[it]) {
            let files = match files {
                Some(files) => files,
                None => files.insert(Files::of(input)?),
            };
            let bytes = files.get(&path, &mut self.budget)?;
            return Ok(bytes.map(|bytes| (format!("{}/{path}", input.path), bytes)));
        }
        let short = self.index(folder).by_lump.get(&name.to_ascii_uppercase());
        let short = short.and_then(|names| names.first()).map(|name| folder.join(name));
        let Some(file) = self.spelled(folder, &path).or(short) else { return Ok(None) };
        let Some(bytes) = self.disk.read(home.root.as_deref().unwrap_or(folder), &file)? else {
            return Ok(None);
        };
        self.budget.admit_extra(bytes.len())?;
        Ok(Some((file.to_string_lossy().into_owned(), bytes)))
    }
}
