//! A statement, with what its layers have done to it.

use chinwag_syntax::{
    Attribute, AttributeKind, BinaryOp, Constant, ExprKind, Override, Pair, Per, RowKind, parse,
};

use super::places::{Place, Site};
use super::{Datum, OnceMark, OncePer};
use crate::row::RowRef;

/// A section, `on end` or statement.
pub(crate) struct Item<'a> {
    pub place: Place<'a>,
    pub key: String,
    pub parent: Option<usize>,
    /// Removed ones too.
    pub children: Vec<usize>,
    /// The override whose block it is written in.
    pub origin: Option<Site<'a>>,
    /// The overrides that changed or removed it, innermost first.
    pub changes: Vec<Site<'a>>,
    /// The `redirect` that decides where it leads.
    pub redirect: Option<Site<'a>>,
    pub(super) is_removed: bool,
    /// The key of the statement that answers to its id, if it was replaced.
    pub(super) heir: Option<String>,
}

impl<'a> Item<'a> {
    pub(super) fn as_written(place: Place<'a>, parent: Option<usize>) -> Self {
        let origin = place.site().and_then(|site| site.lineage().find(|it| it.action().is_some()));
        let (children, changes, redirect, heir) = Default::default();
        Self {
            key: place.key(),
            place,
            parent,
            children,
            origin,
            changes,
            redirect,
            is_removed: false,
            heir,
        }
    }

    pub fn row(&self) -> Option<RowRef<'a>> {
        self.place.site().map(|site| site.row)
    }

    pub fn kind(&self) -> Option<RowKind> {
        self.row().map(RowRef::kind)
    }

    pub fn rewords(&self) -> impl DoubleEndedIterator<Item = &Site<'a>> {
        self.changes.iter().filter(|by| matches!(by.action(), Some(Override::Reword(_))))
    }

    pub fn guards(&self) -> impl Iterator<Item = &Site<'a>> {
        self.changes.iter().filter(|by| matches!(by.action(), Some(Override::Guard)))
    }

    /// The row that holds its words.
    pub fn wording(&self) -> Option<&Site<'a>> {
        self.rewords().next_back().or(self.place.site())
    }

    /// The row that says where it leads.
    pub fn link(&self) -> Option<&Site<'a>> {
        self.redirect.as_ref().or(self.place.site()).filter(|site| site.target().is_some())
    }

    /// The rows that put a condition on it: its own, then guards.
    pub fn conditions(&self) -> impl Iterator<Item = (&Site<'a>, &'a str)> {
        let rows = self.place.site().into_iter().chain(self.guards());
        rows.filter_map(|site| Some((site, site.condition()?)))
    }

    pub fn note(&self) -> Option<String> {
        self.rewords().rev().chain(self.place.site()).find_map(|site| site.note())
    }

    pub fn is_piece(&self) -> bool {
        self.row().is_some_and(RowRef::is_piece)
    }

    /// A line's direction, however it is written, unless it is worked out in play.
    pub fn direction(&self) -> Option<String> {
        let row = self.row().filter(|row| matches!(row.kind(), RowKind::Line { .. }))?;
        let mut layers = self.rewords().rev().map(|by| by.row).chain([row]);
        match layers.find_map(|by| Some((by, by.direction_datum()?))) {
            Some((by, Pair { value: Constant::Text(words), parts, .. })) if parts.is_empty() => {
                Some(words.value(by.script.text()).into_owned())
            }
            Some(_) => None,
            None => row.bracketed_direction().map(str::to_owned),
        }
    }

    pub fn is_conditional(&self) -> bool {
        let may_not_play = |row: RowRef| row.once().is_some() || row.each().is_some();
        self.conditions().next().is_some() || self.row().is_some_and(may_not_play)
    }

    pub fn always_leaves(&self) -> bool {
        matches!(self.kind(), Some(RowKind::Jump(_) | RowKind::Return(_) | RowKind::End { .. }))
            && !self.is_conditional()
    }

    pub fn is_else(&self) -> bool {
        self.row().is_some_and(RowRef::is_else)
    }
}

/// Several conditions as one.
pub(crate) fn all_of<'c>(conditions: impl IntoIterator<Item = &'c str>) -> Option<String> {
    let conditions: Vec<_> = conditions.into_iter().collect();
    let operand = |condition: &&str| match conditions.len() > 1 && binds_loosely(condition) {
        true => format!("({condition})"),
        false => (*condition).to_owned(),
    };
    let operands: Vec<_> = conditions.iter().map(operand).collect();
    (!operands.is_empty()).then(|| operands.join(" and "))
}

/// Whether a condition needs brackets to stand beside an `and`.
pub(crate) fn binds_loosely(condition: &str) -> bool {
    let code = format!("if {condition} and x");
    let tree = parse(&code);
    let Some(RowKind::If(whole)) = tree.rows.first().map(|row| row.kind) else { return true };
    !matches!(tree[whole].kind, ExprKind::Binary { op: BinaryOp::And, .. })
}

/// A row's attributes, as the page is told of them.
impl RowRef<'_> {
    pub fn once(self) -> Option<OnceMark> {
        self.attributes().iter().find_map(|attribute| {
            let AttributeKind::Once { shown, per } = attribute.kind else { return None };
            let per = per.map(|per| match per {
                Per::Talk => OncePer::Talk,
                Per::Npc => OncePer::Npc,
                Per::Player => OncePer::Player,
                Per::Game => OncePer::Game,
            });
            Some(OnceMark { shown, per })
        })
    }

    pub fn data(self) -> Vec<Datum> {
        let datum = |attribute: &Attribute| {
            let AttributeKind::Data(pair) = attribute.kind else { return None };
            let value = self.inside(attribute).split_once(':');
            let value = value.map(|(_, value)| value.trim().to_owned());
            Some(Datum { key: self.source(pair.key).to_owned(), value })
        };
        self.attributes().iter().filter_map(datum).collect()
    }
}
