//! Yarn 1.

use chinwag_formats::YarnVersion::{self, One, Zero};

use super::projects::import_files;
use super::{common, input, nodes, read_as};

#[track_caller]
fn assert_plays(version: YarnVersion, body: &str, told: &[&str], transcript: &str) {
    let imported = read_as(version, body);
    common::assert_tells(&imported, told);
    common::assert_plays(&common::formatted_story(&imported), &format!("> start\n{transcript}"));
}

#[test]
fn the_manuals_example_is_true() {
    let manual = include_str!("../../../../docs/formats/yarn-1.md");
    for path in ["quay.yarn", "quay.YARN.txt"] {
        let imported = chinwag_formats::import(&[input(path, &common::fenced(manual, "yarn"))]);
        common::assert_tells(&imported, &[]);
        assert_eq!(imported.sources[0].module, "quay");
        assert_eq!(imported.sources[0].file.text, common::fenced(manual, "wag"));
    }
}

#[test]
fn links_wait_for_the_end_of_the_node() {
    let body = "[[Pay {$n}|Start]]\n<<set $n += 1>>\n<<if $n == 1>>\nFirst.\n[[Ask|Start]] #tag\n<<endif>>\n\
        Well? [[Go|Out]] [[ Stay | Start ]]\n== Out\n[[No|Start]]\nBye.\n<<stop>>";
    let transcript = ": First.\n: Well?\n* Pay 0 | Ask | Go | Stay\n> 1\n\
        : Well?\n* Pay 1 | Go | Stay\n> 1\n: Bye.\nend";
    assert_plays(One, body, &[], transcript);
}

#[test]
fn links_under_conditions_make_one_menu() {
    let body = "<<if $a>>\n[[A|Start]]\n<<elseif $b>>\n[[B|Start]]\n<<else>>\n[[C|Start]]\n<<endif>>\n[[D|Start]]";
    let transcript = "* C | D\n> set b true\n> 0\n* B | D\n> set a true\n> 0\n* A | D";
    assert_plays(One, body, &[], transcript);
    assert!(!read_as(One, body).sources[0].file.text.contains("_link_"));
}

#[test]
fn links_above_a_menu() {
    assert_plays(One, "[[A|Start]]\n-> B", &[], "* A | B\n> 0\n* A | B\n> 1\nend");
    let (early, late) = (
        "<<if true>>\n[[A|Start]]\n<<else>>\n-> B\n<<endif>>",
        "[[A|Start]]\nHm.\n-> B\n    [[C|Start]]",
    );
    assert_plays(One, early, &["4:1: warning … never offered"], "end");
    assert_plays(One, late, &["5:1: warning … at the node's end"], ": Hm.\n* B\n> 0\n* A | C");
}

#[test]
fn options_are_hidden_and_an_empty_menu_ends_the_talk() {
    let body = "-> A <<if $a>>\n\n-> B <<if $b>>\nAfter. <<if false>>";
    let transcript = "end\n> set b true\n> start\n* B\n> 0\n: After.";
    assert_plays(One, body, &["whatever its condition"], transcript);
}

#[test]
fn indentation_ends_an_option_as_each_release_has_it() {
    let uneven = "-> A\n-> B\n        Under.\n    After.";
    let parted = "-> A\n-> B\n    Under.\n\n    Then.";
    for version in [Zero, One] {
        assert_plays(version, uneven, &[], "* A | B\n> 0\n: After.");
    }
    assert_plays(Zero, parted, &[], "* A | B\n> 0\n: Then.");
    assert_plays(One, parted, &[], "* A | B\n> 0\nend");
}

#[test]
fn operators_convert_their_sides() {
    let body = "<<set $n to 5.5>>\n<<set $s to \"n\" + 1 + true>>\n<<set $mixed to 1>>\n<<set $mixed to \"a\">>\n\
        {$n % 2} {$s} {$n == \"5.5\"} {true == 2} {2 == true} {not $s} {$unset is null} {true + 1} {$mixed}\n\
        <<set $n to null>>\n<<if $s and not $n>>\n{dice(6) + 1}\n<<endif>>";
    assert_plays(
        One,
        body,
        &[],
        ": 1.5 n1True True True False False True 2 a\n? dice(6) = 2.5\n: 3.5",
    );
    common::assert_tells(&read_as(One, "{\"a\" < \"b\"}"), &["error … needs numbers"]);
    common::assert_tells(&read_as(One, "{$n > 2} {$n > 3}"), &["warning … `$n` a first value"]);
}

#[test]
fn only_format_functions_are_markup() {
    let body = "<<set $n to 2>>\nAnn: [b]\\[x] {name} [plural {$n} one=\"a cat\" other=\"% [cats]\"] // Hm.\n\
        => Yes\n<<jump \"up high\" {$n}>>";
    let transcript = "Ann: [b]\\[x] {name} 2 [cats]\n: => Yes\n! jump(\"\\\"up\", \"high\\\"\", 2)";
    assert_plays(One, body, &["no value"], transcript);
}

