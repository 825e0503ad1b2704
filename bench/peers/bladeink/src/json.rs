//! From ink to JSON, which each playthrough parses for itself.

use std::path::Path;

use bladeink::story::Story;
use bladeink_compiler::{Compiler, CompilerOptions};
use driver::Result;

pub type Content = String;

pub fn compile(ink: &str) -> Result<String> {
    let options = CompilerOptions { count_all_visits: false, ..Default::default() };
    Ok(Compiler::with_options(options).compile(ink)?)
}

pub fn load(built: &Path, _mapped: bool) -> Result<Content> {
    Ok(std::fs::read_to_string(built)?)
}

pub fn start(json: &Content) -> Result<Story> {
    Ok(Story::new_with_seed(json, 1)?)
}
