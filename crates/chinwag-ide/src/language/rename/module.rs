//! Gives a module, and so its file, another name.

use chinwag_compiler::Symbol;
use chinwag_syntax::{RowKind, composed, is_id, is_name};

use super::refusals::{check_compiles, check_meanings, check_readable};
use super::{Renaming, alias, insertion, joined, keeping, line_end, pools, trial, was};
use crate::language::index::Index;
use crate::{TextEdit, module_of};

/// The file for a new module. Only the script `heir` may have had that name before.
pub(super) fn free_file(index: &Index, name: &str, heir: Option<&str>) -> Result<String, String> {
    if !name.split(['/', '-']).all(is_id) {
        return Err(format!(
            "`{name}` cannot name a module: use letters, digits, `_` and `-`, with `/` after a folder"
        ));
    }
    let is_device = |part: &str| {
        let part = part.to_lowercase();
        matches!(
            part.as_bytes(),
            b"con"
                | b"prn"
                | b"aux"
                | b"nul"
                | [b'c', b'o', b'm', b'1'..=b'9']
                | [b'l', b'p', b't', b'1'..=b'9']
        )
    };
    if let Some(part) = name.split('/').find(|it| is_device(it)) {
        return Err(format!("no file or folder can be called `{part}` on Windows"));
    }
    for script in index.workspace.scripts().filter(|it| Some(it.file()) != heir) {
        let other = module_of(script.file());
        let parting =
            other.split('/').zip(name.split('/')).find(|(theirs, ours)| *theirs != composed(ours));
        // Many file systems ignore letter case.
        if other.to_lowercase() == composed(name).to_lowercase() {
            return Err(format!("there is a script called {} already", script.file()));
        } else if let Some((theirs, ours)) =
            parting.filter(|(a, b)| a.to_lowercase() == b.to_lowercase())
        {
            return Err(format!(
                "`{ours}` differs only in letter case from the `{theirs}` of {}",
                script.file()
            ));
        } else if script
            .tree
            .former_names(script.tree.module_attributes, script.text())
            .any(|it| it == name)
        {
            return Err(format!("old saves mean {} by `{name}`", script.file()));
        }
    }
    Ok(format!("{name}.wag"))
}

pub(super) fn rename(index: &Index, module: &str, new: &str) -> Result<Renaming, String> {
    let workspace = index.workspace;
    check_compiles(workspace, "first mend this error")?;
    let own = workspace.module(module).ok_or("there is no such script")?;
    let (file, old) = (free_file(index, new, Some(own.file()))?, module_of(own.file()));
    let (symbol, heir) = (Symbol::Module(module.into()), workspace.story_name(&file));

    let mut edits = Vec::new();
    for (script, mention) in index.search(&symbol, workspace.scripts()) {
        edits.push(TextEdit::new(script.file(), mention.span.range(), new));
        if !is_name(new) && script.text()[mention.span.end as usize..].starts_with('.') {
            let member = index.mentions_at(script, mention.span.end + 2).pop();
            member.map_or(Ok(()), |it| check_readable(new, &it.symbol))?;
        }
        // A use's state is saved under its alias, which by default is the last part of the name.
        let [old_alias, new_alias] = [&*old, new].map(|it| it.rsplit('/').next().unwrap_or(it));
        if let Some(row) = script.row_holding(mention.span.start).filter(|_| old_alias != new_alias)
            && let RowKind::Use(used) = row.kind
            && script.tree[used].alias.is_none()
            && script.tree[used].module.span == mention.span
        {
            edits.push(alias(script, row, old_alias));
        }
    }
    edits.extend(keeping::ids(index, &trial(workspace, &edits)?, &edits));
    let mut renaming = Renaming {
        edits,
        notice: None,
        names: vec![(symbol, Symbol::Module(heir.clone()))],
        moved_file: Some((own.file().into(), file.clone())),
    };
    renaming.edits.extend(keeping::fingerprints(workspace, &renaming.result(workspace)?));

    let (tree, text) = (own.tree, own.text());
    if !tree.former_names(tree.module_attributes, text).any(|it| it == old) {
        let top = (text.len() - text.trim_start_matches('\u{feff}').len()) as u32;
        renaming.edits.push(match tree[tree.module_attributes].last() {
            Some(last) => insertion(own, last.span.end, was(&old)),
            None => insertion(own, top, [was(&old).trim_start(), line_end(text)].concat()),
        });
    }
    renaming.edits = joined(renaming.edits);
    let result = renaming.result(workspace)?;
    check_compiles(&result, "the new name would cause this")?;
    check_meanings(index, &result, |mut symbol| {
        if let Symbol::Declared { module: Some(home), .. } | Symbol::Statement { module: home, .. } =
            &mut symbol
            && home == module
        {
            home.clone_from(&heir);
        }
        symbol
    })?;
    renaming.notice =
        pools::reordered(workspace, &result, |old, _| if old == own.file() { &file } else { old });
    Ok(renaming)
}
