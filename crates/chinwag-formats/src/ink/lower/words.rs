//! The text of one row. ink shows a run of blanks as one and drops those at a line's ends, so the
//! blanks around a form are moved to where that comes out the same.

use chinwag_syntax::{escape_case, escape_fragment, guarded, quote};

use super::markup::{Run, runs};
use crate::ink::values::{Ty, Value};
use crate::writer::Expr;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Words(pub Vec<Part>);

#[derive(Clone, Debug, PartialEq)]
pub enum Part {
    Plain(String),
    /// As it stands in braces, and as it is.
    Value {
        shown: Expr,
        value: Value,
    },
    /// Its last branch has no condition.
    If(Vec<(Option<Expr>, Words)>),
    Variety(&'static str, Vec<Words>),
}

const BLANKS: [char; 2] = [' ', '\t'];
const MAX_NAME_LETTERS: usize = 40;

#[derive(Clone, Copy, PartialEq)]
pub enum Side {
    Start,
    End,
}

impl Part {
    fn branches(&mut self) -> Vec<&mut Words> {
        match self {
            Part::If(branches) => branches.iter_mut().map(|it| &mut it.1).collect(),
            Part::Variety(_, branches) => branches.iter_mut().collect(),
            Part::Plain(_) | Part::Value { .. } => Vec::new(),
        }
    }
}

impl Words {
    pub fn of(text: Expr) -> Self {
        Words(vec![Part::Value { shown: text.clone(), value: Value { expr: text, ty: Ty::Text } }])
    }

    pub fn has_variety(&self) -> bool {
        self.0.iter().any(|part| match part {
            Part::Variety(..) => true,
            Part::If(branches) => branches.iter().any(|it| it.1.has_variety()),
            Part::Plain(_) | Part::Value { .. } => false,
        })
    }

    pub fn push(&mut self, part: Part) {
        match (self.0.last_mut(), part) {
            (_, Part::Plain(new)) if new.is_empty() => {}
            (Some(Part::Plain(old)), Part::Plain(new)) => *old += &new,
            (_, part) => self.0.push(part),
        }
    }

    pub fn extend(&mut self, more: Words) {
        more.0.into_iter().for_each(|part| self.push(part));
    }

    fn edge(&mut self, side: Side) -> Option<&mut Part> {
        if side == Side::Start { self.0.first_mut() } else { self.0.last_mut() }
    }

    /// Whether the text always has a blank on that side.
    pub fn has_blank(&self, side: Side) -> bool {
        Self::meets_blank(&self.0, side, false)
    }

    /// The same, given whether there is a blank beyond the parts.
    fn meets_blank(parts: &[Part], side: Side, beyond: bool) -> bool {
        let fold = |beyond, part: &Part| match part {
            Part::Plain(words) if side == Side::Start => words.starts_with(BLANKS),
            Part::Plain(words) => words.ends_with(BLANKS),
            Part::Value { .. } => false,
            Part::If(branches) => {
                branches.iter().all(|it| Self::meets_blank(&it.1.0, side, beyond))
            }
            Part::Variety(_, branches) => {
                branches.iter().all(|it| Self::meets_blank(&it.0, side, beyond))
            }
        };
        match side {
            Side::Start => parts.iter().rev().fold(beyond, fold),
            Side::End => parts.iter().fold(beyond, fold),
        }
    }

    /// Drops the blanks on one side.
    pub fn trim(&mut self, side: Side) {
        let length = self.0.len();
        let Some(edge) = self.edge(side) else { return };
        if let Part::Plain(words) = edge {
            *words = if side == Side::Start {
                words.trim_start_matches(BLANKS)
            } else {
                words.trim_end_matches(BLANKS)
            }
            .into();
            if words.is_empty() {
                self.0.remove(if side == Side::Start { 0 } else { length - 1 });
                self.trim(side);
            }
            return;
        }
        edge.branches().into_iter().for_each(|branch| branch.trim(side));
        let (form, inner) =
            if side == Side::Start { (0, 1) } else { (length - 1, length.wrapping_sub(2)) };
        if self.take_in_blank(form, inner) {
            self.trim(side);
        }
    }

    /// Moves the blank beside a form into each of its branches that has words, if one has none.
    fn take_in_blank(&mut self, form: usize, beside: usize) -> bool {
        let (near, far) =
            if beside > form { (Side::Start, Side::End) } else { (Side::End, Side::Start) };
        let Some(Part::Plain(words)) = self.0.get(beside) else { return false };
        let rest = if near == Side::Start {
            words.trim_start_matches(BLANKS)
        } else {
            words.trim_end_matches(BLANKS)
        };
        let (rest, had_blank) = (rest.to_owned(), rest.len() < words.len());
        let branches = self.0[form].branches();
        if !had_blank || !branches.iter().any(|it| it.0.is_empty()) {
            return false;
        }
        for branch in branches.into_iter().filter(|it| !it.0.is_empty() && !it.has_blank(far)) {
            let (blank, own) = (Words(vec![Part::Plain(" ".into())]), std::mem::take(branch));
            let both = if far == Side::End { [own, blank] } else { [blank, own] };
            both.into_iter().for_each(|it| branch.extend(it));
        }
        self.0.splice(beside..=beside, (!rest.is_empty()).then_some(Part::Plain(rest)));
        true
    }

