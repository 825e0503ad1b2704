use chinwag_formats::{Imported, Input};
use proptest::prelude::*;

use crate::{adlg, common, import, latin1, told, wag};

const SAMPLE: &str = "# Dlgedit File Format 2
    Func §def boat (self):⏎  if dock.n: return _(\"barge\")⏎  return _(\"skiff\")§
    npc Olé, $fm{miss/mister}, a⏎{boat}. §Note A⏎B §Vars if dock.n < 2:⏎  dock.n += 1 §> 1 2
    you Again. §Cond if dock.n & 1 == 1: §Loop 1 §> 1
    you Bye. §Cond else:";

fn import_bytes(bytes: Vec<u8>) -> Imported {
    chinwag_formats::import(&[Input { path: "ferry.ADLG".into(), bytes }])
}

#[test]
fn a_broken_file_is_refused_at_the_place_of_the_fault() {
    let long_chain = (1..=51).map(|n| format!("npc {n} §Cond elif dock.n == {n}:\n"));
    for (rows, message) in [
        ("# nothing", "1:1: error: this is no Adonthell dialogue"),
        ("Circle Type 2 Text §Hm. End", "1:20: error: this text has no closing §"),
        ("Circle Type 2 Text Hm. End", "1:20: error: `Text` must be followed by a text"),
        ("Circle Type 2\nCircle Type 2 End", "1:1: error: this Circle has no `End`"),
        ("Circle Type 4 End", "1:1: error: this Circle needs `Type` 1"),
        (
            "Circle Type 2 Pos 1 99999999999 End",
            "1:21: error: this is not a number that `Pos` takes",
        ),
        ("npc A.\nArrow Prev 0 End", "2:1: error: this Arrow needs both"),
        ("npc A.\nnpc B. §Id 0", "2:1: error: an earlier node has the `Id` 0 too"),
        (
            "npc A. §> 1 2\nnpc B.\nyou C.",
            "3:1: error: this reply of the player's comes at the same",
        ),
        (&long_chain.collect::<String>(), "51:1: error: an `if` with its `elif`s may have 50"),
    ] {
        let imported = import(rows);
        let told = told(&imported);
        assert!(told[0].starts_with(&format!("ferry.adlg:{message}")), "{told:#?}");
        assert!(imported.sources.is_empty());
    }
}

#[test]
fn nothing_is_dropped_without_a_word() {
    for (rows, message) in [
        ("Circle Type 2 Text §A.§ cond End", "1:25: warning: this means nothing here"),
        ("npc A. §> 7", "2:1: warning: there is no node 7"),
        ("Circle Type 1 End", "1:1: warning: this Circle has no text"),
        ("npc A {boat}.", "1:28: warning: `Func` has no method `boat`"),
        ("Func §fare = 2§\nnpc A.", "1:6: warning: code here that no text can call"),
        ("npc A. §> 1\nnpc B. §> 0", "1:1: warning: no talk can reach this node"),
    ] {
        let told = told(&import(rows));
        assert!(
            matches!(&told[..], [it] if it.starts_with(&format!("ferry.adlg:{message}"))),
            "{told:#?}"
        );
        assert_eq!(wag(rows).matches("[@n").count(), adlg(rows).matches("Circle").count());
    }
}

#[test]
fn a_file_imports_the_same_however_it_was_saved_or_the_cause_is_named() {
    let clean = adlg(SAMPLE);
    let bytes = |text: &str| latin1("", text).bytes;
    for variant in [
        bytes(&clean.replace('\n', "\r\n")),
        bytes(&clean.replace('\n', "\r")),
        bytes(&clean.replace("End\n", "End \t\n\n")),
        format!("\u{feff}{clean}").into_bytes(),
    ] {
        assert_eq!(import_bytes(variant).sources[0].file.text, wag(SAMPLE));
    }
    assert!(
        told(&import_bytes(clean.into_bytes()))[0].contains("error: this file was saved as UTF-8")
    );
}

proptest! {
    #![proptest_config(common::seeded(300))]

    #[test]
    fn a_damaged_file_is_refused_or_compiles(
        changes in prop::collection::vec(any::<(prop::sample::Index, u8)>(), 1..4),
        is_cut in any::<bool>(),
    ) {
        let mut bytes = latin1("", &adlg(SAMPLE)).bytes;
        changes.iter().for_each(|(at, byte)| *at.get_mut(&mut bytes) = *byte);
        if is_cut {
            bytes.truncate(changes[0].0.index(bytes.len()));
        }
        let imported = import_bytes(bytes);
        if !imported.has_errors() {
            common::story(&imported);
        }
    }
}
