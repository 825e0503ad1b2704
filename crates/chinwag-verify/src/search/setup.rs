//! Turns the options into the rules of a search.

use std::sync::Arc;
use std::time::{Duration, Instant};

use chinwag::view::{Source, Type, Variable};
use chinwag::{Cast, Error, Talk, World};
use rustc_hash::{FxHashMap, FxHashSet};

use super::cells::Cell;
use super::domain::{Domain, domain};
use super::exhaust::Waypoint;
use super::play::{Rules, Trail};
use super::{Change, Inquiry, Opening, Search, assume};

impl<'a> Search<'a> {
    /// A search that has this much time, with or without the guessed starts.
    pub(super) fn new(
        inquiry: &'a Inquiry,
        with_guesses: bool,
        time: Duration,
    ) -> Result<Self, Error> {
        let Inquiry { story, options, goals, survey, starts, board } = inquiry;
        let (linked, world) = (story.linked(), World::new(story, 0));
        let guessed = starts.guessed.iter().filter(|_| with_guesses);
        let openings = starts.sure.iter().chain(guessed).cloned();
        let start = |opening: Opening| {
            let cast = Cast { npc: &opening.npc, player: &opening.player };
            Talk::start(&world, &opening.at, cast).map(|talk| (opening, talk))
        };
        let mut rules = Rules {
            story: (*story).clone(),
            openings: openings.map(start).collect::<Result<_, Error>>()?,
            sure_openings: starts.sure.len(),
            is_one_talk: options.is_one_talk,
            awaited: options.awaited.iter().cloned().collect(),
            changes: Vec::new(),
            changes_are_exact: true,
            answers: Default::default(),
            members: Default::default(),
            goals: goals.clone(),
            focus: survey.focus(linked, survey.relevant.iter().copied()),
        };
        for (global, declared) in assume::answered(linked) {
            let copies = survey.copies.get(&global).into_iter().flatten();
            let mut cells = vec![Cell::Query(global)];
            cells.extend(copies);
            rules.answers.insert(declared.name().into(), domain(survey, declared, &cells));
        }
        for row in survey.statements.iter().map(|&pos| linked.at(pos)) {
            let Some(pool) = row.pool() else { continue };
            let picks = row.lineage().take_while(|holder| holder.is_pick());
            let tested = row.menu().or(picks.last()).unwrap_or(row);
            *rules.members.entry(tested.pos).or_default() += pool.members().len();
        }
        let mut fixed_answers = FxHashMap::default();
        for (global, declared) in assume::answered(linked) {
            if let Some((name, value)) =
                options.fixed_answers.iter().find(|it| it.0 == declared.name())
            {
                let value = match (declared.ty(), value.as_float()) {
                    (Type::Float, Some(float)) => float.into(),
                    _ => value.clone(),
                };
                fixed_answers.insert(global, value.clone());
                rules.answers.insert(name.clone(), Domain { values: vec![value], is_exact: true });
            }
        }
        let inexact = rules.answers.iter().filter(|(_, domain)| !domain.is_exact);
        let mut sampled: Vec<String> = inexact.map(|(name, _)| name.clone()).collect();
        let (mut changed, mut freely_changed) = (Vec::new(), Vec::new());
        for Change { variable: name, values } in &options.changes {
            let Source::Variable(Variable { index: variable, .. }) = linked.find_value(name)?
            else {
                let cause = format!("`{name}` is not a variable, so the game cannot change it");
                return Err(Error::Refused(cause));
            };
            let mut values = values.clone();
            if values.is_empty() {
                let declared = linked.declaration_of(variable);
                let domain = domain(survey, declared, &[Cell::Variable(variable)]);
                sampled.extend((!domain.is_exact).then(|| name.clone()));
                (values, rules.changes_are_exact) =
                    (domain.values, rules.changes_are_exact && domain.is_exact);
                freely_changed.push(variable);
            }
            for value in values {
                if let Some((_, talk)) = rules.openings.first() {
                    talk.clone().set(&mut world.clone(), name, value.clone())?;
                }
                rules.changes.push((variable, name.clone(), value));
            }
            // The search sets it only for those who are talking.
            rules.changes_are_exact &= !survey.reader.read_of_others.contains(&variable);
            changed.push(variable);
        }
        sampled.sort();
        Ok(Self {
            story: linked,
            beginning: Waypoint { play: rules.new_play(), trail: Trail::default(), steps: 0 },
            rules: Arc::new(rules),
            spans: linked.variables().map(|it| survey.span(Cell::Variable(it.index))).collect(),
            survey,
            board,
            changed,
            freely_changed,
            fixed_answers,
            facts: None,
            doomed: FxHashSet::default(),
            is_free_of_faults: false,
            is_free_of_traps: false,
            // Each thread has an archive, and one other search under way.
            memory: options.memory / (options.threads.max(1) * 3),
            lacks_memory: false.into(),
            sampled,
            is_last: with_guesses || starts.guessed.is_empty(),
            began: Instant::now(),
            time,
            is_finished: false.into(),
            stop: options.stop.clone(),
        })
    }
}
