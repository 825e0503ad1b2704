//! Telling the user, or a program, what happened.

mod draw;
mod summary;

use std::borrow::Cow;
use std::io::{self, Write};

use chinwag_syntax::Diagnostic;

pub use chinwag_project::{Failure, gather};
pub use draw::draw;
pub use summary::{Report, ReportArgs};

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
