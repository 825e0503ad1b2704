//! Testing, giving, taking and dropping items.

use super::catalog::{self, AMMO, Ammo, BULLETS, COIN, Kind};
use super::{ACCURACY, ARMOR, Effect, HEALTH, Host, Rules, SIGIL, STAMINA};

const SATCHEL: &str = "AmmoSatchel";
const TOWN_MAP: i64 = 2;
const NEW_BASE_MAP: i64 = 10;
const SIGIL_PIECES: i64 = 5;
const MOST_TRAINING: i64 = 100;

impl Host {
    /// Whether a conversation sees this many of an item.
    pub fn has(&self, item: &str, amount: i64) -> bool {
        let seen = match (catalog::kind(item, self.rules), self.rules) {
            (Kind::Sigil(_), Rules::GzDoom) if item.eq_ignore_ascii_case(SIGIL) => {
                self.count(SIGIL).min(1)
            }
            (Kind::Sigil(pieces), _) => i64::from(self.count(SIGIL) >= pieces),
            // Vanilla takes the flag's bit for a count.
            (Kind::Quest(flag), Rules::Vanilla) => self.count(item).min(1) << (flag - 1),
            (Kind::Weapon(_) | Kind::Ammo(..) | Kind::Power | Kind::Satchel, Rules::Vanilla) => 0,
            (Kind::NoItem, _) => return true,
            _ => self.count(item),
        };
        seen >= amount
    }

    /// Takes a payment. Keys, quest flags and the Sigil stay.
    pub fn take(&mut self, item: &str, amount: i64) {
        if !catalog::is_kept(item, self.rules) {
            self.change(item, self.count(item).saturating_sub(amount.max(0)));
        }
    }

    /// Hands over an item, and says whether it is to be paid for.
    pub fn give(&mut self, item: &str) -> bool {
        let is_taken = self.receive(item);
        if !is_taken {
            self.effects.push(Effect::Refused(catalog::canonical(item)));
        }
        if let Some(flag) = catalog::quest_given_with(item, self.rules)
            && (is_taken || self.is_vanilla())
        {
            self.raise(flag);
        }
        is_taken
    }

    /// A killed NPC drops an item, or with an empty name what its class always drops.
    pub fn drop_item(&mut self, item: &str) {
        let named = (!item.is_empty()).then(|| catalog::canonical(item));
        let Some(item) = named.or_else(|| catalog::default_drop(&self.actor)) else { return };
        let alarm = || [Effect::Alarm, Effect::Message("The killing sets off the alarm.".into())];
        match catalog::number(&item) {
            Some(196..=200) => self.change(SIGIL, SIGIL_PIECES.min(self.count(SIGIL) + 1)),
            Some(301) => self.effects.extend(alarm()),
            Some(303) => self.effects.extend([Effect::CloseDoors(222)].into_iter().chain(alarm())),
            Some(304) => self.effects.push(Effect::OpenDoors(223)),
            Some(305) => self.effects.push(Effect::OpenDoors(224)),
            _ => self.effects.push(Effect::Dropped(item)),
        }
    }

    fn receive(&mut self, item: &str) -> bool {
        let is_vanilla = self.is_vanilla();
        match catalog::kind(item, self.rules) {
            Kind::Stack(most) => return self.add(item, 1, most),
            Kind::Token(most) => return self.add(item, 1, most) || is_vanilla,
            Kind::Armor(points, _) if self.count(ARMOR) == 0 => self.change(ARMOR, points),
            Kind::Armor(_, most) => return self.add(item, 1, most) || is_vanilla,
            Kind::Gold(coins) => _ = self.add(COIN, coins, i32::MAX.into()),
            Kind::Key => self.change(item, 1),
            Kind::Quest(flag) => return self.raise(flag) || is_vanilla,
            // Vanilla files it among the ordinary items, where no test looks for it.
            Kind::Sigil(_) if is_vanilla => return self.add(item, 1, 100),
            Kind::Sigil(pieces) => self.change(SIGIL, self.count(SIGIL).max(pieces)),
            Kind::Ammo(ammo, clips) => return self.load(ammo, clips),
            Kind::Weapon(ammo) => {
                let weapon = if catalog::number(item) == Some(189) { "AssaultGun" } else { item };
                if !self.add(weapon, 1, 1) {
                    return false;
                }
                self.load(ammo, 2);
            }
            Kind::Power => return self.add(item, 1, 1),
            Kind::Satchel => {
                self.change(SATCHEL, 1);
                AMMO.into_iter().for_each(|ammo| _ = self.load(ammo, 1));
            }
            Kind::Special => return self.receive_special(item),
            Kind::NoItem => return false,
        }
        true
    }

