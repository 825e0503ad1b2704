//! The rows below the transcript, and what keys do there.

use chinwag_playtest::typed::as_typed;
use crossterm::event::{KeyCode, KeyEvent, KeyModifiers};

use super::field::Field;
use super::list::List;
use crate::player::action::Action;
use crate::player::prompt::{Item, Prompt};
use crate::player::saves::DEFAULT_FILE;
use crate::player::session::Session;
use crate::player::text::Text;

pub const KEYS: &str = "keys: Space or Enter goes on; a number, or ↑ ↓ and Enter, picks; b goes back; \
                        v shows and sets variables and answers; s saves; l loads; x leaves the talk; q quits; / types a command";

enum Mode {
    Reading,
    /// A list, and what each of its items does.
    Picking(List, Vec<Action>),
    Typing(Purpose, Field),
    /// The names and values that match what has been typed.
    Variables(Field, List, Vec<(String, String)>),
}

enum Purpose {
    Answer,
    Command,
    Save,
    Load,
    Item,
    Set(String),
}

pub struct Controls {
    mode: Mode,
    /// The save file that was named last.
    file: String,
    /// Why the last action was refused. The next key clears it.
    refusal: Option<String>,
    has_items: bool,
}

impl Controls {
    pub fn new(session: &Session) -> Self {
        let (file, has_items) = (DEFAULT_FILE.into(), session.has_items());
        Self { mode: Mode::of(session), file, refusal: None, has_items }
    }

    /// Follows the session to what it now waits for.
    pub fn reset(&mut self, session: &Session) {
        (self.mode, self.refusal) = (Mode::of(session), None);
    }

    pub fn refuse(&mut self, cause: String) {
        self.refusal = Some(cause);
    }

    pub fn press(&mut self, key: KeyEvent, session: &Session) -> Option<Action> {
        self.refusal = None;
        let is_control = key.modifiers == KeyModifiers::CONTROL;
        match (&mut self.mode, key.code) {
            (_, KeyCode::Char('c' | 'd')) if is_control => return Some(Action::Quit),
            (_, KeyCode::Esc) => self.reset(session),
            (Mode::Typing(..), KeyCode::Enter) => return self.submit(),
            (Mode::Typing(_, field), _) => field.press(key),
            (Mode::Variables(filter, ..), KeyCode::Char(_) | KeyCode::Backspace) => {
                filter.press(key);
                self.mode = Mode::variables(std::mem::take(filter), session);
            }
            (Mode::Variables(_, list, variables), code) => {
                let (name, value) = variables.swap_remove(list.press(code)?);
                self.mode = Mode::Typing(Purpose::Set(name), Field::suggesting(&value));
            }
            _ if is_control => {}
            (_, KeyCode::Char(letter)) if letter.is_alphabetic() || "/?".contains(letter) => {
                return self.shortcut(letter.to_ascii_lowercase(), session);
            }
            (_, KeyCode::Left) => return Some(Action::Back),
            (Mode::Picking(list, actions), code) => {
                return Some(actions[list.press(code)?].clone());
            }
            (Mode::Reading, KeyCode::Char(' ') | KeyCode::Enter | KeyCode::Right) => {
                return Some(Action::Next);
            }
            (Mode::Reading, _) => {}
        }
        None
    }

    fn shortcut(&mut self, letter: char, session: &Session) -> Option<Action> {
        self.mode = match letter {
            'b' => return Some(Action::Back),
            'x' => return Some(Action::Stop),
            'i' if self.has_items => return Some(Action::Items),
            'k' if self.has_items => return Some(Action::Kill),
            'g' if self.has_items => Mode::Typing(Purpose::Item, Field::default()),
            'q' => return Some(Action::Quit),
            '?' => return Some(Action::Help),
            'v' => Mode::variables(Field::default(), session),
            's' => Mode::Typing(Purpose::Save, Field::suggesting(&self.file)),
            'l' => Mode::Typing(Purpose::Load, Field::suggesting(&self.file)),
            '/' => Mode::Typing(Purpose::Command, Field::default()),
            _ => return None,
        };
        None
    }

