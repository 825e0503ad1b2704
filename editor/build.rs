//! Bundles the page, for `page.rs` to embed.

use std::fs;

use chinwag_bundle::{how_to_rebuild, npm_build, out_dir};

const SOURCES: &[&str] = &[
    "web/src",
    "web/index.html",
    "web/package.json",
    "web/package-lock.json",
    "web/tsconfig.json",
    "web/vite.config.mjs",
];

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    // Clippy has an OUT_DIR of its own, and nothing that it builds is run.
    let built =
        if cfg!(clippy) { Err("build without Clippy".into()) } else { npm_build("web", SOURCES) };
    let source = match built {
        Ok(folder) => {
            let files = ["index.html", "editor.js", "editor.css"]
                .map(|name| format!("include_bytes!({:?})", folder.join("dist").join(name)));
            format!("Ok([{}])", files.join(", "))
        }
        Err(advice) => format!("Err({:?})", format!("{advice}, then {}", how_to_rebuild())),
    };
    fs::write(out_dir().join("page.rs"), source).expect("OUT_DIR is writable");
}
