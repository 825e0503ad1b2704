//! Voice manifests, and the recordings that are named by their keys.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use chinwag_project::{Failure, ManifestName};
use chinwag_syntax::{Diagnostic, Place, SourceFile, composed};
use chinwag_voice::{Manifest, endings_of, is_audio};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::heirs::Heirs;
use crate::keys::Keys;
use crate::plan::{Plan, Read};
use crate::variants::Translated;

struct Stored<'a> {
    file: &'a str,
    language: Option<&'a str>,
    source: Arc<SourceFile>,
    manifest: Manifest,
}

/// By key, the audio folders that have a file for it.
type Found<'a> = FxHashMap<String, FxHashSet<&'a str>>;

pub(crate) fn follow(
    heirs: &Heirs,
    translations: &[Translated],
    files: &[String],
    read: Read,
    plan: &mut Plan,
) -> Result<(), Failure> {
    let mut manifests = Vec::new();
    for file in files {
        let Some(ManifestName { language, .. }) = ManifestName::of(file) else { continue };
        let source = SourceFile::new(file.as_str(), read(file)?);
        let manifest = Manifest::parse(&source.text)
            .map_err(|(line, cause)| Diagnostic::error(Place::at_line(&source, line), cause))?;
        manifests.push(Stored { file, language, source, manifest });
    }
    if manifests.is_empty() && !files.iter().any(|it| is_audio(it)) {
        return Ok(());
    }
    let keys = Keys::of(heirs, translations);
    let found = move_files(&keys, &manifests, files, plan);
    let known = manifests.iter().flat_map(|it| it.manifest.recorded_keys());
    if let Some(key) =
        known.chain(found.keys().map(|it| &**it)).filter(|it| keys.is_disputed(it)).min()
    {
        let cause = format!("the recording `{key}` must get a new name in only some languages");
        return Err(Failure::new(cause).with_help("rename the variant and those files by hand"));
    }
    let changes = |key: &str| keys.heir(key).is_some_and(|it| it != key);
    let recorded = manifests.iter().flat_map(|it| it.manifest.recorded_keys());
    let mut shared = Vec::new();
    for key in BTreeSet::from_iter(recorded.filter(|key| changes(key))) {
        let folders = found.get(key).map_or(0, |it| it.len());
        if is_shared(key, folders, &manifests)? {
            shared.push(key);
        }
    }
    plan.notices.extend(shared.first().map(|key| {
        format!(
            "Several languages have one recording for keys such as `{key}` ({} in all). \
             If they have copies of it outside the project, rename those too.",
            shared.len()
        )
    }));
    for Stored { file, source, manifest: old, .. } in &manifests {
        let is_left = |key: &&str| !found.contains_key(*key) && changes(key);
        let left = Vec::from_iter(old.keys().map(|it| it.0).filter(is_left));
        if let Some(key) = left.first() {
            plan.notices.push(format!(
                "{file} has keys that change and have no recording here, such as `{key}` ({} in all). \
                 Send the actors new scripts, and rename any files that they have made.",
                left.len()
            ));
        }
        let new = old.renamed(|key| keys.heir(key), |key, text| keys.respelled(key, text));
        if new != *old {
            let end = if source.text.contains("\r\n") { "\r\n" } else { "\n" };
            plan.rewrite(file, Some(&source.text), new.to_text().replace('\n', end));
        }
    }
    Ok(())
}

fn move_files<'a>(
    keys: &Keys,
    manifests: &[Stored],
    files: &'a [String],
    plan: &mut Plan,
) -> Found<'a> {
    let mut found = Found::default();
    let is_known =
        |key: &str| keys.is_spoken(key) || manifests.iter().any(|it| it.manifest.has_key(key));
    for file in files.iter().filter(|it| is_audio(it)) {
        let (name, extension) = file.rsplit_once('.').unwrap_or_default();
        // The longest ending that is a key, since `town/inn` ends like `inn`.
        let ending =
            endings_of(name).find_map(|(folder, key)| Some((folder, key, keys.heir(key)?)));
        let Some((folder, key, heir)) = ending.filter(|it| is_known(&composed(it.1))) else {
            continue;
        };
        found.entry(composed(key).into_owned()).or_default().insert(folder);
        if heir != key {
            plan.moves.push((file.clone(), format!("{folder}{heir}.{extension}")));
        }
    }
    found
}

/// Each language that has recorded a key needs a folder with it, unless another has the very same
/// sounds. This tells whether that excuse was needed, and fails if it is not enough.
fn is_shared(key: &str, folders: usize, manifests: &[Stored]) -> Result<bool, Failure> {
    let holders = Vec::from_iter(manifests.iter().filter(|it| it.manifest.is_recorded(key)));
    let mut languages = BTreeMap::<_, BTreeSet<&str>>::new();
    for holder in &holders {
        languages.entry(holder.language).or_default().extend(holder.manifest.sounds(key));
    }
    let (unknown, known): (Vec<_>, Vec<_>) = languages.values().partition(|it| it.is_empty());
    let needed = unknown.len() + BTreeSet::from_iter(known).len();
    if folders >= needed {
        return Ok(folders < languages.len());
    }
    let (cause, manifest) = if folders == 0 {
        ("is not in the project".to_owned(), "this file")
    } else {
        let files = Vec::from_iter(holders.iter().map(|it| it.file)).join(", ");
        let cause = format!("is found for only {folders} of the languages that have it: {files}");
        (cause, "that language's manifest")
    };
    let cause = format!("the recording `{key}` must get a new name, and {cause}");
    Err(Failure::about(holders[0].file.as_ref(), cause).with_help(format!(
        "run the command with its folder as `--audio DIR`; or if it is gone, delete its row from {manifest}"
    )))
}
