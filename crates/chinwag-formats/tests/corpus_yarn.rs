//! Yarn Spinner's own test suite, and the scripts of real games.

mod common;

use std::path::{Path, PathBuf};

use chinwag::{Call, Cast, Event, Story, Talk, Value, World};
use chinwag_formats::{Imported, Input, Options, Saliency};

const PLAYS: u64 = 1000;

/// The functions that the suite expects of a game.
const DEFINITIONS: &str = r#"{"Functions": [
    {"YarnName": "assert", "Parameters": [{"Type": "bool"}]},
    {"YarnName": "add_three_operands", "ReturnType": "number"},
    {"YarnName": "set_objective_complete", "Parameters": [{"Type": "string"}]},
    {"YarnName": "is_objective_active", "Parameters": [{"Type": "string"}], "ReturnType": "bool"},
    {"YarnName": "get_quest_status", "Parameters": [{"Type": "string"}], "ReturnType": "string"}
]}"#;

/// For each invalid script, the line and some words of its first error.
const REJECTIONS: &str = "\
Commands-NewlinesNotPermittedInCommands 3 not closed with `>>`
Declarations-MustHaveValues 4 expected `=` and a value
DuplicateLineTags 10 is used twice
Enums-CannotBeComparedAcrossTypes 20 but a case of
Enums-FunctionsAcceptingStringCannotAcceptNumberEnums 19 a number, but a string is needed
Enums-MemberReferenceWithoutTypesMustBeResolvable 10 no enum has a case
Enums-MustHaveConstantRawValues 4 must be a plain number or string
Enums-MustHaveUniqueCases 6 is given twice
Enums-MustHaveUniqueRawValues 5 the same raw value
Enums-MustNotBeEmpty 4 has no cases
Enums-RawValuesCannotBeEnums 8 must be a plain number or string
Enums-RawValuesMustAllBeOfSameType 5 all numbers or all strings
Enums-StringRawValuesMustAllBeDefined 5 either every case
IncorrectIndentation-IndentedLinesFollowingOptionsMustHaveContent 3 has nothing on it
Inference-FunctionsAndVarsCannotBeSolelyImplicit 4 nothing tells the type
Inference-FunctionsCannotChangeType 9 a number, but a bool is needed
Inference-FunctionsMustHaveSameNumberOfParams 7 takes 1 argument, but is given 2
Inference-MemberReferencesMustBeUnambiguous 15 several enums have a case
Jumps-ExpressionsMustBeStrings 5 a number, but a string is needed
Nodes-MustHaveNodeBody 1 has no body
Nodes-MustHaveUniqueNameAcrossNodesAndGroups 5 each needs a `when:`
Nodes-MustHaveUniqueNames 5 two nodes have the title
Nodes-MustHaveUniqueSubtitles 7 the same subtitle
Nodes-NodeGroupsMustAllHaveWhenClauses 6 each needs a `when:`
Notes-WhenHeadersMustHaveExpressions 2 has no condition
Operators-AdditionsRequireNumbersOrStrings 3 needs numbers or strings
OptionConditions-MustHaveExpressions 4 expected a value
SetStatements-MustHaveValues 3 expected a value
ShadowLines-MustBeIdenticalToSourceLines 6 the same text
ShadowLines-MustHaveValidSourceLine 4 for this to shadow
ShadowLines-MustNotHaveExpressions 6 cannot hold
SmartVariables-MustNotContainLoops 8 depends on itself
Variables-CannotBeAssignedConflictingTypes 6 a number, but a bool is needed
Variables-MustBeAbleToInferDefinition 5 nothing tells the type";

fn scripts(folder: &str) -> Vec<PathBuf> {
    let entries = std::fs::read_dir(common::shared().join("corpus/yarn").join(folder)).unwrap();
    let mut paths: Vec<_> = entries.map(|entry| entry.unwrap().path()).collect();
    paths.retain(|path| path.extension() == Some("yarn".as_ref()));
    paths.sort();
    paths
}

fn import_case(script: &Path, yarn_saliency: Saliency) -> Imported {
    let input = |path: &str, bytes: &[u8]| Input { path: path.into(), bytes: bytes.into() };
    let project = input("game.yarnproject", br#"{"definitions": "game.ysls.json"}"#);
    let disk = [
        input("case.yarn", &std::fs::read(script).unwrap()),
        input("game.ysls.json", DEFINITIONS.as_bytes()),
    ];
    let options = Options { yarn_saliency, ..Options::default() };
    chinwag_formats::import_from(&[project], &options, &&disk[..])
}

fn answer(call: Call) -> Option<Value<'static>> {
    let number = |value: Value| value.to_string().parse::<f64>().unwrap();
    Some(match call.name() {
        "add_three_operands" => call.args().map(number).sum::<f64>().into(),
        "dummy_bool" | "is_objective_active" => true.into(),
        "dummy_number" => Value::Int(1),
        "dummy_string" => "string".into(),
        "get_quest_status" => "InProgress".into(),
        other => panic!("the game has no function {other}"),
    })
}

/// A command as a Yarn game is given it.
fn command_text(call: Call) -> String {
    let word = |value: Value| match value {
        Value::Bool(value) => if value { "True" } else { "False" }.to_owned(),
        other => other.to_string(),
    };
    let name = Some(call.name().to_owned()).filter(|name| name != "run_command");
    name.into_iter().chain(call.args().map(word)).collect::<Vec<_>>().join(" ")
}

