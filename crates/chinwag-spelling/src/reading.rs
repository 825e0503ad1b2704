//! A script's text as players read it: markup is gone, and each case of a form stands in its place.

use chinwag_syntax::{
    ExprKind, Form, Node, Part, RowKind, Span, Speaker, Str, Text, Tree, unescape_text,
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

/// Visits each run of a row: letters, and the marks among them, with no blank.
pub fn runs(script: &str, tree: &Tree, row: usize, visit: &mut dyn FnMut(&[Letter])) {
    let mut reader = Reader { script, tree, visit };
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
    tree.visit_inside(Node::Row(row), &mut |node| {
        if let Node::Text(text) = node {
            reader.text(text, &mut open);
        }
    });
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
                    self.branches(&span.start.to_string(), branches, span, open);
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

    fn form(&mut self, form: Form, open: &mut Vec<Reading>) {
        let cases = &self.tree[form.cases];
        let asked =
            [self.tree[form.subject].span].into_iter().chain(cases.iter().map(|it| it.key_span));
        let asked = Vec::from_iter(asked.map(|it| &self.script[it.range()])).join(" ");
        let question = format!("{:?} {} {asked}", form.kind, form.offset);
        self.branches(&question, &Vec::from_iter(cases.iter().map(|it| it.text)), form.span, open);
    }

    fn branches(&mut self, question: &str, texts: &[Text], span: Span, open: &mut Vec<Reading>) {
        let mut after = Vec::new();
        for (index, &text) in texts.iter().enumerate() {
            // Two forms that ask the same get the same answer.
            let agrees =
                |it: &&Reading| it.cases.iter().all(|it| it.0 != question || it.1 == index);
            let mut taken = Vec::from_iter(open.iter().filter(agrees).cloned());
            self.text(text, &mut taken);
            let answer = (question.to_owned(), index);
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
