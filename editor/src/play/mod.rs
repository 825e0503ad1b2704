//! The playtest, on the real runtime. It follows the project as that is edited.

mod acts;
mod replay;
mod stage;
mod words;

use std::collections::{HashMap, HashSet, VecDeque};

use chinwag::{Cast, Language, Story, World};
use chinwag_formats::strife::host::SAVED_HOST;
use chinwag_playtest::typed::{as_typed, give_typed};
use chinwag_playtest::{Moment, strife};
use chinwag_project::languages_of;
use chinwag_verify::Move;

use crate::api::{Entry, PlayAction, PlaySetup, PlayState, Prompt, Refusal, Variable, Variables};
use crate::checks::Written;
use crate::project::{Project, Stamps};
use stage::{Pace, Stage};

/// How many steps can be taken back.
const HISTORY: usize = 1000;
const MOST_ENTRIES: usize = 400;
const MOST_VARIABLES: usize = 200;
const PSEUDO_LANGUAGE: &str = "qps";

#[derive(Default)]
pub struct Playtest {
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
    edition: u64,
    /// Where a restart begins.
    start: String,
    stage: Option<Stage>,
    history: VecDeque<Moment<usize>>,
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

impl Playtest {
    pub fn abandon(&mut self) {
        *self = Self { version: self.version + 1, ..Self::default() };
    }

    /// Brings play into the project's last good story.
    fn follow(&mut self, project: &Project) {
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
        (self.made_from, self.edition) = (wanted, self.edition + 1);
        if let Some(stage) = &mut self.stage {
            stage.move_into(&story, self.edition);
            if !notes.is_empty() {
                stage.show_again(notes);
            }
        }
        self.story = Some(story);
    }

