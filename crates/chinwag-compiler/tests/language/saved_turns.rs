//! What a save keeps of varieties and of the last speaker, through edits.

use chinwag::Save;
use serde_json::{Value as Json, json};

use crate::harness::{Game, Mode, Project, play, show};

/// Shows `old` some times, saves at the line after it, and gives the notes and what `new` shows.
/// Each is a line's words, and then any other rows.
#[track_caller]
fn after(old: &str, times: usize, new: &str) -> (String, String) {
    let story = |script: &str| {
        let (words, rest) = script.split_once('\n').unwrap_or((script, ""));
        Project::of(&format!(": {words} [@a]\n: - [@b]\n-> start\n{rest}")).story()
    };
    let shown = |game: &mut Game| {
        let (talk, world) = game.talk();
        let line = show(talk.next(world).unwrap());
        talk.next(world).unwrap();
        line[2..].to_owned()
    };
    let [bytes, json] = [Mode::ThroughBytes, Mode::ThroughJson].map(|mode| {
        let mut game = Game::started(&story(old), 1, mode);
        (0..times).for_each(|_| drop(shown(&mut game)));
        let notes = game.move_to(&story(new)).join("; ");
        (Vec::from_iter((0..3).map(|_| shown(&mut game))).join("|"), notes)
    });
    assert_eq!(bytes, json);
    bytes
}

#[test]
fn edits_that_keep_the_place_have_no_note() {
    let abc = "{sequence {a} {b} {c}}";
    for (old, times, new, shown) in [
        (abc, 1, "{sequence {z} {a} {b} {c}}", "b|c|c"),
        (abc, 1, "{sequence {a} {z} {b} {c}}", "z|b|c"),
        (abc, 1, "{sequence {a} {c}}", "c|c|c"),
        (abc, 1, "{sequence {c} {b} {a}}", "c|b|a"),
        (abc, 2, "{sequence {A} {B} {C}}", "C|C|C"),
        (abc, 5, "{sequence {a} {b} {c} {d} {e}}", "d|e|e"),
        (abc, 2, "{cycle {a} {b} {c}}", "c|a|b"),
        ("{random {a} {b}}", 4, "{cycle {a} {b}}", "a|b|a"),
        ("{random {a} {b}}", 4, "plain", "plain|plain|plain"),
        ("{cycle {x} {y} {x} {y}}", 1, "{cycle {v} {w} {x} {y} {x} {y}}", "y|x|y"),
        ("{cycle {{1}} {{2}} {{3}}}", 1, "{cycle {{0}} {{1}} {{2}} {{3}}}", "2|3|0"),
        ("{cycle {a} {b}}{cycle {x} {y} {z}}", 2, "{cycle {x} {y} {z}}{cycle {a} {b}}", "za|xb|ya"),
        (abc, 1, "{cycle {{sequence {a} {b} {c}}} {x}}", "b|x|c"),
        (abc, 1, "{hi}\nphrase hi: {sequence {a} {b} {c}}", "b|c|c"),
        (abc, 1, "{cycle {x} {y}}{hi}\nphrase hi: {sequence {a} {b} {c}}", "xb|yc|xc"),
        (
            "{hi}\nphrase hi: {cycle {a} {b}}",
            1,
            "{yo}\nphrase yo: {cycle {a} {b}} [was hi]",
            "b|a|b",
        ),
    ] {
        assert_eq!(after(old, times, new), (shown.into(), "".into()), "{old} => {new}");
    }
}

#[test]
fn a_shuffle_finishes_its_round_among_edited_branches() {
    let (old, new) = ("{shuffle {a} {b} {c} {d}}", "{shuffle {d} {e} {c} {b} {a}}");
    let mut rest = after(old, 2, old).0[..3].to_owned() + "|e";
    let sorted = |shown: &mut String| std::collections::BTreeSet::from_iter(shown.chars());
    assert_eq!(sorted(&mut after(old, 2, new).0), sorted(&mut rest));
}

