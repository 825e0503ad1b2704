//! What could be typed at a place.

mod context;

use std::collections::BTreeSet;

use chinwag::view::{SymbolKind, Type, VARIETY_MODES};
use chinwag_compiler::{Declaration, LocalRole, Names, Symbol};
use chinwag_syntax::*;

use super::hover::{described, described_local};
use super::index::Index;
use super::{TextPosition, TextRange, TokenKind};
use crate::row::RowRef;
use crate::{Script, Workspace};
use context::{Wanted, item_in, open_call, wanted};

pub(super) const FORMS: &[&str] = &["plural", "selectordinal", "select"];
pub(super) const PICK_MODES: &[&str] =
    &["first", "random", "sequence", "cycle", "shuffle", "best", "specific", "rarest"];
const COLLECTIONS: [&str; 2] = ["set of ", "list of "];
const CAST: &[&str] = &["player", "npc"];

shared! {
    /// All that fits the place, whatever has been typed of it: the editor narrows it down.
    #[derive(Default)]
    pub struct Completions {
        /// What has been typed, which an item replaces.
        pub range: TextRange,
        pub items: Vec<Completion>,
    }

    pub struct Completion {
        pub text: String,
        pub kind: TokenKind,
        /// A type, or the row that an id names.
        pub detail: Option<String>,
    }
}

pub fn complete(workspace: &Workspace, file: &str, at: TextPosition) -> Option<Completions> {
    let (index, script) = (Index::of(workspace)?, workspace.script(file)?);
    let (module, source) = (index.module_of(script), &script.source.file);
    let end = at.offset(source);
    let (mut offer, row) = Candidates::at(&index, script, &module, end);
    let holder = offer.around.first().and_then(|row| match row.kind {
        RowKind::Use(used) | RowKind::Patch(used) => Some(script.tree[used]),
        _ => None,
    });
    let (wanted, typed) = wanted(row, holder.is_some())?;
    match wanted {
        Wanted::Row => offer.row_starts(),
        Wanted::Words(words) => offer.words(words.iter().copied(), TokenKind::Keyword),
        Wanted::Target => offer.targets(typed),
        Wanted::Overridden { section, statement } => {
            let used = index.names.module(&module, &holder?.module.value(script.text()))?;
            let (path, within) = path_of(typed);
            offer.places(index.names.used(used, path)?, path, within, section, statement);
        }
        Wanted::Guarded => {
            let used = index.names.module(&module, &holder?.module.value(script.text()))?;
            let (path, within) = path_of(typed);
            let owner = index.names.used(used, path)?;
            offer.places(owner, path, within, false, true);
            offer.members_in(owner, path, within);
        }
        Wanted::Offered => {
            offer.targets(typed);
            offer.words(path_of(typed).1.is_none().then_some("from"), TokenKind::Keyword);
        }
        Wanted::Pool => offer.visible("", |it| it.kind == SymbolKind::Pool),
        Wanted::Module => offer.modules(),
        Wanted::Param { module: used, bound } => {
            let is_bound =
                |name| bound.split(',').any(|it| it.split('=').next().map(str::trim) == Some(name));
            let declared = index.names.declared_in(index.names.module(&module, used)?);
            let free = declared.filter(|it| it.kind == SymbolKind::Param && !is_bound(it.name));
            free.for_each(|param| offer.declared("", param, " = "));
        }
        Wanted::Type => {
            offer.words(Names::types().chain(COLLECTIONS), TokenKind::Type);
            offer.enums();
        }
        Wanted::ItemType => {
            let can_be_item = |name: &&str| Type::named(name).list().is_some();
            offer.words(Names::types().filter(can_be_item), TokenKind::Type);
            offer.enums();
        }
        Wanted::Enum => offer.enums(),
        Wanted::Attribute => {
            let own: &[_] = if row.starts_with("==") { &["in"] } else { &["for", "runs on"] };
            let others = ODDS_KEYWORDS.into_iter().chain(own.iter().copied());
            offer.words(ATTRIBUTE_KEYWORDS.iter().copied().chain(others), TokenKind::Keyword);
        }
        Wanted::Form => {
            offer.words(FORMS.iter().copied().chain(["list", "number"]), TokenKind::Keyword)
        }
        Wanted::Value => offer.values(typed),
        Wanted::InBraces => {
            offer.values(typed);
            let openers = VARIETY_MODES.iter().map(|it| it.0).chain(["if"]);
            offer.words(openers.filter(|_| !typed.contains('.')), TokenKind::Keyword);
        }
        Wanted::Direction => {
            let rows = index.scripts().flat_map(RowRef::all);
            let used = BTreeSet::from_iter(rows.filter_map(RowRef::bracketed_direction));
            offer.words(used, TokenKind::Data);
        }
        Wanted::Assigned => {
            offer.values(typed);
            offer.words(["call", "do"], TokenKind::Keyword);
        }
        Wanted::Settable => {
            use SymbolKind::*;
            offer.locals(|role| role != LocalRole::Item);
            offer.visible(typed, |it| matches!(it.kind, Global | Var | Extern | Use));
        }
        Wanted::Command => offer.visible(typed, |it| it.kind == SymbolKind::Command),
    }
    let mut items = offer.items;
    items.sort_by(|a, b| a.text.cmp(&b.text));
    items.dedup_by(|a, b| a.text == b.text);
    let range = TextRange::of(source, Span { start: end - typed.len() as u32, end });
    Some(Completions { range, items })
}

