//! bladeink. Each form is a build of its own, since the image's feature changes the runtime.

#[cfg_attr(feature = "image", path = "image.rs")]
#[cfg_attr(not(feature = "image"), path = "json.rs")]
mod form;

use std::path::Path;

use bladeink::story::Story;
use driver::{Engine, Player, Result};

struct Game<const MAPPED: bool>(Story);

impl<const MAPPED: bool> Engine for Game<MAPPED> {
    type Content = form::Content;

    fn compile(source: &Path, built: &Path) -> Result {
        Ok(std::fs::write(built, form::compile(&std::fs::read_to_string(source)?)?)?)
    }

    fn load(built: &Path) -> Result<form::Content> {
        form::load(built, MAPPED)
    }

    fn start(content: &form::Content) -> Result<Self> {
        form::start(content).map(Self)
    }

    fn step(&mut self, player: &mut Player) -> Result {
        while self.0.can_continue() {
            let line = self.0.cont()?;
            if !line.trim_ascii().is_empty() {
                player.joined_line(&line);
                return Ok(());
            }
        }
        let choices = self.0.get_current_choice_infos();
        choices.iter().for_each(|choice| player.choice(&choice.text));
        Ok(self.0.choose_choice_index(player.pick(choices.len()))?)
    }

    fn save(&mut self) -> Result<Option<Vec<u8>>> {
        Ok(Some(self.0.save_state()?.into_bytes()))
    }

    fn restore(&mut self, save: &[u8]) -> Result {
        Ok(self.0.load_state(str::from_utf8(save)?)?)
    }
}

fn main() -> Result {
    driver::main(|form, job| match form {
        "mapped" => driver::run::<Game<true>>(job),
        _ => driver::run::<Game<false>>(job),
    })
}
