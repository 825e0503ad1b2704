//! Expands the tree of uses into instances, each with its own place in a world's state.

use super::{Issue, IssueKind, Linker};
use crate::format::*;
use crate::view::{MAX_INSTANCES, MAX_LINKED_ITEMS};

/// A `use`: its symbol, and the module that it refers to unless that was reported as wrong.
type Use = (u32, Option<u32>);

/// What a module amounts to with all that it uses.
#[derive(Clone, Copy, Default)]
struct Size {
    instances: usize,
    items: usize,
}

impl Size {
    fn add(&mut self, other: Size) {
        self.instances = self.instances.saturating_add(other.instances);
        self.items = self.items.saturating_add(other.items);
    }

    fn is_too_large(self) -> bool {
        self.instances > MAX_INSTANCES || self.items > MAX_LINKED_ITEMS
    }
}

fn items_in(code: &Code) -> usize {
    code.nodes.len().max(code.symbols.len()).max(code.imports.len())
}

impl Linker<'_> {
    /// Returns false if the story is too large to go on with.
    pub(super) fn expand_uses(&mut self) -> bool {
        let modules = 0..self.units.len() as u32;
        let mut uses: Vec<Vec<Use>> =
            modules.clone().map(|module| self.resolve_uses(module)).collect();
        let sizes = self.measure(&mut uses);
        let mut total = Size::default();
        for module in self.load_order() {
            total.add(sizes[module as usize]);
            if total.is_too_large() {
                let line = self
                    .code(module)
                    .symbols
                    .at(self.code(module).symbols_of(SymbolKind::Use).start)
                    .line;
                self.report_too_large(module, line.max(1));
                return false;
            }
        }
        for module in modules {
            let role = if self.has_shared_copy(module) { Role::Shared } else { Role::Dormant };
            self.add_instance(Instance::new(role, module, NONE, NONE));
        }
        let mut user = 0;
        while let Some(&instance) = self.out.instances.get(user) {
            if instance.role() != Role::Dormant {
                self.out.instances[user].first_use = self.out.instances.len() as u32;
                for &(symbol, used) in &uses[instance.module as usize] {
                    let role = if used.is_some() { Role::Used } else { Role::Dormant };
                    self.add_instance(Instance::new(
                        role,
                        used.unwrap_or(instance.module),
                        user as u32,
                        symbol,
                    ));
                }
            }
            user += 1;
        }
        true
    }

    /// A sketch has its own module even if that needs params, and of the others only what patches.
    fn has_shared_copy(&self, module: u32) -> bool {
        let code = self.code(module);
        let is_wanted =
            self.sketched.is_none() || code.list(code.header().patches).next().is_some();
        self.sketched == Some(module) || is_wanted && !code.needs_params()
    }

    pub(super) fn is_full(&self) -> bool {
        Size { instances: self.out.instances.len(), items: self.linked_items }.is_too_large()
    }

    pub(super) fn report_too_large(&mut self, module: u32, line: u32) {
        let message = format!(
            "with `{}` and all that it uses, the story has more than {MAX_INSTANCES} uses or \
             {MAX_LINKED_ITEMS} statements; jump to a module by its own name to share one copy of it",
            self.name(module)
        );
        self.report(Issue::error(IssueKind::TooLarge, self.line_in(module, line), message));
    }

    pub(super) fn add_instance(&mut self, mut instance: Instance) -> u32 {
        let (index, code) = (self.out.instances.len() as u32, self.code(instance.module));
        let totals = &mut self.out.totals[0];
        instance.first_mark_word = totals.mark_words;
        instance.first_section = totals.sections;
        totals.mark_words += instance.mark_words(code);
        totals.sections += instance.sections(code);
        if instance.role() == Role::Layer {
            let home = self.instance(instance.module);
            (instance.first_variable, instance.first_use) = (home.first_variable, home.first_use);
        } else if instance.role() != Role::Dormant {
            instance.first_variable = self.out.variables.len() as u32;
            let variables = code.symbols_of(SymbolKind::Var);
            self.out.variables.extend(variables.map(|symbol| Declared { instance: index, symbol }));
        }
        self.linked_items += if instance.role() == Role::Dormant { 0 } else { items_in(code) };
        self.out.instances.push(instance);
        index
    }

    /// The instance that an alias names.
    pub(super) fn used(&self, user: u32, alias: &str) -> Option<u32> {
        let instance = self.instance(user);
        if instance.role() == Role::Dormant {
            return Some(user);
        }
        let code = self.code(instance.module);
        let symbol = code.find_symbol(SymbolKind::Use, alias)?;
        Some(instance.first_use + symbol - code.symbols_of(SymbolKind::Use).start)
    }

    fn resolve_uses(&mut self, user: u32) -> Vec<Use> {
        let code = self.code(user);
        let resolve = |symbol| {
            let declared = code.symbols.at(symbol);
            let name = code.text.at(declared.signature);
            let used =
                self.find_module(user, name).filter(|&used| self.starts_as(user, name, used));
            let checked = used
                .ok_or_else(|| self.not_found(user, &format!("the module `{name}`")))
                .and_then(|used| self.check_arguments(user, symbol, used));
            if let Err(message) = &checked {
                let location = self.line_in(user, declared.line);
                self.report(Issue::error(IssueKind::Unresolved, location, message.clone()));
            }
            (symbol, used.filter(|_| checked.is_ok() || self.sketched.is_some()))
        };
        code.symbols_of(SymbolKind::Use).map(resolve).collect()
    }

    fn check_arguments(&self, user: u32, symbol: u32, used: u32) -> Result<(), String> {
        let (passed, code) = (|| self.code(user).use_arguments(symbol), self.code(used));
        let (user, used) = (self.name(user), self.name(used));
        for (name, ty, _) in passed() {
            let param = code.find_symbol(SymbolKind::Param, name);
            let param = param.ok_or_else(|| {
                format!("`{user}` passes `{name}`, which is no param of `{used}`")
            })?;
            let wanted = code.text.at(code.symbols.at(param).signature);
            if ty != wanted {
                return Err(format!(
                    "`{user}` passes `{name}` as {ty}, and `{used}` takes {wanted}"
                ));
            }
        }
        let required = code
            .symbols_of(SymbolKind::Param)
            .filter(|&param| code.symbols.at(param).value == NONE);
        match required
            .map(|param| code.symbol_name(param))
            .find(|&name| passed().all(|given| !forms::same(given.0, name)))
        {
            Some(name) => {
                Err(format!("`{used}` needs the param `{name}`, which `{user}` does not pass"))
            }
            None => Ok(()),
        }
    }

    /// Sizes every module without expanding it, and cuts each cycle.
    fn measure(&mut self, uses: &mut [Vec<Use>]) -> Vec<Size> {
        let mut sizes: Vec<Option<Size>> = vec![None; uses.len()];
        let mut is_open = vec![false; uses.len()];
        // A sketch starts at its own module, so that a circle is cut as far from that as can be.
        for root in self.sketched.map(|it| it as usize).into_iter().chain(0..uses.len()) {
            let mut path = vec![(root, 0)];
            while let Some((module, next)) = path.pop() {
                let Some(&(symbol, used)) =
                    uses[module].get(next).filter(|_| sizes[module].is_none())
                else {
                    let mut size = Size { instances: 1, items: items_in(self.code(module as u32)) };
                    let used_sizes =
                        uses[module].iter().filter_map(|&(_, used)| sizes[used? as usize]);
                    if sizes[module].is_none() {
                        used_sizes.for_each(|used| size.add(used));
                        sizes[module] = Some(size);
                    }
                    is_open[module] = false;
                    continue;
                };
                is_open[module] = true;
                path.push((module, next + 1));
                match used.map(|used| used as usize) {
                    Some(used) if is_open[used] => {
                        uses[module][next].1 = None;
                        let cycle = path.iter().map(|step| step.0).skip_while(|&step| step != used);
                        self.report_cycle(
                            module as u32,
                            symbol,
                            &cycle.chain([used]).collect::<Vec<_>>(),
                        );
                    }
                    Some(used) => path.push((used, 0)),
                    None => {}
                }
            }
        }
        sizes.into_iter().flatten().collect()
    }

    fn report_cycle(&mut self, user: u32, symbol: u32, cycle: &[usize]) {
        let names: Vec<_> =
            cycle.iter().map(|&module| format!("`{}`", self.name(module as u32))).collect();
        let message = format!("these modules use each other in a circle: {}", names.join(" uses "));
        let location = self.line_in(user, self.code(user).symbols.at(symbol).line);
        self.report(Issue::error(IssueKind::Cycle, location, message));
    }
}
