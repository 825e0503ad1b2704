//! One project's spelling, which is checked again only where something has changed.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::SystemTime;

use chinwag::Module;
use chinwag::view::SymbolKind;
use chinwag_project::{Failure, gather};
use chinwag_syntax::{Diagnostic, Source, SourceFile, Span, Tree, parse};
use rustc_hash::{FxHashMap, FxHashSet};
use xxhash_rust::xxh3::xxh3_64;

use crate::lexicon::{Lexicon, proper_nouns};
use crate::passage::passages;
use crate::search::Shelf;
use crate::settings::Settings;
use crate::words::{Letter, plain, unknown_in, words_of};
use crate::{Correction, Misspelling, WORD_LIST, dictionary, reading, word_list};

const MOST_SUGGESTIONS: usize = 5;

/// A file, with its length and time.
type Stamp = (PathBuf, Option<(u64, SystemTime)>);

struct Script {
    file: Arc<SourceFile>,
    tree: Tree,
    names: Vec<String>,
    found: Option<Arc<[Misspelling]>>,
}

/// First [`load`](Self::load), then [`follow`](Self::follow) the scripts, and then ask. Do either
/// again when files or scripts change.
pub struct Speller {
    /// The project's, and then its game's.
    folders: Vec<PathBuf>,
    /// The language and the files that the lexicon was made from, and what was wrong with them.
    loaded: (String, Vec<Stamp>),
    damage: Vec<Diagnostic>,
    lexicon: Lexicon,
    listed: BTreeSet<String>,
    /// By module.
    scripts: FxHashMap<String, Script>,
    /// Fingerprints of the passages in which nothing was found.
    sound_rows: FxHashSet<u64>,
}

fn stamp(path: PathBuf) -> Stamp {
    let stamp = path.metadata().ok().and_then(|it| Some((it.len(), it.modified().ok()?)));
    (path, stamp)
}

impl Speller {
    /// Each path is a folder, or a file whose folder is meant. `game` is given for a mod.
    pub fn new(project: &Path, game: Option<&Path>) -> Self {
        let folder = |path: &Path| {
            let folder = path.parent().filter(|_| !path.is_dir()).unwrap_or(path);
            if folder.as_os_str().is_empty() { ".".into() } else { folder.to_owned() }
        };
        Self {
            folders: [project].into_iter().chain(game).map(folder).collect(),
            loaded: Default::default(),
            damage: Vec::new(),
            lexicon: Lexicon::default(),
            listed: BTreeSet::new(),
            scripts: FxHashMap::default(),
            sound_rows: FxHashSet::default(),
        }
    }

    /// Reads the settings, dictionaries and word lists, and returns the dictionaries' names.
    /// `language` is used if the settings name none.
    pub fn load(&mut self, language: &str) -> Result<Vec<String>, Failure> {
        self.load_from(&Settings::of(&self.folders)?, &Shelf::around(&self.folders), language)
    }

    /// As [`Self::load`], for an editor, where nobody has asked for the check. It gives no names if
    /// the check is turned off, or if the language is only a guess or has no dictionary.
    pub fn load_if_wanted(&mut self, language: &str) -> Result<Vec<String>, Failure> {
        let (settings, shelf) = (Settings::of(&self.folders)?, Shelf::around(&self.folders));
        let language = settings.language.as_deref().unwrap_or(language);
        let is_sure = || {
            settings.language.is_some()
                || shelf.own_for(language).is_some()
                || self.folders.iter().any(|it| it.join(WORD_LIST).exists())
        };
        let by_default = || settings.has_table || is_sure() && shelf.for_language(language).is_ok();
        match settings.as_you_type.unwrap_or_else(by_default) {
            true => self.load_from(&settings, &shelf, language),
            false => Ok(Vec::new()),
        }
    }

    fn load_from(
        &mut self,
        settings: &Settings,
        shelf: &Shelf,
        language: &str,
    ) -> Result<Vec<String>, Failure> {
        let language = settings.language.as_deref().unwrap_or(language);
        let paths = match &settings.dictionaries[..] {
            [] => vec![shelf.for_language(language)?],
            named => gather(named.iter().map(|it| shelf.named(it)))?,
        };
        let files = paths.iter().flat_map(|it| [it.clone(), dictionary::rules_of(it)]);
        let wanted = (language.to_owned(), files.map(stamp).collect());
        if self.loaded != wanted {
            let dictionaries;
            (dictionaries, self.damage) = match gather(paths.iter().map(|it| dictionary::read(it)))
            {
                Ok(dictionaries) => (dictionaries, Vec::new()),
                Err(Failure(errors)) => (Vec::new(), errors),
            };
            (self.lexicon, self.loaded) = (Lexicon::new(dictionaries, language), wanted);
            self.forget_verdicts();
        }
        if !self.damage.is_empty() {
            return Err(Failure(self.damage.clone()));
        }
        let lists = gather(self.folders.iter().map(|it| word_list::read(&it.join(WORD_LIST))))?;
        let rows = lists.iter().flatten().flat_map(|list| list.split(['\n', '\r']));
        self.listed = rows.map(word_list::entry).flat_map(words_of).map(plain).collect();
        let names = paths.iter().filter_map(|it| it.file_stem());
        Ok(names.map(|it| it.to_string_lossy().into_owned()).collect())
    }

