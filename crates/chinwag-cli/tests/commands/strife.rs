//! Strife's files: how they are found on disk, and `chinwag strife`.

use std::fs;
use std::process::Command;

use crate::Folder;
use crate::docs::blocks;

const MANUAL: &str = include_str!("../../../../docs/formats/strife-tools.md");

fn with_shop() -> Folder {
    Folder::with(&[("SCRIPT02.usdf", blocks(MANUAL, "usdf").next().unwrap())])
}

fn script(includes: &[&str]) -> String {
    let includes: String = includes.iter().map(|name| format!("include = \"{name}\";\n")).collect();
    format!(
        "namespace = \"ZDoom\";\n{includes}conversation {{ id = 1; page {{ dialog = \"Hi\"; }} }}"
    )
}

/// A WAD of lumps that all have the same bytes.
fn wad(names: &[&str], bytes: &[u8]) -> Vec<u8> {
    let number = |value: usize| (value as u32).to_le_bytes();
    let mut wad = [b"PWAD", &number(names.len())[..], &number(12 + bytes.len()), bytes].concat();
    for name in names {
        wad.extend([&number(12), &number(bytes.len()), format!("{name:\0<8}").as_bytes()].concat());
    }
    wad
}

#[test]
fn the_commands_in_the_manual_run() {
    let folder = with_shop();
    let rows = blocks(MANUAL, "sh").flat_map(str::lines);
    for command in rows.filter_map(|row| row.strip_prefix("chinwag ")) {
        assert_eq!(folder.run(0, command).told, "", "{command}");
    }
    assert!(folder.read("again.usdf").contains("cost { item = 168; amount = 10; }"));
    assert!(folder.feed(0, "play mod.wad", "1\n").out.contains("Come back with money."));
}

const TOWN: &str = r#"namespace = "ZDoom";
conversation { id = 10; page { name = "\cfAda"; dialog = "Hot work."; } }
conversation { id = 2; page { name = "Bo"; dialog = "Toll."; choice {
    text = "Pay"; cost { item = "Shell_Bead"; amount = 1; } yesmessage = "Paid."; } } }"#;

#[test]
fn a_numbered_speaker_is_listed_and_found_by_name() {
    let folder = Folder::with(&[("town.txt", TOWN)]);
    let list = "  1. Talk to town.id_2 (Bo)\n  2. Talk to town.id_10 (Ada)\n";
    assert_eq!(folder.feed(0, "play town.txt", "").out, list);
    for at in ["ada", "town.Ada"] {
        assert!(folder.feed(0, &format!("play town.txt --at {at}"), "").out.contains("Hot work."));
    }
}

#[test]
fn an_item_that_neither_strife_nor_the_story_has_is_refused() {
    let folder = Folder::with(&[("town.txt", TOWN)]);
    folder.feed(1, "play town.txt --item gold=5", "").tells(&["`gold`", "`Coin`"]);
    let holding = "play town.txt --at 2 --item shell_bead=1 --item coin=1 --item stamina=10";
    assert!(folder.feed(0, holding, "1\n").out.contains("Paid."));
}

#[test]
fn nothing_is_overwritten_by_mistake() {
    let folder = with_shop();
    folder.write("notes.wad", "my notes");
    folder.write("SCRIPT03.txt", "namespace = \"Strife\";\nconversation { id = 1; }");
    folder.run(0, "strife pack SCRIPT02.usdf -o mod.wad");
    let contents =
        || ["mod.wad", "notes.wad", "SCRIPT02.usdf"].map(|it| fs::read(folder.path(it)).ok());
    let before = contents();
    for (command, wanted) in [
        ("pack SCRIPT02.usdf SCRIPT03.txt -o mod.wad", "SCRIPT03.txt:2:"),
        ("pack SCRIPT02.usdf -o notes.wad", "this is not a WAD"),
        ("pack SCRIPT02.usdf -o mod.PK3", "writes only WADs"),
        ("compile SCRIPT02.usdf -o mod.wad", "`chinwag strife pack`"),
        ("compile SCRIPT02.usdf -o SCRIPT02.usdf", "overwrite the file that is read"),
        ("decompile mod.wad -o SCRIPT02.usdf", "--force"),
        ("decompile mod.wad --lump SCRIPT09", "only SCRIPT02"),
    ] {
        folder.run(1, &format!("strife {command}")).tells(&[wanted]);
    }
    assert_eq!(contents(), before);
}

