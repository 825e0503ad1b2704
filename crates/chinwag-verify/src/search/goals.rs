//! Numbers everything that is to be reached, and finds the places at which each could be.

use chinwag::Error;
use chinwag::format::*;
use chinwag::view::Linked;

use super::api::Question;
use super::play::Goal;
use super::survey::Survey;

#[derive(Default)]
pub(super) struct Goals {
    /// The goal of each module's first node.
    pub firsts: Vec<Goal>,
    pub count: Goal,
    /// The goal of each question.
    pub questions: Vec<Goal>,
    pub outcomes: Vec<(String, Goal)>,
    pub conditions: Vec<(Binding, bool, Goal)>,
}

/// A condition has no place in the story, so it gets one outside it.
pub(super) fn condition_place(goal: Goal) -> Pos {
    Pos { instance: NONE - 1 - goal, node: NONE }
}

impl Goals {
    pub fn of(story: &Linked, questions: &[Question]) -> Result<Self, Error> {
        let mut goals = Self::default();
        for module in 0..story.module_count() {
            goals.firsts.push(goals.count);
            goals.count += story.code(module).nodes.len() as Goal;
        }
        for question in questions {
            let mut goal = goals.count;
            match question {
                Question::Line(name) => {
                    let line = story.at(story.find_place(name)?);
                    if !has_verdict(*line.node) {
                        return Err(Error::Refused(format!("`{name}` is not a line or choice")));
                    }
                    goal = goals.firsts[line.instance.module as usize] + line.pos.node;
                }
                Question::Outcome(name) => goals.outcomes.push((name.clone(), goal)),
                Question::Condition { name, value } => {
                    let found = name.rsplit_once('.').and_then(|(path, name)| {
                        story.constant_binding(story.find_instance(path)?, name)
                    });
                    let found = found.filter(|binding| binding.kind() == BindingKind::Derived);
                    goals.conditions.push((
                        found.ok_or_else(|| {
                            Error::Refused(format!("the story has no `let` named `{name}`"))
                        })?,
                        *value,
                        goal,
                    ));
                }
            }
            goals.questions.push(goal);
            goals.count += 1;
        }
        Ok(goals)
    }

    pub fn chances(&self, story: &Linked, survey: &Survey) -> Vec<(Pos, Goal)> {
        let mut chances: Vec<_> =
            self.conditions.iter().map(|&(_, _, goal)| (condition_place(goal), goal)).collect();
        for statement in survey.statements.iter().map(|&pos| story.at(pos)) {
            let wording = Some(statement.wording()).filter(|wording| wording.pos != statement.pos);
            for text in
                [statement].into_iter().chain(wording).filter(|_| statement.kind().has_text())
            {
                chances.push((
                    statement.pos,
                    self.firsts[text.instance.module as usize] + text.pos.node,
                ));
            }
            if statement.kind() == NodeKind::End
                && statement.node.a != NONE
                && statement.redirect().is_none()
            {
                let named = self
                    .outcomes
                    .iter()
                    .filter(|outcome| outcome.0 == statement.code.constant_text(statement.node.a));
                chances.extend(named.map(|outcome| (statement.pos, outcome.1)));
            }
        }
        chances
    }
}

pub(super) fn has_verdict(node: Node) -> bool {
    node.kind().has_text() || node.kind() == NodeKind::Reword
}
