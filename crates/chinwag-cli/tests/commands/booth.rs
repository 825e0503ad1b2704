//! What people write in an actor's sheets is kept.

use std::fs;

use calamine::{Data, Reader, Xlsx};
use rust_xlsxwriter::{Format, Note, Workbook};

use crate::Folder;

const SCRIPT: &str = "/// Warmly.\nAnn: One. [@a]\nAnn: Two. [@b]\nAnn: Three. [@c]\n";
const EXPORT: &str = "voice g -o booth";

fn exported() -> Folder {
    let folder = Folder::with(&[("g/a.wag", SCRIPT)]);
    folder.run(0, EXPORT);
    folder
}

fn plain(folder: &Folder) -> String {
    folder.read("booth/Ann.csv").replace(['"', '\r', '\u{feff}'], "")
}

#[test]
fn a_csv_keeps_its_columns_rows_notes_and_separator() {
    let folder = exported();
    let marked = "Day one\nbest;File;speaker;cue;direction;line;source\n\
        3;a/a.Ann;Ann;;Warmly. Slower!;One.;a.wag:2\n;wild line: a cough\n\
        =1+1;a/b.Ann;Ann;Ann: One.;;Two.;a.wag:3\n;a/c.Ann;Ann;Ann: Two.;;Three.;a.wag:4\n";
    folder.write("booth/Ann.csv", marked);
    folder.write("g/a.wag", "Ann: Zero. [@z]\n/// Coldly.\nAnn: Uno. [@a]\n");
    let expected = "Day one\nbest;File;speaker;cue;direction;line;source;notes\n\
        ;a/z.Ann;Ann;;;Zero.;a.wag:1;\n\
        3;a/a.Ann;Ann;Ann: Zero.;Coldly.;Uno.;a.wag:3;direction: Warmly. Slower!\n\
        ;wild line: a cough\n\
        =1+1;a/b.Ann;Ann;Ann: One.;;Two.;a.wag:3;(no longer in the script)\n";
    for _ in 0..2 {
        folder.run(0, EXPORT);
        assert_eq!(plain(&folder), expected);
    }

    fs::remove_file(folder.path("g/a.wag")).unwrap();
    folder.write("g/b.wag", "[was a]\nAnn: Uno. [@a]\n");
    folder.run(0, EXPORT);
    assert!(plain(&folder).contains("\n3;b/a.Ann;Ann;;;Uno.;b.wag:2;direction: Warmly. Slower!\n"));
}

#[test]
fn sheets_that_nobody_has_touched_become_what_a_first_export_gives() {
    let script = "/// <Softly> & \"low\".\nAnn: <i>-1</i> [@a]\n* Go. [@go]\n    Ann: 12 [@d]\n";
    let folder = exported();
    for (number, script) in [script, SCRIPT].into_iter().enumerate() {
        folder.write("g/a.wag", script);
        assert_eq!(folder.run(0, EXPORT).told, "");
        folder.run(0, &format!("voice g -o fresh{number}"));
        for file in ["Ann.csv", "Ann.xlsx", "Ann.html"] {
            let bytes = |inner: &str| fs::read(folder.path(inner).join(file)).unwrap();
            assert!(bytes("booth") == bytes(&format!("fresh{number}")), "{file}");
        }
    }
}

#[test]
fn a_workbook_keeps_its_cells_comments_and_tabs_and_is_copied_if_it_holds_more() {
    let folder = exported();
    let mut book = Workbook::new();
    let tab = book.add_worksheet().set_name("Ann").unwrap();
    tab.write_row(0, 0, ["file", "line", "take"]).unwrap();
    tab.write_row(1, 0, ["a/a.Ann", "One."]).unwrap();
    tab.write_with_format(1, 2, 3, &Format::new().set_background_color("#FFFF00")).unwrap();
    tab.insert_note(1, 1, &Note::new("Mind the R & N.").add_author_prefix(false)).unwrap();
    tab.write(2, 1, "A cough.").unwrap();
    book.add_worksheet().set_name("Hours").unwrap().write(2, 1, "Monday").unwrap();
    let theirs = book.save_to_buffer().unwrap();
    folder.write("booth/Ann.xlsx", &theirs);

    folder.write("g/a.wag", "Ann: Zero. [@z]\nAnn: Uno. [@a]\n");
    folder.run(0, EXPORT).tells(&["booth/earlier/Ann.xlsx"]);
    assert!(fs::read(folder.path("booth/earlier/Ann.xlsx")).unwrap() == theirs);
    folder.write("g/a.wag", "Ann: Zero. [@z]\nAnn: Eins. [@a]\n");
    assert_eq!(folder.run(0, EXPORT).told, "");

    let file = || fs::File::open(folder.path("booth/Ann.xlsx")).unwrap();
    let mut read = Xlsx::new(file()).unwrap();
    let own = read.worksheet_range("Ann").unwrap();
    let lines = Vec::from_iter(own.rows().map(|row| row[1].to_string()));
    assert_eq!(lines, ["line", "Zero.", "Eins.", "A cough."]);
    assert_eq!(own[(2, 2)], Data::Float(3.0));
    assert_eq!(*read.worksheet_range("Hours").unwrap().get_value((2, 1)).unwrap(), "Monday");
    let mut parts = zip::ZipArchive::new(file()).unwrap();
    let comments = std::io::read_to_string(parts.by_name("xl/comments1.xml").unwrap()).unwrap();
    assert!(comments.contains("\"B3\"") && comments.contains("Mind the R &amp; N."), "{comments}");
}

#[test]
fn a_file_that_is_no_script_stops_the_export() {
    let broken = "file,line\n\"a/a.Ann,One.\n";
    for (file, text) in
        [("csv", "id,translation\n"), ("csv", broken), ("xlsx", "x"), ("html", "<p>")]
    {
        let file = format!("booth/Ann.{file}");
        let folder = Folder::with(&[("g/a.wag", SCRIPT), (&file, text)]);
        folder.run(1, EXPORT).tells(&[&file]);
        assert_eq!(folder.read(&file), text);
        assert_eq!(fs::read_dir(folder.path("booth")).unwrap().count(), 1);
    }
}
