//! One playthrough, and the host's access to its variables.

use std::fmt;
use std::sync::Arc;

use crate::cursor::{Context, Dialogue};
use crate::error::refuse;
use crate::format::*;
use crate::run::{Allowance, Eval, Flow, STATEMENT_FUEL, Stop};
use crate::state::{Dice, Slot, State};
use crate::value::Val;
use crate::{Error, Story, Value};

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
        let totals = linked.links.totals.at(0);
        let state = State {
            cells: Vec::new(),
            seen: vec![0; totals.mark_words as usize],
            visits: vec![0; totals.sections as usize],
            memory: Default::default(),
            npcs: Default::default(),
            players: Default::default(),
            dice: Dice(seed),
        };
        let mut world = Self { story: story.clone(), state, budget: DEFAULT_BUDGET, kept: None };
        let variables = 0..linked.links.variables.len() as u32;
        world.state.cells = world.evaluate(&Context::nobody(), |eval| {
            let first_bits = |variable| match linked.variable_binding(variable).kind() {
                BindingKind::Cell => eval.first_value(variable).map_or(0, |value| value.to_bits()),
                _ => 0,
            };
            variables.map(first_bits).collect()
        });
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

    fn find_tags(&self, name: &str) -> Result<Binding, Error> {
        match self.binding(name)? {
            binding if Type::from_byte(binding.ty) == Type::Tags => Ok(binding),
            _ => refuse!("`{name}` is not a variable of type `tags`"),
        }
    }

    fn with_tags<T>(&self, name: &str, work: impl FnOnce(&str) -> T) -> Result<T, Error> {
        let binding = self.find_tags(name)?;
        let set = self.evaluate(&Cast::default().context(), |eval| eval.read(binding, None));
        Ok(work(self.story.linked().text(&set.unwrap_or(Val::EMPTY))))
    }

    /// Every `global` and `var` with its value. One that is `per talk` has its first value.
    pub fn variables(&self, cast: Cast) -> Vec<(String, Value<'static>)> {
        self.list(&cast.context())
    }

    pub(crate) fn list(&self, context: &Context) -> Vec<(String, Value<'static>)> {
        let story = self.story.linked();
        let named = |variable| {
            let value = self.read_binding(story.variable_binding(variable), context).ok()?;
            Some((story.variable_name(variable).into_owned(), value))
        };
        (0..story.links.variables.len() as u32).filter_map(named).collect()
    }

    pub(crate) fn read(&self, name: &str, context: &Context) -> Result<Value<'static>, Error> {
        self.read_binding(self.binding(name)?, context).map_err(|stop| match stop {
            Stop::Ask => Error::Refused(format!(
                "`{name}` depends on a query, so only a talk can work it out"
            )),
            Stop::Fault(fault) => {
                Error::Refused(format!("`{name}` cannot be worked out: {}", fault.message))
            }
        })
    }

    pub(crate) fn read_binding(&self, binding: Binding, context: &Context) -> Flow<Value<'static>> {
        let value = self.evaluate(context, |eval| {
            eval.read(binding, None).and_then(|value| eval.plain(value))
        })?;
        Ok(self.story.linked().value(&value).into_owned())
    }

    /// Returns what is left for the talk to remember, if the variable is `per talk`.
    pub(crate) fn write(
        &mut self,
        name: &str,
        value: Value,
        context: &Context,
    ) -> Result<Option<(Slot, Val)>, Error> {
        let (story, binding) = (self.story.linked(), self.binding(name)?);
        if !matches!(binding.kind(), BindingKind::Cell | BindingKind::Stored) {
            refuse!("`{name}` is not a variable, so it cannot be set");
        }
        let admitted =
            story.admit(value.clone().into(), story.signature(story.links.variables.at(binding.a)));
        let value = match admitted {
            Ok(value) => value,
            Err(wanted) => refuse!("`{name}` must be {wanted}, not {}", value.spelled()),
        };
        match context.keeper(story, Scope::from_byte(binding.scope), None) {
            None => return Ok(Some((Slot::Variable(binding.a), value))),
            Some(keeper) => self.state.assign(binding, keeper, value),
        }
        Ok(None)
    }

    #[doc(hidden)]
    pub fn binding(&self, name: &str) -> Result<Binding, Error> {
        let story = self.story.linked();
        let in_module = |path: &str, name: &str| {
            let instance = story.find_instance(path)?;
            let variable = story.find_variable(Some(instance), name);
            variable
                .map(|variable| story.variable_binding(variable))
                .or_else(|| story.constant_binding(instance, name))
        };
        let global =
            story.find_variable(None, name).map(|variable| story.variable_binding(variable));
        let found = global
            .or_else(|| name.rsplit_once('.').and_then(|(path, name)| in_module(path, name)))
            .or_else(|| in_module(story.only_module()?, name));
        found.ok_or_else(|| Error::Refused(format!("the story has no variable named `{name}`")))
    }

    /// Works something out with no host, and leaves the dice as they are.
    pub(crate) fn evaluate<T>(&self, context: &Context, work: impl FnOnce(&mut Eval) -> T) -> T {
        let fuel = i64::from(DEFAULT_BUDGET) * STATEMENT_FUEL;
        let allowance =
            &mut Allowance { dice: self.state.dice, fuel, host: &mut |_| None, rigged: None };
        work(&mut Eval::new(
            self.story.linked(),
            &self.state,
            context,
            &mut Dialogue::default(),
            allowance,
            Pos::NONE,
        ))
    }
}

impl fmt::Debug for World {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.debug_map().entries(self.variables(Cast::default())).finish()
    }
}
