//! The names of variables and enums, and the rows that declare them and the game's calls.

use std::collections::HashMap;
use std::sync::Arc;

use chinwag_syntax::{Diagnostic, Place};

use super::rounding::Rounding;
use super::{Translator, with_data};
use crate::writer::{Attributes, Expr, Names, Type, Writer};
use crate::yarn::flow::Flow;
use crate::yarn::model::{self, Script};
use crate::yarn::types::{Ty, Types};
use crate::yarn::warning;

#[derive(Default)]
pub struct Symbols<'a> {
    /// Each variable's name, and the module that declares it.
    pub variables: HashMap<&'a str, (String, usize)>,
    /// Each enum's name, and those of its cases.
    pub enums: Vec<(String, Vec<String>)>,
    /// For a section, the variable that counts its visits that are under way.
    pub counters: HashMap<usize, String>,
    pub functions: HashMap<String, String>,
    pub function_names: Names,
    pub rounding: Rounding,
}

impl<'a> Symbols<'a> {
    pub fn new(
        scripts: &[Script],
        flow: &Flow,
        types: &Types<'a>,
        log: &mut Vec<Diagnostic>,
    ) -> Self {
        let (mut symbols, mut names) = (Self::default(), Names::new());
        let modules: HashMap<_, _> =
            scripts.iter().map(|it| Arc::as_ptr(&it.file)).zip(0..).collect();
        for (&old, variable) in &types.variables {
            let (name, place) = (names.fresh(old), &variable.first.place);
            // A name with a blank is none that a script wrote.
            if name != old && !old.contains(' ') {
                log.push(warning(place, format!("`${old}` is renamed to `{name}`")));
            }
            symbols.variables.insert(old, (name, modules[&Arc::as_ptr(&place.file)]));
        }
        for own in &types.enums {
            let mut cases = Names::new();
            let cases = own.cases.iter().map(|case| cases.fresh(&case.name)).collect();
            let is_a_type = ["section", "tags"].contains(&own.name);
            let name =
                names.fresh(&if is_a_type { own.name.to_uppercase() } else { own.name.into() });
            symbols.enums.push((name, cases));
        }
        for (index, section) in flow.sections.iter().enumerate().filter(|it| it.1.counts_open) {
            symbols.counters.insert(index, names.fresh(&format!("{}_under_way", section.name)));
        }
        let is_taken = |name: &str| {
            types.queries.contains(name) || flow.sections.iter().any(|it| it.name == name)
        };
        symbols.rounding = Rounding::new(&mut names, is_taken);
        symbols
    }
}

/// A command or query, as all its uses show it.
pub struct GameCall {
    module: usize,
    line: u32,
    /// None if their number varies.
    params: Option<Vec<Type>>,
    answer: Option<Ty>,
}

impl Translator<'_> {
    /// A call of the game, which is then declared.
    pub(super) fn game_call(
        &mut self,
        (keyword, name): (&'static str, String),
        args: Vec<Expr>,
        answer: Option<Ty>,
        place: &Place,
    ) -> Expr {
        let own = || args.iter().map(Expr::ty);
        let new = || GameCall {
            module: self.module,
            line: place.line(),
            params: Some(own().collect()),
            answer,
        };
        let call = self.game_calls.entry((keyword, name.clone())).or_insert_with(new);
        let old = call.params.take().filter(|params| params.len() == args.len());
        call.params = old.map(|old| old.into_iter().zip(own()).map(|(a, b)| a.join(b)).collect());
        Expr::call(name, args, plain_type(answer))
    }

    fn type_name(&self, ty: Option<Ty>) -> String {
        match ty {
            Some(Ty::Enum(index)) => self.symbols.enums[index].0.clone(),
            _ => plain_type(ty).to_string(),
        }
    }

    fn zero(&self, ty: Option<Ty>) -> Expr {
        if let Some(Ty::Enum(index)) = ty { self.case(index, 0) } else { plain_type(ty).zero() }
    }

    pub(super) fn declaration(&mut self, variable: &model::Expr, value: &model::Expr) -> String {
        let name = self.symbols.variables[variable.name()].0.clone();
        let is_float = self.value(variable).ty() == Type::Float;
        match (value.is_literal(), self.value(value)) {
            (true, Expr::Int(whole)) if is_float => format!("global {name} = {whole}.0"),
            (true, value) => format!("global {name} = {value}"),
            (false, value) if is_float => format!("let {name}: float = {value}"),
            (false, value) => format!("let {name} = {value}"),
        }
    }

    /// For each module, its attributes and the declarations that Yarn leaves implicit.
    pub(super) fn heads(&mut self, scripts: &[Script]) -> Vec<Writer> {
        let mut heads: Vec<_> = scripts.iter().map(|_| Writer::new()).collect();
        for (head, script) in heads.iter_mut().zip(scripts) {
            head.at(1).module_attributes(&with_data(Attributes::new(), &script.tags, &[]));
        }
        for (name, variable) in self.types.variables.iter().filter(|it| it.1.value.is_none()) {
            let ty = self.types.of_expr(variable.first);
            let stated = if ty.is_none() { ": any" } else { "" };
            let zero = match ty {
                Some(Ty::Number) => self.value(variable.first).ty().zero(),
                ty => self.zero(ty),
            };
            let (name, module) = &self.symbols.variables[name];
            heads[*module]
                .at(variable.first.place.line())
                .row(format!("global {name}{stated} = {zero}"));
        }
        for (index, section) in self.flow.sections.iter().enumerate().filter(|it| it.1.counts_open)
        {
            let row = format!("global {} = 0 per talk", self.symbols.counters[&index]);
            heads[section.module].at(section.place.line()).row(row);
        }
        heads.iter_mut().for_each(Writer::blank);
        for ((keyword, name), call) in &self.game_calls {
            let params = match call.params.as_deref() {
                None => "args: any...".to_owned(),
                Some([ty]) => format!("value: {ty}"),
                Some(all) => {
                    let params =
                        all.iter().zip(1..).map(|(ty, number)| format!("arg{number}: {ty}"));
                    params.collect::<Vec<_>>().join(", ")
                }
            };
            let mut row = format!("{keyword} {name}({params})");
            if *keyword == "query" {
                row += &format!(" -> {} = {}", self.type_name(call.answer), self.zero(call.answer));
            }
            heads[call.module].at(call.line).row(row);
        }
        heads
    }
}

/// The game sees a case as text, and may answer with any number.
pub fn plain_type(ty: Option<Ty>) -> Type {
    match ty {
        Some(Ty::Bool) => Type::Bool,
        Some(Ty::Number) => Type::Float,
        Some(Ty::Text | Ty::Enum(_)) => Type::Text,
        None => Type::Any,
    }
}
