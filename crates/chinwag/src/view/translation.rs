//! Which translation each text of a story has.

use std::borrow::Cow;

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Linked, Trace};
use crate::format::language_file::{Book, Language};
use crate::format::module::Module;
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
            for (origin, texts) in
                [None, language.mod_name.as_deref()].into_iter().zip(listed(language))
            {
                all.fit_texts(story, origin, book, &texts);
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

    /// `origin` is the mod whose texts they are.
    fn fit_texts(&mut self, story: &Linked, origin: Option<&str>, book: u32, texts: &[Listed]) {
        let pool = self.books[book as usize].index.text;
        let prefix = origin.map(|name| format!("{name}:")).unwrap_or_default();
        let (mut old, mut lost) = (Vec::new(), FxHashSet::default());
        for &(name, texts) in texts {
            let home = story.find_module(&[&prefix, name].concat());
            let module = home.and_then(|home| story.module(home));
            for text in texts {
                let id = pool.at(text.id);
                let node = module.and_then(|module| {
                    let hinted = module.code().id_bytes(text.node) == id.as_bytes();
                    hinted.then_some(text.node).or_else(|| module.find_id(id.as_bytes()))
                });
                let place = home.zip(node).or_else(|| {
                    let heir = story.find_moved_statement(&[&prefix, name].concat(), id)?;
                    Some((heir.instance.module, heir.pos.node))
                });
                if !place.is_some_and(|place| self.fit(story, place, book, text)) {
                    lost.insert(forms::composed(id));
                }
            }
            old.push((module.map_or(name, |it| it.name()), texts));
        }
        if lost.is_empty() {
            return;
        }

        let all =
            old.into_iter().flat_map(|(module, texts)| texts.iter().map(move |it| (module, it)));
        let (old, texts): (Vec<_>, Vec<_>) = all
            .map(|(module, text)| {
                (Trace { module, id: pool.at(text.id), gist: Some(gist_of(text)) }, text)
            })
            .filter(|(trace, _)| lost.contains(&forms::composed(trace.id)))
            .unzip();
        let (mut new, mut places) = (Vec::new(), Vec::new());
        for home in 0..story.module_count() {
            let Some(module) = story.module(home) else { continue };
            if story.module_name(home).strip_suffix(module.name()) == Some(&prefix) {
                let traces = module.traces().filter(|it| lost.contains(&forms::composed(it.1.id)));
                for (node, trace) in traces {
                    new.push(trace);
                    places.push((home, node));
                }
            }
        }
        for (text, found) in texts.into_iter().zip(Trace::follow(&old, &new)) {
            found.into_iter().for_each(|at| _ = self.fit(story, places[at], book, text));
        }
    }

    /// Gives a node a translation, unless that is of other words. Returns whether the words fit.
    fn fit(
        &mut self,
        story: &Linked,
        (module, node): (u32, u32),
        book: u32,
        text: &Translated,
    ) -> bool {
        let (Some(code), Some(fits)) =
            (story.module(module).map(Module::code), self.fits.get_mut(module as usize))
        else {
            return false;
        };
        fits.resize(code.nodes.len(), Fit { book: NONE, text: Run::default() });
        let own = code.nodes.at(node);
        let is_fresh = code.wording(own) == text.wording || code.gist(own) == gist_of(text);
        if let Some(fit) = fits.get_mut(node as usize).filter(|_| is_fresh && text.text.len != 0) {
            *fit = Fit { book, text: text.text };
        }
        is_fresh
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

/// A module's name, and what a language file has of it.
type Listed<'a> = (&'a str, &'a [Translated]);

/// The game's modules in a language file, and those of its own mod.
fn listed(language: &Language) -> [Vec<Listed<'_>>; 2] {
    let index = language.book().index;
    let (mut texts, mut lists) = (index.texts.all(), [Vec::new(), Vec::new()]);
    for module in index.modules.all() {
        let Some((own, rest)) = texts.split_at_checked(module.texts as usize) else { break };
        texts = rest;
        let is_mods = language.mod_name.is_some() && module.is_own != 0;
        lists[usize::from(is_mods)].push((index.text.at(module.name), own));
    }
    lists
}

fn gist_of(text: &Translated) -> u32 {
    if text.gist == 0 { text.wording } else { text.gist }
}

impl Module {
    /// Each line, choice, reword and phrase, with the number of its node.
    #[doc(hidden)]
    pub fn traces(&self) -> impl Iterator<Item = (u32, Trace<'_>)> {
        let (code, module) = (self.code(), self.name());
        let has_text = |kind: NodeKind| {
            kind.has_text() || kind == NodeKind::Reword || kind == NodeKind::Phrase
        };
        let nodes = (0..).zip(code.nodes.all()).filter(move |(_, node)| has_text(node.kind()));
        nodes.filter_map(move |(at, &node)| {
            let id = str::from_utf8(code.id_bytes(at)).ok()?;
            Some((at, Trace { module, id, gist: Some(code.gist(node)) }))
        })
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

    /// Whether a statement has a translation into a language that puts no blanks between words.
    pub(crate) fn is_unspaced(&self, statement: super::At) -> bool {
        let wording = statement.wording();
        let book = self.translation.as_ref().and_then(|it| {
            it.books.get(it.of(wording.instance.module, wording.pos.node)?.book as usize)
        });
        book.is_some_and(|book| book.index.spacings.at(0).is_unspaced != 0)
    }

    /// Some of a language file's pool of text.
    #[inline]
    pub(crate) fn translated_words(&self, book: u32, text: Run) -> &'s str {
        let book = self.translation.as_ref().and_then(|it| it.books.get(book as usize));
        book.map_or("", |book| book.code.text.at(text))
    }
}
