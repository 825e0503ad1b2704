//! Checks one translated text against its source, and writes its parts.

use chinwag::format::*;
use chinwag_syntax::{
    self as syntax, Case, CaseKey, Diagnostic, ExprId, Form, FormKind, Part, Tree, closest,
};
use rustc_hash::FxHashMap;

use crate::emit::Output;
use crate::plural::PluralRules;
use crate::typing::Mistake;

/// A form needs a case for each category that a number below this falls in.
const COMMON_NUMBERS: i64 = 200;

/// A text on its own.
pub(super) struct Parsed {
    row: String,
    tree: Tree,
    text: syntax::Text,
}

impl Parsed {
    pub fn of(text: &str) -> Result<Self, Mistake> {
        let row = text.trim().replace("\r\n", "\n").replace(['\n', '\r'], "\\n");
        let (tree, text) = syntax::parse_text(&row);
        match tree.errors.first() {
            Some(error) => Err((error.message.clone(), error.help.clone())),
            None => Ok(Self { row, tree, text }),
        }
    }

    fn parts(&self) -> &[Part] {
        &self.tree[self.text]
    }

    /// Its words, if it has no values or markup.
    pub fn plain(&self) -> Option<String> {
        let &[Part::Literal { span, .. }] = self.parts() else { return None };
        let mut words = String::new();
        syntax::unescape_text(&self.row[span.range()], &mut words);
        Some(words)
    }

    /// As [`Code::wording`] has it.
    pub fn wording(&self) -> u32 {
        match self.plain().filter(|_| self.row.len() <= usize::from(u16::MAX)) {
            Some(words) => fingerprint(&words),
            None => crate::emit::rich_wording(self.parts(), &self.tree, &self.row),
        }
    }

    /// As [`Code::gist`] has it.
    pub fn gist(&self) -> u32 {
        crate::emit::rich_gist(self.text, &self.tree, &self.row).unwrap_or_else(|| self.wording())
    }

    fn spelling(&self, expr: ExprId) -> String {
        forms::composed(&self.row[self.tree[expr].span.range()]).into_owned()
    }

    /// Each value in the order of the compiled parts, and whether the player gets to see it.
    fn values(&self) -> impl Iterator<Item = (String, bool)> {
        let tree = &self.tree;
        let counts = |case: &Case| tree[case.text].iter().any(|it| matches!(it, Part::Count(_)));
        tree.walk(syntax::Node::Text(self.text)).filter_map(move |node| match node {
            syntax::Node::Part(Part::Value(expr)) => Some((self.spelling(expr), true)),
            syntax::Node::Part(Part::List(listing)) => {
                Some((self.spelling(tree[listing].items), true))
            }
            syntax::Node::Part(Part::Form(form)) => {
                Some((self.spelling(tree[form].subject), tree[tree[form].cases].iter().any(counts)))
            }
            _ => None,
        })
    }
}

/// An expression without its blanks, by which source and translation are matched.
fn squeezed(written: &str) -> String {
    written.split_whitespace().collect()
}

/// A value of the source text.
#[derive(Default)]
struct Placeholder {
    written: String,
    /// As [`squeezed`] has it.
    name: String,
    parts: Vec<u32>,
    is_shown: bool,
    is_speaker: bool,
    is_no_number: bool,
    is_used: bool,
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
}

