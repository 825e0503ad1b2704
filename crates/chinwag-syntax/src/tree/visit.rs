//! The one walk over all that a row holds.
//!
//! Whatever only looks for something (every target, each name, the values in a text) filters
//! [`Tree::walk`]. It then finds that in a new kind of row or expression too, since the matches
//! here name every kind. Only what gives each kind a meaning of its own matches them for itself.

use super::*;

/// Anything in a row that holds more, or that is looked for. A row's block is no part of it: see
/// [`Tree::children`].
#[derive(Clone, Copy, Debug)]
pub enum Node {
    /// By its index in [`Tree::rows`].
    Row(usize),
    Attribute(Attribute),
    Expr(ExprId),
    /// Of a query, a command or a built-in function.
    Call(Call),
    Target(Ref<Target>),
    /// The words of a row, or of one case of a form or branch of a variety.
    Text(Text),
    Part(Part),
}

impl Tree {
    /// A node and all that it holds, each before what it holds in turn, and in source order.
    ///
    /// ```
    /// use chinwag_syntax::{Node, parse};
    ///
    /// let script = "* Ask {visits(mill)} times -> hub [if seen(inn)]";
    /// let tree = parse(script);
    /// let targets = tree.walk(Node::Row(0)).filter_map(|node| match node {
    ///     Node::Target(target) => Some(&script[tree[target].path.range()]),
    ///     _ => None,
    /// });
    /// assert!(targets.eq(["mill", "hub", "inn"]));
    /// ```
    pub fn walk(&self, from: Node) -> impl Iterator<Item = Node> {
        let mut pending = vec![from];
        std::iter::from_fn(move || {
            let node = pending.pop()?;
            let first = pending.len();
            self.visit_inside(node, &mut |inner| pending.push(inner));
            pending[first..].reverse();
            Some(node)
        })
    }

    /// [`Self::walk`] for each row in turn.
    pub fn walk_all(&self) -> impl Iterator<Item = Node> {
        (0..self.rows.len()).flat_map(|row| self.walk(Node::Row(row)))
    }

    /// Visits what a node holds directly, for a walk that prunes or keeps track of its depth.
    /// A row's attributes come last.
    pub fn visit_inside(&self, node: Node, visit: &mut impl FnMut(Node)) {
        match node {
            Node::Row(row) => {
                let Row { kind, attributes, .. } = self.rows[row];
                self.inside_row(kind, visit);
                self[attributes].iter().copied().map(Node::Attribute).for_each(visit);
            }
            Node::Attribute(Attribute { kind: AttributeKind::For { items, .. }, .. }) => {
                visit(Node::Expr(items));
            }
            // Data is not said, so it is no `Text`.
            Node::Attribute(Attribute { kind: AttributeKind::Data(pair), .. }) => {
                for part in &self[pair.parts] {
                    self.visit_inside(Node::Part(*part), visit);
                }
            }
            Node::Attribute(attribute) => exprs(attribute.kind.condition(), visit),
            Node::Expr(expr) => self.inside_expr(self[expr].kind, visit),
            Node::Call(call) => exprs(self[call.args].iter().copied(), visit),
            Node::Target(target) => {
                let Target { value, args, .. } = self[target];
                exprs(value.iter().chain(&self[args]).copied(), visit);
            }
            Node::Text(text) => self[text].iter().copied().map(Node::Part).for_each(visit),
            Node::Part(Part::Value(value)) => visit(Node::Expr(value)),
            Node::Part(Part::List(listing)) => visit(Node::Expr(self[listing].items)),
            Node::Part(Part::Grouped(number)) => visit(Node::Expr(self[number].value)),
            Node::Part(Part::Form(form)) => {
                visit(Node::Expr(self[form].subject));
                self[self[form].cases].iter().for_each(|case| visit(Node::Text(case.text)));
            }
            Node::Part(Part::Variety(variety)) => {
                self[self[variety].branches].iter().copied().map(Node::Text).for_each(visit);
            }
            Node::Part(Part::Literal { .. } | Part::Count(_)) => {}
            Node::Part(Part::Open(_) | Part::Close(_) | Part::Empty(_)) => {}
        }
    }

    fn inside_row(&self, kind: RowKind, visit: &mut impl FnMut(Node)) {
        use RowKind::*;
        match kind {
            Line { speaker, is_ditto, text, .. } => {
                // The speaker of a `|` row is written on the line that it continues.
                if let (Speaker::Value(speaker), false) = (speaker, is_ditto) {
                    visit(Node::Expr(speaker));
                }
                visit(Node::Text(text));
            }
            Choice { text, target } => {
                visit(Node::Text(text));
                target.map(Node::Target).into_iter().for_each(visit);
            }
            Jump(target) | Call(target) | Offer(target) => visit(Node::Target(target)),
            If(condition) | ElseIf(condition) => visit(Node::Expr(condition)),
            Set(assignment) => {
                exprs(self[assignment].of, visit);
                visit(match self[assignment].value {
                    Assigned::Value(value) => Node::Expr(value),
                    Assigned::Answer(call) => Node::Call(call),
                    Assigned::Result(target) => Node::Target(target),
                });
            }
            Do(call) => visit(Node::Call(call)),
            Variable(variable) => exprs(self[variable].value, visit),
            Function(function) => exprs(self[function].stand_in, visit),
            Phrase { text, .. } => visit(Node::Text(text)),
            Use(used) | Patch(used) => {
                exprs(self[self[used].bindings].iter().map(|binding| binding.value), visit);
            }
            Override { target, action } => {
                use super::Override::*;
                visit(Node::Target(target));
                match action {
                    Reword(text) => visit(Node::Text(text)),
                    Redirect(target) => visit(Node::Target(target)),
                    Replace | Before | After | Extend | Guard | Remove => {}
                }
            }
            Return(value) => exprs(value, visit),
            End { .. } | Else | Pick(_) | Menu | PickFrom { .. } | OfferFrom(_) | Pool(_) => {}
            Invalid | Section { .. } | OnEnd | Enum { .. } | Character(_) => {}
        }
    }

    fn inside_expr(&self, kind: ExprKind, visit: &mut impl FnMut(Node)) {
        use ExprKind::*;
        match kind {
            Not(operand) | Negate(operand) => visit(Node::Expr(operand)),
            Binary { left, right, .. } => exprs([left, right], visit),
            If { condition, then, otherwise } => exprs([condition, then, otherwise], visit),
            Of { who: operand, .. } | Field { object: operand, .. } => visit(Node::Expr(operand)),
            Call(call) => visit(Node::Call(call)),
            Seen(target) | Visits(target) | Available(target) => visit(Node::Target(target)),
            Invalid | Bool(_) | Int(_) | Float(_) | Text(_) | Path(_) | Words(_) => {}
        }
    }
}

fn exprs(exprs: impl IntoIterator<Item = ExprId>, visit: &mut impl FnMut(Node)) {
    exprs.into_iter().map(Node::Expr).for_each(visit);
}
