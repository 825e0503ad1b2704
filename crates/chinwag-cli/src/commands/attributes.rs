//! The rows of `.gitattributes` by which git keeps what two branches add at one place in a file.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use chinwag_ide::layout;
use chinwag_project::files::{has_extension, identity, read_text, replace_text};
use chinwag_project::{LOCALES, ManifestName, files_under, manifests_of, named_files};
use chinwag_spelling::WORD_LIST;
use chinwag_syntax::Diagnostic;
use glob::{MatchOptions, Pattern};

use crate::report::{Failure, Report};

pub const FILE: &str = ".gitattributes";
/// A comment, and then a row for each kind of file.
pub const ROWS: &str = include_str!("../../starter/gitattributes");
/// Names that a project may yet have, to try rules on.
const SAMPLES: [&str; 4] = ["locales/xx.po", "voice.jsonl", "voice.xx.jsonl", "main.layout"];

/// Adds the rows that a project lacks, if it is in git and has a file that needs them. `scripts`
/// tell where it may have layouts.
pub fn supply(project: &Path, scripts: &[PathBuf], report: &mut Report) {
    let has_list = project.join(WORD_LIST).is_file();
    let has_need = || {
        !named_files(&project.join(LOCALES), "po").is_empty()
            || !manifests_of(project).is_empty()
            || has_list
            || scripts.iter().any(|it| it.with_extension("layout").is_file())
    };
    let whole = identity(project);
    let Some(depth) = whole.ancestors().position(|it| it.join(".git").exists()) else { return };
    if !project.is_dir() || !has_need() {
        return;
    }
    let mut missing = missing_rows(project, &merge_rules(&whole, depth));
    missing.retain(|row| has_list || !row.contains(WORD_LIST));
    if missing.is_empty() {
        return;
    }
    let path = project.join(FILE);
    match append(&path, ROWS.lines().take(1).chain(missing.iter().map(String::as_str))) {
        Ok(true) => {
            let advice = "Commit it, so that branches merge.";
            report.afterword += &format!("Added merge rules to {}. {advice}\n", path.display());
            report.files.push(path);
        }
        Ok(false) => {}
        Err(failure) => report.diagnostics.extend(failure.0.into_iter().map(|error| {
            let help = "without its merge rules, git finds conflicts where two branches add scenes";
            Diagnostic::warning(error.place, error.message).with_help(help)
        })),
    }
}

/// A row would override the team's own rule, so it is left out if one of its files has any.
fn missing_rows(project: &Path, rules: &[Rule]) -> Vec<String> {
    let files = files_under(project).unwrap_or_default();
    let scripts = files.iter().filter(|it| has_extension(Path::new(it), "wag"));
    let layouts = Vec::from_iter(scripts.map(|it| layout::file_beside(it)));
    let mut missing = Vec::new();
    for (wide, attributes) in ROWS.lines().skip(1).filter_map(|row| row.split_once(' ')) {
        let Some(row) = Rule::new("", wide) else { continue };
        let present = Vec::from_iter(files.iter().map(String::as_str).filter(|it| row.covers(it)));
        let foreign = Vec::from_iter(present.iter().copied().filter(|it| !is_own(project, it)));
        let possible =
            layouts.iter().map(String::as_str).chain(SAMPLES).filter(|it| row.covers(it));
        let is_ruled = |file: &&str| rules.iter().any(|rule| rule.covers(file));
        let ruled = Vec::from_iter(present.into_iter().chain(possible).filter(is_ruled));
        let is_open = |pattern: &String| {
            Rule::new("", pattern).is_some_and(|row| !ruled.iter().any(|it| row.covers(it)))
        };
        let patterns = patterns(wide, &foreign, &layouts).into_iter().filter(is_open);
        missing.extend(patterns.map(|pattern| format!("{pattern} {attributes}")));
    }
    missing
}

/// For a file that one of the [`ROWS`] covers.
fn is_own(project: &Path, file: &str) -> bool {
    if has_extension(Path::new(file), "layout") {
        return read_text(&project.join(file)).is_ok_and(|it| !layout::is_foreign(&it.text));
    }
    file == WORD_LIST
        || folder_of(file).strip_suffix('/') == Some(LOCALES)
        || ManifestName::of(file).is_some()
}

