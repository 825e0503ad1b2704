//! The parser: one pass over the lines, with at most one row on each.
//!
//! The first error that stops a row being understood *fails* it: the cursor moves to the row's
//! end and later errors on it are dropped. Parsing functions carry on and return what they have.

mod attribute;
mod block;
mod cursor;
mod declaration;
mod expr;
mod form;
mod former;
mod habit;
mod markup;
mod pasted;
mod placement;
mod slip;
mod speaker;
mod statement;
mod text;
mod variety;

use crate::tree::ids::{self, RowId};
use crate::tree::*;
use crate::{Span, lookalike, scan};
use block::{Blocks, Indent};

const MOST_BYTES: usize = 1 << 30;

/// Parses a script. Whatever is wrong with it is in [`Tree::errors`].
pub fn parse(text: &str) -> Tree {
    read(Parser { text, blocks: Blocks::new(), ..Parser::default() })
}

/// The same rows, with the ids that they would have if none were written.
pub(crate) fn parse_unstamped(text: &str) -> Tree {
    read(Parser { text, blocks: Blocks::new(), ignores_ids: true, ..Parser::default() })
}

fn read(mut parser: Parser) -> Tree {
    let text = parser.text;
    if text.len() > MOST_BYTES {
        let message = "this file is larger than 1 GiB, the most that a script can be";
        parser.report(Span::default(), message, "split it into several files");
        return parser.tree;
    }
    // Growing the rows would copy them many times. The cap is for a file of blank lines.
    let line_count = memchr::memchr_iter(b'\n', text.as_bytes()).count() + 1;
    parser.tree.rows.reserve(line_count.min(1 << 20));
    parser.has_breaks = lookalike::has_breaks(text);
    let mut start = 0;
    while start < text.len() {
        let rest = &text.as_bytes()[start..];
        let first_break = memchr::memchr2(b'\n', b'\r', rest).unwrap_or(rest.len());
        let len = first_break + scan::run(&text[start + first_break..], |c| c != '\n');
        parser.read_line(start, &text[start..start + len], start + first_break);
        start += len + 1;
    }
    parser.close_section();
    let mut tree = parser.tree;
    ids::make_unique(text, &mut tree);
    tree.errors.sort_by_key(|error| error.span.start);
    tree
}

/// Parses a text that stands alone, such as a translation. It has no attributes and no jump, so
/// brackets and arrows at its end are prose.
pub fn parse_text(text: &str) -> (Tree, Text) {
    parse_alone(text, false)
}

/// As [`parse_text`], for all that follows a `+`: blanks at its start are part of it.
pub fn parse_piece(text: &str) -> (Tree, Text) {
    parse_alone(text, true)
}

fn parse_alone(text: &str, is_piece: bool) -> (Tree, Text) {
    let end = scan::trim_end(text).len();
    let mut parser =
        Parser { text, end, is_alone: true, blocks: Blocks::new(), ..Parser::default() };
    if text.len() > MOST_BYTES {
        parser.report(Span::default(), "this text is larger than 1 GiB", "shorten it");
        return (parser.tree, Text::default());
    }
    if !is_piece {
        parser.at = parser.next_start();
    }
    let parts = parser.rest_as_text(text::Prose::Alone);
    if !parser.failed && parser.next_start() < end {
        let help = "leave attributes out, or write `\\[` if the bracket is part of the text";
        parser.fail(Span::new(parser.at, end), "this looks like an attribute", help);
    }
    (parser.tree, parts)
}

#[derive(Default)]
struct Parser<'a> {
    text: &'a str,
    tree: Tree,
    /// The items of lists that are not complete yet.
    pending: Store,
    blocks: Blocks<'a>,
    /// Whether the text is on no row, where no lookalike could be meant as syntax.
    is_alone: bool,
    /// Whether any line needs searching for a word processor's breaks.
    has_breaks: bool,
    ignores_ids: bool,
    line: u32,
    /// The `///` lines since the last row.
    note: Span,
    /// The end of the last thing read.
    at: usize,
    /// The end of the line, without trailing blanks.
    end: usize,
    failed: bool,
    errors_on_line: usize,
    expr_depth: usize,
    open_tags: Vec<Span>,
    varieties_on_line: usize,
}

