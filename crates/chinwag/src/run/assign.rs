//! Stores values: those of `set` and `temp`, a command's answer, and what a section gives.

use super::eval::{self, Flow};
use super::{Runner, Step};
use crate::state::{Phase, Slot};
use crate::value::Val;
use crate::view::{At, BaseType, Collective, Expr, Place, Statement, Term, tags};

impl<'r> Runner<'r, '_> {
    #[inline(never)]
    pub(super) fn assign(&mut self, place: Expr<'r>, value: Expr<'r>) -> Flow<()> {
        if value.is_collective() && self.change_in_place(place, value)? {
            return Ok(());
        }
        let dice_before = self.allowance.dice;
        let result = self.eval(place.pos).0.value(value)?;
        if self.allowance.dice == dice_before || !begins_with(value, place) {
            return self.store(place, result);
        }
        // `trust of someone += 1` writes to whom it has read, even if chance chose them.
        let dice_after = std::mem::replace(&mut self.allowance.dice, dice_before);
        self.store(place, result)?;
        self.allowance.dice = dice_after;
        Ok(())
    }

    /// Carries out `set bag += item` or `-=` with no copy of the bag, if that is what this is.
    #[inline(never)]
    fn change_in_place(&mut self, place: Expr<'r>, value: Expr<'r>) -> Flow<bool> {
        let Term::Collective { function, mut args, .. } = value.term() else { return Ok(false) };
        let Some(operand) = args.next().filter(|&left| left == place).and(args.next()) else {
            return Ok(false);
        };
        let is_anothers = matches!(place.place(), Some(Place::Variable { whose: Some(_), .. }));
        if is_anothers || !matches!(function, Collective::Add | Collective::Remove) {
            return Ok(false);
        }
        let (mut eval, _) = self.eval(place.pos);
        let (collection, operand) = (eval.value(place)?, eval.value(operand)?);
        let change = eval.change(function, &collection, operand)?;
        self.store(place, Val::EMPTY)?;
        // The variable gets its value back even when the fuel is spent.
        let paid = self.eval(place.pos).0.pay_for_copy(&collection);
        self.store(place, change.apply(collection)).and(paid).map(|()| true)
    }

    /// `return value`. It is dropped unless the call keeps it.
    #[inline(never)]
    pub(super) fn give(&mut self, here: At<'r>, value: Expr<'r>) -> Flow<Step> {
        let value = self.eval(here.pos).0.value(value)?;
        let call = self.talk.frames.last().filter(|it| it.phase == Phase::After);
        let call = call.map(|frame| here.go(frame.at));
        if let Some((place, wanted)) = call.and_then(At::kept_result) {
            let given = here.returned_type();
            if given != wanted && given.join(wanted) != Some(wanted) {
                let (given, call) = (given.described(), place.statement().location());
                let message = format!(
                    "this gives {given}, but the call at {call} needs {}",
                    wanted.described()
                );
                return Err(eval::fault(self.story, here.pos, message));
            }
            self.talk.reply = Some(self.eval(here.pos).0.fitted(value, wanted.base())?);
        }
        Ok(Step::Go(here.pos, Phase::Return))
    }

    #[inline(never)]
    pub(super) fn store_result(&mut self, call: At<'r>, place: Expr<'r>) -> Flow<Step> {
        let Some(result) = self.talk.reply.clone() else {
            let message = "this call has come back without the value that it is to keep";
            return Err(eval::fault(self.story, call.pos, message.into()));
        };
        // Storing it may have to wait for a query.
        self.store_fitted(place, result)?;
        self.talk.reply = None;
        Ok(self.after(call))
    }

    fn store_fitted(&mut self, place: Expr<'r>, value: Val) -> Flow<()> {
        let (story, (mut eval, _)) = (self.story, self.eval(place.pos));
        let ty = place.place().map_or(BaseType::Any, Place::ty);
        let mut value = eval.fitted(value, ty)?;
        if ty == BaseType::Tags {
            value = Val::text(tags::from_list(story.text(&eval.plain(value)?)));
        }
        self.store(place, value)
    }

    pub(super) fn store_reply(&mut self, here: At<'r>) -> Flow<Step> {
        if let Statement::Do { answer_to: Some(place), .. } = here.statement()
            && let Some(reply) = self.talk.reply.clone()
        {
            self.store_fitted(place, reply)?;
        }
        self.talk.reply = None;
        Ok(self.after(here))
    }

    /// Writes to the variable, parameter or temp that an expression reads.
    #[inline]
    fn store(&mut self, place: Expr<'r>, value: Val) -> Flow<()> {
        match place.place() {
            Some(Place::Variable { variable, .. }) if variable.is_cell() => {
                self.world.set_cell(variable.index, &value);
            }
            Some(Place::Variable { variable, whose }) => {
                let whose = whose.map(|who| self.eval(place.pos).0.plain_value(who)).transpose()?;
                self.remember(
                    variable.scope,
                    whose.as_ref(),
                    Slot::Variable(variable.index),
                    value,
                );
            }
            Some(Place::Local { index, .. }) => {
                self.talk
                    .context
                    .parameter_mut(index)
                    .into_iter()
                    .for_each(|it| *it = value.clone());
            }
            Some(Place::Temp(temp)) => self.talk.context.set_temp(temp.key(), value),
            None => return Err(eval::fault(self.story, place.pos, eval::DAMAGED.into())),
        }
        Ok(())
    }
}

/// Whether an assignment's value first reads its place, as that of `+=` and `-=` does.
fn begins_with(value: Expr, place: Expr) -> bool {
    let sum = if let Term::Fit { value, .. } = value.term() { value } else { value };
    matches!(sum.term(), Term::Binary { .. } | Term::Collective { .. })
        && sum.operands().first() == Some(&place)
}
