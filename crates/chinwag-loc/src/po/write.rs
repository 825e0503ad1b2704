use super::{ESCAPES, WAS_IN, field};
use crate::{Catalogue, Entry, Revision, revision};

/// A catalogue as a PO file. Texts are not wrapped, so one edit changes one line.
pub fn write(catalogue: &Catalogue) -> String {
    let mut out = String::new();
    write_header(catalogue, &mut out);
    let live = catalogue.entries.iter().map(|entry| (entry, false));
    let all = live.chain(catalogue.retired.iter().map(|entry| (entry, true)));
    for (number, (entry, is_retired)) in all.enumerate() {
        out.extend((number == 0).then_some('\n'));
        write_entry(entry, is_retired, &mut out);
        // Where two branches add entries at one place, git writes the rows that both end with only
        // once. This row, which is the next entry's first, makes sure that there are none.
        out.push('\n');
        write_comments("#. Follows:", &entry.key, &mut out);
    }
    if catalogue.has_crlf { out.replace('\n', "\r\n") } else { out }
}

fn write_header(catalogue: &Catalogue, out: &mut String) {
    let header = catalogue.header.clone().unwrap_or_default();
    let mut lines: Vec<String> = header.translation.lines().map(str::to_owned).collect();
    // Gettext asks for each of these. Only the last two are ours to decide.
    let fields = [
        ("Project-Id-Version", "", false),
        ("PO-Revision-Date", "", false),
        ("Last-Translator", "", false),
        ("Language-Team", "", false),
        ("MIME-Version", "1.0", false),
        ("Content-Transfer-Encoding", "8bit", false),
        ("Content-Type", "text/plain; charset=UTF-8", true),
        ("Language", catalogue.language.as_deref().unwrap_or_default(), true),
    ];
    for (name, value, is_ours) in fields {
        match lines.iter_mut().find(|line| field(line, name).is_some()) {
            Some(line) if is_ours => *line = format!("{name}: {value}"),
            Some(_) => {}
            None => lines.push(format!("{name}: {value}")),
        }
    }
    write_comments("#", &header.comments, out);
    out.push_str("msgid \"\"\nmsgstr \"\"\n");
    lines.into_iter().for_each(|line| write_string("", "", &(line + "\n"), out));
}

fn write_entry(entry: &Entry, is_retired: bool, out: &mut String) {
    write_comments("#", &entry.comments, out);
    write_comments("#. Speaker:", &entry.speaker, out);
    write_comments("#.", &entry.notes, out);
    write_comments("#. Neighbouring line:", &entry.neighbour, out);
    // With its id, since a merge may put a row into another entry.
    for (module, id) in entry.was_in.iter().zip(entry.id().iter().cycle()) {
        write_comments(&format!("#. {WAS_IN}"), &format!("{module}@{id}"), out);
    }
    let revisions = Revision::spell(&entry.revisions);
    write_comments(&format!("#. {} {}", revision::LABEL, entry.key), &revisions, out);
    write_comments("#:", &entry.script, out);
    let flags = entry.flags.iter().map(String::as_str);
    let flags: Vec<_> = entry.is_stale.then_some("fuzzy").into_iter().chain(flags).collect();
    write_comments("#,", &flags.join(", "), out);
    let (mark, old_mark) = if is_retired { ("#~ ", "#~| ") } else { ("", "#| ") };
    if let Some(old) = &entry.old_source {
        write_string(old_mark, "msgid ", old, out);
    }
    write_string(mark, "msgctxt ", &entry.key, out);
    write_string(mark, "msgid ", &entry.source, out);
    write_string(mark, "msgstr ", &entry.translation, out);
}

fn write_comments(mark: &str, text: &str, out: &mut String) {
    for line in text.lines() {
        out.extend([mark, if line.is_empty() { "" } else { " " }, &line.replace('\r', " "), "\n"]);
    }
}

fn write_string(mark: &str, keyword: &str, text: &str, out: &mut String) {
    out.extend([mark, keyword, "\""]);
    for letter in text.chars() {
        match ESCAPES.iter().find(|escape| escape.1 == letter) {
            Some(&(written, _)) => out.extend(['\\', written]),
            None => out.push(letter),
        }
    }
    out.push_str("\"\n");
}
