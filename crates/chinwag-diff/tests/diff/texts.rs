//! Who says a line, and what has become of it.

use chinwag_diff::{Change, Recordings, Texts};
use chinwag_voice::Manifest;

use crate::saves::{foretells, story, told};

#[test]
fn an_undeclared_speaker_who_is_renamed_loses_what_a_save_keeps_for_them() {
    let old = "var trust = 0 per npc / Nell: Hm. [@a] / Nell: Ha. [@b]";
    let new = old.replace("Nell", "Nelly");
    foretells(old, &new, &["variable…`Nell`…`character Nelly [was Nell]`"]);
    foretells(old, &format!("character Nelly [was Nell] / {new}"), &[]);
    foretells(old, &old.replacen("Nell", "Bob", 1), &[]);
}

#[test]
fn an_undeclared_speaker_who_is_renamed_loses_their_recordings() {
    let old = "Nell: Hm. [@a] / Nell: Ha. [@b]";
    let lost = |new: &str, key: &str| {
        let row = format!(r#"{{"key":"{key}","recorded":true,"text":"Hm."}}"#);
        let (old, new) = (story(old), story(new));
        let manifests = [(new.clone(), Manifest::parse(&row).unwrap())];
        told(Recordings::of(&Texts::of(&old, &new), &old, &new, &manifests).losses)
    };
    let new = old.replace("Nell", "Nelly");
    let told = lost(&new, "a/a.Nell");
    assert!(told.len() == 1 && told[0].contains("rename the file to `a/a.Nelly`"), "{told:?}");
    assert_eq!(lost(&new, "a/a.Nelly"), [""; 0]);
    assert_eq!(lost(&old.replacen("Nell", "Bob", 1), "a/a.Nell"), [""; 0]);
}

#[test]
fn a_chosen_id_alone_does_not_make_two_lines_one() {
    let changes = |id: &str, line: &str| {
        let old = story(&format!("Ann: A key. [@{id}] / Ann: Bye. [@a] / --- b / Bob: Hi. [@b]"));
        let new = story(&format!("Ann: Bye. [@a] / --- b / Bob: Hi. [@b] / {line} [@{id}]"));
        Vec::from_iter(Texts::of(&old, &new).changes().iter().map(|it| it.change))
    };
    assert_eq!(changes("gift", "Bob: A bun."), [Change::Added, Change::Removed]);
    assert_eq!(changes("gift", "Ann: A bun."), [Change::Reworded]);
    assert_eq!(changes("gift", "Bob: A key."), [Change::Reworded]);
    assert_eq!(changes("xnwvp5g3", "Bob: A bun."), [Change::Reworded]);
}
