//! The ways in which one speaker may have to read one text.

#![deny(clippy::wildcard_enum_match_arm, clippy::match_wildcard_for_single_variants)]

mod facts;
mod holes;
mod varieties;

use std::borrow::Cow;
use std::ops::Range;

use chinwag::view::{At, Case, Form, FormKind, Keying, Piece, Pieces, Taken, Text};
use chinwag::{Story, Value};

use crate::outline::{Call, Mark, Outline};
use crate::values::Holder;
use facts::Fact;
use holes::Given;
use varieties::{Clock, Lead};

/// The most readings that one line may have for one speaker.
pub const MOST_READINGS: usize = 1024;
/// Deeper than the compiler lets forms nest.
const DEEPEST: usize = 256;
const OTHER: &str = "other";

/// A text with one case of each `select` and one branch of each `if` and variety taken.
#[derive(Default)]
pub struct Reading<'s> {
    /// With no markup. What only play can tell is in braces.
    pub text: String,
    /// What goes into the voice key.
    pub taken: Vec<KeyWord<'s>>,
    /// When it plays, and what the markup asks for.
    pub directions: Vec<String>,
    /// The names of the values that only play can tell.
    pub variables: Vec<String>,
}

/// What a case, branch or variant adds to a key.
pub struct KeyWord<'s> {
    word: Cow<'s, str>,
    is_branch: bool,
    /// Whether the key has it only because of a phrase.
    pub is_of_phrase: bool,
    /// Whether the case of a plural that holds it goes into the key too.
    keys_plural: bool,
}

impl KeyWord<'_> {
    pub fn taken(&self) -> Taken<'_> {
        Taken { word: &self.word, is_branch: self.is_branch }
    }
}

/// Who reads, and the holder that is known to have that name.
#[derive(Clone, Copy, Default)]
pub struct Reader<'r> {
    pub name: Option<&'r str>,
    pub holder: Option<Holder>,
}

/// Every reading, or `None` if there are too many.
pub fn readings<'s>(story: &'s Story, at: At<'s>, reader: Reader) -> Option<Vec<Reading<'s>>> {
    let (mut readings, mut turns) = (Vec::new(), Vec::new());
    while readings.len() < MOST_READINGS {
        let mut pass = Pass::new(story, at, reader, Some(turns));
        pass.read();
        if pass.is_cut_short {
            return None;
        }
        turns = pass.turns.unwrap_or_default();
        readings.push(pass.reading);
        // Counts like an odometer: the last turn that has another way takes it.
        while turns.pop_if(|turn| turn.taken + 1 >= turn.ways).is_some() {}
        match turns.last_mut() {
            Some(turn) => turn.taken += 1,
            None => return Some(readings),
        }
    }
    None
}

/// The whole text, with the cases that are still open side by side.
pub fn overview<'s>(story: &'s Story, at: At<'s>, reader: Reader) -> String {
    let mut pass = Pass::new(story, at, reader, None);
    pass.read();
    pass.reading.text
}

/// An overview of a line, choice or phrase, with its marks. `speaker` says it, if that is known.
pub fn outline<'s>(story: &'s Story, at: At<'s>, speaker: Option<&str>) -> Outline<'s> {
    let mut pass = Pass::new(story, at, Reader { name: speaker, holder: None }, None);
    pass.marks = Some(Vec::new());
    pass.read();
    Outline { text: pass.reading.text, marks: pass.marks.unwrap_or_default(), calls: pass.calls }
}

/// A point at which readings part.
struct Turn {
    taken: usize,
    ways: usize,
}

