//! Playing a test, and what has changed since it was written.

use std::ops::Range;

use chinwag::view::{BaseType, Pos, Source, forms};
use chinwag::{Error, Location, Story, Value};
use similar::{Algorithm, DiffTag, capture_diff_slices};

use super::align::Answers;
use super::coverage::Coverage;
use super::file::{Input, Output, Pick, Row, Test};
use super::moved;
use super::playthrough::{MenuChoice, Played, Playthrough, answered};
use super::spelling::{is_as_stated, spell_name, spell_value};

/// How many choices a message lists.
const MOST_LISTED: usize = 10;

/// A step from the test as it is written to the test as it plays. Rows are counted from 0.
#[derive(Clone, Debug, PartialEq)]
pub enum Edit {
    Keep(usize),
    Remove(usize),
    Add(String),
}

/// Why a test cannot be followed to its end. No update can mend it.
#[derive(Clone, Debug)]
pub struct Misfit {
    pub row: usize,
    pub message: String,
    pub help: String,
    /// The statement at fault, if there is one.
    pub location: Option<Location>,
}

pub struct Outcome {
    /// With a misfit, only as far as the test could be followed.
    pub edits: Vec<Edit>,
    pub misfit: Option<Misfit>,
}

impl Outcome {
    pub fn has_passed(&self) -> bool {
        self.misfit.is_none() && self.edits.iter().all(|edit| matches!(edit, Edit::Keep(_)))
    }
}

impl Test {
    /// Plays it in a new world, and notes the lines that it reaches. With `completes`, a pick that
    /// lacks its text or its id counts as a change, and so does a name of something that has moved.
    pub fn run(&self, story: &Story, coverage: &mut Coverage, completes: bool) -> Outcome {
        let outcome = self.play(story, coverage, completes);
        let Some(followed) = (!outcome.has_passed()).then(|| self.followed(story)).flatten() else {
            return outcome;
        };
        let Outcome { edits, misfit } = followed.play(story, coverage, completes);
        let respell = |edit| match edit {
            Edit::Keep(row) if completes && self.text(row) != followed.text(row) => {
                let text = followed.text(row).trim_start_matches('\u{feff}');
                vec![Edit::Remove(row), Edit::Add(text.into())]
            }
            Edit::Keep(_) | Edit::Remove(_) | Edit::Add(_) => vec![edit],
        };
        Outcome { edits: edits.into_iter().flat_map(respell).collect(), misfit }
    }

    pub(super) fn play(&self, story: &Story, coverage: &mut Coverage, completes: bool) -> Outcome {
        let game = Playthrough::new(story, self.seed);
        let mut run = Run { test: self, story, game, edits: Vec::new(), coverage, completes };
        let misfit = run.all().err();
        Outcome { edits: run.edits, misfit }
    }

    /// The file with the changes accepted, unless there is a misfit. All else stays byte for byte.
    pub fn updated(&self, outcome: &Outcome) -> Option<String> {
        let body = self.file.text.trim_start_matches('\u{feff}');
        let rows: Vec<_> = body.split_inclusive('\n').collect();
        let line_end = if rows.first()?.ends_with("\r\n") { "\r\n" } else { "\n" };
        let (mut text, mut indent) =
            (self.file.text[..self.file.text.len() - body.len()].into(), "");
        let text: &mut String = &mut text;
        for edit in &outcome.edits {
            match edit {
                &Edit::Keep(row) | &Edit::Remove(row) => {
                    if let Some(len) = rows[row].find(|letter: char| !letter.is_whitespace()) {
                        indent = &rows[row][..len];
                    }
                    if matches!(edit, Edit::Keep(_)) {
                        text.extend([
                            rows[row],
                            if rows[row].ends_with('\n') { "" } else { line_end },
                        ]);
                    }
                }
                Edit::Add(row) => text.extend([indent, row, line_end]),
            }
        }
        outcome.misfit.is_none().then(|| std::mem::take(text))
    }
}

struct Run<'t> {
    test: &'t Test,
    story: &'t Story,
    game: Playthrough,
    edits: Vec<Edit>,
    coverage: &'t mut Coverage,
    completes: bool,
}

fn misfit(row: usize, message: impl ToString, help: impl Into<String>) -> Misfit {
    Misfit { row, message: message.to_string(), help: help.into(), location: None }
}

const MEND: &str = "mend the test from this row on, or record it again";

