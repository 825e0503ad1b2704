//! What a screenplay is made of, whatever it is written as.

use std::fmt;

use chinwag::view::Pos;
use rustc_hash::{FxHashMap, FxHashSet};

use super::prose::{Link, Prose, prose};

/// A story as scenes of numbered rows.
pub struct Screenplay {
    pub(super) title: String,
    /// The tags of the language that is shown, and of the scripts' own.
    pub(super) language: String,
    pub(super) source_language: String,
    /// Whose scenes these are, if not everyone's.
    pub(super) actor: Option<String>,
    pub(super) cast: Vec<Role>,
    pub(super) parts: Vec<Part>,
    pub(super) glossary: Vec<Entry>,
    pub(super) places: FxHashMap<Pos, Place>,
    /// What something on the page refers to.
    pub(super) targets: FxHashSet<Number>,
    /// The scenes that are on the page, in full or not.
    pub(super) present: FxHashSet<usize>,
}

/// `4` for a scene, and `4.2` for a row.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Number {
    pub scene: usize,
    /// From 1, or 0 for the scene itself.
    pub row: usize,
}

impl fmt::Display for Number {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self.row {
            0 => write!(out, "{}", self.scene),
            row => write!(out, "{}.{row}", self.scene),
        }
    }
}

pub struct Place {
    pub number: Number,
    /// A scene's title within its part, and from outside.
    pub titles: Option<Box<[String; 2]>>,
}

pub struct Role {
    pub name: String,
    pub note: Option<String>,
    pub scenes: Vec<usize>,
}

/// A name that scenes use, and what it stands for.
pub struct Entry {
    pub name: Prose,
    pub meaning: Prose,
    pub note: Option<String>,
    /// Whether a player is shown it.
    pub is_text: bool,
}

/// One module, or one use of it.
pub struct Part {
    pub title: String,
    pub module: u32,
    /// How many of its statements an override has touched.
    pub changes: usize,
    pub about: Vec<Prose>,
    pub scenes: Vec<Scene>,
}

pub struct Scene {
    pub number: usize,
    pub link: Link,
    pub name: String,
    /// With that of its part.
    pub title: String,
    /// The file and line.
    pub source: String,
    pub notes: Vec<String>,
    pub terms: Vec<Prose>,
    /// The rows that lead here.
    pub ways_in: Prose,
    pub rows: Vec<Row>,
    /// If this and perhaps some that follow are the same as other scenes, and so have no rows.
    pub same: Option<Same>,
}

/// Scenes or rows that are left out, since they read as some others do.
pub struct Same {
    pub numbers: Vec<Number>,
    /// The first and last of those others.
    pub originals: [Link; 2],
}

pub struct Row {
    /// A guide has none.
    pub number: Option<Number>,
    /// Its statement, or for a guide the one that it ends.
    pub link: Link,
    pub depth: usize,
    pub kind: Kind,
    pub words: Prose,
    /// When it plays, and its data.
    pub terms: Vec<Prose>,
    pub notes: Vec<String>,
    /// How it is said.
    pub directions: Vec<String>,
    /// Whether a translation was asked for, and it has none.
    pub is_untranslated: bool,
    /// Whether the actor whose scenes these are may say it.
    pub is_marked: bool,
    /// Whether it is one of the branches of a pick.
    pub is_rival: bool,
}

impl Row {
    pub fn new(link: Link, depth: usize, kind: Kind, words: Prose) -> Self {
        let (number, terms, notes, directions, is_untranslated, is_marked, is_rival) =
            Default::default();
        Self {
            number,
            link,
            depth,
            kind,
            words,
            terms,
            notes,
            directions,
            is_untranslated,
            is_marked,
            is_rival,
        }
    }

    /// Whether it is more of the same speech, and needs no name over it.
    pub fn runs_on_from(&self, before: &Self) -> bool {
        let (Kind::Line { speaker: Some(own), continues }, Kind::Line { speaker: Some(other), .. }) =
            (&self.kind, &before.kind)
        else {
            return false;
        };
        let is_plain = |row: &Self| row.terms.is_empty() && !row.is_rival;
        own == other
            && self.depth == before.depth
            && !self.is_rival
            && (*continues || is_plain(self) && is_plain(before))
    }

    /// The words of a row that nobody says, with its terms.
    pub fn sentence(&self) -> Prose {
        match Prose::list(self.terms.iter().cloned(), ", ") {
            none if none.is_empty() => self.words.clone(),
            terms if matches!(self.kind, Kind::Member) => prose![self.words.clone(), ": ", terms],
            terms => prose!["(", terms, ") ", self.words.clone()],
        }
    }
}

pub enum Kind {
    /// With no speaker it is narration.
    Line {
        speaker: Option<String>,
        continues: bool,
    },
    Choice,
    /// What opens branches: a menu, a pick or an `if`.
    Fork,
    /// A jump, call, offer or ending.
    Way,
    /// One of a pool.
    Member,
    /// What changes, in the story or the game.
    Effect,
    /// Where to read on from the end of a branch.
    Guide,
    Same(Same),
}

/// A link as it is shown.
pub struct Reference<'p> {
    pub number: Number,
    pub title: Option<&'p str>,
    pub is_present: bool,
}

impl Screenplay {
    /// Nothing if the statement never plays.
    pub(super) fn reference(&self, link: Link) -> Option<Reference<'_>> {
        let Place { number, titles } = self.places.get(&link.pos)?;
        let title = titles.as_ref().map(|titles| &*titles[usize::from(!link.is_near)]);
        Some(Reference { number: *number, title, is_present: self.present.contains(&number.scene) })
    }

    /// How many scenes it has, with those that only refer to others.
    pub fn scene_count(&self) -> usize {
        self.present.len()
    }
}

/// What stands for a link that has no [`Reference`].
pub const NOWHERE: &str = "a row that has been taken out";
pub const UNTRANSLATED: &str = "not translated";

/// How to read it.
pub const LEGEND: [&str; 3] = [
    "Every scene and row has a number: 4.2 is the second row of scene 4. Where the story \
     branches, each branch says where to read on.",
    "When a scene is over, the story goes back to the row that played it, or else the talk ends. A \
     choice that was offered in another scene's menu leads on below that menu, when it ends or \
     goes to its own scene.",
    "In a line, {braces} hold what the game fills in, and [brackets] hold wordings of which one \
     is said, each after a hint of when.",
];

impl Same {
    /// `4.2–4.9`
    pub fn range(&self) -> String {
        let is_scenes = self.numbers[0].row == 0;
        match (self.numbers[0], self.numbers.iter().rfind(|it| (it.row == 0) == is_scenes)) {
            (first, Some(last)) if first != *last => format!("{first}–{last}"),
            (first, _) => first.to_string(),
        }
    }

    /// `Rows 4.2–4.9.`
    pub fn label(&self) -> String {
        let (what, range) = (if self.numbers[0].row == 0 { "Scene" } else { "Row" }, self.range());
        format!("{what}{} {range}.", if range.contains('–') { "s" } else { "" })
    }

    pub fn words(&self) -> Prose {
        let [first, last] = self.originals;
        let ends = [Some(first), (first.pos != last.pos).then_some(last)];
        let ends = Prose::list(ends.into_iter().flatten().map(Prose::from), " to ");
        prose!["As ", ends, "."]
    }
}

impl Role {
    /// Each run of scenes, by its first and last.
    pub fn runs(&self) -> impl Iterator<Item = (usize, usize)> {
        self.scenes.chunk_by(|a, b| a + 1 == *b).map(|run| (run[0], run[run.len() - 1]))
    }
}
