//! Writes a speaker's pages as sections.

use std::collections::BTreeSet;

use chinwag_syntax::{Place, quote, speaker_spelling};

use super::book::Book;
use super::links::{Node, unoffered};
use super::module::write_first_of;
use super::speakers::Speaker;
use super::texts::{Missing, Said, Words};
use super::{Report, needs, words};
use crate::strife::host::catalog;
use crate::strife::model::{Item, Page, Rules, Script};
use crate::writer::{Attributes, Expr, Names, Op, Type, Writer};

/// What GZDoom shows for a goodbye whose key has no words.
const BLANK_GOODBYE: &str = "Bye.";

/// What a module declares only if its pages need it.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub enum Helper {
    Talks,
    Clear,
    Goodbye,
    HaveEnough,
    Given,
    Worked,
    Waiting,
}

/// The speakers' part of a module.
pub struct Body<'a> {
    pub scripts: &'a [Script],
    pub script: &'a Script,
    pub out: Writer,
    /// The line of the script that the next rows come from.
    pub line: u32,
    pub names: Names,
    pub ids: Names,
    pub book: &'a mut Book,
    pub missing: Missing,
    pub helpers: BTreeSet<Helper>,
    pub has_one_speaker: bool,
    pub report: &'a mut Report,
}

/// How one speaker's pages are named and remembered.
pub struct Plan<'a> {
    speaker: &'a Speaker,
    pub sections: Vec<String>,
    /// The variable that holds each NPC's page, if there is more than one.
    variable: Option<String>,
    /// For each page, whether an item jump leads to it. Being shown that way is not remembered.
    pub is_jumped_to: Vec<bool>,
    pub is_merchant: bool,
}

impl Plan<'_> {
    pub fn remember(&self, node: usize, out: &mut Writer) {
        if let Some(variable) = &self.variable {
            out.row(format_args!("set {variable} = {}", self.sections[node]));
        }
    }
}

