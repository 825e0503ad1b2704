use std::mem::take;
use std::sync::Arc;

use chinwag_syntax::{Diagnostic, Place, SourceFile, Span};
use percent_encoding::percent_decode_str;

use super::mend::{Block, History, mended};
use super::{ESCAPES, WAS_IN, field};
use crate::{Catalogue, Entry, Revision, revision};

/// Reads a PO file, up to its first mistake. What the scripts supply (speaker, notes, neighbour
/// and script) is not read back.
pub fn read(file: &Arc<SourceFile>) -> Result<Catalogue, Diagnostic> {
    let (catalogue, blocks, draft) = Default::default();
    let mut reader =
        Reader { file, catalogue, blocks, draft, has_keyed_notes: false, unfinished: None };
    let text = file.text.trim_start_matches('\u{feff}');
    reader.catalogue.has_crlf = text.split('\n').next().is_some_and(|line| line.ends_with('\r'));
    let mut at = file.text.len() - text.len();
    for line in text.split_inclusive(['\n', '\r']) {
        let start = at + line.len() - line.trim_start().len();
        let row = line.trim();
        reader.row(row, Span::new(start, start + row.len()))?;
        at += line.len();
    }
    reader.finish()?;
    let Reader { mut catalogue, blocks, .. } = reader;
    for (entry, is_retired) in mended(blocks)? {
        (if is_retired { &mut catalogue.retired } else { &mut catalogue.entries }).push(entry);
    }
    Ok(catalogue)
}

struct Reader<'a> {
    file: &'a Arc<SourceFile>,
    catalogue: Catalogue,
    blocks: Vec<Block>,
    draft: Draft,
    has_keyed_notes: bool,
    /// The error of an entry that was cut short. The next one's last rows may be its own.
    unfinished: Option<Diagnostic>,
}

/// The parts of an entry, in the order that they must come in.
#[derive(Clone, Copy, Default, PartialEq, PartialOrd)]
enum Part {
    #[default]
    Comments,
    Key,
    Source,
    Translation,
}

#[derive(Default)]
struct Draft {
    entry: Entry,
    part: Part,
    /// The rows of that part.
    span: Span,
    is_retired: bool,
    is_in_old_source: bool,
    /// The bytes of the key, source, translation and old source. A letter that is written as
    /// escapes may be split between rows.
    texts: [Vec<u8>; 4],
    former_keys: Vec<String>,
    histories: Vec<History>,
    tear: Option<Diagnostic>,
}

