//! What each override does, and how layers of them add up.

use super::play;
use crate::harness::check;

const TOPIC: &str = "
        --- file topic
        Ann: Hello. [once] [#warm] [@hello]
        | Sit down. [@sit]
        * Mine? [once] [@ask_mine]
            Ann: Flooded. [@mine]
        * Road? -> road [@ask_road]
        -> leave [@onward]
        == road
        Ann: Wolves. [@wolves]
        call leave [@farewell]
        : Gone.
        == leave
        Ann: Bye. [@bye]
        == turns
        pick cycle [@turn]
            : One. [@one]
            : Two. [@two]";

/// Plays a module that uses [`TOPIC`].
#[track_caller]
fn with_topic(main: &str, transcript: &str) {
    play(&format!("{}{TOPIC}\n        --- play{transcript}", main.trim_end()));
}

#[test]
fn reword_keeps_speaker_attributes_block_and_mark_and_affects_one_use() {
    with_topic(
        "
        var name = \"Bo\"
        use topic as a
            reword @hello: <b>Hi</b>, {name}. [#loud]
            reword @ask_mine: The pit?
        use topic as b
        call a
        call a@sit
        call b",
        "
        Ann: Hi, Bo. <b at 0 \"Hi\"> [#warm: true] [#loud: true]
        Ann: Sit down.
        menu The pit? | Road?
        > pick The pit?
        Ann: Flooded.
        Ann: Bye.
        Ann: Sit down.
        menu Road?
        > pick Road?
        Ann: Wolves.
        Ann: Bye.
        : Gone.
        Ann: Hello. [#warm: true]",
    );
}

#[test]
fn a_replacement_answers_to_the_old_id() {
    with_topic(
        "
        use topic
            replace @hello
                Cy: Out! [once]
                Cy: Now!
            replace @ask_mine
                * Pit?
                * Shaft?
        : {seen(topic@hello)}
        call topic@hello
        : {seen(topic@hello)} {seen(topic@ask_mine)} {seen(topic@mine)}
        call topic@mine
        call topic@hello",
        "
        : false
        Cy: Out!
        Cy: Now!
        Ann: Sit down.
        menu Pit? | Shaft? | Road?
        > pick Pit?
        Ann: Bye.
        : true true false
        Ann: Bye.
        Cy: Now!",
    );
}

#[test]
fn insertions_stand_beside_their_target_in_source_order() {
    with_topic(
        "
        use topic
            after @hello
                Cy: After one.
            after @hello
                Cy: After two.
            before @hello
                : Before one.
            before @hello
                : Before two.
            before @ask_mine
                * First?
            after @ask_mine
                * Between?
            extend start
                * Last?
            before @onward
                : Going.
            before leave
                : At the door.
        -> topic",
        "
        : Before one.
        : Before two.
        Ann: Hello. [#warm: true]
        Cy: After one.
        Cy: After two.
        Ann: Sit down.
        menu First? | Mine? | Between? | Road? | Last?
        > pick Between?
        : Going.
        : At the door.
        Ann: Bye.
        end",
    );
}

#[test]
fn guards_add_up_on_lines_choices_jumps_and_picks() {
    with_topic(
        "
        var open = true
        use topic
            guard @hello [if open or true]
            guard @hello [if not open]
            guard @ask_road [if not open]
            guard @onward [if not open]
            guard @one [if not open]
        call topic
        call topic.turns
        call topic.turns",
        "
        Ann: Sit down.
        menu Mine?
        > pick Mine?
        Ann: Flooded.
        : Two.
        : Two.
        end",
    );
}

#[test]
fn redirect_takes_a_jump_a_call_a_choice_or_a_line() {
    with_topic(
        "
        use topic
            redirect @onward -> says(1)
            redirect @farewell -> says(2)
            redirect @ask_road -> says(3)
            redirect @ask_mine -> says(4)
            redirect @bye -> says(5)
        call topic@onward
        call topic.road
        call topic@ask_road
        call topic@ask_mine
        call topic.leave
        == says(n: int)
        : {n}",
        "
        : 1
        Ann: Wolves.
        : 2
        : Gone.
        : 3
        Ann: Flooded.
        : 4
        Ann: Bye.
        : 5
        end",
    );
}

#[test]
fn a_jump_to_what_is_removed_goes_to_what_followed() {
    with_topic(
        "
        use topic
            remove @hello
            remove @ask_mine
            remove @one
            remove @two
            remove @wolves
        call topic@mine
        call topic@one
        call topic@wolves
        call topic@hello",
        "
        Ann: Bye.
        Ann: Bye.
        : Gone.
        Ann: Sit down.
        menu Road?",
    );
}

#[test]
fn a_section_is_replaced_and_the_children_of_a_pick_are_statements_like_any() {
    with_topic(
        "
        use topic
            replace road
                : No road.
            after @one
                : One and a half.
            replace @two
                : Second. [priority 1]
        call topic.road
        call topic.turns
        call topic.turns
        call topic.turns
        call topic.turns",
        "
        : No road.
        : One.
        : One and a half.
        : Second.
        : One.
        end",
    );
}

#[test]
fn a_menu_can_be_emptied_and_filled_again() {
    with_topic(
        "
        use topic
            remove @ask_mine
            remove @ask_road
            extend start
                * New?
        -> topic@sit",
        "
        Ann: Sit down.
        menu New?",
    );
}

#[test]
fn choices_that_become_neighbours_are_one_menu_unless_a_menu_row_parts_them() {
    play(
        "
        use topic
            remove @between
            remove @before_row
            extend start
                * Extra.
        call topic
        -> topic@between
        --- file topic
        * One.
        : Between. [@between]
        * Two.
        : Before the row. [@before_row]
        menu
        * Three.
        --- play
        menu One. | Two. | Extra.
        > pick Two.
        menu Three.
        > pick Three.
        menu One. | Two. | Extra.
        ",
    );
}

#[test]
fn a_guard_on_a_line_that_became_choices_holds_for_those_choices_alone() {
    play(
        "
        use topic
            replace @line
                * New.
            guard @line [if false]
        -> topic
        --- file topic
        : Line. [@line]
        * Old.
        --- play
        menu Old.
        ",
    );
}

#[test]
fn layers_apply_from_the_inside_out_and_change_nothing_beneath() {
    play(
        "
        use town
            reword inn.gossip@mine: Third.
            reword inn@added: Added, and changed.
            after inn.gossip@road
                : Outermost.
            before inn.gossip
                : Opening.
        call town.inn.gossip
        call town.inn.gossip@mine
        call inn.gossip@mine
        call topic@mine
        --- file town
        use inn
            reword gossip@mine: Second.
            remove gossip@last
        --- file inn
        use topic as gossip
            reword @mine: First.
            after @road
                : Added. [@added]
        --- file topic
        : Road. [@road]
        : Plain. [@mine]
        : Last. [@last]
        --- play
        : Opening.
        : Road.
        : Outermost.
        : Added, and changed.
        : Third.
        : Third.
        : First.
        : Last.
        : Plain.
        ",
    );
}

#[test]
fn names_in_an_override_are_its_writers_so_it_links_uses_together() {
    play(
        "
        var n = 1
        use topic(teller = Ann) as a
            after @count
                a.teller: Mine is {n}, theirs {a.n}.
                -> b@count
        use topic(teller = Cy) as b
            redirect @count -> leave
        -> a
        == leave
        : Our own leave.
        --- file topic
        param teller: speaker
        var n = 2
        teller: {n}. [@count]
        == leave
        : Their leave.
        --- play
        Ann: 2.
        Ann: Mine is 1, theirs 2.
        Cy: 2.
        : Our own leave.
        end
        ",
    );
}

#[test]
fn an_override_that_does_not_fit_is_an_error_that_names_the_other_module() {
    check(&format!(
        "
        use topic
            reword @helo: Hi.
            //^ error: `topic` has no statement `@helo` … did you mean `@hello`
            extend hub
            //^ error: `topic` has no section `hub`
                * More.
            remove inner@x
            //^ error: `topic` has no use `inner`
            remove @ask_mine
            reword @mine: Dry.
            //^ error: `@mine` in `topic` was removed by `main`
            after @ask_road
            //^ error: `@ask_road` in `topic` … only choices
                : A line.
            reword @onward: Text.
            //^ error: no text
            extend leave
            //^ error: no menu
                * More.
            redirect @turn -> topic
            //^ error: cannot be redirected
            after road
            //^ error: is a section
                : A line.
            after @one
            //^ error: `pick`
                * A choice.{TOPIC}"
    ));
}

#[test]
fn an_insertion_that_can_never_run_is_a_warning() {
    check(
        "
        use topic
            after @away
            //^ warning: never run
                : Never.
            after @always
            //^ warning: never run
                : Never picked.
            after @maybe
                : Sometimes.
            after @going
            //^ warning: never run
                : Never after that.
            redirect @going -> topic.other
        --- file topic
        -> other [if seen(other)] [@maybe]
        -> other [@away]
        == other
        pick first
            : Always. [@always]
        : Going. [@going]
        ",
    );
}
