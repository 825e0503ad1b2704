//! Compiled mods whose game has since changed its enums, collections or functions.

use chinwag::Story;

use super::compiled::mod_of;
use crate::harness::{Game, Mode, Project, check, show};

const GAME: &str = r#"
    : Go. [@go]
    --- file items
    enum Item: badge "a badge", ledger, ticket
    global bag = set(ticket, badge)
    --- file rules
    var tax = 1
    let price(n: int) = n + tax
    phrase label: tax {tax}
    global let odds(skill: int) = skill * 10
    global phrase coins(n: int): {n} coins
    --- file other
    --- file stall
    param stock: set of Item
    param costs: list of int = list(1)
    : {stock, list, and} at {costs, list, or}.
"#;

/// What a mod's rows say in the game once that is edited, after any issues of the link.
fn after_update(declarations: &str, rows: &[&str], edits: &[(&str, &str)]) -> String {
    let mut project = Project::of(GAME);
    let block = rows.join("\n        ");
    let script = format!("{declarations}\npatch main\n    replace @go\n        {block}\n");
    let shipped = mod_of("extra", &project.story(), &script);
    edits.iter().for_each(|(old, new)| project.edit(old, new));
    let story = Story::link(&project.story().game(), &[shipped]).unwrap();
    let mut said = Vec::from_iter(story.issues().iter().map(|issue| issue.message.clone()));
    let mut game = Game::started(&story, 0, Mode::Plainly);
    let (talk, world) = game.talk();
    said.extend(std::iter::from_fn(|| {
        Some(show(talk.next(world).unwrap())).filter(|it| it != "end")
    }));
    said.join("\n")
}

const VARIANTS: &str = r#"badge "a badge", ledger, ticket"#;

