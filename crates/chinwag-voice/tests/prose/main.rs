//! Recordings of lines that vary, hold phrases or come in pieces.

mod booth;
mod lead_ins;
mod played;
mod rows;
mod varied;
