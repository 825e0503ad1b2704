//! What ink and Yarn Spinner write, and how it is said here.

use chinwag::view::VARIETY_MODES;

use super::{Parser, slip};
use crate::{Span, SyntaxError, scan};

/// A longer suggestion would not be read.
const LONGEST_EXAMPLE: usize = 100;

/// What lies between the bars of `a|b}`, and the length up to that brace.
fn alternatives(inside: &str) -> Option<(Vec<&str>, usize)> {
    let (mut all, mut start, mut depth) = (Vec::new(), 0, 0usize);
    for (at, sign) in inside.match_indices(['{', '}', '|']) {
        match sign {
            "{" => depth += 1,
            "}" if depth > 0 => depth -= 1,
            _ if depth > 0 => {}
            _ => {
                all.push(&inside[std::mem::replace(&mut start, at + 1)..at]);
                if sign == "}" {
                    return Some((all, at));
                }
            }
        }
    }
    None
}

/// Our form for what ink would take these alternatives for.
fn our_braces(mut all: Vec<&str>) -> Option<String> {
    let first = scan::trim_start(all[0]);
    let head = first.split_once(':').filter(|(head, _)| !head.contains(['{', ',', '"']));
    let is_mode = |word| VARIETY_MODES.iter().any(|it| it.0 == word);
    let (lead, rest) = match (head.map(|(head, rest)| (scan::trim(head), rest)), scan::word(first))
    {
        (Some(("stopping", rest)), _) => ("sequence", rest),
        (Some((head, rest)), _) => (head, rest),
        // `a || b` is a habit of code, which has advice of its own.
        _ if all.len() == 1 || all.len() == 3 && all[1].is_empty() => return None,
        (None, word) if is_mode(word) && first[word.len()..].starts_with(' ') => {
            Some((word, &first[word.len()..])).filter(|it| !it.1.contains('{'))?
        }
        _ if let Some(rest) = first.strip_prefix('&') => ("cycle", rest),
        _ if let Some(rest) = first.strip_prefix('~') => ("shuffle", rest),
        _ if let Some(rest) = first.strip_prefix('!') => ("once", rest),
        _ => ("sequence", first),
    };
    all[0] = rest;
    let mut branches = Vec::from_iter(all.iter().map(|it| format!("{{{}}}", scan::trim(it))));
    Some(match lead {
        "once" => format!("{{sequence {} {{}}}}", branches.join(" ")),
        mode if is_mode(mode) => format!("{{{mode} {}}}", branches.join(" ")),
        condition => {
            branches.truncate(2);
            format!("{{if {} {}}}", condition.trim_start_matches("if "), branches.join(" else "))
        }
    })
}

/// Help for a row that ink or Yarn Spinner would understand.
pub fn row_advice(row: &str) -> Option<&'static str> {
    let command = row.strip_prefix("<<").map(|it| scan::word(scan::trim_start(it)));
    Some(match (command, scan::word(row)) {
        (Some("set"), _) => "to change a variable, write `set gold = 5`",
        (Some("declare"), _) | (_, "VAR") => "to declare a variable, write `global gold = 5`",
        (Some("if" | "elseif" | "else" | "endif"), _) => {
            "write `if condition`, `else if` and `else`, and indent what belongs to each"
        }
        (Some("jump"), _) => "to jump, write `-> name`",
        (Some("detour"), _) => "to go there and come back, write `call name`",
        (Some("once" | "endonce"), _) => "write `if true [once]`, or `[once]` after a line",
        (Some("stop"), _) => "to end the talk, write `end`",
        (Some(_), _) => "to send the game a command, write `do name(…)`",
        (_, "CONST") => "to name a value, write `global let price = 5`",
        (_, "LIST") => "write `enum Mood: calm, angry`, and for several at once a `set of Mood`",
        (_, "INCLUDE") => "every script in the project's folder is included",
        (_, "EXTERNAL") => "declare it as a `query` or a `command`",
        _ if row.starts_with('~') => {
            "write `set gold = 5`, `temp roll = 3` or `do name(…)`, with no `~`"
        }
        _ if row.starts_with("<>") => "to add to the line before, start the row with `+`",
        _ if row.starts_with("<- ") => "to bring in another section's choices, write `offer name`",
        _ if row.starts_with("=> ")
            && !scan::after_target(&row[2..]).is_some_and(scan::is_tail) =>
        {
            "to say one of several lines, indent them under `pick random` or `pick specific`"
        }
        _ => return None,
    })
}

impl Parser<'_> {
    /// Puts one message in place of those about braces that are ink's. `errors` came before them.
    #[cold]
    pub(super) fn explain_foreign_braces(&mut self, open: Span, errors: usize) {
        let Some((all, len)) = alternatives(&self.text[open.end as usize..self.end]) else {
            return;
        };
        let Some(ours) = our_braces(all) else { return };
        let example =
            match ours.chars().count() <= LONGEST_EXAMPLE && !ours.contains(char::is_control) {
                true => &ours,
                false if ours.starts_with("{if ") => "{if wet {soaked} else {well}}",
                false => "{sequence {Hello} {Hi}}",
            };
        let others = match ours.starts_with("{sequence") {
            true => "; `cycle`, `shuffle` and `random` choose in other ways",
            false => "",
        };
        let span = Span { end: open.end + len as u32 + 1, ..open };
        let message =
            format!("each wording in {} needs its own braces", slip::shown(self.written(span)));
        self.tree.errors.truncate(errors);
        let help = Some(format!("write `{example}`{others}"));
        self.tree.errors.push(SyntaxError { span, message, help });
    }
}
