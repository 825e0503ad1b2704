//! What the call that is being typed takes.

use chinwag::view::{Signature, Type};
use chinwag_compiler::Declaration;

use super::TextPosition;
use super::completion::{Callee, callee_at};
use crate::Workspace;

/// The values that a function, query, command or section takes.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct CallHelp {
    /// `odds(skill: int, dc: int) -> int`
    pub label: String,
    /// Each as it stands in the label.
    pub parameters: Vec<String>,
    /// The one that is being typed.
    pub active: usize,
}

impl CallHelp {
    pub(super) fn of(callee: &Declaration) -> Self {
        let signature = Signature::parse(&callee.signature);
        let named = callee.parameters.split_terminator(", ").zip(signature.parameters());
        let mut parameters = Vec::from_iter(named.map(|(name, ty)| format!("{name}: {ty}")));
        if let Some(last) = parameters.last_mut().filter(|_| signature.is_variadic()) {
            *last += "...";
        }
        let mut label = format!("{}({})", callee.name, parameters.join(", "));
        if signature.answer != Type::Nothing {
            label += &format!(" -> {}", signature.answer);
        }
        Self { label, parameters, active: 0 }
    }
}

pub fn call_help(workspace: &Workspace, file: &str, at: TextPosition) -> Option<CallHelp> {
    callee_at(workspace, file, at, |Callee { declaration, commas }| {
        let help = CallHelp::of(&declaration);
        let has_rest = Signature::parse(&declaration.signature).is_variadic();
        let last = if has_rest { help.parameters.len().saturating_sub(1) } else { commas };
        CallHelp { active: commas.min(last), ..help }
    })
}
