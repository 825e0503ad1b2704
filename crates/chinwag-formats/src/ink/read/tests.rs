//! The nodes that scripts become. A place shows as its label, or else as its line.

use crate::Input;
use crate::ink::model::{Expr, Jump, Kind, Node, PlaceId, Story, Target};

fn read(files: &[(&str, &str)]) -> Story {
    let input = |it: &(&str, &str)| Input { path: it.0.into(), bytes: it.1.into() };
    let (disk, mut log) = (Vec::from_iter(files.iter().map(input)), Vec::new());
    super::story(&disk[0], &&disk[..], &mut log).unwrap_or_else(|| panic!("{log:?}"))
}

fn place(story: &Story, id: PlaceId) -> String {
    story.places[id].name.clone().unwrap_or(story.places[id].at.line.to_string())
}

fn value(expr: &Expr) -> String {
    match expr {
        Expr::Int(number) => number.to_string(),
        Expr::Binary(left, sign, right) => format!("({} {sign:?} {})", value(left), value(right)),
        other => format!("{other:?}"),
    }
}

fn shown(story: &Story, nodes: &[Node]) -> String {
    let show = |node: &Node| {
        let blocks = Vec::from_iter(node.kind.blocks().iter().map(|it| shown(story, it))).join("|");
        match &node.kind {
            Kind::Text(text) => format!("'{text}'"),
            Kind::Print(expr) => value(expr),
            Kind::Newline => "/".to_owned(),
            Kind::Comment(text) => format!("<{text}>"),
            Kind::Tag(_) => format!("#({blocks})"),
            Kind::Choice(_) => format!("*({blocks})"),
            Kind::If { .. } | Kind::Sequence { .. } => format!("{{{blocks}}}"),
            Kind::Gather(id) => format!("{}:", place(story, *id)),
            Kind::Onward(id) => format!(">{}", place(story, *id)),
            Kind::Divert(Jump { target: Target::Place(id), .. }) => {
                format!("->{}", place(story, *id))
            }
            other => format!("{other:?}").chars().take_while(|c| c.is_alphabetic()).collect(),
        }
    };
    Vec::from_iter(nodes.iter().map(show)).join(" ")
}

/// The script is the body of a knot, and starts on line 2.
#[track_caller]
fn assert_body(script: &str, wanted: &str) {
    let story = read(&[("main.ink", &format!("== k\n{script}\n== function f\n~ return 1"))]);
    assert_eq!(shown(&story, &story.flows[1].body), wanted);
}

#[test]
fn blanks_and_line_ends_fall_as_in_ink() {
    assert_body("  a  b \t\nc   -> k", "'a  b' / 'c ' ->k");
    assert_body("a #b # c \n# d\n<> \\#e\\|", "'a ' #('b ') #('c') / #('d') Glue ' #e|' / Stop");
    assert_body("~ temp a = 1\n~ a = f()\n-> k ->", "Assign Assign / Tunnel Stop");
    assert_body("{1:\n- else: a\n}\n{&\n- b\n-\n}", "{/|/ 'a' /} / {/ 'b' /|} / Stop");
    assert_body("* a #t [b #u] c -> k ->", "*('a ' #('t ')|'b ' #('u')|' c ' Tunnel / Stop) Stop");
}

#[test]
fn operators_bind_as_in_ink() {
    assert_body("{1 * 2 / 3 + 4 - 5}", "((1 Multiply (2 Divide 3)) Add (4 Subtract 5)) / Stop");
    assert_body("{1 or 2 and 3}{1 || 2}", "((1 Or 2) And 3) {'1 '||' 2'} / Stop");
}

#[test]
fn loose_ends_lead_to_the_next_gather_of_their_level_or_above() {
    assert_body("* a\n* b -> k\n- (x) c", "*('a'||/ >x) *('b '||->k) Stop x: 'c' / Stop");
    assert_body("* a\n*** b\n-- (x)\n- (y)", "*('a'||/ *('b'||/ >x) Stop x: >y) Stop y: Stop");
    assert_body("{1:\n* a\n{0: -> k}\n}\n- (x)", "{/ *('a'||/ {' ' ->k} / Stop)} / x: Stop");
}

#[test]
fn the_flow_passes_over_the_gathers_of_an_inner_weave() {
    assert_body("** a\n-- (x) b\n- (y)", "*('a'||/ >x) >y x: 'b' / y: Stop");
    assert_body("** a\n-- (x)\n* b", "*('a'||/ >x) >3 x: Stop 3: *('b'||/ Stop) Stop");
    assert_body("- (x)\n-- (y)\n* a\n- (z)", "x: y: *('a'||/ >z) Stop z: Stop");
}

#[test]
fn comments_stay_with_what_follows_them() {
    assert_body(
        "* a\n** b\n// one\nTODO two\n* c // three\n-> k\n/* four */\n",
        "*('a'||/ *('b'||/ Stop) Stop) <one> <TODO: two> <three> *('c '||/ <four> ->k) Stop",
    );
    let story = read(&[("main.ink", "// Title\n\n/*\n * About\n */\n== k\n// Inside\n= s\nA")]);
    assert_eq!(
        Vec::from_iter(story.flows.iter().map(|it| it.comments.join(""))),
        ["", "About", "Inside"]
    );
    assert_eq!(shown(&story, &story.flows[1].body), "->s");
}

#[test]
fn the_top_of_an_included_file_joins_the_root() {
    let story =
        read(&[("main.ink", "a\nINCLUDE sub/b.ink\n- (x) c"), ("sub/b.ink", "\u{feff}* b\r\n")]);
    assert_eq!(shown(&story, &story.flows[0].body), "'a' / *('b'||/ >x) / x: 'c' / 3: Done");
    assert_eq!(story.files[1].module, "sub/b");
}
