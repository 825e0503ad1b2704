//! Translations, and the choice among them.

use std::fmt;
use std::sync::Arc;

use crate::format::envelope::LANGUAGE;
use crate::format::module::Bytes;
use crate::format::*;
use crate::order;
use crate::{Error, Story, Talk, World};

/// The tables of one language file.
#[derive(Clone, Copy)]
pub(crate) struct Book<'a> {
    pub tag: &'a str,
    pub audience: Audience<'a>,
    pub index: Phrasebook<'a>,
    pub code: Code<'a>,
}

impl<'a> Book<'a> {
    fn read(mut contents: &'a [u8], version: u64) -> Option<Self> {
        Some(Self {
            tag: std::str::from_utf8(take_block(&mut contents)?).ok()?,
            audience: match version {
                1 => Audience::default(),
                _ => Audience::read(take_block(&mut contents)?)?,
            },
            index: Phrasebook::read(take_block(&mut contents)?)?,
            code: Code::read(contents)?,
        })
    }
}

self_cell::self_cell!(
    struct BookCell {
        owner: Bytes,
        #[covariant]
        dependent: Book,
    }
);

/// A game's or a mod's translation into one language: a `.wagl` file. Cloning it is cheap.
///
/// It fits any build of the story. A text that has changed since is shown untranslated.
#[derive(Clone)]
pub struct Language {
    book: Arc<BookCell>,
    pub(crate) mod_name: Option<Arc<str>>,
}

impl Language {
    /// Loads a `.wagl` file, after checking that it is whole. The bytes are used in place.
    pub fn from_bytes(bytes: impl AsRef<[u8]> + Send + Sync + 'static) -> Result<Self, Error> {
        let book = BookCell::try_new(Bytes::new(bytes), |bytes| {
            let (contents, version) = LANGUAGE.open_with_version(bytes.get())?;
            let book = Book::read(contents, version);
            book.ok_or_else(|| LANGUAGE.damaged("its tables cannot be read"))
        })?;
        Ok(Self { book: Arc::new(book), mod_name: None })
    }

    /// Says that the file came with a mod, under the name that [`Mod`](crate::Mod) has.
    #[must_use]
    pub fn of_mod(self, name: &str) -> Self {
        Self { mod_name: Some(name.into()), ..self }
    }

    /// The file that it was loaded from.
    pub fn as_bytes(&self) -> &[u8] {
        self.book.borrow_owner().get()
    }

    /// The language that it is in, such as `pt-BR`.
    pub fn tag(&self) -> &str {
        self.book().tag
    }

    /// Whether it is used for a player who asks for this language: `pt` is for `pt_br`, and
    /// `zh-Hant` is for `zh-TW`, but `zh` is not.
    pub fn serves(&self, tag: &str) -> bool {
        self.fit(tag).is_some()
    }

    fn fit(&self, tag: &str) -> Option<u32> {
        language_tag::fit(self.tag(), self.book().audience, tag)
    }

    pub(crate) fn book(&self) -> &Book<'_> {
        self.book.borrow_dependent()
    }

    #[doc(hidden)]
    pub fn write(
        tag: &str,
        audience: &AudienceBuilder,
        index: &PhrasebookBuilder,
        code: &CodeBuilder,
    ) -> Vec<u8> {
        let (audience, index, code) = (audience.view(), index.view(), code.view());
        let tables = audience.byte_len() + index.byte_len() + code.byte_len();
        let mut file = LANGUAGE.begin(tag.len() + 12 + tables);
        put_block(&mut file, tag.as_bytes());
        file.extend((audience.byte_len() as u32).to_le_bytes());
        audience.write(&mut file);
        file.extend((index.byte_len() as u32).to_le_bytes());
        index.write(&mut file);
        code.write(&mut file);
        LANGUAGE.seal(file)
    }
}

impl fmt::Debug for Language {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.debug_tuple("Language").field(&self.tag()).finish()
    }
}

/// The language that a host has asked for.
#[derive(Clone)]
pub(crate) struct Chosen {
    pub tag: String,
    /// Those that serve it. A later one wins.
    pub languages: Vec<Language>,
}

impl Story {
    /// The same story, shown in a language. Scripts and saves are shared with this one.
    ///
    /// Each text comes from the closest of `languages` that has it: `es-MX`, `es-419`, `es`, then
    /// the script. Of two files with one tag the later wins, so give mods' files after the game's.
    /// The time that this takes grows with the number of texts, so keep the result.
    #[must_use]
    pub fn in_language(&self, tag: &str, languages: &[Language]) -> Story {
        let mut languages: Vec<_> = languages.iter().filter(|it| it.serves(tag)).cloned().collect();
        order::sort(&mut languages, |a, b| a.fit(tag).cmp(&b.fit(tag)));
        self.with(Chosen { tag: tag.to_owned(), languages })
    }

    /// The tag that was given to [`Self::in_language`] or [`World::set_language`].
    pub fn language(&self) -> Option<&str> {
        self.chosen().map(|chosen| chosen.tag.as_str())
    }

    /// The translations that serve its [language](Self::language), the closest first.
    pub fn translations(&self) -> impl Iterator<Item = &Language> {
        self.chosen().into_iter().flat_map(|chosen| chosen.languages.iter().rev())
    }

    /// In the language of another story, unless it has one of its own.
    pub(crate) fn following(&self, other: &Story) -> Story {
        match (self.chosen(), other.chosen()) {
            (None, Some(chosen)) => self.with(chosen.clone()),
            _ => self.clone(),
        }
    }
}

impl World {
    /// Goes on in another language, chosen as by [`Story::in_language`]. Nothing is rolled, spent
    /// or asked again. Then show each talk's [`Talk::waiting`] again. An open talk that is not
    /// passed changes over at its next event.
    pub fn set_language<'t>(
        &mut self,
        tag: &str,
        languages: &[Language],
        talks: impl IntoIterator<Item = &'t mut Talk>,
    ) -> Result<(), Error> {
        let talks: Vec<&mut Talk> = talks.into_iter().collect();
        talks.iter().try_for_each(|talk| talk.check_world(self))?;
        self.story = self.story.in_language(tag, languages);
        talks.into_iter().try_for_each(|talk| talk.follow(self))
    }
}
