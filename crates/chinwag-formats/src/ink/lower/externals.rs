//! Each `EXTERNAL` is a command, whose stand-in answer leads to its ink function.

use super::Lowering;
use super::calls::nothing;
use super::plan::is_idle;
use super::rows::{Mark, Step};
use crate::ink::model::{self, ExternalId, Jump, Kind, Target};
use crate::ink::values::{Ty, Value};
use crate::writer::{Expr, Names, Op, Type, Writer};

/// What an external answers when no game is attached, if its ink function is to run instead.
const NO_GAME: &str = "(no game)";

impl<'a> Lowering<'a> {
    pub fn external(&mut self, id: ExternalId, written: &[model::Expr], is_kept: bool) -> Value {
        let fallback =
            self.story.externals[id].fallback.filter(|_| self.fixed_fallback(id).is_none());
        let mut operands = Vec::new();
        for argument in written {
            let value = self.values.translate(argument, self.at, self);
            operands.push(Some(if fallback.is_some() { self.hold("value", value) } else { value }));
        }
        let arguments =
            Vec::from_iter(operands.iter().flatten().map(|it| self.values.for_game(it.clone())));
        let command =
            format!("do {}", Expr::call(&self.naming.externals[id], arguments, Type::Any));
        let ty = if is_kept { self.values.answer(id) } else { Ty::Void };
        self.mark(Mark::Barrier);
        if ty == Ty::Void && fallback.is_none() {
            self.code(command);
            return nothing();
        }
        let name = self.temp("answer");
        let answer = Expr::name(&name, Type::Any);
        self.code(format!("temp {name} = {command}"));
        if let Some(flow) = fallback {
            let rows = self.block(|this| {
                let jump = Jump {
                    target: Target::Place(this.story.flows[flow].place),
                    arguments: written.to_vec(),
                };
                let value = this.call_of(flow, &jump, &operands, ty != Ty::Void);
                if ty != Ty::Void {
                    this.code(format!("set {name} = {}", this.values.convert(value, ty, this.at)));
                }
            });
            self.push(Step::If(vec![(
                Some(answer.clone().binary(Op::Equal, Expr::text(NO_GAME))),
                rows,
            )]));
        }
        match ty {
            Ty::Void => nothing(),
            _ if fallback.is_some() && ty != Ty::Any => {
                let typed = self.temp("answer");
                self.code(format!("temp {typed}: {} = {answer}", self.values.spell(ty)));
                Value { expr: Expr::name(typed, self.values.written_type(ty)), ty }
            }
            _ => Value { expr: Expr::name(name, self.values.written_type(ty)), ty },
        }
    }

    /// What an external's ink function gives, if it does nothing else.
    pub fn fixed_fallback(&self, id: ExternalId) -> Option<Option<&'a model::Expr>> {
        use model::Expr::{Bool, Float, Int, Text};
        let Some(flow) = self.story.externals[id].fallback else { return Some(None) };
        match &self.story.flows[flow].body.iter().find(|it| !is_idle(it))?.kind {
            Kind::Return(None) => Some(None),
            Kind::Return(Some(value @ (Bool(_) | Int(_) | Float(_)))) => Some(Some(value)),
            Kind::Return(Some(value @ Text(nodes)))
                if nodes.iter().all(|it| matches!(it.kind, Kind::Text(_))) =>
            {
                Some(Some(value))
            }
            _ => None,
        }
    }

    pub fn declare_external(&mut self, id: ExternalId, out: &mut Writer) {
        let (mut names, ty) = (Names::new(), self.values.answer(id));
        let parameters = self.story.externals[id]
            .parameters
            .iter()
            .map(|it| format!("{}: any", names.fresh(it)));
        if self.fixed_fallback(id).is_none() {
            out.comment("With no game attached it gives this answer, and then its fallback plays.");
        }
        let answer = match self.fixed_fallback(id) {
            None => format!(" -> any = {}", Expr::text(NO_GAME)),
            Some(_) if ty == Ty::Void => String::new(),
            Some(None) => format!(" -> {} = {}", self.values.spell(ty), self.values.zero(ty)),
            Some(Some(value)) => {
                format!(" -> {} = {}", self.values.spell(ty), self.converted(value, ty))
            }
        };
        out.row(format_args!(
            "command {}({}){answer}",
            self.naming.externals[id],
            Vec::from_iter(parameters).join(", ")
        ));
    }
}
