//! The values and phrases in a text, as far as they are known without playing.

#![deny(clippy::wildcard_enum_match_arm, clippy::match_wildcard_for_single_variants)]

use chinwag::Value;
use chinwag::view::{Aspect, At, Enumeration, Expr, Hole, Listing, Origin, Source, Term};
use chinwag_compiler::formula::formula;

use super::{Pass, in_language, shown_name};
use crate::outline::{Call, Mark};
use crate::values::Holder;

/// Phrases may hold each other without end. Past so many, one is left as a variable.
const MOST_PHRASES: usize = 64;
/// The same for those that have a say in the key, without which the line has no readings.
const MOST_KEYED_PHRASES: usize = 1024;
/// How many terms of a chain of `+` are looked at.
const MOST_JOINED: u32 = 200;
/// The longest argument that is spelled out in a direction, in bytes.
const LONGEST_ARGUMENT: usize = 200;

/// A hole as its line sees it.
#[derive(Clone, Copy)]
pub(super) struct Given<'s> {
    pub hole: Hole<'s>,
    /// The call in whose phrase it is then written.
    pub call: Option<usize>,
}

impl<'s> Given<'s> {
    /// Its expression, unless only a speaker's name or datum is taken from that.
    pub fn whole(self) -> Option<Expr<'s>> {
        self.hole.expr().filter(|_| self.hole.aspect == Aspect::Whole)
    }

    fn phrase(self) -> Option<At<'s>> {
        self.whole()?.phrase()
    }
}

