//! New sections, uses and other declarations.

use chinwag::view::Type;
use chinwag_syntax::{ExprKind, RowKind, composed, is_name, quote, speaker_spelling};

use super::draft::{Line, below, indent};
use super::editor::{Editor, headless, not_overridable};
use super::linking::Aim;
use super::parts::{Parts, one_row, read};
use super::placing::reachable_children;
use super::{Argument, Done, Refusal, refuse};
use crate::graph::ModuleParam;
use crate::graph::module_tree::params;
use crate::pool_named;
use crate::row::RowRef;

/// A typed name, as a section or use can have it.
pub(super) fn name_from(typed: &str) -> Result<String, Refusal> {
    let name = typed.split_whitespace().collect::<Vec<_>>().join("_");
    if !is_name(&name) {
        refuse!(
            "`{typed}` cannot be a name. A name is letters, digits and `_`, starts with a letter, \
             and is no keyword."
        )
    }
    Ok(name)
}

impl<'a> Editor<'a> {
    fn is_taken(&self, name: &str) -> bool {
        self.home.module.has_section(name) || self.home.module.use_named(name).is_some()
    }

    pub fn free_name(&self, typed: &str) -> Result<String, Refusal> {
        match name_from(typed)? {
            name if self.is_taken(&name) => {
                refuse!("`{}` already has something called `{name}`.", self.home.view.module)
            }
            name => Ok(name),
        }
    }

    pub fn add_section(&mut self, name: &str, from: Option<&str>) -> Done {
        let name = self.free_name(name)?;
        if let Some(pool) = from.and_then(pool_named) {
            // What is offered must have a menu.
            let offers = |row: RowRef| matches!(row.kind(), RowKind::OfferFrom(it) if composed(row.source(it)) == pool);
            let is_offered = self.places.workspace.scripts().flat_map(RowRef::all).any(offers);
            let body = Vec::from_iter(is_offered.then(|| Line::new("* …")));
            self.append_section(&format!("{name} [in {pool}]"), body);
            return Ok(());
        } else if let Some(from) = from {
            self.link_to(from, Aim { target: &name, takes: 0 }, None)?;
            self.draft.lines().into_iter().for_each(|line| line.is_focus = false);
        }
        self.append_section(&name, Vec::new());
        Ok(())
    }

    /// `header` is what follows its `==`.
    pub fn append_section(&mut self, header: &str, body: Vec<Line>) {
        let end = self.draft.end();
        let gap = (end > 1 && !self.draft.is_blank(end - 1)).then(|| Line::new(""));
        let margin = self.home.module.outermost().next().map_or("", indent);
        let lines = gap.into_iter().chain([Line::focused(format!("== {header}"))]);
        self.draft.insert(end, margin, lines.chain(body).collect());
    }

    pub fn add_declaration(&mut self, typed: &str) -> Done {
        let code = one_row(typed);
        let Some(kind) = read(&code, |row| row.kind()).filter(RowKind::is_declaration) else {
            refuse!(
                "Write a declaration, such as `global gold = 5`, `var asked = false` or `character Ida`."
            )
        };
        let mut lines = vec![Line::focused(code)];
        if let RowKind::OnEnd = kind {
            lines.extend(self.draft.nested(vec![Line::new(": …")]));
        }
        self.declare(lines);
        Ok(())
    }

    pub fn declare_characters(&mut self, names: &[String]) {
        let declaration =
            |name: &String| Line::new(format!("character {}", speaker_spelling(name)));
        if !names.is_empty() {
            let names_listed = names.join(", ");
            self.notices.push(format!(
                "Now every speaker must be declared, so these are too: {names_listed}."
            ));
            self.declare(names.iter().map(declaration).collect());
        }
    }

