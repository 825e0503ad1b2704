//! The playtest, on the real runtime. It follows the project as that is edited.

mod entry;
mod languages;
mod start;
mod transcript;
mod variables;
mod way;
mod words;

use std::collections::HashSet;

use chinwag::{Cast, Error, Event, Language, Story, World};
use chinwag_playtest::typed::{answers_to, as_typed, give_typed};
use chinwag_playtest::{Pace, Playtest, wording};
use chinwag_project::languages_of;
use chinwag_project::recordings::Filing;

use crate::api::{Entry, Offered, PlayAction, PlaySetup, PlayState, Prompt, Refusal};
use crate::project::{OpenProject, Stamps};
use crate::written::Written;
use languages::Languages;
use start::{Start, Typed};
use transcript::{Entries, Voice};
pub use way::{Way, legs_of};
use words::{choice_ids, words};

const MOST_ENTRIES: usize = 400;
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
    languages: Languages,
    /// How a restart begins.
    start: Start,
    /// Whether play waits at its start, which it would otherwise pass over.
    is_held: bool,
    /// What the writer has set.
    typed: Typed,
    play: Option<Playtest<Entries>>,
}

impl Default for PlaySetup {
    fn default() -> Self {
        let Cast { npc, player } = Cast::default();
        Self { seed: 1, npc: npc.into(), player: player.into() }
    }
}

impl PlaySetup {
    fn start(&self, at: String, values: Typed) -> Start {
        Start { at, npc: self.npc.clone(), player: self.player.clone(), values }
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
        self.languages = Languages::of(&story, &workspace.settings().language);
        if let Some(earlier) = self.story.replace(story.clone()) {
            self.start.follow(&earlier, &story);
        }
        if std::mem::take(&mut self.is_held) && self.begin(self.start.clone()).is_ok() {
            return;
        }
        if let Some(play) = &mut self.play {
            play.transcript.languages = self.languages.clone();
            play.move_into(&story);
            if !notes.is_empty() {
                play.show_again(&notes);
            }
        }
    }

