//! A source or a translation, as a translator's file has it.

use chinwag::format::{fingerprint, forms};
use chinwag_syntax::{self as syntax, Case, ExprId, ExprKind, Part, Tree};

use crate::typing::Mistake;

/// A text on its own.
pub(super) struct Parsed {
    pub row: String,
    pub tree: Tree,
    text: syntax::Text,
}

impl Parsed {
    pub fn of(text: &str) -> Result<Self, Mistake> {
        Self::after("", text)
    }

    /// With the blanks that it has after a `+` in its script, which no translator's file keeps.
    pub fn after(blanks: &str, text: &str) -> Result<Self, Mistake> {
        let row = text.trim().replace("\r\n", "\n").replace(['\n', '\r'], "\\n");
        let row = [blanks, &row].concat();
        let (tree, text) =
            if blanks.is_empty() { syntax::parse_text(&row) } else { syntax::parse_piece(&row) };
        match tree.errors.first() {
            Some(error) => Err((error.message.clone(), error.help.clone())),
            None => Ok(Self { row, tree, text }),
        }
    }

    pub fn parts(&self) -> &[Part] {
        &self.tree[self.text]
    }

    /// Its words, if it has no values or markup.
    pub fn plain(&self) -> Option<String> {
        let &[Part::Literal { span, .. }] = self.parts() else { return None };
        let mut words = String::new();
        syntax::unescape_text(&self.row[span.range()], &mut words);
        Some(words)
    }

    /// As [`Code::wording`](chinwag::format::Code::wording) has it.
    pub fn wording(&self) -> u32 {
        match self.plain().filter(|_| self.row.len() <= usize::from(u16::MAX)) {
            Some(words) => fingerprint(&words),
            None => crate::emit::rich_wording(self.parts(), &self.tree, &self.row),
        }
    }

    /// As [`Code::gist`](chinwag::format::Code::gist) has it.
    pub fn gist(&self) -> u32 {
        crate::emit::rich_gist(self.text, &self.tree, &self.row).unwrap_or_else(|| self.wording())
    }

    pub fn spelling(&self, expr: ExprId) -> String {
        forms::composed(&self.row[self.tree[expr].span.range()]).into_owned()
    }

    /// All that is in it, at any depth.
    pub fn nodes(&self) -> impl Iterator<Item = syntax::Node> {
        self.tree.walk(syntax::Node::Text(self.text))
    }

    /// What a string holds, if it is `{" "}`, `{""}` or the like.
    pub fn blanks(&self, expr: ExprId) -> Option<String> {
        let ExprKind::Text(words) = self.tree[expr].kind else { return None };
        Some(words.value(&self.row).into_owned()).filter(|it| syntax::is_blank(it))
    }

    /// Each value in the order of the compiled parts, and whether the player gets to see it.
    pub fn values(&self) -> impl Iterator<Item = (String, bool)> {
        let tree = &self.tree;
        let counts = |case: &Case| tree[case.text].iter().any(|it| matches!(it, Part::Count(_)));
        self.nodes().filter_map(move |node| match node {
            syntax::Node::Part(Part::Value(expr)) => {
                Some((self.spelling(expr), self.blanks(expr).is_none()))
            }
            syntax::Node::Part(Part::Grouped(it)) => Some((self.spelling(tree[it].value), true)),
            syntax::Node::Part(Part::List(listing)) => {
                Some((self.spelling(tree[listing].items), true))
            }
            syntax::Node::Part(Part::Form(form)) => {
                Some((self.spelling(tree[form].subject), tree[tree[form].cases].iter().any(counts)))
            }
            _ => None,
        })
    }
}
