//! Builds this crate a second time, as WebAssembly, and bundles the page, for `page.rs` to embed.

use std::path::PathBuf;
use std::process::Command;
use std::{env, fs};

use chinwag_bundle::{broken, how_to_rebuild, npm_build, out_dir, run};

const TARGET: &str = "wasm32-unknown-unknown";
/// The `bin` folder of a Rust that has the target, for when the usual one cannot be given it.
const TOOLCHAIN: &str = "CHINWAG_WASM_TOOLCHAIN";
const PAGE_SOURCES: &[&str] = &["src", "page/src", "page/package.json", "page/package-lock.json"];
/// Given as settings, since a packaged crate has no workspace to hold a profile.
const PROFILE: &[&str] = &[
    "opt-level='z'",
    "lto=true",
    "codegen-units=1",
    "panic='abort'",
    "strip=true",
    "debug=false",
    // Its few functions run for every event.
    "package.chinwag-web.opt-level='s'",
];
const FLAGS: &[&str] = &[
    "-Cstrip=symbols",
    // Level `z` leaves even the smallest accessors as calls. Inlining them costs 4 kB.
    "-Cllvm-args=-inline-threshold=40",
    "-Clink-arg=--compress-relocations",
    // A page under 2 GiB, so that JavaScript never sees an address as negative.
    "-Clink-arg=--max-memory=2147418112",
];

fn main() {
    println!("cargo::rerun-if-changed=rust/build.rs");
    if env::var("CARGO_CFG_TARGET_ARCH").is_ok_and(|arch| arch == "wasm32") {
        return;
    }
    // Clippy has an OUT_DIR of its own, and nothing that it builds is run.
    let parts = if cfg!(clippy) { Err("build without Clippy".into()) } else { build() };
    let source = match parts {
        Ok((wasm, bundled)) => {
            let [page, words] = ["page.html", "words.json"].map(|name| bundled.join(name));
            format!(
                "Ok(Parts {{ wasm: include_bytes!({wasm:?}), page: include_str!({page:?}), \
                 words: include_str!({words:?}) }})"
            )
        }
        Err(advice) => {
            // Once the parts are built, it does not matter which Rust built them.
            println!("cargo::rerun-if-env-changed={TOOLCHAIN}");
            format!("Err({:?})", format!("{advice}, then {}", how_to_rebuild()))
        }
    };
    fs::write(out_dir().join("parts.rs"), source).expect("OUT_DIR is writable");
}

fn build() -> Result<(PathBuf, PathBuf), String> {
    let libraries = run(tool("RUSTC").args(["--print", "target-libdir", "--target", TARGET]));
    if !libraries.is_ok_and(|folder| PathBuf::from(folder).is_dir()) {
        return Err(format!(
            "install Node.js 20.19 or later if you have none, and run `rustup target add {TARGET}` \
             (or set {TOOLCHAIN} to the bin folder of a Rust that has that target)"
        ));
    }
    let bundled = npm_build("page", PAGE_SOURCES)?;
    Ok((build_wasm()?, bundled))
}

fn build_wasm() -> Result<PathBuf, String> {
    let target_dir = out_dir().join("wasm");
    let mut cargo = tool("CARGO");
    cargo.args(["rustc", "--quiet", "--lib", "--crate-type=cdylib", "--release"]);
    cargo.args(["--target", TARGET, "--target-dir"]).arg(&target_dir);
    cargo.args(PROFILE.iter().map(|setting| format!("--config=profile.release.{setting}")));
    cargo.env("CARGO_BUILD_BUILD_DIR", &target_dir).env("RUSTC", tool("RUSTC").get_program());
    // The outer build's flags are for another target.
    cargo.env("CARGO_ENCODED_RUSTFLAGS", anonymous_paths()).env_remove("RUSTC_WORKSPACE_WRAPPER");
    let built = run(cargo.arg("--").args(FLAGS));

    let wasm = target_dir.join(TARGET).join("release/chinwag_web.wasm");
    println!("cargo::rerun-if-changed=rust");
    // Cargo lists the sources that it read, in the syntax of Make.
    let rule = fs::read_to_string(wasm.with_extension("d")).unwrap_or_default();
    for source in rule.replace("\\ ", "\0").split_whitespace().skip(1) {
        println!("cargo::rerun-if-changed={}", source.replace('\0', " "));
    }
    built.map(|_| wasm).map_err(broken)
}

/// Flags that keep the builder's folders out of panic locations, which every page would publish.
fn anonymous_paths() -> String {
    let named = ["CARGO_HOME", "RUSTUP_HOME"].map(|name| env::var_os(name).map(PathBuf::from));
    let folders = [env::home_dir()].into_iter().chain(named).flatten();
    let flags = folders.map(|folder| format!("--remap-path-prefix={}=~", folder.display()));
    flags.collect::<Vec<_>>().join("\x1f")
}

/// `CARGO` or `RUSTC`, from the chosen toolchain.
fn tool(variable: &str) -> Command {
    let Some(bin) = env::var_os(TOOLCHAIN).filter(|it| !it.is_empty()).map(PathBuf::from) else {
        return Command::new(env::var_os(variable).expect("Cargo sets it"));
    };
    let mut command = Command::new(bin.join(variable.to_lowercase()));
    // Its linker may be beside it, and the outer Rust's libraries must not shadow its own.
    let path = env::var_os("PATH").unwrap_or_default();
    let path = env::join_paths([bin].into_iter().chain(env::split_paths(&path))).unwrap_or(path);
    command.env("PATH", path).env_remove("LD_LIBRARY_PATH");
    command
}
