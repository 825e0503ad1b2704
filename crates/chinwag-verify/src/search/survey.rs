//! One pass over the story: what each statement depends on, and which state matters at all.

use std::sync::Arc;

use chinwag::Value;
use chinwag::explore::{Bounds, Focus};
use chinwag::view::{
    At, BaseType, Binary, ChoiceRules, Collective, Destination, Each, Expr, Exprs, HostCall,
    Linked, Place, Pos, Source, Statement, SymbolKind, Term, Type,
};
use rustc_hash::{FxHashMap, FxHashSet};

use super::cells::{Cell, Usage};
use super::contests::{Contest, contests, may_cool};
use super::goals::Condition;
use super::reads::{Reader, Repeated, SMALL_STEP, Use, number};
use super::temps::Unset;

#[derive(Default)]
pub(super) struct Survey {
    /// Every statement that is in a section or `on end`, in every instance.
    pub statements: Vec<Pos>,
    /// What decides whether a statement runs, and where it leads.
    pub controls: FxHashMap<Pos, Vec<Cell>>,
    /// The statements that write each cell. For a whole set, those that may write any member.
    setters: FxHashMap<Cell, Vec<Pos>>,
    /// For each set, the statements that name the members which they write.
    member_setters: FxHashMap<Cell, Vec<(Cell, Pos)>>,
    /// What is read to write each variable or temp.
    sources: FxHashMap<Cell, Vec<Cell>>,
    /// The variables and temps that each query's or command's answer goes straight into.
    pub copies: FxHashMap<u32, Vec<Cell>>,
    /// The item of each `[for]`.
    pub items: Vec<Cell>,
    /// The statements of each section that give a value.
    pub returns: FxHashMap<Pos, Vec<Pos>>,
    /// The jumps, calls and offers that lead into each section.
    pub ways_in: FxHashMap<Pos, Vec<Pos>>,
    /// The jumps and calls that lead to whatever section a value holds.
    computed_ways: Vec<Pos>,
    /// The cells that can change what is played, or make it fault. Sorted.
    pub relevant: Vec<Cell>,
    /// A watched `let` rolls the dice.
    pub watches_dice: bool,
    /// By pick.
    pub contests: FxHashMap<Pos, Arc<Contest>>,
    pub repeated: Repeated,
    pub reader: Reader,
}

