//! Tells from the start of a row what may come next. The parser cannot, as the row is half typed.

use chinwag::view::VARIETY_MODES;
use chinwag_syntax::{OVERRIDE_KEYWORDS, ROW_KEYWORDS};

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
    /// A statement, or a section that is in a pool.
    Guarded,
    /// A target, or the `from` that leads to a pool.
    Offered,
    Pool,
    Module,
    /// With what has been typed between the brackets.
    Param {
        module: &'a str,
        bound: &'a str,
    },
    Type,
    /// After `list of`.
    ItemType,
    Enum,
    /// The word that opens one.
    Attribute,
    /// What follows a value and a comma in braces.
    Form,
    Value,
    /// After a brace in words: a value, or the word that opens a variety or an `if`.
    InBraces,
    /// In the round brackets after a speaker.
    Direction,
    /// After the `=` of a `set` or `temp`.
    Assigned,
    Settable,
    Command,
}

/// A bracket that has not been closed.
#[derive(Clone, Copy, PartialEq)]
enum Within {
    Prose,
    Code,
    /// Between the wordings of a form or variety, and whether that is an `if`.
    Form(bool),
    Attribute,
    /// `[#key: …`
    Datum,
}

const DECLARING: [&str; 9] =
    ["query", "command", "extern", "global", "var", "let", "param", "phrase", "temp"];

/// What is wanted at the end of `row`, and how much of it has been typed.
pub(super) fn wanted(row: &str, is_override: bool) -> Option<(Wanted<'_>, &str)> {
    let path = |marks: &str| {
        &row[row.trim_end_matches(|it| is_name_char(it) || marks.contains(it)).len()..]
    };
    let (name, target) = (path("."), path("./@-"));
    let (keyword, is_code) = (keyword_of(row), starts_with_code(row, is_override));
    if is_override && !is_code {
        return (keyword == row).then_some((Wanted::Words(OVERRIDE_KEYWORDS), row));
    }
    if let Some(typed) = open_direction(row).filter(|_| !is_code) {
        return Some((Wanted::Direction, typed));
    } else if !is_code && !row.contains([':', '*', '|', '{']) && !row.starts_with('+') {
        return Some((Wanted::Row, row));
    }

    let (within, inner) = innermost(row, is_code)?;
    let lead = |typed: &str| inner.strip_suffix(typed).unwrap_or_default().trim();
    let is_whole_row = inner.len() == row.len();
    let last_word = lead(name).rsplit(|it| !is_name_char(it)).next().unwrap_or_default();
    let asks_about = ["seen(", "visits(", "available("].iter().any(|it| lead(target).ends_with(it));
    let is_typed =
        DECLARING.contains(&keyword) || is_override && !row.contains("->") || row.starts_with("==");
    let wanted = match within {
        Within::Prose if row.starts_with('*') && lead(target).ends_with("->") => {
            return Some((Wanted::Target, target));
        }
        Within::Prose => return None,
        _ if asks_about => return Some((Wanted::Target, target)),
        _ if lead(name).strip_suffix("all(").is_some_and(|it| !it.ends_with(is_name_char)) => {
            Wanted::Enum
        }
        Within::Datum | Within::Form(false) => return None,
        Within::Form(true) => match lead(name) {
            "" => Wanted::Words(&["else"]),
            "else" => Wanted::Words(&["if"]),
            _ => Wanted::Value,
        },
        Within::Attribute => match lead(name) {
            "" => Wanted::Attribute,
            lead if keyword_of(lead) == "for" => match lead.split_whitespace().count() {
                1 => return None,
                2 => Wanted::Words(&["in"]),
                _ => Wanted::Value,
            },
            "in" => Wanted::Pool,
            "once" => Wanted::Words(&["shown", "per"]),
            "once shown" => Wanted::Words(&["per"]),
            "once per" | "once shown per" => Wanted::Words(&["talk", "npc", "player", "game"]),
            "say" => Wanted::Words(&["if"]),
            "runs" => Wanted::Words(&["on"]),
            "runs on" => Wanted::Words(&["tight"]),
            lead if ["if", "needs", "say if"].iter().any(|it| lead.starts_with(it)) => {
                Wanted::Value
            }
            _ => return None,
        },
        Within::Code if !is_whole_row => match lead(name) {
            "" if is_in_words(&row[..row.len() - inner.len() - 1], is_code) => Wanted::InBraces,
            lead if VARIETY_MODES.iter().any(|it| it.0 == lead) => return None,
            lead if lead.replace(' ', "").ends_with(",list,") && !is_in_call(lead) => {
                Wanted::Words(&["and", "or"])
            }
            lead if lead.replace(' ', "").ends_with(",number") && !is_in_call(lead) => return None,
            lead if lead.split(',').skip(1).any(|it| FORMS.contains(&it.trim())) => return None,
            lead if lead.ends_with(',') && !is_in_call(lead) => Wanted::Form,
            _ => Wanted::Value,
        },
        Within::Code => match (keyword, lead(target)) {
            (_, "->" | "call") => return Some((Wanted::Target, target)),
            (_, "offer") => return Some((Wanted::Offered, target)),
            ("pick" | "offer", _) if last_word == "from" => Wanted::Pool,
            (_, "guard") if is_override => return Some((Wanted::Guarded, target)),
            ("set" | "temp", lead) if lead.strip_suffix("call").is_some_and(ends_with_equals) => {
                return Some((Wanted::Target, target));
            }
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
        ("do" | "set" | "temp", "do") => Wanted::Command,
        ("set" | "temp", _) if ends_with_equals(lead) && lead.matches('=').count() == 1 => {
            Wanted::Assigned
        }
        ("global", _) if lead == keyword => Wanted::Words(&["let", "phrase"]),
        (_, "of") if is_typed && word_before(lead, "of") == "set" => Wanted::Enum,
        (_, "of") if is_typed && word_before(lead, "of") == "list" => Wanted::ItemType,
        ("pick", "pick") => Wanted::Words(PICK_MODES),
        ("pick", mode) if PICK_MODES.contains(&mode) => Wanted::Words(&["from"]),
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
        ("if" | "else" | "set" | "return", _) => Wanted::Value,
        _ => return is_in_call(lead).then_some(Wanted::Value),
    })
}

