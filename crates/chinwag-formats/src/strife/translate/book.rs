//! What a language key says in each language, and the translations that come of that.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use chinwag_syntax::{Diagnostic, Place};

use super::words;
use crate::Imported;
use crate::project::disagreement;
use crate::strife::language::{Definition, Lexicon, codes};
use crate::strife::limits::{Allowance, MAX_WARNINGS_PER_FILE};
use crate::strife::model::Script;
use crate::strife::report::quoted;
use crate::writer::{Expr, Locales, Text};

/// A text as the script will have it, and by language tag as each translation will.
#[derive(Clone, Default)]
pub struct Wordings {
    /// The language key that it comes from.
    pub key: Option<String>,
    pub source: String,
    pub others: BTreeMap<String, String>,
}

impl Wordings {
    pub fn literal(words: &str) -> Self {
        Self { source: words.to_owned(), ..Self::default() }
    }

    /// The translation that a player of a language sees, if there is one.
    pub fn translated(&self, tag: &str) -> Option<&str> {
        self.others.get(tag).or(self.others.get(codes::language(tag))).map(String::as_str)
    }

    pub fn map(mut self, change: impl Fn(&str) -> String) -> Self {
        self.others.values_mut().chain([&mut self.source]).for_each(|it| *it = change(it));
        self
    }

    pub fn is_blank(&self) -> bool {
        self.others.values().chain([&self.source]).all(|it| words::uncoloured(it).0.is_empty())
    }
}

/// The translations of a whole import.
pub struct Book {
    /// The tag of the scripts' own language.
    pub language: String,
    /// Whether any LANGUAGE lump says so.
    is_language_stated: bool,
    locales: Locales,
    /// The translation of each speaker's name, by tag and name.
    names: HashMap<(String, String), String>,
    /// One key can be used any number of times, so a small mod could make a huge project.
    written: Allowance,
    told: HashSet<String>,
    diagnostics: Vec<Diagnostic>,
}

impl Book {
    pub fn new(scripts: &[Script]) -> Self {
        let stated = BTreeSet::from_iter(scripts.iter().filter_map(|it| it.lexicon.language()));
        let stated = Vec::from_iter(stated);
        let language = if let [only] = stated[..] { only } else { codes::ENGLISH };
        let diagnostics = Vec::from_iter(disagreement(&stated, language));
        let (locales, names, told) = Default::default();
        let (language, written) = (language.into(), Allowance::of_words());
        let is_language_stated = !stated.is_empty();
        Self { language, is_language_stated, locales, names, written, told, diagnostics }
    }

    /// A key's texts, if the mod has any.
    pub fn look_up(&mut self, lexicon: &Lexicon, key: &str) -> Option<Wordings> {
        let mut own = Vec::from_iter(lexicon.codes(key));
        own.sort_by_key(|code| codes::rank(code));
        let found = own.into_iter().filter_map(|it| Some((it, lexicon.find(key, Some(it))?)));
        let found = Vec::from_iter(found);
        let usual = lexicon.find(key, None).or_else(|| lexicon.find(key, Some(codes::ENGINES_OWN)));
        let source = usual.or(found.first().map(|it| it.1))?;
        if usual.is_none() {
            let cause = format!("{} has no default text, so this one is used", quoted(key));
            self.warn(
                &source.place,
                cause,
                "players of other languages see only the key in GZDoom",
            );
        }
        let language = self.language.clone();
        let source = self.words(lexicon, source, &language);
        let mut others = BTreeMap::<String, String>::new();
        for (code, definition) in found {
            let tag = codes::tag(code);
            let words = self.words(lexicon, definition, &tag);
            if *others.entry(tag.clone()).or_insert_with(|| words.clone()) != words {
                let cause = format!("the `{code}` text of {} is left out", quoted(key));
                self.warn(&definition.place, cause, format!("another code has one for `{tag}`"));
            }
        }
        others.retain(|tag, words| *tag != self.language || *words != source);
        Some(Wordings { key: Some(key.to_owned()), source, others })
    }

