//! Colours a script. The tree says what is prose, the compiler what names mean, and the rest is
//! told by its shape.

use std::ops::Range;

use chinwag::view::SymbolKind;
use chinwag_compiler::{Names, Symbol};
use chinwag_syntax::*;

use super::TextRange;
use super::index::Index;
use super::position::units;
use crate::row::RowRef;
use crate::{Script, Workspace};

shared! {
    #[derive(Copy)]
    pub enum TokenKind {
        Comment,
        Note,
        Keyword,
        Operator,
        Number,
        String,
        /// Words that are said.
        Text,
        /// Words that can be picked.
        Choice,
        Markup,
        Speaker,
        Section,
        Module,
        Variable,
        Function,
        Type,
        Variant,
        Id,
        Data,
    }

    /// It lies in one line.
    #[derive(Copy)]
    pub struct Token {
        pub line: u32,
        pub start: u32,
        pub length: u32,
        pub kind: TokenKind,
    }
}

/// What each line, choice and `reword` among some lines says, with its values and markup. An editor
/// gives each its own direction, so that right-to-left words do not turn the code around them.
pub fn prose(workspace: &Workspace, file: &str, lines: Range<u32>) -> Vec<TextRange> {
    let rows = workspace.script(file).into_iter().flat_map(RowRef::all);
    let said = rows.filter(|it| lines.contains(&(it.row().line - 1))).filter_map(|it| {
        let (_, words) = it.words()?;
        Some(TextRange::of(&it.script.source.file, Span::new(words.start, words.end)))
    });
    said.collect()
}

#[deny(clippy::wildcard_enum_match_arm, clippy::match_wildcard_for_single_variants)]
impl TokenKind {
    pub(super) fn of_declared(kind: SymbolKind) -> Self {
        use SymbolKind::*;
        match kind {
            Query | Command => Self::Function,
            Enum => Self::Type,
            Character => Self::Speaker,
            Section => Self::Section,
            Use | Pool => Self::Module,
            Global | Extern | Var | Let | Param | Phrase => Self::Variable,
        }
    }

    fn of_symbol(symbol: &Symbol) -> Self {
        match symbol {
            Symbol::Module(_) => Self::Module,
            Symbol::Declared { kind, .. } => Self::of_declared(*kind),
            Symbol::Statement { .. } => Self::Id,
            Symbol::Local { .. } => Self::Variable,
            Symbol::Variant { .. } => Self::Variant,
            Symbol::Field(_) => Self::Data,
        }
    }
}

type Painted = Vec<(Span, TokenKind)>;

/// The tokens of some lines, counted from 0. They are in order, and do not overlap.
pub fn highlight(workspace: &Workspace, file: &str, lines: Range<u32>) -> Vec<Token> {
    let (Some(index), Some(script)) = (Index::of(workspace), workspace.script(file)) else {
        return Vec::new();
    };
    let (file, mentions) = (&script.source.file, index.mentions(script));
    let mut tokens = Vec::new();
    for line in lines.start..lines.end.min(file.line_of(file.text.len() as u32)) {
        let span = file.line_span(line + 1);
        let row = script.row_from(span.end).filter(|&row| script.tree.rows[row].line == line + 1);
        let mut known = row.map_or(Vec::new(), |row| of_row(script, row));
        let named = &mentions[mentions.partition_point(|it| it.span.start < span.start)..];
        for mention in named.iter().take_while(|it| it.span.end <= span.end) {
            let is_called = file.text[mention.span.end as usize..].starts_with('(');
            let kind = match TokenKind::of_symbol(&mention.symbol) {
                TokenKind::Variable if is_called => TokenKind::Function,
                kind => kind,
            };
            let start = mention.span.start - u32::from(kind == TokenKind::Id);
            known.push((Span { start, ..mention.span }, kind));
        }
        let (mut done, mut column) = (span.start, 0);
        for (span, kind) in fill_gaps(script, span, known) {
            let start = column + units(script.written(Span { start: done, end: span.start }));
            let length = units(script.written(span));
            tokens.push(Token { line, start, length, kind });
            (done, column) = (span.end, start + length);
        }
    }
    tokens
}

