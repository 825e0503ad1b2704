//! Finds what a typed name means.

use chinwag::view::SymbolKind;
use chinwag_compiler::Symbol;
use chinwag_syntax::composed;

use crate::Workspace;
use crate::language::index::{Index, home_of, name_of};
use crate::row::RowRef;

/// All that is called `inn`, `inn.hub`, `inn@hello`, `gold`, `Ida`, `Mood.calm` or
/// `inn.hub.roll`. Failing those, all that is called so in some module or enum.
pub fn symbols_named(workspace: &Workspace, typed: &str) -> Vec<Symbol> {
    let Some(index) = Index::of(workspace) else { return Vec::new() };
    let (typed, mut whole, mut short) = (composed(typed), Vec::new(), Vec::new());
    for script in workspace.scripts() {
        let module = index.module_of(script);
        let id =
            typed.rsplit_once('@').map(|it| it.1).filter(|id| script.row_with_id(id).is_some());
        let statement = id.map(|id| Symbol::Statement { module: module.clone(), id: id.into() });
        let named = index.own_mentions(script).into_iter().map(|it| it.symbol);
        for symbol in named.chain(statement).chain([Symbol::Module(module)]) {
            let home = home_of(&symbol).unwrap_or_default();
            let (owner, joint) = match &symbol {
                Symbol::Local { row, name, .. } => {
                    let body = RowRef { script, index: *row }.body();
                    let body = body.map_or(Some("start".into()), RowRef::name).unwrap_or_default();
                    let own = home.rsplit(':').next().unwrap_or(home);
                    let list = match typed.strip_suffix(&*composed(&format!("{body}.{name}"))) {
                        Some(lead) if lead.strip_suffix('.') == Some(own) => &mut whole,
                        Some("") => &mut short,
                        _ => continue,
                    };
                    if !body.is_empty() && !list.contains(&symbol) {
                        list.push(symbol);
                    }
                    continue;
                }
                Symbol::Module(_) | Symbol::Field(_) | Symbol::Declared { module: None, .. } => {
                    ("", "")
                }
                Symbol::Statement { .. } => (home, "@"),
                Symbol::Declared { .. } => (home, "."),
                Symbol::Variant { of, .. } => (of.as_str(), "."),
            };
            let owner = owner.rsplit(':').next().unwrap_or(owner);
            let list = match typed.strip_suffix(&*composed(name_of(&symbol))) {
                Some(lead) if lead.strip_suffix(joint) == Some(owner) => &mut whole,
                Some(lead) if lead == joint.trim_matches('.') => &mut short,
                _ => continue,
            };
            if !list.contains(&symbol) {
                list.push(symbol);
            }
        }
    }
    if whole.is_empty() { short } else { whole }
}

/// One word for what a symbol is.
pub fn noun_of(symbol: &Symbol) -> &'static str {
    match symbol {
        Symbol::Module(_) => "module",
        Symbol::Declared { kind: SymbolKind::Var | SymbolKind::Global, .. } => "variable",
        Symbol::Declared { kind, .. } => kind.word(),
        Symbol::Statement { .. } => "id",
        Symbol::Local { role, .. } => role.word(),
        Symbol::Variant { .. } => "variant",
        Symbol::Field(_) => "key",
    }
}
