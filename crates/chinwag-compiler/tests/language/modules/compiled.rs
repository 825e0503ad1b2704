//! Modules and mods that are compiled apart, and only meet in the runtime's linker.

use chinwag::{Error, IssueKind, Mod, Package, Story};
use chinwag_compiler::{Compiler, Input, Settings, Source, compile};

use super::transcript;
use crate::harness::Project;

/// One module of a project, as its own file would hold it.
fn loose(case: &str, name: &str) -> Package {
    let mut game = Project::of(case).story().game();
    game.modules.retain(|module| module.name() == name);
    Package::from_bytes(game.to_bytes()).unwrap()
}

fn link_error(packages: [Package; 2]) -> String {
    let [mut game, other] = packages;
    game.merge(other);
    let error = Story::link(&game, &[]).unwrap_err();
    assert!(matches!(error, Error::Link(_)));
    error.to_string()
}

/// A mod that is compiled against a shipped file, and shipped itself.
pub(super) fn mod_of(name: &str, game: &Story, script: &str) -> Mod {
    let shipped = Input::Compiled(Package::from_bytes(game.to_bytes()).unwrap());
    let sources = Input::Sources(vec![Source::new("changes", script)], Settings::default());
    let build = Compiler::default().build(shipped, vec![(name.into(), sources)]);
    assert!(build.story.is_some(), "{}", build.diagnostics[0]);
    Mod {
        name: name.into(),
        package: Package::from_bytes(build.mods[0].package.to_bytes()).unwrap(),
    }
}

#[test]
fn loose_modules_that_no_longer_fit_name_both_ends() {
    let user = || {
        let case = "use shop(price = 2)\n    remove @pitch\n-> shop.hub\n--- file shop\n\
            param price: int\n== hub\n: Buy. [@pitch]";
        loose(case, "main")
    };
    for (shop, expected) in [
        (
            "param price: text\n== hub\n: Buy. [@pitch]",
            "main.wag:1: `main` passes `price` as int, and `shop` takes text",
        ),
        (
            "== hub\n: Buy. [@pitch]",
            "main.wag:1: `main` passes `price`, which is no param of `shop`",
        ),
        (
            "param price: int\nparam tax: int\n== hub\n: Buy. [@pitch]",
            "main.wag:1: `shop` needs the param `tax`, which `main` does not pass",
        ),
        (
            "param price: int\n== hub\n: Buy.",
            "main.wag:2: the module `shop` has no statement `@pitch`",
        ),
        ("param price: int\n: Buy. [@pitch]", "main.wag:3: the module `shop` has no section `hub`"),
        (
            "param price: int\n== hub(n: int)\n: Buy. [@pitch]",
            "but `shop` declares `section hub: (int)`",
        ),
        ("param price: int\nuse main\n== hub\n: Buy. [@pitch]", "`main` uses `shop` uses `main`"),
    ] {
        let error = link_error([user(), loose(&format!(": Hi.\n--- file shop\n{shop}"), "shop")]);
        assert!(error.contains(expected), "{error}");
    }
    let error = link_error([user(), Package::default()]);
    assert_eq!(error, "main.wag:1: `main` needs the module `shop`, which the story does not have");
}

#[test]
fn a_compiled_mod_fits_a_later_version_of_its_game() {
    let old = Project::of("global gold = 1\n: Old. [@line]").story();
    let added = mod_of("rich", &old, "patch main\n    after @line\n        : {gold} coins.");
    let new = Project::of("global a = 0\nglobal gold = 5\n: First.\n: New. [@line]").story();
    let story = Story::link(&new.game(), &[added]).unwrap();
    assert_eq!(story.issues(), []);
    for story in [Story::from_bytes(story.to_bytes()).unwrap(), story] {
        assert_eq!(transcript(&story, 1)[..4], [": First.", ": New.", ": 5 coins.", "end"]);
    }
}

#[test]
fn a_mod_for_another_game_is_left_out_and_the_others_load() {
    let other = Project::of("global mana = 1\n: Hi. [@line]\n--- file tower\n: Up. [@up]").story();
    let game = Project::of(": Hello. [@line]").story();
    let mods = [
        mod_of("stairs", &other, "patch tower\n    remove @up"),
        mod_of("magic", &other, "patch main\n    reword @line: {mana} mana."),
        mod_of("fits", &game, "patch main\n    after @line\n        : Modded."),
    ];
    let story = Story::link(&game.game(), &mods).unwrap();
    assert_eq!(transcript(&story, 1)[..3], [": Hello.", ": Modded.", "end"]);
    let messages = Vec::from_iter(story.issues().iter().map(|issue| issue.to_string()));
    assert_eq!(messages.len(), 2, "{messages:?}");
    for (message, words) in messages.iter().zip([["`magic`", "`mana`"], ["`stairs`", "`tower`"]]) {
        let mut words = words.into_iter().chain(["left out", "another game"]);
        assert!(words.all(|word| message.contains(word)), "{message}");
    }
}

#[test]
fn a_mod_that_turns_the_games_own_menus_into_a_circle_is_left_out() {
    let script = "* Safe. [@safe]\n: Then.\noffer other\n== other\noffer start";
    let game = Project::of(script).story();
    let harmless = Project::of("* Safe. [@safe]\n* Other.").story();
    let cut = mod_of("cut", &harmless, "patch main\n    remove @safe");
    let story = Story::link(&game.game(), &[cut]).unwrap();
    assert_eq!(transcript(&story, 1)[0], "menu Safe.");
    assert_eq!(story.issues()[0].kind, IssueKind::Cycle);
    assert!(story.issues()[0].message.contains("the mod `cut` is left out"));
}

#[test]
fn uses_that_double_at_each_of_forty_levels_are_refused_without_being_expanded() {
    let level = |n: u32| format!("use level{0} as left\nuse level{0} as right\n", n + 1);
    let levels = (0..40).map(|n| Source::new(&format!("level{n}"), level(n)));
    let build = compile(levels.chain([Source::new("level40", ": Deep.")]).collect());
    assert!(build.story.is_none());
    assert_eq!(build.diagnostics.len(), 1);
    let message = build.diagnostics[0].to_string();
    assert!(message.starts_with("level0.wag:1:") && message.contains("more than"), "{message}");
}
