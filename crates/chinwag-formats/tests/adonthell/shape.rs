//! An import reads as if a person wrote it.

use crate::{common, import, wag};

#[test]
fn only_shared_nodes_get_sections_and_only_loops_get_marks() {
    let rows = "Note §The river crossing.§
        npc Back again? §Cond if the_npc.met == 1: §> 3 6
        told A woman leans on a pole. §Cond else: §Vars the_npc.met = 1 §Note First visit. §> 2
        npc Crossing? §> 3 4 6
        you What does the ferry cost? §> 5
        you Who are you? §Cond if dock.heard: §> 7
        npc Two coins. §> 3 6
        you Good night, then.
        npc Gudrun. §> 8
        you A fine name. §> 9
        npc It was my aunt's.";
    let expected = "// The river crossing.

global dock.heard = 0
global met = 0 per npc

== start
if met == 1
    npc: Back again? [@n0]
    -> ferry_cost_or_else
else
    // First visit.
    : A woman leans on a pole. [@n1]
    set met = 1
    npc: Crossing? [@n2]
    offer ferry_cost
    * Who are you? [if dock.heard == 1] [@n4]
        npc: Gudrun. [@n7]
        * A fine name. [@n8]
        npc: It was my aunt's. [@n9]
    offer good_night

== ferry_cost_or_else
offer ferry_cost
offer good_night

== ferry_cost
* What does the ferry cost? [once per talk] [@n3]
    npc: Two coins. [@n5]
    -> ferry_cost_or_else

== good_night
* Good night, then. [@n6]
";
    assert_eq!(wag(rows), expected);
}

#[test]
fn positions_go_to_a_sorted_layout_file() {
    let imported = import("npc B. §Id 2 §Pos 45 -39\nnpc A. §Id 10 §Pos 0 60");
    let layout = "chinwag layout 1\nn10 0 60\nn2 40 -20\n";
    assert_eq!(imported.files, [("ferry.layout".to_owned(), layout.to_owned())]);
}

#[test]
fn a_very_long_chain_stays_shallow() {
    const LENGTH: usize = 20_000;
    for (role, condition) in [("npc", ""), ("you", ""), ("npc", "§Cond if dock.n == 0:")] {
        let rows = (1..LENGTH).map(|next| format!("{role} And on. {condition} §> {next}\n"));
        let imported = import(&(rows.collect::<String>() + "npc The end."));
        let script = &imported.sources[0].file.text;
        assert_eq!(script.matches("[@n").count(), LENGTH);
        assert!(!script.contains(&" ".repeat(20)));
        common::story(&imported);
    }
}

#[test]
fn messages_about_the_script_point_into_the_file() {
    let imported = import("Proj §river§\nnpc One. §> 1\nnpc Two. §Note A⏎B §Vars dock.n = 1");
    let source = &imported.sources[0];
    let origin = |text: &str| {
        let row = source.file.text.lines().position(|row| row.starts_with(text)).unwrap();
        source.shown_line(row as u32 + 1)
    };
    assert_eq!([origin("npc: One."), origin("npc: Two."), origin("set dock.n")], [2, 3, 4]);
}
