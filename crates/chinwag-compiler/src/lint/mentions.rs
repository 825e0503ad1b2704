//! All that a story's modules name, whether or not that code can play.

use chinwag::Story;
use chinwag::format::*;
use chinwag::view::Linked;
use rustc_hash::{FxHashMap, FxHashSet};

use super::HostUses;

/// A module, and one of its nodes.
type Spot = (u32, u32);
/// A variable, `let` or param, by its module (a global has none) and its name.
pub(super) type Named<'a> = (u32, &'a str);

pub(super) fn value(module: u32, kind: SymbolKind, name: &str) -> Named<'_> {
    (if kind == SymbolKind::Global { NONE } else { module }, name)
}

#[derive(Default)]
pub(super) struct Mentions<'a> {
    /// Read or set.
    pub used: FxHashSet<Named<'a>>,
    pub set: FxHashSet<Named<'a>>,
    /// The sections that are named from outside themselves, or hold a statement that is.
    pub named_roots: FxHashSet<Spot>,
    /// Where jumps and calls lead, for each module.
    landings: Vec<Vec<u32>>,
    pub offered: FxHashSet<Spot>,
    /// Removed, replaced or guarded in some use.
    pub overridden: FxHashSet<Spot>,
    /// For each of the story's variables, whether it is in `used`, and in `set`.
    noted: Vec<[bool; 2]>,
}

impl<'a> Mentions<'a> {
    pub fn of(story: &'a Story, host: &'a HostUses) -> Self {
        let (linked, mut mentions) = (story.linked(), Self::default());
        mentions.landings.resize(linked.module_count() as usize, Vec::new());
        mentions.noted.resize(linked.links.variables.len(), [false; 2]);
        let modules = modules_by_name(linked);
        for module in 0..linked.module_count() {
            mentions.add_module(&Namer { linked, modules: &modules, module });
        }
        for instance in linked.links.instances.iter() {
            let splices = linked.links.splices.run(instance.splices).iter();
            let changed = splices.filter(|it| it.removed_by.is_some() || it.guard.is_some());
            mentions.overridden.extend(changed.map(|splice| (instance.module, splice.node)));
        }

        let starts = host.starts.iter().map(String::as_str).chain(story.default_start());
        for start in starts.filter_map(|name| linked.find_place(name).ok()) {
            let spot = (linked.instance_record(start.instance).module, start.node);
            mentions.add_landing(spot);
            mentions.named_roots.insert(root_of(linked, spot));
        }
        for name in &host.changes {
            let in_module = name.rsplit_once('.').and_then(|(path, name)| {
                Some((linked.instance_record(linked.find_instance(path)?).module, name))
            });
            let in_only_module = (linked.module_count() == 1).then_some((0, name.as_str()));
            for named in [(NONE, name.as_str())].into_iter().chain(in_module).chain(in_only_module)
            {
                mentions.used.insert(named);
                mentions.set.insert(named);
            }
        }
        mentions.landings.iter_mut().for_each(|nodes| nodes.sort_unstable());
        mentions
    }

    pub fn lands_in(&self, module: u32, nodes: std::ops::Range<u32>) -> bool {
        let landings = &self.landings[module as usize];
        let first = landings.get(landings.partition_point(|&node| node < nodes.start));
        first.is_some_and(|node| nodes.contains(node))
    }

    fn add_landing(&mut self, (module, node): Spot) {
        self.landings.get_mut(module as usize).into_iter().for_each(|nodes| nodes.push(node));
    }

    /// Most imports are of a variable that has been met before, and its number says so quickly.
    fn add_value(&mut self, namer: &Namer<'a, '_>, import: u32, is_set: bool) {
        let binding = namer.binding(import);
        if matches!(binding.kind(), BindingKind::Cell | BindingKind::Stored)
            && let Some(noted) = self.noted.get_mut(binding.a as usize)
            && std::mem::replace(&mut noted[usize::from(is_set)], true)
        {
            return;
        }
        if is_set { &mut self.set } else { &mut self.used }.extend(namer.value(import));
    }