impl<'s> Pass<'s, '_> {
    pub(super) fn given(&self, hole: Hole<'s>, mut call: Option<usize>) -> Given<'s> {
        let mut hole = plainest(hole);
        while let Some(Term::Argument { index, .. }) = hole.expr().map(|it| it.resolved().term())
            && let Some(own) = call.map(|call| &self.calls[call])
            && let Some(&arg) = own.args.get(index as usize)
        {
            hole.origin = Origin::Script(arg);
            (hole, call) = (plainest(hole), own.outer);
        }
        Given { hole, call }
    }

    /// An expression within what is given.
    pub(super) fn operand(&self, of: Given<'s>, operand: Expr<'s>) -> Given<'s> {
        let mut hole = of.hole;
        (hole.origin, hole.aspect, hole.variants_of) =
            (Origin::Script(operand), Aspect::Whole, None);
        self.given(hole, of.call)
    }

    /// In full, with what a phrase was given in place of its parameters.
    pub(super) fn spelled(&self, Given { hole, call }: Given<'s>) -> String {
        let Some(expr) = hole.expr() else { return hole.to_string() };
        let mut calls = Vec::from_iter(std::iter::successors(call, |&it| self.calls[it].outer));
        let spell =
            |expr, args: &[String]| formula(expr, &Vec::from_iter(args.iter().map(|it| &**it)));
        let mut args = Vec::new();
        while let Some(call) = calls.pop() {
            args =
                Vec::from_iter(self.calls[call].args.iter().map(|&arg| match spell(arg, &args) {
                    long if long.len() > LONGEST_ARGUMENT => "…".into(),
                    sum if sum.contains(' ') => format!("({sum})"),
                    word => word,
                }));
        }
        match hole.aspect {
            Aspect::Whole | Aspect::Name => spell(expr, &args),
            Aspect::Datum { key, .. } => format!("{}.{key}", spell(expr, &args)),
        }
    }

    pub(super) fn write_hole(&mut self, written: Hole<'s>) {
        let given = self.given(written, self.call);
        if self.text.shows_many(written) {
            self.write_items(written, None);
        } else if let Some(of) = written.variants_of.filter(|_| written.keys_variant()) {
            self.write_variant(written, given, of);
        } else if let parts = self.parts_of(given, &mut { MOST_JOINED })
            && parts.iter().any(|it| it.phrase().is_some())
        {
            parts.into_iter().for_each(|part| self.write_part(written, part));
        } else {
            self.write_part(written, given);
        }
    }

    /// What `+` joins into a text, or else just the value.
    fn parts_of(&self, given: Given<'s>, terms: &mut u32) -> Vec<Given<'s>> {
        *terms = terms.saturating_sub(1);
        let operands = given.whole().and_then(Expr::joined).filter(|_| *terms > 0);
        let parts = operands.into_iter().flatten();
        let parts =
            Vec::from_iter(parts.flat_map(|it| self.parts_of(self.operand(given, it), terms)));
        let is_text = |it: &Given<'s>| {
            it.phrase().is_some() || self.fixed(it.hole).is_some_and(|it| it.as_text().is_some())
        };
        if parts.iter().any(is_text) { parts } else { vec![given] }
    }

    /// Writes the value of a hole, or one of those that it joins.
    fn write_part(&mut self, written: Hole<'s>, given @ Given { hole, call }: Given<'s>) {
        if let Some((value, phrase)) = given.whole().zip(given.phrase()) {
            let args = value.resolved().operands();
            self.write_phrase(written, Call { phrase, args, outer: call });
        } else if let Some(value) = self.fixed(hole) {
            self.reading.text += &self.numeral(&value, written.is_grouped);
        } else {
            self.write_variable(given);
        }
    }

    /// A value with the marks that the language gives to numbers.
    pub(super) fn numeral(&self, value: &Value, is_grouped: bool) -> String {
        if value.as_float().is_none() {
            return value.to_string();
        }
        let mut words = String::new();
        self.text.holder().numerals(true).write(&value.to_string(), is_grouped, &mut words);
        words
    }

    fn write_variant(&mut self, written: Hole<'s>, given: Given<'s>, of: Enumeration<'s>) {
        let value = self.settle(given, of.declared().variants().map(Value::from).collect());
        match value.and_then(|value| of.variant(of.place(value.as_text()?)?)) {
            Some(variant) => {
                self.add_to_key(variant, false, false);
                self.write_item(written, variant);
            }
            None => {
                self.keyed += usize::from(self.keying.is_some());
                self.write_variable(given);
            }
        }
    }

    /// A variant by its shown name, and anything else as it is.
    fn write_item(&mut self, hole: Hole<'s>, words: &str) {
        match hole.variants_of.and_then(|it| it.shown_name(words)) {
            Some(phrase) => self.write_phrase(hole, Call { phrase, args: Vec::new(), outer: None }),
            None => self.reading.text += words,
        }
    }

    /// Fills in a set or list that is written out.
    pub(super) fn write_items(&mut self, hole: Hole<'s>, listing: Option<Listing>) {
        let given @ Given { hole, .. } = self.given(hole, self.call);
        let Some(Value::List(items)) = hole.expr().and_then(|it| it.resolved().spelled_out())
        else {
            return match self.fixed(hole) {
                Some(tags) => self.reading.text += &tags.to_string(),
                None => self.write_variable(given),
            };
        };
        let (start, keying) = (self.reading.text.len(), self.keying.take());
        let items = Vec::from_iter(items.into_iter().map(|item| {
            self.write_item(hole, &self.numeral(&self.aspect_of(item, hole), false));
            self.reading.text.split_off(start)
        }));
        self.keying = keying;
        match listing {
            Some(listing) => listing.join(&items, true, &mut self.reading.text),
            None => self.reading.text += &items.join(", "),
        }
    }

    fn write_phrase(&mut self, hole: Hole<'s>, call: Call<'s>) {
        let text = in_language(call.phrase);
        if let Some(words) = text.plain() {
            return self.reading.text += words;
        }
        let keying = self.keying.and_then(|it| it.within(hole, call.phrase));
        self.is_cut_short |= keying.is_some() && self.calls.len() >= MOST_KEYED_PHRASES;
        if self.is_cut_short || keying.is_none() && !self.may_fill_in(call.phrase) {
            return self.write_variable(self.given(hole, self.call));
        }
        let outer = (self.text, self.call, self.keying);
        (self.text, self.call, self.keying) = (text, Some(self.calls.len()), keying);
        self.calls.push(call);
        self.write(text.pieces(), "#");
        (self.text, self.call, self.keying) = outer;
    }

    fn may_fill_in(&self, phrase: At) -> bool {
        let mut open = std::iter::successors(self.call, |&call| self.calls[call].outer);
        self.calls.len() < MOST_PHRASES
            && open.all(|call| self.calls[call].phrase.pos != phrase.pos)
    }

    fn write_variable(&mut self, Given { hole, call }: Given<'s>) {
        let name = self.variable(hole);
        self.mark(&name, Mark::Value((hole, call)));
    }

    pub(super) fn variable(&mut self, hole: Hole) -> String {
        self.reading.variables.push(hole.to_string());
        format!("{{{hole}}}")
    }

    /// A value that is the same whenever this reader reads this text, as it is shown.
    pub(super) fn fixed(&self, hole: Hole<'s>) -> Option<Value<'static>> {
        Some(self.aspect_of(self.fixed_whole(hole)?, hole))
    }

    /// The same as scripts see it, which is always in the source language.
    pub(super) fn fixed_for_scripts(&self, hole: Hole<'s>) -> Option<Value<'static>> {
        if hole.aspect == Aspect::Name {
            let speaker = self.fixed_whole(hole)?.to_string();
            return Some(self.story.linked().source_name(&speaker).to_owned().into());
        }
        self.fixed(hole)
    }

    fn fixed_whole(&self, hole: Hole<'s>) -> Option<Value<'_>> {
        let holder = Holder::of_origin(hole.origin);
        if holder == Holder::Speaker || Some(holder) == self.reader.holder {
            // An outline may be of a line that several could say.
            return Some(self.reader.name.or(self.marks.is_none().then_some(""))?.into());
        }
        if let Term::Read { source: Source::Phrase(phrase), .. } = hole.expr()?.resolved().term() {
            return Some(phrase.text().plain()?.into());
        }
        hole.expr()?.constant()
    }

    fn aspect_of(&self, whole: Value, hole: Hole) -> Value<'static> {
        match hole.aspect {
            Aspect::Whole => whole.into_owned(),
            Aspect::Name => shown_name(self.story, &whole.to_string()).into(),
            Aspect::Datum { key, ty } => {
                let data = self.story.character_data(&whole.to_string());
                data.and_then(|data| data.get(key)).unwrap_or(ty.zero()).into_owned()
            }
        }
    }
}

/// A speaker's name or datum as an aspect of that speaker, even from behind a `let`. The reader
/// may be that speaker, and then the value is known.
fn plainest(mut hole: Hole<'_>) -> Hole<'_> {
    let behind =
        hole.expr().filter(|_| hole.aspect == Aspect::Whole).map(|it| it.resolved().term());
    if let Some(Term::ShownName(speaker)) = behind {
        (hole.origin, hole.aspect) = (Origin::Script(speaker), Aspect::Name);
    } else if let Some(Term::Datum { speaker, key, ty }) = behind {
        (hole.origin, hole.aspect) = (Origin::Script(speaker), Aspect::Datum { key, ty });
    }
    hole
}
