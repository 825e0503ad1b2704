//! Recording scripts, and the state of the audio.

use std::collections::{BTreeSet, HashMap};
use std::fs;

use chinwag::{Cast, Event, Story, Talk, Value, World};
use serde_json::{Value as Json, json};

use crate::Folder;

const EXAMPLES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../examples");

fn stamped(files: &[(&str, &str)]) -> Folder {
    let folder = Folder::with(files);
    folder.run(0, "fmt story");
    folder
}

fn one(script: &str) -> Folder {
    stamped(&[("story/a.wag", script)])
}

fn report(folder: &Folder, args: &str) -> Json {
    folder.run(0, &format!("voice {args} --json")).json_lines().remove(0)
}

fn rows(report: &Json) -> impl Iterator<Item = &Json> {
    report["actors"].as_array().unwrap().iter().flat_map(|actor| actor["rows"].as_array().unwrap())
}

fn texts(report: &Json) -> HashMap<&str, &str> {
    rows(report).map(|it| (it["key"].as_str().unwrap(), it["text"].as_str().unwrap())).collect()
}

fn listed(folder: &Folder, args: &str) -> Vec<String> {
    let (report, field) = (report(folder, args), |it: &Json| it.as_str().unwrap().to_owned());
    rows(&report).map(|row| field(&row["key"]) + " " + &field(&row["text"])).collect()
}

fn with_examples() -> Folder {
    let folder = Folder::with(&[]);
    for entry in walkdir::WalkDir::new(EXAMPLES).into_iter().map(Result::unwrap) {
        if entry.file_type().is_file() {
            let name = entry.path().strip_prefix(EXAMPLES).unwrap().to_str().unwrap();
            folder.write(name, fs::read(entry.path()).unwrap());
        }
    }
    folder
}

#[test]
fn a_shared_line_is_a_file_for_each_speaker_and_a_reword_has_its_own() {
    let folder = stamped(&[
        ("story/t/news.wag", "param who: speaker\nwho: I am {who}. [@me]\nwho: Rain. [@sky]\n"),
        ("story/ann.wag", "use t/news(who = Ann) as n\n    reword @sky: Sun. [@sun]\n-> n\n"),
        ("story/bob.wag", "use t/news(who = Old Bob) as n\n    remove @me\n-> n\n"),
        (
            "story/cat.wag",
            "use t/news(who = Ann) as n\n* Hi. [say] [@hi]\n* No.\n: Dusk. [@dusk]\n",
        ),
    ]);
    let expected = [
        "cat/dusk Dusk.",
        "t/news/me.Ann I am Ann.",
        "ann/sun.Ann Sun.",
        "t/news/sky.Ann Rain.",
        "t/news/sky.Old_Bob Rain.",
        "cat/hi.player Hi.",
    ];
    assert_eq!(listed(&folder, "story"), expected);
    assert_eq!(report(&folder, "story")["warnings"], 0);
}

#[test]
fn only_the_select_branches_that_can_play_are_listed() {
    let folder =
        one("character Ann [#gender: female]\nenum Mood: calm, cross\nglobal mood = calm\n\
        Ann: {speaker.gender, select, female {She} other {He}} \
        {mood, select, calm {smiles} cross {frowns} other {?}}\
        {mood, select, cross {!} other {.}} [@x]\n");
    let expected =
        ["a/x.Ann.female.calm.other She smiles.", "a/x.Ann.female.cross.cross She frowns!"];
    assert_eq!(listed(&folder, "story"), expected);
}

#[test]
fn a_row_has_its_cue_and_direction() {
    let folder = one("Ann: Well? [@well]\n* Yes.\n    Ann: Good. [@good]\n    end\n* No.\n    \
        /// Under her breath.\n    Ann: Oh, <i>fine.</i> [#glum] [#face: 2] [@fine]\n");
    let report = report(&folder, "story");
    let cues = Vec::from_iter(rows(&report).map(|row| row["cue"].as_str().unwrap()));
    assert_eq!(cues, ["", "Yes.", "No."]);
    let directions = json!(["Under her breath.", "glum", "face: 2", "<i> on: fine."]);
    assert_eq!(rows(&report).last().unwrap()["directions"], directions);
}

