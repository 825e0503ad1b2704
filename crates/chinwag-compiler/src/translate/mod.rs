//! Checks a translation, and compiles it to a language file.

mod lower;
mod texts;

use std::collections::BTreeMap;

use chinwag::Language;
use chinwag::format::*;
use chinwag::view::Type;
use chinwag_syntax::{Diagnostic, Place};
use lower::{Book, Parsed};
use rustc_hash::FxHashMap;
pub use texts::{Text, TextKind};

use crate::plural::PluralRules;
use crate::typing::Mistake;
use crate::{Compiler, locale};

/// What the key of a speaker's name begins with.
const CHARACTER: &str = "character:";

/// One translated text.
#[derive(Clone, Debug)]
pub struct Entry {
    /// A [`Text::key`].
    pub key: String,
    /// The [`Text::source`] that was translated. If the script has changed since, the entry is
    /// stale and is not used.
    pub source: String,
    /// The translation, in the same syntax. An empty one is not used.
    pub text: String,
    /// Where it is written, for messages.
    pub place: Option<Place>,
}

impl Compiler {
    /// Checks a translation of the game, or of a mod, against the last build. Gives the bytes of
    /// a `.wagl` file, which leaves out every entry that has an error.
    /// A language whose tag begins with `qps` is a pseudo-language, with the source's plural rules.
    pub fn translate(
        &self,
        mod_name: Option<&str>,
        language: &str,
        entries: &[Entry],
    ) -> (Vec<u8>, Vec<Diagnostic>) {
        let mut diagnostics = Vec::new();
        let is_pseudo = language_tag::Tag::of(language).language == "qps";
        let rules =
            PluralRules::of(self.source_language().filter(|_| is_pseudo).unwrap_or(language));
        let rules = rules.unwrap_or_else(|| {
            let error = Diagnostic::error(
                entries.first().and_then(|entry| entry.place.clone()),
                format!("`{language}` is no language tag"),
            );
            diagnostics.push(
                error.with_help("name a translation's file with one such as `de` or `pt-BR`"),
            );
            PluralRules::english()
        });
        let (mut modules, mut fields) = (FxHashMap::default(), FxHashMap::default());
        for (is_own, module) in self.visible_modules(mod_name) {
            modules.entry(module.name()).or_insert((is_own, module));
            for (key, value) in module.declarations().flat_map(|it| it.data().iter()) {
                let ty = Type::of(&value).base();
                let known = fields.entry(key).or_insert(ty);
                *known = if *known == ty { ty } else { BaseType::Any };
            }
        }
        let (mut book, mut texts) = (Book::new(&rules, fields), BTreeMap::<_, Vec<_>>::new());
        for entry in entries.iter().filter(|entry| !entry.text.trim().is_empty()) {
            let found = entry.key.rsplit_once('@').and_then(|(module, id)| {
                let &(is_own, module) = forms::find(module, |name| modules.get(name))?;
                Some((is_own, module, id, module.find_id(id.as_bytes())?))
            });
            let added = match (entry.key.strip_prefix(CHARACTER), found) {
                (Some(speaker), _) => add_name(&mut book, speaker, entry),
                (_, Some((is_own, module, id, node))) => {
                    let own = texts.entry((module.name(), is_own)).or_default();
                    add_text(&mut book, module.code(), id, node, entry).map(|text| own.extend(text))
                }
                // Its text has been deleted, and it is kept in case that comes back.
                _ => Ok(()),
            };
            let warning = book.warning.take();
            diagnostics.extend(warning.map(|it| Diagnostic { place: entry.place.clone(), ..it }));
            if let Err((message, help)) = added {
                let message = format!("in the translation of `{}`: {message}", entry.key);
                diagnostics
                    .push(Diagnostic { help, ..Diagnostic::error(entry.place.clone(), message) });
            }
        }
        for ((name, is_own), own) in texts {
            let name = book.index.add_text(name);
            book.index.modules.push(TranslatedModule {
                name,
                is_own: is_own.into(),
                texts: own.len() as u32,
            });
            book.index.texts.extend(own);
        }
        let audience = locale::audience(language, self.package(mod_name).map(|it| it.language()));
        (
            Language::write(&locale::file_name(language), &audience, &book.index, &book.out.code),
            diagnostics,
        )
    }

    /// The language that the game's scripts are written in, unless the game came compiled.
    pub fn source_language(&self) -> Option<&str> {
        self.package(None).map(|game| game.language())
    }
}

fn add_name(book: &mut Book, speaker: &str, entry: &Entry) -> Result<(), Mistake> {
    let Some(source) = Parsed::of(&entry.source).ok().and_then(|source| source.plain()) else {
        return Ok(());
    };
    let name = Parsed::of(&entry.text)?
        .plain()
        .ok_or_else(|| ("a name is plain text, with no values or markup".to_owned(), None))?;
    let (speaker, text) = (book.index.add_text(speaker), book.out.code.add_text(&name));
    book.index.names.push(TranslatedName { speaker, wording: fingerprint(&source), text });
    Ok(())
}

/// Gives nothing if the entry was made for another wording.
fn add_text(
    book: &mut Book,
    code: &Code,
    id: &str,
    index: u32,
    entry: &Entry,
) -> Result<Option<Translated>, Mistake> {
    let node = code.nodes.at(index);
    let wording = code.wording(node);
    let Some(source) = Parsed::of(&entry.source).ok().filter(|source| source.wording() == wording)
    else {
        return Ok(None);
    };
    let text = book.add(code, node, &source, &Parsed::of(&entry.text)?)?;
    Ok(Some(Translated { id: book.index.add_text(id), node: index, wording, text }))
}
