//! The smallest edits that a save with no outline is easily misled by.

use chinwag::{Save, Story};
use chinwag_compiler::Source;
use chinwag_drafts::Play;

use super::in_format_1;

/// The module `main`, and then any others, each after `--- name`.
fn story(scripts: &str) -> Story {
    let scripts = format!("main\n{scripts}");
    let files = scripts.split("\n--- ").filter_map(|file| file.split_once('\n'));
    let build =
        chinwag_compiler::compile(files.map(|(name, text)| Source::new(name, text)).collect());
    build.story.unwrap_or_else(|| panic!("{:?}", build.diagnostics))
}

/// Saves after some events. Gives the load's notes, and whether play goes on as it would have.
fn load(old: &str, new: &str, events: usize) -> (Vec<String>, bool) {
    let mut play = Play::new(&story(old), "main", 0);
    (0..events).for_each(|_| drop(play.step()));
    let save = Save::from_json(&in_format_1(&play.save())).unwrap();
    let (mut loaded, notes) = play.load(&save, &story(new), "main");
    (notes, loaded.waiting() == play.waiting() && (0..12).all(|_| loaded.step() == play.step()))
}

/// In the new story, and in the old one too.
#[track_caller]
fn plays_on(old: &str, new: &str, events: usize) {
    assert_eq!([old, new].map(|it| load(old, it, events)), [(vec![], true), (vec![], true)]);
}

#[test]
fn a_shared_copy_becomes_a_use_of_a_renamed_file() {
    plays_on(
        "call fair [@call]\n: Bye. [@bye]\n--- fair\n: A cup. [once] [@cup]",
        "use fete as stall\ncall stall [@call]\n: Bye. [@bye]\n--- fete\n[was fair]\n: A cup. [once] [@cup]",
        2,
    );
}

#[test]
fn a_shared_copy_that_the_open_menu_offers_becomes_a_use() {
    let bar = "* Go. [@go]\n--- bar\n== drinks\n* Tea. [once shown per game] [@tea]";
    plays_on(
        &format!("offer bar.drinks [@offer]\n{bar}"),
        &format!("use bar as tap\noffer tap.drinks [@offer]\n{bar}"),
        1,
    );
}

#[test]
fn a_row_moves_from_the_end_of_a_section_to_below_its_call() {
    plays_on(
        "call hall [@call]\n== hall\n: Hi. [@hi]\n: Bye. [@bye]",
        "call hall [@call]\n: Bye. [@bye]\n== hall\n: Hi. [@hi]",
        2,
    );
}

#[test]
fn a_call_becomes_an_if_with_the_same_id() {
    plays_on(
        "global open = true\ncall hall [if open] [@call]\n: Bye. [@bye]\n== hall\n: Hi. [@hi]",
        "global open = true\nif open [@call]\n    : Hi. [@hi]\n: Bye. [@bye]",
        1,
    );
}

#[test]
fn a_section_that_was_jumped_to_keeps_its_call_when_a_later_call_moves() {
    let rest = "== gate\n-> yard\n== shop\ncall yard [@again]\n: Sold. [@sold]\n== yard\n: Cold. [@cold]\n== hall\n: Hi. [@hi]";
    plays_on(
        &format!("call gate [@a]\ncall hall [@b]\ncall shop [@c]\n{rest}"),
        &format!("call gate [@a]\ncall hall [@b]\n{rest}\ncall shop [@c]"),
        1,
    );
}

#[test]
fn a_call_that_jumped_back_below_itself_is_kept() {
    let both = "call hall [once] [@call]\n: Bye. [@bye]\n== hall\n-> @bye";
    plays_on(both, both, 1);
}

#[test]
fn a_row_that_its_call_cannot_lead_to_has_a_note() {
    let (notes, _) = load(
        "call hall [@call]\n== hall\n: Hi. [@hi]\n== yard\n: Cold. [@cold]",
        "call hall [@call]\n== hall\n: Dark. [@dark]\n== yard\n: Hi. [@hi]\n: Cold. [@cold]",
        1,
    );
    assert!(notes.concat().contains("cannot tell which call leads there"), "{notes:?}");
}

