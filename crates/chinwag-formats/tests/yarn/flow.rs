use std::collections::BTreeSet;

use chinwag_formats::{Options, Saliency};

use super::{assert_plays, common, import, input};

#[test]
fn a_jump_forgets_every_detour() {
    let body =
        "<<detour Inn>>\nBack.\n<<detour Cellar>>\nNever.\n== Cellar\n<<jump Inn>>\n== Inn\nAle.";
    assert_plays(body, ": Ale.\n: Back.\n: Ale.\nend");
}

#[test]
fn jumps_out_of_detours_do_not_pile_up() {
    let body = "<<detour Lap>>\nNever.\n== Lap\n<<set $laps += 1>>\n<<if $laps < 3000>>\n<<jump Lap>>\n<<endif>>\n{$laps}";
    assert_plays(body, ": 3000\nend");
}

#[test]
fn a_visit_counts_once_the_node_is_left() {
    let body = "<<declare $knows = visited(\"Start\")>>\n{$knows}\n<<detour Ask>>\n<<jump Ask>>\n\
                == Ask\n{visited_count(\"Start\")} {visited_count(\"Ask\")} {$knows}";
    assert_plays(body, ": False\n: 0 0 False\n: 1 1 True\nend");
}

#[test]
fn a_variable_can_name_a_node() {
    let body = "<<set $to = \"Inn\">>\n<<detour {$to}>>\n<<set $to = \"Moon\">>\n<<jump {$to}>>\n== Inn\nAle.";
    assert_plays(body, ": Ale.\nend unknown_node");
}

#[test]
fn a_menu_with_nothing_to_pick_is_still_shown() {
    let body = "-> Knock <<once>>\n    <<jump Start>>\n-> Ring <<if false>>\n\n-> Leave";
    assert_plays(body, "* Knock | (Ring)\n> 0\n* (Knock) | (Ring) | …\n> 2\n* Leave");
}

#[test]
fn groups_try_the_most_particular_member_first() {
    let body = "=> Any\n=> Rare <<once if true>>\n<<detour Chat>>\n\
                == Chat; when: always\nHm.\n== Chat; when: 1 < 2\nWell.";
    assert_plays(body, ": Rare\n: Well.\nend\n> start\n: Any\n: Hm.\nend");
}

#[test]
fn chance_breaks_the_ties_in_a_group() {
    let lines = "=> A\n=> B\n=> Rare <<if true>>";
    let nodes = "<<jump G>>\n== G; when: always\nA\n== G; when: always\nB\n== G; when: true\nRare";
    for body in [lines, nodes] {
        let story = common::formatted_story(&import(body));
        let play = |seed| common::random_talks(&story, "", seed, 6).concat().replace("end", "");
        let rounds = [": Rare: A: B", ": Rare: B: A"];
        let wanted = rounds.iter().flat_map(|one| rounds.map(|other| format!("{one}{other}")));
        assert_eq!(BTreeSet::from_iter((0..40).map(play)), wanted.collect());
    }
}

#[test]
fn a_member_that_comes_late_catches_up() {
    let script = "title: Start\n---\n=> A\n=> B\n=> Late <<if visited_count(\"Start\") > 3>>\n===";
    let options = Options { yarn_saliency: Saliency::LeastRecent, ..Options::default() };
    let imported = chinwag_formats::import_from(&[input("a.yarn", script)], &options, &&[][..]);
    let played = common::random_talks(&common::formatted_story(&imported), "", 0, 9);
    assert_eq!(played.concat().replace("end: ", " "), ": A B A B Late Late Late A Bend");
}

#[test]
fn once_and_empty_branches() {
    let body =
        "<<once>>\n<<else>>\nAgain.\n<<endonce>>\n<<if false>>\n<<else>>\nAlways.\n<<endif>>";
    assert_plays(body, ": Always.\nend\n> start\n: Again.\n: Always.\nend");
}

#[test]
fn a_block_that_plays_once_is_written_as_a_person_would() {
    for (body, script, first, later) in [
        ("A: Hi.\n<<bow>>", "A: Hi. [once] [was @kd7l7hzl]\n    do bow()\n", "A: Hi.\n! bow()", ""),
        ("// Low.\n<<bow>>", "// Low.\ndo bow() [once] [was @kd7l7hzl]\n", "! bow()", ""),
        (
            "A: Hi.\nA: Sit.\n<<else>>\nA: You again.",
            "pick first\n    A: Hi. [once] [was @kd7l7hzl]\n        A: Sit.\n    A: You again.\n",
            "A: Hi.\nA: Sit.",
            "A: You again.\n",
        ),
        (
            "<<bow>>\nA: Hi.\n<<else>>\n<<nod>>",
            "if not seen(@kd7l7hzl) [@kd7l7hzl]\n    do bow()\n    A: Hi.\nelse\n",
            "! bow()\nA: Hi.",
            "! nod()\n",
        ),
        ("A: No. <<if false>>\nA: Hi.", "if not seen(", "A: Hi.", ""),
    ] {
        let body = format!("<<once>>\n{body}\n<<endonce>>");
        let written = &import(&body).sources[0].file.text;
        assert!(written.contains(script), "{written}");
        assert_plays(&body, &format!("{first}\nend\n> start\n{later}end\n> start\n{later}end"));
    }
}

