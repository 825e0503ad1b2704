//! The dialogue being edited: which rows are its own, and how it overrides the rest.

use std::ops::Deref;
use std::rc::Rc;

use chinwag_syntax::{Override, RowKind};

use super::draft::{Draft, Line};
use super::{Done, Refusal, refuse};
use crate::Workspace;
use crate::graph::View;
use crate::graph::item::Item;
use crate::graph::places::{Instance, Place, Places, Site};
use crate::graph::played::PlayedTree;
use crate::locals::Local;
use crate::row::RowRef;

pub(super) struct Editor<'a> {
    pub places: Places<'a>,
    /// The dialogue that was opened. Only its file changes.
    pub home: Rc<Instance<'a>>,
    pub draft: Draft,
    /// What to select, unless a line of the draft is.
    pub focus: Option<String>,
    pub notices: Vec<String>,
}

/// A section or statement, among those that it plays with.
#[derive(Clone)]
pub(super) struct Picked<'a> {
    pub played: Rc<PlayedTree<'a>>,
    pub index: usize,
}

impl<'a> Deref for Picked<'a> {
    type Target = Item<'a>;

    fn deref(&self) -> &Item<'a> {
        &self.played.items[self.index]
    }
}

impl<'a> Picked<'a> {
    pub fn at(&self, index: usize) -> Self {
        Self { played: self.played.clone(), index }
    }

    pub fn author(&self) -> &Instance<'a> {
        self.place.instance()
    }

    pub fn is_own(&self) -> bool {
        self.author().outer.is_none()
    }

    /// Its row, if that is in the opened dialogue.
    pub fn own_row(&self) -> Option<RowRef<'a>> {
        self.row().filter(|_| self.is_own())
    }

    pub fn is_section(&self) -> bool {
        self.row().is_none_or(RowRef::is_header)
    }

    /// The parameters, temps and items that its row can see.
    pub fn locals(&self) -> Vec<Local<'a>> {
        self.row().map_or(Vec::new(), RowRef::locals)
    }

    pub fn takes_block(&self) -> bool {
        use RowKind::*;
        self.parent.is_none()
            || self.is_else()
            || matches!(self.kind(), Some(Line { .. } | Choice { .. } | If(_) | Pick(_)))
    }
}

/// The row of an override, if the opened dialogue wrote it.
pub(super) fn own<'a>(by: &Site<'a>) -> Option<RowRef<'a>> {
    by.instance.outer.is_none().then_some(by.row)
}

/// How the opened dialogue names something for an override.
pub(super) struct Address<'a> {
    /// The `use` that the override stands under.
    pub block: RowRef<'a>,
    pub target: String,
}

impl<'a> Address<'a> {
    /// The overrides with this keyword that are there already.
    pub fn existing(&self, keyword: &str) -> impl Iterator<Item = RowRef<'a>> {
        self.block.children().filter(move |row| {
            row.code().starts_with(keyword) && overridden_code(*row) == Some(&self.target)
        })
    }
}

pub(super) fn overridden_code(row: RowRef<'_>) -> Option<&str> {
    let RowKind::Override { target, .. } = row.kind() else { return None };
    Some(row.source(row.script.tree[target].span))
}

impl<'a> Editor<'a> {
    pub fn new(workspace: &'a Workspace, view: &View) -> Result<Self, Refusal> {
        let places = Places::new(workspace);
        let is_ours =
            |home: &Rc<Instance>| workspace.story_name(home.module.script.file()) == home.name;
        let Some(home) = places.shared(&view.module).filter(is_ours) else {
            refuse!("`{}` is not a script of this project.", view.module)
        };
        let draft = Draft::new(home.module.script);
        Ok(Self { draft, places, home, focus: None, notices: Vec::new() })
    }

