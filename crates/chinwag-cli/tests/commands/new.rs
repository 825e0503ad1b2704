use crate::Folder;

#[test]
fn a_new_project_is_clean_stamped_and_plays() {
    let folder = Folder::with(&[]);
    let out = folder.run(0, "new deep/story").out;
    assert!(out.contains("`chinwag play deep/story` or `chinwag edit deep/story`"), "{out}");
    assert_eq!(folder.run(0, "check deep/story").told, "");
    assert!(folder.run(0, "test deep/story").out.ends_with("1 test passed.\n"));
    folder.run(0, "fmt deep/story --check");
    assert_eq!(folder.opening("deep/story"), "The bakery smells of warm rye.");
}

#[test]
fn a_folder_in_use_is_left_alone() {
    let folder = Folder::with(&[("story/notes.txt", "mine")]);
    folder.run(1, "new story").tells(&["story: this folder is not empty"]);
    folder.run(1, "new story/notes.txt");
    assert_eq!(std::fs::read_dir(folder.path("story")).unwrap().count(), 1);
    assert_eq!(folder.read("story/notes.txt"), "mine");
}