/// The next event, as the steps of a plan would put it.
fn next_steps(talk: &mut Talk, world: &mut World) -> Vec<String> {
    let step = match talk.next_with(world, answer).unwrap() {
        Event::Line(line) => {
            let speaker = line.speaker().map(|name| format!("{name}: ")).unwrap_or_default();
            format!("line: `{speaker}{}`", line.text())
        }
        Event::Menu(menu) => {
            let options = menu.choices().filter(|it| it.data().get("no_option").is_none());
            let state = |is_enabled| if is_enabled { "" } else { " [disabled]" };
            return options
                .map(|it| format!("option: `{}`{}", it.text(), state(it.enabled())))
                .collect();
        }
        Event::Command(call) if call.name() == "assert" => {
            assert_eq!(call.arg(0), Some(Value::Bool(true)));
            return next_steps(talk, world);
        }
        Event::Command(call) => format!("command: `{}`", command_text(call)),
        Event::End(None) => "stop".to_owned(),
        Event::End(Some(_)) | Event::Query(_) => panic!("no plan expects this event"),
    };
    vec![step]
}

/// A step without its comment. A plan's hashtags go too, since some are not in its script.
fn bare(step: &str) -> &str {
    let after_text = step.rfind('`').filter(|_| !step.trim().starts_with('#')).unwrap_or(0);
    step[..step[after_text..].find('#').map_or(step.len(), |at| after_text + at)].trim()
}

fn follow(story: &Story, steps: &[&str]) {
    let mut world = World::new(story, 0);
    for run in steps.split(|&step| step == "---") {
        let (mut talk, mut node, mut options) = (None, "Start", Vec::new());
        for &step in run {
            let (kind, rest) = step.split_once(": ").unwrap_or((step, ""));
            match kind {
                "saliency" => {}
                "node" => (talk, node) = (None, rest),
                "option" => options.push(step),
                "set" => {
                    let (name, value) = rest[1..].split_once(" = ").unwrap();
                    let int = |_| Value::Int(value.parse().unwrap());
                    world.set(name, value.parse().map_or_else(int, Value::Bool)).unwrap();
                }
                _ => {
                    let start = || Talk::start(&world, &format!("case.{node}"), Cast::default());
                    let talk = talk.get_or_insert_with(|| start().unwrap());
                    let found = next_steps(talk, &mut world);
                    if kind == "select" {
                        assert_eq!(found, std::mem::take(&mut options));
                        let index = rest.parse::<usize>().unwrap().checked_sub(1);
                        talk.choose(&mut world, index.unwrap_or(found.len())).unwrap();
                    } else {
                        assert_eq!(found, [step]);
                    }
                }
            }
        }
        assert!(options.is_empty());
    }
}

#[test]
#[ignore = "needs ../shared"]
fn every_test_plan_passes() {
    let mut cases = scripts("testcases");
    cases.retain(|script| script.with_extension("testplan").exists());
    assert_eq!(cases.len(), 32);
    let passes = |script: &PathBuf| {
        let plan = std::fs::read_to_string(script.with_extension("testplan")).unwrap();
        let steps = plan.trim_start_matches('\u{feff}').lines().map(bare);
        let steps: Vec<_> = steps.filter(|step| !step.is_empty()).collect();
        let saliency = match steps.iter().find_map(|step| step.strip_prefix("saliency: ")) {
            Some("first") => Saliency::First,
            Some("best") => Saliency::Best,
            _ => Saliency::LeastRecent,
        };
        follow(&common::formatted_story(&import_case(script, saliency)), &steps);
    };
    cases.retain(|script| std::panic::catch_unwind(|| passes(script)).is_err());
    assert!(cases.is_empty(), "{cases:#?}");
}

#[test]
#[ignore = "needs ../shared"]
fn every_invalid_script_is_rejected_at_its_line() {
    let mut cases = [scripts("testcases"), scripts("testcases/ParseFailures")].concat();
    cases.retain(|script| !script.with_extension("testplan").exists());
    cases.sort_by_key(|script| script.file_stem().unwrap().to_owned());
    assert_eq!((cases.len(), REJECTIONS.lines().count()), (34, 34));
    let mut wrong = Vec::new();
    for (script, expected) in cases.iter().zip(REJECTIONS.lines()) {
        let [name, line, words] = expected.splitn(3, ' ').collect::<Vec<_>>()[..] else { panic!() };
        assert_eq!(script.file_stem().unwrap(), name);
        let imported = import_case(script, Saliency::default());
        let first = imported.diagnostics.iter().find(|it| it.is_error()).map(ToString::to_string);
        let fits =
            |it: &String| it.starts_with(&format!("case.yarn:{line}:")) && it.contains(words);
        if !first.as_ref().is_some_and(fits) {
            wrong.push((name, first));
        }
    }
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
#[ignore = "needs ../shared"]
fn real_games_survive_random_play() {
    let mut games =
        vec![scripts("games/LWCoding+wild-space"), scripts("games/Some-Bevy-Jam-7-Team+jam")];
    // These are games of one file each, which share titles.
    games.extend(scripts("games/YarnSpinnerTool+ExampleProjects").into_iter().map(|it| vec![it]));
    for files in games {
        let imported = common::import_paths(&files);
        let (story, formatted) = (common::story(&imported), common::formatted_story(&imported));
        let entries = imported.sources.iter().flat_map(|source| {
            let headers = source.file.text.lines().filter_map(|row| row.strip_prefix("== "));
            headers.map(|header| format!("{}.{}", source.module, header.split(' ').next().unwrap()))
        });
        for (seed, at) in (0..PLAYS).zip(entries.cycle()) {
            let transcript = common::random_talks(&story, &at, seed, 2);
            let last = &transcript[transcript.len().saturating_sub(9)..];
            assert_eq!(last.last().unwrap(), "end", "{at}, seed {seed}: {last:#?}");
            assert_eq!(transcript, common::random_talks(&formatted, &at, seed, 2));
        }
    }
}
