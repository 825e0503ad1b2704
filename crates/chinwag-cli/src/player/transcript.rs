//! What happens in play, as paragraphs to print.

use chinwag_playtest::typed::as_typed;
use chinwag_playtest::{Answer, Happening, Transcript, wording};
use crossterm::style::{ContentStyle, Stylize};

use super::look::{self, Palette};
use super::prompt;
use super::text::Text;

/// A paragraph of the transcript.
pub enum Output {
    Text(Text),
    Fault(String),
}

/// The paragraphs that have yet to be printed.
#[derive(Default)]
pub struct Paragraphs {
    pub waiting: Vec<Output>,
    palette: Palette,
}

impl Paragraphs {
    pub fn push(&mut self, text: Text) {
        self.waiting.push(Output::Text(text));
    }
}

/// What the person playing has picked or typed.
pub fn echo(reply: &Text) -> Text {
    Text::new("> ", ContentStyle::new().bold()).join(reply, Stylize::bold)
}

impl Transcript for Paragraphs {
    fn add(&mut self, happening: Happening) {
        let note = |note: &str| Text::dim(&format!("({note})"));
        let text = match happening {
            Happening::Line(line) => self.palette.line(line),
            Happening::Menu { menu, .. } => {
                let Some(data) = wording::data(menu.data()) else { return };
                let timeout = wording::timeout(menu).map(|it| format!(" ({it})"));
                Text::dim(&(data + &timeout.unwrap_or_default()))
            }
            Happening::Picked(choice) => {
                echo(&look::passage(Text::default(), &choice, ContentStyle::new()))
            }
            Happening::Question { call, .. } => prompt::question(call),
            Happening::Call { verb, call, answer } => match answer {
                Answer::NotNeeded => note(&format!("{verb} {call}")),
                Answer::Declared(value) => note(&format!("{verb} {call} -> {}", as_typed(value))),
                // A typed answer is echoed, and the game tells of its own effects.
                Answer::Given(_) => return,
            },
            Happening::Note(text) => note(text),
            Happening::Back { has_sent: false } => note("back"),
            Happening::Back { has_sent: true } => {
                note("back; commands that were already sent are not undone")
            }
            Happening::End { outcome: None } => note("the talk ends"),
            Happening::End { outcome: Some(outcome) } => note(&format!("the talk ends: {outcome}")),
            Happening::Fault { error, .. } => {
                return self.waiting.push(Output::Fault(error.to_string()));
            }
        };
        self.push(text);
    }
}
