//! Lines and options: their words, ids and translations.

use std::collections::BTreeSet;

use chinwag_syntax::Place;

use super::values::joined;
use super::{Translator, as_id, with_data};
use crate::writer::{Attributes, Expr, Names, Speaker, Text, Writer};
use crate::yarn::markup::Name;
use crate::yarn::model::{Line, Part, Script};
use crate::yarn::project::Translation;
use crate::yarn::{lines, markup, warning};

pub struct Wording {
    speaker: Expr,
    pub text: Text,
}

impl<'a> Translator<'a> {
    /// Yarn's ids are taken before any is made up.
    pub(super) fn take_line_ids(&mut self, scripts: &'a [Script]) {
        for script in scripts {
            let mut taken = Names::new();
            for id in lines::of(script).filter_map(|line| line.id.as_ref()) {
                self.line_ids.insert(id, taken.unique(as_id(id)));
            }
            self.ids.push(taken);
        }
        for (id, Translation { place, .. }) in
            self.strings.iter().flat_map(|strings| &strings.texts)
        {
            if !self.line_ids.contains_key(&**id) {
                self.log
                    .push(warning(place, format!("this is left out: no line has `#line:{id}`")));
            }
        }
    }

    pub(super) fn line(&mut self, line: &Line, attributes: Attributes) {
        let (Wording { speaker, text }, id) = self.wording(line, false);
        let attributes = labelled(attributes, line, id, true);
        let out = self.at(&line.place);
        match speaker {
            Expr::Text(name) if name.is_empty() => out.line(&Speaker::Narrator, &text, &attributes),
            Expr::Text(name) => out.line(&Speaker::Named(name), &text, &attributes),
            value => out.statement(format_args!("{{{value}}}: {text}"), &attributes),
        }
    }

    /// Also gives its id, if it has or needs one, and notes its translations.
    pub(super) fn wording(&mut self, line: &Line, is_option: bool) -> (Wording, Option<String>) {
        let values: Vec<_> = line.values.iter().map(|value| self.raw(value)).collect();
        let speaker = joined(line.speech.speaker.iter().flatten(), &values);
        let wording = Wording { speaker, text: self.whole_text(&line.speech.parts, &values) };
        let id = match (&line.id, &line.shadow) {
            (Some(id), _) => Some(self.line_ids[&**id].clone()),
            (_, Some(source)) => Some(self.ids[self.module].unique(as_id(source) + "_shadow")),
            _ if is_option && line.guard.once => {
                let words = first_words(&self.whole_text(&unnamed(&line.speech.parts), &values));
                Some(self.ids[self.module].unique(words))
            }
            _ => None,
        };
        if let Some(id) = &id {
            let name = match line.speech.speaker {
                _ if is_option => Name::IsMarked,
                Some(_) => Name::Speaks,
                None => Name::IsText,
            };
            self.translate(line, id, name, &wording, &values);
        }
        (wording, id)
    }

    /// The tag around a choice's name is no part of its words, so it must not change its id.
    pub(super) fn id_without_name(&mut self, line: &Line, target: Option<&str>) -> Option<String> {
        let parts = Some(unnamed(&line.speech.parts)).filter(|it| *it != line.speech.parts)?;
        // What there is to tell of these values has been told.
        let told = self.log.len();
        let values: Vec<_> = line.values.iter().map(|value| self.raw(value)).collect();
        let mut row = Writer::new();
        row.choice(&self.whole_text(&parts, &values), target, Attributes::NONE);
        self.log.truncate(told);
        Some(self.id_of_row(row.finish("", &line.place.file).file.text.trim_end()))
    }

    fn translate(&mut self, line: &Line, id: &str, name: Name, source: &Wording, values: &[Expr]) {
        let Some(key) = line.id.as_ref().or(line.shadow.as_ref()) else { return };
        for strings in self.strings {
            let Some(row @ Translation { place, atoms, .. }) = strings.texts.get(key) else {
                continue;
            };
            let speech = markup::speech(atoms, name, line.version, place, self.log);
            if shown(&speech.parts) != shown(&line.speech.parts) {
                let cause = "this is left out: it must hold the same `{…}` as its source line";
                let related = line.place.clone();
                self.log.push(warning(place, cause).with_related(related, "the source is here"));
                continue;
            }
            let (language, text) = (&*strings.language, self.whole_text(&speech.parts, values));
            let statement = format!("{}@{id}", self.flow.modules[self.module]);
            if row.is_stale(line) {
                let cause = "this translates an older wording, so it is imported as stale";
                let related = line.place.clone();
                self.log.push(warning(place, cause).with_related(related, "the source is here"));
                self.locales.add_stale(language, &statement, &source.text, &text);
                // Its speaker may be another's by now.
                continue;
            }
            self.locales.add(language, &statement, &source.text, &text);
            if let (Expr::Text(name), Some([Part::Words(own)])) =
                (&source.speaker, speech.speaker.as_deref())
            {
                self.translate_name(language, name, own, place);
            }
        }
    }

    /// Yarn translates a name in every line, and Chinwag once.
    fn translate_name(&mut self, language: &'a str, name: &str, own: &str, place: &Place) {
        let first = self.speakers.entry((language, name.to_owned())).or_insert_with(|| {
            if !name.is_empty() {
                let key = format!("character:{name}");
                self.locales.add(language, &key, &Text::plain(name), &Text::plain(own));
            }
            own.to_owned()
        });
        if first != own {
            let cause =
                format!("`{name}` is `{own}` here, but stays `{first}` as in earlier lines");
            self.log.push(warning(place, cause));
        }
    }
}

/// Adds a line's hashtags and id. Yarn finds a recording by the id, so that is the voice key.
pub fn labelled(
    attributes: Attributes,
    line: &Line,
    id: Option<String>,
    is_spoken: bool,
) -> Attributes {
    let mut attributes = with_data(attributes, &line.tags, &["voice", "shadow"]);
    if let Some(source) = &line.shadow {
        attributes = attributes.data("shadow", &Expr::text(source));
    }
    if let Some(key) = line.id.as_ref().or(line.shadow.as_ref()).filter(|_| is_spoken) {
        attributes = attributes.data("voice", &Expr::text(key));
    }
    id.into_iter().fold(attributes, Attributes::id)
}

fn first_words(text: &Text) -> String {
    let words = as_id(&text.to_string().to_lowercase());
    let words: Vec<_> = words.split('_').filter(|word| !word.is_empty()).take(3).collect();
    if words.is_empty() { "option".to_owned() } else { words.join("_") }
}

/// The values that a text uses.
fn shown(parts: &[Part]) -> BTreeSet<usize> {
    let used = |part: &Part| match part {
        Part::Value(index) => vec![*index],
        Part::Form(_, subject, cases) => {
            cases.iter().flat_map(|case| shown(&case.1)).chain(shown(subject)).collect()
        }
        _ => Vec::new(),
    };
    parts.iter().flat_map(used).collect()
}

/// Without the tag around a choice's `Name: `, which would make every such id alike.
fn unnamed(parts: &[Part]) -> Vec<Part> {
    let is_name = |tag: &str| tag.trim_start_matches(['<', '/']).starts_with("character");
    parts.iter().filter(|it| !matches!(it, Part::Tag(tag) if is_name(tag))).cloned().collect()
}
