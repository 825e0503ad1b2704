//! Parts of the language, and of the options, that each need care.

use super::cases::unreached;
use super::*;
use crate::search::replay::End;

pub(super) fn story_of(modules: &[(&str, &str)]) -> Story {
    let build = compile(modules.iter().map(|&(name, script)| Source::new(name, script)).collect());
    build.story.unwrap_or_else(|| panic!("{}", build.diagnostics[0]))
}

pub(super) fn changing(variable: &str, values: &[Value<'static>]) -> Options {
    let changes = vec![Change { variable: variable.into(), values: values.into() }];
    Options { changes, ..brief() }
}

pub(super) fn brief() -> Options {
    Options { time: Duration::from_secs(4), ..Options::default() }
}

/// Also checks that every path replays, and that the prover denies nothing that was found.
pub(super) fn search(modules: &[(&str, &str)], options: Options) -> Report {
    let story = story_of(modules);
    let report = searched(&story, &options);
    let inquiry = Inquiry::new(&story, &options).unwrap();
    let (board, search) = (&inquiry.board, Search::new(&inquiry, true, Duration::MAX).unwrap());
    let overview = prove::overview(&search).unwrap();
    let exact = prove::reachable(&search, &overview.facts, &search.survey.relevant, 20_000);
    for reached in [&overview.reached].into_iter().chain(&exact) {
        board.refute(Proof::Prover, |place| !reached.contains(&place.pos));
    }
    for line in &report.lines {
        let Some(path) = line.verdict.path() else { continue };
        let name = (line.location.module.clone(), line.id.clone());
        assert!(replay(&story, path).1.unwrap().contains(&name), "{name:?}");
        assert!(matches!(path.end, End::Goal(goal) if board.is_open(goal)), "{name:?} is denied");
    }
    for fault in report.findings.iter().filter(|finding| finding.kind.is_fault()) {
        assert!(replay(&story, &fault.path).1.is_err() && !overview.is_free_of_faults, "{fault:?}");
    }
    report
}

/// Every line is reached but those with the id `never`, and nothing goes wrong.
pub(super) fn assert_exact(modules: &[(&str, &str)], options: Options) {
    let report = search(modules, options);
    let never = report.lines.iter().map(|line| &*line.id).filter(|id| *id == "never");
    assert_eq!(unreached(&report), [never.collect(), vec![]], "{modules:?}");
    assert!(report.findings.is_empty(), "{:?}", report.findings);
}

pub(super) fn fault_lines(modules: &[(&str, &str)]) -> Vec<u32> {
    search(modules, brief()).findings.iter().map(|finding| finding.location.line).collect()
}

#[test]
fn answers_of_each_type_are_all_tried() {
    for script in [
        "query f() -> float\n: A. [if f() > 0.25 and f() < 0.5]\n: B. [if f() > 2 and f() < 1] [@never]",
        "query t() -> text\n: A. [if t() == \"other\"]\n: B. [if t() != \"other\" and t() != \"\"]",
        "enum Mood: calm, angry\nextern mood: Mood\nset mood = calm\n: A. [if mood == angry]",
        "command c() -> int\nvar x = 0.5\nset x = do c()\n: A. [if x > 7.5]\n: B. [if x == 7.5] [@never]",
        "query q() -> any\n: A. [if q() == \"x\"]\n: B. [if q() == 3]\n: C. [if not q()]",
    ] {
        assert_exact(&[("a", script)], brief());
    }
}

#[test]
fn true_counts_as_one() {
    let script = "var n = 0\nlet loose: any = n\nset n += 1\n: Two. [if loose > true]\n\
                  query q() -> int\nlet asked: any = q()\n: More. [if asked > true]";
    assert_exact(&[("a", script)], brief());
}

#[test]
fn the_game_may_name_any_section() {
    let modules = [("a", "query next() -> section\n-> {next()}"), ("b", ": B.\n== far\n: Far.")];
    assert_exact(&modules, Options { awaited: vec!["next".into()], ..brief() });
    let script = "global page: section = one\nvar n = 0\n== start\npick first\n    -> {page}\n\
                  * Stay.\n* Up.\n    set n = 1\n== one\n: One.\n== two [if n == 1]\n: Two.";
    assert_exact(&[("a", script)], changing("page", &["a.two".into()]));
}

#[test]
fn a_phrase_in_a_variable_follows_what_it_shows() {
    let reader = "global n = 0\nphrase p: {n}\nvar t = p\n: One. [if t == \"1\"]";
    assert_exact(&[("a", reader), ("b", "global n = 0\nset n = 1")], brief());
}

#[test]
fn a_phrase_in_a_variable_faults_where_it_is_shown() {
    let late = "global n = 1\nphrase p: {1 / n}\nvar t = p\n: {t}";
    assert_eq!(fault_lines(&[("a", late), ("b", "global n = 1\nset n = 0")]).len(), 1);
    let circular = "var t = \"\"\nphrase p: more {t}\n* A.\n* B.\n    set t = p\nmenu\n* C.\n: {t}";
    assert_eq!(fault_lines(&[("a", circular)]).len(), 1);
}

#[test]
fn the_game_may_change_a_variable_before_the_first_line() {
    for scope in ["talk", "npc", "player"] {
        let script = format!(
            "global mood = 0 per {scope}\n: Glad. [if mood == 1 and visits(start) == 1]\n\
             : Sad. [if mood == 2] [@never]"
        );
        assert_exact(&[("a", &script)], changing("mood", &[1.into()]));
    }
}

#[test]
fn what_the_game_may_change_for_someone_else_is_not_ruled_out() {
    let script =
        "global trust = 0 per npc\n: Hello.\n: Ida likes you. [if trust of Ida == 1] [@ida]";
    let talks = vec![Opening { at: "a".into(), npc: "Tom".into(), player: "Ann".into() }];
    let report = search(&[("a", script)], Options { talks, ..changing("trust", &[1.into()]) });
    assert_eq!(unreached(&report), [vec![], vec!["ida"]]);
}

#[test]
fn changed_tags_are_taken_as_the_runtime_takes_them() {
    let script = "global clues: tags = \"\"\n: A. [if \"rope\" in clues]";
    assert_exact(&[("a", script)], changing("clues", &["Knife , ROPE".into()]));
}

#[test]
fn people_parameters_and_menus_are_followed() {
    for script in [
        "var met = 0 per player\nset met of Ann = 1\n: A. [if met of Ann == 1]\n: B. [if met == 1] [@never]",
        "call down(3)\n== down(n: int)\n: Zero. [if n == 0]\n: Less. [if n < 0] [@never]\n\
         set n -= 1\n-> down(n) [if n >= 0]",
        "* A. [once]\n* B. [if offered() == 0]\n* C. [if offered() == 2] [@never]",
        "pick first [if seen(@one)]\n    -> @one\nend [if seen(@one)]\nmenu [once]\n* A. [@one]\n\
         \x20   end\n: Past.",
    ] {
        assert_exact(&[("a", script)], brief());
    }
}

#[test]
fn params_and_patches_are_followed() {
    let shop = "param price: int\nglobal gold = 0\n: Rich. [if gold >= price] [@rich]\n\
                : Odd. [if price == 9] [@never]\n: Bye. [@bye]";
    let user = "use shop(price = 3) as shop\ncall shop";
    let patch = "global gold = 0\nvar tips = 0\npatch shop\n    after @bye\n        call tip\n\
                 \x20   guard @rich [if tips > 0]\n== start\n== tip\nset gold += 1\nset tips = 1\n\
                 on end\n    : Tipped. [if tips == 1]";
    assert_exact(&[("shop", shop), ("user", user), ("mod", patch)], brief());
}

#[test]
fn faults_beyond_those_that_are_kept_are_not_ruled_out() {
    let choices: String = (0..1_001).map(|n| format!("* C{n}.\n    : {{{n} / zero}}\n")).collect();
    let story = story_of(&[("a", &format!("var zero = 0\n{choices}"))]);
    let report = verify(&story, &Options::default(), &|_| {}).unwrap();
    assert!(!report.findings.is_empty() && !report.faults_are_decided);
}

#[test]
fn long_silences_do_not_outlast_the_time() {
    let choices: String = (0..2_000).map(|n| format!("* C{n}.\n")).collect();
    let script = format!("var i = 0\n{choices}set i = 0\nset i += 1 [@up]\n-> @up [if i < 300000]");
    let (story, began) = (story_of(&[("a", &script)]), Instant::now());
    verify(&story, &Options { time: Duration::from_millis(300), ..brief() }, &|_| {}).unwrap();
    assert!(began.elapsed() < Duration::from_secs(10), "{:?}", began.elapsed());
}

#[test]
fn long_texts_count_against_the_memory() {
    let script = "var t = \"x\"\nvar n = 0\nset t += t [@more]\nset n += 1\n-> @more [if n < 20]\n\
                  set n = random(1, 200)\nset t += text(n)\n* On.\n: Same. [if t == \"\"] [@never]\n\
                  set t = \"x\"\nset n = 0";
    let story = story_of(&[("a", script)]);
    let options = Options { memory: 30 << 20, time: Duration::from_secs(1), ..brief() };
    // Two hundred states of a megabyte each wait at once, so no sweep can be complete.
    assert!(!verify(&story, &options, &|_| {}).unwrap().faults_are_decided);
}
