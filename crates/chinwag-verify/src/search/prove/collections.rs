//! What the functions of sets, lists and an enum's order may come to.

use chinwag::explore::Bounds;
use chinwag::view::{BaseType, Binary, Collective, Enumeration, Exprs, MAX_ITEMS, tags};

use super::Prover;
use super::values::{Known, MAX_KNOWN_ITEMS, Possible, Truth};
use crate::search::reads::{goes_through, held_as, is_collection};

const MOST: i64 = MAX_ITEMS as i64;

fn variants(of: Enumeration, places: impl Iterator<Item = u32>) -> Possible {
    Possible::any_of(places.filter_map(|place| Some(Known::Text(of.variant(place)?.into()))))
}

pub(super) fn set_with(of: Enumeration, each: Truth) -> Possible {
    Possible::Set(of.global, (0..of.count()).map(|_| each).collect())
}

/// Whether two items are equal. Values of different kinds are left to play.
fn are_alike(a: &Possible, b: &Possible) -> Truth {
    let is_plain = match (a, b) {
        (Possible::Listed(a), Possible::Listed(b)) => {
            let kind = a.first().map(std::mem::discriminant);
            let fits = |it: &Known| Some(std::mem::discriminant(it)) == kind;
            a.iter().chain(b).all(|it| fits(it) && !matches!(it, Known::Float(_)))
        }
        _ => a.range().and(b.range()).is_some(),
    };
    if !is_plain {
        return Truth::EITHER;
    }
    Possible::binary(Binary::Equal, a.clone(), b.clone(), &mut false).truth()
}

/// Takes out the first item that equals `wanted`, and returns whether there was one, if that is known.
fn take_first(items: &mut Vec<Possible>, wanted: &Possible) -> Option<bool> {
    let Some(at) = items.iter().position(|it| are_alike(it, wanted).may_hold) else {
        return Some(false);
    };
    (!are_alike(&items.remove(at), wanted).may_fail).then_some(true)
}

/// The items of the list `left` that have a match in `right`, or those that have none.
fn sifted(left: &Possible, right: &Possible, is_matched: bool) -> Possible {
    let exactly = || {
        let (Possible::List(left), Possible::List(right)) = (left, right) else { return None };
        let (mut others, mut kept) = (right.to_vec(), Vec::new());
        for item in left.iter() {
            kept.extend((take_first(&mut others, item)? == is_matched).then(|| item.clone()));
        }
        Some(Possible::list(kept))
    };
    exactly().unwrap_or_else(|| {
        let ((item, own), (_, other)) = (summary(left), summary(right));
        Possible::items(
            item,
            if is_matched { (0, own.1.min(other.1)) } else { (own.0 - other.1, own.1) },
        )
    })
}

fn summary(list: &Possible) -> (Possible, Bounds) {
    list.summary().unwrap_or((Possible::Anything, (0, MOST)))
}

fn are_equal(left: &Possible, right: &Possible) -> Truth {
    let (own, other) = (summary(left).1, summary(right).1);
    match (left, right) {
        _ if own.1 < other.0 || other.1 < own.0 => Truth::of(false),
        (Possible::List(left), Possible::List(right)) => {
            all(left.iter().zip(right.iter()).map(|(a, b)| are_alike(a, b)))
        }
        _ => Truth::EITHER,
    }
}

fn all(each: impl Iterator<Item = Truth>) -> Truth {
    each.fold(Truth::of(true), |so_far, next| so_far.and(|| next))
}

