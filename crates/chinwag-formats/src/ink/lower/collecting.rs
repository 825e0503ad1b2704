//! Choices that are collected one by one, and the threads and tunnels among them.
//!
//! Each notes, with the supporting module, a section at which to go on and its flow's variables.

use super::Lowering;
use super::plan::Entry;
use super::rows::{Label, Mark, Step};
use super::support::Part;
use super::words::Side;
use crate::ink::model::{Jump, Kind, Target, VariableId};
use crate::ink::values::{Ty, Value};
use crate::writer::{Expr, Op, Type};

impl Lowering<'_> {
    pub fn wait(&mut self, is_done: bool) -> String {
        format!("-> {}({is_done})", self.supporting(Part::Choices, "wait"))
    }

    pub fn go_back(&mut self) -> String {
        format!("-> {}", self.supporting(Part::Stack, "back"))
    }

    /// Notes the flow's variables, and makes the section that takes them back and runs `rest`.
    /// Those that are `lent` may be changed for good.
    fn resumption(
        &mut self,
        name: &str,
        lent: &[VariableId],
        rest: impl FnOnce(&mut Self),
    ) -> (Label, String) {
        let (label, name) = self.naming.section(self.file(), name);
        let mut taken = Vec::new();
        for &id in self.plan.storage.locals[self.flow].iter().filter(|it| !lent.contains(it)) {
            let (variable, kind) = (
                self.naming.variables[id].clone(),
                self.support.stack(self.values, self.own_type(id)),
            );
            let [keep, take] = ["keep", "take"]
                .map(|verb| self.supporting(Part::Stack, &format!("{verb}_{kind}")));
            self.code(format!("call {keep}({variable})"));
            taken.push(format!("set {variable} = call {take}"));
        }
        let first = self.sections.len();
        let rows = self.block(|this| {
            taken.into_iter().for_each(|it| this.code(it));
            rest(this);
        });
        self.add_section(Some(name.clone()), label, rows);
        self.sections[first..].rotate_right(1);
        (label, name)
    }

    /// A section that only leads back to a label. Play gets to that by other ways, as far as glue goes.
    fn way_to(&mut self, label: Label, is_tunnel: bool, lent: &[VariableId]) -> String {
        let name = self.naming.wanted_name(label).to_owned();
        let (_, name) = self.resumption(&name, lent, |this| {
            if is_tunnel && this.plan.routes.goes_onward {
                let onward = this.supporting(Part::Stack, "onward");
                this.code(format!("-> {onward} [if ink_goes_onward]"));
            }
            let code = format!("-> {}", this.target(label));
            this.push(Step::Go(code, Vec::new()));
        });
        name
    }

    pub fn keep_way_back(&mut self, back: Label, lent: &[VariableId]) {
        let (next, tunnel) =
            (self.way_to(back, true, lent), self.supporting(Part::Stack, "tunnel"));
        self.code(format!("call {tunnel}({next})"));
    }

    pub fn keep_thread(&mut self, after: Label) {
        let (next, thread) =
            (self.way_to(after, false, &[]), self.supporting(Part::Choices, "thread"));
        self.resumed.push(after);
        self.code(format!("call {thread}({next})"));
    }

    /// `->-> onward`: the caller takes its variables back, and then the jump is made.
    pub fn return_onward(&mut self, jump: &Jump) {
        let name = format!("{}_onward", self.naming.flows[self.flow]);
        let store = |this: &mut Self, Value { expr, ty }| {
            let global = this.naming.names.fresh(&format!("{name}_value"));
            this.declare(format!(
                "global {global}: {} = {}",
                this.values.spell(ty),
                this.values.zero(ty)
            ));
            this.code(format!("set {global} = {expr}"));
            Value { expr: Expr::name(global, this.values.written_type(ty)), ty }
        };
        let operands = self.in_turn(&jump.arguments, |this| this.operands(jump));
        let operands = Vec::from_iter(operands.into_iter().map(|it| it.map(|it| store(self, it))));
        if let Target::Variable(variable) = jump.target {
            let held = self.read(variable);
            let held = store(self, held);
            self.bindings.insert(variable, super::Binding::Value(held));
        }
        let (label, name) = self.naming.section(self.file(), &name);
        let rows = self.block(|this| this.leap_with("->", jump, &operands));
        self.bindings.clear();
        self.add_section(Some(name.clone()), label, rows);
        let code = format!("-> {}({name})", self.supporting(Part::Stack, "back_and_on"));
        self.push(Step::Go(code, vec![label]));
    }

    pub fn collect(&mut self, entry: &Entry) {
        self.at = entry.node.at;
        let Kind::Choice(choice) = &entry.node.kind else { return self.declaration(entry.node) };
        let (mut words, tags) = self.choice_text(entry, choice);
        words.tidy();
        [Side::Start, Side::End].into_iter().for_each(|side| words.trim(side));
        let mut text = self.translatable(words);
        if choice.condition.as_ref().is_some_and(|it| !self.plan.functions.is_pure(it)) {
            text = self.hold("words", Value { expr: text, ty: Ty::Text }).expr;
        }
        let condition = self.condition(entry, false);
        let unspent = (!choice.is_sticky).then(|| self.was_seen(choice.place).negated());
        let rows = self.block(|this| {
            let name = format!("{}_picked", this.naming.wanted_name(choice.place));
            let (label, next) = this.resumption(&name, &[], |this| {
                if !choice.is_fallback {
                    this.mark(Mark::Fresh);
                    this.count_turn();
                }
                this.choice_body(choice, true);
            });
            this.resumed.push(label);
            let code = if choice.is_fallback {
                format!("call {}({next})", this.supporting(Part::Choices, "fallback"))
            } else {
                let tags = tags.iter().map(|it| it.whole()).reduce(|all, next| {
                    all.binary(Op::Add, Expr::text(" #")).binary(Op::Add, next)
                });
                let arguments = [Expr::name(next, Type::Any), text, tags.unwrap_or(Expr::text(""))];
                format!(
                    "call {}",
                    Expr::call(this.supporting(Part::Choices, "choice"), arguments, Type::Any)
                )
            };
            this.code(code);
        });
        match Expr::all(condition.into_iter().chain(unspent)) {
            Some(test) => self.push(Step::If(vec![(Some(test), rows)])),
            None => self.rows.extend(rows),
        }
    }
}
