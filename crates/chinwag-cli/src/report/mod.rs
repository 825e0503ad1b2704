//! Telling the user, or a program, what happened.

mod draw;
mod summary;

use std::borrow::Cow;
use std::fmt::Display;
use std::io::{self, Write};
use std::path::Path;

use chinwag_syntax::Diagnostic;

pub use draw::draw;
pub use summary::{Report, ReportArgs};

/// Why a command stopped: the messages that have yet to be shown. The exit status is 1.
#[derive(Debug, Default)]
pub struct Failure(pub Vec<Diagnostic>);

impl Failure {
    pub fn new(message: impl Into<String>) -> Self {
        Diagnostic::error(None, message).into()
    }

    /// An error about a file or folder as a whole.
    pub fn about(path: &Path, cause: impl Display) -> Self {
        Self::new(format!("{}: {cause}", path.display()))
    }

    pub fn unreadable(path: &Path, cause: &io::Error) -> Self {
        match cause.kind() {
            io::ErrorKind::NotFound => Self::about(path, "there is no such file or folder"),
            _ => Self::about(path, format!("this cannot be read: {cause}")),
        }
    }

    pub fn with_help(mut self, help: impl Into<String>) -> Self {
        if let Some(last) = self.0.last_mut() {
            last.help = Some(help.into());
        }
        self
    }
}

impl From<Diagnostic> for Failure {
    fn from(diagnostic: Diagnostic) -> Self {
        Self(vec![diagnostic])
    }
}

impl From<chinwag::Error> for Failure {
    fn from(error: chinwag::Error) -> Self {
        Self::new(error.to_string())
    }
}

/// Every value, or else every failure, so that one run shows all that is wrong.
pub fn gather<T>(results: impl IntoIterator<Item = Result<T, Failure>>) -> Result<Vec<T>, Failure> {
    let (mut values, mut errors) = (Vec::new(), Vec::new());
    for result in results {
        match result {
            Ok(value) => values.push(value),
            Err(failure) => errors.extend(failure.0),
        }
    }
    if errors.is_empty() { Ok(values) } else { Err(Failure(errors)) }
}

/// Draws messages on standard error, in colour if that is a terminal.
pub fn show(diagnostics: &[Diagnostic]) {
    let mut out = anstream::stderr();
    let in_colour = out.current_choice() != anstream::ColorChoice::Never;
    // With standard error gone, there is nowhere left to complain.
    _ = out.write_all(draw(diagnostics, in_colour).as_bytes());
}

/// Writes to standard output.
pub fn print(bytes: impl AsRef<[u8]>) -> Result<(), Failure> {
    let mut out = io::stdout().lock();
    piped(out.write_all(bytes.as_ref()).and_then(|()| out.flush()))
}

/// The result of using the standard streams. A reader that has left early is no failure.
pub fn piped(result: io::Result<()>) -> Result<(), Failure> {
    match result {
        Err(cause) if cause.kind() != io::ErrorKind::BrokenPipe => {
            Err(Failure::new(format!("standard input or output failed: {cause}")))
        }
        _ => Ok(()),
    }
}

/// Text that a terminal will show and not obey: control characters but tabs are spelled out.
pub fn printable(text: &str) -> Cow<'_, str> {
    let is_obeyed = |letter: char| letter.is_control() && letter != '\t';
    if !text.contains(is_obeyed) {
        return text.into();
    }
    let mut shown = String::with_capacity(text.len());
    for letter in text.chars() {
        if is_obeyed(letter) { shown.extend(letter.escape_default()) } else { shown.push(letter) }
    }
    shown.into()
}

/// The path of a location's file; if it came compiled, its name within its project.
pub fn file_of(compiler: &chinwag_compiler::Compiler, location: &chinwag::Location) -> String {
    compiler.place(location).map_or(location.file.clone(), |place| place.file.path.clone())
}

/// `1 error`, `2 errors`.
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// At most `most` messages in their own order. Warnings are the first to be left out.
fn foremost(diagnostics: &[Diagnostic], most: usize) -> impl Iterator<Item = &Diagnostic> {
    let mut warnings_left = most.saturating_sub(error_count(diagnostics));
    let has_room = move |diagnostic: &&Diagnostic| {
        let has_room = diagnostic.is_error() || warnings_left > 0;
        warnings_left = warnings_left.saturating_sub(usize::from(!diagnostic.is_error()));
        has_room
    };
    diagnostics.iter().filter(has_room).take(most)
}

fn error_count(diagnostics: &[Diagnostic]) -> usize {
    diagnostics.iter().filter(|diagnostic| diagnostic.is_error()).count()
}
