//! Words of our own, in place of those that belong to the game.

use super::{GOODBYE_SET, HAVE_ENOUGH_KEY};

/// One line of a random set. Rolls count from 1.
pub fn random_line(set: &str, roll: i64) -> &'static str {
    let lines = match set {
        GOODBYE_SET => ["Farewell.", "That is all, thanks.", "Until next time."],
        "PEASANT" => ["I only work here.", "Keep your voice down.", "I have seen nothing today."],
        "REBEL" => ["Stay sharp out there.", "Our day is coming.", "Check your gear, friend."],
        "AGUARD" => ["Keep walking.", "This post is watched.", "State your business or leave."],
        "BEGGAR" => ["A coin would go a long way.", "The nights are cold.", "I had a roof once."],
        "PGUARD" => ["Stand aside.", "You are beneath my notice.", "Obey, and be spared."],
        _ => return "I have nothing to say to you.",
    };
    lines[roll.saturating_sub(1).rem_euclid(lines.len() as i64) as usize]
}

/// An entry of the game's LANGUAGE lump. One that we do not have shows its key.
pub fn text(key: &str) -> String {
    if key.eq_ignore_ascii_case(HAVE_ENOUGH_KEY) {
        "You have enough of that already.".into()
    } else {
        format!("${key}")
    }
}