    fn submit(&mut self) -> Option<Action> {
        let Mode::Typing(purpose, field) = &self.mode else { return None };
        let typed = Some(field.text.trim()).filter(|typed| !typed.is_empty())?;
        let action = match purpose {
            Purpose::Answer => Action::parse(typed),
            Purpose::Command => Action::parse(&format!("/{typed}")),
            Purpose::Item => Action::parse(&format!("/item {typed}")),
            Purpose::Save => Ok(Action::Save(typed.into())),
            Purpose::Load => Ok(Action::Load(typed.into())),
            Purpose::Set(name) => Ok(Action::Set(name.clone(), typed.into())),
        };
        if let Ok(Action::Save(file) | Action::Load(file)) = &action {
            self.file.clone_from(file);
        }
        action.map_err(|cause| self.refuse(cause)).ok()
    }

    pub fn rows(&mut self, width: usize, height: usize) -> Vec<Text> {
        let mut footer =
            self.refusal.as_deref().map(|cause| Text::error(cause).wrap(width)).unwrap_or_default();
        footer.push(self.hint(width));
        // The end of the transcript stays in sight.
        let room = (height - height / 3).saturating_sub(footer.len()).max(1);
        let mut rows = match &mut self.mode {
            Mode::Reading => Vec::new(),
            Mode::Picking(list, _) => list.rows(width, room),
            Mode::Typing(purpose, field) => field.show(&purpose.label()).wrap(width),
            Mode::Variables(filter, list, variables) => {
                let mut rows = filter.show("Variables: ").wrap(width);
                rows.extend(list.rows(width, room.saturating_sub(rows.len()).max(1)));
                rows.extend(variables.is_empty().then(|| Text::dim("  none")));
                rows
            }
        };
        rows.extend(footer);
        rows.truncate(height);
        rows
    }

    /// As many keys as fit on one row. The way out is the last to be left out.
    fn hint(&self, width: usize) -> Text {
        let anywhere = ["b back", "v variables", "s save", "l load", "x leave", "q quit", "? help"];
        let items = if self.has_items { &["i items", "g get", "k kill"][..] } else { &[] };
        let anywhere = [items, &anywhere].concat();
        let mut keys = match &self.mode {
            Mode::Reading => [&["Space next"][..], &anywhere].concat(),
            Mode::Picking(..) => [&["↑↓ Enter pick"][..], &anywhere].concat(),
            Mode::Typing(Purpose::Answer, _) => {
                vec!["Enter answer", "/back", "/stop", "/quit", "/help"]
            }
            Mode::Typing(..) => vec!["Enter confirm", "Esc cancel"],
            Mode::Variables(..) => vec!["↑↓ Enter change", "type to search", "Esc close"],
        };
        while keys.len() > 1 && textwrap::core::display_width(&keys.join("  ")) > width {
            keys.remove(keys.len().saturating_sub(3));
        }
        Text::dim(&keys.join("  "))
    }
}

impl Mode {
    fn of(session: &Session) -> Self {
        let (items, actions) = match session.prompt() {
            Prompt::Line | Prompt::Pause => return Self::Reading,
            Prompt::Answer(answers) if answers.is_empty() => {
                return Self::Typing(Purpose::Answer, Field::default());
            }
            Prompt::Answer(answers) => {
                answers.iter().map(|it| (Item::named(it), Action::Reply(it.clone()))).unzip()
            }
            Prompt::Menu(choices) => (
                choices.clone(),
                (1..=choices.len()).map(|number| Action::Reply(number.to_string())).collect(),
            ),
            Prompt::Whom(places) => {
                let talk = |at: &String| {
                    let again = if at == session.latest_start() { " again" } else { "" };
                    (Item::talk_to(&(session.label(at) + again)), Action::Talk(at.clone()))
                };
                places.iter().map(talk).chain([(Item::named("Quit"), Action::Quit)]).unzip()
            }
        };
        Self::Picking(List::new(items, true), actions)
    }

    fn variables(filter: Field, session: &Session) -> Self {
        let variables = session.variables(&filter.text);
        let variables: Vec<_> =
            variables.into_iter().map(|(name, value)| (name, as_typed(&value))).collect();
        let items = variables.iter().map(|(name, value)| Item::named(&format!("{name} = {value}")));
        Self::Variables(filter, List::new(items.collect(), false), variables)
    }
}

impl Purpose {
    fn label(&self) -> String {
        match self {
            Self::Answer => "> ".into(),
            Self::Command => "/".into(),
            Self::Item => "Item and count, such as Coin 50: ".into(),
            Self::Save => "Save to: ".into(),
            Self::Load => "Load from: ".into(),
            Self::Set(name) => format!("{name} = "),
        }
    }
}
