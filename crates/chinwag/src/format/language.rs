//! The records of a language file. Its texts are parts in a [`Code`](super::Code) of their own,
//! whose values are [`Blank`]s where a module's are expressions.

use super::{Run, byte_enums, records};

records! {
    /// A tag that a player may ask for. One with no region holds for every region not listed.
    ServedTag {
        /// A language and perhaps a script and a region, in lower case and joined by `-`.
        tag: Run,
        /// Of two files the closer is tried first. Zero if this one is not to be used.
        closeness: u8,
    }

    /// A module that has translations. Its texts follow those of the one before it.
    TranslatedModule {
        name: Run,
        /// Zero if the file is a mod's, and the module is the game's.
        is_own: u8,
        texts: u32,
    }

    /// The translation of a line, choice, reword or phrase.
    Translated {
        id: Run,
        /// Where that id was when the file was made, which is tried first.
        node: u32,
        /// The fingerprint of the source text.
        wording: u32,
        /// A place in the pool, or else a first part with a length of [`NONE`](super::NONE).
        /// Empty for a text with no translation, which is listed if another module has its id.
        text: Run,
        /// The source text's [`Gist`](super::Gist), or zero if it has none.
        gist: u32,
    }

    /// What a speaker is called.
    TranslatedName {
        speaker: Run,
        /// The fingerprint of the name in the source.
        wording: u32,
        text: Run,
    }

    /// How the file's language sets words apart.
    WordSpacing {
        /// Not zero if it puts no blank between them, as Chinese does not.
        is_unspaced: u8,
    }

    /// A value in a translation.
    Blank {
        origin: u8,
        access: u8,
        /// The type of the datum.
        ty: u8,
        /// A list of the source text's parts that have this value, counted from its first.
        parts: u32,
        /// The key of the datum.
        key: Run,
    }
}

byte_enums! {
    /// Where a [`Blank`] gets its value.
    BlankOrigin {
        /// A part of the source text. If that shows a speaker's name, the value is the speaker.
        Source,
        Speaker,
        Player,
        Npc,
        /// A parameter of the phrase that its source text does not name. The blank's `parts` is the
        /// key of one of the pairs, of a key and an expression, that are the phrase's operand.
        Parameter,
        /// A `[#grammar]` global. The blank's `parts` lists the constant that is its name, and its
        /// [`BaseType`](super::BaseType).
        Grammar,
    }

    /// What a [`Blank`] takes from that value.
    Access {
        Itself,
        Name,
        Datum,
    }
}
