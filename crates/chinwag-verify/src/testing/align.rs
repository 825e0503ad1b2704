//! Plays the stretch between two of the host's moves, though the story may have changed in it.

use std::borrow::Cow;
use std::collections::VecDeque;

use chinwag::view::forms;
use chinwag::{Call, Error, Value};
use rustc_hash::FxHashMap;

use super::playthrough::{Played, Playthrough};

/// How far past its expected end a stretch is searched for its last row.
const LOOKAHEAD: usize = 100;
/// How many more rows than expected may pass before the talk is taken to be in a loop.
const MOST_NEW_ROWS: usize = 10_000;

/// For each call as it is spelled, the rows that name it and their answers, in order.
#[derive(Clone, Default)]
pub(super) struct Answers<'t>(
    FxHashMap<Cow<'t, str>, VecDeque<(usize, Option<&'t Value<'static>>)>>,
);

impl<'t> Answers<'t> {
    pub fn add(&mut self, call: &'t str, row: usize, answer: Option<&'t Value<'static>>) {
        self.0.entry(forms::composed(call)).or_default().push_back((row, answer));
    }

    /// The first row whose answer was not asked for.
    pub fn unused(&self) -> Option<usize> {
        let rows = self.0.values().flatten();
        rows.filter(|(_, answer)| answer.is_some()).map(|&(row, _)| row).min()
    }

    fn take(&mut self, spelled: &str, call: Call) -> Option<Value<'static>> {
        match self.0.get_mut(&*forms::composed(spelled)).and_then(VecDeque::pop_front) {
            Some((_, answer)) => answer.cloned(),
            None => call.stand_in().map(Value::into_owned),
        }
    }

    /// Plays until there are this many rows, or play halts.
    fn play(&mut self, game: &mut Playthrough, rows: usize, out: &mut Played) -> Result<(), Error> {
        while out.rows.len() < rows && !game.is_halted() {
            game.step(&mut |spelled, call| self.take(spelled, call), out)?;
        }
        Ok(())
    }

    /// Plays to the next menu or the end.
    pub fn play_to_halt(
        &mut self,
        game: &mut Playthrough,
        expected: usize,
        out: &mut Played,
    ) -> Result<(), Error> {
        self.play(game, expected + MOST_NEW_ROWS, out)?;
        if game.is_halted() {
            return Ok(());
        }
        out.rows.truncate(expected + LOOKAHEAD);
        Err(Error::Refused(format!("play goes on for {MOST_NEW_ROWS} rows with no menu or end")))
    }

    /// Plays as far as the last expected row, or else as many rows as were expected.
    pub fn play_through(
        &mut self,
        game: &mut Playthrough,
        expected: &[String],
        out: &mut Played,
    ) -> Result<(), Error> {
        let Some(last) = expected.last() else { return Ok(()) };
        let (mut answers, mut ahead, mut tried) = (self.clone(), game.clone(), Played::default());
        // A refusal is met again below, if it lies within the stretch.
        let fits = answers.play(&mut ahead, expected.len(), &mut tried);
        if fits.is_ok() && tried.rows != expected {
            _ = answers.play(&mut ahead, expected.len() + LOOKAHEAD, &mut tried);
        }
        let ends = (1..).zip(&tried.rows).filter(|(_, row)| *row == last).map(|(end, _)| end);
        let end = ends.min_by_key(|end: &usize| end.abs_diff(expected.len()));
        self.play(game, end.unwrap_or(expected.len()), out)
    }
}
