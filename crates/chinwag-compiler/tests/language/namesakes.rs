//! Saves whose names turn up in another module, by a move or by chance.

use chinwag::{Save, Story};

use crate::harness::{Project, play};

const ANN_AND_BOB: &str = r"
        call ann [@to_ann]
        --- file ann
        var trust = 0
        set trust += 5
        Ann: A fish for you. [once] [@gift]
        Ann: Bye. [@bye]
        --- file bob
        Bob: Hello. [@hello]
        --- play
        Ann: A fish for you.
        Ann: Bye.
        end";

#[test]
fn what_is_deleted_does_not_pass_to_a_namesake_in_a_stranger() {
    let case = format!(
        r"{ANN_AND_BOB}
        --- file ann
        Ann: Bye. [@bye]
        --- file bob
        var trust = 0
        Bob: Take the key, {{trust}}. [once] [@gift]
        Bob: Hello. [@hello]
        --- play
        note `ann.trust`
        note once-mark of `@gift` in `ann`
        > start bob
        Bob: Take the key, 0.
    "
    );
    // The last two are as long as a stamp, but are names that a writer chose.
    for id in ["@gift", "@GIFT0001", "@gft00001_b"] {
        play(&case.replace("@gift", id));
    }
}

#[test]
fn it_passes_to_a_module_that_its_old_one_now_names() {
    play(&format!(
        r"{ANN_AND_BOB}
        --- file ann
        call bob.gifts [@to_gifts]
        Ann: Bye, {{bob.trust}}. [@bye]
        --- file bob
        var trust = 0
        Bob: Hello. [@hello]
        == gifts
        Ann: A fish for you. [once] [@gift]
        --- play
        > start
        Ann: Bye, 5.
    "
    ));
}

#[test]
fn a_section_that_the_game_starts_takes_its_rows_to_a_stranger() {
    play(
        r"
        : Main. [@main]
        == gifts
        : A fish. [once] [@gift]
        : Bye. [@bye]
        --- file bob
        : Hello. [@hello]
        --- play
        > start main.gifts
        : A fish.
        : Bye.
        end
        --- file main
        : Main. [@main]
        --- file bob
        : Hello. [@hello]
        == gifts
        : A fish. [once] [@gift]
        : Bye. [@bye]
        --- play
        > start bob.gifts
        : Bye.
    ",
    );
}

#[test]
fn a_variable_moves_under_a_new_name_to_a_module_that_has_its_old_one() {
    play(
        r"
        set ann.trust = 1
        set bob.trust = 2
        : Set. [@set]
        --- file ann
        var trust = 0
        --- file bob
        var trust = 0
        --- play
        : Set.
        --- file main
        : Set. [@set]
        --- delete ann
        --- file bob
        var trust = 0
        var of_ann = 0 [was ann.trust]
        --- play
        > get bob.of_ann = 1
        > get bob.trust = 2
    ",
    );
}

#[test]
fn a_use_goes_to_another_file_with_the_rows_that_call_it() {
    play(
        r"
        use keys as ring
        call talk [@to_talk]
        == talk
        call ring [@bcdfghjk]
        : Bye. [@bcdfghjm]
        --- file keys
        : A key. [once] [@key]
        --- play
        : A key.
        : Bye.
        end
        --- file main
        call other.talk [@to_talk]
        --- file other
        use keys as ring
        == talk
        call ring [@bcdfghjk]
        : Bye. [@bcdfghjm]
        --- play
        > start
        : Bye.
    ",
    );
}

#[test]
fn a_path_of_many_dots_is_set_aside() {
    let story: Story = Project::of(": Hello.").build().story.unwrap();
    let module = "a.".repeat(200_000) + "b";
    let json = format!(
        r#"{{"chinwag_save": 2, "dice": [0, 0], "world": [{{"module": "{module}", "variables": {{"n": 1}}}}]}}"#
    );
    assert_eq!(Save::from_json(&json).unwrap().load(&story).notes.len(), 1);
}
