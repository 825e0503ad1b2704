//! Finds all that a story declares, and what it declares twice.

use super::Resolver;
use super::names::Scope;
use crate::ink::model::{
    At, Expr, External, FlowKind, List, ROOT, Variable, VariableId, VariableKind,
};
use crate::ink::read::faults::Outcome;
use crate::ink::read::tree::{Entry, Flow, Form, Heading, Item, walk};

impl Resolver<'_> {
    pub fn declare(&mut self, flows: &mut [Flow]) {
        self.names.scopes.extend(flows.iter().map(|it| Scope {
            is_lone_stitch: it.heading == Heading::LoneStitch,
            parameters: it.parameters.clone(),
            ..Scope::default()
        }));
        for place in 0..self.story.places.len() {
            let outcome = self.declare_place(place);
            self.faults.note(outcome);
        }
        for (id, flow) in flows.iter_mut().enumerate() {
            (self.flow, self.at) = (id, flow.at);
            for parameter in &flow.parameters {
                let kind = match parameter.is_reference {
                    true => VariableKind::Reference(id),
                    false => VariableKind::Parameter(id),
                };
                let outcome = self.declare_variable(&parameter.name, kind);
                self.story.flows[id].parameters.extend(self.faults.note(outcome));
            }
            walk(&mut flow.body, &mut |item| {
                let outcome = self.declare_item(item);
                self.faults.note(outcome);
            });
        }
    }

    fn twice<T>(&self, name: &str, first: At) -> Outcome<T> {
        self.fail(format!("`{name}` is already declared, on {}", self.line(first, self.at)))
    }

    fn declare_place(&mut self, id: usize) -> Outcome<()> {
        let place = &self.story.places[id];
        let parent = self.parent(place.flow).unwrap_or(ROOT);
        let Some(name) = &place.name else {
            return Ok(());
        };
        self.at = place.at;
        let table = if id == place.flow {
            if self.story.flows[parent].kind == FlowKind::Function {
                return self.fail("a function cannot have stitches");
            }
            &mut self.names.scopes[parent].flows
        } else {
            if parent != ROOT {
                self.names.scopes[parent].inner_labels.entry(name.clone()).or_insert(id);
            }
            &mut self.names.scopes[place.flow].labels
        };
        match *table.entry(name.clone()).or_insert(id) {
            first if first == id => Ok(()),
            first => self.twice(name, self.story.places[first].at),
        }
    }

    fn declare_item(&mut self, item: &Item) -> Outcome<()> {
        self.at = item.at;
        // First values are filled in once all names are known.
        let unset = Expr::Int(0);
        match &item.form {
            Form::Global { name, is_constant: true, .. }
                if self.names.constants.contains_key(name) => {}
            Form::Global { name, is_constant: true, .. } => {
                let id = self.add_variable(name, VariableKind::Constant(unset));
                self.names.constants.insert(name.clone(), id);
            }
            Form::Global { name, .. } => {
                _ = self.declare_variable(name, VariableKind::Global(unset))?
            }
            Form::Assign { name, declares: true, .. } => {
                self.declare_variable(name, VariableKind::Temp(self.flow))?;
            }
            Form::List { name, entries } => self.declare_list(name, entries)?,
            Form::External { name, parameters } => {
                if let Some(&first) = self.names.externals.get(name) {
                    return self.twice(name, self.story.externals[first].at);
                }
                let flow = self.names.scopes[ROOT].flows.get(name).copied();
                let fallback = flow.filter(|&it| self.story.flows[it].kind == FlowKind::Function);
                self.names.externals.insert(name.clone(), self.story.externals.len());
                let (name, parameters) = (name.clone(), parameters.clone());
                self.story.externals.push(External { name, parameters, fallback, at: item.at });
            }
            _ => {}
        }
        Ok(())
    }

    fn declare_list(&mut self, name: &str, entries: &[Entry]) -> Outcome<()> {
        let id = self.story.lists.len();
        let on = entries.iter().enumerate().filter(|it| it.1.is_on).map(|it| (id, it.0)).collect();
        let variable = self.declare_variable(name, VariableKind::Global(Expr::Items(on)))?;
        let items = entries.iter().map(|it| (it.name.clone(), it.number)).collect();
        self.story.lists.push(List { variable, items });
        self.names.lists.insert(name.to_owned(), id);
        for (index, Entry { name: item, .. }) in entries.iter().enumerate() {
            if self.names.items.insert(format!("{name}.{item}"), vec![(id, index)]).is_some() {
                return self.fail(format!("the list `{name}` has `{item}` twice"));
            }
            self.names.items.entry(item.clone()).or_default().push((id, index));
        }
        Ok(())
    }

    fn declare_variable(&mut self, name: &str, kind: VariableKind) -> Outcome<VariableId> {
        let scope = if matches!(kind, VariableKind::Global(_)) { ROOT } else { self.flow };
        if let Some(&first) = self.names.scopes[scope].variables.get(name) {
            return self.twice(name, self.story.variables[first].at);
        }
        let is_written = matches!(kind, VariableKind::Global(_) | VariableKind::Temp(_));
        let id = self.add_variable(name, kind);
        self.names.scopes[scope].variables.insert(name.to_owned(), id);
        self.names.homes.extend(is_written.then_some((id, self.flow)));
        Ok(id)
    }

    fn add_variable(&mut self, name: &str, kind: VariableKind) -> VariableId {
        self.story.variables.push(Variable { name: name.to_owned(), kind, at: self.at });
        self.story.variables.len() - 1
    }
}
