//! Prints the WebAssembly module, for the script that builds the npm package.

use std::io::{Write, stdout};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    Ok(stdout().write_all(chinwag_web::Parts::built()?.wasm)?)
}
