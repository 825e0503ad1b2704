use crate::Folder;

const GAME: [(&str, &str); 5] = [
    ("game/story/main.ink", "INCLUDE ../shared.ink\nINCLUDE acts/Act 1.ink\n-> dock\n"),
    ("game/story/main.json", "\u{feff}{\"inkVersion\":21,\"root\":[]}"),
    ("game/story/acts/Act 1.ink", "INCLUDE ..\\lib\\Pier.ink\n== dock\n{fare} coins.\n-> pier\n"),
    ("game/lib/pier.ink", "== pier\nGulls.\n-> END\n"),
    ("game/shared.ink", "VAR fare = 2\n"),
];

#[test]
fn a_story_is_the_same_from_its_main_file_and_from_any_folder() {
    let folder = Folder::with(&GAME);
    for (index, path) in ["game/story/main.ink", "game/story", "./game"].into_iter().enumerate() {
        assert_eq!(folder.opening(path), "2 coins.");
        assert!(!folder.run(0, &format!("check {path}")).told.contains("warning"));
        folder.run(0, &format!("verify {path}"));
        folder.run(0, &format!("import {path} -o out/{index}"));
        folder.run(0, &format!("fmt out/{index} --check"));
        assert_eq!(folder.opening(&format!("out/{index}")), "2 coins.");
        assert!(folder.read(&format!("out/{index}/shared.wag")).contains("fare"));
        assert!(folder.read(&format!("out/{index}/lib/pier.wag")).contains("Gulls."));
    }
    let mut inside = folder.command("import main.ink -o out");
    assert!(inside.current_dir(folder.path("game/story")).output().unwrap().status.success());
    assert!(folder.read("game/story/out/lib/pier.wag").contains("Gulls."));
}

#[test]
fn only_scripts_are_included_from_outside_the_folder() {
    let folder = Folder::with(&[("s/main.ink", "INCLUDE ../diary.txt\n"), ("diary.txt", "Mine.")]);
    folder.run(1, "check s/main.ink").tells(&["main.ink:1", "only .ink files"]);
    folder.write("s/main.ink", format!("INCLUDE {}\n", folder.path("a.ink").display()));
    folder.run(1, "check s/main.ink").tells(&["main.ink:1", "from the main file's folder"]);
}

#[test]
fn a_part_or_a_compiled_story_points_to_the_main_file() {
    let folder = Folder::with(&[
        ("s/main.ink", "INCLUDE acts/one.ink\nINCLUDE two.ink\nVAR fare = 2\n-> dock\n"),
        ("s/acts/one.ink", "== dock\n{fare} coins.\n-> pier\n"),
        ("s/two.ink", "== pier\nGulls.\n-> END\n"),
        ("s/main.ink.json", "{\"inkVersion\":21,\"root\":[]}"),
    ]);
    folder.run(1, "check s/acts/one.ink").tells(&["a part of s/main.ink"]);
    folder.run(0, "check s/two.ink").tells(&["a part of s/main.ink"]);
    folder.run(1, "play s/main.ink.json").tells(&["give the .ink file"]);
    folder.write("s/draft.ink", "An old beginning.\n");
    folder.run(1, "import s -o out").tells(&["s/draft.ink", "such as s/main.ink"]);
}