impl<'a> Parser<'a> {
    /// `first_break` is where the line's first CR is, or else its end.
    fn read_line(&mut self, start: usize, line: &'a str, first_break: usize) {
        let (indent, rest) = line.split_at(scan::run(line, scan::is_blank));
        let content = scan::trim_end(rest);
        self.line += 1;
        self.at = start + indent.len();
        self.end = self.at + content.len();
        self.failed = false;
        self.errors_on_line = 0;
        self.varieties_on_line = 0;
        if content.is_empty() {
            return;
        }
        if self.has_breaks {
            self.check_breaks(start);
        }
        if first_break < self.end {
            self.report(
                Span::new(first_break, first_break + 1),
                "a line ends here with a carriage return alone, as on very old Macs",
                "save the file with LF or CRLF line endings",
            );
        } else if content.starts_with("//") {
            if scan::note(content).is_some() {
                let here = Span::new(self.at, self.end);
                self.note = if self.note.is_empty() { here } else { self.note.to(here) };
            }
        } else if content.starts_with('[') && self.is_at_top() {
            self.tree.module_attributes = self.attributes(None);
            self.finish_row(None);
        } else {
            self.read_row(Indent::new(indent));
        }
    }

    fn is_at_top(&self) -> bool {
        self.tree.rows.is_empty() && self.tree.module_attributes.is_empty()
    }

    fn read_row(&mut self, indent: Indent<'a>) {
        let start = self.at;
        let is_header = self.rest().starts_with("==");
        if is_header {
            self.open_section(indent);
        } else {
            self.follow_indent(indent);
        }
        let kind = if is_header { self.section() } else { self.row_kind() };
        let content = &self.text[start..self.at];
        let attributes = self.attributes(Some(&kind));
        let span = self.since(start);
        self.finish_row(Some(&kind));
        let id = self.row_id(&kind, content, attributes);
        self.add_row(Row {
            kind,
            span,
            line: self.line,
            end: self.tree.rows.len() as u32 + 1,
            attributes,
            note: self.note,
            broken: self.failed,
            id,
        });
        self.note = Span::default();
    }

    fn row_id(&self, kind: &RowKind, content: &str, attributes: List<Attribute>) -> RowId {
        if !placement::has_id(kind) {
            return RowId::None;
        }
        let written = self.tree[attributes].iter().find_map(|attribute| match attribute.kind {
            AttributeKind::Id(id) if !self.ignores_ids => Some(RowId::Explicit(id)),
            _ => None,
        });
        written.unwrap_or_else(|| ids::derive(self.blocks.scope(), content))
    }

    /// Adds an item to the list that is being read.
    fn gather<T: Stored>(&mut self, item: T) {
        self.pending.add(item);
    }

    /// The list of whatever `read` gathers.
    #[inline]
    fn list<T: Stored>(&mut self, read: impl FnOnce(&mut Self)) -> List<T> {
        let mark = self.pending.mark::<T>();
        read(self);
        self.tree.store.adopt(&mut self.pending, mark)
    }

    fn add<T: Stored>(&mut self, item: T) -> Ref<T> {
        self.tree.store.add(item)
    }

    /// `(a, b)`, or an empty list if no bracket comes next.
    fn bracketed<T: Stored>(&mut self, mut item: impl FnMut(&mut Self) -> T) -> List<T> {
        if !self.eat("(") {
            return List::default();
        }
        self.list(|parser| {
            while !parser.failed && !parser.eat(")") {
                let item = item(parser);
                parser.gather(item);
                if !parser.eat(",") && !parser.sees(")") {
                    parser.expected("`,` or `)`", "");
                }
            }
        })
    }
}

/// The first item whose key an earlier one has too. Short lists allocate nothing.
fn first_repeat<T, K: Eq + std::hash::Hash>(
    items: &[T],
    key: impl Fn(&T) -> Option<K>,
) -> Option<&T> {
    const SHORT: usize = 16;
    if items.len() > SHORT {
        let mut seen = std::collections::HashSet::new();
        return items.iter().find(|item| key(item).is_some_and(|key| !seen.insert(key)));
    }
    (1..items.len()).find_map(|at| {
        let own = Some(key(&items[at])?);
        items[..at].iter().any(|earlier| key(earlier) == own).then_some(&items[at])
    })
}
