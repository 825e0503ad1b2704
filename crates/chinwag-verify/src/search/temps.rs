//! Finds where a `temp` may be read though its row has not played.

use chinwag::view::{At, Destination, Expr, Linked, Place, Pos, Statement, Temp, TempRole};
use rustc_hash::{FxHashMap, FxHashSet};

/// Each temp's key, with a statement to which play may get while it has no value.
#[derive(Default)]
pub(super) struct Unset(FxHashSet<(Pos, Pos)>);

impl Unset {
    /// `starts` are places at which the game may start a talk.
    pub fn of(story: &Linked, statements: &[Pos], starts: &[Pos]) -> Self {
        let ways = statements.iter().filter_map(|&pos| way_in(story.at(pos)));
        let mut doors = FxHashMap::<Pos, Vec<At>>::default();
        for door in ways.chain(starts.iter().map(|&pos| story.at(pos).landing())) {
            doors.entry(door.root().pos).or_default().push(door);
        }
        let mut unset = Self::default();
        let temps = story.instances().flat_map(|instance| instance.temps());
        for temp in temps.filter(|temp| temp.role() == TempRole::Declared) {
            let root = temp.declared_at().root();
            let doors = doors.get(&root.pos).into_iter().flatten().copied();
            unset.spread(temp, doors.chain([root]).collect());
        }
        unset
    }

    pub fn may_fault(&self, read: Expr, temp: Temp) -> bool {
        self.0.contains(&(temp.key(), read.pos))
    }

    /// Follows play from some statements, for as long as it may not have set the temp.
    fn spread(&mut self, temp: Temp, mut pending: Vec<At>) {
        let (mut known, first) = (FxHashSet::default(), temp.declared_at().pos);
        while let Some(at) = pending.pop() {
            if !known.insert(at.pos) {
                continue;
            }
            // No row above its own can name it, but any override may borrow it.
            let readers = [at, at.wording()].into_iter().chain(at.guards()).chain(at.redirect());
            let readers = readers
                .map(|it| it.pos)
                .filter(|it| it.instance != first.instance || it.node >= first.node);
            self.0.extend(readers.map(|reader| (temp.key(), reader)));
            let place = at.statement().written_place().and_then(Expr::place);
            let sets = matches!(place, Some(Place::Temp(it)) if it.key() == temp.key());
            if !(sets && is_sure(at)) {
                push_ways_on(at, &mut pending);
            }
        }
    }
}

fn is_sure(at: At) -> bool {
    at.is_certain() && !at.is_removed() && at.once().is_none()
}

/// Where in the midst of a section a statement begins it anew.
fn way_in(at: At) -> Option<At> {
    if let Some(offered) = at.offered() {
        return Some(offered.menu);
    }
    let Destination::Fixed(target) = at.statement().exit()? else { return None };
    let arrival = target.arrival();
    let stays = at.statement().leaves() && arrival.section.pos == at.root().pos;
    (!stays && !arrival.is_entry()).then_some(arrival.landing)
}

/// All that may be tested next in the same call of a section.
fn push_ways_on<'s>(at: At<'s>, next: &mut Vec<At<'s>>) {
    let (statement, following) = (at.statement(), at.following(Pos::NONE));
    if at.is_menu() || at.is_pick() {
        // A jump to an `offer from` opens its menu.
        next.extend(at.menu().filter(|_| at.pool().is_some()));
        return next.extend(at.children().chain(following));
    }
    if let Statement::Jump(way) = statement
        && let Destination::Fixed(target) = way.destination()
        && target.arrival().section.pos == at.root().pos
    {
        next.push(target.arrival().landing);
    }
    next.extend(at.menu().filter(|_| at.is_offer()));
    next.extend(at.block());
    let runs = if at.is_if() {
        next.extend(at.branches());
        let is_whole = at.branches().last().is_some_and(|last| last.is_else() && is_sure(last));
        is_whole && !at.is_removed() && !at.is_each()
    } else {
        is_sure(at)
    };
    next.extend(following.filter(|_| !runs || at.block().is_none() && !statement.leaves()));
}
