//! A source or a translation, as a translator's file has it.

use chinwag::format::{fingerprint, forms};
use chinwag_syntax::{self as syntax, Case, ExprId, Part, Tree};

use crate::typing::Mistake;

/// A text on its own.
pub(super) struct Parsed {
    pub row: String,
    pub tree: Tree,
    text: syntax::Text,
}

impl Parsed {
    pub fn of(text: &str) -> Result<Self, Mistake> {
        let row = text.trim().replace("\r\n", "\n").replace(['\n', '\r'], "\\n");
        let (tree, text) = syntax::parse_text(&row);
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

    pub fn variety_count(&self) -> usize {
        let all = self.tree.walk(syntax::Node::Text(self.text));
        all.filter(|node| matches!(node, syntax::Node::Part(Part::Variety(_)))).count()
    }

    /// Each value in the order of the compiled parts, and whether the player gets to see it.
    pub fn values(&self) -> impl Iterator<Item = (String, bool)> {
        let tree = &self.tree;
        let counts = |case: &Case| tree[case.text].iter().any(|it| matches!(it, Part::Count(_)));
        tree.walk(syntax::Node::Text(self.text)).filter_map(move |node| match node {
            syntax::Node::Part(Part::Value(expr)) => Some((self.spelling(expr), true)),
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
