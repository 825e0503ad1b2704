//! What other programs do to a script that is being written: empty it, delete it, or save an older copy.

use std::collections::BTreeMap;
use std::time::{Duration, Instant};

use rustc_hash::{FxHashMap, FxHashSet};

use super::OpenProject;
use super::history::Swap;
use super::merge::{as_typed, merge};
use crate::api::{Overwritten, Refusal, RefusalKind, WriteReply};

/// How long a program may take between emptying a file and filling it.
const REFILL: Duration = Duration::from_secs(2);
const GLANCE: Duration = Duration::from_millis(20);

/// Rows that were written here, and that another program's copy lacks.
pub struct Overwrite {
    pub told: Overwritten,
    /// The version that the other program seems to have started from.
    base: String,
    ours: String,
}

/// Two texts without the rows that they begin and end with alike.
fn differing<'a>(a: &'a str, b: &'a str) -> (&'a str, &'a str) {
    let alike = |(a, b): (&str, &str)| (a == b).then_some(a.len());
    let rows = |text: &'a str| text.split_inclusive('\n');
    let head: usize = rows(a).zip(rows(b)).map_while(alike).sum();
    let (a, b) = (&a[head..], &b[head..]);
    let tail: usize = rows(a).rev().zip(rows(b).rev()).map_while(alike).sum();
    (&a[..a.len() - tail], &b[..b.len() - tail])
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty())
}

/// Compares two texts by rows first, since in a large script nearly all of them are alike.
struct Difference<'a> {
    /// The part of the first text that differs.
    first: &'a str,
    /// How often each row stands in that part of each text.
    counts: FxHashMap<&'a str, [isize; 2]>,
}

impl<'a> Difference<'a> {
    fn between(a: &'a str, b: &'a str) -> Self {
        let ((a, b), mut counts) = (differing(a, b), FxHashMap::<_, [isize; 2]>::default());
        for (side, text) in [a, b].into_iter().enumerate() {
            text.lines().for_each(|row| counts.entry(row.trim()).or_default()[side] += 1);
        }
        Self { first: a, counts }
    }

    /// How much more often each word stands in the first text.
    fn surplus(&self) -> FxHashMap<&'a str, isize> {
        let mut surplus = FxHashMap::default();
        for (row, [a, b]) in self.counts.iter().filter(|(_, [a, b])| a != b) {
            words(row).for_each(|word| *surplus.entry(word).or_default() += a - b);
        }
        surplus
    }

    /// The rows that only the first text has, of those that `matter`.
    fn rows_lost(&self, matter: impl Fn(&str) -> bool) -> Vec<&'a str> {
        let rows = self.first.lines().map(str::trim);
        rows.filter(|row| matter(row) && self.counts[row][1] == 0).collect()
    }
}

/// What another program's copy lacks.
struct Loss<'a> {
    /// Our rows in which it lacks a word that was written here.
    rows: Vec<&'a str>,
    /// The earlier text that it is most like.
    base: &'a str,
}

/// `edits` are our texts before and after each edit, newest first.
fn loss<'a>(edits: &[(&'a str, &'a str)], ours: &'a str, theirs: &'a str) -> Option<Loss<'a>> {
    let mut nearest = (isize::MAX, edits.first()?.0);
    let difference = Difference::between(ours, theirs);
    let missing = difference.surplus();
    // How their copy differs from each earlier text is kept up, since a script may be large.
    let (mut gap, mut distance, mut hit) = (missing.clone(), 0, FxHashSet::default());
    for (before, after) in edits {
        let edit = Difference::between(after, before);
        let typed = edit.surplus();
        let is_lost = |word: &str| [&typed, &missing].iter().all(|it| it.get(word) > Some(&0));
        hit.extend(edit.rows_lost(|row| words(row).any(is_lost)));
        for (word, count) in typed {
            let left = gap.entry(word).or_default();
            distance += (*left - count).abs() - left.abs();
            *left -= count;
        }
        if distance < nearest.0 {
            nearest = (distance, before);
        }
    }
    let rows = difference.rows_lost(|row| hit.contains(row));
    (!rows.is_empty()).then_some(Loss { rows, base: nearest.1 })
}

impl OpenProject {
    /// Many programs save by emptying a file first. To write it then would lose what they save.
    pub(super) fn await_refills(&self, scripts: &mut BTreeMap<String, String>) {
        let deadline = Instant::now() + REFILL;
        for (file, text) in scripts {
            let had_text = self.workspace.text(file).is_some_and(|it| !it.is_empty());
            while had_text && text.is_empty() && Instant::now() < deadline {
                std::thread::sleep(GLANCE);
                *text = self.folder.read(file).ok().flatten().unwrap_or_default();
            }
        }
    }

