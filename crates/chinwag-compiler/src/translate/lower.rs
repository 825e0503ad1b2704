//! Checks one translated text against its source, and writes its parts.

use chinwag::format::*;
use chinwag::view::Type;
use chinwag_syntax::{self as syntax, CaseKey, Diagnostic, Form, FormKind, Part, Variety, closest};
use rustc_hash::FxHashMap;

use super::parsed::Parsed;
use super::placeholder::{Nature, Placeholder};
use crate::emit::{Output, parameter_key};
use crate::locale::{lists, numbers};
use crate::plural::PluralRules;
use crate::typing::Mistake;

/// A form needs a case for each category that a number below this falls in.
const COMMON_NUMBERS: i64 = 200;

/// An expression without its blanks, by which source and translation are matched.
fn squeezed(written: &str) -> String {
    written.split_whitespace().collect()
}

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
    /// The mode and the part of each variety of the source.
    varieties: Vec<(PickMode, u32)>,
}

impl<'a> Book<'a> {
    pub fn new(rules: &'a PluralRules<'a>, fields: FxHashMap<&'a str, BaseType>) -> Self {
        let mut out = Output::new();
        out.code.plural_ranges = rules.ranges().to_vec();
        lists::add_patterns(rules.language, &mut out.code);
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
            varieties: Vec::new(),
        }
    }

    /// Returns the translation as [`Translated::text`] has it.
    pub fn add(
        &mut self,
        code: &Code,
        node: Node,
        parameters: &[(&str, Type)],
        source: &Parsed,
        translation: &Parsed,
    ) -> Result<Run, Mistake> {
        self.find_placeholders(code, node, source);
        self.add_parameters(parameters);
        let text = match translation.plain() {
            Some(words) => self.out.code.add_text(&words),
            None => {
                let first = self.out.push_part(PartKind::Start, 0, 0);
                self.parts(translation, translation.parts(), node.kind() != NodeKind::Phrase)?;
                self.out.code.parts[first].a = self.out.code.parts.len() as u32;
                Run { start: first as u32, len: NONE }
            }
        };
        match self.placeholders.iter().find(|value| value.is_shown && !value.is_used) {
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
        let varieties = varieties.map(|(index, part)| (part.as_variety().0, index));
        self.varieties = varieties.take(source.variety_count()).collect();
        let compiled = compiled.filter(|(_, part)| part.has_value());
        for ((written, is_shown), (index, part)) in source.values().zip(compiled) {
            let name = squeezed(&written);
            let known = self
                .placeholders
                .iter()
                .position(|other| other.name == name)
                .unwrap_or_else(|| {
                    self.placeholders.push(Placeholder { written, name, ..Placeholder::default() });
                    self.placeholders.len() - 1
                });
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

    fn parts(&mut self, text: &Parsed, parts: &[Part], allows_markup: bool) -> Result<(), Mistake> {
        for &part in parts {
            match part {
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
                Part::Form(form) => self.form(text, text.tree[form], allows_markup)?,
                Part::Variety(variety) => self.variety(text, text.tree[variety], allows_markup)?,
                Part::Open(_) | Part::Empty(_) if !allows_markup => {
                    return Err(("a phrase is plain text, so it cannot hold markup".into(), None));
                }
                _ => self.out.fixed_part(part, &text.tree, &text.row),
            }
        }
        Ok(())
    }

    fn form(&mut self, text: &Parsed, form: Form, allows_markup: bool) -> Result<(), Mistake> {
        let (subject, cases) = (text.spelling(form.subject), &text.tree[form.cases]);
        let blank = self.blank(&subject, Usage::Form(form.kind))?;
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
        for case in cases {
            let key = self.out.case_key(case.key, &text.row);
            let part = self.out.push_part(PartKind::Case, key, 0);
            self.parts(text, &text.tree[case.text], allows_markup)?;
            self.out.close_part(part);
        }
        self.out.close_part(head);
        Ok(())
    }

    /// Each follows the source's next of the same mode, and after the last its first again.
    fn variety(&mut self, text: &Parsed, variety: Variety, markup: bool) -> Result<(), Mistake> {
        let is_alike = |it: &(PickMode, u32)| it.0 == variety.mode;
        let Some(first) = self.varieties.iter().position(is_alike) else {
            let message =
                format!("the source text has no `{}`", &text.row[variety.keyword.range()]);
            let help =
                "a translation varies in the same way as its source, with any number of branches";
            return Err((message, Some(help.into())));
        };
        let parts = Vec::from_iter(self.varieties.iter().filter(|it| is_alike(it)).map(|it| it.1));
        self.varieties[first..].rotate_left(1);
        let parts = self.out.list(&parts);
        self.index.blanks.push(Blank { parts, ..Blank::default() });
        let head = self.out.open_variety(variety.mode, self.index.blanks.len() as u32 - 1);
        for (index, &branch) in text.tree[variety.branches].iter().enumerate() {
            let part = self.out.open_branch(index);
            self.parts(text, &text.tree[branch], markup)?;
            self.out.close_part(part);
        }
        self.out.close_part(head);
        Ok(())
    }

    /// A value of the source, a member of the cast, or the name or data of either.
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
                let help = match closest(written, known.clone()) {
                    _ if name.contains('"') && known.clone().any(|it| it.contains('"')) => format!(
                        "words in quotes cannot be translated, so keep {} as it is; the writer \
                         can put the words in a `phrase` or a `select`",
                        listed.join(", ")
                    ),
                    Some(meant) => format!("did you mean `{{{meant}}}`?"),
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
        let cast = |origin: BlankOrigin| {
            Some((
                Blank { origin: origin as u8, ..Blank::default() },
                Nature::of(BaseType::Speaker),
            ))
        };
        match name {
            "speaker" => cast(BlankOrigin::Speaker),
            "player" => cast(BlankOrigin::Player),
            "npc" => cast(BlankOrigin::Npc),
            _ => own.map(|own| {
                if let Some(parts) = own.parameter {
                    let origin = BlankOrigin::Parameter as u8;
                    return (Blank { origin, parts, ..Blank::default() }, own.nature);
                }
                let parts = self.out.list(&own.parts);
                // Two rolls that are spelt alike differ, so the next use prefers the next of them.
                own.parts.rotate_left(1);
                (Blank { parts, ..Blank::default() }, own.nature)
            }),
        }
    }
}
