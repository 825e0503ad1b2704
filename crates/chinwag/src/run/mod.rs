//! The interpreter: runs statements until there is something to deliver.
//!
//! Each statement is worked out first, with [`Eval`], and only then takes effect.

mod arithmetic;
mod eval;
mod expression;
mod flow;
mod marks;
mod menu;
mod query;
mod retell;
mod select;
mod text;

pub(crate) use arithmetic::fit;
pub(crate) use eval::{Allowance, Eval, Flow, Host, STATEMENT_FUEL, Stop};
pub(crate) use flow::MAX_CALL_DEPTH;
pub(crate) use retell::retell;

use crate::cursor::{Cursor, Phase, Shown};
use crate::event::Call;
use crate::format::*;
use crate::linked::{At, Linked};
use crate::state::{Slot, State};
use crate::value::Val;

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
        let allowance = Allowance {
            dice: world.dice,
            fuel: i64::from(budget) * STATEMENT_FUEL,
            host,
            rigged: None,
        };
        Self { story, world, talk, allowance }
    }

    /// An evaluator for a statement, and the buffers for what it shows.
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    pub fn eval(&mut self, blamed: Pos) -> (Eval<'_, 'h>, &mut Shown) {
        let Cursor { context, dialogue, shown, .. } = &mut *self.talk;
        (Eval::new(self.story, self.world, context, dialogue, &mut self.allowance, blamed), shown)
    }

    #[inline(never)]
    pub fn run(&mut self) -> Flow<()> {
        self.run_until(|_| false)
    }

    /// `pauses_at` is asked before each statement is tested.
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    pub fn run_until(&mut self, mut pauses_at: impl FnMut(At) -> bool) -> Flow<()> {
        let (mut here, mut phase) = (self.story.at(self.talk.at), self.talk.phase);
        self.talk.dialogue.stack.clear();
        let result = loop {
            self.allowance.fuel -= STATEMENT_FUEL;
            if self.allowance.fuel < 0 && phase == Phase::Test {
                break Err(eval::out_of_fuel(self.story, here.pos));
            }
            if phase == Phase::Test && pauses_at(here) {
                break Ok(());
            }
            let step = self.step(&here, phase);
            if step.is_ok() {
                self.world.dice = self.allowance.dice;
            }
            match step {
                Ok(Step::Go(next, next_phase)) => {
                    // A `pick` and the child that it takes share their answers.
                    if next_phase != Phase::Run {
                        self.talk.dialogue.forget();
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

    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    fn step(&mut self, here: &At<'r>, phase: Phase) -> Flow<Step> {
        if !matches!(phase, Phase::Test | Phase::Run) {
            return self.go_on(*here, phase);
        }
        let kind = here.kind();
        if phase == Phase::Test {
            if matches!(kind, NodeKind::If | NodeKind::Pick | NodeKind::Choice) {
                return self.branch(*here);
            } else if here.is_conditional() && !self.eval(here.pos).0.passes(*here, None)? {
                return Ok(self.after(*here));
            }
        }
        match kind {
            NodeKind::Line => self.say(here),
            NodeKind::Menu => self.open_menu(*here),
            NodeKind::Set => self.assign(here),
            NodeKind::Jump => self.leave(*here),
            _ => self.perform_uncommon(*here),
        }
    }

    /// Every phase but those in which a statement is run.
    #[inline(never)]
    fn go_on(&mut self, here: At<'r>, phase: Phase) -> Flow<Step> {
        match phase {
            Phase::Line | Phase::Block => Ok(self.enter_block(here)),
            Phase::Command | Phase::After => Ok(self.after(here)),
            Phase::Echo => {
                self.talk.shown.speaker = Some(self.talk.context.player.clone());
                Ok(Step::Deliver(Phase::Line))
            }
            Phase::Answered => self.store_reply(here),
            Phase::Leaving => self.store_reply(here).map(|_| Step::Go(here.pos, Phase::Return)),
            Phase::Start => self.jump(here, here, NONE),
            Phase::Return => self.finish_section(here),
            _ => Ok(Step::Deliver(phase)),
        }
    }

    /// Tests an `if`, a `pick`, or a choice that was jumped to.
    #[inline(never)]
    fn branch(&mut self, here: At<'r>) -> Flow<Step> {
        let menu = here.menu();
        let selected =
            self.eval(here.pos).0.select(here, menu.and_then(At::once))?.map(|taken| taken.pos);
        let Some(taken) = selected.map(|pos| here.go(pos)) else { return Ok(self.after(here)) };
        let child =
            if taken.kind() == NodeKind::Else { taken.parent().unwrap_or(taken) } else { taken };
        for holder in child.lineage().take_while(|holder| holder.pos != here.pos) {
            let Some(pick) = holder.parent() else { break };
            self.world.take(pick, holder);
            self.mark(pick, None);
        }
        Ok(Step::Go(taken.pos, Phase::Run))
    }

    #[inline(never)]
    fn assign(&mut self, here: &At<'r>) -> Flow<Step> {
        let assign = here.code.ops.at(here.node.a);
        let dice_before = self.allowance.dice;
        let value = self.eval(here.pos).0.value(here, assign.b)?;
        if self.allowance.dice != dice_before && begins_with_its_place(here.code, assign) {
            // `trust of someone += 1` writes to whom it has read, even if chance chose them.
            let dice_after = std::mem::replace(&mut self.allowance.dice, dice_before);
            self.store(*here, assign.a, value)?;
            self.allowance.dice = dice_after;
        } else {
            self.store(*here, assign.a, value)?;
        }
        self.mark(*here, None);
        Ok(self.after(*here))
    }

    #[inline(never)]
    fn perform_uncommon(&mut self, here: At<'r>) -> Flow<Step> {
        match here.kind() {
            NodeKind::Call | NodeKind::Return | NodeKind::End => self.leave(here),
            NodeKind::Do => self.command(here),
            NodeKind::If | NodeKind::Else | NodeKind::Choice => {
                self.mark(here, here.menu().and_then(At::once));
                Ok(self.enter_block(here))
            }
            // Only a jump gets to an offer, and it opens the menu that holds it.
            NodeKind::Offer => Ok(here
                .menu()
                .map_or_else(|| self.after(here), |menu| Step::Go(menu.pos, Phase::Test))),
            NodeKind::Pick => Ok(Step::Go(here.pos, Phase::Test)),
            _ => Err(eval::fault(self.story, here.pos, eval::DAMAGED.into())),
        }
    }

    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    fn say(&mut self, line: &At<'r>) -> Flow<Step> {
        if !self.talk.shown.show_plain(*line) {
            let (mut eval, shown) = self.eval(line.pos);
            eval.write_line(line, shown)?;
        }
        self.mark(*line, None);
        Ok(Step::Deliver(Phase::Line))
    }

    #[inline(never)]
    fn open_menu(&mut self, menu: At<'r>) -> Flow<Step> {
        self.check_depth(menu)?;
        let (mut eval, shown) = self.eval(menu.pos);
        eval.build_menu(menu, shown)?;
        if shown.entries.is_empty() {
            return Ok(self.after(menu));
        }
        self.mark(menu, None);
        self.mark_shown();
        Ok(Step::Deliver(Phase::Menu))
    }

    fn command(&mut self, here: At<'r>) -> Flow<Step> {
        self.eval(here.pos).0.push_args(&here, here.code.ops.at(here.node.a).b)?;
        self.mark(here, None);
        let answers = command_at(here, &self.talk.dialogue.stack).returns().is_some();
        Ok(Step::Deliver(if answers { Phase::Awaiting } else { Phase::Command }))
    }

    fn store_reply(&mut self, here: At<'r>) -> Flow<Step> {
        let place = here.detail().operand;
        if let Some(reply) = self.talk.reply.clone().filter(|_| place != NONE) {
            let ty = Type::from_byte(here.code.ops.at(place).mode);
            let value = self.eval(here.pos).0.fitted(reply, ty)?;
            self.store(here, place, value)?;
        }
        self.talk.reply = None;
        Ok(self.after(here))
    }

    /// Writes to the variable or parameter that an expression reads.
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    fn store(&mut self, here: At<'r>, place: u32, value: Val) -> Flow<()> {
        let place = here.code.ops.at(place);
        if place.code() == OpCode::Local {
            let context = &mut self.talk.context;
            if let Some(local) =
                context.locals.get_mut(context.base.saturating_add(place.a as usize))
            {
                *local = value;
            }
            return Ok(());
        }
        let binding = self.story.binding(here.instance, place.a);
        if binding.kind() == BindingKind::Cell {
            self.world.set_cell(binding.a, &value);
            return Ok(());
        }
        let whose = match place.code() {
            OpCode::ReadOf => Some(self.eval(here.pos).0.plain_value(&here, place.b)?),
            _ => None,
        };
        self.remember(
            Scope::from_byte(binding.scope),
            whose.as_ref(),
            Slot::Variable(binding.a),
            value,
        );
        Ok(())
    }
}

/// Whether an assignment first reads what it writes, as `+=` and `-=` do.
fn begins_with_its_place(code: &Code, assign: Op) -> bool {
    let value = code.ops.at(assign.b);
    let sum = if value.code() == OpCode::Fit { code.ops.at(value.a) } else { value };
    sum.code() == OpCode::Binary && sum.a == assign.a
}

/// Most steps go from one plain line to the next, which needs nothing worked out and so no
/// [`Runner`]. Returns whether this step was one; if not, it has gone as far as it could.
#[cfg_attr(not(target_family = "wasm"), inline(always))]
pub(crate) fn step_plainly(story: &Linked, world: &mut State, talk: &mut Cursor) -> bool {
    if !matches!(talk.phase, Phase::Line | Phase::Block) {
        return false;
    }
    let done = story.at(talk.at);
    let Some(next) = done.block().or_else(|| done.following(talk.offered())) else { return false };
    talk.dialogue.forget();
    let is_said =
        next.kind() == NodeKind::Line && !next.is_conditional() && talk.shown.show_plain(next);
    if is_said {
        world.see(next);
    }
    (talk.at, talk.phase) = (next.pos, if is_said { Phase::Line } else { Phase::Test });
    is_said
}

/// The command that a `do` sends.
pub(crate) fn command_at<'a>(statement: At<'a>, args: &'a [Val]) -> Call<'a> {
    let import = statement.code.ops.at(statement.node.a).a;
    Call {
        story: statement.story,
        global: statement.story.binding(statement.instance, import).a,
        args,
    }
}
