//! Writes each instance's declarations and sections, and what is visible everywhere.

use chinwag::view::{At, Declared, Instance, SymbolKind, Type};
use chinwag_syntax::{RowKind, speaker_spelling};

use super::differences::holds_sections;
use super::names::{Key, values};
use super::page::SourceRow;
use super::statements::Block;
use super::{Flattener, Written};

impl<'s> Flattener<'s> {
    /// The module's attributes, and the declarations that belong to no one instance.
    pub(super) fn write_preamble(&mut self) -> Written {
        let (story, page) = (self.root.story, self.page(self.root)?);
        let attributes = page.script.tree[page.script.tree.module_attributes].iter();
        let attributes = Vec::from_iter(attributes.map(|attribute| page.source(attribute.span)));
        if !attributes.is_empty() {
            self.write(0, &attributes.join(" "));
        }
        let path = self.root.path();
        self.write(0, &format!("// {path}, with all that it uses and every override applied."));
        if page.language != crate::Settings::default().language {
            self.write(0, &format!("// It needs the setting `language = {:?}`.", page.language));
        }
        if self.root.start().is_none() && self.found.instances.iter().any(|it| it.start().is_some())
        {
            let first = SourceRow { page, instance: self.root, index: Some(0) };
            self.warn(
                first,
                "this module has nothing to play; a talk with the flattened script \
                starts in what it uses",
            );
        }
        for global in story.globals() {
            // The host may name any character as the npc, or any variant in an answer.
            let is_for_host = matches!(global.kind(), SymbolKind::Character | SymbolKind::Enum);
            let is_named = match global.kind() == SymbolKind::Pool {
                true => self.found.pools.contains(global.name()),
                false => self.found.globals.contains(global.name()),
            };
            if is_for_host || is_named {
                self.write_declaration(global)?;
            }
        }
        // A game that declares no characters has speakers who need declaring beside a mod's.
        if story.globals().any(|global| global.kind() == SymbolKind::Character) {
            for name in
                self.found.speakers.clone().iter().filter(|it| story.character(it).is_none())
            {
                self.write(0, &format!("character {}", speaker_spelling(name)));
            }
        }
        for (mark, copies) in self.found.copies.clone().into_iter().filter(|it| it.1.len() > 1) {
            let seen = copies.into_iter().map(|it| format!("seen({})", self.name_of(story.at(it))));
            let (seen, name) =
                (Vec::from_iter(seen), self.names.helper_at(story.at(mark), "spent"));
            self.write(0, &format!("let {name} = {}", any_of(&seen)));
        }
        Ok(())
    }

    pub(super) fn write_instance(&mut self, instance: Instance<'s>) -> Written {
        let (page, module) = (self.page(instance)?, instance.module_name());
        let prefix = self.names.prefix(instance);
        if let Some(prefix) = prefix.strip_suffix('_') {
            let what = match instance.made_by() {
                Some(used) => format!("{module}, as used at {}", used.location()),
                None => format!("the shared copy of {module}"),
            };
            self.write(0, &format!("\n// ---- {prefix}: {what} ----"));
            if let Some(used) = instance.made_by() {
                self.write_stray_comments(0, self.page(used.instance)?.declaring(used));
            }
        }
        page.heading().for_each(|comment| self.write(0, comment));
        // A module with a required param is only ever asked for the phrase that a global begins as.
        let plays = instance.plays_sections();
        let own = values(instance).filter(|it| plays || it.kind() == SymbolKind::Phrase);
        let mut own = Vec::from_iter(own);
        own.sort_by_key(|&declared| page.declaring(declared).index);
        own.into_iter().try_for_each(|declared| self.write_declaration(declared))?;
        if plays {
            let uses = instance.ties().into_iter().filter_map(|tie| tie.used);
            uses.for_each(|used| self.include(used.used()));
            self.write_way_to_start(instance);
            let mut roots = instance.roots();
            roots.retain(|&root| !self.is_member(root));
            roots.into_iter().try_for_each(|root| self.write_root(root))?;
            let end = SourceRow { page, instance, index: Some(page.script.tree.rows.len()) };
            self.write_stray_comments(0, end);
        }
        Ok(())
    }

    fn write_declaration(&mut self, declared: Declared<'s>) -> Written {
        let row = self.page(declared.instance)?.declaring(declared);
        let (head, site) = (row.head(), row.page.script.sites[declared.index as usize]);
        if let Some(value) = declared.value() {
            self.check_value(row, value, holds_sections(declared.ty()));
        } else if declared.kind() == SymbolKind::Phrase {
            let text = declared.statement().text();
            self.check_language(row, text)?;
            text.expressions().for_each(|value| self.check_value(row, value, false));
        }
        let text = if declared.is_global() {
            self.splice(row, row.get().map_or(head, |row| row.span.range()))
        } else if let Some(value) = self.passed_value(declared)? {
            format!("param {}: {} = {value}", self.names.of(declared), declared.ty())
        } else {
            let rest = self.splice(row, site.name.end as usize..head.end);
            let gap = if rest.starts_with([':', '(']) { "" } else { " " };
            format!("{} {}{gap}{rest}", declared.kind().word(), self.names.of(declared))
        };
        self.write_commented(0, row, None, text);
        Ok(())
    }

    /// What a use passes for a param.
    fn passed_value(&mut self, param: Declared<'s>) -> Written<Option<String>> {
        let Some(used) = param.instance.made_by() else { return Ok(None) };
        let row = self.page(used.instance)?.declaring(used);
        let (RowKind::Use(tie), tree) = (row.kind(), &row.page.script.tree) else {
            return Ok(None);
        };
        let passed =
            tree[tree[tie].bindings].iter().find(|it| row.page.source(it.name) == param.name());
        Ok(passed.map(|passed| self.splice(row, tree[passed.value].span.range())))
    }

    /// A section or `on end`.
    pub(super) fn write_root(&mut self, root: At<'s>) -> Written {
        let mut head = match root.section() {
            Some(section) => format!("== {}", self.names.of(section)),
            None if self.stacks_endings() => format!("== {}", self.names.helper_at(root, "on_end")),
            None => "on end".into(),
        };
        let local = |(name, ty)| format!("{}: {ty}", self.names.give(self.root, Key::Local, name));
        let parameters = Vec::from_iter(root.parameters().map(local));
        if !parameters.is_empty() {
            head += &format!("({})", parameters.join(", "));
        }
        if let Some(gives) = root.section().map(|it| it.ty()).filter(|&it| it != Type::Nothing) {
            head += &format!(" -> {gives}");
        }
        let depth = usize::from(head == "on end");
        self.write(0, "");
        self.write_row(root, head, &mut Block::default())?;
        self.write_entering(root, 0);
        self.write_block(root, &mut Block::at_depth(depth))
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
