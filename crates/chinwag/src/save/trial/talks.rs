//! Talks that rest at chosen places of the old story, and where a load puts them.

use std::cell::OnceCell;

use rustc_hash::FxHashSet;

use super::Trial;
use super::locals::Locals;
use crate::format::Run;
use crate::save::restore::Restorer;
use crate::save::{anchor, capture};
use crate::state::{Cursor, Entry, Frame, Phase, Question, Shown};
use crate::value::{Noted, Val};
use crate::view::{At, Data, Pos, Statement};
use crate::{Cast, World};

/// Talks are loaded in this many batches, since each batch costs a pass over the story, and a
/// saved talk is large.
const BATCHES: usize = 8;
const SMALLEST_BATCH: usize = 10_000;
/// Offers that offer each other's menus many times over can make a menu of any length.
const MOST_CHOICES: usize = 10_000;

/// A place at which a talk can be saved.
#[derive(Clone, Debug)]
pub struct Rest {
    /// The calls and offers that are under way, outermost first.
    pub calls: Vec<Pos>,
    /// The statement.
    pub at: Pos,
    /// How far it has got.
    pub waiting: Waiting,
}

/// What a resting talk has just done.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Waiting {
    /// It has delivered a line, a menu with all its choices, or a command; or taken a choice.
    Done,
    /// It has delivered the menu with this choice alone.
    Offering(Pos),
    /// It has put this query, for the items over which the statement repeats.
    Listing(u32),
    /// It has put this query, while testing the statement.
    Testing(u32),
    /// The same, after a `pick` has taken the statement.
    Taken(u32),
}

/// One level of a talk's calls.
#[derive(Clone, Copy, Debug)]
pub struct Stand {
    /// Its statement, unless nothing is left of it.
    pub at: Pos,
    /// The menu at whose end this level returns, if an offer began it.
    pub offered: Pos,
    /// What plays next there.
    pub next: Next,
}

/// What plays next at a [`Stand`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Next {
    Itself,
    Block,
    Following,
    Nothing,
}

/// A talk on both sides of a load. Its levels are outermost first.
pub struct Resumed {
    /// In the old story.
    pub saved: Vec<Stand>,
    /// In the new.
    pub loaded: Vec<Stand>,
    /// Those of the load.
    pub notes: Vec<String>,
}

fn stands(cursor: &Cursor) -> Vec<Stand> {
    let mut offered = Pos::NONE;
    let stand = |frame: Frame| {
        let next = match frame.phase {
            Phase::Start | Phase::Test | Phase::Item | Phase::Run | Phase::Menu => Next::Itself,
            Phase::Line | Phase::Echo | Phase::Block => Next::Block,
            Phase::Command | Phase::Awaiting | Phase::Answered | Phase::After => Next::Following,
            Phase::Leaving | Phase::Return | Phase::Ended => Next::Nothing,
        };
        Stand { at: frame.at, offered: std::mem::replace(&mut offered, frame.offered), next }
    };
    cursor.frames.iter().copied().chain([cursor.top_frame()]).map(stand).collect()
}

/// Notes a value for all of a row's data that is worked out.
fn note_data(row: At, shown: &mut Shown) -> Run {
    let start = shown.values.len();
    let noted = |(key, _)| Noted { key: Data::note_key(key), value: Val::Int(1) };
    shown.values.extend(row.live_data().map(noted));
    Run::new(start, shown.values.len())
}

fn show(text: At, route: Run, shown: &mut Shown, locals: &mut Locals) {
    let entry = Entry { route, values: note_data(text, shown), ..Entry::new(text.pos) };
    let item = locals.item(text).filter(|_| text.is_choice());
    let entry = item.map_or(entry, |item| shown.with_item(entry, item));
    shown.entries.push(entry);
}

/// Lists every choice that a menu can show, in order.
fn show_choices(menu: At, shown: &mut Shown, locals: &mut Locals) {
    let (mut pending, mut offers) = (vec![(menu, Run::default())], FxHashSet::default());
    while let Some((item, route)) = pending.pop().filter(|_| shown.entries.len() < MOST_CHOICES) {
        if item.is_choice() {
            show(item, route, shown, locals);
        } else if let Some(offered) = item.offered().filter(|_| offers.insert(item.pos)) {
            let passed = Some(locals.arguments(offered.section)).filter(|it| !it.is_empty());
            let route = shown.extend_route(route, item.pos, passed.map(Val::list));
            pending.push((offered.menu, route));
        } else {
            let first = pending.len();
            pending.extend(item.children().map(|child| (child, route)));
            pending[first..].reverse();
        }
    }
}

