//! Compiled mods in a game that has been reorganised since they were built.

use std::path::{Path, PathBuf};

use chinwag::{IssueKind, Mod, Package, Story};

use super::transcript;
use crate::harness::Project;

fn released(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/released/0.1/moving").join(name)
}

fn script(name: &str) -> String {
    std::fs::read_to_string(released(&format!("{name}.wag"))).unwrap().replace("\r\n", "\n")
}

#[derive(Clone)]
struct Game(Project);

impl Game {
    fn old() -> Self {
        let modules = ["main", "inn", "shop", "bell", "maud"].into_iter();
        modules
            .fold(Self(Project::default()), |game, it| game.add(it, &script(&format!("game/{it}"))))
    }

    fn write(mut self, module: &str, text: String) -> Self {
        self.0.change(&format!("file {module}"), text);
        self
    }

    fn add(self, module: &str, text: &str) -> Self {
        let old = self.0.sources().find(|it| it.module == module).map(|it| it.file.text.clone());
        self.write(module, old.unwrap_or_default() + text)
    }

    fn edit(mut self, old: &str, new: &str) -> Self {
        self.0.edit(old, new);
        self
    }

    fn delete(mut self, module: &str) -> Self {
        self.0.change(&format!("delete {module}"), String::new());
        self
    }

    fn rename(self, old: &str, new: &str, first_row: &str) -> Self {
        let text = [first_row, self.0.text(old)].concat();
        self.delete(old).add(new, &text)
    }

    /// Moves a run of text, from `first` up to `next` or the end.
    fn cut(self, from: &str, first: &str, next: &str, to: &str) -> Self {
        let text = self.0.text(from).to_owned();
        let start = text.find(first).unwrap();
        let end = if next.is_empty() { text.len() } else { text.find(next).unwrap() };
        self.write(from, [&text[..start], &text[end..]].concat()).add(to, &text[start..end])
    }

    fn gift_moved(self) -> Self {
        let game =
            self.cut("inn", "== gift", "== hub", "gifts").edit("call gift", "call gifts.gift");
        game.edit("set trust += 1", "set inn.trust += 1")
    }

    /// A mod as today's compiler ships it.
    fn shipped(&self, text: &str) -> Mod {
        let build = self.clone().add("extra:own", text).0.formatted().build();
        assert!(build.diagnostics.is_empty(), "{}", build.diagnostics[0]);
        let package = Package::from_bytes(build.mods[0].package.to_bytes()).unwrap();
        Mod { name: "extra".into(), package }
    }

    /// Some plays, and what the linker had to say.
    fn with(&self, mods: &[Mod]) -> (Vec<Vec<String>>, Vec<chinwag::Issue>) {
        let story = Story::link(&self.0.story().game(), mods).unwrap();
        ((0..4).map(|seed| transcript(&story, seed)).collect(), story.issues().to_vec())
    }
}

/// As 0.1 built it, and as it is built today.
fn builds(name: &str) -> [Mod; 2] {
    let package = Package::from_bytes(std::fs::read(released(&format!("{name}.wagc"))).unwrap());
    let today = Game::old().shipped(&script(&format!("{name}/{name}")));
    [Mod { name: name.into(), package: package.unwrap() }, today]
}

/// Both builds do what they did. That of 0.1 may warn that so many names were only likely found.
#[track_caller]
fn fits(name: &str, game: Game, likely: usize) {
    assert_eq!(game.with(&[]).0, Game::old().with(&[]).0, "the edit changes the story");
    builds(name)
        .into_iter()
        .zip([likely, 0])
        .for_each(|(it, likely)| does_the_same(it, &game, likely));
}

#[track_caller]
fn does_the_same(own: Mod, game: &Game, likely: usize) {
    let mods = [own];
    let (before, (after, issues)) = (Game::old().with(&mods).0, game.with(&mods));
    let is_as_told = issues.len() == likely && issues.iter().all(|it| it.kind == IssueKind::Moved);
    assert!(is_as_told, "{}: {issues:#?}", mods[0].name);
    assert_ne!(before, Game::old().with(&[]).0);
    assert_eq!(after, before, "{}", mods[0].name);
}

#[track_caller]
fn does_nothing(own: Mod, game: &Game, message: &str) {
    let (plays, issues) = game.with(&[own]);
    assert!(issues.iter().any(|it| it.message.contains(message)), "{issues:#?}");
    assert_eq!(plays, game.with(&[]).0);
}

