//! What the person playing can do, and how it is typed.

use super::saves::DEFAULT_FILE;

pub const COMMANDS: &str = "/vars [NAME], /set NAME VALUE, /save [FILE], /load [FILE], /lang LANGUAGE, /back, /stop, /talk [MODULE], /quit";
/// For a story whose stand-in game has an inventory.
pub const ITEM_COMMANDS: &str = "/items, /item NAME COUNT, /kill, /talk ACTOR";

#[derive(Clone, Debug, PartialEq)]
pub enum Action {
    /// Go on from a line or a pause.
    Next,
    /// A choice's number, an answer, or whom to talk to: whichever is being asked.
    Reply(String),
    /// List the variables whose names hold this text.
    Variables(String),
    Set(String, String),
    Save(String),
    Load(String),
    /// Go on in another language.
    Language(String),
    Back,
    Stop,
    /// Start a talk here, or again if the name is empty.
    Talk(String),
    /// List a Strife story's inventory.
    Items,
    /// Set how many of an item the player of a Strife story holds.
    Item(String, String),
    /// Kill the NPC of a Strife story, to see what it drops.
    Kill,
    Help,
    Quit,
}

impl Action {
    /// Reads a typed row: a slash command, or else a reply.
    pub fn parse(row: &str) -> Result<Self, String> {
        let row = row.trim();
        let Some(command) = row.strip_prefix('/') else { return Ok(Self::Reply(row.into())) };
        let (word, rest) = command.split_once(char::is_whitespace).unwrap_or((command, ""));
        let rest = rest.trim();
        let file =
            || if rest.is_empty() { DEFAULT_FILE } else { rest.trim_matches('"') }.to_owned();
        let pair = |action: fn(String, String) -> Self, usage: &'static str| {
            let (name, value) = rest.split_at(end_of_name(rest).ok_or(usage)?);
            let value = value.trim_start();
            let value = value.strip_prefix('=').unwrap_or(value).trim_start();
            Ok::<_, &str>(action(name.into(), value.into()))
        };
        Ok(match (word.to_lowercase().as_str(), rest) {
            ("vars", _) => Self::Variables(rest.into()),
            ("set", _) => pair(Self::Set, "`/set` needs a name and a value, as in `/set gold 5`")?,
            ("item", _) => {
                pair(Self::Item, "`/item` needs a name and a count, as in `/item Coin 50`")?
            }
            ("items", "") => Self::Items,
            ("kill", "") => Self::Kill,
            ("save", _) => Self::Save(file()),
            ("load", _) => Self::Load(file()),
            ("talk", _) => Self::Talk(rest.into()),
            ("lang", tag) if !tag.is_empty() => Self::Language(tag.into()),
            ("back", "") => Self::Back,
            ("stop", "") => Self::Stop,
            ("help", "") => Self::Help,
            ("quit", "") => Self::Quit,
            _ => return Err(format!("`{row}` is not a command; the commands are {COMMANDS}")),
        })
    }
}

/// The name may spell a call, with blanks among its arguments.
fn end_of_name(typed: &str) -> Option<usize> {
    let (mut depth, mut is_quoted, mut is_escaped) = (0_usize, false, false);
    typed.find(|letter: char| {
        match letter {
            _ if std::mem::take(&mut is_escaped) => {}
            '\\' if is_quoted => is_escaped = true,
            '"' if depth > 0 => is_quoted = !is_quoted,
            '(' if !is_quoted => depth += 1,
            ')' if !is_quoted => depth = depth.saturating_sub(1),
            _ => return depth == 0 && (letter == '=' || letter.is_whitespace()),
        }
        false
    })
}
