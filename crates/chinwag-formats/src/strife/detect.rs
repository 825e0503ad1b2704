//! Telling Strife's files from others, by name and by how they open.

use std::path::Path;

use super::layout::{SPEAKER, number_at, until_nul};
use super::model::Layout;
use super::read::tokens::{Kind, Tokens, decode_file};

/// How much of a file is looked at. It must reach past a licence in an opening comment.
pub(super) const HEAD_BYTES: usize = 64 << 10;
/// A shorter head, which is enough to rule out nearly all that is not dialogue.
pub(super) const GLANCE_BYTES: usize = 512;

pub(super) const COMMON: &str = "SCRIPT00";
pub(super) const MAP_DIALOGUE: &str = "DIALOGUE";
pub(super) const LANGUAGE: &str = "LANGUAGE";
pub(super) const MACROS: &str = "LMACROS";
pub(super) const MAPINFO: &str = "MAPINFO";
pub(super) const ZMAPINFO: &str = "ZMAPINFO";
/// The folder of a mod that has a folder for each game.
pub(super) const FILTERS: &str = "filter";
pub(super) const LONGEST_LUMP_NAME: usize = 8;

pub(super) fn is_wad(head: &[u8]) -> bool {
    // A mod's GAMEINFO opens with `IWAD = "strife1.wad"`.
    let is_text =
        |rest: &[u8]| rest.iter().all(|it| it.is_ascii_graphic() || it.is_ascii_whitespace());
    (head.starts_with(b"IWAD") || head.starts_with(b"PWAD"))
        && !head.get(4..12).is_some_and(is_text)
}

fn is_zip(head: &[u8]) -> bool {
    head.starts_with(b"PK\x03\x04") || head.starts_with(b"PK\x05\x06")
}

/// Whether a file is a WAD or a PK3, or is named as one.
pub fn is_archive(path: &str, head: &[u8]) -> bool {
    is_wad(head) || is_zip(head) || has_extension(path, &["wad", "pk3", "ipk3", "pk7"])
}

/// The engine's own test. Text saved as UTF-16 would pass it too.
pub(super) fn is_binary(head: &[u8]) -> bool {
    head.iter().take(4).any(|&byte| byte == 0) && encoding_rs::Encoding::for_bom(head).is_none()
}

/// Whether a file that the user has named is meant as Strife's, even if it is damaged.
pub(crate) fn is_meant(path: &str, bytes: &[u8]) -> bool {
    let head = &bytes[..bytes.len().min(HEAD_BYTES)];
    is_archive(path, head)
        || is_script(path, head, bytes.len())
        || has_extension(path, &["lmp"])
        || lump_name(path) == MAP_DIALOGUE
        || map_number(&lump_name(path)).is_some()
        || is_extra(&lump_name(path))
        || Layout::ALL.into_iter().any(|layout| opens_as_page(head, layout))
        || opening(head, usize::MAX).windows(2).any(|pair| {
            matches!((&*pair[0], &*pair[1]), ("namespace", "=") | ("conversation", "{"))
        })
}

/// Whether a file that was come across in a folder is Strife's, by its first 64 KiB.
pub fn is_found(path: &str, head: &[u8], length: usize) -> bool {
    let is_archive = is_wad(head) || has_extension(path, &["pk3", "ipk3"]);
    (is_archive && !is_backup(path)) || is_script(path, head, length)
}

/// Map and text editors keep old copies beside a file: `map01.wad.backup2`, `inn.txt~`.
pub(super) fn is_backup(path: &str) -> bool {
    let unnumbered = path.trim_end_matches(|letter: char| letter.is_ascii_digit());
    path.ends_with('~') || has_extension(unnumbered, &["bak", "backup", "autosave"])
}

pub(super) fn is_script(path: &str, head: &[u8], length: usize) -> bool {
    if is_backup(path) {
        return false;
    }
    is_named_as_script(path)
        // Other games keep code under these names.
        || (is_binary(head) && is_script_lump(&lump_name(path)) && !is_archive(path, head))
        || Layout::of(length).is_some_and(|layout| opens_as_page(head, layout))
        || (may_be_text(head) && opens_as_text(head))
}