#[test]
fn turns_that_are_lost_have_a_note() {
    let abc = "{sequence {a} {b} {c}}";
    for (old, new, shown, note) in [
        (abc, "{sequence {b} {c}}", "b|c|c", "a branch that the text at main.wag:1 had shown"),
        (abc, "{sequence {A} {z} {b} {c}}", "A|z|b", "a branch that"),
        (abc, "plain", "plain|plain|plain", "the turns of `@a` in `main`"),
        (abc, "{cycle {x} {y}}{cycle {p} {q}}", "xp|yq|xp", "the turns of `@a`"),
        ("{hi}\nphrase hi: {cycle {a} {b}}", "{cycle {a} {b}}", "a|b|a", "the turns of `hi`"),
    ] {
        let found = after(old, 1, new);
        assert!(found.0 == shown && found.1.contains(note), "{old} => {new}: {found:?}");
    }
}

#[test]
fn a_variety_that_is_set_aside_comes_back_and_no_other_takes_its_turns() {
    play(
        "
        : {if true {{cycle {a} {b} {c}}}}{cycle {x} {y} {z}} [@a]
        : Next. [@b]
        -> start
        --- play
        : ax
        : Next.
        > edit {cycle {x} {y} {z}} => !
        note turns of `@a`
        : b!
        : Next.
        > edit ! => {cycle {p} {q} {r}}
        note turns of `@a`
        : cp
        : Next.
        > edit {cycle {p} => {if true {{cycle {x} {y} {z}}}}{cycle {p}
        : ayq
        ",
    );
}

#[test]
fn varieties_that_stand_side_by_side_stay_in_step() {
    play(
        "
        : {cycle {a} {b} {c}}! [@a]
        : Next. [@b]
        -> start
        --- play
        : a!
        : Next.
        : b!
        > edit ! => {cycle {x} {y} {z}}
        again : by
        : Next.
        : cz
        : Next.
        : ax
        ",
    );
}

#[test]
fn a_mods_reword_has_turns_of_its_own_that_wait_while_it_is_off() {
    let patch = "--- file extra:fix\npatch main\n    reword @a: {cycle {x} {y} {z}} [@r]";
    play(&format!(
        ": {{cycle {{a}} {{b}} {{c}}}} [@a]\n: Next. [@b]\n-> start
--- play\n: a\n: Next.
{patch}
--- play\n: x\n: Next.
--- delete extra:fix
--- play\nnote turns of `@r`\n: b\n: Next.
{patch}
--- play\n: y"
    ));
}

#[test]
fn a_phrase_keeps_its_turns_when_it_is_made_global_in_a_used_module() {
    play(
        "
        use inn
        call inn [@c]
        -> start
        --- file inn
        phrase hi: {cycle {a} {b} {c}}
        : {hi} [@a]
        --- play
        : a
        > edit phrase hi => global phrase hi
        : b
        ",
    );
}

#[test]
fn the_open_line_keeps_its_branches_when_it_is_reworded() {
    play(
        "
        phrase hi: {cycle {a} {b} {c}}
        : {hi} {hi} {sequence {x} {y} {z}}. [@a]
        -> start
        --- play
        : a b x.
        > edit }}. => }}!
        again : a b x!
        > edit {x} {y} => {y}
        note a branch that
        again : a b y!
        : c a z!
        ",
    );
}

#[test]
fn the_open_line_gives_a_turn_to_a_variety_that_is_new_in_it() {
    play(
        "
        : Hi [@a]
        -> start
        --- play
        : Hi
        > edit Hi => Hi {cycle {a} {b} {c}}
        again : Hi a
        : Hi b
        ",
    );
}

#[test]
fn each_choice_of_the_open_menu_keeps_its_branch_when_it_is_reworded() {
    play(
        "
        * {cycle {Buy} {Get} {Take}} {n} [for n in range(1, 2)] [say] [@a]
        -> start
        --- play
        menu Buy 1 | Get 2
        > edit {n} => {n}!
        again menu Buy 1! | Get 2!
        > edit {Buy} => {Nab} {Buy}
        again menu Buy 1! | Get 2!
        > pick Buy 1!
        player: Buy 1!
        > edit {n}! => {n}?
        again player: Buy 1?
        menu Take 1? | Nab 2?
        ",
    );
}

