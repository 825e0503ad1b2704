//! Which translation each text of a story has.

use std::borrow::Cow;

use rustc_hash::FxHashMap;

use super::Linked;
use crate::format::language_file::{Book, Language};
use crate::format::*;

/// Where a node's translation lies.
#[derive(Clone, Copy)]
pub(crate) struct Fit {
    pub book: u32,
    /// As [`Translated::text`].
    pub text: Run,
}

/// The language files that are in use, matched against a story.
pub(crate) struct Translation<'a> {
    pub books: Vec<Book<'a>>,
    /// By module, then by node. A node with none has a book of [`NONE`].
    fits: Vec<Vec<Fit>>,
    names: FxHashMap<Cow<'a, str>, &'a str>,
}

impl<'a> Translation<'a> {
    /// A later language wins.
    pub fn new(story: &Linked, languages: &'a [Language]) -> Self {
        let mut all = Self {
            books: languages.iter().map(|language| *language.book()).collect(),
            fits: vec![Vec::new(); story.module_count() as usize],
            names: FxHashMap::default(),
        };
        for (book, language) in (0..).zip(languages) {
            let Book { index, code, .. } = *language.book();
            let mut texts = index.texts.all();
            for module in index.modules.all() {
                let Some((own, rest)) = texts.split_at_checked(module.texts as usize) else {
                    break;
                };
                texts = rest;
                let name = index.text.at(module.name);
                let found = match &language.mod_name {
                    Some(origin) if module.is_own != 0 => {
                        story.find_module_named(&format!("{origin}:{name}"))
                    }
                    _ => story.find_module_named(name),
                };
                if let Some(module) = found {
                    all.fit_module(story, module, book, own);
                }
            }
            for name in index.names.all() {
                let speaker = index.text.at(name.speaker);
                if fingerprint(story.source_name(speaker)) == name.wording {
                    all.names.insert(forms::composed(speaker), code.text.at(name.text));
                }
            }
        }
        all
    }

    fn fit_module(&mut self, story: &Linked, index: u32, book: u32, texts: &[Translated]) {
        let Some(module) = story.module(index) else { return };
        let (code, ids) = (module.code(), self.books[book as usize].index.text);
        let fits = &mut self.fits[index as usize];
        fits.resize(code.nodes.len(), Fit { book: NONE, text: Run::default() });
        for text in texts {
            let id = ids.at(text.id).as_bytes();
            let node = Some(text.node).filter(|&node| code.id_bytes(node) == id);
            if let Some(node) = node.or_else(|| module.find_id(id))
                && let Some(fit) = fits.get_mut(node as usize)
                && code.wording(code.nodes.at(node)) == text.wording
            {
                *fit = Fit { book, text: text.text };
            }
        }
    }

    /// The translation of a node that holds text.
    #[inline]
    pub fn of(&self, module: u32, node: u32) -> Option<Fit> {
        self.fits.get(module as usize)?.get(node as usize).copied().filter(|fit| fit.book != NONE)
    }

    #[inline]
    pub fn name(&self, speaker: &str) -> Option<&'a str> {
        self.names.get(&*forms::composed(speaker)).copied()
    }
}

impl<'s> Linked<'s> {
    /// The language file and the place in it of a statement's translation, unless that has parts.
    /// With parts it is `Some(None)`.
    #[inline]
    pub(crate) fn plain_translation(&self, statement: super::At) -> Option<Option<(u32, Run)>> {
        let wording = statement.wording();
        let fit = self.translation.as_ref()?.of(wording.instance.module, wording.pos.node)?;
        Some((fit.text.len != NONE).then_some((fit.book, fit.text)))
    }

    /// Some of a language file's pool of text.
    #[inline]
    pub(crate) fn translated_words(&self, book: u32, text: Run) -> &'s str {
        let book = self.translation.as_ref().and_then(|it| it.books.get(book as usize));
        book.map_or("", |book| book.code.text.at(text))
    }
}
