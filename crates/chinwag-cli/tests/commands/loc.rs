//! Files for translators, out and back in.

use std::fs;
use std::process::Command;

use chinwag_loc::{Catalogue, Format, pseudo};

use crate::Folder;

const INN: &str = "/// Warmly.\nAnn: Come in. [@in]\nAnn: Sit down. [@sit]\n* Thanks. [@thanks]\n";
const KEPT: &str = "story/locales/de.po";
const AWKWARD: [&str; 12] = [
    "=1+1",
    "+3 Mut",
    "- Nein.",
    "@alle",
    "'=so",
    "'s ist spät",
    "007",
    "3/4",
    "TRUE",
    "\"Ja\", sagt sie; <b>laut</b> & klar",
    "eins\\nzwei  drei",
    "مرحبا 日本語",
];

fn inn() -> Folder {
    Folder::with(&[("story/inn.wag", INN)])
}

fn format_of(name: &str) -> Format {
    Format::EXTENSIONS.iter().find(|it| name.ends_with(it.0)).unwrap().1
}

impl Folder {
    fn catalogue(&self, name: &str) -> Catalogue {
        format_of(name).read(name, &fs::read(self.path(name)).unwrap()).unwrap()
    }

    fn translations(&self, name: &str) -> Vec<String> {
        let entries = self.catalogue(name).entries.into_iter();
        entries.filter(|it| it.key.contains('@')).map(|it| it.translation).collect()
    }

    /// Fills in the first lines of an exported file.
    fn translate(&self, name: &str, texts: &[&str]) {
        let mut catalogue = self.catalogue(name);
        let lines = catalogue.entries.iter_mut().filter(|it| it.key.contains('@'));
        lines.zip(texts).for_each(|(entry, text)| entry.translation = text.to_string());
        self.write(name, format_of(name).write(&catalogue, "en").unwrap());
    }

    #[track_caller]
    fn export(&self, name: &str) -> crate::Ran {
        self.run(0, &format!("loc export story --lang de -o {name}"))
    }

    #[track_caller]
    fn take_in(&self, status: i32, name: &str) -> crate::Ran {
        self.run(status, &format!("loc import story {name} --lang de"))
    }

    #[track_caller]
    fn tool(&self, command: &str) {
        let mut words = command.split(' ');
        let mut tool = Command::new(words.next().unwrap());
        let ran = tool.args(words).current_dir(&self.0).env("HOME", self.0.path()).output();
        assert!(ran.as_ref().is_ok_and(|ran| ran.status.success()), "{command}: {ran:?}");
    }
}

/// A project whose sources and translations are both awkward.
fn awkward(name: &str) -> Folder {
    let rows = AWKWARD.iter().enumerate().map(|(id, text)| format!("Ann: {text} [@{id}]\n"));
    let folder = Folder::with(&[("story/inn.wag", &rows.collect::<String>())]);
    folder.export(name);
    folder.translate(name, &AWKWARD);
    folder
}

#[track_caller]
fn assert_whole(folder: &Folder, name: &str) {
    _ = fs::remove_file(folder.path(KEPT));
    let ran = folder.take_in(0, name);
    assert!(ran.out.contains("12 translated, 0 stale"), "{name}: {}", ran.out);
    assert_eq!(folder.translations(KEPT), AWKWARD, "{name}");
}

#[test]
fn awkward_text_survives_every_format() {
    for name in ["de.po", "de.xlf", "de.csv", "de.tsv", "de.xlsx"] {
        assert_whole(&awkward(name), name);
    }
    assert!(awkward("de.csv").read("de.csv").contains("\"'=1+1\""));
}

