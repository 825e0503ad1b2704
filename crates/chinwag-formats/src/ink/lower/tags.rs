//! Tags, as the data and ids of their lines. One that has no line is a command.

use chinwag_syntax::{is_id, quote};

use super::Lowering;
use super::rows::{Mark, Row, Say, Step, Tag};
use super::support::Part;
use super::words::Side;
use crate::ink::model::{Kind, Node};
use crate::writer::{Expr, Names, Op};

/// The keys under which translation tools for ink write a line's id.
const ID_KEYS: [&str; 3] = ["id", "line", "loc"];

/// The keys that mean something to Chinwag, and would change how a line is voiced or timed.
const OWN_KEYS: [&str; 6] = ["voice", "recorded_in", "direction", "grammar", "timeout", "default"];

impl Lowering<'_> {
    pub fn tag(&mut self, nodes: &[Node]) -> Tag {
        let words = |node: &Node| match &node.kind {
            Kind::Text(words) => Some(words.clone()),
            _ => None,
        };
        let start = Vec::from_iter(nodes.iter().map_while(words));
        let mut rest = &nodes[start.len()..];
        while let [more @ .., last] = rest
            && words(last).is_some_and(|it| it.trim().is_empty())
        {
            rest = more;
        }
        let start = start.concat();
        let start = if rest.is_empty() { start.trim() } else { start.trim_start() }.to_owned();
        Tag { start, rest: (!rest.is_empty()).then(|| self.string(rest)) }
    }

    /// `may_follow_words` says that the tag is not the first thing on its line.
    pub fn tag_line(&mut self, nodes: &[Node], may_follow_words: bool) {
        let tag = self.tag(nodes);
        let is_in_line =
            |row: &&mut Row| !matches!(row.step, Step::Mark(Mark::Glue | Mark::Blank | Mark::Tag));
        let last =
            self.rows.iter_mut().rev().find(is_in_line).filter(|it| {
                !self.is_quoting && (may_follow_words || matches!(it.step, Step::Say(_)))
            });
        let last = last.and_then(|it| lines_at(&mut it.step, Side::End));
        match last {
            Some(lines) => lines.into_iter().for_each(|it| it.tags.push(tag.clone())),
            None => {
                let may_change =
                    tag.rest.is_some() && !self.is_quoting && !self.leads_to_words(nodes);
                self.tags.push(tag);
                if self.is_quoting || may_follow_words || may_change {
                    self.send_tags();
                }
            }
        }
        self.mark(Mark::Tag);
    }

    /// Gives the tags that wait to the first line of each branch, if each begins with one.
    pub fn hand_tags_to(&mut self, step: &mut Step) {
        if !self.tags.is_empty()
            && let Some(lines) = lines_at(step, Side::Start)
        {
            let tags = std::mem::take(&mut self.tags);
            lines.into_iter().for_each(|it| _ = it.tags.splice(..0, tags.clone()));
        }
    }

    /// Whether nothing can change between a tag and the words of its line.
    fn leads_to_words(&self, nodes: &[Node]) -> bool {
        let graph = &self.plan.graph;
        let mut at = nodes.first().and_then(|it| graph.sites[graph.point(it) - 1].next);
        while let Some(site) = at.map(|it| &graph.sites[it]) {
            match &site.node.kind {
                Kind::Tag(nodes) if self.plan.functions.is_steady(nodes) => at = site.next,
                Kind::Newline | Kind::Comment(_) => at = site.next,
                _ => return self.is_words(site.node),
            }
        }
        false
    }

    /// Gives the game the tags that wait, since no line follows straight on.
    pub fn send_tags(&mut self) {
        for tag in std::mem::take(&mut self.tags) {
            self.supporting(Part::Tags, "");
            self.code(format!("do ink.tag({})", tag.whole()));
        }
    }
}

/// The lines with which a row begins or ends, if it is sure to do so with one.
fn lines_at(step: &mut Step, side: Side) -> Option<Vec<&mut Say>> {
    let is_sure = match step {
        Step::Say(say) => return Some(vec![say]),
        Step::If(branches) => branches.iter().any(|it| it.0.is_none()),
        Step::Pick(pick, _) => !pick.is_once,
        _ => false,
    };
    let mut lines = Vec::new();
    for rows in is_sure.then(|| step.blocks())? {
        let mut rows =
            rows.iter_mut().filter(|it| !matches!(it.step, Step::Mark(_) | Step::Comment(_)));
        let row = if side == Side::Start { rows.next() } else { rows.next_back() }?;
        lines.extend(lines_at(&mut row.step, side)?);
    }
    Some(lines)
}

impl Tag {
    pub fn whole(&self) -> Expr {
        join(&self.start, self.rest.as_ref())
    }

    /// `#key: value`, `#key value` or `#key`. Anything else has the key `tag`.
    fn split(&self) -> (&str, &str) {
        let end = self.start.find([':', ' ']).or(self.rest.is_none().then_some(self.start.len()));
        let (key, value) = self.start.split_at(end.unwrap_or(0));
        let value = value.trim_start();
        let is_key = is_id(key) && key.starts_with(char::is_alphabetic);
        if is_key {
            (key, value.strip_prefix(':').unwrap_or(value).trim_start())
        } else {
            ("tag", &self.start)
        }
    }

    pub fn id(&self) -> Option<&str> {
        let (key, value) = self.split();
        (ID_KEYS.iter().any(|it| it.eq_ignore_ascii_case(key))
            && self.rest.is_none()
            && is_id(value))
        .then_some(value)
    }
}

fn join(start: &str, rest: Option<&Expr>) -> Expr {
    match rest {
        Some(rest) if start.is_empty() => rest.clone(),
        Some(rest) => Expr::text(start).binary(Op::Add, rest.clone()),
        None => Expr::text(start),
    }
}

/// The tags as attributes. A key that comes again gets a number.
pub fn data<'t>(tags: impl IntoIterator<Item = &'t Tag>) -> Vec<String> {
    let mut keys = Names::new();
    let attribute = |tag: &Tag| {
        let (key, value) = tag.split();
        let key =
            keys.unique(if OWN_KEYS.contains(&key) { format!("ink_{key}") } else { key.into() });
        let is_number = value.parse::<i32>().is_ok_and(|it| it.to_string() == value);
        match &tag.rest {
            Some(rest) => format!("#{key}: {{{}}}", join(value, Some(rest))),
            None if value.is_empty() => format!("#{key}"),
            None if is_number => format!("#{key}: {value}"),
            None => format!("#{key}: {}", quote(value)),
        }
    };
    tags.into_iter().filter(|it| !it.start.is_empty() || it.rest.is_some()).map(attribute).collect()
}