struct Pass<'s, 'r> {
    story: &'s Story,
    text: Text<'s>,
    reader: Reader<'r>,
    /// Absent in an overview.
    turns: Option<Vec<Turn>>,
    turns_passed: usize,
    /// What this reading takes to be so, so that two forms on one value agree.
    facts: Vec<Fact<'s>>,
    clocks: Vec<Clock>,
    /// The branch that each variety has taken.
    branches: Vec<(Lead, usize)>,
    tags: Vec<(String, usize)>,
    depth: usize,
    calls: Vec<Call<'s>>,
    /// The one whose phrase is being written.
    call: Option<usize>,
    /// Absent while what is written has no say in the key.
    keying: Option<Keying>,
    /// How often it has met something that adds to the key.
    keyed: usize,
    /// Whether it has left out a phrase that has a say in the key.
    is_cut_short: bool,
    reading: Reading<'s>,
    /// Only an outline has them.
    marks: Option<Vec<(Range<usize>, Mark<'s>)>>,
    /// What `#` stands for, if only play can tell.
    counted: Option<Given<'s>>,
}

impl<'s, 'r> Pass<'s, 'r> {
    fn new(story: &'s Story, at: At<'s>, reader: Reader<'r>, turns: Option<Vec<Turn>>) -> Self {
        Self {
            story,
            text: in_language(at),
            reader,
            turns,
            turns_passed: 0,
            facts: Vec::new(),
            clocks: Vec::new(),
            branches: Vec::new(),
            tags: Vec::new(),
            depth: 0,
            calls: Vec::new(),
            call: None,
            keying: Some(Keying::LINE),
            keyed: 0,
            is_cut_short: false,
            reading: Reading::default(),
            marks: None,
            counted: None,
        }
    }

    /// Writes what stands for a mark.
    fn mark(&mut self, signs: &str, mark: Mark<'s>) {
        let start = self.reading.text.len();
        self.reading.text += signs;
        if let Some(marks) = &mut self.marks {
            marks.push((start..self.reading.text.len(), mark));
        }
    }

    fn read(&mut self) {
        self.write(self.text.pieces(), "#");
    }

    /// `number` is what `#` stands for.
    fn write(&mut self, pieces: Pieces<'s>, number: &str) {
        if self.depth >= DEEPEST {
            return;
        }
        self.depth += 1;
        for piece in pieces {
            match piece {
                Piece::Literal(words) => self.reading.text += words,
                Piece::List(listing) => self.write_items(listing.items(), Some(listing)),
                Piece::Number => match self.counted {
                    Some(Given { hole, call }) => self.mark(number, Mark::Value((hole, call))),
                    None => self.reading.text += number,
                },
                Piece::Value(hole) => self.write_hole(hole),
                Piece::Open { part } => self.open_tag(part),
                Piece::Close => self.close_tag(),
                Piece::Form(form) => match form.kind {
                    FormKind::Select => self.select(form, number),
                    FormKind::Plural | FormKind::Ordinal => {
                        let outer = self.counted.take();
                        self.plural(form);
                        self.counted = outer;
                    }
                },
                Piece::Variety(variety) => self.variety(variety, number),
                Piece::Damaged => {}
            }
        }
        self.depth -= 1;
    }

    fn open_tag(&mut self, part: u32) {
        let Some(tag) = self.text.tag_at(part) else { return };
        let value = tag.value.as_ref().map(|value| format!(" {value}")).unwrap_or_default();
        self.tags.push((format!("{}{value}", tag.name), self.reading.text.len()));
        self.mark("", Mark::Open(tag));
    }

    fn close_tag(&mut self) {
        let Some((name, start)) = self.tags.pop() else { return };
        self.mark("", Mark::Close);
        let Some((before, within)) = self.reading.text.split_at_checked(start) else { return };
        self.reading.directions.push(match (within, before.split_whitespace().next_back()) {
            ("", Some(word)) => format!("<{name}> after: {word}"),
            ("", None) => format!("<{name}> first"),
            _ => format!("<{name}> on: {within}"),
        });
    }

    /// Which of some ways this reading takes, if they are recordings of their own.
    fn turn(&mut self, ways: usize) -> Option<usize> {
        let turns = self.turns.as_mut().filter(|_| self.keying.is_some() && ways > 0)?;
        if turns.len() == self.turns_passed {
            turns.push(Turn { taken: 0, ways });
        }
        self.turns_passed += 1;
        Some(turns[self.turns_passed - 1].taken)
    }

    /// Puts a direction in its place, which is at the end if it has had none.
    fn direct(&mut self, place: Option<usize>, direction: String) -> usize {
        let directions = &mut self.reading.directions;
        let place = place.unwrap_or(directions.len());
        directions.splice(place..directions.len().min(place + 1), [direction]);
        place
    }

