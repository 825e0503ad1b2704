//! The attributes of a row, as its node's flags and detail.

use chinwag::format::{Detail, NONE, Node, NodeKind, Once, OpCode, Run};
use chinwag::view::Type;
use chinwag_syntax::{Attribute, AttributeKind, List};

use super::Emitter;
use crate::interface::scope_of;

impl Emitter<'_, '_> {
    pub(super) fn set_attributes(
        &mut self,
        node: u32,
        attributes: List<Attribute>,
        mut detail: Detail,
    ) {
        detail.data = self.data(attributes);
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
                AttributeKind::Priority(priority) => detail.priority = priority,
                AttributeKind::Over(stamp) => detail.say = self.out.constant(i64::from(stamp)),
                AttributeKind::Data(_)
                | AttributeKind::Id(_)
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
        if !once.needs_mark() {
            self.out.mark_spent_when_seen(node);
        }
    }

    pub(super) fn data(&mut self, attributes: List<Attribute>) -> Run {
        let start = self.out.code.data.len();
        for attribute in &self.tree[attributes] {
            if let AttributeKind::Data(pair) = attribute.kind {
                self.out.push_datum(pair.key, Some(pair.value), self.text);
            }
        }
        if self.out.code.data.len() == start {
            Run::default()
        } else {
            Run::new(start, self.out.code.data.len())
        }
    }
}
