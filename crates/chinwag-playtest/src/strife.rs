//! What a player does differently for a Strife story.

use chinwag::{Call, Story};
use chinwag_formats::strife::host::Host;

/// Where talks can start: at each speaker of a Strife script, and at every other module.
pub fn places(story: &Story) -> Vec<String> {
    let others = story.modules().filter(|module| !Host::plays(story, module));
    let places: Vec<_> = Host::speakers(story).into_iter().chain(others.map(Into::into)).collect();
    if places.is_empty() { story.modules().map(Into::into).collect() } else { places }
}

/// Where to start unasked. Among several Strife speakers, none comes first.
pub fn default_start(story: &Story) -> Option<String> {
    match story.default_start() {
        Some(start) if !Host::plays(story, start) => Some(start.into()),
        _ if Host::of(story).is_none() => None,
        _ => <[String; 1]>::try_from(places(story)).ok().map(|[only]| only),
    }
}

/// Carries out a call if it is Strife's. Gives its answer, and what to tell of it.
pub fn perform(
    host: &mut Option<Host>,
    call: Call,
) -> Option<(chinwag::Value<'static>, Vec<String>)> {
    let host = host.as_mut()?;
    let answer = host.answer(call).or_else(|| host.perform(call).map(Into::into))?;
    let mut told: Vec<_> = host.take_effects().iter().map(ToString::to_string).collect();
    if told.is_empty() && call.name() == "strife.drop" {
        told.push("drops nothing".into());
    }
    Some((answer, told))
}
