//! Runs the examples in the manual, and plays the example story.
//!
//! Each page has a folder of its own, which starts with a copy of `examples/`. The only
//! dictionary that is installed is the one in `dictionary/`.
//!
//! - A `wag` block is written to the path in its first row (`// town/baker.wag`), or else to a file
//!   of its own. Its project, the first part of that path, must check with no error or warning,
//!   unless a later command names that project.
//! - A `wagtest` block is written to the path in its first row.
//! - A `csv`, `zsdf` or `language` block is written to the path after that word (`csv de.csv`).
//! - A `transcript` block holds `$ chinwag …` rows, each followed by all that it prints. With no
//!   such row, it plays the latest `wag` block. A `> text` row picks that choice, and `…` stands
//!   for any text. A row may also be `$ cat FILE`, `$ mv FROM TO` or `$ echo WORDS > FILE`.

use std::collections::BTreeSet;
use std::fs;
use std::io::{Read, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use serde_json::Value;
use tempfile::TempDir;
use walkdir::WalkDir;

fn root() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..")
}

fn read(path: impl AsRef<Path>) -> String {
    fs::read_to_string(root().join(path)).unwrap().replace("\r\n", "\n")
}

/// The files under a folder of the repository, by their paths in it.
fn files_under(folder: &str) -> impl Iterator<Item = PathBuf> {
    let entries = WalkDir::new(root().join(folder)).sort_by_file_name().into_iter();
    let files = entries.map(Result::unwrap).filter(|entry| entry.file_type().is_file());
    files.map(|entry| entry.path().strip_prefix(root()).unwrap().to_owned())
}

fn pages() -> impl Iterator<Item = PathBuf> {
    let files = ["README.md", "docs", "examples"].into_iter().flat_map(files_under);
    files.filter(|path| path.extension().is_some_and(|extension| extension == "md"))
}

/// The language and the text of each fenced block.
fn blocks(page: &str) -> impl Iterator<Item = (&str, &str)> {
    let fenced = page.split("\n```").skip(1).step_by(2);
    fenced.map(|block| block.split_once('\n').unwrap_or((block, "")))
}

/// The number that a choice has in the last menu of a transcript.
fn number_of(choice: &str, transcript: &str) -> String {
    let number = |row: &str| Some(row.strip_suffix(choice)?.strip_suffix(". ")?.trim().to_owned());
    let found = transcript.lines().rev().find_map(number);
    found.unwrap_or_else(|| panic!("`{choice}` is not offered in:\n{transcript}")) + "\n"
}

fn fits(printed: &str, expected: &str) -> bool {
    let Some((head, tail)) = expected.split_once('…') else { return printed == expected };
    printed.strip_prefix(head).is_some_and(|rest| {
        (0..=rest.len()).filter_map(|skipped| rest.get(skipped..)).any(|rest| fits(rest, tail))
    })
}

struct Folder(TempDir);

impl Folder {
    fn with_examples() -> Self {
        let folder = Self(TempDir::new().unwrap());
        files_under("examples").for_each(|path| folder.write(&path, &read(&path)));
        folder
    }

    fn write(&self, path: impl AsRef<Path>, text: &str) {
        let path = self.0.path().join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }

    /// Whether it succeeded, and both its outputs as a terminal would show them.
    fn run(&self, args: &str, input: &str) -> (bool, String) {
        let (mut output, writer) = std::io::pipe().unwrap();
        let mut child = Command::new(env!("CARGO_BIN_EXE_chinwag"))
            .args(args.split_whitespace())
            .current_dir(self.0.path())
            .env("CHINWAG_DICTIONARIES", root().join("crates/chinwag-cli/tests/dictionary"))
            .stdin(Stdio::piped())
            .stdout(writer.try_clone().unwrap())
            .stderr(writer)
            .spawn()
            .unwrap();
        // It may have refused the story and left.
        let _ = child.stdin.take().unwrap().write_all(input.as_bytes());
        let mut printed = String::new();
        output.read_to_string(&mut printed).unwrap();
        (child.wait().unwrap().success(), printed)
    }

    /// What one of the few shell commands of the manual prints.
    fn shell(&self, row: &str) -> String {
        let path = |name: &str| self.0.path().join(name);
        match Vec::from_iter(row.split(' '))[..] {
            ["cat", file] => return fs::read_to_string(path(file)).unwrap(),
            ["mv", from, to] => fs::rename(path(from), path(to)).unwrap(),
            ["echo", ref words @ .., ">", file] => self.write(file, &(words.join(" ") + "\n")),
            _ => panic!("the manual cannot run `{row}`"),
        }
        String::new()
    }

