//! The narrowest shape of each slot.

use std::collections::HashSet;

use super::graph::{Graph, Slot, Source};
use super::rules::{Operation, fixed_shape};
use super::shape::Shape;
use crate::ink::model::{Expr, Operator, Part, Story};

pub(super) struct Inference<'a> {
    pub graph: Graph<'a>,
    pub shapes: Vec<Shape>,
    /// The operations whose result must be exact, each as it is spelled.
    exact: HashSet<String>,
    /// The same among the story's own expressions, which is quicker to ask.
    exact_at: HashSet<*const Expr>,
}

impl<'a> Inference<'a> {
    pub fn of(story: &'a Story) -> Self {
        let mut this = Inference {
            graph: Graph::of(story),
            shapes: Vec::new(),
            exact: HashSet::new(),
            exact_at: HashSet::new(),
        };
        this.solve();
        this.guess_unset();
        this.drop_what_is_never_seen();
        this.keep_whole_floats();
        this.solve();
        this.mark_emptied_lists();
        this
    }

    pub fn is_exact(&self, expr: &Expr) -> bool {
        could_be_exact(expr) && !self.exact.is_empty() && self.exact.contains(&format!("{expr:?}"))
    }

    /// It holds for all that are spelled alike, since what is translated may be a copy.
    pub fn make_exact(&mut self, exprs: &[&Expr]) {
        self.exact.extend(exprs.iter().map(|expr| format!("{expr:?}")));
        let exact = self.graph.exprs.iter().filter(|it| self.is_exact(it.1));
        self.exact_at = exact.map(|it| std::ptr::from_ref(it.1)).collect();
    }

    pub fn shape(&self, expr: &Expr) -> Shape {
        match (Operation::of(expr), self.graph.slot(expr)) {
            (Some(operation), _) => operation
                .result(&self.operands(expr), self.exact_at.contains(&std::ptr::from_ref(expr))),
            (_, Some(slot)) => self.shapes[slot],
            _ => fixed_shape(expr),
        }
    }

    pub fn operands(&self, expr: &Expr) -> Vec<Shape> {
        expr.operands().into_iter().map(|it| self.shape(it)).collect()
    }

    /// Every operation with its operands. The cases of a switch are comparisons.
    pub fn operations(&self) -> Vec<(Operation, Vec<&'a Expr>)> {
        let exprs = self.graph.exprs.iter();
        let written = exprs.filter_map(|(_, expr)| Some((Operation::of(expr)?, expr.operands())));
        let equal = Operation::Binary(Operator::Equal);
        written.chain(self.graph.compared.iter().map(|pair| (equal, pair.to_vec()))).collect()
    }

    /// What the source adds to the slot.
    pub fn given(&self, slot: Slot, source: Source) -> Shape {
        match source {
            Source::Expr(expr) => self.shape(expr),
            Source::Assigned(_) if self.shapes[slot].is_never() => Shape::NEVER,
            Source::Assigned(expr) => {
                Operation::Keep.result(&[self.shapes[slot], self.shape(expr)], false)
            }
            Source::Slot(from) => self.shapes[from],
            Source::Fixed(shape) => shape,
        }
    }

    pub fn solve(&mut self) {
        let count = self.graph.sources.len();
        self.shapes = vec![Shape::NEVER; count];
        let (mut readers, mut waiting) = (vec![Vec::new(); count], Vec::new());
        for (slot, sources) in self.graph.sources.iter().enumerate() {
            for &source in sources {
                waiting.push((slot, source));
                let mut read = |from: Slot| readers[from].push((slot, source));
                match source {
                    Source::Assigned(_) => read(slot),
                    Source::Slot(from) => read(from),
                    Source::Expr(_) | Source::Fixed(_) => {}
                }
                source.expr().into_iter().for_each(|expr| {
                    expr.walk(&mut |part| {
                        if let Part::Expr(expr) = part {
                            self.graph.slot(expr).into_iter().for_each(&mut read);
                        }
                    });
                });
            }
        }
        while let Some((slot, source)) = waiting.pop() {
            let joined = self.shapes[slot].join(self.given(slot, source));
            if joined != self.shapes[slot] {
                self.shapes[slot] = joined;
                waiting.extend(&readers[slot]);
            }
        }
    }
}

fn could_be_exact(expr: &Expr) -> bool {
    matches!(expr, Expr::Builtin(..) | Expr::Binary(_, Operator::Add | Operator::Subtract, _))
}
