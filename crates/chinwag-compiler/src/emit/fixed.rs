//! Values that must be known before play: first values, params and stand-ins.

use chinwag::format::{Collective, NONE, Op, OpCode, SymbolKind};
use chinwag::view::Type;
use chinwag_syntax::ExprId;

use super::Emitter;

impl<'a> Emitter<'_, 'a> {
    /// The kind of declaration that an operation reads or calls.
    fn reads_kind(&self, op: Op) -> Option<SymbolKind> {
        let is_read = matches!(op.code(), OpCode::Read | OpCode::Apply);
        is_read.then(|| SymbolKind::from_byte(self.out.code.imports[op.a as usize].kind))
    }

    /// What a value is put together from, where it is a set, a list or a phrase with arguments.
    fn ingredients(&self, index: u32) -> Vec<Op> {
        use Collective::*;
        let op = self.out.op_at(index);
        let is_gathered = match op.code() {
            OpCode::Fit => return self.ingredients(op.a),
            OpCode::Collective => {
                matches!(Collective::from_byte(op.mode), Set | List | All | Range)
            }
            OpCode::Apply => self.reads_kind(op) == Some(SymbolKind::Phrase),
            _ => false,
        };
        if !is_gathered {
            return vec![op];
        }
        self.out.code.view().list(op.b).flat_map(|part| self.ingredients(part)).collect()
    }

    pub(super) fn holds_param(&self, op: u32) -> bool {
        self.ingredients(op).into_iter().any(|op| self.reads_kind(op) == Some(SymbolKind::Param))
    }

    pub(super) fn holds_fixed_section(&self, op: u32) -> bool {
        self.ingredients(op).iter().any(|op| op.code() == OpCode::Section)
    }

    /// A value that does not change during play. With `takes_cast` it may be `npc` or `player`.
    pub(super) fn constant_value(&mut self, expr: ExprId, ty: Type<'a>, takes_cast: bool) -> u32 {
        let errors = self.diagnostics.len();
        let op = self.expect(expr, ty);
        if self.diagnostics.len() == errors && op != NONE && !self.is_constant(op, takes_cast) {
            let help = "write a number, text, speaker, variant, phrase or param; for something that is worked out, use `let`";
            match self.certain_fault(op) {
                Some(cause) => self.error(self.tree[expr].span, cause, ()),
                None => self.error(self.tree[expr].span, "this must be a fixed value", help),
            };
        }
        op
    }

    /// Why arithmetic on plain numbers could not be folded.
    fn certain_fault(&self, index: u32) -> Option<String> {
        let op = Some(self.out.op_at(index)).filter(|op| op.code() == OpCode::Binary)?;
        match self.out.number(op.a).zip(self.out.number(op.b)) {
            Some((left, right)) => {
                chinwag::format::Binary::from_byte(op.mode).apply(&left, &right).err()
            }
            None => self.certain_fault(op.a).or_else(|| self.certain_fault(op.b)),
        }
    }

    fn is_constant(&self, index: u32, takes_cast: bool) -> bool {
        self.ingredients(index).into_iter().all(|op| match op.code() {
            OpCode::Constant | OpCode::Section => true,
            OpCode::Npc | OpCode::Player => takes_cast,
            _ => matches!(self.reads_kind(op), Some(SymbolKind::Param | SymbolKind::Phrase)),
        })
    }

    pub(super) fn stand_in(&mut self, expr: ExprId, ty: Type<'a>) -> u32 {
        let op = self.expect(expr, ty);
        let is_plain = |op: Op| op.code() == OpCode::Constant;
        let (whole, code) = (self.out.op_at(op), self.out.code.view());
        let is_listed = whole.code() == OpCode::Collective
            && self.is_constant(op, false)
            && code.list(whole.b).all(|item| is_plain(self.out.op_at(item)));
        if op != NONE && !is_plain(whole) && !is_listed {
            self.error(
                self.tree[expr].span,
                "a stand-in must be a plain value",
                "write a number, text, speaker or variant, or a `set(…)` or `list(…)` of those",
            );
        }
        op
    }
}
