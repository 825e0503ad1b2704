//! Two branches of a project that has no `.gitattributes`, merged by git.

use std::process::Command;

use chinwag_ide::layout::{self, Point};

use crate::Folder;

const YARD: &str = ": Start. [@z0]\n";

/// What it prints, if it succeeds.
fn git(folder: &Folder, args: &str) -> Option<String> {
    let mut git = Command::new("git");
    git.args(["-c", "user.name=Test", "-c", "user.email=test@example.com"]);
    git.env("GIT_CONFIG_GLOBAL", folder.path("none")).env("GIT_CONFIG_NOSYSTEM", "1");
    git.args(args.split(' ')).current_dir(folder.path("g"));
    let output = git.output().expect("git must be installed");
    output.status.success().then(|| String::from_utf8(output.stdout).unwrap())
}

fn commit(folder: &Folder) {
    git(folder, "add -A").and_then(|_| git(folder, "commit -m work")).unwrap();
}

/// With its files as Chinwag 0.1 wrote them.
fn old_project() -> Folder {
    let po = "msgid \"\"\nmsgstr \"\"\n\"Language: de\\n\"\n\n#. Speaker: (narration)\n#: yard.wag\n\
        msgctxt \"yard@z0\"\nmsgid \"Start.\"\nmsgstr \"Los.\"\n";
    let folder = Folder::with(&[
        ("g/yard.wag", YARD),
        ("g/locales/de.po", po),
        ("g/voice.jsonl", "{\"key\":\"yard/z0\",\"recorded\":false,\"text\":\"Start.\"}\n"),
        ("g/yard.layout", &layout::moved("", [("start", Some(Point { x: 0, y: 0 }))])),
    ]);
    git(&folder, "init -b base").unwrap();
    commit(&folder);
    folder
}

/// Makes the branches `ann` and `bob`, merges them, and gives the files that have conflicts.
fn merge(folder: &Folder, work: impl Fn(&str)) -> String {
    for branch in ["ann", "bob"] {
        git(folder, &format!("checkout -b {branch} base")).unwrap();
        work(branch);
        folder.run(0, "loc export g --lang de");
        folder.run(0, "voice g -o booth");
        commit(folder);
    }
    let is_clean = git(folder, "merge ann -m both").is_some();
    let conflicts = git(folder, "diff --name-only --diff-filter=U").unwrap();
    assert_eq!(is_clean, conflicts.is_empty());
    conflicts
}

fn translate(folder: &Folder, key: &str, words: &str) {
    folder.run(0, "loc export g --lang de");
    let po = folder.read("g/locales/de.po");
    let entry = po.find(&format!("msgctxt \"{key}\"")).unwrap();
    let start = entry + po[entry..].find("msgstr").unwrap();
    let end = start + po[start..].find('\n').unwrap();
    folder.write("g/locales/de.po", format!("{}msgstr \"{words}\"{}", &po[..start], &po[end..]));
}

/// Scenes are much alike, since git takes out the rows that two additions share.
const SCENE: [&str; 4] = ["Halt.", "Bye.", "Yes.", "Bye."];

fn scene(branch: &str) -> String {
    let lines = SCENE.iter().enumerate().map(|(at, it)| format!("Guard: {it} [@{branch}{at}]\n"));
    format!("\n== s_{branch}\n{}", String::from_iter(lines))
}

#[test]
#[ignore = "needs git"]
fn branches_that_add_scenes_merge_without_conflict() {
    for (shares_file, translates) in [(true, true), (true, false), (false, true), (false, false)] {
        let folder = old_project();
        let module =
            |branch: &str| if shares_file { "yard".into() } else { format!("zoo_{branch}") };
        let conflicts = merge(&folder, |branch| {
            let before = if shares_file { YARD } else { "" };
            folder.write(&format!("g/{}.wag", module(branch)), before.to_owned() + &scene(branch));
            for at in (0..SCENE.len()).filter(|_| translates) {
                translate(
                    &folder,
                    &format!("{}@{branch}{at}", module(branch)),
                    &format!("{branch}{at}"),
                );
            }
            let node = [(&*format!("z_{branch}"), Some(Point { x: 1, y: 2 }))];
            folder.write("g/yard.layout", layout::moved(&folder.read("g/yard.layout"), node));
        });
        // Only the script itself is left for a writer to put in order.
        assert_eq!(conflicts, if shares_file { "yard.wag\n" } else { "" });
        if shares_file {
            folder.write("g/yard.wag", format!("{YARD}{}{}", scene("ann"), scene("bob")));
        }
        let nodes = layout::read(&folder.read("g/yard.layout"));
        assert_eq!(Vec::from_iter(nodes.keys()), ["start", "z_ann", "z_bob"]);
        let manifest = folder.read("g/voice.jsonl");
        assert_eq!(folder.run(0, "check g").told.matches(".po").count(), 0);

        folder.run(0, "loc export g --lang de");
        folder.run(0, "voice g -o booth");
        let po = folder.read("g/locales/de.po");
        assert!(["#~", "fuzzy", "translation:"].iter().all(|it| !po.contains(it)), "{po}");
        assert!(po.contains("msgid \"Start.\"\nmsgstr \"Los.\""));
        for branch in ["ann", "bob"] {
            for (at, source) in SCENE.iter().enumerate() {
                let key = format!("{}@{branch}{at}", module(branch));
                let words = if translates { format!("{branch}{at}") } else { String::new() };
                let entry = format!("msgctxt \"{key}\"\nmsgid \"{source}\"\nmsgstr \"{words}\"\n");
                assert!(po.contains(&entry), "{entry}\n{po}");
            }
        }
        let rows =
            |text: &str| std::collections::BTreeSet::from_iter(text.lines().map(str::to_owned));
        assert_eq!(rows(&manifest), rows(&folder.read("g/voice.jsonl")));
    }
}

