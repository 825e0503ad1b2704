use std::collections::BTreeSet;

use crate::{assert_has_rows, common, import, plays, wag};

#[test]
fn text_stays_text() {
    let texts = [
        "<b>not bold",
        "{not code}",
        "ends in [brackets]",
        "[if not a condition] really",
        "-> start",
        "a C:\\path and 100%",
        "$5, (please)",
        "שלום 🙂",
    ];
    for text in texts {
        let script = format!("ann: \"{text}\"\n1 \"{text}\" -> exit");
        plays(&script, &format!("> start player=Bo\nann: {text}\n* {text}\n> 0\nBo: {text}"));
    }
    plays(r#"ann: "Say \"ah\" \\ now""#, "> start\nann: Say \"ah\" \\ now");
}

#[test]
fn player_and_other_are_whoever_the_host_names() {
    plays(
        "player: \"Hi.\"\nother: \"Ho.\"\n{ face(player, other) }\nann: \"Me!\" [ann]\nann: \"Not me.\" [!ann]",
        "> start player=ann npc=Cy\nann: Hi.\nCy: Ho.\n! face(\"ann\", \"Cy\")\nann: Me!\nend",
    );
}

#[test]
fn a_say_number_is_the_voice_key_and_an_id_if_it_is_unique() {
    let script = r#"ann: SAY(1234567890123456789012345,"Long.")
        ann: SAY(7,"Twice.")
        ann: SAY(7,"Again.")
        ann: SAY(0,"None yet.")
        { showSign(SAY(8,"Closed")) }"#;
    assert_has_rows(
        &wag(script),
        &[
            r#"ann: Long. [#voice: "1234567890123456789012345"] [@1234567890123456789012345]"#,
            r#"ann: Twice. [#voice: "7"]"#,
            r#"ann: Again. [#voice: "7"]"#,
            "ann: None yet.",
            "phrase say_8: Closed",
        ],
    );
    plays("{ showSign(SAY(8,\"Closed\")) }", "> start\n! showSign(\"Closed\")");
}

#[test]
fn computed_speech_becomes_ordinary_lines() {
    let script = r#"{ _ <- format(boats() == 1 ? SAY(1,"One boat.") : TR(SAY(2,"^%d boats.")), boats()) }
        ann: $_
        { sayLine(ann, SAY(3,"All aboard.")) }"#;
    assert_has_rows(
        &wag(script),
        &[r#"ann: {boats()} boats. [#voice: "2"] [@2]"#, r#"ann: All aboard. [#voice: "3"] [@3]"#],
    );
    plays(script, "> start\n? boats() = 1\nann: One boat.\nann: All aboard.");
}

#[test]
fn a_scratch_variable_that_is_read_again_stays_a_variable() {
    plays("{ _ <- \"Ahoy\" }\nann: $_\nbo: $_", "> start\nann: Ahoy\nbo: Ahoy");
}

#[test]
fn one_of_several_random_lines_is_said() {
    for script in [
        "ann: \"a\" [random]\nann: \"b\" [random]\nann: $randomfrom(\"c\", \"d\")",
        "ann: $randomfrom(\"a\", \"b\")\n{ _ <- randomfrom(\"c\", \"d\") }\nann: $_",
    ] {
        let story = common::story(&import(script));
        let play = |seed| common::random_play(&story, "dock", seed).concat().replace("ann: ", "");
        let plays: BTreeSet<_> = (0..60).map(play).collect();
        assert_eq!(Vec::from_iter(plays), ["acend", "adend", "bcend", "bdend"]);
    }
}

#[test]
fn thimbleweeds_marks_become_data_and_notes() {
    let script = r#":start
        ann: "(sadly) {sigh}Oh well."
        ann: "^{notalk}Zzz"
        ann: "^{wave}"
        ann: "@20001"
        1 $g.topic -> exit"#;
    assert_has_rows(
        &wag(script),
        &[
            "/// sadly",
            r#"ann: Oh well. [#animation: "sigh"]"#,
            "ann: Zzz [#untranslated] [#notalk]",
            r#"do animate(ann, "wave")"#,
            r#"ann: @20001 [#voice: "20001"] [@20001]"#,
            "* {g.topic}",
        ],
    );
}

#[test]
fn notalk_and_empty_braces_are_no_animation() {
    let script = ":start\nann: \"{notalk}\"\nann: \"^(aside){notalk} \" [once]\nann: \"{}\"
        !sayLine(ann, \"{notalk}\")\nann: \"Done.\"";
    crate::plays(script, "> start\nann: Done.\nend");
}
