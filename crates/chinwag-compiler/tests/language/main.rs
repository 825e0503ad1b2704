//! The language as a writer meets it: scripts, and what playing or checking them gives.

mod harness;

mod changes;
mod collections;
mod corners;
mod each;
mod errors;
mod flow;
mod former;
mod forms;
mod functions;
mod host;
mod limits;
mod live_data;
mod locales;
mod menus;
mod modules;
mod namesakes;
mod pasted;
mod picks;
mod pieces;
mod pools;
mod random;
mod reorganised;
mod saved_items;
mod saved_locals;
mod saved_state;
mod saved_turns;
mod saves;
mod section_values;
mod state;
mod tags;
mod temps;
mod text;
mod untranslatable;
mod variety;
