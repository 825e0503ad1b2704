use std::path::Path;

use chinwag_compiler::Formatted;
use chinwag_project::files::rewrite;
use chinwag_project::stored_ids;
use chinwag_reorganise::settle_layouts;
use chinwag_syntax::{Diagnostic, Place, Source};

use super::Subject;
use crate::report::{Failure, ReportArgs, counted, gather};

/// Lay out scripts, and stamp an id on each line that needs one
#[derive(clap::Args)]
#[command(after_help = "\
A stamped line can be reworded or moved, and saves still find it.
A pasted copy of one gets a stamp of its own.

Examples:
  chinwag fmt my-story
  chinwag fmt my-story --check
  chinwag fmt dragons --game game.wagc")]
pub struct Args {
    #[command(flatten)]
    subject: Subject,

    /// Write nothing, and fail if a file would change
    #[arg(long)]
    check: bool,

    #[command(flatten)]
    report: ReportArgs,
}

pub fn run(args: Args) -> Result<(), Failure> {
    args.report.run(|report| {
        let mut loader = args.subject.loader(Vec::new());
        loader.load()?;
        let (mod_name, member) = (args.subject.mod_name()?, args.subject.member());
        let Formatted { scripts, doubts } = loader.compiler().format_project(
            mod_name.as_deref(),
            member.as_ref().map(|member| &*member.module),
            &|| stored_ids(&args.subject.project()),
        );
        report.diagnostics.extend(doubts);
        if scripts.iter().all(|(source, _)| source.origin.is_some()) {
            let failure = Failure::about(&args.subject.path.path, "only .wag scripts are laid out");
            return Err(failure.with_help("`chinwag import` turns a foreign file into one"));
        }
        let total = counted(scripts.len(), "script");
        gather(scripts.into_iter().map(|(source, laid_out)| {
            let (path, laid_out) = (Path::new(&source.file.path), laid_out.map_err(Failure)?);
            if laid_out == source.file.text {
                return Ok(());
            }
            if args.check {
                report.diagnostics.push(first_change(&source, &laid_out));
            } else {
                rewrite(&source.file, &laid_out)?;
            }
            report.files.push(path.to_owned());
            Ok(())
        }))?;
        super::voice::keep_keys(&args.subject, &mut loader, args.check, report)?;
        let (changed, project) = (report.files.len(), args.subject.project());
        if !args.check && project.is_dir() {
            let mod_name = args.subject.mod_name()?;
            report.files.extend(settle_layouts(&project, loader.compiler(), mod_name.as_deref())?);
        }
        let layouts = report.files.len() - changed;
        if !args.check {
            super::attributes::supply(&project, loader.files(), report);
        }
        Ok(match (changed, layouts) {
            (0, 0) => format!("Nothing to change in {total}."),
            (_, 0) => format!("Changed {changed} of {total}."),
            (_, more) => format!("Changed {changed} of {total}, and {}.", counted(more, "layout")),
        })
    })
}

fn first_change(source: &Source, laid_out: &str) -> Diagnostic {
    let pairs = source.file.text.bytes().zip(laid_out.bytes());
    let same = pairs.take_while(|(old, new)| old == new).count();
    let place = Place::at_line(&source.file, source.file.line_of(same as u32));
    Diagnostic::error(place, "this script is not laid out and stamped, starting here")
        .with_help("run `chinwag fmt` without `--check`")
}
