//! The ways in which one speaker may have to read one text.

use chinwag::format::{Op, OpCode, Part, PartKind, plural_category};
use chinwag::view::At;
use chinwag::{Story, Value};

use crate::values::Holder;
use crate::words::{Aspect, Operand, Words};

/// The most readings that one line may have for one speaker.
pub const MOST_READINGS: usize = 1024;
/// Deeper than the compiler lets forms nest.
const DEEPEST: usize = 256;
const OTHER: &str = "other";

/// A text with one case of each `select` taken.
#[derive(Default)]
pub struct Reading<'s> {
    /// With no markup. What only play can tell is in braces.
    pub text: String,
    /// The `select` cases, as the voice key has them.
    pub cases: Vec<&'s str>,
    /// Which cases these are, and what the markup asks for.
    pub directions: Vec<String>,
    /// The names of the values that only play can tell.
    pub variables: Vec<String>,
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
        let mut pass = Pass::new(story, at.wording(), reader, Some(turns));
        pass.read();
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
    let mut pass = Pass::new(story, at.wording(), reader, None);
    pass.read();
    pass.reading.text
}

/// A point at which readings part.
struct Turn {
    taken: usize,
    ways: usize,
}

struct Pass<'s, 'r> {
    story: &'s Story,
    words: Words<'s>,
    reader: Reader<'r>,
    /// Absent in an overview.
    turns: Option<Vec<Turn>>,
    turns_passed: usize,
    /// The value that this reading gives to each subject, so that two forms on one agree.
    assumed: Vec<((Holder, Aspect<'s>), String)>,
    tags: Vec<(String, usize)>,
    depth: usize,
    reading: Reading<'s>,
}

impl<'s, 'r> Pass<'s, 'r> {
    fn new(
        story: &'s Story,
        wording: At<'s>,
        reader: Reader<'r>,
        turns: Option<Vec<Turn>>,
    ) -> Self {
        let (assumed, tags, reading) = Default::default();
        let words = Words::of(wording);
        Self { story, words, reader, turns, turns_passed: 0, assumed, tags, depth: 0, reading }
    }

    fn read(&mut self) {
        match self.words.plain() {
            Some(text) => self.reading.text += text,
            None => self.write(self.words.parts(), "#"),
        }
    }

    /// `number` is what `#` stands for.
    fn write(&mut self, mut parts: std::ops::Range<u32>, number: &str) {
        while let Some(index) = parts.next() {
            let (code, part) = (self.words.code, self.words.part(index));
            match part.kind() {
                PartKind::Literal => self.reading.text += code.text.at(part.run()),
                PartKind::Number => self.reading.text += number,
                PartKind::Value => {
                    let shown = self.fixed(self.words.operand(index)).map(|it| it.to_string());
                    let shown = shown.unwrap_or_else(|| self.variable(index));
                    self.reading.text += &shown;
                }
                PartKind::Open => self.open_tag(part),
                PartKind::Close => self.close_tag(),
                PartKind::Plural | PartKind::Ordinal | PartKind::Select if self.depth < DEEPEST => {
                    self.depth += 1;
                    match part.kind() {
                        PartKind::Select => self.select(index, number),
                        _ => self.plural(index),
                    }
                    self.depth -= 1;
                    parts.start = parts.start.max(part.b);
                }
                _ => {}
            }
        }
    }

    fn variable(&mut self, part: u32) -> String {
        let name = self.words.operand(part).name();
        self.reading.variables.push(name.clone());
        format!("{{{name}}}")
    }

    fn open_tag(&mut self, part: Part) {
        let code = self.words.code;
        let Some(tag) = code.data.run(part.run()).first() else { return };
        let mut name = code.text.at(tag.key).to_owned();
        if tag.value.code() == OpCode::Constant {
            name += &format!(" {}", Value::constant(code, tag.value));
        }
        self.tags.push((name, self.reading.text.len()));
    }

    fn close_tag(&mut self) {
        let Some((name, start)) = self.tags.pop() else { return };
        let (before, within) = self.reading.text.split_at(start);
        self.reading.directions.push(match (within, before.split_whitespace().next_back()) {
            ("", Some(word)) => format!("<{name}> after: {word}"),
            ("", None) => format!("<{name}> first"),
            _ => format!("<{name}> on: {within}"),
        });
    }

    /// A value that is the same whenever this reader reads this text.
    fn fixed(&self, Operand { holder, expr, aspect }: Operand<'s>) -> Option<Value<'static>> {
        let whole = if holder == Holder::Speaker || Some(holder) == self.reader.holder {
            self.reader.name.unwrap_or_default().into()
        } else {
            let phrase = || Words::of(expr?.phrase()?).plain().map(Value::from);
            expr?.constant().or_else(phrase)?
        };
        Some(match aspect {
            Aspect::Whole => whole.into_owned(),
            Aspect::Name => shown_name(self.story, &whole.to_string()).into(),
            Aspect::Datum(key, ty) => {
                let data = self.story.character_data(&whole.to_string());
                let nothing = || Value::constant(self.words.code, Op::number(ty, 0));
                data.and_then(|data| data.get(key)).unwrap_or_else(nothing).into_owned()
            }
        })
    }

    /// The case that play takes for a value with this key.
    fn case_for(&self, form: u32, exact: Option<f64>, key: &str) -> Option<u32> {
        let cases = self.words.cases(form);
        let exact = cases.iter().find(|case| exact.is_some() && case.1.as_float() == exact);
        let named = |key| cases.iter().find(|case| case.1.as_text() == Some(key));
        exact.or_else(|| named(key)).or_else(|| named(OTHER)).map(|case| case.0)
    }

    /// Which of some ways this reading takes.
    fn turn(&mut self, ways: usize) -> Option<usize> {
        let turns = self.turns.as_mut()?;
        if turns.len() == self.turns_passed {
            turns.push(Turn { taken: 0, ways });
        }
        self.turns_passed += 1;
        Some(turns[self.turns_passed - 1].taken)
    }

    fn select(&mut self, form: u32, number: &str) {
        let operand = self.words.operand(form);
        let (value, is_fixed) = match self.fixed(operand) {
            Some(value) => (value.to_string(), true),
            None => match self.assume(form) {
                Some(value) => (value, false),
                None => return self.side_by_side(form, number),
            },
        };
        let Some(case) = self.case_for(form, value.parse().ok(), &value) else { return };
        let word = self.words.code.constant_text(self.words.part(case).a);
        self.reading.cases.push(word);
        let direction = (!is_fixed).then(|| format!("when {} is {word}", operand.name()));
        if direction.as_ref() != self.reading.directions.last() {
            self.reading.directions.extend(direction);
        }
        self.write(self.words.inside(case), number);
    }

    fn subject(&self, form: u32) -> (Holder, Aspect<'s>) {
        let operand = self.words.operand(form);
        (operand.holder, operand.aspect)
    }

    /// A value for a `select`'s subject, from those that any `select` of the text tells apart.
    fn assume(&mut self, form: u32) -> Option<String> {
        self.turns.as_ref()?;
        let subject = self.subject(form);
        if let Some((_, value)) = self.assumed.iter().find(|assumed| assumed.0 == subject) {
            return Some(value.clone());
        }
        let is_alike = |&index: &u32| {
            self.words.part(index).kind() == PartKind::Select && self.subject(index) == subject
        };
        let alike = self.words.parts().filter(is_alike);
        let cases = alike.flat_map(|form| self.words.cases(form)).map(|case| case.1.to_string());
        let mut values = Vec::from_iter(cases.filter(|value| value != OTHER));
        values.sort();
        values.dedup();
        if !self.words.operand(form).is_one_of(&values) {
            values.push(OTHER.into());
        }
        let value = values.swap_remove(self.turn(values.len())?);
        self.assumed.push((subject, value.clone()));
        Some(value)
    }

    fn plural(&mut self, form: u32) {
        let part = self.words.part(form);
        if let Some(exact) = self.fixed(self.words.operand(form)).and_then(|value| value.as_float())
        {
            let offset =
                Some(self.words.part(form + 1)).filter(|next| next.kind() == PartKind::Offset);
            let number = Value::Float(exact - offset.map_or(0.0, |it| it.a.into())).to_string();
            let rules = &self.words.code.plural_ranges;
            let category = plural_category(rules, part.kind() == PartKind::Ordinal, &number);
            if let Some(case) = self.case_for(form, Some(exact), category) {
                self.write(self.words.inside(case), &number);
            }
            return;
        }
        let (number, cases) = (self.variable(form), self.words.cases(form));
        // The number then decides which `select` is met, and so the key.
        let holds_select =
            self.words.inside(form).any(|it| self.words.part(it).kind() == PartKind::Select);
        match holds_select.then(|| self.turn(cases.len())).flatten().and_then(|it| cases.get(it)) {
            Some(case) => self.write(self.words.inside(case.0), &number),
            None => self.side_by_side(form, &number),
        }
    }

    fn side_by_side(&mut self, form: u32, number: &str) {
        self.reading.text.push('{');
        for (index, (case, _)) in self.words.cases(form).into_iter().enumerate() {
            self.reading.text += if index == 0 { "" } else { " | " };
            self.write(self.words.inside(case), number);
        }
        self.reading.text.push('}');
    }
}

pub fn shown_name(story: &Story, speaker: &str) -> String {
    story.linked().display_name(speaker).to_owned()
}
