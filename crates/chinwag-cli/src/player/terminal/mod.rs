//! Play at a keyboard.

mod controls;
mod field;
mod list;
mod screen;

use std::io;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use crossterm::event::{self, Event, KeyEventKind};
use signal_hook::consts::{SIGINT, SIGTERM};

use super::action::Action;
use super::session::Session;
use super::text::Text;
use super::transcript::Output;
use super::watch::{POLL, Watch};
use controls::{Controls, KEYS};
use screen::Screen;

pub fn play(session: &mut Session, mut watch: Option<Watch>) -> io::Result<()> {
    // Returning, rather than dying at once, is what restores the terminal.
    let is_interrupted = Arc::new(AtomicBool::new(false));
    for signal in [SIGINT, SIGTERM] {
        signal_hook::flag::register(signal, is_interrupted.clone())?;
    }
    let screen = Screen::open()?;
    let mut controls = Controls::new(session);
    let mut is_stale = true;
    while !is_interrupted.load(Ordering::Relaxed) {
        if std::mem::take(&mut is_stale) {
            let (width, height) = Screen::size();
            let paragraphs: Vec<_> = session.take_output().into_iter().map(paragraph).collect();
            screen.draw(&paragraphs, &controls.rows(width, height))?;
        }
        if event::poll(POLL)? {
            is_stale = true;
            let Event::Key(key) = event::read()? else { continue };
            match (key.kind != KeyEventKind::Release)
                .then(|| controls.press(key, session))
                .flatten()
            {
                None => {}
                Some(Action::Quit) => break,
                Some(action) => {
                    if action == Action::Help {
                        screen.draw(&[Text::dim(KEYS)], &[])?;
                    }
                    match session.act(&action) {
                        Ok(()) => controls.reset(session),
                        Err(cause) => controls.refuse(cause),
                    }
                }
            }
        } else if let Some(watch) = watch.as_mut().filter(|watch| watch.has_changed()) {
            is_stale = true;
            if screen.lend(|| watch.reload(session))? {
                controls.reset(session);
            }
        }
    }
    Ok(())
}

fn paragraph(output: Output) -> Text {
    match output {
        Output::Text(text) => text,
        Output::Fault(fault) => Text::error(&fault),
    }
}
