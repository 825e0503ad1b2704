//! Varieties, pieces, directions and pools.

use chinwag::Story;
use chinwag_compiler::{Compiler, Input, Settings, Source};
use chinwag_diff::{Change, Recordings, Texts, mod_losses};
use chinwag_voice::Manifest;

use crate::logic::listed_between;
use crate::saves::{foretells, story, told};

#[test]
fn a_variety_loses_its_turns_only_if_it_or_a_branch_is_gone() {
    let old = "A: {cycle {a} {b}} [@a] / A: Bye. [@b]";
    let edited = |new: &str| old.replace("{cycle {a} {b}} [@a]", new);
    for kept in [
        "{shuffle {z} {b} {a}} [@a]",
        "{cycle {A} {b}}! [@a]",
        "{hi} [@a] / phrase hi: {cycle {a} {b}}",
    ] {
        foretells(old, &edited(kept), &[]);
    }
    foretells(
        old,
        &edited("{cycle {z} {y} {b}} [@a]"),
        &["mark…shown a branch of `A: {cycle {a} {b}}`…keep the branch"],
    );
    foretells(old, &edited("a [@a]"), &["mark…the turns of `A: {cycle {a} {b}}`…keep the variety"]);
    foretells(old, &edited("{cycle {a} {b}} [@c]"), &["mark…the turns of…`[@a]`", "place"]);
    foretells(&old.replace("cycle", "random"), &edited("a [@a]"), &[]);
}

#[test]
fn a_phrase_or_a_reword_loses_its_turns_with_its_name() {
    let old = "phrase hi: {cycle {a} {b}} / A: {hi} [@a]";
    foretells(old, &old.replace("hi", "yo"), &["mark…the turns of…`[was hi]`"]);
    foretells(old, "phrase yo: {cycle {a} {b}} [was hi] / A: {yo} [@a]", &[]);
    let old = "use b /     reword @a: {cycle {a} {b}} [@r] / call b [@c] / --- b / A: Hi. [@a]";
    foretells(
        old,
        &old.replace("[@r]", "[@s]"),
        &["mark…the turns of…give `[@r]` to the `reword`"],
    );
    let old = "global phrase hi: {cycle {a} {b}} / A: {hi} [@a] / --- b / A: Hm. [@b]";
    foretells(old, "A: {hi} [@a] / --- b / global phrase hi: {cycle {a} {b}} / A: Hm. [@b]", &[]);
}

const BARKS: &str = "pool barks / global wet = true / pick cycle from barks [@p] / A: Bye. [@b] / \
    == rain [in barks] [if wet] [cooldown 2] / A: Rain. [@r] / == sun [in barks] [weight 3] / A: Sun. [@s]";

#[test]
fn members_come_and_go_but_one_that_is_renamed_is_forgotten() {
    foretells(BARKS, &BARKS.replace("sun [in barks] [weight 3]", "sun"), &[]);
    foretells(BARKS, &BARKS.replace("barks", "cries"), &[]);
    foretells(BARKS, &BARKS.replace("== sun", "== shine [was sun]"), &[]);
    foretells(
        BARKS,
        &BARKS.replace("== sun", "== shine"),
        &["mark…has taken `== sun`…`[was sun]`"],
    );
    let forgetful = BARKS.replace("cycle", "random");
    foretells(&forgetful, &forgetful.replace("== sun", "== shine"), &[]);
    let new = BARKS.replace("from barks [@p]", "from barks [@q]");
    let told = told(chinwag_diff::save_losses(&story(BARKS), &story(&new), false));
    let of_marks = Vec::from_iter(told.iter().filter(|it| it.starts_with("mark")));
    assert!(of_marks.len() == 1 && of_marks[0].contains("`[@p]`"), "{told:#?}");
}

#[test]
fn pools_and_odds_are_logic() {
    let rain = "== rain [in barks] [cooldown 2] [if wet]";
    for (from, to, told) in [
        ("[cooldown 2]", "[cooldown 5]", format!("{rain} => {}", rain.replace('2', "5"))),
        ("[if wet]", "[if not wet]", format!("{rain} => {}", rain.replace("wet", "not wet"))),
        ("[weight 3]", "", "== sun [in barks] [weight 3] => == sun [in barks]".into()),
        ("sun [in barks] [weight 3]", "sun", "== sun [in barks] [weight 3] => -".into()),
        ("cycle", "specific", "pick cycle from barks => pick specific from barks".into()),
        ("pool barks", "pool barks / pool more", "- => pool more".into()),
    ] {
        assert_eq!(listed_between(BARKS, &BARKS.replace(from, to)), [told]);
    }
    assert_eq!(listed_between(BARKS, &BARKS.replace("== sun", "== shine [was sun]")), [""; 0]);
    let offer = "pool a / pool b / offer from a [@o]";
    assert_eq!(
        listed_between(offer, &offer.replace("from a", "from b")),
        ["offer from a => offer from b"]
    );
    let pick = "pick random /     A: One. [@a] [weight 2] /     A: Two. [@b]";
    let told = listed_between(pick, &pick.replace("weight 2", "weight 4"));
    assert_eq!(told, ["A: One. [weight 2] => A: One. [weight 4]"]);
}

