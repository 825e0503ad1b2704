use crate::support::*;

#[test]
fn writes_a_branching_dialogue_from_nothing() {
    let mut project = Project::of(&[]);
    assert_eq!(project.edit("", CreateModule { name: "inn".into() }), "inn.start");
    project.edit("inn", line(end("inn.start"), "Ann", "Room?"));
    let yes = project.edit("inn", choice(end("inn.start"), "Yes"));
    let statement = NewStatement::Choice { text: "No".into(), once: Some(false) };
    let no = project.edit("inn", Add { at: after(&yes), statement });
    let room = project.edit("inn", AddSection { name: "up stairs".into(), from: Some(yes) });
    project.edit("inn", code(end(&no), "end"));
    project.edit("inn", line(end(&no), "Ann", "Out."));
    project.edit("inn", AddDeclaration { code: "global gold = 5".into() });
    project.edit("inn", code(start(&room), "if gold > 0"));
    assert_eq!(
        project.bare("inn"),
        "global gold = 5\n\n== start\nAnn: Room?\n* Yes -> up_stairs [once]\n* No\n    Ann: Out.\n    end\n\n== up_stairs\nif gold > 0\n    : …\n"
    );
    assert!(project.is_formatted("inn"));
}

#[test]
fn refuses_a_module_outside_the_project_or_over_another() {
    let mut project = Project::one("");
    for name in ["../x", "/x", ".x", "a\\b", "c:x", ""] {
        project.refuses("m", CreateModule { name: name.into() }, "cannot name a module");
    }
    project.refuses("m", CreateModule { name: "M".into() }, "already");
}

#[test]
fn asks_before_it_declares_a_speaker() {
    let mut project = Project::one("== start\nAnn: A [@a]\n");
    assert!(project.told("m", AddDeclaration { code: "character Bo".into() }).contains("Ann"));
    project.refuses("m", set_speaker("m@a", "Anne"), "Did you mean `Ann`");
    let new = line(end("m.start"), "Old Cy", "B");
    let remedy = project.0.plan(&view("m"), &new).unwrap_err().remedy.unwrap();
    project.edit("m", remedy.operation);
    project.edit("m", new);
    assert_eq!(project.graph("m").declarations.len(), 3);
}

#[test]
fn follows_the_files_line_ends_and_indentation() {
    let mut project = Project::one("* A [@a]\r\n\tend\r\n* B [@b]");
    project.edit("m", code(end("m@b"), "return"));
    assert_eq!(project.text("m"), "* A [@a]\r\n\tend\r\n* B [@b]\r\n\treturn");
}

#[test]
fn drops_in_a_module() {
    let mut project = Project::of(&[
        ("m.wag", "// Top.\n\n== start\n"),
        (
            "topics/old-shop.wag",
            "param keeper: speaker\nparam ware: text\nparam price = 2\nkeeper: {ware} {price}\n",
        ),
    ]);
    let drop = |module: &str, arguments: &[(&str, &str)]| AddUse {
        module: module.into(),
        alias: None,
        arguments: arguments
            .iter()
            .map(|&(name, value)| Argument { name: name.into(), value: value.into() })
            .collect(),
    };
    project.refuses("m", drop("topics/old-shop", &[]), "needs a value for `keeper`");
    let key =
        project.edit("m", drop("topics/old-shop", &[("keeper", "Old Tom"), ("ware", "an eel")]));
    assert_eq!(key, "m.old_shop");
    assert_eq!(
        project.text("m"),
        "// Top.\n\nuse topics/old-shop(keeper = Old Tom, ware = \"an eel\") as old_shop\n\n== start\n"
    );
    project.refuses("topics/old-shop", drop("m", &[]), "circle");
}
