//! Speakers and markup, where the versions of Yarn's line parser agree and where they do not.

use chinwag_formats::Imported;

use super::{assert_plays, common, import, import_as, input};

#[track_caller]
fn row(imported: &Imported, told: &[&str]) -> String {
    common::assert_tells(imported, told);
    common::formatted_story(imported);
    let script = imported.sources.iter().find(|it| it.module == "a").unwrap();
    script.file.text.lines().last().unwrap().to_owned()
}

#[track_caller]
fn assert_rows(cases: &[(&str, &str)]) {
    for (line, wanted) in cases {
        for version in [2, 3] {
            assert_eq!(row(&import_as(version, line), &[]), *wanted, "{line} in {version}");
        }
    }
}

#[test]
fn a_name_or_a_text_may_be_empty() {
    let story = common::formatted_story(&import("Ida: #sad\n: Rain.\n:\nIda : Yes: no."));
    assert_eq!(
        common::random_play(&story, "", 0),
        ["Ida: ", ": Rain.", ": ", "Ida: Yes: no.", "end"]
    );
}

#[test]
fn markup_may_stand_around_a_name() {
    assert_rows(&[
        ("[b]Ida[/b]: Ho", "Ida: Ho"),
        ("[b]Ida:[/b] Ho", "Ida: Ho"),
        ("[i]Ida: Ho[/i] hum", "Ida: <i>Ho</i> hum"),
        ("[bell/] Ida: Ho", "Ida: <bell/>Ho"),
        ("[character name=\"Ida\"/] Mind: gap", "Ida: Mind: gap"),
        ("[character name=Ida]She [i]says [/character]ho[/i]", "Ida: <i>ho</i>"),
        ("[link=\"a:b\"]Ho[/link]", ": <link \"a:b\">Ho</link>"),
        ("[nomarkup]Mind: gap[/nomarkup]", ": Mind: gap"),
    ]);
}

#[test]
fn a_name_in_an_option_is_marked() {
    for version in [2, 3] {
        let imported = import_as(version, "-> Old Tom: Aye #line:a\n-> {1}: Aye #line:b");
        common::assert_tells(&imported, &[]);
        let rows = "* <character name=\"Old Tom\">Old Tom: </character>Aye [@a]\n\
                    * <character>{1}: </character>Aye [@b]\n";
        assert!(imported.sources[0].file.text.ends_with(rows));
    }
    assert_rows(&[("-> Cost\\: 2", "* Cost: 2")]);
    let imported = import("-> Ida: Aye aye <<once>>\n-> No");
    assert!(imported.sources[0].file.text.contains("[@ida_aye_aye]"));
}

#[test]
fn each_version_drops_its_own_blanks() {
    for (line, in_two, in_three) in [
        ("a [x/] b", "a <x/>b", "a <x/>b"),
        ("[x/]  b", "<x/> b", "<x/> b"),
        ("a[x/] b", "a<x/> b", "a<x/>b"),
        ("[i]a [/i][x/] b", "<i>a </i><x/> b", "<i>a </i><x/>b"),
        ("a [x/][i] b[/i]", "a <x/><i> b</i>", "a <x/><i>b</i>"),
        ("[i]a [x/][/i] b", "<i>a <x/></i> b", "<i>a <x/></i> b"),
        ("a [x trimwhitespace=False/] b", "a <x trimwhitespace=false/> b", ""),
        (
            "a [i trimwhitespace=true] b[/i] c",
            "a <i trimwhitespace=true>b</i> c",
            "a <i trimwhitespace=true> b</i>c",
        ),
    ] {
        let in_three = if in_three.is_empty() { in_two } else { in_three };
        assert_eq!(row(&import_as(2, line), &[]), format!(": {in_two}"));
        assert_eq!(row(&import_as(3, line), &[]), format!(": {in_three}"));
        assert_eq!(row(&import(line), &[]), format!(": {in_three}"));
    }
}

