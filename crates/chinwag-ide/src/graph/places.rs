//! Instances of modules, the rows in them, and what keys and targets name.

use std::cell::RefCell;
use std::ops::Deref;
use std::rc::Rc;

use chinwag_syntax::{RowKind, Target};
use rustc_hash::FxHashMap;

use super::View;
use super::module::Module;
use crate::Workspace;
use crate::row::RowRef;

/// Overrides of overrides are followed no further, since faulty uses may form a circle.
const MOST_LAYERS: usize = 200;

/// A module's shared copy, one use of it, or the layer that its patches lay on another instance.
pub(crate) struct Instance<'a> {
    /// Its path in the story.
    pub name: String,
    pub view: View,
    pub module: Rc<Module<'a>>,
    /// The instance that uses it, or that it patches.
    pub outer: Option<Rc<Instance<'a>>>,
    pub is_patch: bool,
}

impl<'a> Instance<'a> {
    pub fn site(self: &Rc<Self>, row: RowRef<'a>) -> Site<'a> {
        Site { instance: self.clone(), row }
    }

    pub fn section(self: &Rc<Self>, name: &str) -> Option<Place<'a>> {
        if name == "start" && self.module.has_headless_start {
            return Some(Place::Start(self.clone()));
        }
        self.module.header(name).map(|row| Place::Row(self.site(row)))
    }

    /// Where a talk with it begins.
    pub fn start(self: &Rc<Self>) -> Option<Place<'a>> {
        let first = || self.module.headers().next().map(|row| Place::Row(self.site(row)));
        self.section("start").or_else(first)
    }

    pub fn sections(self: &Rc<Self>) -> impl Iterator<Item = Place<'a>> {
        let headless = self.module.has_headless_start.then(|| Place::Start(self.clone()));
        headless.into_iter().chain(self.module.headers().map(|row| Place::Row(self.site(row))))
    }

    fn statement(self: &Rc<Self>, id: &str) -> Option<Place<'a>> {
        self.module.statement(id).map(|row| Place::Row(self.site(row)))
    }

    /// It, the instance that uses it, and so on.
    pub fn lineage(self: &Rc<Self>) -> impl Iterator<Item = &Rc<Self>> {
        std::iter::successors(Some(self), |instance| instance.outer.as_ref())
    }
}

/// A row of one instance.
#[derive(Clone)]
pub(crate) struct Site<'a> {
    pub instance: Rc<Instance<'a>>,
    pub row: RowRef<'a>,
}

impl<'a> Deref for Site<'a> {
    type Target = RowRef<'a>;

    fn deref(&self) -> &RowRef<'a> {
        &self.row
    }
}

impl<'a> Site<'a> {
    /// A row whose name an earlier row has taken is known by its line.
    pub fn key(&self) -> String {
        let Instance { name: instance, module, .. } = &*self.instance;
        let is_this = |found: Option<RowRef>| found.is_some_and(|row| row.index == self.index);
        let name = self.name().unwrap_or_default();
        let has_name = match self.kind() {
            RowKind::Section { .. } => {
                is_this(module.header(&name)) && !(name == "start" && module.has_headless_start)
            }
            RowKind::Use(_) => is_this(module.use_named(&name)) && !module.has_section(&name),
            _ => false,
        };
        // An id that is written twice is an error.
        let owns = |id: &str| self.script.tree.errors.is_empty() || is_this(module.statement(id));
        match self.id().filter(|id| self.plays() && owns(id)) {
            Some(id) => [instance, "@", &id].concat(),
            None if has_name => format!("{instance}.{name}"),
            None if self.kind().is_declaration() && is_this(module.declaration(&name)) => {
                format!("{instance}#{name}")
            }
            None => format!("{instance}#{}", self.line()),
        }
    }

    pub fn lineage(&self) -> impl Iterator<Item = Self> {
        self.instance.module.lineage(self.row).map(|row| self.instance.site(row))
    }
}

/// What a key names.
#[derive(Clone)]
pub(crate) enum Place<'a> {
    Row(Site<'a>),
    /// The section that the statements above the first header make up.
    Start(Rc<Instance<'a>>),
}

impl<'a> Place<'a> {
    pub fn key(&self) -> String {
        match self {
            Self::Row(site) => site.key(),
            Self::Start(instance) => format!("{}.start", instance.name),
        }
    }

    pub fn instance(&self) -> &Rc<Instance<'a>> {
        match self {
            Self::Row(site) => &site.instance,
            Self::Start(instance) => instance,
        }
    }

    pub fn site(&self) -> Option<&Site<'a>> {
        if let Self::Row(site) = self { Some(site) } else { None }
    }

    pub fn name(&self) -> Option<String> {
        self.site().map_or(Some("start".into()), |site| site.name())
    }

    /// The statements that are written directly in it.
    pub fn statements(&self) -> Vec<RowRef<'a>> {
        match self {
            Self::Row(site) => site.children().filter(|row| row.plays()).collect(),
            Self::Start(instance) => {
                instance.module.outermost().filter(|row| row.plays()).collect()
            }
        }
    }

    /// Its row, or the first of its statements.
    pub fn first_row(&self) -> RowRef<'a> {
        let module = &self.instance().module;
        let first = || module.outermost().find(|row| row.plays()).unwrap_or(module.row(0));
        self.site().map_or_else(first, |site| site.row)
    }
}

