//! Overrides that take a parameter, temp or item from their target.

use chinwag::Language;
use chinwag_compiler::{Compiler, Entry};

use super::play;
use crate::harness::{self, Game, Mode, Project, check, show};

#[test]
fn a_choice_with_an_item_is_reworded_guarded_and_redirected() {
    play(
        r#"
        var tax = 1
        use shop
            reword @buy(ware: text): Purchase {ware}. [#label: {ware}:{tax}]
            guard @buy(ware: text, cost: int) [if ware != "lamp" and cost > 1]
            after @paid(ware: text, cost: int)
                temp owed = cost + tax
                : {ware}: {owed}.
            redirect @buy(ware: text) -> thanks(ware)
        call shop.hub(2)
        == thanks(what: text)
        : Enjoy the {what}.
        --- file shop
        == hub(cost: int)
        * Buy {ware}. [for ware in list("rope", "lamp", "ale")] [once] [@buy]
            : Paid. [@paid]
        --- play
        menu Purchase rope. [#label: "rope:1"] | Purchase ale. [#label: "ale:1"]
        > pick Purchase ale.
        : Paid.
        : ale: 3.
        : Enjoy the ale.
        end
        > start
        menu Purchase rope. [#label: "rope:1"]
        "#,
    );
}

#[test]
fn temps_and_parameters_are_set_and_each_use_has_its_own() {
    play(
        "
        use dice as fair
        use dice as loaded
            before check(skill: int)
                temp skill = skill * 10
            after @roll(roll: int)
                temp bonus = 100
                set roll += bonus
        use dice as fixed
            replace @roll(roll: int)
                set roll = call six
        temp a = call fair.check(1)
        temp b = call loaded.check(1)
        temp c = call fixed.check(1)
        : {a} {b} {c}
        == six -> int
        return 6
        --- file dice
        == check(skill: int) -> int
        temp bonus = 1
        temp roll = 3 [@roll]
        : Rolled {roll}.
        return roll + skill + bonus
        --- play
        : Rolled 3.
        : Rolled 103.
        : Rolled 6.
        : 5 114 8
        ",
    );
}

#[test]
fn a_mod_borrows_in_an_offered_menu_and_from_what_another_added() {
    play(
        r#"
        enum Item: badge "your badge", ledger
        offer show(all(Item), Ann)
        == show(items: set of Item, who: speaker)
        * Show {item} [for item in items] [@show]
            : Shown. [@shown]
        --- file fix
        patch main
            extend show(items: set of Item)
                * All {count(items)}
            after @shown(item: Item)
                : {n} {item} [for n in list(1, 2)] [@added]
        --- file extra:more
        patch fix
            reword @added(n: int, item: Item, who: speaker): {who} sees {item}, {n}.
        --- play
        menu Show your badge | Show ledger | All 2
        > pick Show your badge
        : Shown.
        : Ann sees your badge, 1.
        : Ann sees your badge, 2.
        end
        "#,
    );
}

#[test]
fn each_override_treats_a_row_with_for_as_a_whole_but_guards_each_item() {
    play(
        "
        use rows as a
            before @row
                : Before.
            after @row
                : After.
            guard @row(n: int) [if n != 2]
        use rows as b
            guard @row(n: int) [if n != 8]
            replace @row
                : New {n}. [for n in range(7, 9)]
        use rows as c
            remove @row
        use rows as d
            redirect @row(n: int) -> show(n)
        call a
        call b
        call c
        call d
        == show(n: int)
        : Left at {n}.
        --- file rows
        : Row {n}. [for n in range(1, 3)] [@row]
        --- play
        : Before.
        : Row 1.
        : Row 3.
        : After.
        : New 7.
        : New 9.
        : Row 1.
        : Left at 1.
        end
        ",
    );
}

#[test]
fn kept_calls_returns_and_offers_with_arguments_take_overrides() {
    play(
        "
        use game
            redirect @keep(n: int) -> half(n)
            before @give(x: float)
                return 1 [if x > 5]
            replace @give(x: float)
                -> half(int(x))
            guard @offer(n: int) [if n > 4]
            after @offer(got: float)
                offer game.ware(got * 2)
        call game.start(4)
        call game.start(40)
        == half(n: int) -> float
        return n / 2.0
        --- file game
        == start(n: int)
        temp got = call same(n) [@keep]
        temp kept: any = call same(got)
        : {got} {kept / 2}
        offer ware(got) [@offer]
        == same(x: float) -> float
        return x [@give]
        == ware(cost: float)
        * Pay {cost}
        --- play
        : 2 0.5
        menu Pay 4
        > pick Pay 4
        : 20 0.5
        menu Pay 20 | Pay 40
        ",
    );
}

#[test]
fn a_borrowed_name_outlives_a_save_and_an_edit_of_the_game() {
    harness::play(
        r#"
        temp roll = 4
        * Buy {ware}. [for ware in list("rope")] [@buy]
            : Paid. [@paid]
        --- file extra:more
        patch main
            reword @buy(ware: text, roll: int): Get {roll} {ware}.
            after @paid(ware: text, roll: int)
                : Still {roll} {ware}.
        --- play
        menu Get 4 rope.
        > edit temp roll = 4 => temp other = "x"\ntemp roll = 5
        > pick Get 4 rope.
        : Paid.
        : Still 4 rope.
        "#,
    );
}

#[test]
fn a_translation_shows_what_is_borrowed_and_tools_find_its_section() {
    let case = r#"
        use shop
            reword @buy(ware: text, cost: int): Purchase {ware} for {cost}. [@new]
        call shop.hub(2)
        --- file shop
        == hub(cost: int)
        * Buy {ware}. [for ware in list("rope")] [@buy]"#;
    let mut compiler = Compiler::default();
    let story = Project::of(case).build_with(&mut compiler).story.unwrap();
    let reword =
        compiler.texts(None).into_iter().find(|it| it.source.starts_with("Purchase")).unwrap();
    let text = "{cost, plural, one {# Mark} other {# Märker}} für {ware}".into();
    let entry = Entry { text, key: reword.key, source: reword.source, place: None };
    let (file, mistakes) = compiler.translate(None, "de", &[entry]);
    assert!(mistakes.is_empty(), "{mistakes:?}");
    let german = story.in_language("de", &[Language::from_bytes(file).unwrap()]);
    let mut game = Game::started(&german, 0, Mode::Plainly);
    let (talk, world) = game.talk();
    assert_eq!(show(talk.next(world).unwrap()), "menu 2 Märker für rope");

    let rows = story.linked().instances().flat_map(|it| it.written());
    let choice = rows.into_iter().find(|it| it.is_choice() && it.wording().is_reword()).unwrap();
    let sections = choice.text().expressions().map(|it| it.section().pos);
    assert_eq!(Vec::from_iter(sections), [choice.root().pos; 2]);
}

#[test]
fn a_name_that_the_target_does_not_lend_is_reported() {
    check(
        r#"
        use shop
            reword @buy(item: text): {item}
        //^ error: `@buy` in `shop` sees no parameter, `temp` or item `item`
            guard @buy(ware: int) [if ware > 1]
        //^ error: has `ware: text`, which is borrowed as `ware: int`
            after @buy(ware: text)
        //^ error: has its item `ware` only within itself
                * {ware}
            before @paid(ware: text)
        //^ error: as the item of a `[for]`, so it cannot be set
                set ware = "x"
            before @late(late: int)
        //^ error: sees no parameter, `temp` or item `late`
                : {late}
            before hub(late: int)
        //^ error: sees no parameter, `temp` or item `late`
                : {late}
        --- file shop
        == hub
        * Buy {ware}. [for ware in list("rope")] [@buy]
            : Paid. [@paid]
        temp late = 1 [@late]
        : {late}
        "#,
    );
    check(
        "
        use shop
            reword @buy: Purchase {ware}.
            //^ error: nothing is named `ware` … `reword @buy(ware: text)`
            after @buy
                seller: Thanks.
                //^ error: `after @buy(seller: speaker)`
            guard @buy(a: int, a: int) [if a > 1]
            //^ error: is given twice
            guard @buy(a: int...) [if a > 1]
            //^ error: holds one value
        --- file shop
        : Buy. [@buy]
        ",
    );
}
