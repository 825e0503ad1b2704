//! The ways that play may go from statement to statement, with no condition weighed.

#![deny(clippy::wildcard_enum_match_arm, clippy::match_wildcard_for_single_variants)]

use std::iter::{from_fn, successors};

use chinwag::Value;
use chinwag::view::{At, Destination, Pool, Pos, Statement};
use rustc_hash::{FxHashMap, FxHashSet};

/// A moment of play.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Point {
    /// A talk begins.
    Start,
    /// A statement is about to be tested.
    Test(Pos),
    /// It has passed, or a `pick` has taken it.
    Run(Pos),
    /// A choice has been picked from a menu, or from what this menu, `pick` or offer holds.
    Picked(Pos),
    /// A choice is spoken.
    Spoken(Pos),
    /// A call or offer leads away, and is to return.
    Call(Pos),
    /// A jump leads to this place from another section, or to the top of its own.
    Leap(Pos),
    /// What was called from this section jumps back into it, and so never returns.
    Unwinding(Pos),
    /// That jump arrives at this place.
    Unwound(Pos),
    /// This offer returns by a jump to the section that it offered.
    Dismissed(Pos),
    /// A computed jump or call, which may lead to any section that has no parameters.
    Anywhere,
    /// A `pick` calls a member of this pool.
    Drawn(u32),
    /// The game may stop the talk, which has entered this instance.
    Stop(u32),
    /// The `on end` of this instance is next.
    Ending(u32),
    Return,
}

/// What happens at a point.
#[derive(Clone, Copy)]
pub enum Happening<'s> {
    Nothing,
    /// A line, or a choice that is spoken.
    Says(At<'s>),
    /// A menu has been shown.
    Asks,
    /// The last line is now what it may be at that other point.
    Recalls(usize),
    /// Play goes to that point, and goes on from here once it returns.
    Calls(usize),
    Returns,
}

#[derive(Clone)]
pub struct Node<'s> {
    pub happening: Happening<'s>,
    pub next: Vec<usize>,
}

/// Stands for where a computed jump or call leads. Those below it stand for pools.
const ANY_INSTANCE: u32 = u32::MAX;

/// The node at which every talk begins.
pub const START: usize = 0;

/// A node for each point of a story, given its sections and `on end`s.
pub fn nodes<'s>(roots: &[At<'s>]) -> Vec<Node<'s>> {
    let statements = Vec::from_iter(roots.iter().flat_map(|&root| within(root)));
    let offered = statements.iter().filter_map(|at| at.offered()).map(|it| it.section.pos);
    let (numbers, nodes, named) = Default::default();
    let mut paths = Paths { offered: offered.collect(), numbers, nodes, named };
    paths.number(Point::Start);
    paths.happens(Point::Return, Happening::Returns);
    for &root in roots {
        let menu = root.first_menu().filter(|_| paths.offered.contains(&root.pos));
        let section = Section { root, offered: menu.map_or(Pos::NONE, |it| it.pos) };
        within(root).for_each(|at| paths.add(at, section));
    }
    let has_computed = paths.numbers.contains_key(&Point::Anywhere);
    roots.iter().for_each(|&root| paths.add_ways_in(root, has_computed));
    paths.nodes
}

/// A statement and all that its block holds, but for the calls of a pool's members.
pub fn within(root: At<'_>) -> impl Iterator<Item = At<'_>> {
    let mut open = vec![root.children()];
    [root].into_iter().chain(from_fn(move || {
        loop {
            match open.last_mut()?.next() {
                Some(at) => {
                    open.extend(
                        (at.pool().is_none() || at.menu().is_some()).then(|| at.children()),
                    );
                    return Some(at);
                }
                None => _ = open.pop(),
            }
        }
    }))
}

#[derive(Clone, Copy)]
struct Section<'s> {
    root: At<'s>,
    /// Its first menu, if something offers that.
    offered: Pos,
}

struct Paths<'s> {
    /// The sections that something offers.
    offered: FxHashSet<Pos>,
    /// Those to which another leads.
    named: FxHashSet<Pos>,
    numbers: FxHashMap<Point, usize>,
    nodes: Vec<Node<'s>>,
}

impl<'s> Paths<'s> {
    fn number(&mut self, point: Point) -> usize {
        *self.numbers.entry(point).or_insert_with(|| {
            self.nodes.push(Node { happening: Happening::Nothing, next: Vec::new() });
            self.nodes.len() - 1
        })
    }

    fn join(&mut self, from: Point, to: Point) {
        let (from, to) = (self.number(from), self.number(to));
        self.nodes[from].next.push(to);
    }

    fn happens(&mut self, point: Point, happening: Happening<'s>) {
        let number = self.number(point);
        self.nodes[number].happening = happening;
    }

