//! The playtest, on the real runtime. It follows the project as that is edited.

mod transcript;
mod words;

use std::collections::{HashMap, HashSet};

use chinwag::{Cast, Error, Event, Language, Story, World};
use chinwag_playtest::typed::{answers_to, as_typed, give_typed};
use chinwag_playtest::{Pace, Playtest};
use chinwag_project::languages_of;
use chinwag_verify::{Move, Opening};

use crate::api::{
    Entry, Offered, PlayAction, PlaySetup, PlayState, Prompt, Refusal, Variable, Variables,
};
use crate::project::{OpenProject, Stamps};
use crate::written::Written;
use transcript::Entries;
use words::words;

const MOST_ENTRIES: usize = 400;
const MOST_VARIABLES: usize = 200;
const PSEUDO_LANGUAGE: &str = "qps";

#[derive(Default)]
pub struct PlayPane {
    /// Goes up with every action.
    pub version: u32,
    /// The texts that any playthrough has shown.
    pub played: HashSet<Written>,
    setup: PlaySetup,
    asks_always: bool,
    language: Option<String>,
    translations: Vec<Language>,
    /// The last that had no errors, in the language.
    story: Option<Story>,
    /// What the story was made from: a revision, PO files and a language.
    made_from: (u32, Stamps, Option<String>),
    /// Where a restart begins.
    start: String,
    play: Option<Playtest<Entries>>,
}

impl Default for PlaySetup {
    fn default() -> Self {
        let Cast { npc, player } = Cast::default();
        Self { seed: 1, npc: npc.into(), player: player.into() }
    }
}

impl PlaySetup {
    fn cast(&self) -> Cast<'_> {
        Cast { npc: &self.npc, player: &self.player }
    }
}

impl PlayPane {
    pub fn abandon(&mut self) {
        *self = Self { version: self.version + 1, ..Self::default() };
    }

    /// Brings play into the project's last good story.
    fn follow(&mut self, project: &OpenProject) {
        let wanted =
            (project.revision(), project.others.translations.clone(), self.language.clone());
        let workspace = &project.workspace;
        let Some(story) = workspace.playable().filter(|_| self.made_from != wanted) else { return };
        let is_only_scripts = (&self.made_from.1, &self.made_from.2) == (&wanted.1, &wanted.2);
        let mut notes = Vec::new();
        if let Some(tag) = &self.language
            && !(is_only_scripts && workspace.has_errors())
        {
            let (files, mistakes);
            files = project.translations();
            (self.translations, mistakes) =
                languages_of(workspace.compiler(), &story.game(), &files, tag);
            notes.extend(mistakes.first().filter(|_| !is_only_scripts).map(ToString::to_string));
        }
        // A story with no language of its own would be played in that of the last.
        let story = match &self.language {
            Some(tag) => story.in_language(tag, &self.translations),
            None if self.story.as_ref().is_some_and(|it| it.language().is_some()) => {
                story.in_language(&workspace.settings().language, &[])
            }
            None => story.clone(),
        };
        self.made_from = wanted;
        if let Some(play) = &mut self.play {
            play.move_into(&story);
            if !notes.is_empty() {
                play.show_again(&notes);
            }
        }
        self.story = Some(story);
    }

    /// `way` is for a replay.
    pub fn act(
        &mut self,
        project: &OpenProject,
        action: PlayAction,
        way: Vec<Move>,
    ) -> Result<(), Refusal> {
        self.follow(project);
        self.version += 1;
        let cast = self.setup.clone();
        let cast = cast.cast();
        match action {
            PlayAction::Start { at } => self.begin(at),
            PlayAction::Restart => self.begin(self.start.clone()),
            PlayAction::Setup { setup } => {
                self.setup = setup;
                if self.play.is_some() { self.begin(self.start.clone()) } else { Ok(()) }
            }
            PlayAction::Language { tag } => {
                self.language = tag;
                Ok(())
            }
            PlayAction::AskAlways { on } => {
                self.asks_always = on;
                self.play.iter_mut().for_each(|play| play.asks_always = on);
                Ok(())
            }
            PlayAction::Replay { .. } => self.replay(way),
            PlayAction::Back => match self.play.as_mut().is_some_and(Playtest::back) {
                true => Ok(()),
                false => Err(Refusal::because("There is nothing to go back to.")),
            },
            PlayAction::Set { name, value } => {
                let play = self.started()?;
                let note =
                    format!("{name} is now {}.", as_typed(&play.set_typed(&name, &value, cast)?));
                if !play.is_at_menu() {
                    play.show_again(&[note]);
                } else if !play.offer_anew(std::slice::from_ref(&note)) {
                    play.show_again(&[format!("{note} The open menu stays as it was offered.")]);
                }
                Ok(())
            }
            PlayAction::Next | PlayAction::Skip if prompt(self.started()?) != Prompt::Next => {
                Err(Refusal::because("Play is not waiting at a line."))
            }
            PlayAction::Next => self.advance(Pace::ByLine, |_| Ok(())),
            PlayAction::Skip => self.advance(Pace::Flowing, |_| Ok(())),
            PlayAction::Choose { index } => {
                self.advance(Pace::ByLine, |play| play.choose(index as usize))
            }
            PlayAction::Answer { value } => {
                self.advance(Pace::ByLine, |play| give_typed(&value, |value| play.answer(value)))
            }
            PlayAction::Leave => {
                self.advance(Pace::ByLine, |play| play.leave().map(|()| play.note("You leave.")))
            }
            PlayAction::Talk { at } => self.advance(Pace::ByLine, |play| talk_to(play, &at, cast)),
        }
    }

    fn started(&mut self) -> Result<&mut Playtest<Entries>, Refusal> {
        self.play.as_mut().ok_or_else(|| Refusal::because("Start a playtest first."))
    }

