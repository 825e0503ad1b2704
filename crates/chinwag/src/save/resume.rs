//! Puts a saved talk back at its place, or as near after it as the story allows.

use super::asker::{Query, all_parts};
use super::loops::Unplaced;
use super::marks::has_run;
use super::restore::Restorer;
use super::routes::landing;
use super::schema::*;
use super::stack::{Place, lay_out, stranded};
use super::{anchor, reopen};
use crate::event::Call;
use crate::format::{Run, forms};
use crate::run::{MAX_CALL_DEPTH, Runner, command_at};
use crate::state::{Context, Cursor, Frame, Local, Phase, Question, State};
use crate::value::Val;
use crate::view::{
    At, Collective, Expr, Function, PickMode, Pos, Source, Statement, SymbolKind, Term, Type,
    Variety,
};

/// How many statements may be looked at to show a line or menu again.
const BUDGET: u32 = 1_000_000;

impl<'r> Restorer<'r> {
    pub fn talk(&mut self, saved: &'r SavedTalk<'r>, state: &mut State) -> Cursor {
        let cursor = self.resume(saved, state);
        self.notes.append(self.finder.doubts.get_mut());
        cursor
    }

    fn resume(&mut self, saved: &'r SavedTalk<'r>, state: &mut State) -> Cursor {
        self.finder.detours = self.finder.detours_from(&self.users_of_detours(saved));
        let mut context =
            Context::new(self.finder.speaker(&saved.npc), self.finder.speaker(&saved.player));
        context.memory = self.talk_memory(&saved.memory, state);
        let mut cursor = Cursor::new(Pos::NONE, Phase::Ended, context);
        cursor.outcome = saved.outcome.as_ref().map(Val::text);
        cursor.shown.speaker = saved.speaker.as_ref().map(|it| self.finder.speaker(it));
        for (path, done) in &saved.entered {
            let heir = self.finder.heir_that(path, |it| it.on_ends().len() > 0);
            heir.into_iter()
                .for_each(|it| cursor.entered.add(self.finder.detoured(it).index, *done));
        }

        let levels = &saved.stack[..saved.stack.len().min(MAX_CALL_DEPTH + 1)];
        let Some((top, callers)) = levels.split_last() else { return cursor };
        // A line on show is delivered anew, and if it is gone, the next takes its place.
        cursor.shown.runs_on =
            run_on(if top.phase == Phase::Line { &saved.run_into } else { &saved.runs_on });
        let found = callers.iter().map(|caller| caller.statement(&self.finder));
        let found = Vec::from_iter(found.chain([self.top_statement(top, saved)]));
        let places = lay_out(&self.finder, levels, &found);
        self.notes.extend(stranded(&self.finder, &places).into_iter().map(|section| {
            format!(
                "the talk goes on in the section at {}, and a save of 0.1 cannot tell which call leads there",
                section.location()
            )
        }));
        let (mut resumed, mut caller) = (None, None);
        let (mut later, mut loops) = (levels, self.saved_loops(levels));
        for (index, &place) in places.iter().enumerate() {
            let is_top = index + 1 == places.len();
            let phase = match place {
                Place::Kept(_, statement) if is_top => {
                    self.phase_at(*resumed.insert(statement), top, saved, &mut cursor)
                }
                Place::Kept(level, _) if level.phase == Phase::Test => Phase::Test,
                Place::Kept(..) | Place::Added(_) => Phase::After,
                Place::After(level, survivor) => self.phase_after(level, survivor),
            };
            (cursor.at, cursor.phase) = (place.statement().map_or(Pos::NONE, |it| it.pos), phase);
            self.enter(&mut cursor, place, levels, caller, state);
            if cursor.section.is_some() {
                // Its rows may have been those of any level up to the next that is kept.
                let next = places[index..].iter().find_map(|it| it.level());
                let is_next = |it: &Level| next.is_some_and(|next| std::ptr::eq(it, next));
                let count = later.iter().position(is_next).map_or(0, |it| it + 1);
                self.locals(&mut cursor, place, (saved, &later[..count]), &mut loops, state);
            }
            let passed =
                later.iter().position(|it| place.level().is_some_and(|own| std::ptr::eq(it, own)));
            later = &later[passed.map_or(0, |it| it + 1)..];
            self.spend_new_holders(&mut cursor, place, state);
            let offered = place.offered(&self.finder);
            cursor.frames.extend((!is_top).then(|| Frame { offered, ..cursor.top_frame() }));
            caller = Some(place);
        }
        self.note_lost_loops(loops);
        self.forgo_result(&mut cursor);
        let (Some(statement), phase) = (resumed, cursor.phase) else { return cursor };
        if phase == top.phase || phase.is_unrun() && top.phase.is_unrun() || phase == Phase::Run {
            self.questions(saved, &mut cursor);
        }
        let mut no_host = |_: Call| None;
        let mut runner = Runner::new(self.story, state, &mut cursor, BUDGET, &mut no_host);
        match phase {
            Phase::Line | Phase::Echo => {
                reopen::line(&mut runner, &self.finder, statement, saved);
                if phase == Phase::Line {
                    cursor.shown.begin_line(statement);
                }
            }
            Phase::Menu if !reopen::menu(&mut runner, &self.finder, statement, saved) => {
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

    /// The instances that this talk is in, if any may have a use in the place of a shared copy.
    fn users_of_detours(&self, saved: &SavedTalk) -> Vec<u32> {
        let levels = saved.stack.iter().filter(|_| !self.finder.all_detours().is_empty());
        let names = levels.filter_map(|it| it.at.first()?.trim_start_matches('^').rsplit_once('@'));
        let found = names.filter_map(|(path, key)| {
            self.finder.statement(path, key).map(At::instance).or_else(|| self.finder.heir(path))
        });
        found.map(|instance| instance.index).collect()
    }

    fn top_statement(&self, top: &Level, saved: &SavedTalk) -> Option<At<'r>> {
        let mut found = top.statement(&self.finder);
        if top.phase == Phase::Menu
            || found.is_some_and(At::is_menu) && top.at.iter().any(|it| it.starts_with('^'))
        {
            found = reopen::find_menu(&self.finder, saved, top).or(found);
        }
        let query = self.last_query(saved).filter(|_| top.phase.is_unrun());
        query.map_or(found, |query| query.asker(&self.finder, top, &saved.stack, found))
    }

    fn last_query<'c>(&self, talk: &'c SavedTalk<'c>) -> Option<Query<'c>> {
        let saved = talk.questions.last()?;
        Some(Query { global: self.host_function(saved)?, saved })
    }

    fn host_function(&self, call: &SavedCall) -> Option<u32> {
        let find = |kind| self.story.find_global(kind, &call.name);
        find(SymbolKind::Query).or_else(|| find(SymbolKind::Extern))
    }

    /// Where a level's statement is gone, play goes on at what followed it, or else returns.
    fn phase_after(&mut self, level: &Level, survivor: Option<At>) -> Phase {
        if let Some(name) = level.at.first() {
            let onwards =
                survivor.map(|survivor| format!("play goes on at {}", survivor.location()));
            self.notes.push(format!(
                "the saved statement `{}` is gone; {}",
                name.trim_start_matches('^'),
                onwards.as_deref().unwrap_or("so is all that followed it in its section"),
            ));
        }
        match (survivor, level.phase) {
            (Some(_), _) => Phase::Test,
            (None, Phase::Ended) => Phase::Ended,
            (None, _) => Phase::Return,
        }
    }

    /// Makes a place's section the running one, with its parameters.
    fn enter(
        &mut self,
        cursor: &mut Cursor,
        place: Place<'r, 'r>,
        levels: &[Level],
        caller: Option<Place<'r, 'r>>,
        state: &mut State,
    ) {
        let section = place.statement().filter(|_| cursor.phase != Phase::Start).map(At::root);
        let own = place.level();
        let values =
            section.map(|section| self.parameters(cursor, section, own, levels, caller, state));
        cursor.context.base = cursor.context.locals.len();
        cursor.context.locals.extend(values.into_iter().flatten().map(Local::parameter));
        cursor.section = section.map_or(Pos::NONE, |section| section.pos);
        let Some(section) = section else { return };
        cursor.make_due(section);
        if let Some(number) = own.and_then(|level| level.on_end) {
            recount_on_ends(cursor, section, number);
        }
    }

    /// Gives the running section its items and temps.
    fn locals(
        &mut self,
        cursor: &mut Cursor,
        place: Place<'r, 'r>,
        saved: (&'r SavedTalk<'r>, &'r [Level<'r>]),
        loops: &mut Unplaced<'r>,
        state: &mut State,
    ) {
        let Some(statement) = place.statement() else { return };
        let new = self.loops(cursor, place, loops);
        self.temps(cursor, statement, saved, state);
        new.into_iter().for_each(|it| self.begin_loop(it, cursor, state));
    }

    /// Lets play go on after a call that is to keep a value, if none can come any more.
    fn forgo_result(&mut self, cursor: &mut Cursor) {
        let waiting = match cursor.phase {
            Phase::Return => cursor.frames.len().checked_sub(1),
            Phase::After if cursor.reply.is_none() => Some(cursor.frames.len()),
            _ => None,
        };
        // A caller that has nothing left to do comes back empty-handed too.
        let callers =
            (1..cursor.frames.len()).filter(|&it| cursor.frames[it].phase == Phase::Return);
        for depth in Vec::from_iter(callers.map(|it| it - 1).chain(waiting)) {
            let offered = cursor.frames[..depth].last().map_or(Pos::NONE, |it| it.offered);
            let (at, phase) = match cursor.frames.get_mut(depth) {
                Some(frame) => (&mut frame.at, &mut frame.phase),
                None => (&mut cursor.at, &mut cursor.phase),
            };
            let call = self.story.at(*at);
            if *phase == Phase::After && call.kept_result().is_some() {
                self.notes.push(format!(
                    "the call at {} gets no value, and play goes on without setting one",
                    call.location()
                ));
                (*at, *phase) = call
                    .after_turn(offered)
                    .map_or((*at, Phase::Return), |it| (it.pos, Phase::Test));
            }
        }
    }

    /// The saved values, and for a parameter that is new, what its section is given now.
    fn parameters(
        &mut self,
        cursor: &mut Cursor,
        section: At<'r>,
        own: Option<&Level>,
        levels: &[Level],
        caller: Option<Place<'r, 'r>>,
        state: &mut State,
    ) -> Vec<Val> {
        if section.parameters().next().is_none() {
            return Vec::new();
        }
        let home = |level: &Level| level.home(&self.finder).map(|home| home.pos);
        let is_its = |level: &&Level| home(level) == Some(section.pos);
        let level = own.filter(is_its).or_else(|| levels.iter().rfind(is_its));
        // Format 1 does not name a level's section. If its rows have been extracted, its values are
        // those of the section in which the new call stands.
        let is_unentered = self.finder.is_unentered(section);
        let is_extracted = is_unentered && matches!(caller, Some(Place::Added(_)));
        let has_new_call = own.is_none() && !is_unentered && self.contents.story.is_none();
        let level = level.or(own.filter(|own| home(own).is_none() && !is_extracted));
        let caller = caller.and_then(Place::statement);
        let mut values = Vec::new();
        for (place, (name, ty)) in section.parameters().enumerate() {
            let kept = level.and_then(|it| self.finder.parameter(section, place, &it.parameters.0));
            let passed = || without_host(self.argument(section, place, caller)?, cursor, state);
            let by_name =
                || levels.iter().rev().filter(|_| level.is_none()).find_map(|it| it.local(name));
            let named = || self.value(by_name()?, ty).ok();
            let value = kept.or_else(|| has_new_call.then(named)?).or_else(passed).or_else(named);
            values.push(value.unwrap_or_else(|| self.finder.missing_parameter(section, name, ty)));
        }
        values
    }

    /// What the call that is under way passes to a section, or else the constant that all ways in pass.
    fn argument(&self, section: At<'r>, place: usize, caller: Option<At<'r>>) -> Option<Expr<'r>> {
        let argument = |site: At<'r>| {
            let (Statement::Call(way) | Statement::Jump(way)) = site.statement() else {
                return site.offered()?.args.nth(place);
            };
            way.args().nth(place)
        };
        let ways = self.finder.routes().ways_in(section);
        let is_call = |site: &At| !matches!(site.statement(), Statement::Jump(_));
        let leads_there = |&site: &At| landing(site).is_some_and(|it| it.pos == section.pos);
        // A jump may have entered it again since the call, with other values.
        let called = caller.filter(leads_there).filter(|_| ways.iter().all(is_call));
        called.and_then(argument).filter(|it| !rolls_dice(*it)).or_else(|| {
            let first = argument(*ways.first()?)?;
            let is_same =
                |&site: &At<'r>| argument(site).and_then(Expr::constant) == first.constant();
            (first.constant().is_some() && ways.iter().all(is_same)).then_some(first)
        })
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
            Phase::Test | Phase::Item if self.has_passed(statement, level, saved) => {
                return Phase::Run;
            }
            Phase::Item if !statement.repeats() && !statement.is_pick() => return Phase::Test,
            Phase::After => {
                let result = saved.result.as_ref().zip(statement.kept_result());
                cursor.reply = result.and_then(|(it, (_, ty))| self.value(it, ty).ok());
                return Phase::After;
            }
            phase => return phase,
        };
        let location = self.story.location(statement.pos);
        self.notes.push(format!("the saved statement at {location} has become a different one"));
        changed
    }

    /// Whether a statement had passed its conditions. One that has been inlined may have gained those
    /// of the call, which are not to be tested again.
    fn has_passed(&self, statement: At, level: &Level, saved: &SavedTalk) -> bool {
        let is_past = |query: Query| {
            !level.was_beside(&self.finder, statement) && !query.is_a_condition_of(statement)
        };
        !(anchor::is_holder(statement) || statement.is_pick() || statement.is_choice())
            && level.section.is_some()
            && self.last_query(saved).is_some_and(is_past)
            && !statement.conditions().any(rolls_dice)
    }

    /// A new call or `if` with a `[once]`, in which the talk finds itself, has run.
    fn spend_new_holders(&self, cursor: &mut Cursor, place: Place<'r, '_>, state: &mut State) {
        let Some(statement) = place.statement().filter(|_| !place.is_gone()) else { return };
        let inner = statement.lineage().filter(|it| !it.is_else());
        let ifs = inner.filter_map(At::parent).filter(|it| it.is_if());
        // A jump may have led into one that is not new, past its `[once]`.
        let is_jumped_into = |holder: At<'r>| {
            let ways = self.finder.routes().ways_in(holder.root()).iter();
            let mut around = ways.filter_map(|&it| landing(it)).flat_map(|it| it.lineage().skip(1));
            around.any(|it| it.pos == holder.pos)
        };
        for holder in ifs.chain(place.level().is_none().then_some(statement)) {
            if holder.once().is_some() && !has_run(holder, state) && !is_jumped_into(holder) {
                let mut no_host = |_: Call| None;
                let mut runner = Runner::new(self.story, state, cursor, BUDGET, &mut no_host);
                runner.mark(holder, holder.once());
            }
        }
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
            let Some(global) = self.host_function(call) else { continue };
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

/// An expression's value, unless that takes a query or chance.
pub(super) fn without_host(expr: Expr, cursor: &mut Cursor, state: &mut State) -> Option<Val> {
    let (dice, questions) = (state.dice, std::mem::take(&mut cursor.questions));
    let mut no_host = |_: Call| None;
    let mut runner = Runner::new(expr.statement().story, state, cursor, BUDGET, &mut no_host);
    let value = runner.eval(expr.pos).0.value(expr).ok().filter(|_| runner.allowance.dice == dice);
    cursor.questions = questions;
    value
}

/// Whether working an expression out again could give another value by chance.
fn rolls_dice(expr: Expr) -> bool {
    let rolls = |it: Variety| matches!(it.mode, PickMode::Shuffle | PickMode::Random);
    all_parts(vec![expr]).any(|it| {
        if let Term::Read { source: Source::Phrase(phrase), .. }
        | Term::Apply { function: Source::Phrase(phrase), .. } = it.term()
        {
            return phrase.text().varieties().any(rolls);
        }
        matches!(
            it.term(),
            Term::Function { function: Function::Random, .. }
                | Term::Collective { function: Collective::Random, .. }
        )
    })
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