    fn add_module(&mut self, namer: &Namer<'a, '_>) {
        let (linked, module) = (namer.linked, namer.module);
        let code = linked.code(module);
        (0..code.imports.len() as u32).for_each(|import| self.add_value(namer, import, false));
        let mut root = NONE;
        for (index, node) in (0..).zip(code.nodes.iter()) {
            if node.parent == NONE {
                root = index;
            }
            let place = match node.kind() {
                NodeKind::Set => code.ops.at(node.a).a,
                NodeKind::Do => code.details.at(node.detail).operand,
                NodeKind::Jump | NodeKind::Call | NodeKind::Offer if !node.has(Node::COMPUTED) => {
                    let Some(target) = namer.target(node.a) else { continue };
                    self.add_landing(target);
                    self.offered.extend((node.kind() == NodeKind::Offer).then_some(target));
                    let section = root_of(linked, target);
                    self.named_roots.extend((section != (module, root)).then_some(section));
                    continue;
                }
                _ => continue,
            };
            let place = code.ops.at(place);
            if matches!(place.code(), OpCode::Read | OpCode::ReadOf) {
                self.add_value(namer, place.a, true);
            }
        }
        // Asking whether a section was seen does not lead there, but holding it as a value may.
        let held = code.ops.iter().filter(|op| op.code() == OpCode::Section);
        self.named_roots.extend(held.filter_map(|op| namer.target(op.a)));
    }
}

pub(super) fn modules_by_name<'a>(linked: &Linked<'a>) -> FxHashMap<&'a str, u32> {
    (0..linked.module_count()).map(|module| (linked.module_name(module), module)).collect()
}

pub(super) fn root_of(linked: &Linked, (module, node): Spot) -> Spot {
    let nodes = linked.code(module).nodes;
    let parent = |&node: &u32| Some(nodes.at(node).parent).filter(|&parent| parent < node);
    (module, std::iter::successors(Some(node), parent).last().unwrap_or(node))
}

/// Follows one module's imports by name, so that the work does not grow with its uses.
pub(super) struct Namer<'a, 'm> {
    pub linked: &'a Linked<'a>,
    pub modules: &'m FxHashMap<&'a str, u32>,
    pub module: u32,
}

impl<'a> Namer<'a, '_> {
    /// What an import is to the module's shared instance, which has the module's own number.
    fn binding(&self, import: u32) -> Binding {
        self.linked.binding(self.linked.instance_record(self.module), import)
    }

    pub fn module_named(&self, user: u32, name: &str) -> Option<u32> {
        let origin = self.linked.module_name(user).split_once(':');
        let own = origin.and_then(|(origin, _)| self.modules.get(&*format!("{origin}:{name}")));
        own.or_else(|| self.modules.get(name)).copied()
    }

    fn owner(&self, import: Import) -> Option<u32> {
        let text = self.linked.code(self.module).text;
        let root = match Root::from_byte(import.root) {
            Root::Global | Root::Home => self.module,
            _ => self.module_named(self.module, text.at(import.module))?,
        };
        let mut aliases = text.at(import.path).split('.').filter(|alias| !alias.is_empty());
        aliases.try_fold(root, |user, alias| {
            let code = self.linked.code(user);
            let used = code.symbols.at(code.find_symbol(SymbolKind::Use, alias)?);
            self.module_named(user, code.text.at(used.signature))
        })
    }

    pub fn value(&self, import: u32) -> Option<Named<'a>> {
        let code = self.linked.code(self.module);
        let import = code.imports.at(import);
        let kinds = [SymbolKind::Global, SymbolKind::Var, SymbolKind::Let, SymbolKind::Param];
        let kind = kinds.into_iter().find(|&kind| kind as u8 == import.kind)?;
        Some(value(self.owner(import)?, kind, code.text.at(import.name)))
    }

    pub fn target(&self, target: u32) -> Option<Spot> {
        if target & IMPORTED == 0 {
            return Some((self.module, target));
        }
        let binding = self.binding(target & !IMPORTED);
        if binding.kind() == BindingKind::Node {
            return Some((self.linked.instance_record(binding.a).module, binding.b));
        }
        let own = self.linked.code(self.module);
        let import = own.imports.at(target & !IMPORTED);
        let (module, name) = (self.owner(import)?, own.text.at(import.name));
        let code = self.linked.code(module);
        let node = match name {
            _ if import.kind == Import::STATEMENT => {
                self.linked.module(module)?.find_id(name.as_bytes())?
            }
            "" => code.header().start,
            _ => code.symbols.at(code.find_symbol(SymbolKind::Section, name)?).value,
        };
        Some((module, node))
    }
}
