//! The loaders of compiled files, as a game, a mod or a language, and then some play.

#![no_main]

use std::sync::LazyLock;

use chinwag::{Language, Mod, Package, Save, Story};
use chinwag_fuzz::{play_anew, play_saved, released, resealed};

static GAME: LazyLock<Story> =
    LazyLock::new(|| Story::from_bytes(released("game.wagc")).expect("it is whole"));
static SAVE: LazyLock<Vec<u8>> = LazyLock::new(|| released("saves/menu.wags"));

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let file = resealed(bytes);
    let as_game = Story::from_bytes(file.clone());
    let as_mod = Package::from_bytes(file.clone())
        .and_then(|package| Story::link(&GAME.game(), &[Mod { name: "lamps".into(), package }]));
    let as_language =
        Language::from_bytes(file).map(|language| GAME.in_language("de", &[language]));
    for story in [as_game, as_mod, as_language].iter().flatten() {
        play_anew(story);
        play_saved(&Save::from_bytes(&SAVE).expect("it is whole"), story);
    }
});
