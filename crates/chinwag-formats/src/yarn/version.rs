//! Tells Yarn 1 from later versions. They share an extension, and no script names its version.

use std::sync::Arc;

use chinwag_syntax::{Diagnostic, Place, SourceFile};

use super::model::{ExprKind, Kind, Script, Statement, Version, nodes};
use super::project::Member;
use super::{Outcome, error, warning};
use crate::writer::Op;

const HELP: &str = "name the game's version with `--yarn-version 0.9`, `1`, `2` or `3`";
const LATER_COMMANDS: [&str; 5] = ["jump", "detour", "declare", "once", "enum"];

/// The first row of the scripts that passes a test, which sees it without its comment.
fn find<'a>(
    files: impl IntoIterator<Item = &'a Arc<SourceFile>>,
    test: fn(&str) -> bool,
) -> Option<Place> {
    files.into_iter().find_map(|file| {
        let mut rows = file.text.lines().map(|row| row.split("//").next().unwrap_or(row).trim());
        Some(Place::at_line(file, rows.position(test)? as u32 + 1))
    })
}

fn is_link(row: &str) -> bool {
    let Some((before, after)) = row.split_once("[[") else { return false };
    let Some((inside, _)) = after.split_once("]]") else { return false };
    let is_apart = before.is_empty() || before.trim_end().ends_with(">>");
    is_apart || inside.contains('|') && !before.ends_with('\\') && !before.contains("[nomarkup")
}

fn is_of_one(row: &str) -> bool {
    let has_format = ["[select {", "[plural {", "[ordinal {"].iter().any(|it| row.contains(it));
    let is_code = ["<<if ", "<<elseif ", "<<set $"].iter().any(|it| row.starts_with(it));
    is_link(row) || has_format || is_code && row.ends_with(" null>>")
}

fn is_later(row: &str) -> bool {
    let mut commands = row.split("<<").skip(1).map(str::trim_start);
    commands.any(|it| LATER_COMMANDS.contains(&it.split([' ', '\t', '>']).next().unwrap_or(it)))
}

/// A game of Yarn 1 could write these too, for its own code to read.
fn looks_later(row: &str) -> bool {
    row.starts_with("=>") || row.starts_with("when:")
}

/// Gives the scripts their version. False if nothing tells it, so that the latest is a guess.
pub fn settle(
    members: &mut [Member],
    stated: Option<Version>,
    log: &mut Vec<Diagnostic>,
) -> Outcome<bool> {
    let files = || members.iter().map(|it| &it.file);
    if let Some(version) = stated {
        if let Some(project) = members.iter().find(|it| it.only_declares && version.is_old()) {
            let number = if version == Version::Zero { "0.9" } else { "1" };
            let cause = format!(
                "`--yarn-version {number}` does not fit this project, which is of Yarn Spinner 2.0 to 2.2"
            );
            let help = "leave the option out, or name the scripts without their project file";
            return Err(error(&Place::at_line(&project.file, 1), cause).with_help(help).into());
        }
        members.iter_mut().filter(|it| !it.only_declares).for_each(|it| it.version = version);
        return Ok(true);
    } else if members.iter().any(|it| !it.projects.0.is_empty()) {
        let cause = "this is a link of Yarn 1, but a project's scripts speak it as a line";
        let links = files().filter_map(|file| find([file], is_link));
        log.extend(links.map(|place| warning(&place, cause).with_help(HELP)));
        return Ok(true);
    }
    let is_filed_as_old = |it: &Member| it.has_old_meta || it.has_old_name;
    match (find(files(), is_of_one), find(files(), is_later)) {
        (Some(old), Some(later)) => {
            let error = error(&old, "this is Yarn 1, but the scripts also hold Yarn 2 or 3");
            return Err(error.with_related(later, "such as this").with_help(HELP).into());
        }
        (None, Some(_)) => return Ok(true),
        (None, None) if !members.iter().any(is_filed_as_old) => {
            return Ok(find(files(), looks_later).is_some());
        }
        (None, None) => {
            let cause = "this looks like Yarn 2 or 3, but is read as Yarn 1, by the name of a \
                script or by its `.meta`";
            let sign = find(files(), |row| looks_later(row) || row.contains("[/"));
            log.extend(sign.map(|place| warning(&place, cause).with_help(HELP)));
        }
        (Some(_), None) => {}
    }
    for member in members {
        member.version = if member.has_old_name { Version::Zero } else { Version::One };
    }
    Ok(true)
}

/// For a version that was guessed: tells of the first thing that Yarn 1 would take otherwise.
pub fn tell_doubt(scripts: &[Script], log: &mut Vec<Diagnostic>) {
    let is_in_script = |place: &Place| scripts.iter().any(|it| Arc::ptr_eq(&it.file, &place.file));
    let mut errors = log.iter_mut().filter(|it| it.is_error());
    if let Some(error) = errors.find(|it| it.place.as_ref().is_some_and(is_in_script)) {
        let help = "if this is a script of Yarn 1, add `--yarn-version 1`";
        error.help.get_or_insert(help.to_owned());
    } else if let Some((place, otherwise)) = nodes(scripts).find_map(|it| difference(&it.1.body)) {
        let cause = format!("nothing tells this game's version, and Yarn 1 would {otherwise}");
        log.push(warning(&place, cause + "; it is read as Yarn 3").with_help(HELP));
    }
}

fn difference(body: &[Statement]) -> Option<(Place, &'static str)> {
    let mut follows_menu = false;
    body.iter().find_map(|statement| {
        let is_menu = matches!(statement.kind, Kind::Options(_));
        let is_parted = std::mem::replace(&mut follows_menu, is_menu) && is_menu;
        let mut has_remainder = matches!(statement.kind, Kind::Set(_, Some(Op::Remainder), _));
        for expr in statement.conditions().chain(statement.values()) {
            expr.walk(&mut |it| {
                has_remainder |= matches!(it.kind, ExprKind::Binary(Op::Remainder, _))
            });
        }
        let hide =
            if is_menu { "hide this option, not disable it" } else { "ignore this condition" };
        match (statement.lines().find(|it| !it.guard.is_empty()), &statement.kind) {
            (Some(line), _) => Some((line.place.clone(), hide)),
            _ if is_parted => Some((statement.place.clone(), "join this to the menu above")),
            _ if has_remainder => Some((statement.place.clone(), "not round the sides of `%`")),
            (_, Kind::Options(items)) => items.iter().find_map(|it| difference(&it.body)),
            (_, Kind::Branches(branches)) => branches.iter().find_map(|it| difference(&it.body)),
            _ => None,
        }
    })
}
