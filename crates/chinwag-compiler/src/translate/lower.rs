//! Checks one translated text against its source, and writes its parts.

use std::cell::LazyCell;

use chinwag::format::*;
use chinwag::view::Type;
use chinwag_syntax::{
    self as syntax, CaseKey, Diagnostic, Form, FormKind, Part, Variety, closest, is_name,
    is_name_char,
};
use rustc_hash::FxHashMap;

use super::grammar::Grammar;
use super::parsed::Parsed;
use super::placeholder::{Nature, Placeholder, squeezed};
use super::places::Found;
use super::spacing::Spacing;
use super::varieties::{Originals, Step, branch_step, case_step};
use crate::emit::{Output, parameter_key};
use crate::locale::{accented, lists, numbers};
use crate::plural::PluralRules;
use crate::typing::Mistake;

/// A form needs a case for each category that a number below this falls in.
const COMMON_NUMBERS: i64 = 200;

/// What a translation does with a value.
#[derive(Clone, Copy, PartialEq)]
enum Usage {
    Shown,
    Listed,
    Grouped,
    Form(FormKind),
}

/// A language file that is being written.
pub(super) struct Book<'a> {
    pub out: Output,
    pub index: PhrasebookBuilder,
    /// About the text that was last added.
    pub warning: Option<Diagnostic>,
    rules: &'a PluralRules<'a>,
    /// The category of each common number, as a count and as an ordinal.
    categories: [Vec<&'static str>; 2],
    /// The keys of characters' data.
    fields: FxHashMap<&'a str, BaseType>,
    placeholders: Vec<Placeholder>,
    varieties: Originals,
    grammar: &'a Grammar<'a>,
    is_phrase: bool,
}

impl<'a> Book<'a> {
    pub fn new(
        rules: &'a PluralRules<'a>,
        is_pseudo: bool,
        fields: FxHashMap<&'a str, BaseType>,
        grammar: &'a Grammar<'a>,
    ) -> Self {
        let mut out = Output::new();
        out.code.plural_ranges = rules.ranges().to_vec();
        lists::add_patterns(
            rules.language,
            if is_pseudo { accented } else { |it| it },
            &mut out.code,
        );
        numbers::add_style(rules.language, &mut out.code);
        let categories = |ordinal| {
            (0..COMMON_NUMBERS)
                .map(|number| plural_category(rules.ranges(), ordinal, &number.to_string()))
                .collect()
        };
        Self {
            out,
            index: Default::default(),
            warning: None,
            rules,
            categories: [false, true].map(categories),
            fields,
            placeholders: Vec::new(),
            varieties: Originals::default(),
            grammar,
            is_phrase: false,
        }
    }

    /// Returns the translation as [`Translated::text`] has it. A piece has a `spacing`.
    pub fn add(
        &mut self,
        found: Found,
        parameters: &[(&str, Type)],
        source: &Parsed,
        translation: &Parsed,
        spacing: Option<Spacing>,
    ) -> Result<Run, Mistake> {
        let code = found.module.code();
        let node = code.nodes.at(found.node);
        self.is_phrase = node.kind() == NodeKind::Phrase;
        self.find_placeholders(code, node, source);
        self.add_parameters(parameters);
        let text = match translation.plain() {
            Some(words) => {
                let blank = spacing.and_then(|it| it.before(translation, translation.parts()));
                self.out.code.add_text(&[blank.unwrap_or_default(), &words].concat())
            }
            None => {
                let first = self.out.push_part(PartKind::Start, 0, 0);
                self.parts(translation, translation.parts(), spacing)?;
                self.out.code.parts[first].a = self.out.code.parts.len() as u32;
                Run { start: first as u32, len: NONE }
            }
        };
        let dispensable = LazyCell::new(|| {
            self.grammar.dispensable(found.module.name(), found.is_own, found.node)
        });
        let is_needed = |value: &Placeholder| dispensable.get(value.place) != Some(&true);
        match self.placeholders.iter().find(|it| it.is_shown && !it.is_used && is_needed(it)) {
            Some(Placeholder { written, .. }) => Err((
                format!("the translation leaves out `{{{written}}}`"),
                Some("put it where it belongs in the sentence".into()),
            )),
            None => Ok(text),
        }
    }

