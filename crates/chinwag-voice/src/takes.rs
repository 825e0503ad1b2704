//! Every recording that a story can ask for.

use std::collections::BTreeSet;
use std::collections::hash_map::Entry;
use std::path::{Component, Path};

use chinwag::view::{At, Expr, Pos, Statement};
use chinwag::{Cast, Location, Story, Value};
use chinwag_syntax::composed;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::reading::{MOST_READINGS, Reader, Reading, overview, readings, shown_name};
use crate::speakers::Assignments;
use crate::values::Holder;
use crate::walk::{Step, steps};
use crate::words::count_words;

/// The speakers that only the game knows.
#[derive(Clone, Debug, Default)]
pub struct Casting {
    /// Everyone that the game names as `npc`. With none, it names nobody.
    pub npcs: Vec<String>,
    /// The same for `player`.
    pub players: Vec<String>,
    /// Everyone that the game gives to a `speaker` variable, or as an answer.
    pub speakers: Vec<String>,
}

/// One recording to make.
#[derive(Clone, Debug)]
pub struct Take {
    /// What `Line::voice` gives: the file's name, with no extension.
    pub key: String,
    /// Whether a `[#voice]` gives the whole key, so that no move changes it.
    pub has_own_key: bool,
    /// As the script names them, or `None` for narration.
    pub speaker: Option<String>,
    /// The words to speak.
    pub text: String,
    /// The line or choice that leads up to it.
    pub cue: String,
    /// Who speaks the cue; `*` for a choice, and empty for narration.
    pub cue_speaker: String,
    /// Notes, data, cases and markup.
    pub directions: Vec<String>,
    /// Where the words are written.
    pub location: Location,
    /// The line or choice, in the first use that asks for this recording.
    pub statement: Pos,
}

impl Take {
    /// How many words there are to speak.
    pub fn words(&self) -> usize {
        count_words(&self.text)
    }

    /// The folder of its key if no script names another.
    pub(crate) fn own_folder(&self) -> String {
        composed(&self.location.module).replace(':', "/")
    }
}

/// Something that stands in the way of a good recording.
#[derive(Clone, Debug)]
pub struct Concern {
    /// The line that it is about.
    pub location: Location,
    /// What is wrong.
    pub message: String,
    /// What to do about it.
    pub help: &'static str,
    /// Another line that has a part in it.
    pub other: Option<Location>,
}

const TOO_MANY_READINGS: &str = "split it into shorter lines";
const NO_NPCS: &str = "name each one that the game starts a talk with, as in `--npc Guard`";
const NO_SPEAKERS: &str = "name each of them, as in `--speaker Guard`";

impl Concern {
    /// Whether the game may ask for recordings that the plan lacks.
    pub fn leaves_some_out(&self) -> bool {
        [TOO_MANY_READINGS, NO_NPCS, NO_SPEAKERS].contains(&self.help)
    }
}

/// What there is to record.
#[derive(Debug, Default)]
pub struct Plan {
    /// In the order of the scripts.
    pub takes: Vec<Take>,
    /// Each is told once.
    pub concerns: Vec<Concern>,
}

/// Lists a story's recordings. `note` gives the `///` note on a module's statement of some id.
pub fn plan<'s>(
    story: &'s Story,
    casting: &'s Casting,
    note: &'s dyn Fn(&str, &str) -> Option<String>,
) -> Plan {
    let steps = steps(story.linked());
    let (plan, firsts, listed, told) = Default::default();
    let assignments = Assignments::of(&steps);
    let mut planner = Planner { story, casting, note, assignments, plan, firsts, listed, told };
    steps.iter().filter(|step| is_spoken(step.at)).for_each(|step| planner.add_line(*step));
    planner.plan
}

/// Stands for a speaker that only the game knows.
const SOMEBODY: &str = "speaker";

/// At least one take of each spoken line, for those who do not know the game's cast.
pub fn takes_of(story: &Story) -> Vec<Take> {
    let casting = Casting { speakers: vec![SOMEBODY.into()], ..Casting::default() };
    plan(story, &casting, &|_, _| None).takes
}

/// The takes of lines that the game may give to anyone, so that any name may be in their keys.
pub fn uncast_takes(story: &Story) -> Vec<Take> {
    let [npcs, players, speakers] = [(); 3].map(|()| vec![SOMEBODY.into()]);
    let mut takes = plan(story, &Casting { npcs, players, speakers }, &|_, _| None).takes;
    takes.retain(|take| take.speaker.as_deref() == Some(SOMEBODY));
    takes
}

fn is_spoken(at: At) -> bool {
    at.is_line() || at.is_choice() && at.choice_rules(at.menu().unwrap_or(at)).say.is_some()
}