    fn recalls(&mut self, point: Point, other: Point) {
        let other = self.number(other);
        self.happens(point, Happening::Recalls(other));
    }

    /// Goes on to a statement, or with none returns.
    fn go_on(&mut self, from: Point, next: Option<At>) {
        self.join(from, next.map_or(Point::Return, |at| Point::Test(at.pos)));
    }

    fn leave(&mut self, from: Point, done: At, section: Section) {
        self.go_on(from, done.after_turn(Pos::NONE));
        if section.offered.is_some() && done.after_turn(section.offered).is_none() {
            self.join(from, Point::Return);
        }
    }

    fn enter_block(&mut self, from: Point, holder: At, section: Section) {
        match holder.block() {
            Some(first) => self.go_on(from, Some(first)),
            None => self.leave(from, holder, section),
        }
    }

    fn add(&mut self, at: At<'s>, section: Section<'s>) {
        let (test, run, picked) = (Point::Test(at.pos), Point::Run(at.pos), Point::Picked(at.pos));
        self.join(test, run);
        let after = [at.first_child(), at.next()].map(|first| successors(first, |it| it.next()));
        for removed in after.into_iter().flat_map(|all| all.take_while(|it| it.is_removed())) {
            self.leave(Point::Test(removed.pos), removed, section);
        }
        if at.is_if() {
            at.branches().skip(1).for_each(|branch| self.join(test, Point::Run(branch.pos)));
        }
        if at.repeats() {
            self.go_on(test, at.following(Pos::NONE));
            self.go_on(test, at.following(section.offered));
        } else if !at.is_section() && !at.is_else() && !always_runs(at) {
            self.leave(test, at, section);
        }
        match at.statement() {
            Statement::Section | Statement::OnEnd | Statement::If | Statement::Else => {
                self.enter_block(run, at, section)
            }
            Statement::Line { .. } => {
                self.happens(run, Happening::Says(at));
                self.join(run, Point::Stop(section.root.pos.instance));
                self.enter_block(run, at, section);
            }
            Statement::Menu => {
                self.join(run, picked);
                self.happens(picked, Happening::Asks);
                at.children().for_each(|item| self.join(picked, Point::Picked(item.pos)));
                if !at.children().any(|item| is_always_enabled(item, at)) {
                    self.leave(run, at, section);
                }
            }
            Statement::Choice { .. } => self.add_choice(at, section),
            Statement::Offer { section: target, .. } => {
                // Only a jump runs an offer, and it opens the menu that holds it.
                self.go_on(run, at.menu());
                let Some(offered) = at.offered() else { return };
                self.note_way(section, target);
                self.add_call(picked, Point::Picked(offered.menu.pos), at, section);
            }
            Statement::Pick { .. } if at.menu().is_some() => {
                if at.pool().is_some() {
                    self.go_on(run, at.menu());
                }
                for item in at.children() {
                    self.join(picked, Point::Picked(item.pos));
                    self.join(run, Point::Run(item.pos));
                }
            }
            Statement::Pick { .. } if let Some(pool) = at.pool() => {
                self.add_draw(at, pool, section)
            }
            Statement::Pick { .. } => {
                for child in at.children() {
                    let rivals = child.branches().take(if child.is_if() { usize::MAX } else { 1 });
                    rivals.for_each(|it| self.join(run, Point::Run(it.pos)));
                }
            }
            Statement::Jump(way) => match way.destination() {
                Destination::Fixed(target) => {
                    let arrival = target.arrival();
                    self.note_way(section, arrival.section);
                    if arrival.is_entry() || arrival.section.pos != section.root.pos {
                        self.add_leap(run, arrival.landing, arrival.section);
                    } else {
                        self.go_on(run, Some(arrival.landing));
                    }
                }
                Destination::Computed(_) => {
                    self.stops_with(section.root.pos.instance, ANY_INSTANCE);
                    self.join(run, Point::Anywhere);
                }
            },
            Statement::Call(way) => match way.destination() {
                Destination::Fixed(target) => {
                    let arrival = target.arrival();
                    self.note_way(section, arrival.section);
                    self.add_call(run, landing_point(arrival.landing), at, section);
                }
                Destination::Computed(_) => {
                    self.stops_with(section.root.pos.instance, ANY_INSTANCE);
                    self.add_call(run, Point::Anywhere, at, section);
                }
            },
            Statement::Return { .. } => self.join(run, Point::Return),
            Statement::End { .. } => {}
            Statement::Set { .. } | Statement::Do { .. } | Statement::Inert => {
                self.leave(run, at, section)
            }
        }
    }

