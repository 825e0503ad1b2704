//! Some imported stories cannot be played without their game, as Strife's cannot without an
//! inventory. A [`StandIn`] plays that game's part, and is all that the tools know of it.

mod game;
pub mod strife;

pub use game::StandIn;

/// The stand-in for a story's game, as it is when play begins.
pub fn for_story(story: &chinwag::Story) -> Box<dyn StandIn> {
    match strife::Host::of(story) {
        Some(host) => Box::new(host),
        None => Box::new(game::NoGame),
    }
}
