//! The names of modules, sections, variables and labels.

use std::collections::{HashMap, HashSet};

use super::plan::flow_at;
use super::rows::Label;
use crate::ink::model::{FileId, FlowId, FlowKind, ROOT, Story, VariableKind};
use crate::writer::{Expr, Names, Type, legal_name};

struct Spot {
    file: FileId,
    /// A section's name, or the id that is wanted.
    name: String,
    is_section: bool,
    /// The id that it was given, once something needs it.
    id: Option<String>,
}

pub struct Naming {
    /// All that is declared, in any module.
    pub names: Names,
    pub modules: Vec<String>,
    pub support: String,
    pub flows: Vec<String>,
    /// As a global, parameter or temp.
    pub variables: Vec<String>,
    /// As a heading names a parameter, which differs if it is kept in a global.
    pub given: Vec<String>,
    pub externals: Vec<String>,
    /// The labels that `seen` asks about, and whether a function does.
    pub watched: HashMap<Label, bool>,
    /// Whether the row under way goes to another module than its flow's, so that paths must be whole.
    pub is_abroad: bool,
    twins: HashMap<Label, Label>,
    temp_names: HashSet<String>,
    pub ids: Vec<Names>,
    spots: Vec<Spot>,
    temps: HashMap<(&'static str, usize), String>,
}

pub fn file_of(story: &Story, flow: FlowId) -> FileId {
    if flow == ROOT { 0 } else { story.places[story.flows[flow].place].at.file }
}

impl Naming {
    pub fn of(story: &Story) -> Self {
        let mut taken = HashSet::new();
        let mut module = |path: &str| {
            let name = Vec::from_iter(path.split('/').map(legal_name)).join("/");
            // Some file systems ignore letter case.
            let numbered = (2..).map(|number| format!("{name}_{number}"));
            [name.clone()]
                .into_iter()
                .chain(numbered)
                .find(|it| taken.insert(it.to_lowercase()))
                .unwrap_or_default()
        };
        let modules = Vec::from_iter(story.files.iter().map(|it| module(&it.module)));
        let support = module("ink");

        // The game knows its commands and the globals by name, so they choose first.
        let mut names = Names::new();
        for global in super::support::GLOBALS {
            names.unique(global.into());
        }
        let externals = story.externals.iter().map(|it| names.command(&it.name)).collect();
        let variables = story.variables.iter().map(|it| match it.kind {
            VariableKind::Global(_) | VariableKind::Constant(_) => names.fresh(&it.name),
            _ => String::new(),
        });
        let variables = variables.collect();
        let own =
            |flow: FlowId| story.places[story.flows[flow].place].name.clone().unwrap_or_default();
        let mut flows = vec![String::new()];
        flows.extend((1..story.flows.len()).map(|id| match story.flows[id].kind {
            FlowKind::Stitch(knot) => names.fresh(&format!("{}_{}", own(knot), own(id))),
            _ if story.externals.iter().any(|it| it.fallback == Some(id)) => {
                names.fresh(&format!("{}_fallback", own(id)))
            }
            _ => names.fresh(&own(id)),
        }));
        flows[ROOT] = names.fresh(if names.contains("start") { "opening" } else { "start" });

        let mut counts = vec![0; flows.len()];
        let spots = story.places.iter().enumerate().map(|(id, place)| {
            let is_section = flow_at(story, id).is_some();
            let name = match &place.name {
                _ if is_section => flows[place.flow].clone(),
                Some(name) => legal_name(name).trim_end_matches('_').to_owned(),
                None => {
                    counts[place.flow] += 1;
                    format!("{}_{}", flows[place.flow], counts[place.flow])
                }
            };
            Spot { file: file_of(story, place.flow), name, is_section, id: None }
        });
        let (spots, ids) = (spots.collect(), vec![Names::new(); modules.len()]);
        Self {
            names,
            modules,
            support,
            flows,
            variables,
            externals,
            ids,
            spots,
            given: Vec::new(),
            watched: HashMap::new(),
            is_abroad: false,
            twins: HashMap::new(),
            temp_names: HashSet::new(),
            temps: HashMap::new(),
        }
    }

    /// Parameters and temps of one name share it, and hide nothing.
    pub fn name_locals(&mut self, story: &Story) {
        let mut known = HashMap::new();
        for (variable, name) in
            story.variables.iter().zip(&mut self.variables).filter(|it| it.1.is_empty())
        {
            name.clone_from(
                known.entry(&variable.name).or_insert_with(|| self.names.fresh(&variable.name)),
            );
        }
    }

    /// The section that a variable names while ink has no place in it.
    pub fn nowhere(&self, story: &Story) -> Expr {
        let module =
            if story.files.len() > 1 { format!("{}.", self.modules[0]) } else { String::new() };
        Expr::name(module + &self.flows[ROOT], Type::Any)
    }

    /// A section's `number`th temp for a value on its way.
    pub fn temp(&mut self, kind: &'static str, number: usize) -> String {
        let name = self.temps.entry((kind, number)).or_insert_with(|| self.names.fresh(kind));
        self.temp_names.insert(name.clone());
        name.clone()
    }

    pub fn is_temp(&self, name: &str) -> bool {
        self.temp_names.contains(name)
    }

    /// A place's label in the form of its function that gives text.
    pub fn twin(&mut self, label: Label) -> Label {
        if !self.twins.contains_key(&label) {
            let Spot { file, is_section, .. } = self.spots[label];
            let name = format!("{}_as_text", self.spots[label].name);
            let twin =
                if is_section { self.section(file, &name).0 } else { self.label(file, &name) };
            self.twins.insert(label, twin);
        }
        self.twins[&label]
    }

    pub fn label(&mut self, file: FileId, name: &str) -> Label {
        self.spots.push(Spot { file, name: name.into(), is_section: false, id: None });
        self.spots.len() - 1
    }

    pub fn section(&mut self, file: FileId, name: &str) -> (Label, String) {
        let name = self.names.fresh(name);
        self.spots.push(Spot { file, name: name.clone(), is_section: true, id: None });
        (self.spots.len() - 1, name)
    }

    pub fn rename(&mut self, label: Label, name: String) {
        self.spots[label].name = name;
    }

    pub fn label_count(&self) -> usize {
        self.spots.len()
    }

    pub fn wanted_name(&self, label: Label) -> &str {
        &self.spots[label].name
    }

    /// The label's id, if something refers to it.
    pub fn id(&self, label: Label) -> Option<&str> {
        self.spots[label].id.as_deref()
    }

    /// The label as a row of a file's module names it.
    pub fn target(&mut self, label: Label, from: FileId) -> String {
        let spot = &mut self.spots[label];
        let module =
            if spot.file == from && !self.is_abroad { "" } else { &self.modules[spot.file] };
        match (spot.is_section, module) {
            (true, "") => spot.name.clone(),
            (true, _) => format!("{module}.{}", spot.name),
            _ => format!(
                "{module}@{}",
                spot.id.get_or_insert_with(|| self.ids[spot.file].unique(spot.name.clone()))
            ),
        }
    }
}