/// What an assignment stores.
#[derive(Clone, Copy)]
enum Given<'s> {
    Value(Expr<'s>),
    Answer(HostCall<'s>),
    /// What a section gives. All that its `return`s read is taken to matter.
    Result,
}

impl Survey {
    /// `starts` are the places at which the game is said to start talks.
    pub fn of(
        story: &Linked,
        watched: &[Condition],
        starts: &[Pos],
        game_names_sections: bool,
    ) -> Self {
        let read = |fears_phrases| Self::read(story, watched, starts, fears_phrases);
        let mut survey = Some(read(false))
            .filter(|survey| !survey.reader.passes_risky_phrase)
            .unwrap_or_else(|| read(true));
        if game_names_sections {
            let sections = plain_sections(story).map(|it| (it.pos.instance, it.pos));
            survey.reader.section_values.extend(sections);
        }
        survey.add_computed_ways(story);
        survey.add_speakers(story);
        survey.find_relevant(story);
        survey.contests = contests(story, &survey.statements, &survey.reader);
        survey
    }

    fn read(story: &Linked, watched: &[Condition], starts: &[Pos], fears_phrases: bool) -> Self {
        let mut survey = Self::default();
        survey.reader.fears_phrases = fears_phrases;
        for instance in story.instances().filter(|it| it.plays_sections()) {
            let mut pending = instance.roots();
            while let Some(holder) = pending.pop() {
                survey.statements.extend(holder.children().map(|statement| statement.pos));
                pending.extend(holder.children());
            }
        }
        survey.reader.unset = Unset::of(story, &survey.statements, starts);
        survey.repeated = Repeated::of(story, &survey.statements);
        for at in survey.statements.clone().into_iter().map(|pos| story.at(pos)) {
            survey.reader.is_repeated = survey.repeated.holds(at);
            survey.add(at);
        }
        survey.reader.is_repeated = false;
        for variable in story.variables().map(|it| it.index) {
            let cells =
                survey.reader.cells_of(story.declaration_of(variable).value(), &Use::Opaque);
            if !cells.is_empty() {
                survey.sources.entry(Cell::Variable(variable)).or_default().extend(cells);
            }
        }
        survey.reader.rolls = false;
        for condition in watched {
            let read =
                |reader: &mut Reader| reader.source(story, condition.source(story), &Use::Truth);
            survey.controls.insert(condition.place(), survey.reader.collect(read).0);
        }
        survey.watches_dice = survey.reader.rolls;
        survey
    }

    fn add(&mut self, at: At) {
        use Statement::*;
        let mut controls = self.reader.collect(|reader| reader.conditions(at, at.once())).0;
        controls.extend(at.each().map(|each| self.add_each(at, each)).unwrap_or_default());
        let (reader, data) = (&mut self.reader, at.live_data().map(|datum| datum.1));
        controls.extend(match at.statement() {
            Line { speaker, text } => reader.risks_of_line(at, speaker, text),
            Choice { text } => {
                let ChoiceRules { needs, say, .. } = at.choice_rules(at.menu().unwrap_or(at));
                let tested = reader.cells_of(needs.into_iter().flatten().chain(say), &Use::Truth);
                [tested, reader.risks_of(Some(text), data)].concat()
            }
            Pick { mode } => {
                let remembers = mode.has_memory() || at.children().any(may_cool);
                Vec::from_iter(remembers.then_some(Cell::Ranks(at.pos)))
            }
            Menu => reader.risks_of(None, data),
            Jump(way) | Call(way) => {
                let kept = way.result_to().map(|it| self.add_assignment(at, it, Given::Result));
                [self.add_arguments(at, way.args()), kept.unwrap_or_default()].concat()
            }
            Offer { args, .. } => self.add_arguments(at, args),
            Return { value } => {
                self.returns.entry(at.root().pos).or_default().extend(value.map(|_| at.pos));
                reader.cells_of(value, &Use::Opaque)
            }
            Set { place, value } => self.add_assignment(at, place, Given::Value(value)),
            Do { call, answer_to } => {
                // The search asks every query, but only tries all answers to those that matter.
                let risks = reader.risks_of(None, call.args);
                let stored = answer_to.map(|it| self.add_assignment(at, it, Given::Answer(call)));
                [risks, stored.unwrap_or_default()].concat()
            }
            Section | OnEnd | If | Else | End { .. } | Inert => Vec::new(),
        });
        match at.statement().exit() {
            Some(Destination::Fixed(target)) => {
                self.ways_in.entry(target.arrival().section.pos).or_default().push(at.pos);
                if at.is_offer() || at.parent().is_some_and(At::is_pick) {
                    controls.extend(self.reader.collect(|reader| reader.availability(target)).0);
                }
            }
            Some(Destination::Computed(section)) => {
                self.computed_ways.push(at.pos);
                controls.extend(self.reader.cells_of([section], &Use::Opaque));
            }
            None => {}
        }
        if !controls.is_empty() {
            self.controls.insert(at.pos, controls);
        }
    }

    fn add_each(&mut self, at: At, each: Each) -> Vec<Cell> {
        let item = Cell::Temp(each.item.key());
        self.items.push(item);
        self.setters.entry(item).or_default().push(at.pos);
        let mut controls = self.reader.cells_of([each.items], &Use::Opaque);
        controls.extend(at.repeats().then(|| Cell::Temp(each.rest().key())));
        controls
    }

    fn add_arguments(&mut self, at: At, args: Exprs) -> Vec<Cell> {
        if let Some(Destination::Fixed(target)) = at.statement().exit() {
            for index in 0..args.count() as u32 {
                self.setters.entry(Cell::Parameter(target.pos, index)).or_default().push(at.pos);
            }
        }
        self.reader.cells_of(args, &Use::Opaque)
    }

    /// Returns the cells that matter even if the place does not.
    fn add_assignment(&mut self, at: At, place: Expr, given: Given) -> Vec<Cell> {
        let operand = given.changes_set(place);
        let read_wholly = |reader: &mut Reader| match given {
            // No member depends on another.
            Given::Value(value) => reader.expression(operand.unwrap_or(value), &Use::Opaque),
            Given::Answer(call) => reader.ask(call, &Use::Opaque),
            Given::Result => {}
        };
        let (cell, ty, mut controls) = match place.place() {
            Some(Place::Variable { variable, whose }) => {
                let whose = self.reader.cells_of(whose, &Use::Opaque);
                (Cell::Variable(variable.index), variable.ty, whose)
            }
            Some(Place::Temp(temp)) => (Cell::Temp(temp.key()), temp.ty().base(), Vec::new()),
            Some(Place::Local { index, .. }) => {
                if let Some(cell) = Cell::parameter(place, index) {
                    self.setters.entry(cell).or_default().push(at.pos);
                }
                return self.reader.collect(read_wholly).0;
            }
            None => return self.reader.collect(read_wholly).0,
        };
        if let Some(members) = operand.and_then(|it| self.named_members(at.story, cell, it)) {
            let setters = self.member_setters.entry(cell).or_default();
            setters.extend(members.into_iter().map(|member| (member, at.pos)));
            return controls;
        }
        self.setters.entry(cell).or_default().push(at.pos);
        if let Some(rises) = given.counts_up(place).filter(|_| ty == BaseType::Int) {
            let usage = self.reader.usage.entry(cell).or_default();
            *(if rises { &mut usage.rises } else { &mut usage.falls }) = true;
            return controls;
        }
        let fits = |&it: &u32| at.story.global(it).ty() != Type::Any || ty == BaseType::Any;
        let copied = given.asked().filter(fits);
        let (cells, may_fault) = self.reader.collect(|reader| match (copied, given) {
            (None, _) | (_, Given::Result) => read_wholly(reader),
            (Some(_), Given::Value(value)) => reader.expression(value, &Use::Shown),
            (Some(global), Given::Answer(_)) => reader.note(Cell::Query(global), &Use::Shown),
        });
        if let Some(global) = copied {
            self.copies.entry(global).or_default().push(cell);
        }
        controls.extend(cells.iter().filter(|_| may_fault || given.asked() != copied));
        self.sources.entry(cell).or_default().extend(cells);
        controls
    }

    /// The members of a variable that an operand names outright.
    fn named_members(&self, story: &Linked, set: Cell, operand: Expr) -> Option<Vec<Cell>> {
        let (Cell::Variable(variable), Some(of)) = (set, set.set_of(story)) else { return None };
        let member = |item: Value| Some(Cell::Member(variable, of.place(item.as_text()?)?));
        self.reader.named_items(operand)?.into_iter().map(member).collect()
    }

    /// A jump to a value may lead to any section that is used as one.
    fn add_computed_ways(&mut self, story: &Linked) {
        let sections = FxHashSet::from_iter(self.reader.section_values.iter().map(|it| it.1));
        let (mut reads, mut by_instance) = (Vec::new(), FxHashMap::<u32, Vec<Pos>>::default());
        for &jump in &self.computed_ways {
            by_instance.entry(jump.instance).or_default().push(jump);
        }
        for section in sections {
            reads.extend(self.reader.collect(|reader| reader.availability(story.at(section))).0);
            let nearby = by_instance.get(&{ section.instance }).into_iter().flatten().take(8);
            self.ways_in.entry(section).or_default().extend(nearby);
        }
        for &jump in &self.computed_ways {
            if story.at(jump).parent().is_some_and(At::is_pick) {
                self.controls.entry(jump).or_default().extend(&reads);
            }
        }
    }

    /// If it matters who spoke last, so does all that names any line's speaker.
    fn add_speakers(&mut self, story: &Linked) {
        if !self.controls.values().flatten().any(|cell| matches!(cell, Cell::Speaker(_))) {
            return;
        }
        for &pos in &self.statements {
            if let Statement::Line { speaker, .. } = story.at(pos).statement() {
                let cells = self.reader.cells_of(speaker, &Use::Opaque);
                self.controls.entry(pos).or_default().extend(cells);
            }
        }
    }

    fn find_relevant(&mut self, story: &Linked) {
        let mut known = FxHashSet::default();
        let mut pending: Vec<Cell> = self.controls.values().flatten().copied().collect();
        if self.reader.passes_risky_phrase {
            let variables = story.variables().map(|it| Cell::Variable(it.index));
            let all = variables.chain(self.sources.keys().copied());
            pending.extend(all.filter(|cell| cell.may_hold_phrase(story)));
        }
        let mut wholes = FxHashSet::default();
        while let Some(cell) = pending.pop() {
            if known.insert(cell) && wholes.insert(cell.whole()) {
                pending.extend(self.sources_of(cell));
            }
        }
        self.relevant = known.into_iter().collect();
        self.relevant.sort_unstable();
    }

    pub fn setters_of(&self, cell: Cell) -> impl Iterator<Item = Pos> {
        let named = self.member_setters.get(&cell.whole()).into_iter().flatten();
        let named = named.filter(move |it| it.0 == cell || cell == cell.whole()).map(|it| it.1);
        self.setters.get(&cell.whole()).into_iter().flatten().copied().chain(named)
    }

    pub fn sources_of(&self, cell: Cell) -> impl Iterator<Item = Cell> {
        self.sources.get(&cell.whole()).into_iter().flatten().copied()
    }

    /// Whether a script ever gives a variable, or a member of it, another value.
    pub fn varies(&self, variable: u32) -> bool {
        let cell = Cell::Variable(variable);
        self.setters_of(cell).next().is_some() || self.sources.contains_key(&cell)
    }

    /// Whether a cell is relevant, or else one of its members.
    pub fn is_relevant(&self, cell: Cell) -> bool {
        let has_member = |variable| {
            let first = self.relevant.partition_point(|&it| it < Cell::Member(variable, 0));
            self.relevant.get(first).is_some_and(|it| it.whole() == cell)
        };
        self.relevant.binary_search(&cell).is_ok()
            || matches!(cell, Cell::Variable(variable) if has_member(variable))
    }

    pub fn usage(&self, cell: Cell) -> &Usage {
        static NONE: Usage =
            Usage { constants: Vec::new(), is_opaque: false, rises: false, falls: false };
        self.reader.usage.get(&cell).unwrap_or(&NONE)
    }

    /// Just beyond the least and greatest number that a cell is compared with.
    pub fn span(&self, cell: Cell) -> Bounds {
        let numbers = self.usage(cell).constants.iter().filter_map(number);
        let (low, high) = numbers
            .fold((0.0f64, 0.0f64), |(low, high), number| (low.min(number), high.max(number)));
        ((low.floor() as i64).saturating_sub(1), (high.ceil() as i64).saturating_add(1))
    }

    /// Past these, a counter that only moves away cannot be told from the bound.
    fn bounds(&self, cell: Cell) -> Bounds {
        let (usage, (low, high)) = (self.usage(cell), self.span(cell));
        let is_exact = !usage.is_opaque && high < 1 << 53 && low > -(1 << 53);
        (
            if is_exact && !usage.rises { low } else { i64::MIN },
            if is_exact && !usage.falls { high } else { i64::MAX },
        )
    }

    pub fn focus(&self, story: &Linked, cells: impl IntoIterator<Item = Cell>) -> Focus {
        let mut focus = Focus::default();
        for cell in cells {
            match cell {
                Cell::Variable(variable) => focus.add_variable(story, variable, self.bounds(cell)),
                Cell::Member(variable, place) => focus.add_member(variable, place),
                Cell::Temp(key) if cell.ty(story) == Some(Type::Int) => {
                    focus.add_temp(key, self.bounds(cell))
                }
                Cell::Temp(key) => focus.add_temp(key, (i64::MIN, i64::MAX)),
                Cell::Seen(pos) => focus.add_seen(story.at(pos)),
                Cell::Spent(pos) => focus.add_marks(story.at(pos)),
                Cell::Ranks(pick) => self.add_ranks(story.at(pick), &mut focus),
                Cell::Visits(section) => focus.add_visits(story.at(section), self.bounds(cell).1),
                Cell::Turns(holder, place) => {
                    let own = story.at(holder).text().varieties().filter(|it| it.place() == place);
                    own.for_each(|variety| focus.add_variety(variety))
                }
                Cell::Speaker(_) => focus.add_speaker(),
                Cell::Query(_) | Cell::Parameter(..) => {}
            }
        }
        focus
    }

    fn add_ranks(&self, pick: At, focus: &mut Focus) {
        let children: Vec<At> = pick.children().collect();
        children.iter().for_each(|&child| focus.add_marks(child));
        let tiers = self.contests.get(&pick.pos).and_then(|contest| contest.tiers.as_ref());
        for (&child, tier) in children.iter().zip(tiers.into_iter().flatten()) {
            focus.limit_rank(child, tier.map(|first| children[first].pos));
        }
    }
}

impl<'s> Given<'s> {
    /// If it only adds to the set in `place`, or takes from it, the other operand.
    fn changes_set(self, place: Expr) -> Option<Expr<'s>> {
        let Self::Value(value) = self else { return None };
        let Term::Collective { function, mut args, .. } = value.term() else { return None };
        let is_change = matches!(function, Collective::Add | Collective::Remove);
        let is_set = place.place()?.ty() == BaseType::Set;
        (is_change && is_set && args.next()?.key() == place.key()).then(|| args.next())?
    }

    /// If it only adds a small whole number to `place`, or takes one from it, whether that rises.
    fn counts_up(self, place: Expr) -> Option<bool> {
        let Self::Value(value) = self else { return None };
        let Term::Binary { operator, left, right } = value.term() else { return None };
        let step = right.constant()?.as_int().filter(|&it| (it as f64).abs() <= SMALL_STEP)?;
        let is_sum = left == place && matches!(operator, Binary::Add | Binary::Subtract);
        is_sum.then_some((step > 0) == (operator == Binary::Add))
    }

    /// The query, command or extern, if it is nothing but the game's answer to one.
    fn asked(self) -> Option<u32> {
        let term = match self {
            Self::Answer(call) => return Some(call.global),
            Self::Value(value) => value.term(),
            Self::Result => return None,
        };
        let (Term::Ask(HostCall { global, .. })
        | Term::Read { source: Source::Extern(global), .. }) = term
        else {
            return None;
        };
        Some(global)
    }
}

/// Every section that a value can hold.
pub(super) fn plain_sections<'s>(story: &'s Linked) -> impl Iterator<Item = At<'s>> {
    let sections = story.instances().flat_map(|it| it.declarations(SymbolKind::Section));
    sections.map(|it| it.statement()).filter(|it| it.is_plain_section())
}
