//! Menus, which neighbouring choices and offers form, and picks.

use std::iter::Peekable;

use chinwag::format::{NONE, NodeKind};
use chinwag::view::Type;
use chinwag_syntax::{PickMode, RowKind, Target};

use super::Emitter;

impl Emitter<'_, '_> {
    /// The menu that `row` opens, with those of the next `rows` that belong to it.
    pub(super) fn menu(
        &mut self,
        parent: u32,
        row: usize,
        rows: &mut Peekable<impl Iterator<Item = usize>>,
    ) {
        let tree = self.tree;
        let is_in_pick = self.out.node(parent).kind() == NodeKind::Pick;
        let (menu, first) = match tree.rows[row].kind {
            RowKind::Menu => (self.open_statement(NodeKind::Menu, parent, row, NONE), None),
            _ => (self.open_implied(NodeKind::Menu, parent, "", row), Some(row)),
        };
        first.into_iter().for_each(|item| self.menu_item(menu, menu, item));
        while let Some(item) = rows.next_if(|&row| !is_in_pick && self.tree.is_menu_item(row)) {
            self.menu_item(menu, menu, item);
        }
        self.out.close(menu);
        if self.out.node(menu).end == menu + 1 && tree.errors.is_empty() {
            self.error(
                tree.rows[row].span,
                "this menu has no choices",
                "put them on the lines below, indented as far as `menu`",
            );
        }
    }

    fn menu_item(&mut self, menu: u32, parent: u32, row: usize) {
        let is_pick = matches!(self.tree.rows[row].kind, RowKind::Pick(_));
        if let Some((item, _)) = self.tree.each(self.tree.rows[row].attributes).filter(|_| is_pick)
        {
            self.error(
                item,
                "a `pick` of choices is one place in a menu, so it cannot have `[for]`",
                (),
            );
        }
        self.with_item(row, |emitter| emitter.item_node(menu, parent, row));
    }

    fn item_node(&mut self, menu: u32, parent: u32, row: usize) {
        let node = match self.tree.rows[row].kind {
            RowKind::Choice { text, target } => {
                let node = self.open_statement(NodeKind::Choice, parent, row, NONE);
                let common = self.out.node(menu).detail;
                if self.once_of(node).is_none() {
                    self.note_once(node, self.out.code.details[common as usize].once);
                }
                self.spoken_text(node, text);
                self.check_said(node, menu, row);
                if target.is_none() {
                    self.check_stray_jump(text, true);
                }
                self.block(node, self.tree.children(row));
                if let Some(target) = target {
                    let id = format!(
                        ">{}",
                        self.tree.rows[row].id(self.text).as_deref().unwrap_or_default()
                    );
                    self.implied_jump(node, &id, row, self.tree[target]);
                }
                node
            }
            RowKind::Offer(target) => self.offer(parent, row, self.tree[target]),
            RowKind::OfferFrom(pool) => self.drawing(parent, row, PickMode::Every, pool),
            RowKind::Pick(mode) if self.tree.is_menu_item(row) => {
                let node = self.open_pick(parent, row, mode);
                self.tree.statements_in(row).for_each(|child| self.menu_item(menu, node, child));
                node
            }
            _ => return self.mixed_pick(row),
        };
        self.out.close(node);
    }

    fn mixed_pick(&mut self, row: usize) {
        let help = "a `pick` of choices is one place in a menu; give the other statements a `pick` of their own";
        self.error(
            self.tree.rows[row].span,
            "a `pick` cannot hold both choices and other statements",
            help,
        );
    }

    /// Opens a `pick` that is no part of a menu.
    pub(super) fn pick_of_statements(&mut self, parent: u32, index: usize, mode: PickMode) -> u32 {
        let is_choice = |&child: &usize| {
            !self.tree.rows[child].kind.is_offer() && self.tree.is_menu_item(child)
        };
        self.tree
            .statements_in(index)
            .find(is_choice)
            .into_iter()
            .for_each(|choice| self.mixed_pick(choice));
        self.open_pick(parent, index, mode)
    }

    fn open_pick(&mut self, parent: u32, row: usize, mode: PickMode) -> u32 {
        let node = self.open_statement(NodeKind::Pick, parent, row, NONE);
        self.out.node(node).a = mode as u32;
        node
    }

    fn offer(&mut self, parent: u32, row: usize, target: Target) -> u32 {
        self.move_to_row(row);
        let (way, args, gives) = self.destination(target, NodeKind::Offer);
        let node = self.action(NodeKind::Offer, parent, row, way, args);
        if target.id.is_some() {
            self.error(target.span, "only a section can be offered", ());
        } else if gives == Type::Nothing {
            self.offers.push(node);
        } else if gives != Type::Unknown {
            self.error(target.span, "a section that gives a value cannot be offered", "`call` it");
        }
        node
    }
}