    pub fn place(&self, key: &str) -> Result<Place<'a>, Refusal> {
        let gone = || Refusal::new("That is no longer there: the script has changed.");
        self.places.find(key).ok_or_else(gone)
    }

    /// A place that the opened dialogue can change.
    pub fn within_reach(&self, key: &str) -> Result<Place<'a>, Refusal> {
        let place = self.place(key)?;
        match &place.instance().view.module {
            module if *module == self.home.view.module => Ok(place),
            module => refuse!("That belongs to `{module}`. Open it to change it."),
        }
    }

    /// A section or statement, even if it is removed. Other sections may be left out of its tree.
    pub fn pick_any(&self, place: &Place<'a>) -> Result<Picked<'a>, Refusal> {
        let instance = self.places.shown_in(place);
        let rows = instance.module.section_around(place.first_row());
        let played = PlayedTree::new(&self.places, instance, &|row| rows.contains(&row.index));
        let played = Rc::new(played);
        match played.find(&place.key()) {
            Some(index) => Ok(Picked { played, index }),
            None => refuse!("That can only be done to a section or a statement."),
        }
    }

    /// A section or statement that plays.
    pub fn pick(&self, key: &str) -> Result<Picked<'a>, Refusal> {
        let picked = self.pick_any(&self.within_reach(key)?)?;
        if picked.played.is_removed(picked.index) {
            refuse!("This has been removed. Revert that first, to bring it back.")
        }
        Ok(picked)
    }

    /// The row of a use or another declaration, if a key names one.
    pub fn declaration(&self, key: &str) -> Result<Option<RowRef<'a>>, Refusal> {
        match self.within_reach(key)? {
            Place::Row(site) if site.kind().is_declaration() => match own(&site) {
                Some(row) => Ok(Some(row)),
                None => Err(not_overridable(&site.instance, "declarations and uses")),
            },
            _ => Ok(None),
        }
    }

    /// Whether a row is a `guard` that stays in force whatever is done to a statement: another
    /// module's, or one on the statement whose place this took, which its neighbours may share.
    pub fn is_lasting_guard(&self, picked: &Picked<'a>, by: &Site<'a>) -> bool {
        let named = || Some(self.places.overridden(by)?.1?.key());
        matches!(by.action(), Some(Override::Guard))
            && (own(by).is_none() || named().as_ref() != Some(&picked.key))
    }

    pub fn address(&self, picked: &Picked<'a>) -> Result<Address<'a>, Refusal> {
        let author = picked.author();
        let file = author.module.script.file();
        if author.is_patch {
            refuse!("A patch in {file} adds this, so it can only be changed in that file's text.")
        }
        let Some((block, deeper)) = (author.view.path.split_first())
            .and_then(|(alias, deeper)| Some((self.home.module.use_named(alias)?, deeper)))
        else {
            return Err(headless());
        };
        let target = match (picked.row().and_then(RowRef::id), picked.place.name()) {
            _ if picked.row().is_some_and(|row| row.row().broken) => {
                refuse!("This row has an error. Mend it in {file} first.")
            }
            (Some(id), _) => format!("{}@{id}", deeper.join(".")),
            (None, Some(name)) => [deeper, &[name]].concat().join("."),
            (None, None) => return Err(not_overridable(author, "`on end` rows")),
        };
        Ok(Address { block, target })
    }

    /// Writes a new override. `rest` follows its target on the row.
    pub fn add_override(&mut self, at: &Address, keyword: &str, rest: &str, block: Vec<Line>) {
        let mut lines = vec![Line::new(format!("{keyword} {}{rest}", at.target))];
        lines.extend(self.draft.nested(block));
        self.draft.append(at.block, lines);
    }

    /// Writes an override of one row, in the place of the opened dialogue's `old` one if it has one.
    pub fn put_override(
        &mut self,
        picked: &Picked<'a>,
        old: Option<RowRef>,
        keyword: &str,
        rest: &str,
    ) -> Done {
        match old.and_then(|old| Some((old, overridden_code(old)?))) {
            Some((old, target)) => self.draft.rewrite(old, &format!("{keyword} {target}{rest}")),
            None => self.add_override(&self.address(picked)?, keyword, rest, Vec::new()),
        }
        self.focus = Some(picked.key.clone());
        Ok(())
    }
}

pub(super) fn not_overridable(author: &Instance, what: &str) -> Refusal {
    let module = &author.module.script.source.module;
    Refusal::new(format!("An override cannot change a module's {what}. Open `{module}` itself."))
}

pub(super) fn headless() -> Refusal {
    Refusal::new("These statements have no header. Write `== start` above them first.")
}
