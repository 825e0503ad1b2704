use serde_json::{Value as Json, json};

use crate::Folder;

const TOPIC: &str = "param who: speaker\nglobal n = 1\nphrase bye: so long\n\
    who: Good <i>day</i> – {bye}. [@hi]\n\
    * Pay {n, plural, one {a coin} other {# coins}}. [say] [@pay]\n";
const TOWN: &str = "global wet = false\nuse topic(who = Ann) as ann\nuse topic(who = Bob) as bob\n\
    use topic(who = Cy) as cy\n    reword @hi: What? [@what]\n\
    Ann: It is {wet, select, true {very wet} other {dry}}. [@sky]\n";
const DE: &str = "msgctxt \"town@what\"\nmsgid \"What?\"\nmsgstr \"Was ist?\"\n\n\
    msgctxt \"topic@:bye\"\nmsgid \"bye\"\nmsgstr \"tschüs\"\n";
const ZH: &str = "msgctxt \"town@what\"\nmsgid \"What?\"\nmsgstr \"我们喜欢音乐。\"\n";

fn game() -> Folder {
    Folder::with(&[
        ("g/topic.wag", TOPIC),
        ("g/town.wag", TOWN),
        ("g/locales/de.po", DE),
        ("g/locales/de-AT.po", "msgctxt \"character:Ann\"\nmsgid \"Ann\"\nmsgstr \"Anni\"\n"),
        ("g/locales/zh.po", ZH),
        ("dog/dog.wag", "patch town\n    after @sky\n        Dog: Woof woof. [@woof]\n"),
    ])
}

fn json(folder: &Folder, args: &str) -> Json {
    folder.run(0, &format!("{args} --json")).json_lines().remove(0)
}

fn each(list: &Json) -> impl Iterator<Item = &Json> {
    list.as_array().unwrap().iter()
}

fn amount(count: usize, words: usize) -> Json {
    json!({"count": count, "words": words})
}

fn entry<'j>(list: &'j Json, key: &str, name: &str) -> &'j Json {
    each(list).find(|it| it[key] == name).unwrap()
}

#[test]
fn a_shared_line_is_written_once_and_recorded_for_each_speaker() {
    let stats = json(&game(), "stats g");
    let (source, languages) = (&stats["languages"][0], &stats["languages"]);
    let topic = entry(&source["modules"], "module", "topic");
    assert_eq!([&topic["lines"], &topic["choices"], &topic["phrases"]], [1, 1, 1]);
    assert_eq!((&topic["texts"], &topic["recordings"]), (&amount(3, 10), &amount(3, 13)));
    let town = entry(&source["modules"], "module", "town");
    assert_eq!([&town["lines"], &town["rewords"], &town["names"]], [1, 1, 1]);
    assert_eq!(town["texts"], amount(3, 7));
    let ann = entry(&source["characters"], "character", "Ann");
    assert_eq!((&ann["lines"], &ann["recordings"]), (&json!(2), &amount(3, 11)));
    assert_eq!(entry(&source["characters"], "character", "player")["choices"], 1);

    let translation = |tag| &entry(languages, "language", tag)["total"]["translation"];
    assert_eq!(translation("de")["to_translate"], amount(5, 16));
    assert_eq!(translation("de-AT")["to_translate"], amount(4, 15));
    assert_eq!(translation("zh")["words"], 3);
}

#[track_caller]
fn assert_agrees_with_voice(folder: &Folder, args: &str) {
    let (stats, voice) =
        (json(folder, &format!("stats {args}")), json(folder, &format!("voice {args}")));
    let edition = if args.contains("--lang") { 1 } else { 0 };
    let ours = each(&stats["languages"][edition]["characters"]);
    let theirs = each(&voice["actors"]).map(|it| {
        (it["name"].clone(), json!({"count": each(&it["rows"]).count(), "words": it["words"]}))
    });
    let ours = ours.map(|it| (it["name"].clone(), it["recordings"].clone()));
    assert_eq!(Vec::from_iter(ours), Vec::from_iter(theirs), "{args}");
}

