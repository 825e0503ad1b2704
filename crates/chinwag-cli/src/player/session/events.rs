//! Plays a talk on, and turns its events into the transcript and the next prompt.

use chinwag::format::NodeKind;
use chinwag::{Error, Event, Talk, Value};
use chinwag_playtest::strife::{perform, places};
use chinwag_playtest::typed::as_typed;
use chinwag_playtest::{Moment, leads_to_menu, wording};
use chinwag_verify::testing::Act;

use super::{EVENTS_BETWEEN_PAUSES, Output, Pace, Session};
use crate::player::prompt::{self, Prompt};
use crate::player::text::Text;

impl Session {
    pub(super) fn ask_whom(&mut self) {
        let latest = Some(&*self.now.at).filter(|at| !at.is_empty());
        let places = places(self.now.world.story());
        let others = places.into_iter().filter(|place| Some(&**place) != latest);
        self.prompt = Prompt::Whom(latest.map(str::to_owned).into_iter().chain(others).collect());
    }

    pub(super) fn show_again(&mut self) {
        if let Some(Event::Line(line)) = self.now.lead_in.as_ref().and_then(Talk::waiting) {
            self.output.push(Output::Text(self.palette.line(line)));
        }
        self.play(true);
    }

    pub(super) fn play_on(&mut self) {
        self.play(false);
    }

    /// Plays until there is something to wait for, beginning with the waiting event if `again`.
    fn play(&mut self, mut again: bool) {
        let Some(mut talk) = self.now.talk.take() else { return self.ask_whom() };
        self.prompt = Prompt::Pause;
        for _ in 0..EVENTS_BETWEEN_PAUSES {
            let is_repeat = std::mem::take(&mut again) && talk.waiting().is_some();
            let approach =
                (self.options.watch && !is_repeat).then(|| (self.now.world.clone(), talk.clone()));
            let event = match talk.waiting().filter(|_| is_repeat) {
                Some(event) => Ok(event),
                None => {
                    let Moment { world, host, tape, .. } = &mut self.now;
                    tape.push(|| Act::Next);
                    talk.next_with(world, |query| {
                        let answer = host.as_ref()?.answer(query)?;
                        tape.answer(&answer);
                        tape.push(|| Act::Next);
                        Some(answer)
                    })
                }
            };
            let wait = match event {
                // The transcript already has a `[say]` choice, as it was picked.
                Ok(Event::Line(line))
                    if !is_repeat && line.statement().kind() == NodeKind::Choice =>
                {
                    None
                }
                Ok(Event::Line(line)) => {
                    self.output.push(Output::Text(self.palette.line(line)));
                    if !is_repeat {
                        self.now.approach = approach;
                    }
                    let is_lead_in = leads_to_menu(&self.now.world, self.now.host.as_ref(), &talk);
                    self.now.lead_in = is_lead_in.then(|| talk.clone());
                    (!is_lead_in && self.pace == Pace::ByLine).then_some(Prompt::Line)
                }
                Ok(Event::Menu(menu)) => {
                    self.output.extend(
                        wording::data(menu.data()).map(|data| Output::Text(Text::dim(&data))),
                    );
                    Some(Prompt::menu(menu))
                }
                Ok(Event::Command(call) | Event::Query(call))
                    if let Some((answer, told)) = perform(&mut self.now.host, call) =>
                {
                    told.iter().for_each(|effect| self.note(effect));
                    self.now.tape.answer(&answer);
                    if call.returns().is_some()
                        && let Err(error) = talk.answer(answer)
                    {
                        return self.fault(&error);
                    }
                    None
                }
                Ok(event @ (Event::Command(call) | Event::Query(call))) => {
                    let is_command = matches!(event, Event::Command(_));
                    self.now.commands_sent += u64::from(is_command);
                    let verb = if is_command { "do" } else { "ask" };
                    match (call.returns(), call.stand_in().map(Value::into_owned)) {
                        (None, _) => {
                            self.note(&format!("{verb} {call}"));
                            None
                        }
                        (_, Some(stand_in)) => {
                            self.note(&format!("{verb} {call} -> {}", as_typed(&stand_in)));
                            self.now.tape.answer(&stand_in);
                            if let Err(error) = talk.answer(stand_in) {
                                return self.fault(&error);
                            }
                            None
                        }
                        (_, None) => {
                            self.output.push(Output::Text(prompt::question(call)));
                            Some(Prompt::answer(call))
                        }
                    }
                }
                Ok(Event::End(outcome)) => {
                    self.note(&outcome.map_or("the talk ends".into(), |outcome| {
                        format!("the talk ends: {outcome}")
                    }));
                    return self.ask_whom();
                }
                Err(error) => return self.fault(&error),
            };
            if let Some(prompt) = wait {
                self.prompt = prompt;
                break;
            }
        }
        self.now.talk = Some(talk);
    }

    fn fault(&mut self, error: &Error) {
        self.output.push(Output::Fault(error.to_string()));
        self.ask_whom();
    }
}
