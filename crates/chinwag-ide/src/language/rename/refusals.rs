//! Why a rename would break a save, the game or the scripts.

use chinwag::view::SymbolKind;
use chinwag_compiler::{LocalRole, Symbol};
use chinwag_syntax::*;
use rustc_hash::FxHashMap;

use crate::language::index::{Index, home_of, may_name, name_of};
use crate::row::RowRef;
use crate::{Script, Workspace};

pub(super) fn check_symbol(index: &Index, symbol: &Symbol) -> Result<(), String> {
    let name = name_of(symbol);
    let declarations = index.declarations(symbol);
    let is_games = declarations.iter().any(|(script, _)| !index.is_own(*script))
        || declarations.is_empty() && index.declaration(symbol).is_some();
    let kind = match symbol {
        Symbol::Declared { kind, .. } => Some(*kind),
        _ => None,
    };
    let cause = match (symbol, kind) {
        (Symbol::Field(_), _) => "the game and translations read a character's data by its key",
        _ if is_games => "it belongs to the game, not to this mod",
        (Symbol::Local { row, .. }, _)
            if declarations
                .iter()
                .any(|&(script, _)| RowRef { script, index: *row }.action().is_some()) =>
        {
            "it is borrowed, and must have the name that the override's target gives it"
        }
        (_, Some(SymbolKind::Section)) if name == "start" => {
            "talks begin at the section of this name"
        }
        (_, Some(SymbolKind::Character))
            if declarations.is_empty()
                && (stores(index, "speaker") || index.scripts().any(keeps_state_by_speaker)) =>
        {
            "saves of this project hold speakers by name. Declare it with `character` first, so that there is a row for its `[was]`"
        }
        (Symbol::Variant { .. }, _) | (_, Some(SymbolKind::Character)) if stores(index, "any") => {
            "a saved `any` may hold it, and could not be told from other text"
        }
        (Symbol::Variant { .. }, _) | (_, Some(SymbolKind::Character))
            if index.scripts().any(|it| quotes(index, it, name)) =>
        {
            "a script has the same word as a text in quotes, which may or may not mean it"
        }
        (_, Some(SymbolKind::Character)) if index.scripts().any(|it| selects_on(it, name)) => {
            "a `select` has a case of this name"
        }
        _ => return check_errors(index.workspace, name),
    };
    Err(format!("`{name}` cannot be renamed: {cause}"))
}

/// A row with an error may hide a mention.
fn check_errors(workspace: &Workspace, name: &str) -> Result<(), String> {
    let errors = workspace.diagnostics().iter().filter(|it| it.is_error());
    let mut places = errors.filter_map(|error| error.place.as_ref());
    match places.find(|at| workspace.script(&at.file.path).is_some_and(|it| may_name(it, name))) {
        Some(at) => Err(format!("first mend the error at {}:{}", at.file.path, at.line())),
        None => Ok(()),
    }
}

/// Whether a variable, a temp, an item, or a parameter of a section or phrase can hold a type.
fn stores(index: &Index, ty: &str) -> bool {
    let holds =
        |types: &str| types.split([' ', ',', '(', ')']).any(|word| word == ty || word == "any");
    let has_local = |script: Script| {
        RowRef::all(script).any(|row| row.temp().or(row.item()).is_some())
            && index.mentions(script).iter().any(|it| {
                matches!(it.symbol, Symbol::Local { role: LocalRole::Temp | LocalRole::Item, .. })
                    && it.local_type.as_deref().is_some_and(holds)
            })
    };
    let mut own = index.workspace.files().map(|file| index.workspace.story_name(file));
    own.any(|module| {
        index.names.declared_in(&module).any(|it| {
            matches!(
                it.kind,
                SymbolKind::Global | SymbolKind::Var | SymbolKind::Section | SymbolKind::Phrase
            ) && holds(&it.signature)
        })
    }) || index.workspace.scripts().any(has_local)
}

/// Whether an expression has a name as a string that the compiler does not take for a speaker.
fn quotes(index: &Index, script: Script, name: &str) -> bool {
    let strings = script.tree.walk_all().filter_map(|node| match node {
        Node::Expr(it) => match script.tree[it].kind {
            ExprKind::Text(text) if text.value(script.text()) == name => Some(text.span),
            _ => None,
        },
        _ => None,
    });
    let strings = Vec::from_iter(strings);
    let mentions = if strings.is_empty() { Vec::new() } else { index.mentions(script) };
    strings
        .iter()
        .any(|it| !mentions.iter().any(|m| m.span.start < it.end && it.start < m.span.end))
}

