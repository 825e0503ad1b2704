//! The statements of a node.

use super::values::{arithmetic, chain};
use super::{Translator, with_priority};
use crate::writer::{Attributes, Expr, Op, Type};
use crate::yarn::model::{self, Branch, ExprKind, Guard, Item, Kind, Statement};

/// Where Yarn hands the game a menu with nothing to pick, this is the way on.
const WAY_ON: &str = "* … [fallback] [#no_option]";

pub fn plays(statement: &Statement) -> bool {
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
                Kind::Line(line) => {
                    let attributes = self.guarded(&line.guard);
                    self.line(line, attributes)
                }
                Kind::Options(items) => self.menu(items),
                Kind::Link(_) => unreachable!("the reader puts every link in a menu"),
                Kind::LineGroup(items) => self.line_group(items),
                Kind::Branches(branches) => self.branches(branches),
                Kind::Set(..) | Kind::Call(_) | Kind::Command(..) => {
                    self.action(statement, Attributes::NONE)
                }
                Kind::Declare(variable, value, _) => {
                    let row = self.declaration(variable, value);
                    self.out.row(row);
                }
                Kind::Enum(name, _) => {
                    let (name, cases) = &self.symbols.enums[self.types.enum_names[&**name]];
                    self.out.row(format_args!("enum {name}: {}", cases.join(", ")));
                }
                Kind::Jump(target) => self.go(target, false),
                Kind::Detour(target) => self.go(target, true),
                Kind::Return => self.leave(true),
                Kind::Stop => self.out.row("end"),
            }
        }
    }

    pub(super) fn block(&mut self, body: &[Statement]) {
        self.out.indent();
        self.statements(body);
        self.out.dedent();
    }

    /// A `set`, a `call` or a command.
    pub(super) fn action(
        &mut self,
        Statement { place, kind }: &Statement,
        attributes: &Attributes,
    ) {
        let code = match kind {
            Kind::Set(variable, op, value) => self.set(variable, *op, value),
            Kind::Call(model::Expr { kind: ExprKind::Call(name, args), .. }) => {
                format!("do {}", self.call_for_effect(name, args, place))
            }
            Kind::Command(words, values) => format!("do {}", self.command(words, values, place)),
            _ => return,
        };
        self.at(place).statement(code, attributes);
    }

    fn set(&mut self, variable: &model::Expr, op: Option<Op>, value: &model::Expr) -> String {
        if let Some(op) = op.filter(|_| self.types.is_loose) {
            let result = self.loose_pair(variable, op, value, &value.place);
            return format!("set {} = {result}", self.value(variable));
        }
        let variable = self.value(variable);
        let value = self.value_beside(value, variable.ty());
        match op {
            None => format!("set {variable} = {value}"),
            Some(op @ (Op::Add | Op::Subtract)) => format!("set {variable} {op}= {value}"),
            Some(op) => format!(
                "set {variable} = {}",
                arithmetic(variable.clone(), op, value, &self.symbols.rounding)
            ),
        }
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
        if self.plays_once(branches) {
            return;
        }
        for (index, branch) in
            branches.iter().enumerate().take(if is_negated { 1 } else { usize::MAX })
        {
            let condition = branch.guard.condition.as_ref().map(|it| self.condition(it));
            let condition = if is_negated { condition.map(Expr::negated) } else { condition };
            let once = if branch.guard.once { " [once]" } else { "" };
            let row = match (index, condition) {
                (0, Some(Expr::Bool(true))) => format!("if true{once} [@{}]", self.block_id()),
                (0, Some(condition)) => format!("if {condition}{once}"),
                (0, None) => self.first_time(),
                (_, Some(condition)) => format!("else if {condition}"),
                (_, None) => "else".to_owned(),
            };
            self.at(&branch.place).row(row);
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
            let attributes = with_priority(self.guarded(&item.line.guard), priority);
            self.line(&item.line, attributes);
            self.block(&item.body);
        }
        self.out.dedent();
    }

    fn menu(&mut self, items: &[Item]) {
        for Item { comments, line, body } in items {
            comments.iter().for_each(|comment| self.at(&line.place).comment(comment));
            // Yarn still lists an option that is spent, which `[once]` would hide.
            let (text, id) = self.wording(line, true);
            let mut needs =
                Vec::from_iter(line.guard.condition.as_ref().map(|it| self.condition(it)));
            if let Some(id) = id.as_ref().filter(|_| line.guard.once) {
                needs.push(Expr::name(format!("seen(@{id})"), Type::Bool).negated());
            }
            let word = if line.version.is_old() { "if" } else { "needs" };
            let needs = chain(needs, Op::And).map(|needs| format!("{word} {needs}"));
            let attributes = needs.into_iter().fold(Attributes::new(), Attributes::with);
            let target = match &body[..] {
                [Statement { kind: Kind::Jump(target), .. }] => self.plain_jump(target),
                _ => None,
            };
            let id = id.or_else(|| self.id_without_name(line, target.as_deref()));
            let attributes = super::text::labelled(attributes, line, id, false);
            self.at(&line.place).choice(&text.text, target.as_deref(), &attributes);
            if target.is_none() {
                self.block(body);
            }
        }
        if items.iter().all(|item| !item.line.guard.is_empty() && !item.line.version.is_old()) {
            self.out.row(WAY_ON);
        }
    }
}
