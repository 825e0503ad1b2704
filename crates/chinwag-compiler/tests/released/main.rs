//! Files that earlier releases wrote, and that every later one must open.
//!
//! Nothing under a release's folder is ever made again or edited: a failure here means that players'
//! saves or games would break. The scripts are kept unstamped, and were stamped only for the build,
//! so compiling them afresh also holds derived ids to what they were.

#[path = "../language/harness/show.rs"]
mod show;

mod reorganised;

use std::path::Path;

use chinwag::{Cast, Event, Language, Mod, Package, Save, Session, Story};
use chinwag_compiler::{Compiler, Input, Settings, Source};

const TALK: &str = "door";
/// Each save, and the row of `modded.txt` that it was waiting at, counted from 1.
const SAVES: [(&str, usize); 6] =
    [("call", 17), ("menu", 32), ("command", 34), ("line", 45), ("query", 58), ("ending", 74)];

fn bytes(name: &str) -> Vec<u8> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/released/0.1");
    std::fs::read(folder.join(name)).unwrap_or_else(|cause| panic!("{name}: {cause}"))
}

fn text(name: &str) -> String {
    String::from_utf8(bytes(name)).unwrap()
}

fn rows(name: &str) -> Vec<String> {
    text(name).lines().map(str::to_owned).collect()
}

fn package(name: &str) -> Package {
    Package::from_bytes(bytes(name)).unwrap()
}

fn loose_modules() -> Package {
    let mut game = package("modules/lighthouse.wagc");
    game.merge(package("modules/topics/directions.wagc"));
    game
}

fn scripts(folder: &str, modules: &[&str], start: Option<&str>) -> Input {
    let source = |module: &&str| Source::new(module, text(&format!("{folder}/{module}.wag")));
    let settings = Settings { start: start.map(str::to_owned), ..Settings::default() };
    Input::Sources(modules.iter().map(source).collect(), settings)
}

/// The game and its mod as they were shipped, and as today's compiler makes them.
fn games_and_mods() -> (Vec<Package>, Vec<Mod>) {
    let game = scripts("game", &["lighthouse", "topics/directions"], Some("lighthouse"));
    let lamps = scripts("lamps", &["lamps"], None);
    let mut afresh = Compiler::default().build(game, vec![("lamps".into(), lamps)]);
    assert!(afresh.story.is_some(), "{:?}", afresh.diagnostics);
    afresh.mods.push(Mod { name: "lamps".into(), package: package("lamps.wagc") });
    (vec![package("game.wagc"), loose_modules(), afresh.game], afresh.mods)
}

fn plain_stories() -> Vec<Story> {
    let linked = games_and_mods().0.into_iter().map(|game| Story::link(&game, &[]).unwrap());
    linked.chain([Story::from_bytes(bytes("game.wagc")).unwrap()]).collect()
}

fn modded_stories() -> Vec<Story> {
    let (games, mods) = games_and_mods();
    let pairs = games.iter().flat_map(|game| mods.chunks(1).map(move |lamps| (game, lamps)));
    pairs.map(|(game, lamps)| Story::link(game, lamps).unwrap()).collect()
}

fn started(story: &Story) -> Session {
    let mut session = Session::new(story, 2);
    session.start(TALK, "", Cast { npc: "Edda", player: "Robin" }).unwrap();
    session.next(TALK).unwrap();
    session
}

/// Shows the waiting event, and unless it is the end, goes on to the next.
fn step(session: &mut Session) -> String {
    let event = session.delivered(TALK).unwrap();
    let mut row = show::show(event);
    match event {
        Event::Line(line) => row += &format!("  ({})", line.voice()),
        Event::Menu(menu) => {
            let first = menu.choices().position(|choice| choice.enabled()).unwrap();
            session.choose(TALK, first).unwrap();
        }
        Event::Command(call) | Event::Query(call) => {
            if let Some(answer) = call.stand_in().map(|it| it.into_owned()) {
                session.answer(TALK, answer).unwrap();
            }
        }
        Event::End(_) => return row,
    }
    session.next(TALK).unwrap();
    row
}

#[track_caller]
fn plays_on(mut session: Session, transcript: &[String]) {
    assert_eq!(transcript.last().unwrap(), "end parted");
    transcript.iter().for_each(|row| assert_eq!(&step(&mut session), row));
}

#[test]
fn the_game_plays() {
    plain_stories().iter().for_each(|story| plays_on(started(story), &rows("plain.txt")));
}

#[test]
fn the_mod_fits_the_game() {
    for story in modded_stories() {
        assert!(story.issues().is_empty(), "{:?}", story.issues());
        plays_on(started(&story), &rows("modded.txt"));
    }
}

