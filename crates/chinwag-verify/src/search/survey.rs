//! One pass over the story: what each statement depends on, and which state matters at all.

use chinwag::explore::{Bounds, Focus};
use chinwag::format::*;
use chinwag::view::{At, Linked};
use rustc_hash::{FxHashMap, FxHashSet};

use super::reads::{
    Cell, Reader, SMALL_STEP, Traits, Use, assignment, constant, holds_text, number, variable_of,
};

#[derive(Default)]
pub(super) struct Survey {
    /// Every statement that is in a section or `on end`, in every instance.
    pub statements: Vec<Pos>,
    /// What decides whether a statement runs, and where it leads.
    pub controls: FxHashMap<Pos, Vec<Cell>>,
    /// The statements that write each variable, and what they read to do so.
    pub setters: FxHashMap<u32, Vec<Pos>>,
    pub sources: FxHashMap<u32, Vec<Cell>>,
    /// The variables that each query's or command's answer goes straight into.
    pub copies: FxHashMap<u32, Vec<u32>>,
    /// The jumps, calls and offers that lead into each section.
    pub ways_in: FxHashMap<Pos, Vec<Pos>>,
    /// The cells that can change what is played, or make it fault. Sorted.
    pub relevant: Vec<Cell>,
    /// A watched `let` rolls the dice.
    pub watches_dice: bool,
    pub reader: Reader,
}

/// A statement's `once`, or for a choice with none its menu's.
pub(super) fn once_of(statement: At) -> Option<Once> {
    match statement.kind() {
        NodeKind::Menu => None,
        NodeKind::Choice => statement.own_once().or_else(|| statement.menu()?.own_once()),
        _ => statement.own_once(),
    }
}

impl Survey {
    /// `watched` are `let`s whose values are asked about, each in a place of its own.
    pub fn of(story: &Linked, watched: &[(Pos, Binding)], game_names_sections: bool) -> Self {
        let mut survey = Self::default();
        let mut pending = Vec::new();
        for (index, instance) in (0..)
            .zip(story.links.instances.iter())
            .filter(|(_, instance)| instance.plays_sections())
        {
            let code = story.code(instance.module);
            let sections =
                code.symbols_of(SymbolKind::Section).map(|symbol| code.symbols.at(symbol).value);
            pending.extend(
                sections.chain(code.on_ends()).map(|node| story.at(Pos { instance: index, node })),
            );
            while let Some(holder) = pending.pop() {
                let first = pending.len();
                pending.extend(holder.children());
                pending[first..].iter().for_each(|&statement| survey.add(statement));
            }
        }
        for variable in 0..story.links.variables.len() as u32 {
            let declared = story.links.variables.at(variable);
            let scope = story.at(Pos { instance: declared.instance, node: 0 });
            let (cells, _) = survey.reader.collect(|reader| {
                reader.expression(scope, story.symbol(declared).value, &Use::Opaque)
            });
            if !cells.is_empty() {
                survey.sources.entry(variable).or_default().extend(cells);
            }
        }
        survey.reader.rolls = false;
        for &(place, binding) in watched {
            let scope = story.at(Pos { instance: binding.a, node: 0 });
            let value = scope.code.symbols.at(binding.b).value;
            survey.controls.insert(
                place,
                survey.reader.collect(|reader| reader.expression(scope, value, &Use::Truth)).0,
            );
        }
        survey.watches_dice = survey.reader.rolls;
        if game_names_sections {
            survey
                .reader
                .section_values
                .extend(plain_sections(story).map(|pos| (pos.instance, pos)));
        }
        survey.add_computed_ways(story);
        survey.find_relevant(story);
        survey
    }

    fn add(&mut self, statement: At) {
        self.statements.push(statement.pos);
        let (mut controls, _) = self.reader.collect(|reader| read_controls(reader, statement));
        let (shown, may_fault) = self.reader.collect(|reader| read_shown(reader, statement));
        // The search asks every query, but only tries all answers to those that matter.
        controls.extend(shown.into_iter().filter(|_| may_fault));
        if let Some((place, value)) = assignment(statement) {
            self.add_assignment(statement, place, value, &mut controls);
        }
        if !controls.is_empty() {
            self.controls.insert(statement.pos, controls);
        }
        if let Some(target) = target_of(statement).filter(|target| target.pos.is_some()) {
            self.ways_in.entry(target.landing().root().pos).or_default().push(statement.pos);
        }
    }

