//! Gives a type to each declaration that states none, in the order in which they need each other.

use chinwag::view::SymbolKind;
use chinwag::view::Type;
use chinwag_syntax::Diagnostic;
use rustc_hash::FxHashMap;

use crate::emit::Emitter;
use crate::scope::{DeclId, Scope};
use crate::script::Script;

/// Returns an error for each declaration that is defined by way of itself.
pub(crate) fn infer_types<'a>(scope: &mut Scope<'a>, scripts: &[&'a Script]) -> Vec<Diagnostic> {
    let is_due = |scope: &Scope, id: DeclId| {
        let decl = scope.decl(id);
        scope.is_own(id)
            && (decl.needs_inference() || decl.kind == SymbolKind::Let && !decl.is_function())
    };
    let all = scripts.iter().enumerate().flat_map(|(module, script)| {
        (0..script.sites.len()).map(move |index| DeclId { module, index })
    });
    let mut pending: Vec<DeclId> = all.filter(|&id| is_due(scope, id)).collect();
    pending.reverse();
    // False while a declaration waits for those that it reads. A chain of them may be long, so
    // this keeps its own stack.
    let mut finished: FxHashMap<DeclId, bool> = FxHashMap::default();
    let mut errors = Vec::new();
    while let Some(&id) = pending.last() {
        if finished.get(&id) == Some(&true) {
            pending.pop();
            continue;
        }
        finished.insert(id, false);
        let script = scripts[id.module];
        let (mut ty, mut reads) = Emitter::new(scope, script, id.module).try_out(id.index);
        reads.retain(|&read| is_due(scope, read) && finished.get(&read) != Some(&true));
        if let Some(&again) = reads.iter().find(|read| finished.contains_key(read)) {
            let message = match (&scope.decl(id).name, &scope.decl(again).name) {
                (name, _) if again == id => format!("`{name}` is worked out from itself"),
                (name, other) => {
                    format!("`{name}` is worked out from `{other}`, which needs `{name}` in turn")
                }
            };
            let function =
                [id, again].into_iter().map(|it| scope.decl(it)).find(|it| it.is_function());
            let help = function.map(|it| {
                format!(
                    "a function that calls itself states its type: `let {}(…) -> int = …`",
                    it.name
                )
            });
            let place = script.source.place(script.sites[id.index].name);
            errors.push(Diagnostic { help, ..Diagnostic::error(place, message) });
            ty = Type::Unknown;
        } else if !reads.is_empty() {
            pending.extend(reads);
            continue;
        }
        scope.inferred.insert(id, ty);
        finished.insert(id, true);
    }
    errors
}
