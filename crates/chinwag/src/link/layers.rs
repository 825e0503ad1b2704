//! The order in which overrides apply: from the inside out, and patches beneath all users.

use rustc_hash::FxHashMap;

use super::bindings::Unbound;
use super::moved::{Reach, Reference};
use super::{GAME, Issue, IssueKind, Linker};
use crate::format::*;
use crate::order;

/// Patches of patches go no deeper.
const MAX_PATCH_DEPTH: usize = 16;

#[derive(Clone, Copy)]
struct Patch {
    module: u32,
    node: u32,
}

type Patches = FxHashMap<u32, Vec<Patch>>;

impl<'a> Linker<'a> {
    pub(super) fn apply_layers(&mut self) {
        let patches = self.collect_patches();
        // A use always comes after its user, so backwards is from the inside out.
        for user in (0..self.out.instances.len() as u32).rev() {
            let instance = self.instance(user);
            if instance.role() == Role::Dormant {
                continue;
            }
            let code = self.code(instance.module);
            for (used, symbol) in (instance.first_use..).zip(code.symbols_of(SymbolKind::Use)) {
                self.edits.tails.clear();
                let symbol = code.symbols.at(symbol);
                let block = Pos { instance: user, node: symbol.value };
                self.apply_block(block, code.text.at(symbol.signature), used);
            }
            self.edits.tails.clear();
            self.apply_patches(&patches, user, &mut vec![]);
        }
        order::sort_unstable(&mut self.out.layers, Ord::cmp);
        self.report_buried();
        self.hand_on_guards();
        self.settle_menus();
        // A jump to what a skipped override holds finds nothing there or after it, and returns.
        for by in std::mem::take(&mut self.edits.skipped) {
            let skipped = self.edit(by);
            (skipped.removed_by, skipped.next) = (by, Pos::NONE);
        }
    }

    /// Every patch, under the module that it changes, in load order.
    fn collect_patches(&mut self) -> Patches {
        let mut patches = Patches::default();
        let mut strays = Vec::new();
        let mut fitting_origins = vec![];
        for module in self.load_order() {
            let code = self.code(module);
            for node in code.list(code.header().patches).filter(|_| !code.needs_params()) {
                let name = code.constant_text(code.nodes.at(node).a);
                let Some(patched) = self.find_module(module, name) else {
                    strays.push((Pos { instance: module, node }, name));
                    continue;
                };
                patches.entry(patched).or_default().push(Patch { module, node });
                fitting_origins.push(self.origin(module));
            }
        }
        for (patch, name) in strays {
            let origin = self.origin(patch.instance);
            let (kind, location) = (IssueKind::MissingModule(name.into()), self.location(patch));
            // A mod with no patch that fits has not merely fallen behind.
            self.report(if origin == GAME || fitting_origins.binary_search(&origin).is_err() {
                Issue::error(
                    kind,
                    location,
                    self.not_found(patch.instance, &format!("the module `{name}`")),
                )
            } else {
                let message = format!("this patch is skipped: the game has no module `{name}`");
                Issue::warning(kind, location, message)
            });
        }
        patches
    }

    /// `beneath` are the modules whose layers lead here, which two that patch each other would repeat.
    fn apply_patches(&mut self, patches: &Patches, patched: u32, beneath: &mut Vec<u32>) {
        let Some(own) = patches.get(&{ self.instance(patched).module }) else { return };
        for blocks in own.chunk_by(|a, b| a.module == b.module) {
            let (module, last) = (blocks[0].module, blocks[blocks.len() - 1]);
            if beneath.contains(&module) {
                continue;
            } else if self.is_full() || beneath.len() > MAX_PATCH_DEPTH {
                let line = self.location(Pos { instance: module, node: last.node }).line;
                return self.report_too_large(module, line);
            }
            let instance = self.add_instance(Instance::new(Role::Layer, module, patched, NONE));
            self.out.layers.push(Layer { patched, module, instance });
            for patch in blocks {
                let code = self.code(module);
                let name = code.constant_text(code.nodes.at(patch.node).a);
                self.apply_block(Pos { instance, node: patch.node }, name, patched);
            }
            beneath.push(module);
            self.apply_patches(patches, instance, beneath);
            beneath.pop();
        }
    }

