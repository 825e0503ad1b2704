//! How plays and searches are put into words.

use chinwag::{Data, Value};
use chinwag_project::Statement;
use chinwag_verify::{FindingKind, LineVerdict, Verdict};

/// `[#key: value]` attributes as a script has them, if there are any. A voice key is only noise.
pub fn data(data: Data) -> Option<String> {
    let spell = |(key, value)| match value {
        Value::Bool(true) => format!("[#{key}]"),
        value => format!("[#{key}: {value}]"),
    };
    let shown = data.iter().filter(|(key, _)| *key != "voice");
    Some(shown.map(spell).collect::<Vec<_>>().join(" ")).filter(|tags| !tags.is_empty())
}

pub fn word(verdict: &Verdict) -> &'static str {
    match verdict {
        Verdict::Reached(_) => "reached",
        Verdict::Unreachable => "unreachable",
        Verdict::Unknown => "unknown",
    }
}

/// The runs of neighbouring lines that have this verdict.
pub fn runs<'l>(
    lines: &'l [LineVerdict],
    verdict: &str,
) -> impl Iterator<Item = &'l [LineVerdict]> {
    let key = |line: &'l LineVerdict| (&line.location.module, word(&line.verdict));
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
    format!("this {noun} can never be seen{more}")
}

/// The answer to a stated question, and whether it is the one that was hoped for.
pub fn answer(statement: &Statement, verdict: &Verdict) -> (String, bool) {
    let (key, text) = (statement.key, statement.text.trim());
    let (yes, no) = match key {
        "always" => ("can be false", "always holds"),
        "reach-if" => ("can be true", "is never true"),
        "reach-outcome" => ("can be a talk's outcome", "is never a talk's outcome"),
        _ => ("can be reached", "can never be reached"),
    };
    let message = match verdict {
        Verdict::Reached(_) => format!("`{text}` {yes}"),
        Verdict::Unreachable => format!("`{text}` {no}"),
        Verdict::Unknown => format!("it is not known whether `{text}` {yes}"),
    };
    (message, word(verdict) == if key == "always" { "unreachable" } else { "reached" })
}

pub fn summary(searched: &chinwag_verify::Report) -> String {
    let [reached, unreachable, unknown] = ["reached", "unreachable", "unknown"]
        .map(|verdict| searched.lines.iter().filter(|line| word(&line.verdict) == verdict).count());
    let tally = |is_trap: bool, is_decided: bool| {
        let findings = searched.findings.iter();
        match (findings.filter(|it| is_trap == (it.kind == FindingKind::Trap)).count(), is_decided)
        {
            (0, true) => "none".into(),
            (0, false) => "none found, but not ruled out".into(),
            (count, true) => count.to_string(),
            (count, false) => format!("{count}, and more are not ruled out"),
        }
    };
    format!(
        "Lines: {reached} reached, {unreachable} unreachable, {unknown} unknown.\n\
         Faults and silent loops: {}.\nTraps: {}.",
        tally(false, searched.faults_are_decided),
        tally(true, searched.traps_are_decided),
    )
}