    fn assert_clean(&self, project: &str) {
        let (_, printed) = self.run(&format!("check {project} --json"), "");
        let report: Value = serde_json::from_str(&printed).unwrap();
        // A fragment leaves the setting of its variables to a game that is not shown.
        let is_excused = |diagnostic: &&Value| {
            project.ends_with(".wag") && diagnostic["message"].to_string().contains("no script")
        };
        let mut diagnostics = report["diagnostics"].as_array().unwrap().iter();
        assert_eq!(diagnostics.find(|it| !is_excused(it)), None, "in {project}");
    }

    fn assert_prints(&self, args: &str, expected: &str) {
        let picks = expected.match_indices("\n> ").map(|(at, mark)| {
            number_of(expected[at + mark.len()..].lines().next().unwrap(), &expected[..at])
        });
        let (_, printed) = self.run(args, &picks.collect::<String>());
        assert!(fits(printed.trim(), expected.trim()), "`chinwag {args}` printed:\n{printed}");
    }

    /// Plays with choices that are given by their text.
    fn play(&self, args: &str, choices: &[&str]) -> String {
        let play = |input: &str| {
            let (succeeded, printed) = self.run(&format!("play {args}"), input);
            assert!(succeeded, "{printed}");
            printed
        };
        let pick = |input: String, choice: &&str| input.clone() + &number_of(choice, &play(&input));
        play(&choices.iter().fold(String::new(), pick))
    }
}

/// Returns how many blocks it ran.
fn run_page(page: &Path) -> usize {
    println!("running {}", page.display());
    let (folder, text) = (Folder::with_examples(), read(page));
    let (mut unchecked, mut latest, mut count) = (BTreeSet::new(), String::new(), 0);
    for (language, block) in blocks(&text) {
        match language {
            "wag" => {
                let named = block.lines().next().and_then(|row| row.strip_prefix("// "));
                let named = named.filter(|path| path.ends_with(".wag"));
                let path = named.map_or(format!("example{count}.wag"), str::to_owned);
                folder.write(&path, block);
                latest = path.split('/').next().unwrap().to_owned();
                unchecked.insert(latest.clone());
            }
            "wagtest" => folder.write(&block.lines().next().unwrap()["// ".len()..], block),
            "transcript" if block.starts_with("$ ") => {
                for command in format!("\n{block}").split("\n$ ").skip(1) {
                    let (row, expected) = command.split_once('\n').unwrap_or((command, ""));
                    let Some(args) = row.strip_prefix("chinwag ") else {
                        let printed = folder.shell(row);
                        assert!(
                            fits(printed.trim(), expected.trim()),
                            "`{row}` printed:\n{printed}"
                        );
                        continue;
                    };
                    unchecked.retain(|project| !args.split(' ').any(|arg| arg == project));
                    folder.assert_prints(args, expected);
                }
            }
            "transcript" => folder.assert_prints(&format!("play {latest}"), block),
            _ => {
                if let Some(("csv" | "zsdf" | "language", path)) = language.split_once(' ') {
                    folder.write(path, block);
                }
                continue;
            }
        }
        count += 1;
    }
    unchecked.iter().for_each(|project| folder.assert_clean(project));
    count
}

#[test]
fn the_manuals_scripts_compile_and_play_as_shown() {
    let fences = |page: PathBuf| {
        let text = read(page);
        text.matches("```wag").count() + text.matches("```transcript").count()
    };
    let ran: usize = pages().map(|page| run_page(&page)).sum();
    assert!(ran > 0);
    assert_eq!(ran, pages().map(fences).sum::<usize>(), "a block is indented or left open");
}

#[test]
fn the_manual_shows_the_runtimes_own_example() {
    assert!(read("docs/runtime.md").contains(&read("crates/chinwag/examples/play.rs")));
}

const FERRY: &str = "examples/ferry";
const WITH_GOOSE: &str = "examples/ferry --mod examples/ferry-mods/goose";
const TO_MAUD: &str = "Go down to the ferry.";
const TO_CRAKE: &str = "Visit the man with the barrow.";
const TO_TIB: &str = "Talk to the girl on the barrel.";
const BROWSE: &str = "What are you selling?";
const HAGGLE: &str = "That's a bit steep.";

/// Plays the example to an outcome, and returns the transcript.
fn finish(args: &str, choices: &[&[&str]], outcome: &str) -> String {
    let transcript = Folder::with_examples().play(args, &choices.concat());
    assert!(transcript.ends_with(&format!("(the talk ends: {outcome})\n")), "{transcript}");
    transcript
}

#[test]
fn the_example_and_its_mod_are_stamped_and_clean() {
    let folder = Folder::with_examples();
    folder.assert_clean(WITH_GOOSE);
    for project in [FERRY, "examples/ferry-mods/goose --game examples/ferry"] {
        let (succeeded, printed) = folder.run(&format!("fmt --check {project}"), "");
        assert!(succeeded, "{printed}");
    }
}