    fn find_placeholders(&mut self, code: &Code, node: Node, source: &Parsed) {
        self.placeholders.clear();
        let compiled = (0..).zip(code.parts.all().iter().skip(node.a as usize));
        let varieties = compiled.clone().filter(|(_, part)| part.kind() == PartKind::Variety);
        self.varieties = Originals::of(source, varieties.map(|(index, _)| index));
        let compiled = compiled.filter(|(_, part)| part.has_value());
        for (place, ((written, is_shown), (index, part))) in
            source.values().zip(compiled).enumerate()
        {
            let name = squeezed(&written);
            let known =
                self.placeholders.iter().position(|other| other.name == name).unwrap_or_else(
                    || {
                        self.placeholders.push(Placeholder {
                            written,
                            name,
                            place,
                            ..Placeholder::default()
                        });
                        self.placeholders.len() - 1
                    },
                );
            let placeholder = &mut self.placeholders[known];
            placeholder.parts.push(index);
            placeholder.is_shown |= is_shown;
            placeholder.nature = placeholder.nature.with(Nature::of_part(*part, code));
        }
    }

    /// A translation may need any of a phrase's parameters, whatever its source needs.
    fn add_parameters(&mut self, parameters: &[(&str, Type)]) {
        for &(name, ty) in parameters {
            let is_speaker = ty.item().unwrap_or(ty) == Type::Speaker;
            let nature = Nature { is_speaker, ..Nature::of(ty.base()) };
            if self.placeholders.iter().all(|it| it.name != name) {
                let parameter = Some(parameter_key(name, ty));
                let (written, name) = (name.to_owned(), name.to_owned());
                let placeholder =
                    Placeholder { written, name, parameter, nature, ..Default::default() };
                self.placeholders.push(placeholder);
            }
        }
    }

    fn parts(
        &mut self,
        text: &Parsed,
        parts: &[Part],
        mut spacing: Option<Spacing>,
    ) -> Result<(), Mistake> {
        if let Some(blank) = spacing.and_then(|it| it.before(text, parts)) {
            self.words(blank);
            spacing = None;
        }
        for (index, &part) in parts.iter().enumerate() {
            // If it is still to be decided, each wording of the first form has a blank of its own.
            let mut inner = || spacing.take().map(|it| it.within(text, &parts[index + 1..]));
            match part {
                Part::Value(expr) if let Some(blanks) = text.blanks(expr) => self.words(&blanks),
                Part::Value(expr) => {
                    let blank = self.blank(&text.spelling(expr), Usage::Shown)?;
                    self.out.push_part(PartKind::Value, blank, 0);
                }
                Part::Grouped(number) => {
                    let blank =
                        self.blank(&text.spelling(text.tree[number].value), Usage::Grouped)?;
                    self.out.push_part(PartKind::Grouped, blank, 0);
                }
                Part::List(listing) => {
                    let syntax::Listing { items, joint, .. } = text.tree[listing];
                    let blank = self.blank(&text.spelling(items), Usage::Listed)?;
                    self.warning =
                        self.warning.take().or_else(|| lists::lack(self.rules.language, joint));
                    self.out.push_part(PartKind::List, blank, joint as u32);
                }
                Part::Form(form) => self.form(text, text.tree[form], inner())?,
                Part::Variety(variety) => self.variety(text, text.tree[variety], inner())?,
                Part::Open(_) | Part::Empty(_) if self.is_phrase => {
                    return Err(("a phrase is plain text, so it cannot hold markup".into(), None));
                }
                _ => self.out.fixed_part(part, &text.tree, &text.row),
            }
        }
        Ok(())
    }

    fn words(&mut self, words: &str) {
        if !words.is_empty() {
            let run = self.out.text(words);
            self.out.push_part(PartKind::Literal, run.start, run.len);
        }
    }

    /// Writes the cases of a form or the branches of a variety, each with its key.
    fn wordings(
        &mut self,
        text: &Parsed,
        wordings: Vec<(u32, Step, syntax::Text)>,
        spacing: Option<Spacing>,
    ) -> Result<(), Mistake> {
        // Only one is shown, so each may follow the same varieties of the source.
        let (before, mut after) = (self.varieties.uses.clone(), self.varieties.uses.clone());
        for (key, step, wording) in wordings {
            let part = self.out.push_part(PartKind::Case, key, 0);
            self.varieties.within.push(step);
            self.parts(text, &text.tree[wording], spacing)?;
            self.varieties.within.pop();
            self.out.close_part(part);
            let uses = std::mem::replace(&mut self.varieties.uses, before.clone());
            after.iter_mut().zip(uses).for_each(|(most, own)| *most = own.max(*most));
        }
        self.varieties.uses = after;
        Ok(())
    }

