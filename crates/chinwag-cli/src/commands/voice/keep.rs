//! Keeps the voice keys of lines that have moved to another module.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::path::{Path, PathBuf};

use chinwag::view::RECORDED_IN;
use chinwag::{Location, Story};
use chinwag_compiler::Compiler;
use chinwag_project::files::{Target, has_extension, rewrite};
use chinwag_project::{Loader, files_under, manifests_of};
use chinwag_syntax::{Diagnostic, Place, Severity};
use chinwag_voice::{Filed, Manifest, Moved, Pins, Stem, Take, pin, takes_of};

use super::read_manifest;
use crate::commands::Subject;
use crate::report::{Failure, Report, counted};

struct Manifests {
    projects: Vec<PathBuf>,
    /// Each with its language.
    found: Vec<(Option<String>, Manifest)>,
}

impl Manifests {
    /// One that cannot be read is a warning, since only `voice` has need of it.
    fn of(subject: &Subject, warnings: &mut Vec<Diagnostic>) -> Option<Self> {
        let projects = Vec::from_iter([subject.project()].into_iter().chain(subject.game.clone()));
        let mut found = Vec::new();
        for (language, path) in projects.iter().flat_map(|project| manifests_of(project)) {
            match Target::look(&path).and_then(|target| read_manifest(&target)) {
                Ok(manifest) => found.push((language, manifest)),
                Err(failure) => {
                    warnings.extend(failure.0.into_iter().map(as_warning));
                    return None;
                }
            }
        }
        (!found.is_empty()).then_some(Self { projects, found })
    }

    fn has(&self, line: &Stem) -> bool {
        self.found.iter().any(|(_, manifest)| manifest.has(line))
    }

    /// Warnings of the lines whose recordings are under keys that lack the cases of their phrases.
    fn outgrown(
        &self,
        scope: &Scope,
        loader: &Loader,
        story: &Story,
        takes: &[Take],
    ) -> Vec<Diagnostic> {
        let mut warnings = Vec::new();
        for (language, manifest) in &self.found {
            let told =
                language.as_ref().map(|tag| story.in_language(tag, &loader.languages(tag).0));
            let told = told.as_ref().map(takes_of);
            let lines = manifest.outgrown(told.as_deref().unwrap_or(takes));
            let option = language.as_ref().map(|tag| format!(" --lang {tag}")).unwrap_or_default();
            for (take, was) in lines.into_iter().filter(|it| scope.holds(&it.0.location.module)) {
                let message = format!(
                    "the game no longer asks for the recording `{was}`, since each branch of a \
                     phrase has a key of its own, such as `{}`",
                    take.key
                );
                let help = format!(
                    "`chinwag voice{option} --audio DIR` lists the files to rename or record"
                );
                let place = loader.compiler().place(&take.location);
                warnings.push(Diagnostic::warning(place, message).with_help(help));
            }
        }
        warnings
    }

    /// The subject's lines that any language shows to have moved without their files: those that
    /// `fmt` gives their old keys, and the others.
    fn moves(
        &self,
        scope: &Scope,
        loader: &Loader,
        story: &Story,
        takes: &[Take],
    ) -> (Vec<Moved>, Vec<Moved>) {
        let mut moved = Vec::new();
        for (language, manifest) in &self.found {
            match language {
                None => moved.extend(manifest.moves(story, takes)),
                Some(tag) if manifest.may_have_moves(story, takes) => {
                    let story = story.in_language(tag, &loader.languages(tag).0);
                    moved.extend(manifest.moves(&story, &takes_of(&story)));
                }
                Some(_) => {}
            }
        }
        moved.retain(|line| {
            scope.holds(&line.location.module) && (line.displaces || !self.has(&line.to))
        });
        if moved.is_empty() {
            return Default::default();
        }
        let filed = filed_in(&self.projects, self.found.iter().map(|it| &it.1));
        let mut languages = HashMap::<_, usize>::new();
        for line in &moved {
            *languages.entry(line.to.clone()).or_default() += usize::from(line.is_recorded);
        }
        moved.retain(|line| filed.followers(line) < languages[&line.to].max(1));
        moved.sort_by_key(|line| (line.is_sure, line.is_recorded));
        let mut met = HashSet::new();
        let mut lasts = Vec::from_iter(
            moved
                .into_iter()
                .rev()
                .filter(|it| met.insert((it.location.module.clone(), it.location.line))),
        );
        lasts.sort_by(|a, b| a.to.cmp(&b.to));
        lasts.into_iter().partition(|it| can_be_kept(it, &filed, loader.compiler()))
    }
}

