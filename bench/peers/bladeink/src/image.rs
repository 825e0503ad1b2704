//! From JSON to a binary image, which playthroughs share.

use std::path::Path;

use bladeink::story::Story;
use driver::Result;

pub type Content = &'static [u8];

pub fn compile(json: &str) -> Result<Vec<u8>> {
    Ok(bladeink::image::compile_json_to_image(json.as_bytes())?)
}

pub fn load(built: &Path, mapped: bool) -> Result<Content> {
    if !mapped {
        return Ok(std::fs::read(built)?.leak());
    }
    // SAFETY: nothing writes to the file while it is measured.
    Ok(Box::leak(Box::new(unsafe { memmap2::Mmap::map(&std::fs::File::open(built)?) }?)))
}

/// The faster of its two ways, which trusts the image.
pub fn start(image: &Content) -> Result<Story> {
    Ok(Story::new_from_image_with_seed(image, 1)?)
}
