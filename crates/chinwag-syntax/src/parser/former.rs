//! What `[was]` may say on each kind of row.

use super::{Parser, placement};
use crate::tree::*;
use crate::{is_id, scan};

fn is_module(name: &str) -> bool {
    !name.is_empty() && !name.contains([':', '@', '|', '\\', '\n']) && !name.ends_with(".wag")
}

fn is_word(name: &str) -> bool {
    is_id(name) && !name.starts_with(|first: char| first.is_ascii_digit())
}

impl Parser<'_> {
    /// What follows the keyword.
    pub(super) fn former_name(&mut self) -> Str {
        let ahead = self.ahead();
        let mut len = scan::path_len(ahead);
        if let Some(id) = ahead[len..].strip_prefix('@') {
            len += 1 + scan::word(id).len();
        }
        let mut old = self.quoted_or(len, "the old name");
        // An enum says which variant it means: `[was angry as cross]`.
        if !old.quoted && self.eat_word("as") {
            old.span.end = self.name("the variant's new name").end;
        }
        old
    }

    pub(super) fn check_former_names(
        &mut self,
        row: Option<&RowKind>,
        attributes: List<Attribute>,
    ) {
        let has_id =
            |tree: &Tree| tree[attributes].iter().any(|it| matches!(it.kind, AttributeKind::Id(_)));
        for index in 0..self.tree[attributes].len() {
            let Attribute { kind: AttributeKind::Was(old), span } = self.tree[attributes][index]
            else {
                continue;
            };
            let name = old.value(self.text);
            let is_variant = !old.quoted && name.contains(char::is_whitespace);
            let is_declared =
                name.rsplit_once('.').map_or(is_word(&name), |it| is_module(it.0) && is_word(it.1));
            let (fits, what, example) = match row {
                None => (
                    is_module(&name),
                    "a module",
                    "`[was inn]` or `[was town/inn]`, with no `.wag`",
                ),
                Some(RowKind::Section { .. }) => {
                    // A game may start it by a name from another format, such as `"7"`.
                    let is_foreign =
                        old.quoted && !name.is_empty() && !name.contains(['.', '@', '|']);
                    (
                        is_declared || is_foreign,
                        "a section",
                        "`[was hub]`, or from another file `[was inn.hub]`",
                    )
                }
                Some(RowKind::Variable(_)) => (
                    is_declared,
                    "a variable",
                    "`[was trust]`, or from another file `[was voss.trust]`",
                ),
                Some(RowKind::Phrase { .. }) => (
                    is_declared,
                    "a phrase",
                    "`[was rope]`, or from another file `[was inn.rope]`; if it is text, write `\\[`",
                ),
                Some(RowKind::Use(_)) => (
                    is_module(&name) && !name.contains(['.', '/']),
                    "a use",
                    "its old alias alone, as in `[was gossip]`",
                ),
                Some(RowKind::Pool(_)) => {
                    (is_word(&name), "a pool", "its old name, as in `[was barks]`")
                }
                Some(RowKind::Character(_)) => (
                    !name.is_empty() && (old.quoted || !name.contains('@')),
                    "a character",
                    "`[was Ann]` or `[was \"Old Man\"]`",
                ),
                Some(RowKind::Enum { .. }) => {
                    (is_variant, "a variant", "its old and new names, as in `[was angry as cross]`")
                }
                Some(_) => {
                    let fits = name.split_once('@').is_some_and(|(module, id)| {
                        (module.is_empty() || is_module(module)) && is_id(id)
                    });
                    (
                        fits,
                        "a statement",
                        "`[was @hello]`, or from another file `[was inn@hello]`; if it is text, write `\\[`",
                    )
                }
            };
            if !fits || is_variant != matches!(row, Some(RowKind::Enum { .. })) {
                self.report(
                    span,
                    format!("{} does not name {what}", self.shown(span)),
                    &format!("write {example}"),
                );
            } else if row.is_some_and(placement::has_id) && !has_id(&self.tree) {
                let message = "this statement says what its id was, and has none now";
                self.report(span, message, "give it one, as in `[@hello] [was inn@hello]`");
            }
        }
    }
}
