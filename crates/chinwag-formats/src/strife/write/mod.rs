//! Strife's own formats as output: binary lumps, USDF and WADs.

use chinwag_syntax::{Diagnostic, SourceFile};

use super::detect::{self, COMMON};
use super::limits::Budget;
use super::model::Layout;
use super::read::{self, tokens, tree};
use super::report::{Report, refusal};
use crate::Input;

mod binary;
mod pack;

pub use pack::{Slot, pack};

/// What was made, unless one of the diagnostics is an error.
pub type Written<T> = (Option<T>, Vec<Diagnostic>);

/// The binary lump for a USDF script.
pub fn compile(input: &Input, layout: Layout) -> Written<Vec<u8>> {
    let mut budget = Budget::default();
    if let Err(cause) = admit(input, false, &mut budget) {
        return (None, vec![refusal(&input.path, cause)]);
    }
    let file = SourceFile::new(&input.path, tokens::decode_file(&input.bytes));
    let mut report = Report::new(file, true);
    let tree = tree::parse(&mut report, &mut budget.keys);
    let bytes = tree.map(|tree| binary::lump(&tree, layout, &mut report));
    (bytes.filter(|_| !report.has_errors()), report.finish())
}

/// The USDF for a binary lump of either layout.
pub fn decompile(input: &Input) -> Written<String> {
    if let Err(cause) = admit(input, true, &mut Budget::default()) {
        return (None, vec![refusal(&input.path, cause)]);
    }
    let (is_common, mut diagnostics) = (detect::lump_name(&input.path) == COMMON, Vec::new());
    let text = read::binary::decompile(&input.path, &input.bytes, is_common, &mut diagnostics);
    (text.map(|(text, _)| text), diagnostics)
}

/// One lump of a WAD or PK3, by its name, or by its map's name for a DIALOGUE. The name may be
/// left out if there is only one script.
pub fn unpack(archive: &Input, name: Option<&str>) -> Written<Input> {
    let mut diagnostics = Vec::new();
    let lumps = match super::archive::contents(archive, &mut Budget::default(), &mut diagnostics) {
        Ok(contents) => contents.scripts,
        Err(error) => return (None, vec![*error]),
    };
    let titles = Vec::from_iter(lumps.iter().map(|lump| lump.title.as_str())).join(", ");
    let mut fitting = lumps;
    fitting.retain(|lump| name.is_none_or(|name| lump.title.eq_ignore_ascii_case(name)));
    let cause = match (fitting.pop(), name) {
        (Some(lump), _) if fitting.is_empty() || name.is_some() => {
            return (Some(Input { path: lump.path, bytes: lump.bytes }), diagnostics);
        }
        _ if titles.is_empty() => "there is no dialogue in this".to_owned(),
        (_, Some(name)) => format!("it has no script `{name}`, only {titles}"),
        (_, None) => format!("it has several scripts; pick one with `--lump`: {titles}"),
    };
    (None, vec![refusal(&archive.path, cause)])
}

fn admit(input: &Input, wants_binary: bool, budget: &mut Budget) -> Result<(), String> {
    if detect::is_archive(&input.path, &input.bytes) {
        return Err("this is an archive, not a script".into());
    }
    match (detect::is_binary(&input.bytes), wants_binary) {
        (true, false) => Err("this is a binary lump already".into()),
        (false, true) => Err("this is not a binary lump; it may be text already".into()),
        _ => budget.admit_script(input.bytes.len()),
    }
}
