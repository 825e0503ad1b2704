use crate::support::*;

fn rename(key: &str, name: &str) -> Operation {
    Rename { key: key.into(), name: name.into() }
}

fn extract(from: &str, to: &str) -> Operation {
    Extract { from: format!("m@{from}"), to: format!("m@{to}"), name: "part".into() }
}

#[test]
fn renames_a_variable_a_character_and_an_id() {
    let mut project = Project::one("var n = 0\ncharacter Ann\nAnn: {n} [if seen(@a)] [@a]\n");
    project.edit("m", rename("m#1", "count"));
    project.edit("m", rename("m#2", "Old Ann"));
    assert_eq!(project.edit("m", rename("m@a", "@b")), "m@b");
    assert_eq!(
        project.text("m"),
        "var count = 0 [was n]\ncharacter Old Ann [was Ann]\nOld Ann: {count} [if seen(@b)] [@b] [was @a]\n"
    );
}

#[test]
fn typing_over_a_name_that_is_in_use_renames_it() {
    let mut project = Project::one(
        "enum Mood: calm, sad\nvar n = 0\n== say(k: int)\n: {n} {k} [if Mood.sad != Mood.calm] [@a]\n",
    );
    assert!(project.told("m", set_text("m#2", "var né = 0")).contains("Renamed"));
    project.edit("m", set_text("m.say", "times: int"));
    project.edit("m", set_text("m#1", "enum Mood: calm, glum"));
    assert!(project.text("m").contains(": {né} {times} [if Mood.glum != Mood.calm]"));
    project.refuses("m", set_text("m#2", "var né = nothing"), "`nothing`");
}

#[test]
fn moves_a_section_to_another_module() {
    let mut project = Project::one("== start\n-> hub\n\n== hub\n: A [@a]\n");
    let moved = project.edit("m", MoveToModule { key: "m.hub".into(), module: "yard".into() });
    assert_eq!((&*moved, project.text("m")), ("yard.hub", "== start\n-> yard.hub\n"));
}

#[test]
fn extracted_rows_are_called_or_else_jumped_to() {
    const M: &str = "== start\n/// Slowly.\nAnn: A [@a]\n| B [@b]\n| C [@c]\n* D [@d]\n    -> start [@back]\n* E [@e]\n";
    let mut project = Project::one(M);
    assert_eq!(project.edit("m", extract("b", "a")), "m.part");
    assert_eq!(
        project.bare("m"),
        "== start\ncall part\nAnn: C [@c]\n* D [@d]\n    -> start [@back]\n* E [@e]\n\n== part\n/// Slowly.\nAnn: A [@a]\n| B [@b]\n"
    );
    let mut project = Project::one(M);
    project.edit("m", extract("d", "e"));
    assert!(
        project
            .text("m")
            .ends_with("-> part\n\n== part\n* D [@d]\n    -> start [@back]\n* E [@e]\n")
    );
}

#[test]
fn an_extracted_call_is_still_abandoned_by_a_jump_back() {
    let mut project = Project::one("== hub\ncall far [@a]\n: B [@b]\n\n== far\n-> hub [once]\n");
    project.edit("m", extract("a", "b"));
    assert!(project.bare("m").starts_with("== hub\ncall part\n"));
}

#[test]
fn refuses_to_extract_what_would_play_otherwise() {
    for (text, to, why) in [
        ("* A [@a]\n* B [@b]\n", "a", "cut a menu"),
        ("* A [@a]\n    : B [@b]\n", "b", "same block"),
        (": A [@a]\n    return\n: B [@b]\n", "a", "come back"),
        ("* A -> start [@a]\n: B [@b]\n", "a", "come back"),
        (": A [@a]\n: B [@b]\n-> @a [once]\n", "a", "leads into"),
        ("== hub\ncall far [@a]\n-> hub [@b]\n== far\n-> hub [once]\n", "b", "jump back"),
        ("pick cycle\n    : A [@a]\n    : B [@b]\n", "b", "`pick`"),
        ("offer hub\n== hub\n* A [@a]\n: B [@b]\n* C [@c]\n", "a", "needs this menu"),
        ("var n = 0\n== say(n: int)\n: {n} [@a]\n", "a", "parameter"),
    ] {
        Project::one(text).refuses("m", extract("a", to), why);
    }
}

#[test]
fn says_when_reordering_changes_where_a_talk_begins() {
    let mut project = Project::one("== a\n\n== b\n\n== c\n");
    assert_eq!(project.told("m", Move { key: "m.c".into(), to: before("m.b") }), "");
    assert!(project.told("m", Move { key: "m.c".into(), to: before("m.a") }).contains("begins"));
}