/// With its last `/`.
fn folder_of(file: &str) -> &str {
    &file[..file.rfind('/').map_or(0, |slash| slash + 1)]
}

/// A row's pattern, or narrower ones if that covers files of other programs.
fn patterns(wide: &str, foreign: &[&str], layouts: &[String]) -> BTreeSet<String> {
    let shared = BTreeSet::from_iter(foreign.iter().map(|it| folder_of(it)));
    let literal = |path: &str| path.replace([' ', '*', '[', ']', '\\'], "?");
    let narrow = |file: &String| match folder_of(file) {
        folder if shared.contains(folder) => format!("/{}", literal(file)),
        folder => format!("/{}*.layout", literal(folder)),
    };
    match wide.rsplit('.').next() {
        _ if foreign.is_empty() => [wide.to_owned()].into(),
        Some("po") => [format!("/{LOCALES}/*.po")].into(),
        Some("jsonl") => ["/voice.jsonl", "/voice.*.jsonl"].map(str::to_owned).into(),
        _ => layouts.iter().filter(|it| !foreign.contains(&it.as_str())).map(narrow).collect(),
    }
}

/// The pattern of a row, as it applies to a project's files.
struct Rule {
    /// The way from the row's folder down to the project.
    way: String,
    pattern: Pattern,
}

impl Rule {
    fn new(way: &str, pattern: &str) -> Option<Self> {
        let pattern = pattern.replace("[[:space:]]", " ");
        let anywhere = if pattern.contains('/') { "" } else { "**/" };
        let pattern = Pattern::new(&[anywhere, pattern.trim_start_matches('/')].concat()).ok()?;
        Some(Self { way: way.into(), pattern })
    }

    fn covers(&self, file: &str) -> bool {
        let options = MatchOptions { require_literal_separator: true, ..MatchOptions::default() };
        self.pattern.matches_with(&[self.way.as_str(), file].concat(), options)
    }
}

/// The rows that say, in whatever way, how files merge: the project's and those `depth` folders up.
fn merge_rules(project: &Path, depth: usize) -> Vec<Rule> {
    let (mut rules, mut names) = (Vec::new(), vec!["merge".to_owned(), "binary".to_owned()]);
    // From the top, where macros are defined.
    for folder in Vec::from_iter(project.ancestors().take(depth + 1)).into_iter().rev() {
        let Ok(file) = read_text(&folder.join(FILE)) else { continue };
        let below = project.strip_prefix(folder).unwrap_or(project);
        let way = String::from_iter(below.iter().map(|it| format!("{}/", it.to_string_lossy())));
        let rows = file.text.trim_start_matches('\u{feff}').lines().map(str::trim);
        for row in rows.filter(|row| !row.starts_with('#')) {
            let quoted = row.strip_prefix('"').and_then(|it| it.split_once('"'));
            let Some((pattern, rest)) = quoted.or(row.split_once([' ', '\t'])) else { continue };
            let mut set = rest.split_whitespace().filter_map(|it| it.split('=').next());
            if set.any(|it| names.iter().any(|name| name == it.trim_start_matches(['-', '!']))) {
                match pattern.strip_prefix("[attr]") {
                    Some(name) => names.push(name.into()),
                    None => rules.extend(Rule::new(&way, pattern)),
                }
            }
        }
    }
    rules
}

fn append<'r>(path: &Path, rows: impl Iterator<Item = &'r str>) -> Result<bool, Failure> {
    let old = path.exists().then(|| read_text(path)).transpose()?;
    let old = old.as_ref().map(|file| file.text.as_str());
    let mut text = old.unwrap_or_default().to_owned();
    let ending = if text.contains("\r\n") { "\r\n" } else { "\n" };
    if !text.is_empty() && !text.ends_with('\n') {
        text += ending;
    }
    text.extend(rows.flat_map(|row| [row, ending]));
    replace_text(path, old, &text)
}