    /// If `theirs` drops words that were lately written here, tells of it, and lets undo mend it.
    pub(super) fn notice_overwrite(&mut self, file: &str, theirs: &str) {
        let Some(ours) = self.workspace.text(file).filter(|ours| *ours != theirs) else { return };
        let edits = self.history.recent_edits(file);
        let Some(Loss { rows, base }) = loss(&edits, ours, theirs) else { return };
        let rows = rows.join("\n");
        let (base, ours) = (as_typed(base), as_typed(ours));
        let both = if theirs.is_empty() { ours.clone() } else { merge(&base, &ours, theirs).text };
        let swap = Swap { file: file.into(), old: Some(both), new: Some(theirs.into()) };
        self.history.record("overwriting", vec![swap]);
        self.tell(Overwrite { told: Overwritten { file: file.into(), rows }, base, ours });
    }

    /// Tells of the rows that were lately written in a file that has gone, unless they have only moved.
    pub(super) fn notice_deletion(&mut self, file: &str, scripts: &BTreeMap<String, String>) {
        let (edits, ours) = (self.history.recent_edits(file), self.workspace.text(file));
        let Some((ours, Loss { mut rows, base })) =
            ours.zip(ours.and_then(|it| loss(&edits, it, "")))
        else {
            return;
        };
        let left = FxHashSet::from_iter(scripts.values().flat_map(|it| it.lines()).map(str::trim));
        rows.retain(|row| !left.contains(row));
        if !rows.is_empty() {
            let told = Overwritten { file: file.into(), rows: rows.join("\n") };
            self.tell(Overwrite { told, base: as_typed(base), ours: as_typed(ours) });
        }
    }

    fn tell(&mut self, overwrite: Overwrite) {
        self.overwrites.retain(|it| it.told != overwrite.told);
        self.overwrites.push(overwrite);
    }

    /// Forgets those whose rows are back.
    pub(super) fn review_overwrites(&mut self) {
        self.overwrites.retain(|Overwrite { told, .. }| {
            let text = self.workspace.text(&told.file).unwrap_or_default();
            // A merge may have kept one as a comment.
            let bare = |row| str::trim_start_matches(row, "// ").trim();
            let mut lost = FxHashSet::from_iter(told.rows.lines().map(bare));
            text.lines().for_each(|row| _ = lost.remove(bare(row)));
            !lost.is_empty()
        });
    }

    /// Merges the rows back in, beside what the other program wrote.
    pub fn put_back(&mut self, told: &Overwritten) -> Result<WriteReply, Refusal> {
        let found = self.overwrites.iter().find(|it| it.told == *told).ok_or_else(|| {
            let why = "The editor no longer knows where these rows stood. Copy them from here.";
            Refusal::new(RefusalKind::Missing, why)
        })?;
        let (base, ours) = (found.base.clone(), found.ours.clone());
        let reply = self.write_script(&told.file, &base, &ours)?;
        self.let_go(told);
        Ok(reply)
    }

    pub fn let_go(&mut self, told: &Overwritten) {
        self.overwrites.retain(|it| it.told != *told);
        self.version += 1;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_words_that_were_written_here_count_as_lost() {
        let (before, ours) = ("A: the old\nB: two\n", "A: the old\nB: two\nC: the new\n");
        let lost = |theirs| loss(&[(before, ours)], ours, theirs).map_or(vec![], |it| it.rows);
        assert_eq!(lost(before), ["C: the new"]);
        assert_eq!(lost("A: the old\r\nB: 2\r\nC: the\r\n"), ["C: the new"]);
        for harmless in ["B: two\nC: the new\n", "A: the old\nB: two\n  C: the new, too [@id]\n"] {
            assert!(lost(harmless).is_empty(), "{harmless}");
        }
    }

    #[test]
    fn the_copy_is_taken_to_come_from_the_text_that_it_is_most_like() {
        let texts = ["a\n", "a\nb\n", "a\nb\nc\n", "a\nb\nc\nd\n"];
        let edits = Vec::from_iter(texts.windows(2).rev().map(|it| (it[0], it[1])));
        let found = loss(&edits, texts[3], "x\na\nb\n").unwrap();
        assert_eq!((found.base, found.rows), (texts[1], vec!["c", "d"]));
    }

    #[test]
    fn counting_by_rows_gives_the_surplus_of_every_word() {
        let mut random = fastrand::Rng::with_seed(3);
        let pieces = ["a ", "b ", "é", "\n", "\n", "\r\n", "  "];
        for _ in 0..2000 {
            let mut text = || String::from_iter((0..12).filter_map(|_| random.choice(pieces)));
            let (a, b) = (text(), text());
            let surplus = Difference::between(&a, &b).surplus();
            for word in words(&a).chain(words(&b)) {
                let count = |text| words(text).filter(|it| *it == word).count() as isize;
                assert_eq!(surplus.get(word).unwrap_or(&0), &(count(&a) - count(&b)));
            }
        }
    }
}
