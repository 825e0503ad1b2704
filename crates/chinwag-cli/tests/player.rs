//! The terminal player, driven through pipes.

use std::fs;
use std::io::{BufRead, BufReader, Read, Write};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

use tempfile::TempDir;

const INN: &str = "\
global gold = 3
command give(item: text)
== start
: The fire is low.
Orloth: What will it <b>be</b>? [#weary] [@greet]
* An ale. [needs gold >= 2] [@ale]
    set gold -= 2
    do give(\"ale\")
    -> start
* Nothing. [@nothing]
end parted
on end
    Orloth: Mind the step.
";

const MENU: &str = "Orloth: What will it be? [#weary]\n  1. An ale.\n  2. Nothing.\n";

struct Project(TempDir);

struct Played {
    out: String,
    errors: String,
    status: Option<i32>,
}

impl Project {
    fn of(script: &str) -> Self {
        let project = Self(TempDir::new().unwrap());
        project.write("inn.wag", script);
        project
    }

    fn write(&self, name: &str, text: &str) {
        fs::write(self.0.path().join(name), text).unwrap();
    }

    /// As many editors do: a new file takes the old one's name.
    fn save_by_rename(&self, text: &str) {
        self.write("inn.wag.new", text);
        fs::rename(self.0.path().join("inn.wag.new"), self.0.path().join("inn.wag")).unwrap();
    }

    fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.0.path().join(name)).unwrap()
    }

    fn spawn(&self, args: &[&str]) -> Child {
        let mut command = Command::new(env!("CARGO_BIN_EXE_chinwag"));
        command.current_dir(self.0.path()).arg("play").args(args);
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap()
    }

    fn play(&self, input: &str) -> Played {
        let mut child = self.spawn(&["."]);
        // The player may have refused the story and left.
        let _ = child.stdin.take().unwrap().write_all(input.as_bytes());
        let output = child.wait_with_output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Played {
            out: text(output.stdout),
            errors: text(output.stderr),
            status: output.status.code(),
        }
    }

    #[track_caller]
    fn transcript(&self, input: &str) -> String {
        let played = self.play(input);
        assert_eq!(played.status, Some(0), "{}", played.errors);
        played.out
    }

    #[track_caller]
    fn ends_with(&self, input: &str, ending: &str) {
        let out = self.transcript(input);
        assert!(out.ends_with(ending), "{out}");
    }

    #[track_caller]
    fn refuses(&self, input: &str, cause: &str) {
        let played = self.play(input);
        assert!(played.errors.contains(cause), "{}", played.errors);
        assert_eq!(played.status, Some(1));
    }
}

#[test]
fn the_manuals_example_plays_as_shown() {
    let manual = include_str!("../../../docs/player.md");
    let blocks =
        manual.split("```").skip(1).step_by(2).map(|block| block.split_once('\n').unwrap().1);
    let [script, moves, transcript] = blocks.collect::<Vec<_>>()[..] else {
        panic!("three blocks")
    };
    assert_eq!(Project::of(script).transcript(moves), transcript.replace('\r', ""));
}

#[test]
fn input_may_be_untidy_and_may_end_at_any_time() {
    let inn = Project::of(INN);
    assert_eq!(inn.transcript(""), format!("The fire is low.\n{MENU}"));
    assert_eq!(inn.transcript("\u{feff} 1 \r\n\r\n/VARS\r\n2"), inn.transcript("1\n/vars\n2\n"));
    inn.ends_with("/quit\nnever read\n", MENU);
}

#[test]
fn a_bad_row_is_named() {
    let inn = Project::of(INN);
    inn.refuses("\n3\n", "row 2 of the input: `3` is not a choice; give a number from 1 to 2");
    inn.refuses("1\r2\r", "row 1 of the input: it holds a carriage return");
    inn.refuses("0\n", "row 1 of the input: `0` is not a choice");
    inn.refuses("1\n1\n", "row 2 of the input: choice 1, \"An ale.\", is disabled");
    inn.refuses("2\n1\n", "row 2 of the input: the talk is over");
    inn.refuses("/dance\n", "`/dance` is not a command");
    inn.refuses("/set gold plenty\n", "`gold` must be");
    inn.refuses("/set gold\n", "needs a name and a value");
    inn.refuses("/back\n", "nothing to go back to");
    inn.refuses("/talk\n", "still open");
    inn.refuses("/load lost.json\n", "lost.json: there is no such file");
}

#[test]
fn variables_are_set_and_listed() {
    let inn = Project::of("global gold = 1\nglobal code = \"\"\n* Go.\n: {gold} {code}\n");
    inn.ends_with(
        "/set gold = 9\n/set code 007\n1\n/vars\n",
        "9 007\n(the talk ends)\ncode = \"007\"\ngold = 9\n",
    );
    inn.ends_with("/vars GOL\n", "Go.\ngold = 1\n");
}

