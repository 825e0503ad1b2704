//! A save of 0.1 in a story that has been reorganised since, beside today's save of the same moment.
//!
//! Each was made at the first menu of the old scripts, by `/save` in `chinwag play --at main`.

use chinwag::{Cast, Event, Save, Story, Talk, World};
use chinwag_compiler::Source;

use super::{bytes, show::show};

/// The module `main`, and then any others, each after `--- name`.
fn story(scripts: &str) -> Story {
    let scripts = format!("main\ncommand give(item: text)\n{scripts}");
    let files = scripts.split("\n--- ").filter_map(|file| file.split_once('\n'));
    let build =
        chinwag_compiler::compile(files.map(|(name, text)| Source::new(name, text)).collect());
    build.story.unwrap_or_else(|| panic!("{:?}", build.diagnostics))
}

/// The notes, the rest of the saved talk, and one more talk. The first choice is always picked.
fn transcript(save: &Save, story: &Story) -> String {
    let mut loaded = save.load(story);
    let (world, mut rows) = (&mut loaded.world, loaded.notes);
    let next = Talk::start(world, "main", Cast::default()).unwrap();
    for mut talk in [loaded.talks.remove(0).1, next] {
        rows.extend(talk.waiting().map(show));
        while !talk.is_over() {
            if let Some(Event::Menu(_)) = talk.waiting() {
                talk.choose(world, 0).unwrap();
            }
            rows.push(show(talk.next(world).unwrap()).trim_end().replace('"', "'"));
        }
    }
    rows.join(" / ")
}

/// Holds today's save to a transcript, and returns that of 0.1's.
#[track_caller]
fn from_0_1(name: &str, old: &str, new: &str, today: &str) -> String {
    let (mut world, new) = (World::new(&story(old), 0), story(new));
    let mut talk = Talk::start(&world, "main", Cast::default()).unwrap();
    while !matches!(talk.next(&mut world).unwrap(), Event::Menu(_)) {}
    assert_eq!(transcript(&Save::new(&world, [("", &talk)]).unwrap(), &new), today);
    transcript(&Save::from_bytes(&bytes(&format!("reorganised/{name}.wags"))).unwrap(), &new)
}

#[track_caller]
fn case(name: &str, old: &str, new: &str, both: &str) {
    assert_eq!(from_0_1(name, old, new, both), both, "from the save of 0.1");
}

#[test]
fn a_menu_is_extracted() {
    case(
        "extracted",
        "* Knock. [@knock]\ndo give(\"lamp\") [@lamp]\nend in",
        "call door\ndo give(\"lamp\") [@lamp]\nend in\n== door\n* Knock. [@knock]",
        "menu Knock. / do give('lamp') / end in / menu Knock. / do give('lamp') / end in",
    );
}

#[test]
fn a_menu_is_extracted_into_a_use() {
    case(
        "extracted_to_use",
        "* Knock. [@knock]\ndo give(\"lamp\") [@lamp]",
        "use door as front\ncall front\ndo give(\"lamp\") [@lamp]\n--- door\n* Knock. [@knock]",
        "menu Knock. / do give('lamp') / end / menu Knock. / do give('lamp') / end",
    );
}

#[test]
fn a_section_is_inlined() {
    case(
        "inlined",
        "call door [@call]\ndo give(\"lamp\") [@lamp]\n== door\n* Knock. [@knock]",
        "* Knock. [@knock]\ndo give(\"lamp\") [@lamp]",
        "menu Knock. / do give('lamp') / end / menu Knock. / do give('lamp') / end",
    );
}

#[test]
fn choices_go_behind_an_offer() {
    case(
        "offered",
        "* Tea. [once] [@tea]\n* Go. [@go]\n    end\n-> start",
        "offer drinks\n* Go. [@go]\n    end\n-> start\n== drinks\n* Tea. [once] [@tea]",
        "menu Tea. | Go. / menu Go. / end / menu Go. / end",
    );
}

#[test]
fn a_section_gains_a_parameter() {
    case(
        "parameter",
        "call shelf [@call]\n== shelf\n* Reach. [@reach]\ndo give(\"jam\") [@jam]",
        "call shelf(\"jam\") [@call]\n== shelf(what: text)\n* Reach. [@reach]\ndo give(what) [@jam]",
        "menu Reach. / do give('jam') / end / menu Reach. / do give('jam') / end",
    );
}

const ONLY_WAITS: &str = "menu Wait. / end / menu Wait. / end";

#[test]
fn a_spent_section_moves_to_another_file() {
    case(
        "section_moved",
        "pick first\n    call prize [@call]\n* Wait. [@wait]\n== prize [once]\ndo give(\"cup\") [@cup]",
        "pick first\n    call fair.prize [@call]\n* Wait. [@wait]\n--- fair\n== prize [once]\ndo give(\"cup\") [@cup]",
        ONLY_WAITS,
    );
}