    /// Leaves one blank where several would meet.
    pub fn tidy(&mut self) {
        let (mut index, mut before) = (0, false);
        while index < self.0.len() {
            let after = matches!(self.0.get(index + 1), Some(Part::Plain(words)) if words.starts_with(BLANKS));
            if let Part::Plain(words) = &mut self.0[index] {
                let mut letters = Vec::from_iter(words.replace('\t', " ").chars());
                letters.dedup_by(|a, b| *a == ' ' && *b == ' ');
                *words = letters.into_iter().collect();
            }
            for branch in self.0[index].branches() {
                branch.tidy();
                [(before, Side::Start), (after, Side::End)]
                    .into_iter()
                    .filter(|it| it.0)
                    .for_each(|it| branch.trim(it.1));
            }
            if before && after {
                self.take_in_blank(index, index + 1);
            }
            before = Self::meets_blank(&self.0[index..=index], Side::End, before);
            index += 1;
        }
    }

    /// Takes a name and its colon from the start, if words follow them here or in a piece.
    pub fn take_speaker(&mut self, is_continued: bool) -> Option<String> {
        let has_more = self.0.len() > 1 || is_continued;
        let Some(Part::Plain(words)) = self.0.first_mut() else { return None };
        let (whole, rest) = words.split_once(": ")?;
        let whole = whole.trim_end();
        // A direction stays with the name, since the player sees it there.
        let name =
            whole.strip_suffix(')').and_then(|it| it.split_once(" (")).map_or(whole, |it| it.0);
        let is_small = |word: &str| word.starts_with(char::is_lowercase);
        let is_name = name.starts_with(char::is_alphabetic)
            && name.chars().count() <= MAX_NAME_LETTERS
            && name.chars().all(|c| chinwag_syntax::is_name_char(c) || " .'’-".contains(c))
            && !["player", "npc"].contains(&name)
            && match Vec::from_iter(name.split(' '))[..] {
                [_] => true,
                // `He said: yes` and `She asked: "Why?"` are prose.
                [first, last] => {
                    !is_small(first)
                        && (!is_small(last)
                            || !first.ends_with('.') && rest.starts_with(char::is_uppercase))
                }
                [first, _, last] | [first, _, _, last] => !is_small(first) && !is_small(last),
                _ => false,
            };
        if !is_name || rest.is_empty() && !has_more {
            return None;
        }
        let name = whole.to_owned();
        *words = format!(" {rest}");
        self.trim(Side::Start);
        Some(name)
    }

    /// The text as a row holds it. A blank at either end is written as a value.
    pub fn spelled(&self, has_markup: bool) -> String {
        // Taken off before the rest is escaped, as a break would leave its backslash behind.
        let mut inner = self.clone();
        let [before, after] = [Side::Start, Side::End].map(|side| match inner.edge(side) {
            Some(Part::Plain(words)) => {
                let kept =
                    if side == Side::Start { words.trim_start() } else { words.trim_end() }.len();
                let range =
                    if side == Side::Start { 0..words.len() - kept } else { kept..words.len() };
                words.drain(range).collect()
            }
            _ => String::new(),
        });
        let written = inner.spell(escape_fragment, has_markup && self.is_balanced());
        let value = |blanks: &str| format!("{{{}}}", quote(blanks));
        if chinwag_syntax::is_blank(&written) {
            return value(&[before, written, after].concat());
        }
        let [before, after] = [before, after].map(|it| if it.is_empty() { it } else { value(&it) });
        guarded([before, written, after].concat())
    }

    fn spell(&self, escape: fn(&str) -> String, has_markup: bool) -> String {
        let case = |words: &Words| format!("{{{}}}", words.spell(escape_case, has_markup));
        let spell = |part: &Part| match part {
            Part::Plain(words) if has_markup => {
                let spell = |it| match it {
                    Run::Words(words) => escape(words),
                    Run::Open(name, None) => format!("<{name}>"),
                    Run::Open(name, Some(value)) => format!("<{name} {}>", quote(value)),
                    Run::Close(name) => format!("</{name}>"),
                    Run::Alone(name, None) => format!("<{name}/>"),
                    Run::Alone(name, Some(value)) => format!("<{name} {}/>", quote(value)),
                };
                runs(words).into_iter().map(spell).collect()
            }
            Part::Plain(words) => escape(words),
            Part::Value { shown, .. } => format!("{{{shown}}}"),
            Part::If(branches) => {
                let written = branches.iter().filter(|it| it.0.is_some() || !it.1.0.is_empty());
                let spell = |(test, words): &(Option<Expr>, Words)| match test {
                    Some(test @ Expr::If(_)) => format!("if ({test}) {}", case(words)),
                    Some(test) => format!("if {test} {}", case(words)),
                    None => case(words),
                };
                format!("{{{}}}", Vec::from_iter(written.map(spell)).join(" else "))
            }
            Part::Variety(mode, branches) => {
                format!("{{{mode} {}}}", Vec::from_iter(branches.iter().map(case)).join(" "))
            }
        };
        self.0.iter().map(spell).collect()
    }

    /// Whether each tag is closed, in the branch that opens it.
    fn is_balanced(&self) -> bool {
        let mut open = Vec::new();
        let is_sound = self.0.iter().all(|part| match part {
            Part::Plain(words) => runs(words).into_iter().all(|run| match run {
                Run::Open(name, _) => {
                    open.push(name);
                    true
                }
                Run::Close(name) => open.pop() == Some(name),
                Run::Words(_) | Run::Alone(..) => true,
            }),
            Part::Value { .. } => true,
            Part::If(branches) => branches.iter().all(|it| it.1.is_balanced()),
            Part::Variety(_, branches) => branches.iter().all(Words::is_balanced),
        });
        is_sound && open.is_empty()
    }
}
