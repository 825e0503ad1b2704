//! Describes a position so that it can be found in an edited story, and finds it again.

use rustc_hash::FxHashSet;

use super::finder::Finder;
use super::schema::Level;
use crate::state::{Entry, Phase};
use crate::view::{At, Pos};

/// How many names of following statements a save keeps.
const FOLLOWERS: usize = 200;
/// How many names a following menu, `pick` or `if` gets.
const NAMES_OF_A_HOLDER: usize = 12;
const LINES_ABOVE: usize = 3;

pub(super) fn name(statement: At) -> String {
    statement.story.place_name(statement.identity().pos)
}

/// The statement that answers to a name, if it can still play.
pub(super) fn find<'s>(finder: &Finder<'s>, name: &str) -> Option<At<'s>> {
    Some(finder.named(name)?.successor()).filter(|found| found.is_live())
}

pub(super) fn is_holder(statement: At) -> bool {
    statement.is_menu() || statement.is_pick() && statement.pool().is_none() || statement.is_if()
}

/// Every item of a menu does, because a menu with no `menu` row has no id.
fn names_its_holder(child: At) -> bool {
    child.is_remembered() || child.is_offer() || child.is_pick()
}

/// Adds names for a statement, best first, until there are `limit`.
fn add_names(statement: At, names: &mut Vec<String>, limit: usize) {
    // If its member has left the pool, play still comes back to the row.
    if let Some(row) = statement.pool_row() {
        return names.extend([name(statement), name(row)]);
    }
    // An id that the writer gave is surer than the contents, and a derived one less sure.
    let is_sure = !is_holder(statement) || statement.is_named();
    let own = (!statement.id().is_empty()).then(|| name(statement));
    let (first, last) = if is_sure { (own, None) } else { (None, own) };
    names.extend(first);
    if is_holder(statement) {
        let mut pending = vec![statement.children()];
        while let Some(children) = pending.last_mut().filter(|_| names.len() < limit) {
            match children.next() {
                None => drop(pending.pop()),
                Some(child) if is_holder(child) && pending.len() < NAMES_OF_A_HOLDER => {
                    pending.push(child.children())
                }
                Some(child) if names_its_holder(child) => {
                    names.push("^".repeat(pending.len()) + &name(child))
                }
                Some(_) => {}
            }
        }
    }
    names.extend(last);
}

/// `offered` is the menu at whose end the running call returns.
pub(super) fn describe<'a>(statement: At, phase: Phase, offered: Pos) -> Level<'a> {
    let mut level = Level { phase, ..Level::default() };
    if matches!(phase, Phase::Return | Phase::Ended) {
        return level;
    }
    add_names(statement, &mut level.at, FOLLOWERS);
    let statement = statement.pool_row().unwrap_or(statement);
    level.unstamped = !is_holder(statement) && !statement.is_named();
    let root = statement.root();
    level.on_end = on_end_number(root);
    level.section = root.is_section().then(|| root.story.section_name(root.pos));
    let enters_block =
        matches!(phase, Phase::Line | Phase::Echo | Phase::Block) && statement.is_line();
    let mut next =
        statement.block().filter(|_| enters_block).or_else(|| statement.following(offered));
    for _ in 0..FOLLOWERS {
        let Some(follower) = next.filter(|_| level.then.len() < FOLLOWERS) else { break };
        if !follower.is_removed() {
            let limit = level.then.len() + NAMES_OF_A_HOLDER;
            add_names(follower, &mut level.then, limit);
            if follower.always_leaves() {
                break;
            }
        }
        next = follower.following(offered);
    }
    level.above = lines_above(statement).take(LINES_ABOVE).map(name).collect();
    level
}

/// The lines and choices that are written just above a statement, nearest first.
pub(super) fn lines_above(statement: At<'_>) -> impl Iterator<Item = At<'_>> {
    let nodes = (0..statement.pos.node).rev().take(FOLLOWERS);
    nodes.map(move |node| statement.go(statement.pos.at(node))).filter(|it| it.has_text())
}

/// The statement, or its holder, that a name from [`describe`] stands for.
fn find_named<'s>(finder: &Finder<'s>, name: &str) -> Option<At<'s>> {
    let inner = name.trim_start_matches('^');
    let mut found = find(finder, inner)?;
    for _ in 0..name.len() - inner.len() {
        found = found.parent().filter(|&parent| is_holder(parent)).unwrap_or(found);
    }
    let is_holders = inner.len() < name.len();
    Some(found.menu().filter(|_| is_holders).unwrap_or(found))
}

/// Which of its module's `on end` blocks this is, counted from 1.
pub(super) fn on_end_number(root: At) -> Option<u32> {
    (1..)
        .zip(root.instance().on_ends())
        .find(|(_, block)| block.pos == root.pos)
        .map(|found| found.0)
}

