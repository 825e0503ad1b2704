//! Calls: of built-in functions, and of the host's queries and commands.

use chinwag::format::{Function, OpCode, SymbolKind};
use chinwag::view::{Signature, Type};
use chinwag_syntax::{Call, ExprId, Span};

use super::{Emitter, Meaning, Typed};
use crate::interface::Decl;
use crate::typing::{FUNCTIONS, Shape, built_in_functions};

fn values(count: usize) -> String {
    match count {
        0 => "no values".into(),
        1 => "1 value".into(),
        _ => format!("{count} values"),
    }
}

impl<'a> Emitter<'_, 'a> {
    /// A call within an expression.
    #[inline(never)]
    pub(super) fn call(&mut self, call: Call, span: Span) -> Typed<'a> {
        let (name, args) = (self.source(call.name), &self.tree[call.args]);
        let declared =
            self.scope.global(SymbolKind::Query, name).map(|id| self.scope.decl(id).kind);
        match (declared, FUNCTIONS.iter().find(|function| function.0 == name)) {
            (Some(SymbolKind::Query), _) => self.host_call(call, SymbolKind::Query, span),
            (_, Some(&(_, function, shape))) => self.function(function, shape, call, span),
            (None, None) if name == "offered" && args.is_empty() => {
                self.typed(OpCode::Offered, 0, 0, 0, Type::Int)
            }
            _ => self.host_call(call, SymbolKind::Query, span),
        }
    }

    fn function(&mut self, function: Function, shape: Shape, call: Call, span: Span) -> Typed<'a> {
        let args = &self.tree[call.args];
        let wanted = match shape {
            Shape::Numbers(count) | Shape::Fixed(count, ..) => count,
            Shape::Extreme => args.len().clamp(2, 100),
        };
        if args.len() != wanted {
            return self.error(
                span,
                format!(
                    "`{}` takes {}, not {}",
                    self.source(call.name),
                    values(wanted),
                    args.len()
                ),
                (),
            );
        }
        let (ops, ty) = match shape {
            Shape::Fixed(_, takes, gives) => {
                (args.iter().map(|&arg| self.expect(arg, takes)).collect(), gives)
            }
            Shape::Numbers(_) | Shape::Extreme => self.numbers(args),
        };
        let apply = |emitter: &mut Self, ops: &[u32]| {
            let list = emitter.out.list(ops);
            emitter.typed(OpCode::Function, function as u8, 0, list, ty).op
        };
        let op = match shape {
            Shape::Extreme => {
                ops[1..].iter().fold(ops[0], |best, &next| apply(self, &[best, next]))
            }
            _ => apply(self, &ops),
        };
        Typed { op, ty }
    }

    /// Numbers, all made floats if one is.
    fn numbers(&mut self, args: &[ExprId]) -> (Vec<u32>, Type<'a>) {
        let found: Vec<_> = args.iter().map(|&arg| self.expr(arg, Type::Unknown)).collect();
        let ty = found.iter().fold(Type::Int, |ty, arg| ty.join(arg.ty).unwrap_or(ty));
        let convert =
            |(&arg, found): (&ExprId, Typed<'a>)| self.convert(found, ty, self.tree[arg].span);
        (args.iter().zip(found).map(convert).collect(), ty)
    }

    /// A query or command, with the type of its answer.
    pub(super) fn host_call(&mut self, call: Call, wanted: SymbolKind, span: Span) -> Typed<'a> {
        let (name, scope) = (self.source(call.name), self.scope);
        let Some(id) = scope.global(wanted, name) else {
            let built_in = built_in_functions();
            let known =
                scope.global_names(wanted).chain(built_in.filter(|_| wanted == SymbolKind::Query));
            let answer = if wanted == SymbolKind::Query { " -> bool" } else { "" };
            let params = if call.args.is_empty() { "" } else { "what: text" };
            let help = scope.suggest(name, known).unwrap_or_else(|| {
                format!("declare it, as in `{} {name}({params}){answer}`", wanted.word())
            });
            return self.error(call.name, format!("there is no {} `{name}`", wanted.word()), help);
        };
        let decl = scope.decl(id);
        match (wanted, decl.kind) {
            (SymbolKind::Query, SymbolKind::Command) => {
                let help = format!(
                    "write `do {name}(…)` on a line of its own, or `set answer = do {name}(…)`"
                );
                return self.error(
                    call.name,
                    format!("`{name}` is a command, so it cannot be part of an expression"),
                    help,
                );
            }
            (SymbolKind::Command, SymbolKind::Query) => {
                return self.error(
                    call.name,
                    format!("`{name}` is a query, which needs no `do`"),
                    "use it in a condition or a `set`",
                );
            }
            _ => {}
        }
        let (import, args) =
            (self.import_global(id), self.arguments(decl, &self.tree[call.args], span));
        self.note_meaning(call.name, Meaning::Import(import));
        let answer = scope.known(Signature::parse(&decl.signature).answer);
        self.typed(OpCode::Ask, 0, import, args, answer)
    }

    /// The list of arguments for a query, command or section.
    pub(super) fn arguments(&mut self, callee: &'a Decl, args: &[ExprId], span: Span) -> u32 {
        if args.is_empty() && callee.signature.is_empty() {
            return 0;
        }
        let signature = Signature::parse(&callee.signature);
        let mut types = Vec::from_iter(signature.parameters());
        let rest = types.pop_if(|_| signature.is_variadic());
        if args.len() < types.len() || args.len() > types.len() && rest.is_none() {
            let (name, count) = (&callee.name, values(types.len()));
            let (least, more) = if rest.is_some() { ("at least ", "...") } else { ("", "") };
            let spelled = callee.parameters.split_terminator(", ").zip(signature.parameters());
            let spelled = Vec::from_iter(spelled.map(|(name, ty)| format!("{name}: {ty}")));
            let help = format!("it is `{name}({}{more})`", spelled.join(", "));
            let message = format!("`{name}` takes {least}{count}, not {}", args.len());
            self.error(span, message, (!spelled.is_empty()).then_some(help));
        }
        let types = types.into_iter().chain(std::iter::repeat(rest.unwrap_or(Type::Unknown)));
        let ops = args.iter().zip(types).map(|(&arg, ty)| self.expect(arg, self.scope.known(ty)));
        let ops = Vec::from_iter(ops);
        self.out.list(&ops)
    }
}
