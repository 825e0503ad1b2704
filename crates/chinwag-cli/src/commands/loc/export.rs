use std::path::{Path, PathBuf};

use chinwag_loc::{Format, LARGEST_FILE, po, pseudo};
use chinwag_project::files::{Target, Turn, has_extension, identity, path_text, read_file};
use chinwag_syntax::Diagnostic;

use super::project::TranslatedProject;
use super::{format_of, language_tag, status};
use crate::commands::{Subject, attributes};
use crate::report::{Failure, ReportArgs, counted};

/// Write a file for a translator, or bring one up to date
#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    subject: Subject,

    /// The language to translate into, such as de or pt-BR; a .pot file needs none
    #[arg(long, value_name = "LANG", value_parser = language_tag, required_unless_present = "output")]
    lang: Option<String>,

    /// A .po, .pot, .xlf, .xliff, .csv, .tsv, .txt or .xlsx file [default: the project's locales/LANG.po]
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,

    #[command(flatten)]
    report: ReportArgs,
}

pub fn run(args: Args) -> Result<(), Failure> {
    args.report.run(|report| {
        let project = TranslatedProject::open(&args.subject)?;
        let _turn = Turn::take(&args.subject.project())?;
        report.diagnostics.extend(project.untranslatable());
        if let Some(output) = args.output.as_ref().filter(|path| has_extension(path, "pot")) {
            write_template(&project, output)?;
            report.files.push(output.clone());
            let texts = counted(project.template.entries.len(), "text");
            return Ok(format!("Wrote {}: {texts}.", output.display()));
        }
        let language = args.lang.as_ref().ok_or_else(|| {
            Failure::new("only a .pot file is for no language").with_help("add `--lang LANG`")
        })?;
        let own_file = project.file_of(language);
        let output = args.output.as_ref().unwrap_or(&own_file);
        let format = format_of(output)?;
        let mut target = Target::look(output)?;
        let mut own_target = Target::look(&own_file)?;
        let about_language = project.check(language, std::iter::empty());
        if about_language.iter().any(Diagnostic::is_error) {
            return Err(Failure(about_language));
        }

        let mut catalogue = project.catalogue(language)?;
        if pseudo::is_pseudo(language) {
            for entry in &mut catalogue.entries {
                entry.translation = pseudo::translate(&entry.source);
                (entry.is_stale, entry.old_source) = (false, None);
            }
        }
        let mut record = None;
        if identity(output) != identity(&own_file) {
            let folder = output.parent().map(identity);
            if format == Format::Po && folder == Some(identity(&project.locales)) {
                let cause = format!("this language is kept in {}", own_file.display());
                return Err(Failure::about(output, cause).with_help("leave out `-o`"));
            }
            let file = project.read_if_there(output, language).map_err(|mut failure| {
                let cause = "this is left as it is, as it may hold work that would be lost";
                failure.0.extend(Failure::about(output, cause).0);
                failure.with_help("give `-o` another name")
            })?;
            let file = file.unwrap_or_default();
            if let Some(tab) = file.other_tabs.first() {
                let cause = format!("its tab `{tab}` would be lost");
                return Err(Failure::about(output, cause).with_help("give `-o` another name"));
            }
            record = (!pseudo::is_pseudo(language)).then(|| po::write(&catalogue));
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
        // The project notes what was sent, for when a file comes back with columns deleted.
        match record.map(|record| own_target.write(record)) {
            Some(Ok(_)) => report.files.push(own_file.clone()),
            Some(Err(failure)) => report.diagnostics.extend(failure.0.into_iter().map(|error| {
                let help = "the project has no note of this export, so keep the file's `source` and `revision`";
                Diagnostic::warning(error.place, error.message).with_help(help)
            })),
            None => {}
        }
        attributes::supply(&args.subject.project(), &[], report);
        Ok(format!("Wrote {}: {}.", output.display(), status::tally(&catalogue)))
    })
}

/// A template holds no work, so one that does is not written over.
fn write_template(project: &TranslatedProject, output: &Path) -> Result<(), Failure> {
    let mut target = Target::look(output)?;
    if output.exists() {
        let old = Format::Po.read(path_text(output)?, &read_file(output, LARGEST_FILE)?);
        let old = old.map_err(Failure)?;
        let mut entries = old.entries.iter().chain(&old.retired);
        if entries.any(|entry| !entry.translation.is_empty() || !entry.comments.is_empty()) {
            let cause = "this holds translations or remarks, which a template would lose";
            return Err(
                Failure::about(output, cause).with_help("import it, or give `-o` another name")
            );
        }
    }
    target.write(po::write(&project.template.blank())).map(drop)
}
