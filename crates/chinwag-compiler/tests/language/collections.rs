//! Ordered enums, shown names, sets and lists.

use crate::harness::{check, play};

#[test]
fn variants_are_ordered_as_they_are_declared() {
    play(
        r#"
        enum Knife: unknown, noticed "a knife", bloody
        enum Mood: bloody, calm
        global knife = Knife.noticed
        command note(what: Knife)
        : {int(knife)} {float(knife) / 2} {knife < bloody} {unknown >= knife} {knife} {text(knife)} {knife, select, noticed {yes} other {no}}
        do note(knife)
        : {max(knife, unknown)}; {max(bloody, knife)}; {min(knife, bloody, unknown)}; {clamp(Knife.bloody, unknown, knife)}
        --- play
        : 1 0.5 true false a knife noticed yes
        do note("noticed")
        : a knife; bloody; unknown; a knife
    "#,
    );
}

#[test]
fn a_set_keeps_the_order_of_its_enum() {
    play(
        r#"
        enum Item: badge "your badge", ledger "a wet ledger", ticket
        global bag: set of Item = set(ticket, badge)
        var none: set of Item = set()
        : {bag, list, and}; {bag}; [{none, list, and}]; {set(ledger), list, or}.
        set bag += ledger
        set bag += ledger
        : {count(bag)}: {bag, list, or}; {bag == all(Item)}; {set() != none}
        set bag -= set(badge, ticket)
        : {first(bag)}; {last(all(Item))}; {at(all(Item), 1)}; {random(bag)}; {common(bag, set(badge))}.
        : {ledger in bag} {badge in bag} {bag in all(Item)} {all(Item) in bag} {none in bag} {list(ledger) in bag}
        : {bag + list(ticket, ticket)}
        --- play
        : your badge and ticket; your badge, ticket; []; a wet ledger.
        : 3: your badge, a wet ledger, or ticket; true; false
        : a wet ledger; ticket; a wet ledger; a wet ledger; .
        > get bag = ["ledger"]
        : true false true false true true
        > set bag = ["ticket", "knife"] ! each one of badge, ledger, ticket
        > set bag = "ticket" ! a list of `Item`
        > set bag = []
        > get bag = []
        : ticket
    "#,
    );
}

#[test]
fn a_set_may_have_more_than_64_variants() {
    play(
        r#"
        enum Big: v0, v1, v2, v3, v4, v5, v6, v7, v8, v9, v10, v11, v12, v13, v14, v15, v16, v17, v18, v19, v20, v21, v22, v23, v24, v25, v26, v27, v28, v29, v30, v31, v32, v33, v34, v35, v36, v37, v38, v39, v40, v41, v42, v43, v44, v45, v46, v47, v48, v49, v50, v51, v52, v53, v54, v55, v56, v57, v58, v59, v60, v61, v62, v63, v64, v65, v66, v67, v68, v69
        var some = set(v69, v1)
        temp copy = some
        set some += v64
        set some -= v1
        : {some}; {copy}; {count(all(Big) - some)}; {v64 in some}; {last(all(Big))}; {common(some, copy)}
        --- play
        : v64, v69; v1, v69; 68; true; v69; v69
    "#,
    );
}

#[test]
fn a_list_keeps_order_and_repeats() {
    play(
        r#"
        phrase rope: a rope
        var rolls = list(3, 1, 3)
        var wares: list of text = list(rope, "oil")
        global clues: tags = "Rope, knife"
        command log(all: any...)
        temp copy = rolls
        set rolls += 2
        set rolls -= 3
        : {rolls}; {copy}; {rolls + range(7, 8)}; {copy - list(3, 9)}; {common(copy, list(3, 1))}; {range(2, 1)}.
        : {3 in rolls} {list(3, 3) in rolls} {list(3, 3) in copy} {rolls == list(1, 3, 2)} {rolls == list(1, 2, 3)}
        : {wares, list, and}; {"a rope" in wares}; {wares - "a rope"}; {count(clues)}; {clues, list, or}; {list(1, 0.5)}
        do log(wares, 1)
        : {list(Ida, player), list, and}
        --- play
        : 1, 3, 2; 3, 1, 3; 1, 3, 2, 7, 8; 1, 3; 3, 1; .
        : true false true true false
        : a rope and oil; true; oil; 2; knife or rope; 1, 0.5
        do log(list("a rope", "oil"), 1)
        : Ida and player
    "#,
    );
}

#[test]
fn the_game_gives_and_takes_collections() {
    play(
        r#"
        enum Item: badge, ledger
        query held() -> set of Item
        command trade(given: list of Item) -> list of float
        var worth: list of float = list()
        set worth = do trade(held())
        : {worth} {count(held())}
        --- play
        ask held()
        > answer ["ledger", "badge", "ledger"]
        do trade(list("badge", "ledger"))
        > answer [1, "x"] ! each a number
        > answer [1, 2.5]
        ask held()
        > answer []
        : 1, 2.5 0
    "#,
    );
}

#[test]
fn a_missing_item_and_endless_growth_are_faults() {
    play(
        r#"
        var numbers = list(1, 2)
        : {at(numbers, 2)}
        == empty
        : {first(numbers - numbers)}
        == grow
        set numbers += numbers
        -> grow
        == creep
        set numbers = list()
        set numbers += n [for n in range(0, 99999)]
        : {count(numbers)}
        set numbers = range(1, count(numbers) + 1)
        --- play
        fault main.wag:2 … there is no item 2: there are 2
        > start main.empty
        fault `first` needs an item
        > start main.grow
        fault past 100000 items
        > start main.creep
        : 100000
        fault past 100000 items
    "#,
    );
}

#[test]
fn saved_sets_follow_their_enum() {
    play(
        r#"
        enum Item: badge, ledger, ticket
        global bag = set(badge)
        set bag += ticket
        : One. [@one]
        : {bag} [@two]
        --- play
        : One.
        > edit badge, ledger, ticket => stub, map, badge [was ticket as stub]
        > edit += ticket => += stub
        : stub, badge
    "#,
    );
}

#[test]
fn mistakes_with_collections_are_named() {
    check(
        r#"
        enum Item: badge, ledger
        enum Mood: calm
        var a = set()
        //^ error: nothing tells what this is to hold
        var b: set of text = set()
        //^ error: a set holds the variants of an enum … `list of text`
        var c: list of list of int = list()
        //^ error: cannot hold sets, lists or tags
        var d: set of Item = badge
        //^ error: write `set(…)` around it
        var e: any = list(1)
        //^ error: this is a `list of any`, but any value is needed
        var bag = set(badge)
        set bag += calm
        //^ error: this is a `Mood`, but a `Item` is needed
        : Yes. [if bag]
        //^ error: `count(bag) > 0`
        : {count(3)}
        //^ error: `count` needs a set, a list or tags
        : {bag < bag}
        //^ error: neither more nor less
        : {badge < calm}
        //^ error: cannot be compared
        : {bag, select, other {x}}
        //^ error: chooses by one value
        : {all(Itme)}
        //^ error: did you mean `Item`?
        : {range(0, 100000)}
        //^ error: at most 100000 items
    "#,
    );
}

#[test]
fn a_value_of_any_type_is_ordered_as_the_variant_beside_it() {
    play(
        r#"
        enum Rank: low, high
        let above(x: any) = x > low
        let below(x: any) = high > x
        : {above(high)} {above("low")} {below(low)}
        --- play
        : true false true
        end
    "#,
    );
}
