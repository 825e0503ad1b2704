//! Nodes as sections, and what it takes to keep two of Yarn's rules: a jump forgets all detours,
//! and a visit counts only once the node is left.

use std::collections::{HashMap, HashSet};
use std::path::Path;

use chinwag_syntax::{Diagnostic, Place, composed};

use super::model::{Expr, ExprKind, Kind, Membership, Node, Script, nodes, statements};
use super::types::builtins;
use super::{error, warning};
use crate::starts::starts;
use crate::writer::{Names, legal_name};

mod shared;

/// The most detours that are followed in search of nodes that ask about their callers.
const MOST_STEPS: usize = 1_000_000;

pub enum Role<'a> {
    Node(&'a Node),
    /// Picks among its members.
    Group,
    /// Goes to the node that a text names, for a jump or for a detour.
    Switch,
}

pub struct Section<'a> {
    pub role: Role<'a>,
    pub place: Place,
    pub module: usize,
    pub name: String,
    pub group: Option<usize>,
    /// Where play goes on as a part of this section: a group's members, a detour switch's nodes.
    pub members: Vec<usize>,
    jumps: Vec<usize>,
    detours: Vec<usize>,
    pub is_untracked: bool,
    /// Whether a detour may be waiting while it plays.
    pub is_nested: bool,
    /// Whether a detour may lead to it directly, so that its end must return.
    pub is_detoured: bool,
    /// The section that plays it and then ends the talk, for jumps out of detours.
    pub last_call: Option<String>,
    /// Whether it must count the visits that are under way.
    pub counts_open: bool,
    /// The sections that count so, and that a jump from this one leaves.
    pub leaves: Vec<usize>,
}

