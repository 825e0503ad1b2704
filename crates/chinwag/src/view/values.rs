//! Values between the story and the host: how held ones read, and which from outside are let in.

use std::borrow::Cow;
use std::cmp::Ordering;

use super::{Linked, Type};
use crate::format::{forms, tags};
use crate::value::{MAX_ITEMS, Shared, Val, Value};

/// The longest list that a refusal spells out.
const MOST_SPELLED: usize = 10;

impl<'a> Linked<'a> {
    /// The text of a value that is one. Any other gives none.
    #[inline]
    pub(crate) fn text<'s>(&'s self, value: &'s Val) -> &'s str {
        if let Val::Literal { module, text } = value {
            return self.code(*module).text.at(*text);
        }
        match value.shared() {
            Some(Shared::Text(text)) => text,
            Some(Shared::Joined(joined)) => &joined.text,
            Some(Shared::Set { .. } | Shared::List(_) | Shared::Phrase(_)) | None => "",
        }
    }

    /// A value that holds no phrase or section, as the host sees it.
    #[inline]
    pub(crate) fn value<'s>(&'s self, value: &'s Val) -> Value<'s> {
        match value.scalar() {
            Some(scalar) => scalar,
            None if value.is_collection() => self.listed(value),
            None => self.text(value).into(),
        }
    }

    #[inline(never)]
    fn listed<'s>(&'s self, collection: &'s Val) -> Value<'s> {
        match collection.as_set() {
            Some(set) => {
                set.places().filter_map(|it| self.enumeration(set.of).variant(it)).collect()
            }
            None => {
                collection.as_list().unwrap_or_default().iter().map(|it| self.value(it)).collect()
            }
        }
    }

    /// As [`Self::value`], for one that may be a section or phrase. A phrase that would have to
    /// be worked out is spelled as a call, such as `coins(3)`.
    pub(crate) fn named_value<'s>(&'s self, value: &'s Val) -> Value<'s> {
        match (value, value.as_phrase()) {
            (&Val::Section(section), _) => self.section_name(section).into(),
            (_, Some((phrase, _))) if let Some(words) = self.at(phrase).text().plain() => {
                words.into()
            }
            (_, Some((phrase, args))) => {
                let args = Vec::from_iter(args.iter().map(|it| self.named_value(it).spelled()));
                format!("{}({})", self.at(phrase).id().trim_start_matches(':'), args.join(", "))
                    .into()
            }
            _ if let Some(items) = value.as_list() => {
                items.iter().map(|it| self.named_value(it)).collect()
            }
            _ => self.value(value),
        }
    }