#[test]
fn positions_go_in_the_layout() {
    let imported =
        import("A\n== Old.Mill; position: -10, 20.5; colorID: 0\nB\n== Inn; position: bar\nC");
    let text = &imported.sources[0].file.text;
    assert!(text.contains("== Old_Mill\n") && text.contains("[#position: \"bar\"]"), "{text}");
    assert_eq!(
        imported.files[0],
        ("a.layout".into(), "chinwag layout 1\nOld_Mill -20 41\n".into())
    );
}

#[test]
fn positions_that_are_all_alike_make_no_layout() {
    let imported = import("A\n== Inn; position: 0,0\nB\n== Mill; position: 0,0\nC");
    assert!(imported.files.iter().all(|it| it.0 != "a.layout"));
}

#[test]
fn numbers_and_logic_follow_yarn() {
    let body = "<<set $a = 7>>\n<<set $b = $a>>\n<<set $a /= 2>>\n\
                {$a} {$b / 2} {6.9 % 4} {true or false and false} {true xor true} {inc(1.5)} \
                {decimal(2.25)} {round_places(1.256, 2)} {dice(1)} {number(\"4\")} {bool(\"True\")}";
    assert_plays(body, ": 3.5 3.5 3 False False 2 0.25 1.26 1 4 True");
}

#[test]
fn the_game_gets_arguments_and_raw_values() {
    let body = "<<enum Tide>>\n<<case Low = \"ebb\">>\n<<case High = \"flood\">>\n<<endenum>>\n\
                <<set $tide = .High>>\n<<show {$tide} \"two words\" \"3\" 007 2 true a{1}>>\n\
                <<if is_safe($tide)>>\nGo.\n<<endif>>";
    let transcript = "! show(\"flood\", \"two words\", \"3\", \"007\", 2, true, \"a1\")\n\
                      ? is_safe(\"flood\") = true\n: Go.";
    assert_plays(body, transcript);
}

#[test]
fn a_closing_quote_ends_an_argument() {
    assert_plays(r#"<<show "a b",c"d e""">>"#, r#"! show("a b", ",cd e", "")"#);
    let whole = import(r#"<<show-all("a \"b\"",2)>>"#);
    let row = r#"do run_command("show-all(\"a \\\"b\\\"\",2)")"#;
    assert_eq!(whole.sources[0].file.text.lines().last(), Some(row));
}

#[test]
fn halves_go_to_the_even_number() {
    let body = "<<set $h = 0.5>>\n{round(2.5)} {round($h)} {round($h + 1)} {round($h - 3)} \
                {round($h + 0.1)} {($h + 2) % 5} {round_places($h / 4, 2)}";
    assert_plays(body, ": 2 0 2 -2 1 2 0.12");
}

#[test]
fn no_function_of_the_game_has_a_part_in_rounding() {
    for name in ["abs", "clamp", "sqrt", "pow", "any"] {
        let body = format!(
            "<<set $h = 2.5>>\n{{round($h)}} {{$h % 3}} {{round($h + 1)}}\n{{{name}(3) + 1}}"
        );
        assert_plays(&body, &format!(": 2 2 4\n? {name}(3) = 7\n: 8"));
    }
}

#[test]
fn chance_is_rolled_once_for_each_use() {
    let declared = "<<declare $half = dice(2) - 0.5>>\n<<declare $r = $half>>\n";
    let story =
        common::story(&import(&format!("{declared}{{round($r)}}\n{{round(dice(2) - 0.5)}}")));
    let rows = (0..40).flat_map(|seed| common::random_play(&story, "", seed));
    let rows = std::collections::BTreeSet::from_iter(rows);
    assert_eq!(Vec::from_iter(rows), [": 0", ": 2", "end"]);

    let others = "<<declare $t = string($r > 1)>>\n{random_range_float($r, 2)} {bool($t)}";
    common::assert_tells(
        &import(&format!("{declared}{others}")),
        &[
            "`random_range_float`, so the game must answer",
            "`bool`, so the game must answer",
            "`bool_`",
        ],
    );
}

#[test]
fn a_remainder_rounds_both_sides() {
    assert_plays("<<set $a = 7.9>>\n<<set $a %= 2.9>>\n{$a} {-4.6 % 3} {dice(0.9)}", ": 2 -2 1");
}