    fn add_to_key(&mut self, word: &'s str, is_branch: bool, is_case: bool) {
        if let Some(keying) = self.keying {
            let is_of_phrase = keying.is_within_phrase();
            let keys_plural = is_branch || is_of_phrase || !is_case;
            let word = KeyWord { word: word.into(), is_branch, is_of_phrase, keys_plural };
            self.reading.taken.push(word);
            self.keyed += 1;
        }
    }

    fn take(&mut self, case: Case<'s>, is_branch: bool, number: &str) {
        self.add_to_key(case.word(), is_branch, true);
        self.write(case.pieces, number);
    }

    /// Writes a plural's case, and gives it a place in the key as play does.
    fn take_count(&mut self, form: Form<'s>, case: Case<'s>, number: &str) {
        let first = self.reading.taken.len();
        self.write(case.pieces, number);
        let Some(keying) = self.keying else { return };
        let mut within = self.reading.taken[first..].iter().filter(|it| it.keys_plural);
        let is_own = form.holds_branches();
        if let Some(is_branch) =
            within.clone().map(|it| it.is_branch).max().max(is_own.then_some(true))
        {
            let is_of_phrase =
                keying.is_within_phrase() || !is_own && within.all(|it| it.is_of_phrase);
            let word = KeyWord {
                word: case.key.to_string().into(),
                is_branch,
                is_of_phrase,
                keys_plural: true,
            };
            self.reading.taken.insert(first, word);
            self.keyed += 1;
        }
    }

    fn select(&mut self, form: Form<'s>, number: &str) {
        let subject = self.given(form.subject(), self.call);
        let value = match form.is_if() {
            true => self.settle_condition(subject).map(Value::Bool),
            false => self.settle(subject, form.cases().map(|case| case.key).collect()),
        };
        match value.map(|value| form.case_for(&value, &value.to_string())) {
            Some(Some(case)) => self.take(case, form.is_if(), number),
            Some(None) => {}
            None => {
                self.variable(subject.hole);
                self.keyed += usize::from(self.keying.is_some());
                self.write_cases(form, number);
            }
        }
    }

    fn plural(&mut self, form: Form<'s>) {
        let given @ Given { hole, .. } = self.given(form.subject(), self.call);
        if let Some(value) = self.fixed(hole)
            && let Ok(count) = form.counted(&value)
        {
            if let Some(case) = form.case_for(&value, &count.to_string()) {
                self.take_count(form, case, &self.numeral(&count, false));
            }
            return;
        }
        let number = self.variable(hole);
        self.counted = Some(given);
        // The number then decides which `select` or variety is met, and so the key.
        let decides = self.turns.is_some() && self.adds_to_key(form);
        let taken = decides.then(|| self.settle_count(given, form)).flatten();
        match taken.and_then(|taken| form.cases().nth(taken)) {
            Some(case) => self.take_count(form, case, &number),
            None => self.write_cases(form, &number),
        }
    }

    /// Whether any of a plural's cases does. It finds out by writing them, and leaves no trace.
    fn adds_to_key(&mut self, form: Form<'s>) -> bool {
        let (reading, tags) = (std::mem::take(&mut self.reading), std::mem::take(&mut self.tags));
        let (turns, keyed, calls) = (self.turns.take(), self.keyed, self.calls.len());
        self.write_cases(form, "#");
        (self.reading, self.tags, self.turns) = (reading, tags, turns);
        self.calls.truncate(calls);
        self.keyed > keyed
    }

    fn write_cases(&mut self, form: Form<'s>, number: &str) {
        let Given { hole, call } = self.given(form.subject(), self.call);
        let mark = |index, key| Mark::Case { form, subject: (hole, call), key, index };
        self.side_by_side(form.cases(), mark, number);
    }

    fn side_by_side(
        &mut self,
        cases: impl Iterator<Item = Case<'s>>,
        mark: impl Fn(usize, Value<'s>) -> Mark<'s>,
        number: &str,
    ) {
        for (index, case) in cases.enumerate() {
            self.mark(if index == 0 { "{" } else { " | " }, mark(index, case.key));
            self.write(case.pieces, number);
        }
        self.mark("}", Mark::End);
    }
}

fn in_language(at: At<'_>) -> Text<'_> {
    at.text().translated().unwrap_or(at.text())
}

pub fn shown_name(story: &Story, speaker: &str) -> String {
    story.linked().display_name(speaker).to_owned()
}
