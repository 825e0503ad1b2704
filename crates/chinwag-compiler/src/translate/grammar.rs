//! The globals that are marked `[#grammar]`, and the values that depend on them alone.

#![deny(clippy::wildcard_enum_match_arm, clippy::match_wildcard_for_single_variants)]

use chinwag::view::{
    At, Collective, Declaration, Expr, Function, Linked, Source, SymbolKind, Term, Type, forms,
};
use rustc_hash::FxHashSet;

use crate::Compiler;

/// One `[#grammar]` global.
pub(super) struct Global<'c> {
    pub declared: Declaration<'c>,
    /// What it can be, if it is a variant or a bool.
    pub cases: Vec<&'c str>,
    former_cases: Vec<&'c str>,
}

impl Global<'_> {
    pub fn may_be(&self, word: &str) -> bool {
        let mut known = self.cases.iter().chain(&self.former_cases);
        self.cases.is_empty() || known.any(|it| forms::same(it, word))
    }
}

/// What the translations of a game or mod may choose by.
pub(super) struct Grammar<'c> {
    /// By name.
    pub globals: Vec<Global<'c>>,
    story: Option<&'c Linked<'c>>,
    mod_name: Option<&'c str>,
}

impl<'c> Grammar<'c> {
    pub fn of(compiler: &'c Compiler, mod_name: Option<&'c str>) -> Self {
        let all = || compiler.visible_modules(mod_name).flat_map(|(_, it)| it.declarations());
        let mut marked = Vec::from_iter(all().filter(|it| it.is_grammar()));
        marked.sort_by_key(|it| it.name());
        marked.dedup_by_key(|it| it.name());
        let global = |declared: Declaration<'c>| {
            let (mut cases, mut former_cases) = (Vec::new(), Vec::new());
            if let Type::Enum(name) = declared.ty() {
                let is_it = |it: &Declaration| {
                    it.kind() == SymbolKind::Enum && forms::same(it.name(), name)
                };
                for of in all().filter(is_it) {
                    let more = Vec::from_iter(of.variants().filter(|it| !cases.contains(it)));
                    cases.extend(more);
                    former_cases
                        .extend(of.former_names().filter_map(|it| it.split_whitespace().next()));
                }
            } else if declared.ty() == Type::Bool {
                cases = vec!["true", "false"];
            }
            Global { declared, cases, former_cases }
        };
        let story = compiler.linked().map(|it| it.linked());
        Self { globals: marked.into_iter().map(global).collect(), story, mod_name }
    }

    /// By its name, or else by an earlier one.
    pub fn find(&self, name: &str) -> Option<&Global<'c>> {
        let was = |it: &&Global| it.declared.former_names().any(|old| forms::same(old, name));
        self.named(name).or_else(|| self.globals.iter().find(was))
    }

    fn named(&self, name: &str) -> Option<&Global<'c>> {
        self.globals.iter().find(|it| forms::same(it.declared.name(), name))
    }

    /// For each value of a text in order, whether it depends on these globals and on nothing else.
    /// It is empty if there are none.
    pub fn dispensable(&self, module: &str, is_own: bool, node: u32) -> Vec<bool> {
        let Some(story) = self.story.filter(|_| !self.globals.is_empty()) else {
            return Vec::new();
        };
        let name = match self.mod_name.filter(|_| is_own) {
            Some(mod_name) => format!("{mod_name}:{module}"),
            None => module.into(),
        };
        let text = story.find_module(&name).map(|it| story.instance(it).at(node).own_text());
        let values = text.into_iter().flat_map(|it| it.expressions());
        values.map(|value| self.is_all_grammar(story, value)).collect()
    }

    fn is_all_grammar(&self, story: &'c Linked<'c>, value: Expr<'c>) -> bool {
        // With each, whether it is within a `let` or phrase, whose arguments are followed apart.
        let (mut waiting, mut seen) = (vec![(value, false)], FxHashSet::default());
        let mut has_grammar = false;
        while let Some((expr, is_within)) = waiting.pop() {
            if !seen.insert((expr.key(), is_within)) {
                continue;
            }
            waiting.extend(expr.operands().into_iter().map(|it| (it, is_within)));
            let source = match expr.term() {
                Term::Read { source, whose: None, .. } | Term::Apply { function: source, .. } => {
                    source
                }
                Term::Function { function: Function::Random, .. }
                | Term::Collective { function: Collective::Random, .. } => return false,
                Term::Argument { .. } if is_within => continue,
                Term::Constant(_) | Term::Not(_) | Term::And(..) | Term::Or(..) => continue,
                Term::Binary { .. } | Term::Conditional { .. } | Term::Function { .. } => continue,
                Term::Collective { .. } | Term::Fit { .. } | Term::ShownName(_) => continue,
                Term::Datum { .. } => continue,
                Term::Read { .. } | Term::Argument { .. } | Term::Local { .. } | Term::Temp(_) => {
                    return false;
                }
                Term::Npc | Term::Player | Term::Speaker | Term::Ask(_) | Term::Seen(_) => {
                    return false;
                }
                Term::Visits(_) | Term::Available(_) | Term::Offered | Term::Section(_) => {
                    return false;
                }
                Term::Damaged => return false,
            };
            let is_marked = |it: Declaration| it.is_global() && self.named(it.name()).is_some();
            match source {
                Source::Variable(it) if is_marked(*story.declaration_of(it.index)) => {
                    has_grammar = true
                }
                Source::Extern(global) if is_marked(*story.global(global)) => has_grammar = true,
                Source::Let { declared, .. } if is_marked(*declared) => has_grammar = true,
                Source::Let { value, .. } => waiting.push((value, true)),
                Source::Phrase(phrase) if !varies(phrase) => {
                    waiting.extend(phrase.text().expressions().map(|it| (it, true)));
                }
                Source::Variable(_) | Source::Extern(_) | Source::Param(_) => return false,
                Source::Phrase(_) | Source::Unbound => return false,
            }
        }
        has_grammar
    }
}

fn varies(phrase: At) -> bool {
    phrase.text().varieties().next().is_some()
}