#[test]
fn speakers_that_only_play_can_tell_are_named_or_warned_of() {
    let folder =
        one("query boss() -> speaker\nvar who: speaker = Ann\nwho: A. [@a]\nset who = Bob\n\
        npc: B. [@b]\n{boss()}: C. [@c]\n");
    assert_eq!(listed(&folder, "story"), ["a/a.Ann A.", "a/a.Bob A.", "a/b.npc B."]);
    folder.run(0, "voice story").tells(&["--npc Guard", "--speaker Guard", "a.wag:6"]);
    let named = "story --npc Ann --speaker Zed";
    let expected = ["a/a.Ann A.", "a/b.Ann B.", "a/a.Bob A.", "a/a.Zed A.", "a/c.Zed C."];
    assert_eq!(listed(&folder, named), expected);
    assert_eq!(report(&folder, named)["warnings"], 0);
}

#[test]
fn variables_and_keys_that_clash_are_warned_of() {
    let folder = one("global n = 1\nAnn: {n, plural, one {One egg} other {# eggs}}. [@eggs]\n\
        Ann: Hi. [#voice: 7]\nAnn: Bye. [#voice: 7]\nAnn: Up. [#voice: \"../up\"]\n");
    folder.run(0, "voice story").tells(&[
        "holds a variable, `{n}`",
        "`7` stands for two different texts",
        "`../up` cannot name a file",
    ]);
    assert_eq!(listed(&folder, "story")[0], "a/eggs.Ann {One egg | {n} eggs}.");
}

#[test]
fn an_unstamped_project_is_refused_and_a_foreign_file_is_not() {
    let yack = ":start\nann: SAY(101, \"Hello.\")\nann: \"Again.\"\n";
    let folder = Folder::with(&[("story/a.wag", "Ann: Hi.\n"), ("talk.yack", yack)]);
    folder.run(1, "voice story -o booth").tells(&["chinwag fmt"]);
    assert!(!folder.path("booth").exists());
    assert_eq!(listed(&folder, "talk.yack")[0], "101 Hello.");
}

#[test]
fn script_text_stays_text_and_names_stay_in_the_folder() {
    let folder = one("\"../x\": =1+1 \\<script>&amp;\n\"narrator\": A.\n: B.\nCON: C.\n");
    folder.run(0, "voice story -o booth");
    let names = fs::read_dir(folder.path("booth")).unwrap().map(|it| it.unwrap().path());
    let stems = BTreeSet::from_iter(names.map(|it| it.file_stem().unwrap().to_owned()));
    assert_eq!(Vec::from_iter(stems), ["CON_", "___x", "narrator", "narrator-4"]);
    assert!(folder.read("booth/___x.csv").contains("\"'=1+1 <script>&amp;\""));
    assert!(folder.read("booth/___x.html").contains(">=1+1 &lt;script&gt;&amp;amp;<"));
    assert!(fs::read(folder.path("booth/___x.xlsx")).unwrap().starts_with(b"PK"));
}

#[test]
fn a_recording_is_outdated_until_it_is_accepted() {
    let folder = one("Ann: One. [@a]\nAnn: Two. [@b]\n");
    folder.run(0, "voice story -o booth");
    folder.write("story/a.wag", "Ann: Uno. [@a]\nAnn: Two. [@b]\n");
    // The first script may have been recorded, so a second does not replace its text.
    folder.run(0, "voice story -o booth");
    for file in ["a/a.Ann.WAV", "a/gone.Ann.ogg", "notes.txt", ".hidden.wav"] {
        folder.write(&format!("audio/{file}"), "sound");
    }
    let outdated = [json!({"key": "a/a.Ann", "was": "One.", "now": "Uno."})];
    let expected = json!({
        "current": 0, "missing": ["a/b.Ann"], "outdated": outdated, "orphaned": ["a/gone.Ann.ogg"],
    });
    assert_eq!(report(&folder, "story --audio audio")["audio"], expected);

    folder.write("audio/a/b.Ann.ogg", "sound");
    folder.run(1, "voice story --audio audio --check");
    folder.run(1, "voice story --audio audio --accept a/c.Ann").tells(&["`a/c.Ann`"]);
    assert_eq!(report(&folder, "story --audio audio --accept a/a.Ann")["audio"]["current"], 2);
    folder.run(0, "voice story --audio audio --check");
}

