//! Where the prover must follow the runtime closely, and what happens if it does not.

use super::cases::{switches, unreached};
use super::features::{assert_exact, brief, fault_lines};
use super::*;

#[test]
fn a_jump_to_an_offered_section_from_within_calls_is_its_return() {
    for inner in ["-> wares", "call deeper\n== deeper\n-> wares"] {
        let script = format!(
            "offer wares\n: Back.\nend\n== wares\n* Haggle.\n    call price\n    end\n== price\n{inner}"
        );
        assert_exact(&[("a", &script)], brief());
    }
}

#[test]
fn faults_are_not_ruled_out_where_only_the_runtime_looks() {
    let lets: String = (0..300).map(|n| format!("let v{} = v{n}\n", n + 1)).collect();
    let calls: String = (0..1_001).map(|n| format!("== s{n}\ncall s{}\n", n + 1)).collect();
    for script in [
        "var n = 0\nmenu [say if 1 / n == 1]\n* A.".into(),
        "var n = 0\nvar page: section = far\npick first\n    -> {page}\n== far [if 1 / n == 1]\n: A.".into(),
        format!("var v0 = 1\n{lets}: {{v300}}"),
        format!("{calls}== s1001\n: Deep."),
    ] {
        assert_eq!(deeply(|| fault_lines(&[("a", &script)])).len(), 1, "{script}");
    }
}

#[test]
fn a_condition_that_faults_does_not_hold_and_one_that_rolls_is_refused() {
    let script = "var n = 1\nlet safe = 6 / n > 0\nlet lucky = random(0, 1) == 0\nset n = 0";
    let story = compile(vec![Source::new("a", script)]).story.unwrap();
    let ask = |name: &str| Options {
        questions: vec![Question::Condition { name: name.into(), value: false }],
        ..Options::default()
    };
    assert!(matches!(searched(&story, &ask("a.safe")).answers[..], [Verdict::Reached(_)]));
    assert!(verify(&story, &ask("a.lucky"), &|_| {}).is_err());
}

#[test]
fn play_wins_over_a_wrong_proof_which_then_proves_nothing() {
    let script = format!("== start\n: Seen.\ncall panel\n== lost\n: Dead. [@dead]\n{}", switches());
    let story = compile(vec![Source::new("a", script)]).story.unwrap();
    let options = Options { time: Duration::from_secs(2), ..Options::default() };
    let honest = searched(&story, &options);
    assert_eq!(unreached(&honest), [vec!["dead"], vec![]]);
    assert!(honest.faults_are_decided && honest.traps_are_decided);

    let inquiry = Inquiry::new(&story, &options).unwrap();
    let first = inquiry.board.places[0].pos;
    inquiry.board.refute(Proof::Prover, |place| place.pos == first);
    let report = inquiry.run(&|_| {}).unwrap();
    assert!(report.has_clash && matches!(report.lines[0].verdict, Verdict::Reached(_)));
    assert!(unreached(&report)[0].is_empty() && unreached(&report)[1].contains(&"dead"));
    assert!(!report.faults_are_decided && !report.traps_are_decided);
}

#[test]
fn a_proof_that_comes_after_the_play_is_set_aside_too() {
    let story = compile(vec![Source::new("a", ": Seen.")]).story.unwrap();
    let options = Options::default();
    let inquiry = Inquiry::new(&story, &options).unwrap();
    assert!(!inquiry.run(&|_| {}).unwrap().has_clash);
    inquiry.board.refute(Proof::Prover, |_| true);
    assert!(!inquiry.board.trusts(Proof::Prover));
}
