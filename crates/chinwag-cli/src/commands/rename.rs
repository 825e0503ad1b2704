//! `rename` and `move`.

use std::collections::{HashMap, HashSet};
use std::path::{MAIN_SEPARATOR, Path, PathBuf};

use chinwag_compiler::{Settings, Symbol};
use chinwag_ide::language::{Renaming, move_symbol, noun_of, rename_symbol, symbols_named};
use chinwag_ide::{Game, Workspace};
use chinwag_project::files::{Step, Turn, all_or_nothing, has_extension};
use chinwag_project::{Reader, SCRIPT, host_uses, mod_name, project_for, statements_in};
use chinwag_reorganise::{folder_of, plan_on_disk};
use chinwag_syntax::{Diagnostic, Source};
use serde_json::json;

use crate::report::{Failure, Report, ReportArgs, counted};

/// Rename a module, section, variable, character, variant or id, everywhere in a project
#[derive(clap::Args)]
#[command(after_help = "\
Tests, settings, translations, recordings and layouts follow, and old saves still play.

Examples:
  chinwag rename my-story bakery town/bakery
  chinwag rename my-story bakery.counter till --dry-run
  chinwag rename my-story Baker Nell --audio ../audio")]
pub struct RenameArgs {
    /// A project folder, or a .wag script
    path: PathBuf,

    /// Such as inn, inn.hub, inn.asked, gold, Nell, Mood.calm or inn@hello
    old: String,

    /// The new name, which needs no module or enum before it
    new: String,

    #[command(flatten)]
    options: Options,
}

/// Move a section, a variable or a pool to another module, and mend every reference
#[derive(clap::Args)]
#[command(after_help = "\
Tests, settings, translations, recordings and layouts follow, and old saves still play.

Examples:
  chinwag move my-story inn.cellar rooms/cellar
  chinwag move my-story inn.asked town --dry-run")]
pub struct MoveArgs {
    /// A project folder
    path: PathBuf,

    /// Such as inn.cellar, inn.asked or gold
    name: String,

    /// The module that gets it, which is made if need be
    module: String,

    #[command(flatten)]
    options: Options,
}

#[derive(clap::Args)]
struct Options {
    /// Say what would change, and change nothing
    #[arg(long)]
    dry_run: bool,

    /// What is meant, if several things have the name: module, section, variable, character…
    #[arg(long, value_name = "KIND")]
    kind: Option<String>,

    /// A folder of recordings that lies outside the project (repeatable)
    #[arg(long, value_name = "DIR")]
    audio: Vec<PathBuf>,

    /// Treat PATH as a mod of this game, which may be source or a compiled .wagc
    #[arg(long, value_name = "GAME")]
    game: Option<PathBuf>,

    #[command(flatten)]
    report: ReportArgs,
}

pub fn rename(RenameArgs { path, old, new, options }: RenameArgs) -> Result<(), Failure> {
    options.run(&path, &old, |workspace, symbol| {
        rename_symbol(workspace, symbol, own_name(symbol, &new)?)
    })
}

/// A new name, without the module or enum that may have been written before it.
fn own_name<'n>(symbol: &Symbol, new: &'n str) -> Result<&'n str, String> {
    let owner = match symbol {
        Symbol::Module(_) => return Ok(module_name(new)),
        Symbol::Declared { module: Some(owner), .. }
        | Symbol::Statement { module: owner, .. }
        | Symbol::Variant { of: owner, .. } => owner.rsplit(':').next(),
        _ => return Ok(new),
    };
    match new.rsplit_once(['.', '@']) {
        None => Ok(new),
        Some((lead, name)) if lead.is_empty() || Some(lead) == owner => Ok(name),
        Some(_) => Err(format!(
            "`{new}` is in another place; `chinwag move` takes a section or variable there"
        )),
    }
}

fn module_name(typed: &str) -> &str {
    typed.strip_suffix(".wag").unwrap_or(typed)
}

pub fn relocate(MoveArgs { path, name, module, options }: MoveArgs) -> Result<(), Failure> {
    options.run(&path, &name, |workspace, symbol| match project_for(&path).is_dir() {
        true => move_symbol(workspace, symbol, module_name(&module)),
        false => Err("a script that is in no project has no other module: give its folder".into()),
    })
}

fn scripts(reader: &mut Reader, project: &Path) -> Result<Vec<Source>, Failure> {
    reader.read(project)?;
    let (sources, Failure(unread)) = reader.readable_scripts(project);
    if !project.is_dir() && !has_extension(project, SCRIPT) || sources.is_empty() {
        Err(Failure::about(project, "only .wag scripts can be changed"))
    } else if unread.is_empty() {
        Ok(sources)
    } else {
        Err(Failure(unread))
    }
}

