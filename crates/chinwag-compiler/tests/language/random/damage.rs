//! Damaged saves, compiled files and scripts.

use std::cell::Cell;

use chinwag::{Cast, Error, Event, Language, Save, Story, Talk, World};
use chinwag_compiler::{Compiler, Entry};
use fastrand::Rng;
use serde_json::{Value as Json, json};

use super::script::{Script, Shape};
use super::{for_seeds, logic_left_out, prose_left_out, step};
use crate::harness::{Game, Mode, Project, show};

const HEADER_LEN: usize = 20;

const SAMPLE: &str = r#"
    [#zone: inn] [was tavern]
    enum Mood: calm "at ease", angry
    global moods = set(angry)
    var trail = list(1, 2) per talk
    global let steps(k: int) -> int = if k <= 0 then 0 else 1 + steps(k - 1)
    global phrase coins(k: int): {k, plural, one {a coin} other {# coins}}
    character Ann "Ann Lée" [#gender: female]
    global mood = calm [#grammar]
    global gold = 1.5 per player
    var trust = 0 per npc [was faith]
    var any_value: any = "é" per talk
    let rich = gold * 2 > 1
    let twice(k: int) = k * 2
    phrase rope: {trust} {cycle {ropes} {cords}}
    extern Bank.open: bool = false
    query has(item: text) -> bool = true
    command buy(item: text, args: any...) -> bool
    use topic(teller = Ann) as gossip
        reword @mine: {shuffle {Cursed} {Damned}}, <b>{gossip.teller}</b>.
        reword @deep+ and dark.
        after @mine
            set trust of Ann += 1
        guard @ask [if rich]
        extend start
            * More. -> hub(2)
        replace @road
            : Closed.
        reword @ware(m: Mood, cost: int): Get {m} for {cost}. [#cost: {cost}]
        after @roll(roll: int, k: int)
            set roll += k
    on end
        Ann: Bye, {speaker.gender, select, female {lass} other {you}}. [once per npc]
    pool barks
    == start
    pick specific
        pick random from barks [cooldown 1]
        pick cycle from barks [if rich and trust < 3]
    pick random
        pick first from barks [weight 2]
        pick sequence from barks
        pick shuffle from barks
        pick best from barks
        pick rarest from barks
        pick specific from barks
    set any_value = rope
    temp got = call gossip.worth(twice(count(trail)))
    : {coins(steps(i))} {moods + max(mood, calm), list, and} {got}. [for i in range(1, 2)] [once] [#i: {i}]
        set trail = list(at(trail, 0), last(trail), i) - first(trail)
    set moods = common(moods + random(all(Mood)), set(mood, angry)) [if not (mood in moods) or trail == list(1)]
    call hub(random(1, 3))
    + or so {if rich {{sequence {<i>they</i>} {} {{random {I} {{has("we")}}}}}} else {you}} say.
    -> hub(0) [if trust > 9]
    -> start
    == dry [in barks] [weight 2]
    * Dry?
    == hub(n: int) [priority 1]
    + and then [runs on]
    pick shuffle
        Ann (low): <wave speed=2>é{n, plural, one {# coin} other {# coins}}</wave> [#sad]
        : {max(n, 2), number} {rope + coins(n)} {mood} {any_value} {visits(hub)} [if Bank.open or has(rope)]
    menu [say]
    offer gossip
    offer from barks
    offer gossip.stall(n)
    * Buy {rope}. [runs on] [needs not seen(@a_long_identifier) or rich]
        set any_value = do buy("ale", n, mood) [@a_long_identifier]
    * Leave{if rich { rich}}. [once shown per talk]
        end glad
    --- file cries
    == wet [in barks] [cooldown 2] [if mood == calm]
    * Wet?
    --- file topic
    param teller: speaker
    * Mine? [@ask]
        teller: Flooded. [@mine]
        + and deep. [@deep]
        teller: Wolves. [runs on tight] [@road]
    == stall(cost: int)
    * {cycle {Buy} {Take {cost, plural, one {it} other {#}}}} {m}. [for m in all(Mood)] [once] [@ware]
        : {m} it is.
    + at last.
    == worth(k: int) -> int
    temp roll = random(1, 6) [@roll]
    : Rolled {roll}.
    return roll
"#;

/// A game of the sample, a random way in.
fn under_way(story: &Story, dice: &mut Rng) -> Game {
    let mut game = Game::started(story, dice.u64(..), Mode::Plainly);
    (0..dice.u8(..30)).for_each(|_| drop(step(&mut game, dice)));
    game
}

fn damage(bytes: &mut [u8], dice: &mut Rng) {
    for _ in 0..dice.u8(1..4) {
        let at = dice.usize(..bytes.len());
        match dice.u8(..5) {
            0 => bytes[at] ^= 1 << dice.u8(..8),
            1 => bytes[at] = dice.u8(..),
            2 => bytes[at] = dice.u8(..12),
            3 => bytes[at] = bytes[at].wrapping_add(dice.choice([1, 255]).unwrap()),
            _ => bytes[at..].iter_mut().take(4).for_each(|byte| *byte = 255),
        }
    }
}

/// Damage that the checksum cannot show.
fn forged(file: &[u8], dice: &mut Rng) -> Vec<u8> {
    let mut file = file.to_vec();
    let (header, contents) = file.split_at_mut(HEADER_LEN);
    damage(contents, dice);
    header[HEADER_LEN - 4..].copy_from_slice(&crc32fast::hash(contents).to_le_bytes());
    file
}

/// Runs `forge` for many seeds. A test of damage proves nothing if the damage stops at the door, so
/// at least this share of the runs must load what was forged, and show a line from it.
#[track_caller]
fn enough_play(count: u64, percent: u64, forge: impl Fn(&mut Rng) -> Option<bool>) {
    let (runs, played) = (Cell::new(0), Cell::new(0));
    for_seeds(count, |dice| {
        runs.set(runs.get() + 1);
        played.set(played.get() + u64::from(forge(dice) == Some(true)));
    });
    let (runs, played) = (runs.get(), played.get());
    println!("{played} of {runs} forged files played");
    assert!(played * 100 >= runs * percent, "only {played} of {runs} forged files played");
}

/// Uses a world in every way, and tells whether a line was shown. Anything may be refused.
fn exercise(mut world: World, talks: Vec<(String, Talk)>, dice: &mut Rng) -> bool {
    let mut has_spoken = false;
    world.set_budget(200);
    let fresh = Talk::start(&world, "main", Cast::default())
        .or_else(|_| Talk::start(&world, "", Cast::default()));
    for mut talk in talks.into_iter().map(|talk| talk.1).chain(fresh) {
        for count in 0..20 {
            if let Some(Event::Line(line)) = talk.waiting().inspect(|&event| drop(show(event))) {
                drop((line.voice(), line.location()));
                has_spoken = true;
            }
            _ = talk.answer(dice.bool());
            _ = talk.choose(&mut world, dice.usize(..3));
            _ = talk.next(&mut world).map(show);
            if count % 8 == 7 {
                let story = world.story().clone();
                world.reload(&story, [&mut talk]).unwrap();
            }
        }
        drop((talk.variables(&world), talk.location()));
        let save = Save::new(&world, [("", &talk)]).unwrap();
        Save::from_bytes(&save.to_bytes()).unwrap();
        save.to_json();
    }
    has_spoken
}

#[test]
fn the_sample_uses_all_the_logic_and_prose_of_the_language() {
    assert_eq!(logic_left_out([Project::of(SAMPLE).story()]), [""; 0]);
    assert_eq!(prose_left_out([Project::of(SAMPLE).story()]), [""; 0]);
}

#[test]
fn a_cut_or_damaged_file_is_an_error() {
    let story = Project::of(SAMPLE).story();
    let game = under_way(&story, &mut Rng::with_seed(1));
    type Reader = fn(&[u8]) -> Result<(), Error>;
    let files: [(_, Reader); 3] = [
        (game.save().to_bytes(), |bytes| Save::from_bytes(bytes).map(drop)),
        (story.to_bytes(), |bytes| Story::from_bytes(bytes.to_vec()).map(drop)),
        (story.game().to_bytes(), |bytes| Story::from_bytes(bytes.to_vec()).map(drop)),
    ];
    for (file, read) in files {
        assert!((0..file.len()).all(|len| matches!(read(&file[..len]), Err(Error::Damaged(_)))));
        assert!(read(&[&file[..], b"\n"].concat()).is_err());
        for_seeds(500, |dice| {
            let mut damaged = file.clone();
            damage(&mut damaged, dice);
            assert_eq!(read(&damaged).is_ok(), damaged == file);
        });
    }
}

#[test]
fn cut_or_damaged_json_is_an_error_unless_it_still_says_the_same() {
    let json = under_way(&Project::of(SAMPLE).story(), &mut Rng::with_seed(1)).save().to_json();
    let mut cuts = json.trim_end().char_indices().map(|(len, _)| &json[..len]);
    assert!(cuts.all(|cut| Save::from_json(cut).is_err()));
    for_seeds(1000, |dice| {
        let mut damaged = json.clone().into_bytes();
        damage(&mut damaged, dice);
        if let Ok(save) = Save::from_json(&String::from_utf8_lossy(&damaged)) {
            assert_eq!(save.to_json(), json);
        }
    });
}

#[test]
fn a_forged_compiled_file_never_panics() {
    let story = Project::of(SAMPLE).story();
    let save = under_way(&story, &mut Rng::with_seed(1)).save().to_bytes();
    let files = [story.to_bytes(), story.game().to_bytes()];
    enough_play(600, 60, |dice| {
        let forged = Story::from_bytes(forged(&files[dice.usize(..2)], dice)).ok()?;
        drop(Story::link(&forged.game(), &[]));
        let loaded = Save::from_bytes(&save).unwrap().load(&forged);
        Some(exercise(loaded.world, loaded.talks, dice))
    });
}

#[test]
fn a_forged_file_of_format_1_never_panics() {
    let game = &include_bytes!("../../released/0.1/game.wagc")[..];
    let save = &include_bytes!("../../released/0.1/saves/menu.wags")[..];
    let language = &include_bytes!("../../released/0.1/game.de.wagl")[..];
    for damaged in [game, save, language] {
        enough_play(200, 30, |dice| {
            let [game, save, language] = [game, save, language]
                .map(|file| if file == damaged { forged(file, dice) } else { file.to_vec() });
            let languages = [Language::from_bytes(language).ok()?];
            let story = Story::from_bytes(game).ok()?.in_language("de", &languages);
            let loaded = Save::from_bytes(&save).ok()?.load(&story);
            Some(exercise(loaded.world, loaded.talks, dice))
        });
    }
}

#[test]
fn a_file_from_a_later_revision_or_format_is_refused() {
    let file = Project::of(SAMPLE).story().to_bytes();
    for (version, spelled) in [([2, 0, 1, 0], "format 2.1,"), ([3, 0, 0, 0], "format 3,")] {
        let later = [&file[..4], &version, &file[8..]].concat();
        let message = Story::from_bytes(later).unwrap_err().to_string();
        assert!(message.contains(spelled) && message.contains("newer release"), "{message}");
    }
}

#[test]
fn a_cut_or_forged_language_file_never_panics() {
    let mut compiler = Compiler::default();
    let story = Project::of(SAMPLE).formatted().build_with(&mut compiler).story.unwrap();
    let entries = compiler.texts(None).into_iter().map(|it| Entry {
        text: format!("ü{}", it.source),
        key: it.key,
        source: it.source,
        place: None,
    });
    let (file, mistakes) = compiler.translate(None, "de", &Vec::from_iter(entries));
    assert!(mistakes.is_empty(), "{mistakes:?}");
    let cut = |len| Language::from_bytes(file[..len].to_vec());
    assert!((0..file.len()).all(|len| matches!(cut(len), Err(Error::Damaged(_)))));
    let whole = story.in_language("de", &[cut(file.len()).unwrap()]);
    let mut world = World::new(&whole, 0);
    let mut talk = Talk::start(&world, "main", Cast::default()).unwrap();
    let first = show(talk.next_with(&mut world, |_| Some(true.into())).unwrap());
    assert!(first.contains('ü'), "{first}");
    enough_play(600, 40, |dice| {
        let story = story.in_language("de", &[Language::from_bytes(forged(&file, dice)).ok()?]);
        Some(exercise(World::new(&story, dice.u64(..)), Vec::new(), dice))
    });
}

/// Puts an odd value, or a copy of another, somewhere in a JSON document.
fn meddle(json: &mut Json, dice: &mut Rng) {
    fn paths(json: &Json, path: String, all: &mut Vec<String>) {
        let fields = json.as_object().into_iter().flatten().map(|(key, it)| (key.clone(), it));
        let items =
            (0..).map(|index: u32| index.to_string()).zip(json.as_array().into_iter().flatten());
        fields.chain(items).for_each(|(key, inner)| paths(inner, format!("{path}/{key}"), all));
        all.push(path);
    }
    let mut all = Vec::new();
    paths(json, String::new(), &mut all);
    let mut donors = all.iter().filter_map(|path| json.pointer(path));
    let path = dice.choice(&all).unwrap();
    let phases =
        "start test item run line menu echo block command awaiting answered after return ended";
    let value = match json.pointer(path).unwrap() {
        _ if path.ends_with("phase") => json!(dice.choice(phases.split(' ').collect::<Vec<_>>())),
        Json::Number(_) => {
            dice.choice([json!(0), json!(1), json!(u32::MAX), json!(i64::MAX), json!(-1)]).unwrap()
        }
        Json::String(_) => {
            json!(dice.choice(donors.filter(|it| it.is_string()).collect::<Vec<_>>()))
        }
        Json::Array(items) if dice.bool() => json!([&items[..], &items[..]].concat()),
        Json::Array(items) => json!(items.iter().filter(|_| dice.bool()).collect::<Vec<_>>()),
        _ => json!(donors.nth(dice.usize(..all.len()))),
    };
    *json.pointer_mut(path).unwrap() = value;
}

#[test]
fn a_forged_save_never_panics() {
    let story = Project::of(SAMPLE).story();
    let play = |save: Save, dice: &mut Rng| {
        let loaded = save.load(&story);
        exercise(loaded.world, loaded.talks, dice)
    };
    enough_play(250, 20, |dice| {
        let bytes = forged(&under_way(&story, dice).save().to_bytes(), dice);
        Some(play(Save::from_bytes(&bytes).ok()?, dice))
    });
    enough_play(250, 30, |dice| {
        let mut json: Json =
            serde_json::from_str(&under_way(&story, dice).save().to_json()).unwrap();
        json.as_object_mut().unwrap().remove("checksum");
        (0..dice.u8(1..5)).for_each(|_| meddle(&mut json, dice));
        Some(play(Save::from_json(&json.to_string()).ok()?, dice))
    });
}

#[test]
fn a_mangled_script_gives_a_story_or_an_error_with_a_place() {
    let sample = Project::of(SAMPLE);
    for_seeds(1000, |dice| {
        let module = if dice.u8(..6) == 0 { "topic" } else { "main" };
        let text = match dice.u8(..8) {
            0 => Script::random(dice, Shape::Tangled).to_string(),
            _ => sample.text(module).to_owned(),
        };
        let breaks: &[char] =
            if dice.bool() { &['\n'] } else { &[' ', '\n', '(', ')', '{', '[', ']'] };
        let mut pieces: Vec<&str> = text.split_inclusive(breaks).collect();
        for _ in 0..dice.u8(1..4) {
            let (at, other) = (dice.usize(..pieces.len()), dice.usize(..pieces.len()));
            match dice.u8(..5) {
                0 => drop(pieces.remove(at)),
                1 => pieces.swap(at, other),
                2 => pieces.insert(at, pieces[other]),
                3 => pieces[at] = pieces[other],
                _ => pieces.insert(
                    at,
                    dice.choice(["    ", "\n", "\"", "}", "@", ".", "é", "-"]).unwrap(),
                ),
            }
        }
        let mut project = sample.clone();
        project.change(&format!("file {module}"), pieces.concat());
        let build = project.build();
        assert!(build.diagnostics.iter().all(|it| it.place.is_some()), "{:?}", build.diagnostics);
        match build.story {
            Some(story) => _ = exercise(World::new(&story, 0), Vec::new(), dice),
            None => assert!(build.diagnostics.iter().any(|it| it.to_string().contains("error"))),
        }
    });
}
