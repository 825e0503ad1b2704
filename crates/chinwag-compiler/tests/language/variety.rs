//! Alternatives and conditions inside a line.

use chinwag::{Cast, Event, Talk, World};

use crate::harness::{Mode, Project, check, play};

/// The first lines of a script that starts again whenever it ends, with their voice keys.
pub fn lines(script: &str, seed: u64, count: usize) -> Vec<(String, String)> {
    let mut world = World::new(&Mode::ALL[0].story(&Project::of(script)), seed);
    let mut lines = Vec::new();
    while lines.len() < count {
        let mut talk = Talk::start(&world, "main", Cast::default()).unwrap();
        while lines.len() < count
            && let Event::Line(line) = talk.next(&mut world).unwrap()
        {
            lines.push((line.text().to_owned(), line.voice()));
        }
    }
    lines
}

#[test]
fn a_sequence_stays_with_its_last_branch_and_a_cycle_starts_again() {
    play(
        "
        Ida: {cycle {Morning} {You again}}{sequence {, stranger} {, friend} {}}.
        -> start
        --- play
        Ida: Morning, stranger.
        Ida: You again, friend.
        Ida: Morning.
        Ida: You again.
        ",
    );
}

#[test]
fn an_inner_variety_takes_a_turn_only_when_it_is_shown() {
    play(
        "
        global n = 2
        : {cycle {<b>{cycle {a} {b}}</b>} {{n, plural, other {{cycle {#x} {#y}}}}}}
        -> start
        --- play
        : a <b at 0 \"a\">
        : 2x
        : b <b at 0 \"b\">
        : 2y
        ",
    );
}

#[test]
fn a_shuffle_shows_each_branch_in_every_round_and_none_twice_running() {
    let mut firsts = Vec::new();
    for seed in 0..40 {
        let shown = Vec::from_iter(
            lines(": {shuffle {a} {b} {c} {d}}", seed, 40).into_iter().map(|it| it.0),
        );
        assert!(shown.windows(2).all(|pair| pair[0] != pair[1]), "{shown:?}");
        for round in shown.chunks(4) {
            assert!(["a", "b", "c", "d"].iter().all(|it| round.contains(&it.to_string())));
        }
        firsts.push(shown[0].clone());
    }
    firsts.sort();
    firsts.dedup();
    assert_eq!(firsts.len(), 4);
}

#[test]
fn random_gives_each_branch_its_share() {
    let shown = lines(": {random {a} {b} {c}}", 1, 3000);
    for branch in ["a", "b", "c"] {
        assert!((900..1100).contains(&shown.iter().filter(|it| it.0 == branch).count()));
    }
    assert!(shown.windows(2).any(|pair| pair[0] == pair[1]));
}

#[test]
fn the_most_branches_all_take_their_turn() {
    let branches = String::from_iter((0..64).map(|n| format!(" {{{n}.}}")));
    let shown = lines(&format!(": {{cycle{branches}}}"), 1, 66);
    assert_eq!([&shown[63].0, &shown[64].0], ["63.", "0."]);
    check(&format!(": {{cycle{branches} {{x}}}}\n//^ error: more than 64 branches"));
}

#[test]
fn each_branch_has_a_voice_key() {
    let script = "global wet = false\nIda: {cycle {A} {B}}{if wet { wet}}. [@hi]\nset wet = true";
    let keys = Vec::from_iter(lines(script, 1, 2).into_iter().map(|it| it.1));
    assert_eq!(keys, ["main/hi.Ida.1.other", "main/hi.Ida.2.true"]);
}

#[test]
fn a_condition_chooses_words() {
    play(
        r#"
        global n = 0
        global mark: any = ""
        global cycle = "{"
        : {if n == 0 {none} else if min(n, 5) == 1 {one} else {{n}}}{if mark {!}} {if cycle == "{" then cycle else "x"}
        set n += 1
        set mark = n
        -> start
        --- play
        : none {
        : one! {
        : 2! {
        "#,
    );
    check(": {if 3 {x} else {y}}\n//^ error: must be true or false");
}

#[test]
fn a_line_that_waits_for_a_query_takes_one_turn() {
    play(
        "
        query name() -> text
        : {cycle {a} {b} {c}} {name()}
        * {cycle {x} {y} {z}}
        * {cycle {p} {q} {r}} {name()}
        -> start
        --- play
        ask name()
        > answer \"1\"
        : a 1
        ask name()
        > answer \"2\"
        menu x | p 2
        > pick x
        ask name()
        > answer \"3\"
        : b 3
        ask name()
        > answer \"4\"
        menu y | q 4
        ",
    );
}

#[test]
fn a_choice_takes_a_turn_when_it_is_shown_and_is_said_as_shown() {
    play(
        "
        * {cycle {Buy} {Get} {Take}} {n} [for n in range(1, 2)] [say]
        * {cycle {Never} {Shown}} [fallback]
        -> start
        --- play
        menu Buy 1 | Get 2
        > pick Get 2
        player: Get 2
        menu Take 1 | Buy 2
        ",
    );
}

#[test]
fn a_phrase_moves_on_when_it_is_shown_or_sent_and_not_when_it_is_tested() {
    play(
        r#"
        phrase hi: {cycle {a} {b} {c} {d}}
        command shout(words: text)
        : {hi} {hi} [if hi == "a"]
        do shout(hi) [if hi == "c"]
        : {hi}
        --- play
        : a b
        do shout("c")
        : d
        "#,
    );
}

#[test]
fn each_use_and_each_reword_has_its_own_turns() {
    play(
        "
        use hello as a
        use hello as b
        use hello as c
            reword @hi: {cycle {x} {y}}
        call a
        call a
        call b
        call c
        call c
        --- file hello
        : {cycle {one} {two}} [@hi]
        --- play
        : one
        : two
        : one
        : x
        : y
        ",
    );
}

#[test]
fn a_save_keeps_its_place_among_branches_that_are_edited() {
    play(
        "
        : {sequence {one} {two} {three} {four}} [@a]
        : Next. [@b]
        -> start
        --- play
        : one
        : Next.
        : two
        > edit {one} => {zero} {one}
        > edit {two} => {TWO}
        again : TWO
        : Next.
        : three
        : Next.
        > edit {sequence {zero} => {cycle {x} {y}} {sequence {zero}
        > edit {four} => {four} {five}
        : x four
        : Next.
        : y five
        : Next.
        : x five
        ",
    );
}

#[test]
fn a_save_follows_a_variety_to_another_file() {
    play(
        "
        : {cycle {one} {two} {three}} [@k3x9q2mz]
        : Next. [@b]
        -> start
        --- play
        : one
        : Next.
        --- file main
        call other
        : Next. [@b]
        -> start
        --- file other
        : {cycle {one} {two} {three}} [@k3x9q2mz]
        --- play
        : two
        ",
    );
}

#[test]
fn a_text_that_may_be_empty_gets_a_warning() {
    check(
        "
        global wet = true
        Ida: {sequence {Hello.} {}}
        //^ warning: sometimes empty
        +{if wet { Wet?}}
        Ida: {if wet {Wet.}}{if not wet {Dry.}}
        * {if wet {Towel}}
        //^ warning: sometimes empty
        ",
    );
}

#[test]
fn a_test_within_a_line_takes_no_turn_and_data_has_what_was_shown() {
    play(
        r#"
        phrase g: {sequence {Oh} {Ah} {}}
        phrase h: {cycle {a} {b}}
        Ann: Hi{if g != "" {, {g}}}. {h, select, a {A} other {B}}{h} [#sub: {h}]
        -> start
        --- play
        Ann: Hi, Oh. Aa [#sub: "a"]
        Ann: Hi, Ah. Bb [#sub: "b"]
        Ann: Hi. Aa [#sub: "a"]
        "#,
    );
}

#[test]
fn an_open_line_keeps_its_values_when_a_phrase_in_it_is_reworded() {
    play(
        "
        global gold = 1
        phrase they: {gold > 0, select, true {Shee} other {He}}
        Ann: {they} had {gold}.
        --- play
        Ann: Shee had 1.
        > set gold = 2
        > edit Shee => She
        again Ann: She had 1.
        ",
    );
}
