//! What a saved value is in the story as it is now.

use super::Finder;
use crate::format::Run;
use crate::save::schema::{Arguments, Saved};
use crate::value::{Applied, Joined, MAX_ITEMS, Noted, Val};
use crate::view::{At, Type, forms, tags};

/// Names what holds a value, for a note.
type Holder<'h> = &'h dyn Fn() -> String;

impl<'r> Finder<'r> {
    /// A saved value as one of a type, under today's names. The error says what would fit.
    pub fn value(&self, saved: &Saved, ty: Type) -> Result<Val, String> {
        let found = match (saved, ty) {
            (Saved::List(items), _) if let Some(item) = ty.item() => {
                return self.story.collect(&mut items.iter().map(|it| self.value(it, item)), ty);
            }
            (Saved::Phrase { .. } | Saved::Applied { .. }, _) => self.phrase(saved),
            (Saved::Joined { text, parts }, Type::Text | Type::Any) => {
                Some(self.joined(text, parts))
            }
            (Saved::Joined { text, .. }, _) => {
                return self.value(&Saved::Text(text.as_str().into()), ty);
            }
            (Saved::Text(name), Type::Section) => match self.section(&name.0) {
                Some(section) if section.is_plain_section() => {
                    return Ok(Val::Section(section.pos));
                }
                _ => None,
            },
            (Saved::Text(name), Type::Speaker) => {
                self.story.renamed_character(&name.0).map(Val::text)
            }
            (Saved::Text(name), Type::Enum(of)) => {
                let of = self.story.find_enum(of);
                if let Some(variant) = of.and_then(|of| of.variant(of.place(&name.0)?)) {
                    return Ok(Val::text(variant));
                }
                None
            }
            _ => None,
        };
        self.story.admit(found.unwrap_or_else(|| saved.plain().into()), ty)
    }

    /// As [`Self::value`], for one that play goes on with. It keeps what it can of a collection,
    /// which may have become another kind, and notes the rest.
    pub fn kept(&self, saved: &Saved, ty: Type, holder: Holder) -> Result<Val, String> {
        let is_texts = |items: &[Saved]| items.iter().all(|it| matches!(it, Saved::Text(_)));
        let of_items = |items: &[Saved], item| {
            self.story.collect(&mut self.kept_items(items, item, holder).into_iter().map(Ok), ty)
        };
        match (saved, ty.item()) {
            (Saved::List(items), None) if ty == Type::Tags && is_texts(items) => {
                let listed = String::from_iter(items.iter().map(|it| format!("{},", it.plain())));
                Ok(Val::text(tags::from_list(&listed)))
            }
            (Saved::Text(text), Some(item @ (Type::Text | Type::Enum(_) | Type::Any)))
                if tags::from_list(&text.0) == text.0 =>
            {
                // Tags are in lower case.
                let of = if let Type::Enum(of) = item { of } else { "" };
                let named = |tag: &str| {
                    let variant = self.story.variants(of).find(|it| tags::from_list(it) == tag);
                    Saved::Text(variant.unwrap_or(tag).to_owned().into())
                };
                of_items(&Vec::from_iter(tags::each(&text.0).map(named)), item)
            }
            (Saved::List(items), Some(item)) if items.len() <= MAX_ITEMS => {
                let is_named = matches!(item, Type::Enum(_) | Type::Section) && is_texts(items);
                if !is_named {
                    self.value(saved, ty)?;
                }
                of_items(items, item)
            }
            _ => self.value(saved, ty).inspect(|value| {
                // The text of a plain phrase that is gone stands in for it well enough.
                let is_changed =
                    matches!(saved, Saved::Applied { .. }) || self.phrase_row(saved).is_some();
                if is_changed && value.as_phrase().is_none() {
                    self.note_loss(holder, saved, 0, true);
                }
            }),
        }
    }

    /// Those of some items that fit a type, with a note on the others.
    pub fn kept_items(&self, items: &[Saved], ty: Type, holder: Holder) -> Vec<Val> {
        let (mut kept, mut losses) = (Vec::new(), [None; 2]);
        for item in items {
            let value = self.value(item, ty).ok().filter(|_| kept.len() < MAX_ITEMS);
            let was_phrase = matches!(item, Saved::Phrase { .. } | Saved::Applied { .. });
            if value.as_ref().is_none_or(|it| was_phrase && it.as_phrase().is_none()) {
                losses[usize::from(value.is_some())].get_or_insert((item, 0)).1 += 1;
            }
            kept.extend(value);
        }
        for (loss, is_text) in losses.into_iter().zip([false, true]) {
            loss.into_iter()
                .for_each(|(first, all)| self.note_loss(holder, first, all - 1, is_text));
        }
        kept
    }

