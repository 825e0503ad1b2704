//! Saves that are loaded into a story whose rows have moved, and the notes on what cannot follow.

use crate::harness::play;

#[test]
fn a_row_moves_into_the_top_of_a_call_and_out_of_its_bottom() {
    play(
        r"
        : One. [@one]
        call rest [@call]
        : Last. [@last]
        == rest
        : Two. [@two]
        : Three. [@three]
        --- play
        : One.
        > edit : One. [@one]\n =>
        > edit == rest\n => == rest\n: One. [@one]\n
        again : One.
        : Two.
        : Three.
        > edit \n: Three. [@three] =>
        > edit : Last. => : Three. [@three]\n: Last.
        again : Three.
        : Last.
        end
    ",
    );
}

#[test]
fn an_inlined_call_may_leave_its_id_to_an_if() {
    play(
        r"
        call once_only [once] [@first]
        : Last. [@last]
        == once_only
        : One. [@one]
        --- play
        : One.
        --- file main
        if true [once] [@first]
            : One. [@one]
        : Last. [@last]
        --- play
        : Last.
        end
        > start
        : Last.
    ",
    );
}

#[test]
fn a_once_goes_to_the_call_that_its_row_is_extracted_behind() {
    play(
        r"
        : Welcome. [once per npc] [@welcome]
        : Well? [@well]
        --- play
        > start npc=Tib
        : Welcome.
        --- file main
        call welcome [once per npc] [@call]
        : Well? [@well]
        == welcome
        : Welcome. [@welcome]
        --- play
        : Well?
        > start npc=Tib
        : Well?
        > start npc=Maud
        : Welcome.
    ",
    );
}

#[test]
fn a_pick_keeps_its_place_when_a_child_is_inlined() {
    play(
        r"
        pick shuffle [@weather]
            call rain [@call]
        pick sequence [@days]
            call monday [@first]
            : Tuesday. [@tuesday]
        == rain
        : Rain. [@rain]
        == monday
        : Monday. [@monday]
        --- play
        : Rain.
        : Monday.
        --- file main
        pick shuffle [@weather]
            : Rain. [@rain]
        pick sequence [@days]
            : Monday. [@monday]
            : Tuesday. [@tuesday]
        --- play
        end
        > start
        : Rain.
        : Tuesday.
    ",
    );
}

#[test]
fn an_unstamped_row_that_waits_for_a_query_is_found_by_what_it_says() {
    play(
        r#"
        query has(item: text) -> bool
        global gold = 0
        set gold += 1 [if has("cap")]
        set gold += 10 [if has("boots")]
        : {gold}. [@sum]
        --- play
        ask has("cap")
        > answer true
        ask has("boots")
        --- file main
        query has(item: text) -> bool
        global gold = 0
        call pay [@call]
        : {gold}. [@sum]
        == pay
        set gold += 1 [if has("cap")]
        set gold += 10 [if has("boots")]
        --- play
        again ask has("boots")
        > answer true
        : 11.
    "#,
    );
}

const TWO_GREETERS: &str = r"
        call tib [@to_tib]
        --- file tib
        : Eels! [once] [@hello]
        : Well? [@well]
        --- file maud
        : Buns! [once] [@hello]
        --- play
        : Eels!
        : Well?";

#[test]
fn a_deleted_row_s_mark_does_not_go_to_a_namesake() {
    play(&format!(
        r"{TWO_GREETERS}
        --- file tib
        call maud [@to_maud]
        : Well? [@well]
        --- play
        note once-mark of `@hello` in `tib`
        > start maud
        : Buns!
    "
    ));
}

#[test]
fn a_row_with_a_namesake_is_followed_to_the_module_that_has_gained_it() {
    play(&format!(
        r"{TWO_GREETERS}
        --- file tib
        : Well? [@well]
        --- file main
        : Eels! [once] [@hello]
        call tib [@to_tib]
        --- play
        > start
        : Well?
        > start maud
        : Buns!
    "
    ));
}