#[test]
fn it_agrees_with_loc_status_and_voice() {
    let folder = game();
    let examples = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("../../examples");
    for file in chinwag_project::files_under(&examples).unwrap() {
        if file.starts_with("ferry/") || file.starts_with("mystery/") {
            folder.write(&file, std::fs::read(examples.join(&file)).unwrap());
        }
    }
    for project in ["g", "ferry", "mystery"] {
        let stats = json(&folder, &format!("stats {project}"));
        let status = json(&folder, &format!("loc status {project}"));
        assert_eq!(stats["languages"][0]["total"]["texts"]["count"], status["texts"]);
        assert_agrees_with_voice(&folder, project);
        for language in each(&status["languages"]) {
            let tag = language["language"].as_str().unwrap();
            let ours = &entry(&stats["languages"], "language", tag)["total"]["translation"];
            ["translated", "stale", "missing"]
                .iter()
                .for_each(|it| assert_eq!(ours[it], language[it]));
            assert_agrees_with_voice(&folder, &format!("{project} --lang {tag}"));
        }
    }
    assert_agrees_with_voice(&folder, "g --mod dog --player Kim --player Lee");
    folder.run(1, "loc status g --check").tells(&["`de-AT` is not finished: 1 stale, 3 missing"]);
}

#[test]
fn every_wording_is_written_and_a_direction_is_not() {
    let script = "global wet = false\nIda (very softly): {cycle {Morning} {You again}}, {if wet {poor thing}}\n+ and welcome.\n";
    let stats = json(&Folder::with(&[("a.wag", script)]), "stats a.wag");
    assert_eq!(stats["languages"][0]["total"]["texts"], amount(3, 8));
}

#[test]
fn a_mod_adds_its_own_texts_and_a_new_language_lacks_all() {
    let stats = json(&game(), "stats g --mod dog --lang es");
    let spanish = &stats["languages"][1];
    assert_eq!(spanish["total"]["translation"]["to_translate"], amount(8, 20));
    assert_eq!(entry(&spanish["modules"], "module", "dog:dog")["texts"], amount(2, 3));
}

#[test]
fn what_is_left_to_record_is_what_voice_lists_and_nothing_is_written() {
    let folder = game();
    let left = |args: &str| {
        json(&folder, &format!("stats g {args}"))["languages"][0]["total"]["to_record"]["count"]
            .clone()
    };
    ["topic/hi.Ann", "town/what.Cy"]
        .iter()
        .for_each(|key| folder.write(&format!("audio/{key}.wav"), key));
    let files = || chinwag_project::files_under(&folder.path("g")).unwrap();
    let before = files();
    assert_eq!([left(""), left("--audio audio")], [6, 4]);
    assert_eq!(files(), before);

    folder.run(0, "voice g --audio audio");
    assert_eq!(left(""), 4);
    folder.write("g/town.wag", TOWN.replace("What?", "Eh?"));
    assert_eq!([left(""), left("--audio audio")], [5, 5]);
    let audio = &json(&folder, "voice g --audio audio")["audio"];
    assert_eq!(each(&audio["missing"]).chain(each(&audio["outdated"])).count(), 5);

    // The file is of the second wording, and the line goes back to the first.
    folder.write("audio/town/what.Cy.wav", "second take");
    folder.run(0, "voice g --audio audio --accept town/what.Cy");
    assert_eq!(left(""), 4);
    folder.write("g/town.wag", TOWN);
    assert_eq!([left(""), left("--audio audio")], [5, 5]);
}

#[test]
fn unstamped_foreign_and_compiled_stories_are_counted() {
    let folder = game();
    folder.write("new.wag", "npc: Hi there.\nnpc: Hi there.\n* Go.\n");
    folder.write("a.yarn", "title: Start\n---\nAnn: Hi there.\n-> Go on.\n===\n");
    folder.run(0, "build g -o out/g.wagc");
    let total = |path: &str, at: usize| {
        json(&folder, &format!("stats {path}"))["languages"][at]["total"].clone()
    };
    assert_eq!(
        [&total("new.wag", 0)["texts"], &total("new.wag", 0)["recordings"]],
        [&amount(3, 5), &amount(2, 4)]
    );
    folder.run(0, "stats new.wag").tells(&["--npc Guard"]);
    assert_eq!(total("a.yarn", 0)["texts"], amount(3, 5));
    assert_eq!(total("out/g.wagc", 0)["texts"], amount(5, 16));
    assert_eq!(total("out/g.wagc", 1)["translation"]["to_translate"], amount(4, 15));
}

#[test]
fn a_translation_that_cannot_be_read_is_an_error() {
    let folder = game();
    folder.write("g/locales/fr.po", "msgid \"");
    folder.run(1, "stats g").tells(&["fr.po"]);
}
