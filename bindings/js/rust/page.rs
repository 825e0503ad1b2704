//! One self-contained page that plays a story.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use serde_json::json;

/// What a page plays.
pub struct Page<'a> {
    /// Its heading, as plain text.
    pub title: &'a str,
    /// A linked `.wagc` file.
    pub story: &'a [u8],
    /// The language that the scripts are written in.
    pub source_language: &'a str,
    /// Each `.wagl` file, with the name of the mod that it came with.
    pub languages: Vec<(Option<&'a str>, &'a [u8])>,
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
}

impl Parts {
    /// The parts, or what to do to get them if this crate was built without the tools.
    pub fn built() -> Result<Self, &'static str> {
        include!(concat!(env!("OUT_DIR"), "/parts.rs"))
    }

    /// The page as HTML.
    pub fn html(&self, page: &Page) -> String {
        let encode = |bytes| BASE64_STANDARD.encode(bytes);
        let languages = page.languages.iter();
        let languages = languages.map(|(of, file)| json!({ "mod": of, "file": encode(*file) }));
        let contents = json!({
            "title": page.title,
            "sourceLanguage": page.source_language,
            "wasm": encode(self.wasm),
            "story": encode(page.story),
            "languages": Vec::from_iter(languages),
        });
        // Without a `<`, nothing in the JSON can close its element.
        self.page.replacen("{{contents}}", &contents.to_string().replace('<', "\\u003c"), 1)
    }
}