#[test]
fn namesakes_that_both_move_need_was() {
    let before = r"
        set tib.trust = 1
        set maud.trust = 2
        : Hi. [@hi]
        --- file tib
        var trust = 0
        --- file maud
        var trust = 0
        --- play
        : Hi.
        --- file main
        : Hi. [@hi]
        --- delete tib
        --- delete maud";
    play(&format!(
        r"{before}
        --- file eels
        var trust = 0
        --- file buns
        var trust = 0
        --- play
        note `maud.trust`
        note `tib.trust`
    "
    ));
    play(&format!(
        r"{before}
        --- file eels
        var trust = 0 [was tib.trust]
        --- file buns
        var trust = 0 [was maud.trust]
        --- play
        > get eels.trust = 1
        > get buns.trust = 2
    "
    ));
}

#[test]
fn a_seen_mark_or_visits_that_were_read_are_not_lost_in_silence() {
    play(
        r"
        call yard [if not seen(@cold) and visits(yard) == 0] [@call]
        : Inside. [@inside]
        == yard
        : Cold. [@cold]
        : Dark. [@dark]
        --- play
        : Cold.
        : Dark.
        : Inside.
        --- file main
        call court [if not seen(@chill) and visits(court) == 0] [@call]
        : Inside. [@inside]
        == court
        : Cold. [@chill]
        --- play
        note seen mark of `@cold` in `main`
        note visits of `yard` in `main`
    ",
    );
}

#[test]
fn a_new_parameter_that_cannot_be_worked_out_has_a_note() {
    play(
        r"
        call pay [@call]
        == pay
        : Counting. [@counting]
        : Five. [@sum]
        --- play
        : Counting.
        --- file main
        call pay(random(1, 6)) [@call]
        == pay(coins: int)
        : Counting. [@counting]
        : {coins}. [@sum]
        --- play
        note no value for the parameter `coins`
        : 0.
    ",
    );
}

#[test]
fn a_row_is_extracted_from_a_section_that_a_later_branch_calls_too() {
    play(
        r"
        global gold = 0
        call pay [@call]
        if gold > 5
            : Rich. [@rich]
        else
            : Poor, with {gold}. [@poor]
            call pay [@again]
        == pay
        : Here. [@here]
        set gold += 1
        --- play
        : Here.
        > edit : Here. [@here]\nset gold += 1 => call hand [@hand]\nset gold += 1\n== hand\n: Here. [@here]
        again : Here.
        : Poor, with 1.
    ",
    );
}

#[test]
fn an_unstamped_row_that_waits_for_a_query_is_all_of_an_inlined_section() {
    play(
        r#"
        query has(item: text) -> bool
        global gold = 0
        call shop [@to_shop]
        : {gold}. [@sum]
        == shop
        call pay [@to_pay]
        == pay
        set gold += 1 [if has("cap")]
        --- play
        ask has("cap")
        > edit call pay [@to_pay]\n== pay\n =>
        again ask has("cap")
        > answer true
        : 1.
    "#,
    );
}

#[test]
fn a_row_is_extracted_under_a_call_whose_next_row_has_changed() {
    play(
        r"
        : Hello. [@hello]
        on end
            call greet [@first]
            -> parting
        == parting
        call greet [@second]
        == greet
        : Bye. [@bye]
        --- play
        : Hello.
        : Bye.
        --- file main
        : Hello. [@hello]
        on end
            call greet [@first]
            -> leaving
        == leaving [was parting]
        call greet [@second]
        == greet
        call words [@words]
        == words
        : Bye. [@bye]
        --- play
        again : Bye.
        : Bye.
        end
    ",
    );
}

