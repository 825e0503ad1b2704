//! Finds where symbols are named.

use chinwag::view::forms;
use chinwag_compiler::{Declaration, Mention, Names, Symbol};
use chinwag_syntax::{Row, RowKind, Span, composed};
use rustc_hash::FxHashMap;

use crate::locals::Local;
use crate::row::RowRef;
use crate::{Script, Workspace};

/// What is borrowed from an override is followed no further, since faulty uses may form a circle.
const MOST_LOANS: u32 = 32;

pub(super) struct Index<'a> {
    pub workspace: &'a Workspace,
    pub names: Names<'a>,
    /// Those of a mod's game, if that is given as scripts.
    game: Option<Names<'a>>,
}

pub fn name_of(symbol: &Symbol) -> &str {
    match symbol {
        Symbol::Module(name) => name.rsplit(':').next().unwrap_or(name),
        Symbol::Declared { name, .. }
        | Symbol::Statement { id: name, .. }
        | Symbol::Local { name, .. }
        | Symbol::Variant { name, .. }
        | Symbol::Field(name) => name,
    }
}

/// The only module that can declare a symbol.
pub(super) fn home_of(symbol: &Symbol) -> Option<&str> {
    match symbol {
        Symbol::Module(module)
        | Symbol::Statement { module, .. }
        | Symbol::Local { module, .. } => Some(module),
        Symbol::Declared { module, .. } => module.as_deref(),
        Symbol::Variant { .. } | Symbol::Field(_) => None,
    }
}

/// Whether a script is worth compiling to look for a name.
pub(super) fn may_name(script: Script, name: &str) -> bool {
    has_word(script.text(), name)
}

impl<'a> Script<'a> {
    pub(super) fn written(self, span: Span) -> &'a str {
        &self.text()[span.range()]
    }

    /// The last row that starts at or before an offset.
    pub(super) fn row_from(self, offset: u32) -> Option<usize> {
        self.tree.rows.partition_point(|row| row.span.start <= offset).checked_sub(1)
    }

    pub(super) fn row_holding(self, offset: u32) -> Option<&'a Row> {
        Some(&self.tree.rows[self.row_from(offset)?]).filter(|row| offset <= row.span.end)
    }

    pub(super) fn row_with_id(self, id: &str) -> Option<&'a Row> {
        self.tree
            .rows
            .iter()
            .find(|row| row.id(self.text()).is_some_and(|own| forms::same(&own, id)))
    }
}

impl<'a> Index<'a> {
    pub fn of(workspace: &'a Workspace) -> Option<Self> {
        let (compiler, mod_name) = (workspace.compiler(), workspace.mod_name());
        let game = mod_name.and_then(|_| compiler.names(None));
        Some(Self { workspace, names: compiler.names(mod_name)?, game })
    }

    pub fn is_own(&self, script: Script) -> bool {
        self.workspace.script(script.file()).is_some_and(|own| std::ptr::eq(own.tree, script.tree))
    }

    pub fn module_of(&self, script: Script) -> String {
        match self.is_own(script) {
            true => self.workspace.story_name(script.file()),
            false => script.source.module.clone(),
        }
    }