impl Options {
    fn run(
        &self,
        path: &Path,
        name: &str,
        change: impl FnOnce(&Workspace, &Symbol) -> Result<Renaming, String>,
    ) -> Result<(), Failure> {
        self.report.run(|report| {
            let project = project_for(path);
            let _turn = (!self.dry_run).then(|| Turn::take(&project)).transpose()?;
            let mut reader = self.reader(&project);
            let sources = scripts(&mut reader, &project)?;
            let workspace = self.open(&project, &mut reader, &sources)?;
            let renaming =
                change(&workspace, &self.subject(&workspace, name)?).map_err(Failure::new)?;
            if !project.is_dir() && renaming.moved_file.is_some() {
                return Err(Failure::about(path, "this script is in no project")
                    .with_help("give its folder"));
            }
            let plan = plan_on_disk(&project, &self.audio, &workspace, &renaming)?;
            // A script that has changed meanwhile may have gained a mention.
            let texts = |sources: &[Source]| {
                Vec::from_iter(
                    sources.iter().map(|it| (it.file.path.clone(), it.file.text.clone())),
                )
            };
            if texts(&sources) != texts(&scripts(&mut self.reader(&project), &project)?) {
                let failure = Failure::about(path, "a script was changed while the command ran");
                return Err(failure.with_help("run the command again"));
            }
            let steps = plan.steps(folder_of(&project));
            if self.dry_run {
                steps.iter().try_for_each(Step::check)?
            } else {
                all_or_nothing(&steps)?
            }
            report
                .diagnostics
                .extend(plan.notices.into_iter().map(|it| Diagnostic::warning(None, it)));
            Ok(self.describe(steps, report))
        })
    }

    fn reader(&self, project: &Path) -> Reader {
        Reader::apart_from([project].into_iter().chain(self.game.as_deref()))
    }

    fn open(
        &self,
        project: &Path,
        reader: &mut Reader,
        sources: &[Source],
    ) -> Result<Workspace, Failure> {
        let game = self.game.as_ref().map(|game| {
            Ok::<_, Failure>(Game { mod_name: mod_name(project)?, input: reader.read(game)? })
        });
        let (game, folder) = (game.transpose()?, folder_of(project));
        let settings =
            if project.is_dir() { reader.settings(project)? } else { Settings::default() };
        let inner = |source: &Source| {
            let path = Path::new(&source.file.path);
            let inner = path
                .strip_prefix(folder.strip_prefix(".").unwrap_or(folder))
                .or(path.strip_prefix(folder));
            inner.unwrap_or(path).to_string_lossy().replace(MAIN_SEPARATOR, "/")
        };
        let files = sources.iter().map(|it| (inner(it), it.file.text.clone()));
        let workspace = Workspace::over(game, files, settings, host_uses(&statements_in(project)?));
        let mut errors =
            Vec::from_iter(workspace.diagnostics().iter().filter(|it| it.is_error()).cloned());
        let on_disk: HashMap<_, _> = sources.iter().map(|it| (inner(it), &it.file)).collect();
        for place in errors.iter_mut().filter_map(|it| it.place.as_mut()) {
            place.file = on_disk.get(&place.file.path).map_or(&place.file, |it| it).clone();
        }
        if errors.is_empty() { Ok(workspace) } else { Err(Failure(errors)) }
    }

    fn subject(&self, workspace: &Workspace, name: &str) -> Result<Symbol, Failure> {
        let mut found = symbols_named(workspace, name);
        found.retain(|it| {
            self.kind.as_ref().is_none_or(|kind| kind.eq_ignore_ascii_case(noun_of(it)))
        });
        let nouns = Vec::from_iter(found.iter().map(noun_of)).join(", ");
        match found.len() {
            1 => Ok(found.remove(0)),
            0 => Err(Failure::new(format!(
                "{} in the project is called `{name}`",
                self.kind.as_ref().map_or("nothing".into(), |kind| format!("no {kind}"))
            ))
            .with_help("write a name like inn, inn.hub, gold, Nell, Mood.calm or inn@hello")),
            _ => Err(Failure::new(format!("several things are called `{name}`: {nouns}"))
                .with_help("put its module in front, as in inn.hub, or say which with `--kind`")),
        }
    }

    fn describe(&self, steps: Vec<Step>, report: &mut Report) -> String {
        let (mut moved, mut left) = (Vec::new(), HashSet::new());
        for step in steps {
            match step {
                Step::Write { path, old, .. } => {
                    let verb = if old.is_some() { "change" } else { "make  " };
                    report.afterword += &format!("{verb} {}\n", path.display());
                    report.files.push(path);
                }
                Step::Delete { path, .. } => {
                    report.afterword += &format!("delete {}\n", path.display());
                    report.files.push(path);
                }
                Step::Move { from, to } => {
                    report.afterword += &format!("move   {} to {}\n", from.display(), to.display());
                    moved.push(json!({"from": from.to_string_lossy(), "to": to.to_string_lossy()}));
                    left.insert(from);
                    report.files.push(to);
                }
            }
        }
        report.files.retain(|it| !left.contains(it));
        report.fields.insert("moved".into(), moved.into());
        let verb = if self.dry_run { "Would change" } else { "Changed" };
        format!("{verb} {}.", counted(report.files.len(), "file"))
    }
}
