//! Every recording that a story can ask for.

use std::collections::hash_map::Entry;
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Component, Path};

use chinwag::view::{At, Piece, Pos};
use chinwag::{Cast, Location, Story, Value};
use chinwag_compiler::{LeadIn, LeadIns};
use chinwag_syntax::composed;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::cues::{RunInto, cue, running_on, words_of};
use crate::key::part_of;
use crate::reading::{MOST_READINGS, Reader, Reading, readings, shown_name};
use crate::speakers::{Assignments, speaker_of};
use crate::values::Holder;
use crate::walk::{Step, steps};
use crate::words::{count_words, written_words};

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
    /// The key without what its phrases add, if they add anything. Format 1 had that one.
    pub key_without_phrases: Option<String>,
    /// Whether a `[#voice]` gives the key, so that no move changes it.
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

    /// Its key without the cases and branches.
    pub fn part(&self) -> &str {
        part_of(&self.key, self.speaker.is_some() && !self.has_own_key)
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

const TOO_MANY_READINGS: &str = "split it into `+` rows or shorter lines";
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
    let mut plan = plan_with_silences(story, casting, note);
    plan.takes.retain(|it| !it.text.trim().is_empty() || is_sound(story.linked().at(it.statement)));
    plan
}

/// Whether a line is written with no words, for the sake of its `[#voice]`, direction or markup.
fn is_sound(at: At) -> bool {
    let is_tag = |it: Piece| matches!(it, Piece::Open { .. });
    let is_blank = |it: Piece| {
        let Piece::Value(hole) = it else { return false };
        hole.expr().and_then(|it| it.literal()).is_some_and(|it| it.to_string().trim().is_empty())
    };
    let is_wordless = written_words(at.text()) == 0 || at.text().pieces().all(is_blank);
    is_wordless
        && (at.has_own_voice()
            || at.data().get(DIRECTION).is_some()
            || at.text().pieces().throughout().any(is_tag))
}

/// With a take for each reading that has no words too.
fn plan_with_silences<'s>(
    story: &'s Story,
    casting: &'s Casting,
    note: &'s dyn Fn(&str, &str) -> Option<String>,
) -> Plan {
    let steps = steps(story.linked());
    let (plan, firsts, listed, told) = Default::default();
    let assignments = Assignments::of(&steps);
    let lead_ins = &LeadIns::of(story.linked());
    let run_into = RunInto::of(story, lead_ins);
    let mut planner = Planner {
        story,
        casting,
        note,
        assignments,
        lead_ins,
        run_into,
        plan,
        firsts,
        listed,
        told,
    };
    steps.iter().filter(|step| is_spoken(step.at)).for_each(|step| planner.add_line(*step));
    planner.plan
}

const DIRECTION: &str = "direction";
/// In bytes. An extension has to fit too.
const LONGEST_FILE_NAME: usize = 250;

/// Stands for a speaker that only the game knows.
const SOMEBODY: &str = "speaker";

/// At least one take of each spoken line, for those who do not know the game's cast.
pub fn takes_of(story: &Story) -> Vec<Take> {
    let casting = Casting { speakers: vec![SOMEBODY.into()], ..Casting::default() };
    plan_with_silences(story, &casting, &|_, _| None).takes
}

/// The takes of lines that the game may give to anyone, so that any name may be in their keys.
pub fn uncast_takes(story: &Story) -> Vec<Take> {
    let [npcs, players, speakers] = [(); 3].map(|()| vec![SOMEBODY.into()]);
    let mut takes =
        plan_with_silences(story, &Casting { npcs, players, speakers }, &|_, _| None).takes;
    takes.retain(|take| take.speaker.as_deref() == Some(SOMEBODY));
    takes
}

fn is_spoken(at: At) -> bool {
    at.is_line() || at.is_choice() && at.choice_rules(at.menu().unwrap_or(at)).say.is_some()
}

fn holder_of(at: At) -> Option<Holder> {
    if at.is_choice() { Some(Holder::Player) } else { speaker_of(at).map(Holder::of) }
}

/// One who may say a line.
struct Part {
    speaker: Option<String>,
    /// What is known to hold that speaker.
    holder: Option<Holder>,
    /// Who speaks it, and its words.
    cue: (String, String),
    direction: Option<String>,
}