    /// The workspace's own, then its game's, but for those that were imported in memory.
    pub fn scripts(&self) -> impl Iterator<Item = Script<'a>> {
        let game = self.game.iter().flat_map(Names::modules);
        let game = game.filter_map(|module| self.workspace.module(module));
        self.workspace.scripts().chain(game.filter(|script| script.source.origin.is_none()))
    }

    /// A name that an override borrows counts as the one that it is borrowed from.
    pub fn mentions(&self, script: Script) -> Vec<Mention> {
        let mut mentions = self.own_mentions(script);
        let borrowed = mentions.iter().filter(|it| it.declares);
        let lenders = borrowed.filter_map(|it| {
            Some((it.symbol.clone(), self.lender(script, &mentions, &it.symbol, MOST_LOANS)?))
        });
        let lenders = FxHashMap::from_iter(lenders);
        for mention in mentions.iter_mut().filter(|_| !lenders.is_empty()) {
            if let Some(lender) = lenders.get(&mention.symbol) {
                (mention.symbol, mention.declares) = (lender.clone(), false);
            }
        }
        mentions
    }

    fn lender(
        &self,
        script: Script,
        mentions: &[Mention],
        borrowed: &Symbol,
        loans: u32,
    ) -> Option<Symbol> {
        let Symbol::Local { row, name, .. } = borrowed else { return None };
        let RowKind::Override { target, .. } = script.tree.rows[*row].kind else { return None };
        let end = script.tree[target].span.end;
        let named = &mentions.get(mentions.partition_point(|it| it.span.end < end))?.symbol;
        let module = home_of(named)?;
        let home = self.workspace.module(module)?;
        let is_named = |row: &RowRef| match named {
            Symbol::Statement { id, .. } => row.id().is_some_and(|it| forms::same(&it, id)),
            _ => row.is_header() && row.name().is_some_and(|it| forms::same(&it, name_of(named))),
        };
        let headless = || {
            let above = RowRef::all(home).take_while(|row| !row.is_header());
            above.filter(|row| row.body().is_none() && name_of(named) == "start").last()
        };
        let lent = RowRef::all(home).find(is_named).or_else(headless)?.lent();
        let Local { row, role, .. } = lent.into_iter().find(|it| forms::same(it.name, name))?;
        let lender =
            Symbol::Local { module: module.into(), row: row.index, name: name.clone(), role };
        match row.action() {
            Some(_) => self.lender(home, &self.own_mentions(home), &lender, loans.checked_sub(1)?),
            None => Some(lender),
        }
    }

    /// As the compiler has them.
    pub fn own_mentions(&self, script: Script) -> Vec<Mention> {
        let game = self.game.as_ref().filter(|_| !self.is_own(script));
        game.unwrap_or(&self.names).mentions(&self.module_of(script))
    }

    /// Where a name stands for two things, as in `use shop`, the module comes first.
    pub fn mentions_at(&self, script: Script, offset: u32) -> Vec<Mention> {
        let mut mentions = self.mentions(script);
        mentions.retain(|Mention { span, symbol, .. }| {
            let sigil = u32::from(matches!(symbol, Symbol::Statement { .. }));
            span.start <= offset + sigil && offset <= span.end
        });
        let last = mentions.last().map(|mention| mention.span);
        mentions.retain(|mention| Some(mention.span) == last);
        mentions
    }

    pub fn mentions_of(&self, symbol: &Symbol) -> impl Iterator<Item = (Script<'a>, Mention)> {
        self.search(symbol, self.scripts())
    }

    pub fn search(
        &self,
        symbol: &Symbol,
        scripts: impl Iterator<Item = Script<'a>>,
    ) -> impl Iterator<Item = (Script<'a>, Mention)> {
        scripts.filter(|&script| may_name(script, name_of(symbol))).flat_map(move |script| {
            let mentions = self.mentions(script).into_iter();
            mentions.filter(move |it| it.symbol == *symbol).map(move |it| (script, it))
        })
    }

    /// Where a symbol is declared. What has no name written there gives the start of its row or file.
    pub fn declarations(&self, symbol: &Symbol) -> Vec<(Script<'a>, Span)> {
        let home = home_of(symbol);
        let scripts = self.scripts().filter(|&script| match home {
            Some(home) => self.module_of(script) == home,
            None => {
                let mut declarations =
                    script.tree.rows.iter().filter(|it| it.kind.is_declaration());
                declarations.any(|row| is_named_in(script, row, symbol))
            }
        });
        let declared = self.search(symbol, scripts).filter(|(_, mention)| mention.declares);
        let mut found: Vec<_> = declared.map(|(script, it)| (script, it.span)).collect();
        let home = home.and_then(|home| self.workspace.module(home));
        if let Some(script) = home.filter(|it| found.is_empty() && it.source.origin.is_none()) {
            let start = match symbol {
                Symbol::Statement { id, .. } => script.row_with_id(id).map(|row| row.span.start),
                _ => Some(0),
            };
            found.extend(start.map(|start| (script, Span { start, end: start })));
        }
        found
    }

    pub fn declaration(&self, symbol: &Symbol) -> Option<Declaration<'a>> {
        let Symbol::Declared { module, kind, name } = symbol else { return None };
        let is_it = |it: &Declaration| it.kind == *kind && it.name == name;
        match module {
            Some(module) => self.names.declared_in(module).find(is_it),
            None => self.names.globals().find(is_it),
        }
    }
}

fn is_named_in(script: Script, row: &Row, symbol: &Symbol) -> bool {
    has_word(script.written(row.span), name_of(symbol))
}

/// Only its first word, since the rest of a speaker's name may have other blanks, or escapes.
fn has_word(text: &str, name: &str) -> bool {
    let word = name.split([' ', '"', '\\']).next().unwrap_or(name);
    text.contains(word) || !word.is_ascii() && composed(text).contains(&*composed(word))
}
