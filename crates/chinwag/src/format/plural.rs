//! CLDR's plural rules, compiled to a table so that games need no locale library.

use super::{byte_enums, records};

/// The categories that [`PluralRange::category`] counts over.
pub const PLURAL_CATEGORIES: [&str; 6] = ["zero", "one", "two", "few", "many", "other"];

records! {
    /// One range in a relation such as `n % 10 = 2..4, 9`. A category applies if all the
    /// relations of one of its clauses hold. The ranges of a clause or relation lie together.
    PluralRange {
        /// Nonzero in the rules for ordinals.
        ordinal: u8,
        category: u8,
        clause: u8,
        relation: u8,
        operand: u8,
        /// Nonzero if the relation holds when the operand is in none of its ranges.
        negated: u8,
        /// Zero for none.
        modulus: u32,
        low: u32,
        high: u32,
    }
}

byte_enums! {
    PluralOperand {
        /// The exponent of compact notation, which we never use.
        Exponent,
        Number,
        Whole,
        FractionLength,
        Fraction,
    }
}

/// The category of a number, given as it is shown: digits with no trailing zeros after a point.
pub fn plural_category(rules: &[PluralRange], ordinal: bool, shown: &str) -> &'static str {
    let unsigned = shown.trim_start_matches('-');
    let (whole, fraction) = unsigned.split_once('.').unwrap_or((unsigned, ""));
    // A longer number keeps its last digits, and stays above every range.
    const LONG: u64 = 10_u64.pow(18);
    let number = |digits: &str| {
        digits.bytes().fold(0, |sum: u64, digit| {
            let sum = sum % LONG * 10 + u64::from(digit & 15) + sum / LONG * LONG;
            if sum < LONG { sum } else { LONG + sum % LONG }
        })
    };
    let contains = |range: &PluralRange| {
        let value = match PluralOperand::from_byte(range.operand) {
            PluralOperand::Exponent => 0,
            // Ranges hold whole numbers only.
            PluralOperand::Number if !fraction.is_empty() => return false,
            PluralOperand::Number | PluralOperand::Whole => number(whole),
            PluralOperand::FractionLength => fraction.len() as u64,
            PluralOperand::Fraction => number(fraction),
        };
        let value = value.checked_rem(range.modulus.into()).unwrap_or(value);
        (u64::from(range.low)..=u64::from(range.high)).contains(&value)
    };
    let holds =
        |relation: &[PluralRange]| relation.iter().any(contains) != (relation[0].negated != 0);
    rules
        .chunk_by(|a, b| (a.ordinal, a.category, a.clause) == (b.ordinal, b.category, b.clause))
        .filter(|clause| (clause[0].ordinal != 0) == ordinal)
        .find(|clause| clause.chunk_by(|a, b| a.relation == b.relation).all(holds))
        .and_then(|clause| PLURAL_CATEGORIES.get(usize::from(clause[0].category)))
        .unwrap_or(&"other")
}