impl<'s> Prover<'s> {
    pub(super) fn collective(
        &mut self,
        function: Collective,
        of: Option<Enumeration<'s>>,
        exprs: Exprs<'s>,
    ) -> Possible {
        use Collective::*;
        let args = self.values(exprs);
        let is_plural = |index| { exprs }.nth(index).is_some_and(is_collection);
        for (_, list) in exprs.zip(&args).filter(|it| goes_through(function, it.0)) {
            self.spend_on(list);
        }
        match (function, of, &args[..]) {
            _ if args.contains(&Possible::NOTHING) => Possible::NOTHING,
            (Set, Some(of), _) => self.as_set(of, &args),
            (List, ..) => Possible::list(args),
            (All, Some(of), _) => set_with(of, Truth::of(true)),
            (Range, _, [low, high]) => self.range(low, high),
            (Count, _, [whole]) => {
                let (least, most) = self.count(whole);
                Possible::between(least, most)
            }
            (First, _, [whole]) => self.item_at(whole, Some((0, 0))),
            (Last | Random, _, [whole]) => {
                let (least, most) = self.count(whole);
                self.may_fault |= least == 0;
                let first = if function == Last { least.max(1) - 1 } else { 0 };
                self.items_within(whole, (first, most - 1))
            }
            (At, _, [whole, index]) => self.item_at(whole, index.range()),
            (Add | Remove | Common, _, [Possible::Set(of, own), operand]) => {
                let other = self.members(self.story.enumeration(*of), operand);
                let merge = |(&own, other): (&Truth, Truth)| match function == Add {
                    true => own.or(other),
                    false => own.and(|| if function == Remove { other.not() } else { other }),
                };
                Possible::Set(*of, own.iter().zip(other).map(merge).collect())
            }
            (Add | Remove | Common, _, [Possible::Anything, _]) => {
                let is_set = { exprs }.next().and_then(held_as) == Some(BaseType::Set);
                self.may_fault |= function == Add && !is_set && self.may_fill_list(is_plural(1));
                Possible::Anything
            }
            (Add, _, [list, operand]) => self.joined(list, operand, is_plural(1)),
            (Remove | Common, _, [list, operand]) => {
                sifted(list, &self.as_operand(operand, is_plural(1)), function == Common)
            }
            (Within, _, [part, whole]) => self.is_within(part, is_plural(0), whole).into(),
            (Equal, _, [Possible::Set(_, left), Possible::Set(_, right)]) => {
                let same = |(&a, &b): (&Truth, &Truth)| a.and(|| b).or(a.not().and(|| b.not()));
                all(left.iter().zip(right.iter()).map(same)).into()
            }
            (Equal, _, [left, right]) => {
                are_equal(&self.as_list(left), &self.as_list(right)).into()
            }
            (Place, Some(of), [variant]) => Possible::any_of(
                self.places_in(of, variant).into_iter().map(|it| Known::Int(it.into())),
            ),
            (Variant, Some(of), [place]) => {
                let is_possible =
                    |it: &u32| are_alike(place, &Possible::int((*it).into())).may_hold;
                variants(of, (0..of.count()).filter(is_possible))
            }
            (Shown, _, [value]) => value.clone(),
            _ => self.give_up(),
        }
    }

    /// The set of some items, or of those in some collections.
    pub(super) fn as_set(&mut self, of: Enumeration, parts: &[Possible]) -> Possible {
        let mut members = vec![Truth::of(false); of.count() as usize];
        for part in parts {
            members.iter_mut().zip(self.members(of, part)).for_each(|(own, it)| *own = own.or(it));
        }
        Possible::Set(of.global, members.into())
    }

    fn places_in(&mut self, of: Enumeration, variant: &Possible) -> Vec<u32> {
        let Possible::Listed(names) = variant else { return (0..of.count()).collect() };
        let place = |name: &Known| of.place(name.value()?.as_text()?);
        let places = Vec::from_iter(names.iter().filter_map(place));
        self.may_fault |= places.len() < names.len();
        places
    }

    /// For each variant, whether an item is that one or a collection holds it.
    fn members(&mut self, of: Enumeration, value: &Possible) -> Vec<Truth> {
        let (items, is_there) = match value {
            Possible::Set(same, members) if *same == of.global => return members.to_vec(),
            Possible::List(items) => (&items[..], true),
            Possible::Items(item, _) => (std::slice::from_ref(&**item), false),
            Possible::Listed(_) => (std::slice::from_ref(value), true),
            Possible::Set(..) | Possible::Ints(..) | Possible::Anything => {
                (std::slice::from_ref(value), false)
            }
        };
        let mut members = vec![Truth::of(false); of.count() as usize];
        for item in items {
            let places = self.places_in(of, item);
            let truth = Truth { may_hold: true, may_fail: !is_there || places.len() > 1 };
            places.iter().for_each(|&it| members[it as usize] = members[it as usize].or(truth));
        }
        members
    }

    /// A set, tags or a list, as a list.
    pub(super) fn as_list(&self, value: &Possible) -> Possible {
        match value {
            Possible::List(_) | Possible::Items(..) => value.clone(),
            Possible::Set(of, members) => {
                let of = self.story.enumeration(*of);
                let places = (0..).zip(members.iter()).filter(|it| it.1.may_hold).map(|it| it.0);
                match self.count(value) {
                    (least, most) if least < most => {
                        Possible::items(variants(of, places), (least, most))
                    }
                    _ => Possible::list(places.map(|it| variants(of, [it].into_iter())).collect()),
                }
            }
            Possible::Listed(texts) => texts.iter().fold(Possible::NOTHING, |all, known| {
                let Known::Text(text) = known else { return Possible::Anything };
                let tag = |tag: &str| Possible::just(Known::Text(tag.into()));
                all.join(&Possible::list(tags::each(text).map(tag).collect()))
            }),
            Possible::Ints(..) | Possible::Anything => {
                Possible::items(Possible::Anything, (0, MOST))
            }
        }
    }