/// What is called by the innermost bracket that is open at the cursor.
pub(super) struct Callee<'a> {
    pub declaration: Declaration<'a>,
    /// How many values stand before the cursor's.
    pub commas: usize,
}

pub(super) fn callee_at<T>(
    workspace: &Workspace,
    file: &str,
    at: TextPosition,
    look: impl FnOnce(Callee) -> T,
) -> Option<T> {
    let (index, script) = (Index::of(workspace)?, workspace.script(file)?);
    let module = index.module_of(script);
    let (place, row) = Candidates::at(&index, script, &module, at.offset(&script.source.file));
    let (written, is_section, commas) = open_call(row)?;
    let (path, name) = written.rsplit_once('.').unwrap_or(("", written));
    let fits = |it: &Declaration| {
        (it.kind == SymbolKind::Section) == is_section && it.signature.starts_with('(')
    };
    let mut members = place.owner(path).into_iter().flat_map(|it| index.names.declared_in(it));
    let declaration = (members.find(|it| it.name == name && fits(it)))
        .or_else(|| index.names.globals().find(|it| it.name == written && fits(it)))?;
    Some(look(Callee { declaration, commas }))
}

/// The rows whose blocks a row with some indentation would be in, from the inside out.
fn rows_around(script: Script<'_>, line: u32, mut indent: usize) -> Vec<&Row> {
    let rows = &script.tree.rows;
    let mut around = Vec::new();
    for row in rows[..rows.partition_point(|row| row.span.start < line)].iter().rev() {
        let own = (row.span.start - script.source.file.line_span(row.line).start) as usize;
        if let RowKind::Section { .. } = row.kind {
            around.push(row);
            break;
        } else if own < indent {
            around.push(row);
            indent = own;
        }
    }
    around
}

/// The finished steps of a half-typed path, and the mark that follows them.
fn path_of(typed: &str) -> (&str, Option<char>) {
    let mark = typed.rfind(['.', '@']);
    mark.map_or(("", None), |at| (&typed[..at], typed[at..].chars().next()))
}

struct Candidates<'a> {
    index: &'a Index<'a>,
    script: Script<'a>,
    module: &'a str,
    /// Where the cursor is.
    offset: u32,
    around: Vec<&'a Row>,
    items: Vec<Completion>,
}

impl<'a> Candidates<'a> {
    /// With the row so far, without its indentation.
    fn at(
        index: &'a Index<'a>,
        script: Script<'a>,
        module: &'a str,
        offset: u32,
    ) -> (Self, &'a str) {
        let source = &script.source.file;
        let line = source.line_span(source.line_of(offset)).start;
        let before = script.written(Span { start: line, end: offset });
        let row = before.trim_start_matches(|it: char| is_blank(it.encode_utf8(&mut [0; 4])));
        let around = rows_around(script, line, before.len() - row.len());
        (Self { index, script, module, offset, around, items: Vec::new() }, row)
    }

    fn add(&mut self, text: String, kind: TokenKind, detail: impl Into<Option<String>>) {
        self.items.push(Completion { text, kind, detail: detail.into() });
    }

