//! What CLDR says of languages. `cldr/extract.py` writes the table.

use std::sync::LazyLock;

use rustc_hash::FxHashMap;

/// One kind of fact, by tag. Tags are in lower case.
pub(crate) struct Facts(FxHashMap<&'static str, &'static str>);

impl Facts {
    fn read(kind: &str) -> Self {
        let rows = include_str!("../../cldr/facts.tsv").lines();
        let own =
            rows.filter_map(|row| row.strip_prefix(kind)?.strip_prefix('\t')?.split_once('\t'));
        Self(own.flat_map(|(value, tags)| tags.split(' ').map(move |tag| (tag, value))).collect())
    }

    pub fn get(&self, tag: &str) -> Option<&'static str> {
        self.0.get(tag).copied()
    }

    pub fn iter(&self) -> impl Iterator<Item = (&'static str, &'static str)> {
        self.0.iter().map(|(&tag, &value)| (tag, value))
    }
}

/// The tag that replaces a language's old or long code.
pub(crate) static ALIAS: LazyLock<Facts> = LazyLock::new(|| Facts::read("alias"));
pub(crate) static REGION_ALIAS: LazyLock<Facts> = LazyLock::new(|| Facts::read("region-alias"));
/// The likely script of a language, alone or in a region. Languages in Latin are left out.
pub(crate) static SCRIPT: LazyLock<Facts> = LazyLock::new(|| Facts::read("script"));
/// The region whose usage a language has by default.
pub(crate) static HOME: LazyLock<Facts> = LazyLock::new(|| Facts::read("home"));
/// The region whose usage another follows.
pub(crate) static PARENT: LazyLock<Facts> = LazyLock::new(|| Facts::read("parent"));
/// The conditions for `zero`, `one`, `two`, `few` and `many`, with `;` between them.
pub(crate) static CARDINAL: LazyLock<Facts> = LazyLock::new(|| Facts::read("cardinal"));
pub(crate) static ORDINAL: LazyLock<Facts> = LazyLock::new(|| Facts::read("ordinal"));
/// The patterns for a list of two, and for the start, middle and end of a longer one, with `;`
/// between them. `und` has those of the languages that have none of their own.
pub(crate) static LIST_AND: LazyLock<Facts> = LazyLock::new(|| Facts::read("list-and"));
pub(crate) static LIST_OR: LazyLock<Facts> = LazyLock::new(|| Facts::read("list-or"));
/// The decimal mark, the mark between groups of digits and the minus sign; then the size of the last
/// group, the size of the others, and how many digits must come before the last. `;` is between them.
pub(crate) static NUMBER: LazyLock<Facts> = LazyLock::new(|| Facts::read("number"));
