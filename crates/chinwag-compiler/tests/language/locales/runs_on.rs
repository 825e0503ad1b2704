//! The blank after a `[runs on]`, in translation.

use chinwag::{Cast, Event, Talk, World};

use super::translated::{Game, begun, next, reloaded, waiting};

const TEA: &str = ": He nods. [runs on] [@a]\nAnn: <b>Tea</b> at last. [@b]\n: So. [@c]";

#[test]
fn the_blank_is_left_out_of_a_language_that_has_none() {
    let game = Game::of(TEA);
    assert!(game.compiler.texts(None).iter().any(|it| it.source == "<b>Tea</b> at last."));
    for (language, typed, shown) in [
        ("de", "Endlich <b>Tee</b>.", " Endlich Tee."),
        ("de", "Tee.", " Tee."),
        ("de", "{\" \"}Tee.", " Tee."),
        ("ko", "차.", " 차."),
        ("ja", "お茶。", "お茶。"),
        ("zh-TW", "<b>茶</b>。", "茶。"),
        ("th", "ชา", "ชา"),
    ] {
        let (file, _) = game.translate(language, &format!("main@b = {typed}"));
        let mut session = begun(&game.story.in_language(language, &[file]), 0);
        let said = [(); 3].map(|()| next(&mut session));
        assert_eq!(said, ["He nods.", shown, "So."], "{language}");
    }
    // What has no translation is shown in the scripts' language, and so needs its blank.
    assert_eq!(game.played("ja", "main@a = 頷く。")[1], " Tea at last.");
}

#[test]
fn a_line_on_show_gains_and_loses_its_blank_with_the_language() {
    let game = Game::of(TEA);
    let files =
        [game.file("ja", "main@b = お<b>茶</b>。"), game.file("de", "main@b = Ah, <b>Tee</b>.")];
    let mut world = World::new(&game.story, 0);
    let mut talk = Talk::start(&world, "main", Cast::default()).unwrap();
    talk.next(&mut world).unwrap();
    assert_eq!(talk.upcoming(&world, 1).unwrap()[0].text, " Tea at last.");
    talk.next(&mut world).unwrap();
    for (language, text, bold) in [
        ("ja", "お茶。", "茶"),
        ("de", " Ah, Tee.", "Tee"),
        ("ja", "お茶。", "茶"),
        ("en", " Tea at last.", "Tea"),
    ] {
        world.set_language(language, &files, [&mut talk]).unwrap();
        let Some(Event::Line(line)) = talk.waiting() else { panic!("no line") };
        assert_eq!((line.text(), line.continues(), &*line.voice()), (text, true, "main/b.Ann"));
        assert_eq!(&text[line.markup().next().unwrap().range], bold);
    }
}

#[test]
fn a_save_holds_no_blank_of_its_own_language() {
    let game = Game::of(TEA);
    let japanese = game.told_in("ja", "main@b = お<b>茶</b>。");
    let mut session = begun(&game.story, 0);
    next(&mut session);
    assert_eq!(next(&mut reloaded(&session, &japanese)), "お茶。");
    next(&mut session);
    let session = reloaded(&session, &japanese);
    assert_eq!(waiting(&session), "お茶。");
    assert_eq!(waiting(&reloaded(&session, &game.story)), " Tea at last.");
}

#[test]
fn a_translator_is_told_which_lines_are_joined() {
    let game = Game::of(
        "
        * Nod. [say] [runs on tight] [@nod]
        * Wait.
            : I wait. [@wait]
        * Sit.
            call sit
        Ann: Tea. [runs on] [@tea]
        * Drink.
        : Done. [@done]
        == sit
        : I sit. [runs on] [@sit]
        on end
            : Bye. [@bye]
        ",
    );
    let notes = |id| game.guidance(&format!("main@{id}"));
    assert_eq!(
        notes("nod"),
        "It runs on: the next line is added to it, with no blank.\nIt may go on with `Ann: Tea.`"
    );
    assert!(notes("sit").ends_with("needs one.\nIt may go on with `Ann: Tea.`"));
    assert!(notes("tea").starts_with("It may be added to `* Nod.` or `: I sit.`\nIt runs on"));
    assert!(!notes("tea").contains("go on with"));
    assert_eq!(["wait", "done", "bye"].map(notes), ["", "", ""]);
}

#[test]
fn an_empty_piece_is_not_for_translators() {
    let game = Game::of(": Four [@a]\n+{\"\"} [runs on tight] [@glue]\n: teen. [@b]");
    let texts = game.compiler.texts(None);
    assert_eq!(Vec::from_iter(texts.iter().map(|it| &*it.key)), ["main@a", "main@b"]);
    assert_eq!(texts[1].before.as_deref(), Some(": Four"));
    assert_eq!(game.guidance("main@b"), "It may be added to the line before.");
    assert_eq!(game.played("de", "main@a = Vier\nmain@b = zehn."), ["Vier", "", "zehn."]);
}