    fn words<'w>(&mut self, words: impl IntoIterator<Item = &'w str>, kind: TokenKind) {
        words.into_iter().for_each(|word| self.add(word.to_owned(), kind, None));
    }

    fn declared(&mut self, path: &str, it: Declaration, after: &str) {
        let is_speaker = it.kind == SymbolKind::Character;
        let name = if is_speaker { speaker_spelling(it.name) } else { it.name.to_owned() };
        let text = [path, if path.is_empty() { "" } else { "." }, &name, after].concat();
        let kind =
            if it.is_function { TokenKind::Function } else { TokenKind::of_declared(it.kind) };
        self.add(text, kind, described(it));
    }

    /// The alias of the patch that the row is in, and its module.
    fn patch(&self) -> Option<(&'a str, &'a str)> {
        let patch = self.around.iter().find_map(|row| match row.kind {
            RowKind::Patch(patch) => Some(self.script.tree[patch]),
            _ => None,
        })?;
        let module = self.index.names.module(self.module, &patch.module.value(self.script.text()));
        Some((self.script.written(patch.alias?), module?))
    }

    /// The module of the use or shared copy that a path names.
    fn owner(&self, path: &str) -> Option<&'a str> {
        let (names, (head, rest)) = (&self.index.names, path.split_once('.').unwrap_or((path, "")));
        match self.patch().filter(|(alias, _)| *alias == head) {
            Some((_, patched)) => names.used(patched, rest),
            None => names.used(self.module, path).or_else(|| {
                names
                    .module(self.module, path)
                    .or_else(|| names.used(names.module(self.module, head)?, rest))
            }),
        }
    }

    /// What is visible here, or after a dot what another module declares.
    fn visible(&mut self, typed: &str, fits: impl Fn(&Declaration) -> bool) {
        let (names, (path, _)) = (&self.index.names, path_of(typed));
        names.globals().filter(&fits).for_each(|it| self.declared("", it, ""));
        let members = self.owner(path).into_iter().flat_map(|owner| names.declared_in(owner));
        for member in members.filter(|it| !it.is_global && fits(it)) {
            self.declared(path, member, "");
        }
    }

    fn enums(&mut self) {
        self.visible("", |it| it.kind == SymbolKind::Enum);
    }

    fn locals(&mut self, fits: impl Fn(LocalRole) -> bool) {
        let (script, source) = (self.script, &self.script.source.file);
        let Some(index) = script.row_from(self.offset) else { return };
        let (here, mentions) = (RowRef { script, index }, self.index.own_mentions(script));
        let types = mentions.iter().filter_map(|it| match &it.symbol {
            Symbol::Local { row, name, .. } => Some(((*row, &**name), it.local_type.as_deref()?)),
            _ => None,
        });
        let types = rustc_hash::FxHashMap::from_iter(types);
        // Neither a `temp` nor a section's parameter can be read on its own row.
        let is_ready =
            |role, row: RowRef| row.index != index || role != LocalRole::Temp && !row.is_header();
        let known = here.locals().into_iter().filter(|it| is_ready(it.role, it.row));
        let known = known.map(|it| (it.name, it.role, it.row.index));
        // A row that is half typed has lost its attributes.
        let line = script.written(source.line_span(source.line_of(self.offset)));
        let own = item_in(line).map(|name| (name, LocalRole::Item, index));
        for (name, role, row) in known.chain(own).filter(|it| fits(it.1)) {
            let detail = described_local(role, name, types.get(&(row, name)).copied());
            self.add(name.to_owned(), TokenKind::Variable, detail);
        }
    }

    fn values(&mut self, typed: &str) {
        let (names, (path, _)) = (&self.index.names, path_of(typed));
        // They come first, since they hide whatever else has their names.
        if path.is_empty() {
            self.locals(|_| true);
        }
        self.visible(typed, |it| !matches!(it.kind, SymbolKind::Command | SymbolKind::Pool));
        for it in names.globals().filter(|it| it.kind == SymbolKind::Enum) {
            let prefix = if it.name == path { format!("{path}.") } else { String::new() };
            for variant in it.signature.split_terminator(", ") {
                self.add(format!("{prefix}{variant}"), TokenKind::Variant, it.name.to_owned());
            }
        }
        let mut known = names.globals().chain(names.declared_in(self.module));
        let is_speaker = CAST.contains(&path)
            || path == "speaker"
            || known.any(|it| {
                it.name == path && (it.kind == SymbolKind::Character || it.signature == "speaker")
            });
        for key in names.fields().chain(["name"]).filter(|_| is_speaker) {
            self.add(format!("{path}.{key}"), TokenKind::Data, None);
        }
        if path.is_empty() {
            self.words(self.patch().map(|(alias, _)| alias), TokenKind::Module);
            self.words(Names::built_in(), TokenKind::Function);
            let words = ["true", "false", "not", "and", "or", "in", "speaker"];
            self.words(words.iter().chain(CAST).copied(), TokenKind::Keyword);
        }
    }

    fn row_starts(&mut self) {
        self.words(ROW_KEYWORDS.iter().copied().chain(["temp", "pool"]), TokenKind::Keyword);
        let names = &self.index.names;
        let mut speakers: BTreeSet<String> = CAST.iter().map(|&it| it.to_owned()).collect();
        let visible = names.globals().chain(names.declared_in(self.module));
        for it in visible.filter(|it| it.kind == SymbolKind::Character || it.signature == "speaker")
        {
            self.declared("", it, ": ");
        }
        // Once one is declared, all must be.
        if !names.globals().any(|it| it.kind == SymbolKind::Character) {
            let named = self.index.scripts().flat_map(|script| {
                script.tree.rows.iter().filter_map(move |row| match row.kind {
                    RowKind::Line { speaker: Speaker::Named(name), .. } => {
                        Some(script.written(name.span))
                    }
                    _ => None,
                })
            });
            let named: rustc_hash::FxHashSet<_> = named.collect();
            let outright = named.into_iter().filter(|name| !name.starts_with(char::is_lowercase));
            speakers.extend(outright.map(str::to_owned));
        }
        speakers.into_iter().for_each(|name| self.add(name + ": ", TokenKind::Speaker, None));
    }

    fn modules(&mut self) {
        let own = &self.script.source.module;
        for name in self.index.names.modules().filter(|name| name != own) {
            let is_bare = name.split(['/', '-', '.']).all(is_id);
            self.add(if is_bare { name.to_owned() } else { quote(name) }, TokenKind::Module, None);
        }
    }

    fn targets(&mut self, typed: &str) {
        let (path, mark) = path_of(typed);
        if let Some(owner) = self.owner(path) {
            self.places(owner, path, mark, true, mark.is_some());
        }
        if mark.is_none() {
            self.words(self.patch().map(|(alias, _)| alias), TokenKind::Module);
            self.modules();
        }
    }

    /// What a path can go on to in a module.
    fn places(
        &mut self,
        module: &str,
        path: &str,
        mark: Option<char>,
        sections: bool,
        statements: bool,
    ) {
        let fits = |it: &Declaration| {
            mark != Some('@')
                && (it.kind == SymbolKind::Use || sections && it.kind == SymbolKind::Section)
        };
        self.index
            .names
            .declared_in(module)
            .filter(fits)
            .for_each(|it| self.declared(path, it, ""));
        if statements && mark != Some('.') {
            self.ids(module, path);
        }
    }

    /// The sections of a module that are in a pool.
    fn members_in(&mut self, module: &str, path: &str, mark: Option<char>) {
        let linked = self
            .index
            .workspace
            .linked()
            .or(self.index.workspace.playable())
            .map(chinwag::Story::linked);
        let members = linked.into_iter().flat_map(|it| it.pools()).flat_map(|it| it.members());
        let own = members.filter(|it| mark != Some('@') && it.instance().module_name() == module);
        let names = BTreeSet::from_iter(own.filter_map(|it| Some(it.section()?.name())));
        let declared = self.index.names.declared_in(module);
        declared
            .filter(|it| it.kind == SymbolKind::Section && names.contains(it.name))
            .for_each(|it| self.declared(path, it, ""));
    }

    fn ids(&mut self, module: &str, path: &str) {
        let workspace = self.index.workspace;
        if let Some(script) = workspace.module(module) {
            // An id that is not written changes with its text, so it is nothing to build on.
            let named =
                script.tree.rows.iter().filter(|it| it.has_explicit_id() && it.kind.is_statement());
            for (row, id) in named.filter_map(|row| Some((row, row.id(script.text())?))) {
                let bare = Span { end: script.tree[row.attributes][0].span.start, ..row.span };
                self.add(
                    format!("{path}@{id}"),
                    TokenKind::Id,
                    script.written(bare).trim().to_owned(),
                );
            }
        } else if let Some(linked) = workspace.linked().map(chinwag::Story::linked) {
            let compiled = linked.instances().find(|it| it.module_name() == module);
            let said = compiled.into_iter().flat_map(|it| it.written()).filter(|at| at.has_text());
            for id in said.map(|at| at.id()).filter(|id| is_id(id)) {
                self.add(format!("{path}@{id}"), TokenKind::Id, None);
            }
        }
    }
}