/// Finds places in a workspace, and keeps the indices that it makes on the way.
pub(crate) struct Places<'a> {
    pub workspace: &'a Workspace,
    modules: RefCell<FxHashMap<String, Rc<Module<'a>>>>,
}

impl<'a> Places<'a> {
    pub fn new(workspace: &'a Workspace) -> Self {
        Self { workspace, modules: RefCell::default() }
    }

    /// In a mod, its own modules hide the game's.
    pub fn module(&self, name: &str) -> Option<Rc<Module<'a>>> {
        let name = &*chinwag::view::forms::composed(name);
        let own = self.workspace.mod_name().map(|origin| format!("{origin}:{name}"));
        own.into_iter().chain([name.to_owned()]).find_map(|name| {
            let script = self.workspace.module(&name)?;
            let mut modules = self.modules.borrow_mut();
            let new = |name: &String| Rc::new(Module::new(name.clone(), script));
            Some(modules.entry(name).or_insert_with_key(new).clone())
        })
    }

    /// A module's shared copy.
    pub fn shared(&self, name: &str) -> Option<Rc<Instance<'a>>> {
        let module = self.module(name)?;
        let view = View { module: module.script.source.module.clone(), path: Vec::new() };
        let name = module.name.clone();
        Some(Rc::new(Instance { name, view, module, outer: None, is_patch: false }))
    }

    pub fn viewed(&self, view: &View) -> Option<Rc<Instance<'a>>> {
        view.path.iter().try_fold(self.shared(&view.module)?, |user, alias| self.used(&user, alias))
    }

    pub fn used(&self, user: &Rc<Instance<'a>>, alias: &str) -> Option<Rc<Instance<'a>>> {
        let row = user.module.use_named(alias)?;
        let module = self.module(&row.used()?.module.value(row.script.text()))?;
        let (name, mut view) = (format!("{}.{alias}", user.name), user.view.clone());
        view.path.push(alias.to_owned());
        Some(Rc::new(Instance { name, view, module, outer: Some(user.clone()), is_patch: false }))
    }

    /// Goes down through aliases that are joined by dots.
    fn below(&self, user: Rc<Instance<'a>>, path: &str) -> Option<Rc<Instance<'a>>> {
        let mut aliases = path.split('.').filter(|alias| !alias.is_empty());
        aliases.try_fold(user, |user, alias| self.used(&user, alias))
    }

    pub fn layer(&self, patched: &Rc<Instance<'a>>, module: &str) -> Option<Rc<Instance<'a>>> {
        let (module, view) = (self.module(module)?, patched.view.clone());
        let name = format!("{}|{}", patched.name, module.name);
        Some(Rc::new(Instance { name, view, module, outer: Some(patched.clone()), is_patch: true }))
    }

    fn instance(&self, name: &str) -> Option<Rc<Instance<'a>>> {
        let mut layers = name.split('|');
        let uses = layers.next()?;
        // A module's name may hold dots too, so the longest that exists is taken.
        let mut ends = [uses.len()].into_iter().chain(uses.rmatch_indices('.').map(|(dot, _)| dot));
        let (shared, end) = ends.find_map(|end| Some((self.shared(&uses[..end])?, end)))?;
        let used = self.below(shared, &uses[end..])?;
        layers.try_fold(used, |patched, module| self.layer(&patched, module))
    }

    /// The overrides of all that uses or patches an instance, innermost first.
    pub fn overrides_around(&self, instance: &Rc<Instance<'a>>) -> Vec<Site<'a>> {
        let mut blocks = Vec::new();
        for subject in instance.lineage() {
            let patches = self.workspace.census().patches.get(&subject.module.script.source.module);
            for (module, row) in patches.into_iter().flatten() {
                blocks.extend(self.layer(subject, module).map(|it| it.site(it.module.row(*row))));
            }
            if let (Some(user), Some(alias)) = (&subject.outer, subject.view.path.last()) {
                blocks.extend(user.module.use_named(alias).map(|row| user.site(row)));
            }
        }
        let rows = blocks.iter().flat_map(|it| it.children().map(|row| it.instance.site(row)));
        rows.filter(|row| row.action().is_some()).collect()
    }

    /// Most instances are, and need no link. The patches of a mod's game are not listed.
    pub fn is_as_written(&self, instance: &Rc<Instance<'a>>) -> bool {
        self.workspace.mod_name().is_none() && self.overrides_around(instance).is_empty()
    }

    /// The instance that a `use` or `patch` overrides.
    pub fn subject(&self, block: &Site<'a>) -> Option<Rc<Instance<'a>>> {
        match block.kind() {
            RowKind::Use(_) => self.used(&block.instance, &block.name()?),
            _ if block.instance.is_patch => block.instance.outer.clone(),
            _ => self.shared(&block.used()?.module.value(block.script.text())),
        }
    }

    pub fn find(&self, key: &str) -> Option<Place<'a>> {
        // The runtime's names for the jumps that end a choice and a `redirect`.
        if let Some((instance, ended)) = key.split_once("@>") {
            return self.find(&match ended.split_once('>') {
                Some((alias, id)) if id.starts_with('@') => format!("{instance}.{alias}{id}"),
                Some((alias, deeper)) => format!("{instance}.{alias}.{deeper}"),
                None => format!("{instance}@{ended}"),
            });
        }
        if let Some((instance, id)) = key.rsplit_once('@') {
            // A pool's row has a statement for each member, whose name follows a `>`.
            return self.instance(instance)?.statement(id.split('>').next()?);
        }
        let without_id = || {
            let (instance, which) = key.rsplit_once('#')?;
            let instance = self.instance(instance)?;
            let row = match which.parse() {
                Ok(line) => RowRef::up_to_line(instance.module.script, line)
                    .filter(|row| row.line() == line),
                Err(_) => instance.module.declaration(which),
            };
            Some(Place::Row(instance.site(row?)))
        };
        let by_name = || {
            let (instance, name) = key.rsplit_once('.')?;
            let instance = self.instance(instance)?;
            let used = || instance.module.use_named(name).map(|row| Place::Row(instance.site(row)));
            instance.section(name).or_else(used)
        };
        without_id().or_else(by_name).or_else(|| self.shared(key)?.start())
    }

    /// Where the link on a row leads.
    pub fn destination(&self, site: &Site<'a>) -> Option<Place<'a>> {
        let Target { path, id, value: None, .. } = site.target()? else { return None };
        let (home, path) = (&site.instance, site.source(path));
        let owner = |path: &str| {
            let (head, rest) = path.split_once('.').unwrap_or((path, ""));
            let is_patch_alias = |row: &Site| {
                matches!(row.kind(), RowKind::Patch(_)) && row.name().as_deref() == Some(head)
            };
            match site.lineage().find(is_patch_alias) {
                Some(patch) => self.below(self.subject(&patch)?, rest),
                None if path.is_empty() || home.module.use_named(head).is_some() => {
                    self.below(home.clone(), path)
                }
                None => self.instance(path),
            }
        };
        if let Some(id) = id {
            return owner(path)?.statement(site.source(id));
        }
        // A patch runs apart from its module's sections.
        let own = if home.is_patch { self.shared(&home.module.name)? } else { home.clone() };
        own.section(path).or_else(|| owner(path)?.start()).or_else(|| {
            let (path, name) = path.rsplit_once('.')?;
            owner(path)?.section(name)
        })
    }

    /// The instance that an override reaches into, and what it names there.
    pub fn overridden(&self, by: &Site<'a>) -> Option<(Rc<Instance<'a>>, Option<Place<'a>>)> {
        let RowKind::Override { target, .. } = by.kind() else { return None };
        let (target, subject) = (by.script.tree[target], self.subject(&by.lineage().nth(1)?)?);
        let path = by.source(target.path);
        let (path, name) = match target.id {
            Some(id) => (path, by.source(id)),
            None => path.rsplit_once('.').unwrap_or(("", path)),
        };
        let Some(owner) = self.below(subject.clone(), path) else { return Some((subject, None)) };
        let place = match target.id {
            Some(_) => owner.statement(name),
            None => owner.section(name).or_else(|| self.used(&owner, name)?.start()),
        };
        Some((owner, place))
    }

    /// Whether the text beneath an override has changed since that was stamped.
    pub fn is_stale(&self, by: &Site) -> bool {
        self.workspace.linked().into_iter().flat_map(|story| story.issues()).any(|issue| {
            issue.kind == chinwag::IssueKind::Stale
                && issue.location.line == by.line()
                && issue.location.module == by.instance.module.name
        })
    }

    /// The instance whose graph shows a place: for a part of an override, the one that it changes.
    pub fn shown_in(&self, place: &Place<'a>) -> Rc<Instance<'a>> {
        self.through_overrides(place).0
    }

    /// Goes from a part of an override to its target, until that is in no override.
    pub fn through_overrides(&self, place: &Place<'a>) -> (Rc<Instance<'a>>, Place<'a>) {
        let mut place = place.clone();
        for _ in 0..MOST_LAYERS {
            let by = place.site().and_then(|site| site.lineage().find(|it| it.action().is_some()));
            match by.and_then(|by| self.overridden(&by)) {
                Some((_, Some(target))) => place = target,
                Some((owner, None)) => return (owner, place),
                None => break,
            }
        }
        (place.instance().clone(), place)
    }
}
