//! Seeded properties, on a small project that has most of the language.

use chinwag::{Cast, Event, Save, Story, Talk, World};
use chinwag_ide::Workspace;
use chinwag_ide::language::*;
use fastrand::Rng;

use crate::{SHOP, TIB};

const MAIN: &str = "\
global gold = 3
var trust = 0 per npc
var page: section = hub
var spare = 0
let rich = gold > 4 or has(\"gem\")
enum Mood: calm, cross
var mood: Mood = Mood.calm
pool barks
pool topics
phrase hail: {cycle {Ho} {Hey, {gold}}}.
let twice(k: int) = 2 * k
query has(item: text) -> bool
use tib
    after shop@buy
        * Haggle {gold}. [once]
            set gold += tib.shop.price
    redirect shop@shut -> hub
patch topics/shop as it
    before closed
        Ann: Sold {it.sold}, 語 😀. [once]

== start
Ann: I have <b>{gold, plural, one {# coin} other {# coins}}</b>. [once]
-> {page}

== hub
set trust += 1
if has(\"key\") and trust of npc > 1
    Ann: Twin {trust}.
    Ann: Twin {trust}.
pick cycle
    set gold += 1
    call count(2)
Ann (to gold): {hail} {shuffle {One {trust}.} {Two.} {{if rich {Rich.} else {Not {mood}.}}}}
+ And {twice(x)}. [for x in list(gold, 2)]
pick cycle from barks
offer from topics
* Shop. -> tib
* Brag, {mood}. [once] [if rich]
    set mood = cross
* Wait {visits(hub)}. [@wait]
-> hub

== count(n: int)
Ann: Counting {n}. [if seen(@wait)]
-> count(n - 1) [if n > 0]

== hum [in barks] [cooldown 2]
temp tune = gold + 1
Ann: {sequence {Hum.} {Hum {tune}.} {Hush.}}

== chat [in barks] [in topics] [if trust > 1]
* Chat. [once]

== lost
end
Ann: Never said.
";
const LOGIC: &str = "\
enum Item: rope \"a rope\", lamp
global let odds(n: int, of_these: set of Item) -> int = n + count(of_these)
phrase some(xs: list of text): {xs, list, or}
use main
    reword count@x(n: int): {n}
    before count(n: int)
        temp m = n
temp won: bool = call check(odds(1, all(Item)))
* {it, select, \"rope\" {a} other {b}} [for it in all(Item)] [#k: 語{odds(2, set(it))}.]
== check(n: int) -> bool
if x > n [for x in range(1, 3)]
    return true
else
    : {some(list(\"a\"))} {x}
return false
== bark [in barks] [weight 2]
A (low): a {if true {b} else if false {{cycle {c} {}}}}
+ d
pick specific from barks
";
const FILES: [(&str, &str); 3] = [("main.wag", MAIN), ("tib.wag", TIB), ("topics/shop.wag", SHOP)];

fn damaged(text: &str, dice: &mut Rng) -> String {
    let marks: Vec<_> = "{}[]()<>\"\\@.:*|=-/, \t\n\r#a😀\u{feff}\u{200f}".chars().collect();
    let mut letters: Vec<_> = text.chars().collect();
    for _ in 0..dice.usize(1..25) {
        let at = dice.usize(..=letters.len());
        let end = (at + dice.usize(..6)).min(letters.len());
        letters.splice(at..end, dice.choice(&marks).copied().filter(|_| dice.bool()));
    }
    letters.into_iter().collect()
}

fn positions(text: &str) -> impl Iterator<Item = TextPosition> {
    (0..).zip(text.split('\n').chain([""])).flat_map(|(line, text)| {
        (0..text.encode_utf16().count() as u32 + 2)
            .map(move |character| TextPosition { line, character })
    })
}

#[test]
fn no_query_panics_anywhere_in_damaged_scripts() {
    for seed in 0..90 {
        let (mut workspace, mut dice) = (Workspace::of(&FILES), Rng::with_seed(seed));
        let (file, text) =
            if seed < 60 { FILES[seed as usize % FILES.len()] } else { ("logic.wag", LOGIC) };
        let text = damaged(text, &mut dice);
        workspace.set_file(file, &text);
        problems(&workspace, file);
        outline(&workspace, file);
        format(&workspace, file, &Default::default);
        let tokens = highlight(&workspace, file, 0..u32::MAX);
        assert!(
            tokens.is_sorted_by(|a, b| (a.line, a.start + a.length) <= (b.line, b.start)),
            "{text}"
        );
        // Each position of the first few; a sample of the rest, to keep this quick.
        for at in positions(&text).filter(|_| seed < 3 || dice.u8(..12) == 0) {
            complete(&workspace, file, at);
            call_help(&workspace, file, at);
            hover(&workspace, file, at);
            definition(&workspace, file, at);
            references(&workspace, file, at, true);
            _ = rename(&workspace, file, at, "fresh");
        }
    }
}

/// Plays some steps, and gives what was shown, with its ids.
fn play(world: &mut World, talk: &mut Talk, steps: usize, dice: &mut Rng) -> Vec<String> {
    let step = |_| {
        if talk.is_over() {
            *talk = Talk::start(world, "main", Cast::default()).unwrap();
        }
        match talk.waiting() {
            Some(Event::Menu(menu)) => {
                talk.choose(world, dice.usize(..menu.choices().count())).unwrap()
            }
            Some(Event::Query(_)) => talk.answer(dice.bool()).unwrap(),
            _ => {}
        }
        match talk.next(world).unwrap() {
            Event::Line(line) => format!("{} {}", line.id(), line.text()),
            Event::Menu(menu) => menu.choices().map(|it| it.text().to_owned()).collect(),
            _ => String::new(),
        }
    };
    (0..steps).map(step).collect()
}

fn from_the_start(story: &Story, steps: usize, seed: u64) -> (Vec<String>, Vec<u8>) {
    let mut world = World::new(story, seed);
    let mut talk = Talk::start(&world, "main", Cast::default()).unwrap();
    let shown = play(&mut world, &mut talk, steps, &mut Rng::with_seed(seed));
    (shown, Save::new(&world, [("talk", &talk)]).unwrap().to_bytes())
}

fn from_a_save(story: &Story, save: &[u8], seed: u64) -> Vec<String> {
    let mut loaded = Save::from_bytes(save).unwrap().load(story);
    assert!(loaded.notes.is_empty(), "{:?}", loaded.notes);
    play(&mut loaded.world, &mut loaded.talks[0].1, 40, &mut Rng::with_seed(seed))
}

#[test]
fn renames_change_neither_play_nor_an_old_save() {
    let old = Workspace::of(&FILES);
    let old = old.playable().unwrap_or_else(|| panic!("{:?}", problems(&old, "main.wag")));
    let mut made = 0;
    for seed in 0..40 {
        let (mut workspace, mut dice) = (Workspace::of(&FILES), Rng::with_seed(seed));
        for round in 0..6 {
            let file = FILES[dice.usize(..5).saturating_sub(2)].0;
            // Its module may have been renamed.
            let file = &workspace
                .files()
                .find(|it| *it == file)
                .or(workspace.files().last())
                .unwrap()
                .to_owned();
            let mut names = highlight(&workspace, file, 0..u32::MAX);
            use TokenKind::*;
            names.retain(|it| matches!(it.kind, Variable | Section | Module | Type));
            let name = dice.choice(names).unwrap();
            let at = TextPosition { line: name.line, character: name.start };
            let Ok(renaming) = rename(&workspace, file, at, &format!("name_{round}")) else {
                continue;
            };
            workspace = renaming.result(&workspace).unwrap();
            made += 1;
        }
        assert!(!workspace.has_errors());
        let new = workspace.playable().unwrap();
        for steps in [dice.usize(1..15), dice.usize(15..60), 80] {
            let (shown, save) = from_the_start(old, steps, seed);
            assert_eq!(from_the_start(new, steps, seed).0, shown, "seed {seed}");
            assert_eq!(from_a_save(new, &save, seed), from_a_save(old, &save, seed), "seed {seed}");
        }
    }
    assert!(made > 150, "{made}");
}

#[test]
fn an_edited_workspace_is_the_same_as_a_new_one() {
    let summary = |it: &Workspace| {
        let placed = it.files().flat_map(|file| problems(it, file));
        (Vec::from_iter(placed), it.linked().map(Story::to_bytes))
    };
    let (mut dice, mut shortcuts) = (Rng::with_seed(1), 0);
    for _ in 0..200 {
        let mut workspace = Workspace::of(&FILES);
        for _ in 0..4 {
            let file = FILES[dice.usize(..5).saturating_sub(2)].0;
            let mut text = workspace.text(file).unwrap().to_owned();
            let (at, _) = dice.choice(Vec::from_iter(text.match_indices(['.', ' ']))).unwrap();
            text.insert_str(
                at,
                dice.choice(["x", "語", " so", " ", "{gold}", "\\n", "{cycle {a} { }}"]).unwrap(),
            );
            let earlier = workspace.text(file).unwrap().to_owned();
            workspace.set_file(file, text);
            shortcuts += usize::from(workspace.compiler().rewording().is_some());
            assert!(
                summary(&workspace) == summary(&workspace.with_files(Vec::new())),
                "{:?}",
                workspace.text(file)
            );
            if workspace.has_errors() {
                workspace.set_file(file, earlier);
            }
        }
    }
    assert!(shortcuts > 15, "{shortcuts}");
}
