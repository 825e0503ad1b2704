//! Which module uses which, and what each overrides. It reads only compiled modules.

#![deny(clippy::wildcard_enum_match_arm, clippy::match_wildcard_for_single_variants)]

use chinwag::view::{self, Expr, Instance, Override, Type};
use chinwag::{Location, Story, Value};
use chinwag_syntax::quote;

/// A module's ties to the others.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Outline {
    /// For a mod's module, `mod:module`.
    pub module: String,
    /// Its uses and patches, in source order.
    pub ties: Vec<Tie>,
}

/// A `use` or a `patch`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Tie {
    /// The module that is used or patched.
    pub module: String,
    /// The name of a use. A patch has none.
    pub alias: Option<String>,
    /// Each param that a use passes, with its value.
    pub params: Vec<(String, String)>,
    /// The overrides under it.
    pub changes: Vec<Change>,
    /// Where it is written.
    pub location: Location,
}

/// An override.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Change {
    /// Its keyword.
    pub action: &'static str,
    /// What it names: `@mine`, `gossip@mine`, `hub`.
    pub target: String,
    /// Where it is written.
    pub location: Location,
    /// Why it was not applied, if it was not.
    pub skipped: Option<String>,
}

/// Each of a story's modules once, sorted by name, however many uses it has.
pub fn outline(story: &Story) -> Vec<Outline> {
    use chinwag::IssueKind::{MissingTarget, Skipped};
    let skips =
        story.issues().iter().filter(|issue| matches!(issue.kind, Skipped | MissingTarget { .. }));
    let skips: rustc_hash::FxHashMap<_, _> =
        skips.map(|issue| (&issue.location, &issue.message)).collect();
    let change = |by: Override| {
        let location = by.at.location();
        let skipped = skips.get(&location).map(|&cause| cause.clone());
        Change { action: by.action.keyword(), target: by.target(), location, skipped }
    };
    let tie = |tie: view::Tie| Tie {
        module: tie
            .at
            .instance()
            .module_named(tie.module)
            .map_or(tie.module, Instance::module_name)
            .into(),
        alias: tie.used.map(|used| used.name().into()),
        params: tie
            .arguments()
            .map(|(name, ty, value)| (name.into(), spelled(value, ty)))
            .collect(),
        changes: tie.overrides().map(change).collect(),
        location: tie.at.location(),
    };
    let outline = |it: Instance| Outline {
        module: it.module_name().into(),
        ties: it.ties().into_iter().map(tie).collect(),
    };
    story.linked().shared_copies().map(outline).collect()
}

/// The value that a use passes.
fn spelled(value: Expr, ty: Type) -> String {
    let written = if let view::Term::Fit { value, .. } = value.term() { value } else { value };
    let is_quoted = !matches!(ty, Type::Speaker | Type::Enum(_));
    let literal = written.literal().filter(|_| is_quoted);
    literal.as_ref().and_then(Value::as_text).map_or_else(|| format!("{value:#}"), quote)
}
