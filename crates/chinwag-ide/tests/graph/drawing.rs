use crate::support::*;

fn edges(graph: &Graph) -> Vec<String> {
    graph.edges.iter().map(|edge| format!("{} {:?} {}", edge.from, edge.kind, edge.to)).collect()
}

#[test]
fn shows_sections_uses_and_the_links_between_them() {
    let graph = Project::ferry().graph("tib");
    let keys: Vec<_> = graph.nodes.iter().map(|node| node.key.as_str()).collect();
    assert_eq!(keys, ["tib.start", "tib.hub", "tib.barrel", "tib.shop", "tib.rumours"]);
    assert!(graph.nodes[0].is_start);
    assert_eq!(
        edges(&graph),
        [
            "tib.start Jump tib.hub",
            "tib.hub Offer tib.shop",
            "tib.hub Offer tib.rumours",
            "tib.hub Jump tib.hub",
            "tib.barrel Jump tib.hub",
            "tib.rumours Redirect tib.barrel"
        ]
    );
    assert_eq!(graph.declarations[0].text, "phrase eel: a smoked eel");
}

#[test]
fn shows_a_statements_attributes() {
    let project = Project::one(
        "global n = 1\n/// Shout.\n* [Lie] Hi <b>{n}</b> \\[if -> start [if n > 0] [needs n < 9] [once per npc] [say] [#k: v] [@c]\n",
    );
    let choice = project.statement("m", "m@c");
    assert_eq!(choice.text, "[Lie] Hi <b>{n}</b> [if");
    assert_eq!(choice.target.as_deref(), Some("start"));
    assert_eq!(
        (choice.condition.as_deref(), choice.needs.as_deref()),
        (Some("n > 0"), Some("n < 9"))
    );
    assert_eq!(choice.once, Some(OnceMark { shown: false, per: Some(OncePer::Npc) }));
    assert_eq!(
        (choice.flags, choice.note.as_deref(), choice.line),
        (vec!["say".into()], Some("Shout."), 3)
    );
    assert_eq!(choice.data, [Datum { key: "k".into(), value: Some("v".into()) }]);
}

#[test]
fn says_how_each_statement_of_a_use_came_to_be() {
    let project = Project::ferry();
    let standing = |key| project.statement("tib.shop", key).standing;
    assert_eq!(standing("tib.shop@browse"), Standing::Inherited);
    assert_eq!(standing("tib.shop@pitch"), Standing::Changed);
    assert_eq!(standing("tib.shop@discount"), Standing::Removed);
    assert_eq!(standing("tib@sd55nvhc"), Standing::Changed);
    assert_eq!(standing("tib@mj5mg5nc"), Standing::Added);
    let layer = &project.statement("tib.shop", "tib.shop@pitch").layers[0];
    assert_eq!((layer.action, &*layer.file, layer.line), (Action::Reword, "tib.wag", 6));
    assert_eq!((layer.detail.as_deref(), layer.revertible), (Some("Only the best."), true));
    assert!(
        edges(&project.graph("tib.rumours")).contains(&"tib.rumours.start Redirect tib".into())
    );
}

#[test]
fn applies_patches_beneath_users() {
    let project = Project::of(&[
        ("a.wag", "A: One. [@one]\n"),
        ("b.wag", "use a\n    after @one\n        B: Near. [@near]\n-> a\n"),
        ("p.wag", "patch a\n    after @one\n        P: Far. [@far]\n"),
    ]);
    let graph = project.graph("b.a");
    let keys: Vec<_> = statements(&graph).iter().map(|it| it.key.as_str()).collect();
    assert_eq!(keys, ["b.a@one", "b@near", "b.a|p@far"]);
    let layer = &project.statement("b.a", "b.a|p@far").layers[0];
    assert!(layer.is_patch && !layer.revertible);
}

#[test]
fn outlasts_errors() {
    let project = Project::of(&[
        (
            "a.wag",
            "use b\n== start\nA: One. [@x]\nwhat is this\nA: Two. [@x]\n-> nowhere\n== start\n",
        ),
        ("b.wag", "use a\n    remove @gone\nuse missing\n"),
    ]);
    let graph = project.graph("b.a");
    let rows: Vec<_> = statements(&graph).iter().map(|it| (it.text.as_str(), it.broken)).collect();
    assert_eq!(
        rows,
        [("One.", false), ("what is this", true), ("Two.", false), ("-> nowhere", false)]
    );
    assert_ne!(statements(&graph)[0].key, statements(&graph)[2].key);
    assert_ne!(graph.nodes[0].key, graph.nodes[1].key);
    assert_eq!(graph.strays[0].line, 2);
    assert_eq!(project.graph("b").nodes[1].opens, None);
    assert_eq!(project.graph("a.b.a.b").crumbs.len(), 4);
    assert_eq!(project.0.graph(&view("b.missing")), None);
}