#[test]
fn the_first_releases_have_their_own_rules() {
    let body = "<<SET $a.b TO TRUE>>\n<<if $a.b = true or false and false>>\n{$n} a//b\n<<endif>>\n\
        <<ring(1 + 1)>>\n<<if visitCount() is 1 and visited()>>\nAgain.\n<<endif>>";
    let told = ["renamed", "add brackets", "shows no values"];
    let talk = ": {$n} a//b\n! ring(2)";
    assert_plays(Zero, body, &told, &format!("{talk}\nend\n> start\n{talk}\n: Again."));
}

#[test]
fn titles_may_repeat() {
    let (inn, mill) =
        (nodes("[[Next]]\n== Next\nOld.\n== Next\nInn."), nodes("[[Next]]\n== Next\nMill."));
    let imported = import_files(&[("inn.yarn", &inn), ("mill.yarn", &mill)]);
    common::assert_tells(&imported, &["this one is `Next_2`"]);
    let transcript = "> start inn.Start\n: Inn.\nend\n> start mill.Start\n: Mill.";
    common::assert_plays(&common::story(&imported), transcript);
}

#[test]
fn raw_text_is_data() {
    let imported = read_as(One, "A\n== Note; tags: a rawText\n<<if\nB");
    assert!(imported.sources[0].file.text.contains(r#"[#text: "<<if\nB"]"#));
}

#[test]
fn the_editors_json_is_a_script() {
    let json = r#"[{"title": "Old Mill", "tags": "", "body": "Hi.\r\n[[Again|Old Mill]]",
        "position": {"x": 5, "y": -7}, "colorID": 0}]"#;
    let imported = import_files(&[("mill.json", json)]);
    assert_eq!(imported.sources[0].file.text, "== Old_Mill\n: Hi.\n* Again -> Old_Mill\n");
    assert_eq!(imported.files[0].1, "chinwag layout 1\nOld_Mill 10 -14\n");
    let later = import_files(&[("mill.json", &format!(r#"{{"header": {{}}, "nodes": {json}}}"#))]);
    assert_eq!(later.sources[0].file.text, imported.sources[0].file.text);
    let broken = |from, to| import_files(&[("mill.json", &json.replace(from, to))]);
    common::assert_tells(&broken("Hi.", "==="), &["node 1 … `===`"]);
    common::assert_tells(&broken("Hi.", "<<if"), &["mill.json (as Yarn text):6:1"]);
}

const META: &str = "guid: aa\nScriptedImporter:\n  baseLanguageID: en-AU\n  compilationStatus: 0\n  \
    localizations:\n  - languageName: de\n    text: {fileID: 49, guid: cc, type: 3}\n";

#[test]
fn a_scripts_meta_names_its_translations() {
    let imported = import_files(&[
        ("a.yarn", &nodes("[x] {$n} #line:a")),
        ("..", ""),
        ("a.yarn.meta", META),
        ("a (de).csv", "id,text\nline:a,[y] {0}\n"),
        ("a (de).csv.meta", "guid: cc\n"),
    ]);
    common::assert_tells(&imported, &[]);
    assert_eq!(imported.settings.language, "en-AU");
    assert!(imported.files[0].1.contains("[y"), "{}", imported.files[0].1);
}

#[test]
fn the_version_is_told_or_doubted() {
    let menu = "-> A <<if false>>\n-> B";
    for (path, other, told, shown) in [
        ("b.yarn", "[[Start]]", &[][..], "* B"),
        ("b.yarn.txt", "Hi.", &[], "* B"),
        ("b.yarn", "<<jump Start>>\n// [[Start]]", &[], "* (A) | B"),
        ("b.yarn.txt", "[b]Hi.[/b]", &["looks like Yarn 2"], "* B"),
        ("b.yarn", "<<show null>>\n<<jump Start>>", &[], "* (A) | B"),
        ("b.yarn.txt", "<<jump Start>>", &[], "* (A) | B"),
        ("b.yarn", "Hi.", &["a.yarn:3:4: warning … Yarn 1 would hide this option"], "* (A) | B"),
    ] {
        let other = nodes(other).replacen("Start", "Other", 1);
        let imported = import_files(&[("a.yarn", &nodes(menu)), (path, &other)]);
        common::assert_tells(&imported, told);
        common::assert_plays(&common::story(&imported), &format!("> start a\n{shown}"));
    }
    let both = import_files(&[("a.yarn", &nodes("[[A|Start]]\n<<jump Start>>"))]);
    common::assert_tells(&both, &["3:1: error … also hold Yarn 2"]);
    let left_over = import_files(&[("a.yarnproject", "{}"), ("a.yarn", &nodes("[[Start]]"))]);
    assert!(common::messages(&left_over).iter().any(|it| it.contains("a link of Yarn 1")));
}
