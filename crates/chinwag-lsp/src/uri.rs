//! `file:` addresses.

use std::path::{MAIN_SEPARATOR, Path, PathBuf};

use lsp_types::Uri;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};

const ESCAPED: &AsciiSet =
    &NON_ALPHANUMERIC.remove(b'/').remove(b'-').remove(b'.').remove(b'_').remove(b'~').remove(b':');

pub fn path_of(uri: &str) -> Option<PathBuf> {
    let path = percent_decode_str(uri.strip_prefix("file://")?).decode_utf8().ok()?;
    let path = match path.strip_prefix('/') {
        Some(with_drive) if cfg!(windows) => with_drive.into(),
        None if cfg!(windows) => PathBuf::from(format!("//{path}")),
        _ => PathBuf::from(&*path),
    };
    path.is_absolute().then_some(path)
}

pub fn uri_of(path: &Path) -> Uri {
    let path = path.to_string_lossy().replace(MAIN_SEPARATOR, "/");
    let lead = match path.as_bytes() {
        [b'/', b'/', ..] if cfg!(windows) => "",
        [b'/', ..] => "//",
        _ => "///",
    };
    let uri = format!("file:{lead}{}", utf8_percent_encode(&path, ESCAPED));
    uri.parse().expect("all that an address cannot hold is escaped")
}
