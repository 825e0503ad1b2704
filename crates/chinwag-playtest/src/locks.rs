//! Finds the endings that a game could open, but the stand-ins never do.

use std::collections::{BTreeSet, HashSet};
use std::time::Duration;

use chinwag::view::{At, Instance, Statement, SymbolKind};
use chinwag::{Cast, Location, Package, Story, Value, World};
use chinwag_compiler::{Build, Compiler, Input, Settings, Source};
use chinwag_verify::{Move, Opening, Options, Path, Question, Report, Verdict, verify};

use crate::answers::question;
use crate::typed::as_typed;
use crate::{Answer, Happening, Luck, Playtest, Transcript};

/// For each of the two searches.
const TIME: Duration = Duration::from_secs(3);
/// Each costs a replay.
const MOST_LINES_TRIED: usize = 200;

pub struct LockedEnding {
    /// Its `end`, or its last line.
    pub location: Location,
    pub outcome: Option<String>,
    /// The answers that differ from their stand-ins on one way there, as `has("key") = true`.
    pub answers: Vec<String>,
}

/// Only what is proved is given. `compiler` has just made `build`, and talks start at `starts`.
pub fn locked_endings(compiler: &Compiler, build: &Build, starts: &[String]) -> Vec<LockedEnding> {
    let Some(story) = build.story.as_ref() else { return Vec::new() };
    if !story.linked().globals().any(|it| is_of_host(it.kind()) && it.value().is_some()) {
        return Vec::new();
    }
    let ends = outcomes(story);
    let Cast { npc, player } = Cast::default();
    let opening = |at: &String| Opening { at: at.clone(), npc: npc.into(), player: player.into() };
    let free = Options {
        talks: starts.iter().map(opening).collect(),
        questions: ends.iter().map(|(outcome, _)| Question::Outcome(outcome.clone())).collect(),
        time: TIME,
        ..Options::default()
    };
    let alone = with_externs_as_globals(compiler, build, story).unwrap_or_else(|| story.clone());
    let held = Options { fixed_answers: constant_answers(&alone), ..free.clone() };
    let is_locked = |verdict: &Verdict| matches!(verdict, Verdict::Unreachable);
    let locks_any = |held: &Report| {
        held.answers.iter().chain(held.lines.iter().map(|line| &line.verdict)).any(is_locked)
    };
    let Some(held) = verify(&alone, &held, &|_| {}).ok().filter(locks_any) else {
        return Vec::new();
    };
    let Ok(free) = verify(story, &free, &|_| {}) else { return Vec::new() };

    let mut locked = Vec::new();
    for (((outcome, location), held), free) in
        ends.into_iter().zip(&held.answers).zip(&free.answers)
    {
        if is_locked(held) && !is_locked(free) {
            let answers = free.path().map_or(Vec::new(), |path| Walk::along(story, path).answers);
            locked.push(LockedEnding { location, outcome: Some(outcome), answers });
        }
    }
    let named: HashSet<_> = locked.iter().map(|it| it.outcome.clone()).collect();
    let unseen = held.lines.iter().filter(|line| is_locked(&line.verdict) && !line.is_choice);
    let unseen: HashSet<_> = unseen.map(|line| (&line.location.module, &line.id)).collect();
    let lines =
        free.lines.iter().filter(|line| unseen.contains(&(&line.location.module, &line.id)));
    let lines: Vec<_> = lines.filter_map(|line| Some((line, line.verdict.path()?))).collect();
    // Endings tend to come late.
    for (line, path) in lines.into_iter().rev().take(MOST_LINES_TRIED).rev() {
        let Walk { answers, end, .. } = Walk::along(story, path);
        if end.is_some_and(|outcome| !named.contains(&outcome)) {
            locked.push(LockedEnding { location: line.location.clone(), outcome: None, answers });
        }
    }
    locked
}

fn is_of_host(kind: SymbolKind) -> bool {
    (SymbolKind::Extern..=SymbolKind::Command).contains(&kind)
}

fn statements(story: &Story) -> impl Iterator<Item = At<'_>> {
    let linked = story.linked();
    linked.instances().take(linked.module_count() as usize).flat_map(Instance::written)
}

