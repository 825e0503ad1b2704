//! Random stories, reorganised by command and by hand.

mod by_command;
mod by_hand;

use chinwag::{Cast, Event, Story, Talk, Value, World};
use chinwag_drafts::Rng;
use chinwag_syntax::SourceFile;
use chinwag_verify::testing::{Act, Coverage, Outcome, Test, transcribe};

fn seeds(count: u64) -> std::ops::Range<u64> {
    0..count * std::env::var("CHINWAG_EFFORT").map_or(1, |it| it.parse().unwrap())
}

/// A test of some talks, with random picks and answers.
fn record(story: &Story, start: &str, seed: u64) -> String {
    let (mut world, mut rng, mut acts) =
        (World::new(story, seed), Rng::with_seed(seed), Vec::new());
    while acts.len() < 60 {
        let mut talk = Talk::start(&world, start, Cast::default()).unwrap();
        acts.push(Act::Start(start.into()));
        loop {
            acts.push(Act::Next);
            match talk.next(&mut world) {
                Ok(Event::Menu(menu)) => {
                    let enabled = menu.choices().enumerate().filter(|it| it.1.enabled());
                    let choice = rng.choice(Vec::from_iter(enabled.map(|it| it.0))).unwrap();
                    talk.choose(&mut world, choice).unwrap();
                    acts.push(Act::Choose(choice));
                }
                Ok(Event::Command(call) | Event::Query(call)) if call.returns().is_some() => {
                    let answer = rng.bool();
                    talk.answer(answer).unwrap();
                    acts.push(Act::Answer(Value::Bool(answer)));
                }
                Ok(Event::End(_)) | Err(_) => break,
                Ok(_) => {}
            }
        }
    }
    transcribe(story, Some(seed), &acts).unwrap()
}

/// How a test plays, and its text after an update.
fn replay(text: &str, story: &Story) -> (Outcome, Option<String>) {
    let test = Test::parse(&SourceFile::new("t.wagtest", text)).unwrap();
    let run = |completes| test.run(story, &mut Coverage::default(), completes);
    (run(false), test.updated(&run(true)))
}
