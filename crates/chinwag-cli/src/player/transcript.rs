//! What happens in play, as paragraphs to print.

use chinwag::{Line, Passage};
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
    waiting: Vec<Output>,
    said: Option<Said>,
    palette: Palette,
}

/// The latest line or pick, for as long as a piece may be added to it.
struct Said {
    /// Its place among the paragraphs, which it takes when it is complete.
    index: usize,
    words: Text,
    style: ContentStyle,
    /// That of all its pieces, which would break up the sentence if it stood in place.
    data: Vec<String>,
    /// False for a pick, unless it is a `[say]` choice.
    is_spoken: bool,
}

impl Paragraphs {
    pub fn push(&mut self, text: Text) {
        self.complete_line();
        self.waiting.push(Output::Text(text));
    }

    pub fn take(&mut self) -> Vec<Output> {
        self.complete_line();
        std::mem::take(&mut self.waiting)
    }

    fn complete_line(&mut self) {
        if let Some(Said { index, words, data, .. }) = self.said.take() {
            self.waiting.insert(index, Output::Text(look::with_data(words, data)));
        }
    }

    fn begin_line(&mut self, words: Text, style: ContentStyle, is_spoken: bool) {
        self.complete_line();
        let index = self.waiting.len();
        self.said = Some(Said { index, words, style, data: Vec::new(), is_spoken });
    }

    fn add_words(&mut self, passage: &Passage) {
        let Some(said) = &mut self.said else { return };
        said.words = look::words(std::mem::take(&mut said.words), passage, said.style);
        said.data.extend(wording::data(passage.data()));
    }

    fn add_line(&mut self, line: Line) {
        if !line.continues() || !self.said.as_ref().is_some_and(|it| it.is_spoken) {
            let (opening, style) = self.palette.opening(line);
            let gap = if line.continues() { wording::ELLIPSIS } else { "" };
            self.begin_line(opening.then(gap, style), style, true);
        }
        self.add_words(&line);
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
            Happening::Line(line) => return self.add_line(line),
            Happening::Menu { menu, .. } => {
                let Some(data) = wording::data(menu.data()) else { return };
                let timeout = wording::timeout(menu).map(|it| format!(" ({it})"));
                Text::dim(&(data + &timeout.unwrap_or_default()))
            }
            Happening::Picked(choice) => {
                self.begin_line(echo(&Text::default()), ContentStyle::new().bold(), false);
                return self.add_words(&choice);
            }
            Happening::Question { call, .. } => prompt::question(call),
            Happening::Call { verb, call, answer } => {
                let told = match answer {
                    Answer::NotNeeded => format!("{verb} {call}"),
                    Answer::Declared(value) => format!("{verb} {call} -> {}", as_typed(value)),
                    // A typed answer is echoed, and the game tells of its own effects.
                    Answer::Given(_) => return,
                };
                // It follows the whole of a line whose pieces it comes between.
                return self.waiting.push(Output::Text(note(&told)));
            }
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

    fn hear_choice(&mut self, _line: Line) {
        self.said.iter_mut().for_each(|said| said.is_spoken = true);
    }
}
