//! `check --spelling`.

use std::collections::BTreeMap;
use std::path::Path;

use chinwag::Module;
use chinwag_compiler::Compiler;
use chinwag_project::mod_name;
use chinwag_spelling::{Speller, WORD_LIST};
use chinwag_syntax::Diagnostic;
use serde_json::json;

use crate::report::{Failure, Report, counted};

/// Suggestions are slow to find, so only the first words get them.
const MOST_ADVISED: usize = 20;
/// With more unknown words than this, they are listed together too.
const FEW: usize = 10;

/// What has been found in a game and its mods.
#[derive(Default)]
pub struct Proofreader {
    dictionaries: Vec<String>,
    /// For each word: how often it stands, and the advice on it.
    unknown: BTreeMap<String, (usize, String)>,
}

impl Proofreader {
    /// `game` is the path and modules of the game, if `project` is a mod.
    pub fn check(
        &mut self,
        compiler: &Compiler,
        project: &Path,
        game: Option<(&Path, &[Module])>,
        report: &mut Report,
    ) -> Result<(), Failure> {
        let name = game.map(|_| mod_name(project)).transpose()?;
        let Some((language, sources)) = compiler.sources(name.as_deref()) else {
            return Err(Failure::about(
                project,
                "this is compiled, so its spelling cannot be checked",
            )
            .with_help("check the project that it was built from"));
        };
        let (game_path, game_modules) = game.unzip();
        let mut speller = Speller::new(project, game_path);
        let mut dictionaries = speller.load(language)?;
        dictionaries.retain(|it| !self.dictionaries.contains(it));
        self.dictionaries.append(&mut dictionaries);
        speller.follow(sources.iter().copied(), game_modules.unwrap_or_default());
        for source in sources {
            for found in speller.misspellings(source).iter() {
                let is_advised = self.unknown.len() < MOST_ADVISED;
                let (count, help) = self.unknown.entry(found.word.clone()).or_insert_with(|| {
                    let meant =
                        if is_advised { speller.suggestions(&found.word) } else { Vec::new() };
                    (0, advice(&meant))
                });
                *count += 1;
                let error = Diagnostic::error(source.place(found.span), found.message());
                report.diagnostics.push(error.with_help(&*help));
            }
        }
        Ok(())
    }

    /// Returns the closing words for when all is well.
    pub fn conclude(self, report: &mut Report) -> String {
        let dictionaries = self.dictionaries.join(" and ");
        if self.unknown.len() > FEW {
            let words = counted(self.unknown.len(), "word");
            report.afterword += &format!(
                "{words} are not in {dictionaries}. Copy those that are right into {WORD_LIST}:\n"
            );
            report.afterword.extend(self.unknown.keys().flat_map(|word| [word, "\n"]));
        }
        let counts = BTreeMap::from_iter(self.unknown.iter().map(|(word, it)| (word, it.0)));
        let fields = json!({"dictionaries": self.dictionaries, "unknown": counts});
        report.fields.insert("spelling".into(), fields);
        format!("Spelling was checked with {dictionaries}.")
    }
}

fn advice(meant: &[String]) -> String {
    match &meant[..meant.len().min(3)] {
        [] => format!("if it is right, add it to {WORD_LIST}"),
        meant => format!(
            "did you mean `{}`? If it is right, add it to {WORD_LIST}",
            meant.join("` or `")
        ),
    }
}
