//! Saves that are loaded into an edited story: what the world remembers.

use chinwag::Save;

use crate::harness::{Game, Mode, Project, play};

#[test]
fn spent_stays_spent_and_new_variables_take_their_defaults() {
    play(
        r"
        global untouched = 1
        * Stamped. [once] [@stamped]
        * Unstamped. [once]
        * Stay.
        -> start
        --- play
        menu Stamped. | Unstamped. | Stay.
        > pick Stamped.
        menu Unstamped. | Stay.
        > pick Unstamped.
        --- file main
        global untouched = 2
        global fresh = 7
        * New {fresh} {untouched}. [once]
        * Unstamped. [if fresh > 0] [once] [#new]
        * Reworded. [once] [@stamped]
        * Stay.
        -> start
        --- play
        menu New 7 1. | Stay.
    ",
    );
}

#[test]
fn a_pick_keeps_its_place_among_new_children() {
    play(
        r"
        pick sequence
            : One.
            : Two.
            : Three.
        -> start
        --- play
        : One.
        : Two.
        > edit : One. => : Zero.\n    : One.
        > edit : Two. => : Two.\n    : Two and a half.
        : Two and a half.
        : Three.
    ",
    );
}

#[test]
fn was_carries_a_module_section_and_variable_through_a_rename() {
    play(
        r#"
        global gold = 0
        var mood = "calm" per npc
        var step = 0 per talk
        call hub [@site]
        : Back.
        == hub
        set gold += 5
        set step += 1
        set mood = "cross"
        : Unstamped, once. [once]
        : Waiting.
        --- play
        : Unstamped, once.
        : Waiting.
        --- delete main
        --- file inn
        [was main]
        global coins = 0 [was gold]
        var temper = "calm" per npc [was mood]
        var stage = 0 per talk [was step]
        call lobby [@site]
        : Back.
        == lobby [was hub]
        : Unstamped, once. [once]
        : Waiting.
        : {coins} {temper} {stage} {visits(lobby)}
        --- play
        again : Waiting.
        : 5 cross 1 1
        : Back.
        > start inn
        : Waiting.
    "#,
    );
}

#[test]
fn state_that_the_story_no_longer_knows_is_kept() {
    let side = r"
        --- file side
        global score = 0
        var page = 0 per npc
        set score += 1
        set page += 1
        : First time. [once]
        : This npc. [once per npc]
        pick cycle
            : Tick {score} {page} {visits(start)}.
            : Tock {score} {page} {visits(start)}.";
    play(&format!(
        r"
        : Main.{side}
        --- play
        > start side
        : First time.
        : This npc.
        : Tick 1 1 1.
        end
        --- delete side
        --- play
        note `score`
        note once-mark … `side`
        note `pick` state
        note visits of `start`
        note `side.page`
        note once-mark … `side`
        > start
        : Main.
        end{side}
        --- play
        > start side
        : Tock 2 2 2.
    "
    ));
}

#[test]
fn a_variable_whose_type_changed_is_converted_or_starts_afresh() {
    play(
        r#"
        enum Mood: calm, angry
        global share = 0
        global name = "x"
        global mood = calm
        set share = 3
        set mood = angry
        : Hi.
        --- play
        : Hi.
        > edit share = 0 => share = 0.5
        > edit name = "x" => name = 9
        > edit calm, angry => calm, cross
        > edit mood = angry => mood = cross
        note `mood` … "angry"
        note `name` … "x"
        > get share = 3.0
        > get name = 9
        > get mood = "calm"
    "#,
    );
}

#[test]
fn a_saved_phrase_follows_its_wording_and_outlives_its_deletion() {
    play(
        r#"
        phrase rope: a rope
        var item = ""
        set item = rope
        : Hi.
        --- play
        : Hi.
        > edit a rope => a long rope
        > get item = "a long rope"
        > edit phrase rope: a long rope\n =>
        > edit set item = rope\n =>
        > get item = "a long rope"
    "#,
    );
}

#[test]
fn awkward_values_come_back_exactly() {
    play(
        r#"
        global big = 9007199254740993
        global whole = 2.0
        global tiny = 0.1
        global anything: any = 1.0
        global word = ""
        : Hi.
        --- play
        : Hi.
        > set word = "\u0000 \"😀\" \n"
        > set tiny = 5e-324
        > get big = 9007199254740993
        > get whole = 2.0
        > get tiny = 5e-324
        > get anything = 1.0
        > get word = "\u0000 \"😀\" \n"
    "#,
    );
}

#[test]
fn json_can_be_read_and_edited_by_hand() {
    let story = Project::of("global gold = 12\n: Hi.").story();
    let json = Game::started(&story, 0, Mode::Plainly).save().to_json();
    let edited = json.replace(r#""gold": 12"#, r#""gold": 99"#);
    assert!(Save::from_json(&edited).unwrap_err().to_string().contains("delete `checksum`"));
    let rows: Vec<_> = edited.lines().filter(|row| !row.contains("checksum")).collect();
    let loaded = Save::from_json(&format!("\u{feff}{}", rows.join("\r\n"))).unwrap().load(&story);
    assert_eq!(loaded.world.get("gold"), Ok(99.into()));
}

#[test]
fn thousands_of_variables_can_be_renamed_or_deleted_at_once() {
    const COUNT: i64 = 5000;
    let story = |declare: fn(i64) -> String| {
        Project::of(&((0..COUNT).map(declare).collect::<String>() + ": Hi.")).story()
    };
    let old = story(|n| format!("global a{n} = {n}\nvar b{n} = {n}\nvar gone{n} = 1\n"));
    let new = story(|n| format!("global c{n} = 0 [was a{n}]\nvar d{n} = 0 [was b{n}]\n"));
    let loaded = Game::started(&old, 0, Mode::Plainly).save().load(&new);
    assert_eq!(loaded.notes.len(), COUNT as usize);
    for n in 0..COUNT {
        assert_eq!(loaded.world.get(&format!("c{n}")), Ok(n.into()));
        assert_eq!(loaded.world.get(&format!("main.d{n}")), Ok(n.into()));
    }
}