#[test]
fn back_restores_the_world_and_warns_of_commands() {
    let ending =
        format!("(back; commands that were already sent are not undone)\n{MENU}gold = 3\n");
    Project::of(INN).ends_with("1\n/back\n/vars\n", &ending);
    Project::of(INN).ends_with("2\n/back\n", &format!("(the talk ends: parted)\n(back)\n{MENU}"));
}

#[test]
fn leaving_runs_on_end_and_the_world_lasts() {
    let out = Project::of(INN).transcript("1\n/stop\n/talk\n");
    assert!(
        out.contains("(you leave)\nOrloth: Mind the step.\n(the talk ends)\n(talking to inn)\n"),
        "{out}"
    );
    assert!(out.ends_with("  1. An ale. (disabled)\n  2. Nothing.\n"), "{out}");
}

#[test]
fn with_several_modules_the_player_asks_whom() {
    let town = Project::of("global met = false\nset met = true\nOrloth: Welcome.\n");
    town.write("ferry.wag", "Mara: Met him? {met}\n");
    let expected = "  1. Talk to ferry\n  2. Talk to inn\n(talking to inn)\nOrloth: Welcome.\n(the talk ends)\n\
                    (talking to ferry)\nMara: Met him? true\n(the talk ends)\n";
    assert_eq!(town.transcript("2\n/talk ferry\n"), expected);
    town.refuses("smithy\n", "smithy");
}

#[test]
fn calls_take_their_stand_in_or_ask() {
    let shop = Project::of(
        "query open() -> bool = true\nquery name() -> text\ncommand pay(n: int) -> int\nvar left = 0\n\
         set left = do pay(2) [if open()]\n: {name()} has {left}.\n",
    );
    let expected = "(ask open() -> true)\nPay 2? (a whole number)\n> 5\n\
                    Name? (some text)\n> 42\n42 has 5.\n(the talk ends)\n";
    assert_eq!(shop.transcript("5\n42\n"), expected);
    shop.refuses("five\n", "row 1 of the input: the answer to `pay(2)` must be");
}

#[test]
fn an_extern_keeps_what_is_set_through_a_step_back_and_a_save() {
    let mine = Project::of(
        "extern gold: int = 0\n== start\n: You have {gold}.\n* Dig.\n    set gold += 5\n    -> start\n",
    );
    let had = |input| {
        let transcript = mine.transcript(input);
        let amounts = transcript.lines().filter_map(|row| row.strip_prefix("You have "));
        amounts.collect::<String>()
    };
    assert_eq!(had("1\n1\n/back\n/save\n1\n"), "0.5.10.5.10.");
    assert_eq!(had("/load\n1\n/set gold ٢\n1\n"), "0.10.7.");
}

#[test]
fn a_changed_answer_opens_the_menu_anew() {
    let door = Project::of(
        "query has(item: text) -> bool = false\n* Unlock. [needs has(\"old key\")]\n    end in\n* Go.\n",
    );
    let transcript = door.transcript("/vars\n/set has(\"old key\") yes\n1\n");
    assert!(transcript.contains("has(\"old key\") = false\n"), "{transcript}");
    assert!(transcript.ends_with("  1. Unlock.\n  2. Go.\n> Unlock.\n(the talk ends: in)\n"));
    door.refuses("/set has(\"old kye\") yes\n", "the story has not asked");
    door.refuses("/set has(\"old key\") 3\n", "must be");
}

#[test]
fn piped_input_has_a_row_for_each_time_that_a_question_is_put() {
    let tide = Project::of("query depth() -> float\n: {depth()}\n: {depth()}\n");
    let transcript = tide.transcript("1,5\n٥\n");
    assert!(transcript.contains("\n1.5\n") && transcript.contains("\n5\n"), "{transcript}");
    tide.refuses("1,500\n", "must be");
}

#[test]
fn saves_of_both_forms_load_in_a_later_run() {
    let inn = Project::of(INN);
    inn.transcript("1\n/save\n/save\n/save small.wags\n");
    assert!(
        inn.read("chinwag-save.json").starts_with(b"{")
            && inn.read("small.wags").starts_with(b"WAGS")
    );
    for load in ["/load", "/load small.wags"] {
        inn.ends_with(
            &format!("{load}\n/vars\n"),
            "  1. An ale. (disabled)\n  2. Nothing.\ngold = 1\n",
        );
    }
    inn.write("inn.wag", &INN.replace("gold", "silver"));
    let out = inn.transcript("/load\n");
    assert!(out.lines().any(|row| row.starts_with('(') && row.contains("gold")), "{out}");
}

