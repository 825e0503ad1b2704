//! Choices that stand together, and so may be one menu.

use super::{Functions, is_idle};
use crate::ink::model::*;

/// A condition that must hold, or must not, for a choice within a conditional to be reached.
#[derive(Clone, Copy)]
pub struct Guard<'a> {
    pub subject: Option<&'a Expr>,
    pub test: &'a Expr,
    pub holds: bool,
}

/// A choice, a comment, or a thread that only brings choices.
pub struct Entry<'a> {
    pub node: &'a Node,
    pub guards: Vec<Guard<'a>>,
}

pub struct Group<'a> {
    pub entries: Vec<Entry<'a>>,
    /// How many nodes it spans.
    pub length: usize,
}

impl<'a> Group<'a> {
    /// The group that begins with the first node, if one does.
    pub fn at(
        nodes: &'a [Node],
        functions: &Functions,
        offers: &impl Fn(&Node) -> bool,
    ) -> Option<Self> {
        let (mut group, mut kept) = (Group { entries: Vec::new(), length: 0 }, 0);
        for (index, node) in nodes.iter().enumerate() {
            let before = group.entries.len();
            if !Self::add(node, &[], functions, offers, &mut group.entries) {
                break;
            }
            if group.entries[before..].iter().any(|it| !is_idle(it.node)) {
                (group.length, kept) = (index + 1, group.entries.len());
            } else if index == 0 {
                break;
            }
        }
        group.entries.truncate(kept);
        (kept > 0).then_some(group)
    }

    fn add(
        node: &'a Node,
        guards: &[Guard<'a>],
        functions: &Functions,
        offers: &impl Fn(&Node) -> bool,
        entries: &mut Vec<Entry<'a>>,
    ) -> bool {
        match &node.kind {
            Kind::Thread(_) if !offers(node) => return false,
            Kind::Choice(_)
            | Kind::Thread(_)
            | Kind::Comment(_)
            | Kind::Declaration(_)
            | Kind::External(_) => {
                entries.push(Entry { node, guards: guards.to_vec() });
            }
            Kind::If { subject, branches } => {
                let is_steady = |it: &Expr| {
                    functions.is_pure(it) && !functions.may_vary(it) && !counts_choices(it)
                };
                let (mut passed, before) = (guards.to_vec(), entries.len());
                if branches.len() > MAX_BRANCHES
                    || !node.kind.expressions().into_iter().all(is_steady)
                {
                    return false;
                }
                for branch in branches {
                    let guard = |holds| {
                        branch.test.as_ref().map(|test| Guard {
                            subject: subject.as_ref(),
                            test,
                            holds,
                        })
                    };
                    let own = Vec::from_iter(passed.iter().copied().chain(guard(true)));
                    if !branch.body.iter().all(|it| Self::add(it, &own, functions, offers, entries))
                    {
                        return false;
                    }
                    passed.extend(guard(false));
                }
                return entries[before..].iter().all(|it| match &it.node.kind {
                    Kind::Choice(choice) => !has_effects(choice, functions),
                    _ => true,
                });
            }
            _ => return is_idle(node),
        }
        true
    }

    pub fn choices(&self) -> impl Iterator<Item = (&Entry<'a>, &'a Choice)> {
        self.entries.iter().filter_map(|entry| match &entry.node.kind {
            Kind::Choice(choice) => Some((entry, &**choice)),
            _ => None,
        })
    }

    /// Whether rows must run before the menu, to work out a text or a condition.
    pub fn has_effects(&self, functions: &Functions) -> bool {
        self.choices().any(|(_, choice)| has_effects(choice, functions))
    }
}

/// Each branch repeats the conditions of those above it.
const MAX_BRANCHES: usize = 8;

pub fn counts_choices(expr: &Expr) -> bool {
    let mut found = false;
    expr.walk(&mut |part| {
        found |= matches!(part, Part::Expr(Expr::Builtin(Builtin::ChoiceCount, _)))
    });
    found
}

pub fn shows_choice_count(choice: &Choice) -> bool {
    let mut found = false;
    for nodes in [&choice.start, &choice.bracketed] {
        walk(nodes, &mut |part| found |= matches!(part, Part::Expr(it) if counts_choices(it)));
    }
    found
}

/// ink runs a choice's text even if the choice is hidden, and its start again when it is picked.
/// So only a sequence in the brackets of a choice with no condition is simply a variety.
fn has_effects(choice: &Choice, functions: &Functions) -> bool {
    let is_steady = |node: &Node| match &node.kind {
        Kind::Tag(nodes) => functions.is_steady(nodes),
        _ => functions.is_steady(std::slice::from_ref(node)),
    };
    let may_vary = |node: &Node| choice.condition.is_none() && functions.is_inline(node);
    !choice.condition.iter().all(|it| functions.is_pure(it))
        || !choice.start.iter().all(is_steady)
        || !choice.bracketed.iter().all(|it| is_steady(it) || may_vary(it))
}

impl Entry<'_> {
    /// Whether working the choice out may change what the other choices read.
    pub fn changes_variables(&self, functions: &Functions) -> bool {
        let Kind::Choice(choice) = &self.node.kind else { return false };
        let mut called =
            [&choice.start, &choice.bracketed].map(|it| functions.called_in(it)).concat();
        choice
            .condition
            .iter()
            .for_each(|it| it.walk(&mut |part| called.extend(functions.called_by(part))));
        called.into_iter().any(|it| functions.sets_variables[it])
    }

    pub fn has_effects(&self, functions: &Functions) -> bool {
        matches!(&self.node.kind, Kind::Choice(choice) if has_effects(choice, functions))
    }
}