#[test]
fn a_spent_row_moves_to_another_file() {
    case(
        "row_moved",
        "do give(\"cup\") [once] [@cup]\n* Wait. [@wait]",
        "call fair\n* Wait. [@wait]\n--- fair\ndo give(\"cup\") [once] [@cup]",
        ONLY_WAITS,
    );
}

#[test]
fn a_seen_row_moves_to_another_file() {
    case(
        "seen_moved",
        "call prize [if not seen(@cup)] [@call]\n* Wait. [@wait]\n== prize\ndo give(\"cup\") [@cup]",
        "call fair [if not seen(fair@cup)] [@call]\n* Wait. [@wait]\n--- fair\ndo give(\"cup\") [@cup]",
        ONLY_WAITS,
    );
}

#[test]
fn a_once_changes_its_scope() {
    case(
        "rescoped",
        "do give(\"cup\") [once] [@cup]\n* Wait. [@wait]",
        "do give(\"cup\") [once per player] [@cup]\n* Wait. [@wait]",
        ONLY_WAITS,
    );
}

#[test]
fn a_section_s_once_changes_its_scope() {
    case(
        "section_rescoped",
        "pick first\n    call prize [@call]\n* Wait. [@wait]\n== prize [once]\ndo give(\"cup\") [@cup]",
        "pick first\n    call prize [@call]\n* Wait. [@wait]\n== prize [once per npc]\ndo give(\"cup\") [@cup]",
        ONLY_WAITS,
    );
}

#[test]
fn a_once_goes_to_an_if_around_its_row() {
    case(
        "wrapped",
        "do give(\"cup\") [once] [@cup]\n* Wait. [@wait]",
        "if true [once] [@first]\n    do give(\"cup\") [@cup]\n* Wait. [@wait]",
        ONLY_WAITS,
    );
}

#[test]
fn a_shared_copy_becomes_a_use() {
    case(
        "used",
        "call fair [@call]\n* Wait. [@wait]\n--- fair\ndo give(\"cup\") [once] [@cup]",
        "use fair as stall\ncall stall [@call]\n* Wait. [@wait]\n--- fair\ndo give(\"cup\") [once] [@cup]",
        ONLY_WAITS,
    );
}

#[test]
fn a_file_is_renamed_and_its_var_becomes_a_global() {
    case(
        "renamed",
        "call fair [@call]\n--- fair\nvar goes = 0\nset goes += 1\n* Throw. [@throw]\n: Go {goes}. [@count]",
        "call fete [@call]\n--- fete\nglobal goes = 0\nset goes += 1\n* Throw. [@throw]\n: Go {goes}. [@count]",
        "menu Throw. / : Go 1. / end / menu Throw. / : Go 2. / end",
    );
}

#[test]
fn a_sequence_is_reordered() {
    case(
        "reordered",
        "pick sequence [@days]\n    : Mon. [@mon]\n    : Tue. [@tue]\n    : Wed. [@wed]\n* Wait. [@wait]",
        "pick sequence [@days]\n    : Tue. [@tue]\n    : Mon. [@mon]\n    : Wed. [@wed]\n* Wait. [@wait]",
        "menu Wait. / end / : Tue. / menu Wait. / end",
    );
}

#[test]
fn only_today_s_save_tells_where_the_once_of_an_inlined_call_has_gone() {
    let found = from_0_1(
        "once_inlined",
        "call prize [once] [@call]\n* Wait. [@wait]\n== prize\ndo give(\"cup\") [@cup]",
        "if true [once] [@first]\n    do give(\"cup\") [@cup]\n* Wait. [@wait]",
        ONLY_WAITS,
    );
    assert!(found.starts_with("the story no longer knows the once-mark of `@call`"), "{found}");
}

#[test]
fn only_today_s_save_tells_a_moved_id_from_one_that_was_always_there() {
    let found = from_0_1(
        "untied",
        "call hall [@call]\n--- hall\ncall yard [@out]\n--- yard\n: Cold. [@cold]\n: Hi. [once] [@hi]\n* Wait. [@wait]",
        "call hall [@call]\n--- hall\n: Hi. [once] [@hi]\ncall yard [@out]\n--- yard\n* Wait. [@wait]",
        ONLY_WAITS,
    );
    assert!(found.starts_with("the story no longer knows the once-mark of `@hi`"), "{found}");
}

/// What Ann and Bob each had, as 0.1 stamped it. `twins.wags` and `bare_twins.wags` were saved in
/// Ann's menu after her first choice, the former with a greeting above each menu.
const ASKING: &str = "* Who are you? [once] [@mp899lpn]\n";
const PARTING: &str = "* Bye. [@bzcf561r]\n    end\n-> start";
const GREETINGS: [&str; 2] = ["Ann: I am Ann. [@lgwfvbtg]\n", "Bob: I am Bob. [@b9jlwn5j]\n"];

