//! Variables, expressions and faults.

use crate::harness::play;

/// Plays each expression in a line. One that gives `! words` is a fault.
fn evaluate(declarations: &str, cases: &[(&str, &str)]) {
    let (mut script, mut transcript) = (format!("{declarations}\n"), String::new());
    for (number, (expression, result)) in cases.iter().enumerate() {
        script += &format!("== case{number}\n: = {{{expression}}}\n");
        transcript += &match result.strip_prefix("! ") {
            Some(words) => format!("> start main.case{number}\nfault main.wag: … {words}\n"),
            None => format!("> start main.case{number}\n: = {result}\n"),
        };
    }
    play(&format!("{script}--- play\n{transcript}"));
}

#[test]
fn operators_bind_as_usual() {
    evaluate(
        "var zero = 0",
        &[
            ("1 + 2 * 3 - 4", "3"),
            ("10 - 3 - 2", "5"),
            ("-(1 + 2) * -2", "6"),
            ("7 / 2", "3"),
            ("-7 / 2", "-3"),
            ("7 / 2.0", "3.5"),
            ("7 % 3", "1"),
            ("0.1 + 0.2", "0.3"),
            ("1 == 1.0", "true"),
            ("not 1 > 2 and true", "true"),
            ("true or false and false", "true"),
            ("false and 1 / zero == 0", "false"),
            ("true or 1 / zero == 0", "true"),
            ("if zero == 0 then 1 else 1 / zero", "1"),
            ("(if true then 1 else 2.5) / 2", "0.5"),
            (r#""a\"" + "b}""#, r#"a"b}"#),
            (r#""a" != "A""#, "true"),
            ("9223372036854775807 > 9223372036854775806", "true"),
        ],
    );
}

#[test]
fn functions_do_what_their_names_say() {
    evaluate(
        "",
        &[
            ("min(3, 2)", "2"),
            ("max(1, 2.5)", "2.5"),
            ("abs(-4)", "4"),
            ("clamp(12, 0, 10)", "10"),
            ("floor(-1.5)", "-2"),
            ("ceil(1.2)", "2"),
            ("round(2.5)", "3"),
            ("sqrt(9)", "3"),
            ("pow(2, 10)", "1024"),
            ("pow(2.0, -1)", "0.5"),
            ("int(-2.9)", "-2"),
            (r#"int("12") + 1"#, "13"),
            ("float(1) / 4", "0.25"),
            (r#"text(12) + "!""#, "12!"),
            ("bool(0)", "false"),
            (r#"speaker("npc") == npc"#, "true"),
            ("bit_and(6, 3) + bit_or(6, 3) * 10 + bit_xor(6, 3) * 100", "572"),
            (r#"contains("harbour", "arb") and contains("harbour", "")"#, "true"),
            (r#"contains("harbour", "Arb") or contains("arb", "harbour")"#, "false"),
            ("contains(\"cafe\u{301} noir\", \"f\u{e9}\")", "true"),
            ("random(4, 4)", "4"),
        ],
    );
}

#[test]
fn impossible_sums_are_faults() {
    evaluate(
        "var zero = 0\nvar most = 9223372036854775807\nlet broken = 1 / zero",
        &[
            ("1 / zero", "! divide by zero"),
            ("1 % zero", "! divide by zero"),
            ("1.0 / zero", "! divide by zero"),
            ("most + 1", "! too large"),
            ("-most - 2", "! too large"),
            ("most * 2", "! too large"),
            ("(-most - 1) / -1", "! too large"),
            ("abs(-most - 1)", "! too large"),
            ("-(-most - 1)", "! too large"),
            ("pow(2, 64)", "! too large"),
            ("pow(10.0, 400)", "! too large"),
            ("int(pow(10.0, 30))", "! too large"),
            ("sqrt(zero - 1)", "! no answer"),
            ("random(2, zero)", "! lower number first"),
            (r#"int("many")"#, "! not a number"),
            (r#"float("nan")"#, "! not a number"),
            ("broken", "! `broken` at main.wag:3"),
            ("random(-most - 1, most) <= most", "true"),
        ],
    );
}

#[test]
fn any_is_checked_as_it_is_played() {
    let declarations = "var yes: any = true\nvar none: any = 0\nvar one: any = \"1\"\n\
        var word: any = \"x\"\nvar blank: any = \"\"";
    evaluate(
        declarations,
        &[
            ("yes + 1", "2"),
            ("yes == 1", "true"),
            ("none == false", "true"),
            ("one == 1", "false"),
            ("not none and not blank", "true"),
            ("if word then 1 else 2", "1"),
            ("word + one", "x1"),
            ("yes, select, true {a} other {b}", "a"),
            ("none, plural, =0 {none} other {some}", "none"),
            ("word * 2", "! a number is needed"),
            ("word, plural, other {#}", "! number"),
        ],
    );
}

#[test]
fn variables_are_kept_for_their_scope() {
    play(
        r#"
        var all = 0
        var talk = 0 per talk
        var page = "" per npc
        global debt = 0.5 per player
        set all += 1
        set talk += 1
        set page += "x"
        set debt -= 1
        : {all} {talk} {page} {debt}
        --- play
        > start npc=Ann player=Bo
        : 1 1 x -0.5
        > start npc=Cy player=Bo
        : 2 1 x -1.5
        > start npc=Ann player=Di
        : 3 1 xx -0.5
        > start
        : 4 1 x -0.5
    "#,
    );
}

#[test]
fn of_reaches_someone_elses_state() {
    play(
        r#"
        global trust = 1 per npc
        var who: speaker = Erek
        set trust of Erek += 2
        set trust of "Old Tom" = trust of who * 2
        : {trust} {trust of Erek} {trust of "Old Tom"} {trust of Nobody}
        --- play
        : 1 3 6 1
        > start npc=Erek
        : 5 5 10 1
    "#,
    );
}

#[test]
fn a_let_is_worked_out_when_read_and_declarations_stand_anywhere() {
    play(
        r#"
        : {rich} {mood}
        set gold = 200
        set mood = Mood.angry
        : {rich} {mood == angry}
        let rich = double > 100
        let double = gold * 2
        --- file shared
        global gold = 3 * 4
        enum Mood: calm, angry
        global mood = calm
        --- file twin
        global gold = 3 * 4
        --- play
        : false calm
        : true true
        > get mood = "angry"
        > get main.rich = true
        > set mood = "sad" ! `mood` … calm
        > set gold = 1.5 ! `gold`
        > set main.rich = false ! `main.rich`
        > get silver = 0 ! `silver`
        > get gold = 200
    "#,
    );
}

#[test]
fn a_fault_ends_the_talk_and_leaves_the_world_usable() {
    play(
        r"
        global n = 0
        set n += 1
        * Safe. [once shown]
        * Share {6 / (n - 1)}.
        --- play
        fault main.wag:4 … divide by zero
        end
        > start
        menu Safe. | Share 6.
    ",
    );
}