#[test]
fn edits_within_a_module() {
    let asks = "Ann: Anything else? [@hgg5rpjw]\n";
    let line_moved = Game::old()
        .edit(&format!("{asks}call hub"), "call hub")
        .edit("== hub\n", &format!("== hub\n{asks}"));
    let choices_offered = Game::old().edit("* Wait.", "offer more\n== more\n* Wait.");
    let take = "Ann: Take it. [@clj7v8z7]\n";
    let extracted = Game::old().edit(take, "call part\n").add("inn", &format!("== part\n{take}"));
    let wrapped = Game::old().edit(take, &format!("if true\n    {take}"));
    let reordered = Game::old().edit("calm, cross", "cross, calm");
    let renamed = Game::old()
        .edit("== gift", "== present [was gift]")
        .edit("call gift", "call present")
        .edit("[@hello]", "[@hi] [was @hello]")
        .edit("as stall", "as booth [was stall]")
        .edit("call stall", "call booth")
        .edit("global mood = calm", "global temper = calm [was mood]")
        .edit("set mood", "set temper");
    for game in [extracted, wrapped, reordered, renamed] {
        fits("wide", game, 0);
    }
    fits("stamped", line_moved, 0);
    fits("stamped", choices_offered, 0);
}

#[test]
fn a_section_moves_to_another_file() {
    fits("wide", Game::old().gift_moved(), 0);
    fits("wide", Game::old().gift_moved().edit("== gift", "== gift [was inn.gift]"), 0);
    let hub_moved =
        || Game::old().cut("inn", "== hub", "", "bell").edit("call hub", "call bell.hub");
    fits("wide", hub_moved(), 1);
    fits(
        "wide",
        hub_moved().edit("== hub", "== talk [was inn.hub]").edit(".hub [@", ".talk [@"),
        0,
    );
}

#[test]
fn a_line_with_a_value_moves_to_another_file() {
    let hello = "Ann: Hello, {trust}. [@hello]\n";
    let moved = format!("== greet\n{}", hello.replace("{trust}", "{inn.trust}"));
    fits("wide", Game::old().edit(hello, "call bell.greet\n").add("bell", &moved), 0);
}

#[test]
fn a_variable_moves_or_becomes_a_global() {
    fits("wide", Game::old().edit("var trust", "global trust"), 0);
    let without = || Game::old().edit("var trust = 0\n", "");
    fits("wide", without().add("bell", "global trust = 0\n"), 0);
    let in_bell = || without().edit("{trust}", "{bell.trust}").edit("set trust", "set bell.trust");
    fits("wide", in_bell().add("bell", "var trust = 0\n"), 1);
    fits("wide", in_bell().add("bell", "var trust = 0 [was inn.trust]\n"), 0);
}

#[test]
fn files_are_renamed() {
    for (first_row, likely) in [("[was inn]\n", 0), ("", 4)] {
        let game = Game::old().rename("inn", "pub", first_row).edit("call inn", "call pub");
        fits("wide", game, likely);
    }
    for (first_row, likely) in [("[was shop]\n", 0), ("", 2)] {
        let game = Game::old().rename("shop", "store", first_row).edit("use shop", "use store");
        fits("wide", game, likely);
    }
}

#[test]
fn files_are_joined() {
    let game = Game::old().rename("inn", "bell", "").edit("call inn", "call bell.start");
    fits("wide", game, 4);
}

#[test]
fn statements_are_extracted_to_a_use() {
    let take = "Ann: Take it. [@clj7v8z7]\n";
    let game = Game::old().edit(take, "call part.give\n").add("inn", "use part\n");
    fits("wide", game.add("part", &format!("== give\n{take}")), 0);

    let refunds = ": No refunds. [@n8b0x83v]\n";
    let game = Game::old().edit(refunds, "use terms\ncall terms.all\n");
    fits("wide", game.add("terms", &format!("== all\n{refunds}")), 0);
}

#[test]
fn a_use_is_inlined() {
    let own = Game::old().shipped("patch inn\n    after stall@cost\n        : Steep.\n");
    let game = Game::old().delete("shop").edit("use shop(price = 2) as stall", "let price = 2");
    let rows = script("game/shop").replace("param price: int\n", "");
    does_the_same(own, &game.edit("call stall [@pkp6vmbb]\n", &rows), 0);
}

