//! Writes one script as a module: its declarations, its lookups, and its speakers.

use std::collections::{BTreeSet, HashSet};

use chinwag_syntax::{Source, quote};

use super::book::Book;
use super::links::Node;
use super::pages::{Body, Helper};
use super::speakers::{Cast, Speaker, common_behind, is_vanilla_common};
use super::texts::{GOODBYES, Missing};
use super::{Report, words};
use crate::strife::host::{GOODBYE_SET, HAVE_ENOUGH_KEY, KILLED_SECTION, NAMELESS, SAVED_HOST};
use crate::strife::model::{Role, Rules, Script, load_order};
use crate::writer::{Attributes, Expr, Names, Op, Type, Writer};

/// `nodes` holds the pages of each of the script's speakers.
pub fn write(
    scripts: &[Script],
    casts: &[Cast],
    index: usize,
    nodes: &[Vec<Node>],
    book: &mut Book,
    report: &mut Report,
) -> Source {
    let (script, cast) = (&scripts[index], &casts[index]);
    let lookup = Lookup::new(scripts, casts, index);
    let mut body = Body {
        scripts,
        script,
        out: Writer::new(),
        line: 1,
        names: cast.names.clone(),
        ids: Names::new(),
        book,
        missing: Missing::default(),
        helpers: BTreeSet::new(),
        has_one_speaker: cast.speakers.iter().filter(|it| it.follows.is_none()).count() == 1,
        report,
    };
    cast.speakers.iter().zip(nodes).for_each(|(speaker, nodes)| body.speaker(speaker, nodes));
    body.missing.tell(script, body.report);

    let mut out = Writer::new();
    out.at(1).row(data(script).to_string().trim_start());
    out.blank();
    declare(&mut out, &body.helpers);
    lookup.write_start(&mut out);
    lookup.write_killed(&mut out);
    out.append(body.out);
    out.finish(&script.module, &script.file)
}

fn data(script: &Script) -> Attributes {
    let rules = if script.rules == Rules::Vanilla { "vanilla" } else { "gzdoom" };
    let data = Attributes::new().with(format_args!("#strife: {rules}"));
    match &script.role {
        Role::Map(map) => {
            let number = map.strip_prefix("MAP").and_then(|digits| digits.parse().ok());
            data.data("map", &number.map_or_else(|| Expr::text(map), Expr::Int))
        }
        Role::OtherMaps => data.data("map", &Expr::text("other")),
        Role::Common => data.with("#common"),
        Role::Other => data,
    }
}

fn declare(out: &mut Writer, helpers: &BTreeSet<Helper>) {
    out.row("query strife.actor() -> text = \"\"");
    out.row(format_args!("query strife.name() -> text = {}", quote(NAMELESS)));
    out.row("query strife.has(item: text, amount: int) -> bool = true");
    out.row("query strife.line(group: text, roll: int) -> text = \"...\"");
    out.row("query strife.text(key: text) -> text = \"...\"");
    out.row("command strife.give(item: text) -> bool = true");
    out.row("command strife.take(item: text, amount: int)");
    out.row("command strife.special(special: any, args: int...) -> bool = true");
    out.row("command strife.log(lump: text, voice: text)");
    out.row("command strife.log_text(message: text)");
    out.row("command strife.merchant(state: text)");
    out.row("command strife.drop(item: text)");
    out.row(format_args!("global {SAVED_HOST} = \"\""));
    out.blank();
    out.row("let actor = strife.actor()");
    for helper in helpers {
        match helper {
            Helper::Talks => out.row("query strife.talks() -> bool = true"),
            Helper::Clear => out.row("command strife.clear_message()"),
            Helper::Goodbye => {
                out.row(format_args!(
                    "let goodbye = {}",
                    words::random_line(GOODBYE_SET, GOODBYES)
                ));
            }
            Helper::HaveEnough => {
                out.row(format_args!("let have_enough = strife.text({})", quote(HAVE_ENOUGH_KEY)));
            }
            Helper::Given => out.row("var given = false per talk"),
            Helper::Worked => out.row("var worked = false per talk"),
            Helper::Waiting => {
                out.row("var waiting = false per talk");
                out.blank();
                out.comment("A merchant who is left without a deal says no.");
                out.row("on end");
                out.block(|out| out.row("do strife.merchant(\"no\") [if waiting]"));
            }
        }
    }
    out.blank();
}