    fn forget_verdicts(&mut self) {
        self.sound_rows.clear();
        self.scripts.values_mut().for_each(|script| script.found = None);
    }

    /// Takes in all of the project's scripts. For a mod, `game` gives the game's characters.
    pub fn follow<'a>(&mut self, sources: impl IntoIterator<Item = &'a Source>, game: &[Module]) {
        let mut earlier = std::mem::take(&mut self.scripts);
        for Source { module, file, .. } in sources {
            let kept = earlier.remove(module).filter(|it| Arc::ptr_eq(&it.file, file));
            self.scripts.insert(module.clone(), kept.unwrap_or_else(|| Script::of(file)));
        }
        let characters = game.iter().flat_map(Module::declarations);
        let characters = characters.filter(|it| it.kind() == SymbolKind::Character);
        let names = FxHashSet::from_iter(self.scripts.values().flat_map(|it| &it.names));
        let own = self.listed.iter().chain(names).cloned();
        let own = own.chain(characters.flat_map(|it| proper_nouns(it.definition())));
        if self.lexicon.set_own(own.collect()) {
            self.forget_verdicts();
        }
    }

    /// Those of a script that was followed, in order.
    pub fn misspellings(&mut self, source: &Source) -> Arc<[Misspelling]> {
        let Self { scripts, lexicon, sound_rows, .. } = self;
        let Some(Script { file, tree, found, .. }) = scripts.get_mut(&source.module) else {
            return Arc::default();
        };
        let check = || {
            let mut found = Vec::new();
            for rows in passages(tree) {
                let whole = tree.rows[rows.start].span.to(tree.rows[rows.end - 1].span);
                let (before, print) = (found.len(), xxh3_64(file.text[whole.range()].as_bytes()));
                if sound_rows.contains(&print) {
                    continue;
                }
                let name = reading::identifying_name(tree, rows.start);
                reading::runs(&file.text, tree, rows, &mut |run| {
                    unknown_in(run, &mut |it| lexicon.knows(it), |it| {
                        found.push(Misspelling::new(it, name, file))
                    });
                });
                sound_rows.extend((found.len() == before).then_some(print));
            }
            // A word next to a form is met once for each of its cases.
            found.sort_by(|a, b| (a.span, &a.word).cmp(&(b.span, &b.word)));
            found.dedup();
            found.into()
        };
        found.get_or_insert_with(check).clone()
    }

    /// The likeliest first. Finding them takes far longer than a check.
    pub fn suggestions(&mut self, word: &str) -> Vec<String> {
        self.lexicon.suggest(word).into_iter().take(MOST_SUGGESTIONS).collect()
    }

    /// The suggestions that can be written into a script.
    pub fn corrections(&mut self, source: &Source, misspelling: &Misspelling) -> Vec<Correction> {
        let script = self.scripts.get(&source.module).filter(|_| !misspelling.identifies_speaker);
        let Some(script) = script else { return Vec::new() };
        let sound = script.sound_letters(misspelling.span, &mut self.lexicon);
        let is_shared = |it: &Letter| sound.contains(&it.span.start);
        let correction = |it: &String| misspelling.correction(it, &source.file.text, is_shared);
        self.suggestions(&misspelling.word).iter().filter_map(correction).collect()
    }

    pub fn word_list(&self) -> PathBuf {
        self.folders[0].join(WORD_LIST)
    }

    /// Writes a word into the project's list. It is known from the next load on.
    pub fn add_word(&self, word: &str) -> Result<(), Failure> {
        word_list::add(&self.word_list(), word)
    }
}

impl Script {
    fn of(file: &Arc<SourceFile>) -> Self {
        let tree = parse(&file.text);
        let speakers =
            FxHashSet::from_iter(reading::speakers(&tree).map(|it| it.value(&file.text)));
        let names = speakers.iter().flat_map(|it| proper_nouns(it)).collect();
        Self { file: file.clone(), tree, names, found: None }
    }

    /// Where those letters of a word's passage start that some reading finds no fault with.
    fn sound_letters(&self, word: Span, lexicon: &mut Lexicon) -> FxHashSet<u32> {
        let row = self.tree.rows.partition_point(|it| it.span.start <= word.start).checked_sub(1);
        let mut sound = FxHashSet::default();
        let rows =
            row.and_then(|row| passages(&self.tree).into_iter().find(|it| it.contains(&row)));
        let Some(rows) = rows else { return sound };
        reading::runs(&self.file.text, &self.tree, rows, &mut |run| {
            let mut starts = FxHashSet::from_iter(run.iter().map(|it| it.span.start));
            unknown_in(run, &mut |it| lexicon.knows(it), |unknown| {
                unknown.iter().for_each(|it| _ = starts.remove(&it.span.start));
            });
            sound.extend(starts);
        });
        sound
    }
}
