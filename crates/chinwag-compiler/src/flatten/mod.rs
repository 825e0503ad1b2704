//! Writes a module out as it plays: one script, with every use and override in its place.
//!
//! The linked story gives the order of the statements, and their rows are spliced from the source.

mod declarations;
mod endings;
mod names;
mod page;
mod rows;
mod statements;

use chinwag::Story;
use chinwag::format::{Pos, Role};
use chinwag::view::{At, Linked};
use chinwag_syntax::{Diagnostic, Source};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::Compiler;
use names::{Names, Space};
use page::Page;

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
        let story = story.linked();
        let root = find_root(story, module)?;
        let pages = Page::of_story(self, story);
        let mut flattener = Flattener {
            story,
            pages: &pages,
            root,
            ids,
            names: Names::new(story, &pages, root),
            found: Findings::default(),
            is_rehearsal: true,
            section: Pos::NONE,
            out: String::new(),
            warnings: Vec::new(),
        };
        flattener.include(root);
        // A row can depend on what a later one refers to, so all is written twice.
        flattener.write_instances()?;
        flattener.is_rehearsal = false;
        flattener.name_shared_marks();
        let body = flattener.write_instances()?;
        let text = flattener.write_preamble(&body)? + &body;
        let mut warnings = flattener.warnings;
        warnings.extend(first_error(&text));
        Ok(Flattened { text, warnings })
    }
}

fn find_root(story: &Linked, name: &str) -> Written<u32> {
    let modules = || (0..story.module_count()).map(|module| story.module_name(module));
    let in_mod = || {
        let own = |module: &&str| module.split_once(':').is_some_and(|(_, own)| own == name);
        story.find_instance(modules().rfind(own)?)
    };
    let Some(root) = story.find_instance(name).or_else(in_mod) else {
        let help = chinwag_syntax::did_you_mean(name, modules())
            .unwrap_or("`chinwag tree` lists them".into());
        return refuse(format!("the story has no module or use named `{name}`"), help);
    };
    match story.instance_record(root).role() {
        Role::Shared | Role::Used => Ok(root),
        _ => refuse(
            format!("`{name}` only plays as part of another module"),
            "flatten a module that uses it, or name one use, as in `orloth.gossip`",
        ),
    }
}

/// Modules may together pass a limit that holds for one script.
fn first_error(text: &str) -> Option<Diagnostic> {
    let build = crate::compile(vec![Source::new("flattened", text)]);
    let error = build.diagnostics.into_iter().find(Diagnostic::is_error)?;
    let message = format!("the flattened script does not compile alone: {}", error.message);
    Some(Diagnostic::warning(error.place, message))
}

type Written<T = ()> = Result<T, Box<Diagnostic>>;

fn refuse<T>(message: String, help: impl Into<String>) -> Written<T> {
    Err(Box::new(Diagnostic::error(None, message).with_help(help)))
}

/// Items in the order in which they were first met.
struct Ordered<T> {
    items: Vec<T>,
    places: FxHashMap<T, usize>,
}

impl<T> Default for Ordered<T> {
    fn default() -> Self {
        Self { items: Vec::new(), places: FxHashMap::default() }
    }
}

impl<T: Copy + Eq + std::hash::Hash> Ordered<T> {
    fn add(&mut self, item: T) {
        self.places.entry(item).or_insert_with(|| {
            self.items.push(item);
            self.items.len() - 1
        });
    }

    fn contains(&self, item: T) -> bool {
        self.places.contains_key(&item)
    }
}

/// What the rows refer to.
#[derive(Default)]
struct Findings {
    instances: Ordered<u32>,
    globals: Ordered<u32>,
    speakers: Ordered<(u32, u32)>,
    /// The statements that something names, even if they have been removed.
    anchors: FxHashSet<Pos>,
    /// The sections that play enters from another instance, and those that are offered.
    entrances: FxHashSet<Pos>,
    offered: FxHashSet<Pos>,
    needs_nothing: bool,
    /// Statements that play enters from another instance, and whether by a call.
    side_doors: Ordered<(Pos, bool)>,
    /// The copies of each `[once per game]` statement.
    copies: FxHashMap<Pos, Vec<Pos>>,
}

struct Flattener<'s> {
    story: &'s Linked<'s>,
    /// For each module that was built from source.
    pages: &'s [Option<Page<'s>>],
    root: u32,
    ids: ShownIds,
    names: Names<'s>,
    found: Findings,
    is_rehearsal: bool,
    /// The section or `on end` being written.
    section: Pos,
    out: String,
    warnings: Vec<Diagnostic>,
}

impl<'s> Flattener<'s> {
    fn include(&mut self, instance: u32) {
        self.found.instances.add(instance);
    }

    fn page(&self, instance: u32) -> Written<&'s Page<'s>> {
        let module = self.story.instance_record(instance).module;
        match self.pages.get(module as usize) {
            Some(Some(page)) => Ok(page),
            _ => refuse(
                format!(
                    "flattening needs the script of `{}`, and only its compiled form was given",
                    self.story.module_name(module)
                ),
                "give the folder of .wag scripts that it was built from",
            ),
        }
    }

    fn write_instances(&mut self) -> Written<String> {
        let mut next = 0;
        let mut next_global = 0;
        while let Some(&instance) = self.found.instances.items.get(next) {
            self.write_instance(instance)?;
            // A global may begin as a phrase, which brings in that phrase's module.
            while let Some(&global) =
                self.found.globals.items.get(next_global).filter(|_| self.is_rehearsal)
            {
                self.write_declaration(self.story.links.globals.at(global), None)?;
                next_global += 1;
            }
            next += 1;
        }
        if self.found.needs_nothing {
            let (name, id) = (self.nothing(Space::Section), self.nothing(Space::Id));
            self.write_gap();
            self.write_row(0, &format!("== {name}\n{} [@{id}]", statements::never_runs(true)));
        }
        if !self.is_rehearsal {
            self.write_endings()?;
        }
        Ok(std::mem::take(&mut self.out))
    }

    fn write_row(&mut self, depth: usize, row: &str) {
        if !self.is_rehearsal {
            self.out.extend(std::iter::repeat_n("    ", depth).chain([row, "\n"]));
        }
    }

    fn write_gap(&mut self) {
        if !self.out.ends_with("\n\n") && self.out != "\n" {
            self.write_row(0, "");
        }
    }

    fn warn(&mut self, at: At, message: &str) -> Written {
        if !self.is_rehearsal {
            let page = self.page(at.pos.instance)?;
            let place = page.row_of(at).map(|row| page.script.source.place(row.span));
            self.warnings.push(Diagnostic::warning(place, message));
        }
        Ok(())
    }
}
