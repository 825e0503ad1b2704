//! Recordings of lines that use temps, items, lists and functions.

use chinwag::{Cast, Event, Story, Talk, World};
use chinwag_compiler::{Compiler, Input, Settings, Source};
use chinwag_voice::{Casting, Plan, plan};
use fastrand::Rng;

const CAST: &str = "character Ann [#gender: female]\ncharacter Bo \"Bo Lee\" [#gender: male]\n\
    character Cy\ncharacter Di\ncharacter Ed\ncharacter Flo\ncharacter Gus\n\
    enum Item: badge \"a badge\", ink \"ink\", key\n\
    phrase coins(n: int): {n, plural, one {a coin} other {# coins}}\n\
    phrase gift(who: speaker, item: Item, n: int): \
    {who.gender, select, male {his} other {her}} {item} and {coins(n)}\n";

fn story(script: &str) -> Story {
    let sources = vec![Source::new("inn", [CAST, script].concat())];
    let build = Compiler::default().build(Input::Sources(sources, Settings::default()), Vec::new());
    build.story.unwrap_or_else(|| panic!("{}\n{script}", build.diagnostics[0]))
}

fn planned(story: &Story) -> Plan {
    plan(story, &Casting::default(), &|_, _| None)
}

fn rows(plan: &Plan) -> Vec<String> {
    plan.takes.iter().map(|it| format!("{} {}", &it.key["inn/".len()..], it.text)).collect()
}

#[test]
fn a_speaker_is_followed_through_items_temps_functions_and_results() {
    let plan = planned(&story(
        "let second(a: speaker, b: speaker) = b\n\
         who: I am {who}, {who.gender, select, male {sir} other {madam}}. [for who in list(Ann, Bo)] [@a]\n\
         temp guest = second(Cy, Di)\nguest: Hello. [@b]\n\
         temp host = call choose\nhost: Welcome. [@c]\n\
         * Wait.\noffer chat(Gus)\n\
         == choose -> speaker\nreturn Ed [if random(0, 1) == 0]\n-> other\n\
         == other -> speaker\nreturn first(list(Flo) - Ann)\n\
         == chat(who: speaker)\n* Chat.\n    who: Yes? [@d]\n",
    ));
    assert_eq!(
        rows(&plan),
        [
            "a.Ann.other I am Ann, madam.",
            "a.Bo.male I am Bo Lee, sir.",
            "b.Di Hello.",
            "c.Ed Welcome.",
            "c.Flo Welcome.",
            "d.Gus Yes?"
        ]
    );
    assert!(plan.concerns.is_empty(), "{:?}", plan.concerns);
    assert_eq!(plan.takes[0].directions, ["as `who`"]);
}

#[test]
fn what_is_known_is_filled_in() {
    let plan = planned(&story(
        "let both = list(Ann, Bo)\n\
         : {Item.badge}, {all(Item), list, or}; {both, list, and}; {both}. [@a]\n\
         Bo: {gift(speaker, ink, 1)}; {gift(Ann, key, 3)}. [@b]\n\
         * {item, select, badge {Show.} ink {Write.} key {Open.} other {What?}} [for item in all(Item)] [say] [@c]\n",
    ));
    assert_eq!(
        rows(&plan),
        [
            "a.badge a badge, a badge, ink, or key; Ann and Bo Lee; Ann, Bo Lee.",
            "b.Bo.male.ink.other.key his ink and a coin; her key and 3 coins.",
            "c.player.badge Show.",
            "c.player.ink Write.",
            "c.player.key Open."
        ]
    );
    assert!(plan.concerns.is_empty(), "{:?}", plan.concerns);
}

