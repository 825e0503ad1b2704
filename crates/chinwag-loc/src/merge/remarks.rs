//! Translations that are not the one in use. They are kept among an entry's remarks, where every
//! translator's tool shows them and leaves them alone.

use rustc_hash::FxHashSet;

use crate::Entry;

pub(super) const EARLIER: &str = "Earlier translation: ";
pub(super) const DRAFT: &str = "Draft translation: ";
pub(super) const CLASHING: &str = "Clashing translation: ";

impl Entry {
    /// The translations that clash with its own, until somebody chooses.
    pub fn rivals(&self) -> impl Iterator<Item = &str> {
        self.comments.lines().filter_map(|line| line.trim_start().strip_prefix(CLASHING))
    }

    pub(super) fn remark(&mut self, label: &str, translation: &str) {
        if !translation.is_empty() && translation != self.translation {
            add_lines(&mut self.comments, &[label, translation].concat());
        }
    }

    pub(super) fn has_remark(&self, label: &str, translation: &str) -> bool {
        self.comments.lines().any(|line| line.strip_prefix(label) == Some(translation))
    }

    /// Makes earlier translations of the rivals that have lost, and drops the remarks that only
    /// repeat the translation.
    pub(super) fn settle(&mut self, has_lost: impl Fn(&str) -> bool) {
        let lost = Vec::from_iter(self.rivals().filter(|it| has_lost(it)).map(str::to_owned));
        let is_over = |line: &str| {
            let is_own = |label| line.strip_prefix(label) == Some(&self.translation);
            [EARLIER, DRAFT, CLASHING].into_iter().any(is_own)
                || line.trim_start().strip_prefix(CLASHING).is_some_and(&has_lost)
        };
        self.comments = Vec::from_iter(self.comments.lines().filter(|it| !is_over(it))).join("\n");
        lost.iter().for_each(|rival| self.remark(EARLIER, rival));
    }

    /// An old copy must not open again a clash that has been settled.
    pub(super) fn add_remarks_of(&mut self, row: &Entry) {
        let known = FxHashSet::from_iter(self.rivals().chain([self.translation.as_str()]));
        let lines = row.comments.lines().filter_map(|line| {
            let Some(rival) = line.trim_start().strip_prefix(CLASHING) else {
                return Some(line.to_owned());
            };
            (!known.contains(rival)).then(|| [EARLIER, rival].concat())
        });
        let lines = Vec::from_iter(lines).join("\n");
        add_lines(&mut self.comments, &lines);
    }
}

/// Adds the lines that a text does not have yet.
pub(super) fn add_lines(text: &mut String, lines: &str) {
    if text.is_empty() || lines.is_empty() {
        return text.push_str(lines);
    }
    let known: FxHashSet<_> = text.lines().map(str::trim).collect();
    let new: Vec<_> = lines.lines().filter(|line| !known.contains(line.trim())).collect();
    text.extend(new.into_iter().flat_map(|line| ["\n", line]));
}
