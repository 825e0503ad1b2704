//! Indices over scripts, each made when it is first wanted.

use std::cell::{Cell, OnceCell};
use std::ops::Range;

use chinwag::view::forms;
use chinwag_syntax::RowKind;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::Script;
use crate::row::RowRef;

/// An edit names a row or two, and to search for those costs far less than an index.
const SEARCHES_BEFORE_INDEX: u32 = 4;

pub(crate) struct Module<'a> {
    /// Its name in the story.
    pub name: String,
    pub script: Script<'a>,
    /// Whether statements stand above its first header.
    pub has_headless_start: bool,
    sections: OnceCell<FxHashMap<&'a str, usize>>,
    uses: OnceCell<Vec<(String, RowRef<'a>)>>,
    ids: OnceCell<FxHashMap<String, usize>>,
    id_searches: Cell<u32>,
    declarations: OnceCell<FxHashMap<String, usize>>,
    parents: OnceCell<Vec<Option<usize>>>,
    values: OnceCell<FxHashSet<String>>,
}

impl<'a> Module<'a> {
    pub fn new(name: String, script: Script<'a>) -> Self {
        let has_headless_start = outermost(script).any(RowRef::plays);
        let (sections, uses, ids, id_searches, declarations, parents, values) = Default::default();
        Self {
            name,
            script,
            has_headless_start,
            sections,
            uses,
            ids,
            id_searches,
            declarations,
            parents,
            values,
        }
    }

    pub fn row(&self, index: usize) -> RowRef<'a> {
        RowRef { script: self.script, index }
    }

    /// The rows above the first header, and the headers.
    pub fn outermost(&self) -> impl Iterator<Item = RowRef<'a>> + use<'a> {
        outermost(self.script)
    }

    pub fn headers(&self) -> impl Iterator<Item = RowRef<'a>> + use<'a> {
        self.outermost().filter(|row| row.is_header())
    }

    pub fn header(&self, name: &str) -> Option<RowRef<'a>> {
        let sections = self.sections.get_or_init(|| {
            let mut sections = FxHashMap::default();
            for header in self.headers() {
                let RowKind::Section { name, .. } = header.kind() else { continue };
                sections.entry(header.source(name)).or_insert(header.index);
            }
            sections
        });
        forms::find(name, |name| sections.get(name)).map(|&index| self.row(index))
    }

    /// The indices of the rows from the header above a row to the next header.
    pub fn section_around(&self, row: RowRef) -> Range<usize> {
        let is_header = |&index: &usize| self.row(index).is_header();
        let count = self.script.tree.rows.len();
        let start = (0..count.min(row.index + 1)).rfind(is_header).unwrap_or(0);
        start..(row.index + 1..count).find(is_header).unwrap_or(count)
    }

    /// Each `use` with its alias.
    pub fn uses(&self) -> &[(String, RowRef<'a>)] {
        self.uses.get_or_init(|| {
            let uses = RowRef::all(self.script).filter(|row| matches!(row.kind(), RowKind::Use(_)));
            uses.map(|row| (row.name().unwrap_or_default(), row)).collect()
        })
    }

    pub fn use_named(&self, alias: &str) -> Option<RowRef<'a>> {
        self.uses().iter().find(|(name, _)| forms::same(name, alias)).map(|&(_, row)| row)
    }

    pub fn statement(&self, id: &str) -> Option<RowRef<'a>> {
        if self.id_searches.get() < SEARCHES_BEFORE_INDEX {
            self.id_searches.update(|count| count + 1);
            let has_id = |row: &RowRef, id: &str| row.id().is_some_and(|it| *it == *id);
            return forms::find(id, |id| RowRef::all(self.script).find(|row| has_id(row, id)));
        }
        let ids = self.ids.get_or_init(|| {
            let mut ids = FxHashMap::default();
            for row in RowRef::all(self.script) {
                row.id().map(|id| ids.entry(id.to_string()).or_insert(row.index));
            }
            ids
        });
        forms::find(id, |id| ids.get(id)).map(|&index| self.row(index))
    }

    /// The first declaration of a name, if a key can hold that name. Uses are not among them.
    pub fn declaration(&self, name: &str) -> Option<RowRef<'a>> {
        let declarations = self.declarations.get_or_init(|| {
            let fits = |name: &String| !name.contains(['@', '#']) && name.parse::<u32>().is_err();
            let rows = RowRef::all(self.script);
            let mut declarations = FxHashMap::default();
            for row in rows.filter(|row| row.kind().is_declaration() && row.used().is_none()) {
                row.name().filter(fits).map(|name| declarations.entry(name).or_insert(row.index));
            }
            declarations
        });
        declarations.get(name).map(|&index| self.row(index))
    }

    pub fn parent(&self, row: RowRef) -> Option<RowRef<'a>> {
        let parents = self.parents.get_or_init(|| {
            let mut parents = vec![None; self.script.tree.rows.len()];
            for parent in RowRef::all(self.script) {
                parent.children().for_each(|child| parents[child.index] = Some(parent.index));
            }
            parents
        });
        parents[row.index].map(|index| self.row(index))
    }

    /// A row, the row that it is under, and so on.
    pub fn lineage(&self, row: RowRef<'a>) -> impl Iterator<Item = RowRef<'a>> {
        std::iter::successors(Some(row), |&row| self.parent(row))
    }

    /// Whether it has a `var`, `let`, `param` or `phrase` of this name.
    pub fn has_value(&self, name: &str) -> bool {
        let values = self.values.get_or_init(|| {
            let is_value = |row: &RowRef| match row.kind() {
                RowKind::Variable(_) | RowKind::Phrase { .. } => !row.is_project_wide(),
                _ => false,
            };
            RowRef::all(self.script).filter(is_value).filter_map(RowRef::name).collect()
        });
        forms::find(name, |name| values.get(name)).is_some()
    }

    /// Whether one of those is called with brackets.
    pub fn has_function(&self, name: &str) -> bool {
        let is_it = |row: RowRef| row.name().is_some_and(|it| forms::same(&it, name));
        self.has_value(name) && RowRef::all(self.script).filter(|it| it.is_function()).any(is_it)
    }

    pub fn has_section(&self, name: &str) -> bool {
        self.header(name).is_some() || name == "start" && self.has_headless_start
    }
}

fn outermost(script: Script<'_>) -> impl Iterator<Item = RowRef<'_>> {
    script.tree.siblings(0..script.tree.rows.len()).map(move |index| RowRef { script, index })
}
