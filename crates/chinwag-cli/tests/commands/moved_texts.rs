//! Translations, when their texts are cut and pasted.

use crate::Folder;

const TRUST: &str = "Voss: Trust {trust, plural, one {once} other {# times}}. [@t]\n";

fn entry(key: &str, source: &str, translation: &str) -> String {
    format!("msgctxt \"{key}\"\nmsgid \"{source}\"\nmsgstr \"{translation}\"\n\n")
}

/// A translated game, which has been built, and sent out as `sent.csv`.
fn morgue() -> Folder {
    let po = entry("voss@p", "Paid.", "Bezahlt.")
        + &entry(
            "voss@t",
            "Trust {trust, plural, one {once} other {# times}}.",
            "Traue {trust} Mal.",
        )
        + &entry("character:Voss", "Voss", "Voss");
    let script = format!("var trust = 2\nVoss: Paid. [@p]\n{TRUST}");
    let folder = Folder::with(&[("g/voss.wag", &script), ("g/locales/de.po", &po)]);
    folder.run(0, "loc export g --lang de -o sent.csv");
    folder.run(0, "build g -o old.wagc");
    folder
}

fn move_both(folder: &Folder, paid: &str) {
    folder.write("g/voss.wag", "var trust = 2\n-> slab\n");
    let trust = TRUST.replace("{trust", "{voss.trust");
    folder.write("g/slab.wag", format!("Voss: {paid} [@p]\n{trust}"));
}

fn played(folder: &Folder, args: &str) -> String {
    folder.run(0, &format!("play {args} --lang de")).out.replace("(the talk ends)\n", "")
}

/// Builds `g` as `new.wagc`, with the language file of `old.wagc` beside it.
fn build_with_old_language(folder: &Folder) {
    folder.run(0, "build g -o new.wagc");
    std::fs::copy(folder.path("old.de.wagl"), folder.path("new.de.wagl")).unwrap();
}

#[test]
fn translations_follow_a_move_that_respells_a_name() {
    let folder = morgue();
    move_both(&folder, "Paid.");
    let said = "Voss: Bezahlt.\nVoss: Traue 2 Mal.\n";
    assert_eq!(played(&folder, "g --at slab"), said);
    folder.run(0, "loc status g --check");
    build_with_old_language(&folder);
    assert_eq!(played(&folder, "new.wagc --at slab"), said);

    folder.run(0, "loc export g --lang de");
    let po = folder.read("g/locales/de.po");
    assert!(po.contains("Traue {voss.trust} Mal.") && !po.contains("\"voss@"), "{po}");
    folder.write("sent.csv", folder.read("sent.csv").replace("Traue", "Vertraue"));
    let ran = folder.run(0, "loc import g sent.csv --lang de");
    assert!(ran.out.contains("0 new and 1 changed") && ran.told.is_empty(), "{}", ran.told);
    assert_eq!(played(&folder, "g --at slab"), said.replace("Traue", "Vertraue"));
}

#[test]
fn moved_and_reworded_is_stale() {
    let folder = morgue();
    move_both(&folder, "Settled.");
    assert!(folder.run(0, "loc status g").out.contains("2 translated, 1 stale, 0 missing"));
    build_with_old_language(&folder);
    assert_eq!(played(&folder, "new.wagc --at slab"), "Voss: Settled.\nVoss: Traue 2 Mal.\n");
}

#[test]
fn a_deleted_line_leaves_nothing_to_its_twin() {
    let twin = ": Right. [@r]\n";
    let folder = Folder::with(&[("g/tib.wag", twin), ("g/maud.wag", twin)]);
    folder.run(0, "loc export g --lang de");
    let untranslated = folder.read("g/locales/de.po");
    folder.write("tib.csv", "id,source,translation\ntib@r,Right.,Rechts.\n");
    folder.run(0, "loc import g tib.csv --lang de");
    folder.run(0, "build g -o old.wagc");
    folder.write("g/tib.wag", ": Left. [@l]\n");
    assert_eq!(played(&folder, "g --at maud"), "Right.\n");
    build_with_old_language(&folder);
    assert_eq!(played(&folder, "new.wagc --at maud"), "Right.\n");

    folder.write("g/locales/de.po", untranslated);
    folder.run(0, "loc export g --lang de");
    folder.run(1, "loc import g tib.csv --lang de").tells(&["no id in the file belongs"]);
}

#[test]
fn a_mods_entries_follow_the_games_texts() {
    let folder = morgue();
    folder.write("m/extra.wag", ": Mine. [@p]\n");
    let source = "Trust {trust, plural, one {once} other {# times}}.";
    let po = entry("voss@p", "Paid.", "Quitt.") + &entry("voss@t", source, "Nur {trust}.");
    folder.write("m/locales/de.po", po);
    move_both(&folder, "Paid.");
    assert_eq!(played(&folder, "g --mod m --at slab"), "Voss: Quitt.\nVoss: Nur 2.\n");
    assert_eq!(played(&folder, "g --mod m --at m:extra"), "Mine.\n");
}
