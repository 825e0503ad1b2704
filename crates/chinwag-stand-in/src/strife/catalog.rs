//! Strife's actors and items: their numbers, their class names, and what kind of thing each is.

use std::collections::HashMap;
use std::sync::LazyLock;

use super::Rules;

pub const COIN: &str = "Coin";
pub const BULLETS: &str = "ClipOfBullets";

/// Classes with consecutive numbers, after the number of the first. `Name*3` is `Name1` to `Name3`.
const RUNS: [(i32, &str); 9] = [
    (2, "WeaponSmith BarKeep Armorer Medic Peasant*22 Zombie AcolyteToBe"),
    (37, "KneelingGuy Beggar*5 Rebel*6 Macil*2"),
    (
        52,
        "Reaver AcolyteTan AcolyteRed AcolyteRust AcolyteGray AcolyteDGreen AcolyteGold \
         AcolyteLGreen AcolyteBlue AcolyteShadow Templar Crusader StrifeBishop Oracle Loremaster \
         AlienSpectre1",
    ),
    (70, "AlienSpectre2 AlienSpectre3 AlienSpectre4 AlienSpectre5 EntityBoss EntitySecond"),
    (91, "Sentinel Stalker Inquisitor InquisitorArm Programmer"),
    (
        123,
        "Piston Computer MedPatch MedicalKit SurgeryKit DegninOre MetalArmor LeatherArmor \
         WaterBottle Mug BaseKey GovsKey Passcard IDBadge PrisonKey SeveredHand Power1Key \
         Power2Key Power3Key GoldKey IDCard SilverKey OracleKey MilitaryID OrderKey WarehouseKey \
         BrassKey RedCrystalKey BlueCrystalKey ChapelKey CatacombKey SecurityKey CoreKey MaulerKey \
         FactoryKey MineKey NewKey5 ShadowArmor EnvironmentalSuit GuardUniform OfficersUniform \
         StrifeMap Scanner TeleporterBeacon Targeter Coin Gold10 Gold25 Gold50 Gold300 BeldinsRing \
         OfferingChalice Ear Communicator HEGrenadeRounds PhosphorusGrenadeRounds ClipOfBullets \
         BoxOfBullets MiniMissiles CrateOfMissiles EnergyPod EnergyPack PoisonBolts ElectricBolts \
         AmmoSatchel AssaultGun AssaultGunStanding FlameThrower FlameThrowerParts \
         MiniMissileLauncher Mauler StrifeCrossbow StrifeGrenadeLauncher Sigil*5 PowerCrystal \
         RatBuddy",
    ),
    (288, "PowerCoupling BrokenPowerCoupling"),
    (
        298,
        "AmmoFillup HealthFillup Info RaiseAlarm OpenDoor222 CloseDoor222 PrisonPass OpenDoor224 \
         UpgradeStamina UpgradeAccuracy InterrogatorReport HealthTraining GunTraining OraclePass",
    ),
    (312, "QuestItem*31 SlideshowStarter"),
];

/// The highest number that Strife gives to a kind of thing.
pub const LAST_NUMBER: i32 = 343;

static CLASSES: LazyLock<Vec<(i32, String)>> = LazyLock::new(|| {
    let spell_out = |word: &str| match word.split_once('*') {
        Some((stem, count)) => {
            (1..=count.parse().unwrap_or(0)).map(|at: u32| format!("{stem}{at}")).collect()
        }
        None => vec![word.to_owned()],
    };
    RUNS.iter()
        .flat_map(|(first, run)| (*first..).zip(run.split(' ').flat_map(spell_out)))
        .collect()
});

static NUMBERS: LazyLock<HashMap<String, i32>> = LazyLock::new(|| {
    CLASSES.iter().map(|(number, name)| (name.to_ascii_lowercase(), *number)).collect()
});

/// The number of a thing that is given by its class name, in any letter case, or in digits.
pub fn number(thing: &str) -> Option<i32> {
    thing.parse().ok().or_else(|| NUMBERS.get(&thing.to_ascii_lowercase()).copied())
}

/// A number as scripts spell it: its class name, or digits for scenery and the like.
pub fn name(number: i32) -> String {
    let found = CLASSES.binary_search_by_key(&number, |(number, _)| *number);
    found.map_or_else(|_| number.to_string(), |index| CLASSES[index].1.clone())
}

/// The one spelling of a thing of Strife's. A mod's own class stays as it is.
pub fn canonical(thing: &str) -> String {
    number(thing).map_or_else(|| thing.to_owned(), name)
}

/// A kind of ammunition: its class, how much a clip holds, and how much can be carried.
pub type Ammo = (&'static str, i64, i64);

pub const AMMO: [Ammo; 7] = [
    (BULLETS, 10, 250),
    ("MiniMissiles", 4, 100),
    ("EnergyPod", 20, 400),
    ("PoisonBolts", 2, 25),
    ("ElectricBolts", 4, 50),
    ("HEGrenadeRounds", 6, 30),
    ("PhosphorusGrenadeRounds", 4, 16),
];

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    /// Carried in the inventory, up to this many.
    Stack(i64),
    /// The same, but vanilla takes the payment even if there is no room.
    Token(i64),
    /// Worn for this many points, or else carried up to this many.
    Armor(i64, i64),
    Gold(i64),
    Key,
    Quest(i32),
    /// This many pieces.
    Sigil(i64),
    /// This many clips.
    Ammo(Ammo, i64),
    Weapon(Ammo),
    /// Owned once, and not in vanilla's inventory.
    Power,
    Satchel,
    /// Has an effect of its own when given.
    Special,
    /// An actor or scenery, which GZDoom cannot put in an inventory.
    NoItem,
}

