//! What the game is taken to do: what it answers, and what it changes.

use chinwag::Cast;
use chinwag::view::{Declared, Linked, Source, SymbolKind, Type};

use super::api::{Opening, Options};

/// The queries, commands and externs that the game answers, each with its number.
pub(super) fn answered<'s>(story: &'s Linked) -> impl Iterator<Item = (u32, Declared<'s>)> {
    use SymbolKind::*;
    (0..).zip(story.globals()).filter(|(_, global)| match global.kind() {
        Extern | Query | Command => global.ty() != Type::Nothing,
        Global | Enum | Character | Var | Let | Param | Phrase | Section | Use | Pool => false,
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
    answered(story)
        .map(|it| it.1)
        .chain(changed)
        .any(|it| it.ty().item().unwrap_or(it.ty()) == Type::Section)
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
        Some(match options.is_one_talk {
            true => format!("A play-through is one talk, which starts at {}.", list(sure)),
            false => format!(
                "Talks start at {}: any number of times, in any order, and one at a time.",
                list(sure)
            ),
        }),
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
