use crate::{assert_has_rows, common, import_files, plays, wag};

#[test]
fn quoted_variables_belong_to_their_file_and_bare_ones_are_shared() {
    let script = r#"{ YACK("own")++; YACK(ours)++; GLOBAL(all) += 2 }"#;
    let story = common::story(&import_files(&[("a/dock.yack", script), ("b/inn.yack", script)]));
    common::assert_plays(
        &story,
        "> set inn.own 5
        > start dock
        end
        > start inn
        end
        > get dock.own
        = 1
        > get inn.own
        = 6
        > get ours
        = 2
        > get all
        = 4",
    );
}

#[test]
fn files_agree_on_what_they_share() {
    let imported = import_files(&[
        ("dock.yack", "=== init ===\n{ YACK(fare) <- 2 }\n-> exit\n=== start ===\n{ pay(1) }"),
        ("inn.yack", "{ YACK(fare) = 2.5; pay(0.5, \"inn\") }"),
    ]);
    common::story(&imported);
    for source in &imported.sources {
        let rows = ["global fare: float = 2", "command pay(amount: float, args: any...)"];
        assert_has_rows(&source.file.text, &rows);
    }
}

#[test]
fn types_follow_from_use() {
    let script = r#"{ YACK(count) = 1; YACK(copy) = YACK(count) * 2; YACK(open) = YES
          YACK(name) = "Bo"; YACK(mixed) = NO; YACK(mixed) = "x"; YACK(time) = clock() }
        ann: "Hm." [Dock.wet] [Dock.flag == "red"] [depth() > 3] [boats() == 2] [YACK(count)]"#;
    assert_has_rows(
        &wag(script),
        &[
            "global count = 0",
            "global copy = 0",
            "global open = false",
            "global name = \"\"",
            "global mixed: any = 0",
            "global time: any = 0",
            "extern Dock.wet: bool = false",
            "extern Dock.flag: text = \"\"",
            "query depth() -> float = 0.0",
            "query boats() -> int = 0",
            r#"ann: Hm. [if Dock.wet and Dock.flag == "red" and depth() > 3 and boats() == 2 and count != 0]"#,
        ],
    );
}

#[test]
fn expressions_keep_their_meaning() {
    for (code, shown) in [
        ("1 + 2 * 3", "7"),
        ("(1 + 2) * 3", "9"),
        ("10 - (4 - 1)", "7"),
        ("7 / 2", "3"),
        ("7 % 4", "3"),
        ("- -2", "2"),
        ("-(1 + 1)", "-2"),
        ("0x10 + .5", "16.5"),
        ("YES + YES", "2"),
        ("(1 < 2) + 1", "2"),
        ("!0 == 1", "true"),
        ("!(1 == 2) && (NO || 3 >= 3)", "true"),
        ("1 ~= 1 or not YES", "false"),
        ("(1 == 1) == (2 == 2)", "true"),
        ("1 + (0 ? 10 : 1 ? 20 : 30)", "21"),
        ("\"n=\" + 1 + 2", "n=12"),
        ("1 .. 2", "12"),
        ("format(\"%d%% of %s\", 2.9, \"it\")", "2% of it"),
        ("random(4, 4)", "4"),
    ] {
        let script = format!("{{ YACK(x) = {code} }}\nann: $YACK(x)");
        plays(&script, &format!("> start\nann: {shown}"));
    }
}

#[test]
fn lua_divides_without_rounding() {
    plays("{ YACK(\"x\", 7 / 2) --half\n}\nann: $YACK(\"x\")", "> start\nann: 3.5");
}

#[test]
fn ifs_inside_code_are_native() {
    let transcript = "> start\n! two()\n! after()\nend";
    plays(
        "{ YACK(n) = 2\n if (YACK(n) == 1) one()\n else if (YACK(n) == 2) { two() } else { three() }\n after() }",
        transcript,
    );
    plays(
        "{ if YACK(\"n\") == 1 then one() elseif YACK(\"n\") == 0 then\n two()\n else three() end\n after() }",
        transcript,
    );
}

#[test]
fn conditions_guard_a_whole_block() {
    plays("{ YACK(n)++; ring() } [YACK(n) == 0]", "> start\n! ring()\nend\n> start\nend");
}

#[test]
fn what_the_script_does_not_define_is_the_hosts() {
    plays(
        r#"{ walkTo(ann, Dock.gate); Dock.gate.open = YES; Dock.visitors += 2 }
        ann: "Come in." [Dock?.lit && has("lamp")]"#,
        r#"> start
        ? Dock.gate() = "gate"
        ! walkTo("ann", "gate")
        ! Dock.gate.open(true)
        ? Dock.visitors() = 1
        ! Dock.visitors(3)
        ? Dock.lit() = true
        ? has("lamp") = true
        ann: Come in."#,
    );
}

