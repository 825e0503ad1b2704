//! Random gestures are refused, or do what they said and break nothing.

use std::sync::Arc;

use chinwag::view::At;
use chinwag_ide::Workspace;
use chinwag_syntax::Diagnostic;
use fastrand::Rng;

use crate::support::*;

const WORDS: &[&str] = &[
    "Hi.",
    "a [once]",
    "[x]",
    "go -> start",
    "a\nb",
    "<b>b</b>",
    "日本語",
    "שלום",
    "x\\",
    "* y",
    "{1 + 1}",
    " and on",
    " + z",
    "a [weight 2]",
    "{cycle {a} {b [c]}}.",
    "So{if true { -> it} else {<b>!</b>}}",
];
const SPEAKERS: &[&str] = &["Maud", "Old Man", "if", "player", "x: y"];
const DIRECTIONS: &[&str] = &["low", "", "to (him): now", "a) b", "{n}", "true", "[x] \"y"];
const CONDITIONS: &[&str] = &["true", "1 > 2 or true", "", "nonsense", "x]"];
const CODE: &[&str] = &[
    "end",
    "return",
    "if true",
    "else",
    "else if false",
    "pick cycle",
    "pick specific from barks",
    "offer from topics",
    "+ more",
    "temp u = call luck(2)",
    "menu",
    "-> start",
    "?",
    "== x",
];

fn any<T: Clone>(rng: &mut Rng, items: &[T]) -> T {
    items[rng.usize(..items.len())].clone()
}

fn block(rng: &mut Rng, depth: usize) -> String {
    let indent = "    ".repeat(depth);
    let statement = |_| {
        let row = any(
            rng,
            &[
                "Maud: Hi {n}.",
                "Maud: A.\n| B.",
                "Maud (low): A\n+ and {cycle {{n}} {b}} [if n > 1]\n+, C.\n| D.",
                "+ so {if n > 0 {{twice(n)}} else {on}} [runs on]",
                "pick random\n    Maud: E. [weight 2]\n    call more [cooldown 1]",
                "pick specific from barks",
                "offer from topics",
                ": F {x}. [for x in list(n, 2)]",
                "set n = call luck(count(range(1, n)))",
                "* Ask",
                "* Go -> more",
                "if n > 0",
                "set n += 1",
                "call more",
                "/// Note.\n: C. [once]",
            ],
        );
        let has_block = row.starts_with("if") || row.starts_with('*') && depth < 2 && rng.bool();
        let block = match has_block {
            true if depth < 2 => block(rng, depth + 1),
            true => format!("{indent}    end\n"),
            false => String::new(),
        };
        let otherwise = if row.starts_with("if") && rng.bool() {
            format!("{indent}else\n{indent}    return\n")
        } else {
            String::new()
        };
        format!("{indent}{}\n{block}{otherwise}", row.replace('\n', &format!("\n{indent}")))
    };
    (0..3).map(statement).collect()
}

const DECLARED: &str = "var n = 0\nlet twice(k: int) = 2 * k\npool barks\npool topics\n";
const LUCK: &str =
    "== chat [in topics]\n* Chat\n== luck(k: int) -> int\ntemp t = k + 1\n: G\n+ {t}.\nreturn t\n";

/// `c` uses `b`, which uses `a` twice, as people save them.
fn generated(rng: &mut Rng) -> Project {
    let files = [("a.wag", ""), ("b.wag", "use a\nuse a as z\n"), ("c.wag", "// C.\nuse b\n")].map(
        |(file, uses)| {
            let header = any(rng, &["== start\n", "== start\n", ""]);
            let text = format!(
                "{uses}{DECLARED}\n{header}{}\n== more [in barks]\n{}{LUCK}",
                block(rng, 0),
                block(rng, 0)
            );
            let text = text
                .replace("    ", any(rng, &["\t", "  ", "    "]))
                .replace('\n', any(rng, &["\n", "\r\n"]));
            (
                file,
                [any(rng, &["", "\u{feff}"]), if rng.bool() { text.trim_end() } else { &text }]
                    .concat(),
            )
        },
    );
    Project::of(&files.each_ref().map(|(file, text)| (*file, text.as_str())))
}

