//! After edits that do not change what a story does, a save from any event plays on exactly.
//!
//! `CHINWAG_EFFORT=50` plays 50 times as many stories, and `CHINWAG_SEED=7` plays that one alone, and
//! if it fails, prints the smallest scripts that do.
//! With `--nocapture` the tests print their counts.

#[path = "reorganising/format_1.rs"]
mod format_1;

use std::collections::BTreeMap;

use chinwag::{Save, Story};
use chinwag_drafts::{Draft, Features, Play, Reorganisation, Rng};

const STORIES: u64 = 40;
/// A save is made at each, and is followed for as many again.
const EVENTS: usize = 80;

fn setting(name: &str, usual: u64) -> u64 {
    std::env::var(name).map_or(usual, |it| it.parse().unwrap())
}

fn seeds() -> std::ops::Range<u64> {
    match setting("CHINWAG_SEED", u64::MAX) {
        u64::MAX => 0..STORIES * setting("CHINWAG_EFFORT", 1),
        seed => seed..seed + 1,
    }
}

fn every_edit() -> Vec<Reorganisation> {
    [&Reorganisation::ALL[..], &Reorganisation::OF_LOGIC, &Reorganisation::OF_PROSE].concat()
}

/// A story and each later draft of it, with the edits between them.
fn chain(seed: u64, format: Format) -> (Vec<Draft>, Vec<Reorganisation>) {
    let (first, kinds) = match format {
        Format::Present => (Draft::with_logic(seed), every_edit()),
        Format::First => (Draft::elaborate(seed), Reorganisation::ALL.into()),
    };
    let (mut rng, mut drafts, mut edits) = (Rng::with_seed(seed), vec![first], vec![]);
    drafts[0].story().unwrap_or_else(|errors| panic!("{errors}\n{}", drafts[0]));
    let length = rng.usize(2..=10);
    while edits.len() < length {
        let (mut draft, edit) = (drafts[edits.len()].clone(), *rng.choice(&kinds).unwrap());
        if draft.reorganise(edit, &mut rng) {
            drafts.push(draft);
            edits.push(edit);
        }
    }
    // Few stories have a place for these, so chance alone may leave one out.
    use Reorganisation::*;
    let rare = [KeepResult, OfferToChoices, SharedToUse, Inline][seed as usize % 4];
    let mut draft = drafts[length].clone();
    if format == Format::Present && draft.reorganise(rare, &mut rng) {
        drafts.push(draft);
        edits.push(rare);
    }
    (drafts, edits)
}

#[derive(Clone, Copy, PartialEq)]
enum Format {
    Present,
    First,
}

/// The save without what format 1 lacked.
fn in_format_1(save: &Save) -> String {
    let mut json: serde_json::Value = serde_json::from_str(&save.to_json()).unwrap();
    let drop = |from: &mut serde_json::Value, keys: &[&str]| {
        from.as_object_mut().unwrap().retain(|key, _| !keys.contains(&key.as_str()))
    };
    drop(&mut json, &["story", "checksum"]);
    drop(&mut json["talks"][0], &["menu_keys"]);
    for level in json["talks"][0]["stack"].as_array_mut().into_iter().flatten() {
        drop(level, &["section", "terms"]);
    }
    for record in json["world"].as_array_mut().unwrap() {
        drop(record, &["remarks"]);
        let ranks = record.get_mut("taken").and_then(|it| it.as_object_mut());
        ranks.into_iter().for_each(|ranks| ranks.retain(|_, rank| rank != 0));
    }
    json.to_string()
}

enum Outcome {
    Exact,
    Noted(Vec<String>),
    SilentlyWrong(String),
}

/// Both stories: in the source language, each with its own translation, or with the old one's.
fn stories([old, new]: &[Draft; 2], seed: u64) -> [Story; 2] {
    match seed % 3 {
        0 => [old, new].map(|it| it.story().unwrap()),
        1 if old.has_the_words_of(new) => {
            let language = [old.language()];
            [old, new].map(|it| it.story().unwrap().in_language("de", &language))
        }
        _ => [old, new].map(Draft::translated),
    }
}

/// What comes of each save: one at each event, and one after the reply to every other.
/// `None` if the two stories do not play alike in the first place.
fn outcomes(pair: &[Draft; 2], seed: u64, format: Format) -> Option<impl Iterator<Item = Outcome>> {
    let ([before, after], start) = (stories(pair, seed), pair[1].start());
    let transcript = |mut play: Play| Vec::from_iter((0..2 * EVENTS).map(|_| play.step()));
    let mut play = Play::new(&before, &pair[0].start(), seed);
    let unbroken = transcript(play.clone());
    if unbroken != transcript(Play::new(&after, &start, seed)) {
        return None;
    }
    let moments = (0..EVENTS).flat_map(|event| [(event, false), (event, true)]);
    let moments = moments
        .filter(move |&(event, is_reply)| !is_reply || (event as u64 + seed).is_multiple_of(2));
    Some(moments.map(move |(event, is_reply)| {
        if is_reply {
            play.reply()
        } else {
            drop(play.step())
        }
        let (mut loaded, notes) = match format {
            Format::Present => {
                play.load(&Save::from_bytes(&play.save().to_bytes()).unwrap(), &after, &start)
            }
            Format::First => {
                play.load(&Save::from_json(&in_format_1(&play.save())).unwrap(), &after, &start)
            }
        };
        // What a load has made must itself outlive a save.
        if event % 4 == 0 {
            loaded = loaded.load(&loaded.save(), &after, &start).0;
        }
        let at = format!(
            "saved {} event {event}, `{}`",
            if is_reply { "after" } else { "at" },
            unbroken[event]
        );
        if !notes.is_empty() {
            return Outcome::Noted(notes);
        } else if loaded.waiting() != play.waiting() {
            return Outcome::SilentlyWrong(format!("{at}: waits at {:?}", loaded.waiting()));
        }
        let rest = unbroken[event + 1..].iter().take(EVENTS).map(|it| (it, loaded.step()));
        match rest.enumerate().find(|(_, (wanted, found))| *wanted != found) {
            None => Outcome::Exact,
            Some((later, (wanted, found))) => {
                Outcome::SilentlyWrong(format!("{at}: {later} later, `{found}` for `{wanted}`"))
            }
        }
    }))
}

