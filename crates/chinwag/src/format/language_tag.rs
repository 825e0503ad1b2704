//! How the names of languages are matched, by the runtime and the tools alike.
//!
//! Nothing here knows any language. The compiler works out from CLDR which tags a translation
//! serves, and writes those in its file.

use super::Audience;

/// The closeness of a translation that is for the player's language at large: `pt` for `pt-BR`.
pub const SAME_LANGUAGE: u8 = 50;
/// The closeness of one that is for the player's own region.
pub const SAME_REGION: u8 = 200;

/// How the encodings in POSIX's tags begin. A copy named `de.old` is not German.
const ENCODINGS: [&str; 8] = ["utf", "iso", "cp", "euc", "gb", "big5", "koi8", "sjis"];

/// The spelling that `pt-BR` and `pt_br` share.
pub fn key(tag: &str) -> String {
    tag.to_lowercase().replace('_', "-")
}

pub fn is_same(one: &str, other: &str) -> bool {
    one == other || Tag::of(one) == Tag::of(other)
}

/// A tag's parts, in lower case. Those that it lacks are empty.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Tag {
    pub language: String,
    pub script: String,
    pub region: String,
    /// Variants and extensions.
    pub rest: Vec<String>,
}

impl Tag {
    /// Reads BCP 47's `sr-Latn-RS`, or POSIX's `sr_RS.UTF-8@latin`.
    pub fn of(text: &str) -> Self {
        let text = text.trim().to_ascii_lowercase();
        let (text, modifier) = text.split_once('@').unwrap_or((&text, ""));
        let is_encoding = |name: &str| ENCODINGS.iter().any(|it| name.starts_with(it));
        let text = text.split_once('.').filter(|it| is_encoding(it.1)).map_or(text, |it| it.0);
        let mut parts = text.split(['-', '_']);
        let mut tag = Self { language: parts.next().unwrap_or("").into(), ..Self::default() };
        for part in parts {
            let is_word = part.bytes().all(|byte| byte.is_ascii_alphabetic());
            let is_last = tag.region.is_empty() && tag.rest.is_empty();
            let is_second = is_last && tag.script.is_empty();
            match (part, part.len(), is_word) {
                // As .NET has long named them.
                ("chs", ..) if is_second => tag.script = "hans".into(),
                ("cht", ..) if is_second => tag.script = "hant".into(),
                (_, 3, true) if is_second && tag.language == "zh" => tag.language = part.into(),
                (_, 4, true) if is_second => tag.script = part.into(),
                (_, 2, true) | (_, 3, false) if is_last => tag.region = part.into(),
                _ => tag.rest.push(part.into()),
            }
        }
        match modifier {
            "latin" | "latn" | "iqtelif" => tag.script = "latn".into(),
            "cyrillic" | "cyrl" => tag.script = "cyrl".into(),
            "devanagari" => tag.script = "deva".into(),
            "ijekavian" | "ijekavianlatin" => {
                tag.script = if modifier == "ijekavian" { "cyrl" } else { "latn" }.into();
                tag.rest.push("ijekavsk".into());
            }
            _ if matches!(modifier, "" | "euro") || modifier.contains('=') => {}
            _ => tag.rest.push(modifier.into()),
        }
        tag
    }

    /// Its language and script with a region, as an [`Audience`] lists them.
    pub fn in_region(&self, region: &str) -> String {
        let mut name = self.language.clone();
        for part in [&self.script, region].into_iter().filter(|part| !part.is_empty()) {
            name.push('-');
            name.push_str(part);
        }
        name
    }
}

/// How well a translation into `own` suits a player who asks for `wanted`. The greatest is best,
/// and `None` is not used at all.
pub fn fit(own: &str, audience: Audience, wanted: &str) -> Option<u32> {
    let (own, wanted) = (Tag::of(own), Tag::of(wanted));
    let (is_exact, is_named_alike) = (own == wanted, own.language == wanted.language);
    let closeness = if is_exact || audience.tags.is_empty() {
        // With no list, as in format 1, it serves the tags that add to its own.
        let has = |own: &str, wanted: &str| own.is_empty() || own == wanted;
        let is_within = has(&own.script, &wanted.script) && has(&own.region, &wanted.region);
        let closeness = if own.region.is_empty() { SAME_LANGUAGE } else { SAME_REGION };
        (is_named_alike && is_within).then_some(closeness)?
    } else {
        let listed = |region: &str| {
            let name = wanted.in_region(region);
            audience.tags.iter().find(|it| audience.text.at(it.tag) == name)
        };
        listed(&wanted.region).or_else(|| listed(""))?.closeness
    };
    let ties = [is_exact, is_named_alike, !own.script.is_empty()];
    let ties = ties.into_iter().fold(0, |bits, bit| bits << 1 | u8::from(bit));
    let variants = own.rest.len().min(255) as u8;
    (closeness > 0 && wanted.rest.starts_with(&own.rest))
        .then_some(u32::from_be_bytes([0, variants, closeness, ties]))
}
