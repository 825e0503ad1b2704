//! Calls: of built-in functions, of a script's own, and of the host's queries and commands.

use chinwag::format::{Collective, Function, OpCode, SymbolKind};
use chinwag::view::{Signature, Type};
use chinwag_syntax::{Call, ExprId, Span};

use super::name::Found;
use super::target::Lookup;
use super::{Emitter, Meaning, Typed};
use crate::interface::Decl;
use crate::typing::{COLLECTIVES, FUNCTIONS, Shape, built_in_functions};

fn values(count: usize) -> String {
    match count {
        0 => "no values".into(),
        1 => "1 value".into(),
        _ => format!("{count} values"),
    }
}

/// Whether a function of this name needs no declaring.
pub(crate) fn is_built_in(name: &str) -> bool {
    let mut all = FUNCTIONS.iter().map(|it| it.0).chain(COLLECTIVES.iter().map(|it| it.0));
    name == "offered" || all.any(|it| it == name)
}

impl<'a> Emitter<'_, 'a> {
    /// A call within an expression.
    #[inline(never)]
    pub(super) fn call(&mut self, call: Call, span: Span, hint: Type<'a>) -> Typed<'a> {
        let (name, args) = (self.source(call.name), &self.tree[call.args]);
        if let Lookup::Found(found) = self.find_value(name)
            && self.scope.decl(found.id).is_function()
        {
            return self.own_function(&found, call, span);
        }
        let declared =
            self.scope.global(SymbolKind::Query, name).map(|id| self.scope.decl(id).kind);
        match (declared, FUNCTIONS.iter().find(|function| function.0 == name)) {
            (Some(SymbolKind::Query), _) => self.host_call(call, SymbolKind::Query, span),
            _ if name == "random" && args.len() == 1 => {
                self.collective_call(Collective::Random, call, span, hint)
            }
            _ if let Some(&(_, function, count)) = COLLECTIVES.iter().find(|it| it.0 == name) => {
                match count.filter(|&count| count != args.len()) {
                    Some(count) => self.wrong_count(call, count, span),
                    None => self.collective_call(function, call, span, hint),
                }
            }
            (_, Some(&(_, function, shape))) => self.function(function, shape, call, span),
            (None, None) if name == "offered" && args.is_empty() => {
                self.typed(OpCode::Offered, 0, 0, 0, Type::Int)
            }
            _ => self.host_call(call, SymbolKind::Query, span),
        }
    }

    /// A `let` or phrase that takes parameters.
    fn own_function(&mut self, found: &Found, call: Call, span: Span) -> Typed<'a> {
        self.reads.push(found.id);
        let (import, ty) = (self.import_value(found), self.scope.type_of(found.id));
        self.note_meaning(call.name, Meaning::Import(import));
        let args = self.arguments(self.scope.decl(found.id), &self.tree[call.args], span);
        self.typed(OpCode::Apply, ty.base() as u8, import, args, ty)
    }

    fn wrong_count(&mut self, call: Call, wanted: usize, span: Span) -> Typed<'a> {
        let (name, count) = (self.source(call.name), call.args.len());
        self.error(span, format!("`{name}` takes {}, not {count}", values(wanted)), ())
    }

    fn function(&mut self, function: Function, shape: Shape, call: Call, span: Span) -> Typed<'a> {
        let args = &self.tree[call.args];
        let wanted = match shape {
            Shape::Numbers(count) | Shape::Fixed(count, ..) => count,
            Shape::Extreme => args.len().clamp(2, 100),
        };
        if args.len() != wanted {
            return self.wrong_count(call, wanted, span);
        }
        let (ops, ty) = match shape {
            Shape::Fixed(_, takes, gives) => {
                let fit = |&arg: &ExprId| {
                    let found = self.expr(arg, takes);
                    let is_counted = matches!(function, Function::Int | Function::Float);
                    let found = if is_counted { self.ranked(found) } else { found };
                    self.convert(found, takes, self.tree[arg].span)
                };
                (args.iter().map(fit).collect(), gives)
            }
            Shape::Numbers(_) | Shape::Extreme => self.numbers(function, args),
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
        let Type::Enum(name) = ty else { return Typed { op, ty } };
        self.collective(Collective::Variant, Some(name), &[op], ty)
    }

    /// Numbers, all made floats if one is. Where only their order matters, they may be the places
    /// of an enum's variants.
    fn numbers(&mut self, function: Function, args: &[ExprId]) -> (Vec<u32>, Type<'a>) {
        let found = self.alike(args, Type::Unknown);
        let is_ordering = matches!(function, Function::Min | Function::Max | Function::Clamp);
        let of_enum =
            found.first().map(|it| it.ty).filter(|it| is_ordering && matches!(it, Type::Enum(_)));
        let ty = found.iter().fold(Type::Int, |ty, arg| ty.join(arg.ty).unwrap_or(ty));
        let ty = of_enum.unwrap_or(ty);
        let convert = |(&arg, found): (&ExprId, Typed<'a>)| {
            let op = self.convert(found, ty, self.tree[arg].span);
            self.ranked(Typed { op, ty }).op
        };
        (args.iter().zip(found).map(convert).collect(), ty)
    }

    /// A query or command, with the type of its answer.
    pub(super) fn host_call(&mut self, call: Call, wanted: SymbolKind, span: Span) -> Typed<'a> {
        let (name, scope) = (self.source(call.name), self.scope);
        let Some(id) = scope.global(wanted, name) else {
            let built_in = built_in_functions();
            let declared =
                self.interface.values().iter().chain(scope.global_ids().map(|it| scope.decl(it)));
            let functions = declared.filter(|it| it.is_function()).map(|it| it.name.as_str());
            let known = scope
                .global_names(wanted)
                .chain(built_in.chain(functions).filter(|_| wanted == SymbolKind::Query));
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

    /// The list of arguments for a query, command, function or section.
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
        let ops = args.iter().zip(types).map(|(&arg, ty)| {
            let (ty, span) = (self.scope.known(ty), self.tree[arg].span);
            let found = self.expr(arg, ty);
            // No variable of type `any` can hold a collection, but the game can take one.
            let is_for_game =
                callee.kind.is_global() && ty == Type::Any && found.ty.item().is_some();
            if is_for_game { found.op } else { self.convert(found, ty, span) }
        });
        let ops = Vec::from_iter(ops);
        self.out.list(&ops)
    }
}
