//! `chinwag play`: a story in the terminal, with no game attached.

mod action;
mod look;
mod moment;
mod piped;
mod prompt;
mod saves;
mod session;
mod strife;
mod terminal;
mod text;
mod watch;

use std::io::{self, IsTerminal};

use crate::options::PlayOptions;
use crate::project::Loader;
use crate::report::{self, Failure};
use session::{Pace, Session};
use watch::Watch;

pub fn run(mut loader: Loader, options: PlayOptions) -> Result<(), Failure> {
    let (story, warnings) = loader.story()?;
    report::show(&warnings);
    let host = strife::host(&story, &options).map_err(Failure::new)?;
    // An actor's name or number is no place, but the Strife host finds one for it.
    let is_actor = |at: &String| host.clone().is_some_and(|mut it| it.meet(&story, at).is_some());
    let at = options.at.clone().filter(|at| !is_actor(at));
    let world = PlayOptions { at, ..options.clone() }.world(&story)?;
    let watch = options.watch.then(|| Watch::new(loader)).transpose()?;
    let is_terminal = io::stdin().is_terminal() && io::stdout().is_terminal();
    let pace = if is_terminal { Pace::ByLine } else { Pace::Flowing };
    let session = Session::new(world, host, options, pace).map_err(Failure::new)?;
    if is_terminal {
        return report::piped(terminal::play(session, watch));
    }
    match piped::play(session, watch) {
        // The cause is in the transcript already.
        Ok(false) => Err(Failure::default()),
        played => report::piped(played.map(drop)),
    }
}
