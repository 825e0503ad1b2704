//! Enough of an expression's or text's words for a writer to recognise it. Compiled code keeps no
//! source, so sums are left out, and so is markup.

use std::fmt::{self, Display};

use super::{Aspect, Expr, FormKind, Hole, Origin, Piece, Pieces, Term, Text};

/// Deeper than the compiler lets forms nest.
const DEEPEST: usize = 64;

/// A name or literal as it is written, and `…` for anything more. A name from another module has
/// its path before it with `{:#}`.
impl Display for Expr<'_> {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        use Term::*;
        let inner =
            if let Fit { value, .. } | ShownName(value) = self.term() { value } else { *self };
        let import = |out: &mut fmt::Formatter, index| {
            let import = inner.code.imports.at(index);
            let path = [import.module, import.path].map(|step| inner.code.text.at(step));
            let shows_path = out.alternate();
            for step in path.into_iter().filter(|step| shows_path && !step.is_empty()) {
                write!(out, "{step}.")?;
            }
            out.write_str(inner.code.text.at(import.name))
        };
        match inner.term() {
            Constant(value) => value.fmt(out),
            Read { .. } | Ask(_) => import(out, inner.record().a),
            Section(_) if inner.record().a & crate::format::IMPORTED != 0 => {
                import(out, inner.record().a & !crate::format::IMPORTED)
            }
            Section(section) => out.write_str(section.section().map_or("…", |it| it.name())),
            Local { index, .. } => {
                let parameter = inner.statement().root().parameters().nth(index as usize);
                out.write_str(parameter.map_or("…", |(name, _)| name))
            }
            Npc => out.write_str("npc"),
            Player => out.write_str("player"),
            Speaker => out.write_str("speaker"),
            Not(_)
            | And(..)
            | Or(..)
            | Binary { .. }
            | Conditional { .. }
            | Function { .. }
            | Fit { .. }
            | Seen(_)
            | Visits(_)
            | Available(_)
            | Offered
            | ShownName(_)
            | Datum { .. }
            | Damaged => out.write_str("…"),
        }
    }
}

impl Display for Hole<'_> {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self.origin {
            Origin::Script(expr) => expr.fmt(out)?,
            Origin::Speaker => out.write_str("speaker")?,
            Origin::Player => out.write_str("player")?,
            Origin::Npc => out.write_str("npc")?,
        }
        if let Aspect::Datum { key, .. } = self.aspect { write!(out, ".{key}") } else { Ok(()) }
    }
}

/// With its values and forms in braces, as in a script.
impl Display for Text<'_> {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write_pieces(self.pieces(), 0, out)
    }
}

fn write_pieces(pieces: Pieces, depth: usize, out: &mut fmt::Formatter) -> fmt::Result {
    for piece in pieces.take_while(|_| depth < DEEPEST) {
        match piece {
            Piece::Literal(words) => out.write_str(words)?,
            Piece::Value(hole) => write!(out, "{{{hole}}}")?,
            Piece::Number => out.write_str("#")?,
            Piece::Form(form) => {
                let keyword = match form.kind {
                    FormKind::Plural => "plural",
                    FormKind::Ordinal => "selectordinal",
                    FormKind::Select => "select",
                };
                write!(out, "{{{}, {keyword},", form.subject())?;
                for case in form.cases() {
                    let sign = if case.key.as_text().is_some() { "" } else { "=" };
                    write!(out, " {sign}{} {{", case.key)?;
                    write_pieces(case.pieces, depth + 1, out)?;
                    out.write_str("}")?;
                }
                out.write_str("}")?;
            }
            Piece::Open { .. } | Piece::Close | Piece::Damaged => {}
        }
    }
    Ok(())
}
