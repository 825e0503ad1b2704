use chinwag_formats::strife::model::{Layout, Role};
use chinwag_formats::strife::{self, Slot};

use crate::includes::said;
use crate::{
    SHOP, assert_holds, compiled, input, map_wad, pk3, read, read_clean, saying, shown, wad,
};

#[test]
fn a_wad_gives_its_scripts_and_nothing_else() {
    let lump = compiled(SHOP, Layout::Retail);
    let (own, shared) = (saying("Own.", &["Shared"]), saying("Shared.", &[]));
    let scripts = read_clean(&[input(
        "mod.wad",
        wad(&[
            ("SCRIPT00", &lump),
            ("SCRIPT02", &lump),
            ("SCRIPT03", b"#include \"common.acs\""),
            ("REJECT", &[0; 1516]),
            ("E1M1", b""),
            ("TEXTMAP", b"namespace = \"zdoom\";"),
            ("DIALOGUE", own.as_bytes()),
            ("ENDMAP", b""),
            ("SHARED", shared.as_bytes()),
        ]),
    )]);
    let map = |name: &str| Role::Map(name.into());
    let roles = Vec::from_iter(scripts.iter().map(|it| (&*it.module, it.role.clone(), it.common)));
    let wanted = [
        ("SCRIPT00", Role::Common, None),
        ("SCRIPT02", map("MAP02"), Some(0)),
        ("E1M1", map("E1M1"), None),
        ("SHARED", Role::Other, None),
    ];
    assert_eq!(roles, wanted);
    assert_eq!(said(&scripts, 2), ["Shared.", "Own."]);
    assert_eq!(scripts[2].file.path, "mod.wad/E1M1/DIALOGUE");
}

#[test]
fn a_pk3_gives_its_files_maps_and_wads() {
    let own = saying("Own.", &["talk/Inn.txt", "ROOT", "INNER"]);
    let bytes = pk3(&[
        ("maps/town.wad", &map_wad("MAP01", &own)),
        ("talk/inn.txt", saying("Inn.", &[]).as_bytes()),
        ("root.txt", saying("Root.", &[]).as_bytes()),
        ("extra.wad", &wad(&[("INNER", saying("Inner.", &[]).as_bytes())])),
        ("readme.txt", b"conversation is an art"),
    ]);
    let scripts = read_clean(&[input("mod.pk3", bytes)]);
    assert_eq!((scripts.len(), &scripts[0].role), (4, &Role::Map("TOWN".into())));
    assert_eq!(said(&scripts, 0), ["Inn.", "Root.", "Inner.", "Own."]);
}

#[test]
fn a_folder_around_the_whole_mod_is_looked_through() {
    let bytes = pk3(&[
        ("Mod/maps/town.wad", &map_wad("MAP01", &saying("Own.", &["talk/inn.txt", "ROOT"]))),
        ("Mod/talk/inn.txt", saying("Inn.", &[]).as_bytes()),
        ("Mod/root.txt", saying("Root.", &[]).as_bytes()),
    ]);
    assert_eq!(said(&read_clean(&[input("mod.zip", bytes)]), 0), ["Inn.", "Root.", "Own."]);

    let own = saying("Own.", &["talk/inn.txt"]);
    let bytes =
        pk3(&[("talk/own.txt", own.as_bytes()), ("talk/inn.txt", saying("Inn.", &[]).as_bytes())]);
    assert_eq!(said(&read_clean(&[input("mod.pk3", bytes)]), 0), ["Inn.", "Own."]);
}

#[test]
fn files_that_share_a_lump_name_are_each_found_by_path() {
    let own = saying("Own.", &["villager_ada.txt", "villager_bo.txt", "VILLAGER"]);
    let bytes = pk3(&[
        ("DIALOG01.txt", own.as_bytes()),
        ("villager_ada.txt", saying("Ada.", &[]).as_bytes()),
        ("villager_bo.txt", saying("Bo.", &[]).as_bytes()),
    ]);
    assert_eq!(said(&read_clean(&[input("mod.pk3", bytes)]), 0), ["Ada.", "Bo.", "Own."]);
}

#[test]
fn an_editors_backup_is_read_only_if_it_is_named() {
    let text = saying("Old.", &[]);
    let map = map_wad("MAP01", &text);
    for (path, bytes) in [
        ("map01.wad.backup2", &map[..]),
        ("map01.wad.BAK", &map),
        ("inn.txt~", text.as_bytes()),
        ("DIALOG01.bak", text.as_bytes()),
    ] {
        assert!(!strife::is_found(path, bytes, bytes.len()), "{path}");
        assert!(strife::is_found("kept", bytes, bytes.len()));
        assert_eq!(said(&read_clean(&[input(path, bytes)]), 0), ["Old."]);
    }
}