fn is_in_words(row: &str, is_code: bool) -> bool {
    innermost(row, is_code).is_some_and(|(within, words)| {
        // `-> {page}`
        within == Within::Prose && !words.trim_end().ends_with("->")
    })
}

/// What has been typed in the brackets of `Name (…`.
fn open_direction(row: &str) -> Option<&str> {
    let (speaker, typed) = row.split_once('(')?;
    let is_speaker = !speaker.starts_with(['*', '|', '+'])
        && !speaker.contains(':')
        && speaker.matches('"').count() % 2 == 0
        && speaker.contains('{') == speaker.contains('}');
    (is_speaker && brackets_len(&row[speaker.len()..]).is_none()).then(|| typed.trim_start())
}

/// The length of the leading round brackets, if they close. They hold words, so quotes mean nothing.
fn brackets_len(text: &str) -> Option<usize> {
    let mut depth = 0;
    let close = text.find(|letter| {
        depth += i32::from(letter == '(') - i32::from(letter == ')');
        depth == 0
    });
    close.map(|at| at + 1)
}

fn ends_with_equals(code: &str) -> bool {
    code.trim_end().strip_suffix('=').is_some_and(|it| !it.ends_with(['+', '-']))
}

fn word_before<'a>(code: &'a str, last: &str) -> &'a str {
    let before = code.strip_suffix(last).unwrap_or_default().trim_end();
    before.rsplit(|it| !is_name_char(it)).next().unwrap_or_default()
}

/// The first word, but for a `global` before `let` or `phrase`.
fn keyword_of(row: &str) -> &str {
    let mut words = row.split(|it| !is_name_char(it));
    match (words.next().unwrap_or_default(), words.find(|it| !it.is_empty())) {
        ("global", Some(second @ ("let" | "phrase"))) if !row.ends_with(second) => second,
        (first, _) => first,
    }
}

fn starts_with_code(row: &str, is_override: bool) -> bool {
    let keywords = if is_override { OVERRIDE_KEYWORDS } else { ROW_KEYWORDS };
    let keyword = keyword_of(row);
    // `temp:` is a speaker.
    let is_temp = keyword == "temp" && row[keyword.len()..].trim_start().starts_with(is_name_char);
    keywords.contains(&keyword) && keyword.len() < row.len()
        || is_temp && !is_override
        || ["->", "==", "[", "//"].iter().any(|mark| row.starts_with(mark))
}

