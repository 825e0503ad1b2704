//! Lines and options: their words, ids and translations.

use std::collections::{BTreeSet, HashSet};

use chinwag_syntax::{is_name, quote};

use super::values::{converted, joined};
use super::{Translator, as_id, with_data, with_priority};
use crate::writer::{Attributes, Expr, Names, Speaker, Text, Type};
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

    pub(super) fn line(&mut self, line: &Line, priority: usize) {
        let (Wording { speaker, text }, id) = self.wording(line, false);
        let attributes =
            labelled(with_priority(self.guarded(&line.guard), priority), line, id, true);
        let out = self.at(&line.place);
        match speaker {
            Expr::Text(name) if name.is_empty() => out.line(&Speaker::Narrator, &text, &attributes),
            Expr::Text(name) => out.line(&Speaker::Named(name), &text, &attributes),
            value => out.statement(format_args!("{{{value}}}: {text}"), &attributes),
        }
    }

    /// Also gives its id, if it has or needs one, and notes its translations.
    pub(super) fn wording(&mut self, line: &Line, needs_id: bool) -> (Wording, Option<String>) {
        let values: Vec<_> = line.values.iter().map(|value| self.raw(value)).collect();
        let speaker = joined(&line.speech.speaker, &values);
        let wording = Wording { speaker, text: whole_text(&line.speech.parts, &values) };
        let id = match (&line.id, &line.shadow) {
            (Some(id), _) => Some(self.line_ids[&**id].clone()),
            (_, Some(source)) => Some(self.ids[self.module].unique(as_id(source) + "_shadow")),
            _ => needs_id.then(|| self.ids[self.module].unique(first_words(&wording.text))),
        };
        if let Some(id) = &id {
            self.translate(line, id, &wording, &values);
        }
        (wording, id)
    }

    fn translate(&mut self, line: &Line, id: &str, source: &Wording, values: &[Expr]) {
        let Some(key) = line.id.as_ref().or(line.shadow.as_ref()) else { return };
        for strings in self.strings {
            let Some(row @ Translation { place, atoms, .. }) = strings.texts.get(key) else {
                continue;
            };
            let speech = markup::speech(atoms, !line.speech.speaker.is_empty(), place, self.log);
            if shown(&speech.parts) != shown(&line.speech.parts) {
                let cause = "this is left out: it must hold the same `{…}` as its source line";
                let related = line.place.clone();
                self.log.push(warning(place, cause).with_related(related, "the source is here"));
                continue;
            }
            let (language, text) = (&*strings.language, whole_text(&speech.parts, values));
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
            if let (Expr::Text(name), [Part::Words(own)]) = (&source.speaker, &speech.speaker[..])
                && self.speakers.insert((language, name.clone()))
            {
                let key = format!("character:{name}");
                self.locales.add(language, &key, &Text::plain(name), &Text::plain(own));
            }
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
        Part::Form(_, index, cases) => {
            cases.iter().flat_map(|case| shown(&case.1)).chain([*index]).collect()
        }
        _ => Vec::new(),
    };
    parts.iter().flat_map(used).collect()
}

fn whole_text(parts: &[Part], values: &[Expr]) -> Text {
    let mut text = text(parts, values, None);
    if text.is_blank() {
        text.push_value(Expr::text(""));
    }
    text
}

/// `counted` is the value that `#` stands for.
fn text(parts: &[Part], values: &[Expr], counted: Option<usize>) -> Text {
    let mut text = Text::default();
    for part in parts {
        match *part {
            Part::Words(ref words) => text.push(words),
            Part::Tag(ref tag) => text.push_spelled(tag),
            Part::Value(index) if counted == Some(index) => text.push_spelled("#"),
            Part::Value(index) if values[index].ty() == Type::Bool => {
                let case = |key: &str, word| (key.to_owned(), Text::plain(word));
                let cases = vec![case("true", "True"), case("other", "False")];
                text.push_select(values[index].clone(), cases);
            }
            Part::Value(index) => text.push_value(values[index].clone()),
            Part::Form(kind, index, ref cases) => form(&mut text, kind, index, cases, values),
        }
    }
    text
}

fn form(
    out: &mut Text,
    kind: &'static str,
    index: usize,
    cases: &[(String, Vec<Part>)],
    values: &[Expr],
) {
    let (value, counts) = (values[index].clone(), kind != "select");
    let key = |key: &str| match value.ty() {
        _ if key == "other" || counts => Some(key.to_owned()),
        Type::Bool => key.to_lowercase().parse::<bool>().ok().map(|it| it.to_string()),
        _ => Some(if is_name(key) { key.to_owned() } else { quote(key) }),
    };
    let case = |(own, parts): &(String, Vec<Part>)| {
        Some((key(own)?, text(parts, values, counts.then_some(index))))
    };
    let mut cases: Vec<_> = cases.iter().filter_map(case).collect();
    let mut keys = HashSet::new();
    cases.retain(|case| keys.insert(case.0.clone()));
    cases.sort_by_key(|case| case.0 == "other");
    if !keys.contains("other") {
        let last = cases.last().filter(|_| counts).map(|case| case.1.clone());
        cases.push(("other".to_owned(), last.unwrap_or_default()));
    }
    let is_spelled = !counts && value.ty().is_number();
    out.push_form(kind, if is_spelled { converted(value, Type::Text) } else { value }, cases);
}