/// The speakers that an engine finds when it loads a script.
struct Lookup<'a> {
    scripts: &'a [Script],
    index: usize,
    /// Each with its script, and the answers to `strife.actor()` that no later speaker takes.
    found: Vec<(usize, &'a Speaker, Vec<String>)>,
    common: Option<usize>,
    fallback: Option<&'a Speaker>,
}

impl<'a> Lookup<'a> {
    fn new(scripts: &'a [Script], casts: &'a [Cast], index: usize) -> Self {
        let common = common_behind(scripts, index);
        let (mut found, mut taken, mut seen) = (Vec::new(), HashSet::new(), HashSet::new());
        for (script, conversation) in load_order(scripts, index).into_iter().rev() {
            let at = casts[script].speaker_of[conversation];
            let speaker = &casts[script].speakers[at];
            let is_behind = Some(script) == common && is_vanilla_common(&scripts[script]);
            if is_behind && !scripts[index].added.contains(&script) || !seen.insert((script, at)) {
                continue;
            }
            let keys =
                Vec::from_iter(speaker.keys().filter(|key| taken.insert(key.to_lowercase())));
            found.extend((!keys.is_empty() && !is_behind).then_some((script, speaker, keys)));
        }
        found.reverse();
        let fallback = casts[index].speakers.last().filter(|it| it.conversation.is_none());
        Self { scripts, index, found, common, fallback }
    }

    fn write_start(&self, out: &mut Writer) {
        let mut rows: Vec<_> = (self.found.iter())
            .map(|(script, speaker, keys)| (self.jump(*script, &speaker.section), is_any_of(keys)))
            .collect();
        // With no game to say who it is, the first speaker talks.
        let own = self.found.iter().position(|found| found.0 == self.index);
        if let Some((_, first)) = rows.get_mut(own.unwrap_or(0)) {
            *first = Expr::any(first.take().into_iter().chain(is_any_of(&[String::new()])));
        }
        let last = match (self.common, self.fallback) {
            (Some(common), _) => self.jump(common, "start"),
            (_, Some(fallback)) => self.jump(self.index, &fallback.section),
            _ => "end".to_owned(),
        };
        write_first_of(out, "start", &rows, &last);
    }

    fn write_killed(&self, out: &mut Writer) {
        let usual = "do strife.drop(\"\")";
        let drop = |script, speaker: &Speaker| Some(self.jump(script, speaker.drops.as_ref()?));
        let last = match (self.common, self.fallback) {
            (Some(common), _) => self.jump(common, KILLED_SECTION),
            (_, fallback) => fallback.and_then(|it| drop(self.index, it)).unwrap_or(usual.into()),
        };
        let rows = self.found.iter().filter_map(|(script, speaker, keys)| {
            let row = drop(*script, speaker).or_else(|| (last != usual).then(|| usual.into()))?;
            Some((row, is_any_of(keys)))
        });
        out.comment("The game starts a talk here when an NPC dies.");
        write_first_of(out, KILLED_SECTION, &rows.collect::<Vec<_>>(), &last);
    }

    fn jump(&self, script: usize, section: &str) -> String {
        match script == self.index {
            true => format!("-> {section}"),
            false => format!("-> {}.{section}", self.scripts[script].module),
        }
    }
}

fn is_any_of(keys: &[String]) -> Option<Expr> {
    let is = |key: &String| Expr::name("actor", Type::Text).binary(Op::Equal, Expr::text(key));
    Expr::any(keys.iter().map(is))
}

/// A section that plays the first row whose condition holds, or else the last.
pub fn write_first_of(
    out: &mut Writer,
    section: &str,
    rows: &[(String, Option<Expr>)],
    last: &str,
) {
    out.section(section, Attributes::NONE);
    if rows.is_empty() {
        out.row(last);
    } else {
        out.row("pick first");
        out.block(|out| {
            rows.iter().for_each(|(row, when)| out.statement(row, &Attributes::new().when(when)));
            out.row(last);
        });
    }
    out.blank();
}
