//! Everything that the scripts name, with one name and type for all files.

use std::collections::{HashMap, HashSet};

use super::init;
use super::model::{Code, Kind, Row, Script, Variable};
use super::types::{self, Types};
use crate::writer::{Names, Speaker, Type};

/// What the bare names in code stand for.
pub struct Cast {
    speakers: HashSet<String>,
    /// The paths that a script makes: with `<-`, or as a bare name set in `init`.
    defined: HashSet<String>,
    assigned: HashSet<String>,
}

impl Cast {
    pub fn of(scripts: &[Script]) -> Self {
        let [speakers, defined, assigned] = Default::default();
        let mut cast = Self { speakers, defined, assigned };
        for script in scripts {
            let init = init::block(&script.rows).unwrap_or_default();
            for (index, row) in script.rows.iter().enumerate() {
                match &row.kind {
                    Kind::Say { speaker, .. } => drop(cast.speakers.insert(speaker.clone())),
                    Kind::Set { variable: Variable::Path(path), op, declares, .. } => {
                        let is_made = op.is_none() && init.contains(&index) && !path.contains('.');
                        cast.defined.extend((*declares || is_made).then(|| path.clone()));
                        cast.assigned.insert(path.clone());
                    }
                    _ => {}
                }
            }
        }
        cast
    }

    pub fn is_actor(&self, variable: &Variable) -> bool {
        let Variable::Path(name) = variable else { return false };
        let speaks = self.speakers.contains(name) || !matches!(speaker(name), Speaker::Declared(_));
        speaks && !self.assigned.contains(name)
    }

    pub fn is_hosts(&self, variable: &Variable) -> bool {
        matches!(variable, Variable::Path(path) if !self.defined.contains(path))
    }
}

pub fn speaker(name: &str) -> Speaker {
    match name {
        "player" | "agent" => Speaker::Player,
        "other" => Speaker::Npc,
        _ => Speaker::Declared(name.to_owned()),
    }
}

/// Something to declare.
#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Symbol {
    Character(String),
    Variable(Variable),
    Query(String),
    Command(String),
}

pub struct Symbols {
    pub cast: Cast,
    pub types: Types,
    /// The names that every module sees.
    shared: Names,
    names: HashMap<Symbol, String>,
    first_values: HashMap<Variable, Code>,
    /// The variables of one file that another reaches.
    lent: HashSet<Symbol>,
}

impl Symbols {
    pub fn of(scripts: &mut [Script], cast: Cast) -> Self {
        let types = types::infer(scripts, &cast);
        let (shared, names, first_values, lent) = Default::default();
        let mut symbols = Self { cast, types, shared, names, first_values, lent };
        let mut all = Vec::new();
        for (file, script) in scripts.iter_mut().enumerate() {
            all.extend(symbols.used_by(script).into_iter().map(|(it, line)| (it, file, line)));
            symbols.agree_on_first_values(script);
        }
        let is_lent = |(symbol, file, _): &&(Symbol, usize, u32)| matches!(symbol, Symbol::Variable(Variable::Own(owner, _)) if owner != file);
        symbols.lent = all.iter().filter(is_lent).map(|(symbol, ..)| symbol.clone()).collect();
        all.sort_by_key(|(symbol, ..)| Self::rank(symbol));
        // The game reaches a file's variable by its path, which nothing else may then have.
        let path_of =
            |scripts: &[Script], owner: usize, name| format!("{}.{name}", scripts[owner].module);
        let own_paths = HashSet::<_>::from_iter(all.iter().filter_map(|it| match &it.0 {
            Symbol::Variable(Variable::Own(owner, name)) => {
                Some(path_of(scripts, *owner, name.clone()))
            }
            _ => None,
        }));
        let mut own_names = vec![Names::new(); scripts.len()];
        for (symbol, file, line) in all {
            if symbols.names.contains_key(&symbol) {
                continue;
            }
            let path;
            let (wanted, name) = match &symbol {
                Symbol::Command(name) => (name, symbols.shared.command(name)),
                Symbol::Query(name) => (name, symbols.shared.query(name)),
                // A function hides no character, but a variable would.
                Symbol::Character(name) if symbols.shared.contains(name) => (name, name.clone()),
                Symbol::Character(name) => (name, symbols.shared.unique(name.clone())),
                Symbol::Variable(Variable::Own(owner, name)) if symbols.is_lent(&symbol) => {
                    path = path_of(scripts, *owner, name.clone());
                    (&path, symbols.shared.fresh_dotted(&path))
                }
                Symbol::Variable(Variable::Own(_, name) | Variable::Answer(_, name)) => {
                    (name, symbols.local_name(name, &mut own_names[file]))
                }
                Symbol::Variable(Variable::Property(name)) if own_paths.contains(name) => {
                    (name, symbols.shared.fresh_dotted(&name.replacen('.', "_.", 1)))
                }
                Symbol::Variable(
                    Variable::Yack(name)
                    | Variable::Global(name)
                    | Variable::Property(name)
                    | Variable::Path(name),
                ) => (name, symbols.shared.fresh_dotted(name)),
            };
            if name != *wanted {
                let message =
                    format!("the name `{wanted}` is taken or not allowed, so it is `{name}`");
                scripts[file].report.warn(line, message, "the game must use the new name");
            }
            symbols.names.insert(symbol, name);
        }
        symbols
    }

