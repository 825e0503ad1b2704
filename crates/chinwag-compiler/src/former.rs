//! Reports each `[was]` that cannot work. Its form is for the parser to check.

use std::collections::hash_map::Entry;

use chinwag::view::{SymbolKind, forms};
use chinwag_syntax::{Attribute, AttributeKind, Diagnostic, List, Place, Span};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::scope::Scope;
use crate::script::Script;

/// Something that has a name, or had one.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Name {
    sort: Sort,
    /// Its module, or for a variant its enum. What is visible everywhere has neither.
    home: String,
    name: String,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Sort {
    Module,
    Statement,
    Variant,
    Declared(SymbolKind),
}

impl Name {
    fn new(sort: Sort, home: &str, name: &str) -> Self {
        Self { sort, home: forms::composed(home).into(), name: forms::composed(name).into() }
    }

    fn described(&self) -> String {
        let Self { sort, home, name } = self;
        let (noun, sign) = match sort {
            Sort::Module => ("module", ""),
            Sort::Statement => ("statement", "@"),
            Sort::Variant => ("variant", ""),
            Sort::Declared(kind) => (kind.word(), ""),
        };
        let of = if home.is_empty() { String::new() } else { format!(" of `{home}`") };
        format!("the {noun} `{sign}{name}`{of}")
    }
}

struct Checker<'s, 'a> {
    scope: &'s Scope<'a>,
    scripts: &'s [&'s Script],
    /// Who first claimed each earlier name, and where.
    claims: FxHashMap<Name, (Name, Place)>,
    /// The written ids of the scripts that were asked about.
    ids: FxHashMap<usize, FxHashSet<String>>,
    errors: Vec<Diagnostic>,
}

/// `scripts` are the scope's own modules.
pub(crate) fn check(scope: &Scope, scripts: &[&Script]) -> Vec<Diagnostic> {
    let (claims, ids, errors) = Default::default();
    let mut checker = Checker { scope, scripts, claims, ids, errors };
    // The rest go by what the modules were called.
    for (module, script) in scripts.iter().enumerate() {
        for (old, span) in former_names(script, script.tree.module_attributes) {
            let own = Name::new(Sort::Module, "", &script.source.module);
            checker.claim(module, span, &own, Name::new(Sort::Module, "", &old));
        }
    }
    (0..scripts.len()).for_each(|module| checker.check_rows(module));
    checker.errors
}

fn former_names(
    script: &Script,
    attributes: List<Attribute>,
) -> impl Iterator<Item = (String, Span)> {
    script.tree[attributes].iter().filter_map(|attribute| {
        let AttributeKind::Was(old) = attribute.kind else { return None };
        Some((forms::composed(&old.value(&script.source.file.text)).into_owned(), attribute.span))
    })
}

impl Checker<'_, '_> {
    fn check_rows(&mut self, module: usize) {
        let script = self.scripts[module];
        let (rows, home) = (&script.tree.rows, &*script.source.module);
        for (decl, site) in script.interface.decls.iter().zip(&script.sites) {
            let Some(attributes) = site.row.map(|row| rows[row].attributes) else { continue };
            for (old, span) in former_names(script, attributes) {
                let (sort, home) =
                    (Sort::Declared(decl.kind), if decl.kind.is_global() { "" } else { home });
                let own = Name::new(sort, home, &decl.name);
                if decl.kind == SymbolKind::Enum {
                    let mut words = old.split_whitespace();
                    let [old, new] = [0, 1].map(|skipped| words.nth(skipped).unwrap_or_default());
                    let [old, new] = [old, new].map(|it| Name::new(Sort::Variant, &decl.name, it));
                    if self.exists(module, &new) {
                        self.claim(module, span, &new, old);
                    } else if !new.name.is_empty() {
                        let message = format!("`{}` has no variant `{}`", decl.name, new.name);
                        self.fail(
                            module,
                            span,
                            message,
                            "after `as`, write the name that it has now",
                        );
                    }
                    continue;
                }
                let moved = old.rsplit_once('.').filter(|_| decl.kind != SymbolKind::Character);
                if moved.is_none() || decl.kind == SymbolKind::Global {
                    // A global's own name may hold dots.
                    let errors = self.errors.len();
                    self.claim(module, span, &own, Name::new(sort, home, &old));
                    if self.errors.len() > errors {
                        continue;
                    }
                }
                let Some((from, name)) = moved else {
                    if decl.kind == SymbolKind::Phrase && decl.is_global() && old != *decl.name {
                        self.claim(module, span, &own, Name::new(sort, "", &old));
                    }
                    continue;
                };
                if decl.kind == SymbolKind::Phrase {
                    let from = self.present_name(from);
                    if self.is_free_of_uses(module, span, &from) {
                        self.claim(module, span, &own, Name::new(sort, &from, name));
                    }
                    continue;
                }
                let is_section = decl.kind == SymbolKind::Section;
                let [kind, other] = if is_section {
                    [SymbolKind::Section, SymbolKind::Var]
                } else {
                    [SymbolKind::Var, SymbolKind::Section]
                };
                let from = self.present_name(from);
                let rival = Name::new(Sort::Declared(other), &from, name);
                // A section and a variable may well have shared a name.
                let was_own =
                    name == decl.name || former_names(script, attributes).any(|it| it.0 == name);
                if !was_own && self.exists(module, &rival) {
                    let message = format!(
                        "`{old}` is {}, and this is a {}",
                        rival.described(),
                        decl.kind.word()
                    );
                    let help = format!(
                        "if a {} had that name too, add `[was {name}]` as well",
                        kind.word()
                    );
                    self.fail(module, span, message, help);
                } else if self.is_free_of_uses(module, span, &from) {
                    self.claim(module, span, &own, Name::new(Sort::Declared(kind), &from, name));
                }
            }
        }
        for &row in &script.rows_with_former_ids {
            let id = rows[row].id(&script.source.file.text);
            let own = Name::new(Sort::Statement, home, id.as_deref().unwrap_or_default());
            for (old, span) in former_names(script, rows[row].attributes) {
                let Some((from, id)) = old.split_once('@') else { continue };
                let from = self.present_name(if from.is_empty() { home } else { from });
                if self.is_free_of_uses(module, span, &from) {
                    self.claim(module, span, &own, Name::new(Sort::Statement, &from, id));
                }
            }
        }
    }

