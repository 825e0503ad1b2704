//! The parts of a line as text: its words, its values, and the forms that values choose.

use std::collections::{BTreeSet, HashMap, HashSet};

use chinwag_syntax::{composed, is_name, quote};

use super::Translator;
use super::values::{joined, number};
use crate::writer::{Expr, Text, Type};
use crate::yarn::model::{ExprKind, Kind, Part, Script};

/// The most spellings of one key that a `select` is given.
const MOST_SPELLINGS: usize = 8;

/// The strings in the scripts' code, by their lower case.
pub type Spellings = HashMap<String, BTreeSet<String>>;

pub fn spellings(scripts: &[Script]) -> Spellings {
    let mut all = Spellings::new();
    for statement in scripts.iter().flat_map(Script::statements) {
        let cases = if let Kind::Enum(_, cases) = &statement.kind { &cases[..] } else { &[] };
        let values = statement.values().into_iter().chain(cases.iter().flat_map(|it| &it.raw));
        for value in values.chain(statement.conditions()) {
            value.walk(&mut |expr| {
                if let ExprKind::Text(text) = &expr.kind {
                    all.entry(text.to_lowercase()).or_default().insert(text.clone());
                }
            });
        }
    }
    all
}

impl Translator<'_> {
    pub(super) fn whole_text(&self, parts: &[Part], values: &[Expr]) -> Text {
        let mut text = self.text(parts, values, &[]);
        if text.is_blank() {
            text.push_value(Expr::text(""));
        }
        text
    }

    /// `counted` is the value that `#` stands for.
    fn text(&self, parts: &[Part], values: &[Expr], counted: &[Part]) -> Text {
        let mut text = Text::default();
        for part in parts {
            match *part {
                Part::Words(ref words) => text.push(&composed(words)),
                Part::Tag(ref tag) => text.push_spelled(tag),
                Part::Value(index) if counted == [Part::Value(index)] => text.push_spelled("#"),
                Part::Value(index) if values[index].ty() == Type::Bool => {
                    let case = |key: &str, word| (key.to_owned(), Text::plain(word));
                    let cases = vec![case("true", "True"), case("other", "False")];
                    text.push_select(values[index].clone(), cases);
                }
                Part::Value(index) => text.push_value(values[index].clone()),
                Part::Form("select", ref subject, ref cases) => {
                    let (value, cases) = self.select(subject, cases, values);
                    text.push_select(value, with_other(cases, Text::default()));
                }
                Part::Form(kind, ref subject, ref cases) => {
                    let value = match subject[..] {
                        [Part::Value(index)] => values[index].clone(),
                        [Part::Words(ref digits)] => number(digits.parse().unwrap_or_default()),
                        _ => unreachable!("a form counts one value or a number"),
                    };
                    let case = |(key, parts): &(String, Vec<Part>)| {
                        (key.clone(), self.text(parts, values, subject))
                    };
                    let cases: Vec<_> = cases.iter().map(case).collect();
                    let last = cases.last().map(|case| case.1.clone()).unwrap_or_default();
                    text.push_form(kind, value, with_other(cases, last));
                }
            }
        }
        text
    }

    /// Yarn finds a case in any letter case, so each spelling that the scripts use gets one.
    fn select(
        &self,
        subject: &[Part],
        cases: &[(String, Vec<Part>)],
        values: &[Expr],
    ) -> (Expr, Vec<(String, Text)>) {
        let value = match *subject {
            [Part::Value(index)] if values[index].ty() == Type::Bool => values[index].clone(),
            _ => joined(subject, values),
        };
        let mut all = Vec::new();
        for (key, parts) in cases {
            let (lower, text) = (key.to_lowercase(), self.text(parts, values, &[]));
            if value.ty() == Type::Bool || lower == "other" {
                let is_kept = ["true", "false", "other"].contains(&&*lower);
                all.extend(is_kept.then_some((lower, text)));
                continue;
            }
            let fixed = if let Expr::Text(own) = &value { Some(own) } else { None };
            let others = self.spellings.get(&lower).into_iter().flatten().take(MOST_SPELLINGS);
            for key in
                [key].into_iter().chain(fixed.filter(|it| it.to_lowercase() == lower)).chain(others)
            {
                let key = composed(key);
                all.push((if is_name(&key) { key.into() } else { quote(&key) }, text.clone()));
            }
        }
        (value, all)
    }
}

/// Each key once, and `other` last.
fn with_other(mut cases: Vec<(String, Text)>, otherwise: Text) -> Vec<(String, Text)> {
    let mut keys = HashSet::new();
    cases.push(("other".to_owned(), otherwise));
    cases.retain(|case| keys.insert(case.0.clone()));
    cases.sort_by_key(|case| case.0 == "other");
    cases
}
