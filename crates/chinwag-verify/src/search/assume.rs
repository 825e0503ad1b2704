//! What the game is taken to do: what it answers, and what it changes.

use chinwag::view::{Declared, Linked, Source, SymbolKind, Type};
use chinwag::{Cast, Value};

use super::api::{Opening, Options};
use super::reads::{Cell, number};
use super::survey::{Survey, plain_sections};

/// The values that are tried for an answer or a changed variable.
#[derive(Clone, Debug)]
pub(super) struct Domain {
    pub values: Vec<Value<'static>>,
    /// Whether every other value plays as one of these does.
    pub is_exact: bool,
}

/// `cells` is where the value arrives, then where it is copied to.
pub(super) fn domain(survey: &Survey, declared: Declared, cells: &[Cell]) -> Domain {
    let story = declared.instance.story;
    let usage = || cells.iter().map(|&cell| survey.usage(cell));
    let constants = || usage().flat_map(|usage| &usage.constants);
    let mut is_exact = usage().all(|usage| !usage.is_opaque && !usage.rises && !usage.falls);
    let mut numbers: Vec<f64> = constants().filter_map(number).chain([0.0]).collect();
    if !is_exact {
        numbers.extend([2.0, 5.0, 10.0, 100.0, 1000.0]);
    }
    numbers.sort_by(f64::total_cmp);
    numbers.dedup();
    is_exact &= numbers.iter().all(|number| number.abs() < 1e15);
    let near = |it: &f64| {
        let (floor, ceil) = (it.floor() as i64, it.ceil() as i64);
        [floor, floor.saturating_add(1), ceil.saturating_sub(1)]
    };
    let ints = numbers.iter().flat_map(near).map(Value::Int);
    let between = numbers.windows(2).map(|pair| pair[0] / 2.0 + pair[1] / 2.0);
    let beyond = [numbers[0] - 1.0, numbers[numbers.len() - 1] + 1.0];
    let floats = numbers.iter().copied().chain(between).chain(beyond).map(Value::Float);
    let longest =
        constants().filter_map(|constant| Some(constant.as_text()?.len())).max().unwrap_or(0);
    let others = ["".into(), ("other".to_owned() + &".".repeat(longest.saturating_sub(4))).into()];
    let texts = constants().filter(|constant| constant.as_text().is_some()).cloned().chain(others);
    let bools = [false, true].map(Value::Bool);

    let (mut values, is_exact): (Vec<Value<'static>>, _) = match declared.ty() {
        Type::Bool => (bools.into(), true),
        Type::Enum(name) => (story.variants(name).map(|it| it.to_owned().into()).collect(), true),
        Type::Section => {
            (plain_sections(story).map(|it| story.section_name(it.pos).into()).collect(), true)
        }
        Type::Int => (ints.collect(), is_exact),
        Type::Float => (floats.collect(), is_exact),
        Type::Any => (bools.into_iter().chain(ints).chain(floats).chain(texts).collect(), is_exact),
        Type::Text | Type::Speaker => (texts.collect(), is_exact),
        Type::Set(_) | Type::List(_) => (vec![Value::List(Vec::new())], false), // UNFINISHED
        Type::Tags | Type::Nothing | Type::Unknown => (texts.collect(), false),
    };
    let mut known = rustc_hash::FxHashSet::default();
    values.retain(|value| known.insert(format!("{value:?}")));
    if !cells.iter().any(|&cell| survey.is_relevant(cell)) {
        values.truncate(1);
        return Domain { values, is_exact: true };
    }
    Domain { values, is_exact }
}

/// The queries, commands and externs that the game answers, each with its number.
pub(super) fn answered<'s>(story: &'s Linked) -> impl Iterator<Item = (u32, Declared<'s>)> {
    use SymbolKind::*;
    (0..).zip(story.globals()).filter(|(_, global)| match global.kind() {
        Extern | Query | Command => global.ty() != Type::Nothing,
        Global | Enum | Character | Var | Let | Param | Phrase | Section | Use => false,
    })
}

/// Whether an answer or a changed variable is a section, which may then be any in the story.
pub(super) fn game_names_sections(story: &Linked, options: &Options) -> bool {
    let changed = options.changes.iter().filter_map(|change| {
        let Ok(Source::Variable(variable)) = story.find_value(&change.variable) else {
            return None;
        };
        Some(story.declaration_of(variable.index))
    });
    answered(story).map(|it| it.1).chain(changed).any(|it| it.ty() == Type::Section)
}

/// What the verdicts take for granted, in a writer's words.
pub(super) fn sentences(
    options: &Options,
    (sure, guessed): (&[Opening], &[Opening]),
    has_host: bool,
    has_faults: bool,
) -> Vec<String> {
    const LISTED: usize = 12;
    let describe = |opening: &Opening| match (
        opening.npc == opening.at,
        opening.player == Cast::default().player,
    ) {
        (true, true) => opening.at.clone(),
        (false, true) => format!("{} (with {})", opening.at, opening.npc),
        (_, false) => format!("{} ({} with {})", opening.at, opening.player, opening.npc),
    };
    let list = |openings: &[Opening]| {
        let more =
            (openings.len() > LISTED).then(|| format!("and {} more", openings.len() - LISTED));
        Vec::from_iter(openings.iter().take(LISTED).map(describe).chain(more)).join(", ")
    };
    let awaited: Vec<_> = options.awaited.iter().map(|name| format!("`{name}`")).collect();
    let changed: Vec<_> =
        options.changes.iter().map(|change| format!("`{}`", change.variable)).collect();
    let sentences = [
        Some(format!(
            "Talks start at {}: any number of times, in any order, and one at a time.",
            list(sure)
        )),
        (!guessed.is_empty()).then(|| {
            format!("They may also start at {}; what depends on that is reported.", list(guessed))
        }),
        options.talks.is_empty().then(|| "Each module is talked to as one npc of its own.".into()),
        Some("The player does not walk away in mid-talk.".into()),
        Some(match changed.is_empty() {
            true => "The game changes no variable.".into(),
            false => format!(
                "Between any two events the game may change {}, and no other variable.",
                changed.join(", ")
            ),
        }),
        has_host
            .then(|| "The game may answer each query and command in any way, each time.".into()),
        (!awaited.is_empty())
            .then(|| format!("A talk that waits for {} is let go in time.", awaited.join(", "))),
        has_faults.then(|| "Nobody plays on after a fault or silent loop.".into()),
    ];
    sentences.into_iter().flatten().collect()
}