    fn add_assignment(&mut self, statement: At, place: u32, value: u32, controls: &mut Vec<Cell>) {
        let (place_op, op) = (statement.code.ops.at(place), statement.code.ops.at(value));
        if place_op.code() == OpCode::ReadOf {
            controls.extend(
                self.reader
                    .collect(|reader| reader.expression(statement, place_op.b, &Use::Opaque))
                    .0,
            );
        }
        let Some(variable) = variable_of(statement, place) else {
            return controls.extend(
                self.reader.collect(|reader| reader.expression(statement, value, &Use::Opaque)).0,
            );
        };
        self.setters.entry(variable).or_default().push(statement.pos);
        let is_sum = op.code() == OpCode::Binary
            && op.a == place
            && Binary::from_byte(op.mode) <= Binary::Subtract;
        let step = constant(statement, op.b).and_then(|step| step.as_int());
        if let Some(step) = step.filter(|&step| {
            is_sum
                && (step as f64).abs() <= SMALL_STEP
                && Type::from_byte(place_op.mode) == Type::Int
        }) {
            let traits = self.reader.traits.entry(Cell::Variable(variable)).or_default();
            let rises = (step > 0) == (Binary::from_byte(op.mode) == Binary::Add);
            *(if rises { &mut traits.rises } else { &mut traits.falls }) = true;
            return;
        }
        let answer = statement.story.binding(statement.instance, op.a);
        let is_answer =
            matches!(op.code(), OpCode::Ask | OpCode::Read) && answer.kind() == BindingKind::Host;
        let answer_type =
            || statement.story.symbol(statement.story.links.globals.at(answer.a)).ty();
        let is_copy = is_answer
            && (answer_type() != Type::Any || Type::from_byte(place_op.mode) == Type::Any);
        let (cells, may_fault) = self.reader.collect(|reader| match (is_copy, statement.kind()) {
            (true, NodeKind::Do) => reader.note(Cell::Query(answer.a), &Use::Shown),
            _ => reader.expression(
                statement,
                value,
                if is_copy { &Use::Shown } else { &Use::Opaque },
            ),
        });
        if is_copy {
            self.copies.entry(answer.a).or_default().push(variable);
        }
        controls.extend(cells.iter().filter(|_| may_fault || is_answer && !is_copy));
        self.sources.entry(variable).or_default().extend(cells);
    }

    /// A jump to a value may lead to any section that is used as one.
    fn add_computed_ways(&mut self, story: &Linked) {
        let is_computed =
            |pos: &&Pos| target_of(story.at(**pos)).is_some_and(|target| !target.pos.is_some());
        let computed: Vec<Pos> = self.statements.iter().filter(is_computed).copied().collect();
        let sections: FxHashSet<Pos> =
            self.reader.section_values.iter().map(|value| value.1).collect();
        let (mut reads, mut by_instance) = (Vec::new(), FxHashMap::<u32, Vec<Pos>>::default());
        computed.iter().for_each(|jump| by_instance.entry(jump.instance).or_default().push(*jump));
        for section in sections {
            reads.extend(self.reader.collect(|reader| reader.availability(story.at(section))).0);
            self.ways_in
                .entry(section)
                .or_default()
                .extend(by_instance.get(&{ section.instance }).into_iter().flatten().take(8));
        }
        for jump in computed
            .into_iter()
            .filter(|&jump| story.at(jump).parent().is_some_and(|it| it.kind() == NodeKind::Pick))
        {
            self.controls.entry(jump).or_default().extend(&reads);
        }
    }

    fn find_relevant(&mut self, story: &Linked) {
        let mut known = FxHashSet::default();
        let mut pending: Vec<Cell> = self.controls.values().flatten().copied().collect();
        if self.reader.passes_risky_phrase {
            let variables = (0..story.links.variables.len() as u32).map(Cell::Variable);
            pending.extend(variables.filter(|&cell| holds_text(story, cell)));
        }
        while let Some(cell) = pending.pop() {
            if let (true, Cell::Variable(variable)) = (known.insert(cell), cell) {
                pending.extend(self.sources.get(&variable).into_iter().flatten());
            }
        }
        self.relevant = known.into_iter().collect();
        self.relevant.sort_unstable();
    }

    pub fn is_relevant(&self, cell: Cell) -> bool {
        self.relevant.binary_search(&cell).is_ok()
    }

