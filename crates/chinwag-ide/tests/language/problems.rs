use chinwag_ide::Workspace;
use chinwag_ide::language::problems;

fn listed(workspace: &Workspace, file: &str) -> Vec<(u32, u32, bool)> {
    let found = problems(workspace, file).into_iter();
    found.map(|it| (it.range.start.line, it.range.start.character, it.is_error)).collect()
}

#[test]
fn columns_count_utf16_and_no_byte_order_mark() {
    let workspace = Workspace::of(&[("a.wag", "\u{feff}A: 😀 {x}\r\nA: 語 {y}\r\n")]);
    assert_eq!(listed(&workspace, "a.wag"), [(0, 7, true), (1, 6, true)]);
}

#[test]
fn they_follow_edits_to_other_files() {
    let mut workspace = Workspace::of(&[("a.wag", "-> b.hub"), ("b.wag", "== hub\nend")]);
    assert_eq!(listed(&workspace, "a.wag"), []);
    workspace.remove_file("b.wag");
    assert_eq!(listed(&workspace, "a.wag"), [(0, 3, true)]);
    assert!(workspace.has_errors() && workspace.playable().is_some());
}

#[test]
fn warnings_outlive_a_rewording_that_needs_no_link() {
    let mut workspace = Workspace::of(&[("a.wag", "A: Hi. [@a]\nvar spare = 0")]);
    workspace.set_file("a.wag", "A: Hi. Ho. [@a]\nvar spare = 0");
    assert!(workspace.compiler().rewording().is_some());
    assert_eq!(listed(&workspace, "a.wag"), [(1, 4, false)]);
}
