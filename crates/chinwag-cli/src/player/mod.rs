//! `chinwag play`: a story in the terminal, with no game attached.

mod action;
mod look;
mod piped;
mod prompt;
mod recording;
mod saves;
mod session;
mod terminal;
mod text;
mod transcript;
mod watch;

use std::io::{self, IsTerminal};

use crate::options::PlayOptions;
use crate::report::{self, Failure};
use chinwag_playtest::{Pace, Playtest};
use chinwag_project::Loader;
use session::Session;
use transcript::Paragraphs;
use watch::Watch;

pub fn run(mut loader: Loader, mut options: PlayOptions) -> Result<(), Failure> {
    let (story, warnings) = loader.story()?;
    report::show(&warnings);
    let seed = *options.seed.get_or_insert_with(|| fastrand::u64(..));
    let mut game = chinwag_stand_in::for_story(&story);
    for item in &options.items {
        game.set_item(&story, &item.name, &item.value)
            .map_err(|cause| Failure::new(format!("--item: {cause}")))?;
    }
    // An actor's name or number is no place, but the game finds one for it.
    let at = options.at.clone().filter(|at| game.clone().meet(&story, at).is_none());
    let world = PlayOptions { at, ..options.clone() }.world(&story)?;
    let languages = loader.language_source();
    let watch = options.watch.then(|| Watch::new(loader)).transpose()?;
    let is_terminal = io::stdin().is_terminal() && io::stdout().is_terminal();
    let mut file = options.record.as_deref().map(recording::new_test).transpose()?;
    let mut playtest = Playtest::new(world, Paragraphs::default());
    (playtest.now.game, playtest.expects_edits) = (game, options.watch);
    playtest.pace = if is_terminal { Pace::ByLine } else { Pace::Flowing };
    // Rows of input are written ahead, with one for each time that a question is put.
    playtest.keeps_answers = is_terminal;
    playtest.recording =
        file.is_some().then(|| recording::opening(&story, &options)).transpose()?;
    let mut session = Session::new(playtest, options, languages)?;
    let mut record = |session: &Session| match (&mut file, &session.play.recording) {
        (Some(file), Some(acts)) => recording::write(file, &story, seed, acts),
        _ => Ok(()),
    };
    // A file that cannot be written is better known before the playing than after.
    record(&session)?;
    let played = play(&mut session, watch, is_terminal);
    record(&session)?;
    if let Some(file) = &file {
        anstream::eprintln!("Recorded {}.", report::printable(&file.path().to_string_lossy()));
    }
    played
}

fn play(session: &mut Session, watch: Option<Watch>, is_terminal: bool) -> Result<(), Failure> {
    if is_terminal {
        return report::piped(terminal::play(session, watch));
    }
    match piped::play(session, watch) {
        // The cause is in the transcript already.
        Ok(false) => Err(Failure::default()),
        played => report::piped(played.map(drop)),
    }
}