fn speaker_of(line: At<'_>) -> Option<Expr<'_>> {
    if let Statement::Line { speaker, .. } = line.statement() { speaker } else { None }
}

fn holder_of(at: At) -> Option<Holder> {
    if at.is_choice() { Some(Holder::Player) } else { speaker_of(at).map(Holder::of) }
}

struct Planner<'s> {
    story: &'s Story,
    casting: &'s Casting,
    note: &'s dyn Fn(&str, &str) -> Option<String>,
    assignments: Assignments<'s>,
    plan: Plan,
    /// The first take of each key, in lower case as some file systems see it.
    firsts: FxHashMap<String, usize>,
    listed: FxHashSet<(String, Option<String>, String)>,
    /// Each concern's help, with the module and node that it was last given for.
    told: FxHashSet<(&'static str, Option<(u32, u32)>)>,
}

impl<'s> Planner<'s> {
    fn add_line(&mut self, Step { at, cue }: Step<'s>) {
        let (speakers, doubt) = self.speakers(at);
        let (cue_speaker, cue) = cue.map(|cue| self.cue(cue)).unwrap_or_default();
        let common = self.directions(at).chain(doubt).collect::<Vec<_>>();
        let location = at.wording().location();
        for speaker in speakers {
            let reader = Reader { name: speaker.as_deref(), holder: holder_of(at) };
            let Some(readings) = readings(self.story, at, reader) else {
                let message = format!(
                    "this line can be read in more than {MOST_READINGS} ways, so it is left out"
                );
                return self.warn(at, message, TOO_MANY_READINGS, None);
            };
            for Reading { text, cases, directions, variables } in readings {
                if let Some(name) = variables.first() {
                    let message = format!(
                        "this line holds a variable, `{{{name}}}`, but has only one recording"
                    );
                    let help = "give each value a `select` case, or word the line without it";
                    self.warn(at, message, help, None);
                }
                let take = Take {
                    key: at.voice(reader.name.into_iter().chain(cases)),
                    has_own_key: at.has_own_voice(),
                    speaker: speaker.clone(),
                    text,
                    cue: cue.clone(),
                    cue_speaker: cue_speaker.clone(),
                    directions: [common.clone(), directions].concat(),
                    location: location.clone(),
                    statement: at.pos,
                };
                self.add_take(at, take);
            }
        }
    }

    fn add_take(&mut self, at: At, take: Take) {
        let key = &take.key;
        if !self.listed.insert((key.clone(), take.speaker.clone(), take.text.clone())) {
            return;
        }
        if !is_file_name(key) {
            let message = format!("the voice key `{key}` cannot name a file in the audio folder");
            self.warn(at, message, "use letters, digits and `_`, with `/` between folders", None);
        }
        match self.firsts.entry(key.to_lowercase()) {
            Entry::Vacant(entry) => _ = entry.insert(self.plan.takes.len()),
            Entry::Occupied(entry) => {
                let first = &self.plan.takes[*entry.get()];
                let message = if first.key != *key {
                    format!("the voice keys `{}` and `{key}` differ only in letter case", first.key)
                } else if first.text != take.text {
                    format!("the voice key `{key}` stands for two different texts")
                } else {
                    format!("the voice key `{key}` stands for two different speakers")
                };
                let other = Some(first.location.clone()).filter(|other| *other != take.location);
                let help = "one file holds one recording: give each its own key, or `reword` it";
                self.warn(at, message, help, other);
            }
        }
        self.plan.takes.push(take);
    }

    /// All who may say a line, and a direction if only play can tell which.
    fn speakers(&mut self, at: At<'s>) -> (Vec<Option<String>>, Option<String>) {
        let (casting, nobody) = (self.casting, Cast::default());
        let cast = |named: &[String], default: &str| {
            if named.is_empty() { vec![default.to_owned()] } else { named.to_vec() }
        };
        let Some(speaker) = speaker_of(at) else {
            let players = cast(&casting.players, nobody.player).into_iter().map(Some);
            return (if at.is_line() { vec![None] } else { players.collect() }, None);
        };
        let found = self.assignments.speakers(speaker);
        let mut names: BTreeSet<String> = found.named.clone();
        if found.player {
            names.extend(cast(&casting.players, nobody.player));
        }
        if found.npc {
            names.extend(cast(&casting.npcs, nobody.npc));
            if casting.npcs.is_empty() && self.told.insert((NO_NPCS, None)) {
                let message = "`npc` is whoever the game names; for now, that is an actor \"npc\"";
                self.warn(at, message.into(), NO_NPCS, None);
            }
        }
        if found.varies || found.is_open {
            names.extend(casting.speakers.iter().cloned());
        }
        if found.is_open && casting.speakers.is_empty() {
            let message = "only the game knows who may say this, so some recordings are not listed";
            self.warn(at, message.into(), NO_SPEAKERS, None);
        }
        let doubt =
            (found.varies || found.is_passing || found.is_open).then(|| format!("as `{speaker}`"));
        (names.into_iter().map(Some).collect(), doubt)
    }

    fn cue(&self, cue: At<'s>) -> (String, String) {
        let speaker = speaker_of(cue);
        let name = speaker.and_then(Expr::constant).map(|name| name.to_string());
        let label = match (&name, speaker) {
            (Some(name), _) => shown_name(self.story, name),
            (None, Some(speaker)) => speaker.to_string(),
            _ if cue.is_choice() => "*".into(),
            _ => String::new(),
        };
        (label, overview(self.story, cue, Reader { name: name.as_deref(), holder: None }))
    }

    /// The note, of the `reword` if that has one, and the data.
    fn directions(&self, at: At<'s>) -> impl Iterator<Item = String> + use<'s> {
        let note = |at: At| (self.note)(at.instance().module_name(), at.id());
        let data = at.data().iter().filter(|(key, _)| *key != "voice");
        let data = data.map(|(key, value)| match value {
            Value::Bool(true) => key.to_owned(),
            value => format!("{key}: {value}"),
        });
        let worked_out = at.live_data().map(|(key, value)| format!("{key}: {{{value}}}"));
        note(at.wording()).or_else(|| note(at)).into_iter().chain(data).chain(worked_out)
    }

    fn warn(&mut self, at: At, message: String, help: &'static str, other: Option<Location>) {
        let wording = at.wording();
        if self.told.insert((help, Some((wording.instance().module(), wording.pos.node)))) {
            let location = wording.location();
            self.plan.concerns.push(Concern { location, message, help, other });
        }
    }
}

/// Whether a key stays inside a folder, and every system allows its letters.
fn is_file_name(key: &str) -> bool {
    !key.is_empty()
        && !key.contains(|letter: char| letter.is_control() || r#"\:*?"<>|"#.contains(letter))
        && Path::new(key).components().all(|part| matches!(part, Component::Normal(_)))
}
