//! The rows that each form gives.

use chinwag::Story;
use chinwag_voice::{Casting, plan};

use crate::booth::stories;

const DECLARATIONS: &str = "global wet = false\nglobal gold = 1\nenum Mood: calm, cross, sad\n\
    global mood = calm\nenum Item: badge \"a badge\", key\nglobal item = badge\n";

/// Each as its key, its words, its cue if it is a piece, and its directions.
fn rows_of(story: &Story) -> Vec<String> {
    let takes = plan(story, &Casting::default(), &|_, _| None).takes.into_iter();
    let row = |it: chinwag_voice::Take| {
        let is_piece = story.linked().at(it.statement).continues();
        let cue = if is_piece { format!(" <{}: {}>", it.cue_speaker, it.cue) } else { "".into() };
        let key = it.key.trim_start_matches("inn/");
        format!("{key} {}{cue} ({})", it.text, it.directions.join("; ")).replace(" ()", "")
    };
    takes.map(row).collect()
}

#[track_caller]
fn check(script: &str, expected: &[&str]) {
    assert_eq!(rows_of(&stories(&[DECLARATIONS, script].concat(), &|_| None)[0]), expected);
}

#[test]
fn a_piece_has_a_row_for_each_who_may_say_it() {
    check(
        "pick random\n    Ann (low): We ran [#wind: 2] [@a]\n    Bo: We walked [@b]\n\
         + with {speaker}'s dog [if wet] [@c]\n+, and missed it. [@d]",
        &[
            "a.Ann We ran (low; wind: 2; may run on into: … with Ann's dog)",
            "b.Bo We walked (may run on into: … with Bo's dog)",
            "c.Ann  with Ann's dog <Ann: We ran> (runs on from the cue; runs on into: …, and missed it.)",
            "c.Bo  with Bo's dog <Bo: We walked> (runs on from the cue; runs on into: …, and missed it.)",
            "d.Ann , and missed it. <Ann: We ran | … with Ann's dog> (runs on from the cue)",
            "d.Bo , and missed it. <Bo: We walked | … with Bo's dog> (runs on from the cue)",
        ],
    );
}

#[test]
fn both_sides_of_a_run_on_are_directed_and_a_piece_has_the_later_speaker() {
    check(
        "Ann: Well, [runs on] [if wet] [@a]\n+{\"\"} [runs on tight] [if gold > 1] [@glue]\n\
         Bo: tea [runs on] [@b]\nCy: at last [@c]\n+. [runs on] [@d]\n* Sit.\nAnn: So. [@e]",
        &[
            "a.Ann Well, (runs on)",
            "b.Bo tea (may run on from: Well,; runs on into: at last)",
            "c.Cy at last (may run on from: tea; runs on into: ….)",
            "d.Cy . <Cy: at last> (runs on from the cue; runs on)",
            "e.Ann So.",
        ],
    );
}

#[test]
fn cycles_and_sequences_move_in_step() {
    check(
        ": {cycle {a} {b}} {cycle {c} {d}} [@a]\n: {sequence {a} {b}} {cycle {c} {d}} [@b]\n\
         : {sequence {a} {b} {c}} [@c]\n: {shuffle {a} {b}} [@d]",
        &[
            "a.1.1 a c (the 1st, 3rd, 5th… time)",
            "a.2.2 b d (the 2nd, 4th, 6th… time)",
            "b.1.1 a c (the 1st time)",
            "b.2.1 b c (the 3rd, 5th, 7th… time)",
            "b.2.2 b d (the 2nd, 4th, 6th… time)",
            "c.1 a (the 1st time)",
            "c.2 b (the 2nd time)",
            "c.3 c (from the 3rd time on)",
            "d.1 a (at random, 1 of 2)",
            "d.2 b (at random, 2 of 2)",
        ],
    );
}

#[test]
fn conditions_agree_unless_they_roll_dice() {
    check(
        ": {if wet {a}}{if not wet {b}}{wet, select, true {c} other {d}} [@a]\n\
         : {if gold > 2 and wet {a} else {b}}{if gold > 2 {c}} [@b]\n\
         : {if mood == sad {a}}{mood, select, sad {b} calm {c} other {d}} [@c]",
        &[
            "a.true.other.true ac (when wet)",
            "a.other.true.other bd (unless wet)",
            "b.true.true ac (when gold > 2 and wet)",
            "b.other.true bc (unless gold > 2 and wet; when gold > 2)",
            "b.other.other b (unless gold > 2 and wet; unless gold > 2)",
            "c.true.sad ab (when mood == sad)",
            "c.other.calm c (unless mood == sad; when mood is calm)",
            "c.other.other d (unless mood == sad; when mood is cross)",
        ],
    );
    let script = "let luck = random(0, 1) == 0\n: {if luck {a} else {b}}{if luck {c} else {d}}";
    assert_eq!(rows_of(&stories(script, &|_| None)[0]).len(), 4);
}