#[derive(Default)]
pub struct Flow<'a> {
    pub modules: Vec<String>,
    pub sections: Vec<Section<'a>>,
    scripts: &'a [Script],
    /// Each title, and each `Title.Subtitle`. Every project may have its own.
    titles: HashMap<String, Vec<usize>>,
    in_order: Vec<(&'a str, usize)>,
    names: Vec<Names>,
    /// By the projects that it serves, and whether it is for detours.
    switches: HashMap<(&'a Membership, bool), usize>,
}

impl<'a> Flow<'a> {
    pub fn of(scripts: &'a [Script], log: &mut Vec<Diagnostic>) -> Self {
        let (mut flow, mut modules) = (Self { scripts, ..Self::default() }, Names::new());
        for script in scripts {
            let stem = Path::new(Path::new(&script.file.path).file_stem().unwrap_or_default());
            let is_double = stem.extension().is_some_and(|it| it.eq_ignore_ascii_case("yarn"));
            let stem = stem.file_stem().filter(|_| is_double).unwrap_or(stem.as_os_str());
            let name = legal_name(&composed(&stem.to_string_lossy()));
            // Some file systems ignore letter case.
            let lower = name.to_lowercase();
            flow.modules.push(name + &modules.unique(lower.clone())[lower.len()..]);
            flow.names.push(Names::new());
        }
        for (module, node) in nodes(scripts) {
            if let Err(error) = flow.add_node(module, node) {
                log.push(*error);
            }
        }
        let questions = flow.link(log);
        flow.check_smart_variables(log);
        flow.mark_nesting();
        flow.mark_counters(&questions, log);
        flow
    }

    /// The nodes of this title in the projects of a module.
    fn candidates(&self, title: &str, from: usize) -> impl Iterator<Item = usize> {
        let projects = |module: usize| &self.scripts[module].projects;
        let all = self.titles.get(title).into_iter().flatten().copied();
        all.filter(move |&it| projects(self.sections[it].module).meets(projects(from)))
    }

    /// The node that a title means in a module: the nearest, if there are several.
    pub fn find(&self, title: &str, from: usize) -> Option<usize> {
        let folder = |module: usize| Path::new(&self.scripts[module].file.path).parent();
        self.candidates(title, from).min_by_key(|&index| {
            let module = self.sections[index].module;
            (module != from, folder(module) != folder(from))
        })
    }

    pub fn title_of(&self, section: usize) -> Option<&'a str> {
        if let Role::Node(node) = self.sections[section].role { Some(&node.title) } else { None }
    }

    /// Every title that a module can go to, with its node.
    pub fn titles_from(&self, from: usize) -> impl Iterator<Item = (&'a str, usize)> {
        self.in_order.iter().copied().filter(move |it| self.find(it.0, from) == Some(it.1))
    }

    /// Where a jump or detour leads, unless it names no node.
    pub fn destination(&self, target: &Expr, is_detour: bool, from: usize) -> Option<usize> {
        match target.fixed_text() {
            Some(title) => self.find(&title, from),
            None => self.switches.get(&(&self.scripts[from].projects, is_detour)).copied(),
        }
    }

    /// Tells if a title leaves a choice of nodes in other scripts.
    fn check_meaning(&self, target: &Expr, from: usize, log: &mut Vec<Diagnostic>) -> Option<()> {
        let title = target.fixed_text()?;
        if let Some(error) = self.ambiguity(&title, from, &target.place) {
            log.push(error);
            return None;
        }
        let taken = &self.sections[self.find(&title, from)?];
        if taken.module != from && self.candidates(&title, from).nth(1).is_some() {
            let cause = format!("several scripts have a node `{title}`");
            let warning = warning(&target.place, cause);
            log.push(warning.with_related(taken.place.clone(), "this one is taken"));
        }
        Some(())
    }

    /// The node `Start`, or else the first; then those that no node names.
    pub fn talks(&self) -> Vec<String> {
        let start = self.in_order.iter().find(|it| it.0 == "Start");
        let usual = start.or(self.in_order.first()).map(|it| it.1);
        let is_named = |index: usize| !matches!(self.sections[index].role, Role::Switch);
        let named = self.sections.iter().enumerate().filter(|it| is_named(it.0));
        let ways = named.flat_map(|(from, it)| {
            it.jumps.iter().chain(&it.detours).chain(&it.members).map(move |&to| (from, to))
        });
        let place = |it: &Section| format!("{}.{}", self.modules[it.module], it.name);
        let starts = starts(self.sections.len(), usual, ways).into_iter();
        starts.map(|index| place(&self.sections[index])).collect()
    }

    fn add(&mut self, role: Role<'a>, place: &Place, module: usize, name: &str) -> usize {
        self.sections.push(Section {
            role,
            place: place.clone(),
            module,
            name: self.names[module].fresh(name),
            group: None,
            members: Vec::new(),
            jumps: Vec::new(),
            detours: Vec::new(),
            is_untracked: false,
            is_nested: false,
            is_detoured: false,
            last_call: None,
            counts_open: false,
            leaves: Vec::new(),
        });
        self.sections.len() - 1
    }

    fn add_node(&mut self, module: usize, node: &'a Node) -> super::Outcome<()> {
        let (title, place, is_member) = (&node.title, &node.place, !node.when.is_empty());
        let clash = |cause: String, first: &Section| {
            Err(error(place, cause).with_related(first.place.clone(), "the first is here").into())
        };
        // A game of Yarn 1 loads each script when it needs it, so they may share titles.
        let is_apart = self.scripts[module].version.is_old();
        if is_member {
            self.check_member(node, module)?;
        }
        let titled = match self.find(title, module).filter(|_| !is_apart) {
            None => {
                let role = if is_member { Role::Group } else { Role::Node(node) };
                let index = self.add(role, place, module, title);
                self.titles.entry(title.clone()).or_default().push(index);
                self.in_order.push((title, index));
                index
            }
            Some(index) => match (&self.sections[index], is_member) {
                (Section { role: Role::Group, .. }, true) => index,
                (first @ Section { role: Role::Node(_), .. }, false) => {
                    return clash(format!("two nodes have the title `{title}`"), first);
                }
                (first, _) => {
                    let cause = format!("nodes share the title `{title}`, so each needs a `when:`");
                    return clash(cause, first);
                }
            },
        };
        let is_untracked = node.header("tracking") == Some("never");
        self.sections[titled].is_untracked |= is_untracked;
        if is_member {
            let number = (self.sections[titled].members.len() + 1).to_string();
            let subtitle = node.header("subtitle").filter(|it| !it.is_empty());
            let name = format!("{title}_{}", subtitle.unwrap_or(&number));
            let index = self.add(Role::Node(node), place, module, &name);
            self.sections[titled].members.push(index);
            self.sections[index].group = Some(titled);
            self.sections[index].is_untracked = is_untracked;
            let full = subtitle.map(|subtitle| format!("{title}.{subtitle}"));
            if let Some(first) = full.as_ref().and_then(|full| self.find(full, module)) {
                let cause = format!("two nodes of the group `{title}` have the same subtitle");
                return clash(cause, &self.sections[first]);
            }
            full.into_iter().for_each(|full| self.titles.entry(full).or_default().push(index));
        }
        Ok(())
    }

    /// Finds jumps and detours. Gives, for each node that `visited` asks about, who asks: a
    /// section, or none if that may be anyone.
    fn link(&mut self, log: &mut Vec<Diagnostic>) -> HashSet<(usize, Option<usize>)> {
        let mut questions = HashSet::new();
        for index in 0..self.sections.len() {
            let Role::Node(node) = self.sections[index].role else { continue };
            let module = self.sections[index].module;
            let mut asked: Vec<_> =
                node.when.iter().flat_map(|it| &it.condition).map(|it| (it, None)).collect();
            for statement in statements(&node.body) {
                let asker = (!matches!(statement.kind, Kind::Declare(..))).then_some(index);
                asked
                    .extend(statement.conditions().chain(statement.values()).map(|it| (it, asker)));
                let (Kind::Jump(target) | Kind::Detour(target)) = &statement.kind else { continue };
                let is_detour = matches!(statement.kind, Kind::Detour(_));
                if target.fixed_text().is_none() {
                    self.add_switch(is_detour, &target.place, module, log);
                }
                self.check_meaning(target, module, log);
                let destination = self.destination(target, is_detour, module);
                let own = &mut self.sections[index];
                if is_detour { &mut own.detours } else { &mut own.jumps }.extend(destination);
            }
            for (expr, asker) in asked {
                for (function, place, title) in titles_asked(expr) {
                    log.extend(self.ambiguity(&title, module, place));
                    let about =
                        self.find(&title, module).filter(|_| function.starts_with("visited"));
                    questions.extend(about.map(|about| (about, asker)));
                }
            }
        }
        questions
    }

    fn add_switch(
        &mut self,
        is_detour: bool,
        place: &Place,
        module: usize,
        log: &mut Vec<Diagnostic>,
    ) {
        let key = (&self.scripts[module].projects, is_detour);
        if !self.switches.contains_key(&key) {
            let name = if is_detour { "detour_to" } else { "jump_to" };
            let index = self.add(Role::Switch, place, module, name);
            self.switches.insert(key, index);
            log.extend(self.titles_from(module).find_map(|it| self.ambiguity(it.0, module, place)));
            let nodes = Vec::from_iter(self.titles_from(module).map(|it| it.1));
            let own = &mut self.sections[index];
            let ways = if is_detour { &mut own.members } else { &mut own.jumps };
            ways.extend(nodes);
        }
    }

    fn reach(&self, from: Vec<usize>, ways: impl Fn(&Section) -> Vec<usize>) -> HashSet<usize> {
        let (mut waiting, mut reached) = (from, HashSet::new());
        while let Some(index) = waiting.pop() {
            if reached.insert(index) {
                waiting.extend(ways(&self.sections[index]));
            }
        }
        reached
    }

    fn mark_nesting(&mut self) {
        let targets: Vec<_> = self.sections.iter().flat_map(|it| it.detours.clone()).collect();
        let detoured = self.reach(targets.clone(), |it| it.members.clone());
        let nested = self.reach(targets, |it| [&it.members[..], &it.jumps].concat());
        let mut jumped = HashSet::<usize>::new();
        nested.iter().for_each(|&index| jumped.extend(&self.sections[index].jumps));
        // A group cannot end by itself if one of its members returns.
        let groups: HashSet<_> =
            detoured.iter().filter_map(|&it| self.sections[it].group).collect();
        for (index, section) in self.sections.iter_mut().enumerate() {
            section.is_nested = nested.contains(&index);
            section.is_detoured = detoured.contains(&index);
            if jumped.contains(&index) && (section.is_detoured || groups.contains(&index)) {
                let name = format!("{}_then_end", section.name);
                section.last_call = Some(self.names[section.module].fresh(&name));
            }
        }
    }

    fn mark_counters(
        &mut self,
        questions: &HashSet<(usize, Option<usize>)>,
        log: &mut Vec<Diagnostic>,
    ) {
        let mut asked: Vec<_> = questions.iter().map(|it| it.0).collect();
        asked.sort_unstable();
        asked.dedup();
        let mut steps = 0;
        for about in asked {
            let own = &self.sections[about];
            let mut whole = [&[about], &own.members[..]].concat();
            let detours = whole.iter().flat_map(|&it| self.sections[it].detours.clone()).collect();
            let called = self.reach(detours, |it| [&it.members[..], &it.detours].concat());
            steps += called.iter().map(|&it| 1 + self.sections[it].detours.len()).sum::<usize>();
            if steps > MOST_STEPS {
                let cause = format!("counting visits would follow more than {MOST_STEPS} detours");
                return log.push(error(&own.place, cause));
            }
            let asks = |&asker: &usize| questions.contains(&(about, Some(asker)));
            if !own.is_untracked && (questions.contains(&(about, None)) || called.iter().any(asks))
            {
                self.sections[about].counts_open = true;
                whole.retain(|it| !called.contains(it));
                whole.into_iter().chain(called).for_each(|it| self.sections[it].leaves.push(about));
            }
        }
    }
}

/// Each call that asks about a node: the function, its place, and the title.
fn titles_asked(expr: &Expr) -> Vec<(&str, &Place, String)> {
    let mut asked = Vec::new();
    expr.walk(&mut |expr| {
        if let ExprKind::Call(name, args) = &expr.kind
            && builtins::asks_about_node(name)
            && let Some(title) = args.first().and_then(Expr::fixed_text)
        {
            asked.push((&**name, &expr.place, title));
        }
    });
    asked
}
