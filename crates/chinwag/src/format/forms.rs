//! Unicode spells `é` as one character or as two, and names are equal in either form.
//!
//! The compiler stores most names composed. Ids and speakers keep their spelling, which voice keys
//! hold, and so does every name in a file from 0.1. So a search that fails tries the other forms.

use std::borrow::Cow;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Form {
    /// NFC
    Composed,
    /// NFD
    Decomposed,
}

#[cfg(not(all(feature = "lent-forms", target_family = "wasm")))]
fn respelled(text: &str, form: Form) -> Option<String> {
    use unicode_normalization::{UnicodeNormalization, is_nfc, is_nfd};
    match form {
        Form::Composed => (!is_nfc(text)).then(|| text.nfc().collect()),
        Form::Decomposed => (!is_nfd(text)).then(|| text.nfd().collect()),
    }
}

#[cfg(all(feature = "lent-forms", target_family = "wasm"))]
pub use lent::lend;
#[cfg(all(feature = "lent-forms", target_family = "wasm"))]
use lent::respelled;

#[cfg(all(feature = "lent-forms", target_family = "wasm"))]
mod lent {
    use std::sync::OnceLock;

    use super::Form;

    static LENT: OnceLock<fn(&str, Form) -> String> = OnceLock::new();

    /// Sets what puts a text in a form. It must be called before any story is loaded.
    pub fn lend(respell: fn(&str, Form) -> String) {
        _ = LENT.set(respell);
    }

    pub(super) fn respelled(text: &str, form: Form) -> Option<String> {
        Some(LENT.get()?(text, form)).filter(|new| new != text)
    }
}

/// The common letters that composing never changes, so that most texts need no tables.
fn is_settled(c: char) -> bool {
    matches!(c, '\0'..='\u{2ff}' | '\u{400}'..='\u{482}' | '\u{2010}'..='\u{2027}')
        || matches!(c, '\u{3000}'..='\u{3029}' | '\u{3041}'..='\u{3096}' | '\u{30a1}'..='\u{30ff}')
        || matches!(c, '\u{4e00}'..='\u{9fff}' | '\u{ac00}'..='\u{d7a3}' | '\u{feff}'..='\u{ff9f}')
}

/// A text in the form in which names are compared.
#[inline]
pub fn composed(text: &str) -> Cow<'_, str> {
    if text.is_ascii() { text.into() } else { composed_in_any_script(text) }
}

#[inline(never)]
fn composed_in_any_script(text: &str) -> Cow<'_, str> {
    let new = if text.chars().all(is_settled) { None } else { respelled(text, Form::Composed) };
    new.map_or(text.into(), Cow::Owned)
}

/// Whether two texts differ at most in form.
#[inline]
pub fn same(a: &str, b: &str) -> bool {
    a == b || composed(a) == composed(b)
}

/// What an exact `search` finds for a name as it is, or else in another form.
#[inline]
pub fn find<T>(name: &str, mut search: impl FnMut(&str) -> Option<T>) -> Option<T> {
    search(name).or_else(|| other_forms(name).iter().flatten().find_map(|name| search(name)))
}

#[inline(never)]
fn other_forms(name: &str) -> [Option<String>; 2] {
    if name.is_ascii() {
        return [None, None];
    }
    [Form::Composed, Form::Decomposed].map(|form| respelled(name, form))
}

#[test]
fn settled_letters_are_composed_wherever_they_stand() {
    use unicode_normalization::{IsNormalized, char::canonical_combining_class, is_nfc_quick};
    for c in ('\0'..='\u{ffff}').filter(|&c| is_settled(c)) {
        assert_eq!(is_nfc_quick([c].into_iter()), IsNormalized::Yes, "{c:?}");
        assert_eq!(canonical_combining_class(c), 0, "{c:?}");
    }
}