impl<'a> Book<'a> {
    pub fn new(rules: &'a PluralRules<'a>, fields: FxHashMap<&'a str, BaseType>) -> Self {
        let mut out = Output::new();
        out.code.plural_ranges = rules.ranges().to_vec();
        out.add_list_patterns(rules.language);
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
        }
    }

    /// Returns the translation as [`Translated::text`] has it.
    pub fn add(
        &mut self,
        code: &Code,
        node: Node,
        source: &Parsed,
        translation: &Parsed,
    ) -> Result<Run, Mistake> {
        self.find_placeholders(code, node, source);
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
            let (placeholder, op) = (&mut self.placeholders[known], code.ops.at(part.a));
            placeholder.parts.push(index);
            placeholder.is_shown |= is_shown;
            placeholder.is_speaker |= op.code() == OpCode::Name;
            placeholder.is_no_number |= placeholder.is_speaker
                || op.code() == OpCode::Collective && op.mode == Collective::Shown as u8
                || op.code() == OpCode::Read
                    && !matches!(
                        BaseType::from_byte(op.mode),
                        BaseType::Int | BaseType::Float | BaseType::Any
                    );
        }
    }

    fn parts(&mut self, text: &Parsed, parts: &[Part], allows_markup: bool) -> Result<(), Mistake> {
        for &part in parts {
            match part {
                Part::Value(expr) => {
                    let blank = self.blank(&text.spelling(expr), None)?;
                    self.out.push_part(PartKind::Value, blank, 0);
                }
                Part::List(listing) => {
                    let syntax::Listing { items, joint, .. } = text.tree[listing];
                    let blank = self.blank(&text.spelling(items), None)?;
                    self.out.push_part(PartKind::List, blank, joint as u32);
                }
                Part::Form(form) => self.form(text, text.tree[form], allows_markup)?,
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
        let blank = self.blank(&subject, Some(form.kind))?;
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
        let head = self.out.open_form(form, blank);
        for case in cases {
            let key = self.out.case_key(case.key, &text.row);
            let part = self.out.push_part(PartKind::Case, key, 0);
            self.parts(text, &text.tree[case.text], allows_markup)?;
            self.out.close_part(part);
        }
        self.out.close_part(head);
        Ok(())
    }

    /// A value of the source, a member of the cast, or the name or data of either.
    fn blank(&mut self, written: &str, form: Option<FormKind>) -> Result<u32, Mistake> {
        let name = &*squeezed(written);
        let counts = matches!(form, Some(FormKind::Plural | FormKind::Ordinal));
        let (owner, key) = name.rsplit_once('.').unwrap_or((name, ""));
        let whole = self.origin(name).map(|found| (found, ""));
        let ((mut blank, is_speaker, is_no_number), key) = match whole
            .or_else(|| Some((self.origin(owner).filter(|it| it.1)?, key)))
        {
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
        if !matches!(key, "" | "name") {
            let help = || Some(format!("give it to one, as in `character Mara [#{key}: …]`"));
            let ty = self
                .fields
                .get(key)
                .ok_or_else(|| (format!("no character has a `{key}`"), help()))?;
            (blank.access, blank.ty, blank.key) =
                (Access::Datum as u8, *ty as u8, self.out.text(key));
        } else if counts && is_no_number {
            return Err((
                format!("`{written}` is not a number, so it has no plural"),
                Some("`select` chooses by any other value".into()),
            ));
        } else if is_speaker && (form.is_none() || key == "name") {
            blank.access = Access::Name as u8;
        }
        self.index.blanks.push(blank);
        Ok(self.index.blanks.len() as u32 - 1)
    }

    /// Where a value comes from, whether it is a speaker, and whether it is sure to be no number.
    fn origin(&mut self, name: &str) -> Option<(Blank, bool, bool)> {
        let mut own = self.placeholders.iter_mut().find(|value| value.name == name);
        own.iter_mut().for_each(|value| value.is_used = true);
        let cast = |origin: BlankOrigin| {
            Some((Blank { origin: origin as u8, ..Blank::default() }, true, true))
        };
        match name {
            "speaker" => cast(BlankOrigin::Speaker),
            "player" => cast(BlankOrigin::Player),
            "npc" => cast(BlankOrigin::Npc),
            _ => own.map(|own| {
                let parts = self.out.list(&own.parts);
                // Two rolls that are spelt alike differ, so the next use prefers the next of them.
                own.parts.rotate_left(1);
                (Blank { parts, ..Blank::default() }, own.is_speaker, own.is_no_number)
            }),
        }
    }
}