/// What a thing is. A class that Strife does not have is taken for an ordinary item.
pub fn kind(thing: &str, rules: Rules) -> Kind {
    let [bullets, missiles, cells, poison, electric, explosive, phosphorus] = AMMO;
    let is_vanilla = rules == Rules::Vanilla;
    let plain = if is_vanilla { 100 } else { 1 };
    let Some(number) = number(thing) else {
        let is_sigil = thing.eq_ignore_ascii_case("Sigil");
        return if is_sigil { Kind::Sigil(1) } else { Kind::Stack(i64::MAX) };
    };
    match number {
        125 => Kind::Stack(20),
        126 => Kind::Stack(15),
        127 | 161 | 167 => Kind::Stack(5),
        128 => Kind::Stack(10),
        129 => Kind::Armor(200, 3),
        130 => Kind::Armor(100, 5),
        133..=159 => Kind::Key,
        160 => Kind::Stack(2),
        164 | 176 => Kind::Power,
        165 | 289 => Kind::Stack(1),
        166 => Kind::Stack(3),
        168..=172 => Kind::Gold([1, 10, 25, 50, 300][number as usize - 168]),
        162 | 163 | 173..=175 | 191 | 311 => Kind::Stack(plain),
        177 => Kind::Ammo(explosive, 1),
        178 => Kind::Ammo(phosphorus, 1),
        179 => Kind::Ammo(bullets, 1),
        180 => Kind::Ammo(bullets, 5),
        181 => Kind::Ammo(missiles, 1),
        182 => Kind::Ammo(missiles, 5),
        183 => Kind::Ammo(cells, 1),
        184 => Kind::Ammo(cells, 5),
        185 => Kind::Ammo(poison, 5),
        186 => Kind::Ammo(electric, 5),
        187 => Kind::Satchel,
        188 | 189 => Kind::Weapon(bullets),
        190 | 193 => Kind::Weapon(cells),
        192 => Kind::Weapon(missiles),
        194 => Kind::Weapon(electric),
        // Vanilla's dialogue code does not know the grenade launcher for a weapon.
        195 if !is_vanilla => Kind::Weapon(explosive),
        196..=200 => Kind::Sigil(i64::from(number) - 195),
        300 | 308 => Kind::Token(plain),
        310 => Kind::Stack(100),
        298..=309 | 343 => Kind::Special,
        312..=342 => Kind::Quest(number - 311),
        _ if is_vanilla => Kind::Stack(100),
        _ => Kind::NoItem,
    }
}

/// Whether a cost of this item is only tested, and never taken.
pub fn is_kept(item: &str, rules: Rules) -> bool {
    match (kind(item, rules), rules) {
        (Kind::Key | Kind::Quest(_) | Kind::Sigil(_), _) => true,
        (_, Rules::GzDoom) => canonical(item) == "PrisonPass",
        _ => false,
    }
}

/// The quest flag that comes with an item.
pub fn quest_given_with(item: &str, rules: Rules) -> Option<i32> {
    Some(match number(item)? {
        173 => 1,
        174 => 2,
        172 => 3,
        288 => 6,
        91 => 7,
        289 if rules == Rules::GzDoom => 8,
        175 => 9,
        66 | 304 => 10,
        137 => 11,
        67 | 70..=73 | 138 => 12,
        74 => 13,
        75 | 201 => 14,
        162 => 15,
        123 => 16,
        311 => 18,
        95 => 26,
        124 => 27,
        153 => 28,
        _ => return None,
    })
}

/// Whether an actor has the states in which merchants greet, agree and refuse.
pub fn is_merchant(actor: &str) -> bool {
    matches!(number(actor), Some(2..=5))
}

/// Whether an actor counts as in combat from the start, and so cannot be spoken to.
pub fn is_mute(actor: &str) -> bool {
    let Some(number) = number(actor) else { return false };
    matches!(number, 37 | 52 | 63 | 64 | 66 | 67 | 70..=75 | 91 | 92 | 123 | 124 | 128 | 202..=205 | 288)
}

/// The name that an actor of Strife's shows on a page that gives none.
pub fn default_name(actor: &str) -> Option<&'static str> {
    Some(match number(actor)? {
        2 => "Weapon Smith",
        3 => "Bar Keep",
        4 => "Armorer",
        5 => "Medic",
        38..=42 => "Beggar",
        43..=48 => "Rebel",
        49 | 50 => "Macil",
        53..=61 => "Acolyte",
        62 => "Templar",
        65 => "Oracle",
        66 => "Priest",
        _ => super::NAMELESS,
    })
}

/// What an actor drops if its page names nothing.
pub fn default_drop(actor: &str) -> Option<String> {
    let number = match number(actor)? {
        43 | 53 | 61 => 179,
        49 => 180,
        62 | 63 => 183,
        64 => 182,
        65 => return Some("Meat".into()),
        66 => return Some("Junk".into()),
        95 => 196,
        spectre @ 70..=73 => spectre + 127,
        288 => 289,
        _ => return None,
    };
    Some(name(number))
}
