//! The loader of saves, in both forms.

#![no_main]

use std::sync::LazyLock;

use chinwag::{Save, Story};
use chinwag_fuzz::{play_saved, prose, released, resealed};

static STORY: LazyLock<Story> =
    LazyLock::new(|| Story::from_bytes(released("game.wagc")).expect("it is whole"));
static PROSE: LazyLock<Story> = LazyLock::new(prose);

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let sealed = resealed(bytes);
    let save = match str::from_utf8(bytes) {
        Ok(json) if json.starts_with('{') => Save::from_json(json),
        _ => Save::from_bytes(&sealed),
    };
    if let Ok(save) = save {
        play_saved(&save, &STORY);
        play_saved(&save, &PROSE);
    }
});
