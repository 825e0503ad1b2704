mod assumptions;
mod brute;
mod cases;
mod collections;
mod damage;
mod features;
mod locals;
mod pools;
mod proofs;
mod prose;
mod stories;
mod vocabulary;

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::sync::{Mutex, OnceLock};

use chinwag::explore::Decisions;
use chinwag::{Call, Cast, Event, Passage, Talk, Value, World};
use chinwag_compiler::{Source, compile};

use super::*;
use crate::testing::{Coverage, Test};

/// The statement's module and id, and those of its reword.
fn names_of(passage: &Passage) -> [(String, String); 2] {
    let statement = passage.statement();
    [statement, statement.wording()]
        .map(|at| (at.instance().module_name().to_owned(), at.id().to_owned()))
}

struct Recorded(VecDeque<u64>, VecDeque<Value<'static>>);

impl Decisions for Recorded {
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
                    .next_decided(&mut world, &mut Recorded(rolls.into(), answers.into()))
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

/// Writes a path as `verify` does, and runs that as `test` does.
fn assert_passes_as_a_test(story: &Story, path: &Path) {
    let text = path.to_test(story).unwrap();
    let test = Test::parse(&Source::new("found", &*text).file).unwrap();
    assert!(test.run(story, &mut Coverage::default(), false).has_passed(), "{text}");
}

/// A search in which play contradicts no proof.
fn searched(story: &Story, options: &Options) -> Report {
    let report = verify(story, options, &|_| {}).unwrap();
    assert!(!report.has_clash, "play contradicted a proof");
    report
}

/// Runs on a stack as large as a search's.
fn deeply<T: Send>(work: impl FnOnce() -> T + Send) -> T {
    std::thread::scope(|scope| spawn(scope, work).unwrap().join().unwrap())
}

fn effort() -> u64 {
    std::env::var("CHINWAG_EFFORT").map_or(1, |effort| effort.parse().unwrap())
}

/// The brute-force search takes most of the time, so the tests share what it finds.
fn truth_of(seed: u64, is_one_talk: bool) -> Arc<OnceLock<brute::Truth>> {
    type Truths = BTreeMap<(u64, bool), Arc<OnceLock<brute::Truth>>>;
    static TRUTHS: Mutex<Truths> = Mutex::new(BTreeMap::new());
    board::locked(&TRUTHS).entry((seed, is_one_talk)).or_default().clone()
}

/// Each random story that compiles, with the truth about it as far as that can be found. `check`
/// returns whether it could check the story, and those that it can must use the whole language.
fn for_random_stories(
    count: u64,
    is_one_talk: bool,
    mut check: impl FnMut(&Inquiry, &brute::Truth, &str) -> bool + Send,
) {
    let (mut checked, mut features) = (0, chinwag_drafts::Features::default());
    let options = Options {
        questions: vec![Question::Outcome("well".into())],
        is_one_talk,
        ..Options::default()
    };
    for seed in 0..count * effort() {
        let sources = stories::story(seed);
        let shown = sources.iter().skip(1).fold(format!("seed {seed}"), |shown, source| {
            format!("{shown}\n// {}\n{}", source.module, source.file.text)
        });
        let build = compile(sources);
        let Some(story) = build.story else {
            println!(
                "seed {seed}: {}",
                build.diagnostics.iter().find(|it| it.is_error()).unwrap().message
            );
            continue;
        };
        let inquiry = Inquiry::new(&story, &options).unwrap();
        let starts = [&inquiry.starts.sure[..], &inquiry.starts.guessed].concat();
        let truth = truth_of(seed, is_one_talk);
        let truth = truth.get_or_init(|| brute::search(&story, &starts, is_one_talk));
        if deeply(|| check(&inquiry, truth, &shown)) {
            features.add(&story, &shown);
            checked += 1;
        }
    }
    println!("{checked} stories checked");
    assert!(checked * 2 > count * effort(), "only {checked} stories were checked");
    let missing = &features.missing() | &features.missing_prose();
    assert_eq!(missing, BTreeSet::new(), "no story that was checked has these");
}

#[test]
fn verdicts_equal_those_of_a_brute_force_search_and_every_path_replays() {
    compare_verdicts(false);
}

#[test]
fn verdicts_on_a_single_talk_equal_those_of_a_brute_force_search() {
    compare_verdicts(true);
}

fn compare_verdicts(is_one_talk: bool) {
    for_random_stories(400, is_one_talk, |inquiry, truth, shown| {
        if !truth.is_whole {
            return false;
        }
        let (story, report) = (inquiry.story, inquiry.run(&|_| {}).unwrap());
        assert!(!report.has_clash, "{shown}");
        let is_guessing = !inquiry.starts.guessed.is_empty();
        let sure = is_guessing.then(|| brute::search(story, &inquiry.starts.sure, is_one_talk));
        for line in &report.lines {
            let name = (line.location.module.clone(), line.id.clone());
            match &line.verdict {
                Verdict::Reached(path) | Verdict::Assumed { path, .. } => assert!(
                    replay(story, path).1.unwrap().contains(&name),
                    "{name:?} {path:?} {shown}"
                ),
                Verdict::Unreachable => {}
                Verdict::Unknown => panic!("{} is unknown in {shown}", line.location),
            }
            assert_eq!(
                (line.verdict.path().is_some(), matches!(line.verdict, Verdict::Reached(_))),
                (truth.lines.contains(&name), sure.as_ref().unwrap_or(truth).lines.contains(&name)),
                "{} in {shown}",
                line.location
            );
        }
        assert_eq!(report.answers[0].path().is_some(), truth.ends_well, "{shown}");
        let of_kind = |kind| report.findings.iter().filter(move |finding| finding.kind == kind);
        let faults = of_kind(FindingKind::Fault)
            .map(|fault| (fault.location.module.clone(), fault.location.line));
        assert_eq!(faults.collect::<BTreeSet<_>>(), truth.fault_lines, "{shown}");
        assert_eq!(of_kind(FindingKind::SilentLoop).count() > 0, truth.has_silent_loop, "{shown}");
        assert_eq!(of_kind(FindingKind::Trap).count() > 0, truth.has_trap, "{shown}");
        let has_any_trap = report.findings.iter().any(|finding| !finding.kind.is_fault());
        assert_eq!(has_any_trap, truth.has_held_trap, "{shown}");
        assert!(report.faults_are_decided && report.traps_are_decided, "{shown}");
        let last = report.lines.iter().rev().find_map(|line| line.verdict.path());
        let paths = of_kind(FindingKind::Fault).map(|fault| &fault.path).take(1).chain(last);
        paths.for_each(|path| assert_passes_as_a_test(story, path));
        for finding in &report.findings {
            assert_eq!(
                replay(story, &finding.path.shortened()).1.is_err(),
                finding.kind.is_fault(),
                "{finding:?} {shown}"
            );
        }
        true
    });
}

/// Small stories are settled by a sweep, so the prover is tried apart.
#[test]
fn the_prover_never_rules_out_what_happens_in_random_stories() {
    check_the_prover(false);
}

#[test]
fn the_prover_never_rules_out_what_happens_in_a_single_talk() {
    check_the_prover(true);
}

fn check_the_prover(is_one_talk: bool) {
    let mut refuted = 0;
    for_random_stories(400, is_one_talk, |inquiry, truth, shown| {
        let (linked, board) = (inquiry.story.linked(), &inquiry.board);
        let search = Search::new(inquiry, true, Duration::MAX).unwrap();
        let overview = prove::overview(&search).unwrap();
        assert!(!overview.is_free_of_traps || !truth.has_held_trap, "{shown}");
        assert!(
            !overview.is_free_of_faults || truth.fault_lines.is_empty() && !truth.has_silent_loop,
            "{shown}"
        );
        let missed = truth.places.iter().find(|pos| !overview.reached.contains(pos));
        assert_eq!(missed.map(|&pos| linked.location(pos)), None, "{shown}");
        let successions = prove::successions(&search);
        let missed = truth.successions.iter().find(|pair| !successions.contains(pair));
        assert_eq!(missed.map(|it| [it.0, it.1].map(|pos| linked.location(pos))), None, "{shown}");
        let unseen = board.places.iter().filter(|place| {
            !truth.places.contains(&place.pos) && overview.reached.contains(&place.pos)
        });
        let slices = unseen.take(2).flat_map(|place| {
            [2, 8].map(|width| parts::slice(linked, search.survey, place.pos, width))
        });
        for cells in slices.chain([search.survey.relevant.clone()]) {
            let Some(reached) = prove::reachable(&search, &overview.facts, &cells, 5_000) else {
                continue;
            };
            let missed = truth.places.iter().find(|&pos| !reached.contains(pos));
            assert!(
                missed.is_none(),
                "{:?} with {cells:?} in {shown}",
                missed.map(|&pos| linked.location(pos))
            );
            refuted += overview.reached.difference(&reached).count();
        }
        true
    });
    assert!(refuted > 0, "following cells exactly never proved anything more");
}
