//! Which lines a `+` row may continue.

use chinwag::Story;
use chinwag::view::{At, Statement};
use chinwag_compiler::{LeadIns, Source, compile};

/// Files after the first begin with `--- name`.
fn story(script: &str) -> Story {
    let script = format!("inn\nglobal wet = false\n{script}");
    let files = script.split("--- ").filter_map(|file| file.split_once('\n'));
    let build = compile(files.map(|(name, text)| Source::new(name, text)).collect());
    build.story.unwrap_or_else(|| panic!("{}\n{script}", build.diagnostics[0]))
}

fn speaker(line: &At) -> String {
    match line.statement() {
        Statement::Line { speaker, .. } => speaker.map_or(":".into(), |it| it.to_string()),
        _ => "*".into(),
    }
}

/// Who may say `inn@p`, with `^` for the start of a talk.
fn speakers(script: &str) -> String {
    let story = story(script);
    let story = story.linked();
    let lead_ins = LeadIns::of(story);
    let lead_in = lead_ins.to(story.at(story.find_statement("inn@p").unwrap()));
    let mut names = Vec::from_iter(lead_in.openers.iter().map(speaker));
    names.extend(lead_in.may_be_first.then(|| "^".into()));
    names.sort();
    names.join(" ")
}

#[track_caller]
fn check(cases: &[(&str, &str)]) {
    for (script, expected) in cases {
        assert_eq!(speakers(script), *expected, "\n{script}");
    }
}

#[test]
fn through_blocks_and_conditions() {
    check(&[
        ("A: a\nB: b\n+ p [@p]", "B"),
        ("A: a\nB: b [if wet]\n+ q [if wet]\nset wet = true\n+ p [@p]", "A B"),
        (": a [once]\n+ p [@p]", ": ^"),
        ("A: a\nif wet\n    B: b\nelse\n    C: c\n+ p [@p]", "B C"),
        ("A: a\nif wet\n    B: b\nelse if not wet\n    C: c\n+ p [@p]", "A B C"),
        ("A: a\nif wet\n    B: b\n    end\n+ p [@p]", "A"),
        ("A: a\nB: b [if wet]\n    + p [@p]", "B"),
        ("A: a\nif wet [for n in range(1, 2)]\n    + p [@p]\n    B: b\nC: c", "A B"),
        ("A: a\npick cycle\n    B: b\n    C: c [if wet]\n+ p [@p]", "B C"),
        ("A: a\npick cycle\n    B: b [once]\n    C: c [if wet]\n+ p [@p]", "A B C"),
        ("A: a\npick cycle\n    B: b\n    + p [@p]", "A"),
    ]);
}

#[test]
fn through_menus_and_offers() {
    check(&[
        ("A: a\n* x\n    B: b\n* y\n    + p [@p]", "A"),
        ("A: a\n* x\n    B: b\n* y [say]\nset wet = true\n+ p [@p]", "* B"),
        ("A: a\n* x [once]\n    B: b\nset wet = true\n+ p [@p]", "A B"),
        ("A: a\n* x [say if wet]\n    + p [@p]", "* A"),
        ("A: a\noffer t\n== t\nB: b\n* x\n    + p [@p]\nend\n== u\nC: c\noffer t", "A B C"),
        ("A: a\n* x\n    B: b\noffer t\n+ p [@p]\n== t\nC: c\n* y\n    D: d", "B D"),
        ("A: a\n* x\n    B: b\noffer t\n+ p [@p]\n== t\n* y\n    D: d\n    -> t", "B D"),
    ]);
}

#[test]
fn through_jumps_and_calls() {
    check(&[
        ("A: a\n-> s\n== t\nB: b\n-> s\n== s\n+ p [@p]", "A B"),
        ("A: a\n+ p [@p]\nB: b\n-> @p", "A B"),
        ("A: a\ncall s\n+ p [@p]\nB: b\ncall s\n== s\n+ q\nC: c [if wet]", "A C"),
        ("A: a\ncall s\n+ p [@p]\n== s\nB: b\nreturn [if wet]\n-> t\n== t\nC: c", "B C"),
        ("A: a\ncall s\n+ p [@p]\n== s\ncall s [if wet]\nB: b [if wet]", "A B"),
        ("call s\n+ p [@p]\n== s\ncall t\nA: a\nreturn\nB: b [@b]\n== t\n-> @b", "A B"),
        ("global to: section = s\nA: a\n-> {to}\n== s\n+ p [@p]", "A ^"),
        ("+ p [@p]\n--- other\nA: a\ncall inn.start", "A"),
        ("A: a\nB: b\non end\n    + p [@p]\n--- other\nC: c", "A B ^"),
    ]);
}

#[test]
fn through_pools() {
    let pick = "pool barks\nA: a\npick random from barks\n+ p [@p]";
    check(&[
        (pick, "A"),
        (&format!("{pick}\n== b [in barks]\nB: b\n== c [in barks] [if wet]\nC: c"), "B C"),
        (&format!("{pick}\n== b [in barks] [cooldown 1]\nB: b"), "A B"),
        (&format!("{pick}\nC: c\npick best from barks\n== b [in barks]\n+ q"), "A"),
        ("pool barks\nA: a\npick best from barks\n== b [in barks]\n+ p [@p]", "A"),
        ("pool asks\nA: a\noffer from asks\n+ p [@p]\n== b [in asks]\n* x\n    B: b", "A B"),
    ]);
}

#[test]
fn through_overrides() {
    let tale = "call tale\n+ p [@p]\n--- tale\nA: a\nB: b [@b]";
    check(&[
        (&format!("use tale\n    remove @b\n{tale}"), "A"),
        (&format!("use tale\n    guard @b [if wet]\n{tale}"), "A B"),
        (&format!("use tale\n    after @b\n        C: c\n{tale}"), "C"),
        (&format!("use tale\n    replace @b\n        C: c\n{tale}"), "C"),
    ]);
}

#[test]
fn a_long_run_of_pieces_keeps_only_its_nearest_lines() {
    let story =
        story(&format!("A: a [@a]\n{}+ p [@p]\nA: z [@z]", "+ q [if wet]\n".repeat(20_000)));
    let story = story.linked();
    let (lead_ins, at) = (LeadIns::of(story), |id| story.at(story.find_statement(id).unwrap()));
    let lead_in = lead_ins.to(at("inn@p"));
    assert!(lead_in.before.iter().map(|it| at("inn@p").line() - it.line()).eq([4, 3, 2, 1]));
    assert!(lead_in.openers.iter().map(|it| it.id()).eq(["a"]));
    let continued = ["inn@a", "inn@p", "inn@z"].map(|id| lead_ins.may_be_continued(at(id)));
    assert_eq!(continued, [true, false, false]);
}