fn of_row(script: Script, index: usize) -> Painted {
    let (tree, row, mut painted) = (script.tree, &script.tree.rows[index], Vec::new());
    match row.kind {
        RowKind::Line { speaker: Speaker::Named(name), is_ditto: false, .. } => {
            painted.push((name.span, TokenKind::Speaker));
        }
        RowKind::End { outcome: Some(name) } => painted.push((name.span, TokenKind::String)),
        RowKind::Set(set) if tree[set].is_temp => painted.push(keyword(script, row.span, "temp")),
        RowKind::Pool(_) => painted.push(keyword(script, row.span, "pool")),
        RowKind::PickFrom { .. } | RowKind::OfferFrom(_) => {
            painted.push(keyword(script, row.span, "from"))
        }
        // It is most likely prose that is half typed.
        RowKind::Invalid => {
            let mut words = script.written(row.span).split_whitespace();
            if !words.next().is_some_and(|word| is_keyword(word) || word.starts_with("->")) {
                painted.push((row.span, TokenKind::Text));
            }
        }
        _ => {}
    }
    if let RowKind::Line { direction, .. } = row.kind {
        painted.push((direction, TokenKind::Data));
    }
    let is_choice = matches!(row.kind, RowKind::Choice { .. });
    let prose = if is_choice { TokenKind::Choice } else { TokenKind::Text };
    for node in tree.walk(Node::Row(index)) {
        match node {
            Node::Attribute(Attribute { span, kind }) => match kind {
                AttributeKind::Data(pair) => painted.extend(of_datum(script, span, pair)),
                AttributeKind::For { .. } => painted.push(keyword(script, span, "for")),
                AttributeKind::Cooldown(_) => painted.push(keyword(script, span, "cooldown")),
                AttributeKind::Weight(_) => painted.push(keyword(script, span, "weight")),
                AttributeKind::RunsOn { .. } => {
                    painted.extend(["runs", "on", "tight"].map(|it| keyword(script, span, it)))
                }
                AttributeKind::Id(_)
                | AttributeKind::Was(_)
                | AttributeKind::FormerId(_)
                | AttributeKind::Over(_) => painted.push((span, TokenKind::Id)),
                _ => {}
            },
            Node::Part(Part::Literal { span, .. }) => painted.push((span, prose)),
            Node::Part(Part::Value(_)) => {}
            Node::Part(Part::List(listing)) => {
                let Listing { span, items, .. } = tree[listing];
                painted.push(keyword(script, Span { start: tree[items].span.end, ..span }, "list"));
            }
            Node::Part(Part::Grouped(number)) => {
                let (span, start) = (tree[number].span, tree[tree[number].value].span.end);
                painted.push(keyword(script, Span { start, ..span }, "number"));
            }
            Node::Part(Part::Count(span)) => painted.push((span, TokenKind::Number)),
            Node::Part(Part::Form(form)) => {
                let cases = tree[tree[form].cases].iter();
                let kind =
                    if tree[form].is_if(tree) { TokenKind::Keyword } else { TokenKind::Variant };
                painted.extend(cases.map(|case| (case.key_span, kind)));
            }
            Node::Part(Part::Variety(it)) => painted.push((tree[it].keyword, TokenKind::Keyword)),
            Node::Part(tag) => painted.push((tag.span(tree), TokenKind::Markup)),
            _ => {}
        }
    }
    painted
}

/// The first of a word within a span.
fn keyword(script: Script, within: Span, word: &str) -> (Span, TokenKind) {
    let start = script.written(within).find(word).map(|at| within.start as usize + at);
    (start.map_or(Span::default(), |at| Span::new(at, at + word.len())), TokenKind::Keyword)
}

