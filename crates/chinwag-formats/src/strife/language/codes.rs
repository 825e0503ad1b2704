//! The engine's language codes, as the tags that translations go by.

use chinwag_compiler::locale;

pub const ENGLISH: &str = "en";
/// The language that the engine runs in unless the player picks another.
pub const ENGINES_OWN: &str = "enu";

/// Each tag with the codes that are not simply its language, the most fitting first. Those of three
/// letters come from Windows, and are grouped as in GZDoom's own sheet.
const TAGS: [(&str, &str); 12] = [
    (ENGLISH, ENGINES_OWN),
    ("en-GB", "eng enc ena enz eni ens enj enb enl ent enw"),
    ("es-419", "esm esn esg esc esa esd esv eso esr ess esf esl esy esz esb ese esh esi esu"),
    ("pt-PT", "ptg"),
    ("pt-BR", "ptb"),
    ("fr-CA", "frc"),
    ("de-CH", "des"),
    ("de-AT", "dea"),
    ("ja", "jp"),
    ("be", "by"),
    ("zh-Hans", "chs"),
    ("zh-Hant", "cht"),
];

/// The languages of GZDoom's players whose letters Windows-1252 lacks.
const BEYOND_WINDOWS_1252: &str = "be bg cs el eo hr hu ja ko pl ro ru sk sr tr uk zh";

/// Whether a word, in lower case, can name a language.
pub fn is_code(word: &str) -> bool {
    (2..=3).contains(&word.len()) && word.bytes().all(|byte| byte.is_ascii_lowercase())
}

pub fn tag(code: &str) -> String {
    if let Some((tag, _)) = TAGS.iter().find(|it| it.1.split(' ').any(|own| own == code)) {
        return (*tag).to_owned();
    }
    let standard = locale::standard(code).filter(|tag| code.len() == 3 && tag.len() == 2);
    standard.unwrap_or_else(|| code[..2].to_owned())
}

/// Of several codes with one tag, the one that ranks lowest is taken.
pub fn rank(code: &str) -> usize {
    let listed = TAGS.iter().find_map(|it| it.1.split(' ').position(|own| own == code));
    listed.unwrap_or(code.len())
}

/// A tag without its region or script.
pub fn language(tag: &str) -> &str {
    tag.split('-').next().unwrap_or(tag)
}

pub fn needs_unicode(tag: &str) -> bool {
    BEYOND_WINDOWS_1252.split(' ').any(|it| it == language(tag))
}
