//! Warnings about what is legal, but likely a slip. None of them needs a search.

#![deny(clippy::wildcard_enum_match_arm, clippy::match_wildcard_for_single_variants)]

mod habits;
mod mentions;
mod menus;
mod pools;
mod speakers;
mod timeouts;
mod untranslatable;
mod values;

use std::borrow::Cow;

use chinwag::view::{At, Declared, Instance, SymbolKind};
use chinwag::{Story, Value};
use chinwag_syntax::{Diagnostic, Place};

use crate::Compiler;
use crate::script::Script;
use mentions::{Mentions, named, spot};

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
        let script_of = |module: Instance| self.linted_script(module, only_mod);
        let mentions = Mentions::of(story, host);
        let mut warnings = speakers::slips(&mentions, script_of);
        let (mut globals, mut dice) = (rustc_hash::FxHashSet::default(), values::Dice::default());
        let mut timeouts = timeouts::Timeouts::default();
        for module in story.linked().shared_copies() {
            let Some(script) = script_of(module) else { continue };
            warnings.extend(menus::split(module, script));
            warnings.extend(habits::foreign(module, script));
            timeouts.look_at(module, script);
            warnings.extend(values::idle_braces(script));
            warnings.extend(declarations(module).filter_map(|it| dice.warning(it, script)));
            // A global that several modules declare is judged once.
            let declarations = declarations(module)
                .filter(|it| it.kind() != SymbolKind::Global || globals.insert(it.name()));
            warnings.extend(declarations.filter_map(|it| needless(it, script, &mentions)));
        }
        warnings.extend(timeouts.warnings());
        warnings.extend(pools::idle(story.linked(), script_of));
        let dead = |&exit: &At| dead_code(exit, script_of(exit.instance())?, &mentions);
        warnings.extend(mentions.exits.iter().filter_map(dead));
        crate::compiler::sort_by_place(&mut warnings);
        warnings
    }

    /// The globals that scripts read, but that neither they nor the game are known to set.
    pub fn never_set(story: &Story, host: &HostUses) -> Vec<String> {
        let mentions = Mentions::of(story, host);
        let unset = mentions.used.difference(&mentions.set).filter(|&&(module, name)| {
            module.is_none() && story.linked().find_global(SymbolKind::Global, name).is_some()
        });
        let mut names = Vec::from_iter(unset.map(|&(_, name)| name.to_owned()));
        names.sort();
        names
    }

    fn linted_script(&self, module: Instance, only_mod: Option<&str>) -> Option<&Script> {
        let name = module.module_name();
        let is_wanted = only_mod.is_none() || only_mod == name.split_once(':').map(|it| it.0);
        self.script(name).filter(|script| is_wanted && script.source.origin.is_none())
    }
}

/// Lints judge scripts as they are written, so their work does not grow with uses.
fn rows(module: Instance<'_>) -> impl Iterator<Item = At<'_>> {
    module.written().map(At::without_overrides)
}

fn declarations(module: Instance<'_>) -> impl Iterator<Item = Declared<'_>> {
    SymbolKind::ALL.iter().flat_map(move |&kind| module.declarations(kind))
}

fn words_of(literal: Value<'_>) -> Option<&str> {
    if let Value::Text(Cow::Borrowed(words)) = literal { Some(words) } else { None }
}

/// Warns of a section or value that nothing uses, or a variable that nothing sets.
fn needless(declared: Declared, script: &Script, mentions: &Mentions) -> Option<Diagnostic> {
    use SymbolKind::*;
    let (kind, name) = (declared.kind(), declared.name());
    let listing = |key| {
        let module = format!("{}.", declared.instance.module_name());
        let owner = if kind == Global { "" } else { &module };
        format!("put `{key} = [\"{owner}{name}\"]` under `[verify]` in chinwag.toml")
    };
    let value = named(declared.instance, kind, name);
    let (message, help) = match kind {
        Section => {
            let section = declared.statement();
            // Data is for the game, which must then know the section.
            if !section.own_data().is_empty()
                || declared.is_start()
                || mentions.named_roots.contains(&spot(section))
            {
                return None;
            }
            let help = match declared.parameters().next() {
                None => format!("if the game starts a talk here, {}", listing("talk")),
                Some(_) => "call it or jump to it, or else delete it".into(),
            };
            (format!("nothing leads to the section `{name}`"), help)
        }
        // Translations read it.
        Global | Let if declared.is_grammar() && !mentions.used.contains(&value) => return None,
        Global | Var | Let if !mentions.used.contains(&value) => {
            (format!("no script uses `{name}`"), "delete it, unless the game needs it".into())
        }
        Global | Var if !mentions.set.contains(&value) => {
            let fixed = "if it is meant to stay as it is, make it a `let`";
            let help = format!("if the game sets it, {}; {fixed}", listing("game-changes"));
            (format!("`{name}` is read, but no script sets it"), help)
        }
        Global | Var | Let | Param | Extern | Query | Command => return None,
        Enum | Character | Phrase | Use | Pool => return None,
    };
    let place = script.source.place(script.sites.get(declared.index as usize)?.name);
    Some(Diagnostic::warning(place, message).with_help(help))
}

/// Warns of the statement after a jump, `end` or `return`, unless there is a way into it.
fn dead_code(exit: At, script: &Script, mentions: &Mentions) -> Option<Diagnostic> {
    if exit.condition().is_some() || exit.own_once().is_some() || exit.is_each() {
        return None;
    }
    let (parent, next) = (exit.written_parent()?, exit.written_next()?);
    if parent.is_pick()
        || next.is_else()
        || next.is_menu() && mentions.offered.contains(&spot(parent))
        || mentions.overridden.contains(&spot(exit))
        || mentions.entered.contains(&spot(next))
    {
        return None;
    }
    let place = |at: At| Place::at_line(&script.source.file, at.line());
    let warning = Diagnostic::warning(place(next), "play never gets here")
        .with_related(place(exit), "it always leaves here")
        .with_help("move or delete it, or give the row that leaves a condition: `[if …]`");
    Some(warning)
}
