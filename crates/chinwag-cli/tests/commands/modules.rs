//! `flatten` and `tree`.

use serde_json::json;

use crate::Folder;

fn town() -> Folder {
    Folder::with(&[
        (
            "town/inn.wag",
            "use topic(teller = Ann, price = 1.5, word = \"ale\") as gossip\n    reword @mine: Cursed.\n-> gossip\n",
        ),
        (
            "town/topic.wag",
            "param teller: speaker\nparam price = 0.0\nparam word = \"\"\nteller: Flooded. [@mine]\n",
        ),
        ("dry/weather.wag", "patch topic\n    remove @gone\n    before @mine\n        : Dust.\n"),
    ])
}

#[test]
fn a_flattened_module_plays_alone() {
    let folder = town();
    folder.write("alone.wag", folder.run(0, "flatten town inn").out);
    assert_eq!(folder.opening("alone.wag"), "Cursed.");
    let modded = folder.run(0, "flatten town inn --mod dry --ids").out;
    assert!(
        modded.contains("// added by dry/weather.wag:3\n") && modded.contains("// gossip@mine\n")
    );
    folder.write("alone.wag", modded);
    assert_eq!(folder.opening("alone.wag"), "Dust.");
}

#[test]
fn flatten_needs_scripts_and_a_module_that_exists() {
    let folder = town();
    folder.run(1, "flatten town in").tells(&["no module or use named `in`"]);
    folder.run(0, "fmt town");
    folder.run(0, "build town -o town.wagc");
    let ran = folder.run(1, "flatten town.wagc inn");
    assert_eq!(ran.tells(&["needs the script of `inn`"]).out, "");
}

#[test]
fn tree_is_the_same_for_scripts_and_compiled_files() {
    let folder = town();
    folder.run(0, "fmt town");
    folder.run(0, "build town -o town.wagc");
    let expected = "\
inn
    use topic(teller = Ann, price = 1.5, word = \"ale\") as gossip  inn.wag:1
        reword @mine  inn.wag:2
dry:weather
    patch topic  dry/weather.wag:1
        remove @gone  dry/weather.wag:2  (skipped)
        before @mine  dry/weather.wag:3
";
    for game in ["town", "town.wagc"] {
        assert_eq!(folder.run(0, &format!("tree {game} --mod dry")).out, expected);
    }
    let listed = folder.run(0, "tree town.wagc --json").json_lines().remove(0);
    let reword = json!({"action": "reword", "target": "@mine", "file": "inn.wag", "line": 2, "skipped": null});
    let gossip = json!({
        "module": "topic", "alias": "gossip", "file": "inn.wag", "line": 1, "overrides": [reword],
        "params": {"teller": "Ann", "price": "1.5", "word": "\"ale\""},
    });
    assert_eq!(listed["modules"][0], json!({"name": "inn", "uses": [gossip], "patches": []}));
}

#[test]
fn tree_shows_each_use_once_however_they_fan_out() {
    let folder = Folder::with(&[("level14.wag", ": Deep.\n")]);
    for level in 0..14 {
        let uses = format!("use level{0} as left\nuse level{0} as right\n", level + 1);
        folder.write(&format!("level{level}.wag"), uses);
    }
    let out = folder.run(0, "tree").out;
    assert_eq!(out.lines().filter(|row| row.trim_start().starts_with("use ")).count(), 28);
}
