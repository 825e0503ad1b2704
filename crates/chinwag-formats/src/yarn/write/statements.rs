//! The statements of a node.

use super::Translator;
use super::values::{arithmetic, chain};
use crate::writer::{Attributes, Expr, Op, Type};
use crate::yarn::model::{self, Branch, ExprKind, Guard, Item, Kind, Statement};

/// Where Yarn hands the game a menu with nothing to pick, this is the way on.
const WAY_ON: &str = "* … [fallback] [#no_option]";

fn plays(statement: &Statement) -> bool {
    !matches!(statement.kind, Kind::Comment(_) | Kind::Declare(..) | Kind::Enum(..))
}

impl Translator<'_> {
    pub(super) fn statements(&mut self, body: &[Statement]) {
        let mut follows_menu = false;
        for statement in body {
            let (place, is_menu) = (&statement.place, matches!(statement.kind, Kind::Options(_)));
            self.at(place);
            if is_menu && follows_menu {
                self.out.row("menu");
            }
            follows_menu = is_menu || follows_menu && !plays(statement);
            match &statement.kind {
                Kind::Comment(text) => self.out.comment(text),
                Kind::Line(line) => self.line(line, 0),
                Kind::Options(items) => self.menu(items),
                Kind::LineGroup(items) => self.line_group(items),
                Kind::Branches(branches) => self.branches(branches),
                Kind::Set(variable, op, value) => self.set(variable, *op, value),
                Kind::Declare(variable, value, _) => {
                    let row = self.declaration(variable, value);
                    self.out.row(row);
                }
                Kind::Enum(name, _) => {
                    let (name, cases) = &self.symbols.enums[self.types.enum_names[&**name]];
                    self.out.row(format_args!("enum {name}: {}", cases.join(", ")));
                }
                Kind::Call(call) => {
                    let ExprKind::Call(name, args) = &call.kind else { continue };
                    let call = self.call_for_effect(name, args, place);
                    self.out.row(format_args!("do {call}"));
                }
                Kind::Command(words, values) => {
                    let call = self.command(words, values, place);
                    self.out.row(format_args!("do {call}"));
                }
                Kind::Jump(target) => self.go(target, false),
                Kind::Detour(target) => self.go(target, true),
                Kind::Return => self.leave(true),
                Kind::Stop => self.out.row("end"),
            }
        }
    }

    fn block(&mut self, body: &[Statement]) {
        self.out.indent();
        self.statements(body);
        self.out.dedent();
    }

    fn set(&mut self, variable: &model::Expr, op: Option<Op>, value: &model::Expr) {
        let (variable, value) = (self.value(variable), self.value(value));
        self.out.row(match op {
            None => format!("set {variable} = {value}"),
            Some(op @ (Op::Add | Op::Subtract)) => format!("set {variable} {op}= {value}"),
            Some(op) => format!("set {variable} = {}", arithmetic(variable.clone(), op, value)),
        });
    }

    pub(super) fn guarded(&mut self, guard: &Guard) -> Attributes {
        let attributes = Attributes::new().when(&guard.condition.as_ref().map(|it| self.value(it)));
        if guard.once { attributes.with("once") } else { attributes }
    }

    fn branches(&mut self, mut branches: &[Branch]) {
        let is_idle = |branch: &Branch| !branch.body.iter().any(plays);
        let mut is_negated = false;
        if let [first, second] = branches {
            if second.guard.is_empty() && second.body.is_empty() {
                branches = &branches[..1];
            } else {
                is_negated = first.body.is_empty() && !first.guard.once && second.guard.is_empty();
            }
        }
        for (index, branch) in
            branches.iter().enumerate().take(if is_negated { 1 } else { usize::MAX })
        {
            let condition = branch.guard.condition.as_ref().map(|it| self.value(it));
            let condition = if is_negated { condition.map(Expr::negated) } else { condition };
            let once = if branch.guard.once { " [once]" } else { "" };
            self.at(&branch.place).row(match (index, condition) {
                (0, condition) => format!("if {}{once}", condition.unwrap_or(Expr::Bool(true))),
                (_, Some(condition)) => format!("else if {condition}"),
                (_, None) => "else".to_owned(),
            });
            let branch = &branches[index + usize::from(is_negated)];
            self.block(&branch.body);
            if is_idle(branch) {
                self.out.block(|out| out.row("return [if false] // Nothing happens here."));
            }
        }
    }

    fn line_group(&mut self, items: &[Item]) {
        let items = self.pick(items.iter().collect(), |item| item.line.guard.complexity());
        self.out.indent();
        for (item, priority) in items {
            item.comments.iter().for_each(|comment| self.out.comment(comment));
            self.line(&item.line, priority);
            self.block(&item.body);
        }
        self.out.dedent();
    }

    fn menu(&mut self, items: &[Item]) {
        for Item { comments, line, body } in items {
            comments.iter().for_each(|comment| self.at(&line.place).comment(comment));
            // Yarn still lists an option that is spent, which `[once]` would hide.
            let (text, id) = self.wording(line, true);
            let mut needs = Vec::from_iter(line.guard.condition.as_ref().map(|it| self.value(it)));
            if let Some(id) = id.as_ref().filter(|_| line.guard.once) {
                needs.push(Expr::name(format!("seen(@{id})"), Type::Bool).negated());
            }
            let needs = chain(needs, Op::And).map(|needs| format!("needs {needs}"));
            let attributes = needs.into_iter().fold(Attributes::new(), Attributes::with);
            let target = match &body[..] {
                [Statement { kind: Kind::Jump(target), .. }] => self.plain_jump(target),
                _ => None,
            };
            let attributes = super::text::labelled(attributes, line, id, false);
            self.at(&line.place).choice(&text.text, target.as_deref(), &attributes);
            if target.is_none() {
                self.block(body);
            }
        }
        if items.iter().all(|item| !item.line.guard.is_empty()) {
            self.out.row(WAY_ON);
        }
    }
}
