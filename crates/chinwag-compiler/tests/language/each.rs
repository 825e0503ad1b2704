//! `[for]`, on statements and on choices.

use chinwag::{Cast, Event, Talk, World};

use crate::harness::{Project, check, play};

#[test]
fn a_statement_and_its_block_repeat_for_each_item() {
    play(
        r#"
        var numbers = list(1, 2, 3)
        var total = 0
        : Row {n}. [for n in numbers] [if n != 2]
            set numbers += 9
            : {n}-{m} [for m in range(n, 2)]
        set total += n [for n in numbers]
        if n > 1 [for n in list(1, 2)]
            : Big {n}.
        else
            : Small {n}.
        call show(word) [for word in list("a", "b")]
        : Never. [for n in range(1, 0)]
        : Total {total}.
        == show(word: text)
        : Word {word}.
        --- play
        : Row 1.
        : 1-1
        : 1-2
        : Row 3.
        : Small 1.
        : Big 2.
        : Word a.
        : Word b.
        : Total 24.
        end
    "#,
    );
}

#[test]
fn the_items_are_read_once_and_each_may_ask() {
    play(
        r#"
        query stock() -> list of text
        query has(item: text) -> bool
        : Have {ware}. [for ware in stock()] [if has(ware)]
            * Keep {ware}
            * Stop
                -> @out
        : All seen.
        : Out. [@out]
        --- play
        ask stock()
        > answer ["a", "b", "c", "d"]
        ask has("a")
        > answer true
        : Have a.
        menu Keep a | Stop
        > pick Keep a
        ask has("b")
        > answer false
        ask has("c")
        > answer true
        : Have c.
        menu Keep c | Stop
        > pick Stop
        : Out.
        end
    "#,
    );
}

#[test]
fn a_jump_to_the_row_starts_it_afresh_and_a_return_leaves_it() {
    play(
        r#"
        : N {n}. [for n in list(1, 2)] [@loop]
            -> @loop [once]
        temp found = call find
        : Found {found}.
        == find -> int
        return n [for n in range(1, 9)] [if n * n > 10]
        return 0
        --- play
        : N 1.
        : N 1.
        : N 2.
        : Found 4.
    "#,
    );
}

#[test]
fn once_is_spent_for_each_item_alone() {
    play(
        r#"
        global clues: tags = "rope"
        : You notice {clue}. [for clue in clues] [once]
        -> there(n) [for n in list(1, 2)] [once per npc]
        == there(n: int)
        : There {n}.
        --- play
        : You notice rope.
        : There 1.
        end
        > set clues = "rope, knife"
        > start
        : You notice knife.
        : There 2.
        > start main npc=Ann
        : There 1.
    "#,
    );
}