/// Each outcome, and the first `end` that names it.
fn outcomes(story: &Story) -> Vec<(String, Location)> {
    let mut known = HashSet::new();
    let named = statements(story).filter_map(|at| {
        let Statement::End { outcome } = at.statement() else { return None };
        Some((outcome?.literal()?.as_text()?.to_owned(), story.linked().location(at.pos)))
    });
    named.filter(|(outcome, _)| known.insert(outcome.clone())).collect()
}

/// The stand-ins, but for those of externs that a script sets.
fn constant_answers(story: &Story) -> Vec<(String, Value<'static>)> {
    let sent = statements(story).filter_map(|at| {
        let Statement::Do { call, .. } = at.statement() else { return None };
        Some(call.global)
    });
    let sent: HashSet<_> = sent.collect();
    let constant = (0..).zip(story.linked().globals()).filter(|(index, it)| {
        is_of_host(it.kind()) && !(it.kind() == SymbolKind::Extern && sent.contains(index))
    });
    let answer = |(_, it): (_, chinwag::view::Declared)| {
        Some((it.name().to_owned(), it.value()?.spelled_out()?.into_owned()))
    };
    constant.filter_map(answer).collect()
}

/// With no game, an extern that has a stand-in is a global, which a search can follow exactly.
fn with_externs_as_globals(compiler: &Compiler, build: &Build, story: &Story) -> Option<Story> {
    let linked = story.linked();
    linked.globals().find(|it| it.kind() == SymbolKind::Extern)?;
    let as_global = |row: &str| {
        let declared = row.strip_prefix("extern")?;
        let name = declared.split([':', '=']).next()?.trim();
        linked.global(linked.find_global(SymbolKind::Extern, name)?).value()?;
        Some(format!("global{declared}"))
    };
    let input = |prefix: &str, package: &Package| {
        let sources = package.modules.iter().map(|module| {
            let (source, _) = compiler.parsed(&format!("{prefix}{}", module.name()))?;
            let rows = source.file.text.split_inclusive('\n');
            let text: String = rows.map(|row| as_global(row).unwrap_or(row.into())).collect();
            Some(Source::new(&source.module, text))
        });
        let language = compiler.source_language().unwrap_or("en").into();
        match sources.collect() {
            Some(sources) => Input::Sources(sources, Settings { language, ..Settings::default() }),
            None => Input::Compiled(package.clone()),
        }
    };
    let mods =
        build.mods.iter().map(|it| (it.name.clone(), input(&format!("{}:", it.name), &it.package)));
    let built = Compiler::default().build(input("", &build.game), mods.collect());
    // A mod that no longer fits is left out, and the story is then another one.
    built.story.filter(|it| it.linked().module_count() == linked.module_count())
}

/// What is learnt by playing a path, and on to the next thing that is shown.
struct Walk {
    story: Story,
    answers: Vec<String>,
    /// The outcome, if the talk ended there.
    end: Option<Option<String>>,
}

impl Walk {
    fn along(story: &Story, path: &Path) -> Self {
        let walk = Self { story: story.clone(), answers: Vec::new(), end: None };
        let mut play = Playtest::new(World::new(story, 0), walk);
        (play.expects_edits, play.keeps_answers) = (false, false);
        let _ = path.moves().into_iter().try_for_each(|step| match step {
            Move::Start(Opening { at, .. }) => {
                play.transcript.end = None;
                play.start(&at, Cast::default())
            }
            Move::Next { rolls, answers } => {
                play.step_with(&mut Luck::in_order(rolls, answers)).map(drop)
            }
            Move::Choose(index) => play.choose(index),
            Move::Answer(value) => play.answer(value),
            Move::Set { variable, value } => play.set(&variable, value, Cast::default()),
        });
        play.play_on();
        let mut known = BTreeSet::new();
        play.transcript.answers.retain(|answer| known.insert(answer.clone()));
        play.transcript
    }
}

impl Transcript for Walk {
    fn add(&mut self, happening: Happening) {
        match happening {
            Happening::Call { call, answer: Answer::Given(answer), .. }
                if call.stand_in().is_some_and(|it| it.to_string() != answer.to_string()) =>
            {
                self.answers.push(format!(
                    "{} = {}",
                    question(&self.story, call),
                    as_typed(answer)
                ));
            }
            Happening::End { outcome } => self.end = Some(outcome.map(Into::into)),
            _ => {}
        }
    }
}
