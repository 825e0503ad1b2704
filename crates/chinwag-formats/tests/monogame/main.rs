//! MonoGame conversations and NPC lists of our own, imported and played.

#[path = "../common/mod.rs"]
mod common;
#[path = "../common/mutation.rs"]
mod mutation;
mod plays;

use std::time::Duration;

use chinwag_formats::{Imported, Input};
use common::{assert_plays, assert_tells};
use fastrand::Rng;
use serde_json::{Value as Json, json};

const MANUAL: &str = include_str!("../../../../docs/formats/monogame.md");

/// A row is a node, indented under its parent: `id|case|function|text`. A case is `T` or `F`. A
/// function is `?` for pre or `!` for post, its name, and any parameters.
const MILLER: &str = "\
1||?CheckKnownNPC 1|Who goes there?
 2|T||
  4||?QuestAssigned 1|Back so soon?
   7|T||
    11||!IsQuestCompleted 1|The rats are gone.
     2|F||
      9|||I can hear them.
       15|||Farewell.
     12|T||
      11|T|!CompleteQuest 1|Take this flour.
       15|||Farewell.
   8|F||
    13|||Farewell.
 3|F||
  5||!HasQuest|Any work?
   3|T||
    9|T||Clear my loft of rats.
     14|||Not today.
     15||!AssignQuest 1|Gladly.
   3|F||
    10|F||None.
     16|||Farewell.
  16|||Farewell.";

const NPCS: &str = r#"{"$type": "List, mscorlib", "$values": [
    {"Entity": {"$type": "Entity, Game", "ID": 1, "Name": "Miller", "Type": 0, "Portrait": null},
     "EntityType": 1, "Type": 2, "StartLocation": "2, 2"},
    {"Entity": {"ID": 2, "Name": "old guard", "Speed": 1.5, "Bag": [1, 2]}},
    {"Entity": {"ID": 3, "Name": "old guard"}}]}"#;

fn nodes(rows: &[&str]) -> Json {
    let indent = |row: &str| row.len() - row.trim_start().len();
    let Some(top) = rows.first().map(|row| indent(row)) else { return Json::Null };
    let node = |rows: &[&str]| {
        let fields = Vec::from_iter(rows[0].trim_start().splitn(4, '|'));
        let mut function = fields[2].get(1..).into_iter().flat_map(|it| it.split(' '));
        let number = |signs: [char; 2], field: &str| {
            signs.iter().position(|&sign| field.starts_with(sign)).map_or(0, |index| index + 1)
        };
        json!({
            "id": fields[0].parse::<u32>().unwrap(),
            "text": fields[3],
            "nodeFunctionType": number(['?', '!'], fields[2]),
            "functionName": function.next(),
            "functionParams": Some(Vec::from_iter(function)).filter(|all| !all.is_empty()),
            "nodeCaseType": number(['T', 'F'], fields[1]),
            "responses": nodes(&rows[1..]),
        })
    };
    rows.chunk_by(|_, next| indent(next) > top).map(node).collect()
}

fn conversation(outline: &str) -> String {
    format!("{:#}", json!({"id": 1, "nodes": nodes(&Vec::from_iter(outline.lines()))}))
}

fn import_files(files: &[(&str, &str)]) -> Imported {
    let input = |&(path, text): &(&str, &str)| Input { path: path.into(), bytes: text.into() };
    chinwag_formats::import(&files.iter().map(input).collect::<Vec<_>>())
}

fn import(json: &str) -> Imported {
    import_files(&[("1.json", json)])
}

#[track_caller]
fn assert_plays_seven_ways(outline: &str, rewards_last: bool) {
    let words = "Who goes there?|Back so soon?|Clear my loft of rats.|None.|I can hear them.|\
        Take this flour.|Any work?|Not today.|Gladly.|The rats are gone.|Farewell.";
    let words = Vec::from_iter(words.split('|')).try_into().unwrap();
    let imported = import(&conversation(outline));
    assert_tells(&imported, &[]);
    // In one world, since a conversation can be played again.
    assert_plays(&common::story(&imported), &plays::transcripts(words, rewards_last).concat());
}