#[test]
fn exporting_again_loses_nothing_and_marks_what_changed() {
    for name in ["de.po", "de.xlf", "de.csv", "de.xlsx"] {
        let folder = inn();
        folder.export(name);
        folder.translate(name, &["Herein.", "Setz dich.", "Danke."]);
        fs::remove_file(folder.path("story/inn.wag")).unwrap();
        let edited = "[was inn]\nAnn: Come in, do. [@in]\n* Thanks. [@thanks]\n";
        folder.write("story/pub.wag", edited);
        folder.export(name).tells(&["keeps 3 translations"]);
        let ran = folder.take_in(0, name);
        assert!(ran.out.contains("1 translated, 1 stale"), "{name}: {}", ran.out);
        let status = folder.run(0, "loc status story --json").json_lines().remove(0);
        assert_eq!(status["languages"][0]["to_do"][1]["old_source"], "Come in.", "{status}");

        folder.write("story/pub.wag", format!("[was inn]\n{INN}"));
        assert!(folder.run(0, "loc export story --lang de").out.contains("3 translated, 0 stale"));
        assert_eq!(folder.translations(KEPT), ["Herein.", "Setz dich.", "Danke."]);
    }
}

#[test]
fn a_stale_row_is_fresh_once_it_is_edited_or_its_status_is_cleared() {
    let folder = inn();
    folder.write("in.csv", "id,translation\ninn@in,Herein.\ninn@sit,Setz dich.\n");
    folder.take_in(0, "in.csv");
    folder.write("story/inn.wag", INN.replace(". [", "! ["));
    folder.export("de.csv");
    assert!(folder.take_in(0, "de.csv").out.contains("0 translated, 2 stale"));
    folder.translate("de.csv", &["Herein!"]);
    assert!(folder.take_in(0, "de.csv").out.contains("1 translated, 1 stale"));
    folder.write("de.csv", folder.read("de.csv").replace("\"stale\"", "ok"));
    assert!(folder.take_in(0, "de.csv").out.contains("2 translated, 0 stale"));
}

#[test]
fn files_are_read_as_translators_return_them() {
    let sheet = "Inn\n\nTRANSLATION;Mine; Id \nHerein.;x;inn@in\n;;\n Setz dich. ;;inn@sit\n";
    let wide = format!("\u{feff}{}", sheet.replace(';', "\t").replace('\n', "\r\n"));
    let xliff = r#"<xliff version="2.0" trgLang="de"><file id="f">
        <unit id="1" name="inn@in"><segment><target>Herein.</target></segment></unit>
        <unit id="2" name="inn@sit"><segment><source>Sit</source><target>Setz</target></segment>
        <ignorable><source> </source></ignorable>
        <segment><source>down.</source><target>dich&#46;</target></segment></unit></file></xliff>"#;
    let wide = wide.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for (name, bytes) in [("a.csv", Vec::from(sheet)), ("a.txt", wide), ("a.xlf", xliff.into())] {
        let folder = inn();
        folder.write(name, bytes);
        assert!(folder.take_in(0, name).out.contains("2 translated"), "{name}");
        assert_eq!(folder.translations(KEPT), ["Herein.", "Setz dich.", ""], "{name}");
    }
}

#[test]
fn a_failed_import_names_the_cause_and_changes_nothing() {
    let folder = inn();
    folder.write("a.csv", "id,translation\ninn@in,Herein.\n");
    folder.take_in(0, "a.csv");
    let before = folder.read(KEPT);
    let rows = [
        ("inn@sit,Ja\ninn@sit,Nein", "two different translations"),
        ("inn@sit,Ja\n1.2E+4,Nein", "is not an id"),
        ("inn@sit,Ja\n,Nein", "has no id"),
        ("inn@sit,Ja\ninn@in,\"Nein\ninn@thanks,Danke", "quote"),
        ("inn@sit,Ja\ninn@in,Nein,de,danke", "more cells"),
        ("inn@sit,Ja\ninn@in,#NAME?", "formula"),
        ("inn@sit,Ja\ninn@in,Non,fr", "`fr`, not `de`"),
    ];
    for (rows, cause) in rows {
        folder.write("a.csv", format!("id,translation,language\n{rows}\n"));
        folder.take_in(1, "a.csv").tells(&[cause, "a.csv:3"]);
    }
    for (name, cause) in [("b.xlsx", "workbook"), ("b.xlf", "XLIFF"), ("b.po", "PO file")] {
        folder.write(name, "PK words");
        folder.take_in(1, name).tells(&[cause]);
        folder.run(1, &format!("loc export story --lang de -o {name}"));
        assert_eq!(folder.read(name), "PK words");
    }
    folder.write("a.csv", "id,translation\ninn@in,\n");
    folder.take_in(0, "a.csv").tells(&["stays: this one is empty"]);
    assert_eq!(folder.read(KEPT), before);
}

