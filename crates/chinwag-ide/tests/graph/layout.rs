use chinwag_ide::layout::{Point, moved, read};

#[test]
fn keeps_rows_sorted_and_those_that_it_does_not_know() {
    let text =
        moved("chinwag layout 1\nn7 80 -40\nzoom: 2\n", [("hub", Some(Point { x: 1, y: -2 }))]);
    assert_eq!(text, "chinwag layout 1\nhub 1 -2\nn7 80 -40\nzoom: 2\n");
    assert_eq!(moved(&text, [("hub", None)]), "chinwag layout 1\nn7 80 -40\nzoom: 2\n");
}

#[test]
fn reads_past_marks_line_ends_and_a_merge() {
    let text = "\u{feff}chinwag layout 1\r\n<<<<<<< ours\r\na 1 1\r\n=======\r\na 2 2\r\nb 3 3\r\n>>>>>>> fix 1 2\r\n";
    assert_eq!(read(text).len(), 2);
    assert_eq!(moved(text, []), "\u{feff}chinwag layout 1\r\na 2 2\r\nb 3 3\r\n");
}

#[test]
fn any_line_ending_parts_the_rows() {
    let clean = "chinwag layout 1\nhub 1 2\nstart 3 4\n";
    assert_eq!(read(clean).len(), 2);
    for ending in ["\r\n", "\r"] {
        assert_eq!(read(&clean.replace('\n', ending)), read(clean));
    }
}
