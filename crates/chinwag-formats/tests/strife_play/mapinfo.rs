//! The scripts that MAPINFO gives to the maps.

use super::containers::{pk3, wad};
use super::*;

/// A script in which each of the actors says its name.
fn script(name: &str, rest: &str, actors: &[&str]) -> Input {
    let talk = |actor| {
        format!(
            "conversation {{ actor = \"{actor}\"; page {{ name = \"A\"; dialog = \"{name}\"; }} }}"
        )
    };
    text(name, "ZDoom", &(String::from_iter(actors.iter().map(talk)) + rest))
}

fn mapinfo(keys: &str) -> Input {
    file(
        "MAPINFO.txt",
        format!("map MAP01 \"gameinfo\" {{ sky1 = \"SKY\" }}\nGameInfo\n{{ {keys} }}"),
    )
}

/// What each actor says, whether the mod is a folder or a PK3.
#[track_caller]
fn heard<const N: usize>(files: &[Input], actors: [&str; N]) -> [String; N] {
    let packed = pk3(&Vec::from_iter(files.iter().map(|it| (&*it.path, &*it.bytes))));
    let [folder, packed] = [files, &[file("mod.pk3", packed)]].map(|inputs| {
        let imported = chinwag_formats::import(inputs);
        common::assert_tells(&imported, &[]);
        let mut game = Game::new(&common::story(&imported), 1);
        actors.map(|who| said(game.talk(who)).replace("A: ", "").replace("Person: ", ""))
    });
    assert_eq!(folder, packed);
    folder
}

#[test]
fn added_scripts_load_in_order_ahead_of_a_maps_own() {
    let files = [
        script("a", "", &["Guard", "Cook", "Smith"]),
        script("talk/b.txt", "", &["Cook"]),
        script("DIALOG01", "", &["Smith"]),
        mapinfo("intro { x = 1 } adddialogues = \"A\", // both\n \"Talk/B.txt\""),
    ];
    let actors = ["DIALOG01.Guard", "DIALOG01.Cook", "DIALOG01.Smith", "other_maps.Smith", "Cook"];
    assert_eq!(heard(&files, actors), ["a", "talk/b.txt", "DIALOG01", "a", "talk/b.txt"]);
}

#[test]
fn a_maps_dialogue_lump_stands_alone_and_an_include_brings_no_additions() {
    let own = script("own", "include = \"DIALOG01\";", &["Cook"]);
    let map = wad(&[("MAP05", b""), ("TEXTMAP", b"x"), ("DIALOGUE", &own.bytes), ("ENDMAP", b"")]);
    let files = [
        script("a", "", &["Guard", "Cook"]),
        script("DIALOG01", "", &["Smith"]),
        script("DIALOG02", "include = \"DIALOG01\";", &["Cook"]),
        file("maps/MAP05.wad", map),
        mapinfo("AddDialogues = \"a\""),
    ];
    let actors = ["MAP05.Guard", "MAP05.Smith", "DIALOG02.Cook", "DIALOG02.Guard"];
    assert_eq!(heard(&files, actors), ["", "DIALOG01", "DIALOG02", "a"]);
}

#[test]
fn dialogue_is_for_maps_with_no_script_and_drops_earlier_additions() {
    let files = [
        script("a", "", &["Guard"]),
        script("b", "", &["Cook"]),
        script("c", "", &["Smith", "Baker"]),
        script("DIALOG01", "", &["Rat"]),
        mapinfo("AddDialogues = \"a\" Dialogue = \"c\" AddDialogues = \"b\""),
    ];
    let actors = ["other_maps.Guard", "other_maps.Cook", "other_maps.Smith", "DIALOG01.Smith"];
    assert_eq!(heard(&files, actors), ["", "b", "c", ""]);
}

#[test]
fn script00_overrides_what_is_added_to_a_binary_lump() {
    let files = [
        script("a", "", &["Peasant1", "Peasant2", "Peasant3"]),
        binary("SCRIPT00", &conversation(7, &[("common", "")])),
        binary("SCRIPT01", &conversation(8, &[("own", "")])),
        mapinfo("AddDialogues = \"a\""),
    ];
    let actors = ["SCRIPT01.Peasant1", "SCRIPT01.Peasant2", "SCRIPT01.8", "other_maps.Peasant2"];
    assert_eq!(heard(&files, actors), ["a", "common", "own", "common"]);
}

#[test]
fn zmapinfo_hides_mapinfo_and_includes_are_followed() {
    let inner = "gameinfo { AddDialogues = \"b\", \"DIALOG01\" }";
    let mut files = vec![
        script("a", "", &["Guard"]),
        script("b", "", &["Cook"]),
        script("DIALOG01", "", &["Smith"]),
        mapinfo("AddDialogues = \"a\""),
        file("zmapinfo.txt", "include \"Info/Game.txt\""),
    ];
    let packed = files.iter().map(|it| (&*it.path, &*it.bytes));
    let packed = pk3(&Vec::from_iter(packed.chain([("info/game.txt", inner.as_bytes())])));
    files.push(file("info/game.txt", inner));
    let (given, disk) = (&files[..5], &files[..]);
    for imported in [
        chinwag_formats::import(&[file("mod.pk3", packed)]),
        chinwag_formats::import_from(given, &Options::default(), &disk),
    ] {
        let mut game = Game::new(&common::story(&imported), 1);
        let actors = ["DIALOG01.Guard", "DIALOG01.Cook", "other_maps.Smith"];
        assert_eq!(actors.map(|who| said(game.talk(who))), ["", "A: b", "A: DIALOG01"]);
    }
}

#[test]
fn faults_are_told_at_their_rows() {
    for (mapinfo, told) in [
        (mapinfo("AddDialogues = \"x\""), "MAPINFO.txt:3 … no dialogue called `x` was found"),
        (mapinfo("AddDialogues = \"../x\""), "MAPINFO.txt:3 … leads out of the folder"),
        (mapinfo("AddDialogues = x"), "MAPINFO.txt:3 … needs a name in quotation marks"),
        (file("MAPINFO", "include \"x\""), "MAPINFO:1 … `x` was not found"),
        (file("MAPINFO", "include MAPINFO"), "MAPINFO:1 … it leads back here"),
    ] {
        let imported = chinwag_formats::import(&[script("DIALOG01", "", &["Smith"]), mapinfo]);
        common::assert_tells(&imported, &[told]);
    }
}
