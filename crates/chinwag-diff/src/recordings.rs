//! The recordings that the new story no longer asks for, though it has their words.

use std::collections::BTreeMap;

use chinwag::Story;
use chinwag::view::At;
use chinwag::view::forms::composed;
use chinwag_voice::{Casting, Manifest, Take, split_key};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::loss::{Kind, Loss};
use crate::speakers::Speakers;
use crate::texts::{Texts, old_id_advice, quoted_text, says_the_same};

/// A story's takes, by the module and line at which their words are written.
struct Takes(FxHashMap<(String, u32), Vec<Take>>);

impl Takes {
    fn of(story: &Story) -> Self {
        let mut takes = FxHashMap::<_, Vec<Take>>::default();
        // Somebody, so that a line whose speaker only the game knows has a take.
        let casting = Casting { speakers: vec!["speaker".into()], ..Casting::default() };
        for mut take in chinwag_voice::plan(story, &casting, &|_, _| None).takes {
            take.key = composed(&take.key).into_owned();
            takes.entry((take.location.module.clone(), take.location.line)).or_default().push(take);
        }
        Self(takes)
    }

    fn at(&self, text: At) -> &[Take] {
        let location = text.location();
        self.0.get(&(location.module, location.line)).map_or(&[], Vec::as_slice)
    }
}

/// What an update means for the actors.
pub struct Recordings {
    /// One for each line whose recordings are left under keys that nothing asks for.
    pub losses: Vec<Loss>,
    /// How many takes of added or reworded lines have yet to be recorded, and their words.
    pub to_record: (usize, usize),
}

impl Recordings {
    /// `manifests` are the project's, each with the new story in its language.
    pub fn of(texts: &Texts, old: &Story, new: &Story, manifests: &[(Story, Manifest)]) -> Self {
        let translated =
            manifests.iter().map(|it| it.0.language().map(|tag| (tag, Takes::of(&it.0))));
        let translated = Vec::from_iter(translated);
        let manifests = Vec::from_iter(manifests.iter().map(|it| &it.1));
        let (before, after) = (Takes::of(old), Takes::of(new));
        let wanted = FxHashSet::from_iter(after.0.values().flatten().map(|it| &*it.key));
        let stems = FxHashSet::from_iter(wanted.iter().map(|key| split_key(key).0));
        // The game may name speakers that no take has, so a line's folder and id are enough.
        let recorded = manifests.iter().flat_map(|it| it.recorded_keys());
        let recorded = FxHashSet::from_iter(recorded.flat_map(|key| [key, split_key(key).0]));
        let outgrown = after.0.values().flatten().filter_map(|it| it.key_without_phrases.as_ref());
        let outgrown = FxHashSet::from_iter(outgrown.map(|key| composed(key)));
        let speakers = Speakers::of(&texts.old, &texts.new);
        let rekeyed = |old: At, new: At, is_respoken: bool, is_renumbered: bool| {
            let is_astray = |take: &&Take| match split_key(&take.key).0 {
                stem if !stems.contains(stem) => recorded.contains(stem),
                _ => {
                    recorded.contains(&*take.key)
                        && !wanted.contains(&*take.key)
                        && (is_renamed(take, new)
                            || outgrown.contains(&*take.key) && !is_renumbered
                            || is_respoken)
                }
            };
            let was =
                &before.at(old).iter().find(is_astray).filter(|_| says_the_same(old, new))?.key;
            let now = &after.at(new).iter().find(|it| !recorded.contains(&*it.key))?.key;
            let message = format!(
                "{} loses its recording `{was}`, since the game now asks for `{now}`",
                quoted_text(new)
            );
            Some(
                Loss::new(Kind::Recording, message, advice(old, new, was, now))
                    .between(Some(old), Some(new)),
            )
        };
        let mut losses = Vec::new();
        for (at, &old) in texts.old.iter().enumerate() {
            let Some(heir) = texts.heirs[at].or(texts.twins.get(&at).copied()) else { continue };
            let new = texts.new[heir];
            let renamed = speakers.renamed(old, new);
            let first = losses.len();
            let today = |name: &str| {
                let undeclared = renamed.filter(|it| it.0 == name).map(|it| it.1);
                new.story.renamed_character(name).or(undeclared).unwrap_or(name).to_owned()
            };
            for (manifest, translated) in manifests.iter().zip(&translated) {
                let takes = translated.as_ref().map_or(&after, |it| &it.1).at(new);
                let found =
                    renumbered(before.at(old), takes, &today, manifest, translated.is_some());
                let Some((was, now)) = found else { continue };
                let tag = translated.as_ref().map(|it| format!(" ({})", it.0)).unwrap_or_default();
                let message = format!(
                    "{} loses its recording `{was}`{tag}, since the game now asks for those words as `{now}`",
                    quoted_text(new)
                );
                let option = translated.as_ref().map(|it| format!(" --lang {}", it.0));
                let help = format!(
                    "keep each branch in its place and add new ones last, or rename the files \
                     and run `chinwag voice{} --audio`",
                    option.unwrap_or_default()
                );
                losses
                    .push(Loss::new(Kind::Recording, message, help).between(Some(old), Some(new)));
            }
            if let Some(loss) = rekeyed(old, new, renamed.is_some(), losses.len() > first) {
                losses.splice(first.., [loss]);
            }
        }
        // A line's words also change with a phrase or shown name in it, and with its items.
        let retold = texts.unchanged().flat_map(|(old, new)| {
            // A piece has another speaker when the line before it has.
            let what =
                move |it: &Take| (it.speaker.clone().filter(|_| new.continues()), it.text.clone());
            let said = FxHashSet::from_iter(before.at(old).iter().map(what));
            after.at(new).iter().filter(move |take| !said.contains(&what(take)))
        });
        let fresh = texts.fresh().flat_map(|text| after.at(text)).chain(retold);
        let lacking = fresh
            .filter(|take| !manifests.iter().any(|it| it.has_recording(&take.key, &take.text)));
        let count = |sum: (usize, usize), take: &Take| (sum.0 + 1, sum.1 + take.words());
        Self { losses, to_record: lacking.fold((0, 0), count) }
    }
}

