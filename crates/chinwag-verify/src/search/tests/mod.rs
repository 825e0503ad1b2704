mod brute;
mod cases;
mod features;
mod stories;

use std::collections::{BTreeSet, VecDeque};

use chinwag::explore::Fate;
use chinwag::{Call, Cast, Event, Passage, Talk, Value, World};
use chinwag_compiler::compile;

use super::*;

/// The statement's module and id, and those of its reword.
fn names_of(passage: &Passage) -> [(String, String); 2] {
    let statement = passage.statement();
    [statement, statement.wording()]
        .map(|at| (at.story.module_name(at.instance.module).to_owned(), at.id().to_owned()))
}

struct Recorded(VecDeque<u64>, VecDeque<Value<'static>>);

impl Fate for Recorded {
    fn roll(&mut self, _: u64) -> u64 {
        self.0.pop_front().expect("the path has this roll")
    }

    fn answer(&mut self, _: Call) -> Value<'static> {
        self.1.pop_front().expect("the path has this answer")
    }
}

/// Makes a path's moves. Returns the lines of the last event, or its fault.
fn replay(story: &Story, path: &Path) -> (World, Result<Vec<(String, String)>, Error>) {
    let (mut world, mut talk, mut last) = (World::new(story, 0), None::<Talk>, Ok(Vec::new()));
    world.set_budget(20_000);
    for step in path.moves() {
        assert!(last.is_ok(), "only the last move may fault");
        match (step, talk.as_mut().filter(|talk| !talk.is_over())) {
            (Move::Start(Opening { at, npc, player }), None) => {
                talk = Some(Talk::start(&world, &at, Cast { npc: &npc, player: &player }).unwrap())
            }
            (Move::Choose(index), Some(talk)) => talk.choose(&mut world, index).unwrap(),
            (Move::Answer(value), Some(talk)) => talk.answer(value).unwrap(),
            (Move::Set { variable, value }, Some(talk)) => {
                talk.set(&mut world, &variable, value).unwrap()
            }
            (Move::Set { variable, value }, None) => world.set(&variable, value).unwrap(),
            (Move::Next { rolls, answers }, Some(talk)) => {
                last = talk
                    .next_fated(&mut world, &mut Recorded(rolls.into(), answers.into()))
                    .map(|event| match event {
                        Some(Event::Line(line)) => names_of(&line).into(),
                        Some(Event::Menu(menu)) => {
                            menu.choices().flat_map(|choice| names_of(&choice)).collect()
                        }
                        _ => Vec::new(),
                    });
            }
            (step, _) => panic!("{step:?} is out of turn"),
        }
    }
    (world, last)
}

/// Each random story that compiles and is small enough, with the truth about it.
fn for_random_stories(count: u64, mut check: impl FnMut(&Story, &brute::Truth, &str)) {
    let effort: u64 = std::env::var("CHINWAG_EFFORT").map_or(1, |effort| effort.parse().unwrap());
    let mut checked = 0;
    for seed in 0..count * effort {
        let sources = stories::story(seed);
        let shown = sources.iter().fold(format!("seed {seed}"), |shown, source| {
            format!("{shown}\n// {}{}", source.module, source.file.text)
        });
        let Some(story) = compile(sources).story else { continue };
        let Some(truth) = brute::search(&story) else { continue };
        check(&story, &truth, &shown);
        checked += 1;
    }
    println!("{checked} stories checked");
    assert!(checked * 2 > count * effort, "only {checked} stories were checked");
}

#[test]
fn verdicts_equal_those_of_a_brute_force_search_and_every_path_replays() {
    for_random_stories(400, |story, truth, shown| {
        let options =
            Options { questions: vec![Question::Outcome("well".into())], ..Options::default() };
        let report = verify(story, &options, &|_| {}).unwrap();
        for line in &report.lines {
            let name = (line.location.module.clone(), line.id.clone());
            match &line.verdict {
                Verdict::Reached(path) => assert!(
                    replay(story, path).1.unwrap().contains(&name),
                    "{name:?} {path:?} {shown}"
                ),
                Verdict::Unreachable => {}
                Verdict::Unknown => panic!("{} is unknown in {shown}", line.location),
            }
            assert_eq!(
                matches!(line.verdict, Verdict::Reached(_)),
                truth.lines.contains(&name),
                "{} in {shown}",
                line.location
            );
        }
        assert_eq!(matches!(report.answers[0], Verdict::Reached(_)), truth.ends_well, "{shown}");
        let of_kind = |kind| report.findings.iter().filter(move |finding| finding.kind == kind);
        let faults = of_kind(FindingKind::Fault)
            .map(|fault| (fault.location.module.clone(), fault.location.line));
        assert_eq!(faults.collect::<BTreeSet<_>>(), truth.fault_lines, "{shown}");
        assert_eq!(of_kind(FindingKind::SilentLoop).count() > 0, truth.has_silent_loop, "{shown}");
        assert_eq!(of_kind(FindingKind::Trap).count() > 0, truth.has_trap, "{shown}");
        assert!(report.faults_are_decided && report.traps_are_decided, "{shown}");
        for finding in &report.findings {
            assert_eq!(
                replay(story, &finding.path.shortened()).1.is_err(),
                finding.kind != FindingKind::Trap,
                "{finding:?} {shown}"
            );
        }
    });
}

/// Small stories are settled by a sweep, so the prover is tried apart.
#[test]
fn the_prover_never_rules_out_what_can_happen() {
    let mut refuted = 0;
    for_random_stories(400, |story, truth, shown| {
        let (linked, options) = (story.linked(), Options::default());
        let (goals, survey) = (Goals::of(linked, &[]).unwrap(), Survey::of(linked, &[], false));
        let board = Board::new(goals.count as usize, goals.chances(linked, &survey));
        let search = Search::new(story, &options, &goals, survey, &board, Instant::now()).unwrap();
        let overview = prove::overview(&search).unwrap();
        assert!(!overview.is_free_of_traps || !truth.has_trap, "{shown}");
        assert!(
            !overview.is_free_of_faults || truth.fault_lines.is_empty() && !truth.has_silent_loop,
            "{shown}"
        );
        let unseen = board.chances.iter().filter(|chance| {
            !truth.places.contains(&chance.pos) && overview.reached.contains(&chance.pos)
        });
        let slices = unseen.take(2).flat_map(|chance| {
            [2, 8].map(|width| parts::slice(linked, &search.survey, chance.pos, width))
        });
        for cells in slices.chain([Vec::new()]) {
            let Some(reached) = prove::reachable(&search, &overview.facts, &cells, 5_000) else {
                continue;
            };
            let missed = truth
                .places
                .iter()
                .find(|&pos| !reached.contains(pos) || !overview.reached.contains(pos));
            assert!(
                missed.is_none(),
                "{:?} with {cells:?} in {shown}",
                missed.map(|&pos| linked.location(pos))
            );
            refuted += overview.reached.len() - reached.len();
        }
    });
    assert!(refuted > 0, "following cells exactly never proved anything more");
}
