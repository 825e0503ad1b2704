//! The keys of recordings.

use std::borrow::Cow;
use std::iter::successors;

use super::{At, Data, RECORDED_IN};
use crate::format::NodeKind;
use crate::value::Value;

/// A case or branch that a line has taken, or a variant that it shows.
#[derive(Clone, Copy, Debug)]
pub struct Taken<'w> {
    /// What it adds to the key.
    pub word: &'w str,
    /// Whether it is a branch of an `if` or a variety, which adds to a `[#voice]` too.
    pub is_branch: bool,
}

impl<'s> At<'s> {
    /// Whether a `[#voice]` gives its key.
    pub fn has_own_voice(self) -> bool {
        self.wording().own_data().get("voice").is_some()
    }

    /// The folder that is named on it, or on the section or module in which it is written.
    fn recorded_in(self) -> Option<Cow<'s, str>> {
        let code = self.code;
        if code.data.is_empty() {
            return None;
        }
        let parent = |&node: &u32| Some(code.nodes.at(node).parent).filter(|&it| it < node);
        let root = code.nodes.at(successors(Some(self.pos.node), parent).last()?);
        let section = Some(root.detail).filter(|_| root.kind() == NodeKind::Section);
        let mut details =
            [self.node.detail].into_iter().chain(section).chain([code.header().detail]);
        details.find_map(|detail| {
            let Value::Text(folder) = Data::of(code, detail).get(RECORDED_IN)? else { return None };
            (!folder.is_empty()).then_some(folder)
        })
    }

    /// A statement's voice key.
    pub fn voice<'w>(
        self,
        speaker: Option<&'w str>,
        taken: impl Iterator<Item = Taken<'w>> + Clone,
    ) -> String {
        let mut key = String::with_capacity(48);
        self.write_voice(speaker.into_iter().chain(taken.clone().map(|it| it.word)), &mut key);
        let mut branches = taken.filter(|it| it.is_branch).peekable();
        if branches.peek().is_some() && self.has_own_voice() {
            branches.for_each(|it| push_word(&mut key, it.word));
        }
        key
    }

    /// Adds the voice key of a line that has taken no branch to the end of `key`, given its speaker,
    /// if any, and then each `select` case taken.
    pub fn write_voice<'w>(self, words: impl Iterator<Item = &'w str>, key: &mut String) {
        let wording = self.wording();
        if let Some(own) = wording.own_data().get("voice") {
            return key.push_str(&own.to_string());
        }
        let (folder, mut id) = (wording.recorded_in(), wording.id());
        match folder.as_deref() {
            // A line whose id has changed gives the old one too, as `inn@hello`.
            Some(folder) => match folder.split_once('@') {
                Some((folder, old)) if wording.own_data().get(RECORDED_IN).is_some() => {
                    key.push_str(folder);
                    id = old;
                }
                Some(_) | None => key.push_str(folder),
            },
            None => {
                let module = self.story.module_name(wording.instance.module);
                push_mended(key, module, |letter| letter != ':', '/');
            }
        }
        key.push('/');
        key.push_str(id);
        words.for_each(|word| push_word(key, word));
    }
}

/// The key is likely to become a file's name, and a speaker may come from the player.
#[inline]
fn push_word(key: &mut String, word: &str) {
    key.push('.');
    push_mended(key, word, char::is_alphanumeric, '_');
}

/// Adds a word, with `stand_in` for each letter that is not fit. Nearly every word goes in whole.
#[inline]
fn push_mended(key: &mut String, word: &str, is_fit: impl Fn(char) -> bool, stand_in: char) {
    if word.bytes().all(|byte| byte.is_ascii() && is_fit(byte.into())) {
        return key.push_str(word);
    }
    key.extend(word.chars().map(|letter| if is_fit(letter) { letter } else { stand_in }));
}
