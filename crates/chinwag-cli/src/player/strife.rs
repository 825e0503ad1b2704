//! The player as the game of a Strife story.

use chinwag::{Story, World};
use chinwag_formats::strife::host::Host;

use crate::options::PlayOptions;

pub const COMMANDS: &str = "/items, /item NAME COUNT, /kill, /talk ACTOR";

const NOT_STRIFE: &str = "only a Strife story has an inventory and NPCs to kill";

/// The host that a play begins with, holding every `--item`.
pub fn host(story: &Story, options: &PlayOptions) -> Result<Option<Host>, String> {
    let mut host = Host::of(story);
    for item in &options.items {
        set_item(story, &mut host, &item.name, &item.value)
            .map_err(|cause| format!("--item: {cause}"))?;
    }
    Ok(host)
}

pub fn items(host: &Option<Host>) -> Result<Vec<String>, String> {
    let held = host.as_ref().ok_or(NOT_STRIFE)?.inventory();
    Ok(held.map(|(item, count)| format!("{item} = {count}")).collect())
}

/// Sets a count, and tells of it.
pub fn set_item(
    story: &Story,
    host: &mut Option<Host>,
    item: &str,
    typed: &str,
) -> Result<String, String> {
    let host = host.as_mut().ok_or(NOT_STRIFE)?;
    if !Host::knows_item(story, item) {
        return Err(format!("no item is called `{item}`; give a class name, as `Coin` for gold"));
    }
    let count: u32 = (typed.parse())
        .map_err(|_| format!("`{typed}` is not a count; give a whole number, such as 50"))?;
    Ok(format!("{} is now {count}", host.set_count(item, count.into())))
}

/// Whom `/kill` kills, and the place that says what they drop.
pub fn victim(host: &Option<Host>) -> Result<(String, String), String> {
    let host = host.as_ref().ok_or(NOT_STRIFE)?;
    Ok((host.actor.clone(), host.killing().ok_or("talk to someone first")?))
}

/// A world to save, which holds the host too.
pub fn with_host(world: &World, host: &Option<Host>) -> Result<World, String> {
    let mut world = world.clone();
    host.iter().try_for_each(|host| host.store(&mut world)).map_err(|cause| cause.to_string())?;
    Ok(world)
}

/// The host of a loaded world. A save that holds none starts with empty pockets.
pub fn loaded_host(world: &World) -> Result<Option<Host>, String> {
    let stored =
        Host::stored(world).map_err(|cause| format!("its inventory is damaged: {cause}"))?;
    Ok(stored.or_else(|| Host::of(world.story())))
}