impl Level<'_> {
    /// The menu at whose end play comes back here, even if its `offer` is gone.
    pub fn offered_menu<'s>(&self, finder: &Finder<'s>, site: Option<At<'s>>) -> Option<At<'s>> {
        let saved = finder.section(self.offered.as_ref()?);
        site.and_then(At::offered)
            .map(|offered| offered.menu)
            .filter(|_| saved.is_none())
            .or_else(|| saved?.first_menu())
    }

    pub fn statement<'s>(&self, finder: &Finder<'s>) -> Option<At<'s>> {
        self.first_found(finder, &self.at, self.unstamped)
    }

    /// Whether play is at its statement, and has neither yet to begin nor left it for good.
    pub fn is_under_way(&self) -> bool {
        !matches!(self.phase, Phase::Start | Phase::Return | Phase::Ended)
    }

    /// The section or `on end` that its statement was in, if the story still has that.
    pub fn home<'s>(&self, finder: &Finder<'s>) -> Option<At<'s>> {
        if let Some(section) = &self.section {
            return finder.section(section);
        }
        let number = self.on_end?.checked_sub(1)?;
        let (path, _) = self.at.first()?.trim_start_matches('^').rsplit_once('@')?;
        let instance = finder.heir_that(path, |it| it.on_ends().len() > 0)?;
        finder.detoured(instance).on_ends().nth(number as usize)
    }

    /// Whether a statement is where this level's was. An `on end` has no name to tell it by.
    pub fn was_beside(&self, finder: &Finder, statement: At) -> bool {
        let root = statement.root();
        root.is_on_end() && self.on_end.is_some()
            || self.home(finder).is_some_and(|home| home.pos == root.pos)
    }

    /// All that is left of what followed the statement, or is within that.
    pub fn survivors<'s>(&self, finder: &Finder<'s>) -> Vec<At<'s>> {
        let mut known = FxHashSet::default();
        let found = self.then.iter().filter_map(|name| find(finder, name.trim_start_matches('^')));
        found.filter(|it| known.insert(it.pos)).collect()
    }

    /// The first survivor of what followed the statement.
    pub fn survivor<'s>(&self, finder: &Finder<'s>) -> Option<At<'s>> {
        self.first_found(finder, &self.then, false).map(|found| found.menu().unwrap_or(found))
    }

    fn first_found<'s>(
        &self,
        finder: &Finder<'s>,
        names: &[String],
        was_unstamped: bool,
    ) -> Option<At<'s>> {
        let above = self
            .above
            .iter()
            .find_map(|name| find(finder, name))
            .map_or(Pos::NONE, |line| line.pos);
        let is_behind =
            |found: &At| found.pos.instance == above.instance && found.pos.node <= above.node;
        names.iter().find_map(|name| {
            let found = find_named(finder, name)?;
            // An unstamped twin that was added above has taken the id, and has run already.
            let twin = || {
                later_twins(name)
                    .map_while(|twin| find_named(finder, &twin))
                    .find(|twin| !is_behind(twin))
            };
            let is_stamped =
                || find(finder, name.trim_start_matches('^')).is_some_and(|it| it.is_named());
            Some(if is_behind(&found) && (was_unstamped || !is_stamped()) {
                twin().unwrap_or(found)
            } else {
                found
            })
        })
    }
}

/// Identical statements are `id`, `id_2`, `id_3` and so on.
fn later_twins(name: &str) -> impl Iterator<Item = String> {
    let numbered =
        name.rsplit_once('_').and_then(|(base, number)| Some((base, number.parse::<u16>().ok()?)));
    let (base, number) = numbered.unwrap_or((name, 1));
    (u32::from(number) + 1..).map(move |number| format!("{base}_{number}"))
}

pub(super) fn data_keys(menu: At) -> Vec<String> {
    let live = menu.live_data().map(|it| it.0);
    menu.data().iter().map(|it| it.0).chain(live).map(String::from).collect()
}

/// The choices and offers of a menu, and of those that it offers, that are not among `shown`.
pub(super) fn hidden_items(menu: At, shown: &[Entry]) -> Vec<String> {
    let mut known: FxHashSet<Pos> = shown.iter().map(|entry| entry.pos).collect();
    let (mut hidden, mut pending) = (Vec::new(), vec![menu]);
    while let Some(holder) = pending.pop() {
        for item in holder.children().filter(|item| known.insert(item.pos)) {
            if item.is_pick() {
                pending.push(item);
                hidden.extend(item.pool().map(|_| name(item)));
            } else {
                hidden.push(name(item));
                pending.extend(item.offered().map(|offered| offered.menu));
            }
        }
    }
    hidden
}