    /// `way` is for a replay.
    pub fn act(
        &mut self,
        project: &OpenProject,
        action: PlayAction,
        way: Option<Way>,
    ) -> Result<(), Refusal> {
        self.follow(project);
        self.version += 1;
        let start = self.start.clone();
        match action {
            PlayAction::Start { at } => self.begin(self.setup.start(at, Typed::new())),
            PlayAction::PlayFrom { at } => self.begin(self.setup.start(at, self.typed.clone())),
            PlayAction::Restart => self.begin(start),
            PlayAction::Forget => self.begin(Start { values: Typed::new(), ..start }),
            PlayAction::Setup { setup } => {
                self.setup = setup;
                let start = self.setup.start(start.at, start.values);
                if self.play.is_some() { self.begin(start) } else { Ok(()) }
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
            PlayAction::Replay { .. } => way.map_or(Ok(()), |way| self.replay(way)),
            PlayAction::Back => match self.play.as_mut().is_some_and(Playtest::back) {
                true => Ok(()),
                false => Err(Refusal::because("There is nothing to go back to.")),
            },
            PlayAction::Set { name, value } => self.set(name, &value),
            PlayAction::Next | PlayAction::Skip if prompt(self.started()?) != Prompt::Next => {
                Err(Refusal::because("Play is not waiting at a line."))
            }
            PlayAction::Next => self.advance(Pace::ByLine, |_| Ok(())),
            PlayAction::Skip => self.advance(Pace::Flowing, |_| Ok(())),
            PlayAction::Choose { id } => self.advance(Pace::ByLine, |play| choose(play, &id)),
            PlayAction::Answer { call, value } => self.advance(Pace::ByLine, |play| {
                answer(play, &call, |play| give_typed(&value, |value| play.answer(value)))
            }),
            PlayAction::Leave => {
                self.advance(Pace::ByLine, |play| play.leave().map(|()| play.note("You leave.")))
            }
            PlayAction::Talk { at } => {
                self.advance(Pace::ByLine, |play| talk_to(play, &at, start.cast()))
            }
        }
    }

    fn started(&mut self) -> Result<&mut Playtest<Entries>, Refusal> {
        self.play.as_mut().ok_or_else(|| Refusal::because("Start a playtest first."))
    }

    fn new_play(&self) -> Result<Playtest<Entries>, Refusal> {
        let story = self.story.as_ref();
        let story = story.ok_or_else(|| Refusal::because("Mend the errors first, then play."))?;
        let entries = Entries { languages: self.languages.clone(), ..Entries::default() };
        let mut play = Playtest::new(World::new(story, self.setup.seed.into()), entries);
        play.asks_always = self.asks_always;
        Ok(play)
    }

    fn begin(&mut self, start: Start) -> Result<(), Refusal> {
        let mut play = self.new_play()?;
        self.is_held = start.begin(&mut play)?;
        (self.play, self.typed, self.start) = (Some(play), start.values.clone(), start);
        Ok(())
    }

    fn advance(
        &mut self,
        pace: Pace,
        act: impl FnOnce(&mut Playtest<Entries>) -> Result<(), Error>,
    ) -> Result<(), Refusal> {
        let was_held = self.is_held;
        let play = self.started()?;
        let before = play.snapshot();
        act(play)?;
        if !was_held {
            play.remember(before);
        }
        play.pace = pace;
        play.play_on();
        play.pace = Pace::ByLine;
        self.is_held = false;
        Ok(())
    }

    /// Plays the way to something that `verify` found.
    fn replay(&mut self, way: Way) -> Result<(), Refusal> {
        let mut play = self.new_play()?;
        self.start = match way.last_opening().cloned() {
            Some(it) => Start { at: it.at, npc: it.npc, player: it.player, values: Typed::new() },
            None => self.setup.start(String::new(), Typed::new()),
        };
        way.play(&mut play);
        (self.play, self.typed, self.is_held) = (Some(play), Typed::new(), false);
        Ok(())
    }

    pub fn state(&mut self, project: &OpenProject) -> PlayState {
        self.follow(project);
        self.played.extend(self.play.iter_mut().flat_map(|play| play.transcript.shown.drain()));
        let (play, translations) = (self.play.as_ref(), project.translations());
        let filing = Filing {
            source: &project.workspace.settings().language,
            translations: translations.iter().map(|(tag, _)| tag.as_str()).collect(),
            is_anywhere: true,
        };
        let entries = play.map_or(&[][..], |play| &play.transcript.all);
        let recording = |Voice { key, languages }: &Voice| {
            project.others.recordings.find(key, languages, &filing).map(str::to_owned)
        };
        let with_recording = |(entry, heard): &(Entry, Option<Voice>)| {
            let mut entry = entry.clone();
            if let Entry::Line { voice, .. }
            | Entry::Piece { voice, .. }
            | Entry::Picked { voice, .. } = &mut entry
            {
                *voice = heard.as_ref().and_then(recording);
            }
            entry
        };
        let latest = &entries[entries.len().saturating_sub(MOST_ENTRIES)..];
        let transcript = latest.iter().map(with_recording).collect();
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
            languages: filing
                .translations
                .into_iter()
                .chain([PSEUDO_LANGUAGE])
                .map(str::to_owned)
                .collect(),
            is_outdated: project.workspace.has_errors(),
        }
    }
}

fn prompt(play: &Playtest<Entries>) -> Prompt {
    match play.waiting() {
        _ if play.now.talk.is_none() => Prompt::Idle,
        Some(Event::Menu(menu)) => {
            let choices = choice_ids(menu).zip(menu.choices()).map(|(id, it)| Offered {
                id,
                words: words(&it, &play.transcript.languages),
                enabled: it.enabled(),
            });
            Prompt::Menu { choices: choices.collect(), timeout: wording::timeout(menu) }
        }
        Some(Event::Command(call) | Event::Query(call)) if call.returns().is_some() => {
            Prompt::Answer {
                call: call.to_string(),
                question: wording::question(call),
                wanted: wording::wanted(call),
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

fn choose(play: &mut Playtest<Entries>, id: &str) -> Result<(), Error> {
    let index = match play.waiting() {
        Some(Event::Menu(menu)) => {
            choice_ids(menu).zip(menu.choices()).position(|(own, it)| own == id && it.enabled())
        }
        _ => None,
    };
    play.choose(index.ok_or_else(|| Error::Refused("That choice is no longer on offer.".into()))?)
}

/// `give` answers, if that is the call that is waiting.
fn answer(
    play: &mut Playtest<Entries>,
    call: &str,
    give: impl FnOnce(&mut Playtest<Entries>) -> Result<(), Error>,
) -> Result<(), Error> {
    match play.waiting() {
        Some(Event::Command(it) | Event::Query(it)) if it.to_string() == call => give(play),
        _ => Err(Error::Refused(format!("play is not waiting for the answer to `{call}`"))),
    }
}
