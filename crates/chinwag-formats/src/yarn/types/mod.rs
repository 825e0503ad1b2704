//! The types of variables and of the game's functions, inferred from their use in all files.

use std::collections::{BTreeMap, HashMap, HashSet};

use chinwag_syntax::{Diagnostic, Place};
use petgraph::graph::DiGraph;

use super::error;
use super::model::{Case, Expr, ExprKind, Kind, Membership, Script, Statement, nodes};
pub use enums::Enum;
pub use numbers::is_whole;

pub mod builtins;
mod enums;
mod infer;
mod loose;
mod numbers;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ty {
    Bool,
    Number,
    Text,
    Enum(usize),
}

impl Ty {
    pub fn named(name: &str) -> Option<Ty> {
        match &*name.to_lowercase() {
            "bool" | "boolean" => Some(Ty::Bool),
            "number" => Some(Ty::Number),
            "string" => Some(Ty::Text),
            _ => None,
        }
    }
}

/// What a project's definitions say of one of the game's functions.
#[derive(Default)]
pub struct Signature {
    pub params: Vec<Option<Ty>>,
    pub answer: Option<Ty>,
}

pub struct Variable<'a> {
    /// Its declaration, or else its first use.
    pub first: &'a Expr,
    /// Its declared value.
    pub value: Option<&'a Expr>,
}

impl Variable<'_> {
    pub fn is_smart(&self) -> bool {
        self.value.is_some_and(|value| !value.is_literal())
    }
}

struct Function {
    answer: usize,
    params: Vec<usize>,
    /// Whether the definitions name it. If so, they alone say what it takes.
    is_defined: bool,
}

#[derive(Default)]
pub struct Types<'a> {
    /// Whether the scripts are Yarn 1, whose operators convert their sides.
    pub is_loose: bool,
    pub variables: BTreeMap<&'a str, Variable<'a>>,
    pub enums: Vec<Enum<'a>>,
    pub enum_names: HashMap<&'a str, usize>,
    pub fractional: HashSet<&'a str>,
    /// The functions whose answer is used somewhere.
    pub queries: HashSet<&'a str>,
    functions: HashMap<&'a str, Function>,
    /// Sets of slots that have one type. Each slot leads towards the one that stands for its set.
    parents: Vec<usize>,
    known: Vec<Option<Ty>>,
    /// What can be judged only once all plain uses are known.
    deferred: Vec<&'a Expr>,
    sums: Vec<&'a Expr>,
    log: Vec<Diagnostic>,
}

impl<'a> Types<'a> {
    pub fn of(
        scripts: &'a [Script],
        defined: &'a HashMap<String, Signature>,
        log: &mut Vec<Diagnostic>,
    ) -> Self {
        let all: Vec<_> = scripts.iter().flat_map(Script::statements).collect();
        if scripts.iter().any(|it| it.version.is_old()) {
            let mut types = Self::loose(&all);
            log.append(&mut types.log);
            return types;
        }
        let mut types = Self { fractional: numbers::fractional(&all), ..Self::default() };
        for (name, signature) in defined {
            let params = signature.params.iter().map(|&ty| types.slot(ty)).collect();
            let answer = types.slot(signature.answer);
            types.functions.insert(name, Function { answer, params, is_defined: true });
        }
        let mut declarers = HashMap::new();
        for script in scripts {
            for statement in script.statements() {
                types.declare(statement, &script.projects, &mut declarers);
            }
        }
        if types.log.is_empty() {
            // Declarations go first, so that a clash is blamed on the use.
            let (first, rest): (Vec<_>, Vec<_>) =
                all.iter().partition(|it| matches!(it.kind, Kind::Declare(..)));
            first.into_iter().chain(rest).for_each(|statement| types.statement(statement));
            let when = nodes(scripts).flat_map(|(_, node)| &node.when).flat_map(|it| &it.condition);
            when.for_each(|condition| types.expect(condition, Ty::Bool));
            types.settle();
            types.check_smart_variables();
        }
        log.append(&mut types.log);
        types
    }

