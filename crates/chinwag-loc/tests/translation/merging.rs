//! Each rule of a merge, in every format.

use chinwag_loc::{Format, Shortfall, Side, Status};

use crate::{FORMATS, File, Project, find};

fn inn() -> Project {
    Project::with(&[["a", "Good day.", "Gutn Tag."], ["b", "Thanks.", "Dnake."], ["c", "Bye.", ""]])
}

fn each_format(test: impl Fn(Project, File)) {
    for format in FORMATS {
        println!("{format:?}");
        let mut project = inn();
        let sent = project.export(format);
        test(project, sent);
    }
}

#[test]
fn two_copies_of_one_export_both_count_in_any_order() {
    each_format(|project, sent| {
        for sent in [sent.without_revisions(), sent] {
            let copies = [sent.edited("a", "Guten Tag."), sent.edited("b", "Danke."), sent];
            for order in [[0, 1, 2, 0], [1, 0, 1, 2], [2, 1, 0, 2]] {
                let mut project = project.clone();
                order.into_iter().for_each(|at| _ = project.import(&copies[at]));
                assert_eq!(
                    ["a", "b"].map(|id| project.played(id).unwrap()),
                    ["Guten Tag.", "Danke."]
                );
            }
        }
    });
}

#[test]
fn rows_that_were_left_alone_bring_no_warning() {
    each_format(|mut project, sent| {
        assert_eq!(project.import(&sent.edited("a", "Guten Tag.").edited("c", "Tschüs.")), "");
        assert_eq!(project.import(&sent.edited("b", "Danke.")), "");
    });
}

#[test]
fn a_fix_in_the_projects_own_file_is_not_undone() {
    each_format(|mut project, sent| {
        project.kept = project.kept.replace("Gutn", "Guten");
        for old in [sent.without_revisions(), sent] {
            project.import(&old);
            assert_eq!(project.played("a").unwrap(), "Guten Tag.");
        }
    });
}

#[test]
fn a_file_with_no_revisions_replaces_nothing_in_silence() {
    let mut project = inn();
    let told = project.import(&File::typed(Format::Csv, "id,translation\ninn@a,Hallo.\n"));
    assert!(told.contains("replaces the project's `Gutn Tag.`"), "{told}");
    assert_eq!(project.entry("a").comments, "Earlier translation: Gutn Tag.");
    let told = project.import(&File::typed(Format::Csv, "id,translation\ninn@a,Moin.\n"));
    assert!(told.contains("clash"), "{told}");
    assert_eq!(project.played("a").unwrap(), "Hallo.");
}

#[test]
fn a_clash_keeps_both_until_it_is_settled() {
    each_format(|mut project, sent| {
        project.import(&sent.edited("a", "Hallo."));
        let second = sent.edited("a", "Moin.");
        assert!(project.import(&second).contains("has `Hallo.`, and this file has `Moin.`"));
        assert_eq!(Vec::from_iter(project.entry("a").rivals()), ["Moin."]);
        let asking = project.export(sent.format);

        let outcome = |file: &File, prefer| {
            let mut project = project.clone();
            project.settle(file, prefer);
            project.import(&second);
            project.import(&asking);
            assert_eq!(project.entry("a").rivals().count(), 0);
            (project.played("a").unwrap(), project.entry("a").comments)
        };
        let (played, remarks) = outcome(&second, Some(Side::File));
        assert_eq!([played, remarks], ["Moin.", "Earlier translation: Hallo."]);
        let (played, remarks) = outcome(&second, Some(Side::Project));
        assert_eq!([played, remarks], ["Hallo.", "Earlier translation: Moin."]);
        let (played, remarks) = outcome(&asking.edited("a", "Servus."), None);
        assert_eq!([played, remarks], ["Servus.", "Earlier translation: Moin."]);
    });
}

#[test]
fn going_back_to_earlier_words_is_a_fix_too() {
    each_format(|mut project, sent| {
        let first = sent.edited("a", "Hallo.");
        project.import(&first);
        let back = project.export(sent.format).edited("a", "Gutn Tag.");
        project.import(&back);
        assert!(project.import(&first).contains("changed since"));
        assert_eq!(project.played("a").unwrap(), "Gutn Tag.");
    });
}

#[test]
fn exporting_over_a_copy_updates_it_and_keeps_what_its_work_was_made_from() {
    each_format(|mut project, sent| {
        project.import(&sent.edited("a", "Hallo.").edited("b", "Danke."));
        let again = project.export_over(sent.format, sent.edited("b", "Merci.").read());
        let rows = ["a", "b"].map(|id| find(&again.read(), id).unwrap().translation.clone());
        assert_eq!(rows, ["Hallo.", "Merci."]);
        assert_eq!(project.settle(&again, None).clashes, 1);
    });
}

