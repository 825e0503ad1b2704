//! What is to be done to a project's files.

use std::ops::Range;
use std::path::Path;

use chinwag_project::Failure;
use chinwag_project::files::Step;
use rustc_hash::FxHashMap;
use similar::{Algorithm, DiffTag, capture_diff_slices};

/// Gives the text of one of a project's files.
pub type Read<'r> = &'r dyn Fn(&str) -> Result<String, Failure>;

#[derive(Default)]
pub struct Plan {
    /// By the names that the files have now.
    pub rewrites: Vec<Rewrite>,
    /// Each file that then gets another name.
    pub moves: Vec<(String, String)>,
    /// What is left for the writer to do.
    pub notices: Vec<String>,
}

pub struct Rewrite {
    pub file: String,
    /// `None` for a new file.
    pub old: Option<String>,
    pub new: String,
}

impl Plan {
    pub(crate) fn rewrite(&mut self, file: &str, old: Option<&str>, new: String) {
        if old.unwrap_or_default() != new {
            self.rewrites.push(Rewrite { file: file.into(), old: old.map(Into::into), new });
        }
    }

    /// A game engine keeps its notes on `hello.wav` beside it, as `hello.wav.import` or `.meta`.
    pub(crate) fn move_companions(&mut self, files: &[String]) {
        let moves: FxHashMap<_, _> = self.moves.iter().cloned().collect();
        self.moves.extend(files.iter().filter(|it| !moves.contains_key(*it)).filter_map(|file| {
            let (main, extension) = file.rsplit_once('.')?;
            Some((file.clone(), format!("{}.{extension}", moves.get(main)?)))
        }));
    }

    /// For [`chinwag_project::files::all_or_nothing`].
    pub fn steps(&self, folder: &Path) -> Vec<Step> {
        let path = |file: &str| folder.strip_prefix(".").unwrap_or(folder).join(file);
        let writes = self.rewrites.iter().map(|it| Step::Write {
            path: path(&it.file),
            old: it.old.clone(),
            new: it.new.clone(),
        });
        writes
            .chain(
                self.moves.iter().map(|(from, to)| Step::Move { from: path(from), to: path(to) }),
            )
            .collect()
    }
}

impl Rewrite {
    /// Each run of old lines that changes, counted from 0, and what takes its place. An editor
    /// holds a file without its byte-order mark.
    pub fn by_lines(&self) -> Vec<(Range<u32>, String)> {
        let [old, new] = [self.old.as_deref().unwrap_or_default(), &self.new]
            .map(|it| Vec::from_iter(it.trim_start_matches('\u{feff}').split_inclusive('\n')));
        let steps = capture_diff_slices(Algorithm::Myers, &old, &new)
            .into_iter()
            .map(|it| it.as_tag_tuple());
        let changes = steps.filter(|it| it.0 != DiffTag::Equal);
        changes.map(|(_, was, is)| (was.start as u32..was.end as u32, new[is].concat())).collect()
    }
}