#[test]
fn what_only_play_can_tell_is_warned_of() {
    let plan = planned(&story(
        "global bag = set(badge)\nglobal gold = 1\nquery crowd() -> list of speaker\n\
         phrase down(n: int): {n, plural, =0 {} other {{down(n - 1)}{down(n - 2)}}}\n\
         : I have {bag, list, and}. [@a]\n: Pay {coins(gold)}. [#price: {gold}] [@b]\n\
         : See {item}. [for item in range(1, gold)] [@c]\n: {down(gold)} [@d]\nwho: Boo. [for who in crowd()] [@e]\n",
    ));
    assert_eq!(
        rows(&plan)[..3],
        ["a I have {bag}.", "b Pay {a coin | {gold} coins}.", "c See {item}."]
    );
    assert_eq!(plan.takes[1].directions, ["price: {gold}"]);
    let told = Vec::from_iter(plan.concerns.iter().map(|it| &it.message));
    let wanted = ["`{bag}`", "`{gold}`", "`{item}`", "`{gold}`", "only the game knows"];
    assert!(told.len() == 5 && told.iter().zip(wanted).all(|(a, b)| a.contains(b)), "{told:?}");
}

#[test]
fn look_ahead_tries_each_item_of_an_answer() {
    let story = story(
        "query stock() -> set of Item\nquery prices() -> list of int\n\
         : Look. [@a]\n: {item, select, ink {Ink.} other {Junk.}} [for item in stock()] [@b]\n\
         : Dear. [for price in prices()] [if price > 5] [@c]\n",
    );
    let world = World::new(&story, 0);
    let talk = Talk::start(&world, "inn", Cast::default()).unwrap();
    let mut voices =
        Vec::from_iter(talk.upcoming(&world, 2).unwrap().into_iter().map(|it| it.voice));
    voices.sort();
    assert_eq!(voices, ["inn/a", "inn/b.ink", "inn/b.other", "inn/c"]);
}

/// Writes a section's rows, given the speakers that it can see by name.
struct Writer {
    dice: Rng,
    ids: usize,
}

