use crate::{adlg, common, import, import_files, latin1, told};

const TIDES: &str = "npc The tide is out. §> 1
    you Until when? §> 2
    npc Until dusk. §Vars dock.told = 1";
const USE: &str = "Module topics/High Tides.adlg Id 9 Pos 100 0 End";

/// Plays a dialogue that has [`TIDES`] as module 9, and gives its script.
#[track_caller]
fn plays(rows: &str, transcript: &str) -> String {
    let rows = format!("{USE}\n{rows}");
    let imported = import_files(&[("ferry.adlg", &rows), ("topics/High Tides.adlg", TIDES)]);
    common::assert_plays(&common::story(&imported), &format!("> start ferry\n{transcript}"));
    imported.sources[0].file.text.clone()
}

const ALL_OF_TIDES: &str = "npc: The tide is out.\n* Until when?\n> 0\nnpc: Until dusk.";

#[test]
fn a_module_plays_from_its_start_and_then_its_followers_do() {
    plays("", &format!("{ALL_OF_TIDES}\nend"));
    plays("npc Ah. §> 9", &format!("npc: Ah.\n{ALL_OF_TIDES}\nend"));
    let script = plays(
        "npc Ah. §> 9\nnpc So wait. §Cond if dock.told:\nArrow Prev 9 Next 1 End",
        &format!("npc: Ah.\n{ALL_OF_TIDES}\nnpc: So wait.\nend"),
    );
    assert!(script.contains("use \"High Tides\" as High_Tides\n"), "{script}");
}

#[test]
fn a_modules_nodes_are_used_once_in_a_talk() {
    plays(
        "npc Ah. §> 1\nyou Tide? §Loop 1 §> 9\nArrow Prev 9 Next 1 End",
        &format!("npc: Ah.\n* Tide?\n> 0\n{ALL_OF_TIDES}\n* Tide?\n> 0\n* Tide?"),
    );
}

#[test]
fn an_arrow_leads_to_a_line_or_a_reply_in_a_module() {
    let script =
        plays("npc Ah.\nArrow Prev 0 Module 9 Next 2 End", "npc: Ah.\nnpc: Until dusk.\nend");
    assert!(script.contains("-> High_Tides@n2\n"), "{script}");
    plays(
        "npc Ah. §> 1\nyou Bye.\nArrow Prev 0 Module 9 Next 1 End",
        "npc: Ah.\n* Bye. | Until when?\n> 1\nnpc: Until dusk.\nend",
    );
}

#[test]
fn an_arrow_leaves_a_modules_last_line() {
    plays(
        "npc Ah. §> 9\nnpc So wait. §Cond if dock.told:\nArrow Module 9 Prev 2 Next 1 End",
        &format!("npc: Ah.\n{ALL_OF_TIDES}\nnpc: So wait.\nend"),
    );
}

#[test]
fn links_that_cannot_be_kept_are_refused() {
    for (rows, cause) in [
        ("you Ah.\nArrow Module 9 Prev 0 Next 0 End", "an Arrow leaves node 0 of this Module"),
        (
            "npc Ah. §> 1\nnpc Or. §Pos 900 0 §Cond else:\nArrow Prev 0 Module 9 Next 2 End",
            "cannot follow a node of a Module",
        ),
    ] {
        let rows = format!("{USE}\n{rows}");
        let told = told(&import_files(&[("ferry.adlg", &rows), ("High Tides.adlg", TIDES)]));
        assert!(matches!(&told[..], [it] if it.contains(cause)), "{told:#?}");
    }
}

#[test]
fn a_file_names_the_others_that_it_needs() {
    let references = latin1("river/ferry.adlg", &adlg(USE)).references();
    assert_eq!(references.len(), 1);
    assert_eq!(std::path::Path::new(&references[0]), "river/topics/High Tides.adlg");
    assert_eq!(
        told(&import(USE)),
        ["ferry.adlg:1:1: error: this uses topics/High Tides.adlg, which is not being imported \
          (import both files together)"]
    );
}