#[test]
fn lists_the_module_tree_a_level_at_a_time() {
    let project = Project::ferry();
    let top = project.0.module_tree(None);
    let shop = top.iter().find(|it| it.module == "topics/shop").unwrap();
    assert!(shop.is_used && shop.params.len() == 4);
    let under = project.0.module_tree(Some(&view("tib")));
    let rows: Vec<_> = under.iter().map(|it| (it.name.as_str(), it.overrides, it.uses)).collect();
    assert_eq!(rows, [("shop", 3, 0), ("rumours", 3, 0)]);
    assert_eq!(under[0].view, view("tib.shop"));
}

const GUARDED: &str = "param who: speaker\nglobal open = true\nwho: One. [@one]\nA: Two. [@two]\n";

fn conditions(graph: &Graph) -> Vec<(&str, Option<&str>)> {
    let live = statements(graph).into_iter().filter(|it| it.standing != Standing::Removed);
    live.map(|it| (&*it.text, it.condition.as_deref())).collect()
}

#[test]
fn a_guard_is_shown_on_what_replaces_its_statement() {
    // `b` needs a param, and at first fails to pass one.
    for arguments in ["", "(who = Bo)"] {
        for (heirs, count) in [("B: New.", 1), ("B: New.\n        B: New.", 2), ("* New.", 1)] {
            let (guard, replace) =
                ("guard @one [if open]", format!("replace @one\n        {heirs}"));
            for (first, second) in [(guard, &*replace), (&replace, guard)] {
                let b =
                    format!("param n: int\nuse a{arguments}\n    {first}\n    {second}\n-> a\n");
                let graph = Project::of(&[("a.wag", GUARDED), ("b.wag", &b)]).graph("b.a");
                let wanted = [vec![("New.", Some("open")); count], vec![("Two.", None)]].concat();
                assert_eq!(conditions(&graph), wanted, "{b}");
                assert_eq!(graph.strays, []);
            }
        }
    }
}

#[test]
fn an_edit_neither_repeats_nor_hides_another_modules_guard() {
    let b = "use a(who = Bo)\n    guard @two [if open]\n-> a\n";
    let mut project = Project::of(&[("a.wag", GUARDED), ("b.wag", b), ("c.wag", "use b\n-> b\n")]);
    project.refuses("c.b.a", set_condition("c.b.a@two", ""), "`guard` at b.wag:2");
    let heir = project.edit("c.b.a", set_speaker("c.b.a@two", "Cy"));
    assert_eq!(conditions(&project.graph("c.b.a"))[1], ("Two.", Some("open")));
    project.refuses("c.b.a", set_condition(&heir, "1 > 0"), "`guard` at b.wag:2");
    project.edit("c.b.a", set_condition(&heir, "1 > 0 and open"));
    assert_eq!(conditions(&project.graph("c.b.a"))[1], ("Two.", Some("1 > 0 and open")));
}

#[test]
fn a_removed_menu_takes_its_choices_and_rows_with_errors_stay() {
    let a = "menu [@m]\n* One\n* Two\npick\n    * Three\n    A: Four.\nnonsense here\n";
    let graph = Project::of(&[("a.wag", a), ("b.wag", "use a\n    remove @m\n")]).graph("b.a");
    assert_eq!(statements(&graph).len(), 7);
    assert_eq!(conditions(&graph), [("nonsense here", None)]);
}

#[test]
fn a_mods_overrides_lie_over_its_games_patches() {
    let game = [("a", "A: One. [@one]\n"), ("p", "patch a\n    reword @one: Uno.\n")];
    let game = game.map(|(module, text)| chinwag_syntax::Source::new(module, text));
    let input = chinwag_compiler::Input::Sources(game.into(), Default::default());
    let game = chinwag_ide::Game { mod_name: "more".into(), input };
    let files = [("b.wag".into(), "use a\n    after @one\n        B: Two.\n-> a\n".into())];
    let (settings, host) = Default::default();
    let project = Project(chinwag_ide::Workspace::over(Some(game), files, settings, host));
    assert_eq!(conditions(&project.graph("b.a")), [("Uno.", None), ("Two.", None)]);
}
