//! The attributes of a row, as its node's flags and detail.

use chinwag::format::{Binary, Detail, Function, NONE, Node, NodeKind, Once, Op, OpCode, Run};
use chinwag::view::{RECORDED_IN, Type};
use chinwag_syntax::{Attribute, AttributeKind, List, Pair, Part, Row};

use super::Emitter;
use crate::interface::scope_of;

impl Emitter<'_, '_> {
    pub(super) fn set_attributes(&mut self, node: u32, row: Option<&Row>, mut detail: Detail) {
        let attributes = row.map(|it| it.attributes).unwrap_or_default();
        let first_datum = self.out.code.data.len();
        row.into_iter().for_each(|row| self.push_direction(row));
        self.has_speaker = self.out.node(node).kind() != NodeKind::Menu;
        detail.data = self.data_from(first_datum, attributes);
        self.has_speaker = false;
        for attribute in &self.tree[attributes] {
            match attribute.kind {
                AttributeKind::If(condition) => {
                    let added = self.condition(condition);
                    detail.condition = match detail.condition {
                        NONE => added,
                        own => self.typed(OpCode::And, 0, added, own, Type::Bool).op,
                    };
                }
                AttributeKind::Once { shown, per } => {
                    detail.once = Once { scope: scope_of(per), when_shown: shown }.to_byte()
                }
                AttributeKind::Needs(condition) => detail.operand = self.condition(condition),
                AttributeKind::Fallback => self.out.node(node).flags |= Node::FALLBACK,
                AttributeKind::Say(Some(condition)) => detail.say = self.condition(condition),
                AttributeKind::Say(None) => detail.say = self.out.constant(true),
                AttributeKind::RunsOn { is_tight } => {
                    self.out.node(node).flags |=
                        Node::RUNS_ON | if is_tight { Node::TIGHT } else { 0 }
                }
                AttributeKind::Priority(priority) => detail.priority = priority,
                AttributeKind::Cooldown(runs) => detail.cooldown = runs + 1,
                AttributeKind::Weight(weight) => detail.weight = weight + 1,
                AttributeKind::Over(stamp) => detail.say = self.out.constant(i64::from(stamp)),
                AttributeKind::For { .. } => {
                    detail.item = self.own_item().unwrap_or_default();
                    let node = self.out.node(node);
                    let repeats = if node.kind() == NodeKind::Choice { 0 } else { Node::REPEATS };
                    node.flags |= Node::GUARDED | Node::EACH | repeats;
                }
                AttributeKind::Data(pair) if !pair.parts.is_empty() => {
                    self.out.node(node).flags |= Node::LIVE_DATA
                }
                AttributeKind::Data(_)
                | AttributeKind::Id(_)
                | AttributeKind::In(_)
                | AttributeKind::Was(_)
                | AttributeKind::FormerId(_) => {}
            }
        }
        if detail.condition != NONE || detail.once != 0 {
            self.out.node(node).flags |= Node::GUARDED;
        }
        if !matches!(self.out.node(node).kind(), NodeKind::Menu | NodeKind::Section) {
            self.note_once(node, detail.once);
        }
        self.out.node(node).detail = self.out.detail(detail);
    }

    pub(super) fn once_of(&mut self, node: u32) -> Option<Once> {
        let detail = self.out.node(node).detail;
        Once::from_byte(self.out.code.details[detail as usize].once)
    }

    pub(super) fn note_once(&mut self, node: u32, once: u8) {
        let Some(once) = Once::from_byte(once) else { return };
        self.out.node(node).flags |= Node::TRACKED;
        if !once.needs_mark() && !self.out.node(node).has(Node::EACH) {
            self.out.mark_spent_when_seen(node);
        }
    }

    /// The expression for data that has `{…}`. A value alone keeps its type, and more is text.
    fn live_value(&mut self, Pair { key, parts, .. }: Pair) -> Option<u32> {
        if !parts.is_empty() && ["voice", RECORDED_IN].contains(&self.source(key)) {
            let message =
                format!("`#{}` names a recording, so it cannot be worked out", self.source(key));
            self.error(key, message, "a `select` in the line gives a recording for each case");
        }
        if let &[Part::Value(value)] = &self.tree[parts] {
            return Some(self.expr(value, Type::Unknown).op);
        }
        let mut whole = None;
        for &part in &self.tree[parts] {
            let next = if let Part::Value(value) = part {
                let value = self.expr(value, Type::Unknown).op;
                let args = self.out.list(&[value]);
                self.typed(OpCode::Function, Function::Text as u8, 0, args, Type::Text).op
            } else {
                self.out.constant(&self.text[part.span(self.tree).range()])
            };
            let joined = whole
                .map(|it| self.typed(OpCode::Binary, Binary::Add as u8, it, next, Type::Text).op);
            whole = joined.or(Some(next));
        }
        whole
    }

    pub(super) fn data(&mut self, attributes: List<Attribute>) -> Run {
        self.data_from(self.out.code.data.len(), attributes)
    }

    fn data_from(&mut self, start: usize, attributes: List<Attribute>) -> Run {
        for attribute in &self.tree[attributes] {
            if let AttributeKind::Data(pair) = attribute.kind {
                match self.live_value(pair) {
                    Some(value) => {
                        self.out.push_keyed(pair.key, Op::new(OpCode::Fit, 0, value, 0), self.text)
                    }
                    None => self.out.push_datum(pair.key, Some(pair.value), self.text),
                }
            }
        }
        if self.out.code.data.len() == start {
            Run::default()
        } else {
            Run::new(start, self.out.code.data.len())
        }
    }
}