impl Reader<'_> {
    fn row(&mut self, row: &str, span: Span) -> Result<(), Diagnostic> {
        if let Some(rest) = row.strip_prefix("#~").filter(|rest| !rest.starts_with('|')) {
            self.keyword_row(rest.trim_start(), span)?;
            self.draft.is_retired |= !rest.is_empty();
            Ok(())
        } else if let Some(rest) = row.strip_prefix("#~").or(row.strip_prefix('#')) {
            // No tool writes a note within an entry, but a merge can end one early.
            if self.draft.part == Part::Translation
                || self.draft.part != Part::Comments && rest.starts_with('.')
            {
                self.finish()?;
            }
            self.comment(rest, span)
        } else {
            self.keyword_row(row, span)
        }
    }

    fn comment(&mut self, comment: &str, span: Span) -> Result<(), Diagnostic> {
        let entry = &mut self.draft.entry;
        if let Some(flags) = comment.strip_prefix([',', '=']) {
            for flag in flags.split(',').map(str::trim).filter(|flag| !flag.is_empty()) {
                if flag == "fuzzy" { entry.is_stale = true } else { entry.flags.push(flag.into()) }
            }
        } else if let Some(previous) = comment.strip_prefix('|') {
            let (keyword, strings) = split_keyword(previous.trim_start());
            if !keyword.is_empty() {
                self.draft.is_in_old_source = keyword == "msgid";
            }
            if self.draft.is_in_old_source {
                let read = unquote(strings, &mut self.draft.texts[3]);
                read.map_err(|cause| self.error(span, cause))?;
            }
        } else if let Some(note) = comment.strip_prefix('.') {
            self.note(note.trim(), span);
        } else if let Some(reference) = comment.strip_prefix(':') {
            // Translate Toolkit puts an XLIFF unit's id here.
            let id = percent_decode_str(reference.trim()).decode_utf8_lossy();
            if id.contains('@') && !id.ends_with(".wag") || id.starts_with("character:") {
                entry.key = id.into();
            }
        } else {
            entry.comments.extend([comment.strip_prefix(' ').unwrap_or(comment), "\n"]);
        }
        Ok(())
    }

    fn note(&mut self, note: &str, span: Span) {
        let Draft { entry, former_keys, histories, .. } = &mut self.draft;
        former_keys.extend(note.strip_prefix(WAS_IN).map(|key| key.trim().into()));
        if let Some(rest) = note.strip_prefix(revision::LABEL) {
            let words =
                rest.split_inclusive(' ').take_while(|it| Revision::parse(it.trim()).is_none());
            let (key, place) =
                (String::from_iter(words).trim().into(), Place::new(self.file, span));
            histories.push(History { key, revisions: Vec::new(), place });
        }
        // A tool may have wrapped the note.
        entry.revisions.extend(Revision::all_in(note));
        histories.last_mut().into_iter().for_each(|it| it.revisions.extend(Revision::all_in(note)));
    }

    fn keyword_row(&mut self, row: &str, span: Span) -> Result<(), Diagnostic> {
        let (keyword, strings) = split_keyword(row);
        match keyword {
            "" if strings.is_empty() => return Ok(()),
            "" if self.draft.part != Part::Comments => self.draft.span.end = span.end,
            "msgctxt" => self.begin(Part::Key, span)?,
            "msgid" if self.is_after_translation(span) => self.begin_again(Part::Source, span)?,
            "msgid" => self.begin(Part::Source, span)?,
            "msgstr" if self.draft.part == Part::Source => self.begin(Part::Translation, span)?,
            "msgstr" if self.is_after_translation(span) => {
                self.begin_again(Part::Translation, span)?
            }
            "msgstr" => {
                self.begin(Part::Translation, span)?;
                self.draft.tear = Some(self.error(span, "this `msgstr` has no `msgid` above it"));
            }
            "msgid_plural" => {
                let help = "write them in the text: {n, plural, one {…} other {…}}";
                return Err(self.error(span, "PO's own plural forms are not used").with_help(help));
            }
            _ if row.starts_with("<<<<<<<") => {
                return Err(self.error(span, "this file holds an unfinished merge conflict"));
            }
            _ => {
                let help = "a row starts with `msgctxt`, `msgid`, `msgstr`, `#` or a quote";
                return Err(self.error(span, "this is no row of a PO file").with_help(help));
            }
        }
        let [key, source, translation, _] = &mut self.draft.texts;
        let text = match self.draft.part {
            Part::Comments | Part::Key => key,
            Part::Source => source,
            Part::Translation => translation,
        };
        unquote(strings, text).map_err(|cause| self.error(span, cause))
    }

    /// Whether a row follows the translation of an entry with a key, with no blank row between.
    fn is_after_translation(&self, row: Span) -> bool {
        let Draft { part, span, texts: [key, ..], .. } = &self.draft;
        let gap = || &self.file.text[span.end as usize..row.start as usize];
        *part == Part::Translation && !key.is_empty() && gap().matches('\n').count() == 1
    }

    /// For a part that the entry has had already, as when a merge has kept two versions of it.
    fn begin_again(&mut self, part: Part, span: Span) -> Result<(), Diagnostic> {
        let word = if part == Part::Source { "msgid" } else { "msgstr" };
        let tear = Some(self.error(span, &format!("this entry has a second `{word}`")));
        let ([key, source, ..], is_retired) = (self.draft.texts.clone(), self.draft.is_retired);
        self.draft.tear.clone_from(&tear);
        self.finish()?;
        let texts = [key, if part == Part::Source { Vec::new() } else { source }, vec![], vec![]];
        self.draft = Draft { part, span, is_retired, texts, tear, ..Draft::default() };
        Ok(())
    }

    fn begin(&mut self, part: Part, span: Span) -> Result<(), Diagnostic> {
        if part <= self.draft.part {
            self.finish()?;
        }
        (self.draft.part, self.draft.span) = (part, span);
        Ok(())
    }

    fn finish(&mut self) -> Result<(), Diagnostic> {
        let Draft {
            mut entry,
            part,
            span,
            is_retired,
            texts,
            former_keys,
            mut histories,
            mut tear,
            ..
        } = take(&mut self.draft);
        match part {
            Part::Comments => return Ok(()),
            Part::Key | Part::Source => {
                tear = Some(self.error(span, "this entry has no `msgstr`"));
                self.unfinished.clone_from(&tear);
            }
            Part::Translation => tear = self.unfinished.take().or(tear),
        }
        entry.place = Some(Place::new(self.file, span));
        let [Ok(key), Ok(source), Ok(translation), Ok(old_source)] = texts.map(String::from_utf8)
        else {
            let error = self.error(span, "the escapes in this entry do not spell UTF-8 text");
            return Err(error.with_help("write the letters themselves, and a backslash as \\\\"));
        };
        // To keep equal sources apart, that tool repeats the reference as the context.
        if !key.is_empty() && percent_decode_str(&key).decode_utf8_lossy() != entry.key {
            entry.key = key;
        }
        (entry.source, entry.translation) = (source, translation);
        entry.old_source = Some(old_source).filter(|old| !old.is_empty());
        entry.comments.pop();
        entry.needs_approval = entry.is_stale;
        let former = former_keys.iter().filter_map(|key| key.rsplit_once('@'));
        entry.was_in = former.filter(|it| Some(it.1) == entry.id()).map(|it| it.0.into()).collect();
        histories
            .iter_mut()
            .filter(|it| it.key.is_empty())
            .for_each(|it| it.key.clone_from(&entry.key));
        if entry.key.is_empty() && entry.source.is_empty() && !is_retired && tear.is_none() {
            let catalogue = &mut self.catalogue;
            let language = entry.translation.lines().find_map(|line| field(line, "Language"));
            catalogue.language = language.filter(|name| !name.is_empty()).map(str::to_owned);
            catalogue.language_place = entry.place.clone();
            catalogue.header = Some(entry);
            return Ok(());
        }
        // In a file with such notes, every entry was written with a key.
        self.has_keyed_notes |= histories.iter().any(|it| !it.key.is_empty());
        if entry.key.is_empty() && !entry.translation.is_empty() && self.has_keyed_notes {
            tear = tear.or(Some(self.error(span, "this translation has no id")));
        }
        self.blocks.push(Block { entry, is_retired, histories, tear });
        Ok(())
    }

    fn error(&self, span: Span, cause: &str) -> Diagnostic {
        Diagnostic::error(Place::new(self.file, span), cause)
    }
}

