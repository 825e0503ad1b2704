//! The ways in which one speaker may have to read one text.

#![deny(clippy::wildcard_enum_match_arm, clippy::match_wildcard_for_single_variants)]

use chinwag::view::{
    Aspect, At, Form, FormKind, Hole, Listing, Origin, Piece, Pieces, Source, Term, Text, Type,
};
use chinwag::{Story, Value};

use crate::outline::{Call, Given, Mark, Outline};
use crate::values::Holder;

/// The most readings that one line may have for one speaker.
pub const MOST_READINGS: usize = 1024;
/// Deeper than the compiler lets forms nest.
const DEEPEST: usize = 256;
/// Phrases may hold each other without end. Past so many, one is left as a variable.
const MOST_PHRASES: usize = 64;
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
        let mut pass = Pass::new(story, at, reader, Some(turns));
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
    let mut pass = Pass::new(story, at, reader, None);
    pass.read();
    pass.reading.text
}

/// An [`overview`] of a line, choice or phrase, with its marks. `speaker` says it, if that is known.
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
    /// The value that this reading gives to each subject, so that two forms on one agree.
    assumed: Vec<((Holder, Aspect<'s>), Value<'s>)>,
    tags: Vec<(String, usize)>,
    depth: usize,
    calls: Vec<Call<'s>>,
    /// The one whose phrase is being written. Its cases are no part of the key.
    call: Option<usize>,
    reading: Reading<'s>,
    /// Only an outline has them.
    marks: Option<Vec<(std::ops::Range<usize>, Mark<'s>)>>,
    /// What `#` stands for, if only play can tell.
    counted: Option<Given<'s>>,
}

impl<'s, 'r> Pass<'s, 'r> {
    fn new(story: &'s Story, at: At<'s>, reader: Reader<'r>, turns: Option<Vec<Turn>>) -> Self {
        let (assumed, tags, reading, calls, call) = Default::default();
        let text = in_language(at);
        Self {
            story,
            text,
            reader,
            turns,
            turns_passed: 0,
            assumed,
            tags,
            depth: 0,
            calls,
            call,
            reading,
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
        for piece in pieces {
            match piece {
                Piece::Literal(words) => self.reading.text += words,
                Piece::List(listing) => self.write_hole(listing.items(), Some(listing)),
                Piece::Number => match self.counted {
                    Some(given) => self.mark(number, Mark::Value(given)),
                    None => self.reading.text += number,
                },
                Piece::Value(hole) => self.write_hole(hole, None),
                Piece::Open { part } => self.open_tag(part),
                Piece::Close => self.close_tag(),
                Piece::Form(form) if self.depth < DEEPEST => {
                    self.depth += 1;
                    match form.kind {
                        FormKind::Select => self.select(form, number),
                        FormKind::Plural | FormKind::Ordinal => {
                            let outer = self.counted.take();
                            self.plural(form);
                            self.counted = outer;
                        }
                    }
                    self.depth -= 1;
                }
                // UNFINISHED: right for an overview, but a reading must take one branch.
                Piece::Variety(variety) if self.depth < DEEPEST => {
                    self.depth += 1;
                    for (index, branch) in variety.branches().enumerate() {
                        self.mark(opening(index), Mark::Branch(variety, index));
                        self.write(branch.pieces, number);
                    }
                    self.mark("}", Mark::End);
                    self.depth -= 1;
                }
                Piece::Form(_) | Piece::Variety(_) | Piece::Damaged => {}
            }
        }
    }

    /// A hole as its line sees it, and the call in whose phrase it is then written.
    fn given(&self, hole: Hole<'s>) -> Given<'s> {
        let (mut hole, mut call) = (plainest(hole), self.call);
        while let Some(Term::Argument { index, .. }) = hole.expr().map(|it| it.resolved().term())
            && let Some(own) = call.map(|call| &self.calls[call])
            && let Some(&arg) = own.args.get(index as usize)
        {
            hole.origin = Origin::Script(arg);
            (hole, call) = (plainest(hole), own.outer);
        }
        (hole, call)
    }

    fn write_hole(&mut self, hole: Hole<'s>, listing: Option<Listing>) {
        let (hole, call) = self.given(hole);
        if let Some(items) = self.fixed_items(hole) {
            let start = self.reading.text.len();
            let items = Vec::from_iter(items.iter().map(|item| {
                self.write_fixed(hole, item);
                self.reading.text.split_off(start)
            }));
            match listing {
                Some(listing) => listing.join(&items, true, &mut self.reading.text),
                None => self.reading.text += &items.join(", "),
            }
        } else if let Some(value) = self.fixed(hole) {
            self.write_fixed(hole, &value);
        } else if let Some(Term::Apply { function: Source::Phrase(phrase), args }) =
            hole.expr().map(|it| it.resolved().term())
            && self.may_fill_in(phrase)
        {
            self.write_phrase(Call { phrase, args: args.collect(), outer: call });
        } else {
            let name = self.variable(hole);
            self.mark(&name, Mark::Value((hole, call)));
        }
    }

    fn write_fixed(&mut self, hole: Hole<'s>, value: &Value) {
        let words = value.to_string();
        match hole.variants_of.and_then(|it| it.shown_name(&words)) {
            Some(phrase) => self.write_phrase(Call { phrase, args: Vec::new(), outer: None }),
            None => self.reading.text += &words,
        }
    }

    fn may_fill_in(&self, phrase: At) -> bool {
        let mut open = std::iter::successors(self.call, |&call| self.calls[call].outer);
        self.calls.len() < MOST_PHRASES
            && open.all(|call| self.calls[call].phrase.pos != phrase.pos)
    }

    fn write_phrase(&mut self, call: Call<'s>) {
        let outer = (self.text, self.call);
        (self.text, self.call) = (in_language(call.phrase), Some(self.calls.len()));
        self.calls.push(call);
        self.write(self.text.pieces(), "#");
        (self.text, self.call) = outer;
    }

    /// The items of a set or list that is written out.
    fn fixed_items(&self, hole: Hole<'s>) -> Option<Vec<Value<'static>>> {
        let Value::List(items) = hole.expr()?.resolved().spelled_out()? else { return None };
        Some(Vec::from_iter(items.into_iter().map(|item| self.aspect_of(item, hole))))
    }

    fn variable(&mut self, hole: Hole) -> String {
        self.reading.variables.push(hole.to_string());
        format!("{{{hole}}}")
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
        let (before, within) = self.reading.text.split_at(start);
        self.reading.directions.push(match (within, before.split_whitespace().next_back()) {
            ("", Some(word)) => format!("<{name}> after: {word}"),
            ("", None) => format!("<{name}> first"),
            _ => format!("<{name}> on: {within}"),
        });
    }

    /// A value that is the same whenever this reader reads this text.
    fn fixed(&self, hole: Hole<'s>) -> Option<Value<'static>> {
        let holder = Holder::of_origin(hole.origin);
        let whole = if holder == Holder::Speaker || Some(holder) == self.reader.holder {
            // An outline may be of a line that several could say.
            self.reader.name.or(self.marks.is_none().then_some(""))?.into()
        } else if let Term::Read { source: Source::Phrase(phrase), .. } =
            hole.expr()?.resolved().term()
        {
            in_language(phrase).plain()?.into()
        } else {
            hole.expr()?.constant()?
        };
        Some(self.aspect_of(whole, hole))
    }

    fn aspect_of(&self, whole: Value, hole: Hole) -> Value<'static> {
        match hole.aspect {
            Aspect::Whole => whole.into_owned(),
            Aspect::Name => shown_name(self.story, &whole.to_string()).into(),
            Aspect::Datum { key, ty } => {
                let data = self.story.character_data(&whole.to_string());
                data.and_then(|data| data.get(key)).unwrap_or(ty.zero()).into_owned()
            }
        }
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

    fn select(&mut self, form: Form<'s>, number: &str) {
        let (hole, _) = self.given(form.subject());
        let fixed = self.fixed(hole);
        if self.call.is_some() {
            // The line's own `select` may have settled it, unless that took `other`.
            let assumed = || self.assumed_for(hole).filter(|it| it.as_text() != Some(OTHER));
            let Some(value) = fixed.or_else(assumed) else {
                self.variable(hole);
                return self.side_by_side(form, number);
            };
            let case = form.case_for(&value, &value.to_string());
            return case.into_iter().for_each(|case| self.write(case.pieces, number));
        }
        let is_fixed = fixed.is_some();
        let Some(value) = fixed.or_else(|| self.assume(hole)) else {
            return self.side_by_side(form, number);
        };
        let Some(case) = form.case_for(&value, &value.to_string()) else { return };
        let word = self.text.case_at(case.part).unwrap_or_default();
        self.reading.cases.push(word);
        let direction = (!is_fixed).then(|| format!("when {hole} is {word}"));
        if direction.as_ref() != self.reading.directions.last() {
            self.reading.directions.extend(direction);
        }
        self.write(case.pieces, number);
    }

    fn assumed_for(&self, hole: Hole<'s>) -> Option<Value<'s>> {
        self.assumed.iter().find(|it| it.0 == subject_of(hole)).map(|it| it.1.clone())
    }

    /// A value for a `select`'s subject, from those that any `select` of the text tells apart.
    fn assume(&mut self, hole: Hole<'s>) -> Option<Value<'s>> {
        self.turns.as_ref()?;
        let subject = subject_of(hole);
        if let Some(value) = self.assumed_for(hole) {
            return Some(value);
        }
        let selects = self.text.forms().filter(is_select);
        let alike = selects.filter(|form| subject_of(plainest(form.subject())) == subject);
        let keys = alike.flat_map(Form::cases).map(|case| case.key);
        let mut values = Vec::from_iter(keys.filter(|key| key.as_text() != Some(OTHER)));
        values.sort_by_cached_key(Value::to_string);
        values.dedup();
        if !is_one_of(hole, &values) {
            values.push(OTHER.into());
        }
        let value = values.swap_remove(self.turn(values.len())?);
        self.assumed.push((subject, value.clone()));
        Some(value)
    }

    fn plural(&mut self, form: Form<'s>) {
        let (hole, call) = self.given(form.subject());
        if let Some(value) = self.fixed(hole)
            && let Ok(number) = form.counted(&value).map(|count| count.to_string())
        {
            if let Some(case) = form.case_for(&value, &number) {
                self.write(case.pieces, &number);
            }
            return;
        }
        let number = self.variable(hole);
        self.counted = Some((hole, call));
        // The number then decides which `select` is met, and so the key.
        let holds_select = self.call.is_none()
            && form.cases().any(|case| case.pieces.forms().any(|it| is_select(&it)));
        let taken = holds_select.then(|| self.turn(form.cases().count())).flatten();
        match taken.and_then(|taken| form.cases().nth(taken)) {
            Some(case) => self.write(case.pieces, &number),
            None => self.side_by_side(form, &number),
        }
    }

    fn side_by_side(&mut self, form: Form<'s>, number: &str) {
        let subject = self.given(form.subject());
        for (index, case) in form.cases().enumerate() {
            self.mark(opening(index), Mark::Case { form, subject, key: case.key, index });
            self.write(case.pieces, number);
        }
        self.mark("}", Mark::End);
    }
}

/// What stands before one of some wordings that are side by side.
fn opening(index: usize) -> &'static str {
    if index == 0 { "{" } else { " | " }
}

fn in_language(at: At<'_>) -> Text<'_> {
    at.text().translated().unwrap_or(at.text())
}

fn subject_of(hole: Hole<'_>) -> (Holder, Aspect<'_>) {
    (Holder::of_origin(hole.origin), hole.aspect)
}

fn is_select(form: &Form) -> bool {
    form.kind == FormKind::Select
}

/// A speaker's name or datum as an aspect of that speaker, even from behind a `let`. The reader
/// may be that speaker, and then the value is known.
fn plainest(mut hole: Hole<'_>) -> Hole<'_> {
    let behind =
        hole.expr().filter(|_| hole.aspect == Aspect::Whole).map(|it| it.resolved().term());
    if let Some(Term::ShownName(speaker)) = behind {
        (hole.origin, hole.aspect) = (Origin::Script(speaker), Aspect::Name);
    } else if let Some(Term::Datum { speaker, key, ty }) = behind {
        (hole.origin, hole.aspect) = (Origin::Script(speaker), Aspect::Datum { key, ty });
    }
    hole
}

/// Whether it is a bool or enum that can have no value but these.
fn is_one_of(hole: Hole, values: &[Value]) -> bool {
    let Some(expr) = hole.expr().filter(|_| hole.aspect == Aspect::Whole) else { return false };
    let is_listed = |word: &str| values.iter().any(|listed| listed.to_string() == word);
    let ty =
        if let Term::Temp(temp) = expr.term() { Some(temp.ty()) } else { expr.declared_type() };
    if let Some(Type::Enum(name)) = ty {
        let mut variants = expr.statement().story.variants(name).peekable();
        return variants.peek().is_some() && variants.all(is_listed);
    }
    ty == Some(Type::Bool) && is_listed("true") && is_listed("false")
}

pub fn shown_name(story: &Story, speaker: &str) -> String {
    story.linked().display_name(speaker).to_owned()
}
