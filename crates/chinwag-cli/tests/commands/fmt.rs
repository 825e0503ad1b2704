use std::fs;

use crate::Folder;

#[test]
fn only_what_changes_is_written() {
    let folder = Folder::with(&[("g/a.wag", ": Hi.\n"), ("g/b.wag", ": Done. [@done]\n")]);
    let written_at = || fs::metadata(folder.path("g/b.wag")).unwrap().modified().unwrap();
    let before = written_at();
    folder.run(1, "fmt g --check").tells(&["g/a.wag:1:1"]);
    assert_eq!(folder.read("g/a.wag"), ": Hi.\n");
    assert_eq!(folder.run(0, "fmt g").out, "Changed 1 of 2 scripts.\n");
    assert!(folder.read("g/a.wag").starts_with(": Hi. [@"));
    assert_eq!(written_at(), before);
    folder.run(0, "fmt g --check");
    assert_eq!(fs::read_dir(folder.path("g")).unwrap().count(), 2);
}

#[test]
fn a_syntax_error_stops_only_its_own_file() {
    let folder = Folder::with(&[("g/a.wag", ": Hi {\n"), ("g/b.wag", ": Hi {unknown}\n")]);
    folder.run(1, "fmt g").tells(&["g/a.wag:1:"]);
    assert_eq!(folder.read("g/a.wag"), ": Hi {\n");
    assert!(folder.read("g/b.wag").contains("[@"));
}

#[test]
fn a_foreign_file_is_left_alone() {
    let folder = Folder::with(&[("dock.yack", crate::import::DOCK)]);
    folder.run(1, "fmt dock.yack").tells(&["chinwag import"]);
    assert_eq!(folder.read("dock.yack"), crate::import::DOCK);
}

#[cfg(unix)]
#[test]
fn links_and_permissions_are_kept() {
    use std::os::unix::fs::{PermissionsExt, symlink};

    let folder = Folder::with(&[("real.wag", ": Hi.\n"), ("locked.wag", ": Hi.\n")]);
    let allow =
        |name, mode| fs::set_permissions(folder.path(name), PermissionsExt::from_mode(mode));
    allow("real.wag", 0o640).unwrap();
    allow("locked.wag", 0o444).unwrap();
    fs::create_dir(folder.path("g")).unwrap();
    symlink("../real.wag", folder.path("g/a.wag")).unwrap();
    symlink(".", folder.path("g/again")).unwrap();

    folder.run(0, "fmt g");
    assert!(folder.path("g/a.wag").is_symlink() && folder.read("real.wag").contains("[@"));
    assert_eq!(fs::metadata(folder.path("real.wag")).unwrap().permissions().mode() & 0o777, 0o640);
    folder.run(1, "fmt locked.wag").tells(&["read-only"]);
    assert_eq!(folder.read("locked.wag"), ": Hi.\n");
}
