//! Which module uses which, and what each overrides. It reads only compiled modules.

use chinwag::format::{Code, IMPORTED, Import, NodeKind, OpCode, Pos, SymbolKind, Type};
use chinwag::view::Linked;
use chinwag::{Location, Story, Value};
use chinwag_syntax::quote;

/// A module's ties to the others.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Outline {
    /// For a mod's module, `mod:module`.
    pub module: String,
    /// Its uses and patches, in source order.
    pub ties: Vec<Tie>,
}

/// A `use` or a `patch`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Tie {
    /// The module that is used or patched.
    pub module: String,
    /// The name of a use. A patch has none.
    pub alias: Option<String>,
    /// Each param that a use passes, with its value.
    pub params: Vec<(String, String)>,
    /// The overrides under it.
    pub changes: Vec<Change>,
    /// Where it is written.
    pub location: Location,
}

/// An override.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Change {
    /// Its keyword.
    pub action: &'static str,
    /// What it names: `@mine`, `gossip@mine`, `hub`.
    pub target: String,
    /// Where it is written.
    pub location: Location,
    /// Why it was not applied, if it was not.
    pub skipped: Option<String>,
}

/// Each of a story's modules once, sorted by name, however many uses it has.
pub fn outline(story: &Story) -> Vec<Outline> {
    use chinwag::IssueKind::{MissingTarget, Skipped};
    let skips =
        story.issues().iter().filter(|issue| matches!(issue.kind, Skipped | MissingTarget { .. }));
    let skips: rustc_hash::FxHashMap<_, _> =
        skips.map(|issue| (&issue.location, &issue.message)).collect();
    let story = story.linked();
    let of_module = |module| {
        let code = story.code(module);
        let uses = code.symbols_of(SymbolKind::Use).map(|index| {
            let symbol = code.symbols.at(index);
            let params = code
                .use_arguments(index)
                .map(|(name, ty, op)| (name.into(), spelled(code, op, ty)));
            Tie {
                alias: Some(code.symbol_name(index).into()),
                params: params.collect(),
                ..tie(story, module, symbol.value, code.text.at(symbol.signature))
            }
        });
        let patches = code.list(code.header().patches);
        let patches =
            patches.map(|node| tie(story, module, node, code.constant_text(code.nodes.at(node).a)));
        let mut ties: Vec<Tie> = uses.chain(patches).collect();
        ties.sort_by_key(|tie| tie.location.line);
        for change in ties.iter_mut().flat_map(|tie| &mut tie.changes) {
            change.skipped = skips.get(&change.location).map(|&cause| cause.clone());
        }
        Outline { module: story.module_name(module).into(), ties }
    };
    (0..story.module_count()).map(of_module).collect()
}

fn tie(story: &Linked, module: u32, node: u32, name: &str) -> Tie {
    // A module's shared instance has the module's own number.
    let block = story.at(Pos { instance: module, node });
    let written = (node + 1..block.node.end.min(block.code.nodes.len() as u32))
        .map(|inner| block.go(block.pos.at(inner)));
    let changes = written.filter(|by| { by.node.parent } == node).map(|by| {
        let import = by.code.imports.at(by.detail().operand);
        let joint = if import.kind == Import::STATEMENT { "@" } else { "." };
        let target = [by.code.text.at(import.path), joint, by.code.text.at(import.name)].concat();
        Change {
            action: keyword(by.kind()),
            target: target.trim_start_matches('.').into(),
            location: story.location(by.pos),
            skipped: None,
        }
    });
    let origin = story.module_name(module).split_once(':');
    let own = origin.map(|(origin, _)| format!("{origin}:{name}"));
    Tie {
        module: own.filter(|own| story.find_instance(own).is_some()).unwrap_or_else(|| name.into()),
        alias: None,
        params: Vec::new(),
        changes: changes.collect(),
        location: story.location(block.pos),
    }
}

fn keyword(kind: NodeKind) -> &'static str {
    match kind {
        NodeKind::Reword => "reword",
        NodeKind::Replace => "replace",
        NodeKind::Before => "before",
        NodeKind::After => "after",
        NodeKind::Extend => "extend",
        NodeKind::Guard => "guard",
        NodeKind::Redirect => "redirect",
        _ => "remove",
    }
}

/// The value that a use passes.
fn spelled(code: &Code, op: u32, ty: &str) -> String {
    let op = Some(code.ops.at(op))
        .filter(|op| op.code() != OpCode::Fit)
        .unwrap_or(code.ops.at(code.ops.at(op).a));
    match (op.code(), Type::from_byte(op.mode)) {
        (OpCode::Npc, _) => "npc".into(),
        (OpCode::Player, _) => "player".into(),
        (OpCode::Section, _) if op.a & IMPORTED == 0 => {
            code.text.at(code.section_symbol(code.nodes.at(op.a)).name).into()
        }
        (OpCode::Read | OpCode::Section, _) => {
            let import = code.imports.at(op.a & !IMPORTED);
            let steps = [import.module, import.path, import.name].map(|step| code.text.at(step));
            steps.into_iter().filter(|step| !step.is_empty()).collect::<Vec<_>>().join(".")
        }
        (_, Type::Bool) => (op.bits() != 0).to_string(),
        (_, Type::Int) => (op.bits() as i64).to_string(),
        (_, Type::Float) => Value::Float(f64::from_bits(op.bits())).to_string(),
        _ if matches!(Type::named(ty), Type::Speaker | Type::Enum) => code.text.at(op.run()).into(),
        _ => quote(code.text.at(op.run())),
    }
}
