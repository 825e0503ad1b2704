//! Finds the speakers that a project would have to declare.

use chinwag::view::{SymbolKind, forms};
use chinwag_syntax::{Source, Str};
use rustc_hash::FxHashSet;

use crate::emit::{Emitter, Meaning};
use crate::infer::infer_types;
use crate::interface::speaker_name;
use crate::plural::PluralRules;
use crate::scope::Scope;
use crate::script::Script;

/// For each script, the speakers that it names outright and no script declares, in order.
/// All are empty if the project declares no character, since then none needs declaring.
pub fn undeclared_speakers(sources: &[Source]) -> Vec<Vec<String>> {
    let parsed: Vec<Script> = sources.iter().cloned().map(Script::parse).collect();
    let scripts: Vec<&Script> = parsed.iter().collect();
    let interfaces = scripts.iter().map(|script| &*script.interface);
    let mut scope = Scope::new(interfaces, &[], PluralRules::english());
    if !scope.has_characters {
        return vec![Vec::new(); sources.len()];
    }
    infer_types(&mut scope, &scripts);
    let of_script = |(index, script): (usize, &&Script)| {
        let (text, mut known) = (&script.source.file.text, FxHashSet::default());
        let names = Emitter::new(&scope, script, index).trace().names.into_values();
        let speakers = names.filter(|(_, meaning)| matches!(meaning, Meaning::Speaker));
        speakers
            .map(|(span, _)| Str { span, quoted: text[span.range()].starts_with('"') })
            .map(|written| speaker_name(written, text).into_owned())
            .filter(|name| scope.global(SymbolKind::Character, &forms::composed(name)).is_none())
            .filter(|name| known.insert(forms::composed(name).into_owned()))
            .collect()
    };
    scripts.iter().enumerate().map(of_script).collect()
}
