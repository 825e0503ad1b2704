//! One playthrough, and the host's access to its variables.

#![deny(clippy::wildcard_enum_match_arm, clippy::match_wildcard_for_single_variants)]

use std::fmt;
use std::sync::Arc;

use crate::error::{Error, refuse};
use crate::run::{Allowance, Eval, Flow, STATEMENT_FUEL, Stop};
use crate::state::{Context, Dice, Questions, Slot, State};
use crate::story::Story;
use crate::value::{Val, Value};
use crate::view::{BaseType, Pos, Scope, Source, Variable, tags};

const DEFAULT_BUDGET: u32 = 1_000_000;

/// Who is taking part in a talk. State that is `per npc` or `per player` is kept under these names.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Cast<'a> {
    /// Who is being talked to.
    pub npc: &'a str,
    /// Who is choosing.
    pub player: &'a str,
}

/// The anonymous `npc` and `player`.
impl Default for Cast<'_> {
    fn default() -> Self {
        Self { npc: "npc", player: "player" }
    }
}

impl Cast<'_> {
    pub(crate) fn context(self) -> Context {
        Context::new(Val::text(self.npc), Val::text(self.player))
    }
}

/// One playthrough of a story: its variables, what has been seen and spent, and its dice.
///
/// A clone is a snapshot. To roll back, put it and clones of the open talks in their places.
#[derive(Clone)]
pub struct World {
    pub(crate) story: Story,
    pub(crate) state: State,
    pub(crate) budget: u32,
    /// What a loaded save held that this story does not know, encoded, for the next save.
    pub(crate) kept: Option<Arc<[u8]>>,
}

impl World {
    /// A new playthrough. The same seed and choices give the same play on every platform.
    pub fn new(story: &Story, seed: u64) -> Self {
        let linked = story.linked();
        let (seen_words, sections) = linked.state_size();
        let state = State {
            cells: Vec::new(),
            seen: vec![0; seen_words],
            visits: vec![0; sections],
            many_visits: Default::default(),
            memory: Default::default(),
            npcs: Default::default(),
            players: Default::default(),
            dice: Dice(seed),
            has_marks_for_all: false,
            turn: 0,
            journal: Default::default(),
        };
        let mut world = Self { story: story.clone(), state, budget: DEFAULT_BUDGET, kept: None };
        let nobody = Context::nobody();
        let first_bits = |variable: Variable| {
            let first = variable.is_cell().then(|| linked.declaration_of(variable.index).value());
            let value = first.flatten().and_then(|it| world.held(Source::Param(it), &nobody).ok());
            value.map_or(0, |value| value.to_bits())
        };
        world.state.cells = linked.variables().map(first_bits).collect();
        // So that reading one does not build it anew, and its first change needs no memory.
        let is_lasting = |it: &Variable| it.ty.is_collection() && it.scope == Scope::Playthrough;
        for variable in linked.variables().filter(is_lasting) {
            let first = world.held(Source::Variable(variable), &nobody).ok();
            world.state.memory.extend(first.map(|value| (Slot::Variable(variable.index), value)));
        }
        world
    }

    /// The story that is being played.
    pub fn story(&self) -> &Story {
        &self.story
    }

    /// Sets how many statements may run between two events before the talk is stopped with a
    /// fault. It is a million at first.
    pub fn set_budget(&mut self, statements: u32) {
        self.budget = statements;
    }

