//! Lays out and stamps the scripts of the last build.

use chinwag_syntax::{Diagnostic, Source, StoredIds, Tree, parse, stamp};
use rustc_hash::FxHashSet;

use crate::Compiler;
use crate::script::Script;

/// What `chinwag fmt` makes of a project.
pub struct Formatted {
    /// Each script that was asked for, with its new text or else its syntax errors.
    pub scripts: Vec<(Source, Result<String, Vec<Diagnostic>>)>,
    /// Warnings of stamps that they share with other scripts.
    pub doubts: Vec<Diagnostic>,
}

impl Compiler {
    /// The files of the game or of a mod, or only one module of it, laid out and given stamps that
    /// are unique in it. `stored` reads what the project's other files know of its rows.
    pub fn format_project(
        &self,
        mod_name: Option<&str>,
        only: Option<&str>,
        stored: &dyn Fn() -> StoredIds,
    ) -> Formatted {
        let all = Vec::from_iter(self.scripts(mod_name).map(|it| (&it.source, &*it.tree)));
        let stamped = stamp(&all, stored);
        let asked = all.iter().zip(stamped.texts);
        let asked = asked.filter(|((source, _), _)| only.is_none_or(|it| it == source.module));
        let scripts = Vec::from_iter(asked.map(|(&(source, tree), text)| {
            let laid_out = match text {
                None => self.format_script(mod_name, source, tree),
                Some(text) => self.format_stamped(mod_name, source, tree, text),
            };
            (source.clone(), laid_out)
        }));
        let paths = FxHashSet::from_iter(scripts.iter().map(|(source, _)| &source.file.path));
        let mut doubts = stamped.doubts;
        doubts.retain(|doubt| {
            let mut places = doubt.place.iter().chain(doubt.related.iter().map(|it| &it.0));
            places.any(|place| paths.contains(&place.file.path))
        });
        Formatted { scripts, doubts }
    }

    /// Each file of the game, or of a mod, laid out and with its derived ids written down; or else
    /// its syntax errors. No id changes, which suits scripts that a program has written.
    pub fn format(&self, mod_name: Option<&str>) -> Vec<(Source, Result<String, Vec<Diagnostic>>)> {
        let format = |Script { source, tree, .. }: &Script| {
            (source.clone(), self.format_script(mod_name, source, tree))
        };
        self.scripts(mod_name).map(format).collect()
    }

    /// As [`Self::format`], for one script of the last build.
    pub fn format_script(
        &self,
        mod_name: Option<&str>,
        source: &Source,
        tree: &Tree,
    ) -> Result<String, Vec<Diagnostic>> {
        let module =
            mod_name.map_or(source.module.clone(), |name| format!("{name}:{}", source.module));
        let over = |row: usize| self.missing_over(&module, source.shown_line(tree.rows[row].line));
        chinwag_syntax::format(&source.file.text, tree, over)
            .map_err(|errors| errors.iter().map(|error| error.diagnostic(source)).collect())
    }

    /// Errors are shown in the script as it is on disk, without those that the stamps would mend.
    fn format_stamped(
        &self,
        mod_name: Option<&str>,
        source: &Source,
        tree: &Tree,
        text: String,
    ) -> Result<String, Vec<Diagnostic>> {
        let stamped = Source::new(&source.module, text);
        self.format_script(mod_name, &stamped, &parse(&stamped.file.text)).map_err(|left| {
            let line = |it: &Diagnostic| it.place.as_ref().map(|place| place.line());
            let lines = FxHashSet::from_iter(left.iter().map(line));
            let errors = tree.errors.iter().map(|error| error.diagnostic(source));
            let errors = Vec::from_iter(errors.filter(|error| lines.contains(&line(error))));
            if errors.is_empty() { left } else { errors }
        })
    }
}
