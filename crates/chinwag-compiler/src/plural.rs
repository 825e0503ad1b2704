//! Takes a language's plural rules from CLDR, in the form that the runtime reads.

use std::cell::OnceCell;

use chinwag::format::{PluralOperand, PluralRange};
use icu_plurals::provider::rules::reference::ast::{Operand, Operator, RangeListItem, Rule};
use icu_plurals::provider::{Baked, PluralRulesData, PluralsCardinalV1, PluralsOrdinalV1};
use icu_provider::prelude::*;

pub(crate) struct PluralRules<'a> {
    pub language: &'a str,
    locale: DataLocale,
    ranges: OnceCell<Vec<PluralRange>>,
}

impl<'a> PluralRules<'a> {
    /// `None` if the text is no language tag.
    pub fn of(language: &'a str) -> Option<Self> {
        Some(Self {
            language,
            locale: language.replace('_', "-").parse().ok()?,
            ranges: OnceCell::new(),
        })
    }

    pub fn english() -> Self {
        Self::of("en").expect("this is a language tag")
    }

    pub fn ranges(&self) -> &[PluralRange] {
        self.ranges.get_or_init(|| {
            let request = DataRequest {
                id: DataIdentifierBorrowed::for_locale(&self.locale),
                ..Default::default()
            };
            let mut ranges = Vec::new();
            if let Ok(cardinal) = DataProvider::<PluralsCardinalV1>::load(&Baked, request) {
                add_rules(cardinal.payload.get(), false, &mut ranges);
            }
            if let Ok(ordinal) = DataProvider::<PluralsOrdinalV1>::load(&Baked, request) {
                add_rules(ordinal.payload.get(), true, &mut ranges);
            }
            ranges
        })
    }

    /// Whether any number falls in a category, which is counted from `zero`.
    pub fn uses(&self, ordinal: bool, category: u8) -> bool {
        self.ranges()
            .iter()
            .any(|range| (range.ordinal != 0, range.category) == (ordinal, category))
    }
}

fn add_rules(rules: &PluralRulesData, ordinal: bool, ranges: &mut Vec<PluralRange>) {
    for (category, rule) in
        (0..).zip([&rules.zero, &rules.one, &rules.two, &rules.few, &rules.many])
    {
        let Some(rule) = rule.as_ref().map(Rule::from) else { continue };
        for (clause, relations) in (0..).zip(&rule.condition.0) {
            for (relation, test) in (0..).zip(&relations.0) {
                let operand = match test.expression.operand {
                    Operand::N => PluralOperand::Number,
                    Operand::I => PluralOperand::Whole,
                    // Numbers are shown with no trailing zeros, so these pairs are alike.
                    Operand::V | Operand::W => PluralOperand::FractionLength,
                    Operand::F | Operand::T => PluralOperand::Fraction,
                    _ => PluralOperand::Exponent,
                };
                for item in &test.range_list.0 {
                    let (low, high) = match item {
                        RangeListItem::Range(range) => (range.start().0, range.end().0),
                        RangeListItem::Value(value) => (value.0, value.0),
                    };
                    ranges.push(PluralRange {
                        ordinal: ordinal.into(),
                        category,
                        clause,
                        relation,
                        operand: operand as u8,
                        negated: (test.operator == Operator::NotEq).into(),
                        modulus: test
                            .expression
                            .modulus
                            .as_ref()
                            .map_or(0, |modulus| modulus.0 as u32),
                        low: low as u32,
                        high: high as u32,
                    });
                }
            }
        }
    }
}
