//! Reading a recording for the page.

use chinwag_project::Failure;
use chinwag_project::files::{audio_type, read_file};

use super::Folder;

const LARGEST_RECORDING: usize = 64 << 20;

impl Folder {
    /// A recording's media type and bytes.
    pub fn recording(&self, file: &str) -> Result<(&'static str, Vec<u8>), Failure> {
        let path = self.path(file)?;
        let media_type =
            audio_type(file).ok_or_else(|| Failure::new(format!("`{file}` is not a recording")))?;
        Ok((media_type, read_file(&path, LARGEST_RECORDING)?))
    }
}
