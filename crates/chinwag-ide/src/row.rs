//! Reading one row of a script.

use std::borrow::Cow;
use std::ops::Range;

use chinwag_syntax::*;

use crate::Script;

/// The key of the datum for which round brackets after a speaker stand.
pub(crate) const DIRECTION: &str = "direction";

/// A row, with its script.
#[derive(Clone, Copy)]
pub(crate) struct RowRef<'a> {
    pub script: Script<'a>,
    pub index: usize,
}

impl<'a> RowRef<'a> {
    pub fn all(script: Script<'a>) -> impl Iterator<Item = Self> {
        (0..script.tree.rows.len()).map(move |index| Self { script, index })
    }

    /// The last row that starts on or above a line.
    pub fn up_to_line(script: Script<'a>, line: u32) -> Option<Self> {
        let index = script.tree.rows.partition_point(|row| row.line <= line).checked_sub(1)?;
        Some(Self { script, index })
    }

    pub fn at(self, index: usize) -> Self {
        Self { index, ..self }
    }

    pub fn row(self) -> &'a Row {
        &self.script.tree.rows[self.index]
    }

    pub fn kind(self) -> RowKind {
        self.row().kind
    }

    pub fn line(self) -> u32 {
        self.row().line
    }

    pub fn source(self, span: Span) -> &'a str {
        &self.script.text()[span.range()]
    }

    pub fn id(self) -> Option<Id<'a>> {
        self.row().id(self.script.text())
    }

    pub fn children(self) -> impl Iterator<Item = Self> {
        self.script.tree.children(self.index).map(move |index| self.at(index))
    }

    /// It and every row of its block.
    pub fn with_block(self) -> impl Iterator<Item = Self> {
        (self.index..self.row().end as usize).map(move |index| self.at(index))
    }

    /// Whether a section shows it among its statements.
    pub fn plays(self) -> bool {
        self.kind().is_statement() || matches!(self.kind(), RowKind::Invalid)
    }

    pub fn is_header(self) -> bool {
        matches!(self.kind(), RowKind::Section { .. })
    }

    /// Whether it declares a value that the whole project sees.
    pub fn is_project_wide(self) -> bool {
        match self.kind() {
            RowKind::Variable(variable) => {
                let Variable { kind, is_global_let, .. } = self.script.tree[variable];
                is_global_let || matches!(kind, VariableKind::Global | VariableKind::Extern)
            }
            kind => matches!(kind, RowKind::Phrase { is_global: true, .. }),
        }
    }

    /// Whether it declares a `let` or phrase that is called with brackets.
    pub fn is_function(self) -> bool {
        match self.kind() {
            RowKind::Variable(variable) => self.script.tree[variable].params.is_some(),
            kind => matches!(kind, RowKind::Phrase { params: Some(_), .. }),
        }
    }

    /// Whether it is a `call`, which may keep the value that it gets.
    pub fn is_call(self) -> bool {
        matches!(self.kind(), RowKind::Call(_)) || self.keeping().is_some()
    }

    /// The `set x = ` or `temp x = ` before a `call`.
    pub fn keeping(self) -> Option<&'a str> {
        let target = self.target().filter(|_| matches!(self.kind(), RowKind::Set(_)))?;
        let lead = &self.script.text()[self.row().span.start as usize..target.span.start as usize];
        Some(&lead[..lead.rfind("call")?])
    }

    /// The code of this `call`, with another target.
    pub fn calling(self, target: &str) -> String {
        format!("{}call {target}", self.keeping().unwrap_or_default())
    }

    pub fn is_else(self) -> bool {
        matches!(self.kind(), RowKind::Else | RowKind::ElseIf(_))
    }

    pub fn attributes(self) -> &'a [Attribute] {
        &self.script.tree[self.row().attributes]
    }

    /// Its code before the attributes.
    pub fn head(self) -> Range<usize> {
        let Range { start, end } = self.row().span.range();
        let end = self.attributes().first().map_or(end, |first| first.span.start as usize);
        start..start + self.script.text()[start..end].trim_end().len()
    }

    pub fn code(self) -> &'a str {
        &self.script.text()[if self.row().broken { self.row().span.range() } else { self.head() }]
    }

    /// Whether its words are added to a line: it is a `+` row, or a `reword` of one.
    pub fn is_piece(self) -> bool {
        self.script.tree.piece_start(self.row(), self.script.text()).is_some()
    }

    /// The words of a line, choice or `reword`, and where they are. A piece's have its first blank.
    pub fn words(self) -> Option<(Text, Range<usize>)> {
        let (tree, head) = (self.script.tree, self.head());
        let (text, lead_end, mark) = match self.kind() {
            _ if self.row().broken => return None,
            RowKind::Line { text, .. }
            | RowKind::Override { action: Override::Reword(text), .. }
                if let Some(start) = tree.piece_start(self.row(), self.script.text()) =>
            {
                return Some((text, start..head.end.max(start)));
            }
            RowKind::Line { is_ditto: true, text, .. } => (text, head.start, '|'),
            RowKind::Line { speaker, text, direction, .. } => match speaker {
                _ if !direction.is_empty() => (text, direction.end as usize, ':'),
                Speaker::Narrator | Speaker::Last => (text, head.start, ':'),
                Speaker::Named(name) => (text, name.span.end as usize, ':'),
                Speaker::Value(value) => (text, tree[value].span.end as usize, ':'),
            },
            RowKind::Choice { text, .. } => (text, head.start, '*'),
            RowKind::Override { target, action: Override::Reword(text) } => {
                (text, tree[target].last_word_end(tree) as usize, ':')
            }
            _ => return None,
        };
        let source = self.script.text();
        let end = match self.target() {
            Some(target) => source[..target.span.start as usize].rfind("->")?,
            None => head.end,
        };
        let start = lead_end + source.get(lead_end..end)?.find(mark)? + 1;
        let start = end - source[start..end].trim_start().len();
        Some((text, start..start + source[start..end].trim_end().len()))
    }

    /// Where a jump, call, offer, choice or `redirect` leads.
    pub fn target(self) -> Option<Target> {
        let target = match self.kind() {
            RowKind::Jump(target) | RowKind::Call(target) | RowKind::Offer(target) => target,
            RowKind::Choice { target, .. } => target?,
            RowKind::Override { action: Override::Redirect(target), .. } => target,
            RowKind::Set(set) if let Assigned::Result(target) = self.script.tree[set].value => {
                target
            }
            _ => return None,
        };
        Some(self.script.tree[target])
    }

    pub fn target_code(self) -> Option<&'a str> {
        self.target().map(|target| self.source(target.span))
    }

    pub fn action(self) -> Option<Override> {
        if let RowKind::Override { action, .. } = self.kind() { Some(action) } else { None }
    }

    /// What a `use` or `patch` says.
    pub fn used(self) -> Option<Use> {
        match self.kind() {
            RowKind::Use(used) | RowKind::Patch(used) => Some(self.script.tree[used]),
            _ => None,
        }
    }

    /// The name of a line's speaker, or a value in braces.
    pub fn speaker(self) -> Option<String> {
        match self.kind() {
            RowKind::Line { speaker: Speaker::Named(name), .. } => {
                Some(name.value(self.script.text()).into_owned())
            }
            _ => self.speaker_code(),
        }
    }

    /// A line's speaker, as it is written before a colon.
    pub fn speaker_code(self) -> Option<String> {
        let RowKind::Line { speaker, .. } = self.kind() else { return None };
        match speaker {
            Speaker::Narrator | Speaker::Last => None,
            Speaker::Named(name) => Some(self.source(name.span).to_owned()),
            Speaker::Value(value) => Some(format!("{{{}}}", self.expression(value))),
        }
    }

    /// The words in round brackets before a line's colon.
    pub fn bracketed_direction(self) -> Option<&'a str> {
        let RowKind::Line { direction, .. } = self.kind() else { return None };
        direction.non_empty().map(|words| self.source(words))
    }

    /// Its `[#direction]`.
    pub fn direction_datum(self) -> Option<Pair> {
        self.attributes().iter().find_map(|it| match it.kind {
            AttributeKind::Data(pair) if self.source(pair.key) == DIRECTION => Some(pair),
            _ => None,
        })
    }

    pub fn expression(self, expression: ExprId) -> &'a str {
        self.source(self.script.tree[expression].span)
    }

    /// What stands in an attribute's brackets.
    pub fn inside(self, attribute: &Attribute) -> &'a str {
        let written = self.source(attribute.span);
        written[1..written.len() - 1].trim()
    }

    pub fn condition(self) -> Option<&'a str> {
        let found = self.attributes().iter().find(|it| matches!(it.kind, AttributeKind::If(_)));
        Some(self.inside(found?).split_once("if")?.1.trim())
    }

    pub fn needs(self) -> Option<&'a str> {
        let found = self.attributes().iter().find(|it| matches!(it.kind, AttributeKind::Needs(_)));
        Some(self.inside(found?).split_once("needs")?.1.trim())
    }

    /// What follows the `for` of its `[for]`.
    pub fn each(self) -> Option<&'a str> {
        let found =
            self.attributes().iter().find(|it| matches!(it.kind, AttributeKind::For { .. }));
        Some(self.inside(found?).split_once("for")?.1.trim())
    }

    /// The type of the value that a section gives.
    pub fn gives(self) -> Option<&'a str> {
        let RowKind::Section { gives, .. } = self.kind() else { return None };
        gives.non_empty().map(|ty| self.source(ty))
    }

    pub fn flags(self) -> Vec<String> {
        let flag = |it: &Attribute| match it.kind {
            AttributeKind::Fallback | AttributeKind::Say(_) | AttributeKind::RunsOn { .. } => {
                Some(self.inside(it).to_owned())
            }
            AttributeKind::Priority(number) => Some(format!("priority {number}")),
            AttributeKind::Cooldown(number) => Some(format!("cooldown {number}")),
            AttributeKind::Weight(number) => Some(format!("weight {number}")),
            _ => None,
        };
        self.attributes().iter().filter_map(flag).collect()
    }

    /// The pools that a header's `[in]`s name.
    pub fn pools(self) -> impl Iterator<Item = Cow<'a, str>> {
        self.attributes().iter().filter_map(move |it| match it.kind {
            AttributeKind::In(pool) => Some(composed(self.source(pool))),
            _ => None,
        })
    }

    /// Where a `pick … from` or an `offer from` names its pool.
    pub fn pool_span(self) -> Option<Span> {
        match self.kind() {
            RowKind::PickFrom { pool, .. } | RowKind::OfferFrom(pool) => pool.non_empty(),
            _ => None,
        }
    }

    pub fn note(self) -> Option<String> {
        let lines: Vec<_> = self.row().note_lines(self.script.text()).collect();
        (!lines.is_empty()).then(|| lines.join("\n"))
    }

    /// The name that a section, use or other declaration gives.
    pub fn name(self) -> Option<String> {
        let (tree, text) = (self.script.tree, self.script.text());
        let span = match self.kind() {
            RowKind::Section { name, .. } | RowKind::Pool(name) => name,
            RowKind::Enum { name, .. } | RowKind::Phrase { name, .. } => name,
            RowKind::Variable(variable) => tree[variable].name,
            RowKind::Function(function) => tree[function].name,
            RowKind::Character(character) => return Some(tree[character].name.value(text).into()),
            RowKind::Use(used) | RowKind::Patch(used) => match tree[used].alias {
                Some(alias) => alias,
                None => return tree[used].module.value(text).rsplit('/').next().map(Into::into),
            },
            _ => return None,
        };
        Some(self.source(span).to_owned())
    }

    /// Where a section's parameters or a use's arguments are, or would be, with their brackets.
    pub fn brackets(self) -> Option<Range<usize>> {
        let start = match self.kind() {
            RowKind::Section { name, .. } => name.end,
            RowKind::Use(used) => self.script.tree[used].module.span.end,
            _ => return None,
        } as usize;
        let rest = self.script.text().get(start..self.head().end)?;
        Some(start..start + rest.rfind(')').map_or(0, |close| close + 1))
    }

    pub fn parameters(self) -> Option<String> {
        let written = self.script.text()[self.brackets()?].trim();
        Some(written.strip_prefix('(')?.strip_suffix(')')?.trim().to_owned())
    }
}
