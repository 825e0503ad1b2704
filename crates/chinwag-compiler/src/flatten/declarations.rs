//! Writes each instance's declarations and sections, and what is visible everywhere.

use chinwag::format::{Declared, Pos, Role, SymbolKind, split_names};
use chinwag::view::At;
use chinwag_syntax::{RowKind, Str, is_id, speaker_spelling};
use rustc_hash::FxHashSet;

use super::names::Space;
use super::{Flattener, Written};
use crate::interface::speaker_name;

impl<'s> Flattener<'s> {
    pub(super) fn write_instance(&mut self, instance: u32) -> Written {
        let (page, code) = (self.page(instance)?, self.story.code_of(instance));
        self.write_gap();
        if instance != self.root {
            self.write_title(instance)?;
        }
        page.heading().for_each(|comment| self.write_row(0, comment));
        let in_source_order = |symbols: std::ops::Range<u32>| {
            let mut symbols: Vec<u32> = symbols.collect();
            symbols.sort_by_key(|&symbol| page.script.sites[symbol as usize].row);
            symbols
        };
        let sections = code.symbols_of(SymbolKind::Section);
        // A module with a required param is only ever asked for the phrase that a global begins as.
        let plays = self.story.instance_record(instance).plays_sections();
        let first = code.symbols_of(if plays { SymbolKind::Var } else { SymbolKind::Phrase }).start;
        for symbol in in_source_order(first..sections.start) {
            let declared = Declared { instance, symbol };
            let name = self.names.symbol(declared);
            self.write_declaration(declared, Some(name))?;
        }
        if !plays {
            return Ok(());
        }
        for symbol in in_source_order(code.symbols_of(SymbolKind::Use)) {
            self.include(self.story.used_instance(instance, symbol));
        }
        for symbol in in_source_order(sections) {
            self.write_section(
                self.story.at(Pos { instance, node: code.symbols.at(symbol).value }),
            )?;
        }
        if self.is_rehearsal {
            code.on_ends()
                .try_for_each(|node| self.write_body(self.story.at(Pos { instance, node }), 0))?;
        }
        self.write_stray_comments(instance, page.script.tree.rows.len(), 0);
        Ok(())
    }

    fn write_title(&mut self, instance: u32) -> Written {
        let (story, own) = (self.story, self.story.instance_record(instance));
        let (prefix, module) = (self.names.prefix(instance), story.module_name(own.module));
        if own.role() != Role::Used {
            self.write_row(0, &format!("// ---- {prefix}: the shared copy of {module} ----"));
            return Ok(());
        }
        let line = story.symbol(Declared { instance: own.parent, symbol: own.symbol }).line;
        let place = story.location_in(story.instance_record(own.parent).module, line);
        self.write_row(0, &format!("// ---- {prefix}: {module}, as used at {place} ----"));
        if let Some(row) = self.page(own.parent)?.script.sites[own.symbol as usize].row {
            self.write_stray_comments(own.parent, row, 0);
        }
        Ok(())
    }

    /// With no new name, the declaration keeps its own.
    pub(super) fn write_declaration(
        &mut self,
        declared: Declared,
        name: Option<String>,
    ) -> Written {
        let (instance, page) = (declared.instance, self.page(declared.instance)?);
        let site = page.script.sites[declared.symbol as usize];
        let Some(row) = site.row.map(|row| page.row(row)) else { return Ok(()) };
        let mut text = match (self.passed_value(declared)?, name) {
            (Some(value), Some(name)) => {
                format!("param {name}: {} = {value}", self.story.signature(declared))
            }
            (_, Some(name)) => {
                let end =
                    if instance == self.root { row.span.end as usize } else { page.head(row).end };
                let keyword = page.text[row.span.start as usize..site.name.start as usize].trim();
                let rest = self.splice(instance, site.name.end as usize..end)?;
                format!("{keyword} {name}{}{rest}", if rest.starts_with(':') { "" } else { " " })
            }
            (_, None) => self.splice(instance, row.span.range())?,
        };
        text.extend(page.comment_after(row).into_iter().flat_map(|comment| [" ", comment]));
        self.write_comments(instance, site.row, 0)?;
        self.write_row(0, &text);
        Ok(())
    }

    /// What a use passes for a param.
    fn passed_value(&mut self, param: Declared) -> Written<Option<String>> {
        let used = self.story.instance_record(param.instance);
        if used.role() != Role::Used || self.story.symbol(param).kind() != SymbolKind::Param {
            return Ok(None);
        }
        let (page, name) = (self.page(used.parent)?, self.story.symbol_name(param));
        let tree = &page.script.tree;
        let row = page.script.sites[used.symbol as usize].row.map(|row| page.row(row).kind);
        let Some(RowKind::Use(row)) = row else { return Ok(None) };
        let passed =
            tree[tree[row].bindings].iter().find(|binding| page.source(binding.name) == name);
        passed.map(|binding| self.splice(used.parent, tree[binding.value].span.range())).transpose()
    }

