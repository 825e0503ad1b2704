//! Which keys and blocks may stand where, and what to say of one that may not.

use chinwag_syntax::closest;

use crate::strife::model::Dialect::{self, Gzsdf, Usdf, Zsdf};
use crate::strife::report::quoted;

/// A kind of block.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scope {
    File,
    Conversation,
    Page,
    Choice,
    Need,
}

pub struct Key {
    pub name: &'static str,
    home: Scope,
    /// The first dialect that has it.
    since: Dialect,
    pub opens: Option<Scope>,
}

const fn key(home: Scope, name: &'static str, since: Dialect) -> Key {
    Key { name, home, since, opens: None }
}

const fn block(home: Scope, name: &'static str, since: Dialect, opens: Scope) -> Key {
    Key { name, home, since, opens: Some(opens) }
}

pub const ARGS: [&str; 5] = ["arg0", "arg1", "arg2", "arg3", "arg4"];

const KEYS: &[Key] = &[
    key(Scope::File, "include", Usdf),
    block(Scope::File, "conversation", Usdf, Scope::Conversation),
    key(Scope::Conversation, "actor", Usdf),
    key(Scope::Conversation, "id", Zsdf),
    key(Scope::Conversation, "class", Zsdf),
    block(Scope::Conversation, "page", Usdf, Scope::Page),
    key(Scope::Page, "name", Usdf),
    key(Scope::Page, "panel", Usdf),
    key(Scope::Page, "voice", Usdf),
    key(Scope::Page, "voicenumber", Usdf),
    key(Scope::Page, "dialog", Usdf),
    key(Scope::Page, "drop", Usdf),
    key(Scope::Page, "link", Usdf),
    key(Scope::Page, "goodbye", Zsdf),
    key(Scope::Page, "userstring", Zsdf),
    key(Scope::Page, "pagename", Gzsdf),
    block(Scope::Page, "ifitem", Usdf, Scope::Need),
    block(Scope::Page, "choice", Usdf, Scope::Choice),
    key(Scope::Choice, "text", Usdf),
    key(Scope::Choice, "displaycost", Usdf),
    key(Scope::Choice, "yesmessage", Usdf),
    key(Scope::Choice, "nomessage", Usdf),
    key(Scope::Choice, "log", Usdf),
    key(Scope::Choice, "giveitem", Usdf),
    key(Scope::Choice, "special", Usdf),
    key(Scope::Choice, "specialname", Zsdf),
    key(Scope::Choice, ARGS[0], Usdf),
    key(Scope::Choice, ARGS[1], Usdf),
    key(Scope::Choice, ARGS[2], Usdf),
    key(Scope::Choice, ARGS[3], Usdf),
    key(Scope::Choice, ARGS[4], Usdf),
    key(Scope::Choice, "nextpage", Usdf),
    key(Scope::Choice, "closedialog", Usdf),
    block(Scope::Choice, "cost", Usdf, Scope::Need),
    block(Scope::Choice, "require", Zsdf, Scope::Need),
    block(Scope::Choice, "exclude", Zsdf, Scope::Need),
    key(Scope::Need, "item", Usdf),
    key(Scope::Need, "amount", Usdf),
];

/// Words that writers use for a key, though they are not spelled like it.
const MIX_UPS: &[(Scope, &str, &str)] = &[
    (Scope::Choice, "next", "nextpage"),
    (Scope::Choice, "link", "nextpage"),
    (Scope::Choice, "dialog", "text"),
    (Scope::Page, "nextpage", "link"),
    (Scope::Page, "text", "dialog"),
    (Scope::Need, "cost", "amount"),
    (Scope::Need, "count", "amount"),
];

pub const NAMESPACES: [(&str, Dialect); 3] = [("Strife", Usdf), ("ZDoom", Zsdf), ("GZDoom", Gzsdf)];

fn rank(dialect: Dialect) -> usize {
    NAMESPACES.iter().position(|&(_, own)| own == dialect).unwrap_or(0)
}

fn named(typed: &str) -> Option<&'static Key> {
    KEYS.iter().find(|key| key.name.eq_ignore_ascii_case(typed))
}

/// The key that a word is, if it may stand here.
pub fn find(typed: &str, is_block: bool, scope: Scope, dialect: Dialect) -> Option<&'static Key> {
    named(typed).filter(|key| {
        key.home == scope && rank(key.since) <= rank(dialect) && is_block == key.opens.is_some()
    })
}

/// Why [`find`] finds nothing, and what to do.
pub fn misfit(typed: &str, is_block: bool, scope: Scope, dialect: Dialect) -> (String, String) {
    let known = named(typed);
    let Some(key) = known.filter(|key| key.home == scope) else {
        return stray(typed, is_block, scope, known);
    };
    let name = key.name;
    if rank(key.since) > rank(dialect) {
        let (own, needed) = (NAMESPACES[rank(dialect)].0, NAMESPACES[rank(key.since)].0);
        let cause = format!("`{name}` is an extension that the {own} namespace does not have");
        (cause, format!("remove it, or write the file for `namespace = \"{needed}\";`"))
    } else if is_block {
        (format!("`{name}` is not a block"), format!("write `{name} = …;`"))
    } else {
        (format!("`{name}` is a block and takes no `=`"), format!("write `{name} {{ … }}`"))
    }
}

fn stray(typed: &str, is_block: bool, scope: Scope, known: Option<&Key>) -> (String, String) {
    if typed.eq_ignore_ascii_case("namespace") {
        return ("`namespace` comes first in a file, and only once".into(), "move it there".into());
    }
    let own = || KEYS.iter().filter(|key| key.home == scope).map(|key| key.name);
    let mix_up = MIX_UPS.iter().find(|it| it.0 == scope && it.1.eq_ignore_ascii_case(typed));
    let meant = mix_up.filter(|_| !is_block).map(|it| it.2);
    let meant = meant.or_else(|| closest(typed, own()).filter(|_| known.is_none()));
    let help = match (meant, known) {
        (Some(meant), _) => format!("did you mean `{meant}`?"),
        (None, Some(key)) if (key.home as u8) < (scope as u8) => {
            format!("did you mean to put it {}? A `}}` may be missing above", key.home.wording())
        }
        (None, Some(key)) => format!("did you mean to put it {}?", key.home.wording()),
        (None, None) => format!("what can stand here: {}", Vec::from_iter(own()).join(", ")),
    };
    let verdict = if known.is_some() { "does not belong" } else { "is not a key" };
    (format!("{} {verdict} {}", quoted(typed), scope.wording()), help)
}

impl Scope {
    fn wording(self) -> &'static str {
        match self {
            Scope::File => "outside the conversations",
            Scope::Conversation => "directly in a `conversation`",
            Scope::Page => "directly in a `page`",
            Scope::Choice => "directly in a `choice`",
            Scope::Need => "in a `cost`, `require`, `exclude` or `ifitem`",
        }
    }
}
