mod advice;
mod found;
mod verdicts;

use std::io::{self, IsTerminal, Write};
use std::path::PathBuf;

use chinwag_playtest::Plan;
use chinwag_project::{Statement, host_uses, statements_in};
use chinwag_verify::{Progress, talks_at};
use crossterm::terminal::{Clear, ClearType};

use super::{ModArgs, Subject};
use crate::report::{Failure, ReportArgs};
use found::Found;
use verdicts::Teller;

/// Search every way to play: find dead lines, faults, loops and traps
#[derive(clap::Args)]
#[command(after_help = "\
The [verify] table of chinwag.toml takes the same settings, under the flags' names.

Examples:
  chinwag verify my-story
  chinwag verify my-story --always \"coins >= 0\" --game-changes coins=0,9
  chinwag verify my-story --reach topics/weather@rain")]
pub struct Args {
    #[command(flatten)]
    subject: Subject,

    /// A talk that the game may start, at any time (repeatable) [default: inferred from the scripts]
    #[arg(long, value_name = "AT[,npc=NAME][,player=NAME]")]
    talk: Vec<String>,

    /// A play-through is a single talk, and no other follows it
    #[arg(long, value_name = "BOOL", num_args = 0..=1, require_equals = true, default_missing_value = "true")]
    one_talk: Option<bool>,

    /// A variable that the game may change, to these values or to any (repeatable)
    #[arg(long, value_name = "NAME[=VALUE,…]")]
    game_changes: Vec<String>,

    /// A query, command or changed variable that is sure to come right in time (repeatable)
    #[arg(long, value_name = "NAME")]
    waits_for: Vec<String>,

    /// A condition that must always hold (repeatable)
    #[arg(long, value_name = "EXPR", allow_hyphen_values = true)]
    always: Vec<String>,

    /// Find a way to this line or choice (repeatable)
    #[arg(long, value_name = "MODULE@ID")]
    reach: Vec<String>,

    /// Find a way to an end with this outcome (repeatable)
    #[arg(long, value_name = "NAME")]
    reach_outcome: Vec<String>,

    /// An outcome with which no talk may end (repeatable)
    #[arg(long, value_name = "NAME")]
    never_outcome: Vec<String>,

    /// Find a way to make this condition true (repeatable)
    #[arg(long, value_name = "EXPR", allow_hyphen_values = true)]
    reach_if: Vec<String>,

    /// How long to search [default: 30]
    #[arg(long, value_name = "SECONDS")]
    time: Option<f64>,

    /// How much memory the search may keep [default: 1024]
    #[arg(long, value_name = "MIB")]
    memory: Option<u32>,

    /// Where to write the play-throughs, as tests [default: .chinwag/found in the project]
    #[arg(short, long, value_name = "DIR")]
    output: Option<PathBuf>,

    #[command(flatten)]
    mods: ModArgs,

    #[command(flatten)]
    report: ReportArgs,
}

impl Args {
    fn statements(&self) -> impl Iterator<Item = Statement> {
        let lists = [
            ("talk", &self.talk),
            ("game-changes", &self.game_changes),
            ("waits-for", &self.waits_for),
            ("always", &self.always),
            ("reach", &self.reach),
            ("reach-outcome", &self.reach_outcome),
            ("never-outcome", &self.never_outcome),
            ("reach-if", &self.reach_if),
        ];
        (lists.into_iter())
            .flat_map(|(key, list)| list.iter().map(move |text| Statement::of_flag(key, text)))
            .chain(self.one_talk.map(|is_one| Statement::of_flag("one-talk", is_one)))
            .chain(self.time.map(|time| Statement::of_flag("time", time)))
            .chain(self.memory.map(|memory| Statement::of_flag("memory", memory)))
    }
}

pub fn run(args: Args) -> Result<(), Failure> {
    let project = &args.subject.project();
    args.report.run(|report| {
        let mut loader = args.subject.loader(args.mods.mods.clone());
        let mut build = loader.load()?;
        let Some(story) = build.story.clone() else { return Err(Failure(build.diagnostics)) };
        report.diagnostics = std::mem::take(&mut build.diagnostics);
        let mut statements = statements_in(project)?;
        statements.extend(args.statements());
        if statements.iter().all(|statement| statement.key != "talk") {
            let talks = talks_at(&story, loader.imported_talks().iter().map(String::as_str));
            statements.extend(talks.iter().map(|talk| Statement::of_flag("talk", talk)));
            // These come first, so that a flag replaces them.
            let stated = loader.imported_stated().iter();
            statements.splice(..0, stated.map(|&(key, value)| Statement::of_flag(key, value)));
        }
        let found = Found::new(project, args.output.as_deref(), &statements)?;
        let plan = Plan::new(&story, build, &statements)?;

        let searched = chinwag_verify::verify(&plan.story, &plan.options, &show_progress);
        draw_status("");
        let compiler = loader.compiler();
        let searched = searched.map_err(|cause| match cause {
            chinwag::Error::Damaged(_) => Failure::about(project, cause),
            cause => cause.into(),
        })?;
        Teller::new(&story, compiler, found, report).tell(
            &searched,
            &plan,
            &host_uses(&statements),
            project,
        )
    })
}

fn show_progress(Progress { lines, decided, states }: Progress) {
    draw_status(&format!("{decided} of {lines} lines decided, {states} states"));
}

/// Replaces the last row of a terminal.
fn draw_status(status: &str) {
    let mut out = io::stderr().lock();
    if out.is_terminal() {
        _ = write!(out, "\r{status}{}", Clear(ClearType::UntilNewLine));
    }
}