#[test]
#[ignore = "needs git"]
fn two_translations_of_one_line_are_named() {
    let folder = old_project();
    assert_eq!(merge(&folder, |branch| translate(&folder, "yard@z0", branch)), "");
    for args in ["check g", "build g -o g.wagc", "loc export g --lang de"] {
        folder.run(1, args).tells(&["`yard@z0` has two different translations", "ann", "bob"]);
    }
    let po = folder.read("g/locales/de.po");
    let (before, after) = po.split_once("msgstr \"bob\"\n").unwrap();
    let start =
        if after.starts_with("msgstr") { before.len() } else { before.rfind("msgctxt").unwrap() };
    folder.write("g/locales/de.po", [&before[..start], after].concat());
    assert_eq!(folder.opening("g --lang de"), "ann");
}

#[test]
#[ignore = "needs git"]
fn a_correction_meets_its_line_after_another_branch_has_moved_or_reworded_it() {
    for (module, script, played) in [("zoo", YARD, "Auf."), ("yard", ": Begin. [@z0]\n", "Begin.")]
    {
        for corrector in ["ann", "bob"] {
            let folder = old_project();
            folder.write("g/zeal.wag", scene("zeal"));
            folder.run(0, "loc export g --lang de");
            commit(&folder);
            let conflicts = merge(&folder, |branch| {
                if branch == corrector {
                    return translate(&folder, "yard@z0", "Auf.");
                }
                std::fs::remove_file(folder.path("g/yard.wag")).unwrap();
                folder.write(&format!("g/{module}.wag"), script);
            });
            assert_eq!(conflicts, "");
            assert_eq!(folder.opening(&format!("g --at {module} --lang de")), played);
            folder.run(0, "loc export g --lang de");
            let po = folder.read("g/locales/de.po");
            assert!(po.contains("\nmsgstr \"Auf.\"") && !po.contains("Clashing"), "{po}");
        }
    }
}

#[test]
fn versions_of_an_entry_that_nothing_dates_are_an_error() {
    let folder = Folder::with(&[("g/a.wag", ": Hi. [@h]\n")]);
    let entry = "msgctxt \"a@h\"\nmsgid \"Hi.\"\nmsgstr \"Hallo.\"\n";
    for more in ["msgstr \"Moin.\"\n", "msgid \"Ho.\"\nmsgstr \"Moin.\"\n"] {
        folder.write("g/locales/de.po", format!("{entry}{more}"));
        folder.run(1, "loc status g").tells(&["this entry has a second `msg"]);
    }
}

#[test]
fn merge_rules_are_added_once_within_git_and_yield_to_the_teams_own() {
    let folder = Folder::with(&[("g/a.wag", YARD), ("g/a.layout", "")]);
    folder.run(0, "fmt g");
    assert!(!folder.path("g/.gitattributes").exists());
    folder.write(".git/HEAD", "");
    folder.write(".gitattributes", "*.po merge=pofile\n");
    folder.write("g/.gitattributes", "*.wag text\r\n*.wav -text");
    folder.run(0, "fmt g --check");
    assert!(folder.run(0, "fmt g").out.contains("Added merge rules"));
    assert_eq!(folder.run(0, "fmt g").out, "Nothing to change in 1 script.\n");
    let rules = folder.read("g/.gitattributes");
    assert!(
        rules.starts_with("*.wag text\r\n*.wav -text\r\n#") && !rules.contains(".po"),
        "{rules}"
    );
    assert!(rules.ends_with("\r\n*voice*.jsonl merge=union\r\n*.layout merge=union\r\n"));
}