    fn as_operand(&self, operand: &Possible, is_plural: bool) -> Possible {
        if is_plural { self.as_list(operand) } else { Possible::list(vec![operand.clone()]) }
    }

    pub(super) fn count(&self, whole: &Possible) -> Bounds {
        let Possible::Set(_, members) = whole else { return summary(whole).1 };
        let count = |is: fn(&&Truth) -> bool| members.iter().filter(is).count() as i64;
        (count(|it| !it.may_fail), count(|it| it.may_hold))
    }

    /// What each item of a collection may be, with whether there is sure to be such a one.
    pub(super) fn each_item(&self, whole: &Possible) -> Vec<(Possible, bool)> {
        if let Possible::Set(of, members) = whole {
            let of = self.story.enumeration(*of);
            let there = (0..).zip(members.iter()).filter(|it| it.1.may_hold);
            return there.map(|(at, it)| (variants(of, [at].into_iter()), !it.may_fail)).collect();
        } else if let Possible::List(items) = whole {
            return items.iter().map(|item| (item.clone(), true)).collect();
        }
        let (item, (least, most)) = summary(whole);
        Vec::from_iter((most > 0 && *whole != Possible::NOTHING).then_some((item, least > 0)))
    }

    fn range(&mut self, low: &Possible, high: &Possible) -> Possible {
        let Some((low, high)) = low.range().zip(high.range()) else { return self.give_up() };
        let length = |low: i64, high: i64| high.saturating_sub(low).saturating_add(1).max(0);
        let (least, most) = (length(low.1, high.0), length(low.0, high.1));
        self.may_fault |= most > MOST;
        self.spend_on(&Possible::items(Possible::Anything, (least, most)));
        if least == most && most <= MAX_KNOWN_ITEMS as i64 {
            return Possible::list((low.0..=high.1).map(Possible::int).collect());
        }
        Possible::items(Possible::between(low.0, high.1), (least, most))
    }

    fn item_at(&mut self, whole: &Possible, index: Option<Bounds>) -> Possible {
        let index = index.unwrap_or((i64::MIN, i64::MAX));
        self.may_fault |= index.0 < 0 || index.1 >= self.count(whole).0;
        self.items_within(whole, index)
    }

    /// Any item whose index lies within some bounds.
    fn items_within(&self, whole: &Possible, (first, last): Bounds) -> Possible {
        let (mut found, mut surely_before) = (Possible::NOTHING, 0);
        let is_ordered = matches!(whole, Possible::Set(..) | Possible::List(_));
        for (at_most_before, (item, is_sure)) in (0..).zip(self.each_item(whole)) {
            if !is_ordered || first <= at_most_before && surely_before <= last {
                found = found.join(&item);
            }
            surely_before += i64::from(is_sure);
        }
        found
    }

    /// One item at a time takes too long to fill a list, unless a `[for]` adds them.
    fn may_fill_list(&self, adds_many: bool) -> bool {
        let at = self.here.at;
        adds_many || at.is_some() && self.search.survey.repeated.holds(self.story.at(at))
    }

    fn joined(&mut self, list: &Possible, operand: &Possible, is_plural: bool) -> Possible {
        let more = self.as_operand(operand, is_plural);
        let ((item, own), (other, added)) = (summary(list), summary(&more));
        self.may_fault |= own.1 + added.1 > MOST && self.may_fill_list(is_plural);
        match (list, &more) {
            (Possible::List(a), Possible::List(b)) => Possible::list([&a[..], b].concat()),
            _ => Possible::items(item.join(&other), (own.0 + added.0, own.1 + added.1)),
        }
    }

    fn is_within(&mut self, part: &Possible, is_plural: bool, whole: &Possible) -> Truth {
        match (part, whole) {
            (Possible::Set(_, part), Possible::Set(_, whole)) => {
                all(part.iter().zip(whole.iter()).map(|(part, &whole)| part.not().or(whole)))
            }
            _ if is_plural => {
                let (least, most) =
                    summary(&sifted(&self.as_list(part), &self.as_list(whole), false)).1;
                Truth { may_hold: least == 0, may_fail: most > 0 }
            }
            (_, Possible::Set(of, members)) => {
                let places = self.places_in(self.story.enumeration(*of), part);
                let each = places.into_iter().filter_map(|place| members.get(place as usize));
                each.copied().reduce(Truth::join).unwrap_or(Truth::EITHER)
            }
            _ => self.each_item(whole).into_iter().fold(
                Truth::of(false),
                |so_far, (item, is_sure)| {
                    so_far
                        .or(Truth { may_hold: true, may_fail: !is_sure }
                            .and(|| are_alike(part, &item)))
                },
            ),
        }
    }
}