#[test]
fn a_function_that_acts_is_a_command_wherever_it_is_called() {
    plays(
        r#"{ ring("bell"); waitOn(ring("gong"), ring("horn")); Dock.sound = ring("pipe"); id <- hire(1) }
        ann: $id"#,
        r#"> start
        ! ring("bell") = 1
        ! ring("gong") = 2
        ! ring("horn") = 3
        ! waitOn(2, 3)
        ! ring("pipe") = 4
        ! Dock.sound(4)
        ! hire(1) = "Cy"
        ann: Cy"#,
    );
}

#[test]
fn code_with_no_equivalent_goes_to_the_host_as_text() {
    plays(
        r#"{ wave(); later(@{ YACK(n) = "}" }); bow() }
        { local n = 2
        ring(n) }
        !g.list <- [ 1, 2 ] [once]
        ann: "Odd." [g.list[0] & 1]"#,
        r#"> start
        ! wave()
        ! run_code("later(@{ YACK(n) = \"}\" })")
        ! bow()
        ! run_code("local n = 2\n        ring(n)")
        ! run_code("g.list <- [ 1, 2 ]")
        ? eval_code("g.list[0] & 1") = true
        ann: Odd.
        > get n
        = 0"#,
    );
}

#[test]
fn names_that_chinwag_reserves_or_that_clash_are_changed() {
    plays(
        r#"{ YACK(end) = 1; GLOBAL(end) = 2; YACK(ann) = 3; Dock.end = 4; min(5) }
        ann: $YACK(end) + GLOBAL(end) * YACK(ann)
        set: "I am a keyword." [set]"#,
        "> start player=set
        ! Dock.end(4)
        ! min(5)
        ann: 7
        set: I am a keyword.",
    );
}

#[test]
fn a_files_properties_are_its_variables_declared_or_not() {
    let script = r#"=== init ===
        { YACK("n", 0); setProperty("dock.yack", "fare", 3) }
        -> exit
        === start ===
        { setProperty("dock.yack", "n", 2); YACK("fare")++ }
        ann: "two" [YACK("n") == 2]
        ann: "four" [getProperty("dock.yack", "fare") == 4]
        ann: "met" [getProperty("dock.yack", "met")]
        { setProperty('scripts/dock.yack', 'met', true) }
        ann: "met now" [YACK("met")]"#;
    common::assert_tells(&crate::import(script), &[]);
    assert_has_rows(&wag(script), &["var fare = 3", "var met = false"]);
    plays(script, "> start\nann: two\nann: four\nann: met now\nend\n> get dock.n\n= 2");
}

#[test]
fn properties_reach_other_files_and_things() {
    let dock = r#"{ setProperty("inn.yack", "owed", getProperty("inn.yack", "owed") + 2)
        setProperty("door", "open", true) setProperty("inn", "owed", "no") }"#;
    let inn = r#"=== init ===
        { YACK("owed", 1) }
        -> exit
        === start ===
        bo: "Three." [YACK("owed") == 3]
        bo: "Shut it." [getProperty("door", "open")]
        bo: "Red." [getProperty("door", "paint") == "red"]"#;
    let imported = import_files(&[("dock.yack", dock), ("inn.yack", inn)]);
    common::assert_tells(&imported, &["the name `inn.owed` is taken … `inn_.owed`"]);
    common::assert_plays(
        &common::story(&imported),
        "> start inn\nend\n> start dock\nend\n> set door.paint \"red\"
        > start inn\nbo: Three.\nbo: Shut it.\nbo: Red.\nend\n> get inn.owed\n= 3",
    );
}

#[test]
fn statements_side_by_side_are_each_their_own() {
    for code in [
        "wave() bow(2)",
        "wave(), bow(2)",
        "x <- 2 wave() bow(x)",
        "wave() if true then bow(2) end",
    ] {
        common::assert_tells(&crate::import(&format!("{{ {code} }}")), &[]);
        plays(&format!("{{ {code} }}"), "> start\n! wave()\n! bow(2)\nend");
    }
    plays("{ if (NO) wave(), bow() nod() }", "> start\n! nod()\nend");
    plays("{ YACK(\"n\", 1) YACK(\"n\")++ bow(YACK(\"n\")) }", "> start\n! bow(2)\nend");
    for code in ["x = clone make()", "x = key in keys()"] {
        plays(&format!("{{ {code} }}"), &format!("> start\n! run_code({code:?})\nend"));
    }
}

#[test]
fn a_function_keeps_a_name_that_the_language_or_a_character_has() {
    let script = r#"{ menu(); min(); player.wave(); ann(ann) }
        ann: "Hm." [pick()] [abs()] [player.has("key")] [bo(bo)]
        bo: "Ho.""#;
    common::assert_tells(&crate::import(script), &[]);
    plays(
        script,
        "> start\n! menu()\n! min()\n! player.wave()\n! ann(\"ann\")
        ? pick() = true\n? abs() = true\n? player.has(\"key\") = true\n? bo(\"bo\") = true\nann: Hm.\nbo: Ho.",
    );
}