/// The modules that a command was asked about.
struct Scope {
    prefix: String,
    member: Option<String>,
}

impl Scope {
    fn of(subject: &Subject) -> Result<Self, Failure> {
        let prefix = subject.mod_name()?.map(|name| name + ":").unwrap_or_default();
        Ok(Self { prefix, member: subject.start()? })
    }

    fn holds(&self, module: &str) -> bool {
        module.starts_with(&self.prefix) && self.member.as_ref().is_none_or(|it| it == module)
    }
}

/// The recordings that lie within some projects. A lone script has none.
pub fn filed_in<'m>(projects: &[PathBuf], manifests: impl Iterator<Item = &'m Manifest>) -> Filed {
    let folders = projects.iter().filter(|it| it.is_dir());
    Filed::of(&Vec::from_iter(folders.flat_map(|it| files_under(it)).flatten()), manifests)
}

/// For `fmt`, once the scripts are stamped. With `only_checks`, it tells what it would write.
pub fn keep_keys(
    subject: &Subject,
    loader: &mut Loader,
    only_checks: bool,
    report: &mut Report,
) -> Result<(), Failure> {
    let Some(manifests) = Manifests::of(subject, &mut report.diagnostics) else { return Ok(()) };
    // Scripts with errors have no keys. The manifests still tell of the move once they are mended.
    let Some(story) = loader.load()?.story else { return Ok(()) };
    let (takes, scope, compiler) = (takes_of(&story), Scope::of(subject)?, loader.compiler());
    let (kept, left) = manifests.moves(&scope, loader, &story, &takes);
    report.diagnostics.extend(left_behind(&left, compiler));
    let mut errors = astray(&kept, compiler);
    for (module, pins) in Pins::of(&takes, &kept, |line| manifests.has(line)) {
        let top = Location { module: module.into(), file: String::new(), line: 1 };
        let Some(place) = script_of(&top, compiler).filter(|_| scope.holds(module)) else {
            continue;
        };
        let (script, error) = (&place.file.text, errors.remove(module));
        if error.is_none() && !script.contains(RECORDED_IN) {
            continue;
        }
        let (pinned, path) = (pins.write(script), PathBuf::from(&place.file.path));
        if pinned == *script {
            continue;
        } else if only_checks {
            let cause = format!("this script has a `[#{RECORDED_IN}]` that it does not need");
            let needless =
                || Diagnostic::error(place.clone(), cause).with_help("run `chinwag fmt`");
            report.diagnostics.push(error.unwrap_or_else(needless));
        } else {
            rewrite(&place.file, &pinned)?;
        }
        if !report.files.contains(&path) {
            report.files.push(path);
        }
    }
    if !only_checks && !kept.is_empty() {
        report.afterword +=
            &format!("Kept the voice keys of {}.\n", counted(kept.len(), "moved line"));
        if kept.iter().any(|line| line.is_recorded) {
            report.afterword += "If you moved the recordings too, \
                run `chinwag voice --audio DIR` and then `chinwag fmt` again.\n";
        }
    }
    Ok(())
}