/// The old key and the new of a recorded wording that has kept its line and speaker, but is now
/// reached by other branches. The old key comes from the manifest, since `move` and `rename` change
/// keys there, and an old build holds no translations. `today` gives a speaker's present name.
fn renumbered<'t>(
    old: &[Take],
    new: &'t [Take],
    today: &dyn Fn(&str) -> String,
    manifest: &'t Manifest,
    is_translated: bool,
) -> Option<(&'t str, &'t str)> {
    let (current, lacking): (Vec<_>, Vec<_>) =
        new.iter().partition(|it| manifest.has_recording(&it.key, &it.text));
    let current = FxHashSet::from_iter(current.iter().map(|it| &*it.key));
    let speaker = |it: &Take| it.speaker.as_deref().map(today);
    let mut parts = Vec::from_iter(old.iter().map(|it| (speaker(it), it.part())));
    let speakers = FxHashSet::from_iter(parts.iter().map(|it| it.0.clone()));
    parts.extend(new.iter().map(|it| (it.speaker.clone(), it.part())));
    parts.sort();
    parts.dedup();
    // The narrator comes first, and the keys that have a speaker are then taken from them.
    let mut astray = BTreeMap::new();
    for (speaker, part) in &parts {
        let rows = manifest.recordings_under(part).into_iter().filter(|it| !current.contains(it.0));
        astray.extend(rows.map(|row| (row, speaker)));
    }
    let astray = astray.into_iter().filter(|it| speakers.contains(it.1));
    let astray = FxHashMap::from_iter(astray.map(|((key, text), speaker)| ((speaker, text), key)));
    let said = FxHashSet::from_iter(old.iter().map(|it| &*it.text));
    let kept = FxHashSet::from_iter(old.iter().map(|it| (&it.key, &it.text)));
    let has_shifted = |it: &Take| said.contains(&*it.text) && !kept.contains(&(&it.key, &it.text));
    let mut shifted = lacking.into_iter().filter(|it| is_translated || has_shifted(it));
    shifted.find_map(|it| Some((*astray.get(&(&it.speaker, &*it.text))?, &*it.key)))
}

/// Whether a take's speaker has only been given another name.
fn is_renamed(take: &Take, new: At) -> bool {
    take.speaker.as_ref().is_some_and(|speaker| new.story.renamed_character(speaker).is_some())
}

fn advice(old: At, new: At, was: &str, now: &str) -> String {
    let folder = |key| split_key(key).0.rsplit_once('/').map(|it| it.0);
    match (folder(was), folder(now)) {
        _ if old.id() != new.id() => {
            match new.story.find_moved_statement(old.instance().module_name(), old.id()) {
                Some(_) => "run `chinwag fmt`, which gives the row the key that it had".into(),
                None => old_id_advice(old, new),
            }
        }
        (Some(was), Some(now)) if was != now => {
            format!(
                "put `[#recorded_in: \"{was}\"]` on the row, its section or its module, as `chinwag fmt` does"
            )
        }
        _ if now.matches('.').count() > was.matches('.').count() => {
            "`chinwag voice --audio DIR` lists the files to rename or record".into()
        }
        _ => format!("rename the file to `{now}`, and run `chinwag voice --audio`"),
    }
}
