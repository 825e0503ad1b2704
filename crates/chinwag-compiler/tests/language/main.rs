//! The language as a writer meets it: scripts, and what playing or checking them gives.

mod harness;

mod flow;