impl Writer {
    fn one_of<'a>(&mut self, all: &[&'a str]) -> &'a str {
        all[self.dice.usize(..all.len())]
    }

    fn speaker(&mut self, names: &[&str], depth: u32) -> String {
        let deeper = depth.saturating_sub(1);
        match self.dice.u8(..if depth == 0 { 2 } else { 7 }) {
            0 => self.one_of(&["Ann", "Bo", "Cy", "Di", "Ed", "Flo", "Gus", "npc"]).into(),
            1 => self.one_of(names).into(),
            2 => format!(
                "{}({})",
                self.one_of(&["first", "last", "random"]),
                self.list(names, deeper)
            ),
            3 => {
                format!("second({}, {})", self.speaker(names, deeper), self.speaker(names, deeper))
            }
            4 => format!(
                "swapped(random(0, 3), {}, {})",
                self.speaker(names, 0),
                self.speaker(names, 0)
            ),
            5 => format!("at({}, 0)", self.list(names, deeper)),
            _ => format!("(if random(0, 1) == 0 then {} else Cy)", self.speaker(names, deeper)),
        }
    }

    fn list(&mut self, names: &[&str], depth: u32) -> String {
        let [one, other] = [(); 2].map(|()| self.speaker(names, depth));
        match self.dice.u8(..4) {
            0 => "crew".into(),
            1 => format!("(pair({one}) + {other})"),
            _ => format!("list({one}, {other})"),
        }
    }

    fn text(&mut self, names: &[&str], has_item: bool) -> String {
        let (who, item) = (self.one_of(names), if has_item { "item" } else { "Item.ink" });
        let parts = [(); 2].map(|()| match self.dice.u8(..6) {
            0 => format!("{{{who}.gender, select, male {{sir}} other {{{{{who}}}}}}}"),
            1 => format!("{{{item}, select, badge {{b}} ink {{i}} key {{k}} other {{o}}}}"),
            2 => format!("{{{item}, select, key {{k}} other {{{{{item}}}}}}}"),
            3 => format!("{{gift({who}, {item}, {})}}", self.dice.u8(..3)),
            4 => format!("{{list(Bo, {}), list, and}}", self.one_of(&["Ann", who])),
            _ => "words".into(),
        });
        self.ids += 1;
        format!("So {} [@s{}]", parts.join(" "), self.ids)
    }

    fn rows(&mut self, may_leave: bool) -> String {
        let (names, mut rows) =
            (["guest", "held"], format!("temp held = {}\n", self.speaker(&["guest"], 1)));
        for _ in 0..6 {
            let (who, all) = (self.speaker(&names, 2), self.list(&names, 1));
            rows += &match self.dice.u8(..if may_leave { 9 } else { 7 }) {
                0 => format!("set held = {who}\n"),
                1 => format!("set crew = list(last(crew), {who})\n"),
                2 => format!("{{{who}}}: {}\n", self.text(&names, false)),
                3 => format!("each: {} [for each in {all}]\n", self.text(&["each", "held"], false)),
                4 => format!("held: {} [for item in all(Item)]\n", self.text(&names, true)),
                5 => {
                    format!("* {} [say] [for item in all(Item)]\n: On.\n", self.text(&names, true))
                }
                6 => format!("held: {}\n", self.text(&names, false)),
                7 => format!("set held = call fetch({who})\n"),
                _ => format!("offer chat({who})\n: On.\n"),
            };
        }
        rows
    }

    fn script(&mut self) -> String {
        let [main, fetch] = [true, false].map(|may_leave| self.rows(may_leave));
        let [choice, reply] = [(); 2].map(|()| self.text(&["guest", "each"], false));
        format!(
            "global crew = list(Di)\nlet second(a: speaker, b: speaker) = b\n\
             let pair(a: speaker) = list(a, Ed)\n\
             let swapped(n: int, a: speaker, b: speaker) -> speaker = \
             if n == 0 then a else swapped(n - 1, b, a)\n\
             call talk(Flo)\n== talk(guest: speaker)\n{main}\
             == fetch(guest: speaker) -> speaker\n{fetch}-> echo(held) [if random(0, 1) == 0]\nreturn Gus\n\
             == echo(guest: speaker) -> speaker\nreturn guest\n\
             == chat(guest: speaker)\n* {choice} [say] [for each in list(guest, Ann)]\n    each: {reply}\n"
        )
    }
}

#[test]
fn every_key_that_play_gives_has_a_row_with_its_words() {
    let (mut lines, mut whole) = (0, 0);
    for seed in 0..150 {
        let script = Writer { dice: Rng::with_seed(seed), ids: 0 }.script();
        let (story, mut dice) = (story(&script), Rng::with_seed(seed));
        let plan = planned(&story);
        assert!(plan.concerns.iter().all(|it| !it.message.contains("only the game")), "{script}");
        let mut world = World::new(&story, seed);
        for _ in 0..8 {
            let mut talk = Talk::start(&world, "inn", Cast::default()).unwrap();
            let mut foreseen = talk.upcoming(&world, 1).unwrap();
            loop {
                match talk.next(&mut world).unwrap() {
                    Event::Line(line) => {
                        let (key, text) = (line.voice(), line.text());
                        let takes = Vec::from_iter(plan.takes.iter().filter(|it| it.key == key));
                        let has_words = takes.iter().any(|it| it.text == text);
                        let is_open = takes.iter().any(|it| it.text.contains('{'));
                        assert!(has_words || is_open, "{key}: {text}\n{takes:?}\n{script}");
                        assert!(foreseen.iter().any(|it| it.voice == key), "{key}\n{script}");
                        (lines, whole) = (lines + 1, whole + usize::from(has_words));
                        foreseen = talk.upcoming(&world, 1).unwrap();
                    }
                    Event::Menu(menu) => {
                        let choice = dice.usize(..menu.choices().count());
                        talk.choose(&mut world, choice).unwrap();
                    }
                    _ => break,
                }
            }
        }
    }
    println!("{lines} lines, {whole} with all their words");
    assert!(lines > 5000 && whole > lines / 3);
}