pub(super) fn is_named_as_script(path: &str) -> bool {
    let lump = lump_name(path);
    has_extension(path, &["usdf", "zsdf", "gzsdf", MAP_DIALOGUE])
        || (is_named_plainly(path) && lump.starts_with("DIALOG") && map_number(&lump).is_some())
}

/// Whether a file has no extension, or one that tells nothing of its format.
pub(super) fn is_named_plainly(path: &str) -> bool {
    Path::new(path).extension().is_none() || has_extension(path, &["txt", "lmp"])
}

pub(super) fn is_script_lump(lump: &str) -> bool {
    lump.starts_with("SCRIPT") && map_number(lump).is_some()
}

/// Whether a lump bears on dialogue without being a script.
pub(super) fn is_extra(lump: &str) -> bool {
    [LANGUAGE, MACROS, MAPINFO, ZMAPINFO].contains(&lump) || is_log(lump)
}

pub(super) fn is_log(lump: &str) -> bool {
    let number = lump.strip_prefix("LOG").unwrap_or_default();
    !number.is_empty() && number.bytes().all(|byte| byte.is_ascii_digit())
}

/// Tells an extra from a picture or workbook of the same name. Text may end at a NUL.
pub(super) fn is_plain_text(bytes: &[u8]) -> bool {
    let head = &bytes[..bytes.len().min(GLANCE_BYTES)];
    let text = until_nul(head);
    encoding_rs::Encoding::for_bom(head).is_some()
        || text.len() == head.len()
        || (!is_binary(head) && text.iter().all(|&it| it >= b' ' || it.is_ascii_whitespace()))
}

/// The `xy` of SCRIPTxy or DIALOGxy.
pub(super) fn map_number(lump: &str) -> Option<&str> {
    let number = lump.strip_prefix("SCRIPT").or_else(|| lump.strip_prefix("DIALOG"))?;
    (number.len() == 2 && number.bytes().all(|byte| byte.is_ascii_digit())).then_some(number)
}

pub(super) fn stem(path: &str) -> &str {
    Path::new(path).file_stem().and_then(|stem| stem.to_str()).unwrap_or(path)
}

/// The name that a file has as a lump.
pub(super) fn lump_name(path: &str) -> String {
    stem(path).chars().take(LONGEST_LUMP_NAME).collect::<String>().to_ascii_uppercase()
}

pub(super) fn has_extension(path: &str, extensions: &[&str]) -> bool {
    let own = Path::new(path).extension().unwrap_or_default();
    extensions.iter().any(|extension| own.eq_ignore_ascii_case(extension))
}

/// Whether the first byte that counts could open a comment, a top-level key or a byte-order mark.
pub(super) fn may_be_text(head: &[u8]) -> bool {
    let first = head.trim_ascii_start().first();
    first.is_none_or(|byte| b"/#nci\xef\xfe\xff".contains(&byte.to_ascii_lowercase()))
}

fn opens_as_text(head: &[u8]) -> bool {
    const TOKENS: usize = 9;
    match Vec::from_iter(opening(head, TOKENS).iter().map(String::as_str)).as_slice() {
        ["conversation", "{", ..] | ["include", "=", "\"", ";", ..] => true,
        // A map's TEXTMAP opens with a namespace too.
        ["namespace", rest @ ..] => rest.contains(&"conversation") || rest.contains(&"include"),
        _ => false,
    }
}

/// The first tokens in lower case, with a lone quotation mark for each text.
fn opening(head: &[u8], count: usize) -> Vec<String> {
    let text = decode_file(head);
    let tokens = Tokens::new(&text).take(count);
    let spelled = tokens.map(|token| match token.kind {
        Kind::Text => "\"".to_owned(),
        _ => text[token.span.range()].to_ascii_lowercase(),
    });
    spelled.collect()
}

fn opens_as_page(head: &[u8], layout: Layout) -> bool {
    let is_padded_text = |field: &[u8]| {
        let (text, padding) = field.split_at(until_nul(field).len());
        text.iter().all(|&byte| byte >= b' ' || byte == b'\n') && padding.iter().all(|&b| b == 0)
    };
    head.get(layout.dialog()).is_some_and(|dialog| {
        (0..=0xffff).contains(&number_at(head, SPEAKER))
            && dialog.iter().any(u8::is_ascii_alphabetic)
            && is_padded_text(dialog)
            && is_padded_text(&head[layout.name()])
    })
}
