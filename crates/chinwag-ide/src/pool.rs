//! The members of a pool, wherever they are written.

use chinwag::view::SymbolKind;
use chinwag_compiler::Symbol;
use serde::{Deserialize, Serialize};

use crate::Workspace;
use crate::row::RowRef;

/// A section that is in a pool.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct Member {
    pub key: String,
    pub name: String,
    pub module: String,
    pub condition: Option<String>,
    /// Whether it belongs to a mod's game, and so cannot be opened.
    pub is_games: bool,
}

/// The first members of a pool, in its order.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
pub struct Members {
    pub first: Vec<Member>,
    /// How many it has in all.
    pub count: u32,
}

/// The key of a pool's card, which is also its name in a layout.
pub fn pool_key(name: &str) -> String {
    format!("[in {name}]")
}

/// The pool that a key names.
pub fn pool_named(key: &str) -> Option<&str> {
    key.strip_prefix("[in ")?.strip_suffix(']')
}

pub(crate) fn pool_symbol(key: &str) -> Option<Symbol> {
    Some(Symbol::Declared { module: None, kind: SymbolKind::Pool, name: pool_named(key)?.into() })
}

impl Workspace {
    /// The headers of the workspace's own members of a pool.
    pub(crate) fn headers_in(&self, pool: &str) -> impl Iterator<Item = RowRef<'_>> {
        let members = self.census().members.get(pool).into_iter().flatten();
        members.filter_map(|(module, index)| {
            Some(RowRef { script: self.module(module)?, index: *index })
        })
    }

    pub(crate) fn members(&self, pool: &str, limit: usize) -> Members {
        let story = self.mod_name().and(self.linked().or(self.playable())).map(|it| it.linked());
        let linked = story.and_then(|it| it.pools().find(|it| it.declared().name() == pool));
        let games = linked.into_iter().flat_map(|it| it.members());
        let games = games.filter(|it| !it.instance().module_name().contains(':'));
        let count = games.clone().count() + self.census().members.get(pool).map_or(0, Vec::len);
        let games = games.filter_map(|at| {
            let (module, name) = (at.instance().module_name(), at.section()?.name());
            let (key, condition) = (format!("{module}.{name}"), None);
            Some(Member {
                key,
                name: name.into(),
                module: module.into(),
                condition,
                is_games: true,
            })
        });
        let own = self.headers_in(pool).filter_map(|header| {
            let name = header.name()?;
            Some(Member {
                key: format!("{}.{name}", self.story_name(header.script.file())),
                name,
                module: header.script.source.module.clone(),
                condition: header.condition().map(str::to_owned),
                is_games: false,
            })
        });
        Members { first: games.chain(own).take(limit).collect(), count: count as u32 }
    }
}
