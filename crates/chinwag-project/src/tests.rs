//! Finding a project's tests.

use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use crate::TEST;
use crate::files::{has_extension, identity};
use crate::folder::is_hidden;
use crate::{Failure, gather};

/// The tests that the filters pick, or with none all of the project's. A filter is a test file,
/// a folder of them, or else a part of a test's path.
pub fn find_tests(project: &Path, filters: &[String]) -> Result<Vec<PathBuf>, Failure> {
    let own = own_tests(project)?;
    if filters.is_empty() && own.is_empty() {
        let example = match project.is_dir() {
            true => project.join("tests").join("first").with_extension(TEST),
            false => project.with_extension(TEST),
        };
        let help = format!("record one with `chinwag play` and `--record {}`", example.display());
        return Err(Failure::about(project, "there is no test for this").with_help(help));
    } else if filters.is_empty() {
        return Ok(own);
    }
    let picked = gather(filters.iter().map(|filter| {
        let path = Path::new(filter);
        if has_extension(path, TEST) && path.is_file() {
            return Ok(vec![path.to_owned()]);
        }
        let mut found = if path.is_dir() { tests_under(path, usize::MAX)? } else { Vec::new() };
        if found.is_empty() {
            let is_named = |test: &&PathBuf| {
                let inner = test.strip_prefix(project).unwrap_or(test).to_string_lossy();
                inner.to_lowercase().contains(&filter.to_lowercase())
            };
            found.extend(own.iter().filter(is_named).cloned());
        }
        let none = || Failure::new(format!("no test has `{filter}` in its path"));
        Some(found).filter(|found| !found.is_empty()).ok_or_else(none)
    }))?;
    let (mut tests, mut known) = (picked.concat(), std::collections::HashSet::new());
    tests.retain(|test| known.insert(identity(test)));
    Ok(tests)
}

/// Those under a folder. For `inn.wag`, they are `inn.wagtest` and `inn.*.wagtest` beside it.
fn own_tests(project: &Path) -> Result<Vec<PathBuf>, Failure> {
    if project.is_dir() {
        return tests_under(project, usize::MAX);
    }
    let folder = project.parent().filter(|parent| *parent != Path::new(""));
    let prefix = [project.file_stem().unwrap_or_default().as_encoded_bytes(), b"."].concat();
    let mut tests = tests_under(folder.unwrap_or(Path::new(".")), 1)?;
    tests.retain(|test| {
        test.file_name().unwrap_or_default().as_encoded_bytes().starts_with(&prefix)
    });
    Ok(tests)
}

/// Sorted by path, without what is hidden.
pub fn tests_under(folder: &Path, depth: usize) -> Result<Vec<PathBuf>, Failure> {
    let walk = WalkDir::new(folder).follow_links(true).max_depth(depth).sort_by_file_name();
    let mut tests = Vec::new();
    for entry in walk.into_iter().filter_entry(|it| it.depth() == 0 || !is_hidden(it.path())) {
        let path = match &entry {
            Ok(entry) => entry.path(),
            Err(error) => match (error.path(), error.io_error()) {
                (Some(path), Some(cause)) if path.is_dir() && !is_hidden(path) => {
                    return Err(Failure::unreadable(path, cause));
                }
                // A broken link is an error only if it is to be read.
                (path, _) => path.unwrap_or(folder),
            },
        };
        if has_extension(path, TEST) && !path.is_dir() {
            tests.push(path.strip_prefix(".").unwrap_or(path).to_owned());
        }
    }
    Ok(tests)
}