    fn present_name(&self, module: &str) -> String {
        let renamed = self.claims.get(&Name::new(Sort::Module, "", module));
        renamed.map_or(module, |(heir, _)| &heir.name).to_owned()
    }

    /// Reports a path that goes through a use where a module is wanted.
    fn is_free_of_uses(&mut self, user: usize, span: Span, path: &str) -> bool {
        let scope = self.scope;
        let mut splits = path.match_indices('.').map(|(dot, _)| path.split_at(dot));
        let used = splits.find_map(|(module, uses)| scope.used(scope.module(user, module)?, uses));
        let Some(used) = used.filter(|_| scope.module(user, path).is_none()) else { return true };
        let help = format!("write `{}` in its place", scope.interfaces[used].module);
        self.fail(user, span, format!("`{path}` is a use, and `[was]` names a module"), help);
        false
    }

    fn claim(&mut self, module: usize, span: Span, own: &Name, old: Name) {
        if old == *own {
            return;
        }
        if self.exists(module, &old) {
            let message = format!("{} still exists, so this `[was]` cannot work", old.described());
            return self.fail(
                module,
                span,
                message,
                "remove the `[was]`, or give the other another name",
            );
        }
        let place = self.scripts[module].source.place(span);
        match self.claims.entry(old) {
            Entry::Vacant(entry) => _ = entry.insert((own.clone(), place)),
            Entry::Occupied(first) if first.get().0 == *own => {}
            Entry::Occupied(first) => {
                let (rival, there) = first.get();
                let message = format!(
                    "{} already says that it was {}",
                    rival.described(),
                    first.key().described()
                );
                let error = Diagnostic::error(place, message)
                    .with_help("only one can take its place; remove the other `[was]`");
                self.errors.push(error.with_related(there.clone(), "it says so here"));
            }
        }
    }

    fn exists(&mut self, user: usize, Name { sort, home, name }: &Name) -> bool {
        let scope = self.scope;
        match *sort {
            Sort::Module => scope.module(user, name).is_some_and(|it| it < self.scripts.len()),
            Sort::Variant => scope.enums_with(name).contains(&&**home),
            Sort::Declared(kind) if home.is_empty() => {
                scope.global(kind, name).is_some_and(|it| scope.decl(it).kind == kind)
            }
            Sort::Declared(kind) => scope
                .module(user, home)
                .is_some_and(|it| scope.interfaces[it].find(kind, name).is_some()),
            Sort::Statement => {
                let module = scope.module(user, home).filter(|&it| it < self.scripts.len());
                let Some(module) = module else { return false };
                let script = self.scripts[module];
                let ids = self.ids.entry(module).or_insert_with(|| {
                    let written = script.tree.rows.iter().filter(|row| row.has_explicit_id());
                    let ids = written.filter_map(|row| row.id(&script.source.file.text));
                    ids.map(|id| forms::composed(&id).into_owned()).collect()
                });
                ids.contains(name)
            }
        }
    }

    fn fail(&mut self, module: usize, span: Span, message: String, help: impl Into<String>) {
        self.errors.push(
            Diagnostic::error(self.scripts[module].source.place(span), message).with_help(help),
        );
    }
}
