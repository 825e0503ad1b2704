//! `verify` and random play. They are a program apart, so that they change no timed code.

mod random;

use std::sync::OnceLock;
use std::time::{Duration, Instant};

use chinwag::Story;
use chinwag_verify::{Options, Verdict, verify};
use driver::Result;
use driver::meter::{peak_bytes, timed};

/// The share of lines that is to be decided, in percent.
const GOAL: usize = 99;

fn main() -> Result {
    driver::main(|form, job| {
        let [built, seconds] = job else { return Err("name a built story and a time".into()) };
        let (story, seconds) = (Story::from_bytes(std::fs::read(built)?)?, seconds.parse()?);
        match form {
            "verify" => search(&story, seconds),
            "random" => random::run(&story, seconds),
            _ => Err("no such form; see bench/README.md".into()),
        }
    })
}

fn search(story: &Story, seconds: f64) -> Result {
    let options = Options { time: Duration::from_secs_f64(seconds), ..Options::default() };
    let meets_goal = |decided: usize, lines: usize| decided * 100 >= lines * GOAL;
    let (began, passed) = (Instant::now(), OnceLock::new());
    let (cpu, report) = timed(|| {
        Ok(verify(story, &options, &|progress| {
            if meets_goal(progress.decided, progress.lines) {
                passed.get_or_init(|| began.elapsed());
            }
        })?)
    })?;
    let time = began.elapsed();
    let count = |is: fn(&Verdict) -> bool| report.lines.iter().filter(|it| is(&it.verdict)).count();
    let (lines, reached) = (report.lines.len(), count(|it| matches!(it, Verdict::Reached(_))));
    let unreachable = count(|it| matches!(it, Verdict::Unreachable));
    let mut figures = serde_json::json!({
        "lines": lines,
        "reached": reached,
        "unreachable": unreachable,
        "time": time.as_secs_f64(),
        "cpu": cpu,
        "memory": peak_bytes()?,
    });
    if meets_goal(reached + unreachable, lines) {
        figures["passed"] = passed.get().unwrap_or(&time).as_secs_f64().into();
    }
    println!("{figures}");
    Ok(())
}
