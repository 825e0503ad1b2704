//! The parser, the formatter and the compiler. A NUL parts one module from the next.

#![no_main]

use chinwag_compiler::{Compiler, Input, Settings, Source};

libfuzzer_sys::fuzz_target!(|text: &str| {
    let modules = ["main", "topic", "other"].into_iter().zip(text.split('\0'));
    let mut compiler = Compiler::default();
    let input = |sources| Input::Sources(sources, Settings::default());
    let sources = modules.map(|(name, text)| Source::new(name, text)).collect();
    let build = compiler.build(input(sources), Vec::new());
    build.diagnostics.iter().for_each(|diagnostic| drop(diagnostic.to_string()));
    build.story.iter().for_each(chinwag_fuzz::play_anew);

    let formatted = |compiler: &Compiler| -> Option<Vec<(String, String)>> {
        let scripts = compiler.format(None).into_iter();
        scripts.map(|(source, text)| Some((source.module, text.ok()?))).collect()
    };
    let Some(once) = formatted(&compiler) else { return };
    let sources = once.iter().map(|(name, text)| Source::new(name, text.as_str())).collect();
    let again = compiler.build(input(sources), Vec::new());
    assert_eq!(again.story.is_some(), build.story.is_some(), "formatting changed the meaning");
    assert_eq!(formatted(&compiler), Some(once), "formatting twice changed the text");
});
