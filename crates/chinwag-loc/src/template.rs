//! What there is to translate.

use chinwag::Package;
use chinwag::view::forms::composed;
use chinwag_compiler::{Compiler, Text, TextKind};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::Entry;

/// The texts of the scripts as they are now.
#[derive(Clone, Debug, Default)]
pub struct Template {
    /// Untranslated, in the order of the scripts. Each place is in a script.
    pub entries: Vec<Entry>,
    /// The module that each former name now means.
    pub(crate) renames: FxHashMap<String, String>,
    /// The key that each former one now means, by a statement's `[was]`.
    pub(crate) former_keys: FxHashMap<String, String>,
    /// The key of each shown name, by its id and its former ones. An enum may be in any module.
    pub(crate) shown_names: FxHashMap<String, String>,
    /// For a mod, the ids of its game's texts. An entry with one is not taken for a text of the mod.
    pub(crate) foreign_ids: FxHashSet<String>,
}

impl Template {
    /// Of the game or a mod, as `compiler` last built it into `package`.
    pub fn new(compiler: &Compiler, mod_name: Option<&str>, package: &Package) -> Self {
        let texts = compiler.texts(mod_name);
        let foreign_ids = compiler.foreign_ids(mod_name).into_iter().map(|id| composed(id).into());
        let mut renames = FxHashMap::default();
        for module in &package.modules {
            renames.extend(module.former_names().map(|old| (old.into(), module.name().into())));
        }
        // A former name that is in use again means the module that has it now.
        package.modules.iter().for_each(|module| _ = renames.remove(module.name()));
        let mut former_keys = FxHashMap::<String, String>::default();
        for module in &package.modules {
            for ((from, old), new) in module.former_keys() {
                let from = renames.get(from).map_or(from, String::as_str);
                let (old, new) = (format!("{from}@{old}"), format!("{}@{new}", module.name()));
                former_keys.insert(composed(&old).into(), composed(&new).into());
            }
        }
        let variants = texts.iter().filter(|it| it.kind == TextKind::Variant);
        let ids = variants.filter_map(|it| Some((it.key.rsplit_once('@')?.1, &it.key)));
        let mut shown_names = FxHashMap::from_iter(
            ids.map(|(id, key)| (composed(id).into_owned(), composed(key).into_owned())),
        );
        for ((_, old), new) in package.modules.iter().flat_map(|it| it.former_keys()) {
            if let Some(key) = shown_names.get(&*composed(new)).cloned() {
                shown_names.entry(composed(old).into()).or_insert(key);
            }
        }
        let guidance = compiler.guidance(mod_name, &texts);
        let mut entries = Vec::from_iter(texts.into_iter().zip(guidance).map(entry));
        for at in 1..entries.len() {
            let (text, next) = (&entries[at - 1], &entries[at]);
            if text.neighbour.is_empty() && next.neighbour.ends_with(&text.source) {
                entries[at - 1].neighbour = format!("(next) {}: {}", next.speaker, next.source);
            }
        }
        Self { entries, renames, former_keys, shown_names, foreign_ids: foreign_ids.collect() }
    }
}

fn entry((text, guidance): (Text, Vec<String>)) -> Entry {
    let role = match text.kind {
        TextKind::Line if text.continues => "(continued)",
        TextKind::Line => "(narration)",
        TextKind::Choice => "(choice)",
        TextKind::Reword => "(reword)",
        TextKind::Phrase => "(phrase)",
        TextKind::Variant => "(variant)",
        TextKind::Character => "(name)",
    };
    Entry {
        script: text.key.rsplit_once('@').map_or_else(String::new, |key| key.0.to_owned() + ".wag"),
        key: text.key,
        source: text.source,
        speaker: text.speaker.unwrap_or_else(|| role.into()),
        notes: [text.notes, guidance].concat().join("\n"),
        neighbour: text.before.unwrap_or_default(),
        place: Some(text.place),
        ..Entry::default()
    }
}