#[test]
fn a_file_that_is_not_a_save_is_kept() {
    let inn = Project::of(INN);
    inn.write("notes.json", "{\"todo\": 1}");
    inn.refuses("/save inn.wag\n", "inn.wag exists");
    inn.refuses("/save notes.json\n", "not a Chinwag save");
    inn.refuses("/load notes.json\n", "not a Chinwag save");
    assert_eq!((inn.read("inn.wag"), inn.read("notes.json")), (INN.into(), "{\"todo\": 1}".into()));
}

#[test]
fn a_fault_names_its_line() {
    Project::of("var none = 0\n: Sharing out.\n: {6 / none} each.\n").refuses("", "inn.wag:3: ");
}

#[test]
fn text_never_becomes_an_escape_code() {
    let inn = Project::of("global name = \"\"\n* Go.\n{speaker(name)}: I am {name}.\n");
    let played = inn.play("/set name \u{1b}[2J\u{9b}x\n1\n/vars\n/\u{1b}[2J\n");
    assert!(played.out.contains("I am \\u{1b}[2J\\u{9b}x."), "{}{}", played.out, played.errors);
    assert!(!(played.out + &played.errors).contains(['\u{1b}', '\u{9b}']));
}

/// A player with `--watch`, whose rows are awaited one by one.
struct Watching {
    child: Child,
    out: Receiver<String>,
    errors: Receiver<String>,
}

impl Watching {
    fn start(project: &Project, path: &str) -> Self {
        fn rows(stream: impl Read + Send + 'static) -> Receiver<String> {
            let (sender, rows) = mpsc::channel();
            std::thread::spawn(move || {
                BufReader::new(stream).lines().all(|row| sender.send(row.unwrap()).is_ok())
            });
            rows
        }
        let mut child = project.spawn(&[path, "--watch"]);
        Self {
            out: rows(child.stdout.take().unwrap()),
            errors: rows(child.stderr.take().unwrap()),
            child,
        }
    }

    fn send(&mut self, row: &str) {
        writeln!(self.child.stdin.as_mut().unwrap(), "{row}").unwrap();
    }
}

#[track_caller]
fn await_row(rows: &Receiver<String>, part: &str) {
    let mut rows = std::iter::from_fn(|| rows.recv_timeout(Duration::from_secs(20)).ok());
    assert!(rows.any(|row| row.contains(part)), "no row held `{part}`");
}

#[test]
fn watch_follows_the_includes_of_an_ink_story() {
    let project = Project(TempDir::new().unwrap());
    fs::create_dir(project.0.path().join("story")).unwrap();
    project.write("story/main.ink", "INCLUDE ../inn.ink\n-> inn\n");
    project.write("inn.ink", "== inn\n* [An ale.]\n-> END\n");
    let mut player = Watching::start(&project, "story/main.ink");
    await_row(&player.out, "An ale.");
    project.write("inn.ink", "== inn\n* [An ale.]\n* [A bed.]\n- -> END\n");
    await_row(&player.out, "A bed.");
    player.child.kill().unwrap();
}

#[test]
fn watch_reloads_survives_errors_and_goes_back() {
    for path in [".", "inn.wag"] {
        let inn = Project::of(INN);
        let mut player = Watching::start(&inn, path);
        player.send("1");
        await_row(&player.out, "An ale. (disabled)");

        inn.save_by_rename(&INN.replace("What will it <b>be</b>?", "Another?"));
        await_row(&player.out, "Orloth: Another?");
        await_row(&player.out, "An ale. (disabled)");

        inn.save_by_rename(&INN.replace("-> start", "-> strat"));
        await_row(&player.errors, "strat");
        await_row(&player.out, "play goes on with the old story");

        player.send("/back\n/vars");
        await_row(&player.out, "Orloth: Another?");
        await_row(&player.out, "gold = 3");

        inn.write("inn.wag", &INN.replace("Nothing.", "Not a drop."));
        await_row(&player.out, "2. Not a drop.");
        assert!(player.child.wait().unwrap().success());
    }
}

#[test]
fn watch_finds_an_unstamped_line_again_and_repeats_no_effect() {
    let script = "global knocks = 0\nset knocks += 1\nOrloth: Who is it?\n* Me.\n";
    let inn = Project::of(script);
    let mut player = Watching::start(&inn, ".");
    await_row(&player.out, "1. Me.");
    for wording in ["Who knocks?", "Go away."] {
        inn.save_by_rename(&script.replace("Who is it?", wording));
        await_row(&player.out, wording);
    }
    player.send("/vars");
    await_row(&player.out, "knocks = 1");
    assert!(player.child.wait().unwrap().success());
}

