//! Who uses what, a level at a time.

use chinwag_syntax::{RowKind, VariableKind};

use super::module::Module;
use super::places::Places;
use super::row::RowRef;
use super::{ModuleEntry, ModuleParam, View};
use crate::Workspace;

impl Workspace {
    /// The rows of the module tree under a view, or with none every module of the project.
    pub fn module_tree(&self, under: Option<&View>) -> Vec<ModuleEntry> {
        let places = Places::new(self);
        let entry = |name: &str, module: &str, view: View, overrides: usize| {
            let found = places.module(module);
            ModuleEntry {
                name: name.to_owned(),
                module: module.to_owned(),
                file: found.as_ref().map(|found| found.script.file().to_owned()),
                view,
                uses: found.as_ref().map_or(0, |found| found.uses().len() as u32),
                overrides: overrides as u32,
                is_used: self.census().used.contains(module),
                params: found.as_deref().map(params).unwrap_or_default(),
            }
        };
        let Some(under) = under else {
            let modules = self.scripts().map(|script| &script.source.module);
            let view = |module: &String| View { module: module.clone(), path: Vec::new() };
            return modules.map(|module| entry(module, module, view(module), 0)).collect();
        };
        let Some(user) = places.viewed(under) else { return Vec::new() };
        let of_use = |(alias, row): &(String, RowRef)| {
            let mut view = under.clone();
            view.path.push(alias.clone());
            Some(entry(
                alias,
                &row.used()?.module.value(row.script.text()),
                view,
                row.children().count(),
            ))
        };
        user.module.uses().iter().filter_map(of_use).collect()
    }
}

pub(crate) fn params(module: &Module) -> Vec<ModuleParam> {
    let param = |row: RowRef| {
        let RowKind::Variable(variable) = row.kind() else { return None };
        let variable = row.script.tree[variable];
        (variable.kind == VariableKind::Param).then(|| ModuleParam {
            name: row.source(variable.name).to_owned(),
            type_name: variable.ty.map(|ty| row.source(ty).to_owned()),
            default: variable.value.map(|value| row.expression(value).to_owned()),
        })
    };
    RowRef::all(module.script).filter_map(param).collect()
}
