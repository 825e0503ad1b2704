//! How plays and searches are put into words.

use chinwag::view::Type;
use chinwag::{Call, Choice, Data, Menu, Value};
use chinwag_project::Statement;
use chinwag_verify::{Cause, FindingKind, Lead, LineVerdict, Rival, Verdict};

use crate::typed::as_typed;

/// Stands before a piece of a line whose beginning is not on show with it.
pub const ELLIPSIS: &str = "…";

/// `[#key: value]` attributes as a script has them, if there are any. A voice key is only noise.
pub fn data(data: Data) -> Option<String> {
    let spell = |(key, value)| match value {
        Value::Bool(true) => format!("[#{key}]"),
        Value::List(_) => format!("[#{key}: {}]", as_typed(&value)),
        value => format!("[#{key}: {value}]"),
    };
    let shown = data.iter().filter(|(key, _)| *key != "voice");
    Some(shown.map(spell).collect::<Vec<_>>().join(" ")).filter(|tags| !tags.is_empty())
}

/// What a player's clock would do with a menu, if it would run. A playtest has none.
pub fn timeout(menu: Menu) -> Option<String> {
    let seconds = menu.data().get("timeout").filter(|it| it.as_float() > Some(0.0))?;
    let is_default = |it: Choice| it.enabled() && it.data().get("default") == Some(true.into());
    let number = menu.choices().position(is_default)? + 1;
    let unit = if seconds.as_float() == Some(1.0) { "second" } else { "seconds" };
    Some(format!("in a game, choice {number} is taken after {seconds} {unit}"))
}

/// A call as a plain question: `has_item("key")` is "Has item key?"
pub fn question(call: Call) -> String {
    let args = Vec::from_iter(call.args().map(|arg| arg.to_string())).join(", ");
    let words = format!("{} {args}", call.name().replace(['_', '.'], " "));
    let mut letters = words.trim().chars();
    let first = letters.next().into_iter().flat_map(char::to_uppercase);
    first.chain(letters).chain(['?']).collect()
}

/// The kind of answer that a call wants.
pub fn wanted(call: Call) -> String {
    let ty = Type::named(call.returns().unwrap_or_default());
    let variants = Vec::from_iter(call.variants()).join(", ");
    let (one_of, any_of) = (format!("one of {variants}"), format!("any of {variants}"));
    let (one, many) = match ty.item().unwrap_or(ty) {
        Type::Bool => ("yes or no", "yeses and noes"),
        Type::Int => ("a whole number", "whole numbers"),
        Type::Float => ("a number", "numbers"),
        Type::Text | Type::Tags => ("some text", "texts"),
        Type::Speaker => ("a speaker's name", "speakers' names"),
        Type::Section => ("a section's name", "sections' names"),
        Type::Enum(_) => (&*one_of, &*any_of),
        Type::Any | Type::Set(_) | Type::List(_) | Type::Nothing | Type::Unknown => {
            ("any value", "any values")
        }
    };
    match ty.item() {
        Some(_) => format!("{many}, with commas between; list() for none"),
        None => one.into(),
    }
}

pub fn word(verdict: &Verdict) -> &'static str {
    match verdict {
        Verdict::Reached(_) => "reached",
        Verdict::Assumed { .. } => "assumed",
        Verdict::Unreachable => "unreachable",
        Verdict::Unknown => "unknown",
    }
}

/// The runs of neighbouring lines that have this verdict, each for one cause.
pub fn runs<'l>(
    lines: &'l [LineVerdict],
    verdict: &str,
) -> impl Iterator<Item = &'l [LineVerdict]> {
    let key = |line: &'l LineVerdict| (&line.location.module, word(&line.verdict), &line.cause);
    let mut start = 0;
    let ends = (1..=lines.len())
        .filter(move |&end| lines.get(end).is_none_or(|next| key(next) != key(&lines[end - 1])));
    ends.map(move |end| &lines[std::mem::replace(&mut start, end)..end])
        .filter(move |run| word(&run[0].verdict) == verdict)
}

/// For a run of unreachable lines.
pub fn never_seen(run: &[LineVerdict]) -> String {
    let (first, last) = (&run[0], &run[run.len() - 1]);
    let noun = if first.is_choice { "choice" } else { "line" };
    let more = match run.len() - 1 {
        0 => String::new(),
        1 => format!(", nor can the next, on line {}", last.location.line),
        more => format!(", nor can the next {more}, down to line {}", last.location.line),
    };
    let cause = first.cause.as_ref().map(|cause| format!(": {}", never_taken(cause)));
    format!("this {noun} can never be seen{more}{}", cause.unwrap_or_default())
}

