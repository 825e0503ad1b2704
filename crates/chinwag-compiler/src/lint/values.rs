//! Values that are not worked out when a writer may think.

use chinwag::view::{Collective, Declared, Expr, Function, Source, SymbolKind, Term};
use chinwag_syntax::{AttributeKind, Constant, Diagnostic, has_values};
use rustc_hash::FxHashMap;

use crate::script::Script;

/// Finds the `let`s that roll dice, which each read rolls again.
#[derive(Default)]
pub(super) struct Dice {
    /// Whether each function rolls, by its definition.
    functions: FxHashMap<(u32, u32), bool>,
}

impl Dice {
    pub fn warning(&mut self, declared: Declared, script: &Script) -> Option<Diagnostic> {
        let is_plain_let = declared.kind() == SymbolKind::Let && !declared.is_function();
        declared.value().filter(|&value| is_plain_let && self.rolls(value))?;
        let (name, site) = (declared.name(), script.sites.get(declared.index as usize)?);
        let message =
            format!("`{name}` rolls dice, and rolls them again each time that it is read");
        let help = format!(
            "to roll once, write `temp {name} = …`; to roll each time, make it a function: `let {name}() = …`"
        );
        Some(Diagnostic::warning(script.source.place(site.name), message).with_help(help))
    }

    fn rolls(&mut self, value: Expr) -> bool {
        let (mut pending, mut met) = (vec![value], Vec::new());
        while let Some(part) = pending.pop() {
            let term = part.term();
            let mut rolls = matches!(
                term,
                Term::Function { function: Function::Random, .. }
                    | Term::Collective { function: Collective::Random, .. }
            );
            if let Term::Apply { function: Source::Let { value, .. }, .. } = term {
                rolls = *self.functions.entry(value.key()).or_insert_with(|| {
                    pending.push(value);
                    met.push(value.key());
                    false
                });
            }
            if rolls {
                // Which of these rolls is not known yet.
                met.iter().for_each(|key| _ = self.functions.remove(key));
                return true;
            }
            pending.extend(part.operands());
        }
        false
    }
}

/// Braces in the data of a section, character or module, which the game reads with no talk.
pub(super) fn idle_braces(script: &Script) -> impl Iterator<Item = Diagnostic> {
    let (tree, text) = (&script.tree, &script.source.file.text);
    let lists = tree.rows.iter().map(|row| row.attributes).chain([tree.module_attributes]);
    lists.flat_map(|list| &tree[list]).filter_map(move |attribute| {
        let AttributeKind::Data(pair) = attribute.kind else { return None };
        let Constant::Text(value) = pair.value else { return None };
        (pair.parts.is_empty() && has_values(&text[value.span.range()])).then(|| {
            let help = "only the data of a line, choice or menu is worked out; put it in quotes if it is meant as text";
            Diagnostic::warning(script.source.place(value.span), "the game gets these braces as they are").with_help(help)
        })
    })
}
