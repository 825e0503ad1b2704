//! What special items do when given and when dropped.

use chinwag_formats::strife::host::Host;

use super::*;

fn effects(host: &mut Host) -> String {
    host.take_effects().iter().map(ToString::to_string).collect::<Vec<_>>().join(" / ")
}

/// Gives an item by its number, to a host that `prepare` has changed.
fn given(rules: Rules, item: i32, prepare: impl Fn(&mut Host)) -> String {
    let mut host = Host::new(rules);
    prepare(&mut host);
    let is_taken = host.give(&item.to_string());
    let told = effects(&mut host);
    assert_eq!(is_taken, !told.contains("refused"));
    told
}

fn holding(item: &str, count: i64) -> impl Fn(&mut Host) {
    move |host| drop(host.set_count(item, count))
}

#[test]
fn gifts_that_both_engines_treat_alike() {
    let training = "HealthTraining +1, now 1 / GunTraining +1, now 1 / Coin +400, now 400";
    for (item, (held, count), expected) in [
        (309, ("Accuracy", 20), training),
        (138, ("Coin", 0), "SeveredHand +1, now 1 / quest flag 12 is raised"),
        (172, ("Coin", 1), "Coin +300, now 301 / quest flag 3 is raised"),
        (170, ("Coin", 1), "Coin +25, now 26"),
        (173, ("Coin", 0), "BeldinsRing +1, now 1 / quest flag 1 is raised"),
        (312, ("Coin", 0), "quest flag 1 is raised"),
        (342, ("Coin", 0), "quest flag 31 is raised"),
        (298, ("ClipOfBullets", 20), "ClipOfBullets +30, now 50"),
        (298, ("ClipOfBullets", 50), "AmmoFillup is refused"),
        (299, ("Health", 20), "Health +30, now 50"),
        (299, ("Health", 50), "HealthFillup is refused"),
        (301, ("Coin", 0), "the alarm sounds / the third spectre wakes"),
        (302, ("Coin", 0), "doors 222 open"),
        (303, ("Coin", 0), "doors 222 close"),
        (306, ("Health", 5), "Stamina +10, now 10 / Health +105, now 110"),
        (307, ("Accuracy", 10), "Accuracy +10, now 20"),
        (307, ("Accuracy", 100), "UpgradeAccuracy is refused"),
        (343, ("Coin", 0), "the slideshow starts"),
        (194, ("Coin", 0), "StrifeCrossbow +1, now 1 / ElectricBolts +8, now 8"),
        (189, ("AssaultGun", 1), "AssaultGunStanding is refused"),
        (130, ("Armor", 0), "Armor +100, now 100"),
        (130, ("Armor", 1), "LeatherArmor +1, now 1"),
    ] {
        for rules in [VANILLA, GZDOOM] {
            assert_eq!(given(rules, item, holding(held, count)), expected, "{rules:?}");
        }
    }
}

#[test]
fn gifts_that_differ() {
    assert_eq!(given(VANILLA, 305, |_| ()), "doors 224 close");
    assert_eq!(given(GZDOOM, 305, |_| ()), "doors 224 open");
    assert_eq!(given(VANILLA, 306, holding("Stamina", 100)), "UpgradeStamina is refused");
    assert_eq!(given(GZDOOM, 306, holding("Stamina", 100)), "Health +100, now 200");
    assert_eq!(given(GZDOOM, 197, |_| ()), "Sigil +2, now 2");
}

#[test]
fn the_map_and_the_skill_level_matter() {
    let pass = "doors 223 open / PrisonPass +1, now 1 / quest flag 10 is raised";
    assert_eq!(given(VANILLA, 304, |host| host.map = 2), pass);
    assert_eq!(given(VANILLA, 304, |_| ()), "doors 223 open / quest flag 10 is raised");
    assert_eq!(given(GZDOOM, 304, |_| ()), pass);
    let finale = "the slideshow starts / quest flag 17 is raised";
    assert_eq!(given(VANILLA, 343, |host| host.map = 10), finale);
    assert_eq!(given(VANILLA, 179, |host| host.skill = 1), "ClipOfBullets +20, now 20");
    let wounded = |host: &mut Host| (host.skill, _) = (2, host.set_count("Health", 5));
    assert_eq!(given(VANILLA, 299, wounded), "Health +70, now 75");
}

#[test]
fn the_host_learns_the_map_from_the_script() {
    let mut game = game(VANILLA, &[binary("SCRIPT02", &conversation(6, &[("Hi", "")]))]);
    game.talk("6");
    assert_eq!(game.host.map, 2);
}

#[test]
fn special_drops_act_instead_of_falling() {
    let alarm = "the alarm sounds / message: The killing sets off the alarm.";
    for (item, expected) in [
        ("301", alarm),
        ("303", &format!("doors 222 close / {alarm}")),
        ("304", "doors 223 open"),
        ("305", "doors 224 open"),
        ("200", "Sigil +1, now 1"),
        ("171", "drops Gold50"),
        ("", ""),
    ] {
        for rules in [VANILLA, GZDOOM] {
            let mut host = Host::new(rules);
            host.drop_item(item);
            assert_eq!(effects(&mut host), expected);
        }
    }
}