#[test]
fn sets_order_and_shown_names_are_the_new_games() {
    let rows = [
        "set bag += ledger",
        ": {bag, list, and}; {own, list, and}; {count(all(Item))}",
        ": {badge < ticket} {int(ledger)} {max(badge, ticket)} {first(own)}",
    ];
    let own = "var own = set(badge, ticket)";
    assert_eq!(
        after_update(own, &rows, &[]),
        ": a badge, ledger, and ticket; a badge and ticket; 3\n: true 1 ticket a badge"
    );
    let grown = [(VARIANTS, r#"key, ticket "a stub", ledger, badge"#)];
    let expected = ": a stub, ledger, and badge; a stub and badge; 4\n: false 2 badge a stub";
    assert_eq!(after_update(own, &rows, &grown), expected);
    let repeated = format!("{own}\nenum Item: {VARIANTS}\nglobal bag = set(badge, ticket)");
    assert_eq!(after_update(&repeated, &rows, &grown), expected);
}

#[test]
fn a_renamed_variant_leaves_out_a_mod_that_holds_it_in_any_way() {
    let renamed = [(VARIANTS, r#"badge, book, ticket [was ledger as book]"#)];
    for row in [
        ": {count(set(ledger))}",
        ": {ledger in bag}",
        ": {int(ledger)}",
        "temp it = ledger",
        ": {it == ledger} [for it in all(Item)]",
    ] {
        let said = after_update("", &[row], &renamed);
        assert!(
            said.contains("left out") && said.contains("that variant to `book`"),
            "{row}: {said}"
        );
    }
    assert_eq!(
        after_update("", &[": {all(Item), list, or}"], &renamed),
        ": badge, book, or ticket"
    );
}

#[test]
fn a_deleted_variant_is_a_fault_or_leaves_the_mod_out_but_is_never_another() {
    let shrunk = [(VARIANTS, "badge, ticket")];
    let said = after_update(&format!("enum Item: {VARIANTS}"), &[": Mod."], &shrunk);
    assert!(said.contains("differ in their variants") && said.ends_with(": Go."), "{said}");
    let mut project = Project::of(GAME);
    let script = "patch main\n    replace @go\n        set bag += ledger\n";
    let shipped = mod_of("extra", &project.story(), script);
    project.edit(shrunk[0].0, shrunk[0].1);
    let story = Story::link(&project.story().game(), &[shipped]).unwrap();
    let mut game = Game::started(&story, 0, Mode::Plainly);
    let (talk, world) = game.talk();
    let fault = talk.next(world).map(show).unwrap_err().to_string();
    assert!(fault.contains("ledger") && fault.contains("Item"), "{fault}");
}

#[test]
fn global_functions_may_move_and_a_modules_may_become_global() {
    let rows = [": {odds(2)} {coins(3)} {rules.price(4)} {rules.label}"];
    let globals =
        "global let odds(skill: int) = skill * 10\nglobal phrase coins(n: int): {n} coins\n";
    let moved = [(globals, ""), (": Go. [@go]\n", &*format!(": Go. [@go]\n{globals}"))];
    let widened = [("let price", "global let price"), ("phrase label", "global phrase label")];
    let both = [
        ("let price(n: int) = n + tax\nphrase label: tax {tax}\n", ""),
        (
            "global bag",
            "global let price(n: int) = n + rules.tax\nglobal phrase label: tax {rules.tax}\nglobal bag",
        ),
    ];
    for edits in [&[][..], &moved, &widened, &both] {
        assert_eq!(after_update("", &rows, edits), ": 20 3 coins 5 tax 1", "{edits:?}");
    }
    // A global function is the shared copy's, whichever use a mod names it through.
    let rows = ["set mine.tax = 100", ": {mine.price(1)}"];
    assert_eq!(after_update("use rules as mine", &rows, &[]), ": 101");
    assert_eq!(after_update("use rules as mine", &rows, &widened), ": 2");
}

#[test]
fn a_function_that_has_changed_leaves_the_mod_out_and_says_how() {
    let rows = [": {odds(2)} {coins(3)} {rules.price(4)}"];
    for (edit, words) in [
        (
            ("odds(skill: int)", "odds(skill: int, dc: int)"),
            "against `let odds: (int) -> int`, but `rules` declares `let odds: (int, int) -> int`",
        ),
        (("n + tax", "n + 0.5"), "declares `let price: (int) -> float`"),
        (("coins(n: int)", "coins(n: text)"), "declares `phrase coins: (text) -> text`"),
        (("global let odds", "let odds"), "needs the let `odds`"),
        (
            ("global let odds(skill: int) = skill * 10", "global odds = 1"),
            "declares `global odds: int`",
        ),
    ] {
        let said = after_update("", &rows, &[edit]);
        assert!(
            said.contains("left out") && said.contains(words) && said.ends_with(": Go."),
            "{said}"
        );
    }
    let renamed = [("odds(skill: int) = skill * 10", "odds(wits: int) = wits * 11")];
    assert_eq!(after_update("", &rows, &renamed), ": 22 3 coins 5");
}

#[test]
fn a_use_passes_sets_and_lists() {
    let used = "use stall(stock = set(ticket, badge), costs = range(2, 3))";
    let reordered = [(VARIANTS, "ticket, ledger, badge")];
    assert_eq!(after_update(used, &["call stall"], &[]), ": a badge and ticket at 2 or 3.");
    assert_eq!(after_update(used, &["call stall"], &reordered), ": ticket and badge at 2 or 3.");
    let said = after_update(used, &["call stall"], &[("stock: set of", "stock: list of")]);
    assert!(
        said.contains("passes `stock` as set of Item, and `stall` takes list of Item"),
        "{said}"
    );
}

#[test]
fn repeated_declarations_of_collections_must_agree() {
    check(
        r#"
        enum Item: badge, ledger
        global phrase coins(n: int): {n} coins
        global same = set(badge, ledger, badge)
        global fewer = set(badge)
        global order = list(1, 2)
        global fitted: list of Item = set(badge)
        global price = coins(1)
        --- file other
        enum Item: badge, ledger
        global same = set(ledger, badge)
        global fewer = set(ledger)
        //^ error: differ in their value
        global order = list(2, 1)
        //^ error: differ in their value
        global fitted: list of Item = set(ledger)
        //^ error: differ in their value
        global price = coins(2)
        //^ error: differ in their value
        "#,
    );
}
