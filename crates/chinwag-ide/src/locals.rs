//! The parameters, temps and items that a row can see. This reads rows alone, so it also serves
//! code that is half typed, or is yet to be written.

use chinwag_compiler::LocalRole;
use chinwag_syntax::{RowKind, Span};

use crate::row::RowRef;

#[derive(Clone, Copy)]
pub(crate) struct Local<'a> {
    pub name: &'a str,
    pub role: LocalRole,
    /// The row that declares it.
    pub row: RowRef<'a>,
}

/// As in "`x` is …".
pub(crate) fn described(role: LocalRole) -> &'static str {
    match role {
        LocalRole::Parameter => "a parameter of this section",
        LocalRole::Temp => "a `temp`",
        LocalRole::Item => "the item of a `[for]`",
        LocalRole::Alias => "the alias of a `patch`",
    }
}

impl<'a> RowRef<'a> {
    fn local(self, name: Span, role: LocalRole) -> Local<'a> {
        Local { name: self.source(name), role, row: self }
    }

    /// What it declares, if it is a `temp` row.
    pub fn temp(self) -> Option<Local<'a>> {
        let RowKind::Set(set) = self.kind() else { return None };
        let set = self.script.tree[set];
        set.is_temp.then(|| self.local(set.name, LocalRole::Temp))
    }

    pub fn item(self) -> Option<Local<'a>> {
        let (name, _) = self.script.tree.each(self.row().attributes)?;
        Some(self.local(name, LocalRole::Item))
    }

    fn own_parameters(self) -> impl Iterator<Item = Local<'a>> {
        let tree = self.script.tree;
        let params = match self.kind() {
            RowKind::Section { params, .. } => Some(params),
            RowKind::Phrase { params, .. } => params,
            RowKind::Variable(variable) => tree[variable].params,
            RowKind::Override { target, .. } => Some(tree[target].borrowed),
            _ => None,
        };
        let params = tree[params.unwrap_or_default()].iter();
        params.map(move |param| self.local(param.name, LocalRole::Parameter))
    }

    /// The section, declaration or override that it is, or is in. Nothing local crosses its edge.
    pub fn body(self) -> Option<Self> {
        let rows = (0..=self.index).rev().map(|index| self.at(index));
        let mut around = rows.filter(|it| it.row().end as usize > self.index);
        around.find(|it| !it.plays())
    }

    /// The index after its block, and for an `if` after those of its `else`s.
    pub fn end_with_branches(self) -> usize {
        let (rows, mut end) = (&self.script.tree.rows, self.row().end as usize);
        let column =
            |it: Self| it.row().span.start - it.script.source.file.line_span(it.line()).start;
        while matches!(self.kind(), RowKind::If(_))
            && end < rows.len()
            && self.at(end).is_else()
            && column(self.at(end)) == column(self)
        {
            end = rows[end].end as usize;
        }
        end
    }

    /// What an override of it may borrow. Of a section, that is whatever its last row can see.
    pub fn lent(self) -> Vec<Local<'a>> {
        let last = self.children().filter(|row| self.is_header() && row.plays()).last();
        last.unwrap_or(self).locals()
    }

    /// With those that it declares itself.
    pub fn locals(self) -> Vec<Local<'a>> {
        let body = self.body();
        let mut found = Vec::from_iter(body.into_iter().flat_map(Self::own_parameters));
        let mut index = body.map_or(0, |body| body.index + 1);
        while index <= self.index {
            let row = self.at(index);
            found.extend(row.temp());
            found.extend(row.item().filter(|_| row.end_with_branches() > self.index));
            index = if row.plays() { index + 1 } else { row.row().end as usize };
        }
        found
    }
}