#[test]
fn a_recording_is_noted_when_first_seen_in_a_manifest_that_editors_may_save() {
    let folder = one("Ann: One. [@a]\n");
    folder.write("audio/a/a.Ann.wav", "sound");
    folder.run(0, "voice story --audio audio");
    let manifest = folder.read("story/voice.jsonl");
    folder.write("story/voice.jsonl", format!("\u{feff}{}\r\n\r\n", manifest.trim_end()));
    folder.write("story/a.wag", "Ann: Uno. [@a]\n");
    assert!(folder.run(0, "voice story --audio audio").out.contains("was: One."));
    assert!(folder.run(0, "voice story --audio audio --accept-all").out.contains("1 current"));
    folder.write("story/voice.jsonl", format!("{manifest}<<<<<<< ours\n"));
    folder.run(1, "voice story --audio audio").tells(&["voice.jsonl:2", "merge"]);
}

/// Plays from every module with random choices, and checks each line against its row.
fn check_lines(story: &Story, report: &Json, dice: &mut fastrand::Rng, plays: usize) -> usize {
    let (texts, starts, mut met) =
        (texts(report), Vec::from_iter(story.modules()), BTreeSet::new());
    for _ in 0..plays {
        let mut world = World::new(story, dice.u64(..));
        let cast = Cast { npc: ["Ann", "Bob"][dice.usize(..2)], player: "Cy" };
        let mut talk = Talk::start(&world, starts[dice.usize(..starts.len())], cast).unwrap();
        for _ in 0..200 {
            match talk.next(&mut world).unwrap() {
                Event::Line(line) => {
                    let key = line.voice();
                    let row = rows(report).filter(|row| row["key"] == key);
                    let fits = |text: &str| text == line.text() || text.contains('{');
                    assert!(texts.contains_key(&*key), "no row for {key}");
                    assert!(row.into_iter().any(|it| fits(it["text"].as_str().unwrap())), "{key}");
                    met.insert(key);
                }
                Event::Menu(menu) => {
                    let open = menu.choices().enumerate().filter(|it| it.1.enabled());
                    let open = Vec::from_iter(open.map(|it| it.0));
                    talk.choose(&mut world, open[dice.usize(..open.len())]).unwrap();
                }
                Event::Query(_) => talk.answer(Value::Int(dice.i64(20..24))).unwrap(),
                Event::Command(_) => {}
                Event::End(_) => break,
            }
        }
    }
    met.len()
}

fn random_text(dice: &mut fastrand::Rng, depth: u32) -> String {
    const SUBJECTS: [(&str, &str); 8] = [
        ("speaker", "Ann"),
        ("speaker.gender", "female"),
        ("npc.gender", "male"),
        ("player", "Cy"),
        ("who", "Bob"),
        ("teller.gender", "female"),
        ("flag", "true"),
        ("mood", "cross"),
    ];
    let mut text = format!("w{}", dice.u8(..));
    for _ in 0..dice.u32(..=depth) {
        let (first, second) = (random_text(dice, depth - 1), random_text(dice, depth - 1));
        let (subject, case) = SUBJECTS[dice.usize(..SUBJECTS.len())];
        text += &match dice.u8(..6) {
            0 => format!(" {{random(1, 2), plural, one {{{first}}} other {{{second}}}}}"),
            1 => format!(" <b>{{{subject}}}</b>"),
            _ => format!(" {{{subject}, select, {case} {{{first}}} other {{{second}}}}}"),
        };
    }
    text
}