    /// Applies the overrides under a `use` or `patch` of a module to the instance that it stands for.
    fn apply_block(&mut self, block: Pos, module: &'a str, subject: u32) {
        if !block.is_some() {
            return;
        }
        for by in self.children(block) {
            let mut found = self.find_overridden(by, subject);
            if self.may_have_moved(self.module_of(by), &found) {
                found = self.follow_overridden(by, module, subject).unwrap_or(found);
            }
            match found {
                Ok(target) => self.apply(by, target),
                Err(Unbound::Quietly) => self.edits.skipped.push(by),
                Err(Unbound::Because(kind, message)) => {
                    let owner = self.instance(subject).module;
                    self.report_skipped(by, self.origin(owner), kind, message, None);
                }
            }
        }
    }

    fn follow_overridden(
        &mut self,
        by: Pos,
        module: &'a str,
        subject: u32,
    ) -> Option<Result<Pos, Unbound>> {
        let (user, code) = (self.module_of(by), self.code_at(by));
        let reference = Reference::of_override(module, code, by.node);
        let names_its_use = |it: &Import| {
            Root::from_byte(it.root) == Root::Patched && code.text.at(it.module) == module
        };
        let reach = match code.nodes.at(self.node(by).parent).kind() {
            NodeKind::Patch
                if reference.path.is_empty() && !code.imports.iter().any(names_its_use) =>
            {
                Reach::Shared
            }
            NodeKind::Patch => Reach::Own,
            _ => Reach::Below,
        };
        Some(self.follow_reference(user, reference, subject, reach)?.and_then(
            |(instance, index)| {
                let home = self.code(self.instance(instance).module);
                let is_statement = reference.kind == Import::STATEMENT;
                let target = Pos {
                    instance,
                    node: if is_statement { index } else { home.symbols.at(index).value },
                };
                // Several uses of the old module may lead to one of the new.
                let is_first = self.moves.applied.insert((user, by.node, target));
                if is_first { Ok(target) } else { Err(Unbound::Quietly) }
            },
        ))
    }

    fn find_overridden(&self, by: Pos, subject: u32) -> Result<Pos, Unbound> {
        let code = self.code_at(by);
        let import = code.imports.at(code.details.at(self.node(by).detail).operand);
        let (path, name) = (code.text.at(import.path), code.text.at(import.name));
        let owner = self.descend(subject, path)?;
        let target = self.find_target(owner, import.kind, name).or_else(|missing| {
            // Like a jump, `before gossip` means the section at which that use starts.
            let used = self
                .used(owner, name)
                .filter(|_| import.kind != Import::STATEMENT)
                .ok_or(missing)?;
            self.find_target(self.descend(used, "")?, import.kind, "")
        })?;
        // What a patch adds plays in its layers, and all else of its module plays outside them.
        let root = self.written_root(target);
        let instance = self.instance(subject);
        let belongs = match instance.role() {
            Role::Layer => {
                let patched = self.code_at(root).constant_text(self.node(root).a);
                let parent = self.instance(instance.parent).module;
                target.instance == subject
                    && self.node(root).kind() == NodeKind::Patch
                    && self.find_module(instance.module, patched) == Some(parent)
            }
            _ => self.node(root).kind() != NodeKind::Patch,
        };
        match self.code_at(by).nodes.at(self.node(by).parent).kind() {
            _ if belongs => Ok(target),
            NodeKind::Patch => Err(Unbound::Quietly),
            _ => {
                let cause = "is part of a patch, so only a `patch` of that module can change it";
                Err(Unbound::Because(
                    IssueKind::Skipped,
                    format!("{} {cause}", self.describe(target)),
                ))
            }
        }
    }

    /// The section or declaration that a statement is written in, wherever it plays.
    pub(super) fn written_root(&self, pos: Pos) -> Pos {
        pos.at(self.code_at(pos).written_root(pos.node))
    }

    /// An override that does not fit is an error within the game. If a mod is at either end, it
    /// is skipped.
    pub(super) fn report_skipped(
        &mut self,
        by: Pos,
        other_origin: usize,
        kind: IssueKind,
        cause: String,
        other: Option<Pos>,
    ) {
        self.edits.skipped.push(by);
        let location = self.location(by);
        let issue = if self.origin(self.module_of(by)) == GAME && other_origin == GAME {
            Issue::error(kind, location, cause)
        } else {
            Issue::warning(kind, location, format!("this override is skipped: {cause}"))
        };
        self.report(Issue { other: other.map(|other| self.location(other)), ..issue });
    }
}