#[test]
fn a_phrase_that_is_named_gives_a_row_for_each_branch() {
    check(
        "phrase hi: {cycle {Hi} {Yo}}\nphrase rich(n: int): {if n > 2 {rich} else {poor}}\n\
         phrase they: {mood, select, calm {he} other {it}}\nphrase loud(it: text): {it}!\n\
         global held = hi\n: {loud(hi)} [@a]\n: {rich(gold + 1)} {rich(3)} [@b]\n\
         : {they} {they} [@c]\n: {held} [@d]\n: See {item}. [@e]\n: {hi + \", \" + loud(\"you\")} [@f]\n: {hi + held} [@g]",
        &[
            "a.1 Hi! (`hi`: the 1st, 3rd, 5th… time)",
            "a.2 Yo! (`hi`: the 2nd, 4th, 6th… time)",
            "b.true.true rich rich (when (gold + 1) > 2)",
            "b.other.true poor rich (unless (gold + 1) > 2)",
            "c.calm.calm he he (when mood is calm)",
            "c.other.other it it (when mood is not calm)",
            "d {held}",
            "e.badge See a badge. (when item is badge)",
            "e.key See key. (when item is key)",
            "f.1 Hi, you! (`hi`: the 1st, 3rd, 5th… time)",
            "f.2 Yo, you! (`hi`: the 2nd, 4th, 6th… time)",
            "g {Hi | Yo}{held}",
        ],
    );
}

#[test]
fn a_key_of_its_own_still_takes_each_branch() {
    check(
        "Ann: {cycle {a} {b}} [#voice: \"bark\"] [@a]",
        &["bark.1 a (the 1st, 3rd, 5th… time)", "bark.2 b (the 2nd, 4th, 6th… time)"],
    );
}

#[test]
fn a_translation_has_its_own_branches() {
    let script = "global formal = false [#grammar]\nphrase you: you\n\
        : {cycle {a} {b}} {cycle {c} {d}} [@a]\n: Hi {you}, {1.5} {1234, number} [@b]";
    let translate = |source: &str| match source {
        "you" => Some("{if formal {Sie} else {du}}".into()),
        _ if source.contains("cycle") => Some("{cycle {w} {x} {y} {z}} {cycle {C} {D}}".into()),
        _ => None,
    };
    let rows = rows_of(&stories(script, &translate)[1]);
    let words = Vec::from_iter(rows.iter().filter_map(|it| it.split(" (").next()));
    let varied = ["a.1.1 w C", "a.2.2 x D", "a.3.1 y C", "a.4.2 z D"];
    assert_eq!(words[..4], varied);
    assert_eq!(words[4..], ["b.true Hi Sie, 1,5 1.234", "b.other Hi du, 1,5 1.234"]);
}

fn german_words(script: &str, source: &str, german: &str) -> Vec<String> {
    let rows = rows_of(&stories(script, &|it| (it == source).then(|| german.into()))[1]);
    rows.iter().filter_map(|it| Some(it.split(" (").next()?.into())).collect()
}

#[test]
fn a_reading_with_no_words_has_no_row_unless_it_is_a_sound() {
    check(": {if wet {Ugh.}} [@a]", &["a.true Ugh. (when wet)"]);
    check("Bell: {\"\"} [#voice: \"dong\"] [@a]", &["dong "]);
    assert_eq!(german_words("A: We ran [@a]\n+ off. [@b]", "off.", "{\"\"}"), ["a.A We ran"]);
}

#[test]
fn a_plural_that_holds_branches_adds_its_case() {
    let words = |line: &str| german_words(&[DECLARATIONS, line].concat(), "", "");
    assert_eq!(
        words(": {gold, plural, one {{cycle {a} {b}}} other {{cycle {c} {d}}}} [@a]"),
        ["a.one.1 a", "a.one.2 b", "a.other.1 c", "a.other.2 d"]
    );
    assert_eq!(
        words(": {gold, plural, =0 {a} one {b} other {{if wet {c} else {d}}}} [@a]"),
        ["a.0 a", "a.one b", "a.other.true c", "a.other.other d"]
    );
    assert_eq!(
        words(": {gold, plural, one {a} other {{wet, select, true {b} other {c}}}} [@a]"),
        ["a a", "a.true b", "a.other c"]
    );
}

#[test]
fn varieties_that_follow_the_same_one_agree() {
    for mode in ["random", "shuffle", "cycle", "sequence"] {
        let source = "{M {quit} {drop it}}".replace('M', mode);
        let german = "{M {gebe} {lege}} es {M {auf} {hin}}".replace('M', mode);
        let rows = german_words(&format!(": {source} [@a]"), &source, &german);
        assert_eq!(rows, ["a.1.1 gebe es auf", "a.2.2 lege es hin"]);
    }
}
