//! Pools, and what decides between the children of a pick.

use chinwag_compiler::{Compiler, Input, Settings};

use super::cases::{switches, unreached};
use super::features::{assert_exact, brief, changing, fault_lines, search, story_of};
use super::*;

const HEAD: &str = "pool barks\nglobal wet = false\nglobal hat = false\nglobal gold = 0\n\
                    query hurt() -> bool\nquery hp() -> int\nquery event() -> text\n";

/// A member for each set of attributes, named `a`, `b` and so on, as its line is.
fn members(attributes: &[&str]) -> String {
    let member = |(name, own)| format!("== {name} [in barks] {own}\n: Bark. [@{name}]\n");
    ('a'..).zip(attributes).map(member).collect()
}

/// Each line that is not reached, with its cause.
fn losers(mode: &str, attributes: &[&str]) -> Vec<String> {
    losers_before("", mode, attributes)
}

fn losers_before(rest: &str, mode: &str, attributes: &[&str]) -> Vec<String> {
    let main = format!(
        "{HEAD}== start\npick {mode} from barks\n* Rain.\n    set wet = true\n\
         * Buy. [if wet]\n    set hat = true\n* Wait.\n{rest}"
    );
    let report = search(&[("main", &main), ("barks", &members(attributes))], Options::default());
    assert!(report.findings.is_empty() && unreached(&report)[1].is_empty(), "{attributes:?}");
    let unseen = report.lines.iter().filter(|it| !matches!(it.verdict, Verdict::Reached(_)));
    let told = |line: &LineVerdict| match &line.cause {
        Some(Cause::Outranked(rivals)) => rivals.iter().fold(line.id.clone(), |all, it| {
            format!("{all} < {} {:?}", it.section.as_ref().unwrap(), it.lead)
        }),
        Some(Cause::NoWeight) => format!("{} has no weight", line.id),
        None => line.id.clone(),
    };
    unseen.map(told).collect()
}

#[test]
fn a_bark_is_proved_never_to_win_among_too_many_states() {
    let barks = ["[if hp() < 3]", "[if hp() < 9 and not hurt()]", "[if hp() < 5 and gold == 0]"];
    let told = losers_before(&format!("call panel\n{}", switches()), "specific", &barks);
    assert_eq!(told, ["a < barks.c Terms"]);
}

#[test]
fn a_bark_that_can_never_win_is_told_with_the_one_that_does() {
    for (mode, attributes, told) in [
        ("best", &["[if hurt() and wet]", "[if hurt()] [priority 1]"][..], "a < barks.b Priority"),
        ("specific", &["[if hat]", "[if hat and wet]"], "a < barks.b Terms"),
        ("specific", &["[if hp() < 9]", "[if hp() <= 20 and gold == 0]"], "a < barks.b Terms"),
        ("first", &["[if event() != \"\"]", "[if event() == \"hit\"]"], "b < barks.a Place"),
        (
            "first",
            &["[if not (hp() < 3 or wet)]", "[if 2 < hp() and not wet]"],
            "b < barks.a Place",
        ),
        ("specific", &["", "[if wet]", "[if not wet]"], "a < barks.b Terms < barks.c Terms"),
        ("first", &["[if hurt()]", "[if not hurt()]", ""], "c < barks.a Place < barks.b Place"),
        ("first", &["[if hp() < 3]", "[if hp() > 2]", ""], "c < barks.a Place < barks.b Place"),
        ("random", &["[weight 0]", "[weight 1000000]", ""], "a has no weight"),
        ("best", &["[if gold > 0]", "[priority 1]"], "a"),
    ] {
        assert_eq!(losers(mode, attributes), [told]);
    }
}

