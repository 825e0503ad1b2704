//! Verdicts that rest on what the game does: where it starts talks, and what it answers.

use chinwag_compiler::{Compiler, Input, Settings, Source};

use super::cases::switches;
use super::*;

/// Each line that is not plainly reached, with the start that it needs.
fn assumed(start: Option<&str>, modules: &[(&str, &str)]) -> Vec<String> {
    let sources = modules.iter().map(|&(name, script)| Source::new(name, script)).collect();
    let settings = Settings { start: start.map(str::to_owned), ..Settings::default() };
    let story = Compiler::default().build(Input::Sources(sources, settings), Vec::new()).story;
    let tell = |line: &LineVerdict| match &line.verdict {
        Verdict::Reached(_) => None,
        Verdict::Assumed { start, .. } => Some(format!("{} from {start}", line.id)),
        Verdict::Unreachable | Verdict::Unknown => Some(line.id.clone()),
    };
    searched(&story.unwrap(), &Options::default()).lines.iter().filter_map(tell).collect()
}

#[test]
fn what_only_a_guessed_start_shows_is_told_apart() {
    let town = ("town", "global fame = 0\npick first\n    call gifts.ring\n    : Hush.");
    let gifts = ("gifts", "== ring [if fame > 5]\n: A ring. [@ring]");
    let spare = ("spare", "== notes\n: Unused. [@notes]");
    for start in [None, Some("town")] {
        assert_eq!(assumed(start, &[town, gifts, spare]), ["ring from gifts", "notes from spare"]);
    }
    let user = ("ann", "use topic as it\n    remove @cut\ncall it");
    assert_eq!(assumed(None, &[user, ("topic", ": Kept.\n: Cut. [@cut]")]), ["cut from topic"]);
}

#[test]
fn a_module_for_each_character_needs_no_settings() {
    let (ann, bo) = (("ann", ": Ann.\ncall bo.news"), ("bo", ": Bo.\n== news\n: News."));
    assert_eq!(assumed(None, &[ann, bo]), [""; 0]);
    assert_eq!(assumed(Some("intro"), &[ann, bo, ("intro", "== first\n: Once.")]), [""; 0]);
    assert_eq!(assumed(None, &[("ann", "== hello\n: Ann."), ("bo", "== hello\n: Bo.")]), [""; 0]);
    let circle = [("ann", ": Ann.\n-> bo [once]"), ("bo", ": Bo.\n-> ann [once]")];
    assert_eq!(assumed(None, &circle), [""; 0]);
}

#[test]
fn the_stated_start_may_be_a_section() {
    let inn = ("inn", "== back\n: Back. [@back]\n== door\n: Door.");
    assert_eq!(assumed(Some("inn.door"), &[inn]), ["back from inn"]);
}

fn traps(script: &str, options: Options) -> Vec<(FindingKind, String)> {
    let declared = "query has(item: text) -> bool\nquery gold() -> int\ncommand ring()\n\
                    command pay() -> bool\nglobal open = false\n";
    let story = compile(vec![Source::new("a", [declared, script].concat())]).story.unwrap();
    let tell = |finding: &Finding| {
        assert!(replay(&story, &finding.path).1.is_ok());
        (finding.kind, finding.message.split_once("end ").unwrap_or_default().1.to_owned())
    };
    searched(&story, &options).findings.iter().map(tell).collect()
}

fn hall(choices: &str) -> String {
    format!("== hall\n* Look. -> hall\n{choices}\n")
}

#[test]
fn a_way_out_that_needs_an_answer_is_reported() {
    use FindingKind::{HeldTrap, Wait};
    let no_key = "while the game answers `has(\"key\")` with false";
    let both = format!("{no_key} and `has(\"saw\")` with false");
    for (script, kind, unless) in [
        (hall("* Go. [if has(\"key\")]"), HeldTrap, no_key),
        (hall("* Go.\n    -> hall [if not has(\"key\")]"), HeldTrap, no_key),
        (hall("* Go. [needs has(\"key\")]\n* Cut. [if has(\"saw\")]"), HeldTrap, &both),
        ("== spin\n-> spin [if not has(\"key\")]".into(), HeldTrap, no_key),
        // The game is given a reason to change its mind, or must have changed it already.
        (hall("* Ring.\n    do ring()\n    -> hall\n* Go. [if has(\"key\")]"), Wait, no_key),
        (
            "-> hall [if has(\"key\")]\nend\n".to_owned() + &hall("* Go. [if has(\"key\")]"),
            Wait,
            no_key,
        ),
        (
            hall("* Pay.\n    set open = do pay()\n    -> hall [if not open]"),
            Wait,
            "while the game answers `pay` with false",
        ),
    ] {
        assert_eq!(traps(&script, Options::default()), [(kind, unless.into())], "{script}");
        let awaited = vec!["has".into(), "pay".into()];
        assert_eq!(traps(&script, Options { awaited, ..Options::default() }), [], "{script}");
    }
    let sampled = traps(&hall("* Go. [if gold() * 2 > 9]"), Options::default());
    assert!(matches!(sampled[..], [(HeldTrap, _)]), "{sampled:?}");
}

#[test]
fn a_way_out_for_every_answer_is_no_trap() {
    let exits = "* Go.\n    -> hall [if not has(\"key\")]\n* Climb.\n    -> hall [if has(\"key\")]";
    assert_eq!(traps(&hall(exits), Options::default()), []);
}

#[test]
fn a_way_out_that_needs_a_change_is_reported() {
    let changes = vec![Change { variable: "open".into(), values: Vec::new() }];
    let (script, options) = (hall("* Go. [if open]"), Options { changes, ..Options::default() });
    assert!(matches!(traps(&script, options.clone())[..], [(FindingKind::Wait, _)]));
    assert_eq!(traps(&script, Options { awaited: vec!["open".into()], ..options }), []);
}

#[test]
fn a_way_out_that_needs_an_answer_is_found_among_too_many_states() {
    let script = format!("== start\ncall panel\n{}{}", hall("* Go. [if has(\"key\")]"), switches());
    let found = traps(&script.replace("call panel", "call panel\n-> hall"), Options::default());
    assert!(matches!(found[..], [(FindingKind::HeldTrap, _)]), "{found:?}");
}
