//! Pools, their members, and the rows that take from them.

use chinwag_compiler::{Input, Source, compile};
use chinwag_ide::{Game, Workspace};

use crate::support::*;

const IDA: &str = "\
/// What she says unasked.
pool barks
== start
pick specific from barks [@bark]
* Go. [@go]
offer from barks [if true] [@ask]
== yawn [in barks] [weight 2]
Ida: Ho hum. [@hum]
* Tired? [@tired]
";
const WEATHER: &str = "\
global raining = true
== start
set raining = false
== rain [in barks] [if raining] [cooldown 1]
Ida: Wet out.
* Is it?
== fog
Ida: Thick.
* Very.
";
const BARKS: &str = "[in barks]";

fn town() -> Project {
    Project::of(&[
        ("ida.wag", IDA),
        ("weather.wag", WEATHER),
        ("m.wag", "use weather\ncall weather\n"),
    ])
}

fn node(project: &Project, path: &str, key: &str) -> Node {
    project.graph(path).nodes.into_iter().find(|it| it.key == key).unwrap()
}

fn members(project: &Project, path: &str, key: &str) -> Vec<String> {
    node(project, path, key).members.unwrap().first.into_iter().map(|it| it.key).collect()
}

fn set_odds(key: &str, odds: Odds, number: &str) -> Operation {
    SetOdds { key: key.into(), odds, number: Some(number.into()) }
}

fn set_pools(key: &str, pools: &str) -> Operation {
    SetPools { key: key.into(), pools: Some(pools.into()) }
}

#[test]
fn a_pool_stands_between_its_rows_and_its_members() {
    let project = town();
    let graph = project.graph("ida");
    assert_eq!(
        Vec::from_iter(graph.edges.iter().map(|it| (
            it.kind,
            &*it.statement,
            &*it.to,
            it.conditional
        ))),
        [
            (EdgeKind::Call, "ida@bark", BARKS, false),
            (EdgeKind::Offer, "ida@ask", BARKS, true),
            (EdgeKind::Member, BARKS, "ida.yawn", false),
        ]
    );
    for path in ["ida", "weather"] {
        assert_eq!(members(&project, path, BARKS), ["ida.yawn", "weather.rain"]);
    }
    let (pool, rain) =
        (node(&project, "weather", BARKS), node(&project, "weather", "weather.rain"));
    assert_eq!(
        (&*pool.file, pool.line, pool.note.as_deref()),
        ("ida.wag", 2, Some("What she says unasked."))
    );
    assert_eq!((rain.pools, rain.flags), (vec!["barks".into()], vec!["cooldown 1".into()]));
    // A use's copy of a section is no member.
    assert!(project.graph("m.weather").nodes.iter().all(|it| it.kind != NodeKind::Pool));
    assert_eq!(project.0.locate("ida@bark>weather.rain").unwrap().key, "ida@bark");
    assert_eq!(project.0.uses_of(BARKS, 9).len(), 4);
    let unused = project.0.diagnostics().iter().filter(|it| it.message.contains("nothing leads"));
    assert_eq!(
        Vec::from_iter(unused.map(|it| &it.message)),
        ["nothing leads to the section `fog`"]
    );
}

#[test]
fn members_are_searched_by_their_words() {
    let project = town();
    let keys =
        |query| Vec::from_iter(project.0.search(query, 9).into_iter().map(|it| it.place.key));
    assert_eq!(keys("[in barks] "), ["ida.yawn", "weather.rain"]);
    assert_eq!(keys("[in barks] WET raining"), ["weather.rain"]);
    assert_eq!(keys("[in barks] thick"), [""; 0]);
}

#[test]
fn a_large_pool_has_a_small_card() {
    let barks = String::from_iter((0..5000).map(|it| format!("== b{it} [in barks]\nIda: {it}.\n")));
    let project = Project::of(&[("ida.wag", IDA), ("many.wag", &barks)]);
    for (path, arrows) in [("ida", 3), ("many", 0)] {
        let listed = node(&project, path, BARKS).members.unwrap();
        assert_eq!(
            (listed.first.len(), listed.count, project.graph(path).edges.len()),
            (12, 5001, arrows)
        );
    }
}

