//! Calls: of built-in functions, and of the host's queries and commands.

use chinwag::format::{Function, OpCode, SymbolKind, split_names, split_signature};
use chinwag_syntax::{Call, ExprId, Span};

use super::{Emitter, Meaning, Typed};
use crate::interface::Decl;
use crate::types::Ty;

/// What a built-in function takes and gives.
#[derive(Clone, Copy)]
enum Shape {
    /// So many numbers, giving one of the same kind.
    Numbers(usize),
    /// Two or more numbers.
    Extreme,
    /// So many of one type, giving another.
    Fixed(usize, Ty<'static>, Ty<'static>),
}

const FUNCTIONS: [(&str, Function, Shape); 18] = [
    ("random", Function::Random, Shape::Fixed(2, Ty::Int, Ty::Int)),
    ("min", Function::Min, Shape::Extreme),
    ("max", Function::Max, Shape::Extreme),
    ("abs", Function::Abs, Shape::Numbers(1)),
    ("clamp", Function::Clamp, Shape::Numbers(3)),
    ("pow", Function::Pow, Shape::Numbers(2)),
    ("floor", Function::Floor, Shape::Fixed(1, Ty::Float, Ty::Int)),
    ("ceil", Function::Ceil, Shape::Fixed(1, Ty::Float, Ty::Int)),
    ("round", Function::Round, Shape::Fixed(1, Ty::Float, Ty::Int)),
    ("sqrt", Function::Sqrt, Shape::Fixed(1, Ty::Float, Ty::Float)),
    ("int", Function::Int, Shape::Fixed(1, Ty::Any, Ty::Int)),
    ("float", Function::Float, Shape::Fixed(1, Ty::Any, Ty::Float)),
    ("text", Function::Text, Shape::Fixed(1, Ty::Any, Ty::Text)),
    ("bool", Function::Bool, Shape::Fixed(1, Ty::Any, Ty::Bool)),
    ("speaker", Function::Text, Shape::Fixed(1, Ty::Text, Ty::Speaker)),
    ("bit_and", Function::BitAnd, Shape::Fixed(2, Ty::Int, Ty::Int)),
    ("bit_or", Function::BitOr, Shape::Fixed(2, Ty::Int, Ty::Int)),
    ("bit_xor", Function::BitXor, Shape::Fixed(2, Ty::Int, Ty::Int)),
];

pub(crate) fn built_in_functions<'a>() -> impl Iterator<Item = &'a str> {
    FUNCTIONS.iter().map(|function| function.0).chain(["seen", "visits", "available", "offered"])
}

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
                self.typed(OpCode::Offered, 0, 0, 0, Ty::Int)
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
    fn numbers(&mut self, args: &[ExprId]) -> (Vec<u32>, Ty<'a>) {
        let found: Vec<_> = args.iter().map(|&arg| self.expr(arg, Ty::Unknown)).collect();
        let ty = found.iter().fold(Ty::Int, |ty, arg| ty.join(arg.ty).unwrap_or(ty));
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
        self.typed(
            OpCode::Ask,
            0,
            import,
            args,
            scope.type_named(split_signature(&decl.signature).1),
        )
    }

    /// The list of arguments for a query, command or section.
    pub(super) fn arguments(&mut self, callee: &'a Decl, args: &[ExprId], span: Span) -> u32 {
        if args.is_empty() && callee.signature.is_empty() {
            return 0;
        }
        let mut types: Vec<&str> = split_signature(&callee.signature).0.collect();
        let rest =
            types.pop_if(|last| last.ends_with("...")).map(|last| last.trim_end_matches('.'));
        if args.len() < types.len() || args.len() > types.len() && rest.is_none() {
            let spelled = split_names(&callee.parameters).zip(split_signature(&callee.signature).0);
            let spelled: Vec<_> = spelled.map(|(name, ty)| format!("{name}: {ty}")).collect();
            let least = if rest.is_some() { "at least " } else { "" };
            let message = format!(
                "`{}` takes {least}{}, not {}",
                callee.name,
                values(types.len()),
                args.len()
            );
            self.error(
                span,
                message,
                (!spelled.is_empty())
                    .then(|| format!("it is `{}({})`", callee.name, spelled.join(", "))),
            );
        }
        let types = types.into_iter().chain(std::iter::repeat(rest.unwrap_or(Ty::Unknown.word())));
        let ops: Vec<u32> = args
            .iter()
            .zip(types)
            .map(|(&arg, ty)| self.expect(arg, self.scope.type_named(ty)))
            .collect();
        self.out.list(&ops)
    }
}
