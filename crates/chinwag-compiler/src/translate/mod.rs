//! Checks a translation, and compiles it to a language file.

mod grammar;
mod guidance;
mod lower;
mod parsed;
mod placeholder;
mod places;
mod spacing;
mod texts;
mod varieties;

use std::collections::BTreeMap;

use chinwag::Language;
use chinwag::format::*;
use chinwag::view::Type;
use chinwag_syntax::{Diagnostic, Place};
use grammar::Grammar;
use lower::Book;
use parsed::Parsed;
use places::Found;
use rustc_hash::{FxHashMap, FxHashSet};
use spacing::{Custom, Spacing};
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
        let mut fields = FxHashMap::default();
        for (_, module) in self.visible_modules(mod_name) {
            for (key, value) in module.declarations().flat_map(|it| it.data().iter()) {
                let ty = Type::of(&value).base();
                let known = fields.entry(key).or_insert(ty);
                *known = if *known == ty { ty } else { BaseType::Any };
            }
        }
        let (grammar, mut texts) = (Grammar::of(self, mod_name), BTreeMap::<_, Vec<_>>::new());
        let mut book = Book::new(&rules, is_pseudo, fields, &grammar);
        let own_language = self.package(mod_name).map(|it| it.language());
        let (into, own_custom) =
            (Custom::of(rules.language), Custom::of(own_language.unwrap_or("en")));
        let games_custom = self.source_language().map_or(own_custom, Custom::of);
        let (places, mut listed) = (self.places_of(mod_name, entries), FxHashSet::default());
        for (entry, found) in entries.iter().zip(places).filter(|it| !it.0.text.trim().is_empty()) {
            let added = match (entry.key.strip_prefix(CHARACTER), found) {
                (Some(speaker), _) => add_name(&mut book, speaker, entry),
                (_, Some(found)) => {
                    let own = texts.entry(found.home()).or_default();
                    let from = if found.is_own { own_custom } else { games_custom };
                    add_text(&mut book, found, entry, [from, into]).map(|text| {
                        listed.extend(text.map(|_| (found.home(), found.node)));
                        own.extend(text);
                    })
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
        // Or, once a translated text is deleted, its twin would seem to be that one, moved.
        for twin in self.twins(mod_name, &listed) {
            texts.entry(twin.home()).or_default().push(record(&mut book, twin, Run::default()));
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
        book.index.spacings.push(WordSpacing { is_unspaced: (!into.has_blanks).into() });
        let audience = locale::audience(language, own_language);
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
    found: Found,
    entry: &Entry,
    [from, into]: [Custom; 2],
) -> Result<Option<Translated>, Mistake> {
    let code = found.module.code();
    let node = code.nodes.at(found.node);
    let fits = |source: &Parsed| {
        source.wording() == code.wording(node) || source.gist() == code.gist(node)
    };
    let source = Parsed::after(spacing::blanks_of(code, node), &entry.source);
    let Some(source) = source.ok().filter(fits) else { return Ok(None) };
    let phrase = found.id.strip_prefix(':').and_then(|it| code.find_symbol(SymbolKind::Phrase, it));
    let phrase = phrase.and_then(|index| found.module.declaration(index));
    let parameters = Vec::from_iter(phrase.into_iter().flat_map(|it| it.parameters()));
    let spacing = node.has(Node::CONTINUES).then(|| Spacing::new(&source, from, into));
    let text = book.add(found, &parameters, &source, &Parsed::of(&entry.text)?, spacing)?;
    Ok(Some(record(book, found, text)))
}

fn record(book: &mut Book, Found { module, node, id, .. }: Found, text: Run) -> Translated {
    let code = module.code();
    let (wording, gist) = (code.wording(code.nodes.at(node)), code.gist(code.nodes.at(node)));
    let id = book.index.add_text(id);
    Translated { id, node, wording, text, gist: if gist == wording { 0 } else { gist } }
}
