use crate::{import, plays, told};

#[test]
fn every_kind_of_node_plays_and_a_reply_is_not_spoken_again() {
    plays(
        "told Fog lies on the river. §> 1
        npc Crossing? §> 2 3
        you Yes. §> 4
        you No.
        npc Mind the rope. §NPC Old Tam",
        "> start npc=Gudrun
        : Fog lies on the river.
        Gudrun: Crossing?
        * Yes. | No.
        > 0
        Old Tam: Mind the rope.
        end",
    );
}

#[test]
fn followers_are_ordered_on_the_grid_by_x_then_y_then_the_file() {
    plays(
        "npc Well? §> 5 4 3 2 1
        you fifth §Pos 20 -100
        you third §Pos -19 59
        you fourth §Pos 19 40
        you second §Pos 19 39
        you first §Pos -20 500",
        "> start\nnpc: Well?\n* first | second | third | fourth | fifth",
    );
}

#[test]
fn a_used_if_still_suppresses_its_else() {
    let replies = "npc Hello. §> 1
        npc Yes? §Loop 1 §> 2 3 4
        you Fare? §Cond if 1 == 1: §> 1
        you Never. §Cond else:
        you Bye.";
    plays(replies, "> start\nnpc: Hello.\nnpc: Yes?\n* Fare? | Bye.\n> 0\nnpc: Yes?\n* Bye.");
    let lines = "npc Hello. §> 1
        you Again. §Loop 1 §> 2 3
        npc Once. §Cond if 1 == 1: §> 1
        npc Never. §Cond else:";
    plays(lines, "> start\nnpc: Hello.\n* Again.\n> 0\nnpc: Once.\n* Again.\n> 0\nend");
}

#[test]
fn what_was_used_is_fresh_in_the_next_talk() {
    let talk = "> start\nnpc: Hello.\n* Fare?\n> 0\nnpc: Two.\nend\n";
    plays("npc Hello. §> 1\nyou Fare? §> 2\nnpc Two. §> 1", &talk.repeat(2));
}

#[test]
fn only_a_result_of_one_passes() {
    plays(
        "npc Hm. §Vars dock.two = 2⏎dock.one = 1 §> 1 2 3 4 5 6
        you two §Cond if dock.two:
        you one §Cond if dock.one:
        you two and one §Cond if dock.two and dock.one:
        you two or one §Cond if dock.two or dock.one:
        you none or one §Cond if dock.none or dock.one:
        you bits §Cond if dock.two & 2 == 2:",
        "> start\nnpc: Hm.\n* one | two and one | none or one | bits",
    );
}

#[test]
fn else_if_is_elif() {
    plays(
        "npc Hm. §> 1 2 3 4
        you a §Cond if 1 == 2:
        you b §Cond else if 1 == 1: # the usual
        you c §Cond elif 2 == 2:
        you d §Cond else: # never",
        "> start\nnpc: Hm.\n* b",
    );
}

#[test]
fn an_else_after_a_node_with_no_condition_is_never_shown() {
    let rows = "npc Hm. §> 1 2\nyou Plain.\nyou Otherwise. §Cond else:";
    plays(rows, "> start\nnpc: Hm.\n* Plain.");
    assert!(told(&import(rows))[0].starts_with("ferry.adlg:3:1: warning: this `elif` or `else`"));
}

#[test]
fn a_reply_may_follow_a_reply() {
    plays(
        "you One. §> 1 2\nyou Two.\nyou Three.",
        "> start\n* One.\n> 0\n* Two. | Three.\n> 1\nend",
    );
}

#[test]
fn code_runs_once_though_no_reply_is_left() {
    plays(
        "npc Again. §Cond if dock.calls == 1:
        npc First. §Cond else: §Vars dock.calls += 1 §> 2
        you Never. §Cond if 0:",
        "> start\nnpc: First.\nend\n> start\nnpc: Again.\nend",
    );
}

#[test]
fn old_links_and_written_ids_join_the_right_nodes() {
    let rows = "Id 99
        you A. §Id 70
        you B. §Id 8
        npc Joined. §Id 0 §Act 0|0|0
        Arrow Type 3 Next 0 Prev 70 Link 8 End";
    plays(
        rows,
        "> start\n* A. | B.\n> 0\nnpc: Joined.\nend\n> start\n* A. | B.\n> 1\nnpc: Joined.",
    );
    assert!(crate::wag(rows).contains("* A. -> joined [@n70]"));
}
