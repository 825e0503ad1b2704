//! Pools and their members.

use chinwag::{Cast, Event, Save, Talk, World};
use chinwag_ide::Workspace;
use chinwag_ide::language::*;

use crate::completion::{offered, offers};
use crate::highlighting::painted;
use crate::hover::shown;
use crate::{cursor, places};

const IDA: &str = "pool barks\n== start\npick cycle from barks\n== yawn [in barks]\nIda: Yawn.\n";
const WEATHER: &str = "\
== start
== rain [in barks] [if true] [cooldown 4]
Ida: Rain.
== fog [in barks]
Ida: Fog.
";

#[test]
fn they_are_coloured() {
    assert_eq!(painted("pool barks"), "Keyword(pool) Module(barks)");
    assert_eq!(
        painted("pool b\npick specific from b"),
        "Keyword(pick) Keyword(specific) Keyword(from) Module(b)"
    );
    assert_eq!(painted("pool from\noffer from from"), "Keyword(offer) Keyword(from) Module(from)");
    assert_eq!(
        painted("pool b\n== a [in b] [cooldown 1] [weight 2]"),
        "Operator(==) Section(a) Operator([) Keyword(in) Module(b) Operator(]) Operator([) Keyword(cooldown) Number(1) \
         Operator(]) Operator([) Keyword(weight) Number(2) Operator(])"
    );
}

#[test]
fn they_are_completed() {
    let with_pool = |row: &str| format!("pool barks\n== hub\n{row}");
    for row in ["pick best from ‸", "offer from b‸", "== a [in ‸", "== a [in barks] [in ba‸"]
    {
        assert_eq!(offered(&with_pool(row)), ["barks"], "{row}");
    }
    assert_eq!(offered(&with_pool("pick specific ‸")), ["from"]);
    offers(&with_pool("pick ‸"), &["specific"], &["from"]);
    offers(&with_pool("offer ‸"), &["from", "hub"], &["barks"]);
    offers(&with_pool("== a [‸"), &["in", "cooldown", "weight"], &["for"]);
    offers(&with_pool("po‸"), &["pool"], &[]);
    offers(&with_pool("if ‸"), &["true"], &["barks"]);
    let it = cursor(&[("ida.wag", IDA), ("a.wag", "patch ida\n    guard ‸")]);
    let items = complete(&it.workspace, &it.file, it.at).unwrap().items;
    assert_eq!(Vec::from_iter(items.into_iter().map(|it| it.text)), ["yawn"]);
}

#[test]
fn a_pool_leads_to_its_members() {
    let it = cursor(&[("ida.wag", &IDA.replace("from b", "from ‸b")), ("weather.wag", WEATHER)]);
    assert_eq!(places(definition(&it.workspace, &it.file, it.at)), ["ida.wag:1:6"]);
    assert_eq!(
        places(references(&it.workspace, &it.file, it.at, false)),
        ["ida.wag:3:17", "ida.wag:4:13", "weather.wag:2:13", "weather.wag:4:12"]
    );
    assert_eq!(outline(&it.workspace, "ida.wag")[0].name, "barks");
    assert_eq!(
        shown(it),
        [
            "pool barks, at ida.wag:1",
            "pool barks",
            "3 members",
            "== ida.yawn\n== weather.rain [if true]\n== weather.fog"
        ]
    );
}

fn barks(world: &mut World, count: usize) -> String {
    let mut said = String::new();
    for _ in 0..count {
        let mut talk = Talk::start(world, "ida", Cast::default()).unwrap();
        while let Event::Line(line) = talk.next(world).unwrap() {
            said += line.text();
        }
    }
    said
}

#[test]
fn a_save_keeps_its_turns_and_cooldowns() {
    let old = Workspace::of(&[("ida.wag", IDA), ("weather.wag", WEATHER)]);
    let mut world = World::new(old.playable().unwrap(), 0);
    assert_eq!(barks(&mut world, 2), "Yawn.Rain.");
    let talk = Talk::start(&world, "ida", Cast::default()).unwrap();
    let save = Save::new(&world, [("talk", &talk)]).unwrap().to_bytes();
    let later = barks(&mut world, 6);
    assert_eq!(later, "Fog.Yawn.Fog.Yawn.Rain.Fog.");

    let named = |name| symbols_named(&old, name).remove(0);
    for renaming in [
        rename_symbol(&old, &named("barks"), "chat"),
        rename_symbol(&old, &named("rain"), "drizzle"),
        rename_symbol(&old, &named("weather"), "sky"),
        move_symbol(&old, &named("rain"), "sky"),
        move_symbol(&old, &named("barks"), "weather"),
    ] {
        let renaming = renaming.unwrap();
        let mut loaded = Save::from_bytes(&save)
            .unwrap()
            .load(renaming.result(&old).unwrap().playable().unwrap());
        assert!(loaded.notes.is_empty(), "{:?}", loaded.notes);
        assert_eq!(barks(&mut loaded.world, 6), later, "{:?}", renaming.names);
        assert_eq!(renaming.notice, None);
    }
}

#[test]
fn a_change_of_order_is_told_of() {
    let old = Workspace::of(&[("ida.wag", IDA), ("weather.wag", WEATHER)]);
    let named = |name| symbols_named(&old, name).remove(0);
    for renaming in
        [move_symbol(&old, &named("rain"), "zone"), rename_symbol(&old, &named("weather"), "air")]
    {
        assert!(renaming.unwrap().notice.unwrap().contains("`barks` are now in another order"));
    }
}