impl Run<'_> {
    fn all(&mut self) -> Result<(), Misfit> {
        let (rows, mut start, mut previous) = (&self.test.rows, 0, None);
        let inputs = rows.iter().enumerate().filter_map(|(index, row)| {
            if let Row::Input(input) = row { Some((index, Some(input))) } else { None }
        });
        for (index, input) in inputs.chain([(rows.len(), None)]) {
            self.stretch(start..index, previous, input)?;
            if let Some(input) = input {
                match self.act(index, input) {
                    Ok(None) => self.edits.push(Edit::Keep(index)),
                    Ok(Some(row)) => self.edits.extend([Edit::Remove(index), Edit::Add(row)]),
                    Err(misfit) => {
                        self.edits.push(Edit::Keep(index));
                        return Err(misfit);
                    }
                }
            }
            (start, previous) = (index + 1, input);
        }
        Ok(())
    }

    /// Plays what the story does between two inputs.
    fn stretch(
        &mut self,
        rows: Range<usize>,
        previous: Option<&Input>,
        next: Option<&Input>,
    ) -> Result<(), Misfit> {
        let (mut answers, mut expected, mut indices) = (Answers::default(), Vec::new(), Vec::new());
        let (mut last, mut expects_fault) = (None, false);
        for index in rows.clone() {
            let Row::Output(output) = &self.test.rows[index] else { continue };
            expected.push(if let Output::Call(call, answer) = output {
                answers.add(call, index, answer.as_ref());
                answered(call.clone(), answer.as_ref())
            } else {
                self.test.text(index).to_owned()
            });
            indices.push(index);
            expects_fault |= matches!(output, Output::Fault);
            last = Some(output);
        }
        let goes_to_halt = match (previous, last, next) {
            (_, Some(Output::Halt | Output::Fault), _)
            | (_, _, Some(Input::Pick(..) | Input::Talk(_) | Input::Npc(_) | Input::Player(_))) => {
                true
            }
            // So a test may be written with only its picks, and filled in by an update.
            (Some(Input::Talk(_) | Input::Pick(..) | Input::Stop), None, next) => {
                matches!(next, None | Some(Input::Expect(..)))
            }
            _ => false,
        };
        let mut played = Played::default();
        let result = if goes_to_halt {
            answers.play_to_halt(&mut self.game, expected.len(), &mut played)
        } else {
            answers.play_through(&mut self.game, &expected, &mut played)
        };
        self.coverage.add(self.story, &played.shown);
        let parting = self.compare(rows.clone(), &indices, &expected, &played.rows);

        if let Err(refusal) = result {
            let row = indices.get(played.rows.len().saturating_sub(1)).copied().unwrap_or(parting);
            let help = match played.rows.last() {
                Some(call) if refusal.to_string().contains("waiting for the answer") => {
                    format!("give one here, in a row like `{call} -> …`")
                }
                _ => MEND.into(),
            };
            Err(misfit(row, refusal, help))
        } else if let Some(location) = played.fault.filter(|_| !expects_fault) {
            let row = played.rows.pop().unwrap_or_default();
            let message = format!("the talk stops with a{}", row.replacen("fault", " fault:", 1));
            let help = format!("mend the script; or, to expect this, write the row `{row}`");
            Err(Misfit { location: Some(location), ..misfit(parting, message, help) })
        } else if let Some(row) = answers.unused() {
            let help = "if the story is right, delete this row";
            Err(misfit(row, "the story no longer asks for this answer", help))
        } else {
            Ok(())
        }
    }

    /// Adds a stretch's edits, and returns the row at which it first differs.
    fn compare(
        &mut self,
        rows: Range<usize>,
        indices: &[usize],
        expected: &[String],
        played: &[String],
    ) -> usize {
        let (mut next, mut parting) = (rows.start, None);
        let [wanted, got] = [expected, played]
            .map(|rows| Vec::from_iter(rows.iter().map(|row| forms::composed(row))));
        for step in capture_diff_slices(Algorithm::Myers, &wanted, &got) {
            let (tag, old, new) = step.as_tag_tuple();
            let is_same = tag == DiffTag::Equal;
            if !is_same {
                parting = parting.or(indices.get(old.start).copied());
            }
            for &index in &indices[old] {
                self.edits.extend((next..index).map(Edit::Keep));
                self.edits.push(if is_same { Edit::Keep(index) } else { Edit::Remove(index) });
                next = index + 1;
            }
            self.edits.extend(played[new].iter().filter(|_| !is_same).cloned().map(Edit::Add));
        }
        self.edits.extend((next..rows.end).map(Edit::Keep));
        parting.or(indices.last().copied()).unwrap_or(rows.start.saturating_sub(1))
    }

    /// Returns the row as it would now be written, if that differs.
    fn act(&mut self, row: usize, input: &Input) -> Result<Option<String>, Misfit> {
        let refused = |refusal: Error| misfit(row, refusal, MEND);
        let game = &mut self.game;
        match input {
            Input::Npc(_) | Input::Player(_) | Input::Talk(_) if game.is_open() => {
                let help = "pick from its menu, or leave it with a `stop` row";
                return Err(misfit(row, "the talk before this row has not ended", help));
            }
            Input::Pick(..) | Input::Stop | Input::Roll(_) if !game.is_open() => {
                return Err(misfit(row, "no talk is open at this row", MEND));
            }
            Input::Npc(name) => game.npc.clone_from(name),
            Input::Player(name) => game.player.clone_from(name),
            Input::Talk(at) => game.start(at).map_err(refused)?,
            Input::Stop => game.stop(),
            Input::Roll(rolls) => game.rolls = Some(rolls.clone()),
            Input::Load(save) => game.load(save).map_err(refused)?,
            Input::Set(name, value) => game.set(name, value.clone()).map_err(refused)?,
            Input::Expect(name, wanted) => {
                let value = game.get(name).map_err(refused)?;
                let is_same = is_as_stated(&value, wanted)
                    || is_set(self.story, name) && has_same_members(&value, wanted);
                return Ok((!is_same).then(|| assignment("expect", name, &value)));
            }
            Input::Pick(pick @ Pick { text, name, item }) => {
                let menu = game.menu();
                let index = find_choice(self.story, &menu, pick)
                    .map_err(|cause| misfit(row, cause, pickable(&menu)))?;
                game.choose(index).map_err(refused)?;
                let choice = &menu[index];
                let is_same = (forms::same(text, &choice.text)
                    || text.is_empty() && !self.completes)
                    && (item.is_some() == choice.item.is_some() || !self.completes)
                    && name.as_ref().map_or(!self.completes, |name| {
                        forms::same(name, &choice.name)
                            || !self.completes && moved::is_heir(self.story, name, text, choice)
                    });
                return Ok((!is_same).then(|| choice.pick_row()));
            }
        }
        Ok(None)
    }
}

