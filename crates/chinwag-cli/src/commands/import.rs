use std::collections::HashSet;
use std::path::{Path, PathBuf};

use chinwag::Story;
use chinwag_compiler::{Compiler, Input};
use chinwag_loc::{Format, po};
use chinwag_project::files::{Target, identity, path_within};
use chinwag_project::{Member, Reader, SCRIPT, SETTINGS_FILE, statements_in, table_of_talks};
use chinwag_syntax::{Diagnostic, quote};
use chinwag_verify::talks_at;

use super::ImportArgs;
use crate::report::{Failure, ReportArgs, counted, gather};

/// Turn ink, Yarn Spinner, Yack, Adonthell, Strife, DialogTree and MonoGame files into a project
#[derive(clap::Args)]
#[command(after_help = "\
Files that share variables should be imported together. Those that they refer to come along.

Examples:
  chinwag import main.ink -o my-story
  chinwag import ferry.yack inn.yack -o my-story
  chinwag import old-dialogues -o my-story --force")]
pub struct Args {
    /// Foreign files, or folders of them
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,

    /// The folder to write the scripts into
    #[arg(short, long, value_name = "DIR")]
    output: PathBuf,

    /// Overwrite files that are already there
    #[arg(long)]
    force: bool,

    #[command(flatten)]
    import: ImportArgs,

    #[command(flatten)]
    report: ReportArgs,
}

pub fn run(args: Args) -> Result<(), Failure> {
    args.report.run(|report| {
        let mut reader = Reader::default();
        let paths = gather(args.files.iter().map(|path| reader.foreign_files(path)))?.concat();
        reader.options = args.import.options();
        let imported = reader.foreign(&paths, &args.files)?;
        let inputs: HashSet<_> = reader.files.iter().map(|path| identity(path)).collect();
        report.diagnostics = reader.warnings;

        let scripts = counted(imported.sources.len(), "script");
        let mut compiler = Compiler::default();
        let build = compiler.build(Input::Sources(imported.sources, imported.settings), Vec::new());
        let Some(story) = build.story else { return Err(Failure(build.diagnostics)) };
        report.diagnostics.extend(build.diagnostics);
        let stamped = gather(compiler.format(None).into_iter().map(|(source, laid_out)| {
            Ok((format!("{}.{SCRIPT}", source.module), laid_out.map_err(Failure)?))
        }))?;

        let (mut files, talks) =
            (imported.files, talks_at(&story, imported.talks.iter().map(String::as_str)));
        let (scripts_there, _) = Reader::default().readable_scripts(&args.output);
        let has_others = scripts_there.iter().any(|it| !is_among(&story, &it.module));
        if has_others && args.output.join(SETTINGS_FILE).exists() {
            files.retain(|file| file.0 != SETTINGS_FILE);
        }
        report.diagnostics.extend(add_talks(
            &talks,
            &imported.stated,
            has_others,
            &args.output,
            &mut files,
        ));
        let outputs = gather(stamped.into_iter().chain(files).map(|(name, text)| {
            let path = path_within(&args.output, &name)?;
            if inputs.contains(&identity(&path)) {
                let cause = "the import reads this file, so it will not overwrite it";
                return Err(Failure::about(&path, cause).with_help("give `-o` another folder"));
            }
            let help = "give `-o` another folder, or add `--force` to overwrite it";
            let vacant = || Target::vacant(&path).map_err(|failure| failure.with_help(help));
            let target = if args.force { Target::look(&path) } else { vacant() }?;
            let is_shared = has_others && name.ends_with(".po") && !target.seen().is_empty();
            let text = if is_shared { beside_others(&target, &text, &story)? } else { text };
            Ok((target, text))
        }))?;
        for (mut target, text) in outputs {
            target.write(text)?;
            report.files.push(target.path().to_owned());
        }
        Ok(format!("Wrote {scripts} to {}.", args.output.display()))
    })
}

fn is_among(imported: &Story, module: &str) -> bool {
    imported.linked().find_instance(module).is_some()
}

/// A language's file with the imported modules' translations replaced, and all else as it was.
fn beside_others(target: &Target, imported: &str, story: &Story) -> Result<String, Failure> {
    let read = |bytes| Format::Po.read(&target.path().to_string_lossy(), bytes).map_err(Failure);
    let (mut catalogue, new) = (read(target.seen())?, read(imported.as_bytes())?);
    let is_replaced = |key: &str| key.rsplit_once('@').is_some_and(|it| is_among(story, it.0));
    catalogue
        .entries
        .retain(|it| !is_replaced(&it.key) && (it.holds_work() || it.key.contains('@')));
    let kept = HashSet::<String>::from_iter(catalogue.entries.iter().map(|it| it.key.clone()));
    catalogue.entries.extend(new.entries.into_iter().filter(|it| !kept.contains(&it.key)));
    Ok(po::write(&catalogue))
}

/// Puts the talks in the settings. A folder that has settings or scripts of its own, or lies within
/// a project, has talks that are not known here, so it gets a warning instead.
fn add_talks(
    talks: &[String],
    others: &[(&str, &str)],
    has_others: bool,
    folder: &Path,
    files: &mut Vec<(String, String)>,
) -> Option<Diagnostic> {
    // Settings in a project's subfolder would cut its scripts off from that project.
    let member = Member::at(&folder.join("_"));
    match files.iter_mut().find(|file| file.0 == SETTINGS_FILE) {
        _ if talks.is_empty() || has_others => {}
        Some(settings) => {
            settings.1 += &format!("\n{}", table_of_talks(talks, others));
            return None;
        }
        None if member.is_none() => {
            files.push((SETTINGS_FILE.into(), table_of_talks(talks, others)));
            return None;
        }
        None => {}
    }
    let project = member.as_ref().map_or(folder, |it| &it.project);
    let prefix = member.as_ref().and_then(|it| it.module.strip_suffix('_')).unwrap_or_default();
    let (path, stated) = (project.join(SETTINGS_FILE), statements_in(project).unwrap_or_default());
    let is_stated = |talk: &String| stated.iter().any(|it| it.key == "talk" && it.text == *talk);
    let talks = talks.iter().map(|talk| format!("{prefix}{talk}"));
    let missing = Vec::from_iter(talks.filter(|talk| !is_stated(talk)).map(|it| quote(&it)));
    let message = format!("{} does not say where the imported talks start", path.display());
    let help =
        format!("for `verify`, add these to `talk` under `[verify]`: {}", missing.join(", "));
    (!missing.is_empty()).then(|| Diagnostic::warning(None, message).with_help(help))
}
