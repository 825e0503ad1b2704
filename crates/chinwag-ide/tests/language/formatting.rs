use chinwag_ide::{TextEdit, Workspace, apply_edits};

use crate::SHOP;

fn format(workspace: &Workspace, file: &str) -> Option<TextEdit> {
    chinwag_ide::language::format(workspace, file, &Default::default)
}

#[test]
fn it_gives_what_fmt_gives() {
    let user = "\u{feff}use shop(keeper = A)\r\n  reword @pitch: Ho.\r\n\r\n\r\n-> shop\r\n";
    for text in [user, "A: Hi.", "\u{feff}  end\n", "end\nend\n\n"] {
        let workspace = Workspace::of(&[("shop.wag", SHOP), ("a.wag", text)]);
        let mut all = workspace.compiler().format_project(None, None, &Default::default);
        let by_fmt = all.scripts.remove(0).1.unwrap();
        let edited = apply_edits(text, &format(&workspace, "a.wag")).unwrap();
        let unstamped = |text: &str| {
            Vec::from_iter(
                text.split("[@").map(|it| it.split_once(']').map_or(it, |it| it.1).to_owned()),
            )
        };
        assert_eq!(unstamped(&edited), unstamped(&by_fmt));
        assert_eq!(by_fmt.contains("[over "), text == user);
    }
}

#[test]
fn it_touches_only_the_lines_that_change() {
    let edit =
        format(&Workspace::of(&[("a.wag", "// a\nif true\n  end\nend\n")]), "a.wag").unwrap();
    assert_eq!((edit.range(), &*edit.text), (13..19, "    end\n"));
}

#[test]
fn tidy_and_broken_scripts_are_left_alone() {
    for text in [SHOP, "  A: {"] {
        assert_eq!(format(&Workspace::of(&[("a.wag", text)]), "a.wag"), None);
    }
}
