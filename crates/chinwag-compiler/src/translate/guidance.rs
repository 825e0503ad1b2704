//! What a translator needs to know of a text, and cannot see from its words.

use chinwag::view::{At, Linked, RunOn};
use chinwag_syntax::{Node, Part};
use rustc_hash::FxHashMap;

use super::grammar::{Global, Grammar};
use super::parsed::Parsed;
use super::{Text, TextKind};
use crate::{Compiler, LeadIns};

/// How many neighbours, or cases of a global, a note names.
const MOST_NAMED: usize = 4;
const MOST_CASES: usize = 12;

/// The rows around a line or piece, as they read.
#[derive(Default)]
struct Neighbours {
    before: Vec<String>,
    openers: Vec<String>,
    after: Vec<String>,
    /// Those with `[runs on]`. It is empty if they are all empty pieces.
    running_in: Option<Vec<String>>,
    runs_on: Option<RunOn>,
}

/// By module, as the story names it, and id.
type Around<'s> = FxHashMap<(&'s str, &'s str), Neighbours>;

impl Compiler {
    /// Some sentences for each of a game's or mod's [texts](Self::texts).
    pub fn guidance(&self, mod_name: Option<&str>, texts: &[Text]) -> Vec<Vec<String>> {
        let story = self.linked().map(|it| it.linked());
        let around = story.map(neighbours).unwrap_or_default();
        let grammar = Grammar::of(self, mod_name);
        let choosers = choosers(&grammar.globals);
        let own = self.visible_modules(mod_name).filter(|(is_own, _)| *is_own);
        let modules = FxHashMap::from_iter(own.map(|(_, it)| (it.name(), it)));
        let prefix = mod_name.map(|it| format!("{it}:")).unwrap_or_default();
        let guide = |text: &Text| {
            let Some((_, id)) =
                text.key.rsplit_once('@').filter(|_| text.kind != TextKind::Character)
            else {
                return Vec::new();
            };
            let mut notes =
                Vec::from_iter(text.direction.iter().map(|it| format!("Direction: {it}")));
            if let Some(own) = around.get(&(&*format!("{prefix}{}", text.module), id)) {
                own.describe(&mut notes);
            }
            notes.extend(text.continues.then(|| BLANK.into()));
            if let Some(source) =
                text.source.contains('{').then(|| Parsed::of(&text.source).ok()).flatten()
            {
                forms(&source, &mut notes);
                let node = modules.get(&*text.module).and_then(|it| it.find_id(id.as_bytes()));
                let dispensable = node.map(|node| grammar.dispensable(&text.module, true, node));
                let values = source.values().zip(dispensable.unwrap_or_default());
                let mut names = Vec::new();
                for ((name, _), _) in values.filter(|((_, is_shown), may_go)| *is_shown && *may_go)
                {
                    add_once(&mut names, format!("{{{name}}}"));
                }
                notes.extend(either(&names).map(|it| format!("You may leave out {it}.")));
            }
            notes.extend(choosers.clone());
            notes
        };
        texts.iter().map(guide).collect()
    }
}

const BLANK: &str = "It is added to the line before, after a blank where your language needs one. \
                     To decide yourself, begin with `{\"\"}` for none or `{\" \"}` for one.";

fn neighbours<'s>(story: &'s Linked<'s>) -> Around<'s> {
    let (lead_ins, mut around) = (LeadIns::of(story), Around::default());
    // A `reword` has the neighbours of the row that it lies on.
    let keys = |at: At<'s>| {
        [at, at.wording()].map(|it| (story.module_name(it.instance().module()), it.id()))
    };
    let mut note = |at: At<'s>, other: At, list: fn(&mut Neighbours) -> &mut Vec<String>| {
        for key in keys(at) {
            let list = list(around.entry(key).or_default());
            if list.len() < MOST_NAMED && !other.is_empty_piece() {
                add_once(list, other.to_string());
            }
        }
    };
    for (piece, lead_in) in lead_ins.all(story) {
        for &before in &lead_in.before {
            note(piece, before, |it| &mut it.before);
            note(before, piece, |it| &mut it.after);
        }
        if lead_in.before.iter().all(|it| it.continues()) {
            lead_in.openers.iter().for_each(|&line| note(piece, line, |it| &mut it.openers));
        }
    }
    for line in lead_ins.all_run_into(story) {
        for &before in lead_ins.running_into(line) {
            note(line, before, |it| it.running_in.get_or_insert_default());
            note(before, line, |it| &mut it.after);
        }
    }
    for at in story.instances().flat_map(|it| it.written()).filter(|it| it.runs_on().is_some()) {
        keys(at).into_iter().for_each(|key| around.entry(key).or_default().runs_on = at.runs_on());
    }
    around
}

impl Neighbours {
    fn describe(&self, notes: &mut Vec<String>) {
        notes.extend(either(&self.openers).map(|it| format!("Its line begins {it}")));
        notes.extend(either(&self.before).map(|it| format!("It goes on from {it}")));
        notes.extend(self.running_in.as_deref().map(|it| {
            format!("It may be added to {}", either(it).as_deref().unwrap_or("the line before."))
        }));
        notes.extend(self.runs_on.map(|how| match how {
            RunOn::Spaced => {
                "It runs on: the next line is added to it, after a blank where your language needs one.".into()
            }
            RunOn::Tight => "It runs on: the next line is added to it, with no blank.".into(),
        }));
        notes.extend(either(&self.after).map(|it| format!("It may go on with {it}")));
    }
}

fn add_once(list: &mut Vec<String>, item: String) {
    if !list.contains(&item) {
        list.push(item);
    }
}

fn either(texts: &[String]) -> Option<String> {
    let quoted = texts.iter().map(|it| format!("`{}`", it.replace('\n', "\\n")));
    (!texts.is_empty()).then(|| Vec::from_iter(quoted).join(" or "))
}

fn forms(source: &Parsed, notes: &mut Vec<String>) {
    for node in source.nodes() {
        let note = match node {
            Node::Part(Part::Variety(it)) => format!(
                "`{{{0} {{…}} {{…}}}}` shows one wording each time. Keep the word `{0}`, and give as \
                 many wordings as suit your language.",
                &source.row[source.tree[it].keyword.range()]
            ),
            Node::Part(Part::Form(it)) if source.tree[it].is_if(&source.tree) => {
                "In `{if … {…} else {…}}`, translate only the wordings in the inner braces. They may \
                 hold more of the sentence, or all of it."
                    .into()
            }
            _ => continue,
        };
        add_once(notes, note);
    }
}

fn choosers(globals: &[Global]) -> Option<String> {
    let described = |global: &Global| {
        let (name, cases) = (global.declared.name(), &global.cases);
        match cases.len() {
            0 => format!("`{name}` ({})", global.declared.ty()),
            1..=MOST_CASES => format!("`{name}` ({})", cases.join(", ")),
            _ => format!("`{name}` ({}, …)", cases[..MOST_CASES].join(", ")),
        }
    };
    let example = globals.iter().find(|it| !it.cases.is_empty()).or(globals.first())?;
    Some(format!(
        "You may choose by {}, as in `{{{}, select, {} {{…}} other {{…}}}}`.",
        Vec::from_iter(globals.iter().map(described)).join(" or "),
        example.declared.name(),
        example.cases.first().unwrap_or(&"…")
    ))
}
