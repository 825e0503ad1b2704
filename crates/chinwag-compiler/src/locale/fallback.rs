//! Which players a translation is for. This is the only copy of the rule: the runtime reads its
//! results from the language file.

use std::collections::BTreeSet;

use chinwag::format::language_tag::{self, SAME_LANGUAGE, SAME_REGION, Tag};
use chinwag::format::{AudienceBuilder, ServedTag};

use super::Locale;
use super::cldr::{ALIAS, PARENT, REGION_ALIAS, SCRIPT};

/// The fall in closeness from a region to the one that it follows. A stand-in lies between.
const STEP: u8 = 10;

impl Locale {
    /// How close it is, if `wanted` is it or descends from it.
    fn as_ancestor(&self, wanted: &Self) -> Option<u8> {
        self.as_region(&self.0.region, wanted).filter(|_| self.0.language == wanted.0.language)
    }

    /// How close it is, if it can take the place of something that `wanted` descends from:
    /// `zh-TW` for `zh-Hant`, `de-DE` for `de`, `en-GB` for `en-001`, and Bokmål for Nynorsk.
    fn as_stand_in(&self, wanted: &Self) -> Option<u8> {
        let Tag { language, region, .. } = &self.0;
        let is_home = self.home() == Some(region);
        let closeness = match (language.as_str(), wanted.0.language.as_str()) {
            ("no", "nn") if is_home || region.is_empty() => self.as_region("", wanted)? - STEP,
            ("en", "en") if region == "gb" => self.as_region("001", wanted)?,
            (own, other) if own == other && is_home => self.as_region("", wanted)?,
            _ => return None,
        };
        Some(closeness - STEP / 2)
    }

    fn as_region(&self, region: &str, wanted: &Self) -> Option<u8> {
        let steps = wanted.regions().position(|it| it == region)? as u8;
        let closeness = if region.is_empty() { SAME_LANGUAGE } else { SAME_REGION - STEP * steps };
        (self.0.script == wanted.0.script).then_some(closeness)
    }

    /// Zero if it does not serve. It stands in only where the scripts' own language is further off.
    fn closeness(&self, wanted: &Self, source: Option<&Self>) -> u8 {
        let of_source = source.and_then(|it| it.as_ancestor(wanted).or(it.as_stand_in(wanted)));
        let stand_in = self.as_stand_in(wanted).filter(|&own| Some(own) >= of_source);
        self.as_ancestor(wanted).or(stand_in).unwrap_or(0)
    }
}

/// The tags that a translation into `own` serves, given the language that it was made from.
pub(crate) fn audience(own: &str, source: Option<&str>) -> AudienceBuilder {
    let (own, source) = (Locale::of(own), source.map(Locale::of));
    let mut audience = AudienceBuilder::default();
    // What follows a pseudo-language's name is no script or region.
    if own.0.language == "qps" {
        return audience;
    }
    let mut names = BTreeSet::from([own.0.language.as_str()]);
    if own.0.language == "no" {
        names.extend(["nb", "nn"]);
    }
    let is_own = |names: &BTreeSet<_>, tag: &'static str| {
        tag.split('-').next().is_some_and(|language| names.contains(language))
    };
    let aliases = Vec::from_iter(ALIAS.iter().filter(|(_, new)| is_own(&names, new)));
    names.extend(aliases.into_iter().map(|(old, _)| old));

    // Any other region fares as the language does with none.
    let special = SCRIPT.iter().chain(PARENT.iter()).filter(|(tag, _)| is_own(&names, tag));
    let mut regions = BTreeSet::from_iter(special.map(|(tag, _)| Tag::of(tag).region));
    let known = [Some(&own), source.as_ref()].into_iter().flatten();
    regions.extend(known.flat_map(Locale::regions).map(String::from));
    let aliases = Vec::from_iter(REGION_ALIAS.iter().filter(|(_, new)| regions.contains(*new)));
    regions.extend(aliases.into_iter().map(|(old, _)| old.to_owned()));

    for (language, script) in names.iter().flat_map(|&it| [(it, ""), (it, &own.0.script)]) {
        let tag = Tag { language: language.into(), script: script.into(), ..Tag::default() };
        let closeness = |name: &str| own.closeness(&Locale::of(name), source.as_ref());
        let usual = closeness(&tag.in_region(""));
        for region in &regions {
            let name = tag.in_region(region);
            let closeness = closeness(&name);
            if closeness != if region.is_empty() { 0 } else { usual } {
                let tag = audience.add_text(&name);
                audience.tags.push(ServedTag { tag, closeness });
            }
        }
    }
    audience
}

/// Whether text in `own` can be shown to a player who asks for `wanted`.
pub fn serves(own: &str, wanted: &str) -> bool {
    language_tag::fit(own, audience(own, None).view(), wanted).is_some()
}

/// Whether a file that says it is in `declared` may be taken as `language`, in a project that
/// has the languages `kept`. One tag must be the other or a regional form of it, in the same
/// script, and the file must not belong better to another of the project's.
pub fn is_for(declared: &str, language: &str, kept: &[&str]) -> bool {
    let rank = |own: &str, wanted: &str| {
        let (locale, other) = (Locale::of(own), Locale::of(wanted));
        let closeness = locale.as_ancestor(&other)?;
        let is_named_alike = Tag::of(own).language == Tag::of(wanted).language;
        let rest = &locale.0.rest;
        other.0.rest.starts_with(rest).then_some((rest.len(), closeness, is_named_alike))
    };
    let own = rank(language, declared);
    let is_related = own.is_some() || rank(declared, language).is_some();
    is_related && kept.iter().all(|other| rank(other, declared) <= own)
}
