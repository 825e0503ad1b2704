//! `+` rows and directions, and the warnings for texts that are likely not what was meant.

use chinwag::format::{Datum, NONE, Node, NodeKind, Op, OpCode};
use chinwag_syntax::*;

use super::Emitter;

const DIRECTION: &str = "direction";

impl Emitter<'_, '_> {
    /// Marks the node of a row whose words are a piece of a line.
    pub(super) fn note_piece(&mut self, node: u32, row: usize) {
        if self.tree.piece_start(&self.tree.rows[row], self.text).is_some() {
            self.out.node(node).flags |= Node::CONTINUES;
        }
    }

    pub(super) fn last_speaker(&mut self) -> u32 {
        self.out.op(Op::new(OpCode::Speaker, 0, 0, 0))
    }

    /// Writes the first datum of a line, if it has words in round brackets.
    pub(super) fn push_direction(&mut self, row: &Row) {
        let RowKind::Line { direction, .. } = row.kind else { return };
        if direction.is_empty() {
            return;
        }
        let is_direction = |it: &&Attribute| matches!(it.kind, AttributeKind::Data(pair) if self.source(pair.key) == DIRECTION);
        if let Some(second) = self.tree[row.attributes].iter().find(is_direction) {
            self.error(
                second.span,
                "this line has a direction in round brackets too",
                "remove one",
            );
        }
        let (key, words) = (self.out.text(DIRECTION), self.out.text(&self.text[direction.range()]));
        self.out.code.data.push(Datum { key, value: Op::text(words) });
    }

    /// In ink a `+` is a choice. Here such a row would be glued to a line, and nothing asked.
    pub(super) fn check_piece(&mut self, index: usize, follows_menu: bool) {
        let row = &self.tree.rows[index];
        let words = self.text[row.span.range()][1..].trim_start();
        let is_sentence = words.starts_with(|c: char| c.is_uppercase() || "[\"“(".contains(c));
        // A gap under the menu shows that the row is meant to come after it.
        let above = self.text[..row.span.range().start].trim_end_matches([' ', '\t']);
        let follows_menu = follows_menu && !above.ends_with("\n\n") && !above.ends_with("\n\r\n");
        if is_sentence && (follows_menu || row.end as usize > index + 1 || words.starts_with('[')) {
            self.warn(
                row.span,
                "this looks like a choice, but `+` adds its words to the line that was said last",
                "a choice starts with `*`, and stays unless it has `[once]`",
            );
        }
    }

    /// `above` are the two rows over a piece, the nearest first. Several lines with conditions may
    /// well take turns to be its start.
    pub(super) fn check_opener(&mut self, piece: usize, above: [Option<usize>; 2]) {
        let is_conditional = |row: &Row| {
            let mut kinds = self.tree[row.attributes].iter().map(|it| it.kind);
            matches!(row.kind, RowKind::Line { .. })
                && kinds.any(|it| matches!(it, AttributeKind::If(_) | AttributeKind::Once { .. }))
        };
        let [line, other] =
            above.map(|it| it.is_some_and(|it| is_conditional(&self.tree.rows[it])));
        if line && !other && !is_conditional(&self.tree.rows[piece]) {
            self.warn(
                self.tree.rows[piece].span,
                "when the line above is left out, this is added to whatever was said before",
                "indent it under that line, so that the two play together",
            );
        }
    }

    /// Only a choice that is said can run on. One that an override adds may land under `menu [say]`.
    pub(super) fn check_said(&mut self, choice: u32, menu: u32, row: usize) {
        use NodeKind::{After, Before, Extend, Replace};
        let attributes = &self.tree[self.tree.rows[row].attributes];
        let runs_on = attributes.iter().find(|it| matches!(it.kind, AttributeKind::RunsOn { .. }));
        let Some(attribute) = runs_on else { return };
        let [choice, menu] = [choice, menu].map(|it| *self.out.node(it));
        let has_say = |it: Node| self.out.code.details[it.detail as usize].say != NONE;
        if !has_say(choice)
            && !has_say(menu)
            && !matches!(self.out.node(menu.parent).kind(), Before | After | Extend | Replace)
        {
            self.warn(
                attribute.span,
                "this choice is not said, so it cannot run on",
                "add `[say]`, or put `[runs on]` on a line under it",
            );
        }
    }

    /// A game would show an empty box, or a choice with no words.
    pub(super) fn check_never_empty(&mut self, text: Text) {
        let is_new = |part: &Part| match *part {
            Part::Form(form) => self.tree[form].is_if(self.tree),
            Part::Variety(_) => true,
            _ => false,
        };
        if let Some(part) = self.tree[text].first().filter(|it| is_new(it))
            && self.may_be_empty(text)
        {
            self.warn(
                part.span(self.tree),
                "this text is sometimes empty, and is shown all the same",
                "to leave the whole row out, use `[if]`, `[once]` or `pick`",
            );
        }
    }

    fn may_be_empty(&self, text: Text) -> bool {
        self.tree[text].iter().all(|&part| match part {
            Part::Literal { span, .. } => self.text[span.range()].trim().is_empty(),
            Part::Form(form) => {
                // Two conditions may well take turns.
                self.tree[text].len() == 1
                    && self.tree[self.tree[form].cases].iter().any(|it| self.may_be_empty(it.text))
            }
            Part::Variety(it) => {
                self.tree[self.tree[it].branches].iter().any(|&it| self.may_be_empty(it))
            }
            _ => false,
        })
    }

    fn warn(&mut self, span: Span, message: &str, help: &str) {
        let place = self.script.source.place(span);
        self.diagnostics.push(Diagnostic::warning(place, message).with_help(help));
    }
}