/// The rows that `fmt` writes in a project below the top of a repository.
fn rows_added(top_rules: &str, files: &[(&str, &str)]) -> Vec<String> {
    let folder = Folder::with(&[("g/a.wag", YARD), ("g/a.layout", ""), (".git/HEAD", "")]);
    folder.write(".gitattributes", top_rules);
    files.iter().for_each(|(name, text)| folder.write(name, text));
    folder.run(0, "fmt g");
    assert!(!folder.run(0, "fmt g").out.contains("Added"));
    let rules = folder.read("g/.gitattributes");
    rules.lines().skip(1).map(|row| row.replace(" merge=union", "")).collect()
}

#[test]
fn merge_rules_yield_to_any_that_covers_their_files() {
    for rules in [
        "g/locales/** merge=pomerge",
        "/g/locales/*\t-merge",
        "\"g/locales/*\" binary",
        "[attr]texts merge=pomerge\n**/locales/** texts",
    ] {
        assert_eq!(rows_added(rules, &[]), ["*voice*.jsonl", "*.layout"], "{rules}");
    }
    let elsewhere = "site/*.po merge=pomerge\n# *.layout merge=ours\n* text=auto\n";
    assert_eq!(rows_added(elsewhere, &[]), ["**/locales/*.po", "*voice*.jsonl", "*.layout"]);
}

#[test]
fn merge_rules_leave_out_the_files_of_other_programs() {
    let files = [
        ("g/ui/hud.layout", "<hud/>"),
        ("g/ui/tips.wag", YARD),
        ("g/old town/inn.wag", YARD),
        ("g/ui/locales/de.po", ""),
        ("g/invoices.jsonl", ""),
    ];
    let texts = ["/locales/*.po", "/voice.*.jsonl", "/voice.jsonl"];
    let layouts = ["/*.layout", "/old?town/*.layout", "/ui/tips.layout"];
    assert_eq!(rows_added("", &files), [texts, layouts].concat());
}

/// `Bye.`, translated as `Ja.`, and then the revisions of its corrections to `x m2` and `y m1`.
const BYE: &str = "r1-8f258e58-00000000 r2-8f258e58-227c862d";
const CORRECTED: [&str; 2] = ["r3-8f258e58-af0655e5", "r3-8f258e58-8eb3633a"];

#[test]
fn an_entry_that_git_has_cut_short_is_put_together() {
    let [x, _] = CORRECTED;
    let po = format!(
        "# Mind the tone.\n#. Revision: a@b {BYE} {x}\nmsgctxt \"a@b\"\n\
         #. Revision: a@twin {BYE}\nmsgctxt \"a@twin\"\nmsgid \"Bye.\"\nmsgstr \"Ja.\"\nmsgstr \"x m2\"\n"
    );
    let folder =
        Folder::with(&[("g/a.wag", ": Bye. [@b]\n: Bye. [@twin]\n"), ("g/locales/de.po", &po)]);
    folder.run(0, "loc export g --lang de");
    assert_eq!(folder.run(0, "play g --lang de").out, "x m2\nJa.\n(the talk ends)\n");
    let po = folder.read("g/locales/de.po");
    assert!(po.contains("# Mind the tone.") && !po.contains("translation:"), "{po}");
}

#[test]
fn an_entry_that_ends_in_anothers_rows_keeps_its_translation() {
    let po = format!(
        "#. Revision: a@new r1-8f258e58-00000000\nmsgctxt \"a@new\"\n\
         #. Revision: a@b {BYE}\nmsgctxt \"a@b\"\nmsgid \"Bye.\"\nmsgstr \"\"\n\n\
         msgctxt \"a@yes\"\nmsgid \"Yes.\"\nmsgstr \"Ja.\"\n"
    );
    let script = ": Bye. [@new]\n: Bye. [@b]\n: Yes. [@yes]\n";
    let folder = Folder::with(&[("g/a.wag", script), ("g/locales/de.po", &po)]);
    assert_eq!(folder.run(0, "play g --lang de").out, "Bye.\nJa.\nJa.\n(the talk ends)\n");
}

#[test]
fn a_correction_that_git_has_given_to_a_twin_is_an_error() {
    let [x, y] = CORRECTED;
    let po = format!(
        "#. Revision: a@b {BYE} {x}\n#. Revision: a@b {BYE} {y}\nmsgctxt \"a@b\"\nmsgid \"Bye.\"\nmsgstr \"y m1\"\n\n\
         #. Revision: a@twin {BYE}\nmsgctxt \"a@twin\"\nmsgid \"Bye.\"\nmsgstr \"x m2\"\n"
    );
    let folder =
        Folder::with(&[("g/a.wag", ": Bye. [@b]\n: Bye. [@twin]\n"), ("g/locales/de.po", &po)]);
    folder.run(1, "check g").tells(&["made for `a@b`, not for `a@twin`", "de.po:10"]);
}
