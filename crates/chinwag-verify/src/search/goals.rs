//! Numbers everything that is to be reached, and finds the places at which each could be.

use chinwag::Error;
use chinwag::view::{At, Instance, Linked, Pos, Source, Statement};

use super::api::Question;
use super::survey::Survey;

/// Something to reach: a statement of a module, or after those a question.
pub(super) type Goal = u32;

#[derive(Clone, Default)]
pub(super) struct Goals {
    /// The goal of each module's first statement, and then that of the first question.
    firsts: Vec<Goal>,
    pub count: Goal,
    /// The goal of each question.
    pub questions: Vec<Goal>,
    outcomes: Vec<(String, Goal)>,
    pub conditions: Vec<Condition>,
}

/// A `let`, by its instance and declaration, that is to have some value.
#[derive(Clone, Copy)]
pub(super) struct Condition {
    declared: (u32, u32),
    pub wanted: bool,
    pub goal: Goal,
}

impl Condition {
    /// It has no place in the story, so it gets one outside it.
    pub fn place(self) -> Pos {
        Pos { instance: u32::MAX - 1 - self.goal, ..Pos::NONE }
    }

    pub fn source<'s>(self, story: &'s Linked) -> Source<'s> {
        let declared = story.instance(self.declared.0).declaration(self.declared.1);
        declared.value().map_or(Source::Unbound, |value| Source::Let { declared, value })
    }
}

impl Goals {
    pub fn of(story: &Linked, questions: &[Question]) -> Result<Self, Error> {
        let mut goals = Self { firsts: vec![0], ..Self::default() };
        for module in story.shared_copies() {
            goals.count += module.written().len() as Goal;
            goals.firsts.push(goals.count);
        }
        for question in questions {
            let mut goal = goals.count;
            match question {
                Question::Line(name) => {
                    let line = Some(story.at(story.find_place(name)?)).filter(has_verdict);
                    let refusal = || Error::Refused(format!("`{name}` is not a line or choice"));
                    goal = line.and_then(|line| goals.of_written(line)).ok_or_else(refusal)?;
                }
                Question::Outcome(name) => goals.outcomes.push((name.clone(), goal)),
                Question::Condition { name, value } => {
                    let Ok(Source::Let { declared, .. }) = story.find_value(name) else {
                        return Err(Error::Refused(format!(
                            "the story has no `let` named `{name}`"
                        )));
                    };
                    if declared.is_function() {
                        return Err(Error::Refused(format!("`{name}` needs arguments")));
                    }
                    let declared = (declared.instance.index, declared.index);
                    goals.conditions.push(Condition { declared, wanted: *value, goal });
                }
            }
            goals.questions.push(goal);
            goals.count += 1;
        }
        Ok(goals)
    }

    /// A damaged menu may show a statement that is not there.
    pub fn of_written(&self, statement: At) -> Option<Goal> {
        let &[first, end] =
            self.firsts.get(statement.instance().module() as usize..)?.first_chunk()?;
        first.checked_add(statement.pos.node).filter(|&goal| goal < end)
    }

    /// What showing a line or choice reaches: itself, and its `reword`.
    pub fn of_shown(&self, statement: At) -> impl Iterator<Item = Goal> {
        let reword = Some(statement.wording()).filter(|it| it.pos != statement.pos);
        self.of_written(statement).into_iter().chain(reword.and_then(|it| self.of_written(it)))
    }

    pub fn of_outcome(&self, outcome: Option<&str>) -> impl Iterator<Item = Goal> {
        self.outcomes.iter().filter(move |it| Some(it.0.as_str()) == outcome).map(|it| it.1)
    }

    pub fn places(&self, story: &Linked, survey: &Survey) -> Vec<(Pos, Goal)> {
        let mut places = Vec::from_iter(self.conditions.iter().map(|it| (it.place(), it.goal)));
        for at in survey.statements.iter().map(|&pos| story.at(pos)) {
            if at.has_text() {
                places.extend(self.of_shown(at).map(|goal| (at.pos, goal)));
            } else if let Statement::End { outcome: Some(outcome) } = at.statement()
                && let Some(outcome) = outcome.literal()
            {
                places.extend(self.of_outcome(outcome.as_text()).map(|goal| (at.pos, goal)));
            }
        }
        places
    }
}

/// Each line, choice and `reword`, once however many uses its module has.
pub(super) fn lines<'s>(story: &'s Linked) -> impl Iterator<Item = At<'s>> {
    story.shared_copies().flat_map(Instance::written).filter(has_verdict)
}

fn has_verdict(statement: &At) -> bool {
    statement.has_text() || statement.is_reword()
}