    /// Refuses a case that a `[#grammar]` global never has.
    fn check_cases(&self, text: &Parsed, form: Form, blank: u32) -> Result<(), Mistake> {
        let subject = text.spelling(form.subject);
        let is_grammar = self.index.blanks[blank as usize].origin == BlankOrigin::Grammar as u8;
        let Some(global) = self.grammar.find(&subject).filter(|_| is_grammar) else {
            return Ok(());
        };
        for case in &text.tree[form.cases] {
            let word = match case.key {
                CaseKey::Word(word) => word.value(&text.row),
                CaseKey::Holds => "true".into(),
                _ => continue,
            };
            if !global.may_be(&word) {
                let help = format!("`select` chooses among: {}", global.cases.join(", "));
                return Err((format!("`{subject}` is never `{word}`"), Some(help)));
            }
        }
        Ok(())
    }

    fn form(&mut self, text: &Parsed, form: Form, spacing: Option<Spacing>) -> Result<(), Mistake> {
        let (subject, cases) = (text.spelling(form.subject), &text.tree[form.cases]);
        let blank = self.blank(&subject, Usage::Form(form.kind))?;
        self.check_cases(text, form, blank)?;
        let lack = cases.iter().find_map(|case| match case.key {
            CaseKey::Category(own) => {
                self.rules.lack(form.kind == FormKind::Ordinal, PLURAL_CATEGORIES[own as usize])
            }
            _ => None,
        });
        match lack {
            Some(error) if error.is_error() => return Err((error.message, error.help)),
            Some(warning) => self.warning = Some(warning),
            None => {}
        }
        let is_given = |number: i64, category: &str| {
            cases.iter().any(|case| match case.key {
                CaseKey::Exact(exact) => exact == number + i64::from(form.offset),
                CaseKey::Category(own) => PLURAL_CATEGORIES[own as usize] == category,
                _ => category == "other",
            })
        };
        let mut numbers = (0..).zip(&self.categories[usize::from(form.kind == FormKind::Ordinal)]);
        if let Some((number, category)) = numbers.find(|(number, category)| {
            form.kind != FormKind::Select && !is_given(*number, category)
        }) {
            let message = format!(
                "the forms of `{subject}` lack `{category}`, which this language needs for numbers such as {number}"
            );
            return Err((message, Some(format!("add `{category} {{…}}`"))));
        }
        let head = self.out.open_form(form, &text.tree, blank);
        let wordings = cases.iter().enumerate().map(|(index, case)| {
            (self.out.case_key(case.key, &text.row), case_step(text, form, index), case.text)
        });
        let wordings = wordings.collect();
        self.wordings(text, wordings, spacing)?;
        self.out.close_part(head);
        Ok(())
    }

    fn variety(
        &mut self,
        text: &Parsed,
        variety: Variety,
        spacing: Option<Spacing>,
    ) -> Result<(), Mistake> {
        let branches = &text.tree[variety.branches];
        let parts = self.varieties.for_next(variety.mode, branches.len());
        if parts.is_empty() {
            let message =
                format!("the source text has no `{}`", &text.row[variety.keyword.range()]);
            let help =
                "a translation varies in the same way as its source, with any number of branches";
            return Err((message, Some(help.into())));
        }
        let parts = self.out.list(&parts);
        self.index.blanks.push(Blank { parts, ..Blank::default() });
        let head = self.out.open_variety(variety.mode, self.index.blanks.len() as u32 - 1);
        let wordings = branches.iter().enumerate().map(|(index, &branch)| {
            (self.out.branch_key(index), branch_step(text, variety, index), branch)
        });
        let wordings = wordings.collect();
        self.wordings(text, wordings, spacing)?;
        self.out.close_part(head);
        Ok(())
    }