#[test]
fn a_map_loads_one_script() {
    let (lump, text) = (compiled(SHOP, Layout::Retail), saying("Hi.", &[]));
    let lumps = [("DIALOG01", text.as_bytes()), ("SCRIPT01", &lump), ("DIALOG01", text.as_bytes())];
    let (scripts, told) = read(&[input("a.wad", wad(&lumps))]);
    let roles = Vec::from_iter(scripts.iter().map(|it| (&*it.lump, it.role.clone())));
    assert_eq!(roles, [("SCRIPT01", Role::Other), ("DIALOG01", Role::Map("MAP01".into()))]);
    assert_holds(&told, "a.wad/DIALOG01: a later lump of the same name replaces this one");
    assert_holds(&told, "a.wad/SCRIPT01: MAP01 loads a.wad/DIALOG01 instead of this");
}

#[test]
fn a_damaged_archive_is_named() {
    let whole = wad(&[("DIALOG01", b"namespace")]);
    let with = |at: usize| [&whole[..at], &[0xff; 4], &whole[at + 4..]].concat();
    let zipped = pk3(&[("DIALOG01", b"namespace")]);
    for (path, bytes, wanted) in [
        ("a.wad", with(4), "its list of 4294967295 lumps runs past its end"),
        ("a.wad", with(25), "its lump DIALOG01 runs past its end"),
        ("a.wad", whole[..8].to_vec(), "this is not a WAD"),
        ("a.wad", wad(&[("PLAYPAL", b"rgb")]), "there is no dialogue in this"),
        ("a.pk3", zipped[..60].to_vec(), "this cannot be opened as a PK3"),
    ] {
        assert_holds(&read(&[input(path, bytes)]).1, wanted);
    }
}

#[test]
fn packing_replaces_and_adds_and_keeps_the_rest() {
    let (text, lump) = (saying("Hi.", &[]), compiled(SHOP, Layout::Retail));
    let lumps = |script: &[u8], dialogue: &[(&str, &[u8])], added: &[(&str, &[u8])]| {
        let start: [(&str, &[u8]); 4] =
            [("art", b"123"), ("SCRIPT02", script), ("MAP01", b""), ("TEXTMAP", b"map")];
        wad(&[&start, dialogue, &[("ENDMAP", b"end")], added].concat())
    };
    let scripts = [
        (Slot::of_file("src/script02.usdf"), input("a", SHOP)),
        (Slot::Map("map01".into()), input("b", &text)),
        (Slot::of_file("DIALOG03.txt"), input("c", &text)),
    ];
    let pack = |old| strife::pack(Some(&input("a.wad", old)), &scripts, Layout::Retail).0.unwrap();
    let packed = pack(lumps(b"old", &[], &[]));
    let text = text.as_bytes();
    assert_eq!(packed, lumps(&lump, &[("DIALOGUE", text)], &[("DIALOG03", text)]));
    assert_eq!(pack(packed.clone()), packed);
}

#[test]
fn packing_refuses_what_a_game_would_not_load() {
    let (text, lump) = (saying("Hi.", &[]).into_bytes(), compiled(SHOP, Layout::Retail));
    for (slot, bytes, wanted) in [
        (Slot::of_file("shopkeeper.txt"), &text[..], "cannot be `SHOPKEEPER`"),
        (Slot::Map("MAP09".into()), &text, "it has no map `MAP09`"),
        (Slot::of_file("SCRIPT01"), &text, "only the Strife namespace"),
        (Slot::of_file("DIALOG01"), &lump, "only as text"),
        (Slot::of_file("DIALOG01"), &text[..30], "error: "),
    ] {
        let (packed, told) = strife::pack(None, &[(slot, input("a", bytes))], Layout::Retail);
        assert_eq!(packed, None);
        assert_holds(&shown(&told), wanted);
    }
}

#[test]
fn a_gameinfo_that_names_its_iwad_is_no_wad() {
    let gameinfo = b"IWAD = \"strife1.wad\"\n";
    assert!(!strife::is_found("GAMEINFO.txt", gameinfo, gameinfo.len()));
    assert!(strife::is_found("mod.dat", &wad(&[]), 12));
}