fn any_view(rng: &mut Rng, project: &Project) -> View {
    let mut view = any(rng, &project.0.module_tree(None)).view;
    while let Some(used) =
        rng.choice(project.0.module_tree(Some(&view))).filter(|_| rng.u8(..4) > 0)
    {
        view = used.view;
    }
    view
}

fn any_operation(rng: &mut Rng, graph: &Graph) -> Operation {
    let nodes = graph
        .nodes
        .iter()
        .flat_map(|node| node.ports.iter().map(|port| &port.key).chain([&node.key]));
    let mut keys: Vec<_> =
        nodes.chain(statements(graph).into_iter().map(|it| &it.key)).cloned().collect();
    keys.push(format!("{}@gone", graph.view.module));
    let (key, other) = (any(rng, &keys), any(rng, &keys));
    let spot = any(rng, &[before, after, start, end])(&other);
    let (words, name) = (any(rng, WORDS), format!("s{}", rng.u8(..)));
    match rng.u8(..27) {
        22 => piece(spot, words),
        23 => set_direction(&key, any(rng, DIRECTIONS)),
        24 => SetPools {
            key,
            pools: any(rng, &[None, Some("barks"), Some("barks, topics")]).map(Into::into),
        },
        25 => SetOdds {
            key,
            odds: any(rng, &[Odds::Priority, Odds::Cooldown, Odds::Weight]),
            number: rng.bool().then(|| "2".into()),
        },
        26 => SetEach { key, each: rng.bool().then(|| "y in list(1, 2)".into()) },
        0 | 1 => set_text(&key, words),
        2 => set_speaker(&key, any(rng, SPEAKERS)),
        3 | 4 => set_condition(&key, any(rng, CONDITIONS)),
        5 => SetNeeds { key, needs: Some(any(rng, CONDITIONS).into()) },
        6 => SetOnce { key, once: rng.bool().then(OnceMark::default) },
        7 => SetNote { key, note: rng.bool().then(|| words.into()) },
        8 | 9 => line(spot, any(rng, SPEAKERS), words),
        10 => choice(spot, words),
        11 => code(spot, any(rng, CODE)),
        12 => AddSection { name, from: rng.bool().then_some(key) },
        13 => delete(&key),
        14 | 15 => Move { key, to: spot },
        16 | 17 => Link {
            from: key,
            to: other,
            how: any(rng, &[None, None, Some(LinkKind::Call), Some(LinkKind::Offer)]),
        },
        18 => Unlink { key: rng.choice(&graph.edges).map_or(key, |edge| edge.statement.clone()) },
        19 => revert(&key),
        20 if rng.bool() => Extract { from: key.clone(), to: key, name },
        20 => Rename { key, name },
        _ => {
            AddUse { module: any(rng, &["a", "b", "crake"]).into(), alias: None, arguments: vec![] }
        }
    }
}

