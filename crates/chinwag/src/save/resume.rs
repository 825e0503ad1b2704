//! Puts a saved talk back at its place, or as near after it as the story allows.

use super::restore::Restorer;
use super::schema::*;
use super::{anchor, reopen};
use crate::event::Call;
use crate::format::Run;
use crate::format::forms;
use crate::run::{MAX_CALL_DEPTH, Runner, command_at};
use crate::state::State;
use crate::state::{Context, Cursor, Frame, Phase, Question};
use crate::value::Val;
use crate::view::{At, Pos, SymbolKind, Type};

/// How many statements may be looked at to show a line or menu again.
const BUDGET: u32 = 1_000_000;

impl<'r> Restorer<'r> {
    pub fn talk(&mut self, saved: &SavedTalk, state: &mut State) -> Cursor {
        let mut context = Context::new(Val::text(&saved.npc), Val::text(&saved.player));
        context.memory = self.talk_memory(&saved.memory);
        let mut cursor = Cursor::new(Pos::NONE, Phase::Ended, context);
        cursor.outcome = saved.outcome.as_ref().map(Val::text);
        for (path, done) in &saved.entered {
            if let Some(instance) = self.story.find_instance(path) {
                cursor.entered.add(instance, *done);
            }
        }

        let Some((top, callers)) = saved.stack.split_last() else { return cursor };
        for caller in callers.iter().take(MAX_CALL_DEPTH) {
            let found = caller.statement(self.story);
            let is_waiting = matches!(caller.phase, Phase::After | Phase::Test);
            self.place(
                &mut cursor,
                caller,
                found.map(|site| (site, if is_waiting { caller.phase } else { Phase::After })),
            );
            let offered = caller.offered_menu(self.story, found).map_or(Pos::NONE, |menu| menu.pos);
            cursor.frames.push(Frame { offered, ..cursor.top_frame() });
        }

        let found = match top.phase {
            Phase::Menu => reopen::find_menu(self.story, saved, top),
            _ => top.statement(self.story),
        };
        let resumed =
            found.map(|statement| (statement, self.phase_at(statement, top, saved, &mut cursor)));
        self.place(&mut cursor, top, resumed);
        let Some((statement, phase)) = resumed else { return cursor };
        if phase == top.phase {
            self.questions(saved, &mut cursor);
        }
        let mut no_host = |_: Call| None;
        let mut runner = Runner::new(self.story, state, &mut cursor, BUDGET, &mut no_host);
        match phase {
            Phase::Line | Phase::Echo => reopen::line(&mut runner, statement, saved),
            Phase::Menu if !reopen::menu(&mut runner, statement, saved) => {
                cursor.phase = Phase::After;
                self.notes.push(format!(
                    "the open menu at {} has no choice left, so play goes on after it",
                    self.story.location(statement.pos)
                ));
            }
            _ => {}
        }
        cursor
    }

    /// Moves the cursor to a level's statement, or else to what followed it.
    fn place(&mut self, cursor: &mut Cursor, level: &Level, found: Option<(At, Phase)>) {
        let survivor = || Some((level.survivor(self.story)?, Phase::Test));
        let place = found.or_else(survivor);
        if let (None, Some(name)) = (found, level.at.first()) {
            let onwards = match place {
                Some((survivor, _)) => {
                    format!("play goes on at {}", self.story.location(survivor.pos))
                }
                None => "so is all that followed it in its section".into(),
            };
            self.notes.push(format!(
                "the saved statement `{}` is gone; {onwards}",
                name.trim_start_matches('^')
            ));
        }
        cursor.context.base = cursor.context.locals.len();
        let Some((statement, phase)) = place else {
            let phase = if level.phase == Phase::Ended { Phase::Ended } else { Phase::Return };
            return (cursor.at, cursor.phase, cursor.section) = (Pos::NONE, phase, Pos::NONE);
        };
        let section = statement.root();
        (cursor.at, cursor.phase) = (statement.pos, phase);
        if phase == Phase::Start {
            return;
        }
        cursor.section = section.pos;
        cursor.make_due(section);
        if let Some(number) = level.on_end {
            recount_on_ends(cursor, section, number);
        }
        for (place, (name, ty)) in section.parameters().enumerate() {
            let pairs = &level.parameters.0;
            let renamed = pairs.get(place).filter(|it| section.parameters().all(|p| it.0.0 != p.0));
            let saved = pairs.iter().find(|pair| forms::same(&pair.0.0, name)).or(renamed);
            let value = saved.and_then(|pair| self.value(&pair.1, ty).ok());
            cursor.context.locals.push(value.unwrap_or_else(|| Val::from_bits(ty.base(), 0)));
        }
    }