#[test]
fn a_copy_of_the_projects_own_file_merges_as_an_export_does() {
    let mut project = inn();
    let sent = project.export(Format::Csv);
    let mut elsewhere = project.clone();
    elsewhere.import(&sent.edited("a", "Hallo."));
    project.import(&sent.edited("b", "Danke."));
    assert_eq!(project.import(&File::typed(Format::Po, &elsewhere.kept)), "");
    assert_eq!(["a", "b"].map(|id| project.played(id).unwrap()), ["Hallo.", "Danke."]);
}

#[test]
fn a_doubt_or_an_approval_outlives_an_untouched_copy() {
    each_format(|mut project, sent| {
        project.import(&sent.marked("a", "Gutn Tag.", true));
        project.import(&sent);
        assert_eq!(project.played("a"), None);
        let doubted = project.export(sent.format);
        project.import(&doubted.edited("a", "Gutn Tag."));
        project.import(&doubted);
        assert_eq!(project.played("a").unwrap(), "Gutn Tag.");
    });
}

#[test]
fn a_draft_is_kept_but_never_played() {
    each_format(|mut project, sent| {
        let drafts = sent.marked("a", "Hal?", true).marked("c", "Tsch?", true);
        project.import(&drafts);
        assert_eq!((project.played("a").unwrap(), project.played("c")), ("Gutn Tag.".into(), None));
        assert_eq!(project.entry("a").comments, "Draft translation: Hal?");
        for source in ["Bye!", "Bye."] {
            project.write("c", source);
            project.export(sent.format);
            assert_eq!(project.entry("c").status(), Status::Stale);
        }
        project.import(&drafts.edited("a", "Hallo.").edited("c", "Tschüs."));
        assert_eq!(["a", "c"].map(|id| project.played(id).unwrap()), ["Hallo.", "Tschüs."]);
    });
}

#[test]
fn a_copy_of_the_source_never_displaces_a_translation() {
    each_format(|mut project, sent| {
        let told = project.import(&sent.edited("a", "Good day.").edited("c", "Bye."));
        assert!(
            told.contains("stays: this one only repeats") && told.contains("repeats its"),
            "{told}"
        );
        assert_eq!(["a", "c"].map(|id| project.played(id).unwrap()), ["Gutn Tag.", "Bye."]);
        assert_eq!(project.import(&sent.edited("c", "Tschüs.")), "");
        assert_eq!(project.played("c").unwrap(), "Tschüs.");
    });
}

#[test]
fn a_row_with_no_source_is_stale_after_a_rewording() {
    for (id, keeps_revisions) in [("a", true), ("a", false), ("c", true), ("c", false)] {
        let mut project = inn();
        let sent = project.export(Format::Csv).without_sources().edited(id, "Hallo.");
        project.write(id, "Get out!");
        project.export(Format::Csv);
        let told = project.import(&if keeps_revisions { sent } else { sent.without_revisions() });
        assert!(told.contains("this is stale"), "{told}");
        assert_eq!((project.played(id), &*project.entry(id).translation), (None, "Hallo."));

        let later = project.export(Format::Csv).without_sources().edited(id, "Raus!");
        project.import(&later);
        assert_eq!(project.played(id).unwrap(), "Raus!");
    }
}

#[test]
fn a_fix_outlives_the_absence_of_its_text() {
    each_format(|mut project, sent| {
        project.delete("a");
        project.import(&sent.edited("a", "Guten Tag."));
        project.import(&sent);
        project.write("a", "Good day.");
        assert_eq!(project.played("a").unwrap(), "Guten Tag.");
    });
}

#[test]
fn a_draft_of_a_deleted_text_stays_a_draft() {
    for format in [Format::Xliff, Format::Csv] {
        let mut project = inn();
        let draft = project.export(format).marked("a", "Hal?", true).without_sources();
        project.delete("a");
        let again = project.export_over(format, draft.read());
        project.write("a", "Good day.");
        project.import(&again);
        assert_eq!(project.played("a").unwrap(), "Gutn Tag.");
    }
}

#[test]
fn a_text_that_a_fallback_has_is_not_lacking() {
    use Status::*;
    let all: [(&str, &[Status]); 3] = [
        ("pt", &[Translated, Stale, Missing]),
        ("pt-BR", &[Missing, Missing, Missing]),
        ("en-GB", &[Missing, Stale, Missing]),
    ];
    assert_eq!(Shortfall::of("pt-BR", "en", &all), Shortfall { stale: 1, missing: 1 });
    assert_eq!(Shortfall::of("en-GB", "en", &all), Shortfall { stale: 1, missing: 0 });
}
