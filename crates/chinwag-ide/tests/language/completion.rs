use chinwag_compiler::{Input, Source, compile};
use chinwag_ide::language::{TextPosition, complete};
use chinwag_ide::{Game, Workspace};

use crate::in_town;

pub fn offered(text: &str) -> Vec<String> {
    let it = in_town(text);
    let found = complete(&it.workspace, &it.file, it.at);
    found.into_iter().flat_map(|found| found.items).map(|item| item.text).collect()
}

#[track_caller]
pub fn offers(text: &str, wanted: &[&str], unwanted: &[&str]) {
    let all = offered(text);
    for word in wanted {
        assert!(all.iter().any(|it| it == word), "{text:?} lacks {word:?}: {all:?}");
    }
    for word in unwanted {
        assert!(all.iter().all(|it| it != word), "{text:?} has {word:?}");
    }
}

#[test]
fn targets() {
    for row in
        ["-> ‸", "->h‸", "call ‸", "offer hu‸", "* Go. -> ‸", "if seen(‸", "A: x [if visits(h‸"]
    {
        let text = format!("use tib\nvar n = 0\n== hub\n{row}\n");
        offers(&text, &["hub", "tib", "topics/shop"], &["n", "set"]);
    }
    assert_eq!(offered("use tib\n-> tib.‸"), ["tib.shop", "tib.start"]);
    assert_eq!(offered("use tib\n-> tib.shop.c‸"), ["tib.shop.closed", "tib.shop.start"]);
    assert_eq!(offered("-> tib.shop@‸"), ["tib.shop@buy", "tib.shop@pitch", "tib.shop@shut"]);
    assert_eq!(offered("A: Hi. [@hi]\nA: No id.\n-> @‸"), ["@hi"]);
}

#[test]
fn overrides() {
    offers("use tib\n    re‸", &["reword", "remove"], &["return"]);
    offers("patch topics/shop\n    reword ‸", &["@pitch", "@buy"], &["closed"]);
    assert_eq!(offered("patch topics/shop\n    extend ‸"), ["closed", "start"]);
    offers("use tib\n    remove shop@p‸", &["shop@pitch"], &["@pitch"]);
    offers(
        "patch topics/shop as it\n    after @buy\n        set it.‸",
        &["it.sold"],
        &["it.price"],
    );
    offers("use tib\n    redirect shop@buy -> ‸\n== hub", &["hub"], &[]);
    offers("use tib\n    reword shop@buy: For {tib.shop.‸", &["tib.shop.price"], &[]);
}

#[test]
fn names() {
    let head = "global gold = 1\nlet rich = gold > 9\nenum Mood: calm\nquery has(x: text) -> bool\n\
                command wave()\n== s(n: int)\n";
    for row in [
        "if ‸",
        "A: I have {go‸",
        "A: x [if not ‸",
        "set gold = 1 + ‸",
        "do wave(‸",
        "A: {n, plural, one {{‸",
    ] {
        offers(&format!("{head}{row}"), &["gold", "rich", "n", "calm", "has", "random"], &["wave"]);
    }
    assert_eq!(offered(&format!("{head}set ‸")), ["gold", "n"]);
    assert_eq!(offered(&format!("{head}do ‸")), ["wave"]);
    assert_eq!(offered(&format!("{head}set gold = do w‸")), ["wave"]);
    offers(&format!("{head}if Mood.‸"), &["Mood.calm"], &[]);
    offers(&format!("{head}var x: ‸"), &["Mood", "int"], &["gold"]);
    offers("character Ida [#rank: 1]\nIda: {speaker.‸", &["speaker.rank", "speaker.name"], &[]);
}

#[test]
fn speakers_and_keywords() {
    offers(
        "Old Man: Hm.\n\"???\": Boo.\nOld M‸",
        &["Old Man: ", "\"???\": ", "player: ", "call"],
        &["keeper: "],
    );
    offers("character \"cabin boy\"\n‸", &["\"cabin boy\": "], &[]);
    offers("pick ‸", &["shuffle"], &[]);
    offers("A: {1, ‸", &["plural"], &[]);
}