#[test]
fn letters_that_an_encoding_has_spoiled_are_no_correction() {
    for (kept, returned, status) in [
        ("Да.", "??.", 1),
        ("Proszę wejść.", "Prosze wej?c.", 1),
        ("Schön.", "Sch\u{fffd}n.", 1),
        ("Schön.", "SchÃ¶n.", 1),
        ("Schön.", "Sch√∂n.", 1),
        ("Да.", "Р”Р°.", 1),
        ("", "?? ?????.", 1),
        ("Да.", "Ясно.", 0),
        ("Wie…", "Wie?", 0),
        ("好吗", "好?", 0),
        ("Schon.", "Schön?", 0),
        ("", "???", 0),
        ("", "Comment ????", 0),
    ] {
        let folder = inn();
        folder.export("de.csv");
        folder.translate("de.csv", &[kept]);
        folder.take_in(0, "de.csv");
        folder.export("de.csv");
        folder.translate("de.csv", &[returned]);
        let ran = folder.take_in(status, "de.csv");
        assert_eq!(ran.told.contains("wrong encoding"), status == 1, "{returned}");
        assert_eq!(folder.translations(KEPT)[0], if status == 1 { kept } else { returned });
    }
    let folder = inn();
    folder.write("a.csv", "ï»¿id,translation\ninn@in,SchÃ¶n.\n");
    folder.take_in(1, "a.csv").tells(&["wrong encoding"]);
}

#[test]
fn build_tells_what_is_not_ready_and_a_check_fails_on_it() {
    let folder = inn();
    folder.run(0, "loc status story --check");
    folder.export("de.csv");
    folder.translate("de.csv", &["Herein.", "Setz dich.", "Danke."]);
    folder.take_in(0, "de.csv");
    folder.write("story/inn.wag", INN.replace("Sit down", "Sit"));
    folder
        .run(0, "build story -o game.wagc")
        .tells(&["`de` ships with 2 texts", "1 stale, 1 missing"]);
    folder.run(1, "loc status story --check").tells(&["1 stale, 1 missing, 0 clashing"]);

    folder.write("story/inn.wag", INN);
    folder.write("name.csv", "id,translation\ncharacter:Ann,Anne\n");
    folder.take_in(0, "name.csv");
    folder.run(0, "loc export story --lang de-AT");
    assert_eq!(folder.run(0, "build story -o game.wagc").told, "");
    folder.run(0, "loc status story --check --lang de-AT");
    folder.translate("de.csv", &["Komm rein."]);
    folder.take_in(0, "de.csv").tells(&["clash"]);
    folder.run(1, "loc status story --check").tells(&["0 stale, 0 missing, 1 clashing"]);
    folder.take_in(0, "de.csv --prefer project");
    folder.run(0, "loc status story --check");
}

#[test]
fn a_bare_sheet_from_before_a_rewording_is_stale() {
    let folder = inn();
    folder.export("de.xlsx");
    folder.write("story/inn.wag", INN.replace("Come in", "Get out"));
    folder.write("bare.csv", "id,translation\ninn@in,Herein.\ninn@sit,Setz dich.\n");
    let ran = folder.take_in(0, "bare.csv");
    assert!(ran.tells(&["bare.csv:2", "reworded"]).out.contains("1 translated, 1 stale"));
}

#[test]
fn a_bare_sheet_for_a_new_language_is_dated_by_the_others() {
    let sheet = "id,translation\ninn@in,Herein.\ninn@sit,Setz dich.\n";
    let folder = inn();
    folder.run(0, "loc export story --lang fr");
    folder.write("story/inn.wag", INN.replace("Come in", "Get out"));
    folder.write("bare.csv", sheet);
    for _ in 0..2 {
        let ran = folder.take_in(0, "bare.csv");
        assert!(ran.out.contains("1 translated, 1 stale"), "{}", ran.out);
        assert!(!ran.told.contains("no note"), "{}", ran.told);
    }

    let folder = inn();
    folder.write("bare.csv", sheet);
    let ran = folder.take_in(0, "bare.csv");
    assert!(ran.tells(&["translate `Come in.`", "no note", "1 more"]).out.contains("2 translated"));
}

