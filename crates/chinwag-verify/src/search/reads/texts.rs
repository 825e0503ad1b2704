//! What the text of a line, choice or phrase reads.

use chinwag::view::{At, Form, FormKind, PickMode, Piece, Text, Variety};

use super::{Reader, Use, is_any};
use crate::search::cells::Cell;

impl Reader {
    pub(super) fn text(&mut self, text: Text, used: &Use) {
        for piece in text.pieces().throughout() {
            match piece {
                Piece::Literal(_) | Piece::Number | Piece::Open { .. } | Piece::Close => {}
                Piece::Value(hole) => self.all(hole.expr(), used),
                Piece::List(listing) => self.all(listing.items().expr(), used),
                Piece::Form(form) => self.subject(form, used),
                Piece::Variety(variety) => self.variety(variety, used),
                Piece::Damaged => self.may_fault = true,
            }
        }
    }

    fn subject(&mut self, form: Form, used: &Use) {
        let subject = form.subject().expr();
        self.may_fault |= form.kind != FormKind::Select && subject.is_some_and(is_any);
        self.all(subject, if form.is_if() { &Use::Truth } else { used.of_parts() });
    }

    fn variety(&mut self, variety: Variety, used: &Use) {
        let is_prose = |piece: Piece| match piece {
            Piece::Literal(_) | Piece::Number | Piece::Open { .. } | Piece::Close => true,
            Piece::Variety(_) => true,
            Piece::Value(_) | Piece::List(_) | Piece::Form(_) | Piece::Damaged => false,
        };
        // Mere words cannot fault, whatever else in their line may.
        if *used == Use::Written
            && variety.branches().all(|it| it.pieces.throughout().all(is_prose))
        {
            return;
        }
        self.rolls |= matches!(variety.mode, PickMode::Shuffle | PickMode::Random);
        self.cells.push(Cell::Turns(variety.text().holder().pos, variety.place()));
    }

    pub(super) fn phrase(&mut self, phrase: At, used: &Use) {
        if used.is_only_shown() {
            return self.text(phrase.text(), used);
        }
        let (first, rolled) = (self.cells.len(), std::mem::take(&mut self.rolls));
        self.text(phrase.text(), &Use::Opaque);
        self.keeps_dice |= self.rolls;
        self.rolls |= rolled;
        // A phrase that shows a variable which holds that phrase never comes to an end.
        let shows_text = self.cells[first..].iter().any(|cell| cell.may_hold_phrase(phrase.story));
        self.passes_risky_phrase |= self.may_fault || shows_text;
    }
}
