//! Runs npm from a build script, inside `OUT_DIR`, so that the source folder is never written to.
//!
//! A machine with only Rust must still build the crate. So nothing here fails the build: an error
//! is advice, for the crate to embed and show to whoever asks for the missing part.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::{env, fs, io};

/// Copies `sources` into `OUT_DIR`, and there runs the `build` script of the npm project in the
/// folder `project`. Returns the copy of that folder. Paths are relative to the crate, and
/// `sources` must cover the project's `package.json` and `package-lock.json`.
pub fn npm_build(project: &str, sources: &[&str]) -> Result<PathBuf, String> {
    sources.iter().for_each(|source| println!("cargo::rerun-if-changed={source}"));
    let npm = || Command::new(if cfg!(windows) { "npm.cmd" } else { "npm" });
    run(npm().arg("--version")).map_err(|_| "install Node.js 20.19 or later, with npm")?;

    let stage = out_dir().join("npm");
    let on_disk = |error: io::Error| format!("make {} writable ({error})", stage.display());
    for source in sources {
        // A file that was deleted from the source must not live on in the copy.
        fs::remove_dir_all(stage.join(source)).ok();
        copy(Path::new(source), &stage.join(source)).map_err(on_disk)?;
    }

    let folder = stage.join(project);
    let lock = fs::read(folder.join("package-lock.json")).map_err(on_disk)?;
    let installed = folder.join("node_modules/.installed-lock");
    if !fs::read(&installed).is_ok_and(|old| old == lock) {
        let quickly = ["--prefer-offline", "--fetch-retries=0", "--fetch-timeout=30000"];
        let quietly = ["--ignore-scripts", "--no-audit", "--no-fund", "--include=dev"];
        run(npm().arg("ci").args(quickly).args(quietly).current_dir(&folder))
            .map_err(|said| format!("let npm reach its registry (`npm ci` said: {said})"))?;
        fs::write(installed, lock).map_err(on_disk)?;
    }
    run(npm().args(["run", "--silent", "build"]).current_dir(&folder)).map_err(broken)?;
    Ok(folder)
}

/// The build script's own folder.
pub fn out_dir() -> PathBuf {
    env::var_os("OUT_DIR").expect("only a build script has an OUT_DIR").into()
}

/// Runs a program. Returns what it printed, or else the start of its complaint.
pub fn run(command: &mut Command) -> Result<String, String> {
    let output = command.stdin(Stdio::null()).output().map_err(|error| error.to_string())?;
    if output.status.success() {
        return Ok(String::from_utf8_lossy(&output.stdout).trim().to_owned());
    }
    Err(Vec::from_iter(String::from_utf8_lossy(&output.stderr).lines().take(12)).join("\n"))
}

/// Advice for a step that failed although its tools are there. Unlike a missing tool, that warns.
pub fn broken(said: String) -> String {
    said.lines().for_each(|row| println!("cargo::warning={row}"));
    format!("mend this error: {said}")
}

/// How to make Cargo run the build script again, once the advice has been followed.
pub fn how_to_rebuild() -> String {
    let name = env::var("CARGO_PKG_NAME").unwrap_or_default();
    let flag = if env::var("PROFILE").is_ok_and(|it| it == "release") { " --release" } else { "" };
    let clean = format!("cargo clean{flag} -p {name}");
    format!("install chinwag again with `--force` (in a checkout, run `{clean}` first)")
}

fn copy(from: &Path, to: &Path) -> io::Result<()> {
    if !from.is_dir() {
        to.parent().map_or(Ok(()), fs::create_dir_all)?;
        return fs::write(to, fs::read(from)?);
    }
    fs::read_dir(from)?.try_for_each(|entry| {
        let name = entry?.file_name();
        copy(&from.join(&name), &to.join(&name))
    })
}
