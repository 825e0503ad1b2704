//! Text that goes into a string or a choice, and is not said.

use super::Lowering;
use super::calls::with_arguments;
use super::plan::Form;
use super::rows::Mark;
use super::support::Part::Quotes;
use super::words::{Part, Words};
use crate::ink::model::{FlowKind, Kind, Node};
use crate::ink::values::Values;
use crate::writer::{Expr, Op, Type};

impl Lowering<'_> {
    /// A string in quotes.
    pub fn string(&mut self, nodes: &[Node]) -> Expr {
        let plain = nodes.iter().map(|node| match &node.kind {
            Kind::Text(words) => Some(words.as_str()),
            Kind::Newline => Some("\n"),
            _ => None,
        });
        if let Some(words) = plain.collect() {
            return Expr::Text(words);
        }
        let functions = &self.plan.functions;
        let is_section = self.story.flows[self.flow].kind == FlowKind::Function
            && functions.forms[self.flow] == Form::Section;
        if is_section && functions.called_in(nodes).iter().any(|&it| functions.prints[it]) {
            self.mark(Mark::Quoted);
        }
        if functions.is_steady(nodes) {
            let words = self.words(nodes);
            return joined(&words, self.values);
        }
        self.gather(|this| this.nodes(nodes))
    }

    /// The text that the rows of `write` print.
    pub fn gather(&mut self, write: impl FnOnce(&mut Self)) -> Expr {
        let (begin, finish) =
            (self.supporting(Quotes, "begin_text"), self.supporting(Quotes, "finish_text"));
        let was_quoting = std::mem::replace(&mut self.is_quoting, true);
        self.code(format!("call {begin}"));
        self.in_turn([], write);
        self.is_quoting = was_quoting;
        let name = self.temp("words");
        self.code(format!("temp {name} = call {finish}"));
        Expr::name(name, Type::Text)
    }

    pub fn quote(&mut self, words: Words) {
        let (add, text) = (self.supporting(Quotes, "add_text"), self.translatable(words));
        self.code(format!("call {add}({text})"));
    }

    pub fn quote_mark(&mut self, mark: Mark) {
        let name = match mark {
            Mark::Newline => "break_text",
            Mark::Glue => "glue_text",
            Mark::Blank => "add_blank",
            Mark::Barrier | Mark::Tag | Mark::Quoted | Mark::Fresh => return,
        };
        let section = self.supporting(Quotes, name);
        self.code(format!("call {section}"));
    }

    pub fn quoted_call(&mut self, code: String) {
        let (enter, leave) =
            (self.supporting(Quotes, "enter_text"), self.supporting(Quotes, "leave_text"));
        [format!("call {enter}"), code, format!("call {leave}")]
            .into_iter()
            .for_each(|it| self.code(it));
    }

    /// The words as a value. Any letters go into a phrase, so that translators get them.
    pub fn translatable(&mut self, mut words: Words) -> Expr {
        if !has_letters(&words) {
            return joined(&words, self.values);
        }
        let (mut parameters, mut arguments) = (Vec::new(), Vec::new());
        self.lift(&mut words, &mut parameters, &mut arguments);
        let name = self.naming.names.fresh(&format!("{}_words", self.naming.flows[self.flow]));
        let parameters = if parameters.is_empty() {
            String::new()
        } else {
            format!("({})", parameters.join(", "))
        };
        self.declare(format!("phrase {name}{parameters}: {}", words.spelled(false)));
        Expr::name(with_arguments(&name, &arguments), Type::Text)
    }

    /// Puts a parameter in place of each value and condition, as a phrase cannot see temps.
    fn lift(&mut self, words: &mut Words, parameters: &mut Vec<String>, arguments: &mut Vec<Expr>) {
        for part in &mut words.0 {
            let mut lifted = |this: &mut Self, expr: Expr, kind, ty: Type| {
                let name = this.naming.temp(kind, parameters.len());
                parameters.push(format!("{name}: {ty}"));
                arguments.push(expr);
                Expr::name(name, ty)
            };
            match part {
                Part::Value { shown, value } => {
                    *shown = lifted(self, self.values.as_text(value.clone()), "shown", Type::Text)
                }
                Part::If(branches) => {
                    for test in branches.iter_mut().filter_map(|it| it.0.as_mut()) {
                        *test = lifted(self, test.clone(), "holds", Type::Bool);
                    }
                    branches.iter_mut().for_each(|it| self.lift(&mut it.1, parameters, arguments));
                }
                Part::Plain(_) | Part::Variety(..) => {}
            }
        }
    }
}

fn has_letters(words: &Words) -> bool {
    words.0.iter().any(|part| match part {
        Part::Plain(words) => words.contains(char::is_alphabetic),
        Part::If(branches) => branches.iter().any(|it| has_letters(&it.1)),
        Part::Value { .. } | Part::Variety(..) => false,
    })
}

/// Words that hold no variety, as an expression.
pub fn joined(words: &Words, values: &Values) -> Expr {
    let text = |part: &Part| match part {
        Part::Plain(words) => Expr::text(words),
        Part::Value { value, .. } => values.as_text(value.clone()),
        Part::If(branches) => {
            branches.iter().rev().fold(Expr::text(""), |rest, (test, words)| match test {
                Some(test) => Expr::choose(test.clone(), joined(words, values), rest),
                None => joined(words, values),
            })
        }
        Part::Variety(..) => Expr::text(""),
    };
    words.0.iter().map(text).reduce(|all, next| all.binary(Op::Add, next)).unwrap_or(Expr::text(""))
}
