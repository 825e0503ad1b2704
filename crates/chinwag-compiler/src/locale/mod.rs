//! What language tags mean, by CLDR: which are the same, and which falls back on which.

pub(crate) mod cldr;
mod fallback;
pub(crate) mod lists;
pub(crate) mod numbers;

use chinwag::view::language_tag::Tag;
use cldr::{ALIAS, Facts, HOME, PARENT, REGION_ALIAS, SCRIPT};
pub(crate) use fallback::audience;
pub use fallback::{is_for, serves};

const ROOT: &str = "und";

/// A tag as BCP 47 has it: `sr-Latn` for `sr@latin`, and `he-IL` for `iw_IL.UTF-8`.
/// `None` if the text is no language tag.
pub fn standard(tag: &str) -> Option<String> {
    spelled(&modern(Tag::of(tag)))
}

/// The name for a language's files: the tag as it was typed, unless it has POSIX's `.` or `@`.
pub fn file_name(tag: &str) -> String {
    standard(tag).filter(|_| tag.contains(['.', '@'])).unwrap_or_else(|| tag.to_owned())
}

/// Whether two tags name one thing, as do `he` and `iw`, or `zh-TW` and `zh-Hant-TW`.
pub fn is_same(one: &str, other: &str) -> bool {
    Locale::of(one) == Locale::of(other)
}

/// How well a dictionary for `own` suits text in `wanted`: the higher the better, and `None` for
/// another language or script. One for another region suits only a tag that names none.
pub fn closeness(own: &str, wanted: &str) -> Option<(u8, bool)> {
    let (own, wanted) = (Locale::of(own), Locale::of(wanted));
    if (&own.0.language, &own.0.script) != (&wanted.0.language, &wanted.0.script) {
        return None;
    }
    let by_region = match (own.0.region.as_str(), wanted.0.region.as_str()) {
        (own, wanted) if own == wanted => 2,
        ("", _) => 1,
        (region, "") => u8::from(wanted.home() == Some(region)),
        _ => return None,
    };
    Some((by_region, own.0.rest == wanted.0.rest))
}

/// A letter as the pseudo-language has it.
pub fn accented(letter: char) -> char {
    const PLAIN: &str = "acdeghiklnorstuwyzACDEGHIKLNORSTUWYZ";
    const ACCENTED: &str = "áçďéğĥíķĺñöřšťüŵýžÅÇĎÉĞĤÎĶĹÑÖŘŠŤÜŴÝŽ";
    PLAIN.find(letter).and_then(|at| ACCENTED.chars().nth(at)).unwrap_or(letter)
}

pub(crate) fn is_tag(text: &str) -> bool {
    spelled(&Tag::of(text)).is_some()
}

fn spelled(tag: &Tag) -> Option<String> {
    let parts = [vec![tag.in_region(&tag.region)], tag.rest.clone()].concat();
    icu_locale_core::Locale::normalize(&parts.join("-")).ok().map(String::from)
}

/// With no code that has been replaced.
fn modern(mut tag: Tag) -> Tag {
    if let Some(new) = ALIAS.get(&tag.language).map(Tag::of) {
        let or = |own: String, new| if own.is_empty() { new } else { own };
        let (script, region) = (or(tag.script, new.script), or(tag.region, new.region));
        tag = Tag { language: new.language, script, region, rest: tag.rest };
    }
    if let Some(new) = REGION_ALIAS.get(&tag.region) {
        tag.region = new.into();
    }
    tag
}

/// A tag with modern codes, and with its script filled in.
#[derive(PartialEq)]
pub(crate) struct Locale(Tag);

impl Locale {
    pub fn of(tag: &str) -> Self {
        let mut tag = modern(Tag::of(tag));
        // CLDR keeps Bokmål under `no`, and leaves `nb` empty.
        if tag.language == "nb" {
            tag.language = "no".into();
        }
        if tag.script.is_empty() {
            let likely = SCRIPT.get(&tag.in_region(&tag.region));
            tag.script = likely.or(SCRIPT.get(&tag.language)).unwrap_or("latn").into();
        }
        Self(tag)
    }

    pub fn tag(&self) -> &Tag {
        &self.0
    }

    /// The fact for its language in a region, or in none, whether or not that names the script.
    fn fact(&self, facts: &Facts, region: &str) -> Option<&'static str> {
        let plain = Tag { language: self.0.language.clone(), ..Tag::default() };
        facts.get(&self.0.in_region(region)).or_else(|| facts.get(&plain.in_region(region)))
    }

    /// Its region, those that it follows, and last none: `at`, `150`, `001`, and the empty text.
    fn regions(&self) -> impl Iterator<Item = &str> {
        std::iter::successors(Some(self.0.region.as_str()), |region| {
            (!region.is_empty()).then(|| self.fact(&PARENT, region).unwrap_or(""))
        })
    }

    /// The fact for the closest of its regions that has one.
    pub fn inherited(&self, facts: &Facts) -> Option<&'static str> {
        self.regions().find_map(|region| self.fact(facts, region))
    }

    /// As [`Self::inherited`], or else what CLDR has for languages that it does not know.
    fn inherited_or_root(&self, facts: &Facts) -> &'static str {
        self.inherited(facts).or(facts.get(ROOT)).expect("CLDR has a root")
    }

    fn home(&self) -> Option<&'static str> {
        self.fact(&HOME, "").or((self.0.language == "no").then_some("no"))
    }
}
