//! The type `tags`: making a set from text, testing it and changing it.

use chinwag::format::{Binary, OpCode, tags};
use chinwag::view::Type;
use chinwag_syntax::{ExprId, Span};

use super::{Emitter, Typed};

impl<'a> Emitter<'_, 'a> {
    /// The set that a text names.
    pub(super) fn tags_from(&mut self, list: Typed<'a>, span: Span) -> u32 {
        let op = self.out.op_at(list.op);
        if op.code() == OpCode::Constant && list.ty == Type::Text {
            let set = tags::from_list(&self.out.code.text[op.run().range()]);
            return self.out.constant(set.as_str());
        }
        let empty = self.constant("".into(), Type::Tags);
        self.change_tags(Binary::Add, empty, list, span).op
    }

    /// `"murder" in clues`
    #[inline(never)]
    pub(super) fn membership(&mut self, list: ExprId, set: ExprId) -> Typed<'a> {
        let found = self.expr(set, Type::Tags);
        if found.ty.item().is_some() {
            return self.within(list, found);
        }
        let (wanted, span) = (self.expr(list, Type::Text), self.tree[list].span);
        let list = if found.ty == Type::Tags { self.tag_list(wanted, span) } else { wanted.op };
        if !matches!(found.ty, Type::Tags | Type::Unknown) {
            let message =
                format!("`in` needs a set, a list or tags, but this is {}", found.ty.described());
            self.error(self.tree[set].span, message, "declare one, as in `var clues: tags = \"\"`");
        }
        self.typed(OpCode::Binary, Binary::In as u8, list, found.op, Type::Bool)
    }

    /// `clues + "murder"`, or with `-`.
    pub(super) fn change_tags(
        &mut self,
        operator: Binary,
        set: Typed<'a>,
        list: Typed<'a>,
        span: Span,
    ) -> Typed<'a> {
        let operator = if operator == Binary::Add { Binary::AddTags } else { Binary::RemoveTags };
        let list = self.tag_list(list, span);
        self.typed(OpCode::Binary, operator as u8, set.op, list, Type::Tags)
    }

    fn tag_list(&mut self, list: Typed<'a>, span: Span) -> u32 {
        // Folded to lower case now, so that play need not.
        let is_fixed = list.ty == Type::Text && self.out.op_at(list.op).code() == OpCode::Constant;
        let wanted = if is_fixed || list.ty == Type::Tags { Type::Tags } else { Type::Text };
        self.convert(list, wanted, span)
    }
}
