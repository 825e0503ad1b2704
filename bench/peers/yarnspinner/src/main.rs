//! yarnspinner. Its built form is the program in protobuf, with the lines in a file beside it.

use std::any::Any;
use std::collections::HashMap;
use std::fs;
use std::path::Path;
use std::sync::Arc;

use driver::{Engine, Player, Result};
use prost::Message;
use yarnspinner::prelude::*;
use yarnspinner::runtime::MemoryVariableStorage;

/// Unlike the stock provider, this lets playthroughs share their text.
#[derive(Clone, Debug)]
struct SharedLines(Arc<HashMap<LineId, String>>);

impl TextProvider for SharedLines {
    fn clone_shallow(&self) -> Box<dyn TextProvider> {
        Box::new(self.clone())
    }

    fn accept_line_hints(&mut self, _: &[LineId]) {}

    fn get_text(&self, id: &LineId) -> Option<String> {
        self.0.get(id).cloned()
    }

    fn set_language(&mut self, _: Option<Language>) {}

    fn get_language(&self) -> Option<Language> {
        None
    }

    fn are_lines_available(&self) -> bool {
        true
    }

    fn as_any(&self) -> &dyn Any {
        self
    }

    fn as_any_mut(&mut self) -> &mut dyn Any {
        self
    }
}

struct Game(Dialogue);

impl Engine for Game {
    type Content = (Vec<u8>, SharedLines);

    fn compile(source: &Path, built: &Path) -> Result {
        let mut compiler = YarnCompiler::new();
        for file in fs::read_dir(source)? {
            compiler.try_read_file(file?.path())?;
        }
        let compiled = compiler.compile()?;
        let rows = compiled.string_table.iter().map(|(id, line)| format!("{id}\t{}\n", line.text));
        fs::write(built.with_extension("lines"), rows.collect::<String>())?;
        Ok(fs::write(built, compiled.program.ok_or("no program")?.encode_to_vec())?)
    }

    fn load(built: &Path) -> Result<Self::Content> {
        let rows = fs::read_to_string(built.with_extension("lines"))?;
        let pairs = rows.lines().filter_map(|row| row.split_once('\t'));
        let lines = pairs.map(|(id, text)| (id.into(), text.into())).collect();
        Ok((fs::read(built)?, SharedLines(Arc::new(lines))))
    }

    fn start((program, lines): &Self::Content) -> Result<Self> {
        let variables = Box::new(MemoryVariableStorage::new());
        let mut dialogue = Dialogue::new(variables, lines.clone_shallow());
        dialogue.add_program(YarnProgram::decode(&program[..])?).set_node("Start")?;
        Ok(Self(dialogue))
    }

    fn step(&mut self, player: &mut Player) -> Result {
        loop {
            for event in self.0.continue_()? {
                match event {
                    DialogueEvent::Line(line) => player.joined_line(&line.text),
                    DialogueEvent::Options(mut options) => {
                        options.retain(|option| option.is_available);
                        options.iter().for_each(|option| player.choice(&option.line.text));
                        self.0.set_selected_option(options[player.pick(options.len())].id)?;
                    }
                    _ => continue,
                }
                return Ok(());
            }
        }
    }
}

fn main() -> Result {
    driver::main(|_, job| driver::run::<Game>(job))
}