#[test]
fn the_books_shape_plays_its_seven_ways() {
    assert_plays_seven_ways(MILLER, false);
}

#[test]
fn a_reward_may_follow_the_farewell() {
    let old = "!CompleteQuest 1|Take this flour.\n       15|||";
    let new = "|Take this flour.\n       15||!CompleteQuest 1|";
    assert_plays_seven_ways(&MILLER.replace(old, new), true);
}

#[test]
fn wrappers_may_spell_their_case_or_be_left_out() {
    let spelled = MILLER.replace("|T||\n", "|T||true\n").replace("|F||\n", "|F||false\n");
    let bare = spelled.replace("   3|T||true\n ", "").replace("   3|F||false\n ", "");
    assert_plays_seven_ways(&bare, false);
}

#[test]
fn true_and_false_with_no_case_are_words() {
    let quiz = "1||!Ask|Owls are mammals.\n 2|||True\n 3|||false";
    let imported = import(&conversation(quiz));
    assert_tells(&imported, &[]);
    let wanted = "> start\nnpc: Owls are mammals.\n! Ask()\n* True | false\n> 1\nend";
    assert_plays(&common::story(&imported), wanted);
}

#[test]
fn an_arrow_before_a_last_direction_mark_stays_text() {
    let talk = conversation("1|||Go -> aa b\u{200e}\n 2|||Fine.");
    let imported = import_files(&[("1.json", &talk), ("aa_b.json", &conversation("1|||Here."))]);
    common::story(&imported);
    assert!(imported.sources[0].file.text.contains("Go \\-> aa b"));
}

#[test]
fn a_list_of_npcs_may_have_the_number_of_a_conversation() {
    let talk = conversation("1|||Hello.");
    let imported = import_files(&[("NPCs/1.json", NPCS), ("Conversations/1.json", &talk)]);
    assert_tells(&imported, &[]);
    assert_eq!(Vec::from_iter(imported.sources.iter().map(|it| &*it.module)), ["npcs_1", "1"]);
}

#[test]
fn the_manuals_example_imports_as_shown() {
    let imported = import(&common::fenced(MANUAL, "json"));
    assert_tells(&imported, &[]);
    assert_eq!(imported.sources[0].file.text, common::fenced(MANUAL, "wag"));
}

#[test]
fn a_placeholder_is_asked_of_the_host_and_other_brackets_are_text() {
    let story = common::story(&import(&conversation("1|||<b>{Go}</b> <Quest.Goal> < 3 [now]")));
    assert_plays(
        &story,
        "> start\n? Quest.Goal() = \"<i>\"\nnpc: <b>{Go}</b> <i> < 3 [now]\n* Leave conversation.",
    );
}