#[test]
fn includes_are_found_within_what_is_given() {
    let folder = Folder::with(&[
        ("mod/maps/town.dat", &script(&["talk/inn.txt", "NEAR"])),
        ("mod/maps/near.txt", &script(&[])),
        ("mod/Talk/Inn.TXT", &script(&[])),
        ("mod/readme.txt", "conversation is an art"),
    ]);
    let whole = folder.run(0, "check mod");
    assert!(whole.out.contains("3 modules") && !whole.told.contains("was found"), "{}", whole.told);
    let alone = folder.run(0, "check mod/maps/town.dat");
    assert!(alone.tells(&["no dialogue called `talk/inn.txt`"]).out.contains("2 modules"));
}

#[test]
#[cfg(unix)]
fn an_include_follows_no_link_out() {
    let folder =
        Folder::with(&[("mod/a.txt", &script(&["out/b.txt"])), ("beyond/b.txt", &script(&[]))]);
    std::os::unix::fs::symlink("../beyond", folder.path("mod/out")).unwrap();
    for path in ["mod", "mod/a.txt"] {
        folder.run(1, &format!("check {path}")).tells(&["a.txt:2:1", "leads out of the folder"]);
    }
}

#[test]
fn the_other_rules_can_be_picked() {
    let choices = "choice { text = \"A\"; giveitem = 0; } choice { text = \"B\"; }";
    let text =
        format!("namespace = \"Strife\"; conversation {{ actor = 2; page {{ {choices} }} }}");
    let folder = Folder::with(&[("a.usdf", &text)]);
    folder.run(0, "check a.usdf").tells(&["never offered"]);
    assert!(!folder.run(0, "check a.usdf --rules gzdoom").told.contains("never offered"));
    folder.run(0, "import a.usdf --rules gzdoom -o story");
    assert!(folder.read("story/a.wag").contains("* B"));
}

#[cfg(target_os = "linux")]
mod under_a_memory_cap {
    use super::*;

    /// A zip of one file that says it is `claimed` bytes long, and unpacks to a gigabyte of blanks.
    fn endless_zip(name: &str, claimed: u32) -> Vec<u8> {
        // Deflate's fixed codes: a block, a blank, then "258 more of the same" again and again.
        let bits = format!("110{}{}", "01010000", "1100010100000".repeat(9));
        let byte = |bits: &[u8]| bits.iter().rfold(0, |byte, bit| byte << 1 | (bit - b'0'));
        let opening = Vec::from_iter(bits.as_bytes().chunks(8).map(byte));
        let packed = [&opening[..2], &opening[2..15].repeat(500_000)].concat();
        let number = |value: usize| (value as u32).to_le_bytes();
        let sizes = [number(packed.len()), claimed.to_le_bytes(), number(name.len())].concat();
        let header = [&[20, 0, 0, 0, 8, 0, 0, 0, 33, 0, 0, 0, 0, 0][..], &sizes].concat();
        let file = [b"PK\x03\x04", &header[..], name.as_bytes(), &packed].concat();
        let list = [b"PK\x01\x02\x14\0", &header[..], &[0; 14], name.as_bytes()].concat();
        let end =
            [&b"PK\x05\x06\0\0\0\0\x01\0\x01\0"[..], &number(list.len()), &number(file.len())];
        [file, list, end.concat(), vec![0; 2]].concat()
    }

    #[track_caller]
    fn check(folder: &Folder, path: &str, status: i32, wanted: &str) {
        let capped = "ulimit -v 524288 && ulimit -t 30 && exec \"$0\" check \"$1\"";
        let mut command = Command::new("sh");
        command.args(["-c", capped, env!("CARGO_BIN_EXE_chinwag"), path]);
        let output = command.current_dir(folder.path("")).output().unwrap();
        let told = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
        assert!(output.status.code() == Some(status) && told.contains(wanted), "{path}: {told}");
    }