    /// The items of a set or list, in order.
    pub(crate) fn items<'v>(&self, collection: &'v Val) -> Cow<'v, [Val]> {
        match collection.as_set() {
            Some(set) => {
                set.places().filter_map(|it| self.enumeration(set.of).held_variant(it)).collect()
            }
            None => collection.as_list().unwrap_or_default().into(),
        }
    }

    /// An order of all values, in which those that a script finds equal are so. A phrase is equal
    /// only to itself.
    pub(crate) fn compare(&self, a: &Val, b: &Val) -> Ordering {
        if let (Val::Int(a), Val::Int(b)) = (a, b) {
            return a.cmp(b);
        } else if let Some((a, b)) = a.as_phrase().zip(b.as_phrase()) {
            return a.0.cmp(&b.0).then_with(|| self.compare_all(a.1, b.1));
        }
        let rank = |value: &Val| match value {
            Val::Bool(_) | Val::Int(_) | Val::Float(_) => 0,
            Val::Section(_) => 1,
            _ if value.as_phrase().is_some() => 2,
            _ if value.is_collection() => 3,
            Val::Literal { .. } | Val::Phrase(_) | Val::Set { .. } | Val::Shared(_) => 4,
        };
        let number = |value: &Val| {
            let int = value.to_bits() as i64;
            // The whole part tells apart the ints that are one float.
            if let Val::Float(float) = *value {
                (float + 0.0, float as i64)
            } else {
                (int as f64, int)
            }
        };
        rank(a).cmp(&rank(b)).then_with(|| match (a, b, rank(a)) {
            (Val::Section(a), Val::Section(b), _) => a.cmp(b),
            (.., 0) => number(a).0.total_cmp(&number(b).0).then(number(a).1.cmp(&number(b).1)),
            (.., 3) => self.compare_all(&self.items(a), &self.items(b)),
            _ => forms::composed(self.text(a)).cmp(&forms::composed(self.text(b))),
        })
    }

    pub(crate) fn compare_all(&self, a: &[Val], b: &[Val]) -> Ordering {
        let first = a.iter().zip(b).map(|(a, b)| self.compare(a, b)).find(|order| order.is_ne());
        first.unwrap_or(a.len().cmp(&b.len()))
    }

    /// Checks a value from the host. The error says what would fit, and what was given.
    pub(crate) fn admit_given(&'a self, given: Value, ty: Type) -> Result<Val, String> {
        let given = Val::from(given);
        self.admit(given.clone(), ty)
            .map_err(|wanted| format!("must be {wanted}, not {}", self.misfit(&given, ty)))
    }

    /// A value that was refused. Of a long list, only the item that is to blame is spelled.
    fn misfit(&'a self, given: &Val, ty: Type) -> String {
        let Some(items) = given.as_list().filter(|items| items.len() > MOST_SPELLED) else {
            return self.value(given).spelled();
        };
        let is_wrong =
            |item: &Val| ty.item().is_some_and(|ty| self.admit(item.clone(), ty).is_err());
        match items.iter().position(is_wrong) {
            Some(at) => format!("a list with {} at index {at}", self.misfit(&items[at], Type::Any)),
            None => format!("a list of {} items", items.len()),
        }
    }

    /// Checks a value from outside against a type. The error says what would fit.
    pub(crate) fn admit(&'a self, value: Val, ty: Type) -> Result<Val, String> {
        let (scalar, text) = (value.scalar(), self.text(&value));
        let number = scalar.as_ref().and_then(Value::as_float);
        if number.is_some_and(|number| !number.is_finite()) {
            return Err("a finite number".into());
        }
        let is_text = scalar.is_none() && !value.is_collection();
        let admitted = match ty {
            Type::Any if value.is_collection() => return Err("one value".into()),
            Type::Any => Some(value.clone()),
            Type::Bool => scalar.and_then(|it| it.as_bool()).map(Val::Bool),
            Type::Float => number.map(Val::Float),
            Type::Int => {
                // JavaScript and Lua have one kind of number.
                let whole = number.filter(|it| it.fract() == 0.0 && it.abs() < 9e15);
                scalar.and_then(|it| it.as_int()).or(whole.map(|it| it as i64)).map(Val::Int)
            }
            Type::Text | Type::Speaker => is_text.then(|| value.clone()),
            Type::Tags => is_text.then(|| Val::text(tags::from_list(text))),
            Type::Section => {
                let section = self.find_plain_section(text).filter(|_| is_text);
                let wanted = || "the name of a section that has no parameters".into();
                return section.map(Val::Section).ok_or_else(wanted);
            }
            Type::Enum(name) => {
                let variant = self.find_enum(name).and_then(|of| of.variant(of.place(text)?));
                let variant = variant.filter(|variant| forms::same(variant, text));
                let wanted =
                    || format!("one of {}", Vec::from_iter(self.variants(name)).join(", "));
                return variant.map(Val::text).ok_or_else(wanted);
            }
            Type::Set(item) | Type::List(item) => {
                let admit = |it: &Val| self.admit(it.clone(), Type::named(item));
                let items = value.as_list().ok_or_else(|| format!("a list of `{item}`"))?;
                return self.collect(&mut items.iter().map(admit), ty);
            }
            Type::Nothing | Type::Unknown => None,
        };
        admitted.ok_or_else(|| ty.base().described().into())
    }

    /// A set or list, of items that have each been checked against its item type.
    pub(crate) fn collect(
        &'a self,
        items: &mut dyn ExactSizeIterator<Item = Result<Val, String>>,
        ty: Type,
    ) -> Result<Val, String> {
        if items.len() > MAX_ITEMS {
            return Err(format!("a list of at most {MAX_ITEMS} items"));
        }
        let items = Result::<Vec<_>, _>::from_iter(items);
        let items = items.map_err(|wanted| format!("a list whose items are each {wanted}"))?;
        let Type::Set(name) = ty else { return Ok(Val::list(items)) };
        let of = self.find_enum(name).ok_or_else(|| ty.described())?;
        let mut set = of.empty_set();
        items
            .iter()
            .filter_map(|it| of.place(self.text(it)))
            .for_each(|it| set.put_variant(it, true));
        Ok(set)
    }
}
