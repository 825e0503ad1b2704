//! The options of Yarn 1 as menus.
//!
//! A link is only noted when play passes it, and all that were noted are offered at the node's end.
//! A menu of `->` options with nothing to show ends the talk.

use std::mem::take;

use chinwag_syntax::{Diagnostic, Place};

use crate::writer::Op;
use crate::yarn::model::{Branch, Expr, ExprKind, Guard, Item, Kind, Node, Statement, statements};
use crate::yarn::warning;

/// The most conditions that are joined on one link. Past it, a variable notes the link.
const MOST_CONDITIONS: usize = 6;

pub fn arrange(node: &mut Node, log: &mut Vec<Diagnostic>) {
    join_to_menus(&mut node.body);
    // Yarn's compiler offers links only if one is written below every `->` menu.
    let all = statements(&node.body);
    let last = all.iter().rfind(|it| matches!(it.kind, Kind::Link(_) | Kind::Options(_)));
    let are_offered = last.is_some_and(|it| matches!(it.kind, Kind::Link(_)));
    if are_offered {
        warn_of_menus(&node.body, false, log);
    } else {
        let cause = "this is never offered: Yarn 1 follows no link above a node's last `->` menu";
        let links = all.iter().filter(|it| matches!(it.kind, Kind::Link(_)));
        log.extend(links.map(|it| warning(&it.place, cause)));
    }
    end_at_empty_menus(&mut node.body, !are_offered);
    Links { title: &node.title, are_offered, noted: 0 }.offer_at_end(&mut node.body);
}

fn blocks(statement: &mut Statement) -> Vec<&mut Vec<Statement>> {
    match &mut statement.kind {
        Kind::Options(items) => items.iter_mut().map(|it| &mut it.body).collect(),
        Kind::Branches(branches) => branches.iter_mut().map(|it| &mut it.body).collect(),
        _ => Vec::new(),
    }
}

fn has_link(body: &[Statement]) -> bool {
    statements(body).iter().any(|it| matches!(it.kind, Kind::Link(_)))
}

fn is_comment(statement: &Statement) -> bool {
    matches!(statement.kind, Kind::Comment(_))
}

/// Links right above a menu are shown in it.
fn join_to_menus(body: &mut Vec<Statement>) {
    for mut statement in take(body) {
        blocks(&mut statement).into_iter().for_each(join_to_menus);
        if let Kind::Options(items) = &mut statement.kind {
            let count = body.iter().rev().take_while(|it| matches!(it.kind, Kind::Link(_))).count();
            let mut links = Vec::new();
            gather(body.split_off(body.len() - count), &[], &mut links, &mut Vec::new());
            items.splice(..0, links);
        }
        body.push(statement);
    }
}

/// Gives whether a link may be waiting after the body.
fn warn_of_menus(body: &[Statement], mut is_waiting: bool, log: &mut Vec<Diagnostic>) -> bool {
    for statement in body {
        is_waiting = match &statement.kind {
            Kind::Link(_) => true,
            Kind::Jump(_) | Kind::Stop => false,
            Kind::Options(items) => {
                let cause = "Yarn 1 adds the links above to this menu, where they cannot be \
                    followed; they are offered at the node's end";
                log.extend(is_waiting.then(|| warning(&statement.place, cause)));
                items.iter().filter(|it| warn_of_menus(&it.body, false, log)).count() > 0
            }
            Kind::Branches(branches) => {
                let waits = |it: &&Branch| warn_of_menus(&it.body, is_waiting, log);
                branches.iter().filter(waits).count() > 0 || is_waiting
            }
            _ => is_waiting,
        };
    }
    is_waiting
}

/// `is_last` is whether the talk ends after the body anyway.
fn end_at_empty_menus(body: &mut Vec<Statement>, is_last: bool) {
    let last = body.iter().rposition(|it| !is_comment(it));
    for (index, mut statement) in take(body).into_iter().enumerate() {
        let is_last = is_last && Some(index) == last;
        blocks(&mut statement).into_iter().for_each(|block| end_at_empty_menus(block, is_last));
        if let (Kind::Options(items), false) = (&statement.kind, is_last)
            && let Some(all) = items.iter().map(|it| it.line.guard.condition.clone()).collect()
            && let Some(any) = joined(all, Op::Or)
        {
            let place = &statement.place;
            let guard = Guard { once: false, condition: Some(not(any)) };
            let stop = vec![Statement { place: place.clone(), kind: Kind::Stop }];
            let kind = Kind::Branches(vec![Branch { place: place.clone(), guard, body: stop }]);
            body.push(Statement { place: place.clone(), kind });
        }
        body.push(statement);
    }
}

fn not(condition: Expr) -> Expr {
    Expr::new(condition.place.clone(), ExprKind::Not(condition.into()))
}

