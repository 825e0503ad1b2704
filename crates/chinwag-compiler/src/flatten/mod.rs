//! Writes a module out as it plays: one script, with every use and override in its place.
//!
//! The view gives the order of the statements. Their rows are spliced from the source, so that they
//! read as their writer left them.

#![deny(clippy::wildcard_enum_match_arm, clippy::match_wildcard_for_single_variants)]

mod declarations;
mod differences;
mod endings;
mod names;
mod notes;
mod page;
mod pools;
mod splice;
mod statements;

use std::collections::{BTreeMap, BTreeSet};

use chinwag::Story;
use chinwag::view::{At, Instance, Linked, Pos};
use chinwag_syntax::{Diagnostic, Source, did_you_mean};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::Compiler;
use names::Names;
pub use notes::Notes;
use page::{Page, SourceRow};

/// A module as one script that needs no other.
#[derive(Clone, Debug)]
pub struct Flattened {
    /// The script.
    pub text: String,
    /// Each way in which the script cannot do what the modules do.
    pub warnings: Vec<Diagnostic>,
}

/// Which statements of a flattened script show their ids.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ShownIds {
    /// Those whose source has one, and those that something names.
    Needed,
    /// Every one, with the name by which an override reaches it.
    All,
}

impl Compiler {
    /// Flattens a module (`orloth`) or one use (`orloth.gossip`) of the story that was last built.
    pub fn flatten(
        &self,
        story: &Story,
        module: &str,
        ids: ShownIds,
    ) -> Result<Flattened, Box<Diagnostic>> {
        let root = find_root(story.linked(), module)?;
        let pages = &Page::of_story(self, root.story);
        let (names, (found, declared, out, warnings)) =
            (Names::new(root, pages), Default::default());
        let mut flattener = Flattener { pages, root, ids, names, found, declared, out, warnings };
        flattener.include(root);
        // A row can depend on what a later one refers to, so all is written until nothing changes.
        let (mut before, mut text) = (String::new(), flattener.write_script()?);
        while text != before {
            before = std::mem::replace(&mut text, flattener.write_script()?);
        }
        let mut warnings = flattener.warnings;
        // Modules may together pass a limit that holds for one script.
        let build = crate::compile(vec![Source::new("flattened", &*text)]);
        if let Some(error) = build.diagnostics.into_iter().find(Diagnostic::is_error) {
            let message = format!("the flattened script does not compile alone: {}", error.message);
            warnings.push(Diagnostic::warning(error.place, message));
        }
        Ok(Flattened { text, warnings })
    }
}

fn find_root<'s>(story: &'s Linked<'s>, name: &str) -> Written<Instance<'s>> {
    let modules = || (0..story.module_count()).map(|module| story.module_name(module));
    let in_mod = || {
        let own = |module: &&str| module.split_once(':').is_some_and(|(_, own)| own == name);
        story.find_instance(modules().rfind(own)?)
    };
    match story.find_instance(name).or_else(in_mod).map(|root| story.instance(root)) {
        Some(root) if root.plays_sections() => Ok(root),
        Some(_) => Err(refusal(
            format!("`{name}` only plays as part of another module"),
            "flatten a module that uses it, or name one use, as in `orloth.gossip`",
        )),
        None => Err(refusal(
            format!("the story has no module or use named `{name}`"),
            did_you_mean(name, modules()).unwrap_or("`chinwag tree` lists them".into()),
        )),
    }
}

type Written<T = ()> = Result<T, Box<Diagnostic>>;

fn refusal(message: String, help: impl Into<String>) -> Box<Diagnostic> {
    Box::new(Diagnostic::error(None, message).with_help(help))
}

/// What the rows refer to. It only grows.
#[derive(Default)]
struct Findings<'s> {
    /// In the order in which they were met.
    instances: Vec<Instance<'s>>,
    included: FxHashSet<u32>,
    globals: FxHashSet<&'s str>,
    speakers: BTreeSet<String>,
    /// The statements that something names, even if they have been removed.
    anchors: FxHashSet<Pos>,
    needs_nothing: bool,
    /// Each jump, call or offer that goes through a door, with what it names. See [`endings`].
    doors: BTreeMap<Pos, At<'s>>,
    /// The menus behind the doors of offers, each with how many offers deep it goes on.
    heights: FxHashMap<Pos, usize>,
    /// The statements that share each `[once per game]` mark.
    copies: BTreeMap<Pos, BTreeSet<Pos>>,
    /// The pools that some row takes from.
    pools: BTreeSet<&'s str>,
    /// The statements and sections whose terms a `pick specific` of written children counts.
    counted: FxHashSet<Pos>,
    /// Whether one takes from a pool, and whether a member has then gained a term.
    counts_members: bool,
    pads_members: bool,
    /// Each `offer from` that is written out as offers, since some go through a door or have no menu.
    spelled_out: BTreeMap<Pos, At<'s>>,
}

struct Flattener<'s> {
    /// For each module that was built from source.
    pages: &'s [Option<Page<'s>>],
    root: Instance<'s>,
    ids: ShownIds,
    names: Names<'s>,
    found: Findings<'s>,
    /// The temps that the rows so far have set.
    declared: FxHashSet<Pos>,
    out: String,
    warnings: Vec<Diagnostic>,
}

impl<'s> Flattener<'s> {
    fn write_script(&mut self) -> Written<String> {
        self.warnings.clear();
        self.declared.clear();
        self.write_preamble()?;
        let mut next = 0;
        while let Some(&instance) = self.found.instances.get(next) {
            self.write_instance(instance)?;
            next += 1;
        }
        self.write_members()?;
        self.write_spelled_out();
        self.write_endings();
        if self.found.needs_nothing {
            let (name, id) = self.nothing();
            self.write(0, &format!("\n== {name}\n{} [{id}]", statements::HIDDEN_CHOICE));
        }
        Ok(std::mem::take(&mut self.out))
    }

    fn include(&mut self, instance: Instance<'s>) {
        if self.found.included.insert(instance.index) {
            self.found.instances.push(instance);
        }
    }

    fn page(&self, instance: Instance) -> Written<&'s Page<'s>> {
        self.pages[instance.module() as usize].as_ref().ok_or_else(|| {
            let name = instance.module_name();
            refusal(
                format!(
                    "flattening needs the script of `{name}`, and only its compiled form was given"
                ),
                "give the folder of .wag scripts that it was built from",
            )
        })
    }

    fn row(&self, at: At<'s>) -> Written<SourceRow<'s>> {
        Ok(self.page(at.instance())?.row_of(at))
    }

    fn write(&mut self, depth: usize, row: &str) {
        self.out.extend(std::iter::repeat_n("    ", depth).chain([row, "\n"]));
    }

    fn warn(&mut self, row: SourceRow, message: &str) {
        let place = row.get().map(|it| row.page.script.source.place(it.span));
        // Each use of a module would say the same.
        let line = |it: &Diagnostic| it.place.as_ref().map(|it| (it.file.path.clone(), it.span));
        let warning = Diagnostic::warning(place, message);
        if !self.warnings.iter().any(|it| it.message == message && line(it) == line(&warning)) {
            self.warnings.push(warning);
        }
    }
}