#[test]
fn a_choice_is_given_for_each_item() {
    play(
        r#"
        query stock() -> list of text
        query price(ware: text) -> int
        command buy(ware: text)
        == shop
        * Buy {ware}. [for ware in stock()] [needs price(ware) < 5] [once] [say] [#price: {price(ware)}] [@buy]
            do buy(ware)
        * Leave.
            end
        -> shop
        --- play
        ask stock()
        > answer ["rope", "lamp", "oil"]
        ask price("rope")
        > answer 1
        ask price("lamp")
        > answer 9
        ask price("oil")
        > answer 2
        menu Buy rope. [#price: 1] | (Buy lamp. [#price: 9]) | Buy oil. [#price: 2] | Leave.
        > pick Buy oil.
        player: Buy oil. [#price: 2]
        do buy("oil")
        ask stock()
        > answer ["oil", "rope"]
        ask price("rope")
        > answer 3
        menu Buy rope. [#price: 3] | Leave.
        > edit Buy {ware}. => Take {ware}.
        again menu Take rope. [#price: 3] | Leave.
    "#,
    );
}

#[test]
fn items_come_through_offers_and_mods() {
    play(
        r#"
        enum Item: badge "your badge", ledger
        == hub
        offer show(all(Item))
        * Wait
        -> hub
        == show(items: set of Item)
        menu [once shown]
        * Show {item} [for item in items]
            : {item} of {count(items)}.
        --- file extra:more
        patch main
            extend hub
                * Ask {who} [for who in list(Ann, Bo)] [once]
                    who: Yes?
        --- play
        menu Show your badge | Show ledger | Wait | Ask Ann | Ask Bo
        > pick Show ledger
        : ledger of 2.
        menu Wait | Ask Ann | Ask Bo
        > pick Ask Bo
        Bo: Yes?
        menu Wait | Ask Ann
    "#,
    );
}

#[test]
fn a_waiting_menu_goes_on_from_where_it_was_unless_the_world_has_changed() {
    play(
        r#"
        query has(n: int) -> bool
        global early = true
        * Early [if early]
        offer inner(1)
        pick cycle
            offer inner(3)
            * Never
        * Last {has(9)}
        == inner(low: int)
        * Item {n} [for n in range(low, low + 1)] [if has(n)]
        * After {low}
        --- play
        ask has(1)
        > answer true
        ask has(2)
        > answer false
        ask has(3)
        > set early = false
        > answer true
        ask has(4)
        > answer true
        ask has(9)
        > answer true
        menu Item 1 | After 1 | Item 3 | Item 4 | After 3 | Last true
    "#,
    );
}

#[test]
fn for_is_refused_where_it_has_no_meaning() {
    check(
        r#"
        var numbers = list(1)
        : {n} [for n in 3]
        //^ error: `[for]` needs a set, a list or tags … `range(1, n)`
        : {n} [for n in numbers]
            set n = 2
            //^ error: is the item of a `[for]`, so it cannot be set
            : {n} [for n in numbers] [@inner]
            //^ error: `n` is the item of a `[for]` here already
        : {n}
        //^ error: nothing is named `n`
        -> @inner [once]
        //^ error: needs the item of a `[for]`
        pick random
            : {n} [for n in numbers]
            //^ error: does not belong here … `random(items)`
            //^ error: nothing is named `n`
        --- file other
        who: Hi. [for who in list(Ann)]
        //^ error: `who` is not a known speaker
        | And more.
    "#,
    );
}

#[test]
fn a_choice_with_nothing_but_a_for_is_given_for_each_item() {
    play(
        r#"
        * Take {n} [for n in list(1, 2)]
            : Took {n}.
        --- play
        menu Take 1 | Take 2
        > pick Take 2
        : Took 2.
        end
    "#,
    );
}

#[test]
fn a_menu_does_no_more_for_its_last_answer_than_for_its_first() {
    let rows = String::from_iter((1..=500).map(|n| format!("* Row. [if has({n})]\n")));
    let each = "* Item {has(-n)}. [for n in range(501, 1000)] [needs has(n)]";
    let script = format!("query has(n: int) -> bool\noffer inner\n== inner\n{rows}{each}");
    let mut world = World::new(&Project::of(&script).story(), 0);
    // Far too little to go through the menu from its top.
    world.set_budget(20);
    let (mut talk, mut asked) = (Talk::start(&world, "main", Cast::default()).unwrap(), 0);
    let shown = loop {
        match talk.next(&mut world).unwrap() {
            Event::Menu(menu) => break menu.choices().len(),
            _ => asked += 1,
        }
        talk.answer(true).unwrap();
    };
    assert_eq!((asked, shown), (1500, 1000));
}

#[test]
fn a_choice_tells_the_game_its_item() {
    let script = "
        phrase rope: a rope
        phrase coins(n: int): {n} coins
        * Take {it}. [for it in list(rope, coins(3))]
        * Leave.";
    let mut world = World::new(&Project::of(script).story(), 0);
    let mut talk = Talk::start(&world, "main", Cast::default()).unwrap();
    let Event::Menu(menu) = talk.next(&mut world).unwrap() else { panic!("no menu") };
    let items = Vec::from_iter(menu.choices().map(|choice| choice.item()));
    assert_eq!(items, [Some("a rope".into()), Some("coins(3)".into()), None]);
}

#[test]
fn a_guard_is_tested_once_for_a_replacement_that_repeats() {
    play(
        r#"
        use inner as inner
            guard @step [if total == 0]
            replace @step
                set total += 1 [for n in list(5, 1, 6)]
        global total = 0
        call inner
        : Total {total}.
        --- file inner
        : Step. [@step]
        --- play
        : Total 3.
        end
    "#,
    );
}

#[test]
fn copying_a_list_counts_against_the_budget() {
    for row in ["-> last [for n in numbers]", "set copy = numbers + 1", "set copy += 1"] {
        let script = format!(
            "var numbers = list(1)\nvar copy = list(1)\nset numbers = range(1, 90000)\n\
             set copy = numbers\n: Begun.\n{row}\n-> last\n== last\n: Done."
        );
        let mut world = World::new(&Project::of(&script).story(), 0);
        let mut talk = Talk::start(&world, "main", Cast::default()).unwrap();
        assert!(matches!(talk.next(&mut world), Ok(Event::Line(_))));
        world.set_budget(100);
        let fault = talk.next(&mut world).expect_err(row).to_string();
        assert!(fault.contains("round and round"), "{row}: {fault}");
    }
}
