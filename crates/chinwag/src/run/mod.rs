//! The interpreter: runs statements until there is something to deliver.
//!
//! Each statement is worked out first, with [`Eval`], and only then takes effect.

#![deny(clippy::wildcard_enum_match_arm, clippy::match_wildcard_for_single_variants)]

mod assign;
mod collections;
mod each;
mod eval;
mod expression;
mod flow;
mod function;
mod joining;
mod listing;
mod marks;
mod menu;
mod pool;
mod query;
mod retell;
mod select;
mod taking;
mod text;
mod variety;

pub use eval::Stake;
pub(crate) use eval::{Allowance, Eval, Flow, Host, STATEMENT_FUEL, Stop};
pub(crate) use flow::MAX_CALL_DEPTH;
pub(crate) use retell::retell;
pub(crate) use variety::Turning;

use crate::event::Call;
use crate::state::{Cursor, Phase, Shown, State};
use crate::value::Val;
use crate::view::{At, Expr, HostCall, Linked, PickMode, Pos, Statement};

pub(crate) struct Runner<'r, 'h> {
    pub story: &'r Linked<'r>,
    pub world: &'r mut State,
    pub talk: &'r mut Cursor,
    pub allowance: Allowance<'h>,
}

/// What the loop does next.
enum Step {
    Go(Pos, Phase),
    /// The talk waits for the host, in this phase.
    Deliver(Phase),
}

impl<'r, 'h> Runner<'r, 'h> {
    #[inline]
    pub fn new(
        story: &'r Linked<'r>,
        world: &'r mut State,
        talk: &'r mut Cursor,
        budget: u32,
        host: Host<'h>,
    ) -> Self {
        let fuel = i64::from(budget) * STATEMENT_FUEL;
        let allowance = Allowance { dice: world.dice, fuel, host, rigged: None };
        Self { story, world, talk, allowance }
    }

    /// An evaluator for a statement, and the buffers for what it shows.
    #[inline]
    pub fn eval(&mut self, blamed: Pos) -> (Eval<'_, 'h>, &mut Shown) {
        let Cursor { context, questions, shown, .. } = &mut *self.talk;
        (Eval::new(self.story, self.world, context, questions, &mut self.allowance, blamed), shown)
    }

    #[inline(never)]
    pub fn run(&mut self) -> Flow<()> {
        self.run_until(|_| false)
    }

    /// `pauses_at` is asked before each statement is tested.
    #[inline]
    pub fn run_until(&mut self, mut pauses_at: impl FnMut(At) -> bool) -> Flow<()> {
        let (mut here, mut phase) = (self.story.at(self.talk.at), self.talk.phase);
        self.talk.questions.stack.clear();
        let result = loop {
            self.allowance.fuel -= STATEMENT_FUEL;
            if self.allowance.fuel < 0 && phase == Phase::Test {
                break Err(eval::out_of_fuel(self.story, here.pos));
            }
            if phase == Phase::Test && pauses_at(here) {
                break Ok(());
            }
            let step = self.step(&here, phase);
            // A statement that has to wait is worked out again, and must then roll the same.
            if step.is_ok() {
                self.world.dice = self.allowance.dice;
            }
            match step {
                Ok(Step::Go(next, next_phase)) => {
                    // A `pick` and the child that it takes share their answers.
                    if next_phase != Phase::Run {
                        self.talk.questions.forget();
                    }
                    (here, phase) = (here.go(next), next_phase);
                }
                Ok(Step::Deliver(waiting)) => {
                    phase = waiting;
                    break Ok(());
                }
                Err(stop) => break Err(stop),
            }
        };
        (self.talk.at, self.talk.phase) = (here.pos, phase);
        result
    }

    #[inline]
    fn step(&mut self, here: &At<'r>, phase: Phase) -> Flow<Step> {
        if !phase.is_unrun() {
            return self.go_on(*here, phase);
        }
        let is_conditional = here.is_conditional();
        if is_conditional
            && here.is_each()
            && let Some(step) = self.begin_each(here.pos, phase)?
        {
            return Ok(step);
        }
        if phase != Phase::Run {
            if here.is_if() || here.is_pick() || here.is_choice() {
                return self.branch(*here);
            } else if is_conditional && !self.eval(here.pos).0.passes(*here, None)? {
                return Ok(self.after(*here));
            }
        }
        let step = match here.statement() {
            Statement::Line { speaker, .. } => self.say(here, speaker)?,
            Statement::Menu => return self.open_menu(*here),
            Statement::Set { place, value } => {
                self.assign(place, value)?;
                self.after(*here)
            }
            Statement::Do { call, .. } => self.command(here.pos, call)?,
            Statement::Jump(way) => self.take_way(way)?,
            Statement::Call(way) => self.call(*here, way)?,
            Statement::Return { value: None } => Step::Go(here.pos, Phase::Return),
            Statement::Return { value: Some(value) } => self.give(*here, value)?,
            Statement::End { outcome } => self.end(here.pos, outcome),
            Statement::If | Statement::Else | Statement::Choice { .. } => {
                self.mark(*here, here.once());
                return Ok(self.enter_block(*here));
            }
            // Only a jump gets to an offer, and it opens the menu that holds it.
            Statement::Offer { .. } | Statement::Pick { mode: PickMode::Every } => {
                let menu = here.menu().map(|menu| Step::Go(menu.pos, Phase::Test));
                return Ok(menu.unwrap_or_else(|| self.after(*here)));
            }
            Statement::Pick { .. } => return Ok(Step::Go(here.pos, Phase::Item)),
            Statement::Section | Statement::OnEnd | Statement::Inert => {
                return Err(eval::fault(self.story, here.pos, eval::DAMAGED.into()));
            }
        };
        self.mark(*here, here.own_once());
        Ok(step)
    }

