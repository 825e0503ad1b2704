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
