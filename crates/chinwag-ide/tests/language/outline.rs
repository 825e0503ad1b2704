use chinwag_ide::Workspace;
use chinwag_ide::language::{Heading, outline};

use crate::{SHOP, TIB};

fn listed(headings: &[Heading]) -> String {
    let item = |it: &Heading| match listed(&it.children) {
        inner if inner.is_empty() => it.name.clone(),
        inner => format!("{} ({inner})", it.name),
    };
    headings.iter().map(item).collect::<Vec<_>>().join(", ")
}

#[test]
fn it_nests_choices_and_overrides() {
    let workspace = Workspace::of(&[("shop.wag", SHOP), ("tib.wag", TIB)]);
    let shop = outline(&workspace, "shop.wag");
    assert_eq!(listed(&shop), "keeper, price, sold, start (* Buy.), closed");
    assert_eq!((shop[3].range.start.line, shop[3].range.end.line), (5, 9));
    assert_eq!(listed(&outline(&workspace, "tib.wag")), "shop (reword @pitch), start");
}

#[test]
fn what_has_no_name_yet_is_left_out() {
    let workspace = Workspace::of(&[("a.wag", "==\nif true\n    * Go.\n")]);
    assert_eq!(listed(&outline(&workspace, "a.wag")), "* Go.");
}