    fn add_choice(&mut self, choice: At<'s>, section: Section<'s>) {
        let (run, picked) = (Point::Run(choice.pos), Point::Picked(choice.pos));
        self.enter_block(run, choice, section);
        let say = choice.choice_rules(choice.menu().unwrap_or(choice)).say;
        if say.is_some() {
            let spoken = Point::Spoken(choice.pos);
            self.happens(spoken, Happening::Says(choice));
            self.join(picked, spoken);
            self.join(spoken, run);
            self.join(spoken, Point::Stop(section.root.pos.instance));
        }
        if say.is_none_or(|say| say.constant() != Some(Value::Bool(true))) {
            self.join(picked, run);
        }
    }

    /// All the picks from one pool share the ways into its members.
    fn add_draw(&mut self, pick: At, pool: Pool, section: Section) {
        let (drawn, instance) = (Point::Drawn(pool.index), ANY_INSTANCE - 1 - pool.index);
        if !self.numbers.contains_key(&drawn) {
            for member in pool.members() {
                self.named.insert(member.pos);
                self.stops_with(instance, member.pos.instance);
                self.join(drawn, Point::Run(member.pos));
            }
        }
        self.stops_with(instance, section.root.pos.instance);
        self.add_call(Point::Run(pick.pos), drawn, pick, section);
    }

    fn add_call(&mut self, from: Point, callee: Point, site: At, section: Section) {
        let (call, callee) = (Point::Call(site.pos), self.number(callee));
        self.happens(call, Happening::Calls(callee));
        self.join(from, call);
        self.leave(call, site, section);
        self.join(from, Point::Unwinding(section.root.pos));
        if let Some(offered) = site.offered() {
            let dismissed = Point::Dismissed(site.pos);
            self.recalls(dismissed, Point::Leap(offered.section.pos));
            self.join(from, dismissed);
            self.leave(dismissed, site, section);
        }
    }

    fn add_leap(&mut self, from: Point, landing: At, section: At) {
        let (leap, unwound) = (Point::Leap(landing.pos), Point::Unwound(landing.pos));
        if !self.numbers.contains_key(&unwound) {
            self.join(leap, landing_point(landing));
            self.recalls(unwound, leap);
            self.join(Point::Unwinding(section.pos), unwound);
            self.join(unwound, landing_point(landing));
        }
        self.join(from, leap);
    }

    fn note_way(&mut self, from: Section, to: At) {
        if from.root.pos != to.pos {
            self.named.insert(to.pos);
        }
        self.stops_with(from.root.pos.instance, to.pos.instance);
    }

    /// One talk may be in both instances.
    fn stops_with(&mut self, one: u32, other: u32) {
        if one != other {
            self.join(Point::Stop(one), Point::Stop(other));
            self.join(Point::Stop(other), Point::Stop(one));
        }
    }

    fn add_ways_in(&mut self, root: At<'s>, has_computed: bool) {
        let (instance, run) = (root.instance(), Point::Run(root.pos));
        if root.is_on_end() {
            let ending = Point::Ending(instance.index);
            self.recalls(ending, Point::Stop(instance.index));
            self.join(ending, run);
            self.join(Point::Start, run);
        } else if root.is_plain_section() {
            let is_first = instance.start().is_some_and(|it| it.pos == root.pos);
            if !self.named.contains(&root.pos) || is_first && !opens_with_piece(root) {
                self.join(Point::Start, run);
            }
            if has_computed {
                self.stops_with(instance.index, ANY_INSTANCE);
                self.add_leap(Point::Anywhere, root, root);
            }
        }
    }
}

fn opens_with_piece(section: At) -> bool {
    section.children().next().is_some_and(At::continues)
}

fn landing_point(landing: At) -> Point {
    if landing.is_section() { Point::Run(landing.pos) } else { Point::Test(landing.pos) }
}

fn has_no_test(at: At) -> bool {
    let may_be_passed_over = at.cooldown().is_some() || at.weight() == Some(0);
    at.is_certain()
        && at.conditions().next().is_none()
        && at.once().is_none()
        && !may_be_passed_over
}

/// Whether it, or one of its branches or children, runs whenever play gets to it.
fn always_runs(at: At) -> bool {
    if at.is_if() {
        return at.branches().any(|it| has_no_test(it) && !it.is_removed());
    }
    let is_always_taken = |child: At| match child.pick_target() {
        _ if child.is_pick() => false,
        Some(Destination::Fixed(target)) => has_no_test(child) && has_no_test(target.landing()),
        Some(Destination::Computed(_)) => false,
        None => always_runs(child),
    };
    has_no_test(at) && (!at.is_pick() || at.children().any(is_always_taken))
}

fn is_always_enabled(item: At, menu: At) -> bool {
    item.is_choice()
        && has_no_test(item)
        && item.choice_rules(menu).needs.iter().all(Option::is_none)
}
