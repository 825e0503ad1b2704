//! Warnings about what is legal, but likely a slip. None of them needs a search.

mod mentions;
mod speakers;
mod untranslatable;

use chinwag::Story;
use chinwag::format::{Code, NONE, Node, NodeKind, Pos, SymbolKind};
use chinwag::view::Linked;
use chinwag_syntax::{Diagnostic, Place};

use crate::Compiler;
use crate::script::Script;
use mentions::Mentions;

/// What the game does to a story, as far as the project says.
#[derive(Clone, Debug, Default)]
pub struct HostUses {
    /// The places at which it starts talks.
    pub starts: Vec<String>,
    /// The variables that it sets.
    pub changes: Vec<String>,
}

impl Compiler {
    /// The warnings for the story that it last built. They cover the scripts of one mod if that is
    /// named, and never compiled or imported code.
    pub fn lints(&self, story: &Story, host: &HostUses, only_mod: Option<&str>) -> Vec<Diagnostic> {
        let linked = story.linked();
        let script_of = |module| self.linted_script(linked, module, only_mod);
        let mentions = Mentions::of(story, host);
        let mut warnings = speakers::slips(linked, script_of);
        let mut globals = rustc_hash::FxHashSet::default();
        for module in 0..linked.module_count() {
            if let Some(script) = script_of(module) {
                let linter = Linter { linked, module, script, mentions: &mentions };
                let code = linked.code(module);
                // A global that several modules declare is judged once.
                let symbols = (0..code.symbols.len() as u32).filter(|&symbol| {
                    code.symbols.at(symbol).kind() != SymbolKind::Global
                        || globals.insert(code.symbol_name(symbol))
                });
                warnings.extend(symbols.filter_map(|symbol| linter.declaration(symbol)));
                warnings.extend(linter.dead_code());
            }
        }
        warnings.sort_by(|a, b| crate::compiler::sort_key(a).cmp(&crate::compiler::sort_key(b)));
        warnings
    }

    /// The globals that scripts read, but that neither they nor the game are known to set.
    pub fn never_set(story: &Story, host: &HostUses) -> Vec<String> {
        let mentions = Mentions::of(story, host);
        let unset = mentions.used.difference(&mentions.set).filter(|&&(module, name)| {
            module == NONE && story.linked().find_global(SymbolKind::Global, name).is_some()
        });
        let mut names = Vec::from_iter(unset.map(|&(_, name)| name.to_owned()));
        names.sort();
        names
    }

    fn linted_script(
        &self,
        linked: &Linked,
        module: u32,
        only_mod: Option<&str>,
    ) -> Option<&Script> {
        let name = linked.module_name(module);
        let is_wanted = only_mod.is_none() || only_mod == name.split_once(':').map(|it| it.0);
        self.script(name).filter(|script| is_wanted && script.source.origin.is_none())
    }
}

fn place_of(linked: &Linked, script: &Script, module: u32, node: u32) -> Place {
    // A module's shared instance has the module's own number.
    Place::at_line(&script.source.file, linked.location(Pos { instance: module, node }).line)
}

struct Linter<'a> {
    linked: &'a Linked<'a>,
    module: u32,
    script: &'a Script,
    mentions: &'a Mentions<'a>,
}

impl Linter<'_> {
    fn code(&self) -> &Code<'_> {
        self.linked.code(self.module)
    }

    fn declaration(&self, index: u32) -> Option<Diagnostic> {
        let (code, mentions) = (self.code(), self.mentions);
        let (symbol, name) = (code.symbols.at(index), code.symbol_name(index));
        let full_name = || match symbol.kind() {
            SymbolKind::Global => name.to_owned(),
            _ => format!("{}.{name}", self.linked.module_name(self.module)),
        };
        let listing =
            |key| format!("put `{key} = [\"{}\"]` under `[verify]` in chinwag.toml", full_name());
        let value = mentions::value(self.module, symbol.kind(), name);
        let (message, help) = match symbol.kind() {
            SymbolKind::Section => {
                // Data is for the game, which must then know the section.
                let has_data = code.details.at(code.nodes.at(symbol.value).detail).data.len > 0;
                if has_data
                    || symbol.value == code.header().start
                    || mentions.named_roots.contains(&(self.module, symbol.value))
                {
                    return None;
                }
                let help = match symbol.parameters.len {
                    0 => format!("if the game starts a talk here, {}", listing("talk")),
                    _ => "call it or jump to it, or else delete it".into(),
                };
                (format!("nothing leads to the section `{name}`"), help)
            }
            SymbolKind::Global | SymbolKind::Var | SymbolKind::Let
                if !mentions.used.contains(&value) =>
            {
                (format!("no script uses `{name}`"), "delete it, unless the game needs it".into())
            }
            SymbolKind::Global | SymbolKind::Var if !mentions.set.contains(&value) => {
                let fixed = "if it is meant to stay as it is, make it a `let`";
                let help = format!("if the game sets it, {}; {fixed}", listing("game-changes"));
                (format!("`{name}` is read, but no script sets it"), help)
            }
            _ => return None,
        };
        let place = self.script.source.place(self.script.sites.get(index as usize)?.name);
        Some(Diagnostic::warning(place, message).with_help(help))
    }

    /// The first statement after each jump, `end` or `return`, unless there is a way into it.
    fn dead_code(&self) -> Vec<Diagnostic> {
        let (code, mentions, module) = (self.code(), self.mentions, self.module);
        let warning = |(index, exit): (u32, &Node)| {
            let leaves = exit.kind().leaves() && !exit.has(Node::GUARDED | Node::LAST);
            if !leaves || exit.parent == NONE || mentions.overridden.contains(&(module, index)) {
                return None;
            }
            let (parent, next) = (code.nodes.at(exit.parent), code.nodes.at(exit.end));
            let is_offered =
                next.kind() == NodeKind::Menu && mentions.offered.contains(&(module, exit.parent));
            if parent.kind() == NodeKind::Pick
                || next.kind() == NodeKind::Else
                || is_offered
                || mentions.lands_in(module, exit.end..next.end)
            {
                return None;
            }
            let place = |node| place_of(self.linked, self.script, module, node);
            let warning = Diagnostic::warning(place(exit.end), "play never gets here")
                .with_related(place(index), "it always leaves here")
                .with_help("move or delete it, or give the row that leaves a condition: `[if …]`");
            Some(warning)
        };
        (0..).zip(code.nodes.iter()).filter_map(warning).collect()
    }
}