#[test]
fn a_tag_that_is_never_closed_is_text_in_3_and_nothing_in_2() {
    let line = "Ida: Press [E] [b]now[/b].";
    assert_eq!(row(&import_as(3, line), &["`[E]` is never closed"]), "Ida: Press [E] [b]now[/b].");
    assert_eq!(row(&import_as(2, line), &["`[E]` … left out"]), "Ida: Press  <b>now</b>.");
    assert_eq!(row(&import("-> [Leave]"), &["stays text"]), "* \\[Leave]");
}

#[test]
fn broken_markup_leaves_the_whole_line_as_written() {
    for (line, cause) in [
        ("[b]a[/b] [/i] z", "`[/i]` closes nothing"),
        ("[b]a[/b] [two words] z", "starts no valid markup"),
        ("[nomarkup][b] z", "`[nomarkup]` is never closed"),
        ("[plural value=few one=a/] z", "no fitting `value`"),
    ] {
        assert_eq!(row(&import_as(2, line), &[cause]), format!(": {line}"));
    }
}

#[test]
fn properties_keep_their_types() {
    assert_rows(&[
        ("[x a=True b=\"true\" c=\"1\" d=007/]z", ": <x a=true b=\"true\" c=\"1\" d=7/>z"),
        ("[x=-0.50 a=red b=\"red\" c=inf/]z", ": <x -0.5 a=red b=red c=inf/>z"),
    ]);
    assert_eq!(row(&import("[1]z[/1]"), &["renamed to `tag1`"]), ": <tag1>z</tag1>");
}

#[test]
fn escapes_are_read_twice() {
    assert_plays(r"a\\[b\\] c\\d", r": a[b] c\d");
    assert_plays(r#"[select value=x x="\\"so\\""/]"#, ": \"so\"");
}

#[test]
fn a_form_takes_a_constant_and_keys_in_any_case() {
    let body = "<<set $who = \"Maid\">>\n[plural value=2 One=\"% eel\" Other=\"% eels\"/] \
                [select value={$who} maid=\"she\"/] [select value=B a=1 b=\"%\"][/select] \
                [ordinal value=3 few=\"%rd\"/]";
    assert_plays(body, ": 2 eels she B 3rd");
}

#[test]
fn accents_are_composed() {
    assert_plays("Ida: cafe\u{301}", "Ida: caf\u{e9}");
}

#[test]
fn a_translation_is_read_like_its_source() {
    let script = "title: Start\n---\nIda: a #line:a\nIda: b #line:b\n: c #line:c\nd #line:d\n\
                  -> Ida: e #line:e\n===\n";
    let strings = "id,text\nline:a,[b]Ina[/b] : x[p/] \\\\y\nline:b,Ine:\nline:c,: z\n\
                   line:d,Let op: [E]!\nline:e,Ina: w\n";
    for (version, first, fourth) in
        [(2, r"x<p/> \\\\\\y", "Let op: !"), (3, r"x<p/>\\\\\\y", "Let op: [E]!")]
    {
        let project = format!(
            r#"{{"projectFileVersion": {version}, "localisation": {{"nl": {{"strings": "nl.csv"}}}}}}"#
        );
        let disk = [input("a.yarn", script), input("nl.csv", strings)];
        let project = [input("a.yarnproject", &project)];
        let imported = chinwag_formats::import_from(&project, &Default::default(), &&disk[..]);
        common::assert_tells(&imported, &["nl.csv:3 … stays `Ina`", "nl.csv:5 … never closed"]);
        let texts = imported.files[0].1.lines().filter_map(|row| row.strip_prefix("msgstr \""));
        let texts: Vec<_> = texts.skip(1).map(|it| &it[..it.len() - 1]).collect();
        let option = "<character name=Ina>Ina: </character>w";
        assert_eq!(texts, [first, "Ina", r#"{\"\"}"#, "z", fourth, option]);
    }
}
