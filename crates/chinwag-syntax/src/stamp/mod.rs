//! Chooses the ids that `fmt` writes, across all the scripts of a project.
//!
//! A project's first stamps are its derived ids, so all that was stored against those still fits,
//! and two branches that stamp it agree. After that a row gets a [fresh](chinwag::view::stamps)
//! stamp, which no other branch will write and no deleted row has had.

mod copies;
mod stored;

use std::borrow::Cow;
use std::cell::OnceCell;
use std::hash::{BuildHasher, RandomState};

use chinwag::view::stamps::{self, LEN, is_stamp};
use rustc_hash::{FxHashMap, FxHashSet};
pub use stored::{IdStore, StoredIds};
use xxhash_rust::xxh3::xxh3_64;

use crate::tree::ids::RowId;
use crate::{Diagnostic, Source, Span, Tree, rows_to_stamp, scan};

/// What [`stamp`] has chosen.
pub struct Stamped {
    /// Each script's text with its new ids, if it gets any. Its lines stay where they were.
    pub texts: Vec<Option<String>>,
    /// A warning for stamps that stand in several scripts, where nothing tells which is the copy.
    pub doubts: Vec<Diagnostic>,
}

/// Stamps each row that is due an id, and each pasted copy. `stored` is asked only if that matters.
pub fn stamp(scripts: &[(&Source, &Tree)], stored: &dyn Fn() -> StoredIds) -> Stamped {
    let project = Project::of(scripts, stored);
    let (copies, doubts) = copies::find(&project);
    let mut stamper = Stamper { project: &project, given: FxHashSet::default() };
    let texts = copies.iter().enumerate().map(|(script, copies)| stamper.stamped(script, copies));
    Stamped { texts: texts.collect(), doubts }
}

/// A fresh stamp for a row that has just been written, and has this derived id.
pub fn fresh_stamp(module: &str, derived: &str) -> String {
    let mut stamps = stamps::with_mark(stamps::mark(module, derived), chance());
    stamps.next().unwrap_or_else(|| derived.into())
}

fn chance() -> u64 {
    RandomState::new().hash_one(())
}

/// A script, and a row of it.
type Site = (usize, usize);

struct Project<'a> {
    scripts: &'a [(&'a Source, &'a Tree)],
    modules: FxHashSet<&'a str>,
    /// Each stamp that is written, with the first row that has it.
    written: FxHashMap<&'a str, Site>,
    /// The later rows that have one of those.
    repeats: Vec<(&'a str, Site)>,
    tallies: Vec<Tally>,
    is_first_stamping: bool,
    read_stored: &'a dyn Fn() -> StoredIds,
    stored: OnceCell<StoredIds>,
    mentioned: OnceCell<FxHashSet<String>>,
}

/// How many rows have a stamp, have an id that a writer chose, and need one.
#[derive(Clone, Copy, Default)]
struct Tally {
    stamped: usize,
    named: usize,
    lacking: usize,
}

impl Tally {
    /// Whether it may have been played, shipped or translated with no stamps.
    fn is_mostly_derived(self) -> bool {
        self.lacking >= self.stamped + self.named
    }
}

impl<'a> Project<'a> {
    fn of(scripts: &'a [(&'a Source, &'a Tree)], read_stored: &'a dyn Fn() -> StoredIds) -> Self {
        let (mut written, mut repeats) = (FxHashMap::default(), Vec::new());
        let mut tallies = vec![Tally::default(); scripts.len()];
        for (script, ((source, tree), tally)) in scripts.iter().zip(&mut tallies).enumerate() {
            for (index, row) in tree.rows.iter().enumerate() {
                tally.lacking += usize::from(tree.needs_stamp(row));
                let RowId::Explicit(span) = row.id else { continue };
                let (id, site) = (&source.file.text[span.range()], (script, index));
                if !is_stamp(id) {
                    tally.named += 1;
                    continue;
                }
                tally.stamped += 1;
                if *written.entry(id).or_insert(site) != site {
                    repeats.push((id, site));
                }
            }
        }
        let whole = tallies.iter().fold(Tally::default(), |sum, it| Tally {
            named: sum.named + it.named,
            lacking: sum.lacking + it.lacking,
            ..sum
        });
        Self {
            scripts,
            modules: scripts.iter().map(|(source, _)| &*source.module).collect(),
            is_first_stamping: written.is_empty() && whole.is_mostly_derived(),
            written,
            repeats,
            tallies,
            read_stored,
            stored: OnceCell::new(),
            mentioned: OnceCell::new(),
        }
    }

