//! Playing, checking and building in other languages.

#[path = "../../../chinwag-formats/tests/d3/outline.rs"]
mod outline;

use serde_json::{Value as Json, json};

use crate::Folder;

const INN: &str = r#"character Ann "Ann Lee" [#gender: female]
character Bo [#gender: male]
global gold = 3
phrase rope: a rope
Ann: Hello. [@hello]
Ann: Take <b>{rope}</b>, {Bo}. [@take]
: {gold, plural, one {# coin} other {# coins}} [@coins]
"#;
const COINS: &str = "{gold, plural, one {# coin} other {# coins}}";
const TAKE: &str = "Take <b>{rope}</b>, {Bo}.";

/// Entries of key, source and translation. The first `msgstr` is on line 7, the next on 11.
fn po(entries: &[[&str; 3]]) -> String {
    let entries = entries.iter().map(|[key, source, text]| {
        format!("\nmsgctxt \"{key}\"\nmsgid \"{source}\"\nmsgstr \"{text}\"\n")
    });
    let header = "msgid \"\"\nmsgstr \"\"\n\"Content-Type: text/plain; charset=UTF-8\\n\"\n";
    header.to_owned() + &entries.collect::<String>()
}

fn inn(script: &str, language: &str, entries: &[[&str; 3]]) -> Folder {
    let catalogue = format!("inn/locales/{language}.po");
    Folder::with(&[("inn/door.wag", script), (&catalogue, &po(entries))])
}

fn german_inn() -> Folder {
    let entries = [
        ["door@hello", "Hello.", "Hallo."],
        ["door@take", TAKE, "{Bo}, nimm <b>{rope}</b>."],
        ["door@:rope", "a rope", "ein Seil"],
        ["character:Ann", "Ann Lee", "Änne"],
        ["character:Bo", "Bo", "Bodo"],
    ];
    inn(INN, "de", &entries)
}

const IN_GERMAN: [&str; 3] = ["Hallo.", "Bodo, nimm ein Seil.", "3 coins"];

fn ask(verb: &str) -> Json {
    json!({"do": verb})
}

fn switch(tag: &str) -> Json {
    json!({"do": "language", "lang": tag})
}

#[track_caller]
fn events(folder: &Folder, args: &str, count: usize) -> Vec<Json> {
    let requests = (0..count).map(|turn| ask(if turn == 0 { "start" } else { "next" }));
    folder.host(args, &Vec::from_iter(requests))
}

#[track_caller]
fn says(folder: &Folder, args: &str, wanted: &[&str]) {
    let events = events(folder, args, wanted.len());
    let texts = Vec::from_iter(events.iter().map(|event| &event["text"]));
    assert_eq!(texts, wanted, "{args}: {events:?}");
}

#[test]
fn plurals_and_ordinals_follow_the_translations_language() {
    const SOURCE: &str = "{n, plural, one {# day} other {# days}}";
    let script = format!("call say(0)\n== say(n: int)\n: {SOURCE} [@days]\n");
    let all = "zero {z#} one {o#} two {t#} few {f#} many {m#} other {x#}";
    for (language, form, wanted) in [
        ("pl", "plural", "m0 o1 f2 m5 m12 f22 m101"),
        ("ar", "plural", "z0 o1 t2 f3 m11 x100 f103"),
        ("ja", "plural", "x0 x1 x2"),
        ("pl", "selectordinal", "x1 x2 x3"),
        ("ar", "selectordinal", "x1 x2 x3"),
        ("ja", "selectordinal", "x1 x2 x3"),
        ("en-AU", "selectordinal", "o1 t2 f3 x4 x11 t22"),
    ] {
        let wanted = Vec::from_iter(wanted.split(' '));
        let calls: String = wanted.iter().map(|it| format!("call say({})\n", &it[1..])).collect();
        let entry = ["door@days", SOURCE, &format!("{{n, {form}, {all}}}")];
        let folder = inn(&script.replace("call say(0)\n", &calls), language, &[entry]);
        says(&folder, &format!("inn --lang {language}"), &wanted);
    }
}

#[test]
fn an_untranslated_plural_keeps_the_sources_rules() {
    let folder = inn(INN, "ja", &[["door@hello", "Hello.", "やあ。"]]);
    says(&folder, "inn --lang ja --set gold=1", &["やあ。", "Take a rope, Bo.", "1 coin"]);
}

#[test]
fn a_region_falls_back_to_its_language_and_then_to_the_source() {
    let script = ": One. [@a]\n: Two. [@b]\n: Three. [@c]\n";
    let folder = inn(script, "pt", &[["door@a", "One.", "Um."], ["door@b", "Two.", "Dois."]]);
    folder.write("inn/locales/pt-BR.po", po(&[["door@a", "One.", "Um!"]]));
    for tag in ["pt-BR", "PT-br", "pt_BR"] {
        says(&folder, &format!("inn --lang {tag}"), &["Um!", "Dois.", "Three."]);
    }
    for tag in ["pt", "Pt-PT"] {
        says(&folder, &format!("inn --lang {tag}"), &["Um.", "Dois.", "Three."]);
    }
    let replies = folder.host("inn", &[ask("start"), switch("en-AU"), switch("ptx")]);
    assert_eq!((&replies[1]["at"], &replies[1]["notes"]), (&replies[0], &json!([])));
    assert_eq!(replies[2]["at"], replies[0]);
    assert!(replies[2]["notes"].to_string().contains("no translation into `ptx`"));
}

#[test]
fn a_player_gets_their_own_script_from_scripts_and_from_builds() {
    let folder = inn(": One. [@a]\n: Two. [@b]\n", "zh", &[["door@b", "Two.", "两"]]);
    folder.write("inn/locales/zh-Hant.po", po(&[["door@a", "One.", "壹"]]));
    folder.write("inn/locales/sr@latin.po", po(&[["door@a", "One.", "Jedan."]]));
    folder.run(0, "build inn -o game.wagc");
    folder.run(0, "build inn -o loose --modules");
    assert!(folder.path("game.sr-Latn.wagl").exists());
    for game in ["inn", "game.wagc", "loose"] {
        says(&folder, &format!("{game} --lang zh_TW"), &["壹", "Two."]);
        says(&folder, &format!("{game} --lang zh-CN"), &["One.", "两"]);
        says(&folder, &format!("{game} --lang sr-ME"), &["Jedan.", "Two."]);
        let replies = folder.host(game, &[ask("start"), switch("sr-RS")]);
        assert!(replies[1]["notes"].to_string().contains("no translation into `sr-RS`"));
    }
    folder.write("inn/locales/sr-Latn.po", po(&[]));
    folder.run(1, "check inn").tells(&["sr-Latn.po is for the same language"]);
}

#[test]
fn a_file_may_spell_its_language_as_its_tool_does() {
    let headed = |tag: &str| {
        po(&[["door@a", "One.", "Eins."]])
            .replace("Content-", &format!("Language: {tag}\\nContent-"))
    };
    let folder = inn(": One. [@a]\n", "de-AT", &[]);
    folder.write("inn/locales/de.po", headed("de_DE.UTF-8"));
    folder.run(0, "loc status inn");
    folder.run(0, "loc export inn --lang de -o de.xlf");
    assert!(folder.read("de.xlf").contains(r#"target-language="de-DE""#));
    folder.run(0, "loc import inn de.xlf --lang de");
    for other in ["de_AT", "nl"] {
        folder.write("back.po", headed(other));
        folder.run(1, "loc import inn back.po --lang de").tells(&[other, "not `de`"]);
    }
    folder.run(0, "loc export inn --lang sr@latin -o sr.xlf");
    assert!(folder.read("sr.xlf").contains(r#"target-language="sr-Latn""#));
}

#[test]
fn names_phrases_and_markup_are_translated() {
    let folder = german_inn();
    says(&folder, "inn --lang de", &IN_GERMAN);
    let line = events(&folder, "inn --lang de", 2).remove(1);
    assert_eq!([&line["speaker"], &line["character"]], ["Änne", "Ann"]);
    assert_eq!([&line["markup"][0]["start"], &line["markup"][0]["end"]], [11, 19]);
    assert_eq!(line["voice"], "door/take.Ann");
}

#[test]
fn a_shared_line_may_vary_by_speaker_and_player_and_a_reword_has_its_own() {
    let script = "character Ann [#gender: female]\ncharacter Bo [#gender: male]\n\
        use topic(who = Ann) as a\nuse topic(who = Bo) as b\n\
        use topic(who = Bo) as c\n    reword @ready: Set. [@set]\ncall a\ncall b\ncall c\n";
    let varied = "{speaker.gender, select, female {Prête} other {Prêt}}, \
        {player.gender, select, female {madame} other {monsieur}}.";
    let folder =
        inn(script, "fr", &[["topic@ready", "Ready.", varied], ["door@set", "Set.", "Paré."]]);
    folder.write("inn/topic.wag", "param who: speaker\nwho: Ready. [@ready]\n");
    let args = "inn --at door --lang fr --player";
    says(&folder, &format!("{args} Ann"), &["Prête, madame.", "Prêt, madame.", "Paré."]);
    for player in ["Bo", "Stranger"] {
        says(&folder, &format!("{args} {player}"), &["Prête, monsieur.", "Prêt, monsieur."]);
    }
}

fn dice_inn() -> Folder {
    let script = "query price() -> int\n\
        : {random(1, 999999)} for {price()}. [once] [@roll]\n\
        * Pay {price()}. [once shown] [say] [@pay]\n* Go. [@go]\n\
        : {random(1, 999999)} [@after]\n";
    let entries = [
        ["door@roll", "{random(1, 999999)} for {price()}.", "Für {price()}: {random(1, 999999)}"],
        ["door@pay", "Pay {price()}.", "{price()} zahlen."],
        ["door@go", "Go.", "Gehen."],
    ];
    inn(script, "de", &entries)
}

/// Asks up to the line of `dice_inn`, then to its menu, then to its last line.
fn stretches() -> [Vec<Json>; 3] {
    let answer = |value: i32| json!({"do": "answer", "value": value});
    let choose = json!({"do": "choose", "index": 0});
    [vec![ask("start"), answer(7)], vec![ask("next"), answer(8)], vec![choose, ask("next")]]
}

#[test]
fn a_switch_in_mid_talk_rolls_spends_and_asks_nothing() {
    let folder = dice_inn();
    let [english, german] = ["en", "de"]
        .map(|tag| folder.host(&format!("inn --seed 1 --lang {tag}"), &stretches().concat()));
    let rolled = english[1]["text"].as_str().unwrap().strip_suffix(" for 7.").unwrap();
    assert_eq!(german[1]["text"], format!("Für 7: {rolled}"));
    assert_eq!([&german[3]["choices"][0]["text"], &german[4]["text"]], ["8 zahlen."; 2]);
    assert_eq!(german[5], english[5]);

    let requests = stretches().join(&[switch("de"), switch("en")][..]);
    let replies = folder.host("inn --seed 1", &requests);
    assert_eq!([&replies[2]["at"], &replies[3]["at"]], [&german[1], &english[1]]);
    assert_eq!([&replies[6]["at"], &replies[7]["at"]], [&german[3], &english[3]]);
    assert_eq!(replies[8..], english[4..]);
}

#[test]
fn rolls_that_are_spelt_alike_keep_their_own_values() {
    const ROLLS: &str = "{random(1, 999999)} and {random(1, 999999)}";
    let entry = ["door@dice", ROLLS, &ROLLS.replace(" and ", " und ")];
    let folder = inn(&format!(": {ROLLS} [@dice]\n"), "de", &[entry]);
    let rolled = folder.opening("inn --seed 1");
    says(&folder, "inn --seed 1 --lang de", &[&rolled.as_str().unwrap().replace("and", "und")]);
}

#[test]
fn a_save_is_good_in_any_language() {
    let (folder, requests) = (dice_inn(), stretches().concat());
    for (from, to, format) in [("de", "en", None), ("en", "de", Some("json"))] {
        let wanted = folder.host(&format!("inn --seed 1 --lang {to}"), &requests);
        for done in [2, 4, 5] {
            let saving = [&requests[..done], &[json!({"do": "save", "format": format})]].concat();
            let saved = folder.host(&format!("inn --seed 1 --lang {from}"), &saving).remove(done);
            let loading = [&[json!({"do": "load", "save": saved["save"]})], &requests[done..]];
            let replies = folder.host(&format!("inn --lang {to}"), &loading.concat());
            assert_eq!(replies[0]["at"], wanted[done - 1], "{from} to {to}");
            assert_eq!((&replies[0]["notes"], &replies[1..]), (&json!([]), &wanted[done..]));
        }
    }
}

#[test]
fn the_player_switches_at_a_menu() {
    let entries = [["door@go", "Go.", "Gehen."], ["door@bye", "Bye.", "Tschüs."]];
    let folder = inn("* Go. [@go]\n: Bye. [@bye]\n", "de", &entries);
    let shown = folder.feed(0, "play inn", "/lang de\n1\n").out;
    let found = ["1. Go.", "1. Gehen.", "Tschüs."].map(|text| shown.find(text).expect(&shown));
    assert!(found.is_sorted(), "{shown}");
}

#[test]
fn a_stale_translation_is_not_shown() {
    let folder = german_inn();
    folder.run(0, "build inn -o game.wagc");
    let old = std::fs::read(folder.path("game.de.wagl")).unwrap();
    folder.write("inn/door.wag", INN.replace("Hello", "Hi").replace("Take", "Hold"));
    folder.run(0, "build inn -o game.wagc");
    folder.write("game.de.wagl", old);
    for game in ["inn", "game.wagc"] {
        says(&folder, &format!("{game} --lang de"), &["Hi.", "Hold ein Seil, Bodo."]);
    }
}

#[test]
fn check_and_import_name_the_line_of_a_mistake() {
    for (entry, cause) in [
        (["door@take", TAKE, "Weź {rop}, {Bo}."], "no `{rop}`"),
        (["door@take", TAKE, "Weź {rope}."], "leaves out `{Bo}`"),
        (["door@take", TAKE, "Weź <b>{rope}, {Bo}."], "<b>"),
        (["door@coins", COINS, "{gold, plural, one {#} few {#} other {#}}"], "lack `many`"),
    ] {
        let entries = [["door@hello", "Hello.", "Cześć."], entry];
        let folder = inn(INN, "pl", &entries);
        folder.run(1, "check inn").tells(&["inn/locales/pl.po:11", cause]);
        folder.run(1, "build inn -o game.wagc").tells(&[cause]);
        assert!(!folder.path("game.wagc").exists());
        says(&folder, "inn --lang pl", &["Cześć.", "Take a rope, Bo.", "3 coins"]);

        let folder = Folder::with(&[("inn/door.wag", INN), ("back.po", &po(&entries))]);
        folder.run(1, "loc import inn back.po --lang pl").tells(&["back.po:11", cause]);
        assert!(!folder.path("inn/locales/pl.po").exists());
    }
}

#[test]
fn build_writes_a_file_for_each_language() {
    let folder = german_inn();
    folder.run(0, "build inn -o game.wagc");
    folder.run(0, "build inn --modules -o loose");
    for (game, file) in [("game.wagc", "game.de.wagl"), ("loose", "loose/de.wagl")] {
        says(&folder, game, &["Hello."]);
        says(&folder, &format!("{game} --lang de-AT"), &IN_GERMAN);
        folder.write(file, &std::fs::read(folder.path(file)).unwrap()[..30]);
        folder.run(1, &format!("check {game}")).tells(&[file, "cut short"]);
    }
}

#[test]
fn build_warns_of_the_file_of_a_dropped_language() {
    let (folder, build) = (german_inn(), "build inn -o game.wagc");
    folder.write("other.fr.wagl", "");
    assert!(!folder.run(0, build).told.contains(".wagl"));
    std::fs::remove_file(folder.path("inn/locales/de.po")).unwrap();
    folder.run(0, build).tells(&["game.de.wagl", "is still loaded"]);
    assert!(folder.path("game.de.wagl").exists());
}

#[test]
fn a_mod_translates_its_own_lines_and_the_games() {
    let folder = german_inn();
    folder.write("pets/dog.wag", "patch door\n    before @hello\n        : Woof. [@woof]\n");
    let entries = [["dog@woof", "Woof.", "Wau."], ["door@hello", "Hello.", "Servus."]];
    folder.write("pets/locales/de.po", po(&entries));
    folder.run(0, "build inn -o game.wagc");
    folder.run(0, "build pets --game game.wagc -o pets.wagc");
    for game in ["inn", "game.wagc"] {
        for pets in ["pets", "pets.wagc"] {
            let args = format!("{game} --mod {pets} --at door --lang de");
            says(&folder, &args, &["Wau.", "Servus.", IN_GERMAN[1]]);
        }
    }
}

#[test]
fn a_decks_languages_are_translations() {
    let folder = Folder::with(&[]);
    folder.write("gate.d3", outline::deck("card a | en: Stop <now>! | DE: Halt {jetzt}!"));
    folder.run(0, "import gate.d3 -o story");
    for game in ["gate.d3", "story"] {
        says(&folder, game, &["Stop <now>!"]);
        says(&folder, &format!("{game} --lang de"), &["Halt {jetzt}!"]);
    }
}

#[test]
fn the_pseudo_language_is_longer_and_keeps_values() {
    let folder = german_inn();
    let [plain, pseudo] = ["inn", "inn --lang qps"].map(|args| events(&folder, args, 3));
    for (plain, pseudo) in plain.iter().zip(&pseudo) {
        let [plain, pseudo] = [plain, pseudo].map(|line| line["text"].as_str().unwrap());
        assert!(pseudo.chars().count() > plain.len() && !pseudo.contains(plain), "{pseudo}");
    }
    assert_eq!(pseudo[1]["markup"][0]["name"], "b");
    assert!(pseudo[2]["text"].as_str().unwrap().contains('3'));
    folder.run(0, "build inn -o game.wagc");
    folder.run(0, "play game.wagc --lang qps").tells(&["no translation into `qps`"]);
}

#[test]
fn actors_get_the_translated_words() {
    let listed = german_inn().run(0, "voice inn --lang de --json").json_lines().remove(0);
    let ann = listed["actors"].as_array().unwrap().iter().find(|it| it["character"] == "Ann");
    let ann = ann.unwrap();
    assert_eq!(ann["name"], "Änne");
    assert_eq!([&ann["rows"][0]["text"], &ann["rows"][1]["text"]], IN_GERMAN[..2]);
}

#[test]
fn the_machines_locale_changes_nothing() {
    let folder = german_inn();
    for args in ["play inn --seed 1", "play inn --seed 1 --lang DE"] {
        let wanted = folder.run(0, args).out;
        assert!(wanted.contains("3 coins"), "{wanted}");
        for locale in ["C", "de_DE.UTF-8", "tr_TR.UTF-8", "ar_EG.UTF-8"] {
            let variables = ["LC_ALL", "LANG", "LANGUAGE"].map(|name| (name, locale));
            let output = folder.command(args).envs(variables).output().unwrap();
            assert_eq!(String::from_utf8(output.stdout).unwrap(), wanted, "{locale}");
        }
    }
}

#[test]
fn a_translation_outlives_a_guard_and_another_form_of_its_key() {
    let po = "msgctxt \"a@cle\u{301}\"\nmsgid \"<b>Up</b> // down\"\nmsgstr \"<b>Auf</b> // ab\"\n";
    let folder =
        Folder::with(&[("g/a.wag", ": <b>Up</b> \\// down [@clé]\n"), ("g/locales/de.po", po)]);
    assert!(folder.run(0, "loc status g").out.contains("1 translated, 0 stale, 0 missing"));
    assert!(folder.run(0, "play g --lang de").out.contains("Auf // ab"));
}

#[test]
fn the_terminal_asks_what_a_translation_needs_when_the_language_changes() {
    let inn = "extern she: bool = true [#grammar]\n* Ready. [@a]\n: Go. [@b]\n";
    let po = "msgctxt \"inn@a\"\nmsgid \"Ready.\"\nmsgstr \"{if she {Prête} else {Prêt}}.\"\n";
    let folder = Folder::with(&[("p/inn.wag", inn), ("p/locales/fr.po", po)]);
    let out = folder.feed(0, "play p", "/lang fr\n1\n").out;
    assert!(out.contains("Prête.") && out.contains("Go.") && !out.contains("Prêt."), "{out}");
}
