//! Where some stories have had words that vary, lines in pieces, directions and pools.

use std::collections::BTreeSet;

use chinwag::view::*;

use super::{Features, all, piece_kind, statement_kind};

fn asks(pieces: Pieces) -> bool {
    let is_asked = |hole: Hole| hole.expr().is_some_and(|it| matches!(it.term(), Term::Ask(_)));
    pieces.throughout().any(|piece| matches!(piece, Piece::Value(hole) if is_asked(hole)))
}

fn is_phrase(expr: Expr) -> bool {
    matches!(
        expr.term(),
        Term::Read { source: Source::Phrase(_), .. }
            | Term::Apply { function: Source::Phrase(_), .. }
    )
}

impl Features {
    pub(super) fn add_prose(&mut self, at: At) {
        let holder = match at.has_text() {
            true => statement_kind(&at.statement()),
            false if at.is_phrase() => "Phrase",
            false if at.is_reword() => "Reword",
            false => "",
        };
        if let Some(next) =
            at.parent().and_then(|it| it.children().find(|it| it.pos.node > at.pos.node))
            && next.continues()
        {
            self.note("piece after", statement_kind(&at.statement()));
        }
        if let Some(Destination::Fixed(target)) = at.statement().exit()
            && target.children().next().is_some_and(At::continues)
        {
            self.note("piece by way of", statement_kind(&at.statement()));
        }
        self.add_odds(at);
        if holder.is_empty() {
            return;
        }
        if at.continues() {
            self.note("continues", holder);
        }
        if let Some(how) = at.runs_on() {
            self.note("runs on", how);
            self.note("runs on from", if at.continues() { "piece" } else { holder });
        }
        if at.has_text() && at.data().get("direction").is_some() {
            self.note("line with", "direction");
        }
        for piece in at.text().pieces().throughout() {
            let Piece::Value(hole) = piece else { continue };
            self.note("value", if hole.is_grouped { "grouped" } else { "bare" });
            if let Some(Term::Binary { operator: Binary::Add, left, right }) =
                hole.expr().map(Expr::term)
                && [left, right].into_iter().any(is_phrase)
            {
                self.note("value", "joined");
            }
        }
        for form in at.text().forms().filter(|it| it.is_if()) {
            self.note("if in", holder);
            if form.cases().any(|it| it.pieces.varieties().next().is_some()) {
                self.note("variety in", "if");
            }
        }
        for variety in at.text().varieties() {
            self.note("variety", variety.keyword());
            self.note("variety in", holder);
            self.note("variety in", if at.is_each() { "for" } else { holder });
            for Case { pieces, .. } in variety.branches() {
                pieces.for_each(|piece| self.note("branch with", piece_kind(&piece)));
                self.note("branch with", if asks(pieces) { "query" } else { "no query" });
                self.note("branch is empty", pieces.count() == 0);
            }
        }
    }

    fn add_odds(&mut self, at: At) {
        if let (Some(pool), Statement::Pick { mode }) = (at.pool(), at.statement()) {
            self.note("from a pool", mode);
            let homes = BTreeSet::from_iter(pool.members().map(|it| it.pos.instance));
            self.note("files of a pool", homes.len().min(2));
        } else if let Statement::Pick { mode: PickMode::Specific } = at.statement() {
            self.note("with children", PickMode::Specific);
        }
        let holder = if at.is_section() { "member" } else { "child" };
        at.cooldown().into_iter().for_each(|_| self.note("cooldown of", holder));
        at.weight().into_iter().for_each(|_| self.note("weight of", holder));
    }

    /// The ways of varying a text, continuing a line or taking from a pool that no story has had.
    pub fn missing_prose(&self) -> BTreeSet<String> {
        let wanted = [
            all("variety", VARIETY_MODES.iter().map(|it| it.0)),
            all("variety in", ["Line", "Choice", "Phrase", "Reword", "for", "if"]),
            all("branch with", ["Value", "Open", "Form", "Variety", "query"]),
            all("branch is empty", [true]),
            all("if in", ["Line", "Choice"]),
            all("continues", ["Line", "Reword"]),
            all("runs on", [RunOn::Spaced, RunOn::Tight]),
            all("runs on from", ["Line", "piece", "Choice"]),
            all("piece after", ["Line", "Menu", "Call"]),
            all("piece by way of", ["Jump", "Call"]),
            all("from a pool", PickMode::ALL),
            all("files of a pool", [2]),
            all("with children", [PickMode::Specific]),
            all("cooldown of", ["member", "child"]),
            all("weight of", ["member", "child"]),
            all("value", ["grouped", "joined"]),
            all("grammar", [true]),
            all("line with", ["direction"]),
        ];
        wanted.concat().into_iter().filter(|it| !self.0.contains(it)).collect()
    }
}
