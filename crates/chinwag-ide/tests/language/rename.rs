use chinwag_ide::language::{Renaming, rename};

use crate::{Cursor, SHOP, TIB, cursor, in_town};

fn renamed(it: &mut Cursor, new: &str) -> Renaming {
    let renaming = rename(&it.workspace, &it.file, it.at, new).unwrap();
    let edited = it.workspace.edited(&renaming.edits).unwrap();
    it.workspace.update(edited.into_iter().map(|(file, text)| (file, Some(text))));
    renaming
}

pub fn after(text: &str, new: &str) -> String {
    let mut it = in_town(text);
    renamed(&mut it, new);
    it.workspace.text("a.wag").unwrap().to_owned()
}

#[test]
fn a_section_is_renamed_in_every_file() {
    let mut it = in_town("-> tib.shop.clo‸sed");
    renamed(&mut it, "shut");
    let text = |file| it.workspace.text(file).unwrap();
    assert_eq!(text("topics/shop.wag"), SHOP.replace("== closed", "== shut [was closed]"));
    assert_eq!(text("tib.wag"), TIB.replace("closed", "shut"));
}

#[test]
fn was_is_written_last_and_once() {
    assert_eq!(
        after("\u{feff}var a‸ = 0 [was z] // a\r\n", "b"),
        "\u{feff}var b = 0 [was z] [was a] // a\r\n"
    );
    assert_eq!(after("global a.b‸ = 0", "c"), "global c = 0 [was a.b]");
    assert_eq!(after("phrase p‸: Rope\nvar held = p", "q"), "phrase q: Rope [was p]\nvar held = q");
    assert_eq!(after("global phrase p‸(n: int): {n}", "q"), "global phrase q(n: int): {n} [was p]");
    assert_eq!(after("== a‸ [was b] [was a]", "b"), "== b [was b] [was a]");
    assert_eq!(after("== s(n‸: int)\nset n = n", "m"), "== s(m: int)\nset m = m");
}

#[test]
fn a_use_with_no_alias_gets_one() {
    assert_eq!(
        after("use topics/shop(keeper = A) [was x]\n-> sh‸op", "stall"),
        "use topics/shop(keeper = A) as stall [was x] [was shop]\n-> stall"
    );
}

#[test]
fn ids_that_would_move_are_written() {
    let mut it = in_town("var n‸ = 0\nA: I have {n}.\nA: Hi. [if n > 0]\nset n = 1");
    let script = it.workspace.script("a.wag").unwrap();
    let id = script.tree.rows[1].id(script.text()).unwrap().to_string();
    renamed(&mut it, "m");
    assert_eq!(
        it.workspace.text("a.wag").unwrap(),
        format!("var m = 0 [was n]\nA: I have {{m}}. [@{id}]\nA: Hi. [if m > 0]\nset m = 1")
    );
}

#[test]
fn an_override_does_not_go_stale() {
    let shop = SHOP.replace("param price", "param pri‸ce");
    let mut it = cursor(&[("topics/shop.wag", &shop), ("tib.wag", TIB)]);
    let stamped = it.workspace.compiler().format(None).remove(0).1.unwrap();
    it.workspace.set_file("tib.wag", stamped);
    renamed(&mut it, "cost");
    assert!(it.workspace.text("tib.wag").unwrap().contains("{shop.cost} pence. [@tibs] [over "));
    assert!(it.workspace.linked().unwrap().issues().is_empty());
}

#[test]
fn what_the_game_knows_comes_with_a_notice() {
    let mut it = cursor(&[("a.wag", "character Ida\nI‸da: Ida. [@a]\n| Yes. [@b]")]);
    let renaming = renamed(&mut it, "old maid");
    assert_eq!(
        it.workspace.text("a.wag").unwrap(),
        "character \"old maid\" [was Ida]\n\"old maid\": Ida. [@a]\n| Yes. [@b]"
    );
    assert!(renaming.notice.is_some());
    assert!(
        renamed(&mut in_town("command wa‸ve()\ndo wave()"), "bow")
            .notice
            .unwrap()
            .contains("`wave` to `bow`")
    );
    assert_eq!(
        after("enum Mo‸od: calm\nvar m: Mood = Mood.calm", "Air"),
        "enum Air: calm\nvar m: Air = Air.calm"
    );
}

#[test]
fn what_is_not_safe_is_refused_with_a_reason() {
    for (text, new, reason) in [
        ("A: He‸llo.", "b", "no name here"),
        ("var a‸ = 0", "if", "is no name"),
        ("var a‸ = 0\nvar b = 0", "b", "already taken"),
        ("var a‸ = 0\nlet b = 0", "b", "would cause"),
        ("var a‸ = 0\n== s(b: int)\nset a = b", "b", "means something else"),
        ("var a‸ = 0\nvar c = 0 [was b]", "b", "old saves"),
        ("var a‸ = 0\nif a >", "b", "first mend the error at a.wag:2"),
        ("== st‸art", "b", "talks begin"),
        ("== a\n== b‸", "start", "begin at this"),
        ("A: Hi. [@h‸i]\nA: Ho. [@b]", "b", "already taken"),
        ("-> ti‸b", "A", "a script called a.wag"),
        ("enum M: ca‸lm\nvar held: any = 0", "b", "saved `any`"),
        ("enum M: ca‸lm\nvar word = \"calm\"", "b", "in quotes"),
        ("var n = 0 per npc\nA‸: Hi.", "B", "hold speakers"),
        ("A‸: {npc, select, A {a} other {b}}", "B", "`select`"),
        ("phrase p‸: Rope\nphrase r: Cord [was q]", "q", "old saves"),
    ] {
        let it = in_town(text);
        let refusal = rename(&it.workspace, &it.file, it.at, new).unwrap_err();
        assert!(refusal.contains(reason), "{text}: {refusal}");
    }
}
