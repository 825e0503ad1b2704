//! The functions and operators of sets and lists, and the order of an enum.

use std::borrow::Cow;

use super::eval::{DAMAGED, Eval, Flow, Stop};
use crate::order;
use crate::value::{MAX_ITEMS, Val, Variants};
use crate::view::{Collective, Enumeration, Exprs, tags};

/// So many items cost as much fuel as one step of an expression.
const ITEMS_IN_A_STEP: usize = 8;

/// What adding or removing comes to. It is known before anything changes, so that a variable can
/// then be changed where it lies.
pub(super) enum Change {
    Put(u32, bool),
    Push(Val),
    RemoveAt(usize),
    Whole(Val),
}

impl Change {
    pub fn apply(self, mut collection: Val) -> Val {
        match self {
            Self::Put(place, is_in) => collection.put_variant(place, is_in),
            Self::Push(item) => drop(collection.list_mut().map(|items| items.push(item))),
            Self::RemoveAt(index) => drop(collection.list_mut().map(|items| items.remove(index))),
            Self::Whole(whole) => return whole,
        }
        collection
    }
}

impl<'r> Eval<'r, '_> {
    #[inline(never)]
    pub(super) fn collective(
        &mut self,
        function: Collective,
        of: Option<Enumeration<'r>>,
        mut args: Exprs<'r>,
    ) -> Flow<Val> {
        if matches!(function, Collective::Set | Collective::List) {
            return self.gathered(of, args);
        }
        let mut next = || args.next().map_or(Ok(Val::EMPTY), |arg| self.value(arg));
        let (first, second) = (next()?, next()?);
        self.combine(function, of, first, second)
    }

    /// `set(a, b)` or `list(a, b)`.
    fn gathered(&mut self, of: Option<Enumeration>, args: Exprs<'r>) -> Flow<Val> {
        let Some(of) = of else {
            let items = args.map(|arg| self.value(arg)).collect::<Flow<Vec<_>>>()?;
            return self.check_len(items.len()).map(|()| Val::list(items));
        };
        let mut set = of.empty_set();
        for arg in args {
            let variant = self.value(arg)?;
            set.put_variant(self.place_in(of, &variant)?, true);
        }
        Ok(set)
    }

    #[inline(never)]
    fn combine(
        &mut self,
        function: Collective,
        of: Option<Enumeration>,
        first: Val,
        second: Val,
    ) -> Flow<Val> {
        use Collective::*;
        let (story, int) = (self.story, |value: &Val| value.to_bits() as i64);
        let count = || first.as_set().map_or_else(|| story.items(&first).len(), Variants::count);
        match (function, of) {
            (All, Some(of)) => {
                let left = |word: usize| (of.count() as usize).saturating_sub(word * 64).min(64);
                let word = |word| ((1u128 << left(word)) - 1) as u64;
                Ok(Val::set(of.global, of.count().div_ceil(64) as usize, &word))
            }
            (Range, _) => {
                let len = i128::from(int(&second)) - i128::from(int(&first)) + 1;
                self.check_len(len.clamp(0, MAX_ITEMS as i128 + 1) as usize)?;
                Ok(Val::list((int(&first)..=int(&second)).map(Val::Int).collect()))
            }
            (Count, _) => Ok(Val::Int(count() as i64)),
            (First | Last | Random, _) if count() == 0 => {
                let which = ["first", "last", "random"]
                    [usize::from(function != First) + usize::from(function == Random)];
                Err(self.fault(format!(
                    "`{which}` needs an item, and there is none; test `count(…) > 0` first"
                )))
            }
            (First, _) => self.item_at(&first, 0),
            (Last, _) => self.item_at(&first, count() as i64 - 1),
            (At, _) => self.item_at(&first, int(&second)),
            (Random, _) => {
                let index = self.allowance.roll(count() as u64 - 1);
                self.item_at(&first, index as i64)
            }
            (Common, _) => self.sifted(&first, &second, true),
            (Add | Remove, _) => {
                let change = self.change(function, &first, second)?;
                self.pay_for_copy(&first).map(|()| change.apply(first))
            }
            (Within, _) => self.is_within(first, &second).map(Val::Bool),
            (Equal, _) => self.are_equal(&first, &second).map(Val::Bool),
            (Place, Some(of)) => Ok(Val::Int(self.place_in(of, &first)?.into())),
            (Variant, Some(of)) => {
                of.held_variant(int(&first) as u32).ok_or_else(|| self.fault(DAMAGED))
            }
            (Shown, _) => Ok(first),
            (Set | List, _) | (All | Place | Variant, None) => Err(self.fault(DAMAGED)),
        }
    }

    /// A set, or tags, as a list.
    pub(super) fn as_list(&mut self, value: Val) -> Flow<Val> {
        if value.as_list().is_some() {
            return Ok(value);
        }
        let tags = tags::each(self.story.text(&value)).map(Val::text);
        let items = Vec::from_iter(self.story.items(&value).iter().cloned().chain(tags));
        self.check_len(items.len()).map(|()| Val::list(items))
    }

    /// A list that something else holds too is copied when it is changed.
    pub(super) fn pay_for_copy(&mut self, collection: &Val) -> Flow<()> {
        let copied = collection.as_list().filter(|_| collection.has_other_holders());
        self.check_len(copied.map_or(0, <[_]>::len))
    }

    pub(super) fn check_len(&mut self, len: usize) -> Flow<()> {
        if len > MAX_ITEMS {
            return Err(self.too_many());
        }
        self.spend((len / ITEMS_IN_A_STEP) as i64)
    }

    #[cold]
    fn too_many(&self) -> Stop {
        self.fault(format!("this list has grown past {MAX_ITEMS} items"))
    }

    fn place_in(&self, of: Enumeration, variant: &Val) -> Flow<u32> {
        let name = self.story.text(variant);
        of.place(name).ok_or_else(|| {
            self.fault(format!("the enum `{}` has no variant `{name}`", of.declared().name()))
        })
    }

    fn item_at(&self, collection: &Val, index: i64) -> Flow<Val> {
        let found = usize::try_from(index).ok().and_then(|index| match collection.as_set() {
            Some(set) => self.story.enumeration(set.of).held_variant(set.places().nth(index)?),
            None => collection.as_list()?.get(index).cloned(),
        });
        found.ok_or_else(|| {
            let count = self.story.items(collection).len();
            self.fault(format!("there is no item {index}: there are {count}, counted from 0"))
        })
    }

    pub(super) fn change(&mut self, function: Collective, left: &Val, right: Val) -> Flow<Change> {
        let is_added = function == Collective::Add;
        if let Some(set) = left.as_set() {
            if !right.is_collection() {
                let place = self.place_in(self.story.enumeration(set.of), &right)?;
                return Ok(Change::Put(place, is_added));
            }
            let operator = if is_added { |a, b| a | b } else { |a: u64, b: u64| a & !b };
            return self.merged(set, &right, operator).map(Change::Whole);
        }
        let items = left.as_list().unwrap_or_default();
        Ok(match (is_added, right.is_collection()) {
            (true, false) if items.len() >= MAX_ITEMS => return Err(self.too_many()),
            (true, false) => Change::Push(right),
            (true, true) => {
                let more = self.story.items(&right);
                self.check_len(items.len() + more.len())?;
                Change::Whole(Val::list([items, &more].concat()))
            }
            (false, false) => self
                .position(right, items)?
                .map_or_else(|| Change::Whole(left.clone()), Change::RemoveAt),
            (false, true) => Change::Whole(self.sifted(left, &right, false)?),
        })
    }

    /// Any collection of an enum's variants, as a set.
    fn as_set(&mut self, of: u32, collection: &Val) -> Flow<Val> {
        let Some(items) = collection.as_list() else { return Ok(collection.clone()) };
        self.check_len(items.len())?;
        let of = self.story.enumeration(of);
        let mut set = of.empty_set();
        for item in items {
            set.put_variant(self.place_in(of, item)?, true);
        }
        Ok(set)
    }

    fn merged(&mut self, set: Variants, other: &Val, operator: fn(u64, u64) -> u64) -> Flow<Val> {
        let other = self.as_set(set.of, other)?;
        let other = other.as_set().ok_or_else(|| self.fault(DAMAGED))?;
        Ok(Val::set(set.of, set.words.len(), &|at| operator(set.word(at), other.word(at))))
    }

    /// The items of `left` that have a match in `right`, or those that have none. Each of `right`'s
    /// matches one.
    fn sifted(&mut self, left: &Val, right: &Val, is_matched: bool) -> Flow<Val> {
        if let Some(set) = left.as_set() {
            return self.merged(set, right, |a, b| a & b);
        }
        let (story, items) = (self.story, left.as_list().unwrap_or_default());
        let (keys, mut others) = (self.comparable(left)?, self.comparable(right)?.into_owned());
        order::sort_unstable(&mut others, |a, b| story.compare(a, b));
        let (mut used, mut kept) = (vec![0; others.len() + 1], Vec::new());
        for (item, key) in items.iter().zip(keys.iter()) {
            let first = others.partition_point(|other| story.compare(other, key).is_lt());
            let next = others.get(first + used[first]);
            let has_match = next.is_some_and(|other| story.compare(other, key).is_eq());
            used[first] += usize::from(has_match);
            kept.extend((has_match == is_matched).then(|| item.clone()));
        }
        Ok(Val::list(kept))
    }

    /// The items of a collection, with each phrase as its text.
    fn comparable<'v>(&mut self, collection: &'v Val) -> Flow<Cow<'v, [Val]>> {
        let items = self.story.items(collection);
        self.check_len(items.len())?;
        if items.iter().all(|item| item.as_phrase().is_none()) {
            return Ok(items);
        }
        items.iter().map(|item| self.unphrased(item.clone())).collect()
    }

    fn unphrased(&mut self, item: Val) -> Flow<Val> {
        if item.as_phrase().is_some() { self.plain(item) } else { Ok(item) }
    }

    fn position(&mut self, item: Val, items: &[Val]) -> Flow<Option<usize>> {
        let item = self.unphrased(item)?;
        for (index, other) in items.iter().enumerate() {
            self.spend((index % ITEMS_IN_A_STEP == 0).into())?;
            let worded = other.as_phrase().map(|_| self.plain(other.clone())).transpose()?;
            if self.story.compare(&item, worded.as_ref().unwrap_or(other)).is_eq() {
                return Ok(Some(index));
            }
        }
        Ok(None)
    }

    fn is_within(&mut self, part: Val, whole: &Val) -> Flow<bool> {
        match (whole.as_set(), part.is_collection()) {
            (Some(set), false) => {
                Ok(set.has(self.place_in(self.story.enumeration(set.of), &part)?))
            }
            (None, false) => {
                Ok(self.position(part, whole.as_list().unwrap_or_default())?.is_some())
            }
            (Some(set), true) if let Some(part) = part.as_set() => {
                Ok((0..).zip(part.words).all(|(at, word)| word & !set.word(at) == 0))
            }
            (_, true) => {
                let part = self.as_list(part)?;
                Ok(self.sifted(&part, whole, false)?.as_list().is_some_and(<[_]>::is_empty))
            }
        }
    }

    fn are_equal(&mut self, left: &Val, right: &Val) -> Flow<bool> {
        if let Some((left, right)) = left.as_set().zip(right.as_set()) {
            return Ok(left.words == right.words);
        }
        let (left, right) = (self.comparable(left)?, self.comparable(right)?);
        Ok(self.story.compare_all(&left, &right).is_eq())
    }
}
