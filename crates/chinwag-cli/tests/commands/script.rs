use std::process::Command;

use chinwag_syntax::{escape_text, quote};
use serde_json::Value as Json;

use crate::Folder;

fn game() -> Folder {
    Folder::with(&[
        ("g/inn.wag", "Ann: Come in. [@a]\nAnn: Sit. [@b]\n"),
        ("g/locales/ar.po", "msgctxt \"inn@a\"\nmsgid \"Come in.\"\nmsgstr \"تفضل.\"\n"),
        ("dog/dog.wag", "patch inn\n    reword @b: Down, boy. [@c]\n"),
    ])
}

#[test]
fn it_takes_a_language_a_mod_and_a_compiled_game() {
    let folder = game();
    folder.run(0, "script g --lang ar --mod dog -o ar.HTML");
    let page = folder.read("ar.HTML");
    assert!(page.contains("lang=\"ar\" dir=\"auto\">تفضل.</p>") && !page.contains("Sit."));
    assert!(page.contains(
        "lang=\"en\" dir=\"auto\">Down, boy. <bdi class=\"hint\" lang=\"en\">not translated"
    ));
    folder.run(0, "build g -o g.wagc");
    folder.run(0, "script g.wagc -o g.fountain");
    assert!(folder.read("g.fountain").contains("@Ann\nCome in.\nSit.\n"));
    folder.run(1, "script g --lang fr -o fr.html").tells(&["no translation into `fr`"]);
    folder.run(1, "script g --character Anne -o fr.html").tells(&["`Anne` has no lines", "`Ann`"]);
    assert!(!folder.path("fr.html").exists());
}

#[test]
fn it_replaces_only_a_screenplay_that_nobody_has_written_in() {
    let folder = game();
    for file in ["a.html", "a.fountain"] {
        folder.run(0, &format!("script g -o {file}"));
        folder.run(0, &format!("script g --title Again -o {file}"));
        assert!(folder.read(file).contains("Again"));
    }
    folder.write("a.fountain", folder.read("a.fountain").replace("Sit.", "Sit. [[too curt]]"));
    folder.write("mine.html", "<!DOCTYPE html>\n<p>Mine.");
    folder.run(0, "voice g -o booth");
    for file in ["a.fountain", "mine.html", "booth/Ann.html", "g/inn.wag", "g/locales/ar.po"] {
        let before = folder.read(file);
        folder.run(1, &format!("script g -o {file}"));
        assert_eq!(folder.read(file), before);
    }
}

const AWKWARD: [&str; 34] = [
    "INT. HOUSE - DAY",
    "CUT TO:",
    "FADE OUT.",
    ".forced",
    "...and so",
    "!Bang",
    "@home",
    "# One",
    "= synopsis",
    "===",
    "> THE END <",
    "~la la",
    "(aside)",
    "*a* **b** ***c***",
    "_a_ b_c",
    "a_b",
    "[[note]] [[[x]]]",
    "a /* b",
    "c */ d",
    "C:\\games\\*",
    "\\_a\\_ \\",
    "SHOUT\nSHOUT",
    "a\n\n(b)\n.c",
    "Title: x",
    "#1#",
    "a ^",
    "مرحبا، (يا) *صديق*!",
    "黒澤",
    "23",
    "lower",
    "a) (b",
    "Guard (left)",
    "<b>&amp;",
    "x  y",
];

/// Prints each element's kind and its text, once the parser has dealt with emphasis and escapes.
const PARSE: &str = r#"
const { Fountain, InlineLexer } = require(process.env.CHINWAG_FOUNTAIN_JS);
const { tokens } = new Fountain().parse(require("fs").readFileSync(process.argv[1], "utf8"), true);
const texts = tokens.filter((it) => it.text !== undefined);
console.log(JSON.stringify(texts.map((it) => [it.type, InlineLexer.reconstruct(it.text)])));
"#;

/// The elements of a script's one scene, as they are seen.
fn parsed(script: &str) -> Vec<(String, String)> {
    let folder = Folder::with(&[("a.wag", script)]);
    folder.run(0, "script a.wag -o a.fountain");
    let node =
        Command::new("node").args(["-e", PARSE]).arg(folder.path("a.fountain")).output().unwrap();
    assert!(node.status.success(), "{}", String::from_utf8_lossy(&node.stderr));
    let elements: Vec<[Json; 2]> = serde_json::from_slice(&node.stdout).unwrap();
    let seen = |html: &str| {
        let signs =
            [("<br />", "\n"), ("&lt;", "<"), ("&gt;", ">"), ("&quot;", "\""), ("&amp;", "&")];
        let shown = html.replace(['\u{2060}', '\u{2068}', '\u{2069}'], "");
        signs.iter().fold(shown, |text, (sign, meant)| text.replace(sign, meant))
    };
    let scene = elements.iter().skip_while(|[kind, _]| kind != "scene_heading").skip(1);
    scene
        .map(|[kind, text]| (kind.as_str().unwrap().into(), seen(text.as_str().unwrap())))
        .collect()
}

#[test]
#[ignore = "needs Node and fountain-js"]
fn a_real_parser_reads_all_text_as_text() {
    let (mut script, mut expected) = (String::new(), Vec::<(String, String)>::new());
    for text in AWKWARD {
        let (words, flat) = (escape_text(text), text.replace('\n', " "));
        script += &format!("/// {flat}\n{}: {words}\n: {words}\n", quote(&flat));
        let name = match text {
            "Guard (left)" => flat.clone(),
            _ => flat.replace('^', "＾").replace('(', "（").replace(')', "）"),
        };
        let speech = [
            ("character", name),
            ("parenthetical", format!("({flat})")),
            ("dialogue", text.into()),
        ];
        let narration = text.lines().filter(|it| !it.is_empty()).map(|it| ("action", it.into()));
        expected
            .extend(speech.into_iter().chain(narration).map(|(kind, text)| (kind.into(), text)));
    }
    script += "Ann: and/<i>or *</i><b> so </b>/ <i><b>on</b></i>\n";
    let styled = "and/<span class=\"italic\">or *</span> <span class=\"bold\">so</span> / \
        <span class=\"bold italic\">on</span>";
    let last = [("character", "Ann"), ("dialogue", styled), ("action", "[The scene is over.]")];
    expected.extend(last.map(|(kind, text)| (kind.into(), text.into())));
    let parsed = parsed(&script);
    parsed.iter().zip(&expected).for_each(|(parsed, expected)| assert_eq!(parsed, expected));
    assert_eq!(parsed.len(), expected.len());
}
