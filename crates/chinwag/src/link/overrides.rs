//! What each override does to its target.

use rustc_hash::FxHashMap;

use super::{GAME, Issue, IssueKind, Linker, mod_of};
use crate::format::NodeKind::*;
use crate::format::*;

impl Linker<'_> {
    pub(super) fn apply(&mut self, by: Pos, named: Pos) {
        let target = self.follow(named, |splice| splice.successor).last().unwrap_or(named);
        let removed = self.follow(target, |splice| splice.parent).find(|&pos| self.is_removed(pos));
        let (cause, culprit) = match removed {
            Some(removed) => {
                let remover = self.splice(removed).removed_by;
                (format!("was removed by {}", self.author(remover)), remover)
            }
            None if let Some(misfit) = self.misfits.get(&by) => {
                let (cause, other) = misfit.clone();
                let origin = self.origin(self.module_of(other));
                return self.report_skipped(by, origin, IssueKind::Skipped, cause, Some(other));
            }
            None if let Err(cause) = self.borrow(by, target) => (cause, target),
            None => match self.try_apply(by, named, target) {
                Ok(()) => return self.note_applied(by, named, target),
                Err(cause) => match self.remover_of_menu(by, target) {
                    Some(remover) => {
                        (format!("{cause}: {} took it away", self.author(remover)), remover)
                    }
                    None => (cause.to_owned(), target),
                },
            },
        };
        let message = format!("{} {cause}", self.describe(named));
        let origin = self.origin(self.module_of(culprit));
        self.report_skipped(by, origin, IssueKind::Skipped, message, Some(culprit));
    }

    /// The override that left an `extend` without a menu.
    fn remover_of_menu(&self, by: Pos, section: Pos) -> Option<Pos> {
        if self.node(by).kind() != Extend || self.end_of_first_menu(section).is_some() {
            return None;
        }
        let menus = self.all_children(section).filter(|&pos| self.node(pos).kind() == Menu);
        menus.last().map(|menu| self.splice(menu).removed_by)
    }

    /// `named` is what the override names, and `target` what answers to that name by now.
    fn try_apply(&mut self, by: Pos, named: Pos, target: Pos) -> Result<(), &'static str> {
        let parent = self.splice(target).parent;
        let root = self.follow(target, |splice| splice.parent).last().unwrap_or(target);
        match (self.node(by).kind(), self.node(target).kind()) {
            _ if !matches!(self.node(root).kind(), Section | OnEnd) => {
                return Err("is not a statement that plays");
            }
            (Extend, Section) => {
                let menu = self.end_of_first_menu(target).ok_or("has no menu to extend")?;
                let choices = self.choices_under(by).ok_or("can only be extended with choices")?;
                self.append(menu, &choices);
            }
            (Extend, _) => return Err("is no section, so it cannot be extended"),
            (Before, Section) => {
                let statements = self.children(by);
                self.insert_at_tail(by, target, target, None, &statements);
            }
            (Replace, Section) => {
                self.note_rewrite(by, named, target);
                self.children(target).into_iter().for_each(|statement| self.remove(statement, by));
                self.append(target, &self.children(by));
            }
            (Guard, Section) if self.code_at(target).pools_of(target.node).next().is_some() => {
                if self.node(by.at(self.node(by).parent)).kind() == Use {
                    return Err("is in its pool as the shared copy, so guard it under `patch`");
                }
                self.guard(by, target)
            }
            (_, Section | OnEnd) => {
                return Err("is a section, which only `before`, `replace` and `extend` take");
            }
            (Guard, _) if self.group(named).contains(&target) => self.guard(by, named),
            (Guard, _) => self.guard(by, target),
            (_, Else) => return Err("is an `else`, which only `guard` takes"),
            (Reword, Line | Choice) => {
                // The blank at the start of a piece would be lost, or a stray one shown.
                match [by, target].map(|it| self.node(it).has(Node::CONTINUES)) {
                    [false, true] => {
                        return Err("is a `+` row, so reword it with `+` in place of the colon");
                    }
                    [true, false] => return Err("is no `+` row, so reword it with a colon"),
                    _ => {}
                }
                self.note_rewrite(by, named, target);
                self.edit(target).wording = by;
            }
            (Reword, _) => return Err("has no text to reword"),
            (Before, _) => {
                let statements = self.statements_beside(by, target)?;
                self.insert(parent, self.previous(target), &statements);
                self.edits.insertions.extend(statements.first().map(|&first| (by, first)));
            }
            (After, _) => {
                let statements = self.statements_beside(by, target)?;
                let (last, first) = (self.group(named).pop(), statements.first());
                // Another speaker would take over the rest of the line.
                let cuts_in = first.is_some_and(|&it| !self.node(it).has(Node::CONTINUES));
                let piece = last.filter(|_| cuts_in).and_then(|it| self.pieces_after(it).pop());
                self.insert_at_tail(
                    by,
                    piece.unwrap_or(named),
                    parent,
                    piece.or(last),
                    &statements,
                );
            }
            (Replace, _) => self.replace(by, named, target)?,
            (Remove, _) => {
                self.note_rewrite(by, named, target);
                let group = self.group(named);
                // After a line that may not be said, pieces are meant for others too.
                let opens = |it: &&Pos| !self.node(**it).has(Node::GUARDED | Node::CONTINUES);
                let pieces = group.last().filter(opens).map(|&it| self.pieces_after(it));
                for statement in group.into_iter().chain(pieces.unwrap_or_default()) {
                    self.remove(statement, by);
                }
            }
            (Redirect, Jump | Call | Line | Choice) => {
                self.note_rewrite(by, named, target);
                self.redirect(by, target);
            }
            _ => return Err("is no jump, call, choice or line, so it cannot be redirected"),
        }
        Ok(())
    }

    /// The `+` rows that stand straight below a line.
    fn pieces_after(&self, line: Pos) -> Vec<Pos> {
        let is_in_pick = self.node(self.splice(line).parent).kind() == Pick;
        if self.node(line).kind() != Line || is_in_pick {
            return Vec::new();
        }
        let below = self.follow(self.splice(line).next, |splice| splice.next);
        let live = below.filter(|&it| !self.is_removed(it));
        live.take_while(|&it| self.node(it).has(Node::CONTINUES)).collect()
    }

    fn replace(&mut self, by: Pos, named: Pos, target: Pos) -> Result<(), &'static str> {
        let statements = self.statements_beside(by, target)?;
        self.note_rewrite(by, named, target);
        let old = self.group(named);
        self.insert(self.splice(target).parent, old.last().copied(), &statements);
        old.into_iter().for_each(|statement| self.remove(statement, by));
        if let Some(&first) = statements.first() {
            self.edit(target).successor = first;
            if !self.node(first).has(Node::IMPLIED) {
                self.edit(first).identity = self.splice(target).identity;
            }
        }
        self.edits.predecessors.extend(statements.iter().map(|&heir| (heir, named)));
        self.edits.replacements.insert(named, statements);
        self.edits.replaced.push((by, named));
        Ok(())
    }

    fn redirect(&mut self, by: Pos, target: Pos) {
        let Some(jump) = self.children(by).pop() else { return };
        let leaves = |&pos: &Pos| {
            let node = self.node(pos);
            node.kind().leaves() && !node.has(Node::GUARDED) && !self.is_guarded(pos)
        };
        let way_out = match self.node(target).kind() {
            Jump | Call => Some(target),
            _ => self.children(target).pop().filter(leaves),
        };
        match way_out {
            Some(way_out) => self.edit(way_out).redirect = jump,
            None => self.append(target, &[jump]),
        }
    }

    /// Inserts after what this layer has already put at `key`, so that source and load order hold.
    fn insert_at_tail(
        &mut self,
        by: Pos,
        key: Pos,
        parent: Pos,
        after: Option<Pos>,
        statements: &[Pos],
    ) {
        let (Some(&first), Some(&last)) = (statements.first(), statements.last()) else { return };
        let tail = self.edits.tails.insert(key, last);
        self.insert(parent, tail.or(after), statements);
        self.edits.insertions.push((by, first));
    }

    /// The statements that stand in a statement's place by now.
    pub(super) fn group(&self, named: Pos) -> Vec<Pos> {
        let (mut group, mut pending) = (Vec::new(), vec![named]);
        for _ in 0..self.longest_walk {
            let Some(pos) = pending.pop() else { break };
            match self.edits.replacements.get(&pos) {
                Some(statements) => pending.extend(statements.iter().rev()),
                None => group.push(pos),
            }
        }
        group
    }

    fn choices_under(&self, by: Pos) -> Option<Vec<Pos>> {
        let &[menu] = self.children(by).as_slice() else { return None };
        let node = self.node(menu);
        (node.kind() == Menu && node.has(Node::IMPLIED)).then(|| self.children(menu))
    }

    /// An override's block, as it must be to stand beside a statement.
    fn statements_beside(&self, by: Pos, target: Pos) -> Result<Vec<Pos>, &'static str> {
        let holders = self.follow(self.splice(target).parent, |splice| splice.parent);
        let mut kinds = holders.map(|holder| self.node(holder).kind()).peekable();
        let is_in_pick = kinds.peek() == Some(&Pick);
        if kinds.find(|&kind| kind != Pick) == Some(Menu) {
            return self
                .choices_under(by)
                .ok_or("is in a menu, so only choices can stand beside it");
        }
        let statements = self.children(by);
        if is_in_pick && statements.iter().any(|&pos| self.node(pos).kind() == Menu) {
            return Err("is in a `pick` of other statements, so choices cannot stand beside it");
        }
        Ok(statements)
    }

    /// Keeps each override's target, and for [`Self::report_buried`] what a mod's changed or added.
    fn note_applied(&mut self, by: Pos, named: Pos, target: Pos) {
        self.edits.applied.push((by, target));
        if self.origin(self.module_of(by)) == GAME {
            return;
        }
        let first = by.at(by.node.saturating_add(1));
        let touched = match self.node(by).kind() {
            Reword | Guard | Redirect | Remove => target,
            // Choices that joined another menu have left their own behind.
            _ if self.node(first).kind() == Menu && self.node(first).has(Node::IMPLIED) => {
                first.at(first.node.saturating_add(1))
            }
            _ => first,
        };
        self.edits.of_mods.push((by, named, touched));
    }

    /// Reports each override of a mod that lies within what a later mod replaced or removed.
    pub(super) fn report_buried(&mut self) {
        let applied = std::mem::take(&mut self.edits.of_mods);
        let targets: FxHashMap<Pos, Pos> = applied.iter().map(|it| (it.0, it.1)).collect();
        for (by, named, touched) in applied {
            let heir = self.follow(touched, |splice| splice.successor).last().unwrap_or(touched);
            let removers = self.follow(heir, |it| it.parent).map(|it| self.splice(it).removed_by);
            let Some(remover) = removers.filter(|by| by.is_some()).last() else { continue };
            let Some(&removed) = targets.get(&remover) else { continue };
            // An override of the very same statement has been reported as a clash, or was meant.
            let is_same = removed == touched || removed == named && !self.is_section(named);
            let origin = |pos| self.origin(self.module_of(pos));
            if !is_same && origin(by) != origin(remover) && self.node(by).kind() != Remove {
                let message = format!(
                    "this override is lost: {} takes away {}, which holds it",
                    self.author(remover),
                    self.describe(removed)
                );
                let issue = Issue::warning(IssueKind::Conflict, self.location(by), message);
                self.report(issue.with_other(self.location(remover)));
            }
        }
    }

    fn is_section(&self, pos: Pos) -> bool {
        self.node(pos).kind() == Section
    }

    /// Reports a clash with another mod, and a change to the text beneath.
    fn note_rewrite(&mut self, by: Pos, named: Pos, target: Pos) {
        let (kind, origin) = (self.node(by).kind(), self.origin(self.module_of(by)));
        let earlier = self.edits.rewrites.get(&named).map_or(&[][..], Vec::as_slice);
        let is_foreign =
            |&&other: &&Pos| ![GAME, origin].contains(&self.origin(self.module_of(other)));
        let touches_same = |&&other: &&Pos| {
            !matches!((kind, self.node(other).kind()), (Reword, Redirect) | (Redirect, Reword))
        };
        match earlier.iter().filter(is_foreign).rfind(touches_same) {
            Some(&loser) if origin != GAME => {
                let (first, second) = (self.author(loser), self.author(by));
                let message = format!(
                    "{first} and {second} both rewrite {}; {second} wins",
                    self.describe(named)
                );
                let issue = Issue::warning(IssueKind::Conflict, self.location(by), message);
                self.report(issue.with_other(self.location(loser)));
            }
            None if matches!(kind, Reword | Replace) => self.check_stamp(by, named, target),
            _ => {}
        }
        self.edits.rewrites.entry(named).or_default().push(by);
    }

    fn check_stamp(&mut self, by: Pos, named: Pos, target: Pos) {
        let (wording, code) = (self.splice(target).wording, self.code_at(target));
        let end = if self.node(by).kind() == Replace { self.node(target).end } else { 0 };
        let block = code.nodes.get(target.node as usize + 1..end as usize).unwrap_or_default();
        let sum = |of: fn(&Code, Node) -> u32| {
            let own = self
                .node(target)
                .kind()
                .has_text()
                .then(|| of(self.code_at(wording), self.node(wording)));
            let texts =
                block.iter().filter(|node| node.kind().has_text()).map(|&node| of(code, node));
            texts.fold(own.unwrap_or(0), |sum, text| sum.rotate_left(5) ^ text)
        };
        let beneath = sum(|code, node| code.wording(node));
        // A move puts a module before some names, and the words stay the same.
        let is_same = |stamp| stamp == beneath || stamp == sum(|code, node| code.gist(node));

        let stamp = self.code_at(by).details.at(self.node(by).detail).say;
        if stamp == NONE {
            self.stamps.entry((self.module_of(by), by.node)).or_insert(beneath);
        } else if !is_same(self.code_at(by).ops.at(stamp).a) {
            let message = format!(
                "the text of {} has changed since this override was stamped",
                self.describe(named)
            );
            let issue = Issue::warning(IssueKind::Stale, self.location(by), message);
            self.report(issue.with_other(self.location(wording)));
        }
    }

    pub(super) fn describe(&self, pos: Pos) -> String {
        let (code, node, module) =
            (self.code_at(pos), self.node(pos), self.name(self.module_of(pos)));
        match node.kind() {
            Section => format!("`{}` in `{module}`", code.text.at(code.section_symbol(node).name)),
            OnEnd => format!("an `on end` in `{module}`"),
            _ => format!("`@{}` in `{module}`", code.id(pos.node)),
        }
    }

    fn author(&self, by: Pos) -> String {
        let module = self.name(self.module_of(by));
        mod_of(module).map_or_else(|| format!("`{module}`"), |origin| format!("the mod `{origin}`"))
    }
}