    fn write_section(&mut self, section: At<'s>) -> Written {
        let (instance, page) = (section.pos.instance, self.page(section.pos.instance)?);
        let mut header = format!("== {}", self.target_name(section));
        let parameters =
            section.parameters().map(|(name, ty)| format!("{}: {ty}", self.names.local(name)));
        let parameters = parameters.collect::<Vec<_>>().join(", ");
        if !parameters.is_empty() {
            header += &format!("({parameters})");
        }
        if let Some(row) = page.row_of(section) {
            header += &self.condition_attribute(section)?;
            header += &self.other_attributes(section, row)?;
            header.extend(page.comment_after(row).into_iter().flat_map(|comment| [" ", comment]));
        }
        self.write_gap();
        self.write_comments(instance, page.index_of(section), 0)?;
        self.write_row(0, &header);
        if self.found.entrances.contains(&section.pos) {
            self.write_entering(instance, 0);
        }
        self.write_body(section, 0)
    }

    /// The copies of each `[once per game]` statement that has several.
    fn shared_marks(&self) -> Vec<Vec<Pos>> {
        let mut shared =
            Vec::from_iter(self.found.copies.values().filter(|copies| copies.len() > 1).cloned());
        shared.sort_unstable();
        shared
    }

    pub(super) fn name_shared_marks(&mut self) {
        let statements = self.shared_marks().concat();
        self.found.anchors.extend(statements);
    }

    /// The module's attributes, and the declarations that `body` needs.
    pub(super) fn write_preamble(&mut self, body: &str) -> Written<String> {
        let (story, page) = (self.story, self.page(self.root)?);
        let attributes = page.script.tree[page.script.tree.module_attributes].iter();
        let attributes: Vec<_> = attributes.map(|attribute| page.source(attribute.span)).collect();
        if !attributes.is_empty() {
            self.write_row(0, &attributes.join(" "));
        }
        self.write_row(
            0,
            &format!(
                "// {}, with all that it uses and every override applied.",
                story.instance_path(self.root)
            ),
        );
        if page.language != crate::Settings::default().language {
            self.write_row(
                0,
                &format!("// It needs the setting `language = {:?}`.", page.language),
            );
        }
        let globals = (0..).zip(story.links.globals.iter().copied());
        let of_kind =
            |kind| globals.clone().filter(move |&(_, global)| story.symbol(global).kind() == kind);
        for (index, global) in globals.clone() {
            // The host may name any character as the npc.
            if self.found.globals.contains(index)
                || story.symbol(global).kind() == SymbolKind::Character
            {
                self.write_declaration(global, None)?;
            }
        }
        if of_kind(SymbolKind::Character).next().is_some() {
            self.declare_speakers();
        }
        let written = self.out.clone();
        let is_gap = |letter: char| !is_id(letter.encode_utf8(&mut [0; 4]));
        let words: FxHashSet<&str> = body.split(is_gap).chain(written.split(is_gap)).collect();
        for (_, global) in of_kind(SymbolKind::Enum) {
            let mut names = split_names(story.signature(global)).chain([story.symbol_name(global)]);
            if names.any(|name| words.contains(name)) {
                self.write_declaration(global, None)?;
            }
        }
        for copies in self.shared_marks() {
            let name = self.names.for_statement(copies[0], Space::Value, "spent");
            let seen: Vec<_> = copies
                .iter()
                .map(|&copy| format!("seen({})", self.target_name(story.at(copy))))
                .collect();
            self.write_row(0, &format!("let {name} = {}", any_of(&seen)));
        }
        Ok(std::mem::take(&mut self.out))
    }

    /// A game that declares no characters has speakers who need declaring beside a mod's.
    fn declare_speakers(&mut self) {
        let mut declared = FxHashSet::default();
        for (module, start) in self.found.speakers.items.clone() {
            let Ok(page) = self.page(module) else { continue };
            let span = page.trace.names[&start].0;
            let name =
                speaker_name(Str { span, quoted: page.source(span).starts_with('"') }, page.text);
            if self.story.find_global(SymbolKind::Character, &name).is_none()
                && declared.insert(name.clone())
            {
                self.write_row(0, &format!("character {}", speaker_spelling(&name)));
            }
        }
    }
}

/// Long lists are halved, since an expression may only be so deep.
fn any_of(terms: &[String]) -> String {
    if terms.len() <= 8 {
        return terms.join(" or ");
    }
    let (left, right) = terms.split_at(terms.len() / 2);
    format!("({}) or ({})", any_of(left), any_of(right))
}