pub(super) fn assignment(verb: &str, name: &str, value: &Value) -> String {
    format!("{verb} {} = {}", spell_name(name), spell_value(value))
}

fn is_set(story: &Story, name: &str) -> bool {
    let ty = match story.linked().find_value(name) {
        Ok(Source::Variable(variable)) => variable.ty,
        Ok(Source::Let { declared, .. }) => declared.ty().base(),
        _ => return false,
    };
    ty == BaseType::Set
}

fn has_same_members(a: &Value, b: &Value) -> bool {
    let holds = |all: &[Value], part: &[Value]| {
        part.iter().all(|item| all.iter().any(|other| is_as_stated(other, item)))
    };
    a.as_list().zip(b.as_list()).is_some_and(|(a, b)| holds(a, b) && holds(b, a))
}

/// By its id and item. Only if the story has no such id does its text decide, or if just one of
/// the two has an item.
fn find_choice(story: &Story, menu: &[MenuChoice], pick: &Pick) -> Result<usize, &'static str> {
    let (linked, text, name) = (story.linked(), &*pick.text, pick.name.as_deref());
    let has_item = |choice: &MenuChoice| match (&choice.item, &pick.item) {
        (Some(item), Some(stated)) => is_as_stated(item, stated),
        (None, None) => true,
        (Some(_), None) | (None, Some(_)) => forms::same(&choice.text, text),
    };
    let heir = |pos: Pos| linked.at(pos).successor().pos;
    let is_named = |choice: &MenuChoice| Some(&*choice.name) == name && has_item(choice);
    let is_there = menu.iter().any(is_named);
    let known = name.and_then(|name| linked.find_statement(name)).map(heir);
    let is_heir = |choice| name.is_some_and(|name| moved::is_heir(story, name, text, choice));
    let has_moved = !is_there && menu.iter().any(is_heir);
    let fits = |&index: &usize| match known {
        _ if !has_item(&menu[index]) => false,
        _ if is_there => is_named(&menu[index]),
        _ if has_moved => is_heir(&menu[index]),
        Some(pos) => menu[index].pos == pos,
        None => forms::same(&menu[index].text, text),
    };
    match (0..menu.len()).filter(fits).collect::<Vec<_>>()[..] {
        [] => Err("this choice is not in the menu"),
        [index] if menu[index].enabled => Ok(index),
        [_] => Err("this choice is disabled"),
        _ => Err("several choices in the menu have this text"),
    }
}

fn pickable(menu: &[MenuChoice]) -> String {
    let enabled = menu.iter().filter(|choice| choice.enabled).take(MOST_LISTED);
    let rows: Vec<_> = enabled.map(|choice| format!("`{}`", choice.pick_row())).collect();
    format!("what can be picked here: {}", rows.join(", "))
}