    fn stored(&self) -> &StoredIds {
        self.stored.get_or_init(self.read_stored)
    }

    fn holders(&self, id: &str) -> impl Iterator<Item = (IdStore, Option<&str>)> {
        self.stored().holders(id, |name| self.modules.contains(name))
    }

    /// Whether a jump, an override or a `seen` may name it.
    fn is_mentioned(&self, id: &str) -> bool {
        let in_script = |(source, _): &(&'a Source, _)| {
            let text = &*source.file.text;
            let signs = memchr::memchr_iter(b'@', text.as_bytes());
            signs
                .filter(move |&at| !text[..at].ends_with('['))
                .map(|at| scan::word(&text[at + 1..]).to_owned())
        };
        self.mentioned
            .get_or_init(|| self.scripts.iter().flat_map(in_script).collect())
            .contains(id)
    }

    /// Whether something knows a row by its derived id, and cannot follow a fresh stamp.
    fn relies_on(&self, script: usize, derived: &str) -> bool {
        let (module, tally) = (&*self.scripts[script].0.module, self.tallies[script]);
        let is_in = |wanted| {
            let mut holders = self.holders(derived);
            holders.any(|(store, owner)| store == wanted && owner.is_none_or(|it| it == module))
        };
        let is_stored = if tally.stamped == 0 || tally.is_mostly_derived() {
            self.stored().is_partial || is_in(IdStore::Texts) || is_in(IdStore::Notes)
        } else {
            // This row cannot have been translated yet, so that entry is a deleted row's.
            is_in(IdStore::Notes) && !is_in(IdStore::Texts)
        };
        is_stored || self.is_mentioned(derived)
    }
}

struct Stamper<'a> {
    project: &'a Project<'a>,
    given: FxHashSet<String>,
}

impl Stamper<'_> {
    fn is_free(&self, id: &str) -> bool {
        !self.project.written.contains_key(id) && !self.given.contains(id)
    }

    fn fresh(&mut self, module: &str, former: &str) -> String {
        let is_first = self.project.is_first_stamping;
        let chance = if is_first { xxh3_64(module.as_bytes()) } else { chance() };
        let mut stamps = stamps::with_mark(stamps::mark(module, former), chance);
        let stamp = stamps.find(|it| self.is_free(it)).unwrap_or_else(|| former.into());
        self.given.insert(stamp.clone());
        stamp
    }

    fn first_id(&mut self, script: usize, derived: &str) -> String {
        let project = self.project;
        if project.is_first_stamping && self.is_free(derived) || project.relies_on(script, derived)
        {
            self.given.insert(derived.into());
            return derived.into();
        }
        self.fresh(&project.scripts[script].0.module, derived)
    }

    fn stamped(&mut self, script: usize, copies: &[copies::Pasted]) -> Option<String> {
        let (source, tree) = self.project.scripts[script];
        let text = source.origin.is_none().then_some(&*source.file.text)?;
        let mut edits = Vec::new();
        // Once such an id is written no longer, a twin that has no stamp would take it.
        let mut vacated = FxHashSet::<Cow<[u8]>>::default();
        for copy in copies {
            vacated.insert(text.as_bytes()[copy.span.range()][..LEN].into());
            edits.push((copy.span, self.fresh(&source.module, &copy.former_id)));
        }
        let is_due = rows_to_stamp(tree);
        for wanted in [true, false] {
            for (row, _) in tree.rows.iter().zip(&is_due).filter(|(_, is_due)| **is_due == wanted) {
                let RowId::Derived { base, .. } = &row.id else { continue };
                if wanted || vacated.contains(&base[..]) {
                    let derived = row.id(text)?;
                    let id = self.first_id(script, &derived);
                    vacated.extend((id != *derived).then(|| base[..].into()));
                    edits.push((Span { start: row.span.end, ..row.span }, format!(" [@{id}]")));
                }
            }
        }
        edits.sort_by_key(|(span, _)| span.start);
        let (mut out, mut done) = (String::new(), 0);
        for (span, new) in &edits {
            out.extend([&text[done..span.start as usize], new]);
            done = span.end as usize;
        }
        (!edits.is_empty()).then(|| out + &text[done..])
    }
}
