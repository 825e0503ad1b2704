//! Yack, the dialogue scripts of Thimbleweed Park and Delores, and their Lua dialect.
//!
//! A file is read into flat rows, code included. Small passes then rewrite those rows, types are
//! inferred over all files together, and each file is written as one module.

use crate::report::{Report, in_file_order};
use crate::{Imported, Input};

mod calls;
mod flow;
mod init;
mod labels;
mod model;
mod properties;
mod read;
mod settings;
mod speech;
mod symbols;
mod talks;
mod types;
mod write;

pub(crate) fn import(inputs: &[&Input], project: &mut Imported) {
    let modules = Vec::from_iter(inputs.iter().map(|input| input.module()));
    let files = properties::Files::of(&modules);
    let mut scripts: Vec<_> =
        inputs.iter().enumerate().map(|(index, input)| read::read(input, index, &files)).collect();
    scripts.iter_mut().for_each(labels::resolve);
    if !scripts.iter().any(|script| script.report.has_errors()) {
        let cast = symbols::Cast::of(&scripts);
        for script in &mut scripts {
            properties::warn_of_strays(script);
            speech::spell_out(script, &cast);
            init::take_first_values(script, &cast);
        }
        calls::separate_commands(&mut scripts, &cast);
        let symbols = symbols::Symbols::of(&mut scripts, cast);
        for script in &mut scripts {
            flow::fold_ifs_into_menus(&mut script.rows);
            let flow = flow::shape(&script.rows, &mut script.report);
            project.talks.extend(talks::of(script, &flow));
            project.sources.push(write::module(script, &flow, &symbols));
        }
    }
    for script in scripts {
        project.diagnostics.extend(in_file_order(script.report.diagnostics));
    }
}
