//! Which of its source's varieties each of a translation's follows.

use chinwag::format::PickMode;
use chinwag_syntax::{CaseKey, Form, Part, Variety};

use super::parsed::Parsed;
use super::placeholder::squeezed;

/// A case or branch that holds some parts: what chooses, and what it has to come to.
pub(super) type Step = (String, String);

pub(super) fn case_step(text: &Parsed, form: Form, index: usize) -> Step {
    let case = text.tree[form.cases][index];
    let key = match case.key {
        CaseKey::Holds => "true",
        CaseKey::Other => "other",
        _ => &text.row[case.key_span.range()],
    };
    (squeezed(&text.spelling(form.subject)), key.into())
}

pub(super) fn branch_step(text: &Parsed, variety: Variety, index: usize) -> Step {
    (format!("{{{}", &text.row[variety.keyword.range()]), index.to_string())
}

struct Original {
    mode: PickMode,
    /// Its number in the compiled text.
    part: u32,
    branches: usize,
    within: Vec<Step>,
}

/// The varieties of a source text.
#[derive(Default)]
pub(super) struct Originals {
    all: Vec<Original>,
    /// How often each has been followed on the way to the parts in hand.
    pub uses: Vec<u32>,
    /// The way to those parts.
    pub within: Vec<Step>,
}

impl Originals {
    /// `parts` are the numbers of its compiled varieties, in order.
    pub fn of(source: &Parsed, mut parts: impl Iterator<Item = u32>) -> Self {
        let mut found = Self::default();
        found.gather(source, source.parts(), &mut parts);
        Self { uses: vec![0; found.all.len()], ..found }
    }

    fn gather(&mut self, source: &Parsed, parts: &[Part], numbers: &mut dyn Iterator<Item = u32>) {
        let tree = &source.tree;
        for &part in parts {
            let wordings = match part {
                Part::Form(form) => Vec::from_iter(
                    (tree[tree[form].cases].iter().enumerate())
                        .map(|(index, case)| (case_step(source, tree[form], index), case.text)),
                ),
                Part::Variety(variety) => {
                    let (mode, branches) = (tree[variety].mode, &tree[tree[variety].branches]);
                    let (part, within) = (numbers.next().unwrap_or(0), self.within.clone());
                    self.all.push(Original { mode, part, branches: branches.len(), within });
                    let steps = (0..).map(|index| branch_step(source, tree[variety], index));
                    steps.zip(branches.iter().copied()).collect()
                }
                _ => continue,
            };
            for (step, wording) in wordings {
                self.within.push(step);
                self.gather(source, &tree[wording], numbers);
                self.within.pop();
            }
        }
    }

    /// The parts of those that a translation's variety may follow, the best first. That is one that
    /// no other follows, which is shown under the same conditions and has as many branches.
    pub fn for_next(&mut self, mode: PickMode, branches: usize) -> Vec<u32> {
        let mut alike = Vec::from_iter((0..self.all.len()).filter(|&at| self.all[at].mode == mode));
        alike.sort_by_key(|&at| {
            let Original { within, branches: own, .. } = &self.all[at];
            let is_sure = within.iter().all(|step| self.within.contains(step));
            let shared = if is_sure { within.len() } else { 0 };
            (self.uses[at], !is_sure, std::cmp::Reverse(shared), *own != branches)
        });
        alike.first().into_iter().for_each(|&best| self.uses[best] += 1);
        alike.into_iter().map(|at| self.all[at].part).collect()
    }
}
