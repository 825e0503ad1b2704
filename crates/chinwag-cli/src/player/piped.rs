//! Play from rows of input, with a plain transcript.

use std::io::{self, Write};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};

use chinwag_playtest::EVENTS_BETWEEN_PAUSES;

use super::action::Action;
use super::prompt::{Item, Prompt};
use super::session::Session;
use super::text::Text;
use super::transcript::Output;
use super::watch::{POLL, Watch};

/// A story that goes on for longer than this without asking anything is taken to be in a loop.
const MAX_EVENTS_IN_A_ROW: usize = 1_000_000;

/// Plays until the input ends. Returns whether that went without a fault or a bad row.
pub fn play(session: &mut Session, mut watch: Option<Watch>) -> io::Result<bool> {
    let mut printer = Printer { session, is_sound: true };
    let rows = read_rows();
    let mut number = 0;
    let mut goes_on = printer.catch_up(true)?;
    while goes_on {
        let is_new_prompt = match rows.recv_timeout(POLL) {
            Err(RecvTimeoutError::Disconnected) => break,
            Err(RecvTimeoutError::Timeout) => {
                match watch.as_mut().filter(|watch| watch.has_changed()) {
                    Some(watch) => watch.reload(printer.session),
                    None => continue,
                }
            }
            Ok(row) => {
                number += 1;
                match take_row(printer.session, row) {
                    Ok(Some(Action::Quit)) => break,
                    Ok(Some(Action::Set(name, _))) => printer.session.play.is_question(&name),
                    Ok(
                        None
                        | Some(
                            Action::Variables(_)
                            | Action::Items
                            | Action::Item(..)
                            | Action::Save(_)
                            | Action::Help,
                        ),
                    ) => false,
                    Ok(Some(_)) => true,
                    Err(cause) => {
                        printer.fail(&format!("row {number} of the input: {cause}"));
                        break;
                    }
                }
            }
        };
        goes_on = printer.catch_up(is_new_prompt)?;
    }
    Ok(printer.is_sound)
}

/// On a thread, so that files can be watched while no row comes.
fn read_rows() -> Receiver<io::Result<String>> {
    let (sender, rows) = mpsc::sync_channel(64);
    std::thread::spawn(move || io::stdin().lines().all(|row| sender.send(row).is_ok()));
    rows
}

fn take_row(session: &mut Session, row: io::Result<String>) -> Result<Option<Action>, String> {
    let row = row.map_err(|cause| match cause.kind() {
        io::ErrorKind::InvalidData => "it is not UTF-8 text; save the input as UTF-8".into(),
        _ => cause.to_string(),
    })?;
    let row = row.trim_start_matches('\u{feff}').trim();
    if row.is_empty() {
        return Ok(None);
    }
    if row.contains('\r') {
        return Err("it holds a carriage return; save the input with LF or CRLF line ends".into());
    }
    let action = Action::parse(row)?;
    session.act(&action)?;
    Ok(Some(action))
}

struct Printer<'s> {
    session: &'s mut Session,
    is_sound: bool,
}

impl Printer<'_> {
    /// Prints all up to the next question. Returns false if none ever comes.
    fn catch_up(&mut self, is_new_prompt: bool) -> io::Result<bool> {
        let mut out = io::BufWriter::new(io::stdout().lock());
        for _ in 0..MAX_EVENTS_IN_A_ROW / EVENTS_BETWEEN_PAUSES {
            for output in self.session.take_output() {
                match output {
                    Output::Text(text) => write_text(&mut out, "", &text)?,
                    Output::Fault(fault) => out.flush().map(|()| self.fail(&fault))?,
                }
            }
            match self.session.prompt() {
                Prompt::Line | Prompt::Pause => {
                    self.session.act(&Action::Next).map_err(io::Error::other)?;
                    continue;
                }
                Prompt::Menu(choices) if is_new_prompt => write_items(&mut out, &choices)?,
                Prompt::Whom(places) if is_new_prompt && self.session.latest_start().is_empty() => {
                    let items = places.iter().map(|at| Item::talk_to(&self.session.label(at)));
                    write_items(&mut out, &items.collect::<Vec<_>>())?;
                }
                _ => {}
            }
            return out.flush().map(|()| true);
        }
        out.flush()?;
        let place = self
            .session
            .play
            .now
            .talk
            .as_ref()
            .map_or(String::new(), |it| format!("{}: ", it.location()));
        self.fail(&format!("{place}play has gone on for a million events with no menu or end; this loop needs a way out"));
        Ok(false)
    }

    fn fail(&mut self, cause: &str) {
        self.is_sound = false;
        let _ = write_text(&mut io::stderr(), "", &Text::error(cause));
    }
}

fn write_items(out: &mut impl Write, items: &[Item]) -> io::Result<()> {
    (1..)
        .zip(items)
        .try_for_each(|(number, item)| write_text(out, &format!("  {number}. "), &item.labelled()))
}

/// The later rows of a paragraph are indented, so that none passes for a line of its own.
fn write_text(out: &mut impl Write, label: &str, text: &Text) -> io::Result<()> {
    let indent = format!("\n{}", " ".repeat(label.len().max(2)));
    writeln!(out, "{label}{}", text.as_str().replace('\n', &indent))
}
