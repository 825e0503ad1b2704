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

/// The rows of `ours` in which `theirs` lacks a word that an edit, from before to after, put there.
fn lost_rows<'a>(edits: &[(&str, &str)], ours: &'a str, theirs: &'a str) -> Vec<&'a str> {
    let missing = surplus(ours, theirs);
    let mut hit = HashSet::new();
    for (before, after) in edits {
        let typed = surplus(after, before);
        let is_lost = |word| [&typed, &missing].iter().all(|it| it.get(word) > Some(&0));
        hit.extend(rows_only_in(after, before).into_iter().filter(|row| words(row).any(is_lost)));
    }
    rows_only_in(ours, theirs).into_iter().filter(|row| hit.contains(row)).collect()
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
        if edits.is_empty() {
            return;
        }
        let rows = lost_rows(&edits, ours, theirs).join("\n");
        if rows.is_empty() {
            return;
        }
        let distance =
            |text: &&str| surplus(text, theirs).values().map(|it| it.abs()).sum::<isize>();
        let base = edits.iter().map(|(before, _)| *before).min_by_key(distance).unwrap_or_default();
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
            !told.rows.lines().all(|row| {
                text.lines()
                    .any(|it| it.trim() == row || it.starts_with("// ") && it.ends_with(row))
            })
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
        let lost = |theirs| lost_rows(&[(before, ours)], ours, theirs);
        assert_eq!(lost(before), ["C: the new"]);
        assert_eq!(lost("A: the old\r\nB: 2\r\nC: the\r\n"), ["C: the new"]);
        for harmless in ["B: two\nC: the new\n", "A: the old\nB: two\n  C: the new, too [@id]\n"] {
            assert!(lost(harmless).is_empty(), "{harmless}");
        }
    }
}
