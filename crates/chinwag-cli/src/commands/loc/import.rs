use std::path::PathBuf;

use chinwag_loc::{Imported, Side, po};
use chinwag_project::files::{Target, Turn};
use chinwag_syntax::Diagnostic;

use super::project::TranslatedProject;
use super::{language_tag, status};
use crate::commands::{Subject, attributes};
use crate::report::{Failure, ReportArgs};

/// Check a translator's file, and take it into the project
#[derive(clap::Args)]
#[command(allow_missing_positional = true)]
pub struct Args {
    #[command(flatten)]
    subject: Subject,

    /// A .po, .xlf, .xliff, .csv, .tsv, .txt or .xlsx file
    file: PathBuf,

    /// The language of the translations, such as de or pt-BR
    #[arg(long, value_name = "LANG", value_parser = language_tag)]
    lang: String,

    /// Where two translations clash, the one to use [default: keep both, and ask]
    #[arg(long, value_name = "SIDE")]
    prefer: Option<Prefer>,

    #[command(flatten)]
    report: ReportArgs,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Prefer {
    File,
    Project,
}

pub fn run(args: Args) -> Result<(), Failure> {
    args.report.run(|report| {
        let project = TranslatedProject::open(&args.subject)?;
        let file = project.read(&args.file, &args.lang)?;
        if file.entries.is_empty() {
            return Err(Failure::about(&args.file, "this file holds no rows to import"));
        }
        for tab in &file.other_tabs {
            let cause = format!("its tab `{tab}` is left out: it has no `id` and `translation`");
            let message = format!("{}: {cause}", args.file.display());
            report.diagnostics.push(Diagnostic::warning(None, message));
        }
        let _turn = Turn::take(&args.subject.project())?;
        let mut target = Target::look(&project.file_of(&args.lang))?;
        let mut catalogue = project.catalogue(&args.lang)?;
        let others = project.languages().into_iter().filter(|(_, path)| path != target.path());
        let others = others.filter_map(|(language, _)| project.catalogue(&language).ok());
        report.diagnostics.extend(catalogue.date_bare_rows(&file, others));
        // From here on, an entry with a place is one of the file's.
        catalogue.entries.iter_mut().for_each(|entry| entry.place = None);
        let prefer = args.prefer.map(|prefer| match prefer {
            Prefer::File => Side::File,
            Prefer::Project => Side::Project,
        });
        let Imported { added, changed, clashes, diagnostics } =
            project.template.import(&mut catalogue, file, prefer);
        report.diagnostics.extend(diagnostics);
        // A stale translation may well name what is gone, or be unfinished. It is not played.
        let rows = catalogue.entries.iter().filter(|it| it.place.is_some() && !it.is_stale);
        report.diagnostics.extend(project.check(&args.lang, rows));
        if report.diagnostics.iter().any(Diagnostic::is_error) {
            report.afterword = "Nothing was imported.".into();
            return Err(Failure::default());
        }

        let own_file = project.file_of(&args.lang);
        target.write(po::write(&catalogue))?;
        report.fields.insert("added".into(), added.into());
        report.fields.insert("changed".into(), changed.into());
        report.fields.insert("clashes".into(), clashes.into());
        let (path, tally) = (own_file.display().to_string(), status::tally(&catalogue));
        report.files.push(own_file);
        attributes::supply(&args.subject.project(), &[], report);
        Ok(format!("Imported {added} new and {changed} changed. {path}: {tally}."))
    })
}
