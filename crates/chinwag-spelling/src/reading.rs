//! A script's text as players read it: markup is gone, and each case of a form stands in its place.

use std::ops::Range;

use chinwag_syntax::{
    AttributeKind, ExprId, ExprKind, Form, Node, Part, RowKind, Span, Speaker, Str, Text, Tree,
    unescape_text,
};

use crate::words::{Letter, SEAM, UNKNOWN, is_in_run};

/// Ways to read one run, and its letters ahead of a form. Past either, it is read from there on
/// as if a value stood before it.
const MOST_READINGS: usize = 256;
const LONGEST_STEM: usize = 1000;

/// The names under which a script's speakers are shown.
pub fn speakers<'a>(tree: &'a Tree) -> impl Iterator<Item = Str> + 'a {
    tree.rows.iter().filter(|row| !row.broken).filter_map(|row| match row.kind {
        RowKind::Character(it) => Some(tree[it].display.unwrap_or(tree[it].name)),
        RowKind::Line { speaker: Speaker::Named(name), .. } => Some(name),
        _ => None,
    })
}

/// The name by which a row's speaker is known to other rows, to saves and to recordings.
pub fn identifying_name(tree: &Tree, row: usize) -> Option<Span> {
    match tree.rows[row].kind {
        RowKind::Character(it) => Some(tree[it].name.span),
        RowKind::Line { speaker: Speaker::Named(name), .. } => Some(name.span),
        _ => None,
    }
}

/// Visits each run of a passage: letters, and the marks among them, with no blank.
pub fn runs(script: &str, tree: &Tree, rows: Range<usize>, visit: &mut dyn FnMut(&[Letter])) {
    let (mut reader, row) = (Reader { script, tree, visit, end: rows.end }, rows.start);
    let mut open = vec![Reading::default()];
    let name = match tree.rows[row].kind {
        RowKind::Character(it) => Some(tree[it].display.unwrap_or(tree[it].name)),
        RowKind::Line { speaker: Speaker::Named(name), is_ditto: false, .. } => Some(name),
        _ => None,
    };
    // A name that is one bare word may be code: `player`.
    if let Some(name) = name.filter(|it| it.quoted || script[it.span.range()].contains(' ')) {
        reader.prose(name.span, &mut open);
        reader.end_run(&mut open);
    }
    if let RowKind::Enum { shown, .. } = tree.rows[row].kind {
        for name in &tree[shown] {
            reader.prose(name.shown.span, &mut open);
            reader.end_run(&mut open);
        }
    }
    // Only play can tell what stands before a piece with no line above it.
    if let Some(start) = tree.piece_start(&tree.rows[row], script) {
        reader.push(UNKNOWN, Span::new(start - 1, start), &mut open);
    }
    reader.words_and_block(row, &mut open);
    reader.rows(tree.rows[row].end as usize..rows.end, &mut open);
    reader.end_run(&mut open);
}

/// One way to read the run so far.
#[derive(Clone, Default, PartialEq)]
struct Reading {
    letters: Vec<Letter>,
    /// What each form in the run asks, and which of its cases was taken.
    cases: Vec<(String, usize)>,
}

struct Reader<'a> {
    script: &'a str,
    tree: &'a Tree,
    visit: &'a mut dyn FnMut(&[Letter]),
    /// The index after the passage's last row.
    end: usize,
}

/// What decides between some wordings, and whether its answers come the other way round.
struct Question {
    asks: String,
    is_negated: bool,
}

impl Question {
    /// One that nothing else asks.
    fn at(span: Span) -> Self {
        Self { asks: format!("{}-{}", span.start, span.end), is_negated: false }
    }
}

