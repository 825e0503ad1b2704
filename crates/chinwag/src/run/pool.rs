//! The member that a `pick … from` takes. It is the one that a `pick` of calls would take, but
//! members that could not win are not tested.

use super::eval::{Eval, Flow, STATEMENT_FUEL};
use super::select::{score, weight};
use crate::state::Scan;
use crate::value::Val;
use crate::view::{At, Entrant, PickMode, Pool, Ranking, Subjects};

impl<'r> Eval<'r, '_> {
    #[inline(never)]
    pub(super) fn pick_member(
        &mut self,
        pick: At<'r>,
        pool: Pool<'r>,
        mode: PickMode,
    ) -> Flow<Option<At<'r>>> {
        let Some((ranking, seats)) = pool.ranking(mode).zip(pick.seats()) else { return Ok(None) };
        let seat = |place: u32| pick.go(pick.pos.at(seats.start.wrapping_add(place)));
        let mut scan = self.open_scan(pick);
        let taken = self.scan(&mut scan, pool, ranking, mode, &seat).map(|()| {
            scan.dice = self.allowance.dice;
            let pos = |place: u32| pick.pos.at(seats.start.wrapping_add(place));
            let candidates = scan.equals.iter().map(|&(place, weight)| (pos(place), weight.into()));
            scan.equals.get(Self::roll_among(self.allowance, candidates)).map(|it| seat(it.0))
        });
        if self.questions.asked.is_empty() {
            self.questions.spare_equals = scan.equals;
        } else {
            self.questions.scans.push(scan);
        }
        taken
    }

    /// The scan that waited for the latest answer, with the dice as they were, or else a new one.
    fn open_scan(&mut self, pick: At) -> Scan {
        let (scans, turn) = (&mut self.questions.scans, self.world.turn);
        let earlier =
            scans.iter().position(|it| it.pick == pick.pos).map(|it| scans.swap_remove(it));
        if let Some(scan) = earlier.filter(|it| it.turn + 1 == turn) {
            self.allowance.dice = scan.dice;
            return Scan { turn, ..scan };
        }
        let mut equals = std::mem::take(&mut self.questions.spare_equals);
        equals.clear();
        Scan { pick: pick.pos, turn, dice: self.allowance.dice, equals, ..Scan::default() }
    }

    fn subjects(&mut self, ranking: &Ranking) -> Flow<Subjects> {
        let mut subjects = Subjects::default();
        for (index, &(instance, number)) in ranking.subjects.iter().enumerate() {
            let value = self.value(self.story.instance(instance).expression(number))?;
            // A phrase may ask or roll when it is compared.
            if value.as_phrase().is_none() && !matches!(value, Val::Section(_)) {
                subjects.set(index, &self.story.value(&value));
            }
        }
        Ok(subjects)
    }

    /// Goes on until `scan.equals` are the members among which chance is to choose.
    fn scan(
        &mut self,
        scan: &mut Scan,
        pool: Pool<'r>,
        ranking: &Ranking,
        mode: PickMode,
        seat: &dyn Fn(u32) -> At<'r>,
    ) -> Flow<()> {
        let (subjects, count) = (self.subjects(ranking)?, ranking.entrants.len());
        // These try the members that they have passed only when none of the others can play.
        let goes_round = matches!(mode, PickMode::Sequence | PickMode::Cycle);
        let end = if goes_round { 2 * count } else { count };
        while scan.done < end {
            let is_again = scan.done >= count;
            let rest = &ranking.entrants[scan.done % count..];
            let sifted = rest.iter().take_while(|it| !it.wants.may_agree(subjects)).count();
            scan.done += sifted;
            self.spend(1 + sifted as i64 / 16)?;
            let Some(&Entrant { place, standing, .. }) = rest.get(sifted) else { continue };
            if mode.goes_by_standing() && Some(score(mode, 0, standing, 0)) <= scan.best {
                break;
            }
            let (child, member) = (seat(place), self.story.at(pool.positions()[place as usize]));
            let rank = if mode.has_memory() { self.world.rank(child) } else { 0 };
            let score = Some(score(mode, place.into(), standing, rank));
            let weight = weight(mode, || member.weight());
            let could_win = weight > 0
                && (score > scan.best || score == scan.best && !mode.goes_by_standing())
                && (!goes_round || is_again == (rank > 0));
            scan.dice = self.allowance.dice;
            if could_win && !self.is_cooling(child) && self.admits(member)? {
                if score > scan.best {
                    scan.best = score;
                    scan.equals.clear();
                }
                scan.equals.push((place, weight));
                let takes_last = mode == PickMode::Sequence && is_again;
                if mode == PickMode::First || goes_round && !takes_last {
                    break;
                }
            }
            scan.done += 1;
        }
        scan.done = end;
        Ok(())
    }

    fn admits(&mut self, member: At<'r>) -> Flow<bool> {
        self.spend(STATEMENT_FUEL)?;
        self.is_available(member)
    }
}