    /// Every phase but those in which a statement is run.
    #[inline(never)]
    fn go_on(&mut self, here: At<'r>, phase: Phase) -> Flow<Step> {
        match phase {
            Phase::Line | Phase::Block => Ok(self.enter_block(here)),
            Phase::After if let Some((place, _)) = here.kept_result() => {
                self.store_result(here, place)
            }
            Phase::Command | Phase::After => Ok(self.after(here)),
            Phase::Echo => {
                self.talk.shown.speaker = Some(self.talk.context.player.clone());
                self.talk.shown.begin_line(here);
                Ok(Step::Deliver(Phase::Line))
            }
            Phase::Answered => self.store_reply(here),
            Phase::Leaving => self.store_reply(here).map(|_| Step::Go(here.pos, Phase::Return)),
            Phase::Start => self.jump(here.pos, here),
            Phase::Return => self.finish_section(here),
            Phase::Test
            | Phase::Item
            | Phase::Run
            | Phase::Menu
            | Phase::Awaiting
            | Phase::Ended => Ok(Step::Deliver(phase)),
        }
    }

    /// Tests an `if`, a `pick`, or a choice that was jumped to.
    #[inline(never)]
    fn branch(&mut self, here: At<'r>) -> Flow<Step> {
        let of_menu = if here.is_if() { None } else { here.menu().and_then(At::own_once) };
        let (mut eval, _) = self.eval(here.pos);
        let selected = eval.select(here, of_menu)?;
        let cooldown =
            selected.filter(|_| here.is_pick()).map(|it| eval.cooldown(it)).transpose()?;
        let selected = selected.map(|taken| taken.pos);
        if eval.has_picked && self.story.has_cooldowns {
            self.world.cool_down(here);
        }
        let Some(taken) = selected.map(|pos| here.go(pos)) else { return Ok(self.after(here)) };
        if here.is_if() {
            return Ok(Step::Go(taken.pos, Phase::Run));
        }
        let child = if taken.is_else() { taken.parent().unwrap_or(taken) } else { taken };
        for holder in child.lineage().take_while(|holder| holder.pos != here.pos) {
            let Some(pick) = holder.parent() else { break };
            let of_target = cooldown.flatten().filter(|_| holder.pos == taken.pos);
            self.world.take(pick, holder, holder.cooldown().or(of_target));
            self.mark(pick, pick.own_once());
        }
        Ok(Step::Go(taken.pos, Phase::Run))
    }

    #[inline]
    fn say(&mut self, line: &At<'r>, speaker: Option<Expr<'r>>) -> Flow<Step> {
        if !self.talk.shown.show_plain(*line) {
            let (mut eval, shown) = self.eval(line.pos);
            eval.questions.turns.clear();
            eval.write_line(*line, speaker, shown)?;
            self.remember_turns();
        }
        Ok(Step::Deliver(Phase::Line))
    }

    #[inline(never)]
    fn open_menu(&mut self, menu: At<'r>) -> Flow<Step> {
        self.check_depth(menu)?;
        let (mut eval, shown) = self.eval(menu.pos);
        eval.build_menu(menu, shown)?;
        if shown.entries.is_empty() {
            self.cool_down();
            return Ok(self.after(menu));
        }
        shown.runs_on = None;
        self.mark(menu, menu.once_under(None));
        self.mark_shown();
        Ok(Step::Deliver(Phase::Menu))
    }

    #[inline(never)]
    fn command(&mut self, here: Pos, call: HostCall<'r>) -> Flow<Step> {
        self.talk.questions.turns.clear();
        self.eval(here).0.with_turning(Turning::Sends, |eval| eval.push_args(call.args))?;
        self.remember_turns();
        let sent =
            Call { story: self.story, global: call.global, args: &self.talk.questions.stack };
        Ok(Step::Deliver(if sent.returns().is_some() { Phase::Awaiting } else { Phase::Command }))
    }
}

/// Most steps go from one plain line to the next, which needs nothing worked out and so no
/// [`Runner`]. Returns whether this step was one; if not, it has gone as far as it could.
#[cfg_attr(not(any(debug_assertions, target_family = "wasm")), inline(always))]
pub(crate) fn step_plainly(story: &Linked, world: &mut State, talk: &mut Cursor) -> bool {
    if !matches!(talk.phase, Phase::Line | Phase::Block) {
        return false;
    }
    let done = story.at(talk.at);
    let Some(next) = done.block().or_else(|| done.after_turn(talk.offered())) else { return false };
    talk.questions.forget();
    let is_said = next.is_line() && !next.is_conditional() && talk.shown.show_plain(next);
    if is_said {
        world.see(next);
    }
    (talk.at, talk.phase) = (next.pos, if is_said { Phase::Line } else { Phase::Test });
    is_said
}

/// The command that a statement sends, if it is a `do`.
pub(crate) fn command_at<'a>(statement: At<'a>, args: &'a [Val]) -> Option<Call<'a>> {
    let Statement::Do { call, .. } = statement.statement() else { return None };
    Some(Call { story: statement.story, global: call.global, args })
}
