//! Strings that reach the player through temps, lists, functions and results.

use chinwag_compiler::Compiler;

use crate::harness::Project;

/// Each string of a case that begins with `bad` is warned of, and no other is.
#[track_caller]
fn warns_of_the_bad(case: &str) {
    let mut compiler = Compiler::default();
    let build = Project::of(case).build_with(&mut compiler);
    let story = build.story.unwrap_or_else(|| panic!("{:#?}", build.diagnostics));
    let warnings = compiler.untranslatable(&story, None);
    let mut found =
        Vec::from_iter(warnings.iter().map(|it| it.message.split(['"', '`']).nth(1).unwrap()));
    let mut wanted = Vec::from_iter(case.split('"').filter(|it| it.starts_with("bad")));
    found.sort();
    wanted.sort();
    assert_eq!(found, wanted);
}

#[test]
fn temps_items_and_lists_are_followed() {
    warns_of_the_bad(
        r#"
        enum Item: badge "a badge", key
        command log(words: text)
        global wares = list("bad first")
        temp a = "bad temp"
        temp b = "for the game"
        do log(b)
        set wares += "bad added"
        set wares -= "taken away"
        : {a}, {wares, list, and}, {count(list("counted"))}, {all(Item)}, {Item.key}.
        : {x}, {random(list("bad by chance"))}. [for x in list("bad item")] [#note: {b}]
        * {at(common(list("bad common"), list("other")), 0)}
        "#,
    );
}

#[test]
fn functions_and_phrases_are_followed() {
    warns_of_the_bad(
        r#"
        command log(words: text)
        let second(a: text, b: text) = b
        let deep(n: int, a: text) -> text = if n > 0 then deep(n - 1, second("lost", a)) else a
        phrase twice(a: text, key: text): {a} {key, select, x {y} other {z}} {quoted(a + "bad tail")}
        do log(second("a", "for the game"))
        : {second("dropped", "bad second")} {deep(2, "bad deep")} {mood(1)}
        : {twice("bad given", "chooser")}
        --- file words
        global let mood(n: int) = if n > 0 then "bad mood" else "bad temper"
        global phrase quoted(a: text): '{a}'
        "#,
    );
}

#[test]
fn results_and_offers_are_followed() {
    warns_of_the_bad(
        r#"
        temp a = call ask
        temp b = call other
        : {a}
        * Stay.
        offer topic("bad offered", "unshown")
        == ask -> text
        return "bad returned" [if random(0, 1) == 0]
        -> echo("bad echoed")
        == echo(words: text) -> text
        return words
        == other -> text
        return "never shown"
        == topic(name: text, key: text)
        * Ask about {name}.
        "#,
    );
}

#[test]
fn a_phrase_may_be_joined_but_not_with_a_string() {
    warns_of_the_bad(
        r#"
        phrase coins(n: int): {n} coins
        temp order = coins(1) + ", " + text(coins(2))
        set order += "bad joint" + coins(3)
        : {order} {list(coins(3))}
        "#,
    );
}
