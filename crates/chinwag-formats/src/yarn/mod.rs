//! Yarn Spinner, from 0.9 to 3.
//!
//! Files are read into trees. Types and the ways between nodes are then worked out over all files
//! together, and each file is written as one module.

use std::path::Path;

use chinwag_syntax::{Diagnostic, Place};

use crate::{Disk, Imported, Input, Options};

mod flow;
mod lines;
mod markup;
mod model;
mod project;
mod read;
mod types;
mod version;
mod write;

pub use model::Version;
pub(crate) use project::editor::resembles as resembles_json;

/// Whether a file is, by its name, a project or a script of 0.9.
pub(crate) fn is_named(path: &Path) -> bool {
    let path = path.to_string_lossy().to_lowercase();
    path.ends_with(".yarn.txt") || path.ends_with(&format!(".{}", project::EXTENSION))
}

/// How a line group or node group chooses among the members that may play.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Saliency {
    /// The first that is written.
    First,
    /// The one with the most conditions.
    Best,
    /// The one that played least often; of those, the best, and then the first.
    LeastRecent,
    /// The same, but chance decides among the best.
    #[default]
    RandomLeastRecent,
}

type Outcome<T> = Result<T, Box<Diagnostic>>;

fn error(place: &Place, cause: impl Into<String>) -> Diagnostic {
    Diagnostic::error(place.clone(), cause)
}

fn warning(place: &Place, cause: impl Into<String>) -> Diagnostic {
    Diagnostic::warning(place.clone(), cause)
}

pub(crate) fn import(inputs: &[&Input], options: &Options, disk: &dyn Disk, out: &mut Imported) {
    let mut log = Vec::new();
    convert(inputs, options, disk, out, &mut log);
    log.sort_by_cached_key(|it| it.place.as_ref().map(|at| (at.file.path.clone(), at.span)));
    out.diagnostics.extend(log);
}

/// Stops after the first stage that finds an error.
fn convert(
    inputs: &[&Input],
    options: &Options,
    disk: &dyn Disk,
    out: &mut Imported,
    log: &mut Vec<Diagnostic>,
) -> Option<()> {
    let around = project::Surroundings::new(disk);
    let mut project = project::gather(inputs, &around, log).map_err(|it| log.push(*it)).ok()?;
    let is_known = version::settle(&mut project.members, options.yarn_version, log);
    let is_known = is_known.map_err(|it| log.push(*it)).ok()?;
    project.add_old_translations(&around, log).map_err(|it| log.push(*it)).ok()?;
    project.add_stray_translations(&around, log).map_err(|it| log.push(*it)).ok()?;
    let scripts: Vec<_> = project.members.iter().filter_map(|it| read::script(it, log)).collect();
    let written = unless_failed(log).and_then(|()| translate(&scripts, project, options, out, log));
    if !is_known {
        version::tell_doubt(&scripts, log);
    }
    written
}

fn unless_failed(log: &[Diagnostic]) -> Option<()> {
    (!log.iter().any(Diagnostic::is_error)).then_some(())
}

fn translate(
    scripts: &[model::Script],
    project: project::Game,
    options: &Options,
    out: &mut Imported,
    log: &mut Vec<Diagnostic>,
) -> Option<()> {
    if scripts.iter().all(|script| script.nodes.is_empty()) {
        let empty =
            |it: &model::Script| error(&Place::at_line(&it.file, 1), "this file has no nodes");
        log.extend(scripts.iter().map(empty));
    }
    lines::check(scripts, log);
    let flow = flow::Flow::of(scripts, log);
    let types = types::Types::of(scripts, &project.functions, log);
    unless_failed(log)?;

    write::project(scripts, &flow, &types, &project.strings, options.yarn_saliency, out, log);
    let talks = flow.talks();
    out.settings.start = talks.first().cloned();
    out.settings.language = project.language.unwrap_or_default();
    out.talks.extend(talks);
    Some(())
}