/// For `check` and `build`: warnings of the recordings that the game would no longer find.
pub fn changed_keys(
    subject: &Subject,
    loader: &Loader,
    story: &Story,
) -> Result<Vec<Diagnostic>, Failure> {
    let (mut warnings, compiler) = (Vec::new(), loader.compiler());
    if let Some(manifests) = Manifests::of(subject, &mut warnings) {
        let (scope, takes) = (Scope::of(subject)?, takes_of(story));
        let (mut kept, mut left) = manifests.moves(&scope, loader, story, &takes);
        warnings.extend(manifests.outgrown(&scope, loader, story, &takes));
        kept.retain(|line| line.is_recorded);
        left.retain(|line| line.is_recorded);
        warnings.extend(astray(&kept, compiler).into_values().map(as_warning));
        warnings.extend(left_behind(&left, compiler));
    }
    Ok(warnings)
}

/// A place that `fmt` can write in, which a foreign or compiled file is not.
fn script_of(location: &Location, compiler: &Compiler) -> Option<Place> {
    compiler.place(location).filter(|it| has_extension(Path::new(&it.file.path), "wag"))
}

/// Whether `fmt` will give a line its old keys.
pub fn can_be_kept(line: &Moved, filed: &Filed, compiler: &Compiler) -> bool {
    line.is_sure && filed.followers(line) == 0 && script_of(&line.location, compiler).is_some()
}

pub fn as_warning(diagnostic: Diagnostic) -> Diagnostic {
    Diagnostic { severity: Severity::Warning, ..diagnostic }
}

/// An error for each module with lines that `fmt` has yet to give their old keys.
pub fn astray<'m>(moved: &'m [Moved], compiler: &Compiler) -> BTreeMap<&'m str, Diagnostic> {
    let errors = firsts(moved.iter()).map(|(Moved { location, from, to, .. }, more)| {
        let message =
            format!("the game would look for this line's recordings as `{to}`, not `{from}`{more}");
        let help = "run `chinwag fmt`, which gives moved lines the keys that their recordings have; \
            if you moved those too, run `chinwag voice --audio DIR` first";
        (&*location.module, Diagnostic::error(compiler.place(location), message).with_help(help))
    });
    errors.collect()
}

/// Warnings of the lines that have new keys for good, unless somebody steps in.
pub fn left_behind(moved: &[Moved], compiler: &Compiler) -> Vec<Diagnostic> {
    let sure = firsts(moved.iter().filter(|it| it.is_sure)).map(|(line, more)| {
        let Moved { location, from, to, .. } = line;
        let message = format!("this line's voice key has changed from `{from}` to `{to}`{more}");
        let help = "move its recordings to match, and run `chinwag voice --audio DIR`";
        Diagnostic::warning(compiler.place(location), message).with_help(help)
    });
    let doubts =
        moved.iter().filter(|it| !it.is_sure).map(|Moved { location, from, to, .. }| {
            let message =
                format!("this line has no recording, but may be the one recorded as `{from}`");
            let remedy = match from.id == to.id && script_of(location, compiler).is_some() {
                true => format!("add `{}`", pin(&from.folder)),
                false => format!("rename its files to begin `{to}`"),
            };
            let help =
                format!("if it is, {remedy}; if not, `chinwag voice -o DIR` hands it out as new");
            Diagnostic::warning(compiler.place(location), message).with_help(help)
        });
    sure.chain(doubts).collect()
}

/// The first of each module's lines, with words that count the others.
fn firsts<'m>(moved: impl Iterator<Item = &'m Moved>) -> impl Iterator<Item = (&'m Moved, String)> {
    let mut modules = BTreeMap::<_, (&Moved, BTreeSet<_>)>::new();
    for line in moved {
        let (first, lines) =
            modules.entry(&line.location.module).or_insert((line, BTreeSet::new()));
        lines.insert(line.location.line);
        *first = if line.location.line < first.location.line { line } else { *first };
    }
    modules.into_values().map(|(first, lines)| match lines.len() - 1 {
        0 => (first, String::new()),
        more => (first, format!(", and likewise for {} here", counted(more, "more line"))),
    })
}
