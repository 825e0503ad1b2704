//! One self-contained page that plays a story.

use std::collections::BTreeMap;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use chinwag::Story;
use serde_json::json;
use xxhash_rust::xxh3::xxh3_64;

use crate::identity::identity;

/// By language, and then by key.
pub type Texts = BTreeMap<String, BTreeMap<String, String>>;

/// The recordings that a page holds.
#[derive(Default)]
pub struct Recordings {
    /// Each file's media type and bytes.
    pub sounds: Vec<(&'static str, Vec<u8>)>,
    /// By language and voice key, an index into `sounds`.
    pub voices: BTreeMap<String, BTreeMap<String, usize>>,
}

/// What a page plays.
pub struct Page<'a> {
    /// Its heading, as plain text.
    pub title: &'a str,
    pub story: &'a Story,
    /// With none, the reader picks a module.
    pub start: Option<&'a str>,
    /// What the reader's place is kept under. With none, the story is known by the ids of its lines.
    pub id: Option<&'a str>,
    /// Tells apart the pages of one story that must not share a place, as a mod's and its game's.
    pub part: &'a str,
    /// The language that the scripts are written in.
    pub source_language: &'a str,
    /// Each `.wagl` file, with the name of the mod that it came with.
    pub languages: Vec<(Option<&'a str>, &'a [u8])>,
    /// The page's own words, beyond those that it comes with.
    pub words: Texts,
    /// How queries, commands and externs are put to the reader.
    pub questions: Texts,
    /// What its lines sound like.
    pub recordings: &'a Recordings,
}

impl Page<'_> {
    /// Whether a file is a page that [`Parts::html`] wrote.
    pub fn is_one(bytes: &[u8]) -> bool {
        let page = String::from_utf8_lossy(bytes);
        page.contains(r#"<script type="application/json" id="contents">"#)
            && page.contains(r#""wasm":"AGFzbQ"#)
    }
}

/// What the build script made.
pub struct Parts {
    /// The runtime.
    pub wasm: &'static [u8],
    page: &'static str,
    /// As JSON: the keys of the page's own words, and the languages that it has them in.
    words: &'static str,
}

impl Parts {
    /// The parts, or what to do to get them if this crate was built without the tools.
    pub fn built() -> Result<Self, &'static str> {
        include!(concat!(env!("OUT_DIR"), "/parts.rs"))
    }

    /// The keys of the page's own words.
    pub fn words(&self) -> Vec<&'static str> {
        self.words_and_languages().0
    }

    /// The languages in which it comes with those.
    pub fn languages(&self) -> Vec<&'static str> {
        self.words_and_languages().1
    }

    fn words_and_languages(&self) -> (Vec<&'static str>, Vec<&'static str>) {
        serde_json::from_str(self.words).expect("the bundler wrote it")
    }

    /// The page as HTML.
    pub fn html(&self, page: &Page) -> String {
        let story = page.story.to_bytes();
        let encode = |bytes: &[u8]| BASE64_STANDARD.encode(bytes);
        let languages = page.languages.iter();
        let languages = languages.map(|(of, file)| json!({ "mod": of, "file": encode(file) }));
        let files = page.languages.iter().map(|(_, file)| *file).chain([&story[..]]);
        let mut options = json!({
            "title": page.title,
            "sourceLanguage": page.source_language,
            "words": page.words,
            "questions": page.questions,
            "edition": format!("{:x}", xxh3_64(&Vec::from_iter(files).concat())),
        });
        if let Some(start) = page.start {
            options["start"] = start.into();
        }
        let sounds = page.recordings.sounds.iter();
        let sounds = sounds.map(|(kind, bytes)| format!("data:{kind};base64,{}", encode(bytes)));
        let contents = json!({
            "options": options,
            "identity": identity(page.story, page.id, page.part),
            "wasm": encode(self.wasm),
            "story": encode(&story),
            "languages": Vec::from_iter(languages),
            "sounds": Vec::from_iter(sounds),
            "voices": page.recordings.voices,
        });
        // Without a `<`, nothing in the JSON can close its element.
        self.page.replacen("{{contents}}", &contents.to_string().replace('<', "\\u003c"), 1)
    }
}
