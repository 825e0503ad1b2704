//! What follows a `[was]`: compiled mods, translations and recordings.

use crate::Folder;

const MAIN: &str = "\
enum Mood: calm, angry
global mood = angry
global gold = 3
character Ann
character Bob
global host: speaker = Ann
call inn.gift [@a]
call inn.talk [@b]
";
const INN: &str = "\
var trust = 1
let twice = trust * 2

== start
Bob: Unused. [@unused]

== gift
Bob: Take it. [@take]

== talk
Bob: Well? [@well]
";
const YARD: &str = "use shop as stall\n== visit\ncall stall [@c]\n";
const MOD: &str = "\
patch inn
    reword @take: Have it. [@m0]
    after @take
        Ann: Angry. [if mood == angry] [@m1]
        : At home. [if host == Ann] [@m2]
        : {gold} {inn.trust} {inn.twice} {visits(inn.gift)} {seen(inn@take)}. [@m3]
patch yard
    after stall@cost
        : Steep. [@m4]
";

/// A game, with a mod that is compiled against it, and how they play together.
fn modded(own: &str) -> (Folder, String) {
    let main = format!("{MAIN}call yard.visit [@d]\n");
    let folder = Folder::with(&[
        ("g/main.wag", &main),
        ("g/inn.wag", INN),
        ("g/yard.wag", YARD),
        ("g/shop.wag", ": Two coins. [@cost]\n"),
        ("m/own.wag", own),
    ]);
    folder.run(0, "fmt m --game g");
    folder.run(0, "build m --game g -o m.wagc");
    let played = folder.run(0, "play g --at main --mod m.wagc").out;
    (folder, played)
}

#[test]
fn a_compiled_mod_follows_a_rename_or_a_move() {
    for commands in [
        &["rename g inn pub"][..],
        &["rename g shop store"],
        &["rename g inn.gift boon"],
        &["rename g inn.trust faith"],
        &["rename g gold coins"],
        &["rename g yard.stall booth"],
        &["rename g inn@take have"],
        &["rename g calm easy"],
        &["move g inn.gift gifts"],
        &["move g inn.trust state"],
        &["rename g inn@take have", "move g inn.gift gifts", "rename g gifts.gift boon"],
        &["move g inn.gift gifts", "rename g inn pub", "rename g gifts boons"],
        &["move g inn.gift gifts", "rename g gifts@take have"],
    ] {
        let (folder, before) = modded(MOD);
        for words in ["Have it.", "Angry.", "At home.", "3 1 2 1 true.", "Steep."] {
            assert!(before.contains(words), "{before}");
        }
        commands.iter().for_each(|command| _ = folder.run(0, command));
        let after = folder.run(0, "play g --at main --mod m.wagc");
        assert_eq!((&*after.out, &*after.told), (&*before, ""), "{commands:?}");
    }
}

#[test]
fn a_compiled_mod_that_cannot_follow_a_rename_is_left_out() {
    let declares = "global gold = 3\npatch inn\n    after @take\n        : {gold}. [@m]\n";
    for (own, command, cause) in [
        (MOD, "rename g angry cross", "renamed that variant to `cross`"),
        (MOD, "rename g Ann Anna", "renamed that character to `Anna`"),
        (MOD, "rename g Mood Temper", "was compiled against"),
        (MOD, "rename g inn.twice double", "the let `twice`"),
        (declares, "rename g gold coins", "renamed that global to `coins`"),
    ] {
        let (folder, _) = modded(own);
        folder.run(0, command);
        folder.run(1, "check g --mod m.wagc").tells(&["the mod `m` is left out", cause]);
    }
}

#[test]
fn a_mod_that_is_built_after_a_rename_may_use_the_old_name() {
    let (folder, _) = modded(MOD);
    folder.run(0, "rename g angry cross");
    let own = "patch inn\n    after @take\n        : {\"angry\"} {mood == cross}. [@m]\n";
    folder.write("m/own.wag", own);
    folder.run(0, "build m --game g -o m.wagc");
    assert!(folder.run(0, "play g --at main --mod m.wagc").out.contains("angry true."));
}

#[test]
fn translations_and_recordings_follow_a_line_that_changes_its_id() {
    let call = "call yard.part [@c]\n";
    for (main, yard, pinned) in [
        (call, "== part\nAnn: Hello. [@hi] [was main@hello]\n", "g/yard.wag"),
        ("Ann: Hello. [@hi] [was @hello]\n", "== part\nend\n", "g/main.wag"),
    ] {
        let folder = Folder::with(&[
            ("g/main.wag", "Ann: Hello. [@hello]\n"),
            ("a/main/hello.Ann.wav", "sound"),
            ("de.csv", "id,translation\nmain@hello,Hallo.\n"),
        ]);
        folder.run(0, "loc import g de.csv --lang de");
        folder.run(0, "voice g --audio a");
        folder.run(0, "build g -o old.wagc");
        folder.write("g/main.wag", main);
        folder.write("g/yard.wag", yard);
        folder.run(0, "check g").tells(&["not `main/hello`", "`chinwag fmt`"]);
        folder.run(0, "fmt g");
        assert!(folder.read(pinned).contains("[#recorded_in: \"main@hello\"]"));
        assert_eq!(folder.run(0, "fmt g --check").told, "");
        assert!(folder.run(0, "voice g --audio a --check").out.contains("1 current"));
        assert!(folder.run(0, "play g --at main --lang de").out.contains("Hallo."));
        assert!(folder.run(0, "loc export g --lang de").out.contains("1 translated, 0 stale"));

        // A language file that was built for the old story.
        let built = std::fs::read(folder.path("old.de.wagl")).unwrap();
        folder.run(0, "build g -o new.wagc");
        std::fs::write(folder.path("new.de.wagl"), built).unwrap();
        assert!(folder.run(0, "play new.wagc --at main --lang de").out.contains("Hallo."));
    }
}
