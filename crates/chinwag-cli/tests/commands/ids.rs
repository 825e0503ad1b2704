use serde_json::json;

use crate::Folder;

const SEA: &str = "\
param who: speaker
global n = 1
* Tide? [@ask]
    who: <b>{n, plural, =0 {None} other {# {n}}}</b>! [@tide]
    if n > 1 [@high]
        set n = 2 [@rise]
    else if n < 0 [@low]
        : Mud. [@mud]
";

const INN: &str = "\
use sea(who = Ann) as talk
    reword @ask: Water? [@water]
    remove @mud
    after @tide
        Ann: So. [@so]
== hub
offer talk [@menu]
* Again. -> hub [@again]
end bye [@bye]
";

/// A shipped game, without its source.
fn shipped() -> Folder {
    let folder = Folder::with(&[("g/sea.wag", SEA), ("g/inn.wag", INN)]);
    folder.run(0, "build g -o game.wagc");
    std::fs::remove_dir_all(folder.path("g")).unwrap();
    folder
}

#[test]
fn a_compiled_module_is_listed_as_it_plays() {
    let expected = "\
patch inn
== hub  [hub]
    offer inn.talk.start  [@menu]
    * Again.  [@again]
        -> hub
    end bye  [@bye]

patch inn    // inn.talk is sea
== start  [talk.start]
    * Water?  [talk@ask]
        who: {n, plural, =0 {None} other {# {n}}}!  [talk@tide]
        Ann: So.  [@so]
        if …  [talk@high]
            set n  [talk@rise]
        else if …  [talk@low]
";
    let folder = shipped();
    assert_eq!(folder.run(0, "ids game.wagc inn").out, expected);
    folder.run(1, "ids game.wagc inn.tlak").tells(&["did you mean `inn.talk`?"]);
}

#[test]
fn an_override_reaches_every_name_that_is_listed() {
    let folder = shipped();
    let all = folder.run(0, "ids game.wagc --json").json_lines().remove(0);
    let listings = all["listings"].as_array().unwrap();
    let rows = Vec::from_iter(listings.iter().flat_map(|it| it["rows"].as_array().unwrap()));
    let mud = rows.iter().find(|row| row["text"] == "Mud.").unwrap();
    assert_eq!(json!([mud["patch"], mud["target"], mud["depth"]]), json!(["sea", "@mud", 3]));
    for row in rows {
        let (Some(patch), Some(target)) = (row["patch"].as_str(), row["target"].as_str()) else {
            continue;
        };
        let change = match row["kind"] == "section" {
            true => format!("before {target}\n        : Hm."),
            false => format!("guard {target} [if true]"),
        };
        folder.write("m.wag", format!("patch {patch}\n    {change}\n"));
        let told = folder.run(0, "check m.wag --game game.wagc").told;
        assert!(!told.contains("has no"), "{told}");
    }
}