    fn note_loss(&self, holder: Holder, first: &Saved, more: usize, is_text: bool) {
        let more = if more == 0 { String::new() } else { format!(" and {more} more") };
        let (holder, first) = (holder(), first.spelled());
        self.doubts.borrow_mut().push(match is_text {
            true => format!("{holder} has {first}{more} as plain text, since the phrase is gone or takes other values"),
            false => format!("{holder} has lost {first}{more}, which it can no longer hold"),
        });
    }

    /// The saved value of a section's parameter.
    pub fn parameter(&self, section: At, place: usize, saved: &Arguments) -> Option<Val> {
        let (name, ty) = section.parameters().nth(place)?;
        self.kept(argument(section, place, saved)?, ty, &|| format!("`{name}`")).ok()
    }

    /// What stands for a parameter that has no value, which is noted.
    pub fn missing_parameter(&self, section: At, name: &str, ty: Type) -> Val {
        self.doubts.borrow_mut().push(format!(
            "the save has no value for the parameter `{name}` at {}, so it is empty",
            section.location()
        ));
        self.value(&Saved::List(Vec::new()), ty).unwrap_or(Val::from_bits(ty.base(), 0))
    }

    /// A value that went into a text, whose type is not known.
    pub fn noted(&self, saved: &Saved) -> Option<Val> {
        let is_list = matches!(saved, Saved::List(_));
        self.value(saved, if is_list { Type::Any.list()? } else { Type::Any }).ok()
    }

    /// It keeps its words, as any text does. Those of a phrase that is gone are no longer translated,
    /// nor those of one with values that has been reworded.
    fn joined(&self, text: &str, parts: &[Saved]) -> Val {
        let mut joined = Joined::new(text.into());
        for part in parts {
            let Saved::List(cells) = part else { continue };
            let [Saved::Int(start), Saved::Int(len), from, Saved::Int(print), pairs @ ..] =
                &cells[..]
            else {
                continue;
            };
            let value = match from {
                Saved::Text(_) => self.value(from, Type::Speaker).ok(),
                Saved::Float(_) => self.value(from, Type::Float).ok(),
                _ => self.phrase(from),
            };
            let mut noted = Vec::new();
            for [key, saved] in pairs.as_chunks().0 {
                if let (&Saved::Int(key), Some(value)) = (key, self.noted(saved)) {
                    noted.push(Noted { key: key as u32, value });
                }
            }
            let fits =
                |it: &Val| i64::from(crate::save::value::wording(self.story, it, &noted)) == *print;
            if let Some(value) = value.filter(fits) {
                joined.add(Run { start: *start as u32, len: *len as u32 }, value, noted);
            }
        }
        joined.into()
    }

    fn phrase_row(&self, saved: &Saved) -> Option<At<'r>> {
        let (Saved::Phrase { phrase, .. } | Saved::Applied { phrase, .. }) = saved else {
            return None;
        };
        let row = self.named(phrase).filter(|it| it.is_phrase())?;
        // Only the shared copy's is ever named.
        let shared = || self.story.instance(row.instance().module()).at(row.pos.node);
        Some(if row.phrase().is_some_and(|it| it.is_global()) { shared() } else { row })
    }

    /// A phrase, if it is still there, and takes the values that it was given or else none.
    fn phrase(&self, saved: &Saved) -> Option<Val> {
        let phrase = self.phrase_row(saved)?;
        let count = phrase.parameters().count();
        if count == 0 {
            return Some(Val::Phrase(phrase.pos));
        }
        let Saved::Applied { given, .. } = saved else { return None };
        let args = phrase.parameters().enumerate();
        let args =
            args.map(|(place, (_, ty))| self.value(argument(phrase, place, given)?, ty).ok());
        let args = args.collect::<Option<Vec<_>>>().filter(|_| count == given.len())?;
        Applied::new(phrase.pos, args).map(Val::from)
    }
}

/// What was saved for a parameter of a section or phrase, which may have been renamed in its place.
fn argument<'p, 'a>(owner: At, place: usize, saved: &'p Arguments<'a>) -> Option<&'p Saved<'a>> {
    let (name, _) = owner.parameters().nth(place)?;
    let renamed = saved.get(place).filter(|it| owner.parameters().all(|p| it.0.0 != p.0));
    saved.iter().find(|it| forms::same(&it.0.0, name)).or(renamed).map(|it| &it.1)
}
