use super::{assert_plays, common, import};

#[track_caller]
fn assert_becomes(line: &str, row: &str) {
    let imported = import(line);
    common::story(&imported);
    assert_eq!(imported.sources[0].file.text.lines().last(), Some(row));
}

#[test]
fn markup_nests() {
    assert_becomes(
        "[a]1[b x=\"p q\"]2[/a]3[/] [pause=5/] 4",
        ": <a>1<b x=\"p q\">2</b></a><b x=\"p q\">3</b> <pause 5/>4",
    );
    assert_plays("[nomarkup][b]<i>[/nomarkup] \\[once\\]", ": [b]<i> [once]");
}

#[test]
fn forms_choose_their_words() {
    let body = "<<set $n = 2>>\n[plural value={$n} one=\"an eel\" other=\"% eels\"/], \
                [ordinal value={$n} two=\"%nd\" other=\"%th\"/], [select value={$n} 2=\"pair\"/]";
    assert_plays(body, ": 2 eels, 2nd, pair");
}

#[test]
fn speakers_are_found() {
    let body = "<<set $who = \"Bo\">>\nold tom: A\n{$who}: B\nSir {$who}: C\nNote\\: D\n\
                [character name=\"Ida\"]Ida says [/character]E";
    assert_plays(body, "old tom: A\nBo: B\nSir Bo: C\n: Note: D\nIda: E");
}

#[test]
fn ids_and_hashtags_are_kept() {
    assert_becomes(
        "Hi #line:a-1 #sad #mood:low",
        ": Hi [#sad] [#mood: \"low\"] [#voice: \"a-1\"] [@a_1]",
    );
    assert_becomes("Hi #line:a\nHi #shadow:a", ": Hi [#shadow: \"a\"] [#voice: \"a\"] [@a_shadow]");
}

#[test]
fn what_cannot_be_kept_is_told() {
    let imported = import(
        "[wave size={1}]A[/wave]\n[oops\n<<fade-in 2>>\n<<set $end = 1>>\n<<jump Moon>>\n<<fade-in>>",
    );
    let wanted = [
        "a.yarn:3:1: warning … is left out",
        "a.yarn:4:1: warning … stays text",
        "a.yarn:5:1: warning … fade-in … run_command",
        "a.yarn:6:7: warning … `end_`",
        "a.yarn:7:8: warning … no node `Moon`",
    ];
    common::assert_tells(&imported, &wanted);
    common::story(&imported);
}

#[test]
fn a_command_or_function_keeps_a_name_that_the_language_has() {
    assert_plays(
        "<<player jump>>\n<<text 2>>\n<<if pick() and abs()>>\n<<menu>>\n<<endif>>",
        "! player(\"jump\")\n! text(2)\n? pick() = true\n? abs() = true\n! menu()",
    );
}

#[test]
fn a_number_with_a_point_is_a_float() {
    assert_becomes("<<declare $depth = 0.0>>", "global depth = 0.0");
    assert_becomes("<<declare $depth = 0>>", "global depth = 0");
}

#[test]
fn only_an_empty_tags_header_is_dropped() {
    let imported = import("A\n== Inn; tags: \nB\n== Yard; tags: wet\nC");
    let text = &imported.sources[0].file.text;
    assert!(text.contains("== Inn\n") && text.contains("== Yard [#tags: \"wet\"]\n"), "{text}");
}

#[test]
fn words_that_look_like_a_for_or_a_temp_stay_words() {
    let lines = [
        (r"Give \[for all in need\]", "Give [for all in need]"),
        (r"Give \[for all in {1 + 1}\]", "Give [for all in 2]"),
        (r"Give \[for all in {1 + 1}\] \[sic\] now", "Give [for all in 2] [sic] now"),
        (r"Give \[for all in need\] \[sic\] now", "Give [for all in need] [sic] now"),
    ];
    for (written, shown) in lines {
        assert_plays(written, &format!(": {shown}"));
    }
    assert_plays("temp guard: int = 3", "temp guard: int = 3");
    assert_becomes(r"Give \[for all in need\] \[sic\] now", ": Give [for all in need] [sic] now");
    assert_becomes("Hi #mood:{x}", r#": Hi [#mood: "{x}"]"#);
}

#[test]
fn names_that_sets_and_lists_use_are_kept() {
    for name in ["count", "first", "last", "set", "list", "range", "at", "all", "common"] {
        assert_plays(
            &format!("<<if {name}(1)>>\nYes\n<<endif>>"),
            &format!("? {name}(1) = true\n: Yes"),
        );
    }
    assert_plays(
        "<<set $count = 1>>\n<<set $temp = $count>>\n<<set $list = $temp>>\n{$list}",
        ": 1",
    );
}

#[test]
fn rounding_is_a_function_whose_names_hide_none() {
    assert_becomes("<<set $h = 0.5>>\n{round($h)}", ": {round_even(h)}");
    assert_plays(
        "<<set $x = 2.5>>\n<<set $round_even = 1>>\n{round($x) + $round_even + round_even_2()}",
        "? round_even_2() = 4\n: 7",
    );
}