#[test]
fn a_function_has_one_declaration_in_all_files() {
    let first = conversation("1||?Roll|Hm.\n 2|T||Won.\n 3|F||Lost.");
    let second = conversation("1|||Dice?\n 2||!Roll 2 d6|Yes.");
    let story = common::story(&import_files(&[("a.json", &first), ("b.json", &second)]));
    assert_plays(
        &story,
        "> start a\n! Roll() = true\nnpc: Hm.\n* Won.
        > start b\nnpc: Dice?\n* Yes.\n> 0\n! Roll(\"2\", \"d6\") = false\nend",
    );
}

#[test]
fn a_node_with_no_responses_offers_to_leave_and_a_last_choice_does_not() {
    for (outline, way) in [
        ("1|||Hi.", "npc: Hi."),
        ("1||!Wave|Hi.", "npc: Hi.\n! Wave()"),
        ("1||?Known|Hi.", "? Known() = true\nnpc: Hi."),
        ("1||?Known|Hi.\n 2|T||\n 3|F||", "? Known() = true\nnpc: Hi."),
        ("1||?Known|Hi.\n 2|T||\n 3|F||", "? Known() = false\nnpc: Hi."),
        ("1|||Hi.\n 2|||Yes?\n  3|||No.\n 4|||Bye.", "npc: Hi.\n* Yes? | Bye.\n> 0\nnpc: No."),
        ("1|||Hi.\n 2||!Ask|Yes?\n  3|T||No.", "npc: Hi.\n* Yes?\n> 0\n! Ask() = true\nnpc: No."),
    ] {
        let story = common::story(&import(&conversation(outline)));
        assert_plays(&story, &format!("> start\n{way}\n* Leave conversation.\n> 0\nend"));
    }
    let story = common::story(&import(&conversation("1|||Hi.\n 2||!Ask|Yes?\n  3|T||No.")));
    assert_plays(&story, "> start\nnpc: Hi.\n* Yes?\n> 0\n! Ask() = false\nend");
}

#[test]
fn a_function_reaches_the_game_under_its_own_name() {
    let queries = ["end", "set", "menu", "player", "npc", "Quests.call"].map(|name| (name, '?'));
    let others = ["if", "not", "do", "true", "speaker", "random", "seen"].map(|name| (name, '!'));
    for (name, sign) in queries.into_iter().chain(others) {
        let pre = import(&conversation(&format!("1||?{name} 4|Hm.\n 2|T||Won.\n 3|F||Lost.")));
        assert_tells(&pre, &[]);
        let way = format!("> start\n{sign} {name}(\"4\") = true\nnpc: Hm.\n* Won.");
        assert_plays(&common::formatted_story(&pre), &way);
        let post = import(&conversation(&format!("1|||Hm.\n 2||!{name}|Bye.")));
        let way = format!("> start\nnpc: Hm.\n* Bye.\n> 0\n! {name}()\nend");
        assert_plays(&common::formatted_story(&post), &way);
    }
    let odd = import(&conversation("1||!give-up|Hm."));
    assert_tells(
        &odd,
        &["warning: a function cannot be named `give-up`, so the game gets `give_up`"],
    );
}

#[test]
fn a_file_imports_the_same_however_it_was_saved() {
    let clean = conversation(MILLER);
    let utf16 = "\u{feff}".encode_utf16().chain(clean.encode_utf16()).flat_map(u16::to_le_bytes);
    let variants = [
        format!("\u{feff}{}", clean.replace('\n', "\r\n")),
        clean.replace('\n', "").replace("Type\": 2", "Type\": 2.0"),
        clean.replace("\"node", "\"Node").replace("\"text", "\"TEXT").replace("\"id", "\"ID"),
        clean.replace("FunctionType\": 1", "FunctionType\": \"PreFunction\"").replace("\"1\"", "1"),
        clean.replace("\"Gladly.\"", "'Gladly.' /* keen */").replace("\n  ]", ",\n  ]"),
    ];
    for bytes in variants.map(String::into_bytes).into_iter().chain([utf16.collect()]) {
        let imported = chinwag_formats::import(&[Input { path: "1.JSON".into(), bytes }]);
        assert_tells(&imported, &[]);
        assert_eq!(imported.sources[0].file.text, import(&clean).sources[0].file.text);
    }
}

#[test]
fn what_never_plays_is_kept_with_a_warning() {
    let imported = import(
        r#"{"nodes": [{"text": "Hi.", "nodeFunctionType": 1, "functionName": "Known", "responses": [
            {"text": "Me again.", "nodeCaseType": 1, "respones": null, "responses": [
                {"text": "So it is.", "functionName": "Wave"},
                {"text": "Spare line."}]},
            {"text": "Stray."}]}]}"#,
    );
    assert_tells(
        &imported,
        &[
            "1.json:1:21: warning: … no response for false",
            "1.json:2:54: warning: … did you mean `responses`?",
            "1.json:3:55: warning: this is never called",
            "1.json:4:26: warning: this never plays … `spare_line`",
            "1.json:5:22: warning: this never plays … `stray`",
        ],
    );
    assert_plays(
        &common::story(&imported),
        "> start\n? Known() = false\nnpc: Hi.\n* Leave conversation.\n> 0\nend
        > start\n? Known() = true\nnpc: Hi.\n* Me again.\n> 0\nnpc: So it is.\n* Leave conversation.
        > start 1.spare_line\nnpc: Spare line.",
    );
}

