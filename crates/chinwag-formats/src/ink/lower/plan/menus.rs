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
    /// Whether text stands among the choices. It changes nothing, so it can be said before the menu.
    pub has_text: bool,
}

impl<'a> Group<'a> {
    /// The group that begins with the first node, if one does.
    pub fn at(
        nodes: &'a [Node],
        functions: &Functions,
        offers: &impl Fn(&Node) -> bool,
    ) -> Option<Self> {
        let mut group = Group { entries: Vec::new(), length: 0, has_text: false };
        if !holds_choice(nodes.first()?, offers) {
            return None;
        }
        let (mut kept, mut has_text, mut has_effects) = (0, false, false);
        for (index, node) in nodes.iter().enumerate() {
            let before = group.entries.len();
            let fits = group.add(node, &[], before == 0, functions, offers);
            let new = &group.entries[before..];
            has_effects |= new.iter().any(|it| it.has_effects(functions));
            // Effects must keep their order, and must not happen where a conditional hides them.
            if !fits
                || has_effects && group.has_text
                || new.iter().any(|it| !it.guards.is_empty() && it.has_effects(functions))
            {
                break;
            } else if !is_idle(node) {
                (group.length, kept, has_text) = (index + 1, group.entries.len(), group.has_text);
            }
        }
        group.entries.truncate(kept);
        group.entries.retain(|it| !has_text || !is_idle(it.node));
        (group.length > 0).then_some(Group { has_text, ..group })
    }

    /// `is_first` says that no choice has been collected before the node.
    fn add(
        &mut self,
        node: &'a Node,
        guards: &[Guard<'a>],
        is_first: bool,
        functions: &Functions,
        offers: &impl Fn(&Node) -> bool,
    ) -> bool {
        match &node.kind {
            Kind::Thread(_) if !offers(node) => return false,
            Kind::Choice(_)
            | Kind::Thread(_)
            | Kind::Comment(_)
            | Kind::Declaration(_)
            | Kind::External(_) => {
                self.entries.push(Entry { node, guards: guards.to_vec() });
            }
            Kind::If { subject, branches } if holds_choice(node, offers) => {
                let is_steady = |it: &Expr| {
                    functions.is_pure(it) && !functions.may_vary(it) && !counts_choices(it)
                };
                if branches.len() > MAX_BRANCHES
                    || !node.kind.expressions().into_iter().all(is_steady)
                {
                    return false;
                }
                let mut passed = guards.to_vec();
                for branch in branches {
                    let guard = |holds| {
                        branch.test.as_ref().map(|test| Guard {
                            subject: subject.as_ref(),
                            test,
                            holds,
                        })
                    };
                    let own = Vec::from_iter(passed.iter().copied().chain(guard(true)));
                    let last = branch.body.iter().rfind(|it| !is_idle(it)).map(|it| &it.kind);
                    let leaves = matches!(last, Some(Kind::Divert(_) | Kind::End))
                        && branch.body.iter().all(is_straight);
                    let before = self.entries.len();
                    if is_first && leaves {
                        self.has_text = true;
                    } else if !branch.body.iter().all(|it| {
                        self.add(
                            it,
                            &own,
                            is_first && self.entries.len() == before,
                            functions,
                            offers,
                        )
                    }) {
                        return false;
                    }
                    passed.extend(guard(false));
                }
            }
            _ if is_idle(node) => {}
            _ => {
                self.has_text = true;
                return is_only_text(node, functions);
            }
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

fn holds_choice(node: &Node, offers: &impl Fn(&Node) -> bool) -> bool {
    match &node.kind {
        Kind::Choice(_) => true,
        Kind::Thread(_) => offers(node),
        Kind::If { branches, .. } => {
            branches.iter().flat_map(|it| &it.body).any(|it| holds_choice(it, offers))
        }
        _ => false,
    }
}

/// Whether a node collects no choice, and cannot be come back to.
fn is_straight(node: &Node) -> bool {
    !matches!(
        node.kind,
        Kind::Choice(_) | Kind::Thread(_) | Kind::Tunnel(_) | Kind::Gather(_) | Kind::Onward(_)
    ) && node.kind.blocks().into_iter().flatten().all(is_straight)
}

fn is_only_text(node: &Node, functions: &Functions) -> bool {
    let is_plain = |it: &Expr| {
        (functions.is_pure(it) || functions.phrase_called(it).is_some()) && !counts_choices(it)
    };
    let is_text = matches!(
        node.kind,
        Kind::Text(_)
            | Kind::Print(_)
            | Kind::Glue
            | Kind::Tag(_)
            | Kind::If { .. }
            | Kind::Sequence { .. }
    );
    (is_text || is_idle(node))
        && node.kind.expressions().into_iter().all(is_plain)
        && node.kind.blocks().into_iter().flatten().all(|it| is_only_text(it, functions))
}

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
        Kind::Glue => true,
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
