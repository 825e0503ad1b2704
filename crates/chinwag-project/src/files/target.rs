//! Writing over a file only if it is of the right kind, and still as it was seen.

use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use chinwag_syntax::SourceFile;
use encoding_rs::{Encoding, UTF_16BE, UTF_16LE};

use super::{LARGEST_BINARY, decode, has_extension, read_file, write_file_if};
use crate::Failure;

/// Extensions by which a file is found and read, so that no other kind may take them.
const RESERVED: [(&str, &str); 13] = [
    (crate::SCRIPT, "a script"),
    (crate::TEST, "a test"),
    (crate::COMPILED, "a compiled file"),
    (crate::LANGUAGE, "a language file"),
    ("wags", "a save"),
    ("toml", "a settings file"),
    ("layout", "a layout"),
    ("jsonl", "a voice manifest"),
    ("po", "a translation"),
    ("xlf", "a translation"),
    ("xliff", "a translation"),
    ("csv", "a sheet"),
    ("xlsx", "a sheet"),
];

/// A kind of file that a command makes, and so may replace.
pub struct Kind {
    /// Such as "a compiled file".
    pub noun: &'static str,
    pub extension: &'static str,
    pub recognises: fn(&[u8]) -> bool,
}

/// A file that is to be written, as it was seen. Make it before reading what the new contents
/// depend on, and any change after that is kept.
pub struct Target {
    path: PathBuf,
    seen: Option<Vec<u8>>,
}

impl Target {
    /// Whatever is there now, if anything.
    pub fn look(path: &Path) -> Result<Self, Failure> {
        let seen = match path.metadata() {
            Err(cause) if cause.kind() == ErrorKind::NotFound => None,
            _ => Some(read_file(path, LARGEST_BINARY)?),
        };
        Ok(Self { path: path.to_owned(), seen })
    }

    /// It fails if anything is there.
    pub fn vacant(path: &Path) -> Result<Self, Failure> {
        match path.symlink_metadata() {
            Ok(_) => Err(Failure::about(path, "this file already exists")),
            Err(_) => Ok(Self { path: path.to_owned(), seen: None }),
        }
    }

    /// It fails if the name, or what is there, is of another kind. An empty file is of any.
    pub fn of_kind(path: &Path, kind: &Kind) -> Result<Self, Failure> {
        let refusal = |cause: String| {
            Failure::about(path, cause).with_help("choose another name, or move that file away")
        };
        let target = Self::look(path)?;
        if !target.seen().is_empty() && !(kind.recognises)(target.seen()) {
            return Err(refusal(format!("this is not {}, so it is left as it is", kind.noun)));
        }
        let mut others = RESERVED.iter().filter(|(extension, _)| *extension != kind.extension);
        match others.find(|(extension, _)| has_extension(path, extension)) {
            Some((_, noun)) => Err(refusal(format!("this is the name of {noun}"))
                .with_help(format!("end the name in .{}", kind.extension))),
            None => Ok(target),
        }
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Empty if there was no file.
    pub fn seen(&self) -> &[u8] {
        self.seen.as_deref().unwrap_or_default()
    }

    /// Writes as [`write_file`](super::write_file) does, but fails if the file has changed.
    pub fn write(&mut self, contents: impl Into<Vec<u8>>) -> Result<(), Failure> {
        let contents = contents.into();
        if !self.write_unless_changed(&contents)? {
            return Err(changed(&self.path));
        }
        self.seen = Some(contents);
        Ok(())
    }

    pub fn has_changed(&self) -> bool {
        !Self::look(&self.path).is_ok_and(|now| now.seen == self.seen)
    }

    fn write_unless_changed(&self, contents: &[u8]) -> Result<bool, Failure> {
        write_file_if(&self.path, contents, || !self.has_changed())
    }
}

/// Replaces a file that [`read_text`](super::read_text) gave, unless it has changed since.
pub fn rewrite(file: &SourceFile, text: &str) -> Result<(), Failure> {
    let path = Path::new(&file.path);
    if replace_text(path, Some(&file.text), text)? { Ok(()) } else { Err(changed(path)) }
}

/// Writes text in the encoding that the file has, if it still holds `old`. Returns whether it did.
pub fn replace_text(path: &Path, old: Option<&str>, new: &str) -> Result<bool, Failure> {
    let target = Target::look(path)?;
    let now = target.seen.as_ref().map(|bytes| decode(path, bytes)).transpose()?;
    if now.as_ref().map(|file| file.text.as_str()) != old {
        return Ok(false);
    }
    let Some((encoding, _)) = Encoding::for_bom(target.seen()) else {
        return target.write_unless_changed(new.as_bytes());
    };
    let marked = format!("\u{feff}{}", new.strip_prefix('\u{feff}').unwrap_or(new));
    // The library writes no UTF-16.
    let bytes = match encoding {
        it if it == UTF_16LE => marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        it if it == UTF_16BE => marked.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        _ => marked.into_bytes(),
    };
    target.write_unless_changed(&bytes)
}

pub(super) fn changed(path: &Path) -> Failure {
    Failure::about(path, "this was changed while the command ran, so it is left as it is")
        .with_help("run the command again")
}
