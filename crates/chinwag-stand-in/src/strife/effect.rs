//! What the host reports to its game.

use std::fmt::{self, Display};

/// Something that a conversation did to the player or the map.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Effect {
    /// An entry of the inventory went from one count to another.
    Count {
        item: String,
        from: i64,
        to: i64,
    },
    /// A quest flag, from 1 to 31, was raised.
    Quest(i32),
    /// A gift was not taken.
    Refused(String),
    /// A merchant enters the state `greet`, `yes` or `no`.
    Merchant(String),
    /// The log now shows a lump, or under GZDoom's rules the language entry `key` if there is one.
    /// Neither engine plays `voice`, so that is up to the game.
    Log {
        lump: String,
        voice: String,
        key: Option<String>,
    },
    LogText(String),
    /// A line special, by number or name.
    Special {
        special: String,
        args: Vec<i64>,
    },
    /// The sectors with this tag open as doors.
    OpenDoors(i32),
    CloseDoors(i32),
    Alarm,
    /// The third spectre wakes, if it is on the map.
    WakeSpectre,
    Slideshow,
    /// A killed NPC leaves this on the ground.
    Dropped(String),
    /// Words for the top of the screen.
    Message(String),
    /// The last message is taken off the screen.
    ClearMessage,
}

impl Display for Effect {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Count { item, from, to } => write!(out, "{item} {:+}, now {to}", to - from),
            Self::Quest(flag) => write!(out, "quest flag {flag} is raised"),
            Self::Refused(item) => write!(out, "{item} is refused"),
            Self::Merchant(state) => write!(out, "merchant: {state}"),
            Self::Log { lump, voice, key: None } => write!(out, "log: {lump}, voice {voice}"),
            Self::Log { lump, voice, key: Some(key) } => {
                write!(out, "log: ${key} or {lump}, voice {voice}")
            }
            Self::LogText(text) => write!(out, "log: {text}"),
            Self::Special { special, args } => {
                let args: Vec<_> = args.iter().map(i64::to_string).collect();
                write!(out, "special {special}({})", args.join(", "))
            }
            Self::OpenDoors(tag) => write!(out, "doors {tag} open"),
            Self::CloseDoors(tag) => write!(out, "doors {tag} close"),
            Self::Alarm => out.write_str("the alarm sounds"),
            Self::WakeSpectre => out.write_str("the third spectre wakes"),
            Self::Slideshow => out.write_str("the slideshow starts"),
            Self::Dropped(item) => write!(out, "drops {item}"),
            Self::Message(text) => write!(out, "message: {text}"),
            Self::ClearMessage => out.write_str("the last message is cleared"),
        }
    }
}