#[test]
fn a_shared_copy_becomes_a_use() {
    let own = Game::old()
        .shipped("patch maud\n    after @leave\n        : {bell.rung} {visits(bell.ring)}.\n");
    does_the_same(
        own,
        &Game::old().edit("call bell.ring", "use bell as chime\ncall chime.ring"),
        0,
    );
}

#[test]
fn a_module_that_a_mod_uses_is_renamed() {
    let own = "use shop(price = 9)\n    reword @cost: Dear.\npatch maud\n    after @leave\n        call shop\n";
    let game = Game::old().rename("shop", "store", "").edit("use shop", "use store");
    does_the_same(Game::old().shipped(own), &game, 0);
}

#[test]
fn a_namesake_does_not_take_the_place_of_what_was_deleted() {
    let game = Game::old().edit("Ann: Goodbye. [@leave]\n", "");
    builds("named")
        .into_iter()
        .for_each(|it| does_nothing(it, &game, "`inn` has no statement `@leave`"));
    let gone = Game::old().delete("inn").edit("call inn [@pd2tgwbb]\n", "");
    builds("named").into_iter().for_each(|it| does_nothing(it, &gone, "needs the module `inn`"));
    let newcomer = gone.add("zed", "Zed: Off you go. [@leave]\n").add("main", "call zed\n");
    builds("named")
        .into_iter()
        .for_each(|it| does_nothing(it, &newcomer, "needs the module `inn`"));
}

#[test]
fn a_stamp_that_two_modules_derived_is_not_followed_in_silence() {
    let game =
        Game::old().edit("call stall [@pkp6vmbb]\nAnn: Anything else? [@hgg5rpjw]", "call stall");
    let [released, today] = builds("stamped");
    does_nothing(today, &game, "`inn` has no statement `@hgg5rpjw`");
    let issues = game.with(&[released]).1;
    assert!(issues[0].message.contains("taken to have moved to `maud`"), "{issues:?}");
}

#[test]
fn was_settles_a_name_that_others_have_too() {
    let game = || Game::old().edit("Ann: Goodbye. [@leave]\n", "call bell.part\n");
    fits("named", game().add("bell", "== part\nAnn: Goodbye. [@bye] [was inn@leave]\n"), 0);
    fits("named", game().add("bell", "== part [was inn.end]\nAnn: Goodbye. [@leave]\n"), 0);
    let [released, today] = builds("named");
    let unsaid = game().add("bell", "== part\nAnn: Goodbye. [@leave]\n");
    does_the_same(today, &unsaid, 0);
    does_nothing(released, &unsaid, "`inn` has no statement `@leave`");
}

#[test]
fn an_override_of_one_use_does_not_spread_to_others() {
    let two = Game::old().add("maud", "use shop(price = 5)\ncall shop\n");
    let own = two.shipped("patch inn\n    after stall@n8b0x83v\n        : Only here.\n");
    let refunds = ": No refunds. [@n8b0x83v]\n";
    let game = two.edit(refunds, "call bell.terms\n").add("bell", &format!("== terms\n{refunds}"));
    does_nothing(own, &game, "it has moved to `bell`");
}

#[test]
fn a_mod_follows_a_phrase_that_says_what_it_was() {
    let game = |words: &str, more: &str| {
        let game = Game(Project::default()).add("main", ": Hello. [@hello]\n");
        game.add("words", words).add("more", more)
    };
    let old = game(
        "phrase rope: a rope\nphrase ale(n: int): {n} ales\nphrase tea: tea\n\
         global phrase coin: a coin\nglobal phrase key: a key\n",
        "",
    );
    let own = [old.shipped(
        "patch main\n    after @hello\n        \
         : {words.rope}, {words.ale(2)}, {words.tea}, {coin}, {key}.\n",
    )];
    let new = game(
        "phrase cord: a rope [was rope]\nglobal phrase penny: a coin [was coin]\n",
        "phrase beer(n: int): {n} ales [was words.ale]\nglobal phrase brew: tea [was words.tea]\n\
         global phrase pick: a key [was words.key]\n",
    );
    let (plays, issues) = new.with(&own);
    assert!(issues.is_empty(), "{issues:?}");
    assert!(plays[0].concat().contains("a rope, 2 ales, tea, a coin, a key."), "{plays:?}");
}
