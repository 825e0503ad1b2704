//! The playtest, under a transcript that is only added to and one that is redrawn.

use chinwag::{Cast, Story, World};
use chinwag_compiler::{Source, compile};
use chinwag_playtest::typed::as_typed;
use chinwag_playtest::{Answer, EVENTS_BETWEEN_PAUSES, Happening, Pace, Playtest, Transcript};
use chinwag_verify::testing::transcribe;

#[derive(Default)]
struct Rows<const IS_REDRAWN: bool>(Vec<String>);

impl<const IS_REDRAWN: bool> Transcript for Rows<IS_REDRAWN> {
    const IS_REDRAWN: bool = IS_REDRAWN;

    fn add(&mut self, happening: Happening) {
        self.0.push(match happening {
            Happening::Line(line) => line.text().into(),
            Happening::Menu { menu, .. } => {
                format!("{:?}", Vec::from_iter(menu.choices().map(|it| it.text().to_owned())))
            }
            Happening::Picked(choice) => format!("> {}", choice.text()),
            Happening::Question { call, .. } => format!("{call}?"),
            Happening::Call { verb, call, answer } => match answer {
                Answer::NotNeeded => format!("{verb} {call}"),
                Answer::Declared(value) => format!("{verb} {call}: {value}, as declared"),
                Answer::Given(value) => format!("{verb} {call}: {value}"),
            },
            Happening::Note(note) => format!("({note})"),
            Happening::Back { has_sent } => format!("back, has sent: {has_sent}"),
            Happening::End { .. } => "end".into(),
            Happening::Fault { error, .. } => format!("fault: {error}"),
        });
    }

    fn mark(&self) -> usize {
        self.0.len()
    }

    fn take_back_to(&mut self, mark: usize) {
        if IS_REDRAWN {
            self.0.truncate(mark);
        }
    }
}

type Printed = Playtest<Rows<false>>;
type Redrawn = Playtest<Rows<true>>;

fn story(script: &str) -> Story {
    let build = compile(vec![Source::new("ferry", script)]);
    build.story.unwrap_or_else(|| panic!("{:?}", build.diagnostics))
}

fn opened<T: Transcript + Default>(script: &str) -> Playtest<T> {
    let mut play = Playtest::new(World::new(&story(script), 1), T::default());
    play.recording = Some(Vec::new());
    play.talk_to("ferry", Cast::default()).unwrap();
    play
}

fn started<T: Transcript + Default>(script: &str) -> Playtest<T> {
    let mut play = opened(script);
    play.play_on();
    play
}

fn choose<T: Transcript>(play: &mut Playtest<T>, index: usize) {
    let before = play.snapshot();
    play.choose(index).unwrap();
    play.remember(before);
    play.play_on();
}

const FERRY: &str = "\
global fare = 0
command ring()
Ann: Crossing?
* Yes.
    do ring()
    Ann: Aboard.
* No.
    Ann: Stay, then.
* I have paid. [if fare > 0]
";
const OFFERED: &str = r#"["Yes.", "No."]"#;

#[test]
fn a_line_that_leads_to_a_menu_is_shown_with_it() {
    let play: Printed = started(FERRY);
    assert_eq!(play.transcript.0, ["Crossing?", OFFERED]);
}

#[test]
fn going_back_shows_the_menu_again_and_owns_up_to_commands() {
    let (mut printed, mut redrawn): (Printed, Redrawn) = (started(FERRY), started(FERRY));
    assert!(!printed.back());
    choose(&mut printed, 0);
    choose(&mut redrawn, 0);
    assert!(printed.back() && redrawn.back());
    let again = ["> Yes.", "do ring()", "Aboard.", "back, has sent: true", "Crossing?", OFFERED];
    assert_eq!(printed.transcript.0[2..], again);
    assert_eq!(redrawn.transcript.0, ["Crossing?", OFFERED]);
}

#[test]
fn a_step_that_is_taken_back_is_not_recorded() {
    let mut play: Printed = started(FERRY);
    choose(&mut play, 0);
    play.back();
    choose(&mut play, 1);
    let test = transcribe(play.now.world.story(), Some(1), &play.recording.unwrap()).unwrap();
    assert!(test.contains("Stay, then.") && !test.contains("Aboard."), "{test}");
}

