//! Code as typed expressions, and words as text.

use chinwag_syntax::is_name;

use super::Module;
use crate::writer::{Attributes, Expr, Op, Speaker, Text, Type};
use crate::yack::model::{Code, Part, Variable, Words};
use crate::yack::symbols::{self, Symbol};
use crate::yack::types::{common, reckoned};

/// The value as the given type, where Chinwag would not convert it unasked.
fn convert(value: Expr, to: Type) -> Expr {
    match (value.ty(), to, value) {
        (_, Type::Int | Type::Float, Expr::Bool(value)) => Expr::Int(value.into()),
        (Type::Bool, Type::Int | Type::Float, value) => Expr::call("int", [value], Type::Int),
        (from, Type::Text, value) if from != Type::Text => Expr::call("text", [value], Type::Text),
        (.., value) => value,
    }
}

/// One side of a sum or an ordering that is done in the given type.
fn operand(value: Expr, ty: Type) -> Expr {
    match (value.ty(), ty) {
        (Type::Bool, Type::Any) => convert(value, Type::Int),
        (Type::Speaker, _) => convert(value, Type::Text),
        _ => convert(value, ty),
    }
}

fn actor(name: &str) -> Expr {
    match symbols::speaker(name) {
        Speaker::Player => Expr::name("player", Type::Speaker),
        Speaker::Npc => Expr::name("npc", Type::Speaker),
        _ if is_name(name) => Expr::name(name, Type::Speaker),
        _ => Expr::call("speaker", [Expr::text(name)], Type::Speaker),
    }
}

/// The values joined as one text, in a tree that is shallow however many there are.
fn joined(values: &[Expr]) -> Expr {
    const LONGEST_CHAIN: usize = 16;
    if values.len() > LONGEST_CHAIN {
        let (left, right) = values.split_at(values.len() / 2);
        return joined(left).binary(Op::Add, joined(right));
    }
    let texts = values.iter().map(|value| convert(value.clone(), Type::Text));
    texts.reduce(|all, next| all.binary(Op::Add, next)).unwrap_or(Expr::text(""))
}

