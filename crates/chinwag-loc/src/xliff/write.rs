use std::fmt::Write;

use chinwag_compiler::locale;
use quick_xml::escape::escape;

use super::state::{REMOVED, STALE, TRANSLATED};
use super::{PREVIOUS, TRANSLATOR};
use crate::{Catalogue, Entry, Revision, Status, revision};

pub fn write(catalogue: &Catalogue, source_language: &str) -> Result<String, String> {
    let tag = |typed: &str| escape(locale::standard(typed).unwrap_or_else(|| typed.to_owned()));
    let from = tag(source_language);
    let to = tag(catalogue.language.as_deref().unwrap_or_default());
    let mut out = format!(
        "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n\
         <xliff version=\"1.2\" xmlns=\"urn:oasis:names:tc:xliff:document:1.2\">\n\
         <file original=\"chinwag\" datatype=\"plaintext\" \
         source-language=\"{from}\" target-language=\"{to}\">\n<body>\n"
    );
    let current = catalogue.entries.iter().map(|entry| match entry.status() {
        // An editor that knows no states would leave `needs-translation` on what it translates.
        Status::Missing => (entry, "", ""),
        Status::Stale => (entry, "", STALE),
        Status::Translated => (entry, " approved=\"yes\"", TRANSLATED),
    });
    let retired = catalogue
        .retired
        .iter()
        .map(|entry| (entry, " translate=\"no\"", if entry.is_draft() { STALE } else { REMOVED }));
    for (entry, attribute, state) in current.chain(retired) {
        let unit = unit(entry, attribute, state);
        let is_barred = |it: &char| matches!(it, '\0'..='\x08' | '\x0b' | '\x0c' | '\x0e'..='\x1f' | '\u{fffe}' | '\u{ffff}');
        if let Some(barred) = unit.chars().find(is_barred) {
            let (key, code) = (&entry.key, u32::from(barred));
            return Err(format!("`{key}` holds the character U+{code:04X}, which XLIFF cannot"));
        }
        out.push_str(&unit);
    }
    Ok(out + "</body>\n</file>\n</xliff>\n")
}

fn unit(entry: &Entry, attribute: &str, state: &str) -> String {
    let [key, source, target] = [&entry.key, &entry.source, &entry.translation].map(escape);
    let state = if state.is_empty() { String::new() } else { format!(" state=\"{state}\"") };
    let mut out = format!(
        "  <trans-unit id=\"{key}\" xml:space=\"preserve\"{attribute}>\n    \
         <source>{source}</source>\n    <target{state}>{target}</target>\n"
    );
    let (label, revisions) = (format!("{} ", revision::LABEL), Revision::spell(&entry.revisions));
    let notes = [
        ("developer", "Speaker: ", &entry.speaker),
        ("developer", "", &entry.notes),
        ("developer", "Neighbouring line: ", &entry.neighbour),
        ("developer", &*label, &revisions),
        (TRANSLATOR, "", &entry.comments),
    ];
    for (from, label, note) in notes.into_iter().filter(|(.., note)| !note.is_empty()) {
        _ = writeln!(out, "    <note from=\"{from}\">{label}{}</note>", escape(note));
    }
    if let Some(old) = entry.old_source.as_ref().map(escape) {
        let pair = format!("<source>{old}</source><target>{target}</target>");
        _ = writeln!(out, "    <alt-trans alttranstype=\"{PREVIOUS}\">{pair}</alt-trans>");
    }
    out + "  </trans-unit>\n"
}
