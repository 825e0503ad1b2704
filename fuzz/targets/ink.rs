//! The ink importer.

#![no_main]

use chinwag_formats::{Input, Options, import_from};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let files = ["main.ink", "part.ink"].into_iter().zip(bytes.splitn(2, |&byte| byte == 0));
    let files = files.map(|(path, bytes)| Input { path: path.into(), bytes: bytes.into() });
    let files = Vec::from_iter(files);
    let imported = import_from(&files[..1], &Options::default(), &&files[..]);
    if !imported.has_errors() {
        let build = chinwag_compiler::compile(imported.sources);
        let told = Vec::from_iter(build.diagnostics.iter().map(ToString::to_string));
        chinwag_fuzz::play_anew(&build.story.unwrap_or_else(|| panic!("{told:#?}")));
    }
});
