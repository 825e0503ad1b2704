//! Rows: statements, declarations, section headers and overrides.
//!
//! The rules that differ by kind stand here with no wildcard, so that a new kind must join each.

use super::ids::RowId;
use super::{
    Attribute, AttributeKind, Call, ExprId, List, Per, PickMode, Ref, Str, Target, Text, Tree,
};
use crate::Span;
use crate::scan::trim;

#[derive(Clone, Copy, Debug)]
pub struct Row {
    pub kind: RowKind,
    /// From its first character to its last attribute: no indentation, comment or block.
    pub span: Span,
    /// Counted from 1.
    pub line: u32,
    /// The index after its block. A section's block is every row up to the next header.
    pub end: u32,
    /// Only those that its kind can take, each at most once (`[was]`, `[in]` and data: once for each name).
    pub attributes: List<Attribute>,
    /// The `///` lines above it, or empty. Read it with [`Row::note_lines`].
    pub note: Span,
    /// An error cut the row short, so parts of it may be missing.
    pub broken: bool,
    pub(crate) id: RowId,
}

impl Row {
    /// The lines of its note, without their slashes.
    pub fn note_lines<'a>(&self, text: &'a str) -> impl Iterator<Item = &'a str> + use<'a> {
        text[self.note.range()].lines().filter_map(|line| crate::scan::note(trim(line)))
    }
}

#[derive(Clone, Copy, Debug)]
pub enum RowKind {
    /// Nothing could be made of it. Its block is still parsed.
    Invalid,
    Section {
        name: Span,
        params: List<Param>,
        /// The type after `->`, or empty.
        gives: Span,
    },

    Line {
        speaker: Speaker,
        /// Whether it is a `| text` row, whose `speaker` is copied from the line above.
        is_ditto: bool,
        /// The words in round brackets before the colon, or empty.
        direction: Span,
        text: Text,
    },
    Choice {
        text: Text,
        target: Option<Ref<Target>>,
    },
    Jump(Ref<Target>),
    Call(Ref<Target>),
    Offer(Ref<Target>),
    Return(Option<ExprId>),
    End {
        outcome: Option<Str>,
    },
    If(ExprId),
    ElseIf(ExprId),
    Else,
    Pick(PickMode),
    /// `pick mode from pool`
    PickFrom {
        mode: PickMode,
        pool: Span,
    },
    /// `offer from pool`
    OfferFrom(Span),
    Menu,
    /// `set` or `temp`.
    Set(Ref<Assignment>),
    Do(Call),

    OnEnd,
    Variable(Ref<Variable>),
    Function(Ref<Function>),
    Enum {
        name: Span,
        variants: List<Span>,
        /// For those that have one, in the same order.
        shown: List<ShownName>,
    },
    Character(Ref<Character>),
    Phrase {
        name: Span,
        /// Present if brackets follow the name.
        params: Option<List<Param>>,
        is_global: bool,
        text: Text,
    },
    Use(Ref<Use>),
    Patch(Ref<Use>),
    Pool(Span),

    /// Stands directly under `use` or `patch`.
    Override {
        target: Ref<Target>,
        action: Override,
    },
}

/// Whether rows are indented under a row.
#[derive(PartialEq)]
pub(crate) enum Takes {
    NoBlock,
    OptionalBlock,
    Block,
}

impl RowKind {
    /// Whether it is a step of play.
    pub fn is_statement(&self) -> bool {
        use RowKind::*;
        !self.is_declaration() && !matches!(self, Invalid | Section { .. } | Override { .. })
    }

    /// Whether it is an `offer` or an `offer from`.
    pub fn is_offer(&self) -> bool {
        matches!(self, Self::Offer(_) | Self::OfferFrom(_))
    }

    /// Whether it declares something, and so has no effect on the flow around it.
    pub fn is_declaration(&self) -> bool {
        use RowKind::*;
        match self {
            OnEnd | Variable(_) | Function(_) | Enum { .. } | Character(_) => true,
            Phrase { .. } | Use(_) | Patch(_) | Pool(_) => true,
            Line { .. } | Choice { .. } | Jump(_) | Call(_) | Offer(_) | Return(_) => false,
            End { .. } | If(_) | ElseIf(_) | Else | Pick(_) | Menu | Set(_) | Do(_) => false,
            Invalid | Section { .. } | Override { .. } | PickFrom { .. } | OfferFrom(_) => false,
        }
    }

    pub(crate) fn takes(&self) -> Takes {
        use self::Override::*;
        use RowKind::*;
        match self {
            If(_) | ElseIf(_) | Else | Pick(_) | OnEnd => Takes::Block,
            Override { action: Replace | Before | After | Extend, .. } => Takes::Block,
            Invalid | Section { .. } | Line { .. } | Choice { .. } | Use(_) | Patch(_) => {
                Takes::OptionalBlock
            }
            Override { action: Reword(_) | Guard | Redirect(_) | Remove, .. } => Takes::NoBlock,
            Jump(_) | Call(_) | Offer(_) | Return(_) | End { .. } | Menu | Set(_) => Takes::NoBlock,
            Do(_) | Variable(_) | Function(_) | Enum { .. } | Character(_) => Takes::NoBlock,
            Phrase { .. } | PickFrom { .. } | OfferFrom(_) | Pool(_) => Takes::NoBlock,
        }
    }
}