    /// The value of a `global` (`gold`), or of a module's `var`, `let` or `param` (`orloth.asked`).
    pub fn get(&self, name: &str) -> Result<Value<'static>, Error> {
        self.get_for(name, Cast::default())
    }

    /// As [`Self::get`], for a variable that is `per npc` or `per player`.
    pub fn get_for(&self, name: &str, cast: Cast) -> Result<Value<'static>, Error> {
        self.read(name, &cast.context())
    }

    /// Changes a `global` or `var`. The value must fit its type.
    pub fn set<'v>(&mut self, name: &str, value: impl Into<Value<'v>>) -> Result<(), Error> {
        self.set_for(name, value, Cast::default())
    }

    /// As [`Self::set`], for a variable that is `per npc` or `per player`.
    pub fn set_for<'v>(
        &mut self,
        name: &str,
        value: impl Into<Value<'v>>,
        cast: Cast,
    ) -> Result<(), Error> {
        match self.write(name, value.into(), &cast.context())? {
            None => Ok(()),
            Some(_) => refuse!("`{name}` is kept per talk, so it can only be set in an open talk"),
        }
    }

    /// Whether a name is that of a variable of type `tags`.
    pub fn is_tags(&self, name: &str) -> bool {
        self.find_tags(name).is_ok()
    }

    /// The tags in a variable of type `tags`, sorted and in lower case.
    pub fn tags(&self, name: &str) -> Result<Vec<String>, Error> {
        self.with_tags(name, |set| tags::each(set).map(str::to_owned).collect())
    }

    /// Whether a variable of type `tags` holds a tag, in any case.
    pub fn has_tag(&self, name: &str, tag: &str) -> Result<bool, Error> {
        self.with_tags(name, |set| tags::has(set, tag))
    }

    /// Sets or clears a tag, in any case. No script needs to mention it.
    pub fn set_tag(&mut self, name: &str, tag: &str, is_set: bool) -> Result<(), Error> {
        let changed = self.with_tags(name, |set| tags::changed(set, tag, is_set))?;
        self.set(name, changed)
    }

    fn find_tags(&self, name: &str) -> Result<Variable, Error> {
        let Source::Variable(variable @ Variable { ty: BaseType::Tags, .. }) =
            self.story.linked().find_value(name)?
        else {
            refuse!("`{name}` is not a variable of type `tags`")
        };
        Ok(variable)
    }

    fn with_tags<T>(&self, name: &str, work: impl FnOnce(&str) -> T) -> Result<T, Error> {
        let source = Source::Variable(self.find_tags(name)?);
        let set = self.held(source, &Cast::default().context());
        Ok(work(self.story.linked().text(&set.unwrap_or(Val::EMPTY))))
    }

    /// Every `global` and `var` with its value. One that is `per talk` has its first value.
    pub fn variables(&self, cast: Cast) -> Vec<(String, Value<'static>)> {
        self.list(&cast.context())
    }

    pub(crate) fn list(&self, context: &Context) -> Vec<(String, Value<'static>)> {
        let story = self.story.linked();
        let named = |variable: Variable| {
            let value = self.read_source(Source::Variable(variable), context).ok()?;
            Some((story.variable_name(variable.index).into_owned(), value))
        };
        story.variables().filter_map(named).collect()
    }

    pub(crate) fn read(&self, name: &str, context: &Context) -> Result<Value<'static>, Error> {
        self.read_source(self.story.linked().find_value(name)?, context).map_err(
            |stop| match stop {
                Stop::Ask => Error::Refused(format!(
                    "`{name}` depends on a query, so only a talk can work it out"
                )),
                Stop::Fault(blame) => {
                    Error::Refused(format!("`{name}` cannot be worked out: {}", blame.0.message))
                }
            },
        )
    }

    pub(crate) fn read_source(&self, source: Source, context: &Context) -> Flow<Value<'static>> {
        let value = self.evaluate(source, context, |eval, value| eval.plain(value))?;
        Ok(self.story.linked().value(&value).into_owned())
    }

    /// Returns what is left for the talk to remember, if the variable is `per talk`.
    pub(crate) fn write(
        &mut self,
        name: &str,
        value: Value,
        context: &Context,
    ) -> Result<Option<(Slot, Val)>, Error> {
        let story = self.story.linked();
        let Source::Variable(variable) = story.find_value(name)? else {
            refuse!("`{name}` is not a variable, so it cannot be set")
        };
        let value = match story.admit_given(value, story.declaration_of(variable.index).ty()) {
            Ok(value) => value,
            Err(why) => refuse!("`{name}` {why}"),
        };
        self.state.turn += 1;
        match context.keeper(story, variable.scope, None) {
            None => return Ok(Some((Slot::Variable(variable.index), value))),
            Some(keeper) => self.state.assign(variable, keeper, value),
        }
        Ok(None)
    }

    /// As [`Self::read_source`], but a phrase or section stays what it is.
    pub(crate) fn held(&self, source: Source, context: &Context) -> Flow<Val> {
        self.evaluate(source, context, |_, value| Ok(value))
    }

    /// Reads with no host, and leaves the dice as they are.
    pub(crate) fn evaluate(
        &self,
        source: Source,
        context: &Context,
        then: impl FnOnce(&mut Eval, Val) -> Flow<Val>,
    ) -> Flow<Val> {
        let fuel = i64::from(DEFAULT_BUDGET) * STATEMENT_FUEL;
        let allowance =
            &mut Allowance { dice: self.state.dice, fuel, host: &mut |_| None, rigged: None };
        let (story, questions) = (self.story.linked(), &mut Questions::default());
        let eval = &mut Eval::new(story, &self.state, context, questions, allowance, Pos::NONE);
        eval.read(source, None).and_then(|value| then(eval, value))
    }
}

impl fmt::Debug for World {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.debug_map().entries(self.variables(Cast::default())).finish()
    }
}
