//! Who uses what, a level at a time.

use chinwag_syntax::{RowKind, VariableKind};
use serde::{Deserialize, Serialize};

use super::View;
use super::module::Module;
use super::places::Places;
use crate::Workspace;
use crate::row::RowRef;

/// A row of the module tree.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct ModuleEntry {
    /// A use's alias, or at the top the module's name.
    pub name: String,
    pub module: String,
    /// Absent if the module does not exist.
    pub file: Option<String>,
    pub view: View,
    /// How many uses it has: the rows under it.
    pub uses: u32,
    /// How many overrides its `use` holds.
    pub overrides: u32,
    /// Whether any module uses it.
    pub is_used: bool,
    /// What a new use of it can be given.
    pub params: Vec<ModuleParam>,
}

/// A `param` of a module.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct ModuleParam {
    pub name: String,
    /// As written, if it is.
    pub type_name: Option<String>,
    /// Absent if the param is required.
    pub default: Option<String>,
}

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