#[test]
fn attributes() {
    offers("* Go. [‸", &["once", "needs"], &[]);
    offers("A: x [if true] [o‸", &["once"], &[]);
    assert_eq!(offered("* Go. [once per ‸]"), ["game", "npc", "player", "talk"]);
}

#[test]
fn modules_and_params() {
    assert_eq!(offered("use topics/s‸"), ["tib", "topics/shop"]);
    assert_eq!(offered("use topics/shop(‸"), ["keeper = ", "price = "]);
    assert_eq!(offered("use topics/shop(price = 3, k‸"), ["keeper = "]);
}

#[test]
fn prose_comments_and_new_names_get_nothing() {
    for row in [
        "A: Hel‸",
        "* [Li‸",
        "// if ‸",
        "if true // a‸",
        "if \"a‸",
        "A: \\{‸",
        "var ‸",
        "== ‸",
        "A: {1} a‸",
    ] {
        assert_eq!(offered(row), [""; 0], "{row}");
    }
}

#[test]
fn an_item_replaces_what_was_typed() {
    let it = in_town("use tib\r\n* 😀 -> tib.sh‸ [once]\r\n");
    let range = complete(&it.workspace, &it.file, it.at).unwrap().range;
    assert_eq!((range.start.character, range.end.character), (8, 14));
}

#[test]
fn a_mod_is_offered_the_ids_of_a_compiled_game() {
    let input = Input::Compiled(compile(vec![Source::new("inn", "A: Hi. [@hi]")]).game);
    let files = [("m.wag".into(), "patch inn\n    remove @".into())];
    let game = Some(Game { mod_name: "m".into(), input });
    let workspace = Workspace::over(game, files, Default::default(), Default::default());
    let found = complete(&workspace, "m.wag", TextPosition { line: 1, character: 12 }).unwrap();
    assert_eq!(Vec::from_iter(found.items.iter().map(|it| &*it.text)), ["@hi"]);
}

#[test]
fn collections_and_functions() {
    let offers = |row: &str, wanted: &[&str], unwanted: &[&str]| {
        let known = "enum Item: badge, rope\nglobal let odds(n: int) = n\ncommand wave()\n== check -> bool\nreturn true";
        offers(&format!("{known}\n== hub\n{row}"), wanted, unwanted);
    };
    offers("te‸", &["temp"], &[]);
    offers("global ‸", &["let", "phrase"], &["int"]);
    for row in ["var a: ‸", "temp a: ‸", "== s -> ‸", "global let f(a: ‸", "global phrase p(a: ‸"]
    {
        offers(row, &["set of ", "list of ", "Item", "int"], &["odds"]);
    }
    offers("var a: set of ‸", &["Item"], &["int"]);
    offers("temp a: list of ‸", &["Item", "text"], &["tags", "set of "]);
    offers("if count(all(‸", &["Item"], &["odds"]);
    offers("temp a = ‸", &["odds", "count", "range", "rope", "call", "do"], &["wave"]);
    offers("temp a = call ‸", &["check"], &["odds"]);
    offers("temp a = do ‸", &["wave"], &["odds"]);
    offers("return ‸", &["odds"], &["call"]);
    offers(": A [‸", &["for", "if"], &[]);
    offers(": A [for x ‸", &["in"], &["odds"]);
    offers(": A [for x in ‸", &["all", "odds"], &[]);
    offers(": A [#price: {‸", &["odds"], &[]);
    offers(": A [#price: ‸", &[], &["odds", "for"]);
    offers(": {all(Item), ‸", &["list", "select"], &[]);
    offers(": {all(Item), list, ‸", &["and", "or"], &["select"]);
    offers("global phrase p(n: int): So ‸", &[], &["n", "odds"]);
}