/// All of `[#key: value]` but its `{…}`, which are code.
fn of_datum(script: Script, whole: Span, pair: Pair) -> Painted {
    let (tree, text) = (script.tree, script.text());
    let (mut painted, mut start) = (Vec::new(), whole.start as usize);
    for part in &tree[pair.parts] {
        let Part::Value(value) = *part else { continue };
        let value = tree[value].span.range();
        let open = text[..value.start].rfind('{').unwrap_or(start).max(start);
        painted.push((Span::new(start, open), TokenKind::Data));
        start = text[value.end..].find('}').map_or(value.end, |at| value.end + at + 1);
    }
    painted.push((Span { start: start as u32, ..whole }, TokenKind::Data));
    painted
}

/// Where two known spans overlap, the earlier wins.
fn fill_gaps(script: Script, line: Span, mut known: Painted) -> Painted {
    known.sort_by_key(|(span, _)| span.start);
    let (mut painted, mut done) = (Vec::new(), line.start);
    for (span, kind) in known {
        if done <= span.start && span.start < span.end && span.end <= line.end {
            of_code(script, Span { start: done, end: span.start }, &mut painted);
            painted.push((span, kind));
            done = span.end;
        }
    }
    of_code(script, Span { start: done, end: line.end }, &mut painted);
    painted
}

fn of_code(script: Script, gap: Span, painted: &mut Painted) {
    let mut rest = script.written(gap);
    while let Some(first) = rest.chars().next() {
        let word = &rest[..rest.find(|it| !is_name_char(it)).unwrap_or(rest.len())];
        let (len, kind) = match first {
            _ if rest.starts_with("///") => (rest.len(), Some(TokenKind::Note)),
            _ if rest.starts_with("//") => (rest.len(), Some(TokenKind::Comment)),
            '"' => (string_len(rest).unwrap_or(rest.len()), Some(TokenKind::String)),
            '0'..='9' => (word.len(), Some(TokenKind::Number)),
            _ if !word.is_empty() => (word.len(), of_word(word, &rest[word.len()..])),
            _ => (first.len_utf8(), first.is_ascii_punctuation().then_some(TokenKind::Operator)),
        };
        let start = gap.end as usize - rest.len();
        let span = Span::new(start, start + len);
        match (kind, painted.last_mut()) {
            (Some(kind), Some(last)) if last.1 == kind && last.0.end == span.start => {
                last.0.end = span.end;
            }
            _ => painted.extend(kind.map(|kind| (span, kind))),
        }
        rest = &rest[len..];
    }
}

fn of_word(word: &str, after: &str) -> Option<TokenKind> {
    use super::completion::{FORMS, PICK_MODES};
    let mut minor =
        [OVERRIDE_KEYWORDS, ATTRIBUTE_KEYWORDS, FORMS, PICK_MODES].into_iter().flatten();
    let is_collection = matches!(word, "set" | "list");
    if is_collection && after.split_whitespace().next() == Some("of") {
        Some(TokenKind::Type)
    } else if after.starts_with('(') && (is_collection || word == "first") {
        Some(TokenKind::Function)
    } else if is_keyword(word)
        || minor.any(|it| *it == word)
        || ["as", "shown", "talk", "game"].contains(&word)
    {
        Some(TokenKind::Keyword)
    } else if Names::types().any(|it| it == word) {
        Some(TokenKind::Type)
    } else {
        Names::built_in().any(|it| it == word).then_some(TokenKind::Function)
    }
}

pub(super) fn is_name_char(letter: char) -> bool {
    is_id(letter.encode_utf8(&mut [0; 4]))
}

/// The length of the string that a text starts with, if that is closed.
pub(super) fn string_len(text: &str) -> Option<usize> {
    let mut is_escaped = true;
    let closes = |&(_, letter): &(usize, char)| {
        let closes = letter == '"' && !is_escaped;
        is_escaped = letter == '\\' && !is_escaped;
        closes
    };
    text.char_indices().find(closes).map(|(at, _)| at + 1)
}