#[test]
fn going_back_stays_in_the_edited_story() {
    let mut play: Redrawn = started(FERRY);
    choose(&mut play, 1);
    play.move_into(&story(
        &FERRY.replace("Stay, then.", "Walk, then.").replace("Crossing", "Over"),
    ));
    assert_eq!(play.transcript.0.last().unwrap(), "Walk, then.");
    play.back();
    assert_eq!(play.transcript.0, ["Over?", OFFERED]);
}

#[test]
fn only_a_redrawn_menu_is_offered_anew_after_a_variable_is_set() {
    let (mut printed, mut redrawn): (Printed, Redrawn) = (started(FERRY), started(FERRY));
    printed.set_typed("fare", "2", Cast::default()).unwrap();
    redrawn.set_typed("fare", "2", Cast::default()).unwrap();
    assert!(!printed.offer_anew(&[]) && redrawn.offer_anew(&[]));
    assert_eq!(redrawn.transcript.0, ["Crossing?", r#"["Yes.", "No.", "I have paid."]"#]);
    assert_eq!(printed.variables("FAR", Cast::default()), [("fare".into(), 2.into())]);
}

#[test]
fn a_stand_in_value_answers_unless_the_writer_wants_to() {
    let script = "query tide() -> int = 3\nAnn: {tide()} feet.\n";
    let play: Printed = started(script);
    assert_eq!(play.transcript.0, ["ask tide(): 3, as declared", "3 feet."]);

    let mut play: Printed = opened(script);
    play.asks_always = true;
    play.play_on();
    assert!(play.answer("high".into()).is_err());
    play.answer(9.into()).unwrap();
    play.play_on();
    assert_eq!(play.transcript.0, ["tide()?", "ask tide(): 9", "9 feet."]);
}

#[test]
fn an_endless_talk_pauses() {
    let mut play: Printed = opened("== row\nAnn: Pull.\n-> row\n");
    play.pace = Pace::Flowing;
    play.play_on();
    assert!(play.is_paused);
    assert_eq!(play.transcript.0.len(), EVENTS_BETWEEN_PAUSES);
}

#[test]
fn a_fault_closes_the_talk() {
    let mut play: Printed = started("global oars = 0\nAnn: {4 / oars} each.\n");
    assert!(play.transcript.0[0].starts_with("fault: "), "{:?}", play.transcript.0);
    assert!(play.leave().is_err());
}

const DOOR: &str = "query has(item: text) -> bool
extern coins: int = 0
== start
* Unlock. [if has(\"key\")]
    end inside
* Beg. [if coins < 2]
    set coins += 1
    -> start
* Leave.
";

/// A playtest at the door, whose one question has been answered with no.
fn without_key<T: Transcript + Default>() -> Playtest<T> {
    let mut play = started(DOOR);
    play.answer(false.into()).unwrap();
    play.play_on();
    play
}

#[test]
fn answers_and_externs_are_kept() {
    let mut play: Printed = without_key();
    choose(&mut play, 0);
    choose(&mut play, 0);
    assert_eq!(play.transcript.0.last().unwrap(), r#"["Leave."]"#);
    let listed = [("coins".into(), 2.into()), ("has(\"key\")".into(), false.into())];
    assert_eq!(play.variables("", Cast::default()), listed);
    play.back();
    assert_eq!(play.variables("coins", Cast::default()), [("coins".into(), 1.into())]);
}

#[test]
fn a_changed_answer_changes_the_open_menu_and_is_recorded() {
    let (mut printed, mut redrawn): (Printed, Redrawn) = (without_key(), without_key());
    printed.set_typed("has(\"key\")", "yes", Cast::default()).unwrap();
    redrawn.set_typed("has(\"key\")", "yes", Cast::default()).unwrap();
    assert!(printed.ask_anew(&[]) && redrawn.offer_anew(&[]));
    let menu = r#"["Unlock.", "Beg.", "Leave."]"#;
    assert_eq!(printed.transcript.0.last().unwrap(), menu);
    let asked = ["ask has(\"key\"): true, as declared", "ask coins(): 0, as declared", menu];
    assert_eq!(redrawn.transcript.0, asked);

    choose(&mut printed, 0);
    let story = printed.now.world.story();
    let test = transcribe(story, Some(1), &printed.recording.unwrap()).unwrap();
    assert!(test.ends_with("end inside\n"), "{test}");
}

const BAG: &str = "enum Item: badge, ledger, ticket
global bag: set of Item = set(ledger)
global names: list of text = list()
global rolls: list of int = list()
global flags: list of bool = list()
global word = \"\"
global gold = 0
extern worn: set of Item = set(ticket)
Ann: Well?
";

#[test]
fn a_set_or_list_is_typed_in_several_ways_and_reads_back() {
    let mut play: Printed = started(BAG);
    for (name, typed, shown) in [
        ("bag", "ticket, badge,ticket", r#"list("badge", "ticket")"#),
        ("worn", "set(ticket, badge, ticket)", r#"list("badge", "ticket")"#),
        ("bag", "ledger", r#"list("ledger")"#),
        ("bag", "set()", "list()"),
        ("worn", "", "list()"),
        (
            "names",
            r#"007, "a, \"b\")", 5" nail, true"#,
            r#"list("007", "a, \"b\")", "5\" nail", "true")"#,
        ),
        ("names", r#""""#, r#"list("")"#),
        ("rolls", "3,3, -1", "list(3, 3, -1)"),
        ("flags", "yes, n, true", "list(true, false, true)"),
        ("word", "list(a, b)", r#""list(a, b)""#),
    ] {
        for typed in [typed, shown] {
            assert_eq!(as_typed(&play.set_typed(name, typed, Cast::default()).unwrap()), shown);
        }
    }
    for (name, typed, told) in [
        ("bag", "badge, spoon", "each one of badge, ledger, ticket"),
        ("worn", "spoon", "each one of badge, ledger, ticket"),
        ("rolls", "1, x", "each a whole number"),
        ("names", "a,, b", "a list of `text`"),
        ("names", "\"a, b", "a list of `text`"),
        ("gold", "1, x", "a whole number, not \"1, x\""),
    ] {
        let refusal = play.set_typed(name, typed, Cast::default()).unwrap_err().to_string();
        assert!(refusal.contains(told), "{refusal}");
    }
}

const STALL: &str = "query stock() -> list of text = list(\"rope\", \"oil\", \"salt\")
query price(ware: text) -> int = 2
== start
* Buy {ware} for {price(ware)}. [for ware in stock()] [once] [@buy]
    Ann: One {ware}. [@one]
    -> start
* Leave.
";

#[test]
fn choices_of_one_row_are_told_apart_through_edits_and_going_back() {
    let mut play: Redrawn = started(STALL);
    choose(&mut play, 1);
    play.move_into(&story(&STALL.replace("One {ware}", "Your {ware}").replace("Buy", "Get")));
    assert_eq!(
        play.transcript.0.last().unwrap(),
        r#"["Get rope for 2.", "Get salt for 2.", "Leave."]"#
    );
    assert!(play.transcript.0.contains(&"Your oil.".into()), "{:?}", play.transcript.0);
    play.back();
    choose(&mut play, 2);
    assert_eq!(
        play.transcript.0.last().unwrap(),
        r#"["Get rope for 2.", "Get oil for 2.", "Leave."]"#
    );
}

#[test]
fn a_long_menu_of_queries_follows_an_edit_and_a_changed_answer() {
    let script = "query has(n: int) -> bool = false\n\
        * Item {n}. [for n in range(1, 200)] [if has(n) or n == 7] [@item]\n";
    let mut play: Redrawn = started(script);
    play.move_into(&story(&script.replace("n == 7", "n == 9")));
    assert_eq!(play.transcript.0.last().unwrap(), r#"["Item 9."]"#);
    play.set_typed("has(150)", "yes", Cast::default()).unwrap();
    assert!(play.offer_anew(&[]));
    assert_eq!(play.transcript.0[200..], [r#"["Item 9.", "Item 150."]"#]);
}