fn never_taken(cause: &Cause) -> String {
    let Cause::Outranked(rivals) = cause else {
        return "`pick random` never takes what has a weight of 0".into();
    };
    let name = |rival: &Rival| match &rival.section {
        Some(section) => format!("`{section}`"),
        None => format!("the row at {}", rival.location),
    };
    let (first, others) = (&rivals[0], &rivals[1..]);
    let names = match others {
        [] => name(first),
        [second] => format!("{} or {}", name(first), name(second)),
        _ => format!("{} or one of {} others", name(first), others.len()),
    };
    let is_alike = others.iter().all(|other| other.lead == first.lead);
    let lead = if is_alike { lead(first.lead) } else { "ranks higher" };
    format!("whenever it could be picked, so could {names}, which {lead}")
}

/// What a rival has in its favour.
pub fn lead(lead: Lead) -> &'static str {
    match lead {
        Lead::Place => "comes first",
        Lead::Priority => "has a higher priority",
        Lead::Terms => "is more specific",
    }
}

/// For a run of lines that were reached only from a guessed start.
pub fn only_assumed(run: &[LineVerdict]) -> String {
    let (first, last) = (&run[0], &run[run.len() - 1]);
    let subject = match run.len() {
        1 => format!("this {} was", if first.is_choice { "choice" } else { "line" }),
        count => format!("these {count} lines, down to line {}, were", last.location.line),
    };
    format!("{subject} seen only {}", assuming(&first.verdict))
}

fn assuming(verdict: &Verdict) -> String {
    let Verdict::Assumed { start, .. } = verdict else { return String::new() };
    format!("by assuming that the game starts a talk at `{start}`")
}

pub const CLASH: &str =
    "play contradicted a proof, so the proof was set aside. The verdicts do not rest on it";

/// The answer to a stated question, and whether it is the one that was hoped for.
pub fn answer(statement: &Statement, verdict: &Verdict) -> (String, bool) {
    let (key, text) = (statement.key, statement.text.trim());
    let (yes, no) = match key {
        "always" => ("can be false", "always holds"),
        "reach-if" => ("can be true", "is never true"),
        "reach-outcome" | "never-outcome" => {
            ("can be a talk's outcome", "is never a talk's outcome")
        }
        _ => ("can be reached", "can never be reached"),
    };
    let message = match verdict {
        Verdict::Reached(_) => format!("`{text}` {yes}"),
        Verdict::Assumed { .. } => format!("`{text}` {yes}, but only {}", assuming(verdict)),
        Verdict::Unreachable => format!("`{text}` {no}"),
        Verdict::Unknown => format!("it is not known whether `{text}` {yes}"),
    };
    let is_fine = match key {
        "always" | "never-outcome" => matches!(verdict, Verdict::Unreachable),
        _ => verdict.path().is_some(),
    };
    (message, is_fine)
}

pub fn summary(searched: &chinwag_verify::Report) -> String {
    let [reached, assumed, unreachable, unknown] = ["reached", "assumed", "unreachable", "unknown"]
        .map(|verdict| searched.lines.iter().filter(|line| word(&line.verdict) == verdict).count());
    let assumed = if assumed > 0 { format!(" {assumed} assumed,") } else { String::new() };
    let count =
        |is: fn(FindingKind) -> bool| searched.findings.iter().filter(|it| is(it.kind)).count();
    let tally = |found: Option<String>, is_decided: bool| match (found, is_decided) {
        (None, true) => "none".into(),
        (None, false) => "none found, but not ruled out".into(),
        (Some(found), true) => found,
        (Some(found), false) => format!("{found}, and more are not ruled out"),
    };
    let faults = Some(count(FindingKind::is_fault)).filter(|&it| it > 0).map(|it| it.to_string());
    let traps = match (count(|kind| !kind.is_fault()), count(|kind| kind == FindingKind::Wait)) {
        (0, _) => None,
        (all, 0) => Some(all.to_string()),
        (all, waits) if all == waits => Some(format!("{waits} that the game may open")),
        (all, waits) => Some(format!("{all}, of which the game may open {waits}")),
    };
    format!(
        "Lines: {reached} reached,{assumed} {unreachable} unreachable, {unknown} unknown.\n\
         Faults and silent loops: {}.\nTraps: {}.",
        tally(faults, searched.faults_are_decided),
        tally(traps, searched.traps_are_decided),
    )
}
