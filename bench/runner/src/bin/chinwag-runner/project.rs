//! A folder of scripts, and what the compiler makes of it.

use std::fs;
use std::path::Path;

use chinwag::Story;
use chinwag_compiler::{Compiler, Input, Settings, Source};
use driver::Result;

pub fn read(folder: &Path) -> Result<Vec<Source>> {
    let mut sources = Vec::new();
    for entry in fs::read_dir(folder)? {
        let path = entry?.path();
        if let Some(module) = path.file_name().and_then(|name| name.to_str()?.strip_suffix(".wag"))
        {
            sources.push(Source::new(module, fs::read_to_string(&path)?));
        }
    }
    Ok(sources)
}

pub fn build(compiler: &mut Compiler, sources: Vec<Source>) -> Result<Story> {
    let build = compiler.build(Input::Sources(sources, Settings::default()), Vec::new());
    build.story.ok_or_else(|| "the story has errors, which `chinwag check` will show".into())
}

/// What `chinwag build` does.
pub fn compile(folder: &Path, built: &Path) -> Result {
    let mut compiler = Compiler::default();
    let story = build(&mut compiler, read(folder)?)?;
    if !compiler.unstamped(None).is_empty() {
        return Err("the story is not stamped".into());
    }
    Ok(fs::write(built, story.to_bytes())?)
}

/// What `chinwag fmt` does.
pub fn stamp(folder: &Path) -> Result {
    let mut compiler = Compiler::default();
    build(&mut compiler, read(folder)?)?;
    for (source, text) in compiler.format(None) {
        fs::write(folder.join(&source.file.path), text.map_err(|_| "a script does not parse")?)?;
    }
    Ok(())
}
