//! The spelling check. It works on a copy of the scripts, so that no edit waits for it.

use std::collections::HashMap;
use std::ops::Range;
use std::sync::MutexGuard;

use chinwag_ide::TextEdit;
use chinwag_ide::language::TextRange;
use chinwag_project::Failure;
use chinwag_spelling::{Correction, Misspelling, Speller};
use chinwag_syntax::{Source, Span};

use super::App;
use crate::api::{Misspelt, Refusal, RefusalKind, Respelling, SpellingState, UnknownWord};
use crate::threads::locked;

const MOST_WORDS: usize = 200;
const MOST_MARKED: usize = 5000;
const MOST_OF_A_ROW: usize = 500;

/// The speller, up to date with these scripts. There are none if the check is off.
struct Followed<'a> {
    speller: MutexGuard<'a, Speller>,
    sources: Vec<Source>,
    version: u32,
    dictionaries: Result<Vec<String>, Failure>,
}

fn row_at(text: &str, word: Span) -> String {
    let start = text[..word.range().start].rfind('\n').map_or(0, |at| at + 1);
    let row = text[start..].chars().take_while(|it| !matches!(it, '\r' | '\n'));
    row.filter(|&it| it != '\u{feff}').take(MOST_OF_A_ROW).collect()
}

fn misspelt(Source { file, .. }: &Source, found: &Misspelling) -> Misspelt {
    Misspelt {
        word: found.word.clone(),
        written: file.text[found.span.range()].to_owned(),
        file: file.path.clone(),
        range: TextRange::of(file, found.span),
        row: row_at(&file.text, found.span),
    }
}

impl App {
    fn followed(&self) -> Followed<'_> {
        let mut speller = locked(&self.speller);
        let (version, language, mut sources, game) = self.with(|it| {
            let workspace = &it.project.workspace;
            let sources = Vec::from_iter(workspace.scripts().map(|script| script.source.clone()));
            let language = workspace.settings().language.clone();
            (it.project.version, language, sources, workspace.game_modules())
        });
        let dictionaries = speller.load_if_wanted(&language);
        if !dictionaries.as_ref().is_ok_and(|names| !names.is_empty()) {
            sources.clear();
        }
        speller.follow(&sources, &game);
        Followed { speller, sources, version, dictionaries }
    }

    pub fn spelling(&self, files: &[String]) -> SpellingState {
        let Followed { mut speller, sources, version, dictionaries } = self.followed();
        let mut state = SpellingState { version, ..SpellingState::default() };
        match dictionaries {
            Ok(names) => state.dictionaries = names,
            Err(failure) => state.problems = self.with(|it| it.project.folder.problems(&failure)),
        }
        let all = Vec::from_iter(sources.iter().map(|it| (it, speller.misspellings(it))));
        let mut places = HashMap::new();
        for (source, found) in all.iter().flat_map(|(it, all)| all.iter().map(move |one| (it, one)))
        {
            let next = places.len();
            let place = *places.entry(&found.word).or_insert(next);
            if let Some(listed) = state.words.get_mut(place) {
                listed.count += 1;
            } else if place < MOST_WORDS {
                state.words.push(UnknownWord { first: misspelt(source, found), count: 1 });
            }
            if state.misspelt.len() < MOST_MARKED && files.contains(&source.file.path) {
                state.misspelt.push(misspelt(source, found));
            }
        }
        SpellingState { unknown: places.len() as u32, ..state }
    }

    /// `lines` count from 0.
    pub fn misspelt_in(&self, file: &str, lines: Range<u32>) -> Vec<Misspelt> {
        let Followed { mut speller, sources, .. } = self.followed();
        let Some(source) = sources.iter().find(|it| it.file.path == file) else {
            return Vec::new();
        };
        let all = speller.misspellings(source);
        let shown =
            all.iter().filter(|it| lines.contains(&(source.file.line_of(it.span.start) - 1)));
        shown.take(MOST_MARKED).map(|it| misspelt(source, it)).collect()
    }

    /// It is refused if the word is no longer at its place, or calls for a rename.
    fn corrections(&self, at: &Misspelt) -> Result<(Source, Vec<Correction>), Refusal> {
        let Followed { mut speller, sources, .. } = self.followed();
        let moved = || Refusal::new(RefusalKind::Stale, "That word has just changed or moved.");
        let source = sources.into_iter().find(|it| it.file.path == at.file).ok_or_else(moved)?;
        let [start, end] = [at.range.start, at.range.end].map(|it| it.offset(&source.file));
        let all = speller.misspellings(&source);
        let found = all.iter().find(|it| it.span == Span { start, end } && it.word == at.word);
        let is_in_row = |it: &&Misspelling| at.row.starts_with(&row_at(&source.file.text, it.span));
        let found = found.filter(is_in_row).ok_or_else(moved)?;
        if found.identifies_speaker {
            return Err(Refusal::because(
                "This is in a speaker's name. To correct it everywhere, rename the speaker: \
                 press F2 in its declaration, or use `chinwag rename`.",
            ));
        }
        let corrections = speller.corrections(&source, found);
        Ok((source, corrections))
    }

    pub fn respellings(&self, at: &Misspelt) -> Result<Vec<Respelling>, Refusal> {
        let (source, corrections) = self.corrections(at)?;
        let placed = |Correction { word, span, text }| Respelling {
            word,
            range: TextRange::of(&source.file, span),
            text,
        };
        Ok(corrections.into_iter().map(placed).collect())
    }

    /// `word` is one of the [respellings](Self::respellings).
    pub fn respell(&self, at: &Misspelt, word: &str) -> Result<(), Refusal> {
        let (source, corrections) = self.corrections(at)?;
        let Correction { span, text, .. } = (corrections.into_iter().find(|it| it.word == word))
            .ok_or_else(|| Refusal::because(format!("`{word}` is not among the suggestions.")))?;
        let edit = TextEdit { file: at.file.clone(), start: span.start, end: span.end, text };
        self.with(|it| it.project.correct(&source.file.text, edit))
    }

    pub fn add_word(&self, word: &str) -> Result<(), Refusal> {
        let speller = locked(&self.speller);
        self.with(|it| it.project.folder.check_encloses(&speller.word_list()))?;
        speller.add_word(word)?;
        self.with(|it| it.project.version += 1);
        Ok(())
    }
}
