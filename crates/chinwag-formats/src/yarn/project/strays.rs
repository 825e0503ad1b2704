//! Translations that no project file names.

use chinwag_syntax::{Diagnostic, Place};

use super::files::Files;
use super::{Game, Strings, Surroundings, is_language};
use crate::yarn::{Outcome, warning};

/// Yarn Spinner for Bevy has no project file, and finds its translations by this ending.
const BEVY: &str = ".strings.csv";

impl Game {
    /// Reads Bevy's, and warns of any other language that would be left behind.
    pub fn add_stray_translations(
        &mut self,
        around: &Surroundings,
        log: &mut Vec<Diagnostic>,
    ) -> Outcome<()> {
        let Some(beside) = self.beside.clone() else { return Ok(()) };
        let base = self.language.clone().unwrap_or("en".into());
        let taken = Vec::from_iter(self.strings.iter().map(|it| it.language.clone()));
        let without_region = |tag: &str| tag.split(['-', '_']).next().map(str::to_lowercase);
        for file in Files::around(&beside, around).sheets() {
            let glance = Strings::read("", &file, &mut Vec::new()).ok();
            let stated = glance.and_then(|it| it.stated_language).filter(|it| is_language(it));
            let Some(language) = stated else { continue };
            if taken.iter().any(|it| it.eq_ignore_ascii_case(&language)) {
                continue;
            } else if self.language.is_none() && file.path.to_lowercase().ends_with(BEVY) {
                self.add_strings(Strings::read(&language, &file, log)?, log);
            } else if without_region(&language) != without_region(&base) {
                let cause = format!("`{language}` is left out, since no project names this file");
                let help = "list it under `localisation` in a `.yarnproject`";
                log.push(warning(&Place::at_line(&file, 1), cause).with_help(help));
            }
        }
        Ok(())
    }
}
