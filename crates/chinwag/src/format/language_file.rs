//! Language files.

use std::fmt;
use std::sync::Arc;

use super::envelope::LANGUAGE;
use super::sets::{Bytes, put_block};
use super::*;
use crate::error::Error;

/// The tables of one language file.
#[derive(Clone, Copy)]
pub(crate) struct Book<'a> {
    pub tag: &'a str,
    pub audience: Audience<'a>,
    pub index: Phrasebook<'a>,
    pub code: Code<'a>,
}

/// A file, and its blocks in today's format.
struct Blocks {
    file: Bytes,
    tag: Bytes,
    audience: Bytes,
    index: Bytes,
    code: Bytes,
}

impl Blocks {
    fn new(file: Bytes, blocks: Vec<Bytes>) -> Option<Self> {
        let [tag, audience, index, code] = blocks.try_into().ok()?;
        let (audience, index) =
            (audience.widened(Audience::SIZES)?, index.widened(Phrasebook::SIZES)?);
        Some(Self { file, tag, audience, index, code: code.widened(Code::SIZES)? })
    }

    fn read(&self) -> Option<Book<'_>> {
        Some(Book {
            tag: std::str::from_utf8(self.tag.get()).ok()?,
            audience: Audience::read(self.audience.get())?,
            index: Phrasebook::read(self.index.get())?,
            code: Code::read(self.code.get())?,
        })
    }
}

self_cell::self_cell!(
    struct BookCell {
        owner: Blocks,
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
        let file = Bytes::new(bytes);
        let blocks = Blocks::new(file.clone(), LANGUAGE.blocks(&file)?);
        let book = blocks.and_then(|it| BookCell::try_new(it, |it| it.read().ok_or(())).ok());
        let book = book.ok_or_else(|| LANGUAGE.unreadable())?;
        Ok(Self { book: Arc::new(book), mod_name: None })
    }

    /// Says that the file came with a mod, under the name that [`Mod`](crate::Mod) has.
    #[must_use]
    pub fn of_mod(self, name: &str) -> Self {
        Self { mod_name: Some(name.into()), ..self }
    }

    /// The file that it was loaded from.
    pub fn as_bytes(&self) -> &[u8] {
        self.book.borrow_owner().file.get()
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

    pub(crate) fn fit(&self, tag: &str) -> Option<u32> {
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
        let mut file = LANGUAGE.begin(tag.len() + 16 + tables);
        put_block(&mut file, |out| out.extend_from_slice(tag.as_bytes()));
        put_block(&mut file, |out| audience.write(out));
        put_block(&mut file, |out| index.write(out));
        put_block(&mut file, |out| code.write(out));
        LANGUAGE.seal(file)
    }
}

impl fmt::Debug for Language {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.debug_tuple("Language").field(&self.tag()).finish()
    }
}