    fn receive_special(&mut self, item: &str) -> bool {
        let is_vanilla = self.is_vanilla();
        match &*catalog::canonical(item) {
            "AmmoFillup" => return self.add(BULLETS, 50, 50),
            "HealthFillup" => return self.heal([100, 75, 50, 50, 100][self.skill.clamp(1, 5) - 1]),
            "RaiseAlarm" => self.effects.extend([Effect::Alarm, Effect::WakeSpectre]),
            "OpenDoor222" => self.effects.push(Effect::OpenDoors(222)),
            "CloseDoor222" => self.effects.push(Effect::CloseDoors(222)),
            "OpenDoor224" if is_vanilla => self.effects.push(Effect::CloseDoors(224)),
            "OpenDoor224" => self.effects.push(Effect::OpenDoors(224)),
            "PrisonPass" => {
                self.effects.push(Effect::OpenDoors(223));
                if !is_vanilla || self.map == TOWN_MAP {
                    self.add(item, 1, if is_vanilla { 100 } else { 1 });
                }
            }
            "UpgradeStamina" => {
                if !self.add(STAMINA, 10, MOST_TRAINING) && is_vanilla {
                    return false;
                }
                self.heal(100);
            }
            "UpgradeAccuracy" => return self.add(ACCURACY, 10, MOST_TRAINING),
            "HealthTraining" => {
                if !self.add(item, 1, MOST_TRAINING) && !is_vanilla {
                    return false;
                }
                self.add("GunTraining", 1, MOST_TRAINING);
                self.add(COIN, 300 + 5 * self.count(ACCURACY), i32::MAX.into());
            }
            _ => {
                self.effects.push(Effect::Slideshow);
                if self.map == NEW_BASE_MAP {
                    self.raise(17);
                }
            }
        }
        true
    }

    /// Brings health up to a percentage of its most, unless it is there already.
    fn heal(&mut self, percent: i64) -> bool {
        let level = (100 + self.count(STAMINA)) * percent / 100;
        self.add(HEALTH, level, level)
    }

    fn load(&mut self, (ammo, clip, most): Ammo, clips: i64) -> bool {
        let doubled = |is_doubled: bool| 1 + i64::from(is_doubled);
        let rounds = clip * clips * doubled(matches!(self.skill, 1 | 5));
        self.add(ammo, rounds, most * doubled(self.count(SATCHEL) > 0))
    }

    /// Adds as many as there is room for, and says whether there was any.
    fn add(&mut self, item: &str, amount: i64, most: i64) -> bool {
        let held = self.count(item);
        if held < most {
            self.change(item, most.min(held + amount));
        }
        held < most
    }

    /// Says whether the flag is new.
    fn raise(&mut self, flag: i32) -> bool {
        let token = format!("QuestItem{flag}");
        let is_new = self.count(&token) == 0;
        if is_new {
            self.set_count(&token, 1);
            self.effects.push(Effect::Quest(flag));
        }
        is_new
    }

    fn change(&mut self, item: &str, count: i64) {
        let from = self.count(item);
        let item = self.set_count(item, count);
        let to = self.count(&item);
        if to != from {
            self.effects.push(Effect::Count { item, from, to });
        }
    }

    fn is_vanilla(&self) -> bool {
        self.rules == Rules::Vanilla
    }
}
