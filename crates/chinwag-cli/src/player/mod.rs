//! `chinwag play`: a story in the terminal, with no game attached.

mod action;
mod look;
mod piped;
mod prompt;
mod saves;
mod session;
mod strife;
mod tape;
mod terminal;
mod text;
mod watch;

use std::io::{self, IsTerminal};

use crate::options::PlayOptions;
use crate::report::{self, Failure};
use chinwag_project::Loader;
use session::{Pace, Session};
use tape::Tape;
use watch::Watch;

pub fn run(mut loader: Loader, mut options: PlayOptions) -> Result<(), Failure> {
    let (story, warnings) = loader.story()?;
    report::show(&warnings);
    let seed = *options.seed.get_or_insert_with(|| fastrand::u64(..));
    let host = strife::host(&story, &options).map_err(Failure::new)?;
    // An actor's name or number is no place, but the Strife host finds one for it.
    let is_actor = |at: &String| host.clone().is_some_and(|mut it| it.meet(&story, at).is_some());
    let at = options.at.clone().filter(|at| !is_actor(at));
    let world = PlayOptions { at, ..options.clone() }.world(&story)?;
    let languages = loader.language_source();
    let watch = options.watch.then(|| Watch::new(loader)).transpose()?;
    let is_terminal = io::stdin().is_terminal() && io::stdout().is_terminal();
    let pace = if is_terminal { Pace::ByLine } else { Pace::Flowing };
    let mut file = options.record.as_deref().map(tape::new_test).transpose()?;
    let tape = Tape::new(&story, &options)?;
    let session =
        Session::new(world, host, tape.clone(), options, languages, pace).map_err(Failure::new)?;
    let mut record = || file.iter_mut().try_for_each(|file| tape.write(file, &story, seed));
    // A file that cannot be written is better known before the playing than after.
    record()?;
    let played = play(session, watch, is_terminal);
    record()?;
    if let Some(file) = &file {
        anstream::eprintln!("Recorded {}.", report::printable(&file.path().to_string_lossy()));
    }
    played
}

fn play(session: Session, watch: Option<Watch>, is_terminal: bool) -> Result<(), Failure> {
    if is_terminal {
        return report::piped(terminal::play(session, watch));
    }
    match piped::play(session, watch) {
        // The cause is in the transcript already.
        Ok(false) => Err(Failure::default()),
        played => report::piped(played.map(drop)),
    }
}