fn keeps_state_by_speaker(script: Script) -> bool {
    let is_personal = |per| matches!(per, Some(Per::Npc | Per::Player));
    script.tree.rows.iter().any(|row| {
        let mut attributes = script.tree[row.attributes].iter();
        matches!(row.kind, RowKind::Variable(it) if is_personal(script.tree[it].per))
            || attributes
                .any(|it| matches!(it.kind, AttributeKind::Once { per, .. } if is_personal(per)))
    })
}

fn selects_on(script: Script, name: &str) -> bool {
    let is_it =
        |it: &Case| matches!(it.key, CaseKey::Word(word) if word.value(script.text()) == name);
    script.tree.walk_all().any(|node| {
        matches!(node, Node::Part(Part::Form(form)) if script.tree[script.tree[form].cases].iter().any(is_it))
    })
}

pub(super) fn check_name(index: &Index, symbol: &Symbol, new: &str) -> Result<(), String> {
    use SymbolKind::*;
    let is_fit = match symbol {
        Symbol::Declared { kind: Character, .. } => !is_blank(new),
        Symbol::Declared { kind: Global | Extern | Query | Command, .. } => {
            new.split('.').all(is_name)
        }
        Symbol::Statement { .. } => is_id(new),
        _ => is_name(new),
    };
    if !is_fit {
        return Err(format!("`{new}` is no name: use letters, digits and `_`, and no keyword"));
    }
    if matches!(symbol, Symbol::Declared { kind: Section, .. }) && new == "start" {
        return Err("talks would then begin at this section".into());
    }
    let after = with_name(symbol, symbol, new);
    let has_id =
        |module| index.workspace.module(module).and_then(|it| it.row_with_id(new)).is_some();
    let is_id_taken = matches!(symbol, Symbol::Statement { module, .. } if has_id(module));
    if is_id_taken
        || index.declaration(&after).is_some()
        || index.mentions_of(&after).next().is_some()
    {
        return Err(format!("`{new}` is already taken"));
    }
    check_not_former(index, &after, symbol)?;
    let declarations = index.declarations(symbol);
    let own_rows: Vec<_> =
        declarations.iter().filter_map(|(it, at)| it.row_holding(at.start)).collect();
    let is_rival = |row: &Row| {
        own_rows.iter().all(|own| {
            !std::ptr::eq(*own, row)
                && std::mem::discriminant(&own.kind) == std::mem::discriminant(&row.kind)
        })
    };
    let is_near = |it: &Script| home_of(symbol).is_none_or(|home| home == index.module_of(*it));
    for script in index.scripts().filter(is_near).filter(|&it| may_name(it, new)) {
        let was_new = |it: &Attribute| matches!(it.kind, AttributeKind::Was(name) if name.value(script.text()) == new);
        let mut rivals = script.tree.rows.iter().filter(|row| is_rival(row));
        if let Some(row) = rivals.find(|row| script.tree[row.attributes].iter().any(was_new)) {
            return Err(format!(
                "old saves mean something else by `{new}`: see {}:{}",
                script.file(),
                row.line
            ));
        }
    }
    Ok(())
}

/// Old saves would give `heir` the state of whatever else has had its name there.
pub(super) fn check_not_former(index: &Index, heir: &Symbol, old: &Symbol) -> Result<(), String> {
    let story = index.workspace.linked().map(|it| it.linked());
    let (Some(story), Symbol::Declared { module: Some(module), kind, name }) = (story, heir) else {
        return Ok(());
    };
    let here = story.find_module(module).and_then(|it| story.find_declared(it, *kind, name));
    match here.or_else(|| story.find_moved(module, *kind, name)) {
        Some(rival)
            if (Some(rival.instance.module_name()), rival.name())
                != (home_of(old), name_of(old)) =>
        {
            let script = index.workspace.module(rival.instance.module_name());
            let file = script.map_or(rival.instance.module_name(), |it| it.file());
            Err(format!("old saves mean something else by `{name}`: see {file}:{}", rival.line()))
        }
        _ => Ok(()),
    }
}

