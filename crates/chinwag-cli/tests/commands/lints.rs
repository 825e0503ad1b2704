//! The warnings of `check` that need no search.

use crate::Folder;

/// Each warning as `file:line message`.
#[track_caller]
fn warnings(files: &[(&str, &str)], args: &str) -> Vec<String> {
    let report = Folder::with(files).run(0, &format!("check {args} --json")).json_lines().remove(0);
    let row = |it: &serde_json::Value| {
        let file = it["file"].as_str().unwrap().rsplit(['/', '\\']).next().unwrap();
        format!("{file}:{} {}", it["line"], it["message"].as_str().unwrap())
    };
    report["diagnostics"].as_array().unwrap().iter().map(row).collect()
}

#[track_caller]
fn of_script(script: &str) -> Vec<String> {
    warnings(&[("a.wag", script)], "a.wag")
}

const NONE: [&str; 0] = [];

#[test]
fn a_section_that_only_leads_to_itself_is_unused() {
    let script = ": Hi. [if not seen(attic)]\n== attic\n: Dust.\n-> attic\n";
    assert_eq!(of_script(script), ["a.wag:2 nothing leads to the section `attic`"]);
}

#[test]
fn every_way_into_a_section_counts() {
    let script = "\
var page: section = held
call called
call @inner
offer offered
set page = assigned
-> {page}
== held\n: A.\n== assigned\n: B.\n== called\n: C.\n== offered\n* D.
== entered_midway\n: E. [@inner]\n== known_to_the_game [#bark]\n: F.\n";
    assert_eq!(of_script(script), NONE);
}

#[test]
fn pools_that_are_unused_and_weights_and_cooldowns_that_nothing_reads() {
    let script = "\
pool barks
pool topics
pool idle
pool dice
pick best from barks
pick random from dice
offer from topics
pick cycle
    : A. [weight 2] [cooldown 1]
    call c
pick random
    call d
    call e [weight 1]
call f
== a [in barks] [cooldown 1] [weight 2]
== b [in topics] [cooldown 1]
* B.
== c [cooldown 1]
== d [weight 2]
== e [weight 2]
== f [cooldown 1]
== g [in idle] [weight 2] [cooldown 1]
== h [in barks] [in dice] [weight 2]
";
    let expected = [
        "a.wag:3 nothing takes from the pool `idle`",
        "a.wag:9 no `pick random` reads this `[weight]`",
        "a.wag:15 no `pick random` reads this `[weight]`",
        "a.wag:16 no `pick` reads this `[cooldown]`",
        "a.wag:20 no `pick random` reads this `[weight]`",
        "a.wag:21 no `pick` reads this `[cooldown]`",
    ];
    assert_eq!(of_script(script), expected);
}

#[test]
fn variables_that_are_unused_or_never_set() {
    let script = "\
global idle = 0
global fixed = 1
global score = 0
var bought = false
var trust = 0 per npc
let spare = 2
command buy() -> bool
set score = fixed
set bought = do buy()
set trust of Ann += 1
: {bought} {trust}
";
    let expected = [
        "a.wag:1 no script uses `idle`",
        "a.wag:2 `fixed` is read, but no script sets it",
        "a.wag:6 no script uses `spare`",
    ];
    assert_eq!(of_script(script), expected);
}

#[test]
fn users_mods_and_the_settings_can_use_a_thing() {
    let shop = "global night = false\nvar cost = 1\nvar stock = 1\n: {night} {cost} {stock} [@a]\n\
                == sale\n: B.\n== cellar\n: C.\n== bark\n: D.\n";
    let files = [
        ("g/shop.wag", shop),
        (
            "g/inn.wag",
            "use shop as s\n    after @a\n        set s.cost = 2\n        -> s.sale\n-> s\n",
        ),
        (
            "g/chinwag.toml",
            "[verify]\ntalk = [\"shop.bark,npc=Tom\"]\ngame-changes = \"night=true\"\n",
        ),
        (
            "m/more.wag",
            "patch shop as it\n    before @a\n        set it.stock = 0\n        call it.cellar\n",
        ),
    ];
    assert_eq!(warnings(&files, "g --mod m"), NONE);
    let alone = [
        "shop.wag:3 `stock` is read, but no script sets it",
        "shop.wag:7 nothing leads to the section `cellar`",
    ];
    assert_eq!(warnings(&files, "g"), alone);
}

#[test]
fn code_after_a_way_out() {
    let script = "* Go.\n    end\n    : One.\n    : Two.\n-> b\n* Three.\n== b\nreturn\n: Four.\n";
    let lines = [3, 6, 9].map(|line| format!("a.wag:{line} play never gets here"));
    assert_eq!(of_script(script), lines);
}

#[test]
fn code_after_a_way_out_that_can_still_play() {
    let script = "\
pick random
    -> b
    -> c
end [once]
if seen(b)
    end
else
    -> @back
== b
return
: Reached by a jump. [@back]
offer c
== c
end [@exit]
* Offered.
";
    assert_eq!(of_script(script), NONE);
    let files =
        [("g/a.wag", "end [@exit]\n: Freed.\n"), ("g/b.wag", "use a\n    remove @exit\n-> a\n")];
    assert_eq!(warnings(&files, "g"), NONE);
}

#[test]
fn speakers_that_are_nearly_the_same() {
    let lines = |names: &[&str]| {
        of_script(&names.iter().map(|name| format!("{name}: Hi.\n")).collect::<String>())
    };
    for slip in ["Orlth", "Orolth", "Orlotth", "Orlath", "ORLOTH"] {
        let expected = format!("a.wag:2 `{slip}` is very like `Orloth`");
        assert_eq!(lines(&["Orloth", slip, "Orloth"]), [expected]);
    }
    assert_eq!(lines(&["Mr. Crake", "Mr Crake"]), ["a.wag:2 `Mr Crake` is very like `Mr. Crake`"]);
    for (one, other) in
        [("Guard 1", "Guard 2"), ("GuardA", "GuardB"), ("Jon", "Jan"), ("Mr Crake", "Mrs Crake")]
    {
        assert_eq!(lines(&[one, one, other]), NONE);
    }
    assert_eq!(lines(&["Mario", "Maria", "Mario", "Maria", "Mario", "Maria", "Mario"]), NONE);
    assert_eq!(
        of_script("character Mario\ncharacter Maria\nMario: A.\nMario: B.\nMaria: C.\n"),
        NONE
    );
}

#[test]
fn narration_that_holds_a_colon_is_no_speaker() {
    for row in [
        "The sign says: keep out",
        "Ann said to him: “Go.”",
        "You have two choices: Fight or run.",
        "Only one thing is left: a spoon.",
        "Sur la porte on lit\u{a0}: défense d’entrer",
    ] {
        let name = row.split(':').next().unwrap().trim();
        let expected =
            format!("a.wag:1 this reads like narration, but `{name}` would be its speaker");
        assert_eq!(of_script(row), [expected]);
        assert_eq!(of_script(&format!(": {row}")), NONE);
    }
    for script in [
        "Old man: hey",
        "Man in the hat: Good day.",
        "Lady of the Lake: …and so on.",
        "Voice from the well: hello\nVoice from the well: down here",
        "He Who Waits: Soon.",
        "\"The sign says\": keep out",
        "character \"Simon says\"\nSimon says: Jump.",
    ] {
        assert_eq!(of_script(script), NONE, "{script}");
    }
}

#[test]
fn only_check_warns_and_only_of_what_the_user_can_mend() {
    let folder = Folder::with(&[
        ("g/a.wag", "global idle = 0\n: Hi. [@hi]\n"),
        ("m/b.wag", "patch a\n    after @hi\n        : More.\n"),
        ("d.yack", ":start\nann: \"Hi.\"\n-> exit\n:attic\nann: \"Dust.\"\n"),
    ]);
    folder.run(0, "check g").tells(&["no script uses `idle`"]);
    for args in ["build g -o g.wagc", "play g", "check g.wagc", "check m --game g", "check d.yack"]
    {
        assert_eq!(folder.run(0, args).told, "", "{args}");
    }
}

#[test]
fn a_let_that_rolls_dice_is_told_from_a_function_that_does() {
    let script = "\
let die() = random(1, 6)
let down(n: int) -> int = if n == 0 then 0 else down(n - 1)
let direct = random(list(1, 2))
let indirect = down(2) + die()
let again = 1 + die()
let sure = down(3)
: {direct} {indirect} {again} {sure}\n";
    let rolls = |line, name| {
        format!("a.wag:{line} `{name}` rolls dice, and rolls them again each time that it is read")
    };
    assert_eq!(of_script(script), [rolls(3, "direct"), rolls(4, "indirect"), rolls(5, "again")]);
}

#[test]
fn menus_with_nothing_to_show_between_them() {
    let script = "\
let ashore = true
* Tea.
    * With milk.
if ashore
    * Rum.
else
    * Water.
temp cups = 1
* Coffee.
menu
* Sugar.
: {cups}
* Biscuit.
if ashore
    : A line.
* Cake.\n";
    let second =
        |line| format!("a.wag:{line} this is a second menu, with nothing shown since the first");
    assert_eq!(of_script(script), [5, 7, 9].map(second));
}

#[test]
fn braces_in_data_that_is_not_worked_out() {
    let script = "[#json: {\"a\": 1}]\n== start [#title: Day {day}] [#quoted: \"{day}\"]\n: Hi. [#sum: {1 + 1}]\n";
    assert_eq!(of_script(script), ["a.wag:2 the game gets these braces as they are"]);
}

#[test]
fn what_another_file_reads_is_used_and_a_row_with_for_may_not_leave() {
    let rules = "global let wits = 3\nglobal let idle(n: int) = n\n";
    let script = "return [for n in range(1, wits)]\n: Reached with no items.\n";
    let found = warnings(&[("g/rules.wag", rules), ("g/a.wag", script)], "g");
    assert_eq!(found, ["rules.wag:2 no script uses `idle`"]);
}

#[test]
fn a_timed_menu_whose_clock_would_not_run() {
    let script = "\
menu [#timeout: 5]\n* A.\n* B.
menu [#timeout: 5]\n* A.
menu [#timeout: 5s]\n* A. [#default]
menu [#timeout: 0]\n* A. [#default]
menu [#timeout: 5]\n* A. [#default]\n* B. [#default]
menu [#timeout: 5]\n* A.\n* B. [fallback] [#default]
menu\n* A. [#default] [#timeout: 5]
";
    let expected = [
        "a.wag:1 this menu has a `[#timeout]` but no `[#default]`, so its clock does not run",
        "a.wag:4 this menu has a `[#timeout]` but no `[#default]`, so its clock does not run",
        "a.wag:6 this `[#timeout]` is not a number above 0, so the clock does not run",
        "a.wag:8 this `[#timeout]` is not a number above 0, so the clock does not run",
        "a.wag:12 this `[#default]` is never taken, since another comes first",
        "a.wag:15 this `[#default]` is never taken, since a fallback is hidden here",
        "a.wag:17 a `[#timeout]` on a choice starts no clock",
    ];
    assert_eq!(of_script(script), expected);
}

#[test]
fn timed_menus_that_are_sound() {
    let script = "\
query brave() -> bool\nquery patience() -> int
menu [#timeout: 2.5]\n* A.\n* B. [#default]
menu [#timeout: {patience()}]\n* A. [#default: {brave()}]\n* B. [#default]
menu [#timeout: 5]\n* A. [if brave()] [#default]\n* B. [needs brave()] [#default]\n* C. [#default]
menu [#timeout: 5] [once]\n* A. [#default]\n* B. [#default]\n* C. [fallback] [#default]
menu [#timeout: 5]\npick random\n  * A. [#default]\n  * B. [#default]
menu [#timeout: 5]\n* A. [#default: false]
menu [#timeout: slow]\n* A.
menu [#timeout: 5]\n* A.\noffer silence
== silence\n* Say nothing. [#default]
";
    assert_eq!(of_script(script), NONE);
}

#[test]
fn a_game_with_a_clock_of_its_own_is_told_once() {
    let warnings = of_script(&"menu [#timeout: 5]\n* A.\n".repeat(3));
    assert!(
        matches!(&warnings[..], [only] if only.starts_with("a.wag:1 this menu")),
        "{warnings:?}"
    );
}

#[test]
fn a_once_on_a_member_that_is_only_offered() {
    let script = "pool jobs\noffer from jobs\n== post [in jobs] [once]\n* Post it.\n";
    assert_eq!(of_script(script), ["a.wag:3 `offer from` does not spend this `[once]`"]);
    assert_eq!(of_script(&script.replace("offer", "pick best")), NONE);
}

#[test]
fn habits_from_ink_and_yarn_that_a_player_would_read() {
    let script = "let wet = true\n: Hi. #line:a1\n: [wave]Hi[/wave] there.\n: We ran <>\n\
        * {wet} Go north\n: \\#line:1 and \\[/b\\] and a <> b, #1 \\<>\n";
    let read = |line| format!("a.wag:{line} the player will read this as it is written");
    let choice = "a.wag:5 this choice begins with the word `true` or `false`".to_owned();
    assert_eq!(of_script(script), [read(2), read(3), read(4), choice]);
}

#[test]
fn a_global_for_translators_needs_no_use_in_the_scripts() {
    assert_eq!(of_script("global is_formal = true [#grammar]\n: Go?\n"), NONE);
}