    /// `way` is for a replay.
    pub fn act(
        &mut self,
        project: &Project,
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
                if self.stage.is_some() { self.begin(self.start.clone()) } else { Ok(()) }
            }
            PlayAction::Language { tag } => {
                self.language = tag;
                Ok(())
            }
            PlayAction::AskAlways { on } => {
                self.asks_always = on;
                self.stage.iter_mut().for_each(|stage| stage.asks_always = on);
                Ok(())
            }
            PlayAction::Replay { .. } => self.replay(way),
            PlayAction::Back => self.back(),
            PlayAction::Set { name, value } => Ok(self.stage()?.set_typed(&name, &value, cast)?),
            PlayAction::Next | PlayAction::Skip if self.stage()?.prompt != Prompt::Next => {
                Err(Refusal::because("Play is not waiting at a line."))
            }
            PlayAction::Next => self.advance(Pace::ByLine, |_| Ok(())),
            PlayAction::Skip => self.advance(Pace::Flowing, |_| Ok(())),
            PlayAction::Choose { index } => {
                self.advance(Pace::ByLine, |it| it.choose(index as usize))
            }
            PlayAction::Answer { value } => self.advance(Pace::ByLine, |stage| {
                stage.give(|stage, talk| give_typed(&value, |value| stage.answer(talk, value)))
            }),
            PlayAction::Leave => self.advance(Pace::ByLine, |stage| {
                stage.give(|stage, talk| {
                    talk.stop();
                    stage.note("You leave.");
                    Ok(())
                })
            }),
            PlayAction::Talk { at } => self.advance(Pace::ByLine, |stage| {
                stage.open(&at, cast).map(|()| stage.note(format!("Talking to {at}.")))
            }),
        }
    }

    fn stage(&mut self) -> Result<&mut Stage, Refusal> {
        self.stage.as_mut().ok_or_else(|| Refusal::because("Start a playtest first."))
    }

    fn new_stage(&self) -> Result<Stage, Refusal> {
        let story = self.story.as_ref();
        let story = story.ok_or_else(|| Refusal::because("Mend the errors first, then play."))?;
        Ok(Stage::new(story, self.setup.seed.into(), self.edition, self.asks_always))
    }

    fn begin(&mut self, at: String) -> Result<(), Refusal> {
        let mut stage = self.new_stage()?;
        stage.open(&at, self.setup.cast())?;
        stage.play(Pace::ByLine);
        (self.stage, self.start) = (Some(stage), at);
        self.history.clear();
        Ok(())
    }

    fn remember(&mut self, moment: Moment<usize>) {
        self.history.truncate(HISTORY - 1);
        self.history.push_front(moment);
    }

    fn advance(
        &mut self,
        pace: Pace,
        act: impl FnOnce(&mut Stage) -> Result<(), chinwag::Error>,
    ) -> Result<(), Refusal> {
        let stage = self.stage()?;
        let before = stage.now.clone();
        act(stage)?;
        (stage.now.lead_in, stage.now.approach) = (None, None);
        stage.play(pace);
        self.remember(before);
        Ok(())
    }

    fn back(&mut self) -> Result<(), Refusal> {
        let earlier = self.history.pop_front();
        let earlier = earlier.ok_or_else(|| Refusal::because("There is nothing to go back to."))?;
        let stage = self.stage()?;
        let later = std::mem::replace(&mut stage.now, earlier);
        stage.current = None;
        if later.edition == stage.now.edition {
            stage.show_again(Vec::new());
        } else {
            stage.move_into(later.world.story(), later.edition);
        }
        Ok(())
    }

    fn replay(&mut self, way: Vec<Move>) -> Result<(), Refusal> {
        let mut stage = self.new_stage()?;
        self.history.clear();
        for step in way {
            let is_a_stop = stage.now.talk.as_ref().is_some_and(|talk| talk.waiting().is_some());
            if is_a_stop && !matches!(step, Move::Set { .. }) {
                self.remember(stage.now.clone());
            }
            if let Err(cause) = stage.make(step) {
                let note = format!("The story has changed, so the replay stops here: {cause}.");
                stage.show_again(vec![note]);
                break;
            }
        }
        self.start.clone_from(&stage.now.at);
        self.stage = Some(stage);
        Ok(())
    }

    pub fn state(&mut self, project: &Project) -> PlayState {
        self.follow(project);
        self.played.extend(self.stage.iter_mut().flat_map(|stage| stage.shown.drain()));
        let (stage, translations) = (self.stage.as_ref(), project.translations());
        let tags: Vec<_> = translations.iter().map(|(tag, _)| tag.as_str()).collect();
        let entries = stage.map_or(&[][..], |stage| &stage.transcript);
        let mut transcript = entries[entries.len().saturating_sub(MOST_ENTRIES)..].to_vec();
        for entry in &mut transcript {
            if let Entry::Line { voice, .. } = entry {
                let recordings = &project.others.recordings;
                let find = |key: String| recordings.find(&key, self.language.as_deref(), &tags);
                *voice = voice.take().and_then(find).cloned();
            }
        }
        PlayState {
            at: stage.map(|stage| stage.now.at.clone()),
            setup: self.setup.clone(),
            transcript,
            prompt: stage.map_or(Prompt::Idle, |stage| stage.prompt.clone()),
            current: stage.and_then(|stage| project.workspace.locate(stage.current.as_ref()?)),
            places: self.story.as_ref().map(strife::places).unwrap_or_default(),
            can_go_back: !self.history.is_empty(),
            asks_always: self.asks_always,
            language: self.language.clone(),
            languages: tags.into_iter().chain([PSEUDO_LANGUAGE]).map(str::to_owned).collect(),
            is_outdated: project.workspace.has_errors(),
        }
    }

    pub fn variables(&self, query: &str) -> Variables {
        let Some(stage) = &self.stage else { return Variables { shown: Vec::new(), total: 0 } };
        let (cast, query) = (self.setup.cast(), query.to_lowercase());
        let first = World::new(stage.now.world.story(), 0).variables(cast);
        let first: HashMap<_, _> = first.into_iter().collect();
        let mut shown: Vec<_> = (stage.variables(cast).into_iter())
            .filter(|(name, _)| name != SAVED_HOST && name.to_lowercase().contains(&query))
            .map(|(name, value)| Variable {
                value: as_typed(&value),
                is_bool: value.as_bool().is_some(),
                is_changed: first.get(&name) != Some(&value),
                name,
            })
            .collect();
        let total = shown.len() as u32;
        shown.sort_by(|a, b| (!a.is_changed, &a.name).cmp(&(!b.is_changed, &b.name)));
        shown.truncate(MOST_VARIABLES);
        shown.sort_by(|a, b| a.name.cmp(&b.name));
        Variables { shown, total }
    }
}
