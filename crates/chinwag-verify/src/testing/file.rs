//! Reading a test.

use std::sync::Arc;

use chinwag::Value;
use chinwag_syntax::{Diagnostic, Place, SourceFile, did_you_mean};

use super::spelling::{BEFORE_ITEM, read_name, read_value, split_call, unescape};

const KEYWORDS: [&str; 14] = [
    "seed", "npc", "player", "talk", "set", "expect", "stop", "roll", "load", "do", "ask", "menu",
    "end", "fault",
];

/// A play-through, with all that the story said in it.
pub struct Test {
    pub file: Arc<SourceFile>,
    /// One for each line of the file.
    pub(super) rows: Vec<Row>,
    pub(super) seed: u64,
}

pub(super) enum Row {
    /// A comment, an empty row or the seed.
    Idle,
    Output(Output),
    Input(Input),
}

/// Something that the story does. It is compared as it is written.
pub(super) enum Output {
    Line,
    /// A `+` row. It has the speaker of the line before.
    Piece,
    /// A command or query, and the host's answer.
    Call(String, Option<Value<'static>>),
    /// A row of a menu, or the end: play waits here.
    Halt,
    Fault,
}

/// Something that the player or the host does.
pub(super) enum Input {
    Npc(String),
    Player(String),
    Talk(String),
    Pick(Pick),
    Set(String, Value<'static>),
    Expect(String, Value<'static>),
    Stop,
    Roll(Vec<u64>),
    Load(String),
}

pub(super) struct Pick {
    /// As it is spelled.
    pub text: String,
    /// `instance@id`.
    pub name: Option<String>,
    /// Which of the choices of a `[for]`.
    pub item: Option<Value<'static>>,
}

/// What is wrong with a row, and what to do.
type Slip = (String, String);

impl Test {
    /// Fails with an error for each row that cannot be read.
    pub fn parse(file: &Arc<SourceFile>) -> Result<Self, Vec<Diagnostic>> {
        let mut test = Self { file: file.clone(), rows: Vec::new(), seed: 0 };
        let (mut errors, mut has_begun) = (Vec::new(), false);
        for (line, text) in (1..).zip(file.text.trim_start_matches('\u{feff}').lines()) {
            let text = text.trim();
            match test.read_row(text, has_begun) {
                Ok(row) => test.rows.push(row),
                Err((cause, help)) => errors
                    .push(Diagnostic::error(Place::at_line(file, line), cause).with_help(help)),
            }
            has_begun |= !is_comment(text);
        }
        let begins_play = |row: &Row| matches!(row, Row::Input(Input::Talk(_) | Input::Load(_)));
        let checks = |row: &Row| matches!(row, Row::Input(Input::Expect(..)));
        if errors.is_empty() && !test.rows.iter().any(|row| begins_play(row) || checks(row)) {
            let error = Diagnostic::error(Place::at_line(file, 1), "this test plays nothing");
            errors.push(error.with_help("begin it with a row such as `talk inn`"));
        }
        if errors.is_empty() { Ok(test) } else { Err(errors) }
    }

    /// A row by its index, without the blanks around it.
    pub fn text(&self, row: usize) -> &str {
        self.file.text[self.file.line_span(row as u32 + 1).range()].trim()
    }

    fn read_row(&mut self, text: &str, has_begun: bool) -> Result<Row, Slip> {
        if text.contains('\r') {
            let help = "save the file with LF or CRLF line ends";
            return Err(("this row holds a carriage return".into(), help.into()));
        } else if is_comment(text) {
            return Ok(Row::Idle);
        } else if let Some(pick) = text.strip_prefix('>') {
            return read_pick(pick).map(Row::Input);
        }
        let (word, rest) = text.split_once(char::is_whitespace).unwrap_or((text, ""));
        let rest = rest.trim_start();
        let like = |example: &str| {
            let help = format!("write it like `{word}{example}`, with nothing after it");
            (format!("this `{word}` row cannot be read"), help)
        };
        let name = || read_name(rest).ok_or_else(|| like(" \"Old Tom\""));
        let pair = || {
            let (name, value) = rest.split_once('=')?;
            read_name(name.trim()).zip(read_value(value.trim()))
        };
        let pair = || pair().ok_or_else(|| like(" gold = 5"));
        Ok(Row::Input(match word {
            "seed" if has_begun => {
                return Err(("a test has one seed".into(), "put it on the first row".into()));
            }
            "seed" => {
                self.seed = rest.parse().map_err(|_| like(" 7"))?;
                return Ok(Row::Idle);
            }
            "npc" => Input::Npc(name()?),
            "player" => Input::Player(name()?),
            "talk" if rest.is_empty() => Input::Talk(String::new()),
            "talk" => Input::Talk(read_name(rest).ok_or_else(|| like(" inn"))?),
            "set" => pair().map(|(name, value)| Input::Set(name, value))?,
            "expect" => pair().map(|(name, value)| Input::Expect(name, value))?,
            "stop" if rest.is_empty() => Input::Stop,
            "stop" => return Err(like("")),
            "roll" => {
                let rolls = rest.split_terminator(',').map(|roll| roll.trim().parse());
                Input::Roll(rolls.collect::<Result<_, _>>().map_err(|_| like(" 0, 2"))?)
            }
            "load" => Input::Load(rest.into()),
            "do" | "ask" => {
                return read_call(text)
                    .map(Row::Output)
                    .ok_or_else(|| like(" has(\"key\") -> true"));
            }
            "menu" | "end" => return Ok(Row::Output(Output::Halt)),
            "fault" => return Ok(Row::Output(Output::Fault)),
            _ if text.starts_with('+') => return Ok(Row::Output(Output::Piece)),
            _ if text.starts_with('*') => return Ok(Row::Output(Output::Halt)),
            _ if text.contains(':') && !text.starts_with(char::is_lowercase) => {
                return Ok(Row::Output(Output::Line));
            }
            _ => return Err(unknown(word)),
        }))
    }
}

fn is_comment(text: &str) -> bool {
    text.is_empty() || text.starts_with("//")
}

fn unknown(word: &str) -> Slip {
    let help = did_you_mean(word, KEYWORDS).unwrap_or_else(|| {
        format!(
            "a row is `Name: text`, `+ piece`, `* choice` or `> pick`, or starts with one of: {}",
            KEYWORDS.join(", ")
        )
    });
    ("this is not a row of a test".into(), help)
}

fn read_call(text: &str) -> Option<Output> {
    let (call, rest) = split_call(text)?;
    let answer = match rest.trim_start() {
        "" => None,
        rest => Some(read_value(rest.strip_prefix("->")?.trim_start())?),
    };
    Some(Output::Call(call.into(), answer))
}

fn read_pick(written: &str) -> Result<Input, Slip> {
    let bracketed = written.strip_suffix(']').and_then(|rest| rest.rsplit_once('['));
    let named = bracketed.filter(|(text, place)| place.contains('@') && !text.ends_with('\\'));
    let pick = match named {
        Some((text, named)) => read_named_pick(text, named),
        None => (!written.is_empty()).then(|| Pick {
            text: written.trim().into(),
            name: None,
            item: None,
        }),
    };
    let help = "write it like `> Good night.`, `> Good night. [inn@leave]` or `> Buy ale. [inn@buy for \"ale\"]`";
    pick.map(Input::Pick).ok_or_else(|| ("this pick cannot be read".into(), help.into()))
}

fn read_named_pick(text: &str, named: &str) -> Option<Pick> {
    // A module's name may have any words, but an id has no blank.
    let ends_id = |&at: &usize| named[..at].rsplit(' ').next().is_some_and(|it| it.contains('@'));
    let (place, item) = match named.match_indices(BEFORE_ITEM).map(|it| it.0).find(ends_id) {
        Some(at) => (&named[..at], Some(read_value(named[at + BEFORE_ITEM.len()..].trim())?)),
        None => (named, None),
    };
    Some(Pick { text: text.trim().into(), name: Some(unescape(place)?), item })
}
