//! Reads a Hunspell dictionary: words in a `.dic` file, and their rules in an `.aff` file.

use std::borrow::Cow;
use std::path::{Path, PathBuf};

use chinwag_project::Failure;
use chinwag_project::files::read_file;
use encoding_rs::mem::decode_latin1;
use encoding_rs::{Encoding, UTF_8, WINDOWS_874, WINDOWS_1252};
use spellbook::{Dictionary, ParseDictionaryErrorKind, ParseDictionaryErrorSource};

const LARGEST: usize = 256 << 20;

pub fn rules_of(words: &Path) -> PathBuf {
    let shouted = words.with_extension("AFF");
    Some(words.with_extension("aff"))
        .filter(|it| it.exists() || !shouted.exists())
        .unwrap_or(shouted)
}

pub fn read(words_path: &Path) -> Result<Dictionary, Failure> {
    let rules_path = rules_of(words_path);
    let rules = read_rows(&rules_path)
        .map_err(|it| it.with_help("a dictionary is two files of one name, a .dic and an .aff"))?;
    let words = read_rows(words_path)?;

    let encoding = encoding_of(&rules).map_err(|name| {
        Failure::about(&rules_path, format!("the encoding `{name}` is not one that can be read"))
            .with_help("use a copy of the dictionary that is in UTF-8")
    })?;
    let has_byte_flags = setting(&rules, "FLAG").is_none();
    let (text, has_wide_flags) = match decoded(&rules_path, &rules, encoding) {
        Err(_) if encoding == UTF_8 => (with_raw_flags(&rules).into(), has_byte_flags),
        text => (text?, has_byte_flags && encoding != UTF_8),
    };
    // A flag that was one byte is now one character.
    let rules = if has_wide_flags { format!("FLAG UTF-8\n{text}").into() } else { text };

    Dictionary::new(&rules, &decoded(words_path, &words, encoding)?).map_err(|error| {
        let (path, added) = match error.source {
            ParseDictionaryErrorSource::Aff => (&*rules_path, usize::from(has_wide_flags)),
            ParseDictionaryErrorSource::Dic => (words_path, 0),
        };
        let line = error.line_number.map(|it| format!(" at line {}", it.saturating_sub(added)));
        let cause = match error.kind {
            ParseDictionaryErrorKind::MalformedNumber(_)
            | ParseDictionaryErrorKind::MismatchedArity { .. }
                if path == words_path =>
            {
                "it must begin with the number of its words".into()
            }
            kind => kind.to_string(),
        };
        let line = line.unwrap_or_default();
        Failure::about(path, format!("this dictionary cannot be read{line}: {cause}"))
    })
}

/// To the library, a file with an old Mac's line ends would be one row.
fn read_rows(path: &Path) -> Result<Vec<u8>, Failure> {
    let mut bytes = read_file(path, LARGEST)?;
    if !bytes.contains(&b'\n') {
        bytes.iter_mut().filter(|byte| **byte == b'\r').for_each(|byte| *byte = b'\n');
    }
    Ok(bytes)
}

/// The value on the row that begins with a key.
fn setting<'a>(rules: &'a [u8], key: &str) -> Option<&'a [u8]> {
    let rules = rules.strip_prefix("\u{feff}".as_bytes()).unwrap_or(rules);
    rules.split(|&byte| byte == b'\n').find_map(|row| {
        let mut fields = row.split(u8::is_ascii_whitespace).filter(|it| !it.is_empty());
        fields.next().filter(|it| *it == key.as_bytes()).and(fields.next())
    })
}

fn encoding_of(rules: &[u8]) -> Result<&'static Encoding, Cow<'_, str>> {
    match setting(rules, "SET") {
        None => Ok(Encoding::for_bom(rules).map_or(WINDOWS_1252, |it| it.0)),
        Some(b"TIS620-2533") => Ok(WINDOWS_874),
        Some(name) => Encoding::for_label(name.strip_prefix(b"microsoft-").unwrap_or(name))
            .ok_or_else(|| String::from_utf8_lossy(name)),
    }
}

fn decoded<'a>(
    path: &Path,
    bytes: &'a [u8],
    encoding: &'static Encoding,
) -> Result<Cow<'a, str>, Failure> {
    let (text, used, is_damaged) = encoding.decode(bytes);
    if !is_damaged {
        return Ok(text);
    }
    let line = 1 + text.lines().take_while(|row| !row.contains('\u{fffd}')).count();
    Err(Failure::about(path, format!("line {line} is not {} text", used.name()))
        .with_help("both files must be in the encoding that the .aff file names after `SET`"))
}

/// UTF-8 rules may hold comments in an older encoding, and flags that are any byte, as Hungarian's do.
fn with_raw_flags(rules: &[u8]) -> String {
    let rules = rules.strip_prefix("\u{feff}".as_bytes()).unwrap_or(rules);
    let fields = rules.split_inclusive(|&byte| byte == b'\n').flat_map(|row| {
        let is_all_flags = row.starts_with(b"AF ");
        row.split_inclusive(|&byte| byte.is_ascii_whitespace() || byte == b'/').map(move |field| {
            let text = str::from_utf8(field).ok().filter(|_| !is_all_flags);
            text.map_or_else(|| decode_latin1(field), Cow::from)
        })
    });
    fields.collect()
}
