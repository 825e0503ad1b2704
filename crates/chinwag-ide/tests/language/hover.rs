use chinwag_ide::language::hover;

use crate::{Cursor, SHOP, TIB, cursor, in_town};

pub fn shown(it: Cursor) -> Vec<String> {
    let parts = hover(&it.workspace, &it.file, it.at).into_iter().flat_map(|it| it.parts);
    parts.flat_map(|part| [part.words].into_iter().chain(part.script)).collect()
}

#[test]
fn a_variable_has_its_type_value_and_note() {
    assert_eq!(
        shown(in_town("A: {tib.shop.so‸ld}")),
        ["var sold: int, at topics/shop.wag:4", "var sold = 0", "How often the player has bought."]
    );
    assert_eq!(shown(in_town("let r‸ich = 1.5 > 1"))[0], "let rich: bool, at a.wag:1");
}

#[test]
fn a_module_lists_its_params_and_sections() {
    let text = shown(in_town("use topics/sh‸op(keeper = A)")).join("\n");
    assert_eq!(
        text,
        "module topics/shop\nparam keeper: speaker\nparam price: int\nsection closed\nsection start"
    );
}

const OTHERS: &str = "\
use topics/shop(keeper = Bo)
    remove @pitch
patch topics/shop
    after @pitch
        Bo: Psst.
";

#[test]
fn an_overrides_target_has_the_layers_of_its_own_use() {
    let own = "use tib\n    guard shop@pi‸tch [if true]";
    let files = [("topics/shop.wag", SHOP), ("tib.wag", TIB), ("b.wag", OTHERS), ("a.wag", own)];
    assert_eq!(
        shown(cursor(&files)),
        [
            "topics/shop@pitch, at topics/shop.wag:7",
            "keeper: Rope, {price} pence. [@pitch]",
            "patched at b.wag:4",
            "after @pitch\n    Bo: Psst.",
            "overridden at tib.wag:2",
            "reword @pitch: Best rope, {shop.price} pence. [@tibs]",
            "overridden at a.wag:2",
            "guard shop@pitch [if true]",
        ]
    );
}

#[test]
fn a_line_of_a_used_module_has_the_layers_of_every_use() {
    let shop = SHOP.replace("Rope", "Ro‸pe");
    let mut found =
        shown(cursor(&[("topics/shop.wag", &shop), ("tib.wag", TIB), ("b.wag", OTHERS)]));
    found.retain(|it| it.contains("ed at") || it.contains("en at"));
    assert_eq!(found, ["patched at b.wag:4", "overridden at b.wag:2", "overridden at tib.wag:2"]);
    assert!(shown(in_town("A: Nobody over‸rides this.")).is_empty());
}