#[test]
fn a_line_with_another_direction_or_that_becomes_a_piece_is_reworded() {
    let old = story("A: One [@a] / A (low): two. [@b]");
    for row in ["A (loud): two.", "A: two.", "+ two."] {
        let new = story(&format!("A: One [@a] / {row} [@b]"));
        let changes = Texts::of(&old, &new).changes();
        let [it] = &changes[..] else { panic!("{changes:?}") };
        let rows = [&it.old, &it.new].map(|it| &*it.as_ref().unwrap().row);
        assert_eq!((it.change, rows), (Change::Reworded, ["A (low): two.", row]));
    }
}

fn recordings(old: &str, new: &str, key: &str, text: &str) -> (Vec<String>, usize) {
    let row = format!(r#"{{"key":"{key}","recorded":true,"text":"{text}","takes":["1"]}}"#);
    let (old, new) = (story(old), story(new));
    let manifests = [(new.clone(), Manifest::parse(&row).unwrap())];
    let found = Recordings::of(&Texts::of(&old, &new), &old, &new, &manifests);
    (told(found.losses), found.to_record.0)
}

#[test]
fn a_branch_that_changes_its_place_loses_its_recording() {
    let old = "A: {cycle {Hi.} {Ho.}} [@a]";
    let (told, _) = recordings(old, "A: {cycle {Yo.} {Hi.} {Ho.}} [@a]", "a/a.A.1", "Hi.");
    assert!(told.len() == 1 && told[0].contains("those words as `a/a.A.2`"), "{told:?}");
    assert_eq!(recordings(old, "A: {cycle {Hi.} {Ho.} {Yo.}} [@a]", "a/a.A.1", "Hi."), (vec![], 2));
}

#[test]
fn a_piece_is_recorded_again_when_the_line_before_it_has_another_speaker() {
    let old = "B: Hm. [@h] / A: One [@a] / + two. [@b] / A: Bye. [@c]";
    let new = "B: Hm. [@h] / + two. [@b] / A: One [@a] / A: Bye. [@c]";
    assert_eq!(recordings(old, new, "a/b.A", "two."), (vec![], 1));
}

/// What a mod of the old game loses in the new.
fn under_a_mod(old: &str, new: &str, script: &str) -> Vec<String> {
    let (old, new): (Story, Story) = (story(old), story(new));
    let sources = vec![Source::new("extra", script.replace(" / ", "\n"))];
    let build = Compiler::default().build(
        Input::Compiled(old.game()),
        vec![("m".into(), Input::Sources(sources, Settings::default()))],
    );
    assert!(build.story.is_some(), "{:?}", build.diagnostics);
    told(mod_losses(&old, &new, &build.mods, false, &[]).unwrap())
}

#[test]
fn a_mods_reword_is_lost_when_a_line_becomes_a_piece_or_the_reverse() {
    let (line, piece) = ("A: One [@a] / A: two. [@b]", "A: One [@a] / + two. [@b]");
    for (old, new, sign) in [(line, piece, ':'), (piece, line, '+')] {
        let told = under_a_mod(old, new, &format!("patch a /     reword @b{sign} three."));
        assert!(told.len() == 1 && told[0].starts_with("mod: "), "{told:#?}");
    }
}

#[test]
fn a_mods_members_are_lost_with_their_pool_even_if_it_declares_that_too() {
    let member = "== snow [in barks] / A: Snow. [@n]";
    for script in [member.to_owned(), format!("pool barks / {member}")] {
        let told = under_a_mod(BARKS, &BARKS.replace("barks", "cries"), &script);
        assert!(told.len() == 1 && told[0].contains("`barks`"), "{told:#?}");
        assert_eq!(under_a_mod(BARKS, &BARKS.replace("cycle", "best"), &script), [""; 0]);
    }
    let left = BARKS.replace("sun [in barks] [weight 3]", "sun");
    assert_eq!(under_a_mod(BARKS, &left, "patch a /     guard sun [if wet]").len(), 1);
}
