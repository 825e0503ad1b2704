//! Finds what a save names, wherever in the story it has been moved.
//!
//! A name is an instance's path and a key. If that instance no longer has the key, [`homes`] finds
//! the module that has, and [`heirs`] the instance of that module. Both go only by evidence, since
//! a wrong find would be silent and a miss has a note.

mod detours;
mod heirs;
mod homes;
mod twins;
mod values;

use std::cell::{OnceCell, RefCell};
use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::former::Former;
use super::routes::{Routes, landing};
use super::schema::Contents;
use crate::order::only;
use crate::state::Turns;
use crate::value::Val;
use crate::view::census::{Homes, SECTION, VARIABLE};
use crate::view::{At, Declared, Instance, Linked, Pos, Role, SymbolKind, split_seat_key};
pub(super) use detours::Detour;

/// How many of a section's rows are looked at for evidence.
const MOST_ROWS: usize = 64;

pub(super) struct Finder<'r> {
    pub story: &'r Linked<'r>,
    contents: &'r Contents<'r>,
    known: Known<'r>,
    /// Those that a found statement takes.
    pub detours: Vec<Detour<'r>>,
    /// Notes on the finds that may be wrong and the values that are not whole, until the load takes them.
    pub doubts: RefCell<Vec<String>>,
    /// For each variety whose branches have moved, by its [`Turns::chance`], where each is now.
    pub moved_branches: RefCell<FxHashMap<u16, Vec<u8>>>,
}

/// What has been worked out so far. A save that fits its story needs none of it.
#[derive(Default)]
struct Known<'r> {
    former: OnceCell<Former<'r>>,
    homes: OnceCell<Homes>,
    routes: OnceCell<Routes<'r>>,
    copies: OnceCell<FxHashMap<u32, Vec<Instance<'r>>>>,
    standings: OnceCell<Vec<heirs::Standing>>,
    all_detours: OnceCell<Vec<Detour<'r>>>,
    former_names: OnceCell<FxHashMap<u32, &'r str>>,
    saved_paths: OnceCell<FxHashMap<u32, &'r str>>,
    gains: OnceCell<Vec<u32>>,
    /// The saved modules whose shared keys have changed, each with its heir unless it is gone.
    changed: OnceCell<Vec<(&'r str, Option<u32>)>>,
    /// By key, up to two of those that lack it.
    losers: RefCell<FxHashMap<String, [Option<&'r str>; 2]>>,
    /// By the module that a section's `[was]` names, the modules that have such sections.
    claimants: OnceCell<FxHashMap<&'r str, Vec<u32>>>,
    doubted: RefCell<FxHashSet<(String, u32)>>,
    companies: RefCell<FxHashMap<String, Rc<homes::Company>>>,
    chosen: RefCell<FxHashMap<(String, u32, u32), Option<Instance<'r>>>>,
}

/// What has a key in an instance.
#[derive(Clone, Copy)]
enum Keyed<'r> {
    /// A section or phrase is one too.
    Statement(At<'r>),
    Variable(Declared<'r>),
}

impl<'r> Keyed<'r> {
    fn find(instance: Instance<'r>, key: &str) -> Option<Self> {
        let declared = |kind, name| instance.story.find_declared(instance.index, kind, name);
        if let Some(name) = key.strip_prefix(VARIABLE) {
            return declared(SymbolKind::Var, name).map(Self::Variable);
        }
        let section = key.strip_prefix(SECTION).and_then(|it| declared(SymbolKind::Section, it));
        let section = section.or_else(|| declared(SymbolKind::Phrase, key.strip_prefix(':')?));
        let by_id = || instance.story.module(instance.module())?.find_id(key.as_bytes());
        let found = section.map(Declared::statement).or_else(|| by_id().map(|it| instance.at(it)));
        found.map(Self::Statement)
    }

    fn instance(self) -> Instance<'r> {
        match self {
            Self::Statement(found) => found.instance(),
            Self::Variable(declared) => declared.instance,
        }
    }

    /// The same in another instance of its module.
    fn within(self, instance: Instance<'r>) -> Self {
        match self {
            Self::Statement(found) => Self::Statement(instance.at(found.pos.node)),
            Self::Variable(declared) => Self::Variable(instance.declaration(declared.index)),
        }
    }

    fn statement(self) -> Option<At<'r>> {
        if let Self::Statement(found) = self { Some(found) } else { None }
    }

    /// Whether a save can hold anything for it.
    fn is_lasting(self) -> bool {
        self.statement().is_none_or(|it| it.is_remembered() || it.is_section() || it.is_phrase())
    }

    /// The section that holds it.
    fn root(self) -> Option<Pos> {
        self.statement().map(|found| found.written_root().pos)
    }
}

impl<'r> Finder<'r> {
    pub fn new(story: &'r Linked<'r>, contents: &'r Contents<'r>) -> Self {
        let (known, detours, doubts, moved_branches) = Default::default();
        let mut finder = Self { story, contents, known, detours, doubts, moved_branches };
        finder.detours = finder.detours_from(&[]);
        finder
    }

