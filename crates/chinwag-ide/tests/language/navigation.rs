use chinwag_compiler::{Input, Source};
use chinwag_ide::language::{TextPosition, definition, references};
use chinwag_ide::{Game, Workspace};

use crate::{SHOP, in_town, places};

#[test]
fn each_kind_of_name_leads_to_its_declaration() {
    for (text, declared) in [
        ("-> t‸ib.shop.closed", "tib.wag:1:1"),
        ("-> tib.sh‸op.closed", "tib.wag:1:34"),
        ("-> tib.shop.cl‸osed", "topics/shop.wag:12:4"),
        ("-> tib.shop@sh‸ut", "topics/shop.wag:13:17"),
        ("use topics/sh‸op(keeper = A)", "topics/shop.wag:1:1"),
        ("use topics/shop(kee‸per = A)", "topics/shop.wag:1:7"),
        ("use tib\n    remove shop‸@buy", "topics/shop.wag:8:10"),
        ("use tib\n    extend shop.sta‸rt\n        * Hm.", "topics/shop.wag:6:4"),
        ("patch topics/shop as it\n    guard @buy [if i‸t.sold > 0]", "a.wag:1:22"),
        ("var n = 0\n== s(n: int)\nset n‸ = 1", "a.wag:2:6"),
        ("enum Mood: calm\nvar m: Mo‸od = calm", "a.wag:1:6"),
        ("enum Mood: calm\nvar m = Mood.ca‸lm", "a.wag:1:12"),
        ("character Old Man\nOld ‸Man: Hm.", "a.wag:1:11"),
        ("character A [#age: 3]\nA: {A.a‸ge}", "a.wag:1:15"),
        ("command wave()\ndo wa‸ve()", "a.wag:1:9"),
        ("var p: section = h‸ub\n== hub", "a.wag:2:4"),
        ("A: {\nvar n = 0\nif ‸n > nothing", "a.wag:2:5"),
    ] {
        let it = in_town(text);
        assert_eq!(places(definition(&it.workspace, &it.file, it.at)), [declared], "{text}");
    }
}

#[test]
fn references_span_files_and_skip_namesakes() {
    let it = in_town("var price = 1\nA: price {price} {tib.shop.pri‸ce}");
    let found = |all| places(references(&it.workspace, &it.file, it.at, all));
    assert_eq!(found(false), ["a.wag:2:28", "tib.wag:2:37", "topics/shop.wag:7:16"]);
    assert_eq!(found(true).len(), 4);
}

#[test]
fn a_mod_leads_into_its_game() {
    let input = Input::Sources(vec![Source::new("shop", SHOP)], Default::default());
    let game = Some(Game { mod_name: "m".into(), input });
    let files = [("a.wag".into(), "patch shop\n    remove @buy".into())];
    let workspace = Workspace::over(game, files, Default::default(), Default::default());
    let found = definition(&workspace, "a.wag", TextPosition { line: 1, character: 13 });
    assert_eq!(places(found), ["shop.wag:8:10"]);
}
