//! Uniform random play, which starts a new world every so many steps.

use chinwag::{Cast, Event, Passage, Story, Talk, World};
use driver::Result;
use driver::meter::timed;

const STEPS_BETWEEN_CLOCKS: u64 = 50_000;
/// The numbers of steps that are tried for a world's life are 4 to these powers.
const LIFE_POWERS: std::ops::RangeInclusive<u32> = 4..=13;
/// Each is tried for this share of the time, which is not counted.
const TRIAL_SHARE: f64 = 0.05;

pub fn run(story: &Story, seconds: f64) -> Result {
    let trial = |life: u64| Ok((reach(story, life, seconds * TRIAL_SHARE)?, life));
    let trials: Result<Vec<_>> = LIFE_POWERS.map(|power| trial(4u64.pow(power))).collect();
    let (_, life) = trials?.into_iter().max().ok_or("no trial was made")?;
    println!(r#"{{"reached":{},"life":{life}}}"#, reach(story, life, seconds)?);
    Ok(())
}

/// How many lines and choices are shown in so much CPU time. The story is one module.
fn reach(story: &Story, life: u64, seconds: f64) -> Result<usize> {
    let mut shown = vec![false; story.linked().instance(0).written().len()];
    let mut show = |passage: &Passage| shown[passage.statement().pos.node as usize] = true;
    let (mut rng, mut world) = (fastrand::Rng::with_seed(1), World::new(story, 0));
    let opening = Talk::start(&world, "", Cast::default())?;
    let (mut talk, mut steps, mut spent) = (opening.clone(), 0, 0.0);
    let mut step = || -> Result {
        steps += 1;
        if steps % life == 0 {
            (world, talk) = (World::new(story, steps), opening.clone());
        }
        match talk.next(&mut world)? {
            Event::Line(line) => show(&line),
            Event::Menu(menu) => {
                menu.choices().for_each(|choice| show(&choice));
                let enabled = || menu.choices().enumerate().filter(|(_, it)| it.enabled());
                let picked = enabled().nth(rng.usize(..enabled().count()));
                let index = picked.ok_or("a menu has no enabled choice")?.0;
                talk.choose(&mut world, index)?;
            }
            Event::End(_) => talk = opening.clone(),
            _ => return Err("these stories have only lines and menus".into()),
        }
        Ok(())
    };
    while spent < seconds {
        spent += timed(|| (0..STEPS_BETWEEN_CLOCKS).try_for_each(|_| step()))?.0;
    }
    Ok(shown.into_iter().filter(|&is_shown| is_shown).count())
}
