use crate::{common, import, import_files, plays, told, wag};

#[test]
fn text_stays_text() {
    for text in ["<b>Olé", "ends in [brackets]", "-> start", "a { alone", "} // #1", "C:\\dock"] {
        plays(&format!("npc {text} §> 1\nyou {text}"), &format!("> start\nnpc: {text}\n* {text}"));
    }
    plays(r#"npc A \"toll\"⏎of$5."#, "> start\nnpc: A \"toll\" of 5.");
}

#[test]
fn the_players_name_and_gender_are_filled_in() {
    plays(
        "npc $fm {Miss $name/mister #1}. §> 1\nyou Quite. §Cond if the_player.gender == FEMALE:",
        r#"> start
        npc: mister #1.
        end
        > set player_gender "female"
        > start
        npc: Miss player.
        * Quite."#,
    );
}

#[test]
fn a_method_picks_its_text_before_the_nodes_code_runs() {
    let rows = r#"Func §def tide (self):⏎  n = dock.tide⏎  if n == 1:⏎    return _("very ")⏎  elif n == 2: return 'not '§
        npc A {tide}low. §Vars dock.tide = 1 §> 1
        npc B {tide}low. §Vars dock.tide = 2 §> 2
        npc C {tide}low."#;
    plays(rows, "> start\nnpc: A low.\nnpc: B very low.\nnpc: C not low.");
    assert!(wag(rows).contains("\nphrase very: very\n") && told(&import(rows)).is_empty());
}

#[test]
fn each_variable_lasts_as_long_as_its_owner() {
    let rows = "Ctor §self.n += 1⏎the_npc.n += 1⏎the_player.n += 1⏎dock.n += 1§
        npc Hm. §> 1 2 3 4 5
        you talk §Cond if self.n == 1:
        you npc §Cond if the_npc.get_val (\"n\") == 1:
        you player §Cond if the_player.n == 1:
        you quest §Cond if dock.n == 1:
        you Tam twice §Cond if Old Tam.n == 2:";
    plays(
        &rows.replace("Old Tam", "Tam"),
        "> start npc=Tam player=Ann
        Tam: Hm.
        * talk | npc | player | quest
        > 0
        end
        > start npc=Gudrun player=Ann
        Gudrun: Hm.
        * talk | npc
        > 0
        end
        > start npc=Tam player=Bo
        Tam: Hm.
        * talk | player | Tam twice",
    );
    assert!(wag(rows).contains(" of \"Old Tam\" == 2]"));
}

#[test]
fn files_share_their_globals_whatever_else_has_those_names() {
    let imported = import_files(&[
        ("a.adlg", "npc A. §Vars self.met = 5⏎the_npc.end = 1⏎dock.then = 1"),
        ("b.adlg", "npc B. §Cond if the_npc.end + dock.then == 2 and the_npc.met == 0:"),
    ]);
    let transcript = "> start b\nend\n> start a\nnpc: A.\nend\n> start b\nnpc: B.";
    common::assert_plays(&common::story(&imported), transcript);
}

#[test]
fn a_bare_name_is_replaced_by_its_value_only_where_that_is_exact() {
    let script = wag("npc Hm. §Vars bits = dock.seen_⏎bits = bits | 2⏎dock.seen_ = bits");
    assert!(script.contains("\nset dock.seen_ = bit_or(dock.seen_, 2)\n"), "{script}");
    plays(
        "npc Hm. §Vars dock.a = 3⏎old = dock.a⏎dock.a = dock.b⏎dock.b = old §> 1
        npc Swapped. §Cond if dock.a == 0 and dock.b == 3:",
        "> start\nnpc: Hm.\nnpc: Swapped.",
    );
}

#[test]
fn engine_calls_are_commands() {
    plays(
        "npc Go. §Vars the_npc.set_dialogue ('later')⏎if 1:⏎⏎  if 2 > 1: Old Tam.walk (1, -2)",
        r#"> start npc=Gudrun
        Gudrun: Go.
        ! set_dialogue("Gudrun", "later")
        ! walk("Old Tam", 1, -2)
        end"#,
    );
}

#[test]
fn an_engine_call_keeps_a_name_that_the_language_has() {
    plays(
        "npc Go. §Vars the_npc.call (1)⏎the_npc.speaker ()",
        "> start npc=Gudrun\nGudrun: Go.\n! call(\"Gudrun\", 1)\n! speaker(\"Gudrun\")\nend",
    );
}

#[test]
fn other_python_goes_to_the_host_whole_with_a_warning() {
    let rows = "Inc §import tides§
        Dtor §dock.left = 1⏎tides.turn ()§
        Func §def hour (self): return str (3)§
        npc It is {hour}. §Cond if tides.high == 1:";
    plays(
        rows,
        r#"> start
        ? python_test("tides.high == 1") = true
        ? python_text("def hour (self): return str (3)") = "3"
        npc: It is 3.
        ! python("dock.left = 1\ntides.turn ()")
        end"#,
    );
    let told = told(&import(rows));
    assert!(
        told.len() == 3 && told[2].starts_with("ferry.adlg:2:6: warning: this Python"),
        "{told:#?}"
    );
    assert!(!wag(rows).contains("global"));
}

#[test]
fn code_too_large_for_an_expression_still_imports() {
    let sum = |terms: usize| vec!["1"; terms].join("+");
    let nested = |depth: usize| format!("{}1{}", "(".repeat(depth), ")".repeat(depth));
    let doubled = format!("a = dock.n⏎{}dock.n = a", "a = a + a⏎".repeat(60));
    let values = [sum(98), sum(100_000), nested(97), nested(100_000), "-".repeat(190) + "1"];
    for code in values.map(|value| format!("dock.n = {value}")).into_iter().chain([doubled]) {
        assert!(wag(&format!("npc Hm. §Vars {code}")).len() < 2 * code.len() + 1000);
    }
}
