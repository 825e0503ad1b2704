//! Varieties, conditions within a text, and lines in pieces.

use super::cases::{switches, unreached};
use super::features::{assert_exact, brief, fault_lines, search, story_of};
use super::*;

#[test]
fn a_fault_in_a_later_branch_is_found() {
    for text in [
        "{sequence {a} {b} {{6 / zero}}}",
        "{cycle {a} {{6 / zero}}}",
        "{shuffle {a} {b} {{cycle {c} {{6 / zero}}}}}",
        "{random {a} {{6 / level()}}}",
        "{cycle {a} {{6 / random(0, 1)}}}",
        "{late}",
        "{cycle {a} {{6 / zero, number}}}",
        "{late + \"!\"}",
        "{hail, select, Yo {{6 / zero}} other {a}}",
        "{hail} {hail} {first(common(list(hail), list(\"Hi\")))}",
        "{if hail == \"Yo\" {{6 / zero}}}",
    ] {
        let head = "var zero = 0\nquery level() -> int\nphrase hail: {sequence {Hi} {Hi} {Hi} {Yo}}\n\
                    phrase late: {sequence {a} {{6 / zero}}}\n";
        for row in [":", "*"] {
            let script = format!("{head}{row} {text}\n: {{hail}}");
            assert_eq!(fault_lines(&[("a", &script)]), [5], "{script}");
        }
    }
}

#[test]
fn a_path_forces_even_the_rolls_on_which_nothing_depends() {
    let script = "var n = 1\n: {shuffle {a} {b} {c}}\n* {random {d} {e}}\nset n = random(0, 1)\n\
                  Ida: {random {f} {g}} {random {h} {{6 / n}}}";
    let report = search(&[("a", script)], brief());
    assert_eq!(report.findings.len(), 1);
    assert_passes_as_a_test(&story_of(&[("a", script)]), &report.findings[0].path);
}

#[test]
fn a_branch_that_never_comes_up_does_not_fault() {
    for script in [
        "var zero = 0\n: {sequence {a} {{6 / zero}}} [once]",
        "var n = 0\n: {sequence {a} {{6 / n}}}\nset n = 1",
        "var n = 0\n: {if n > 0 {{6 / n}} else {none}}\nset n = 1",
    ] {
        assert_exact(&[("a", script)], brief());
    }
}

#[test]
fn a_condition_follows_a_phrase_wherever_that_is_shown() {
    let reader = "global phrase hail: {sequence {Hi} {Yo} {Ho}}\nglobal kept = \"\"\n\
                  : Third. [if hail == \"Ho\"]\n: Other. [if hail == \"No\"] [@never]";
    for shower in
        [": {hail}", "command tell(words: text)\ndo tell(hail)", "set kept = hail\n: {kept}"]
    {
        assert_exact(&[("a", reader), ("b", shower)], brief());
    }
    let looks = "phrase hail: {cycle {Hi} {Yo}}\n: Second. [if hail == \"Yo\"] [@never]";
    assert_exact(&[("a", looks)], brief());
    let rolls =
        "phrase hail: {random {Hi} {Yo}}\nvar t = \"\"\nset t = hail\n: Yo. [if t == \"Yo\"]";
    assert_exact(&[("a", rolls)], brief());
}

#[test]
fn a_joined_phrase_keeps_the_words_that_it_had() {
    let script = "global n = 0 [#grammar]\nphrase p: {n, number}\nvar t = \"\"\nset n = 1000\nset t = p + \"!\"\n\
                  set n = 0\n: Then. [if t == \"1,000!\"]\n: Now. [if t == \"0!\"] [@never]";
    assert_exact(&[("a", script)], brief());
}

#[test]
fn varieties_on_which_nothing_depends_add_no_states() {
    let states = |variety: &str| {
        let line = |n| format!(": {variety} {{hail}} {{price * {n}}} {{if rich {{{variety}}}}}\n");
        let lines: String = (0..30).map(line).collect();
        let script = format!(
            "var price = 1\nvar rich = true\nphrase hail: {variety}\ncommand tell(words: text)\n\
             {lines}do tell(hail)\n* {variety}\n: No. [if price == 2] [@never]"
        );
        let report = search(&[("a", &script)], brief());
        assert_eq!(unreached(&report), [["never"].into(), vec![]]);
        assert!(report.faults_are_decided && report.traps_are_decided);
        report.states
    };
    for mode in ["shuffle", "random", "cycle", "sequence"] {
        assert_eq!(states(&format!("{{{mode} {}}}", "{a} ".repeat(40))), states("a"));
    }
}

#[test]
fn what_chooses_whether_a_kept_phrase_is_shown_is_followed() {
    for text in ["{if lit {{t}}}", "{lit, select, true {{t}} other {a}}", "{cycle {a} {{t}}}"] {
        let script = format!(
            "var n = 0\nphrase p: {{1 / n}}\nvar t = p\nvar lit = false\n: {text}\nset lit = true"
        );
        assert_eq!(fault_lines(&[("a", &script)]).len(), 1, "{text}");
    }
}

#[test]
fn a_piece_has_whichever_speaker_came_before_it() {
    let head = "character Ida [#rank: 2]\ncharacter Tom\nvar who: speaker = Ida\n";
    for before in [
        "* A.\n    Ida: A.\n* B.\n    Tom: B.\nmenu\n* On.",
        "* A.\n* B.\n    set who = Tom\nmenu\n* On.\n{who}: Well\nmenu\n* On.",
        "Ida: Well\n* A.\n* B. [say]\nmenu\n* On.",
    ] {
        let script = format!("{head}{before}\n+, {{6 / speaker.rank}}");
        assert_eq!(fault_lines(&[("a", &script)]), [script.lines().count() as u32], "{script}");
    }
    let script = format!("{head}Tom: Well\nIda: Well\n* On.\n+, {{6 / speaker.rank}}");
    assert_exact(&[("a", &script)], brief());
}

#[test]
fn the_prover_leaves_out_the_half_of_an_if_that_is_never_taken() {
    let script = "var zero = 0\n== start\n: {if zero > 0 {{6 / zero}} else {none}}\ncall panel\n";
    let report = search(&[("a", &(script.to_owned() + &switches()))], brief());
    assert!(report.faults_are_decided && report.findings.is_empty());
}

#[test]
fn a_condition_on_a_phrase_that_rolls_is_never_said_to_hold() {
    let script = "phrase hail: {random {Hi} {Yo}}\nvar t = \"Hi\"\nlet direct = hail == \"Hi\"\n\
                  let kept = t == \"Hi\"\nset t = hail\n: Done.";
    let story = story_of(&[("a", script)]);
    let ask = |name: &str| Options {
        questions: vec![Question::Condition { name: name.into(), value: false }],
        ..brief()
    };
    assert!(verify(&story, &ask("a.direct"), &|_| {}).is_err());
    assert!(matches!(searched(&story, &ask("a.kept")).answers[..], [Verdict::Unknown]));
}