    /// Who keeps a contested name, lowest first: the game's own names are the hardest to change.
    fn rank(symbol: &Symbol) -> u8 {
        match symbol {
            Symbol::Command(_) => 0,
            Symbol::Query(_) => 1,
            Symbol::Character(_) => 2,
            Symbol::Variable(Variable::Path(_)) => 3,
            Symbol::Variable(Variable::Global(_) | Variable::Property(_)) => 4,
            Symbol::Variable(Variable::Yack(_)) => 5,
            Symbol::Variable(Variable::Own(..)) => 6,
            Symbol::Variable(Variable::Answer(..)) => 7,
        }
    }

    fn agree_on_first_values(&mut self, script: &mut Script) {
        for first in &script.first_values {
            let agreed = self.first_values.entry(first.variable.clone());
            if *agreed.or_insert_with(|| first.value.clone()) != first.value {
                let name = first.variable.name();
                let message = format!("an earlier file gives `{name}` another first value");
                script.report.warn(first.line, message, "the earlier one is kept");
            }
        }
    }

    /// What a script must declare, each with the line of its first use.
    pub fn used_by(&self, script: &Script) -> Vec<(Symbol, u32)> {
        let of_variable = |variable: &Variable, line| (self.of_variable(variable), line);
        let mut used: Vec<_> =
            script.first_values.iter().map(|it| of_variable(&it.variable, it.line)).collect();
        for row in &script.rows {
            used.extend(self.in_row(row).into_iter().map(|symbol| (symbol, row.line)));
        }
        used.extend(
            script.in_host_code.iter().map(|(variable, line)| of_variable(variable, *line)),
        );
        let mut seen = HashSet::new();
        used.retain(|(symbol, _)| match symbol {
            Symbol::Character(name) if !matches!(speaker(name), Speaker::Declared(_)) => false,
            _ => seen.insert(symbol.clone()),
        });
        used
    }

    fn in_row(&self, row: &Row) -> Vec<Symbol> {
        let mut used: Vec<_> = row.assigned().map(|it| self.of_variable(it)).into_iter().collect();
        match &row.kind {
            Kind::Say { speaker, .. } => used.push(Symbol::Character(speaker.clone())),
            Kind::Do { name, .. } => used.push(Symbol::Command(name.clone())),
            _ => {}
        }
        row.walk(&mut |code| match code {
            Code::Variable(variable) => used.push(self.of_variable(variable)),
            Code::Call(name, _) => used.push(Symbol::Query(name.clone())),
            _ => {}
        });
        used
    }

    fn of_variable(&self, variable: &Variable) -> Symbol {
        if self.cast.is_actor(variable) {
            Symbol::Character(variable.name().to_owned())
        } else {
            Symbol::Variable(variable.clone())
        }
    }

    /// A name for something of one module's own, which hides nothing that all modules see.
    pub fn local_name(&self, wanted: &str, taken: &mut Names) -> String {
        loop {
            let name = taken.fresh(wanted);
            if !self.shared.contains(&name) {
                return name;
            }
        }
    }

    pub fn name_and_type(&self, symbol: &Symbol) -> (&str, Type) {
        (&self.names[symbol], self.types.of(symbol))
    }

    pub fn is_lent(&self, symbol: &Symbol) -> bool {
        self.lent.contains(symbol)
    }

    pub fn first_value(&self, variable: &Variable) -> Option<&Code> {
        self.first_values.get(variable)
    }
}