fn check_effect(project: &Project, old: &Graph, operation: &Operation, focus: Option<&str>) {
    let new = project.0.graph(&old.view).unwrap();
    let live = |graph: &Graph, key: &str| {
        statements(graph)
            .into_iter()
            .find(|it| it.key == key && it.standing != Standing::Removed)
            .cloned()
    };
    let has_words = |it: &Statement| matches!(it.kind, StatementKind::Line | StatementKind::Choice);
    let count = |graph| {
        statements(graph)
            .iter()
            .filter(|it| has_words(it) && it.standing != Standing::Removed)
            .count()
    };
    let focused = || live(&new, focus.unwrap()).unwrap();
    let given = |typed: &Option<String>| typed.clone().filter(|typed| !typed.is_empty());
    let as_kept =
        |it: &Statement, typed: &str| if it.is_piece { typed } else { typed.trim() }.to_owned();
    // No gesture on anything else may touch a piece's blank or a line's direction.
    let manners = |graph| {
        let rows = statements(graph).into_iter().filter(|it| it.standing != Standing::Removed);
        let rows = rows.filter(|it| it.is_piece || it.direction.is_some());
        let mut all =
            Vec::from_iter(rows.map(|it| (it.is_piece, it.text.starts_with(' '), &it.direction)));
        all.sort();
        all
    };
    if matches!(
        operation,
        SetSpeaker { .. }
            | SetCondition { .. }
            | SetOnce { .. }
            | SetNote { .. }
            | SetEach { .. }
            | SetOdds { .. }
            | Link { .. }
            | Extract { .. }
    ) || matches!(operation, Move { .. }) && count(&new) == count(old)
    {
        assert_eq!(manners(&new), manners(old));
    }
    match operation {
        SetDirection { key, direction } if let Some(old) = live(old, key) => {
            let new = live(&new, focus.unwrap_or(key)).unwrap();
            assert_eq!((new.direction, new.is_piece), (given(direction), old.is_piece));
        }
        SetText { key, text } if let Some(old) = live(old, key).filter(has_words) => {
            let new = live(&new, key).unwrap();
            assert_eq!(
                (new.text, new.speaker, new.direction, new.once, new.target),
                (as_kept(&old, text), old.speaker, old.direction, old.once, old.target)
            );
        }
        SetSpeaker { key, speaker } => {
            assert_eq!(live(&new, focus.unwrap_or(key)).unwrap().speaker, *speaker);
            assert_eq!(count(&new), count(old));
        }
        SetCondition { key, condition } if live(old, key).is_some() => {
            assert_eq!(live(&new, focus.unwrap_or(key)).unwrap().condition, given(condition));
        }
        SetNeeds { needs, .. } if focus.is_some() => assert_eq!(focused().needs, given(needs)),
        SetOnce { key, once } if focus.is_some() && live(old, key).is_some() => {
            assert_eq!(focused().once, *once)
        }
        SetNote { key, note: note @ Some(_) } if live(old, key).is_some() => {
            assert_eq!(focused().note.as_deref(), note.as_deref().map(str::trim))
        }
        Add {
            at,
            statement:
                NewStatement::Line { text, .. }
                | NewStatement::Piece { text }
                | NewStatement::Choice { text, .. },
        } if let Before { key } | After { key } | Start { key } | End { key } = at
            && project.0.locate(key).is_some_and(|it| it.view == old.view) =>
        {
            assert_eq!((focused().text, count(&new)), (as_kept(&focused(), text), count(old) + 1));
        }
        Extract { .. } => assert_eq!(count(&new), count(old)),
        Delete { key } if live(old, key).is_some_and(|it| has_words(&it)) => {
            assert!(live(&new, key).is_none())
        }
        Move { key, to: Before { key: next } }
            if key != next
                && [key, next].iter().all(|it| live(old, it).is_some_and(|it| has_words(&it))) =>
        {
            let order = |key: &str| statements(&new).iter().position(|it| it.key == key);
            assert!(order(&focused().key) < order(next));
            assert_eq!(count(&new), count(old));
        }
        Link { from, to, .. } if live(old, from).is_some() && live(old, to).is_some() => {
            let lands = |edge: &Edge| edge.target == *to || live(&new, to).is_none();
            assert!(new.edges.iter().any(lands));
        }
        Unlink { key } if let Some(edge) = old.edges.iter().find(|it| it.statement == *key) => {
            let is_own = |graph: &Graph| {
                graph
                    .edges
                    .iter()
                    .filter(|it| it.kind == edge.kind && it.target == edge.target)
                    .count()
            };
            assert!(is_own(&new) < is_own(old));
        }
        _ => {}
    }
}

/// With no notice, a revert or a deletion loses at most one row of the dialogue's own words.
fn check_nothing_else_goes(project: &Project, old: &Graph, key: &str) {
    let new = project.0.graph(&old.view).unwrap();
    let is_there = |text: &String| statements(&new).iter().any(|it| it.text == *text);
    let lost = statements(old).into_iter().filter(|it| {
        matches!(it.kind, StatementKind::Line | StatementKind::Choice)
            && it.module == old.view.module
            && !is_there(&it.text)
    });
    assert!(lost.count() <= 1 || old.nodes.iter().any(|node| node.key == key));
}

