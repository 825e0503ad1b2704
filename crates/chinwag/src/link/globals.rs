//! Merges the declarations that are visible everywhere.

use std::borrow::Cow;
use std::collections::hash_map::Entry;

use rustc_hash::{FxHashMap, FxHashSet};

use super::{GAME, Issue, IssueKind, Linker};
use crate::format::*;
use crate::order;
use crate::value::{MAX_ITEMS, Value};
use crate::view::Data;

type Name<'a> = (SymbolKind, Cow<'a, str>);

fn key(kind: SymbolKind, name: &str) -> Name<'_> {
    (kind.global_namespace(), forms::composed(name))
}

#[derive(Default)]
pub(super) struct Globals<'a> {
    index: FxHashMap<Name<'a>, u32>,
    /// Reported once here, and not again by each importer.
    disputed: FxHashSet<Name<'a>>,
}

impl<'a> Globals<'a> {
    pub fn find(&self, kind: SymbolKind, name: &'a str) -> Option<u32> {
        self.index.get(&key(kind, name)).copied()
    }

    pub fn is_disputed(&self, kind: SymbolKind, name: &'a str) -> bool {
        self.disputed.contains(&key(kind, name))
    }
}

impl<'a> Linker<'a> {
    pub(super) fn merge_globals(&mut self) {
        let mut first: FxHashMap<Name, Declared> = FxHashMap::default();
        let mut merged = Vec::new();
        for module in self.load_order() {
            let code = self.code(module);
            let all = 0..code.symbols_of(SymbolKind::Phrase).end;
            let all = all.chain(code.symbols_of(SymbolKind::Pool));
            for symbol in all.filter(|&it| code.symbols.at(it).is_global()) {
                let (kind, name) = (code.symbols.at(symbol).kind(), code.symbol_name(symbol));
                // A module's shared instance has the module's own number.
                let declared = Declared { instance: module, symbol };
                match first.entry(key(kind, name)) {
                    Entry::Occupied(earlier) => self.check_agreement(*earlier.get(), declared),
                    Entry::Vacant(entry) => merged.push((kind, name, *entry.insert(declared))),
                }
            }
        }
        order::sort_unstable(&mut merged, Ord::cmp);
        for (global, (kind, name, declared)) in (0..).zip(merged) {
            self.globals.index.insert(key(kind, name), global);
            self.out.globals.push(declared);
            if kind == SymbolKind::Global {
                self.out.variables.push(declared);
            }
        }
    }

    fn check_agreement(&mut self, earlier: Declared, later: Declared) {
        let read = |declared: Declared| {
            let code = self.code(declared.instance);
            (code, code.symbols.at(declared.symbol))
        };
        let ((old_code, old), (new_code, new)) = (read(earlier), read(later));
        let is_character = new.kind() == SymbolKind::Character;
        // A mod may have been built before its game reordered an enum, or added to it.
        let is_across = self.origin(earlier.instance) != self.origin(later.instance);
        let is_alike =
            forms::same(old_code.text.at(old.signature), new_code.text.at(new.signature))
                || is_across
                    && variants(old_code, old).zip(variants(new_code, new)).is_some_and(
                        |(old, new)| {
                            new.is_subset(&old)
                                && (new.len() == old.len() || self.origin(earlier.instance) == GAME)
                        },
                    );
        let is_enum = new.kind() == SymbolKind::Enum;
        let difference = if old.kind != new.kind {
            "kind"
        } else if !new.kind().is_global() {
            ""
        } else if !is_alike {
            match new.kind() {
                SymbolKind::Character => "display name",
                SymbolKind::Enum => "variants",
                _ => "type",
            }
        } else if old.scope != new.scope {
            "`per`"
        } else if is_character
            && !Data::of(old_code, old.value).iter().eq(Data::of(new_code, new.value).iter())
        {
            "data"
        } else if is_enum
            && !is_across
            && !shown_names(old_code, old).eq(shown_names(new_code, new))
        {
            "shown names"
        } else if !is_character
            && !is_enum
            && first_value(old_code, old) != first_value(new_code, new)
        {
            "value"
        } else {
            return;
        };
        let name = new_code.text.at(new.name);
        self.globals.disputed.insert(key(new.kind(), name));
        let cause = match difference {
            "" => format!("a `global {}` can stand only once", new.kind().word()),
            _ => format!("the two differ in their {difference}"),
        };
        let message = format!(
            "`{name}` is declared in both `{}` and `{}`, and {cause}",
            self.name(earlier.instance),
            self.name(later.instance),
        );
        let issue =
            Issue::error(IssueKind::Conflict, self.line_in(later.instance, new.line), message);
        self.report(issue.with_other(self.line_in(earlier.instance, old.line)));
    }
}

fn variants<'a>(code: &Code<'a>, symbol: Symbol) -> Option<FxHashSet<Cow<'a, str>>> {
    let all = split_list(code.text.at(symbol.signature)).map(forms::composed);
    (symbol.kind() == SymbolKind::Enum).then(|| all.collect())
}

fn shown_names<'a>(code: &'a Code<'a>, symbol: Symbol) -> impl Iterator<Item = Option<u32>> {
    code.list(symbol.value).map(|node| (node != NONE).then(|| code.wording(code.nodes.at(node))))
}

/// A constant or the name of a phrase; or how a value is put together, and then from what.
fn first_value<'a>(code: &Code<'a>, symbol: Symbol) -> Vec<Value<'a>> {
    let (mut spelled, mut pending) = (Vec::new(), vec![symbol.value]);
    // Damage can make a value part of itself.
    let mut left = code.ops.len() + 2 * MAX_ITEMS;
    while let Some(op) = pending.pop().filter(|_| left > 0).map(|op| code.ops.at(op)) {
        let name = || Value::from(code.text.at(code.imports.at(op.a).name));
        let mut parts = Vec::new();
        match op.code() {
            OpCode::Constant => spelled.push(Value::constant(code, op)),
            OpCode::Read => spelled.push(name()),
            OpCode::Fit => parts.push(op.a),
            OpCode::Apply | OpCode::Collective => {
                parts.extend(code.list(op.b).take(left));
                if op.code() == OpCode::Apply {
                    spelled.push(name());
                } else if op.mode == Collective::Set as u8 {
                    order::sort(&mut parts, |&a, &b| {
                        code.constant_text(a).cmp(code.constant_text(b))
                    });
                    parts.dedup();
                }
                spelled.extend([i64::from(op.mode), parts.len() as i64].map(Value::from));
            }
            _ => {}
        }
        left = left.saturating_sub(parts.len());
        pending.extend(parts);
    }
    spelled
}
