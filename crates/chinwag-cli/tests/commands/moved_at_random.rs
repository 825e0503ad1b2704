//! Translations and recordings of random stories, through chains of reorganisations.

use std::collections::{BTreeMap, BTreeSet};

use chinwag::{Language, Story};
use chinwag_drafts::{Draft, Play, Reorganisation, Rng};

use crate::Folder;

/// Saves the scripts as a writer would who has never seen a `[#recorded_in]`.
fn save(folder: &Folder, before: Option<&Draft>, draft: &Draft) {
    for (name, _) in before.iter().flat_map(|it| it.files()) {
        std::fs::remove_file(folder.path(&format!("g/{name}.wag"))).unwrap();
    }
    draft.files().iter().for_each(|(name, text)| folder.write(&format!("g/{name}.wag"), text));
    let told = folder.run(0, "fmt g").told;
    assert!(told.is_empty(), "{told}");
    folder.run(0, "fmt g --check");
}

fn voice_keys(folder: &Folder) -> BTreeSet<String> {
    let report = folder.run(0, "voice g --json").json_lines().remove(0);
    let actors = report["actors"].as_array().unwrap().iter();
    let rows = actors.flat_map(|it| it["rows"].as_array().unwrap());
    rows.map(|row| row["key"].as_str().unwrap().to_owned()).collect()
}

/// Translates each text as `word`, its source and its id.
fn translated(po: &str, word: &str) -> String {
    let (mut out, mut id, mut source) = (String::new(), None, "");
    for row in po.lines() {
        if let Some(key) = row.strip_prefix("msgctxt ") {
            id = key.trim_matches('"').split_once('@').map(|it| it.1);
        }
        source = row.strip_prefix("msgid ").map_or(source, |it| it.trim_matches('"'));
        out += &match id.filter(|_| row.starts_with("msgstr ")) {
            Some(id) => format!("msgstr \"{word} {source} {id}\"\n"),
            None => format!("{row}\n"),
        };
    }
    out
}

/// The events of one way through a build, in the language file of another.
fn played(folder: &Folder, draft: &Draft, story: &str, language: &str) -> Vec<String> {
    let read = |name: String| std::fs::read(folder.path(&name)).unwrap();
    let story = Story::from_bytes(read(format!("{story}.wagc"))).unwrap();
    let language = Language::from_bytes(read(format!("{language}.de.wagl"))).unwrap();
    let mut play = Play::new(&story.in_language("de", &[language]), &draft.start(), 1);
    (0..150).map(|_| play.step()).collect()
}

#[test]
fn translations_and_recordings_outlast_any_chain_of_moves() {
    let effort: u64 = std::env::var("CHINWAG_EFFORT").map_or(1, |it| it.parse().unwrap());
    let (mut edits, mut pinned) = (BTreeMap::<_, usize>::new(), 0);
    // The one edit that is left out puts other names in the texts.
    let mut kinds = Reorganisation::ALL
        .into_iter()
        .cycle()
        .filter(|it| *it != Reorganisation::ExtractWithParameter);
    for seed in 0..6 * effort {
        let (folder, mut draft) = (Folder::with(&[]), Draft::random(seed));
        save(&folder, None, &draft);
        let keys = voice_keys(&folder);
        keys.iter().for_each(|key| folder.write(&format!("a/{key}.wav"), key));
        folder.run(0, "voice g --audio a --accept-all");
        folder.run(0, "loc export g --lang de");
        folder.write("g/locales/de.po", translated(&folder.read("g/locales/de.po"), "Ja"));
        folder.run(0, "loc export g --lang de -o sent.po");
        folder.run(0, "build g -o old.wagc");
        let expected = played(&folder, &draft, "old", "old");
        assert!(expected.iter().any(|event| event.contains(": Ja ")));

        let mut rng = Rng::with_seed(seed);
        for edit in kinds.by_ref().take(6) {
            let before = draft.clone();
            if draft.reorganise(edit, &mut rng) {
                *edits.entry(edit).or_default() += 1;
                save(&folder, Some(&before), &draft);
                assert_eq!(voice_keys(&folder), keys, "seed {seed}, {edit:?}\n{draft}");
                if rng.bool() {
                    folder.run(0, "loc export g --lang de");
                }
            }
        }
        let scripts = draft.files().into_iter().map(|it| folder.read(&format!("g/{}.wag", it.0)));
        pinned += scripts.filter(|it| it.contains("[#recorded_in")).count();
        folder.run(0, "voice g --audio a --check");
        folder.run(0, "build g -o new.wagc");
        assert_eq!(played(&folder, &draft, "new", "old"), expected, "seed {seed}\n{draft}");
        assert_eq!(played(&folder, &draft, "new", "new"), expected, "seed {seed}\n{draft}");

        folder.write("sent.po", translated(&folder.read("sent.po"), "Nein"));
        folder.run(0, "loc import g sent.po --lang de");
        folder.run(0, "build g -o new.wagc");
        let corrected = Vec::from_iter(expected.iter().map(|it| it.replace("Ja ", "Nein ")));
        assert_eq!(played(&folder, &draft, "new", "new"), corrected, "seed {seed}\n{draft}");
    }
    println!("{} edits, {pinned} scripts pinned: {edits:?}", edits.values().sum::<usize>());
    assert!(edits.len() > 10 && pinned > 0);
}