#[test]
fn what_cannot_be_read_is_refused_at_its_place() {
    let deep = "{\"nodes\": [".to_owned() + &"{\"responses\": [".repeat(100_000);
    for (json, message) in [
        ("", "1.json:1:1: error: this file is empty"),
        ("{\"nodes\": [\n{\"id\": 1 \"text\": \"\"}]}", "1.json:2: … cannot be read … comma"),
        ("{\"ID\": 1, \"steps\": []}", "1.json:1:1: error: … neither a MonoGame conversation nor"),
        ("{\"nodes\": []}", "has no nodes"),
        ("{\"nodes\": [3]}", "1.json:1:12: error: a node is needed"),
        ("{\"nodes\": [{\"responses\": {}}]}", "1.json:1:26: error: `responses` must be a list"),
        ("{\"nodes\": [{\"nodeCaseType\": \"yes\"}]}", "error: `nodeCaseType` must be 0, 1 or 2"),
        (&deep, "error: … nesting depth"),
    ] {
        assert_tells(&import(json), &[message]);
    }
}

#[test]
fn the_deepest_conversation_plays_to_its_end() {
    let json = r#"{"text": "On.", "responses": ["#.repeat(250) + &"]}".repeat(250);
    let story = common::story(&import(&format!("{{\"nodes\": [{json}]}}")));
    assert_eq!(common::random_play(&story, "1", 0).len(), 251);
}

#[test]
fn the_npc_list_gives_characters_and_their_data() {
    let imported = import_files(&[("npcs.json", NPCS), ("1.json", &conversation("1|||Hi."))]);
    assert_eq!(
        imported.sources[0].file.text,
        r#"character Miller [#TypeName: "Entity, Game"] [#ID: 1] [#Type: 0] [#EntityType: 1] [#ObjectType: 2] [#StartLocation: "2, 2"]
character "old guard" [#ID: 2] [#Speed: 1.5] [#Bag: "[1, 2]"]
character "old guard_2" "old guard" [#ID: 3]
"#
    );
    assert_plays(&common::story(&imported), "> start 1 npc=Miller\nMiller: Hi.");
}

fn random_nodes(dice: &mut Rng, levels: usize) -> Json {
    let word = mutation::awkward;
    let node = |dice: &mut Rng| {
        json!({
            "id": dice.i8(-1..3),
            "text": if dice.u8(..3) == 0 { String::new() } else { word(dice) + &word(dice) },
            "nodeFunctionType": dice.u8(..4),
            "functionName": word(dice),
            "functionParams": Vec::from_iter((0..dice.u8(..3)).map(|_| word(dice))),
            "nodeCaseType": dice.u8(..3),
            "responses": random_nodes(dice, levels - 1),
        })
    };
    (0..dice.usize(..=levels.min(3))).map(|_| node(dice)).collect()
}

fn random_file(dice: &mut Rng) -> Vec<u8> {
    let word = mutation::awkward;
    let npc = |dice: &mut Rng| {
        let entity =
            json!({"Name": word(dice), word(dice): word(dice), word(dice): dice.f64() * 1e30});
        json!({"Entity": entity, word(dice): [dice.i64(..)], word(dice): dice.i64(..)})
    };
    let json = match dice.u8(..8) {
        0 => conversation(MILLER),
        1 => NPCS.to_owned(),
        2 => json!([npc(dice), npc(dice), npc(dice)]).to_string(),
        _ => json!({"nodes": random_nodes(dice, 4)}).to_string(),
    };
    let mut bytes = json.into_bytes();
    (0..dice.usize(..3)).for_each(|_| mutation::damage(&mut bytes, dice));
    bytes
}

#[test]
fn any_file_plays_or_is_refused() {
    mutation::run("1.json", 500, Duration::ZERO, random_file);
}

#[test]
#[ignore = "takes ten minutes"]
fn fuzz() {
    mutation::run("1.json", 0, Duration::from_secs(600), random_file);
}
