//! Tells from the start of a row what may come next. The parser cannot, as the row is half typed.

use chinwag_syntax::{ATTRIBUTE_KEYWORDS, OVERRIDE_KEYWORDS, ROW_KEYWORDS};

use super::{FORMS, PICK_MODES};
use crate::language::highlight::{is_name_char, string_len};

pub(super) enum Wanted<'a> {
    /// A keyword or a speaker.
    Row,
    Words(&'static [&'static str]),
    Target,
    /// What an override acts on, and whether that can be a section and a statement.
    Overridden {
        section: bool,
        statement: bool,
    },
    Module,
    /// With what has been typed between the brackets.
    Param {
        module: &'a str,
        bound: &'a str,
    },
    Type,
    Value,
    Settable,
    Command,
}

/// A bracket that has not been closed.
#[derive(Clone, Copy, PartialEq)]
enum Within {
    Prose,
    Code,
    Attribute,
}

/// What is wanted at the end of `row`, and how much of it has been typed.
pub(super) fn wanted(row: &str, is_override: bool) -> Option<(Wanted<'_>, &str)> {
    let path = |marks: &str| {
        &row[row.trim_end_matches(|it| is_name_char(it) || marks.contains(it)).len()..]
    };
    let (name, target) = (path("."), path("./@-"));
    let keyword = &row[..row.len() - row.trim_start_matches(is_name_char).len()];
    let keywords = if is_override { OVERRIDE_KEYWORDS } else { ROW_KEYWORDS };
    let is_code = keywords.contains(&keyword) && keyword.len() < row.len()
        || ["->", "==", "[", "//"].iter().any(|mark| row.starts_with(mark));
    if is_override && !is_code {
        return (keyword == row).then_some((Wanted::Words(OVERRIDE_KEYWORDS), row));
    }
    if !is_code && !row.contains([':', '*', '|', '{']) {
        return Some((Wanted::Row, row));
    }

    let (within, inner) = innermost(row, is_code && !["phrase", "reword"].contains(&keyword))?;
    let lead = |typed: &str| inner.strip_suffix(typed).unwrap_or_default().trim();
    let is_whole_row = inner.len() == row.len();
    let last_word = lead(name).rsplit(|it| !is_name_char(it)).next().unwrap_or_default();
    let asks_about = ["seen(", "visits(", "available("].iter().any(|it| lead(target).ends_with(it));
    let is_typed = ["query", "command", "extern", "global", "var", "let", "param"]
        .contains(&keyword)
        || row.starts_with("==");
    let wanted = match within {
        Within::Prose if row.starts_with('*') && lead(target).ends_with("->") => {
            return Some((Wanted::Target, target));
        }
        Within::Prose => return None,
        _ if asks_about => return Some((Wanted::Target, target)),
        Within::Attribute => match lead(name) {
            "" => Wanted::Words(ATTRIBUTE_KEYWORDS),
            "once" => Wanted::Words(&["shown", "per"]),
            "once shown" => Wanted::Words(&["per"]),
            "once per" | "once shown per" => Wanted::Words(&["talk", "npc", "player", "game"]),
            "say" => Wanted::Words(&["if"]),
            lead if ["if", "needs", "say if"].iter().any(|it| lead.starts_with(it)) => {
                Wanted::Value
            }
            _ => return None,
        },
        Within::Code if !is_whole_row => match lead(name) {
            lead if lead.split(',').skip(1).any(|it| FORMS.contains(&it.trim())) => return None,
            lead if lead.ends_with(',') && !is_in_call(lead) => Wanted::Words(FORMS),
            _ => Wanted::Value,
        },
        Within::Code => match (keyword, lead(target)) {
            (_, "->" | "call" | "offer") => return Some((Wanted::Target, target)),
            (_, "use" | "patch") => return Some((Wanted::Module, target)),
            ("redirect", lead) if lead.ends_with("->") => return Some((Wanted::Target, target)),
            (_, lead) if is_override && lead == keyword => {
                let section = ["replace", "before", "extend"].contains(&keyword);
                let statement = keyword != "extend";
                return Some((Wanted::Overridden { section, statement }, target));
            }
            _ => in_code(keyword, lead(name), last_word, is_typed)?,
        },
    };
    Some((wanted, name))
}

fn in_code<'a>(keyword: &str, lead: &'a str, last: &str, is_typed: bool) -> Option<Wanted<'a>> {
    Some(match (keyword, last) {
        ("set", _) if lead == keyword => Wanted::Settable,
        ("do" | "set", "do") => Wanted::Command,
        ("pick", "pick") => Wanted::Words(PICK_MODES),
        ("on", "on") => Wanted::Words(&["end"]),
        ("else", _) if lead == keyword => Wanted::Words(&["if"]),
        ("global" | "var", "per") => Wanted::Words(&["talk", "npc", "player"]),
        ("use", _) if is_in_call(lead) && lead.ends_with(['(', ',']) => {
            let (module, bound) = lead[keyword.len()..].split_once('(')?;
            Wanted::Param { module: module.trim().trim_matches('"'), bound }
        }
        _ if is_typed && (lead.ends_with(':') || lead.ends_with("->")) => Wanted::Type,
        _ if is_typed => {
            return (!keyword.is_empty() && lead.contains('=')).then_some(Wanted::Value);
        }
        ("if" | "else" | "set", _) => Wanted::Value,
        _ => return is_in_call(lead).then_some(Wanted::Value),
    })
}

fn is_in_call(code: &str) -> bool {
    code.matches('(').count() > code.matches(')').count()
}

/// What the end of a row is in, and all of that so far. `None` in a string or a comment.
fn innermost(row: &str, is_all_code: bool) -> Option<(Within, &str)> {
    let starts_as_code = is_all_code || !row.starts_with(['*', '|']);
    let mut open = vec![(if starts_as_code { Within::Code } else { Within::Prose }, 0)];
    let mut at = 0;
    while let Some(letter) = row[at..].chars().next() {
        let (&(within, start), mut next) = (open.last()?, at + letter.len_utf8());
        match (within, letter) {
            (Within::Prose, '\\') => next += row[next..].chars().next().map_or(0, char::len_utf8),
            (Within::Code | Within::Attribute, '"') => next = at + string_len(&row[at..])?,
            (Within::Code, '/') if row[next..].starts_with('/') => return None,
            (Within::Code, ':') if open.len() == 1 && !is_all_code => {
                open[0] = (Within::Prose, next)
            }
            (Within::Code, '{') if open.len() > 1 => open.push((Within::Prose, next)),
            (_, '{') => open.push((Within::Code, next)),
            // Brackets that open the text are part of it, as in `* [Lie] I can swim.`
            (Within::Prose, '[') if row[start..at].trim_matches([' ', '*', '|']).is_empty() => {}
            (_, '[') if open.len() == 1 => open.push((Within::Attribute, next)),
            (Within::Attribute, ']') | (Within::Code | Within::Prose, '}') if open.len() > 1 => {
                open.pop();
            }
            _ => {}
        }
        at = next;
    }
    open.last().map(|&(within, start)| (within, &row[start..]))
}