impl Module<'_> {
    /// A row's conditions as one.
    pub(super) fn all(&mut self, tests: &[Code]) -> Option<Expr> {
        Expr::all(tests.iter().map(|test| self.condition(test)))
    }

    fn condition(&mut self, code: &Code) -> Expr {
        match code {
            // `[ann]` asks whether the player is playing Ann.
            Code::Variable(variable) if self.symbols.cast.is_actor(variable) => {
                actor("player").binary(Op::Equal, actor(variable.name()))
            }
            Code::Binary(left, op @ (Op::And | Op::Or), right) => {
                self.condition(left).binary(*op, self.condition(right))
            }
            _ => self.value(code).truthy(),
        }
    }

    pub(super) fn value(&mut self, code: &Code) -> Expr {
        match code {
            Code::Bool(value) => Expr::Bool(*value),
            Code::Int(value) => Expr::Int(*value),
            Code::Float(value) => Expr::Float(*value),
            Code::Text(words) => self.text_value(words),
            Code::Variable(variable) => self.variable(variable),
            Code::Call(name, args) => self.call(&Symbol::Query(name.clone()), args),
            Code::Builtin(name, args, ty) => {
                let mut args: Vec<_> = args.iter().map(|arg| self.value(arg)).collect();
                match args.as_slice() {
                    [converted] if converted.ty() == *ty => args.remove(0),
                    _ => Expr::call(*name, args, *ty),
                }
            }
            Code::SlotsFilled => self.slots_filled.clone(),
            Code::Not(inner) => self.condition(inner).negated(),
            Code::Negate(inner) => Expr::Negate(convert(self.value(inner), Type::Int).into()),
            Code::Binary(left, op, right) => self.binary(left, *op, right),
            Code::Either(parts) => {
                let (then, otherwise) = (self.value(&parts[1]), self.value(&parts[2]));
                let ty = common(then.ty(), otherwise.ty());
                Expr::choose(self.condition(&parts[0]), convert(then, ty), convert(otherwise, ty))
            }
        }
    }

    fn binary(&mut self, left: &Code, op: Op, right: &Code) -> Expr {
        let (left, right) = (self.value(left), self.value(right));
        let ty = match op {
            Op::And | Op::Or => {
                if left.ty() != Type::Bool || right.ty() != Type::Bool {
                    let message =
                        format!("this `{op}` gives true or false, never one of its sides");
                    self.report.warn(self.line, message, "to pick a side, write `a ? b : c`");
                }
                return left.truthy().binary(op, right.truthy());
            }
            Op::Equal | Op::NotEqual => {
                let ty = common(left.ty(), right.ty());
                return convert(left, ty).binary(op, convert(right, ty));
            }
            _ if op.is_comparison() => reckoned(left.ty(), Op::Subtract, right.ty()),
            _ => reckoned(left.ty(), op, right.ty()),
        };
        operand(left, ty).binary(op, operand(right, ty))
    }

    pub(super) fn variable(&self, variable: &Variable) -> Expr {
        if self.symbols.cast.is_actor(variable) {
            return actor(variable.name());
        }
        let (name, ty) = self.symbols.name_and_type(&Symbol::Variable(variable.clone()));
        Expr::name(name, ty)
    }

    pub(super) fn call(&mut self, function: &Symbol, args: &[Code]) -> Expr {
        let (name, ty) = self.symbols.name_and_type(function);
        Expr::call(name, args.iter().map(|arg| self.value(arg)).collect::<Vec<_>>(), ty)
    }

    pub(super) fn assignment(
        &mut self,
        variable: &Variable,
        op: Option<Op>,
        value: &Code,
    ) -> String {
        let (variable, value) = (self.variable(variable), self.value(value));
        match op {
            None => format!("set {variable} = {value}"),
            Some(op) => {
                let ty = reckoned(variable.ty(), op, value.ty());
                format!("set {variable} {op}= {}", operand(value, ty))
            }
        }
    }

    /// Words as a value. Those with a `SAY` number are a phrase, so that they can be translated.
    fn text_value(&mut self, words: &Words) -> Expr {
        let Some(number) = &words.number else { return self.joined_parts(words) };
        let mut words = words.clone();
        words.take_caret();
        if words.values().next().is_some() || words.is_blank() {
            let message =
                format!("this text is put together in code, so it loses its number {number}");
            self.report.warn(self.line, message, "speak it as a line to have it translated");
            return self.joined_parts(&words);
        }
        let name = self.symbols.local_name(&format!("say_{number}"), &mut self.names);
        let text = self.text(&words);
        self.helpers.at(self.line).row(format_args!("phrase {name}: {text}"));
        Expr::name(name, Type::Text)
    }

    fn joined_parts(&mut self, words: &Words) -> Expr {
        let parts = words.parts.iter().filter_map(|part| match part {
            Part::Plain(plain) => (!plain.is_empty()).then(|| Expr::text(plain)),
            Part::Value(value) => Some(self.value(value)),
        });
        joined(&parts.collect::<Vec<_>>())
    }

    fn text(&mut self, words: &Words) -> Text {
        let mut text = Text::default();
        for part in &words.parts {
            match part {
                Part::Plain(plain) => text.push(plain),
                Part::Value(value) => text.push_value(self.value(value)),
            }
        }
        text
    }

    /// The text of a line or choice, and its attributes with those that the words add.
    pub(super) fn spoken(&mut self, code: &Code, mut attributes: Attributes) -> (Text, Attributes) {
        let words = Words::of(code.clone());
        words.marks.aside.iter().for_each(|aside| self.out.note(aside));
        if words.marks.untranslated {
            attributes = attributes.with("#untranslated");
        }
        if words.marks.keeps_still {
            attributes = attributes.with("#notalk");
        }
        if let Some(animation) = &words.marks.animation {
            attributes = attributes.data("animation", &Expr::text(animation));
        }
        if let Some(number) = &words.number {
            attributes = attributes.data("voice", &Expr::text(number));
            if self.numbers.get(number.as_str()) == Some(&1) {
                attributes = attributes.id(number);
            }
        }
        (self.text(&words), attributes)
    }
}
