//! Enough of a statement's, expression's or text's words for a writer to recognise it. Compiled
//! code keeps no source, so sums are left out, and so is markup.

use std::fmt::{self, Display};

use super::{Aspect, At, Destination, Expr, FormKind, Hole, Joint, Origin, Piece, Pieces};
use super::{PickMode, Statement, Term, Text};

/// Deeper than the compiler lets forms nest.
const DEEPEST: usize = 64;

impl At<'_> {
    /// A word for its kind, and its text or what it names.
    pub fn summary(self) -> (&'static str, String) {
        use Statement::*;
        let words = |expr: Option<Expr>| expr.map(|it| it.to_string()).unwrap_or_default();
        match self.statement() {
            Section => ("section", self.section().map_or("", |it| it.name()).into()),
            OnEnd => ("on end", String::new()),
            Line { text, .. } => ("line", text.to_string()),
            Menu => ("menu", String::new()),
            Choice { text } => ("choice", text.to_string()),
            Offer { section, .. } => ("offer", self.name_for(Destination::Fixed(section))),
            Pick { mode } if let Some(pool) = self.pool() => {
                let kind = if mode == PickMode::Every { "offer" } else { "pick" };
                (kind, ["from ", pool.declared().name()].concat())
            }
            Pick { .. } => ("pick", String::new()),
            If => ("if", self.condition().map_or("…".into(), |it| it.to_string())),
            Else if self.condition().is_some() => ("else if", words(self.condition())),
            Else => ("else", String::new()),
            Jump(way) => ("jump", self.name_for(way.destination())),
            Call(way) => ("call", self.name_for(way.destination())),
            Return { value } => ("return", words(value)),
            End { outcome } => ("end", words(outcome)),
            Set { place, .. } => ("set", place.to_string()),
            Do { call, .. } => ("do", self.story.global(call.global).name().into()),
            Inert => ("statement", String::new()),
        }
    }

    /// A place in another module or use is spelled in full, as a host names it.
    fn name_for(self, destination: Destination) -> String {
        let target = match destination {
            Destination::Fixed(target) => target,
            Destination::Computed(section) => return format!("{{{section}}}"),
        };
        match (target.section(), target.pos.instance == self.root().pos.instance) {
            (Some(section), true) => section.name().into(),
            (Some(_), false) => self.story.section_name(target.pos),
            (None, true) => format!("@{}", target.id()),
            (None, false) => self.story.place_name(target.pos),
        }
    }
}

/// One row, much as in a script, with no attributes or arguments.
impl Display for At<'_> {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let (kind, words) = self.summary();
        if self.continues() {
            return write!(out, "+{words}");
        } else if let Statement::Line { speaker: Some(speaker), .. } = self.statement() {
            speaker.fmt(out)?;
        }
        let sign = match kind {
            "line" => ":",
            "section" => "==",
            "choice" => "*",
            "jump" => "->",
            keyword => keyword,
        };
        out.write_str(format!("{sign} {words}").trim_end())
    }
}

/// A name or literal as it is written, and `…` for anything more. A name from another module has
/// its path before it with `{:#}`.
impl Display for Expr<'_> {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        use Term::*;
        let inner =
            if let Fit { value, .. } | ShownName(value) = self.term() { value } else { *self };
        match inner.term() {
            Constant(value) => value.fmt(out),
            Read { .. } | Ask(_) | Section(_) if let Some(name) = inner.import() => name.fmt(out),
            Section(section) => out.write_str(section.section().map_or("…", |it| it.name())),
            Local { index, .. } => {
                let parameter = inner.section().parameters().nth(index as usize);
                out.write_str(parameter.map_or("…", |(name, _)| name))
            }
            Temp(temp) => out.write_str(temp.name()),
            Npc => out.write_str("npc"),
            Player => out.write_str("player"),
            Speaker => out.write_str("speaker"),
            Read { .. }
            | Argument { .. }
            | Apply { .. }
            | Collective { .. }
            | Ask(_)
            | Not(_)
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
            Origin::Grammar(global) => out.write_str(global.name())?,
        }
        if let Aspect::Datum { key, .. } = self.aspect { write!(out, ".{key}") } else { Ok(()) }
    }
}

/// With its values and forms in braces, as in a script.
impl Display for Text<'_> {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write_pieces(self.pieces(), 0, &|hole| hole.to_string(), out)
    }
}

impl Text<'_> {
    /// As it is displayed, but with each value as `spell` gives it.
    pub fn spelled_with(self, spell: &dyn Fn(Hole) -> String) -> String {
        fmt::from_fn(|out| write_pieces(self.pieces(), 0, spell, out)).to_string()
    }
}

fn write_pieces(
    pieces: Pieces,
    depth: usize,
    spell: &dyn Fn(Hole) -> String,
    out: &mut fmt::Formatter,
) -> fmt::Result {
    let write_case = |lead: &str, pieces, out: &mut fmt::Formatter| {
        write!(out, "{lead}{{")?;
        write_pieces(pieces, depth + 1, spell, out)?;
        out.write_str("}")
    };
    for piece in pieces.take_while(|_| depth < DEEPEST) {
        match piece {
            Piece::Literal(words) => out.write_str(words)?,
            Piece::Value(hole) if hole.is_grouped => write!(out, "{{{}, number}}", spell(hole))?,
            Piece::Value(hole) => write!(out, "{{{}}}", spell(hole))?,
            Piece::List(listing) => {
                let joint = if listing.joint() == Joint::And { "and" } else { "or" };
                write!(out, "{{{}, list, {joint}}}", spell(listing.items()))?;
            }
            Piece::Number => out.write_str("#")?,
            Piece::Variety(variety) => {
                write!(out, "{{{}", variety.keyword())?;
                variety.branches().try_for_each(|it| write_case(" ", it.pieces, out))?;
                out.write_str("}")?;
            }
            Piece::Form(form) if form.is_if() => {
                write!(out, "{{if {}", spell(form.subject()))?;
                for (lead, case) in [" ", " else "].into_iter().zip(form.cases()) {
                    if lead == " " || case.pieces.count() > 0 {
                        write_case(lead, case.pieces, out)?;
                    }
                }
                out.write_str("}")?;
            }
            Piece::Form(form) => {
                let keyword = match form.kind {
                    FormKind::Plural => "plural",
                    FormKind::Ordinal => "selectordinal",
                    FormKind::Select => "select",
                };
                write!(out, "{{{}, {keyword},", spell(form.subject()))?;
                for case in form.cases() {
                    let sign = if case.key.as_text().is_some() { "" } else { "=" };
                    write_case(&format!(" {sign}{} ", case.key), case.pieces, out)?;
                }
                out.write_str("}")?;
            }
            Piece::Open { .. } | Piece::Close | Piece::Damaged => {}
        }
    }
    Ok(())
}