#[test]
fn a_mod_sees_its_games_members_first() {
    let sources = vec![Source::new("ida", IDA)];
    let game = compile(sources).game;
    let game = Game { mod_name: "hats".into(), input: Input::Compiled(game) };
    let files = [("hat.wag".to_owned(), "== bare [in barks]\nIda: A hat?\n".to_owned())];
    let project =
        Project(Workspace::over(Some(game), files, Default::default(), Default::default()));
    assert_eq!(members(&project, "hat", BARKS), ["ida.yawn", "hats:hat.bare"]);
}

#[test]
fn pools_and_odds_are_set() {
    let mut project = town();
    project.edit("weather", AddDeclaration { code: "pool idle".into() });
    project.edit("weather", set_pools("weather.rain", "idle, barks idle"));
    project.edit("weather", set_odds("weather.rain", Odds::Cooldown, ""));
    project.edit("weather", set_odds("weather.rain", Odds::Weight, " 3"));
    project.edit("weather", set_odds("weather.rain", Odds::Priority, "-1"));
    assert!(
        project
            .text("weather")
            .contains("== rain [in idle] [in barks] [if raining] [priority -1] [weight 3]\n")
    );
    project.refuses("weather", set_pools("weather.fog", "bark"), "no pool `bark`");
    project.refuses("weather", set_pools("weather.fog", "a]"), "cannot name a pool");
    project.refuses("weather", set_odds("weather.fog", Odds::Weight, "-1"), "whole number from 0");
    project.refuses("ida", set_odds("ida@hum", Odds::Weight, "2"), "what a `pick` takes");
    project.refuses("m.weather", set_pools("m.weather.fog", "barks"), "Open `weather` itself");
    project.refuses("ida", delete("ida#barks"), "no pool `barks`");

    let mut project = Project::one("pick random\n    A: a [weight 2] [@a]\n");
    project.edit("m", set_odds("m@a", Odds::Cooldown, "1"));
    project.edit("m", set_text("m@a", "a [weight 9]"));
    let line = project.statement("m", "m@a");
    assert_eq!(
        (&*line.text, line.flags.join(", ")),
        ("a [weight 9]", "cooldown 1, weight 2".into())
    );
}

#[test]
fn links_join_a_pool_and_take_from_it() {
    let mut project = town();
    project.edit("weather", link(BARKS, "weather.fog"));
    project.edit("weather", AddSection { name: "snow".into(), from: Some(BARKS.into()) });
    assert_eq!(members(&project, "ida", BARKS)[2..], ["weather.fog", "weather.snow"]);
    project.edit("ida", AddDeclaration { code: "pool idle".into() });
    project.edit("ida", link("ida@ask", "[in idle]"));
    project.edit("ida", link("ida@go", "[in idle]"));
    let text = project.bare("ida");
    assert!(
        text.contains("[@go]\n    pick specific from idle\noffer from idle [if true] [@ask]"),
        "{text}"
    );
}

#[test]
fn a_member_takes_no_guard_in_one_use_since_its_pool_would_ignore_that() {
    let guard = set_condition("m.weather.rain", "raining and true");
    town().refuses("m.weather", guard, "guard it under `patch`");
}

#[test]
fn an_offered_members_menu_is_not_extracted() {
    let extract = Extract { from: "ida@tired".into(), to: "ida@tired".into(), name: "x".into() };
    town().refuses("ida", extract, "`offer from barks");
}

#[test]
fn a_pool_is_renamed_from_any_file_that_shows_it() {
    let mut project = town();
    let key = project.edit("weather", Rename { key: BARKS.into(), name: "small talk".into() });
    assert_eq!(key, "[in small_talk]");
    let renamed = IDA.replace("barks", "small_talk");
    assert_eq!(project.text("ida"), renamed.replacen("small_talk", "small_talk [was barks]", 1));
    assert_eq!(project.text("weather"), WEATHER.replace("barks", "small_talk"));
}
