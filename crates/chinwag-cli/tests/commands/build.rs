use crate::Folder;

fn game() -> Folder {
    Folder::with(&[
        ("g/inn.wag", "use topics/tide as tide\ncall tide [@ask]\n"),
        ("g/topics/tide.wag", ": Low water. [@low]\n"),
        ("g/chinwag.toml", "start = \"inn\"\n"),
    ])
}

#[test]
fn a_built_file_plays_and_is_the_same_wherever_it_is_built() {
    let folder = game();
    folder.run(0, "build g -o out/game.wagc");
    assert_eq!(folder.opening("out/game.wagc"), "Low water.");
    let from_inside =
        folder.command("build -o ../again.wagc").current_dir(folder.path("g")).output();
    assert!(from_inside.unwrap().status.success());
    let bytes = |name| std::fs::read(folder.path(name)).unwrap();
    assert!(bytes("out/game.wagc") == bytes("again.wagc"));
}

#[test]
fn loose_modules_leave_other_files_alone() {
    let folder = game();
    folder.write("out/notes.txt", "mine");
    folder.run(0, "build g --modules -o out");
    folder.write("h/topics/tide.wag", ": High water. [@low]\n");
    folder.run(0, "build h --modules -o out");
    assert_eq!(folder.opening("out"), "High water.");
    assert_eq!(folder.read("out/notes.txt"), "mine");
    folder.run(1, "check out/inn.wagc").tells(&["topics/tide"]);
}

#[test]
fn errors_and_missing_ids_write_nothing() {
    let folder = Folder::with(&[("new.wag", ": Hi.\n"), ("wrong.wag", "-> nowhere\n")]);
    folder.run(1, "build new.wag -o a.wagc").tells(&["new.wag:1", "chinwag fmt"]);
    folder.run(1, "build wrong.wag -o a.wagc").tells(&["nowhere"]);
    assert!(!folder.path("a.wagc").exists());
}

#[test]
fn an_input_is_never_overwritten() {
    let folder = game();
    folder.run(0, "build g -o game.wagc");
    folder.write("m/m.wag", ": Extra. [@extra]\n");
    for args in ["g -o g/../g/inn.wag", "g -o g/chinwag.toml", "m --game game.wagc -o game.wagc"] {
        folder.run(1, &format!("build {args}")).tells(&["will not overwrite"]);
    }
    folder.run(1, "build g -o g").tells(&["--modules"]);
    assert_eq!(folder.opening("g"), folder.opening("game.wagc"));
}

#[test]
fn a_mod_is_built_against_a_compiled_game() {
    let folder = game();
    folder.run(0, "build g -o game.wagc");
    std::fs::remove_dir_all(folder.path("g")).unwrap();
    folder.write("storm/m.wag", "patch topics/tide\n    reword @low: A surge!\n");
    folder.run(1, "build storm --game game.wagc -o storm.wagc").tells(&["chinwag fmt"]);
    folder.run(0, "fmt storm --game game.wagc");
    folder.run(0, "build storm --game game.wagc -o storm.wagc");
    assert_eq!(folder.opening("game.wagc --mod storm.wagc"), "A surge!");
}

#[test]
fn a_missing_target_stops_the_mods_author_but_not_its_players() {
    let folder = game();
    folder.run(0, "build g -o game.wagc");
    folder.write("storm/m.wag", "patch topics/tide\n    reword @lwo: A surge! [@surge]\n");
    for command in ["check storm", "build storm -o storm.wagc"] {
        let ran = folder.run(1, &format!("{command} --game game.wagc"));
        ran.tells(&["error", "storm/m.wag:2", "did you mean `@low`?"]);
    }
    assert!(!folder.path("storm.wagc").exists());
    assert_eq!(folder.opening("game.wagc --mod storm"), "Low water.");
    assert_eq!(folder.opening("storm --game game.wagc"), "Low water.");
    folder.run(1, "play storm").tells(&["--mod"]);
}

/// `bindings/js/check` plays such pages in a browser.
#[test]
#[ignore = "needs npm and the WebAssembly target; .ci/run runs it"]
fn a_page_is_one_file() {
    let folder = game();
    folder.run(0, "build g --html --title </script><b> -o out/page.html");
    assert_eq!(std::fs::read_dir(folder.path("out")).unwrap().count(), 1);
    let page = folder.read("out/page.html");
    assert!(page.contains("default-src 'none'") && !page.contains("</script><b>"));

    let wasm = String::from_utf8_lossy(chinwag_web::Parts::built().unwrap().wasm);
    assert!(!wasm.contains(env!("CARGO_HOME")), "the page names the builder's folders");
}

#[test]
fn the_flag_says_what_to_install_exactly_if_there_is_no_web_player() {
    let (folder, is_missing) = (game(), chinwag_web::Parts::built().is_err());
    let told = folder.run(is_missing.into(), "build g --html -o out/page.html").told;
    let advises = told.contains("built without its web player") && told.contains("-p chinwag-web");
    assert_eq!((advises, folder.path("out").exists()), (is_missing, !is_missing), "{told}");
}

#[test]
fn a_page_needs_a_pages_name() {
    let folder = game();
    assert!(folder.run(1, "build g --html -o game.wagc").told.contains("ends in .html"));
    assert!(folder.run(2, "build g --html --modules -o page.html").told.contains("--modules"));
    assert!(folder.run(2, "build g --title Tide -o game.wagc").told.contains("--html"));
}