#[test]
fn the_examples_own_tests_pass() {
    let (succeeded, printed) = Folder::with_examples().run(&format!("test {FERRY}"), "");
    assert!(succeeded && printed.ends_with("2 tests passed.\n"), "{printed}");
}

#[test]
fn the_mystery_is_stamped_and_clean() {
    let folder = Folder::with_examples();
    folder.assert_clean("examples/mystery");
    let (succeeded, printed) = folder.run("fmt --check examples/mystery", "");
    assert!(succeeded, "{printed}");
}

#[test]
fn the_mysterys_mod_adds_a_companion_and_a_bark() {
    let play = "play examples/mystery --mod examples/mystery-mods/terrier --lang fr";
    let (_, printed) = Folder::with_examples().run(play, "1\n3\n7\n5\n");
    assert!(printed.contains("Un badaud: Ce chien, c’est le billet"), "{printed}");
    assert!(printed.contains("Le Major: Grr."), "{printed}");
}

#[test]
fn the_mystery_passes_verify_and_is_all_in_french() {
    let folder = Folder::with_examples();
    let (succeeded, printed) = folder.run("verify examples/mystery --time 300", "");
    assert!(succeeded && printed.contains("56 reached, 0 unreachable, 0 unknown"), "{printed}");
    let (succeeded, printed) = folder.run("loc status examples/mystery --check", "");
    assert!(succeeded, "{printed}");
    let (_, printed) = folder.run("play examples/mystery --lang fr", "3\n1\n1\n4\n4\n");
    assert!(
        printed.contains("Vous avez aussi une bougie et un sachet de berlingots."),
        "{printed}"
    );
}

#[test]
fn each_character_starts_alone_and_gives_their_own_answer() {
    let folder = Folder::with_examples();
    for (module, answer, goodbye) in [
        ("maud", "Maud: Wet.", "I'll ask around."),
        ("crake", "Mr Crake: Fog, dear heart?", "Good evening."),
        ("tib", "Tib: Gran says", "Bye, Tib."),
    ] {
        let choices = ["What do you make of this fog?", goodbye];
        let transcript = folder.play(&format!("{FERRY} --at {module}"), &choices);
        assert!(transcript.contains(answer) && transcript.ends_with("(the talk ends)\n"));
    }
}

#[test]
fn the_pan_is_within_reach_after_the_dearest_eel() {
    let eel = [TO_TIB, BROWSE, HAGGLE, "Buy a smoked eel for 2 pence.", "Bye, Tib."];
    let pan = [TO_CRAKE, BROWSE, HAGGLE, "Buy a frying pan for 4 pence.", "Good evening."];
    let cross = [TO_MAUD, "Does by-law nine say it has to be a bell?"];
    let transcript = finish(FERRY, &[&eel, &pan, &cross], "pan");
    assert!(transcript.contains("Buy a frying pan for 5 pence. (disabled)"));
    assert!(transcript.contains("(do give(\"pan\"))\nYou have nothing left."));
}

#[test]
fn a_bribe_finds_the_bell() {
    let quest = [TO_MAUD, "I'll ask around.", TO_TIB, "Who would steal a ferry's bell?"];
    let bribe = ["Here's fourpence. What's in the barrel? [#price: 4]", "Bye, Tib."];
    let transcript = finish(FERRY, &[&quest, &bribe, &[TO_MAUD, "I found your bell."]], "bell");
    assert!(transcript.contains("It is the same handwriting."));
}

#[test]
fn the_eels_wrapper_leads_to_both_of_mauds_endings() {
    let eel = [TO_TIB, BROWSE, "Buy a smoked eel for a penny.", "Bye, Tib."];
    let ask = [TO_MAUD, "Who is “Dear Mr Alder, Dear Edwin, Sir”?"];
    let urge = ["Then let's go and hear his answer.", "Then you have a boat, and he doesn't."];
    finish(FERRY, &[&eel, &ask, &urge], "courage");
    finish(FERRY, &[&eel, &ask, &["Take it back. Letters get lost in fog."]], "spoken");
}

#[test]
fn the_mod_adds_a_rumour_and_a_way_across() {
    let goose = [TO_CRAKE, "Whose is the goose?", "Good evening."];
    let cross = [TO_MAUD, "Will this do instead of a bell?"];
    let transcript = finish(WITH_GOOSE, &[&goose, &cross], "goose");
    assert!(transcript.contains("Mr Crake: Don't look at it."));
    assert!(!Folder::with_examples().play(FERRY, &[TO_CRAKE]).contains("goose"));
}