impl Tree {
    /// Whether a row is translated, holds state or is resumed, and has no written id yet.
    pub fn needs_stamp(&self, row: &Row) -> bool {
        use RowKind::*;
        let by_kind = match row.kind {
            Line { .. } | Choice { .. } | Call(_) | Do(_) | Offer(_) => true,
            PickFrom { .. } | OfferFrom(_) => true,
            Override { action, .. } => matches!(action, self::Override::Reword(_)),
            Set(set) => !matches!(self[set].value, Assigned::Value(_)),
            Pick(mode) => mode.has_memory(),
            Jump(_) | Return(_) | End { .. } | If(_) | ElseIf(_) | Else | Menu => false,
            Invalid | Section { .. } | OnEnd | Variable(_) | Function(_) | Enum { .. } => false,
            Character(_) | Phrase { .. } | Use(_) | Patch(_) | Pool(_) => false,
        };
        let holds_state = |it: &Attribute| {
            matches!(
                it.kind,
                AttributeKind::Once { .. } | AttributeKind::For { .. } | AttributeKind::Cooldown(_)
            )
        };
        matches!(row.id, RowId::Derived { .. })
            && (by_kind || self[row.attributes].iter().any(holds_state))
    }
}

#[derive(Clone, Copy, Debug)]
pub enum Speaker {
    Narrator,
    /// Bare words may also be a `speaker` value: `player`, `gossip.teller`.
    Named(Str),
    Value(ExprId),
    /// Of a `+` row: whoever spoke last, which only play can tell.
    Last,
}

#[derive(Clone, Copy, Debug)]
pub enum Override {
    Reword(Text),
    Replace,
    Before,
    After,
    Extend,
    /// The condition is the row's `[if]` attribute.
    Guard,
    Redirect(Ref<Target>),
    Remove,
}

/// `set name of who += value`, or `temp name: ty = value`
#[derive(Clone, Copy, Debug)]
pub struct Assignment {
    pub is_temp: bool,
    pub ty: Option<Span>,
    pub name: Span,
    pub of: Option<ExprId>,
    pub op: AssignOp,
    pub value: Assigned,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum AssignOp {
    Set,
    Add,
    Subtract,
}

#[derive(Clone, Copy, Debug)]
pub enum Assigned {
    Value(ExprId),
    /// `set x = do command()`, only with [`AssignOp::Set`].
    Answer(Call),
    /// `set x = call section()`, likewise.
    Result(Ref<Target>),
}

/// `global name: ty = value per npc`, and its relatives.
#[derive(Clone, Copy, Debug)]
pub struct Variable {
    pub kind: VariableKind,
    /// Whether it is a `global let`.
    pub is_global_let: bool,
    pub name: Span,
    /// Present if brackets follow the name of a `let`. Its type then follows `->`.
    pub params: Option<List<Param>>,
    /// An `extern` has a type, and a `param` a type or a value, unless the row is broken.
    pub ty: Option<Span>,
    /// Always present for `global`, `var` and `let`.
    pub value: Option<ExprId>,
    /// Only on `global` and `var`.
    pub per: Option<Per>,
}

impl Variable {
    /// Whether it is a `global`, `extern` or `global let`.
    pub fn is_visible_everywhere(self) -> bool {
        self.is_global_let || matches!(self.kind, VariableKind::Global | VariableKind::Extern)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum VariableKind {
    Global,
    Var,
    Let,
    Param,
    Extern,
}

/// `query name(params) -> answer = stand_in`, or the same with `command`.
#[derive(Clone, Copy, Debug)]
pub struct Function {
    pub kind: FunctionKind,
    pub name: Span,
    pub params: List<Param>,
    /// The answer's type. A query has one, unless the row is broken.
    pub answer: Option<Span>,
    pub stand_in: Option<ExprId>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FunctionKind {
    Query,
    Command,
}

#[derive(Clone, Copy, Debug)]
pub struct Param {
    pub name: Span,
    pub ty: Span,
    /// `args: any...`: only the last parameter of a query or command.
    pub rest: bool,
}

/// `badge "your badge"`, in an enum.
#[derive(Clone, Copy, Debug)]
pub struct ShownName {
    pub variant: Span,
    pub shown: Str,
}

/// `character name "display"`. Its data is in the row's attributes.
#[derive(Clone, Copy, Debug)]
pub struct Character {
    pub name: Str,
    pub display: Option<Str>,
}

/// `use module(bindings) as alias`. A `patch` has no bindings.
#[derive(Clone, Copy, Debug)]
pub struct Use {
    pub module: Str,
    pub bindings: List<Binding>,
    pub alias: Option<Span>,
}

/// `param = value`
#[derive(Clone, Copy, Debug)]
pub struct Binding {
    pub name: Span,
    pub value: ExprId,
}

impl Tree {
    /// Whether a row's words are a piece: it is a `+` row, or a `reword` with `+` for its colon.
    /// Returns where they start, which is straight after that sign.
    pub fn piece_start(&self, row: &Row, text: &str) -> Option<usize> {
        if let RowKind::Line { speaker: Speaker::Last, .. } = row.kind {
            return Some(row.span.start as usize + 1);
        }
        let RowKind::Override { target, action: Override::Reword(_) } = row.kind else {
            return None;
        };
        let after = self[target].last_word_end(self) as usize;
        let sign = after + text.get(after..row.span.end as usize)?.find([':', '+'])?;
        text[sign..].starts_with('+').then_some(sign + 1)
    }
}
