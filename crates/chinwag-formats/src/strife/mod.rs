//! Strife's conversations: binary SCRIPTxy lumps, and the text formats USDF, ZSDF and GZSDF.
//!
//! All of them are read into one [`model`], which is translated to scripts or written back.

use chinwag_syntax::Diagnostic;

use crate::{Disk, Imported, Input, Options};

mod archive;
mod detect;
mod language;
mod layout;
mod limits;
pub mod model;
mod read;
mod report;
mod translate;
mod write;

pub use chinwag_stand_in::strife as host;
pub(crate) use detect::is_meant;
pub use detect::{is_archive, is_found};
pub(crate) use limits::MAX_ARCHIVE_BYTES;
pub use read::read;
pub use write::{Slot, Written, compile, decompile, pack, unpack};

pub(crate) fn import(inputs: &[&Input], options: &Options, disk: &dyn Disk, out: &mut Imported) {
    let (scripts, diagnostics) = read(inputs, options, disk);
    let is_whole = !diagnostics.iter().any(Diagnostic::is_error);
    out.diagnostics.extend(diagnostics);
    if is_whole {
        translate::translate(&scripts, out);
    }
}
