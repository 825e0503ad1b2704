//! One actor's recording script, as rows for a sheet and as a page to print.

use std::collections::BTreeMap;

use chinwag::Story;
use quick_xml::escape::escape;
use rustc_hash::FxHashSet;

use crate::Take;
use crate::reading::shown_name;
use chinwag_loc::sheet::Sheet;

/// The key comes first.
pub(crate) const COLUMNS: [(&str, u16); 6] =
    [("file", 32), ("speaker", 14), ("cue", 40), ("direction", 32), ("line", 60), ("source", 20)];
/// In characters, of which each may take four of a file name's 255 bytes.
const LONGEST_STEM: usize = 56;

/// All that one actor says.
pub struct Script<'t> {
    /// As the script names them, or `None` for the narrator.
    pub speaker: Option<&'t str>,
    /// The name to show.
    pub name: String,
    /// A file name of its own, with no folder or extension, that is safe on every system.
    pub stem: String,
    /// In the order of the story.
    pub takes: Vec<&'t Take>,
}

/// A script for the narrator, and then for each speaker by name.
pub fn scripts<'t>(story: &Story, takes: &'t [Take]) -> Vec<Script<'t>> {
    let mut parts = BTreeMap::<_, Vec<_>>::new();
    takes.iter().for_each(|take| parts.entry(take.speaker.as_deref()).or_default().push(take));
    let (mut taken, mut scripts) = (FxHashSet::default(), Vec::new());
    for (speaker, takes) in parts {
        let mut stem = stem_for(speaker.unwrap_or("narrator"));
        if !taken.insert(stem.to_lowercase()) {
            stem += &format!("-{}", scripts.len() + 1);
        }
        let name = speaker.map_or("Narrator".into(), |speaker| shown_name(story, speaker));
        scripts.push(Script { speaker, name, stem, takes });
    }
    scripts
}

fn stem_for(speaker: &str) -> String {
    let safe = |letter: char| if letter.is_alphanumeric() { letter } else { '_' };
    let stem: String = speaker.chars().take(LONGEST_STEM).map(safe).collect();
    // Windows keeps these for devices, whatever the extension.
    let word = stem.trim_end_matches(char::is_numeric).to_lowercase();
    let is_device = ["con", "prn", "aux", "nul", "com", "lpt"].contains(&&*word);
    if is_device || stem.is_empty() { stem + "_" } else { stem }
}

impl Script<'_> {
    /// How many words there are to speak.
    pub fn words(&self) -> usize {
        self.takes.iter().map(|take| take.words()).sum()
    }

    /// A row for each recording.
    pub fn sheet(&self) -> Sheet {
        let rows = self.takes.iter().map(|take| {
            let cue = match cue_label(take) {
                label if label.is_empty() => take.cue.clone(),
                label => format!("{label} {}", take.cue),
            };
            let (key, text) = (take.key.clone(), take.text.clone());
            let source = format!("{}:{}", take.location.file, take.location.line);
            vec![key, self.name.clone(), cue, take.directions.join("\n"), text, source]
        });
        Sheet::new(&self.stem, &COLUMNS, rows.collect())
    }

    /// A page that needs no other file. `language` is the lines' tag, or empty if that is unknown.
    pub fn page(&self, language: &str) -> String {
        let (name, language) = (escape(&self.name), escape(language));
        let (takes, words) = (self.takes.len(), self.words());
        let mut page = format!(
            "<!DOCTYPE html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n\
             <meta name=\"viewport\" content=\"width=device-width\">\n\
             <title>{name}: recording script</title>\n<style>\n{}</style>\n\
             <h1><bdi lang=\"{language}\">{name}</bdi></h1>\n\
             <p>Recordings: {takes} · Words: {words}</p>\n<table>\n\
             <thead><tr><th>No.<th>File and direction<th>Cue and line</thead>\n",
            include_str!("page.css")
        );
        for (number, take) in (1..).zip(&self.takes) {
            page += &format!("<tr><td>{number}<td><code>{}</code>", escape(&take.key));
            for direction in &take.directions {
                // Words that are quoted from the line keep their own direction.
                let (head, quoted) =
                    direction.split_at(direction.find(": ").map_or(0, |at| at + 2));
                let (head, quoted) = (escape(head), escape(quoted));
                page +=
                    &format!("<p class=\"direction\" dir=\"auto\">{head}<bdi>{quoted}</bdi></p>");
            }
            page += &format!("<td lang=\"{language}\">");
            if !take.cue.is_empty() {
                // The label is isolated, so that the cue's own words decide its direction.
                let (label, cue) = (escape(cue_label(take)), escape(&take.cue));
                let gap = if label.is_empty() { "" } else { " " };
                page += &format!("<p class=\"cue\" dir=\"auto\"><bdi>{label}</bdi>{gap}{cue}</p>");
            }
            page += &format!("<p class=\"line\" dir=\"auto\">{}</p>\n", escape(&take.text));
        }
        page + "</table>\n</html>\n"
    }
}

fn cue_label(take: &Take) -> String {
    match &*take.cue_speaker {
        "" | "*" => take.cue_speaker.clone(),
        speaker => format!("{speaker}:"),
    }
}
