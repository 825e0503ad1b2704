//! The jobs that every engine is timed on. Each prints one JSON object; see `bench/README.md`.

pub mod meter;
mod player;

use std::hint::black_box;
use std::path::Path;

use meter::{heap_bytes, median_seconds, peak_bytes, timed};
pub use player::Player;

pub type Result<T = ()> = std::result::Result<T, Box<dyn std::error::Error>>;

/// How far a restored game is played, to prove that the save was whole.
const RESUMED_STEPS: u64 = 1000;
const MOST_PLAYTHROUGHS: usize = 100;
const ENOUGH_HEAP: usize = 64 << 20;

/// One playthrough in some engine.
pub trait Engine: Sized {
    /// What its playthroughs can share.
    type Content;

    fn compile(source: &Path, built: &Path) -> Result;
    fn load(built: &Path) -> Result<Self::Content>;
    fn start(content: &Self::Content) -> Result<Self>;
    /// Delivers one line, or delivers and answers one menu.
    fn step(&mut self, player: &mut Player) -> Result;

    /// `None` if the engine cannot save its position.
    fn save(&mut self) -> Result<Option<Vec<u8>>> {
        Ok(None)
    }

    fn restore(&mut self, _save: &[u8]) -> Result {
        Err("this engine cannot restore".into())
    }
}

/// Calls `choose` with the form and the job that the command line names.
pub fn main(choose: impl FnOnce(&str, &[&str]) -> Result) -> Result {
    let args: Vec<String> = std::env::args().skip(1).collect();
    let args: Vec<&str> = args.iter().map(String::as_str).collect();
    let (form, job) = args.split_first().ok_or("name a form and a job; see bench/README.md")?;
    choose(form, job)
}

pub fn run<E: Engine>(job: &[&str]) -> Result {
    let fields = match *job {
        ["compile", source, built] => {
            format!(r#""compile":{}"#, timed(|| E::compile(source.as_ref(), built.as_ref()))?.0)
        }
        ["load", built] => load::<E>(built.as_ref())?,
        ["play", built, steps] => play::<E>(built.as_ref(), 0, steps.parse()?)?,
        ["play", built, steps, after] => play::<E>(built.as_ref(), after.parse()?, steps.parse()?)?,
        ["playthrough", built] => playthrough::<E>(built.as_ref())?,
        _ => return Err("no such job; see bench/README.md".into()),
    };
    println!("{{{fields}}}");
    Ok(())
}

fn at_first_line<E: Engine>(content: &E::Content) -> Result<E> {
    let (mut game, mut player) = (E::start(content)?, Player::default());
    game.step(&mut player)?;
    black_box(player);
    Ok(game)
}

fn load<E: Engine>(built: &Path) -> Result<String> {
    let (seconds, _kept) = timed(|| {
        let content = E::load(built)?;
        Ok((at_first_line::<E>(&content)?, content))
    })?;
    Ok(format!(r#""load":{seconds}"#))
}

#[inline(never)]
fn advance(game: &mut impl Engine, player: &mut Player, steps: u64) -> Result {
    (0..steps).try_for_each(|_| game.step(player))
}

fn play<E: Engine>(built: &Path, untimed_steps: u64, steps: u64) -> Result<String> {
    let content = E::load(built)?;
    let (mut game, mut player) = (E::start(&content)?, Player::default());
    advance(&mut game, &mut player, untimed_steps)?;
    let rate = steps as f64 / timed(|| advance(&mut game, &mut player, steps))?.0;
    let played = format!(r#""play":{rate},"memory":{},"checksum":"{player}""#, peak_bytes()?);

    let Some(bytes) = game.save()? else { return Ok(played) };
    let save = median_seconds(|| game.save())?;
    drop(game);
    let mut game = E::start(&content)?;
    let restore = median_seconds(|| game.restore(&bytes))?;
    advance(&mut game, &mut player, RESUMED_STEPS)?;
    let size = bytes.len();
    Ok(format!(
        r#"{played},"save":{save},"restore":{restore},"save_size":{size},"resumed":"{player}""#
    ))
}

fn playthrough<E: Engine>(built: &Path) -> Result<String> {
    let content = E::load(built)?;
    let _first = at_first_line::<E>(&content)?;
    let mut games = Vec::with_capacity(MOST_PLAYTHROUGHS);
    let before = heap_bytes();
    while games.len() < MOST_PLAYTHROUGHS && heap_bytes() < before + ENOUGH_HEAP {
        games.push(black_box(Box::new(at_first_line::<E>(&content)?)));
    }
    Ok(format!(r#""playthrough":{}"#, (heap_bytes() - before) / games.len()))
}
