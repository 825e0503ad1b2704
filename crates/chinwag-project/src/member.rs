//! A script that is named alone, and the project that it belongs to.

use std::path::{MAIN_SEPARATOR, Path, PathBuf};

use chinwag_syntax::composed;

use crate::files::{has_extension, identity};
use crate::folder::is_hidden;
use crate::{SCRIPT, SETTINGS_FILE};

/// A script under a folder that has a settings file.
pub struct Member {
    /// The nearest such folder.
    pub project: PathBuf,
    pub module: String,
}

impl Member {
    /// `None` for any other path, and for a script that the project skips because it is hidden.
    pub fn of(script: &Path) -> Option<Self> {
        (has_extension(script, SCRIPT) && script.is_file()).then(|| Self::at(script))?
    }

    /// What a script at this path would be, whether or not there is one yet.
    pub fn at(script: &Path) -> Option<Self> {
        // A project may link to a folder outside it, and a link outside may lead into a project.
        let as_given = std::path::absolute(script).ok()?;
        let real = identity(as_given.parent()?).join(script.file_name()?);
        [as_given, real].iter().find_map(|whole| {
            let steps =
                whole.ancestors().take_while(|it| it.file_name().is_some() && !is_hidden(it));
            let root =
                steps.filter_map(Path::parent).find(|it| it.join(SETTINGS_FILE).is_file())?;
            let module = module_name(whole.strip_prefix(root).ok()?.with_extension("").to_str()?);
            Some(Self { project: spelled_from(script, root), module })
        })
    }
}

/// What is read when this path is named: a member's whole project, or else the path itself.
pub fn project_for(path: &Path) -> PathBuf {
    Member::of(path).map_or_else(|| path.to_owned(), |member| member.project)
}

/// From a script's path in its project, without the extension.
pub(crate) fn module_name(inner: &str) -> String {
    composed(inner).replace(MAIN_SEPARATOR, "/")
}

/// A folder above a script, in the terms that the script was named in, for short messages.
fn spelled_from(script: &Path, folder: &Path) -> PathBuf {
    let named = script.ancestors().skip(1);
    let named = named.map(|it| if it.as_os_str().is_empty() { ".".into() } else { it.to_owned() });
    let levels = std::env::current_dir().map_or(0, |here| here.iter().count());
    let upward = (1..levels).map(|count| PathBuf::from_iter(vec![".."; count]));
    let wanted = identity(folder);
    named.chain(upward).find(|it| identity(it) == wanted).unwrap_or_else(|| folder.to_owned())
}
