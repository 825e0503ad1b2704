//! Strife's conversations: binary SCRIPTxy lumps, and the text formats USDF, ZSDF and GZSDF.
//!
//! All of them are read into one [`model`], which is translated to scripts or written back.

pub mod model;