    #[test]
    fn oversized_archives_are_refused() {
        let folder = Folder::with(&[]);
        for (bytes, wanted) in [
            (endless_zip("DIALOG01", 1 << 30), "the limit of 16 MB for a script"),
            (endless_zip("DIALOG01", 100_000), "cannot be unpacked"),
            (endless_zip("maps/a.wad", 1 << 30), "the limit of 128 MB for a WAD"),
            (endless_zip("maps/a.wad", 100_000), "cannot be unpacked"),
            (b"PWAD\xff\xff\xff\x7f\x0c\0\0\0".to_vec(), "2147483647 lumps"),
            (wad(&["SCRIPT01"; 5_000], &[0; 1516 * 1_000]), "the limit of 64 MB of scripts"),
        ] {
            folder.write("mod.pk3", bytes);
            check(&folder, "mod.pk3", 1, wanted);
        }
    }

    #[test]
    fn includes_cannot_multiply() {
        let folder = Folder::with(&[("F30", &script(&[]))]);
        for level in 0..30 {
            folder.write(&format!("F{level}"), script(&[&*format!("F{}", level + 1); 10]));
        }
        check(&folder, "F0", 0, "No errors in 31 modules");
        folder.write("F30", script(&["F0"]));
        check(&folder, "F0", 1, "leads back to this file");
    }
}

#[test]
#[ignore = "needs deutex"]
fn deutex_reads_what_is_packed() {
    let folder = with_shop();
    // deutex wants a game beside the mod, and knows both as Strife's by their ENDSTRF.
    let game = wad(&["PLAYPAL", "PNAMES", "ENDSTRF"], &[0; 768 * 14]);
    folder.write("game/strife1.wad", [b"I", &game[1..]].concat());
    folder.write("mod.wad", wad(&["ENDSTRF"], &[0; 4000]));
    folder.run(0, "strife pack SCRIPT02.usdf -o mod.wad");

    let mut deutex = Command::new("deutex");
    deutex.args(["-strife", "game", "-scripts", "-xtract", "mod.wad"]).current_dir(folder.path(""));
    let output = deutex.output().expect("deutex is on the PATH");
    assert!(output.status.success(), "{output:?}");
    let dump = Vec::from_iter(folder.read("scripts/script02.txt").split_whitespace()).join(" ");
    // Its own names for the gift, the three costs, the first amount and the link.
    for numbers in ["whata 125; whatb 168; whatc -1; whatd -1; whate 10;", "whath -2;"] {
        assert!(dump.contains(numbers), "no {numbers:?} in:\n{dump}");
    }
    for wanted in ["Quill", "Patches, ten apiece.", "One patch", "Mind how you go.", "We are shut."]
    {
        assert!(dump.contains(wanted), "no {wanted:?} in:\n{dump}");
    }
}

#[test]
fn files_that_are_named_together_load_in_that_order_and_import_their_translations() {
    let talk = script(&[]).replace("Hi", "$HI");
    let folder = Folder::with(&[
        ("mod/DIALOG01.txt", &talk),
        ("mod/language.enu", "[enu default] HI = \"Hello.\"; [de] HI = \"Hallo.\";"),
        ("words/language.fr", "[fr] HI = \"Salut.\";"),
    ]);
    for (name, words) in [("a.wad", "[de] HI = \"Tag.\";"), ("b.wad", "[de] HI = \"Moin.\";")] {
        folder.write(name, wad(&["LANGUAGE"], words.as_bytes()));
    }
    let import = "import mod/DIALOG01.txt mod/language.enu words/language.fr b.wad a.wad -o story";
    assert!(!folder.run(0, import).told.contains("warning"));
    for (command, wanted) in [
        ("play mod/DIALOG01.txt --lang de", "Hallo."),
        ("play story", "Hello."),
        ("play story --lang de", "Tag."),
        ("play story --lang fr", "Salut."),
    ] {
        assert!(folder.feed(0, command, "").out.contains(wanted), "{command}");
    }
}