    /// The saved phase, unless the statement has become one that it does not fit.
    fn phase_at(
        &mut self,
        statement: At,
        level: &Level,
        saved: &SavedTalk,
        cursor: &mut Cursor,
    ) -> Phase {
        let changed = match level.phase {
            Phase::Line if !statement.has_text() => Phase::Test,
            Phase::Echo if !statement.is_choice() => Phase::Test,
            Phase::Menu if !statement.is_menu() => Phase::Test,
            // It has been delivered, and is never shown again.
            Phase::Command => return Phase::After,
            Phase::Awaiting | Phase::Answered | Phase::Leaving
                if !self.command(statement, saved, cursor) =>
            {
                if level.phase == Phase::Leaving {
                    Phase::Return
                } else {
                    Phase::After
                }
            }
            Phase::Test | Phase::Run if statement.is_section() || statement.is_on_end() => {
                Phase::Block
            }
            phase => return phase,
        };
        let location = self.story.location(statement.pos);
        self.notes.push(format!("the saved statement at {location} has become a different one"));
        changed
    }

    /// Restores a command that answers, if the statement still sends it.
    fn command(&self, statement: At, saved: &SavedTalk, cursor: &mut Cursor) -> bool {
        let Some(call) = command_at(statement, &[]) else { return false };
        let Some((saved, returns)) = saved
            .command
            .as_ref()
            .filter(|saved| forms::same(&saved.name, call.name()))
            .zip(call.answer_type())
        else {
            return false;
        };
        cursor.questions.stack = saved.args.iter().map(|arg| arg.plain().into()).collect();
        cursor.reply = saved.answer.as_ref().and_then(|answer| self.value(answer, returns).ok());
        cursor.reply.is_some() == saved.answer.is_some()
    }

    /// Restores what the statement has asked. A query that is gone or changed is forgotten.
    fn questions(&self, saved: &SavedTalk, cursor: &mut Cursor) {
        let (story, questions) = (self.story, &mut cursor.questions);
        for (index, call) in saved.questions.iter().enumerate() {
            let find = |kind| story.find_global(kind, &call.name);
            let Some(global) = find(SymbolKind::Query).or_else(|| find(SymbolKind::Extern)) else {
                continue;
            };
            let returns = Call { story, global, args: &[] }.answer_type().unwrap_or(Type::Nothing);
            let answer = call.answer.as_ref().and_then(|answer| self.value(answer, returns).ok());
            let may_wait = index + 1 == saved.questions.len() && cursor.phase.is_working_out();
            if answer.is_some() || call.answer.is_none() && may_wait {
                let start = questions.values.len();
                questions.values.extend(call.args.iter().map(|arg| Val::from(arg.plain())));
                questions.asked.push(Question {
                    global,
                    args: Run::new(start, questions.values.len()),
                    answer,
                });
            }
        }
    }
}

/// Keeps the count of `on end` blocks that have run in step with the running one, as others may
/// have come or gone above it.
fn recount_on_ends(cursor: &mut Cursor, running: At, saved_number: u32) {
    let was_running = |entry: &&mut (u32, u32)| **entry == (running.pos.instance, saved_number);
    let entered = cursor.entered.list.iter_mut().find(was_running);
    if let Some((number, (_, done))) = anchor::on_end_number(running).zip(entered) {
        *done = number;
    }
}
