//! The folder of actors' scripts, in which people also write.

use std::path::{Path, PathBuf};

use chinwag_project::files::{Kind, Target, path_text, path_within, unused_name};
use chinwag_syntax::Diagnostic;
use chinwag_voice::{Printed, Script};

use crate::report::{Failure, Report};

const PAGE: Kind =
    Kind { noun: "a recording script", extension: "html", recognises: Printed::is_page };
/// Where a workbook is kept if its successor cannot hold all that it did.
const EARLIER: &str = "earlier";

/// One actor's files, ready to be written.
pub struct Files {
    outputs: Vec<(Target, Vec<u8>)>,
    /// The name to copy the old workbook to, and its bytes.
    earlier: Option<(PathBuf, Vec<u8>)>,
}

impl Files {
    pub fn of(script: &Script, folder: &Path, language: &str) -> Result<Self, Failure> {
        let name = |extension: &str| format!("{}.{extension}", script.stem);
        let path = |extension: &str| path_within(folder, &name(extension));
        let (book, sheet) = (Target::look(&path("xlsx")?)?, Target::look(&path("csv")?)?);
        let page = Target::of_kind(&path("html")?, &PAGE)?;
        let printed = Printed::of(page.seen());
        let xlsx = script.xlsx(path_text(book.path())?, book.seen(), &printed)?;
        let csv = script.csv(path_text(sheet.path())?, sheet.seen(), &printed)?;
        let earlier = (xlsx.leaves_something)
            .then(|| (folder.join(EARLIER).join(name("xlsx")), book.seen().to_vec()));
        // The page goes last: until both sheets are new, it must tell what they were.
        let outputs = vec![(book, xlsx.bytes), (sheet, csv), (page, script.page(language).into())];
        Ok(Self { outputs, earlier })
    }

    pub fn write(self, report: &mut Report) -> Result<(), Failure> {
        if let Some((path, bytes)) = self.earlier {
            let path = unused_name(&path);
            Target::vacant(&path)?.write(bytes)?;
            let book = self.outputs[0].0.path().display();
            let cause = "its cells and comments are kept, but no colours, formulas or pictures";
            let warning = Diagnostic::warning(None, format!("{book}: {cause}"));
            let help = format!("the workbook as it was is in {}", path.display());
            report.diagnostics.push(warning.with_help(help));
            report.files.push(path);
        }
        for (mut target, bytes) in self.outputs {
            target.write(bytes)?;
            report.files.push(target.path().to_owned());
        }
        Ok(())
    }
}