    /// Counts words that are about to be written. Past the limit it is an error, and none are.
    pub fn admit(&mut self, words: &str, place: &Place) -> bool {
        let is_told = self.written.is_spent();
        let Err(cause) = self.written.spend(words.len()) else { return true };
        if !is_told {
            let help = "a text counts each time that a script uses it; import less at once";
            self.diagnostics.push(Diagnostic::error(place.clone(), cause).with_help(help));
        }
        false
    }

    /// A text with its macros filled in.
    fn words(&mut self, lexicon: &Lexicon, definition: &Definition, tag: &str) -> String {
        let Definition { text, place, .. } = definition;
        if !self.admit(text, place) {
            return String::new();
        }
        if definition.is_legacy && codes::needs_unicode(tag) && !text.is_ascii() {
            let cause = format!("{} is not UTF-8, so its `{tag}` is garbled", place.file.path);
            self.warn(place, cause, "GZDoom also reads it as Windows-1252; save it as UTF-8");
        }
        let (mut words, mut rest) = (String::new(), &**text);
        while let Some((before, after)) = rest.split_once("@[")
            && let Some((name, after)) = after.split_once(']')
        {
            let (forms, shown) = (lexicon.forms(name).unwrap_or_default(), quoted(name));
            let first = forms.first().map_or("", String::as_str);
            if forms.is_empty() {
                let cause = format!("the macro {shown} is left out, as the mod's LMACROS lacks it");
                self.warn(place, cause, "if it is one of GZDoom's own, write its words here");
            } else if forms.iter().any(|form| form != first) {
                let cause = format!("the macro {shown} takes its form for a male player");
                self.warn(place, cause, "a translation can choose by `{player.gender, select, …}`");
            }
            words += before;
            words += if self.admit(first, place) { first } else { "" };
            rest = after;
        }
        words + rest
    }

    /// Notes the translations of a statement, `module@id`, and gives its own text.
    pub fn add(&mut self, statement: &str, wordings: &Wordings, render: fn(&str) -> Text) -> Text {
        let mut source = render(&wordings.source);
        let is_blank = source.is_blank();
        // No text may be empty, and a translation must hold the values of its source.
        let pad = |text: &mut Text| is_blank.then(|| text.push_value(Expr::text("")));
        pad(&mut source);
        for (tag, words) in &wordings.others {
            let mut text = render(words);
            if !text.is_blank() {
                pad(&mut text);
                self.locales.add(tag, statement, &source, &text);
            }
        }
        source
    }

    /// Notes the translations of a speaker's name, which hold wherever that name is shown.
    pub fn add_name(&mut self, name: &str, wordings: &Wordings, place: &Place) {
        for (tag, words) in &wordings.others {
            let (own, slot) = (words::uncoloured(words).0, (tag.clone(), name.to_owned()));
            match self.names.get(&slot) {
                Some(first) if *first != own && !own.is_empty() => {
                    let [name, first, own] = [name, first, &own].map(quoted);
                    let cause = format!("in `{tag}`, {name} is shown as {first} and not as {own}");
                    self.warn(place, cause, "a name has one translation; give each its own name");
                }
                None if !own.is_empty() => {
                    let [source, text] = [name, &own].map(Text::plain);
                    self.locales.add(tag, &format!("character:{name}"), &source, &text);
                    self.names.insert(slot, own);
                }
                _ => {}
            }
        }
    }

    pub fn finish(mut self, project: &mut Imported) {
        project.files.extend(self.locales.into_files());
        project.diagnostics.append(&mut self.diagnostics);
        if self.is_language_stated {
            project.settings.language = self.language;
        }
    }

    /// Tells of each cause once, however many texts have it.
    fn warn(&mut self, place: &Place, cause: String, help: impl Into<String>) {
        if self.told.len() <= MAX_WARNINGS_PER_FILE && self.told.insert(cause.clone()) {
            self.diagnostics.push(match self.told.len() {
                ..=MAX_WARNINGS_PER_FILE => {
                    Diagnostic::warning(place.clone(), cause).with_help(help)
                }
                _ => Diagnostic::warning(None, "more messages about LANGUAGE lumps are left out"),
            });
        }
    }
}
