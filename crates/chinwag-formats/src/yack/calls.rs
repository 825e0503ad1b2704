//! Tells the host's commands, which act, from its queries, which only answer.
//!
//! A function acts if it is ever called for its own sake, or if it takes arguments and its answer
//! is only ever stored or passed on. Every call that is left inside an expression is a query.

use std::collections::HashSet;

use super::model::{Code, Kind, Row, Script, Variable};
use super::symbols::Cast;
use crate::writer::Names;

pub fn separate_commands(scripts: &mut [Script], cast: &Cast) {
    let commands = commands(scripts);
    if commands.is_empty() {
        return;
    }
    for (file, script) in scripts.iter_mut().enumerate() {
        for Row { line, mut kind, tags } in std::mem::take(&mut script.rows) {
            let mut hoist =
                Hoist { commands: &commands, file, names: Names::new(), before: vec![] };
            match &mut kind {
                Kind::Set { variable, op: None, value: Code::Call(name, args), .. }
                    if commands.contains(name) && !cast.is_hosts(variable) =>
                {
                    args.iter_mut().for_each(|arg| hoist.commands_in(arg));
                    let (name, args) = (std::mem::take(name), std::mem::take(args));
                    kind = Kind::Do { name, args, into: Some(variable.clone()) };
                }
                Kind::Set { value, .. } => hoist.commands_in(value),
                Kind::Do { args, .. } => args.iter_mut().for_each(|arg| hoist.commands_in(arg)),
                _ => {}
            }
            if hoist.before.is_empty() {
                script.rows.push(Row { line, kind, tags });
            } else {
                let rows = hoist.before.into_iter().chain([kind]).map(|kind| Row::new(line, kind));
                script.rows.extend(tags.guard(line, rows.collect()));
            }
        }
    }
}

fn commands(scripts: &[Script]) -> HashSet<String> {
    let (mut called, mut stored, mut asked) = (HashSet::new(), HashSet::new(), HashSet::new());
    for row in scripts.iter().flat_map(|script| &script.rows) {
        let mut values = row.values();
        match &row.kind {
            Kind::Do { name, .. } => {
                called.insert(name);
            }
            Kind::Set { value: Code::Call(name, args), .. } if !args.is_empty() => {
                stored.insert(name);
                values = args;
            }
            _ => {}
        }
        row.tags.tests.iter().for_each(|test| note_queries(test, false, &mut asked));
        let can_hoist = matches!(row.kind, Kind::Do { .. } | Kind::Set { .. });
        values.iter().for_each(|value| note_queries(value, can_hoist, &mut asked));
    }
    called.into_iter().chain(stored.difference(&asked).copied()).cloned().collect()
}

/// Notes the functions that are called where no command could be.
fn note_queries<'a>(code: &'a Code, can_hoist: bool, asked: &mut HashSet<&'a String>) {
    match code {
        Code::Call(_, args) if can_hoist => {
            args.iter().for_each(|it| note_queries(it, true, asked))
        }
        _ => code.walk(&mut |code| {
            if let Code::Call(name, _) = code {
                asked.insert(name);
            }
        }),
    }
}

/// Moves the commands out of one statement, into rows before it that keep their answers.
struct Hoist<'a> {
    commands: &'a HashSet<String>,
    file: usize,
    names: Names,
    before: Vec<Kind>,
}

impl Hoist<'_> {
    fn commands_in(&mut self, code: &mut Code) {
        let Code::Call(name, args) = code else { return };
        args.iter_mut().for_each(|arg| self.commands_in(arg));
        if self.commands.contains(name) {
            let answer = Variable::Answer(self.file, self.names.fresh(&format!("{name}_answer")));
            let (name, args) = (std::mem::take(name), std::mem::take(args));
            self.before.push(Kind::Do { name, args, into: Some(answer.clone()) });
            *code = Code::Variable(answer);
        }
    }
}
