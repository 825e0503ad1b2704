//! Sets and lists, and the order of an enum.

use chinwag::Value;
use chinwag::format::{Binary, Collective, NONE, OpCode, SymbolKind};
use chinwag::view::{MAX_ITEMS, Type};
use chinwag_syntax::{Call, ExprId, ExprKind, Span};

use super::{Emitter, Typed};

impl<'a> Emitter<'_, 'a> {
    /// `of` is the enum that the function needs, if any.
    pub(super) fn collective(
        &mut self,
        function: Collective,
        of: Option<&str>,
        args: &[u32],
        ty: Type<'a>,
    ) -> Typed<'a> {
        let declared = of.and_then(|name| self.scope.global(SymbolKind::Enum, name));
        let (import, list) =
            (declared.map_or(NONE, |id| self.import_global(id)), self.out.list(args));
        self.typed(OpCode::Collective, function as u8, import, list, ty)
    }

    /// A variant's place in its enum. Any other value stays as it is.
    pub(super) fn ranked(&mut self, value: Typed<'a>) -> Typed<'a> {
        let Type::Enum(name) = value.ty else { return value };
        self.collective(Collective::Place, Some(name), &[value.op], Type::Int)
    }

    /// A set or list, which `user` needs. Tags become a list.
    pub(super) fn collection(&mut self, expr: ExprId, user: &str) -> Typed<'a> {
        let (found, span) = (self.expr(expr, Type::Unknown), self.tree[expr].span);
        match Type::Text.list() {
            _ if found.ty.item().is_some() || found.ty == Type::Unknown => found,
            Some(ty) if found.ty == Type::Tags => Typed { op: self.convert(found, ty, span), ty },
            _ => {
                let message = format!(
                    "{user} needs a set, a list or tags, but this is {}",
                    found.ty.described()
                );
                let help = (found.ty == Type::Int)
                    .then(|| "`range(1, n)` lists the numbers up to `n`".to_owned());
                self.error(span, message, help)
            }
        }
    }

    /// A call of a function of collections, with as many arguments as it takes.
    #[inline(never)]
    pub(super) fn collective_call(
        &mut self,
        function: Collective,
        call: Call,
        span: Span,
        hint: Type<'a>,
    ) -> Typed<'a> {
        let args = &self.tree[call.args];
        match function {
            Collective::Set | Collective::List => return self.gathered(function, args, span, hint),
            Collective::All => return self.all_variants(args[0]),
            Collective::Range => return self.range(args[0], args[1], span),
            _ => {}
        }
        let first = self.collection(args[0], &format!("`{}`", self.source(call.name)));
        let item = first.ty.item().unwrap_or(Type::Unknown);
        let (second, ty) = match function {
            Collective::Count => (None, Type::Int),
            Collective::At => (Some(self.expect(args[1], Type::Int)), item),
            Collective::Common => {
                let other = self.expr(args[1], first.ty);
                let wanted = if other.ty.item() == Some(item) { other.ty } else { first.ty };
                (Some(self.convert(other, wanted, self.tree[args[1]].span)), first.ty)
            }
            _ => (None, item),
        };
        self.collective(function, None, &Vec::from_iter([first.op].into_iter().chain(second)), ty)
    }

    fn all_variants(&mut self, name: ExprId) -> Typed<'a> {
        let (span, scope) = (self.tree[name].span, self.scope);
        let Some(id) = scope.global(SymbolKind::Enum, self.source(span)) else {
            let help = scope.suggest(self.source(span), scope.global_names(SymbolKind::Enum));
            return self.error(span, "`all` takes the name of an enum", help);
        };
        self.note_global(SymbolKind::Enum, span);
        let name = &scope.decl(id).name;
        self.collective(Collective::All, Some(name), &[], Type::Set(name))
    }

    fn range(&mut self, low: ExprId, high: ExprId, span: Span) -> Typed<'a> {
        let ends = [low, high].map(|end| self.expect(end, Type::Int));
        if let [Some(Value::Int(low)), Some(Value::Int(high))] =
            ends.map(|end| self.out.number(end))
            && high.saturating_sub(low) >= MAX_ITEMS as i64
        {
            return self.error(span, format!("a list holds at most {MAX_ITEMS} items"), ());
        }
        self.collective(Collective::Range, None, &ends, Type::Int.list().unwrap_or(Type::Unknown))
    }

    /// `set(a, b)` or `list(a, b)`. The hint is the type of a collection, or of one item.
    fn gathered(
        &mut self,
        function: Collective,
        args: &[ExprId],
        span: Span,
        hint: Type<'a>,
    ) -> Typed<'a> {
        let is_set = function == Collective::Set;
        let can_hold = |item: &Type| {
            if is_set { matches!(item, Type::Enum(_)) } else { item.list().is_some() }
        };
        let stated =
            Some(hint.item().unwrap_or(hint)).filter(|it| can_hold(it) && *it != Type::Unknown);
        let found = self.alike(args, stated.unwrap_or(Type::Unknown));
        let joined = found.iter().map(|it| it.ty).reduce(|ty, next| ty.join(next).unwrap_or(ty));
        let ty = match stated.or(joined) {
            Some(Type::Unknown) => return Typed::UNKNOWN,
            Some(Type::Enum(name)) if is_set => Type::Set(name),
            Some(item) if is_set => {
                let message = format!(
                    "a set holds the variants of an enum, but this is {}",
                    item.described()
                );
                return self.error(
                    self.tree[args[0]].span,
                    message,
                    "`list(…)` holds other values",
                );
            }
            Some(item) if let Some(list) = item.list() => list,
            Some(item) => {
                let message = format!("a list cannot hold {}", item.described());
                return self.error(self.tree[args[0]].span, message, "`+` joins two lists");
            }
            // The type that was to tell may be what is wrong.
            None if self
                .diagnostics
                .last()
                .and_then(|it| it.place.as_ref())
                .is_some_and(|it| it.line() == self.line) =>
            {
                return Typed::UNKNOWN;
            }
            None => {
                let example = if is_set { "set of Item = set()" } else { "list of text = list()" };
                let help = format!("state the type, as in `var bag: {example}`");
                return self.error(span, "nothing tells what this is to hold", help);
            }
        };
        let item = ty.item().unwrap_or(Type::Unknown);
        let convert =
            |(&arg, found): (&ExprId, Typed<'a>)| self.convert(found, item, self.tree[arg].span);
        let ops = Vec::from_iter(args.iter().zip(found).map(convert));
        let of = if let Type::Set(name) = ty { Some(name) } else { None };
        self.collective(function, of, &ops, ty)
    }

    /// Expressions that should be of one type, so that each says what a bare word among them means.
    pub(super) fn alike(&mut self, args: &[ExprId], hint: Type<'a>) -> Vec<Typed<'a>> {
        let leader = args.iter().position(|&arg| !self.is_bare_word(arg)).unwrap_or(0);
        let Some(&first) = args.get(leader) else { return Vec::new() };
        let known =
            self.expr(first, if hint == Type::Unknown { self.hint_for(first) } else { hint });
        let hint = if hint == Type::Unknown { known.ty } else { hint };
        let each =
            |(at, &arg): (usize, &ExprId)| if at == leader { known } else { self.expr(arg, hint) };
        args.iter().enumerate().map(each).collect()
    }

    /// With no type to go by, a name that nothing has is a speaker's.
    pub(super) fn hint_for(&self, value: ExprId) -> Type<'a> {
        let is_name = matches!(self.tree[value].kind, ExprKind::Path(_) | ExprKind::Words(_));
        if is_name { Type::Speaker } else { Type::Unknown }
    }

    /// One item for a collection, or another collection of such items.
    fn operand_for(&mut self, collection: Type<'a>, found: Typed<'a>, span: Span) -> u32 {
        let item = collection.item().unwrap_or(Type::Unknown);
        let wanted = match found.ty.item() {
            Some(other) if other == item => found.ty,
            None if found.ty != Type::Tags => item,
            _ => collection,
        };
        self.convert(found, wanted, span)
    }

    /// `bag + ticket`, or with `-`.
    pub(super) fn change_collection(
        &mut self,
        operator: Binary,
        left: Typed<'a>,
        right: Typed<'a>,
        span: Span,
    ) -> Typed<'a> {
        let function = if operator == Binary::Add { Collective::Add } else { Collective::Remove };
        let right = self.operand_for(left.ty, right, span);
        self.collective(function, None, &[left.op, right], left.ty)
    }

    /// `ticket in bag`
    pub(super) fn within(&mut self, part: ExprId, whole: Typed<'a>) -> Typed<'a> {
        let found = self.expr(part, whole.ty.item().unwrap_or(Type::Unknown));
        let part = self.operand_for(whole.ty, found, self.tree[part].span);
        self.collective(Collective::Within, None, &[part, whole.op], Type::Bool)
    }

    /// A value as a text holds it, so that variants and speakers are shown by their names.
    pub(super) fn shown(&mut self, value: Typed<'a>) -> u32 {
        let item = value.ty.item().unwrap_or(value.ty);
        if let Type::Enum(name) = item {
            return self.collective(Collective::Shown, Some(name), &[value.op], value.ty).op;
        }
        if item == Type::Speaker {
            self.typed(OpCode::Name, 0, value.op, 0, Type::Text).op
        } else {
            value.op
        }
    }
}
