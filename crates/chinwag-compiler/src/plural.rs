//! Takes a language's plural rules from CLDR, in the form that the runtime reads.

use std::cell::OnceCell;

use chinwag::format::{PluralOperand, PluralRange};
use chinwag_syntax::{Diagnostic, Severity};

use crate::locale::cldr::{CARDINAL, ORDINAL};
use crate::locale::{self, Locale};

pub(crate) struct PluralRules<'a> {
    pub language: &'a str,
    ranges: OnceCell<Vec<PluralRange>>,
}

impl<'a> PluralRules<'a> {
    /// `None` if the text is no language tag.
    pub fn of(language: &'a str) -> Option<Self> {
        locale::is_tag(language).then(|| Self { language, ranges: OnceCell::new() })
    }

    pub fn english() -> Self {
        Self::of("en").expect("this is a language tag")
    }

    pub fn ranges(&self) -> &[PluralRange] {
        self.ranges.get_or_init(|| {
            let mut ranges = Vec::new();
            for ordinal in [false, true] {
                add_rules(self.conditions(ordinal).unwrap_or(""), ordinal, &mut ranges);
            }
            ranges
        })
    }

    fn conditions(&self, ordinal: bool) -> Option<&'static str> {
        Locale::of(self.language).inherited(if ordinal { &ORDINAL } else { &CARDINAL })
    }

    /// What to say of a case such as `one`, if CLDR has no rules by which to choose it. That is an
    /// error, unless it lacks only ordinals: there, it has `other` stand for every number.
    pub fn lack(&self, ordinal: bool, category: &str) -> Option<Diagnostic> {
        if self.ranges().iter().any(|range| (range.ordinal != 0) == ordinal) {
            return None;
        }
        let (kind, severity) = match (self.conditions(false), self.conditions(ordinal)) {
            (None, _) => ("plural", Severity::Error),
            (_, None) => ("ordinal", Severity::Warning),
            _ => return None,
        };
        let message = format!(
            "CLDR has no {kind} rules for the language `{}`, so `{category}` would never be shown",
            self.language
        );
        let help = "write `=1`, `=2` and so on for exact numbers, and `other` for the rest";
        Some(Diagnostic { severity, ..Diagnostic::error(None, message).with_help(help) })
    }

    /// Whether any number falls in a category, which is counted from `zero`.
    pub fn uses(&self, ordinal: bool, category: u8) -> bool {
        self.ranges()
            .iter()
            .any(|range| (range.ordinal != 0, range.category) == (ordinal, category))
    }
}

/// Reads conditions such as `v = 0 and i % 10 != 2..4,9 or n = 1`.
fn add_rules(conditions: &str, ordinal: bool, ranges: &mut Vec<PluralRange>) {
    let number = |digits: &str| digits.parse().expect("CLDR's rules are well formed");
    for (category, condition) in (0..).zip(conditions.split(';')) {
        for (clause, relations) in (0..).zip(condition.split_terminator(" or ")) {
            for (relation, test) in (0..).zip(relations.split(" and ")) {
                let (left, list) = test.split_once("= ").expect("CLDR's rules are well formed");
                let expression = left.trim_end_matches([' ', '!']);
                let (operand, modulus) = expression.split_once(" % ").unwrap_or((expression, "0"));
                let operand = match operand {
                    "n" => PluralOperand::Number,
                    "i" => PluralOperand::Whole,
                    // Numbers are shown with no trailing zeros, so these pairs are alike.
                    "v" | "w" => PluralOperand::FractionLength,
                    "f" | "t" => PluralOperand::Fraction,
                    _ => PluralOperand::Exponent,
                };
                for item in list.split(',') {
                    let (low, high) = item.split_once("..").unwrap_or((item, item));
                    ranges.push(PluralRange {
                        ordinal: ordinal.into(),
                        category,
                        clause,
                        relation,
                        operand: operand as u8,
                        negated: left.ends_with('!').into(),
                        modulus: number(modulus),
                        low: number(low),
                        high: number(high),
                    });
                }
            }
        }
    }
}

#[test]
fn every_rule_of_cldr_is_read() {
    for (tag, conditions) in CARDINAL.iter().chain(ORDINAL.iter()) {
        let mut ranges = Vec::new();
        add_rules(conditions, false, &mut ranges);
        assert_eq!(ranges.len(), conditions.matches(['=', ',']).count(), "{tag}");
    }
}