    /// None if only the game knows.
    pub fn of_expr(&self, expr: &Expr) -> Option<Ty> {
        self.known[expr.slot.get()]
    }

    /// Whether it rolls dice, itself or through smart variables.
    pub fn holds_chance(&self, expr: &Expr) -> bool {
        let (mut waiting, mut followed, mut rolls) = (vec![expr], HashSet::new(), false);
        while let Some(expr) = waiting.pop() {
            expr.walk(&mut |it| match &it.kind {
                ExprKind::Call(name, _) => rolls |= builtins::is_chance(name),
                ExprKind::Variable(name) if followed.insert(name) => {
                    waiting.extend(self.variables[&**name].value)
                }
                _ => {}
            });
        }
        rolls
    }

    fn fail(&mut self, place: &Place, cause: impl Into<String>) {
        self.log.push(error(place, cause));
    }

    /// Projects may each declare a name, if they agree. `declarers` are those that have.
    fn declare(
        &mut self,
        statement: &'a Statement,
        projects: &'a Membership,
        declarers: &mut HashMap<&'a str, Vec<&'a Membership>>,
    ) {
        let mut is_new_here = |name: &'a str| {
            let earlier = declarers.entry(name).or_default();
            let is_new = !earlier.iter().any(|it| it.meets(projects));
            earlier.extend(is_new.then_some(projects));
            is_new
        };
        match &statement.kind {
            Kind::Enum(name, cases) if self.enum_names.contains_key(&**name) => {
                let old = self.enum_names[&**name];
                let spelled = |it: &'a Case| (&it.name, it.raw.as_ref().map(Expr::written));
                let agree = cases.iter().map(spelled).eq(self.enums[old].cases.iter().map(spelled));
                if !(is_new_here(name) && agree) {
                    self.fail(&statement.place, format!("the enum `{name}` is declared twice"))
                }
            }
            Kind::Enum(name, cases) => match Enum::new(&statement.place, name, cases) {
                Ok(new) => {
                    is_new_here(name);
                    self.enum_names.insert(name, self.enums.len());
                    self.enums.push(new);
                }
                Err(error) => self.log.push(*error),
            },
            Kind::Declare(first, value, _) => {
                let (name, is_new_here) = (first.name(), is_new_here(first.written()));
                let Some(old) = self.variables.get(name) else {
                    first.slot.set(self.slot(None));
                    self.variables.insert(name, Variable { first, value: Some(value) });
                    return;
                };
                first.slot.set(old.first.slot.get());
                let error = if !is_new_here {
                    error(&first.place, format!("`${name}` is declared twice"))
                } else if old.value.map(Expr::written) != Some(value.written()) {
                    error(&first.place, format!("two projects give `${name}` different values"))
                        .with_help("make them agree, or import one project at a time")
                } else {
                    return;
                };
                self.log.push(error.with_related(old.first.place.clone(), "it is also here"));
            }
            _ => {}
        }
    }

    fn check_smart_variables(&mut self) {
        let mut graph = DiGraph::<&Expr, ()>::new();
        let smart = || self.variables.iter().filter(|it| it.1.is_smart());
        let nodes: HashMap<_, _> =
            smart().map(|(name, it)| (*name, graph.add_node(it.first))).collect();
        for (name, value) in smart().filter_map(|(name, it)| Some((name, it.value?))) {
            value.walk(&mut |expr| {
                if let Some(&used) = nodes.get(expr.name()) {
                    graph.add_edge(nodes[name], used, ());
                }
            });
        }
        if let Err(circle) = petgraph::algo::toposort(&graph, None) {
            let variable = graph[circle.node_id()];
            let cause = format!("the smart variable `${}` depends on itself", variable.name());
            self.fail(&variable.place, cause);
        }
    }
}