#[test]
fn a_call_that_gives_way_to_another_has_a_note() {
    let (notes, _) = load(
        "call hall [@a]\ncall yard [@b]\n== hall\n: Hi. [@hi]\n== yard\n: Cold. [@cold]",
        "call hall [@a]\ncall yard [@b]\n== hall\n== yard\n: Hi. [@hi]\n: Cold. [@cold]",
        1,
    );
    assert!(notes.concat().contains("cannot tell which call leads there"), "{notes:?}");
}

#[test]
fn a_call_that_is_added_into_a_section_that_had_played_has_a_note() {
    let start = "global page: section = hall\ncall {page} [@a]";
    let (notes, _) = load(
        &format!(
            "{start}\ncall hall [@b]\ncall yard [@c]\n== hall\n: Hi. [@hi]\n: Bye. [@bye]\n== yard\n: Cold. [@cold]"
        ),
        &format!(
            "{start}\ncall yard [@c]\n== hall\n: Hi. [@hi]\ncall door [@d]\n== yard\ncall hall [@b]\n: Cold. [@cold]\n== door\n: Bye. [@bye]"
        ),
        1,
    );
    assert!(notes.concat().contains("cannot tell which call leads there"), "{notes:?}");
}

#[test]
fn a_use_s_choices_go_behind_an_offer_of_another_module() {
    plays_on(
        "use bar as tap\ncall tap [@call]\n--- bar\n* Tea. [@tea]\n: Once. [once] [@once]",
        "use bar as tap\ncall tap [@call]\n== drinks\n* Tea. [@tea]\n--- bar\noffer main.drinks [@offer]\n: Once. [once] [@once]",
        1,
    );
}

#[test]
fn a_shared_copy_that_was_given_a_parameter_becomes_a_use() {
    let fair = "--- fair\n== stall(n: int)\n: A cup. [once] [@cup]\n: Bye. [@bye]";
    plays_on(
        &format!("-> fair.stall(1)\n{fair}"),
        &format!("use fair as fete\n-> fete.stall(1)\n{fair}"),
        2,
    );
}

#[test]
fn an_open_choice_leaves_a_use_that_is_deleted() {
    let tea = "== drinks\n* Tea. [once shown per game] [@tvdn0122]";
    plays_on(
        &format!(
            "call inn [@call]\n--- host\nuse bar as tap\n: Hm. [@hm]\n--- inn\n* Go. [@go]\noffer host.tap.drinks [@offer]\n--- bar\n{tea}"
        ),
        &format!(
            "call inn [@call]\n--- host\n: Hm. [@hm]\n--- inn\n* Go. [@go]\noffer drinks [@offer]\n{tea}"
        ),
        1,
    );
}

#[test]
fn an_inlined_section_s_visits_do_not_replace_its_namesake_s() {
    let (notes, is_exact) = load(
        "use bar as tap\n== hub\ncall tap.hub [once] [@call]\n: Visit {visits(hub)}. [@count]\n-> hub\n--- bar\n== hub\n: Hi. [@tvdn0122]",
        "== hub\nif true [once] [@call]\n    : Hi. [@tvdn0122]\n: Visit {visits(hub)}. [@count]\n-> hub",
        4,
    );
    assert!(is_exact, "{notes:?}");
}

#[test]
fn a_row_is_extracted_and_a_later_call_moves_into_the_next() {
    let inn = "== inn\n: Warm. [@warm]\ncall yard [@again]\n== yard\n";
    plays_on(
        &format!(
            "call yard [@a]\ncall inn [@b]\ncall shop [@c]\n== shop\n: Sold. [@sold]\n{inn}: Cold. [@cold]"
        ),
        &format!(
            "call yard [@a]\ncall shop [@c]\n== shop\ncall inn [@b]\n: Sold. [@sold]\n{inn}call well [@d]\n== well\n: Cold. [@cold]"
        ),
        1,
    );
}