fn split_keyword(row: &str) -> (&str, &str) {
    let (keyword, strings) = row.split_at(row.find('"').unwrap_or(row.len()));
    (keyword.trim_end(), strings)
}

const UNCLOSED: &str = "the closing quote is missing";

/// Appends what a row's strings say.
fn unquote(mut strings: &str, out: &mut Vec<u8>) -> Result<(), &'static str> {
    const OUTSIDE: &str = "there are words outside the quotes; a quote in the text is written \\\"";
    while !strings.is_empty() {
        let mut rest = strings.strip_prefix('"').ok_or(OUTSIDE)?;
        strings = loop {
            let (plain, special) = rest.split_at(rest.find(['"', '\\']).ok_or(UNCLOSED)?);
            out.extend(plain.bytes());
            let Some(escape) = special.strip_prefix('\\') else { break special[1..].trim_start() };
            let (byte, len) = unescape(escape)?;
            out.push(byte);
            rest = &escape[len..];
        };
    }
    Ok(())
}

/// The byte that the text after a backslash stands for, and how much of the text says so.
fn unescape(text: &str) -> Result<(u8, usize), &'static str> {
    const UNKNOWN: &str = "in a PO file, a backslash is written twice: \\\\";
    let (start, radix, most_digits) = match text.chars().next().ok_or(UNCLOSED)? {
        '0'..='7' => (0, 8, 3),
        'x' => (1, 16, 2),
        written => {
            let escape = ESCAPES.iter().find(|escape| escape.0 == written);
            return Ok((escape.ok_or(UNKNOWN)?.1 as u8, 1));
        }
    };
    let digits = text[start..].chars().take(most_digits).take_while(|it| it.is_digit(radix));
    let end = start + digits.count();
    match u8::from_str_radix(&text[start..end], radix) {
        Ok(byte @ 1..) => Ok((byte, end)),
        _ if end == start => Err(UNKNOWN),
        _ => Err("an escape by number must be from \\1 to \\377; a backslash is written \\\\"),
    }
}