/// What `symbol` is once `renamed` has its new name.
pub(super) fn with_name(symbol: &Symbol, renamed: &Symbol, new: &str) -> Symbol {
    let (is_it, mut symbol) = (symbol == renamed, symbol.clone());
    match (&mut symbol, renamed) {
        (
            Symbol::Declared { name, .. }
            | Symbol::Local { name, .. }
            | Symbol::Variant { name, .. }
            | Symbol::Statement { id: name, .. },
            _,
        ) if is_it => *name = new.into(),
        (Symbol::Variant { of, .. }, Symbol::Declared { kind: SymbolKind::Enum, name, .. })
            if of == name =>
        {
            *of = new.into()
        }
        _ => {}
    }
    symbol
}

/// In an expression, the `/` and `-` of a module's name would divide and subtract.
pub(super) fn check_readable(home: &str, variable: &Symbol) -> Result<(), String> {
    use SymbolKind::*;
    if is_name(home)
        || !matches!(variable, Symbol::Declared { kind: Var | Let | Param | Phrase, .. })
    {
        return Ok(());
    }
    Err(format!(
        "another script would name `{}`, and cannot name a variable of a module with `/` or `-` in its name. Make it a `global` first",
        name_of(variable)
    ))
}

/// For a change that shifts rows, so that old errors could not be told from new ones.
pub(super) fn check_compiles(workspace: &Workspace, lead: &str) -> Result<(), String> {
    let error = workspace.diagnostics().iter().find(|it| it.is_error());
    error.map_or(Ok(()), |error| Err(format!("{lead}: {error}")))
}

/// Every name in the project must mean what it did, given what each symbol `becomes`.
pub(super) fn check_meanings(
    index: &Index,
    changed: &Workspace,
    becomes: impl Fn(Symbol) -> Symbol,
) -> Result<(), String> {
    let after = Index::of(changed).ok_or("the scripts would be lost")?;
    let named = |index: &Index| -> Vec<Symbol> {
        let mentions = index.workspace.scripts().flat_map(|script| index.mentions(script));
        let counts = |it: &chinwag_compiler::Mention| match it.symbol {
            Symbol::Module(_) | Symbol::Local { .. } => false,
            Symbol::Statement { .. } => !it.declares,
            _ => true,
        };
        mentions.filter(counts).map(|it| it.symbol).collect()
    };
    let mut balance: FxHashMap<Symbol, i32> = FxHashMap::default();
    named(index).into_iter().for_each(|it| *balance.entry(becomes(it)).or_default() += 1);
    named(&after).into_iter().for_each(|it| *balance.entry(it).or_default() -= 1);
    match balance.iter().filter(|it| *it.1 != 0).map(|it| name_of(it.0)).min() {
        Some(name) => Err(format!("`{name}` would then mean something else")),
        None => Ok(()),
    }
}

/// The scripts must have no new error, and every name must mean what it did.
pub(super) fn check_result(
    index: &Index,
    renamed: &Workspace,
    symbol: &Symbol,
    new: &str,
) -> Result<(), String> {
    let errors = |it: &Workspace| -> Vec<_> {
        let errors = it.diagnostics().iter().filter(|it| it.is_error());
        errors
            .map(|it| {
                (it.place.as_ref().map(|at| (at.file.path.clone(), at.line())), it.to_string())
            })
            .collect()
    };
    let known: rustc_hash::FxHashSet<_> =
        errors(index.workspace).into_iter().map(|it| it.0).collect();
    if let Some((_, error)) = errors(renamed).into_iter().find(|it| !known.contains(&it.0)) {
        return Err(format!("the new name would cause this: {error}"));
    }
    let after = Index::of(renamed).ok_or("the scripts would be lost")?;
    for (old, edited) in
        index.workspace.scripts().zip(renamed.scripts()).filter(|it| may_name(it.1, new))
    {
        let mut balance: FxHashMap<Symbol, i32> = FxHashMap::default();
        let before =
            index.mentions(old).into_iter().map(|it| (with_name(&it.symbol, symbol, new), 1));
        for (symbol, count) in
            before.chain(after.mentions(edited).into_iter().map(|it| (it.symbol, -1)))
        {
            *balance.entry(symbol).or_default() += count;
        }
        if balance
            .iter()
            .any(|(symbol, &count)| count != 0 && !matches!(symbol, Symbol::Statement { .. }))
        {
            return Err(format!("`{new}` already means something else in {}", old.file()));
        }
    }
    Ok(())
}
