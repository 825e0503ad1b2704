//! The keys of recordings.

use super::At;

impl At<'_> {
    /// A statement's voice key, given its speaker, if any, and then each `select` case taken.
    pub fn voice<'w>(self, words: impl Iterator<Item = &'w str>) -> String {
        let mut key = String::with_capacity(48);
        self.write_voice(words, &mut key);
        key
    }

    /// Adds [`Self::voice`] to the end of `key`.
    pub fn write_voice<'w>(self, words: impl Iterator<Item = &'w str>, key: &mut String) {
        let wording = self.wording();
        if let Some(own) = wording.own_data().get("voice") {
            return key.push_str(&own.to_string());
        }
        let module = self.story.module_name(wording.instance.module);
        push_mended(key, module, |letter| letter != ':', '/');
        key.push('/');
        key.push_str(wording.id());
        for word in words {
            // The key is likely to become a file's name, and a speaker may come from the player.
            key.push('.');
            push_mended(key, word, char::is_alphanumeric, '_');
        }
    }
}

/// Adds a word, with `stand_in` for each letter that is not fit. Nearly every word goes in whole.
#[inline]
fn push_mended(key: &mut String, word: &str, is_fit: impl Fn(char) -> bool, stand_in: char) {
    if word.bytes().all(|byte| byte.is_ascii() && is_fit(byte.into())) {
        return key.push_str(word);
    }
    key.extend(word.chars().map(|letter| if is_fit(letter) { letter } else { stand_in }));
}
