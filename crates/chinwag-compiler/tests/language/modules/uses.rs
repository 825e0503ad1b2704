//! `use`, params, and targets in other modules.

use super::play;
use crate::harness::check;

#[test]
fn each_use_has_its_own_variables_and_marks_and_so_has_the_shared_copy() {
    play(
        "
        use topic as a
        use topic as b
        call a
        call a
        call b
        call topic
        : {a.asked} {b.asked} {topic.asked} {visits(a.start)} {seen(b@new)}
        --- file topic
        var asked = 0
        set asked += 1
        : New. [once] [@new]
        --- play
        : New.
        : New.
        : New.
        : 2 1 1 2 true
        end
        ",
    );
}

#[test]
fn params_are_passed_on_and_have_defaults() {
    play(
        "
        enum Mood: calm, angry
        phrase rope: a rope
        use shop(keeper = Ann, ware = rope, mood = angry) as stall
        use shop(keeper = npc, price = (1 + 2) * 3)
        call stall
        call shop
        --- file shop
        param keeper: speaker
        param ware: text = \"nothing\"
        param price = 2
        param mood = calm
        var left = price
        use cry(crier = keeper)
        call cry
        keeper: {ware} for {left}, said {keeper.name}, {mood}.
        --- file cry
        param crier: speaker
        crier: Roll up!
        --- play
        Ann: Roll up!
        Ann: a rope for 2, said Ann, angry.
        npc: Roll up!
        npc: nothing for 9, said npc, calm.
        end
        ",
    );
}

#[test]
fn every_form_of_target() {
    play(
        "
        use outer as gossip
        call gossip
        call gossip.more(2)
        call gossip@second
        call gossip.inner@deep
        call gossip.inner
        -> topics/deep.other
        --- file outer
        use topics/deep as inner
        : First.
        : Second. [@second]
        == more(n: int)
        : More {n}.
        --- file topics/deep
        : Shallow. [once]
        : Deep. [@deep]
        == other
        : Other. [if not seen(@deep)]
        --- play
        : First.
        : Second.
        : More 2.
        : Second.
        : Deep.
        : Shallow.
        : Deep.
        : Other.
        end
        ",
    );
}

#[test]
fn an_offered_choice_returns_to_the_menu_that_offered_it() {
    play(
        "
        use topic
        offer topic
        * Bye.
            end
        -> start
        --- file topic
        : Never said.
        * Mine? [once]
            : Flooded.
            -> start
        * Road?
        --- play
        menu Mine? | Road? | Bye.
        > pick Mine?
        : Flooded.
        menu Road? | Bye.
        ",
    );
}

#[test]
fn once_per_game_is_shared_by_all_uses() {
    play(
        "
        use topic as a
        use topic as b
        use topic as c
            replace @secret
                : Another secret. [once per game]
        call a
        call b
        call c
        call topic
        --- file topic
        : A secret. [once per game] [@secret]
        if true [once per game]
            : Then.
        else
            : Else.
        pick first
            -> intro
        == intro [once per game]
        menu [once per game]
        * Ask.
        --- play
        : A secret.
        : Then.
        menu Ask.
        > pick Ask.
        : Else.
        : Else.
        : Else.
        end
        ",
    );
}

#[test]
fn on_end_runs_for_the_uses_that_were_entered_and_the_latest_first() {
    play(
        "
        use room(name = \"a\") as a
        use room(name = \"b\") as b
        use room(name = \"c\") as c
        use room(name = \"d\") as d
        use room(name = \"e\") as e
        on end
            : Main ends.
            call e@quiet
        on end
            : Main is over.
        call b@quiet
        offer a
        offer c
        call b.empty
        --- file room
        param name: text
        * Enter {name}.
        return [@quiet]
        == empty
        on end
            : Leaving {name}.
            end
        on end
            : Left {name}.
        --- play
        menu Enter a. | Enter c.
        > pick Enter a.
        : Leaving a.
        : Left a.
        : Leaving b.
        : Left b.
        : Main ends.
        : Leaving e.
        : Left e.
        : Main is over.
        end
        ",
    );
}

#[test]
fn a_global_may_begin_as_a_phrase_of_a_module_that_needs_params() {
    play(
        "
        : {motto}
        --- file guild
        param master: speaker
        global dues = 3
        phrase words: Pay {dues}
        global motto = words
        --- play
        : Pay 3
        ",
    );
}

#[test]
fn a_cycle_of_uses_names_its_modules() {
    check(
        "
        use a
        //^ error: `a` uses `b` uses `main` uses `a`
        --- file a
        use b
        --- file b
        use main
        --- file c
        use c
        //^ error: circle … `c` uses `c`
        ",
    );
}

#[test]
fn wrong_params_name_both_ends() {
    check(
        "
        use shop as a
        //^ error: `shop` needs its param `keeper`
        use shop(keeper = Ann, prise = 2) as b
        //^ error: `shop` has no param `prise`
        use shop(keeper = Ann, price = true) as c
        //^ error: `price` of `shop`
        use shoq
        //^ error: no module `shoq`
        -> shop
        //^ error: `shop` needs the param `keeper`
        --- file shop
        param keeper: speaker
        param price = 1
        keeper: Hello.
        ",
    );
}

#[test]
fn a_link_into_a_use_must_land_somewhere_that_can_be_entered() {
    check(
        "
        use topic
        call topic@gone
        //^ error: `topic` has no statement `@gone`
        call topic@otherwise
        //^ error: `@otherwise` in `topic` … `else`
        call topic@count
        //^ error: `@count` in `topic` … parameters
        : {seen(topic@asked)}
        --- file topic
        if true
            : Yes.
        else [@otherwise]
            : No.
        == counting(n: int)
        : {n} [@count]
        : Asked. [@asked]
        ",
    );
}
