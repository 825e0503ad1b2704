//! Asks the host, and remembers its answers until the statement is finished.

use super::eval::{Eval, Flow, Stop, fault};
use crate::event::Call;
use crate::format::Run;
use crate::state::{Question, Questions};
use crate::value::Val;
use crate::view::Exprs;

impl<'r> Eval<'r, '_> {
    /// Puts arguments for the host on the stack, and returns where they begin.
    pub fn push_args(&mut self, args: Exprs<'r>) -> Flow<usize> {
        let base = self.questions.stack.len();
        for arg in args {
            let value = self.plain_value(arg)?;
            self.questions.stack.push(value);
        }
        Ok(base)
    }

    /// The answer to a query whose arguments are on the stack. One statement asks it only once.
    pub(super) fn ask(&mut self, global: u32, base: usize) -> Flow<Val> {
        let story = self.story;
        if let Some(answer) = self.questions.recall(story, global, base) {
            self.questions.stack.truncate(base);
            return Ok(answer);
        }
        let Questions { asked, values, stack, .. } = &mut *self.questions;
        let call = Call { story, global, args: &stack[base..] };
        let answer = (self.allowance.host)(call).map(|answer| call.admit(answer)).transpose();
        let answer = answer.map_err(|cause| fault(story, self.blamed, cause))?;
        let start = values.len();
        values.extend(stack.drain(base..));
        asked.push(Question {
            global,
            args: Run::new(start, values.len()),
            answer: answer.clone(),
        });
        answer.ok_or(Stop::Ask)
    }
}
