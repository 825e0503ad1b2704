//! The graph, and what gestures on it do to the scripts.

mod adding;
mod deleting;
mod drawing;
mod fields;
mod finding;
mod layout;
mod linking;
mod logic;
mod moving;
mod overriding;
mod pieces;
mod pools;
mod random;
mod reorganising;
mod reverting;
mod support;
