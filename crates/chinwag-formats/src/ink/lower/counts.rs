//! Read counts and turns. `seen` and `visits` serve wherever they count as ink does, and elsewhere
//! the story keeps a counter.

use std::collections::BTreeMap;

use super::Lowering;
use super::names::file_of;
use super::plan::{Graph, flow_at};
use super::rows::{Row, Step};
use crate::ink::model::{self, Builtin, PlaceId, Story};
use crate::ink::values::{Ty, Value};
use crate::writer::{Expr, Op, Type};

#[derive(Default)]
pub struct Counts {
    has_turns: bool,
    reads_addresses: bool,
    turns: Option<String>,
    visits: BTreeMap<PlaceId, String>,
    /// The turn of each place's last visit.
    last_turns: BTreeMap<PlaceId, String>,
}

impl Counts {
    pub fn of(story: &Story) -> Self {
        Self {
            has_turns: story.uses(&[Builtin::Turns, Builtin::TurnsSince]),
            reads_addresses: story.uses(&[Builtin::ReadCount, Builtin::TurnsSince]),
            ..Self::default()
        }
    }
}

impl Lowering<'_> {
    fn count_name(&mut self, place: PlaceId, ending: &str) -> String {
        self.naming.names.fresh(&format!("{}_{ending}", self.naming.wanted_name(place)))
    }

    /// A function that has two forms has two sections.
    fn has_two_forms(&self, place: PlaceId) -> bool {
        self.plan.functions.is_quoted[self.story.places[place].flow]
    }

    pub fn read_count(&mut self, place: PlaceId) -> Value {
        let uses = &self.plan.graph.uses[place];
        let expr = if flow_at(self.story, place).is_some()
            && !uses.has_side_door
            && !uses.is_restarted
            && !self.has_two_forms(place)
        {
            Expr::call("visits", [Expr::name(self.target(place), Type::Any)], Type::Int)
        } else {
            if !self.counts.visits.contains_key(&place) {
                let name = self.count_name(place, "visits");
                self.counts.visits.insert(place, name);
            }
            Expr::name(&self.counts.visits[&place], Type::Int)
        };
        Value { expr, ty: Ty::Int }
    }

    pub fn was_seen(&mut self, place: PlaceId) -> Expr {
        if self.plan.graph.uses[place].has_side_door || self.has_two_forms(place) {
            self.read_count(place).expr.binary(Op::Greater, Expr::Int(0))
        } else {
            *self.naming.watched.entry(place).or_default() |=
                self.story.flows[self.flow].kind == model::FlowKind::Function;
            Expr::call("seen", [Expr::name(self.target(place), Type::Any)], Type::Bool)
        }
    }

    pub fn turns(&mut self) -> Expr {
        Expr::name(
            &*self.counts.turns.get_or_insert_with(|| self.naming.names.fresh("turns")),
            Type::Int,
        )
    }

    fn turns_since(&mut self, place: PlaceId) -> Expr {
        if !self.counts.last_turns.contains_key(&place) {
            let name = self.count_name(place, "turn");
            self.counts.last_turns.insert(place, name);
        }
        let last = Expr::name(&self.counts.last_turns[&place], Type::Int);
        Expr::choose(
            last.clone().binary(Op::Less, Expr::Int(0)),
            Expr::Int(-1),
            self.turns().binary(Op::Subtract, last),
        )
    }

    /// `READ_COUNT` or `TURNS_SINCE`.
    pub fn count_at(&mut self, builtin: Builtin, argument: &model::Expr) -> Expr {
        const LONGEST_CHAIN: usize = 40;
        let of = |this: &mut Self, place| match builtin {
            Builtin::TurnsSince => this.turns_since(place),
            _ => this.read_count(place).expr,
        };
        let places = match argument {
            model::Expr::Address(place) | model::Expr::Count(place) => return of(self, *place),
            model::Expr::Variable(variable) => self.values.targets(*variable),
            _ => Vec::from_iter(
                (0..self.story.places.len()).filter(|&it| self.plan.graph.uses[it].is_address),
            ),
        };
        let given = self.values.translate(argument, self.at, self);
        let given = self.values.convert(given, Ty::Section, self.at);
        // A sum of chains, of which one counts, as expressions can nest only so deep.
        let chain = |places: &[PlaceId]| {
            places.iter().rev().fold(Expr::Int(0), |rest, &place| {
                Expr::choose(
                    given.clone().binary(Op::Equal, self.address(place)),
                    of(self, place),
                    rest,
                )
            })
        };
        places
            .chunks(LONGEST_CHAIN)
            .map(chain)
            .reduce(|all, next| all.binary(Op::Add, next))
            .unwrap_or(Expr::Int(0))
    }

    /// Counts the knot and stitch that a jump from here enters.
    pub fn visit_on_way(&mut self, by: model::Target, place: PlaceId, condition: Option<Expr>) {
        for entered in Graph::entered(self.story, self.flow, by, place) {
            if self.counts.reads_addresses || self.plan.graph.uses[entered].is_counted {
                self.push(Step::Visit(entered, condition.clone()));
            }
        }
    }

    pub fn count_turn(&mut self) {
        if self.counts.has_turns {
            let turns = self.turns();
            self.code(format!("set {turns} += 1"));
        }
    }

    /// Writes the counters that were read, now that all of them are known.
    pub fn declare_counts(&mut self) {
        let Counts { turns, visits, last_turns, .. } = &self.counts;
        let counters =
            visits.iter().map(|it| (it, 0, "How often `{}` was reached, as ink counts."));
        let counters = counters.chain(
            last_turns.iter().map(|it| (it, -1, "The turn on which `{}` was last reached.")),
        );
        if let Some(turns) = turns {
            self.headers[0].blank();
            self.headers[0].comment("How many choices have been picked.");
            self.headers[0].row(format_args!("global {turns} = 0"));
        }
        for ((&place, name), first, comment) in counters {
            let out = &mut self.headers[file_of(self.story, self.story.places[place].flow)];
            out.at(self.story.places[place].at.line).blank();
            out.comment(&comment.replace("{}", self.naming.wanted_name(place)));
            out.row(format_args!("global {name} = {first}"));
        }
        self.sections.iter_mut().for_each(|it| self.counts.write(&mut it.rows));
    }
}

impl Counts {
    fn write(&self, rows: &mut Vec<Row>) {
        for mut row in std::mem::take(rows) {
            let Step::Visit(place, condition) = &row.step else {
                row.step.blocks().into_iter().for_each(|it| self.write(it));
                rows.push(row);
                continue;
            };
            let visit = self.visits.get(place).map(|name| format!("set {name} += 1"));
            let turn = self
                .last_turns
                .get(place)
                .zip(self.turns.as_ref())
                .map(|(name, turns)| format!("set {name} = {turns}"));
            for code in visit.into_iter().chain(turn) {
                let set = Row { at: row.at, step: Step::Code(code) };
                rows.push(match condition {
                    Some(_) => {
                        Row { at: row.at, step: Step::If(vec![(condition.clone(), vec![set])]) }
                    }
                    None => set,
                });
            }
        }
    }
}
