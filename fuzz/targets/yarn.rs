//! The Yarn reader.

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| chinwag_fuzz::import("main.yarn", bytes));