    pub fn traits(&self, cell: Cell) -> &Traits {
        static NONE: Traits =
            Traits { constants: Vec::new(), is_opaque: false, rises: false, falls: false };
        self.reader.traits.get(&cell).unwrap_or(&NONE)
    }

    /// Just beyond the least and greatest number that a cell is compared with.
    pub fn span(&self, cell: Cell) -> Bounds {
        let numbers = self.traits(cell).constants.iter().filter_map(number);
        let (low, high) = numbers
            .fold((0.0f64, 0.0f64), |(low, high), number| (low.min(number), high.max(number)));
        ((low.floor() as i64).saturating_sub(1), (high.ceil() as i64).saturating_add(1))
    }

    /// Past these, a counter that only moves away cannot be told from the bound.
    fn bounds(&self, cell: Cell) -> Bounds {
        let (traits, (low, high)) = (self.traits(cell), self.span(cell));
        let is_exact = !traits.is_opaque && high < 1 << 53 && low > -(1 << 53);
        (
            if is_exact && !traits.rises { low } else { i64::MIN },
            if is_exact && !traits.falls { high } else { i64::MAX },
        )
    }

    pub fn focus(&self, story: &Linked, cells: impl IntoIterator<Item = Cell>) -> Focus {
        let mut focus = Focus::default();
        for cell in cells {
            match cell {
                Cell::Variable(variable) => focus.add_variable(story, variable, self.bounds(cell)),
                Cell::Seen(pos) => focus.add_seen(story.at(pos)),
                Cell::Spent(pos) => focus.add_marks(story.at(pos)),
                Cell::Ranks(pick) => {
                    story.at(pick).children().for_each(|child| focus.add_marks(child))
                }
                Cell::Visits(section) => focus.add_visits(story.at(section), self.bounds(cell).1),
                Cell::Query(_) => {}
            }
        }
        focus
    }
}

/// Every section that a value can hold.
pub(super) fn plain_sections<'a>(story: &'a Linked) -> impl Iterator<Item = Pos> + 'a {
    let instances = (0..).zip(story.links.instances.iter()).filter(|it| it.1.plays_sections());
    let sections = instances.flat_map(|(instance, own)| {
        let code = story.code(own.module);
        let symbols = code.symbols_of(SymbolKind::Section);
        symbols.map(move |symbol| Pos { instance, node: code.symbols.at(symbol).value })
    });
    sections.filter(|&pos| story.at(pos).parameters().next().is_none())
}

/// Where a statement leads; a place that is none, if that is worked out in play.
pub(super) fn target_of(statement: At) -> Option<At> {
    let leads = matches!(statement.kind(), NodeKind::Jump | NodeKind::Call | NodeKind::Offer);
    (leads || statement.redirect().is_some()).then(|| statement.target())
}

fn read_controls(reader: &mut Reader, statement: At) {
    let (kind, detail) = (statement.kind(), statement.detail());
    reader.conditions(statement, once_of(statement));
    match kind {
        NodeKind::Choice | NodeKind::Menu => {
            [detail.operand, detail.say]
                .into_iter()
                .for_each(|op| reader.expression(statement, op, &Use::Truth));
        }
        NodeKind::Pick
            if !matches!(
                PickMode::from_byte(statement.node.a as u8),
                PickMode::First | PickMode::Random
            ) =>
        {
            reader.note(Cell::Ranks(statement.pos), &Use::Truth);
        }
        _ => {}
    }
    let Some(target) = target_of(statement) else { return };
    let way = statement.redirect().unwrap_or(statement);
    reader.list(way, way.detail().operand, &Use::Opaque);
    if way.node.has(Node::COMPUTED) {
        reader.expression(way, way.node.a, &Use::Opaque);
    } else if kind == NodeKind::Offer
        || statement.parent().is_some_and(|parent| parent.kind() == NodeKind::Pick)
    {
        reader.availability(target);
    }
}

fn read_shown(reader: &mut Reader, statement: At) {
    match statement.kind() {
        NodeKind::Line | NodeKind::Choice => reader.text(statement.wording(), &Use::Shown),
        NodeKind::Do => {
            reader.list(statement, statement.code.ops.at(statement.node.a).b, &Use::Shown)
        }
        _ => {}
    }
    if statement.kind() == NodeKind::Line {
        reader.expression(statement, statement.detail().operand, &Use::Shown);
    }
}
