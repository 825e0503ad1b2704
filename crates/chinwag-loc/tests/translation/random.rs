//! Exports, edits, imports and rewordings in any order. No two edits have the same words, so each
//! can be followed.

use std::collections::{HashMap, HashSet};

use chinwag_loc::{Entry, Format};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::{FORMATS, File, Project, find};

const IDS: [&str; 3] = ["a", "b", "c"];

/// What is true of one edit.
#[derive(Clone, Default)]
struct Work {
    source: String,
    is_draft: bool,
    /// The translations that its author typed over, and those that they replaced in turn.
    replaces: HashSet<String>,
}

#[derive(Default)]
struct Studio {
    project: Project,
    /// Each with the sources that its translator was shown.
    files: Vec<(File, HashMap<String, String>)>,
    works: HashMap<String, Work>,
    /// Whatever the project has held, as a translation or a remark.
    received: HashSet<String>,
    /// Whatever has been its translation.
    used: HashSet<String>,
}

fn held(entry: &Entry) -> HashSet<String> {
    let remarks = entry.comments.lines().filter_map(|line| Some(line.split_once(": ")?.1));
    remarks.chain([&*entry.translation]).filter(|it| !it.is_empty()).map(str::to_owned).collect()
}

impl Studio {
    fn new() -> Self {
        let project =
            Project::with(&[["a", "a0", "A"], ["b", "b0", "B"], ["c", "c0", ""], ["z", "z", ""]]);
        let work = |source: &str| Work { source: source.into(), ..Work::default() };
        let works = [("A".into(), work("a0")), ("B".into(), work("b0"))].into();
        Self { project, works, ..Self::default() }
    }

    fn sources(&self) -> HashMap<String, String> {
        let texts = self.project.template.entries.iter();
        texts.map(|text| (text.key["inn@".len()..].into(), text.source.clone())).collect()
    }

    fn step(&mut self, kind: u8, pick: usize, id: &str) {
        let at = pick % self.files.len().max(1);
        match (kind, self.files.get(at).cloned()) {
            (0 | 1, _) | (_, None) => {
                // A workbook takes long to pack, so few files are one.
                let format = if pick < 10 { Format::Xlsx } else { FORMATS[pick % 3] };
                let file = self.project.export(format);
                self.files.push((file, self.sources()));
            }
            (2, Some(copy)) => self.files.push(copy),
            (3..=7, Some((file, sources))) => {
                let (Some(source), Some(row)) = (sources.get(id), find(&file.read(), id).cloned())
                else {
                    return;
                };
                let mut replaces =
                    self.works.get(&row.translation).cloned().unwrap_or_default().replaces;
                replaces.insert(row.translation);
                let (words, is_draft) = (format!("T{}", self.works.len()), kind == 7);
                self.files[at].0 = file.marked(id, &words, is_draft);
                self.works.insert(words, Work { source: source.clone(), is_draft, replaces });
            }
            (8..=12, Some((file, _))) => self.import(&file),
            (13, Some((file, _))) => self.export_over(at, &file),
            (14, Some((file, _))) => self.files[at].0 = file.without_revisions(),
            (15, Some((file, _))) if matches!(file.format, Format::Csv | Format::Xlsx) => {
                self.files[at].0 = file.without_sources();
            }
            (16, _) => self.project.write(id, &format!("{id}{}", pick % 3)),
            (17, _) if self.project.played(id).is_some() => self.project.delete(id),
            _ => {}
        }
    }

    fn import(&mut self, file: &File) {
        let before = IDS.map(|id| self.project.entry(id));
        let (told, rows) = (self.project.import(file), file.read());
        for (id, before) in IDS.into_iter().zip(before) {
            let (after, row) =
                (self.project.entry(id), find(&rows, id).cloned().unwrap_or_default());
            let (words, holds) = (&row.translation, held(&after));
            let is_known = words.is_empty() || self.received.contains(words);
            assert!(is_known || holds.contains(words), "{words} did not arrive");
            for gone in held(&before).difference(&holds) {
                assert!(self.works[words].replaces.contains(gone), "{words} has wiped out {gone}");
            }
            if after.translation != before.translation && !before.translation.is_empty() {
                assert!(!self.used.contains(words), "{words} has undone {}", before.translation);
                let was_seen = self.works[words].replaces.contains(&before.translation);
                assert!(
                    was_seen || before.is_stale || told.contains(&before.translation),
                    "{words}"
                );
            }
        }
        let once = IDS.map(|id| self.project.played(id));
        self.project.import(file);
        assert_eq!(IDS.map(|id| self.project.played(id)), once);
    }

    fn export_over(&mut self, at: usize, old: &File) {
        let new = self.project.export_over(old.format, old.read());
        for words in
            IDS.into_iter().filter_map(|id| Some((id, find(&old.read(), id)?.translation.clone())))
        {
            let (id, words) = words;
            let is_kept = find(&new.read(), id).is_some_and(|row| held(row).contains(&words));
            assert!(
                words.is_empty() || is_kept || self.received.contains(&words),
                "{words} is lost"
            );
        }
        self.files[at] = (new, self.sources());
    }

    fn look_at_project(&mut self) {
        for id in IDS {
            let entry = self.project.entry(id);
            if let Some(played) = self.project.played(id) {
                let work = &self.works[&played];
                assert!(!work.is_draft && work.source == entry.source, "{played} is played");
            }
            self.received.extend(held(&entry));
            self.used.insert(entry.translation);
        }
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn no_translation_is_lost_undone_or_played_unfit(steps in vec((0..18u8, 0..240usize, 0..3usize), 1..60)) {
        let mut studio = Studio::new();
        studio.look_at_project();
        for (kind, pick, id) in steps {
            studio.step(kind, pick, IDS[id]);
            studio.look_at_project();
        }
    }
}
