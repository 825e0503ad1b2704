//! What other programs do to a script that is being written: empty it, or save an older copy.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::time::{Duration, Instant};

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

/// How much more often each word stands in `a` than in `b`.
fn surplus<'a>(a: &'a str, b: &'a str) -> HashMap<&'a str, isize> {
    let (a, b) = differing(a, b);
    let mut counts = HashMap::new();
    for (word, count) in words(a).map(|it| (it, 1)).chain(words(b).map(|it| (it, -1))) {
        *counts.entry(word).or_default() += count;
    }
    counts
}

fn rows_only_in<'a>(a: &'a str, b: &'a str) -> Vec<&'a str> {
    let (a, b) = differing(a, b);
    let others: HashSet<_> = b.lines().map(str::trim).collect();
    a.lines().map(str::trim).filter(|row| !others.contains(row)).collect()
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
    let missing = surplus(ours, theirs);
    // How their copy differs from each earlier text is kept up, since a script may be large.
    let (mut gap, mut distance, mut hit) = (missing.clone(), 0, HashSet::new());
    for (before, after) in edits {
        let (new, old) = differing(after, before);
        let typed = surplus(new, old);
        let is_lost = |word| [&typed, &missing].iter().all(|it| it.get(word) > Some(&0));
        hit.extend(rows_only_in(new, old).into_iter().filter(|row| words(row).any(is_lost)));
        for (word, count) in typed {
            let left = gap.entry(word).or_default();
            distance += (*left - count).abs() - left.abs();
            *left -= count;
        }
        if distance < nearest.0 {
            nearest = (distance, before);
        }
    }
    let rows = Vec::from_iter(rows_only_in(ours, theirs).into_iter().filter(|it| hit.contains(it)));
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
        let told = Overwritten { file: file.into(), rows };
        self.overwrites.retain(|it| it.told != told);
        self.overwrites.push(Overwrite { told, base, ours });
    }

    /// Forgets those whose rows are back.
    pub(super) fn review_overwrites(&mut self) {
        self.overwrites.retain(|Overwrite { told, .. }| {
            let text = self.workspace.text(&told.file).unwrap_or_default();
            // A merge may have kept one as a comment.
            let rows: HashSet<_> =
                text.lines().map(|it| it.trim_start_matches("// ").trim()).collect();
            !told.rows.lines().all(|row| rows.contains(row.trim_start_matches("// ")))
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
}
