//! Which file a story starts from. Nothing in a file says so: it is the one that none includes.

use std::cell::RefCell;
use std::collections::HashSet;
use std::path::Path;

use chinwag_syntax::Diagnostic;

use super::model::{Kind, ROOT, Story};
use super::read;
use crate::disk::tidy;
use crate::report::{refusal, remark};
use crate::{Disk, Format, Input};

/// How many folders are searched for a part's main file: its own, and those above.
const FOLDERS_SEARCHED: usize = 3;
const FILES_SEARCHED: usize = 200;
const FILES_NAMED: usize = 5;

/// Whether a JSON file opens as what ink's compiler writes.
pub fn is_compiled(bytes: &[u8]) -> bool {
    let opening = encoding_rs::UTF_8.decode(&bytes[..bytes.len().min(200)]).0;
    let inner = opening.trim_start().strip_prefix('{');
    inner.is_some_and(|it| it.trim_start().starts_with("\"inkVersion\""))
}

/// The input that includes all the others. Compiled files beside their scripts are passed over.
pub fn among<'a>(inputs: &[&'a Input], disk: &dyn Disk) -> Result<&'a Input, Box<Diagnostic>> {
    let scripts = Vec::from_iter(inputs.iter().copied().filter(|it| !is_compiled(&it.bytes)));
    if let [only] = scripts[..] {
        return Ok(only);
    }
    let (mut included, mut mains) = (HashSet::new(), Vec::new());
    for script in scripts {
        if !included.contains(&key(&script.path)) {
            let parts = parts_of(script, disk);
            mains.push((script, parts.len()));
            included.extend(parts);
        }
    }
    mains.retain(|(script, _)| !included.contains(&key(&script.path)));
    mains.sort_by_key(|&(_, parts)| std::cmp::Reverse(parts));
    match mains[..] {
        [(main, _)] => Ok(main),
        [] => {
            let error = refusal(&inputs[0].path, "this is a story that ink has compiled");
            Err(error.with_help("give the .ink file that it was made from").into())
        }
        [(likeliest, _), ..] => {
            let named = mains.iter().take(FILES_NAMED).map(|(script, _)| &*script.path);
            let more = (mains.len() > FILES_NAMED).then_some("…");
            let (count, named) = (mains.len(), Vec::from_iter(named.chain(more)).join(", "));
            let cause = format!("these are {count} ink stories, as none includes another: {named}");
            let help = format!(
                "give one main file, such as {}; its includes come along. Each story has its own \
                 start and variables, so it needs a project of its own",
                likeliest.path
            );
            Err(Diagnostic::error(None, cause).with_help(help).into())
        }
    }
}

/// Whether a story ends as it starts, as a file of knots does without its main file.
pub fn says_nothing(story: &Story) -> bool {
    story.flows[ROOT].body.iter().all(|node| {
        matches!(
            node.kind,
            Kind::Newline
                | Kind::Comment(_)
                | Kind::Declaration(_)
                | Kind::External(_)
                | Kind::Gather(_)
                | Kind::Done
        )
    })
}

/// A warning that names the main file, if one nearby includes this one.
pub fn advice_for_part(part: &Input, disk: &dyn Disk) -> Option<Diagnostic> {
    let mut folder = Path::new(&part.path).parent()?.to_owned();
    for _ in 0..FOLDERS_SEARCHED {
        let mut paths = Vec::from_iter(disk.list(&folder).iter().map(|name| folder.join(name)));
        paths.retain(|path| Format::named_by(path) == Some(Format::Ink));
        paths.sort();
        let includers = paths.iter().take(FILES_SEARCHED).filter_map(|path| {
            let bytes = disk.read(&folder, path).ok()??;
            let script = Input { path: path.to_str()?.to_owned(), bytes };
            let parts = parts_of(&script, disk);
            parts.contains(&key(&part.path)).then_some((parts.len(), script.path))
        });
        if let Some((_, main)) = includers.max() {
            let warning =
                remark(&part.path, format!("this is a part of {main}, which includes it"));
            return Some(warning.with_help(format!("give {main} in its place")));
        }
        folder = tidy(folder.join(".."));
    }
    None
}

/// The other files that a script includes, at any depth, even if it has errors.
fn parts_of(script: &Input, disk: &dyn Disk) -> HashSet<String> {
    // UTF-16 has a zero beside each of these letters.
    let letters = Vec::from_iter(script.bytes.iter().copied().filter(|&byte| byte != 0));
    if !letters.windows(7).any(|word| word == b"INCLUDE") {
        return HashSet::new();
    }
    let noting = Noting { disk, paths: RefCell::default() };
    read::story(script, &noting, &mut Vec::new());
    let mut parts = noting.paths.take();
    parts.remove(&key(&script.path));
    parts
}

/// A disk that notes which files are read.
struct Noting<'a> {
    disk: &'a dyn Disk,
    paths: RefCell<HashSet<String>>,
}

impl Disk for Noting<'_> {
    fn folder_given(&self, input: &Path) -> Option<&Path> {
        self.disk.folder_given(input)
    }

    fn list(&self, folder: &Path) -> Vec<String> {
        self.disk.list(folder)
    }

    fn read(&self, root: &Path, path: &Path) -> Result<Option<Vec<u8>>, String> {
        let bytes = self.disk.read(root, path)?;
        self.paths.borrow_mut().extend(bytes.as_ref().map(|_| key(path)));
        Ok(bytes)
    }
}

/// What the spellings of one path have in common, on any file system.
fn key(path: impl AsRef<Path>) -> String {
    chinwag_syntax::composed(&tidy(path).to_string_lossy()).to_lowercase()
}