fn random_module(dice: &mut fastrand::Rng) -> String {
    const SPEAKERS: [&str; 7] =
        ["Ann", "teller", "npc", "player", "who", "{if flag then Bob else npc}", "{guest}"];
    let mut script = "param teller: speaker\nvar who: speaker = Ann\ncall talk(teller)\n\
        call talk(who)\n== talk(guest: speaker)\n"
        .to_owned();
    for id in 0..8 {
        let (speaker, text) = (SPEAKERS[dice.usize(..SPEAKERS.len())], random_text(dice, 2));
        script += &match dice.u8(..4) {
            0 if id != 1 => format!("* {text} [say] [@s{id}]\n* Pass.\n"),
            _ => format!("{speaker}: {text} [@s{id}]\n"),
        };
        let changes =
            ["who = Bob", "who = guest", "flag = not flag", "mood = cross", "who = player"];
        script += &format!("set {} [if random(0, 1) == 1]\n", changes[dice.usize(..changes.len())]);
    }
    script
}

#[test]
fn every_key_that_play_delivers_has_a_row_with_its_words() {
    let main = "character Ann [#gender: female]\ncharacter Bob [#gender: male]\ncharacter Cy\n\
        enum Mood: calm, cross\nglobal mood = calm\nglobal flag = false\n\
        use shared(teller = Ann) as a\n    after @s1\n        {a.teller}: Added.\n\
        use shared(teller = Cy) as b\n    reword @s2: {flag, select, true {Yes} other {No}}.\n    \
        remove @s3\ncall a\ncall b\n";
    for seed in 0..12 {
        let dice = &mut fastrand::Rng::with_seed(seed);
        let folder =
            stamped(&[("story/main.wag", main), ("story/shared.wag", &random_module(dice))]);
        folder.run(0, "build story -o story.wagc");
        let story = Story::from_bytes(fs::read(folder.path("story.wagc")).unwrap()).unwrap();
        let report = report(&folder, "story --npc Ann --npc Bob --player Cy");
        assert!(check_lines(&story, &report, dice, 20) > 8, "seed {seed}");
    }
}

#[test]
fn the_example_with_its_mod_has_a_row_for_every_line() {
    let folder = with_examples();
    let report = report(&folder, "ferry --mod ferry-mods/goose");
    let texts = texts(&report);
    for speaker in ["Maud", "Crake", "Tib"] {
        assert!(texts[&*format!("goose/goose/zh84tql0.{speaker}")].starts_with("Don't look"));
    }
    folder.run(0, "build ferry -o ferry.wagc");
    let story = Story::from_bytes(fs::read(folder.path("ferry.wagc")).unwrap()).unwrap();
    assert!(check_lines(&story, &report, &mut fastrand::Rng::with_seed(1), 400) > 30);
}

#[test]
fn the_example_plays_in_each_translation_with_the_keys_that_are_listed() {
    let folder = with_examples();
    let checked = folder.run(0, "check ferry --mod ferry-mods/goose --json").json_lines();
    assert_eq!(checked[0]["warnings"], 0);
    for (language, case, words, price) in
        [("de", "Tib", "Der von der Schleuse.", "2 Pence"), ("ar", "female", "شاهدة", "بنسان")]
    {
        let args = format!("ferry --mod ferry-mods/goose --lang {language}");
        let (start, next) = (json!({"do": "start", "at": "tib"}), json!({"do": "next"}));
        let choose = |index| json!({"do": "choose", "index": index});
        let requests = [start, next.clone(), choose(2), next.clone(), choose(0), next, choose(1)];
        let replies = folder.host(&args, &requests);
        assert_eq!(replies[2]["voice"], format!("topics/rumours/alder.Tib.{case}"));
        assert!(replies[2]["text"].as_str().unwrap().contains(words), "{}", replies[2]);
        assert!(replies[6]["text"].as_str().unwrap().contains(price), "{}", replies[6]);

        let report = report(&folder, &args);
        let texts = texts(&report);
        assert_eq!(texts[replies[2]["voice"].as_str().unwrap()], replies[2]["text"]);
        assert!(texts.contains_key("topics/rumours/alder.Crake.other"));
        assert!(!texts["goose/goose/p1wc0kkb"].contains("looked"));
    }
}