    fn new_play(&self) -> Result<Playtest<Entries>, Refusal> {
        let story = self.story.as_ref();
        let story = story.ok_or_else(|| Refusal::because("Mend the errors first, then play."))?;
        let mut play = Playtest::new(World::new(story, self.setup.seed.into()), Entries::default());
        play.asks_always = self.asks_always;
        Ok(play)
    }

    fn begin(&mut self, at: String) -> Result<(), Refusal> {
        let mut play = self.new_play()?;
        play.talk_to(&at, self.setup.cast())?;
        play.play_on();
        (self.play, self.start) = (Some(play), at);
        Ok(())
    }

    fn advance(
        &mut self,
        pace: Pace,
        act: impl FnOnce(&mut Playtest<Entries>) -> Result<(), Error>,
    ) -> Result<(), Refusal> {
        let play = self.started()?;
        let before = play.snapshot();
        act(play)?;
        play.remember(before);
        play.pace = pace;
        play.play_on();
        play.pace = Pace::ByLine;
        Ok(())
    }

    /// Plays the way to something that `verify` found.
    fn replay(&mut self, way: Vec<Move>) -> Result<(), Refusal> {
        let mut play = self.new_play()?;
        for step in way {
            if play.waiting().is_some() && !matches!(step, Move::Set { .. }) {
                play.remember(play.snapshot());
            }
            if let Err(cause) = make(&mut play, step) {
                play.show_again(&[format!(
                    "The story has changed, so the replay stops here: {cause}."
                )]);
                break;
            }
        }
        self.start.clone_from(&play.now.at);
        self.play = Some(play);
        Ok(())
    }

    pub fn state(&mut self, project: &OpenProject) -> PlayState {
        self.follow(project);
        self.played.extend(self.play.iter_mut().flat_map(|play| play.transcript.shown.drain()));
        let (play, translations) = (self.play.as_ref(), project.translations());
        let tags: Vec<_> = translations.iter().map(|(tag, _)| tag.as_str()).collect();
        let entries = play.map_or(&[][..], |play| &play.transcript.all);
        let mut transcript = entries[entries.len().saturating_sub(MOST_ENTRIES)..].to_vec();
        for entry in &mut transcript {
            if let Entry::Line { voice, .. } = entry {
                let recordings = &project.others.recordings;
                let find = |key: String| recordings.find(&key, self.language.as_deref(), &tags);
                *voice = voice.take().and_then(find).cloned();
            }
        }
        PlayState {
            at: play.map(|play| play.now.at.clone()),
            setup: self.setup.clone(),
            transcript,
            prompt: play.map_or(Prompt::Idle, prompt),
            current: play
                .and_then(|play| project.workspace.locate(play.transcript.current.as_ref()?)),
            places: self
                .story
                .iter()
                .flat_map(|it| chinwag_stand_in::for_story(it).places(it))
                .collect(),
            can_go_back: play.is_some_and(Playtest::can_go_back),
            asks_always: self.asks_always,
            language: self.language.clone(),
            languages: tags.into_iter().chain([PSEUDO_LANGUAGE]).map(str::to_owned).collect(),
            is_outdated: project.workspace.has_errors(),
        }
    }

    pub fn variables(&self, query: &str) -> Variables {
        let Some(play) = &self.play else { return Variables { shown: Vec::new(), total: 0 } };
        let first = World::new(play.now.world.story(), 0).variables(self.setup.cast());
        let first: HashMap<_, _> = first.into_iter().collect();
        let mut shown: Vec<_> = (play.variables(query, self.setup.cast()).into_iter())
            .map(|(name, value)| Variable {
                value: as_typed(&value),
                is_bool: value.as_bool().is_some(),
                is_changed: first.get(&name) != Some(&value),
                name,
            })
            .collect();
        let total = shown.len() as u32;
        shown.sort_by_key(|it| !it.is_changed);
        shown.truncate(MOST_VARIABLES);
        shown.sort_by(|a, b| a.name.cmp(&b.name));
        Variables { shown, total }
    }
}

fn prompt(play: &Playtest<Entries>) -> Prompt {
    match play.waiting() {
        _ if play.now.talk.is_none() => Prompt::Idle,
        Some(Event::Menu(menu)) => {
            let choices =
                menu.choices().map(|it| Offered { words: words(&it), enabled: it.enabled() });
            Prompt::Menu { choices: choices.collect() }
        }
        Some(Event::Command(call) | Event::Query(call)) if let Some(returns) = call.returns() => {
            Prompt::Answer {
                call: call.to_string(),
                returns: returns.into(),
                options: answers_to(call),
                stand_in: call.stand_in().as_ref().map(as_typed),
            }
        }
        _ => Prompt::Next,
    }
}

fn talk_to(play: &mut Playtest<Entries>, at: &str, cast: Cast) -> Result<(), Error> {
    play.talk_to(at, cast).map(|()| play.note(&format!("Talking to {at}.")))
}

fn make(play: &mut Playtest<Entries>, step: Move) -> Result<(), Error> {
    match step {
        Move::Start(Opening { at, npc, player }) => {
            talk_to(play, &at, Cast { npc: &npc, player: &player })?;
        }
        Move::Next { rolls, answers } => return play.step_with(rolls, answers),
        Move::Choose(index) => play.choose(index)?,
        Move::Answer(value) => play.answer(value)?,
        Move::Set { variable, value } => {
            let text = format!("The game sets {variable} to {}.", as_typed(&value));
            play.set(&variable, value, Cast::default())?;
            // It goes before the event on show, which may yet be taken back.
            play.transcript.all.insert(play.now.settled, Entry::Note { text });
            play.now.settled += 1;
            return Ok(());
        }
    }
    play.settle();
    Ok(())
}
