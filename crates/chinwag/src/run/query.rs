//! Asks the host, and remembers its answers until the statement is finished.

use super::eval::{Eval, Flow, Stop, fault};
use crate::Value;
use crate::cursor::{Dialogue, Question};
use crate::event::Call;
use crate::format::Run;
use crate::linked::At;
use crate::value::Val;

impl<'r> Eval<'r, '_> {
    /// Puts arguments for the host on the stack, and returns where they begin.
    pub fn push_args(&mut self, scope: &At<'r>, list: u32) -> Flow<usize> {
        let base = self.dialogue.stack.len();
        for arg in scope.code.list(list) {
            let value = self.plain_value(scope, arg)?;
            self.dialogue.stack.push(value);
        }
        Ok(base)
    }

    /// The answer to a query whose arguments are on the stack. One statement asks it only once.
    pub(super) fn ask(&mut self, global: u32, base: usize) -> Flow<Val> {
        self.spend(self.dialogue.questions.len() as i64 / 8)?;
        let (story, Dialogue { questions, values, stack }) = (self.story, &mut *self.dialogue);
        let call = Call { story, global, args: &stack[base..] };
        let is_same = |question: &&Question| {
            question.global == global
                && call.args().eq(values[question.args.range()].iter().map(|arg| story.value(arg)))
        };
        if let Some(answer) =
            questions.iter().find(is_same).and_then(|question| question.answer.clone())
        {
            stack.truncate(base);
            return Ok(answer);
        }
        let answer = (self.allowance.host)(call).map(|answer| call.admit(answer)).transpose();
        let answer = answer.map_err(|cause| fault(story, self.blamed, cause))?;
        let start = values.len();
        values.extend(stack.drain(base..));
        questions.push(Question {
            global,
            args: Run::new(start, values.len()),
            answer: answer.clone(),
        });
        answer.ok_or(Stop::Ask)
    }
}

impl Call<'_> {
    /// Checks the host's answer.
    pub(crate) fn admit(&self, answer: Value) -> Result<Val, String> {
        let admitted = self.story.admit(answer.clone().into(), self.returns().unwrap_or_default());
        admitted.map_err(|wanted| {
            format!("the answer to `{self}` must be {wanted}, not {}", answer.spelled())
        })
    }
}
