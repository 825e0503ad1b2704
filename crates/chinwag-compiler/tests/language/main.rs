//! The language as a writer meets it: scripts, and what playing or checking them gives.

mod harness;

mod corners;
mod errors;
mod flow;
mod former;
mod forms;
mod host;
mod limits;
mod locales;
mod menus;
mod modules;
mod namesakes;
mod pasted;
mod picks;
mod random;
mod reorganised;
mod saved_state;
mod saves;
mod section_values;
mod state;
mod tags;
mod text;
