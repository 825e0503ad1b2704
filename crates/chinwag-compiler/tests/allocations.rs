//! Once warm, a step allocates nothing.

use std::hint::black_box;

use chinwag::{Cast, Event, Language, Passage, Story, Talk, Watcher, World};
use chinwag_compiler::{Compiler, Entry, Input, Settings, Source};

const DECLARATIONS: &str = r#"
character Ann "Ann Lee" [#gender: female]
enum Mood: calm, angry
global n = 0
global share = 0.25
var mood = calm
var word = "rope"
var trust = 0 per npc
var debt = 0 per player
var lap = 0 per talk
var ok = false
let rich = n > 5
phrase rope: a rope
extern Bank.open: bool
query has(item: text) -> bool
command give(item: text, count: int)
command buy(item: text) -> bool
enum Item: badge "a badge", ledger, ticket
global bag: set of Item = set(badge)
var shelf: set of Item = set() per npc
let twice(count: int) = count + count
== check(count: int) -> bool
temp roll = random(1, 6)
return roll > twice(count)
== aside(count: int, what: text)
Ann: {count} {what}
== topics
* Offered {n}.
    call aside(n, word)
offer inner
== inner
* Nested. -> inner
pool barks
== sigh [in barks] [if n == 3 and word == "rope"] [cooldown 2]
* Sigh.
== hum [in barks] [if npc == Ann and has("tune")] [weight 3]
* Hum.
== cough [in barks] [cooldown 1]
* Cough.
"#;

fn looped(body: &str, compiler: &mut Compiler) -> Story {
    let script = format!("set n = (n + 1) % 12\n{body}\n-> start{DECLARATIONS}");
    let sources = vec![Source::new("main", script)];
    let build = compiler.build(Input::Sources(sources, Settings::default()), Vec::new());
    build.story.unwrap_or_else(|| panic!("{}", build.diagnostics[0]))
}

fn assert_no_allocation(body: &str) {
    assert_plays_without_allocation(&looped(body, &mut Compiler::default()), body);
}

/// Plays a script in a loop, as a game would: it reads all of each event, and answers.
fn assert_plays_without_allocation(story: &Story, body: &str) {
    let mut world = World::new(story, 1);
    let mut talk = Talk::start(&world, "main", Cast { npc: "Ann", player: "Bo" }).unwrap();
    let mut play = || (0..1000).for_each(|turn| step(&mut talk, &mut world, turn));
    play();
    assert_eq!(allocation_counter::measure(play).count_total, 0, "{body}");
}

fn step(talk: &mut Talk, world: &mut World, turn: usize) {
    match talk.next_with(world, |_| turn.is_multiple_of(2).then_some(true.into())).unwrap() {
        Event::Line(line) => {
            black_box(line.speaker());
            read(&line);
        }
        Event::Menu(menu) => {
            menu.choices().for_each(|choice| read(&choice));
            let index = turn % menu.choices().len();
            talk.choose(world, index).unwrap();
        }
        Event::Command(call) | Event::Query(call) => {
            black_box((call.name(), call.args().last()));
            if call.returns().is_some() {
                talk.answer(turn.is_multiple_of(3)).unwrap();
            }
        }
        Event::End(_) => panic!("the script loops"),
    }
}

fn read(passage: &Passage) {
    black_box((passage.text(), passage.id(), passage.markup().last(), passage.data().get("sad")));
}

#[test]
fn the_counter_sees_allocations() {
    assert_eq!(allocation_counter::measure(|| drop(black_box(vec![1]))).count_total, 1);
}

#[test]
fn lines() {
    assert_no_allocation("Ann: Plain. [#sad]\nnpc: Hello, {player}.");
    assert_no_allocation(": {n} {share * n} {rich} {mood} {word} {random(1, 6)} {max(n, 3)}");
    assert_no_allocation(
        ": {n, plural, one {# coin} other {# coins}} {n, selectordinal, other {#th}}",
    );
    assert_no_allocation(": {share, plural, one {# mile} other {# miles}}");
    assert_no_allocation("Ann: {speaker.name} {npc.gender, select, female {she} other {they}}");
    assert_no_allocation(": <wave speed=2>so <b>{n}</b></wave><pause 0.5/>");
    assert_no_allocation(": Take {rope}.\ncall aside(1, rope)");
}

#[test]
fn menus_picks_and_calls() {
    assert_no_allocation(
        "* One {n}. [say]\n* Two. [if rich]\n* Three. [needs n >= 0]\n* Once. [once]",
    );
    assert_no_allocation("offer topics\n* Own.\n    call aside(2, \"pie\")");
    for kind in ["first", "random", "sequence", "cycle", "shuffle", "best", "rarest", "specific"] {
        assert_no_allocation(&format!("pick {kind}\n  : A\n  : B\npick {kind}\n  * C\n  * D"));
        assert_no_allocation(&format!("pick {kind} from barks\noffer from barks\n: Next."));
    }
}

#[test]
fn commands_and_queries() {
    assert_no_allocation(
        "do give(word, n)\nset ok = do buy(\"ale\")\nset Bank.open = not Bank.open",
    );
    assert_no_allocation("* Key. [if has(\"key\")]\n* Other {has(word)}.");
    assert_no_allocation("do give(rope, 1)\n: Hi. [if has(rope)]");
}

#[test]
fn state_of_every_scope() {
    assert_no_allocation(
        "set trust += 1\nset trust of Ann -= 1\nset debt = n\nset lap = n\nset mood = angry\n\
         set word = \"pie\"\n: Hi. [once per npc]\n: {trust} {debt} {lap} [if word == \"pie\"]",
    );
}

#[test]
fn a_host_that_has_stopped_asking_for_changes() {
    let body = "set trust += 1\nset debt = n\nset word = \"pie\"\nset bag += ticket\n: Hi.";
    let mut world = World::new(&looped(body, &mut Compiler::default()), 1);
    let mut talk = Talk::start(&world, "main", Cast::default()).unwrap();
    let mut watcher = Watcher::default();
    watcher.changes(&mut world);
    let mut play = || (0..1000).for_each(|turn| step(&mut talk, &mut world, turn));
    play();
    assert_eq!(allocation_counter::measure(play).count_total, 0);
}

#[test]
fn asking_for_changes_costs_the_same_among_any_number_of_variables() {
    let costs = [10, 10_000].map(|count| {
        let spare = String::from_iter((0..count).map(|it| format!("global spare{it} = 0\n")));
        let mut world = World::new(&looped(&(spare + ": Hi."), &mut Compiler::default()), 1);
        let mut watcher = Watcher::default();
        watcher.changes(&mut world);
        let idle = allocation_counter::measure(|| assert!(watcher.changes(&mut world).is_empty()));
        world.set("n", 3).unwrap();
        let one = allocation_counter::measure(|| assert_eq!(watcher.changes(&mut world).len(), 1));
        (idle.count_total, one.bytes_total)
    });
    assert_eq!((costs[0].0, costs[0]), (0, costs[1]));
}

#[test]
fn a_translation() {
    let body = "Ann: Plain. [@a]\nAnn: <b>{rope}</b> {n, plural, other {#}} {player} [@b]\n\
        : Untranslated {rope}.\n* One {n}. [say] [@c]\n* Two. [@d]";
    let mut compiler = Compiler::default();
    let story = looped(body, &mut compiler);
    let entries = compiler.texts(None).into_iter().map(|it| Entry {
        text: format!("訳{}", it.source),
        key: it.key,
        source: it.source,
        place: None,
    });
    let (file, mistakes) = compiler.translate(None, "ja", &Vec::from_iter(entries));
    assert!(mistakes.is_empty(), "{mistakes:?}");
    let story = story.in_language("ja", &[Language::from_bytes(file).unwrap()]);
    let mut world = World::new(&story, 1);
    let mut talk = Talk::start(&world, "main", Cast::default()).unwrap();
    assert!(matches!(talk.next(&mut world), Ok(Event::Line(line)) if line.text() == "訳Plain."));
    assert_plays_without_allocation(&story, body);
}

#[test]
fn sets_are_tested_and_changed() {
    assert_no_allocation("set bag += random(all(Item))\n: {first(bag)}\nset bag -= last(bag)");
    assert_no_allocation(
        "set shelf of Ann += bag + ticket\nset shelf -= common(bag, set(badge, ledger))\n: Hi.",
    );
    assert_no_allocation(
        ": {count(bag)} {ticket in bag} {set(badge) in bag} {bag == all(Item) - shelf}",
    );
    let variants = Vec::from_iter((0..200).map(|number| format!("v{number}"))).join(", ");
    assert_no_allocation(&format!(
        "enum Wide: {variants}\nglobal wide = set(v1)\nset wide += v150\n: {{v150 in wide}} {{count(wide)}}\nset wide -= v150"
    ));
}

#[test]
fn functions_temps_and_the_order_of_variants() {
    assert_no_allocation(
        "temp won = call check(n)\n: {won} {twice(n)} {max(mood, angry)} [if mood < angry]",
    );
    assert_no_allocation("* Buy. [#price: {twice(n)}]");
}