/// The graph must have the lines, choices and links that the linker has, in the same order.
fn check_against_linker(project: &Project, view: &View) {
    fn played(at: At, rows: &mut Vec<String>) {
        if at.has_text() {
            rows.push(at.story.place_name(at.pos));
        }
        at.children().for_each(|child| played(child, rows));
    }
    let (story, graph) = (project.0.linked().unwrap().linked(), project.0.graph(view).unwrap());
    // A module with a required param plays only where it is used.
    if view.module.starts_with("topics/") {
        return;
    }
    let instance = story
        .find_instance(&[std::slice::from_ref(&view.module), &view.path[..]].concat().join("."))
        .unwrap();
    let mut rows = Vec::new();
    story.instance(instance).roots().into_iter().for_each(|root| played(root, &mut rows));
    let shown = statements(&graph).into_iter().filter(|it| {
        matches!(it.kind, StatementKind::Line | StatementKind::Choice)
            && it.standing != Standing::Removed
    });
    assert_eq!(shown.map(|it| it.key.clone()).collect::<Vec<_>>(), rows);
}

/// What is kept from a trial or from an earlier graph must be as if it were made anew.
fn check_against_fresh(project: &Project, earlier: &Graph) {
    let (kept, fresh) = (&project.0, project.0.with_files(Vec::new()));
    let told = |it: &Workspace| {
        let told = |it: &Diagnostic| (it.message.clone(), it.place.as_ref().map(|it| it.span));
        Vec::from_iter(it.diagnostics().iter().map(told))
    };
    assert_eq!(told(kept), told(&fresh));
    let [story, wanted] = [kept, &fresh].map(|it| it.linked().map(chinwag::Story::to_bytes));
    assert!(story == wanted);
    assert_eq!(kept.graph_after(&earlier.view, Some(earlier)), fresh.graph(&earlier.view));
}

/// Tells what was being done if a check fails.
struct Witness(String);

impl Drop for Witness {
    fn drop(&mut self) {
        if std::thread::panicking() {
            eprintln!("{}", self.0);
        }
    }
}

fn exercise(mut project: Project, rng: &mut Rng, steps: usize) -> usize {
    assert!(!project.0.has_errors(), "{:?}", project.0.diagnostics());
    let mut done = 0;
    for _ in 0..steps {
        let view = any_view(rng, &project);
        let (graph, old) = (project.0.graph(&view).unwrap(), project.texts());
        let operation = any_operation(rng, &graph);
        let mut witness =
            Witness(format!("{operation:?} in {view:?}\n{}", project.text(&view.module)));
        let Ok(change) = project.attempt(&view, &operation) else {
            assert_eq!(project.texts(), old);
            continue;
        };
        witness.0 += &format!("\nbecame\n{}", project.text(&view.module));
        check_against_fresh(&project, &graph);
        done += 1;
        assert!(!project.0.has_errors(), "{:?}", project.0.diagnostics());
        for ((file, old), (_, new)) in old.iter().zip(project.texts()) {
            assert!(
                *old == new
                    || *file == graph.crumbs[0].module.clone() + ".wag"
                    || change.renamed.is_some()
            );
            assert_eq!(old.starts_with('\u{feff}'), new.starts_with('\u{feff}'));
            assert!(!old.contains("\r\n") || !new.replace("\r\n", "").contains('\n'));
        }
        // The view may have led through a use that is now renamed or deleted.
        if matches!(operation, Rename { .. } | Delete { .. }) && project.0.graph(&view).is_none() {
            continue;
        }
        check_effect(&project, &graph, &operation, change.focus.as_deref());
        check_against_linker(&project, &view);
        if let (Revert { key } | Delete { key }, true) = (&operation, change.notices.is_empty()) {
            check_nothing_else_goes(&project, &graph, key);
        }
    }
    done
}

