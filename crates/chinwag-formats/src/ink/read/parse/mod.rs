//! ink's grammar. Blanks matter in it, so there are no tokens but signs and words.
//!
//! ink tries its rules in turn, and an error in one that it then gives up is still an error. So here
//! `None` means that a rule does not fit, and a fault ends the file.

use super::comments::separate;
use super::faults::{Faults, Outcome};
use super::tree::{Flow, Form, Item, walk};
use crate::ink::model::FileId;

mod braces;
mod choices;
mod content;
mod cursor;
mod declarations;
mod expressions;
mod flows;
mod statements;

use cursor::Parser;

/// What stands above a file's knots, and its flows.
pub fn script(file: FileId, text: &str, faults: &mut Faults) -> Outcome<(Vec<Item>, Vec<Flow>)> {
    let (code, comments) = separate(text);
    let mut parser = Parser::new(file, &code, &comments);
    let (mut top, mut flows) = parser.flows()?;
    if !parser.rest().trim().is_empty() {
        let cause =
            "ink cannot read this line, and ignores the rest of the file, as does the import";
        faults.warn(parser.here(), cause);
    }
    let mut ignore_include = |item: &mut Item| {
        if let Form::Include(path) = &item.form {
            faults.warn(item.at, format!("ink ignores `{path}`, as it is not included at the top"));
        }
    };
    top.iter_mut().flat_map(Item::blocks).for_each(|it| walk(it, &mut ignore_include));
    flows.iter_mut().for_each(|it| walk(&mut it.body, &mut ignore_include));
    Ok((top, flows))
}