/// The notes, and whether the module `bob` still has its first choice.
fn with_twins(save: &str, scripts: &str) -> (String, bool) {
    let story = story(&format!("* Wait. [@wait]\n    call bob [@to_bob]\n{scripts}"));
    let bytes = bytes(&format!("reorganised/{save}.wags"));
    let mut loaded = Save::from_bytes(&bytes).unwrap().load(&story);
    let mut talk = Talk::start(&loaded.world, "bob", Cast::default()).unwrap();
    while !matches!(talk.next(&mut loaded.world).unwrap(), Event::Menu(_)) {}
    (loaded.notes.join(" / "), show(talk.waiting().unwrap()).contains("Who are you?"))
}

#[test]
fn a_deleted_row_s_mark_does_not_go_to_its_twin() {
    let [ann, bob] = GREETINGS;
    for (save, scripts) in [
        ("twins", format!("--- bob\n{bob}{ASKING}{PARTING}")),
        ("twins", format!("--- ann\n{ann}{PARTING}\n--- bob\n{bob}{ASKING}{PARTING}")),
        ("bare_twins", format!("--- ann\n{PARTING}\n--- bob\n{ASKING}{PARTING}")),
    ] {
        let (notes, is_offered) = with_twins(save, &scripts);
        assert!(notes.contains("once-mark of `@mp899lpn` in `ann`") && is_offered, "{notes}");
    }
}

#[test]
fn a_move_that_may_be_a_twin_is_followed_with_a_note() {
    let (notes, is_offered) = with_twins("bare_twins", &format!("--- bob\n{ASKING}{PARTING}"));
    assert!(notes.contains("taken to have moved from `ann` to `bob`") && !is_offered, "{notes}");
}

#[test]
fn a_move_that_can_be_no_twin_is_followed_with_no_note() {
    let ann = GREETINGS[0];
    for scripts in [
        format!("--- bob\n[was ann]\n{ann}{ASKING}{PARTING}"),
        format!("--- bob\nvar trust = 0\n{ann}{ASKING}{PARTING}"),
        format!(
            "--- ann\n{ann}offer bob.more\n{PARTING}\n--- bob\n-> more\n== more\n{ASKING}* No. [@no]"
        ),
    ] {
        assert_eq!(with_twins("twins", &scripts), ("".into(), false), "{scripts}");
    }
}

#[test]
fn rows_are_extracted_from_a_section_with_a_parameter_into_one_with_another() {
    case(
        "parameter_extracted",
        "call shelf(\"jam\") [@call]\n== shelf(what: text)\n* Reach. [@reach]\ndo give(\"tea\") [@tea]",
        "call shelf(\"jam\") [@call]\n== shelf(what: text)\ncall tin(\"tea\")\n== tin(drink: text)\n* Reach. [@reach]\ndo give(drink) [@tea]",
        "menu Reach. / do give('tea') / end / menu Reach. / do give('tea') / end",
    );
}

#[test]
fn only_today_s_save_tells_the_call_that_nothing_stamped_follows() {
    let found = from_0_1(
        "stranded",
        "global gold = 0\n* Knock. [@knock]\nset gold += 1",
        "global gold = 0\ncall door\nset gold += 2\n== door\n* Knock. [@knock]",
        "menu Knock. / end / menu Knock. / end",
    );
    assert!(found.contains("cannot tell which call leads there"), "{found}");
}

#[test]
fn a_shared_copy_that_a_choice_led_to_becomes_a_use() {
    let new = "use fair as stall\n* In. -> stall [@in]\n--- fair\ndo give(\"cup\") [once] [@cup]\n* Wait. [@wait]";
    let found =
        transcript(&Save::from_bytes(&bytes("reorganised/chosen_use.wags")).unwrap(), &story(new));
    assert!(found.starts_with("the use `main.stall` is taken to go on from `fair`"), "{found}");
    assert!(!found.contains("give"), "{found}");
}

#[test]
fn all_of_a_menu_s_choices_go_behind_an_offer() {
    let new = story(
        "menu [#timeout: 5]\noffer drinks\ndo give(\"tea\") [@give]\n== drinks\n* Tea. [@tea]",
    );
    let bytes = bytes("reorganised/all_offered.wags");
    let found = transcript(&Save::from_bytes(&bytes).unwrap(), &new);
    let (resumed, afresh) = found.split_once(" / end / ").unwrap();
    assert_eq!(format!("{resumed} / end"), afresh);
    assert!(resumed.contains("timeout") && resumed.contains("give"), "{found}");
}