#[test]
fn a_bark_whose_rival_sometimes_stands_aside_is_reached() {
    for rival in [
        "[if hp() < 9] [cooldown 1]",
        "[if hp() < 9] [once]",
        "[if hp() < 8]",
        "[if hp() != 8]",
        "[if hp() < 9 and hurt()]",
    ] {
        assert_eq!(losers("best", &["[if hp() < 9]", &format!("{rival} [priority 1]")]), [""; 0]);
    }
    assert_eq!(losers("first", &["[if random(0, 1) == 1]"; 2]), [""; 0]);
    assert_eq!(losers("first", &["[if hp() < 3]", "[if hp() > 3]", ""]), [""; 0]);
    assert_eq!(losers("first", &["[cooldown 2]", "[cooldown 1]", ""]), [""; 0]);
    assert_eq!(losers("specific", &["[if wet]", "[if hat]", "[weight 0]"]), [""; 0]);
}

#[test]
fn a_phrase_that_rolls_may_pass_for_one_child_and_not_for_the_next() {
    let script = "phrase p: {random {a} {b}}\nvar t = p\npick first\n    : A. [if t == \"a\"]\n    : B. [if t == \"a\"]";
    assert_exact(&[("a", script)], brief());
}

#[test]
fn the_children_of_a_written_pick_have_causes_too() {
    let script =
        "query hp() -> int\npick first\n    : Low. [if hp() < 9]\n    : Lower. [if hp() < 3]";
    let report = search(&[("a", script)], brief());
    let Some(Cause::Outranked(rivals)) = &report.lines[1].cause else { panic!("{report:?}") };
    assert_eq!(Vec::from_iter(rivals.iter().map(|it| it.location.line)), [3]);
}

#[test]
fn what_lies_behind_a_cooldown_or_a_weight_is_played() {
    let main = format!("{HEAD}pick random from barks\n");
    let barks = "== a [in barks] [weight 2000000]\n: A.\n== b [in barks]\n: {1 / gold}\n== c [in barks] [weight 99999]\n: C.";
    let report = search(&[("main", &main), ("barks", barks)], brief());
    assert!(report.findings.len() == 1 && report.faults_are_decided);
    assert_passes_as_a_test(
        &story_of(&[("main", &main), ("barks", barks)]),
        &report.findings[0].path,
    );
    let script = "var n = 0\npick first\n    end [cooldown 1]\n: {1 / n}";
    assert_eq!(fault_lines(&[("a", script)]), [4]);
}

#[test]
fn every_member_is_offered() {
    let main = format!("{HEAD}* Bye.\n    end\noffer from barks\n-> start");
    let topics = "== a [in barks]\n* Rain?\n    set wet = true\n== b [in barks] [if wet]\n* Hat?\n    : A hat.\n\
                  == c [in barks] [if hat]\n* Nice hat. [@never]";
    assert_exact(&[("main", &main), ("topics", topics)], brief());
    let empty = format!("{HEAD}-> @all\n* Only.\noffer from barks [@all]");
    assert_exact(&[("main", &empty)], brief());
}

#[test]
fn a_way_out_that_only_a_member_gives_may_be_shut() {
    let main = format!("{HEAD}== start\n* Stay.\noffer from barks\n-> start");
    let door = "== door [in barks] [if hurt()]\n* Leave.\n    end";
    let report = search(&[("main", &main), ("door", door)], brief());
    assert_eq!(Vec::from_iter(report.findings.iter().map(|it| it.kind)), [FindingKind::HeldTrap]);
}

#[test]
fn a_member_is_no_start_and_a_shared_row_is_cast_as_the_members_ask() {
    let barks = members(&["[if npc == Ida]", "[if npc == Tom]", "[if gold > 0]"]);
    let barks = format!("{barks}character Ida\ncharacter Tom");
    let row = format!("{HEAD}pick best from barks");
    for (module, unseen) in [("street", &["c"][..]), ("ida", &["b", "c"])] {
        let report = search(&[(module, &row), ("barks", &barks)], brief());
        assert_eq!(unreached(&report), [unseen, &[]]);
        assert!(report.assumptions.iter().all(|it| !it.contains("barks")), "{report:?}");
    }
}