/// As a tree that stays shallow.
fn joined(mut operands: Vec<Expr>, op: Op) -> Option<Expr> {
    if operands.len() < 2 {
        return operands.pop();
    }
    let later = operands.split_off(operands.len().div_ceil(2));
    let pair = [joined(operands, op)?, joined(later, op)?];
    Some(Expr::new(pair[0].place.clone(), ExprKind::Binary(op, pair.into())))
}

/// Whether a statement does no more than note links, under at most `room` conditions.
fn only_notes(statement: &Statement, room: usize) -> bool {
    match &statement.kind {
        Kind::Branches(branches) => room.checked_sub(branches.len()).is_some_and(|room| {
            branches.iter().flat_map(|it| &it.body).all(|it| only_notes(it, room))
                && has_link(std::slice::from_ref(statement))
        }),
        kind => matches!(kind, Kind::Link(_) | Kind::Comment(_)),
    }
}

/// Takes the links of statements that only note, each with the conditions that lead to it.
fn gather(body: Vec<Statement>, path: &[Expr], items: &mut Vec<Item>, comments: &mut Vec<String>) {
    for statement in body {
        match statement.kind {
            Kind::Comment(text) => comments.push(text),
            Kind::Link(mut item) => {
                item.line.guard.condition = joined(path.to_vec(), Op::And);
                items.push(Item { comments: take(comments), ..item });
            }
            Kind::Branches(branches) => {
                let mut path = path.to_vec();
                for Branch { guard, body, .. } in branches {
                    let own = Vec::from_iter(path.iter().chain(&guard.condition).cloned());
                    gather(body, &own, items, comments);
                    path.extend(guard.condition.map(not));
                }
            }
            _ => {}
        }
    }
}

struct Links<'a> {
    title: &'a str,
    are_offered: bool,
    noted: usize,
}

impl Links<'_> {
    /// For a body after which the node ends, and before which no link is noted.
    fn offer_at_end(&mut self, body: &mut Vec<Statement>) {
        let count = body.iter().rev().take_while(|it| only_notes(it, MOST_CONDITIONS)).count();
        let notes = body.split_off(body.len() - count);
        if let Some((last, above)) = body.split_last_mut()
            && !matches!(last.kind, Kind::Link(_))
            && !has_link(&notes)
            && !has_link(above)
        {
            blocks(last).into_iter().for_each(|block| self.offer_at_end(block));
            return body.extend(notes);
        }
        let (mut items, mut resets, mut comments) = (Vec::new(), Vec::new(), Vec::new());
        self.note(body, true, &mut items, &mut resets);
        body.splice(..0, resets);
        let comment_place = notes.last().map(|it| it.place.clone());
        gather(notes, &[], &mut items, &mut comments);
        for Item { line, .. } in items.iter_mut().filter(|_| !self.are_offered) {
            line.guard.condition = Some(Expr::new(line.place.clone(), ExprKind::Bool(false)));
        }
        if let Some(place) = items.first().map(|it| it.line.place.clone()) {
            body.push(Statement { place, kind: Kind::Options(items) });
        }
        body.extend(comments.into_iter().filter_map(|text| {
            Some(Statement { place: comment_place.clone()?, kind: Kind::Comment(text) })
        }));
    }

    /// Takes out the links that play goes on after. Variables keep whether each was passed, unless
    /// that `is_certain`, and the values that it showed then.
    fn note(
        &mut self,
        body: &mut Vec<Statement>,
        is_certain: bool,
        items: &mut Vec<Item>,
        resets: &mut Vec<Statement>,
    ) {
        for mut statement in take(body) {
            for block in blocks(&mut statement) {
                self.note(block, false, items, resets);
            }
            let Kind::Link(mut item) = statement.kind else {
                body.push(statement);
                continue;
            };
            self.noted += 1;
            let (place, name) = (&statement.place, format!("{} link {}", self.title, self.noted));
            let made = |kind| Expr::new(place.clone(), kind);
            for (value, number) in item.line.values.iter_mut().zip(1..) {
                let kept = made(ExprKind::Variable(format!("{name} value {number}")));
                body.push(set(place, kept.clone(), std::mem::replace(value, kept)));
            }
            if !is_certain {
                let flag = made(ExprKind::Variable(name));
                resets.push(set(place, flag.clone(), made(ExprKind::Bool(false))));
                body.push(set(place, flag.clone(), made(ExprKind::Bool(true))));
                item.line.guard.condition = Some(flag);
            }
            items.push(item);
        }
    }
}

fn set(place: &Place, variable: Expr, value: Expr) -> Statement {
    Statement { place: place.clone(), kind: Kind::Set(variable, None, value) }
}