#[test]
fn the_language_fits_the_game() {
    let german = [Language::from_bytes(bytes("game.de.wagl")).unwrap()];
    for story in plain_stories() {
        plays_on(started(&story.in_language("de", &german)), &rows("german.txt"));
    }
}

#[test]
fn each_save_plays_on() {
    let (stories, transcript) = (modded_stories(), rows("modded.txt"));
    for (name, row) in SAVES {
        let compact = bytes(&format!("saves/{name}.wags"));
        let json = text(&format!("saves/{name}.json"));
        for save in [Save::from_bytes(&compact).unwrap(), Save::from_json(&json).unwrap()] {
            for story in &stories {
                let mut session = Session::new(story, 0);
                assert_eq!(session.load(&save), [""; 0], "{name}");
                plays_on(session, &transcript[row - 1..]);
            }
        }
    }
}

/// Every accent in that script, and in the name `café` that its file had, is a character of its own.
#[test]
fn decomposed_names_are_found_by_composed_ones() {
    let script = text("decomposed/script.wag").replace("// five", "\\// five");
    let afresh = chinwag_compiler::compile(vec![Source::new("café", script)]).story.unwrap();
    let german = [Language::from_bytes(bytes("decomposed/game.de.wagl")).unwrap()];
    let json = text("decomposed/save.json");
    for story in [Story::from_bytes(bytes("decomposed/game.wagc")).unwrap(), afresh] {
        let mut world = chinwag::World::new(&story, 0);
        assert_eq!(world.has_tag("clés", "clé, red key"), Ok(true));
        world.set_tag("clés", "clé", false).unwrap();
        assert_eq!(world.tags("clés").unwrap(), ["red key"]);
        world.set("goût", "léger").unwrap();

        let mut session = Session::new(&story.in_language("de", &german), 0);
        assert_eq!(session.load(&Save::from_json(&json).unwrap()), [""; 0]);
        session.start(TALK, "café.entrée", Cast::default()).unwrap();
        let Event::Line(line) = session.next(TALK).unwrap() else { panic!("no line") };
        assert_eq!((line.speaker(), line.text()), (Some("Zora"), "5 true 1 true 2 // fünf"));
        assert!(line.voice().ends_with("/xwz7mdm1.Zoe_"), "{}", line.voice());
    }
}

/// The checksum leaves out the header, so the contents must show that they are of another format.
#[test]
fn a_file_whose_format_number_is_damaged_is_refused() {
    let relabelled = |mut file: Vec<u8>| {
        file[4] ^= 1 ^ 2;
        file
    };
    let story = modded_stories().remove(0);
    let saves = SAVES.map(|(name, _)| bytes(&format!("saves/{name}.wags")));
    let again = saves.clone().map(|save| Save::from_bytes(&save).unwrap().to_bytes());
    let fresh = [started(&story).save().unwrap().to_bytes()];
    for save in saves.into_iter().chain(again).chain(fresh) {
        assert!(Save::from_bytes(&relabelled(save)).is_err());
    }
    for game in [bytes("game.wagc"), story.to_bytes()] {
        assert!(Story::from_bytes(relabelled(game)).is_err());
    }
    assert!(Language::from_bytes(relabelled(bytes("game.de.wagl"))).is_err());
}

#[test]
fn the_cases_of_a_phrase_add_to_a_voice_key_only_once_the_game_is_built_again() {
    let (mut compiler, modules) = (Compiler::default(), ["lighthouse", "topics/directions"]);
    let show = vec![Source::new("show", "Edda: {lighthouse.lamp} [@a]")];
    let mods = vec![("extra".into(), Input::Sources(show, Settings::default()))];
    let afresh = compiler.build(scripts("game", &modules, Some("lighthouse")), mods);
    assert!(afresh.story.is_some(), "{:?}", afresh.diagnostics);
    let entry = chinwag_compiler::Entry {
        key: "lighthouse@:lamp".into(),
        source: "the brass lamp".into(),
        text: "{player, select, Robin {deine Lampe} other {die Lampe}}".into(),
        place: None,
    };
    let german = [Language::from_bytes(compiler.translate(None, "de", &[entry]).0).unwrap()];
    for (game, cases) in [(package("game.wagc"), ""), (afresh.game, ".Robin")] {
        let story = Story::link(&game, &afresh.mods).unwrap().in_language("de", &german);
        let mut session = Session::new(&story, 0);
        session.start(TALK, "extra:show", Cast { npc: "Edda", player: "Robin" }).unwrap();
        session.next(TALK).unwrap();
        assert_eq!(
            step(&mut session),
            format!("Keeper Edda: deine Lampe  (extra/show/a.Edda{cases})")
        );
    }
}
