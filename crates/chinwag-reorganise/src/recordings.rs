//! Voice manifests, and the recordings that are named by their keys.

use std::path::Path;

use chinwag_project::Failure;
use chinwag_project::files::has_extension;
use chinwag_syntax::{Diagnostic, Place, SourceFile, composed};
use chinwag_voice::{AUDIO_EXTENSIONS, Manifest};
use rustc_hash::FxHashSet;

use crate::heirs::Heirs;
use crate::keys::Keys;
use crate::plan::{Plan, Read};

fn is_manifest(file: &str) -> bool {
    !file.contains('/') && file.ends_with(".jsonl") && file.split('.').any(|it| it == "voice")
}

pub(crate) fn is_audio(file: &str) -> bool {
    AUDIO_EXTENSIONS.iter().any(|it| has_extension(Path::new(file), it))
}

pub(crate) fn follow(
    heirs: &Heirs,
    files: &[String],
    read: Read,
    plan: &mut Plan,
) -> Result<(), Failure> {
    if !files.iter().any(|it| is_audio(it) || is_manifest(it)) {
        return Ok(());
    }
    let (keys, mut found) = (Keys::of(heirs), FxHashSet::default());
    for file in files.iter().filter(|it| is_audio(it)) {
        let (name, extension) = file.rsplit_once('.').unwrap_or_default();
        // The longest ending that is a key, since `town/inn` ends like `inn`.
        let mut starts = [0].into_iter().chain(name.match_indices('/').map(|(at, _)| at + 1));
        let Some((at, heir)) = starts.find_map(|at| Some((at, keys.heir(&name[at..])?))) else {
            continue;
        };
        found.insert(composed(&name[at..]).into_owned());
        if heir != name[at..] {
            plan.moves.push((file.clone(), format!("{}{heir}.{extension}", &name[..at])));
        }
    }
    for file in files.iter().filter(|it| is_manifest(it)) {
        let source = SourceFile::new(file.as_str(), read(file)?);
        let old = Manifest::parse(&source.text)
            .map_err(|(line, cause)| Diagnostic::error(Place::at_line(&source, line), cause))?;
        let is_left =
            |key: &str| !found.contains(key) && keys.heir(key).is_some_and(|it| it != key);
        let left = Vec::from_iter(old.keys().filter(|it| is_left(it.0)));
        if let Some((key, _)) = left.iter().find(|(_, is_recorded)| *is_recorded) {
            let cause =
                format!("the recording `{key}` must get a new name, and is not in the project");
            return Err(Failure::about(file.as_ref(), cause).with_help(
                "run the command with its folder as `--audio DIR`; or if it is gone, delete its row from this file",
            ));
        } else if let Some((key, _)) = left.first() {
            plan.notices.push(format!(
                "{file} has keys that change and have no recording here, such as `{key}` ({} in all). \
                 Send the actors new scripts, and rename any files that they have made.",
                left.len()
            ));
        }
        let new = old.renamed(|key| keys.heir(key), |key, text| keys.respelled(key, text));
        if new != old {
            let end = if source.text.contains("\r\n") { "\r\n" } else { "\n" };
            plan.rewrite(file, Some(&source.text), new.to_text().replace('\n', end));
        }
    }
    Ok(())
}