    /// A value of the source, a member of the cast or a `[#grammar]` global; or its name or data.
    fn blank(&mut self, written: &str, usage: Usage) -> Result<u32, Mistake> {
        let name = &*squeezed(written);
        let counts = matches!(usage, Usage::Form(FormKind::Plural | FormKind::Ordinal));
        let (owner, key) = name.rsplit_once('.').unwrap_or((name, ""));
        let whole = self.origin(name).map(|found| (found, ""));
        let ((mut blank, nature), key) = match whole.or_else(|| {
            Some((self.origin(owner).filter(|it| it.1.is_speaker && !it.1.is_collection)?, key))
        }) {
            Some(found) => found,
            None => {
                let known = self.placeholders.iter().map(|value| value.written.as_str());
                let listed: Vec<_> = known.clone().map(|name| format!("`{{{name}}}`")).collect();
                let globals = self.grammar.globals.iter().map(|it| it.declared.name());
                let tested =
                    written.split(|it| !is_name_char(it)).find_map(|it| self.grammar.find(it));
                let help = match closest(written, known.clone().chain(globals)) {
                    _ if let Some(global) = tested => format!(
                        "choose by its value alone, as in `{{{}, select, … other {{…}}}}`",
                        global.declared.name()
                    ),
                    _ if name.contains('"') && known.clone().any(|it| it.contains('"')) => format!(
                        "words in quotes cannot be translated, so keep {} as it is; the writer \
                         can put the words in a `phrase` or a `select`",
                        listed.join(", ")
                    ),
                    Some(meant) => format!("did you mean `{{{meant}}}`?"),
                    None if matches!(usage, Usage::Form(_)) && is_name(written) => format!(
                        "to let every translation choose by a global, the writer marks it \
                         `[#grammar]`{}",
                        if listed.is_empty() {
                            "".into()
                        } else {
                            format!("; this source has {}", listed.join(", "))
                        }
                    ),
                    None if listed.is_empty() => "write `\\{` for a brace that is text".into(),
                    None => format!(
                        "keep what is in braces as the source has it: {}",
                        listed.join(", ")
                    ),
                };
                return Err((format!("the source text has no `{{{written}}}`"), Some(help)));
            }
        };
        if usage == Usage::Listed && !nature.is_collection && !nature.is_tags {
            return Err((
                format!("`list` needs a set or a list, and `{written}` is one value"),
                Some(format!("write `{{{written}}}`")),
            ));
        } else if matches!(usage, Usage::Form(_)) && nature.is_collection {
            return Err((
                format!("`{written}` has many items, so no form can be chosen by it"),
                Some(format!(
                    "write `{{{written}, list, and}}`; to choose by their number, the source text \
                     needs `count({written})`"
                )),
            ));
        } else if !matches!(key, "" | "name") {
            let help = || Some(format!("give it to one, as in `character Mara [#{key}: …]`"));
            let ty = self
                .fields
                .get(key)
                .ok_or_else(|| (format!("no character has a `{key}`"), help()))?;
            (blank.access, blank.ty, blank.key) =
                (Access::Datum as u8, *ty as u8, self.out.text(key));
        } else if usage == Usage::Grouped && nature.is_no_number {
            let help = format!("write `{{{written}}}`");
            return Err((format!("`{written}` is not a number"), Some(help)));
        } else if counts && nature.is_no_number {
            return Err((
                format!("`{written}` is not a number, so it has no plural"),
                Some("`select` chooses by any other value".into()),
            ));
        } else if nature.is_speaker && (!matches!(usage, Usage::Form(_)) || key == "name") {
            blank.access = Access::Name as u8;
        }
        self.index.blanks.push(blank);
        Ok(self.index.blanks.len() as u32 - 1)
    }

    /// Where a value comes from, and what it is.
    fn origin(&mut self, name: &str) -> Option<(Blank, Nature)> {
        let mut own = self.placeholders.iter_mut().find(|value| value.name == name);
        own.iter_mut().for_each(|value| value.is_used = true);
        let cast = match name {
            "speaker" => Some(BlankOrigin::Speaker),
            "player" => Some(BlankOrigin::Player),
            "npc" => Some(BlankOrigin::Npc),
            _ => None,
        };
        let speaker = Nature::of(BaseType::Speaker);
        let (origin, parts, nature) = match (own, cast) {
            (Some(Placeholder { parameter: Some(key), nature, .. }), None) => {
                (BlankOrigin::Parameter, *key, *nature)
            }
            // A phrase that was joined may be shown in another talk, to another cast.
            (Some(own), _) if cast.is_none() || self.is_phrase && own.parameter.is_none() => {
                let parts = self.out.list(&own.parts);
                // Two rolls that are spelt alike differ, so the next use prefers the next of them.
                own.parts.rotate_left(1);
                (BlankOrigin::Source, parts, cast.map_or(own.nature, |_| speaker))
            }
            (_, Some(origin)) => (origin, 0, speaker),
            (_, None) => {
                let global = self.grammar.find(name)?.declared;
                let (name, ty) = (self.out.constant(global.name()), global.ty().base());
                (BlankOrigin::Grammar, self.out.list(&[name, ty as u32]), Nature::of(ty))
            }
        };
        Some((Blank { origin: origin as u8, parts, ..Blank::default() }, nature))
    }
}
