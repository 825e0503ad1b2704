//! Translations on their way out and back, through the bytes of each format.

mod merging;
mod random;
mod reading;
mod scripts;

use chinwag_loc::{Catalogue, Entry, Format, Imported, Side, Status, Template, po};

const FORMATS: [Format; 4] = [Format::Po, Format::Xliff, Format::Csv, Format::Xlsx];

/// The texts of some scripts, and the PO file that is kept beside them.
#[derive(Clone, Default)]
struct Project {
    template: Template,
    kept: String,
}

#[derive(Clone)]
struct File {
    format: Format,
    bytes: Vec<u8>,
}

fn key(id: &str) -> String {
    format!("inn@{id}")
}

impl Project {
    /// Each text's id, source and translation. Its file has no revisions, as 0.1 wrote it.
    fn with(texts: &[[&str; 3]]) -> Self {
        let mut project = Self::default();
        for [id, source, translation] in texts {
            project.write(id, source);
            project.kept +=
                &format!("msgctxt \"inn@{id}\"\nmsgid \"{source}\"\nmsgstr \"{translation}\"\n\n");
        }
        project
    }

    fn write(&mut self, id: &str, source: &str) {
        self.delete(id);
        self.template.entries.push(Entry {
            key: key(id),
            source: source.into(),
            ..Entry::default()
        });
    }

    fn delete(&mut self, id: &str) {
        self.template.entries.retain(|text| text.key != key(id));
    }

    fn catalogue(&self) -> Catalogue {
        self.template.fill(Format::Po.read("de.po", self.kept.as_bytes()).unwrap())
    }

    fn entry(&self, id: &str) -> Entry {
        find(&self.catalogue(), id).cloned().unwrap_or_default()
    }

    fn played(&self, id: &str) -> Option<String> {
        Some(self.entry(id)).filter(|it| it.status() == Status::Translated).map(|it| it.translation)
    }

    fn export_over(&mut self, format: Format, old: Catalogue) -> File {
        let catalogue = self.catalogue();
        self.kept = po::write(&catalogue);
        File::of(format, &self.template.export(catalogue, old).0)
    }

    fn export(&mut self, format: Format) -> File {
        self.export_over(format, Catalogue::default())
    }

    fn settle(&mut self, file: &File, prefer: Option<Side>) -> Imported {
        let mut catalogue = self.catalogue();
        let done = self.template.import(&mut catalogue, file.read(), prefer);
        assert!(!done.diagnostics.iter().any(|it| it.is_error()), "{done:?}");
        self.kept = po::write(&catalogue);
        done
    }

    /// Returns the warnings.
    fn import(&mut self, file: &File) -> String {
        self.settle(file, None).diagnostics.iter().map(|it| format!("{it}\n")).collect()
    }
}

fn find<'a>(catalogue: &'a Catalogue, id: &str) -> Option<&'a Entry> {
    catalogue.entries.iter().chain(&catalogue.retired).find(|entry| entry.key == key(id))
}

impl File {
    fn of(format: Format, catalogue: &Catalogue) -> Self {
        Self { format, bytes: format.write(catalogue, "en").unwrap() }
    }

    fn typed(format: Format, text: &str) -> Self {
        Self { format, bytes: text.into() }
    }

    fn read(&self) -> Catalogue {
        self.format.read("back", &self.bytes).unwrap()
    }

    fn changed(&self, change: impl FnMut(&mut Entry)) -> Self {
        let mut catalogue = self.read();
        catalogue.entries.iter_mut().for_each(change);
        Self::of(self.format, &catalogue)
    }

    /// A copy in which a row has these words, and is marked as a draft or as done.
    fn marked(&self, id: &str, words: &str, is_draft: bool) -> Self {
        self.changed(|row| {
            if row.key == key(id) {
                (row.translation, row.is_stale, row.needs_approval) =
                    (words.into(), is_draft, is_draft);
            }
        })
    }

    fn edited(&self, id: &str, words: &str) -> Self {
        self.marked(id, words, false)
    }

    fn without_revisions(&self) -> Self {
        self.changed(|row| row.revisions.clear())
    }

    fn without_sources(&self) -> Self {
        self.changed(|row| (row.source, row.old_source) = Default::default())
    }
}
