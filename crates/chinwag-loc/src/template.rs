//! What there is to translate.

use chinwag::Package;
use chinwag_compiler::{Text, TextKind};
use rustc_hash::FxHashMap;

use crate::Entry;

/// The texts of the scripts as they are now.
#[derive(Clone, Debug, Default)]
pub struct Template {
    /// Untranslated, in the order of the scripts. Each place is in a script.
    pub entries: Vec<Entry>,
    /// The module that each former name now means.
    pub(crate) renames: FxHashMap<String, String>,
}

impl Template {
    /// `package` holds the modules that the texts are in.
    pub fn new(texts: Vec<Text>, package: &Package) -> Self {
        let mut renames = FxHashMap::default();
        for module in &package.modules {
            renames.extend(module.former_names().map(|old| (old.into(), module.name().into())));
        }
        // A former name that is in use again means the module that has it now.
        package.modules.iter().for_each(|module| _ = renames.remove(module.name()));
        let mut entries: Vec<_> = texts.into_iter().map(entry).collect();
        for at in 1..entries.len() {
            let (text, next) = (&entries[at - 1], &entries[at]);
            if text.neighbour.is_empty() && next.neighbour.ends_with(&text.source) {
                entries[at - 1].neighbour = format!("(next) {}: {}", next.speaker, next.source);
            }
        }
        Self { entries, renames }
    }
}

fn entry(text: Text) -> Entry {
    let role = match text.kind {
        TextKind::Line => "(narration)",
        TextKind::Choice => "(choice)",
        TextKind::Reword => "(reword)",
        TextKind::Phrase => "(phrase)",
        TextKind::Character => "(name)",
    };
    Entry {
        script: text.key.rsplit_once('@').map_or_else(String::new, |key| key.0.to_owned() + ".wag"),
        key: text.key,
        source: text.source,
        speaker: text.speaker.unwrap_or_else(|| role.into()),
        notes: text.notes.join("\n"),
        neighbour: text.before.unwrap_or_default(),
        place: Some(text.place),
        ..Entry::default()
    }
}
