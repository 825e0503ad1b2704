//! The declarations at the top of a module: its cast, its state, and what it needs of the game.

use std::collections::HashMap;

use chinwag_syntax::{is_name, speaker_spelling};

use super::Module;
use crate::writer::{Expr, Names, Type};
use crate::yack::model::{Code, FirstValue, Variable};
use crate::yack::symbols::Symbol;

impl Module<'_> {
    pub(super) fn declarations(&mut self, used: &[(Symbol, u32)], first_values: &[FirstValue]) {
        let comments: HashMap<_, _> =
            first_values.iter().map(|it| (&it.variable, &it.comments)).collect();
        let cast = &self.symbols.cast;
        let (mut characters, mut state, mut game) = (Vec::new(), Vec::new(), Vec::new());
        for (symbol, line) in used {
            let (group, rank) = match symbol {
                Symbol::Character(_) => (&mut characters, 0),
                Symbol::Variable(variable) if cast.is_hosts(variable) => (&mut game, 0),
                Symbol::Variable(Variable::Own(..) | Variable::Answer(..)) => (&mut state, 1),
                Symbol::Variable(_) => (&mut state, 0),
                Symbol::Query(_) => (&mut game, 1),
                Symbol::Command(_) => (&mut game, 2),
            };
            group.push((rank, symbol, *line));
        }
        for mut group in [characters, state, game] {
            self.out.blank();
            group.sort_by_key(|&(rank, ..)| rank);
            for (_, symbol, line) in group {
                self.at(line);
                if let Symbol::Variable(variable) = symbol {
                    let comments = comments.get(variable).copied().into_iter().flatten();
                    comments.for_each(|comment| self.out.comment(comment));
                }
                let declaration = self.declaration(symbol);
                self.out.row(declaration);
            }
        }
        self.out.blank();
        self.out.append(std::mem::take(&mut self.helpers));
        self.out.blank();
    }

    fn declaration(&mut self, symbol: &Symbol) -> String {
        let (name, ty) = self.symbols.name_and_type(symbol);
        match symbol {
            Symbol::Character(_) if is_name(name) => format!("character {name}"),
            Symbol::Character(_) => format!("character {}", speaker_spelling(name)),
            Symbol::Variable(variable) if self.symbols.cast.is_hosts(variable) => {
                // An object or constant of the game stands in as its own name.
                let is_object = ty == Type::Any && !self.symbols.types.is_tested(symbol);
                let stand_in = if is_object { Expr::text(name) } else { ty.zero() };
                format!("extern {name}: {ty} = {stand_in}")
            }
            Symbol::Variable(variable) => self.state(variable, name, ty),
            Symbol::Query(_) => format!("query {}", self.function(symbol)),
            Symbol::Command(_) => format!("command {}", self.function(symbol)),
        }
    }

    fn state(&mut self, variable: &Variable, name: &str, ty: Type) -> String {
        let first = match self.symbols.first_value(variable) {
            // Every module must declare a global alike, so its value cannot be one module's phrase.
            Some(code @ Code::Text(_)) => Expr::text(code.plain().unwrap_or_default()),
            Some(constant) => self.value(constant),
            None => ty.zero(),
        };
        let ty = if first.ty() == ty { String::new() } else { format!(": {ty}") };
        match variable {
            Variable::Own(..) if !self.symbols.is_lent(&Symbol::Variable(variable.clone())) => {
                format!("var {name}{ty} = {first}")
            }
            Variable::Answer(..) => format!("var {name}{ty} = {first} per talk"),
            _ => format!("global {name}{ty} = {first}"),
        }
    }

    fn function(&self, function: &Symbol) -> String {
        let (name, answer) = self.symbols.name_and_type(function);
        let signature = self.symbols.types.signature(function);
        let mut names = Names::new();
        let parameter = |&ty: &Type| format!("{}: {ty}", names.fresh(parameter_name(name, ty)));
        let mut parameters: Vec<_> = signature.parameters.iter().map(parameter).collect();
        parameters.extend(signature.takes_more.then(|| "args: any...".to_owned()));
        let head = format!("{name}({})", parameters.join(", "));
        if signature.answer_is_used {
            format!("{head} -> {answer} = {}", answer.zero())
        } else {
            head
        }
    }
}

/// Yack does not name parameters, so this goes by what is passed.
fn parameter_name(function: &str, ty: Type) -> &'static str {
    match (function, ty) {
        ("pause", Type::Float) => "seconds",
        ("run_code" | "eval_code" | "waitwhile", Type::Text) => "code",
        (_, Type::Bool) => "flag",
        (_, Type::Int | Type::Float) => "amount",
        (_, Type::Text) => "name",
        (_, Type::Speaker) => "actor",
        (_, Type::Any) => "value",
    }
}