    pub fn former(&self) -> &Former<'r> {
        self.known.former.get_or_init(|| Former::of(self.contents))
    }

    /// Adds a note, unless it has just been added for another item.
    pub fn note_once(&self, note: String) {
        let mut notes = self.doubts.borrow_mut();
        if !notes.iter().rev().take(8).any(|it| *it == note) {
            notes.push(note);
        }
    }

    /// False for a save of format 1.
    pub fn is_outlined(&self) -> bool {
        self.contents.story.is_some()
    }

    pub fn routes(&self) -> &Routes<'r> {
        self.known.routes.get_or_init(|| Routes::of(self.story))
    }

    /// A turn that a saved text showed, with its branch's present place.
    pub fn today(&self, shown: Turns) -> Turns {
        let moved = self.moved_branches.borrow();
        let last = moved.get(&shown.chance).and_then(|it| it.get(usize::from(shown.last)));
        Turns { last: last.copied().unwrap_or(shown.last), ..shown }
    }

    /// A saved speaker, under the name that the character has now.
    pub fn speaker(&self, name: &str) -> Val {
        Val::text(self.story.renamed_character(name).unwrap_or(name))
    }

    /// The statement, section or phrase that was saved as `path@key`.
    pub fn named(&self, name: &str) -> Option<At<'r>> {
        let (path, key) = name.rsplit_once('@')?;
        let found = self.statement(path, key)?;
        Some(self.detoured(found.instance()).at(found.pos.node))
    }

    /// The section that was saved as `path.name`.
    pub fn section(&self, name: &str) -> Option<At<'r>> {
        let (path, name) = name.rsplit_once('.')?;
        self.named(&[path, "@", SECTION, name].concat()).filter(|found| found.is_section())
    }

    /// It takes no detour.
    pub fn statement(&self, path: &str, key: &str) -> Option<At<'r>> {
        if let Some((row, member)) = split_seat_key(key) {
            let (home, name) =
                member.rsplit_once('.').filter(|it| split_seat_key(it.1).is_none())?;
            let member = self.statement(home, &[SECTION, name].concat())?;
            let member = member.instance().shared().at(member.pos.node);
            return self.statement(path, row)?.successor().seat_for(member);
        }
        let in_place = self.present(path).and_then(|instance| Keyed::find(instance, key));
        in_place.or_else(|| self.moved(path, key))?.statement()
    }

    /// A moved statement in its module's shared copy, where `per game` marks are kept.
    pub fn shared_statement(&self, path: &str, key: &str) -> Option<At<'r>> {
        self.home(path, key)?.statement()
    }

    /// The variable that takes the place of one that is no longer where it was. A global has no path.
    pub fn moved_variable(&self, path: &str, name: &str) -> Option<u32> {
        let (story, former, key) = (self.story, self.former(), [VARIABLE, name].concat());
        match self.moved(path, &key) {
            Some(Keyed::Variable(declared)) if declared.kind() == SymbolKind::Global => {
                story.find_variable(None, declared.name())
            }
            Some(Keyed::Variable(declared))
                if !former
                    .mentions(&declared.instance.path(), &[VARIABLE, declared.name()].concat()) =>
            {
                story.find_variable(Some(declared.instance.index), declared.name())
            }
            _ => {
                let global = story.find_variable(None, name).filter(|_| !path.is_empty())?;
                // One that is kept for each npc may have been there, and had no value to save.
                let is_surely_new = story.variable(global).scope.is_for_all();
                let is_its =
                    !former.is_shared(&key) || is_surely_new && self.present(path).is_some();
                (is_its && !former.mentions("", &key)).then_some(global)
            }
        }
    }

    /// Whether a save with no outline shows that a section is new, or else has at most been offered.
    pub fn is_unentered(&self, root: At) -> bool {
        let Some(section) = root.section().filter(|_| !self.is_outlined()) else {
            return false;
        };
        let mut names = section.former_names().chain([section.name()]);
        let key = |name: &str| [SECTION, name.rsplit('.').next().unwrap_or(name)].concat();
        // A jump to one of its rows counts no visit.
        let is_entry = |&site: &At| landing(site).is_some_and(At::is_section);
        !names.any(|name| self.former().has_played_anywhere(&key(name)))
            && self.routes().ways_in(root).iter().all(is_entry)
    }

    /// The path under which the save has an instance, whose file may have been renamed since.
    fn saved_path(&self, instance: Instance) -> Option<&'r str> {
        let paths = self.former().mentioned.keys();
        let all = || paths.filter_map(|&it| Some((self.story.find_instance(it)?, it))).collect();
        self.known.saved_paths.get_or_init(all).get(&instance.index).copied()
    }

    /// Whether the save shows that a statement or section had played in this very instance.
    pub fn had_played(&self, it: At) -> bool {
        self.saved_path(it.instance()).is_some_and(|path| self.former().has_played(path, it.id()))
    }

    /// The instance of that path, unless it is gone or can no longer play.
    fn present(&self, path: &str) -> Option<Instance<'r>> {
        let found = self.story.find_instance(path).map(|index| self.story.instance(index));
        found.filter(|instance| instance.role() != Role::Dormant)
    }

    fn moved(&self, path: &str, key: &str) -> Option<Keyed<'r>> {
        let home = self.home(path, key)?;
        if matches!(home, Keyed::Variable(declared) if declared.kind() == SymbolKind::Global) {
            return Some(home);
        }
        Some(home.within(self.choose_instance(path, home.instance().index, home.root())?))
    }
}
