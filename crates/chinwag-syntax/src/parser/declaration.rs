//! Section headers and declarations.

use super::text::Prose;
use super::{Parser, first_repeat};
use crate::tree::*;
use crate::{Span, scan};

const A_TYPE: &str = "a type, such as `bool`, `int`, `float`, `text` or `speaker`";

impl Parser<'_> {
    pub(super) fn section(&mut self) -> RowKind {
        self.take(2);
        if self.sees("=") {
            let header = Span::new(self.at - 2, self.end);
            self.fail(header, "a section starts with just two `=`", "write `== name`");
        }
        // A header that has no name still ends the section before it.
        let name = self.name("the section's name");
        let params = self.local_params();
        let gives = if self.eat("->") { self.type_name() } else { None };
        RowKind::Section { name, params, gives: gives.unwrap_or_default() }
    }

    pub(super) fn type_name(&mut self) -> Option<Span> {
        self.take_some(scan::type_len(self.ahead()), A_TYPE).non_empty()
    }

    /// Those of a section, `let` or phrase, which expressions will use.
    fn local_params(&mut self) -> List<Param> {
        let params = self.params();
        for index in 0..params.len() {
            let Param { name, rest, .. } = self.tree[params][index];
            self.check_unreserved(name);
            if rest {
                self.report(name, "only a query or command can take `...`", "");
            }
        }
        params
    }

    /// What follows a keyword that starts no statement.
    pub(super) fn declaration(&mut self, keyword: &str) -> Option<RowKind> {
        match keyword {
            "global" if self.eat_before_name("let") => self.derived(true),
            "global" if self.eat_before_name("phrase") => self.phrase(true),
            "global" => self.variable(VariableKind::Global),
            "var" => self.variable(VariableKind::Var),
            "let" => self.derived(false),
            "param" => self.variable(VariableKind::Param),
            "extern" => self.variable(VariableKind::Extern),
            "query" => self.function(FunctionKind::Query),
            "command" => self.function(FunctionKind::Command),
            "enum" => self.enumeration(),
            "character" => self.character(),
            "phrase" => self.phrase(false),
            "use" => self.used_module(true).map(RowKind::Use),
            "patch" => self.used_module(false).map(RowKind::Patch),
            _ if self.eat_word("end") => Some(RowKind::OnEnd),
            _ => {
                self.expected("`end`", "`on end` starts a block that runs when the talk ends");
                None
            }
        }
    }

    /// Reads a keyword, unless it is itself the name that is declared.
    fn eat_before_name(&mut self, keyword: &str) -> bool {
        let rest = self.ahead().strip_prefix(keyword).map(scan::trim_start);
        rest.is_some_and(|rest| rest.starts_with(scan::is_name_start)) && self.eat_word(keyword)
    }

    pub(super) fn check_unreserved(&mut self, name: Span) {
        let first = scan::word(self.written(name));
        if scan::is_reserved(first) {
            let message = format!("`{first}` has a meaning of its own, so it cannot be a name");
            self.report(name, message, "choose another name");
        }
    }

    /// A name that expressions will use.
    pub(super) fn new_name(&mut self, may_have_dots: bool) -> Option<Span> {
        let name = self.dotted_name("a name").non_empty()?;
        self.check_unreserved(name);
        if !may_have_dots && self.written(name).contains('.') {
            let help = "only globals, externs, queries and commands can; use `_` instead";
            self.report(name, "this name cannot have a dot in it", help);
        }
        Some(name)
    }

    fn variable(&mut self, kind: VariableKind) -> Option<RowKind> {
        use VariableKind::*;
        let name = self.new_name(matches!(kind, Global | Extern))?;
        let ty = if self.eat(":") { self.type_name() } else { None };
        let is_stored = matches!(kind, Global | Var);
        if ty.is_none() && (kind == Extern || (kind == Param && !self.sees("="))) {
            self.expected("`:` and a type", "for example, add `: int`");
        }
        let value = (is_stored || self.sees("=")).then(|| self.declared_value());
        let per = if is_stored { self.per() } else { None };
        let (is_global_let, params) = (false, None);
        Some(RowKind::Variable(self.add(Variable {
            kind,
            is_global_let,
            name,
            params,
            ty,
            value,
            per,
        })))
    }

    fn declared_value(&mut self) -> ExprId {
        if !self.eat("=") {
            let help = "a name is one word, and is followed by its value: `gold = 0`";
            self.expected("`=` and a value", help);
        }
        self.expr()
    }

    /// What follows `let`.
    fn derived(&mut self, is_global_let: bool) -> Option<RowKind> {
        let name = self.new_name(false)?;
        let params = self.sees("(").then(|| self.local_params());
        if params.is_some() && self.sees(":") {
            self.expected(
                "`->`",
                "a function's type follows an arrow: `let half(n: int) -> int = n / 2`",
            );
        }
        let has_type = self.eat(if params.is_some() { "->" } else { ":" });
        let ty = if has_type { self.type_name() } else { None };
        let (kind, value, per) = (VariableKind::Let, Some(self.declared_value()), None);
        Some(RowKind::Variable(self.add(Variable {
            kind,
            is_global_let,
            name,
            params,
            ty,
            value,
            per,
        })))
    }

    pub(super) fn per(&mut self) -> Option<Per> {
        const SCOPES: &[(&str, Per)] =
            &[("talk", Per::Talk), ("npc", Per::Npc), ("player", Per::Player), ("game", Per::Game)];
        if self.eat_word("per") { self.one_of(SCOPES) } else { None }
    }

    fn function(&mut self, kind: FunctionKind) -> Option<RowKind> {
        let name = self.dotted_name("a name").non_empty()?;
        // The game chooses these names. `do` marks a command's, and brackets follow a query's.
        let is_cast = matches!(scan::word(self.written(name)), "player" | "npc");
        if kind == FunctionKind::Query && !is_cast {
            self.check_unreserved(name);
        }
        if !self.sees("(") {
            self.expected("`(`", "write `()` after the name even if it takes nothing");
        }
        let params = self.params();
        if let Some(early) = self.tree[params].iter().rev().skip(1).find(|param| param.rest) {
            self.report(early.name, "only the last parameter can take `...`", "");
        }
        let answer = if self.eat("->") { self.type_name() } else { None };
        if answer.is_none() && (kind == FunctionKind::Query || self.sees("=")) {
            self.expected("`->` and the type of the answer", "for example, add `-> bool`");
        }
        let stand_in = self.eat("=").then(|| self.expr());
        Some(RowKind::Function(self.add(Function { kind, name, params, answer, stand_in })))
    }

    pub(super) fn params(&mut self) -> List<Param> {
        let params = self.bracketed(|parser| {
            let name = parser.name("the name of a parameter");
            parser.expect(":", "a parameter has a name and a type: `item: text`");
            Param { name, ty: parser.type_name().unwrap_or_default(), rest: parser.eat("...") }
        });
        self.check_distinct(params, |param| param.name);
        params
    }

    pub(super) fn check_distinct<T>(&mut self, list: List<T>, name: impl Fn(&T) -> Span)
    where
        Tree: std::ops::Index<List<T>, Output = [T]>,
    {
        let repeat =
            first_repeat(&self.tree[list], |item| Some(scan::composed(self.written(name(item)))));
        if let Some(span) = repeat.map(&name) {
            self.report(span, format!("{} is given twice", self.shown(span)), "remove one");
        }
    }

    fn enumeration(&mut self) -> Option<RowKind> {
        let name = self.new_name(false)?;
        self.expect(":", "for example: `enum Mood: calm, angry`");
        let mut shown = List::default();
        let variants = self.list(|parser| shown = parser.list(Self::variants));
        self.check_distinct(variants, |&variant| variant);
        Some(RowKind::Enum { name, variants, shown })
    }

    fn variants(&mut self) {
        while let Some(variant) = self.new_name(false) {
            self.gather(variant);
            if let Some(shown) = self.string().filter(|it| it.quoted) {
                self.gather(ShownName { variant, shown });
            }
            if !self.eat(",") {
                break;
            }
        }
    }

    fn character(&mut self) -> Option<RowKind> {
        let name = self.quoted_or(scan::speaker_len(self.ahead()), "the character's name");
        name.span.non_empty()?;
        let display = self.string();
        Some(RowKind::Character(self.add(Character { name, display })))
    }

    fn phrase(&mut self, is_global: bool) -> Option<RowKind> {
        let name = self.new_name(false)?;
        let params = self.sees("(").then(|| self.local_params());
        self.expect(":", "for example: `phrase rope: a rope`");
        Some(RowKind::Phrase { name, params, is_global, text: self.row_text(Prose::Phrase) })
    }

    fn used_module(&mut self, takes_bindings: bool) -> Option<Ref<Use>> {
        let module = self.quoted_or(scan::path_len(self.ahead()), "the name of a module");
        module.span.non_empty()?;
        let bindings = if takes_bindings { self.bracketed(Self::binding) } else { List::default() };
        self.check_distinct(bindings, |binding| binding.name);
        let alias = if self.eat_word("as") { self.new_name(false) } else { None };
        Some(self.add(Use { module, bindings, alias }))
    }

    fn binding(&mut self) -> Binding {
        let name = self.name("the name of a `param`");
        self.expect("=", "name each value: `use rumours(teller = Orloth)`");
        Binding { name, value: self.expr() }
    }
}
