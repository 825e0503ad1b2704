//! Stories that each need one particular way of searching.

use super::*;

fn check(script: &str, options: Options) -> (Story, Report) {
    let build = compile(vec![Source::new("a", script)]);
    let story = build.story.unwrap_or_else(|| panic!("{}", build.diagnostics[0]));
    let report = searched(&story, &options);
    (story, report)
}

/// The ids of the lines that are unreachable, and of those that are unknown.
pub(super) fn unreached(report: &Report) -> [Vec<&str>; 2] {
    let ids = |is: fn(&Verdict) -> bool| {
        report.lines.iter().filter(|line| is(&line.verdict)).map(|line| &*line.id).collect()
    };
    [
        ids(|verdict| matches!(verdict, Verdict::Unreachable)),
        ids(|verdict| matches!(verdict, Verdict::Unknown)),
    ]
}

/// Forty switches, so that no sweep can finish.
pub(super) fn switches() -> String {
    let declared: String = (0..40).map(|n| format!("var on{n} = false\n")).collect();
    let flips: String = (0..40)
        .map(|n| format!("* Flip {n}.\n    set on{n} = not on{n}\n    : Lit {n}. [if on{n}]\n"))
        .collect();
    format!("{declared}== panel\n{flips}* Leave.\n    return\n-> panel\n")
}

#[test]
fn a_counter_that_only_grows_is_finite() {
    let (_, report) = check(
        "var n = 0\nset n += 2\n: Odd. [if n == 7] [@odd]\n: Far. [if n > 40]",
        Options::default(),
    );
    assert_eq!(unreached(&report), [vec!["odd"], vec![]]);
}

#[test]
fn a_line_is_proved_unreachable_among_too_many_states() {
    let script = "var key = false\nvar door = false\n== start\ncall panel\n* Take.\n    set key = true\n\
                  * Open. [if key]\n    set door = true\n* Look.\n    : How? [if door and not key] [@how]\n";
    let (_, report) = check(&(script.to_owned() + &switches()), Options::default());
    assert_eq!(unreached(&report), [vec!["how"], vec![]]);
    assert!(report.faults_are_decided && report.traps_are_decided);
}

#[test]
fn deep_locks_are_opened_among_too_many_states() {
    let lock = |n| format!("* Right {n}. [if depth == {n}]\n    set depth = {}\n", n + 1);
    let locks: String = (0..40).map(lock).collect();
    let script = format!(
        "var depth = 0\n== start\n: Prize. [if depth == 40] [@prize]\n{locks}* Wrong.\n    set depth = 0\n\
         * Fiddle.\n    set depth = 0\n    call panel\n{}",
        switches()
    );
    let (story, report) = check(&script, Options::default());
    assert_eq!(unreached(&report), [Vec::<&str>::new(), vec![]]);
    let Verdict::Reached(path) = &report.lines[0].verdict else {
        panic!("the prize is the first line")
    };
    assert_eq!(replay(&story, &path.shortened()).0.get("a.depth"), Ok(Value::Int(40)));
}

#[test]
fn what_cannot_be_tried_is_unknown() {
    let options = Options { time: Duration::from_millis(500), ..Options::default() };
    let (_, report) = check(
        "query x() -> int\nvar n = 0\nset n = x()\n: Root. [if n % 9973 == 7 and n > 99999999] [@root]",
        options,
    );
    assert_eq!(unreached(&report), [vec![], vec!["root"]]);
}

#[test]
fn a_trap_is_named_at_its_menu() {
    let script = "var key = true\n== start\n* Drop the key. [once]\n    set key = false\n* Go. [needs key]\n    end\n* Wait.\n-> start";
    let (story, report) = check(script, Options::default());
    let [trap] = &report.findings[..] else { panic!("{:?}", report.findings) };
    assert_eq!((trap.kind, trap.location.line), (FindingKind::Trap, 3));
    assert_eq!(replay(&story, &trap.path).0.get("a.key"), Ok(Value::Bool(false)));
}

#[test]
fn a_rule_holds_or_is_broken_with_a_path() {
    let ask = || Options {
        questions: vec![Question::Condition { name: "a.solvent".into(), value: false }],
        ..Options::default()
    };
    let shop = |least| {
        format!(
            "global gold = 5\nlet solvent = gold >= 0\n== start\ncall panel\n* Buy. [needs gold >= {least}]\n    set gold -= 2\n* No.\n{}",
            switches()
        )
    };
    assert!(matches!(check(&shop(2), ask()).1.answers[..], [Verdict::Unreachable]));
    let (story, report) = check(&shop(1), ask());
    let [Verdict::Reached(path)] = &report.answers[..] else { panic!("{:?}", report.answers) };
    assert_eq!(replay(&story, &path.shortened()).0.get("gold"), Ok(Value::Int(-1)));
}

#[test]
fn the_game_may_change_what_is_stated() {
    let script = "global rank = 0\n: Low. [if rank == 0]\n: High. [if rank == 7] [@high]";
    let changing = |values| Options {
        changes: vec![Change { variable: "rank".into(), values }],
        ..Options::default()
    };
    assert_eq!(unreached(&check(script, Options::default()).1), [vec!["high"], vec![]]);
    assert_eq!(unreached(&check(script, changing(vec![1.into()])).1), [vec!["high"], vec![]]);
    assert_eq!(unreached(&check(script, changing(Vec::new())).1), [Vec::<&str>::new(), vec![]]);
}

#[test]
fn a_jump_to_a_value_goes_where_the_value_may() {
    let script = "var page: section = one per npc\n== start\n-> {page}\n== one\n: One.\nset page = two\n== two\n: Two.\n== three\n: Three. [@three]";
    assert_eq!(unreached(&check(script, Options::default()).1), [vec!["three"], vec![]]);
}

#[test]
fn what_needs_a_second_talk_is_proved_unreachable_in_a_single_one() {
    let script = "== start\n: Again. [if seen(@met)] [@again]\n: Hello. [@met]\ncall panel\n\
                  menu [once]\n* Left. -> on\n* Right.\n    * Sure? -> on [once]\n: Spent. [@spent]\n== on\n";
    for (is_one_talk, unreachable) in [(false, vec![]), (true, vec!["again", "spent"])] {
        let options = Options { is_one_talk, ..Options::default() };
        let (_, report) = check(&(script.to_owned() + &switches()), options);
        assert_eq!(unreached(&report), [unreachable, vec![]]);
    }
}

#[test]
fn a_piece_with_no_words_is_not_missed() {
    let script =
        "var wet = false\n: Rain.\n+{\"\"} [runs on] [if wet]\n+, still. [if wet] [@still]";
    assert_eq!(unreached(&check(script, Options::default()).1), [vec!["still"], vec![]]);
}
