//! Tags. Each is on the line that inkjs gives it with, unless it has to be a command.

use chinwag::{Cast, Data, Event, Talk, World};

use crate::{assert_plays, common, import, written};

fn tagged(text: &str, data: Data) -> String {
    let tags = data.iter().map(|(key, value)| format!(" #{key}={value}"));
    text.to_owned() + &String::from_iter(tags)
}

/// The lines, choices and commands of a play that takes each menu's first choice.
#[track_caller]
fn assert_tags(script: &str, wanted: &[&str]) {
    let imported = import(script);
    let story = common::formatted_story(&imported);
    let mut world = World::new(&story, 0);
    let start = imported.settings.start.as_deref().unwrap();
    let mut talk = Talk::start(&world, start, Cast::default()).unwrap();
    let mut rows = Vec::new();
    while !talk.is_over() {
        match talk.next(&mut world).unwrap() {
            Event::Line(line) => rows.push(tagged(line.text(), line.data())),
            Event::Command(call) | Event::Query(call) => rows.push(format!("! {call}")),
            Event::Menu(menu) => {
                rows.extend(menu.choices().map(|it| format!("* {}", tagged(it.text(), it.data()))));
                talk.choose(&mut world, 0).unwrap();
            }
            Event::End(outcome) => assert_eq!(outcome, None),
        }
    }
    assert_eq!(rows, wanted, "{}", written(script));
}

#[test]
fn a_tag_is_data_of_the_line_beside_or_below_it() {
    assert_tags(
        "One. #sad #mood: very low\n# far\n# pose sit\nTwo. #size: 3\nThree.",
        &["One. #sad=true #mood=very low", "Two. #far=true #pose=sit #size=3", "Three."],
    );
}

#[test]
fn keys_that_are_odd_repeated_or_taken_get_other_names() {
    assert_tags(
        "One. #3 bells\nTwo. #sfx: oar #sfx: gull\nThree. #voice: low #timeout: 007",
        &[
            "One. #tag=3 bells",
            "Two. #sfx=oar #sfx_2=gull",
            "Three. #ink_voice=low #ink_timeout=007",
        ],
    );
}

#[test]
fn a_tag_is_worked_out_when_play_reaches_it() {
    assert_tags(
        "VAR n = 1\nOne. #pic: boat{n}.png\n~ n++\n# pic: {n > 1:far|near}\nTwo. #{n}",
        &["One. #pic=boat1.png", "Two. #pic=far #tag=2"],
    );
}

#[test]
fn a_tag_whose_value_changes_before_its_line_is_sent_at_once() {
    assert_tags(
        "VAR n = 1\nOne.\n# pic: {n}\n~ n++\nTwo.",
        &["One.", r#"! ink.tag("pic", "1")"#, "Two."],
    );
}

#[test]
fn a_tag_with_no_line_is_a_command() {
    assert_tags(
        "One.\n# dim\n* [Go]\n- # curtain",
        &["One.", r#"! ink.tag("dim", "")"#, "* Go", r#"! ink.tag("curtain", "")"#],
    );
}

#[test]
fn a_tag_after_a_conditional_goes_to_the_line_of_each_branch() {
    assert_tags(
        "- (top)\n{top == 1: One.|Two.} #sad\n{top < 2: -> top}",
        &["One. #sad=true", "Two. #sad=true"],
    );
    assert_tags(
        "VAR n = 0\n- (top)\n{top == 1: {count()}|Two.} #sad\n{top < 2: -> top}
        === function count\n~ n++\n~ return n",
        &["1 #sad=true", "Two. #sad=true"],
    );
}

#[test]
fn a_tag_before_a_conditional_goes_to_the_first_line_of_each_branch() {
    assert_tags(
        "- (top) Top.\n# sad\n{top == 1:\nOne.\nMore.\n- else:\nTwo.\n}\n{top < 2: -> top}",
        &["Top.", "One. #sad=true", "More.", "Top.", "Two. #sad=true"],
    );
}

#[test]
fn a_tag_before_a_block_of_alternatives_goes_to_each() {
    assert_tags(
        "- (top) Top.\n# sad\n{cycle:\n- One.\n- Two.\n}\n{top < 2: -> top}",
        &["Top.", "One. #sad=true", "Top.", "Two. #sad=true"],
    );
}

#[test]
fn a_choices_tags_go_with_the_part_that_they_stand_in() {
    assert_tags(
        "* Row #both [out #shown] home #said\n- Done.",
        &["* Row out #both=true #shown=true", "Row #both=true", " home #said=true", "Done."],
    );
}

#[test]
fn a_collected_choice_has_its_tags_as_one_text() {
    assert_tags(
        "<- stall\n-> DONE\n=== stall\nFigs!\n* [Buy #cost: 2 #rare] -> END",
        &["Figs!", "* Buy #tags=cost: 2 #rare"],
    );
}

#[test]
fn the_storys_own_tags_are_the_modules_and_come_with_the_first_line() {
    let script = "# author: Ann\n\nVAR n = 1\n\nOne.";
    assert_tags(script, &["One. #author=Ann"]);
    let story = common::story(&import(script));
    assert_eq!(tagged("", story.data("main").unwrap()), " #author=Ann");
}

#[test]
fn an_id_tag_is_the_lines_id_unless_that_is_taken() {
    let script = "One. #id:a\nTwo. #line:b\nThree. #loc:a";
    assert_tags(script, &["One.", "Two.", "Three. #loc=a"]);
    assert!(written(script).contains(": One. [@a]\n: Two. [@b]\n"), "{}", written(script));
}

#[test]
fn html_tags_are_markup_only_where_they_balance() {
    assert_plays(
        "A <b>big</b> <color=red>dog</color>.<br/>\nAn <i>open one.\n{true:<b>}Split{true:</b>}",
        ": A big dog.\n: An <i>open one.\n: <b>Split</b>\nend",
    );
}

#[test]
fn several_worked_out_tags_wait_for_their_line() {
    assert_tags(
        "VAR n = 1\nOne.\n# pic: {n} # size: {n + 1} \n// Why.\n# far\nTwo.",
        &["One.", "Two. #pic=1 #size=2 #far=true"],
    );
}

#[test]
fn a_tag_straight_above_the_first_line_is_the_storys_and_that_lines() {
    let script = "# author: Ann\n// Why.\nOne.";
    assert_tags(script, &["One. #author=Ann"]);
    let story = common::story(&import(script));
    assert_eq!(tagged("", story.data("main").unwrap()), " #author=Ann");
}

#[test]
fn an_id_tag_names_its_choice_even_if_that_has_a_label() {
    let text = written("- (top)\n* (row) [Row #id:c1] -> top\n* {row} [Rest]");
    assert!(text.contains("[@c1]") && text.contains("seen(@c1)"), "{text}");
}