/// The name in a row's `[for name in …]`.
pub(super) fn item_in(row: &str) -> Option<&str> {
    let mut words = row.rsplit_once("[for ")?.1.split_whitespace();
    words.next().filter(|_| words.next() == Some("in"))
}

/// The name before the innermost bracket that is open at the end of `row`, whether that stands
/// where a section does, and the commas since.
pub(super) fn open_call(row: &str) -> Option<(&str, bool, usize)> {
    let (within, code) =
        innermost(row, starts_with_code(row, false) || starts_with_code(row, true))?;
    let (mut open, mut at) = (Vec::new(), 0);
    while let Some(letter) = code[at..].chars().next() {
        match letter {
            '"' if within != Within::Prose => at += string_len(&code[at..])? - 1,
            '(' => open.push((at, 0)),
            ')' => _ = open.pop(),
            ',' => open.last_mut().into_iter().for_each(|it| it.1 += 1),
            _ => {}
        }
        at += letter.len_utf8();
    }
    let (bracket, commas) = open.pop()?;
    let before = &code[..bracket];
    let path = before.trim_end_matches(|it| is_name_char(it) || "./-".contains(it));
    let lead = path.trim_end();
    let is_section = lead.ends_with("->") || ["call", "offer"].contains(&word_before(lead, ""));
    let value = before.trim_end_matches(|it| is_name_char(it) || it == '.');
    let name = &before[if is_section { path.len() } else { value.len() }..];
    let is_code = within != Within::Prose || row.starts_with('*') && code.contains("->");
    is_code.then_some((name, is_section, commas))
}

fn is_in_call(code: &str) -> bool {
    code.matches('(').count() > code.matches(')').count()
}

/// What the end of a row is in, and all of that so far. `None` in a string or a comment.
fn innermost(row: &str, is_code: bool) -> Option<(Within, &str)> {
    let is_all_code = is_code && !["phrase", "reword"].contains(&keyword_of(row));
    let starts_as_code = is_all_code || !row.starts_with(['*', '|', '+']);
    let mut open = vec![(if starts_as_code { Within::Code } else { Within::Prose }, 0)];
    let mut at = 0;
    while let Some(letter) = row[at..].chars().next() {
        let (&(within, start), mut next) = (open.last()?, at + letter.len_utf8());
        match (within, letter) {
            (Within::Prose, '\\') => next += row[next..].chars().next().map_or(0, char::len_utf8),
            (Within::Code, '(') if open.len() == 1 && !is_code => {
                next = at + brackets_len(&row[at..])?
            }
            (Within::Code | Within::Form(_) | Within::Attribute | Within::Datum, '"') => {
                next = at + string_len(&row[at..])?
            }
            (Within::Code, '/') if row[next..].starts_with('/') => return None,
            (Within::Attribute, '#') if row[start..at].trim().is_empty() => {
                open.pop();
                open.push((Within::Datum, next));
            }
            (Within::Code, ':' | '+')
                if open.len() == 1 && !is_all_code && !is_in_call(&row[..at]) =>
            {
                open[0] = (Within::Prose, next)
            }
            (Within::Code | Within::Form(_), '{') if open.len() > 1 => {
                open.push((Within::Prose, next))
            }
            (Within::Prose, '}') if open.len() > 1 => {
                open.pop();
                let (form, start) = open.pop()?;
                let is_if =
                    form == Within::Form(true) || keyword_of(row[start..].trim_start()) == "if";
                open.push((Within::Form(is_if), next));
            }
            (_, '{') => open.push((Within::Code, next)),
            // Brackets that open the text are part of it, as in `* [Lie] I can swim.`
            (Within::Prose, '[')
                if row[start..at].trim_matches([' ', '*', '|', '+']).is_empty() => {}
            (_, '[') if open.len() == 1 => open.push((Within::Attribute, next)),
            (Within::Attribute | Within::Datum, ']') | (Within::Code | Within::Form(_), '}')
                if open.len() > 1 =>
            {
                open.pop();
            }
            _ => {}
        }
        at = next;
    }
    open.last().map(|&(within, start)| (within, &row[start..]))
}
