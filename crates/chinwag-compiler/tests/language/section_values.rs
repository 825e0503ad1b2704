//! Sections as values.

use chinwag::{Cast, World};

use crate::harness::{Project, check, play};

#[test]
fn jumps_calls_and_choices_follow_a_value() {
    play(
        r"
        var page: section = p1
        call {page}
        call twice(page)
        == p1
        : One.
        set page = p2
        == p2
        : Two, in {page}.
        == twice(what: section)
        call {what}
        * 1 -> {what} stays text. [if p2 != what]
        * On. -> {if what == p2 then last else p1} [once]
        == last
        end done
        --- play
        : One.
        : Two, in main.p2.
        menu On.
        > pick On.
        end done
    ",
    );
}

#[test]
fn a_pick_tests_the_section_that_a_value_holds() {
    play(
        r"
        var first: section = rare
        pick best
            call plain
            call {first}
        -> start
        == plain
        : Plain.
        == rare [once] [priority 3]
        : Rare.
        --- play
        : Rare.
        : Plain.
        : Plain.
    ",
    );
}

#[test]
fn a_save_follows_a_renamed_section_and_forgets_a_deleted_one() {
    play(
        r"
        var page: section = p1 per npc
        call {page}
        : Again. [@again]
        -> start
        == p1
        : One.
        set page = p2
        == p2
        : Two.
        --- play
        : One.
        : Again.
        > edit set page = p2\n== p2 => == second [was p2]
        : Two.
        : Again.
        > edit == second [was p2] => == other
        note main.page … main.second … first value
        : One.
    ",
    );
}

#[test]
fn the_host_sees_and_sets_a_section_as_text() {
    let script = "var page: section = p1 per npc\n== p1\n: A.\n== p2\n: B.\n== p3(n: int)\n: C.";
    let mut world = World::new(&Project::of(script).story(), 0);
    let guard = Cast { npc: "guard", ..Cast::default() };
    world.set_for("page", "main.p2", guard).unwrap();
    assert_eq!(world.get_for("page", guard).unwrap(), "main.p2".into());
    assert_eq!(world.get("page").unwrap(), "main.p1".into());
    for wrong in ["main.p3", "main.p4"] {
        let refusal = world.set("page", wrong).unwrap_err().to_string();
        assert!(refusal.contains("must be the name of a section"), "{refusal}");
    }
}

#[test]
fn what_is_no_section_is_refused() {
    check(
        r#"
        var page: section = p1
        var gold = 1
        == p1
        set page = p2
        //^ error: only a section with no parameters
        set page = "p1"
        //^ error: this is text, but a section is needed
        set page = p3
        //^ error: there is no section `p3`
        -> {gold}
        //^ error: a section is needed
        -> page
        //^ error: there is no section `page`
        == p2(n: int)
        : Two.
    "#,
    );
}
