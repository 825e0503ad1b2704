//! `setProperty` and `getProperty`: the store in which `YACK("x")` is the file's own property `x`.

use std::collections::HashMap;

use chinwag_syntax::composed;

use super::model::{Code, Kind, Script, Variable};

pub const GET: &str = "getProperty";
pub const SET: &str = "setProperty";

/// The index of each imported file, by its module.
pub struct Files<'a>(HashMap<&'a str, usize>);

impl<'a> Files<'a> {
    pub fn of(modules: &'a [String]) -> Self {
        Self(modules.iter().enumerate().map(|(index, module)| (&**module, index)).collect())
    }

    /// The variable that holds a property of a file or of anything else.
    pub fn variable(&self, owner: &str, name: &str) -> Variable {
        match module_of(&composed(owner)).and_then(|module| self.0.get(module)) {
            Some(&file) => Variable::Own(file, name.to_owned()),
            None => Variable::Property(format!("{owner}.{name}")),
        }
    }
}

fn module_of(owner: &str) -> Option<&str> {
    let (stem, extension) = owner.rsplit(['/', '\\']).next()?.rsplit_once('.')?;
    extension.eq_ignore_ascii_case("yack").then_some(stem)
}

/// Tells where a script may mean a variable that it does not reach.
pub fn warn_of_strays(script: &mut Script) {
    for row in &script.rows {
        let (mut called, mut used) = (Vec::new(), Vec::from_iter(row.assigned()));
        if let Kind::Do { name, .. } = &row.kind {
            called.push(name);
        }
        row.walk(&mut |code| match code {
            Code::Call(name, _) => called.push(name),
            Code::Variable(variable) => used.push(variable),
            _ => {}
        });
        if let Some(name) = called.iter().find(|name| [GET, SET].contains(&name.as_str())) {
            let message = format!(
                "only play can tell which property this `{name}` means, so it goes to the game"
            );
            let help = "the game must get or set the story's variable of that name";
            script.report.warn(row.line, message, help);
        }
        let file = used.iter().find_map(|variable| match variable {
            Variable::Property(path) => {
                path.rsplit_once('.').map(|it| it.0).filter(|owner| module_of(owner).is_some())
            }
            _ => None,
        });
        if let Some(file) = file {
            let message =
                format!("`{file}` is not among these files, so its property is a new variable");
            script.report.warn(row.line, message, "import the two files together");
        }
    }
}
