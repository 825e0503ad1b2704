//! What to do about a verdict that is open, or that rests on an assumption.

use chinwag_syntax::quote;
use chinwag_verify::{Cause, Limits, Report};

/// How many names a piece of advice lists.
const MOST_NAMED: usize = 6;

pub const WAITING: &str = "give the player a way out; or, if the game is sure to relent, list the query, command or variable under `waits-for`";

fn listed(names: impl ExactSizeIterator<Item = String>) -> String {
    let more = (names.len() > MOST_NAMED).then(|| "…".to_owned());
    Vec::from_iter(names.take(MOST_NAMED).chain(more)).join(", ")
}

/// Names only what would let the search decide more.
pub fn further(Limits { time, memory, sampled }: &Limits) -> String {
    let names = listed(sampled.iter().map(|name| format!("`{name}`")));
    let advice = [
        time.then(|| "time ran out: allow more with `--time`".into()),
        memory.then(|| "memory ran out: allow more with `--memory`".into()),
        (!sampled.is_empty()).then(|| {
            format!("only some values of {names} can be tried, however long the search: compare them with constants alone, or list a variable's values in `--game-changes`")
        }),
        sampled.is_empty().then(|| {
            "the story has too many states or rolls to try them all".into()
        }),
    ];
    Vec::from_iter(advice.into_iter().flatten()).join("; ")
}

pub fn state_talks(searched: &Report) -> String {
    let sure = listed(searched.sure_talks.iter().map(|talk| quote(talk)));
    format!(
        "say where the game starts talks: put `talk = [{sure}]` under `[verify]` in chinwag.toml, and add this place only if it is one"
    )
}

pub fn give_a_turn(cause: &Cause) -> &'static str {
    match cause {
        Cause::Outranked(_) => {
            "give the one that wins a `[cooldown]`, a `[once]` or a narrower condition, or rank this one above it"
        }
        Cause::NoWeight => "give it a `[weight]` of 1 or more, or remove it",
    }
}

pub fn open_the_way(never_set: &[String]) -> String {
    let advice = "if the game opens the way, say how with `--game-changes` or `--talk`";
    match listed(never_set.iter().map(|name| format!("`{name}`"))) {
        names if names.is_empty() => advice.into(),
        names => format!("{advice}; no script sets {names}"),
    }
}