#[test]
fn a_spoken_choice_shows_once_and_voice_keys_do_not_show() {
    let project = Project::of("* Ale. [say] [#voice: a1]\nAnn: Here. [#voice: a2] [#glad]\n");
    assert_eq!(
        project.transcript("1\n"),
        "  1. Ale.\n> Ale.\nAnn: Here. [#glad]\n(the talk ends)\n"
    );
}

const STRIFE_SHOP: &str = r#"namespace = "Strife";
conversation { actor = 6; page { dialog = "Hello."; } }
conversation { actor = 43; page { dialog = "Buying?"; drop = 301;
    choice { text = "Patch"; giveitem = 125; nomessage = "No coin."; nextpage = 1;
        cost { item = 168; amount = 10; } } } }"#;

#[test]
fn a_strife_inventory_is_saved_loaded_and_rolled_back() {
    let project = Project(TempDir::new().unwrap());
    project.write("SCRIPT01", STRIFE_SHOP);
    let mut child = project.spawn(&["SCRIPT01", "--at", "43", "--item", "coin=25"]);
    let moves = "1\n/save s.wags\n1\n/back\n/items\n/item Coin 0\n1\n/load s.wags\n/items\n/kill\n";
    child.stdin.take().unwrap().write_all(moves.as_bytes()).unwrap();
    let output = child.wait_with_output().unwrap();
    let out = String::from_utf8(output.stdout).unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    assert!(out.starts_with("Rebel: Buying?\n  1. Patch for 10\n"), "{out}");
    assert!(out.contains("(Coin -10, now 5)\n") && out.contains("No coin.\n"), "{out}");
    assert_eq!(out.matches("Coin = 15\nHealth = 100\nMedPatch = 1\n").count(), 2, "{out}");
    assert!(out.contains("(you kill Rebel1)\n(the alarm sounds)\n"), "{out}");
}

#[test]
fn sets_and_lists_are_answered_changed_and_saved() {
    let stall = Project::of(
        "enum Item: badge, ticket
query held() -> set of Item
query cost(of_all: list of text, tax: int) -> int = 2
extern wares: list of text = list(\"rope\", \"oil\")
: You hold {held(), list, and}.
* Buy {ware}. [for ware in wares] [#price: {cost(list(ware), 1)}]
    : One {ware}.
",
    );
    let asked = "Held? (any of badge, ticket, with commas between; list() for none)\n";
    assert_eq!(stall.transcript(""), asked);
    stall.refuses("spoon\n", "must be a list whose items are each one of badge, ticket");
    let out = stall.transcript(
        "ticket, badge\n/set wares \"salt, fine\", oil\n/set cost(list(\"oil\"), 1) 9\n/save\n",
    );
    assert!(out.contains("You hold badge and ticket.\n"), "{out}");
    assert!(out.contains("  1. Buy salt, fine. [#price: 2]\n  2. Buy oil. [#price: 9]\n"), "{out}");
    stall.ends_with("/load\n/vars wares\n", "wares = list(\"salt, fine\", \"oil\")\n");
    stall.ends_with("/load\n2\n", "> Buy oil. [#price: 9]\nOne oil.\n(the talk ends)\n");
}

#[test]
fn a_timed_menu_waits_and_tells_what_a_clock_would_do() {
    let project = Project::of(
        "menu [#timeout: 2.5]\n* Hide. [needs false] [#default]\n* Run.\n* Freeze. [#default]\n",
    );
    let shown = "[#timeout: 2.5] (in a game, choice 3 is taken after 2.5 seconds)\n  \
        1. Hide. [#default] (disabled)\n  2. Run.\n  3. Freeze. [#default]\n";
    assert_eq!(project.transcript(""), shown);
}

const BOAT: &str = "\
query chased() -> bool = true
Oda (whispering): We ran
+ from the <b>dog</b> [if chased()] [#fast]
+, and missed it.
* Oh [say]
* Shrug.
+, well.
";

#[test]
fn pieces_are_added_to_their_line() {
    let project = Project::of(BOAT);
    let line = "Oda: We ran from the dog, and missed it. [#direction: whispering] [#fast]\n";
    let opening = format!("{line}(ask chased() -> true)\n  1. Oh\n  2. Shrug.\n");
    assert_eq!(project.transcript("1\n"), format!("{opening}> Oh, well.\n(the talk ends)\n"));
    project.ends_with("2\n", "> Shrug.\nOda: …, well.\n(the talk ends)\n");
    project.ends_with("2\n/back\n", &format!("(back)\n{line}  1. Oh\n  2. Shrug.\n"));
}
