//! `if` and `pick`, which can have no empty block.

use super::{Next, Out, Printer, Sort, row};
use crate::ink::lower::rows::{Pick, Row};
use crate::writer::Expr;

impl Printer<'_> {
    pub(super) fn conditional(
        &mut self,
        line: u32,
        mut branches: Vec<(Option<Expr>, Vec<Out>)>,
        outs: &mut Vec<Out>,
    ) {
        branches.iter_mut().for_each(|it| self.drop_spare_labels(&mut it.1));
        while let Some(last) = branches.pop_if(|it| self.is_empty(&it.1)) {
            outs.extend(last.1);
        }
        if let Some(empty) = branches.iter().position(|it| self.is_empty(&it.1)) {
            let mut inner = Vec::new();
            self.conditional(line, branches.split_off(empty + 1), &mut inner);
            let (test, asides) = &mut branches[empty];
            asides.append(&mut inner);
            *test = test.take().map(Expr::negated);
        }
        match &mut branches[..] {
            [(None, block), ..] => outs.append(block),
            [(Some(test), block)] if matches!(&block[..], [only] if matches!(only.sort, Sort::Line | Sort::Simple)) =>
            {
                block[0].attributes.insert(0, format!("if {test}"));
                block[0].sort = Sort::Fixed;
                outs.append(block);
            }
            _ => {
                for (index, (test, block)) in branches.into_iter().enumerate() {
                    let code = test.map_or("else".into(), |test| {
                        format!("{}if {test}", if index > 0 { "else " } else { "" })
                    });
                    outs.push(Out { block, ..row(line, Sort::Block, code) });
                }
            }
        }
    }

    pub(super) fn pick(
        &mut self,
        line: u32,
        pick: Pick,
        branches: Vec<Vec<Row>>,
        next: &Next,
        outs: &mut Vec<Out>,
    ) {
        let mut blocks = Vec::from_iter(branches.into_iter().map(|it| self.block(it, next)));
        blocks.iter_mut().for_each(|it| self.drop_spare_labels(it));
        if blocks.iter().all(|it| self.is_empty(it)) {
            return outs.extend(blocks.into_iter().flatten());
        }
        // `{first|}` is the usual way to say a thing once.
        let ends_empty = pick.mode == "sequence" && blocks.last().is_some_and(Vec::is_empty);
        let Pick { mode, is_once } =
            if ends_empty { Pick { mode: "first", is_once: true } } else { pick };
        while mode == "first" && is_once && blocks.pop_if(|it| it.is_empty()).is_some() {}
        let mut children = Vec::new();
        for mut block in blocks {
            if self.is_empty(&block) {
                block.push(self.nothing(line));
            }
            let asides = block.iter().take_while(|it| it.sort == Sort::Aside).count();
            children.extend(block.drain(..asides));
            // A child that jumps passes only if its target does.
            let stands_alone = |it: &Out| it.sort == Sort::Simple && !it.code.contains(['@', '{']);
            let mut child = match &block[..] {
                [first, rest @ ..]
                    if first.sort == Sort::Line
                        && (rest.is_empty() || !first.code.starts_with('+')) =>
                {
                    let rest = block.split_off(1);
                    Out { block: rest, ..block.remove(0) }
                }
                [only] if stands_alone(only) => block.remove(0),
                _ => Out { block, ..row(line, Sort::Block, "if true") },
            };
            child.attributes.splice(..0, is_once.then(|| "once".into()));
            children.push(child);
        }
        match &mut children[..] {
            [only] => outs.push(Out {
                sort: if only.sort == Sort::Block { Sort::Block } else { Sort::Fixed },
                ..std::mem::take(only)
            }),
            _ => {
                outs.push(Out { block: children, ..row(line, Sort::Block, format!("pick {mode}")) })
            }
        }
    }
}
