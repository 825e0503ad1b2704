//! Globals by which any translation may choose.

use super::translated::{Game, begun, lines, next, reloaded, waiting};
use crate::harness::check;

const SCRIPT: &str = "
    enum Gender: she, he, they
    character Ann [#rank: captain]
    global gender = Gender.she [#grammar]
    global party = 2 [#grammar]
    global hero = Ann [#grammar]
    global trust = 0
    global let formal = trust < 3 [#grammar]
    phrase friend: friend
    : Ready, {friend}? [@a]
    ";
const FRENCH: &str = "
    main@a = {gender, select, she {Prête} other {Prêt}}, {friend} ?
    main@:friend = {gender, select, she {amie} he {ami} other {camarade}}";

#[test]
fn any_translation_may_choose_by_them() {
    let game = Game::of(SCRIPT);
    assert_eq!(game.played("fr", FRENCH), ["Prête, amie ?"]);
    let mut session = begun(&game.told_in("fr", FRENCH), 0);
    session.world_mut().set("gender", "they").unwrap();
    assert_eq!(next(&mut session), "Prêt, camarade ?");
    let german = "main@a = {if formal {Sie} else {du}} {party, plural, one {allein} other {zu #}} \
        {hero.rank, select, captain {Käpt'n} other {}} {hero} {friend}";
    assert_eq!(game.played("de", german), ["Sie zu 2 Käpt'n Ann friend"]);
    assert_eq!(
        game.guidance("main@a"),
        "You may choose by `formal` (true, false) or `gender` (she, he, they) or `hero` (speaker) or \
         `party` (int), as in `{formal, select, true {…} other {…}}`."
    );
    assert_eq!(game.guidance("character:Ann"), "");
}

#[test]
fn a_slip_is_refused() {
    let game = Game::of(SCRIPT);
    for (text, wanted) in [
        (
            "{gender, select, female {a} other {b}}",
            "`gender` is never `female`; `select` chooses among: she, he, they",
        ),
        ("{if gender {a}}", "`gender` is never `true`"),
        ("{gendre, select, she {a} other {b}}", "did you mean `{gender}`?"),
        ("{if gender == she {a}}", "choose by its value alone, as in `{gender, select,"),
        ("{trust, select, 0 {a} other {b}}", "the writer marks it `[#grammar]`"),
        ("{gender, plural, other {a}}", "`gender` is not a number"),
    ] {
        let told = game.refusal(&format!("main@a = {{friend}} {text}"));
        assert!(told.contains(wanted), "{told}");
    }
}

#[test]
fn only_one_value_that_all_can_see_may_be_marked() {
    check(
        "
        var own = 1 [#grammar]
        //^ error: does not belong here
        global bag = list(1) [#grammar]
        //^ error: a translation chooses by one value
        global let twice(n: int) = n * 2 [#grammar]
        //^ error: a translation chooses by one value
        global a = 1 [#grammar: yes]
        //^ error: no data but `[#grammar]`
        global b = 1 [#gramar]
        //^ error: no data but `[#grammar]`
        global c = 1 per player [#grammar]
        extern d: bool = true [#grammar]
        : Hi.
        ",
    );
}

#[test]
fn a_file_that_has_shipped_follows_them_or_shows_the_source() {
    let file = [Game::of(SCRIPT).file("fr", FRENCH)];
    let (kept, lost) = ("Prête, amie ?", "Ready, friend?");
    let declared = "global gender = Gender.she [#grammar]";
    for (edits, wanted) in [
        (vec![("global party", "global aardvark = 1\n    global party")], kept),
        (vec![("she, he, they", "it, they, he, she")], kept),
        (vec![(declared, "global sex = Gender.she [#grammar] [was gender]")], kept),
        (vec![(declared, "global let gender = Gender.she [#grammar]")], kept),
        (vec![(declared, "global gender = Gender.she")], kept),
        (vec![("she, he, they", "f, he, they [was she as f]"), (".she", ".f")], kept),
        (vec![("she, he, they", "she, they")], kept),
        (vec![("she, he, they", "f, he, they"), (".she", ".f")], lost),
        (vec![(declared, "global gender = 1 [#grammar]")], lost),
        (vec![(declared, "")], lost),
    ] {
        let game =
            Game::of(&edits.iter().fold(SCRIPT.to_owned(), |all, it| all.replace(it.0, it.1)));
        assert_eq!(lines(&game.story.in_language("fr", &file)), [wanted], "{edits:?}");
        // The project's own file follows `[was]` too, and else is refused.
        if edits[0].1.contains("[was") {
            assert_eq!(game.played("fr", FRENCH), [kept]);
        } else if wanted == lost && !edits[0].1.contains("= 1") {
            assert!(game.translate("fr", FRENCH).1.iter().any(|it| it.is_error()), "{edits:?}");
        }
    }
}

#[test]
fn an_extern_is_asked_only_by_a_translation_that_needs_it() {
    let game = Game::of("extern she: bool [#grammar]\n: Ready? [@a]\n: Go. [@b]");
    let rows = "main@a = {if she {Prête} else {Prêt}} ?\nmain@b = Va.";
    let (french, mut english) = (game.told_in("fr", rows), begun(&game.story, 0));
    let mut session = begun(&french, 0);
    assert_eq!(next(&mut session), "?she()");
    session.answer("", true).unwrap();
    assert_eq!(next(&mut session), "Prête ?");
    assert_eq!(waiting(&reloaded(&session, &french)), "Prête ?");
    assert_eq!(next(&mut session), "Va.");

    assert_eq!(next(&mut english), "Ready?");
    english.set_language("fr", &[game.file("fr", rows)]).unwrap();
    assert_eq!([waiting(&english), next(&mut english)], ["Prêt ?", "Va."]);
}

#[test]
fn what_depends_on_them_alone_may_be_left_out() {
    let game = Game::of(
        r#"
        enum Gender: she, he
        global gender = Gender.she [#grammar]
        global gold = 1
        phrase they: {gender, select, she {she} other {he}}
        phrase ale: ale
        phrase rich: {they} with {gold}
        phrase verb(one: text): {they} {one}
        let is_she = gender == she
        : {they} [@they]
        : {if is_she then "a" else "b"} {gender} {verb(ale)}{" "} [@more]
        : {ale} [@ale]
        : {rich} [@rich]
        : {verb(text(gold))} [@given]
        "#,
    );
    assert_eq!(game.played("es", "main@they = Ya.\nmain@more = Sí.")[..2], ["Ya.", "Sí."]);
    assert!(game.guidance("main@they").starts_with("You may leave out `{they}`."));
    for key in ["ale", "rich", "given", ":verb"] {
        assert!(game.refusal(&format!("main@{key} = No.")).contains("leaves out"), "{key}");
    }
    assert!(!game.guidance("main@rich").contains("leave out"));
}
