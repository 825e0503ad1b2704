use std::path::PathBuf;

use chinwag_loc::{Format, pseudo};
use chinwag_project::files::{Target, Turn, identity};
use chinwag_syntax::Diagnostic;

use super::project::Project;
use super::{format_of, language_tag, status};
use crate::commands::Subject;
use crate::report::{Failure, ReportArgs, counted};

/// Write a file for a translator, or bring one up to date
#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    subject: Subject,

    /// The language to translate into, such as de or pt-BR
    #[arg(long, value_name = "LANG", value_parser = language_tag)]
    lang: String,

    /// A .po, .xlf, .xliff, .csv, .tsv, .txt or .xlsx file [default: the project's locales/LANG.po]
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,

    #[command(flatten)]
    report: ReportArgs,
}

pub fn run(args: Args) -> Result<(), Failure> {
    args.report.run(|report| {
        let project = Project::open(&args.subject)?;
        let _turn = Turn::take(&args.subject.project())?;
        let own_file = project.file_of(&args.lang);
        let output = args.output.as_ref().unwrap_or(&own_file);
        let format = format_of(output)?;
        let mut target = Target::look(output)?;
        let about_language = project.check(&args.lang, std::iter::empty());
        if about_language.iter().any(Diagnostic::is_error) {
            return Err(Failure(about_language));
        }

        let mut catalogue = project.catalogue(&args.lang)?;
        if pseudo::is_pseudo(&args.lang) {
            for entry in &mut catalogue.entries {
                entry.translation = pseudo::translate(&entry.source);
                (entry.is_stale, entry.old_source) = (false, None);
            }
        }
        if identity(output) != identity(&own_file) {
            let folder = output.parent().map(identity);
            if format == Format::Po && folder == Some(identity(&project.locales)) {
                let cause = format!("this language is kept in {}", own_file.display());
                return Err(Failure::about(output, cause).with_help("leave out `-o`"));
            }
            let file = project.read_if_there(output, &args.lang).map_err(|mut failure| {
                let cause = "this is left as it is, as it may hold work that would be lost";
                failure.0.extend(Failure::about(output, cause).0);
                failure.with_help("give `-o` another name")
            })?;
            let file = file.unwrap_or_default();
            if let Some(tab) = file.other_tabs.first() {
                let cause = format!("its tab `{tab}` would be lost");
                return Err(Failure::about(output, cause).with_help("give `-o` another name"));
            }
            let unimported;
            (catalogue, unimported) = project.template.export(catalogue, file);
            if unimported > 0 {
                let (path, count) = (output.display(), counted(unimported, "translation"));
                let cause = format!("{path} keeps {count} that the project does not have");
                let help =
                    "`chinwag loc import` takes them in; or, delete the file to start afresh";
                report.diagnostics.push(Diagnostic::warning(None, cause).with_help(help));
            }
        }
        let bytes = format.write(&catalogue, &project.source_language);
        target.write(bytes.map_err(|cause| Failure::about(output, cause))?)?;
        report.files.push(output.clone());
        Ok(format!("Wrote {}: {}.", output.display(), status::tally(&catalogue)))
    })
}