#[test]
fn a_row_is_inlined_under_a_call_whose_next_row_has_changed() {
    play(
        r"
        global quiet = false
        -> @last [if quiet]
        call inn [@to_inn]
        -> road
        == road
        : Road. [@road]
        == inn
        call greet [@to_greet]
        : Last. [if quiet] [@last]
        == greet
        : Hello. [@hello]
        --- play
        : Hello.
        > edit -> road\n== road => -> lane\n== lane [was road]
        > edit call greet [@to_greet] => : Hello. [@hello]
        > edit \n== greet\n: Hello. [@hello] =>
        again : Hello.
        : Road.
    ",
    );
}

#[test]
fn a_row_is_extracted_under_a_section_that_a_later_jump_leads_into() {
    play(
        r"
        global home = false
        call inn [@to_inn]
        if not home
            : Road. [@road]
        else
            -> @door
        == inn
        : Door. [@door]
        call bar [@to_bar]
        : Step. [@step]
            call bar [@again]
        == bar
        : Ale. [@ale]
        --- play
        : Door.
        : Ale.
        > edit : Ale. [@ale] => call pour [@to_pour]\n== pour\n: Ale. [@ale]
        again : Ale.
        : Step.
        : Ale.
        : Road.
    ",
    );
}

#[test]
fn a_section_that_ends_the_talk_is_inlined() {
    play(
        r"
        * Leave. [@leave]
            call parting [@to_parting]
        : Stayed. [@stayed]
        == parting
        : Bye. [@bye]
        end early
        --- play
        menu Leave.
        > pick Leave.
        : Bye.
        > edit call parting [@to_parting] => : Bye. [@bye]\n    end early
        > edit \n== parting\n: Bye. [@bye]\nend early =>
        again : Bye.
        end early
    ",
    );
}

#[test]
fn a_file_is_joined_to_the_used_module_that_named_it() {
    play(
        r"
        use inn
        call inn [@to_inn]
        call inn [@again]
        : Road. [@road]
        --- file inn
        call bar [@to_bar]
        --- file bar
        : On the house. [once] [@gift]
        --- play
        : On the house.
        --- file inn
        call bar [@to_bar]
        == bar
        : On the house. [once] [@gift]
        --- delete bar
        --- play
        : Road.
    ",
    );
}

#[test]
fn a_once_goes_to_a_call_in_a_new_use() {
    play(
        r"
        call inn [@to_inn]
        : Road. [@road]
        call inn [@again]
        --- file inn
        : On the house. [once per talk] [@gift]
        --- play
        : On the house.
        : Road.
        --- file inn
        use bar
        call bar [@to_bar]
        == gift
        : On the house. [@gift]
        --- file bar
        call inn.gift [once per talk] [@to_gift]
        --- play
        end
    ",
    );
}

#[test]
fn a_pick_rarest_keeps_its_counts_when_its_children_are_reordered_and_extracted() {
    play(
        r"
        global is_late = false
        pick rarest [@talk]
            : Rain. [priority 2] [@rain]
            : Rats. [priority 1] [@rats]
            : Wolves. [if is_late] [@wolves]
        -> start
        --- play
        : Rain.
        : Rats.
        : Rain.
        : Rats.
        : Rain.
        --- file main
        global is_late = false
        -> gossip
        == rain
        : Rain. [@rain]
        --- file gossip
        pick rarest [@talk]
            : Wolves. [if is_late] [@wolves]
            : Rats. [priority 1] [@rats]
            call main.rain [priority 2] [@to_rain]
        -> start
        --- play
        > set is_late = true
        : Wolves.
        : Wolves.
        : Rats.
        : Wolves.
        : Rain.
    ",
    );
}

#[test]
fn a_menu_keeps_its_data_when_it_is_extracted_and_its_choices_are_offered() {
    play(
        r"
        menu [#timeout: 5]
        * Go [@go]
        --- play
        menu [#timeout: 5] Go
        --- file main
        call ask [@call]
        == ask
        menu [#timeout: 5]
        offer ways [@offer]
        == ways
        * Go [@go]
        --- play
        again menu [#timeout: 5] Go
    ",
    );
}