impl Reader<'_> {
    fn end_run(&mut self, open: &mut Vec<Reading>) {
        open.iter().filter(|it| !it.letters.is_empty()).for_each(|it| (self.visit)(&it.letters));
        open.resize_with(1, Reading::default);
        open[0].letters.clear();
        open[0].cases.clear();
    }

    fn push(&mut self, shown: char, span: Span, open: &mut Vec<Reading>) {
        match is_in_run(shown) {
            true => open.iter_mut().for_each(|it| it.letters.push(Letter { shown, span })),
            false => self.end_run(open),
        }
    }

    fn text(&mut self, text: Text, open: &mut Vec<Reading>) {
        for part in &self.tree[text] {
            let span = part.span(self.tree);
            match *part {
                Part::Literal { .. } => self.prose(span, open),
                Part::Open(_) | Part::Close(_) => {}
                Part::Empty(_) => self.push(SEAM, span, open),
                Part::Value(value) => match self.tree[value].kind {
                    // How a script holds a blank or a star at its edge.
                    ExprKind::Text(it)
                        if !it.value(self.script).contains(char::is_alphanumeric) =>
                    {
                        self.end_run(open);
                    }
                    _ => self.push(UNKNOWN, span, open),
                },
                Part::Count(_) | Part::Grouped(_) | Part::List(_) => self.push(UNKNOWN, span, open),
                Part::Form(form) => self.form(self.tree[form], open),
                Part::Variety(variety) => {
                    let branches = &self.tree[self.tree[variety].branches];
                    self.branches(
                        Question::at(span),
                        branches.len(),
                        span,
                        open,
                        |it, index, open| {
                            it.text(branches[index], open);
                        },
                    );
                }
            }
        }
    }

    fn prose(&mut self, span: Span, open: &mut Vec<Reading>) {
        let (written, from) = (&self.script[span.range()], span.start as usize);
        let mut rest = written.char_indices().peekable();
        while let Some((at, mut shown)) = rest.next() {
            let mut end = at + shown.len_utf8();
            if shown == '\\'
                && let Some(&(_, next)) = rest.peek()
            {
                let mut meant = String::new();
                unescape_text(&written[at..end + next.len_utf8()], &mut meant);
                if let Ok(escaped) = meant.parse() {
                    (shown, end) = (escaped, end + next.len_utf8());
                    rest.next();
                }
            }
            self.push(shown, Span::new(from + at, from + end), open);
        }
    }

    fn words_and_block(&mut self, row: usize, open: &mut Vec<Reading>) {
        let tree = self.tree;
        tree.visit_inside(Node::Row(row), &mut |node| {
            if let Node::Text(text) = node {
                self.text(text, open);
            }
        });
        let block = row + 1..self.end.min(tree.rows[row].end as usize);
        match tree.rows[row].kind {
            RowKind::Pick(_) if !block.is_empty() => {
                let (children, span) = (Vec::from_iter(tree.siblings(block)), tree.rows[row].span);
                let may_take_none = children.iter().all(|&it| self.may_skip(it));
                let count = children.len() + usize::from(may_take_none);
                self.branches(Question::at(span), count, span, open, |it, index, open| {
                    children
                        .get(index)
                        .into_iter()
                        .for_each(|&child| it.words_and_block(child, open));
                });
            }
            _ => self.rows(block, open),
        }
    }

    fn may_skip(&self, row: usize) -> bool {
        use AttributeKind::*;
        let mut attributes = self.tree[self.tree.rows[row].attributes].iter();
        attributes.any(|it| matches!(it.kind, If(_) | Once { .. } | For { .. }))
    }

    /// Some rows of one block, each of which may or may not play.
    fn rows(&mut self, rows: Range<usize>, open: &mut Vec<Reading>) {
        let tree = self.tree;
        let rows = Vec::from_iter(tree.siblings(rows));
        let is_else =
            |row: usize| matches!(tree.rows[row].kind, RowKind::Else | RowKind::ElseIf(_));
        for chain in rows.chunk_by(|_, &next| is_else(next)) {
            let (row, last) = (&tree.rows[chain[0]], &tree.rows[chain[chain.len() - 1]]);
            let has_else = matches!(last.kind, RowKind::Else);
            let question = match (row.kind, &tree[row.attributes]) {
                (RowKind::If(it), _) if chain.len() == 1 + usize::from(has_else) => self.holds(it),
                (RowKind::If(_), _) => Question::at(row.span),
                _ if !self.may_skip(chain[0]) => {
                    self.words_and_block(chain[0], open);
                    continue;
                }
                (_, attributes) => {
                    let condition = attributes.iter().find_map(|it| it.kind.condition());
                    condition.map_or(Question::at(row.span), |it| self.holds(it))
                }
            };
            let count = chain.len() + usize::from(!has_else);
            self.branches(question, count, row.span, open, |it, index, open| {
                chain.get(index).into_iter().for_each(|&row| it.words_and_block(row, open));
            });
        }
    }

    fn holds(&self, condition: ExprId) -> Question {
        let (asked, is_negated) = match self.tree[condition].kind {
            ExprKind::Not(operand) => (operand, true),
            _ => (condition, false),
        };
        Question { asks: format!("if {}", &self.script[self.tree[asked].span.range()]), is_negated }
    }

    fn form(&mut self, form: Form, open: &mut Vec<Reading>) {
        let cases = &self.tree[form.cases];
        let question = if form.is_if(self.tree) {
            self.holds(form.subject)
        } else {
            let asked = [self.tree[form.subject].span]
                .into_iter()
                .chain(cases.iter().map(|it| it.key_span));
            let asked = Vec::from_iter(asked.map(|it| &self.script[it.range()])).join(" ");
            Question { asks: format!("{:?} {} {asked}", form.kind, form.offset), is_negated: false }
        };
        self.branches(question, cases.len(), form.span, open, |it, index, open| {
            it.text(cases[index].text, open);
        });
    }

    fn branches(
        &mut self,
        Question { asks, is_negated }: Question,
        count: usize,
        span: Span,
        open: &mut Vec<Reading>,
        read: impl Fn(&mut Self, usize, &mut Vec<Reading>),
    ) {
        let mut after = Vec::new();
        for index in 0..count {
            let answer = (asks.clone(), index ^ usize::from(is_negated));
            // Two forms that ask the same get the same answer.
            let agrees = |it: &&Reading| it.cases.iter().all(|it| it.0 != asks || *it == answer);
            let mut taken = Vec::from_iter(open.iter().filter(agrees).cloned());
            read(self, index, &mut taken);
            for reading in taken.iter_mut().filter(|it| !it.cases.contains(&answer)) {
                reading.cases.push(answer.clone());
            }
            after.append(&mut taken);
        }
        // Cases that end their runs must not multiply.
        if after.iter().filter(|it| it.letters.is_empty()).count() > 1 {
            after.retain(|it| !it.letters.is_empty());
            after.push(Reading::default());
        }
        *open = after;
        let is_long = |it: &Reading| it.letters.len().max(it.cases.len()) > LONGEST_STEM;
        if open.len() > MOST_READINGS || open.iter().any(is_long) {
            self.push(UNKNOWN, span, open);
            self.end_run(open);
            self.push(UNKNOWN, span, open);
        }
    }
}
