//! Tags, as the data and ids of their lines. One that has no line is a command.

use chinwag_syntax::{is_id, is_name_char, quote};

use super::Lowering;
use super::plan::is_idle;
use super::quoting::joined;
use super::rows::{Mark, Row, Step, Tag};
use super::support::Part;
use super::words::Side;
use crate::ink::model::{Choice, Kind, Node};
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
            && (is_idle(last) || last.kind == Kind::Glue)
        {
            rest = more;
        }
        let start = start.concat();
        let start = if rest.is_empty() { start.trim() } else { start.trim_start() }.to_owned();
        let rest = (!rest.is_empty()).then(|| match self.plan.functions.is_steady(rest) {
            true => {
                let mut words = self.words(rest);
                words.trim(Side::End);
                joined(&words, self.values)
            }
            false => self.string(rest),
        });
        Tag { start, rest }
    }

    fn fixed_tag(&mut self, node: &Node) -> Option<Tag> {
        let Kind::Tag(nodes) = &node.kind else { return None };
        nodes.iter().all(|it| matches!(it.kind, Kind::Text(_))).then(|| self.tag(nodes))
    }

    /// The tags at the top of a knot, which a game can ask for without playing it.
    pub fn leading_tags(&mut self, body: &[Node]) -> Vec<Tag> {
        body.iter()
            .filter(|it| !is_idle(it))
            .map_while(|it| self.fixed_tag(it))
            .filter(|it| it.id().is_none())
            .collect()
    }

    /// An id that follows the brackets of a choice that prints nothing, and so can only mean the choice.
    pub fn bare_id<'c>(&mut self, choice: &'c Choice) -> Option<(&'c Node, Tag)> {
        let line =
            choice.start.iter().chain(&choice.body).take_while(|it| it.kind != Kind::Newline);
        let line = Vec::from_iter(line.filter(|it| !is_idle(it)));
        let has_words = line.iter().any(|it| !matches!(it.kind, Kind::Tag(_) | Kind::Divert(_)));
        let is_own = |node: &&Node| {
            !has_words && choice.start.is_empty() && node.at == self.story.places[choice.place].at
        };
        let line = Vec::from_iter(line.into_iter().filter(is_own));
        line.into_iter()
            .find_map(|node| Some((node, self.fixed_tag(node).filter(|it| it.id().is_some())?)))
    }

    /// A choice that has a line id goes by that, whatever its label.
    pub fn name_choices(&mut self) {
        for site in &self.plan.graph.sites {
            let Kind::Choice(choice) = &site.node.kind else { continue };
            let bare = self.bare_id(choice);
            self.choice_ids
                .extend(bare.iter().flat_map(|it| it.0.kind.blocks()).map(<[Node]>::as_ptr));
            let shown = Vec::from_iter(
                choice.start.iter().chain(&choice.bracketed).filter_map(|it| self.fixed_tag(it)),
            );
            if let Some(id) = shown.iter().chain(bare.as_ref().map(|it| &it.1)).find_map(Tag::id)
                && !self.is_entered(choice)
            {
                self.naming.rename(choice.place, id);
            }
        }
    }

    /// `may_follow_words` says that the tag is not the first thing on its line.
    pub fn tag_line(&mut self, nodes: &[Node], may_follow_words: bool) {
        if nodes.first().is_some_and(|it| self.choice_ids.contains(&std::ptr::from_ref(it))) {
            return self.mark(Mark::Tag);
        }
        let tag = self.tag(nodes);
        if self.is_quoting || !self.add_to_last_line(&tag, may_follow_words) {
            let may_change = tag.rest.is_some() && !self.is_quoting && !self.leads_to_words(nodes);
            self.tags.push(tag);
            if self.is_quoting || may_follow_words || may_change {
                self.send_tags();
            }
        }
        if nodes.iter().any(|it| it.kind == Kind::Glue) {
            self.mark(Mark::Glue);
        }
        self.mark(Mark::Tag);
    }

    /// Gives a tag to the words that were said last. If a branch has none, that sends it alone.
    fn add_to_last_line(&mut self, tag: &Tag, may_branch: bool) -> bool {
        let is_in_line =
            |row: &Row| !matches!(row.step, Step::Mark(Mark::Glue | Mark::Blank | Mark::Tag));
        let Some(last) = self.rows.iter().rposition(is_in_line) else { return false };
        let mut step = std::mem::replace(&mut self.rows[last].step, Step::Mark(Mark::Tag));
        let is_added = match &mut step {
            Step::Say(say) => {
                say.tags.push(tag.clone());
                true
            }
            Step::If(branches) if may_branch => {
                if branches.iter().all(|it| it.0.is_some()) {
                    branches.push((None, Vec::new()));
                }
                true
            }
            // An id names a text, so none is lost when all of them are spent.
            Step::Pick(pick, _) => may_branch && (!pick.is_once || tag.id().is_some()),
            _ => false,
        };
        for rows in step.blocks().into_iter().filter(|_| is_added) {
            *rows = self.block(|this| {
                this.rows = std::mem::take(rows);
                let has_left = matches!(
                    this.rows.last().map(|it| &it.step),
                    Some(Step::Go(..) | Step::Stop(..) | Step::Return(_))
                );
                if !has_left && !this.add_to_last_line(tag, true) && tag.id().is_none() {
                    this.tags.push(tag.clone());
                }
            });
        }
        self.rows[last].step = step;
        is_added
    }

    /// Gives the tags that wait to the first line of each branch, if each begins with one.
    pub fn hand_tags_to(&mut self, step: &mut Step) {
        if !self.tags.is_empty()
            && let Some(lines) = step.lines_at(Side::Start, &|_| true)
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
            self.support.include(Part::Tags);
            let (key, value) = tag.split();
            self.code(format!("do ink.tag({}, {})", quote(key), join(value, tag.rest.as_ref())));
        }
    }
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

    /// The line id, with `_` for whatever an id cannot hold.
    pub fn id(&self) -> Option<String> {
        let (key, value) = self.split();
        let is_given = ID_KEYS.iter().any(|it| it.eq_ignore_ascii_case(key))
            && self.rest.is_none()
            && !value.is_empty()
            && !value.contains(' ');
        is_given.then(|| value.replace(|c| !is_name_char(c), "_"))
    }

    /// Whether a row's id says all that the tag does.
    pub fn is(&self, id: &str) -> bool {
        self.id().is_some() && self.split().1 == id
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
