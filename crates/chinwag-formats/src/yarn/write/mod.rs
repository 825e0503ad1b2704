//! Writes each file as a module: what it is first to use, then its sections.

use std::collections::{BTreeMap, HashMap, HashSet};

use chinwag_syntax::{Diagnostic, Place, is_id};

use super::Saliency;
use super::flow::Flow;
use super::model::{Script, Tag};
use super::project::Strings;
use super::types::Types;
use crate::Imported;
use crate::writer::{Attributes, Expr, Locales, Names, Writer};
use declarations::{GameCall, Symbols};

mod calls;
mod declarations;
mod forms;
mod layout;
mod loose;
mod once;
mod rounding;
mod sections;
mod statements;
mod text;
mod values;

struct Translator<'a> {
    flow: &'a Flow<'a>,
    types: &'a Types<'a>,
    strings: &'a [Strings],
    saliency: Saliency,
    symbols: Symbols<'a>,
    /// By keyword, `command` or `query`, and name.
    game_calls: BTreeMap<(&'static str, String), GameCall>,
    /// The commands whose names cannot be kept, each of which is told once.
    commands_by_text: HashSet<String>,
    /// The ids that each module has taken, and what became of Yarn's.
    ids: Vec<Names>,
    line_ids: HashMap<&'a str, String>,
    locales: Locales,
    /// The translation of a speaker's name, by language and name.
    speakers: HashMap<(&'a str, String), String>,
    spellings: forms::Spellings,
    module: usize,
    section: usize,
    out: Writer,
    log: &'a mut Vec<Diagnostic>,
}

pub fn project<'a>(
    scripts: &'a [Script],
    flow: &'a Flow<'a>,
    types: &'a Types<'a>,
    strings: &'a [Strings],
    saliency: Saliency,
    imported: &mut Imported,
    log: &'a mut Vec<Diagnostic>,
) {
    let mut translator = Translator {
        flow,
        types,
        strings,
        saliency,
        symbols: Symbols::new(scripts, flow, types, log),
        game_calls: BTreeMap::new(),
        commands_by_text: HashSet::new(),
        ids: Vec::new(),
        line_ids: HashMap::new(),
        locales: Locales::default(),
        speakers: HashMap::new(),
        spellings: forms::spellings(scripts),
        module: 0,
        section: 0,
        out: Writer::new(),
        log,
    };
    translator.take_line_ids(scripts);
    let mut bodies: Vec<_> = scripts.iter().map(|_| Writer::new()).collect();
    let mut rounds = vec![false; scripts.len()];
    for (index, section) in flow.sections.iter().enumerate() {
        (translator.section, translator.module) = (index, section.module);
        std::mem::swap(&mut translator.out, &mut bodies[section.module]);
        translator.write_section();
        rounds[section.module] |= translator.symbols.rounding.take_calls();
        std::mem::swap(&mut translator.out, &mut bodies[section.module]);
    }
    for (module, script) in scripts.iter().enumerate() {
        translator.module = module;
        translator.statements(&script.declarations);
        rounds[module] |= translator.symbols.rounding.take_calls();
        bodies[module].append(std::mem::replace(&mut translator.out, Writer::new()));
    }
    let heads = translator.heads(scripts);
    for (index, (mut out, body)) in heads.into_iter().zip(bodies).enumerate() {
        out.blank();
        if rounds[index] {
            out.at(1).row(translator.symbols.rounding.declaration());
            out.blank();
        }
        out.append(body);
        out.blank();
        scripts[index].last_comments.iter().for_each(|comment| out.comment(comment));
        imported.sources.push(out.finish(&flow.modules[index], &scripts[index].file));
    }
    imported.files.extend(translator.locales.into_files().chain(layout::files(flow)));
}

impl Translator<'_> {
    fn at(&mut self, place: &Place) -> &mut Writer {
        self.out.at(place.line())
    }

    /// A name of a module, as the one being written must spell it.
    fn path(&self, module: usize, name: &str) -> String {
        if module == self.module {
            return name.to_owned();
        }
        format!("{}.{name}", self.flow.modules[module])
    }

    /// Takes the id that this row would derive here, for one that is written otherwise.
    fn id_of_row(&mut self, row: &str) -> String {
        let script = format!("== {}\n{row}\n", self.flow.sections[self.section].name);
        let tree = chinwag_syntax::parse(&script);
        let id = tree.rows.last().and_then(|row| row.id(&script));
        self.ids[self.module].unique(id.as_deref().unwrap_or("row").to_owned())
    }

    fn target(&self, section: usize) -> String {
        let section = &self.flow.sections[section];
        self.path(section.module, &section.name)
    }
}

/// The words with `_` for whatever an id or key cannot hold.
fn as_id(words: &str) -> String {
    let legal = |c: char| if is_id(c.encode_utf8(&mut [0; 4])) { c } else { '_' };
    words.chars().map(legal).collect()
}

fn with_priority(attributes: Attributes, priority: usize) -> Attributes {
    if priority == 0 { attributes } else { attributes.with(format_args!("priority {priority}")) }
}

/// Adds hashtags or headers as data. A key that is `taken`, or repeated, gets a number.
fn with_data(mut attributes: Attributes, tags: &[Tag], taken: &[&str]) -> Attributes {
    let mut keys = Names::new();
    if !tags.is_empty() {
        taken.iter().for_each(|&key| _ = keys.unique(key.to_owned()));
    }
    for (key, value) in tags {
        let lead = if key.starts_with(char::is_alphabetic) { "" } else { "_" };
        let key = keys.unique(format!("{lead}{}", as_id(key)));
        attributes = match value {
            Some(value) => attributes.data(&key, &Expr::text(value)),
            None => attributes.with(format_args!("#{key}")),
        };
    }
    attributes
}