impl Body<'_> {
    pub fn speaker(&mut self, speaker: &Speaker, nodes: &[Node]) {
        let plan = self.plan(speaker, nodes);
        let mut data = Attributes::new();
        if let Some(actor) = speaker.own_actor() {
            data = data.data("actor", &Expr::text(actor));
        }
        if let Some(id) = speaker.id {
            data = data.data("id", &Expr::Int(id.into()));
        }
        // A number does not tell a reader who this is.
        if speaker.own_actor().is_none_or(|actor| actor.parse::<i32>().is_ok()) {
            let own = nodes.iter().filter(|node| !node.is_borrowed);
            let mut names = own.map(|node| match self.resolve(&node.page.name, &node.page.place) {
                Words::Known(name) => words::uncoloured(&name.source).0,
                Words::Asked(_) => node.page.name.clone(),
            });
            if let Some(name) = names.find(|name| !name.is_empty()) {
                data = data.data("name", &Expr::text(name));
            }
        }
        self.at(&speaker.place);
        if speaker.conversation.is_none() {
            self.out.comment("Whoever has no conversation says the first page of this script.");
        }
        self.out.section(&speaker.section, &data);
        self.silence(speaker, nodes);
        if plan.is_merchant && self.script.rules == Rules::GzDoom {
            self.out.row("do strife.merchant(\"greet\")");
        }
        match (&plan.variable, plan.sections.first()) {
            (Some(variable), Some(first)) => {
                self.out.row(format_args!("var {variable}: section = {first} per npc"));
                self.out.row(format_args!("-> {{{variable}}}"));
            }
            (_, Some(only)) => self.out.row(format_args!("-> {only}")),
            (_, None) => self.out.row("end"),
        }
        self.out.blank();
        for (index, node) in nodes.iter().enumerate() {
            self.report.is_muted = node.is_borrowed;
            self.page(&plan, index, node);
        }
        self.report.is_muted = false;
        self.drops(&plan, nodes);
    }

    /// Ends the talk of an actor that starts in combat. Only the game knows if a mod changed that.
    fn silence(&mut self, speaker: &Speaker, nodes: &[Node]) {
        let mute = speaker.own_actor().filter(|actor| catalog::is_mute(actor));
        if mute.is_some() || speaker.conversation.is_none() {
            self.helpers.insert(Helper::Talks);
            self.out.row("end [if not strife.talks()]");
        }
        let has_other_use = speaker.id.is_some() || nodes.iter().any(|it| it.page.drop.is_some());
        if let Some(actor) = mute.filter(|_| !has_other_use) {
            let help = "it counts as in combat from the start, unless the mod changes its flags";
            self.report.warn(&speaker.place, format!("`{actor}` will not talk"), help);
        }
    }

    /// Rows that come from another file keep the line of the row before.
    pub fn at(&mut self, place: &Place) {
        if std::sync::Arc::ptr_eq(&place.file, &self.script.file) {
            self.line = place.line();
        }
        self.out.at(self.line);
    }

    fn plan<'s>(&mut self, speaker: &'s Speaker, nodes: &[Node]) -> Plan<'s> {
        let (first, before) =
            speaker.follows.as_ref().map_or((&speaker.section, 0), |it| (&it.0, it.1));
        let stem = if self.has_one_speaker { "page" } else { first };
        let is_alone = self.has_one_speaker && speaker.follows.is_none();
        let variable = if is_alone { stem.into() } else { format!("{}_page", speaker.section) };
        let variable = (nodes.len() > 1).then(|| self.names.fresh(&variable));
        let section = |(number, node): (usize, &Node)| match &*node.page.label {
            _ if node.is_borrowed => self.names.fresh(&format!("{stem}_borrowed")),
            "" => self.names.fresh(&format!("{stem}_{number}")),
            label => self.names.fresh(label),
        };
        let sections = (before + 1..).zip(nodes).map(section).collect();
        let mut is_jumped_to = vec![false; nodes.len()];
        nodes.iter().flat_map(|node| &node.jump).for_each(|jump| is_jumped_to[jump.1] = true);
        let is_merchant = speaker.actor.as_deref().is_some_and(catalog::is_merchant);
        Plan { speaker, sections, variable, is_jumped_to, is_merchant }
    }

    fn page(&mut self, plan: &Plan, index: usize, node: &Node) {
        let (page, rules) = (node.page, self.script.rules);
        self.at(&page.place);
        if node.is_borrowed && plan.speaker.conversation.is_some() {
            let (module, line) = (&self.scripts[node.id.script].module, page.place.line());
            let from = format!("the page at line {line} of {module}");
            self.out.comment(&format!("A link past this speaker's last page leads to {from}."));
        }
        self.out.section(&plan.sections[index], Attributes::NONE);
        if !plan.is_jumped_to[index] {
            plan.remember(index, &mut self.out);
        }
        if let Some((tests, target)) = &node.jump {
            let when = needs::all(tests.clone(), &page.place, self.report);
            let jump = format_args!("-> {}", plan.sections[*target]);
            // Even one that is always made has a condition, as the rest of the page is kept.
            let when = when.unwrap_or(Expr::Bool(true));
            self.out.statement(jump, &Attributes::new().with(format_args!("if {when}")));
        }
        if plan.is_merchant && rules == Rules::Vanilla {
            self.helpers.insert(Helper::Waiting);
            self.out.row("do strife.merchant(\"greet\")");
            self.out.row("set waiting = true");
        }
        self.lines(plan, page);
        let class = &node.id.conversation(self.scripts).menu_class;
        if !class.is_empty() {
            self.out.statement("menu", &Attributes::new().data("class", &Expr::text(class)));
        }
        node.choices.iter().for_each(|&(choice, next)| self.choice(plan, choice, next));
        self.tell_of_unoffered(node);

        self.at(&page.place);
        let goodbyes = match &*page.goodbye {
            "" => self.usual_goodbye(BLANK_GOODBYE),
            own => self.speech(own, BLANK_GOODBYE, &page.place),
        };
        write_any_of(&mut self.out, &goodbyes, |out, said| {
            out.choice(&said.text, None, &said.attributes(Attributes::new()));
        });
        self.out.blank();
    }

    /// Who speaks a page, as a script spells it, and the colour of the name.
    fn speaker_of(&mut self, plan: &Plan, page: &Page) -> (String, Option<String>) {
        let wordings = match self.resolve(&page.name, &page.place) {
            Words::Asked(entry) => return (format!("{{speaker({entry})}}"), None),
            Words::Known(wordings) => wordings,
        };
        let (name, colour) = words::uncoloured(&wordings.source);
        if name.is_empty() {
            let default = plan.speaker.actor.as_deref().and_then(catalog::default_name);
            return (default.map_or("{speaker(strife.name())}".into(), speaker_spelling), colour);
        }
        self.book.add_name(&name, &wordings, &page.place);
        (speaker_spelling(&name), colour)
    }

    fn lines(&mut self, plan: &Plan, page: &Page) {
        let (speaker, colour) = self.speaker_of(plan, page);
        let empty = if self.script.rules == Rules::GzDoom { "." } else { "" };
        let lines = self.speech(&page.dialog, empty, &page.place);
        let data = [
            ("voice", &page.voice),
            ("backdrop", &page.panel),
            ("name_color", &colour.unwrap_or_default()),
            ("userstring", &page.userstring),
        ];
        let data = data.into_iter().filter(|(_, value)| !value.is_empty());
        let data = data.fold(Attributes::new(), |all, (key, it)| all.data(key, &Expr::text(it)));
        write_any_of(&mut self.out, &lines, |out, said| {
            out.statement(format_args!("{speaker}: {}", said.text), &said.attributes(data.clone()));
        });
    }

    fn tell_of_unoffered(&mut self, node: &Node) {
        let is_vanilla = self.script.rules == Rules::Vanilla;
        for choice in unoffered(node.page, self.script.rules) {
            let why = match (is_vanilla, choice.text.is_empty()) {
                (true, false) => "vanilla Strife's list ends at the first choice that gives item 0",
                (false, true) if choice.next.is_some() => "GZDoom leaves out a choice with no text",
                _ => continue,
            };
            self.report.warn(&choice.place, "this choice is never offered", why);
            self.out.comment(&format!("Never offered: {}", quote(&choice.text)));
        }
    }

    fn drops(&mut self, plan: &Plan, nodes: &[Node]) {
        let Some(section) = &plan.speaker.drops else { return };
        let drop = |item: &str| format!("do strife.drop({})", quote(item));
        let (mut rows, mut last) = (Vec::new(), drop(""));
        for (node, page) in nodes.iter().zip(&plan.sections) {
            let row = match &node.page.drop {
                Some(Item::Number(..0)) if self.script.rules == Rules::Vanilla => "end".to_owned(),
                Some(item) => drop(&needs::existing(item).unwrap_or_default()),
                None => continue,
            };
            match &plan.variable {
                Some(variable) => {
                    let [variable, page] = [variable, page].map(|it| Expr::name(it, Type::Any));
                    rows.push((row, Some(variable.binary(Op::Equal, page))));
                }
                None => last = row,
            }
        }
        write_first_of(&mut self.out, section, &rows, &last);
    }
}

/// Writes the one text, or a `pick` among those of a random set.
fn write_any_of(out: &mut Writer, texts: &[Said], write: impl Fn(&mut Writer, &Said)) {
    if let [only] = texts {
        return write(out, only);
    }
    out.row("pick random");
    out.block(|out| texts.iter().for_each(|said| write(out, said)));
}