#[test]
fn the_last_speaker_is_kept_at_any_event_and_under_a_new_name() {
    for (row, event, reply) in [
        ("* Go. [@w]", "menu Go.", "> pick Go."),
        ("do nod() [@w]", "do nod()", ""),
        ("end [if no()] [@w]", "ask no()", "> answer false"),
        ("+ and [@w]", "Ann+ and", ""),
    ] {
        play(&format!(
            "command nod()\nquery no() -> bool\ncharacter Ann\nAnn: One [@a]\n{row}\n+ two. [@b]
--- play\nAnn: One\n{event}
> edit character Ann\\nAnn: => character Anna [was Ann]\\nAnna:
{reply}\nAnna+ two."
        ));
    }
}

#[test]
fn the_open_line_may_become_a_piece_and_the_reverse() {
    play(
        "
        Ann: One [@a]
        Ann: two [@b]
        + three. [@c]
        --- play
        Ann: One
        Ann: two
        > edit Ann: two => + two
        again Ann+ two
        > edit + two => Bob: two
        again Bob: two
        Bob+ three.
        ",
    );
}

#[test]
fn odd_numbers_in_a_saves_turns_still_give_a_branch() {
    for mode in ["sequence", "cycle", "shuffle", "random"] {
        let story =
            |end| Project::of(&format!(": {{{mode} {{a}} {{b}}}}{end} [@a]\n-> start")).story();
        let mut game = Game::started(&story(""), 1, Mode::Plainly);
        let (talk, world) = game.talk();
        talk.next(world).unwrap();
        for (field, value) in [
            ("last", json!(255)),
            ("last", json!(64)),
            ("used", json!([0, 1, 1, 63, 64, 255])),
            ("count", json!(u32::MAX)),
            ("count", json!(0)),
            ("mode", json!("best")),
            ("branches", json!([])),
            ("branches", json!(vec![7; 5000])),
        ] {
            let mut save: Json = serde_json::from_str(&game.save().to_json()).unwrap();
            save.as_object_mut().unwrap().remove("checksum");
            let mut records = save["world"].as_array_mut().unwrap().iter_mut();
            records.find_map(|it| it.pointer_mut("/varieties/a/0")).unwrap()[field] = value;
            let mut loaded = Save::from_json(&save.to_string()).unwrap().load(&story("!"));
            let talk = &mut loaded.talks[0].1;
            let mut shown = vec![show(talk.waiting().unwrap())];
            shown.extend((0..4).map(|_| show(talk.next(&mut loaded.world).unwrap())));
            assert!(shown.iter().all(|it| it == ": a!" || it == ": b!"), "{field}: {shown:?}");
        }
    }
}

#[test]
fn a_row_that_asks_through_a_phrase_in_a_variable_keeps_its_place() {
    play(
        "
        query has() -> bool
        phrase rumour: {has()}
        global word = rumour
        : One {word}.
        : Two {has()}.
        --- play
        ask has()
        > answer true
        : One true.
        ",
    );
}

#[test]
fn a_save_with_no_last_speaker_as_of_0_1_gives_the_piece_to_nobody() {
    let story = Project::of("Ann: One [@a]\n* Go. [@go]\n+ two. [@b]").story();
    let mut game = Game::started(&story, 1, Mode::Plainly);
    let (talk, world) = game.talk();
    (0..2).for_each(|_| _ = talk.next(world).unwrap());
    let mut save: Json = serde_json::from_str(&game.save().to_json()).unwrap();
    save.as_object_mut().unwrap().retain(|key, _| key != "checksum" && key != "story");
    assert_eq!(save["talks"][0].as_object_mut().unwrap().remove("speaker"), Some(json!("Ann")));
    let mut loaded = Save::from_json(&save.to_string()).unwrap().load(&story);
    let talk = &mut loaded.talks[0].1;
    talk.choose(&mut loaded.world, 0).unwrap();
    assert_eq!(show(talk.next(&mut loaded.world).unwrap()), "+ two.");
}
