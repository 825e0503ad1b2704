//! Makes a project's tests, settings, translations, recordings and layouts follow a rename or a
//! move in its scripts. The command, the language server and the editor all carry out one [`Plan`].

mod cases;
mod heirs;
mod keys;
mod layouts;
mod plan;
mod recordings;
mod settings;
mod tests;
mod translations;
mod variants;

use std::path::Path;

use chinwag_ide::Workspace;
use chinwag_ide::language::Renaming;
use chinwag_project::files::{has_extension, read_text};
use chinwag_project::{
    Failure, LOCALES, SETTINGS_FILE, TEST, files_under, find_tests, manifests_of,
};
use chinwag_syntax::SourceFile;
use chinwag_voice::is_audio;

use heirs::Heirs;
pub use layouts::settle_layouts;
pub use plan::{Plan, Read, Rewrite};

/// Works out every change. `files` are the project's, and any recordings that lie outside it.
pub fn plan(
    old: &Workspace,
    renaming: &Renaming,
    files: &[String],
    read: Read,
) -> Result<Plan, Failure> {
    let mut plan = Plan::default();
    if renaming.names.is_empty() && renaming.edits.is_empty() {
        return Ok(plan);
    }
    for (file, new) in old.edited(&renaming.edits).unwrap_or_default() {
        plan.rewrite(&file, old.text(&file), new);
    }
    plan.moves.extend(renaming.moved_file.clone());
    plan.notices.extend(renaming.notice.clone());
    let new = renaming.result(old).map_err(Failure::new)?;
    let heirs = Heirs::new(old, &new, renaming)?;

    let has_settings = files.iter().any(|it| it == SETTINGS_FILE);
    let settings = has_settings.then(|| read(SETTINGS_FILE)).transpose()?;
    let followed = settings::follow(&heirs, settings.as_deref().unwrap_or_default())?;
    plan.rewrite(SETTINGS_FILE, settings.as_deref(), followed);
    let mut translated = Vec::new();
    for file in files {
        let path = Path::new(file);
        let follow = if has_extension(path, TEST) {
            tests::follow
        } else if has_extension(path, "po") && path.parent() == Some(Path::new(LOCALES)) {
            translations::follow
        } else {
            continue;
        };
        let source = SourceFile::new(file.as_str(), read(file)?);
        let followed = follow(&heirs, &source)?;
        let tag = path.file_stem().and_then(|it| it.to_str()).filter(|_| has_extension(path, "po"));
        translated.extend(tag.map(|tag| (tag, [source.text.clone(), followed.clone()])));
        plan.rewrite(file, Some(&source.text), followed);
    }
    layouts::follow(&heirs, files, read, &mut plan)?;
    recordings::follow(&heirs, &translated, files, read, &mut plan)?;
    plan.move_companions(files);
    plan.notices.extend(heirs.lost_start().map(|module| {
        format!("`{module}` is no longer the only module, so the game must put `{module}.` before the names of its sections and variables.")
    }));
    Ok(plan)
}

/// The files of a project folder, or of a script that is in none.
pub fn files_of(project: &Path) -> Result<Vec<String>, Failure> {
    if project.is_dir() {
        return files_under(project);
    }
    let mut own = find_tests(project, &[]).unwrap_or_default();
    own.extend(Some(project.with_extension("layout")).filter(|it| it.is_file()));
    own.extend(manifests_of(project).into_iter().map(|(_, path)| path));
    Ok(own.iter().filter_map(|it| Some(it.file_name()?.to_str()?.into())).collect())
}

/// The folder from which a project's files are named.
pub fn folder_of(project: &Path) -> &Path {
    project.parent().filter(|_| !project.is_dir()).unwrap_or(project)
}

/// As [`plan`], with the files as they are on disk, and the recordings in some more folders.
pub fn plan_on_disk(
    project: &Path,
    audio: &[std::path::PathBuf],
    old: &Workspace,
    renaming: &Renaming,
) -> Result<Plan, Failure> {
    let mut files = files_of(project)?;
    for folder in audio {
        let whole = folder.canonicalize().map_err(|cause| Failure::unreadable(folder, &cause))?;
        if !project.canonicalize().is_ok_and(|it| whole.starts_with(it)) {
            let recordings = files_under(&whole)?
                .into_iter()
                .filter(|it| is_audio(it) || it.rsplit_once('.').is_some_and(|it| is_audio(it.0)));
            files.extend(recordings.map(|it| format!("{}/{it}", whole.display())));
        }
    }
    plan(old, renaming, &files, &|file| Ok(read_text(&folder_of(project).join(file))?.text.clone()))
}