fn seeds() -> std::ops::Range<u64> {
    0..std::env::var("CHINWAG_SEEDS").map_or(6, |count| count.parse().unwrap())
}

#[test]
fn on_the_ferry() {
    for seed in seeds() {
        assert!(exercise(Project::ferry(), &mut Rng::with_seed(seed), 80) > 15);
    }
}

#[test]
fn on_the_mystery() {
    for seed in seeds() {
        assert!(exercise(Project::mystery(), &mut Rng::with_seed(seed), 150) > 15);
    }
}

#[test]
fn on_generated_projects() {
    for seed in seeds() {
        let rng = &mut Rng::with_seed(seed);
        assert!(exercise(generated(rng), rng, 200) > 30);
    }
}

#[test]
fn on_damaged_scripts() {
    for seed in seeds() {
        let rng = &mut Rng::with_seed(seed);
        let mut project = generated(rng);
        for _ in 0..100 {
            let (file, mut text) = any(rng, &project.texts());
            let at = text.floor_char_boundary(rng.usize(..=text.len()));
            text.insert_str(
                at,
                any(
                    rng,
                    &["[", "\n", " ", "{", "\r", "\u{200f}", "\"", "->", "é", "@", "\nuse c\n"],
                ),
            );
            project.0.set_file(&file, text);
            let view = any_view(rng, &project);
            let Some(graph) = project.0.graph(&view) else { continue };
            let operation = any_operation(rng, &graph);
            let _witness =
                Witness(format!("{operation:?} in {view:?}\n{}", project.text(&view.module)));
            let slips = |project: &Project| {
                project.0.scripts().map(|it| it.tree.errors.len()).sum::<usize>()
            };
            let old = slips(&project);
            if project.attempt(&view, &operation).is_ok() {
                assert!(slips(&project) <= old);
            }
            project.0.search("a", 50);
        }
    }
}

#[test]
fn after_any_change_of_text_a_graph_is_as_if_drawn_anew() {
    const ROWS: &[&str] = &[
        "",
        "/// Note.",
        "== more",
        "== yard",
        "== yard [once]",
        "Ida: Same.",
        "Tib: Hens.\n| Geese.",
        "Tib: Here. [@here]",
        "* Ask\n    if true\n        Ida: Deep. [@deep]\n        -> more",
        "-> @here",
        "-> @deep",
        "on end\n    Tib: Bye.",
        "use a\n    after @pitch\n        -> @deep",
        "patch m as p\n    remove @here",
        "var n = 0",
        "+ and so on",
        "pool barks",
        "== bark [in barks] [cooldown 1]",
        "if true\n    pick best from barks",
    ];
    let mut shared = 0;
    for seed in 0..seeds().end * 10 {
        let rng = &mut Rng::with_seed(seed);
        let mut rows = vec!["== start", "Ida: Same.", "== inn", "Ida: Ale.", "== quay", "-> inn"];
        let mut project = Project::of(&[("a.wag", "Maud: Buy. [@pitch]\n"), ("m.wag", "")]);
        let mut graph = project.graph("m");
        for _ in 0..60 {
            let (before, at) = (rows.clone(), rng.usize(..=rows.len()));
            let end = rows.len().min(at + rng.usize(..2));
            rows.splice(at..end, (rng.u8(..4) > 0).then(|| any(rng, ROWS)));
            project.0.set_file("m.wag", rows.join("\n"));
            let _witness = Witness(rows.join("\n"));
            check_against_fresh(&project, &graph);
            let next = project.0.graph_after(&graph.view, Some(&graph)).unwrap();
            let pairs = graph.nodes.iter().zip(&next.nodes);
            shared += pairs.filter(|(a, b)| Arc::ptr_eq(&a.statements, &b.statements)).count();
            graph = next;
            if project.0.scripts().any(|it| !it.tree.errors.is_empty()) {
                rows = before;
            }
        }
    }
    assert!(shared > 1000, "only {shared} sections were kept");
}