#[test]
fn a_line_that_leaves_its_translation_behind_is_told_of() {
    let folder = inn();
    folder.write("a.csv", "id,translation\ninn@sit,Setz dich.\n");
    folder.take_in(0, "a.csv");
    folder.write("story/inn.wag", "call bar [@call]\n");
    folder.write("story/bar.wag", "Ann: Sit down. [@seat]\n");
    for command in ["check story", "build story -o game.wagc"] {
        folder.run(0, command).tells(&["`bar@seat` has no translation", "as `inn@sit`"]);
    }
    folder.write(KEPT, folder.read(KEPT).replace("inn@sit", "bar@seat"));
    assert_eq!(folder.opening("story --at bar --lang de"), "Setz dich.");
}

#[test]
fn a_po_file_made_from_xliff_has_its_ids_as_references() {
    let folder = Folder::with(&[("story/inn.wag", "Zoë: Yes. [@a]\nZoë: Yes. [@é]\n")]);
    let entries = [
        "#: character:Zo%C3%AB\nmsgid \"Zoë\"\nmsgstr \"Zoe\"\n",
        "#: inn@a\nmsgid \"Yes.\"\nmsgstr \"Ja.\"\n",
        "#: inn@%C3%A9\nmsgctxt \"inn@%C3%A9\"\nmsgid \"Yes.\"\nmsgstr \"Doch.\"\n",
    ];
    folder.write("a.po", entries.join("\n"));
    assert!(folder.take_in(0, "a.po").out.contains("3 translated"));
    assert_eq!(folder.translations(KEPT), ["Ja.", "Doch."]);
}

#[test]
fn a_template_has_the_texts_alone_and_replaces_no_work() {
    let folder = inn();
    folder.write("a.csv", "id,translation\ninn@in,Herein.\n");
    folder.take_in(0, "a.csv");
    folder.run(1, "loc export story -o a.csv").tells(&["--lang"]);
    folder.export("inn.pot");
    folder.run(0, "loc export story -o inn.pot");
    assert_eq!(folder.translations("inn.pot"), ["", "", ""]);
    assert_eq!(folder.catalogue("inn.pot").language, None);
    folder.translate("inn.pot", &["", "Setz dich."]);
    folder.run(1, "loc export story -o inn.pot").tells(&["would lose"]);
    assert!(folder.take_in(0, "inn.pot").out.contains("2 translated"));
}

#[test]
fn words_that_cannot_be_translated_are_told_of_however_they_are_shown() {
    let script = r#"global wet = true
global drink = "ale"
global key = "hidden"
var pet = "cat" per npc
let meal = "hot " + drink
enum Mood: calm, angry
var mood = calm
phrase rope: a {"long"} rope
use stall(ware = "fish", keeper = Oda) as stall
    reword @cry: {"reworded"}
set drink = "mead" [if key == "compared"]
Ann: {if wet then "soaked" else "dry"}{", "}{meal} {pet of Ann} {mood} {rope}
: {key, select, other {{"nested"}}} {text(rope)}
* {"choice"} -> say("argument", "unshown")
== say(words: text, other: text)
: {words} [if other == "x"]
"#;
    let stall = "param ware = \"wares\"\nparam keeper: speaker\nkeeper: {ware} [@cry]\n";
    let crew = "character Ida [#rank: captain] [#home: sea]\nIda: {speaker.rank}\n";
    let folder = Folder::with(&[
        ("story/inn.wag", script),
        ("story/stall.wag", stall),
        ("crew/a.wag", crew),
    ]);
    let told = |project: &str| {
        let report = folder.run(0, &format!("check {project} --json")).json_lines().remove(0);
        let messages = report["diagnostics"]
            .as_array()
            .unwrap()
            .iter()
            .map(|it| it["message"].as_str().unwrap());
        let named = messages.filter(|it| it.contains("translated"));
        let mut words = Vec::from_iter(named.map(|it| it.split(['"', '`']).nth(1).unwrap()));
        words.sort();
        words.join("|")
    };
    assert_eq!(told("story"), "");
    ["story", "crew"].iter().for_each(|it| folder.write(&format!("{it}/locales/de.po"), ""));
    let wanted = "Oda|ale|argument|cat|choice|dry|fish|hot |long|mead|nested|reworded|soaked|wares";
    assert_eq!([told("story"), told("crew")], [wanted, "captain"]);
    folder.run(0, "fmt story");
    for command in ["build story -o game.wagc", "loc export story --lang de", "loc status story"] {
        folder.run(0, command).tells(&["story/inn.wag:2:16", "`phrase some_name: ale`"]);
    }
}

