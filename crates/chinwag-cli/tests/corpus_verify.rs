//! Mistakes that are planted in real dialogues must be found, with tests that replay.

use std::fs;
use std::path::Path;
use std::process::Command;

use serde_json::Value as Json;
use tempfile::TempDir;

/// Each kind of mistake, and the rows that make one.
const PLANTED: [(&str, &[&str]); 4] = [
    ("fault", &[": {1 / planted}"]),
    ("loop", &["-> @planted [@planted]"]),
    ("trap", &[": Stuck. [@planted]", "    -> @planted"]),
    ("unreachable", &[": Never. [if planted == 1]"]),
];

fn report(folder: &Path, args: &[&str]) -> Json {
    let mut command = Command::new(env!("CARGO_BIN_EXE_chinwag"));
    let output = command.args(args).arg("--json").current_dir(folder).output().unwrap();
    serde_json::from_slice(&output.stdout).unwrap()
}

fn plant_in(source: &str) {
    let source = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../../shared/corpus").join(source);
    let folder = TempDir::new().unwrap();
    let folder = folder.path();
    assert_eq!(report(folder, &["import", source.to_str().unwrap(), "-o", "g"])["ok"], true);
    let verify = || report(folder, &["verify", "g", "--time", "3"]);

    let before = verify();
    let text_of = |line: &Json| fs::read_to_string(folder.join(line["file"].as_str().unwrap()));
    let index_of = |line: &Json| line["line"].as_u64().unwrap() as usize - 1;
    let lines = before["lines"].as_array().unwrap().iter();
    let mut reached = lines.filter(|line| line["verdict"] == "reached" && line["choice"] == false);
    let is_statement = |line: &&Json| {
        !text_of(line).unwrap().lines().nth(index_of(line)).unwrap().trim().starts_with("reword")
    };
    let site = reached.rfind(is_statement).unwrap();
    let (original, index) = (text_of(site).unwrap(), index_of(site));

    for (kind, planted) in PLANTED {
        let mut rows: Vec<String> = original.lines().map(str::to_owned).collect();
        let indent = rows[index][..rows[index].len() - rows[index].trim_start().len()].to_owned();
        rows.splice(index..index, planted.iter().map(|row| format!("{indent}{row}")));
        rows.push("global planted = 0\n".into());
        fs::write(folder.join(site["file"].as_str().unwrap()), rows.join("\n")).unwrap();

        let after = verify();
        let (list, key) =
            if kind == "unreachable" { ("lines", "verdict") } else { ("findings", "kind") };
        let is_planted = |found: &&Json| {
            let is_there = (index..index + planted.len()).contains(&index_of(found));
            found[key] == kind && found["file"] == site["file"] && is_there
        };
        let found = after[list].as_array().unwrap().iter().find(is_planted);
        let found =
            found.unwrap_or_else(|| panic!("no {kind} at {site}: {}", after["diagnostics"]));
        assert_eq!(after["ok"], false);
        if list == "findings" {
            let replayed = report(folder, &["test", "g", found["test"]["file"].as_str().unwrap()]);
            assert_eq!(replayed["ok"], true, "{kind}: {}", replayed["diagnostics"]);
        }
    }
}

#[test]
#[ignore = "needs ../shared"]
fn in_adonthell() {
    plant_in("adonthell/orloth_start.adlg");
}

#[test]
#[ignore = "needs ../shared"]
fn in_yack() {
    plant_in("yack/papers.yack");
}

#[test]
#[ignore = "needs ../shared"]
fn in_dialog_tree() {
    plant_in("d3/necklace-77b2846.d3");
}

#[test]
#[ignore = "needs ../shared"]
fn in_strife() {
    plant_in("strife/JimFlannigan1087+UACDR-Halloween-Hack");
}

#[test]
#[ignore = "needs ../shared"]
fn every_line_of_wastes_edge_is_decided() {
    let corpus = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../../shared/corpus/adonthell");
    let paths = fs::read_dir(corpus).unwrap().map(|entry| entry.unwrap().path());
    let files: Vec<_> = paths.filter(|path| path.extension() == Some("adlg".as_ref())).collect();
    let mut import = vec!["import", "-o", "g"];
    import.extend(files.iter().map(|file| file.to_str().unwrap()));
    let folder = TempDir::new().unwrap();
    assert_eq!((files.len(), &report(folder.path(), &import)["ok"]), (12, &Json::Bool(true)));

    let found = report(folder.path(), &["verify", "g", "--time", "120"]);
    let lines = found["lines"].as_array().unwrap();
    let count = |verdict: &str| lines.iter().filter(|line| line["verdict"] == verdict).count();
    // The unreachable ones wait for values that only the rest of the game sets.
    assert_eq!(["reached", "unreachable", "unknown"].map(count), [595, 125, 0]);
    assert_eq!(found["findings"], serde_json::json!([]));
}

#[test]
#[ignore = "needs ../shared"]
fn every_line_of_the_intercept_is_decided() {
    let corpus = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../../shared/corpus/ink/stories");
    let folder = TempDir::new().unwrap();
    fs::copy(corpus.join("intercept/main.ink"), folder.path().join("main.ink")).unwrap();

    // The search stops when all is decided, so the time is only a limit for a slow machine.
    let found = report(folder.path(), &["verify", "main.ink", "--time", "600"]);
    let lines = found["lines"].as_array().unwrap();
    let with = |verdict: &'static str| lines.iter().filter(move |line| line["verdict"] == verdict);
    assert!(lines.len() > 900 && lines.iter().all(|line| line["file"] == "main.ink"));
    assert_eq!(with("reached").count() + with("unreachable").count(), lines.len());

    // Debugging; a knot that no play has yet entered; `not x == 2`; and endings that others forestall.
    let dead = [48..=51, 182..=190, 212..=263, 1080..=1081, 1408..=1408, 1582..=1591, 1670..=1674];
    let numbers = Vec::from_iter(with("unreachable").map(|line| line["line"].as_u64().unwrap()));
    assert!(numbers.iter().all(|line| dead.iter().any(|run| run.contains(line))), "{numbers:?}");
    assert!(dead.iter().all(|run| numbers.contains(run.start())), "{numbers:?}");
    assert_eq!(found["findings"], serde_json::json!([]));
}