    /// Puts rows with the declarations that open the file, after the last of their own kind.
    fn declare(&mut self, mut lines: Vec<Line>) {
        let module = self.home.module.clone();
        let opening: Vec<_> =
            module.outermost().take_while(|row| row.kind().is_declaration()).collect();
        let keyword = lines[0].text.split_whitespace().next();
        let alike = opening.iter().rfind(|row| row.code().split_whitespace().next() == keyword);
        match (alike.or(opening.last()), module.outermost().next()) {
            (Some(&last), _) => {
                if alike.is_none() || below(last) > last.line() + 1 {
                    lines.insert(0, Line::new(""));
                }
                self.draft.insert_after(last, lines);
            }
            (None, Some(first)) => {
                lines.push(Line::new(""));
                self.draft.insert_before(first, lines);
            }
            (None, None) => self.draft.insert(self.draft.end(), "", lines),
        }
    }

    /// Sets a declaration's code, or what stands in the brackets of a header or use.
    pub fn set_declaration(&mut self, row: RowRef<'a>, typed: &str) -> Done {
        let (mut parts, typed) = (Parts::of(row), one_row(typed));
        match row.brackets() {
            Some(old) => {
                let new = if typed.is_empty() { typed } else { format!("({typed})") };
                parts
                    .body
                    .replace_range(old.start - row.head().start..old.end - row.head().start, &new);
            }
            None => parts.body = typed,
        }
        let code = if row.row().broken { parts.body } else { parts.to_string() };
        let is_alike = |new: RowRef| {
            new.is_header() == row.is_header()
                && new.kind().is_declaration() == row.kind().is_declaration()
                && (new.row().broken || new.row().span.end as usize == code.len())
        };
        if read(&code, is_alike) != Some(true) {
            refuse!("`{code}` is not one declaration.")
        }
        self.draft.rewrite(row, &code);
        self.draft.focus(row);
        Ok(())
    }

    pub fn set_gives(&mut self, key: &str, typed: Option<&str>) -> Done {
        let section = self.pick(key)?;
        let header = match section.own_row() {
            _ if !section.is_own() => {
                return Err(not_overridable(section.author(), "section headers"));
            }
            Some(row) if row.is_header() => row,
            Some(_) => refuse!("Only a section gives a value."),
            None => return Err(headless()),
        };
        let typed = typed.map(one_row).filter(|it| !it.is_empty());
        let arrow = typed.as_ref().map(|ty| format!(" -> {ty}")).unwrap_or_default();
        if read(&format!("== x{arrow}"), |row| row.gives() == typed.as_deref()) != Some(true) {
            refuse!("Write one type, such as `bool`, `int` or `list of text`.")
        }
        // Neither the type nor a `return` with a value can stand without the other.
        let last = reachable_children(&section).pop();
        match (header.gives(), typed.as_deref().and_then(Self::some_value_of)) {
            (None, Some(value)) => {
                let code = format!("return {value}");
                self.notices.push(format!("It now ends with `{code}`, for you to change."));
                match last
                    .and_then(|it| it.own_row())
                    .filter(|it| it.source(it.row().span) == "return")
                {
                    Some(bare) => self.draft.rewrite(bare, &code),
                    None => self.draft.append(header, vec![Line::new(code)]),
                }
            }
            (Some(_), _) if typed.is_none() => {
                let gives = |row: &RowRef| matches!(row.kind(), RowKind::Return(Some(_)));
                let rows = Vec::from_iter(header.with_block().filter(gives));
                self.tell_of("These no longer give their values", &rows);
                for row in rows {
                    let mut parts = Parts::of(row);
                    parts.body = "return".into();
                    self.draft.rewrite(row, &parts.to_string());
                }
            }
            _ => {}
        }
        let end = header.brackets().map_or(header.head().end, |it| it.end) - header.head().start;
        self.reshape(&section, |parts| parts.body.replace_range(end.., &arrow))
    }

    fn some_value_of(ty: &str) -> Option<String> {
        let value = match Type::named(ty) {
            Type::Bool => "false",
            Type::Int | Type::Float | Type::Any => "0",
            Type::Text | Type::Tags => "\"\"",
            Type::Speaker => "npc",
            Type::Set(_) => "set()",
            Type::List(_) => "list()",
            Type::Enum(name) => return Some(format!("first(all({name}))")),
            Type::Section | Type::Nothing | Type::Unknown => return None,
        };
        Some(value.into())
    }