#[test]
fn a_translator_who_translates_a_string_is_told_why_that_fails() {
    let script = "var wet = true\n: {if wet then \"soaked\" else \"dry\"} [@a]\n";
    let sheet = "id\ttranslation\ninn@a\t{if wet then \"nass\" else \"trocken\"}\n";
    let folder = Folder::with(&[("story/inn.wag", script), ("a.tsv", sheet)]);
    folder.take_in(1, "a.tsv").tells(&["keep `{if wet then \"soaked\" else \"dry\"}`", "`phrase`"]);

    folder.write(
        "story/inn.wag",
        "var wet = true\n: {wet, select, true {soaked} other {dry}} [@a]\n",
    );
    folder.write("a.tsv", "id\ttranslation\ninn@a\t{wet, select, true {nass} other {trocken}}\n");
    folder.take_in(0, "a.tsv");
    assert_eq!(folder.opening("story --lang de"), "nass");
}

#[test]
fn a_mod_keeps_its_own_translations_and_must_be_stamped() {
    let folder = inn();
    folder.write("rude/door.wag", "patch inn\n    reword @in: Go away.\n");
    folder.run(1, "loc status rude --game story").tells(&["chinwag fmt"]);
    folder.run(0, "fmt rude --game story");
    folder.run(0, "loc export rude --game story --lang de");
    let entries = folder.catalogue("rude/locales/de.po").entries;
    assert_eq!(Vec::from_iter(entries.iter().map(|it| &it.source)), ["Go away."]);
}

#[test]
fn the_pseudo_language_changes_only_prose() {
    assert_eq!(
        pseudo::translate("<b>Hello</b> {n, plural, one {# cat} other {# cats}}\\n"),
        "\\[<b>Ĥéĺĺööö</b> {n, plural, one {# çááť~} other {# çááťš~}}\\n~\\]"
    );
}

#[test]
#[ignore = "needs gettext and translate-toolkit"]
fn other_tools_read_our_files_and_we_read_theirs() {
    let folder = awkward("de.po");
    folder.tool("msgfmt -c de.po -o de.mo");
    folder.tool("msgcat -w 20 de.po -o wrapped.po");
    folder.tool("pogrep -e .* de.po toolkit.po");
    assert_whole(&folder, "wrapped.po");
    assert_whole(&folder, "toolkit.po");
    folder.export("de.xlf");
    folder.export("inn.pot");
    folder.tool("msgmerge de.po inn.pot -o merged.po");
    assert_whole(&folder, "merged.po");
    folder.tool("pogrep -e .* de.xlf toolkit.xlf");
    assert_whole(&folder, "toolkit.xlf");
    folder.tool("xliff2po de.xlf converted.po");
    assert_whole(&folder, "converted.po");
    folder.write("story/inn.wag", "Ann: Changed. [@0]\n");
    folder.run(0, "loc export story --lang de");
    folder.tool(&format!("msgfmt -c {KEPT} -o de.mo"));
}

#[test]
#[ignore = "needs LibreOffice"]
fn other_tools_save_a_sheet_whole() {
    let utf8_with_commas = "--infilter=CSV:44,34,76 --convert-to csv";
    for (name, options) in [("de.xlsx", "--convert-to xlsx"), ("de.csv", utf8_with_commas)] {
        let folder = awkward(name);
        folder.tool(&format!("soffice --headless {options} --outdir saved {name}"));
        assert_whole(&folder, &format!("saved/{name}"));
    }
}