#[test]
fn a_mod_adds_members_that_may_outrank_those_of_the_game() {
    let input =
        |name, text: &str| Input::Sources(vec![Source::new(name, text)], Settings::default());
    let game = input("main", &format!("{HEAD}pick best from barks\n{}", members(&["[if hurt()]"])));
    let own = input("hats", "== loud [in barks] [if hurt()] [priority 2]\n: Ow.");
    let story = Compiler::default().build(game, vec![("m".into(), own)]).story.unwrap();
    let report = searched(&story, &brief());
    assert_eq!(unreached(&report), [vec!["a"], vec![]]);
    let cause = report.lines.iter().find_map(|line| line.cause.clone());
    assert!(matches!(cause, Some(Cause::Outranked(it)) if it[0].location.module == "m:hats"));
}

#[test]
fn the_order_of_barks_that_never_tie_makes_no_states() {
    let bark =
        |n| format!("== b{n} [in barks] [if gold == {n}] [priority {}]\n: Bark {n}.\n", n % 2);
    let [best, first] = ["best", "first"].map(|mode| {
        let script =
            format!("{HEAD}pick {mode} from barks\n{}", String::from_iter((0..8).map(bark)));
        let report = search(&[("a", &script)], changing("gold", &[]));
        assert!(unreached(&report).concat().is_empty());
        report.states
    });
    assert_eq!(best, first);
}

#[test]
fn tests_cover_a_member_once_however_many_rows_take_it() {
    let main = format!("{HEAD}pick first from barks\npick first from barks");
    let story = story_of(&[("main", &main), ("barks", &members(&["", ""]))]);
    let test = Source::new("t", "talk main\n: Bark.\n: Bark.\nend\n");
    let mut coverage = Coverage::default();
    assert!(Test::parse(&test.file).unwrap().run(&story, &mut coverage, false).has_passed());
    let lines = coverage.lines(&story).into_iter().map(|it| (it.0.line, it.1));
    assert_eq!(Vec::from_iter(lines), [(2, true), (4, false)]);
}

#[test]
fn a_fault_in_a_member_that_is_tested_only_in_its_turn_is_found() {
    let barks = members(&["[if wet == hat and gold == 0]", "[if 1 / hp() > 1 and gold == 1]"]);
    let main = format!("{HEAD}pick best from barks");
    let barks =
        barks.replace("gold == 0", "event() == \"a\"").replace("gold == 1", "event() == \"b\"");
    let options = Options { fixed_answers: vec![("event".into(), "a".into())], ..brief() };
    let report = search(&[("main", &main), ("barks", &barks)], options);
    assert_eq!(Vec::from_iter(report.findings.iter().map(|it| it.kind)), [FindingKind::Fault]);
}

/// Chance would need fifty thousand picks for each.
#[test]
fn each_of_many_barks_is_reached_in_a_few_picks() {
    const BARKS: u64 = 200;
    let term =
        |n: u64, bit: u64| format!("{}has({bit})", ["", "not "][((n * 40503) >> bit) as usize & 1]);
    let bark = |n| {
        let terms = Vec::from_iter((0..8).map(|bit| term(n, bit))).join(" and ");
        format!("== b{n} [in barks] [if hp() == {n} and {terms}]\n: Bark {n}.\n")
    };
    let barks = String::from_iter((0..BARKS).map(bark));
    for mode in ["specific", "shuffle"] {
        let script = format!("{HEAD}query has(n: int) -> bool\npick {mode} from barks\n{barks}");
        let (story, options) = (story_of(&[("a", &script)]), Options::default());
        let inquiry = Inquiry::new(&story, &options).unwrap();
        let search = Search::new(&inquiry, true, Duration::MAX).unwrap();
        let mut wanderer = wander::Wanderer::new(0);
        while search.board.open_goals() > 0 {
            assert!(search.board.states.load(Relaxed) < 100 * BARKS);
            wanderer.wander(&search, Instant::now() + Duration::from_millis(10));
        }
    }
}