impl Trial {
    /// Saves a talk at each place, and loads it.
    pub fn resume(&self, rests: &[Rest], mut each: impl FnMut(&Rest, Resumed)) {
        let contents = OnceCell::new();
        for batch in rests.chunks(rests.len().div_ceil(BATCHES).max(SMALLEST_BATCH)) {
            let contents = contents.get_or_init(|| self.contents());
            let mut restorer = Restorer::new(self.new.linked(), contents);
            let mut locals = Locals::new(self, &restorer.finder);
            let cursors = Vec::from_iter(batch.iter().map(|it| self.cursor(it, &mut locals)));
            let mut talks =
                Vec::from_iter(cursors.iter().map(|it| capture::talk(&self.world, "", it)));
            for level in talks.iter_mut().flat_map(|it| &mut it.stack).filter(|_| self.is_format_1)
            {
                (level.section, level.terms) = (None, Vec::new());
            }
            let mut state = World::new(&self.new, 0).state;
            restorer.world(&contents.world, &mut state);
            // These bear only on marks, and would be gone through again for each talk.
            restorer.rescoped.clear();
            restorer.notes.clear();
            for ((rest, cursor), talk) in batch.iter().zip(&cursors).zip(&talks) {
                let loaded = stands(&restorer.talk(talk, &mut state));
                let notes = std::mem::take(&mut restorer.notes);
                each(rest, Resumed { saved: stands(cursor), loaded, notes });
            }
        }
    }

    fn cursor<'t>(&'t self, rest: &Rest, locals: &mut Locals<'t, '_>) -> Cursor {
        let story = self.world.story.linked();
        let mut cursor = Cursor::new(Pos::NONE, Phase::After, Cast::default().context());
        for (depth, &pos) in rest.calls.iter().chain([&rest.at]).enumerate() {
            let (statement, root) = (story.at(pos), story.at(pos).root());
            (cursor.at, cursor.section) = (pos, root.pos);
            let is_within =
                depth < rest.calls.len() || !matches!(rest.waiting, Waiting::Listing(_));
            locals.enter(&mut cursor.context, statement, is_within);
            if let Some(number) = anchor::on_end_number(root) {
                cursor.entered.add(root.pos.instance, number);
            }
            cursor.make_due(root);
            let offered = statement.offered().map_or(Pos::NONE, |it| it.menu.pos);
            let frame = Frame { offered, ..cursor.top_frame() };
            cursor.frames.extend((depth < rest.calls.len()).then_some(frame));
        }
        let statement = story.at(rest.at);
        cursor.phase = match rest.waiting {
            Waiting::Listing(global) | Waiting::Testing(global) | Waiting::Taken(global) => {
                cursor.questions.asked.push(Question {
                    global,
                    args: Run::default(),
                    answer: None,
                });
                match rest.waiting {
                    Waiting::Taken(_) => Phase::Run,
                    Waiting::Testing(_) if statement.repeats() => Phase::Item,
                    _ => Phase::Test,
                }
            }
            Waiting::Offering(choice) => {
                show(story.at(choice), Run::default(), &mut cursor.shown, locals);
                Phase::Menu
            }
            Waiting::Done if statement.is_menu() => {
                show_choices(statement, &mut cursor.shown, locals);
                Phase::Menu
            }
            Waiting::Done if let Statement::Do { call, .. } = statement.statement() => {
                let sent = crate::Call { story, global: call.global, args: &[] };
                if sent.returns().is_some() { Phase::Awaiting } else { Phase::Command }
            }
            Waiting::Done => {
                show(statement, Run::default(), &mut cursor.shown, locals);
                if statement.is_line() { Phase::Line } else { Phase::Block }
            }
        };
        if cursor.phase == Phase::Menu {
            cursor.shown.menu_values = note_data(statement, &mut cursor.shown);
        }
        cursor
    }
}