    pub fn add_use(&mut self, name: &str, alias: Option<&str>, arguments: &[Argument]) -> Done {
        let Some(module) = self.places.module(name) else {
            refuse!("There is no module `{name}`.")
        };
        if module.name == self.home.name {
            refuse!("A module cannot use itself.")
        } else if self.leads_home(name) {
            refuse!(
                "`{name}` already uses `{}`, and modules cannot use each other in a circle.",
                self.home.view.module
            )
        }
        let (params, mut bindings) = (params(&module), Vec::new());
        if let Some(stray) =
            arguments.iter().find(|it| params.iter().all(|param| param.name != it.name))
        {
            refuse!("`{name}` has no param `{}`.", stray.name)
        }
        for param in &params {
            let given =
                arguments.iter().find(|it| it.name == param.name).map(|it| one_row(&it.value));
            match given.filter(|value| !value.is_empty()) {
                Some(value) => {
                    bindings.push(format!("{} = {}", param.name, self.argument(param, value)?))
                }
                None if param.default.is_some() => {}
                None => refuse!("`{name}` needs a value for `{}`.", param.name),
            }
        }
        let alias = match alias.filter(|alias| !alias.trim().is_empty()) {
            Some(alias) => self.free_name(alias)?,
            None => self.spare_alias(name),
        };
        let is_bare = read(&format!("use {name}"), |row| {
            row.used().map(|it| row.source(it.module.span) == name)
        });
        let module = if is_bare == Some(Some(true)) { name.to_owned() } else { quote(name) };
        let bindings =
            if bindings.is_empty() { String::new() } else { format!("({})", bindings.join(", ")) };
        self.declare(vec![Line::focused(format!("use {module}{bindings} as {alias}"))]);
        Ok(())
    }

    /// Whether a module uses the opened dialogue, however indirectly.
    fn leads_home(&self, name: &str) -> bool {
        let (mut pending, mut seen) = (vec![name.to_owned()], rustc_hash::FxHashSet::default());
        while let Some(name) = pending.pop() {
            let Some(module) = self.places.module(&name).filter(|it| seen.insert(it.name.clone()))
            else {
                continue;
            };
            let used = module.uses().iter().filter_map(|(_, row)| row.used());
            pending.extend(used.map(|used| used.module.value(module.script.text()).into_owned()));
        }
        seen.contains(&self.home.name)
    }

    fn spare_alias(&self, module: &str) -> String {
        let stem = module
            .rsplit('/')
            .next()
            .unwrap_or(module)
            .replace(|c: char| !c.is_alphanumeric(), "_");
        let stem = if is_name(&stem) { stem } else { format!("the_{stem}") };
        let numbered = (2..).map(|number| format!("{stem}_{number}"));
        [stem.clone()]
            .into_iter()
            .chain(numbered)
            .find(|alias| !self.is_taken(alias))
            .unwrap_or_default()
    }

    /// A typed value as code. Plain words are taken for a text or a speaker, where one is wanted.
    fn argument(&self, param: &ModuleParam, typed: String) -> Result<String, Refusal> {
        // Whether it is a string, if it is one whole expression.
        let is_string = read(&format!("let x = {typed}"), |row| {
            let RowKind::Variable(variable) = row.kind() else { return None };
            let value =
                row.script.tree[variable].value.filter(|&it| row.expression(it) == typed)?;
            (!row.row().broken).then_some(matches!(row.script.tree[value].kind, ExprKind::Text(_)))
        })
        .flatten();
        let has_text_default = param.default.as_ref().is_some_and(|it| it.starts_with('"'));
        Ok(match param.type_name.as_deref().or(has_text_default.then_some("text")) {
            _ if is_string == Some(true) || self.is_value(&self.home.module, &typed) => typed,
            Some("speaker") => speaker_spelling(&typed),
            Some("text" | "tags") => quote(&typed),
            _ if is_string.is_some() || typed.starts_with('(') && typed.ends_with(')') => typed,
            _ => refuse!("`{typed}` is not a value for `{}`.", param.name),
        })
    }
}