impl Outcome {
    /// A name that several modules have may move so that only a `[was]` could tell where to.
    fn fault(self, format: Format) -> Option<String> {
        let is_of_a_common_name = |note: &String| {
            Draft::COMMON_NAMES
                .iter()
                .any(|name| ['`', '"'].iter().any(|end| note.contains(&format!("{name}{end}"))))
        };
        match self {
            Self::Exact => None,
            Self::Noted(notes)
                if format == Format::First || notes.iter().all(is_of_a_common_name) =>
            {
                None
            }
            Self::Noted(notes) => Some(format!("noted {notes:?}")),
            Self::SilentlyWrong(how) => Some(how),
        }
    }
}

fn first_fault(pair: &[Draft; 2], seed: u64, format: Format) -> Option<String> {
    outcomes(pair, seed, format)?.find_map(|outcome| outcome.fault(format))
}

/// The shortest run of edits that fails, and if `shrinks`, on the smallest story.
fn explain(seed: u64, format: Format, shrinks: bool) -> String {
    let (drafts, edits) = chain(seed, format);
    let spans = (1..drafts.len()).flat_map(|len| (len..drafts.len()).map(move |to| (to - len, to)));
    for (from, to) in spans {
        let mut pair = [drafts[from].clone(), drafts[to].clone()];
        let is_changed = |pair: &[Draft; 2]| outcomes(pair, seed, format).is_none();
        let changes = is_changed(&pair);
        let fault = |pair: &[Draft; 2]| match changes {
            true => is_changed(pair).then(|| "the edits change the story".into()),
            false => first_fault(pair, seed, format),
        };
        if fault(&pair).is_none() {
            continue;
        } else if shrinks {
            pair = Draft::shrink(pair, |pair| fault(pair).is_some());
        }
        let scripts =
            if shrinks { format!("\n{}=== becomes\n{}", pair[0], pair[1]) } else { "".into() };
        return format!("seed {seed}, {:?}: {}{scripts}", &edits[from..to], fault(&pair).unwrap());
    }
    unreachable!("some run of the edits has failed")
}

#[derive(Debug, Default)]
struct Counts {
    stories: usize,
    edits: BTreeMap<Reorganisation, usize>,
    saves: usize,
    noted: usize,
    failed: Vec<u64>,
}

fn run(format: Format) -> Counts {
    let mut counts = Counts::default();
    for seed in seeds() {
        let (drafts, edits) = chain(seed, format);
        // An earlier draft may already have had a module extracted, or a former name.
        let from = Rng::with_seed(!seed).usize(..edits.len()) / 2;
        edits[from..].iter().for_each(|&edit| *counts.edits.entry(edit).or_default() += 1);
        let pair = [drafts[from].clone(), drafts[edits.len()].clone()];
        let all = Vec::from_iter(outcomes(&pair, seed, format).into_iter().flatten());
        counts.stories += 1;
        counts.saves += all.len();
        counts.noted += all.iter().filter(|it| matches!(it, Outcome::Noted(_))).count();
        if all.is_empty() || all.into_iter().any(|it| it.fault(format).is_some()) {
            println!("{}", explain(seed, format, seed == setting("CHINWAG_SEED", u64::MAX)));
            counts.failed.push(seed);
        }
    }
    println!("{} edits, {counts:?}", counts.edits.values().sum::<usize>());
    counts
}

#[test]
fn a_save_from_every_event_plays_on_exactly() {
    let counts = run(Format::Present);
    assert_eq!(counts.failed, [0; 0]);
    assert!(counts.noted * 20 < counts.saves, "too many moves are taken for ambiguous");
    assert!(counts.stories == 1 || counts.edits.len() == every_edit().len());
}

#[test]
fn a_save_of_format_1_plays_on_exactly_or_has_a_note() {
    assert_eq!(run(Format::First).failed, [0; 0]);
}

#[test]
fn a_save_of_format_1_has_no_note_in_its_own_story() {
    let is_misread = |&seed: &u64| {
        let last = chain(seed, Format::First).0.pop().unwrap();
        let pair = [last.clone(), last];
        outcomes(&pair, seed, Format::First).unwrap().any(|it| !matches!(it, Outcome::Exact))
    };
    assert_eq!(Vec::from_iter(seeds().filter(is_misread)), [0; 0]);
}

#[test]
fn the_stories_use_the_whole_language() {
    let mut features = Features::default();
    for seed in 0..STORIES {
        let (drafts, _) = chain(seed, Format::Present);
        let last = drafts.last().unwrap();
        features.add(&last.story().unwrap(), &last.to_string());
    }
    assert_eq!(features.missing_kinds(), [].into());
    assert_eq!(features.missing_prose(), [].into());
}
