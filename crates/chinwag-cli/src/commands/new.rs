use std::fs;
use std::io::ErrorKind;
use std::path::PathBuf;

use chinwag_project::SETTINGS_FILE;
use chinwag_project::files::Target;

use super::attributes;
use crate::report::{Failure, ReportArgs};

const STARTER: [(&str, &str); 5] = [
    (attributes::FILE, attributes::ROWS),
    (SETTINGS_FILE, include_str!("../../starter/chinwag.toml")),
    ("bakery.wag", include_str!("../../starter/bakery.wag")),
    ("topics/weather.wag", include_str!("../../starter/topics/weather.wag")),
    ("tests/bun.wagtest", include_str!("../../starter/tests/bun.wagtest")),
];

/// Start a small project to play and change
#[derive(clap::Args)]
pub struct Args {
    /// A folder that is new or empty
    #[arg(value_name = "DIR")]
    folder: PathBuf,

    #[command(flatten)]
    report: ReportArgs,
}

pub fn run(args: Args) -> Result<(), Failure> {
    let folder = &args.folder;
    args.report.run(|report| {
        match fs::read_dir(folder).map(|mut entries| entries.next().is_none()) {
            Ok(true) => {}
            Ok(false) => {
                let help = "give the name of a new folder";
                return Err(Failure::about(folder, "this folder is not empty").with_help(help));
            }
            Err(cause) if cause.kind() == ErrorKind::NotFound => {}
            Err(cause) => return Err(Failure::unreadable(folder, &cause)),
        }
        for (name, text) in STARTER {
            let path = folder.join(name);
            Target::vacant(&path)?.write(text)?;
            report.files.push(path);
        }
        let name = folder.to_string_lossy();
        let word = shlex::try_quote(&name).unwrap_or_default();
        Ok(format!("Made {name}. Try `chinwag play {word}` or `chinwag edit {word}`."))
    })
}