struct Planner<'s, 'l> {
    story: &'s Story,
    casting: &'s Casting,
    note: &'s dyn Fn(&str, &str) -> Option<String>,
    assignments: Assignments<'s>,
    lead_ins: &'l LeadIns<'s>,
    run_into: RunInto,
    plan: Plan,
    /// The first take of each key, in lower case as some file systems see it.
    firsts: FxHashMap<String, usize>,
    listed: FxHashSet<(String, Option<String>, String)>,
    /// Each concern's help, with the module and node that it was last given for.
    told: FxHashSet<(&'static str, Option<(u32, u32)>)>,
}

impl<'s> Planner<'s, '_> {
    fn add_line(&mut self, Step { at, cue }: Step<'s>) {
        let parts = if at.continues() { self.parts_in_piece(at) } else { self.parts(at, cue) };
        let (common, location) = (self.directions(at), at.wording().location());
        for Part { speaker, holder, cue: (cue_speaker, cue), direction } in parts {
            let reader = Reader { name: speaker.as_deref(), holder };
            let Some(readings) = readings(self.story, at, reader) else {
                let message = format!(
                    "this line can be read in more than {MOST_READINGS} ways, so it is left out"
                );
                return self.warn(at, message, TOO_MANY_READINGS, None);
            };
            let ending = running_on(self.story, self.lead_ins, at, reader);
            let joints = self.run_into.direction(at).into_iter().chain(ending);
            let common = Vec::from_iter(common.iter().cloned().chain(direction).chain(joints));
            for Reading { text, taken, directions, variables } in readings {
                if let Some(name) = variables.first() {
                    let message = format!(
                        "this line holds a variable, `{{{name}}}`, but has only one recording"
                    );
                    let help = "give each value a `select` case, or word the line without it";
                    self.warn(at, message, help, None);
                }
                let key = at.voice(reader.name, taken.iter().map(|it| it.taken()));
                let own = taken.iter().filter(|it| !it.is_of_phrase).map(|it| it.taken());
                let has_phrase = taken.iter().any(|it| it.is_of_phrase);
                let take = Take {
                    key_without_phrases: has_phrase
                        .then(|| at.voice(reader.name, own))
                        .filter(|it| *it != key),
                    key,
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

    fn parts(&mut self, line: At<'s>, before: Option<At<'s>>) -> Vec<Part> {
        let (speakers, direction) = self.speakers(line);
        let (holder, cue) = (holder_of(line), before.map(|it| self.cue(it)).unwrap_or_default());
        let part =
            |speaker| Part { speaker, holder, cue: cue.clone(), direction: direction.clone() };
        speakers.into_iter().map(part).collect()
    }

    /// A piece is labelled with its speaker, if it can have only one.
    fn cue(&self, line: At<'s>) -> (String, String) {
        let (label, words) = cue(self.story, line);
        match self.lead_ins.to(line).openers[..] {
            _ if !line.continues() => (label, words),
            [opener] => (cue(self.story, opener).0, format!("…{words}")),
            _ => (label, format!("…{words}")),
        }
    }

    /// Each who may have said the line that a piece continues, with that line as the cue.
    fn parts_in_piece(&mut self, piece: At<'s>) -> Vec<Part> {
        let LeadIn { openers, may_be_first, before } = self.lead_ins.to(piece);
        let mut starts = BTreeMap::<_, Vec<At>>::new();
        for &opener in openers {
            let speakers = self.speakers(opener).0.into_iter();
            speakers.for_each(|speaker| starts.entry(speaker).or_default().push(opener));
        }
        if *may_be_first {
            starts.entry(None).or_default();
        }
        let mut parts = Vec::new();
        for (speaker, openers) in starts {
            // A variable may have changed since it gave the speaker.
            let is_common = |it: &Holder| openers.iter().all(|&line| holder_of(line) == Some(*it));
            let holder = [Holder::Npc, Holder::Player].into_iter().find(is_common);
            let holder = holder.filter(|_| speaker.is_some());
            let reader = Reader { name: speaker.as_deref(), holder };
            let mut cues = Vec::from_iter(
                before
                    .iter()
                    .copied()
                    .filter(|&line| line.continues() || self.speakers(line).0.contains(&speaker)),
            );
            if cues.iter().all(|it| it.continues()) {
                cues.splice(0..0, openers.first().copied());
            }
            let cues = Vec::from_iter(cues.into_iter().map(|it| words_of(self.story, it, reader)));
            let label = speaker.as_deref().map(|it| shown_name(self.story, it)).unwrap_or_default();
            let direction = (!cues.is_empty()).then(|| "runs on from the cue".into());
            parts.push(Part { speaker, holder, cue: (label, cues.join(" | ")), direction });
        }
        parts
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
                let help = match other.is_none() && take.has_own_key {
                    true => "`[#voice]` replaces the speaker and the `select` cases: remove it",
                    false => "one file holds one recording: give each its own key, or `reword` it",
                };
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

    /// The `[#direction]`; the note, of the `reword` if that has one; and the other data.
    fn directions(&self, at: At<'s>) -> Vec<String> {
        let note = |at: At| (self.note)(at.instance().module_name(), at.id());
        let is_words = |key: &str, value: &Value| key == DIRECTION && value.as_text().is_some();
        let (words, data): (Vec<_>, Vec<_>) = (at.data().iter())
            .filter(|(key, _)| *key != "voice")
            .partition(|(key, value)| is_words(key, value));
        let data = data.into_iter().map(|(key, value)| match value {
            Value::Bool(true) => key.to_owned(),
            value => format!("{key}: {value}"),
        });
        let worked_out = at.live_data().map(|(key, value)| format!("{key}: {{{value}}}"));
        let words = words.into_iter().map(|(_, words)| words.to_string());
        words.chain(note(at.wording()).or_else(|| note(at))).chain(data).chain(worked_out).collect()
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
        && key.split('/').all(|name| name.len() <= LONGEST_FILE_NAME)
        && !key.contains(|letter: char| letter.is_control() || r#"\:*?"<>|"#.contains(letter))
        && Path::new(key).components().all(|part| matches!(part, Component::Normal(_)))
}
