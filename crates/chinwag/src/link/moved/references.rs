//! What a module names in others.

use crate::format::*;
use crate::view::census::{SECTION, VARIABLE};

/// A name in another module, as a mod spells it.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(in crate::link) struct Reference<'a> {
    /// The module that is named, used or patched.
    pub root: &'a str,
    /// The uses to go down through from there.
    pub path: &'a str,
    /// As in an [`Import`].
    pub kind: u8,
    pub name: &'a str,
}

/// One place where a reference is written.
pub(super) struct Mention<'a> {
    pub reference: Reference<'a>,
    pub line: u32,
    /// The fingerprint of the text that an override lay on.
    pub over: Option<u32>,
}

impl<'a> Reference<'a> {
    pub(super) fn start_of(module: &'a str) -> Self {
        Self { root: module, path: "", kind: SymbolKind::Section as u8, name: "" }
    }

    fn under(root: &'a str, code: &Code<'a>, import: Import) -> Self {
        Self {
            root,
            path: code.text.at(import.path),
            kind: import.kind,
            name: code.text.at(import.name),
        }
    }

    /// With the alias of the importer's own use that it starts at, if it does.
    pub fn of_import(code: &Code<'a>, import: Import) -> Option<(Self, Option<&'a str>)> {
        let whole = Self::under(code.text.at(import.module), code, import);
        match Root::from_byte(import.root) {
            Root::Global => None,
            Root::Module | Root::Patched => Some((whole, None)),
            Root::Home => {
                let (alias, path) = whole.path.split_once('.').unwrap_or((whole.path, ""));
                let used = code.symbols.at(code.find_symbol(SymbolKind::Use, alias)?);
                Some((Self { root: code.text.at(used.signature), path, ..whole }, Some(alias)))
            }
        }
    }

    /// The target of the override at a node, under a use or patch of the module `root`.
    pub fn of_override(root: &'a str, code: &Code<'a>, node: u32) -> Self {
        let operand = code.details.at(code.nodes.at(node).detail).operand;
        Self::under(root, code, code.imports.at(operand))
    }

    pub(super) fn aliases(self) -> impl Iterator<Item = &'a str> {
        self.path.split('.').filter(|alias| !alias.is_empty())
    }

    /// A statement has none.
    pub(super) fn symbol_kind(self) -> Option<SymbolKind> {
        (self.kind != Import::STATEMENT).then(|| SymbolKind::from_byte(self.kind))
    }

    pub(super) fn noun(self) -> &'static str {
        self.symbol_kind().map_or("statement", SymbolKind::word)
    }

    pub(super) fn target(self) -> String {
        match self.symbol_kind() {
            None => format!("@{}", self.name),
            Some(_) if self.name.is_empty() => "start".into(),
            Some(_) => self.name.into(),
        }
    }

    /// As in a [census](crate::view::census).
    pub(super) fn key(self) -> String {
        let sign = match self.symbol_kind() {
            None => "",
            Some(SymbolKind::Section) => SECTION,
            Some(_) => VARIABLE,
        };
        [sign, self.name].concat()
    }
}

pub(super) fn mentions<'a>(code: &Code<'a>) -> Vec<Mention<'a>> {
    let plain = |reference, line| Mention { reference, line, over: None };
    let imports = code.imports.iter().filter(|import| import.overridden == 0);
    let imported = |&it: &Import| Some(plain(Reference::of_import(code, it)?.0, it.line));
    let mut all = Vec::from_iter(imports.filter_map(imported));
    let uses = code.symbols_of(SymbolKind::Use).map(|symbol| code.symbols.at(symbol));
    all.extend(
        uses.clone().map(|it| plain(Reference::start_of(code.text.at(it.signature)), it.line)),
    );
    let uses = uses.map(|it| (it.value, code.text.at(it.signature)));
    let patches = code.list(code.header().patches);
    let patches = patches.map(|node| (node, code.constant_text(code.nodes.at(node).a)));
    let blocks = rustc_hash::FxHashMap::from_iter(uses.chain(patches));
    for (node, record) in (0..).zip(code.nodes.iter()) {
        let Some(root) = blocks.get(&{ record.parent }) else { continue };
        let detail = code.details.at(record.detail);
        let has_over = matches!(record.kind(), NodeKind::Reword | NodeKind::Replace);
        all.push(Mention {
            reference: Reference::of_override(root, code, node),
            line: code.imports.at(detail.operand).line,
            over: (has_over && detail.say != NONE).then(|| code.ops.at(detail.say).a),
        });
    }
    all
}
