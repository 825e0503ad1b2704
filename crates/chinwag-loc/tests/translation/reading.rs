//! What other tools write.

use chinwag_loc::Format;

use crate::{File, Project};

#[track_caller]
fn is_played(format: Format, text: &str) -> bool {
    let mut project = Project::with(&[["a", "Yes.", ""]]);
    project.import(&File::typed(format, text));
    assert_eq!(project.entry("a").translation, "Ja.", "{text}");
    project.played("a").is_some()
}

#[test]
fn the_states_of_xliff_1() {
    let is_live = |unit: &str, target: &str| {
        let unit = format!(
            "<trans-unit id='inn@a' {unit}><source>Yes.</source><target {target}>Ja.</target></trans-unit>"
        );
        is_played(
            Format::Xliff,
            &format!("<xliff version='1.2'><file><body>{unit}</body></file></xliff>"),
        )
    };
    for approval in ["", "approved='yes'", "approved='no'"] {
        assert!(is_live(approval, ""));
        for state in ["translated", "signed-off", "final"] {
            assert!(is_live(approval, &format!("state='{state}' state-qualifier='leveraged-mt'")));
        }
        for kind in ["translation", "adaptation", "l10n"] {
            assert!(!is_live(approval, &format!("state='needs-{kind}'")));
            assert!(!is_live(approval, &format!("state='needs-review-{kind}'")));
        }
        for target in [
            "state='new'",
            "state='x-half-done'",
            "state-qualifier='mt-suggestion'",
            "state='translated' state-qualifier='rejected-grammar'",
        ] {
            assert!(!is_live(approval, target), "{target}");
        }
    }
}

#[test]
fn the_states_of_xliff_2() {
    let is_live = |first: &str| {
        let segments = format!(
            "<segment {first}><source>Yes</source><target>Ja</target></segment>\
             <segment state='final'><source>.</source><target>.</target></segment>"
        );
        let unit = format!("<unit id='inn@a'>{segments}</unit>");
        is_played(Format::Xliff, &format!("<xliff version='2.0'><file>{unit}</file></xliff>"))
    };
    assert!(
        ["", "state='translated'", "state='reviewed'", "state='final'"].into_iter().all(is_live)
    );
    assert!(!is_live("state='initial'") && !is_live("state='translated' subState='poedit:fuzzy'"));
}

#[test]
fn an_unfinished_copy_of_the_source_is_no_translation() {
    let mut project = Project::with(&[["a", "Yes.", ""]]);
    let file = project.export(Format::Xliff).marked("a", "Yes.", true);
    assert_eq!((&*project.import(&file), &*project.entry("a").translation), ("", ""));
}

#[test]
fn a_target_that_is_filled_in_with_a_text_editor_is_played() {
    let sent = Project::with(&[["a", "Yes.", ""]]).export(Format::Xliff).bytes;
    let typed = String::from_utf8(sent).unwrap().replace("</target>", "Ja.</target>");
    assert!(is_played(Format::Xliff, &typed));
}

#[test]
fn the_statuses_of_a_sheet() {
    let is_live =
        |status| is_played(Format::Csv, &format!("id,translation,status\ninn@a,Ja.,{status}\n"));
    assert!(["", "missing", "translated", "OK", "done", "Reviewed"].into_iter().all(is_live));
    let drafts = ["review", "DRAFT", "Needs work", "needs-review", "in progress", "To do", "MT"];
    assert!(!drafts.into_iter().any(is_live));
    assert!(!["not reviewed", "Entwurf", "下書き", "?", "OK?"].into_iter().any(is_live));
}

#[test]
fn a_translators_own_revision_column_is_kept() {
    let file = File::typed(Format::Csv, "id,translation,Revision\ninn@a,Ja.,second pass\n");
    let again = Project::with(&[["a", "Yes.", "Ja."]]).export_over(Format::Csv, file.read());
    assert_eq!(
        again.read().entries[0].added_cells,
        [("own revision".into(), "second pass".into())]
    );
}

#[test]
fn revisions_are_found_where_tools_move_them() {
    let sent = Project::with(&[["a", "Yes.", "Ja."]]).export(Format::Po).read();
    let (wanted, mark) = (&sent.entries[0].revisions, sent.entries[0].revisions[0]);
    let wrapped =
        format!("#. Revision:\n#. {mark}\nmsgctxt \"inn@a\"\nmsgid \"Yes.\"\nmsgstr \"\"");
    assert_eq!(&File::typed(Format::Po, &wrapped).read().entries[0].revisions, wanted);
    for inner in [
        format!("<notes><note>Speaker: Ann\nRevision: {mark}</note></notes>"),
        format!("<context-group><context>Revision: {mark}</context></context-group>"),
    ] {
        let text = format!("<xliff><unit id='inn@a'>{inner}</unit></xliff>");
        assert_eq!(&File::typed(Format::Xliff, &text).read().entries[0].revisions, wanted);
    }
}

#[test]
fn escapes_by_number_are_bytes_of_utf8() {
    let read = |words: &str| {
        let text = format!("msgctxt \"inn@a\"\nmsgid \"Yes.\"\nmsgstr \"{words}\"\n");
        let read = Format::Po.read("de.po", text.as_bytes());
        read.map(|it| it.entries[0].translation.clone()).map_err(|errors| errors[0].to_string())
    };
    for words in [r"Gr\303\274n 1", r"Gr\xc3\xBCn\0401", "Gr\\303\"\n\"\\274n\" \" 1"] {
        assert_eq!(read(words).unwrap(), "Grün 1");
    }
    for (words, cause) in
        [(r"Gr\374n", "UTF-8"), (r"\777", "377"), (r"\0", "377"), (r"\xg", "twice")]
    {
        let error = read(words).unwrap_err();
        assert!(error.starts_with("de.po:3") && error.contains(cause), "{error}");
    }
}
