//! The walk over a row, and the rule for which rows make a menu.

use chinwag_syntax::{ExprKind, Node, parse};

#[test]
fn the_walk_meets_each_name_and_target_once_in_source_order() {
    let script = "\
var x = a
query q() -> int = b
phrase p: {c}
use m(k = d)
    reword @e: {f}
    redirect @g -> h(i)
    guard @j [if k]
== s [if l]
{m}: {n, plural, one {{o}} other {{p, select, other {{q}}}}} [if not r]
| {(s).name}
* {-t} -> u(v + w) [needs seen(x)] [say if available(y)]
offer z
if visits(aa) > 0
    set x of bb = if cc then x of dd else min(ee, ff)
else if gg
    set x = do go(hh)
do go(ii)
call jj(kk)
-> {ll}
";
    let tree = parse(script);
    assert_eq!(tree.errors, []);
    let names = tree.walk_all().filter_map(|node| match node {
        Node::Expr(expr) if matches!(tree[expr].kind, ExprKind::Path(_)) => Some(tree[expr].span),
        Node::Target(target) => Some(tree[target].id.unwrap_or(tree[target].path)),
        _ => None,
    });
    let names = names.filter(|span| !span.is_empty()).map(|span| &script[span.range()]);
    assert_eq!(
        Vec::from_iter(names).join(" "),
        "a b c d e f g h i j k l m n o p q r s t u v w x y z aa bb cc dd ee ff gg hh ii jj kk ll"
    );
}

#[test]
fn a_pick_is_in_a_menu_by_its_first_statement_that_is_no_offer() {
    for (script, is_item) in [
        ("* Go", true),
        ("offer shop", true),
        ("Ann: Hello.", false),
        ("pick\n    offer shop\n    * Go", true),
        ("pick\n    offer shop", true),
        ("pick\n    offer shop\n    Ann: Hello.", false),
        ("pick\n    pick\n        * Go", true),
        ("pick", false),
    ] {
        assert_eq!(parse(script).is_menu_item(0), is_item, "{script}");
    }
}
