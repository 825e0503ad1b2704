//! Reads a `.yarn` file: its hashtags, then nodes of headers and a body.

use std::mem::take;

use chinwag_syntax::{Diagnostic, Place};

use super::model::{Guard, Kind, Node, Script, Statement, Version};
use super::project::Member;
use super::{Outcome, error, warning};
use crate::tokens::TokenCursor;
use crate::writer::Names;
use cursor::Cursor;
use indents::Indents;
use rows::{Row, RowKind};

mod blocks;
mod cursor;
mod expressions;
mod indents;
mod menus;
mod old;
mod rows;

const MOST_MESSAGES: usize = 1000;

/// None for a project file that declares nothing.
pub fn script(member: &Member, log: &mut Vec<Diagnostic>) -> Option<Script> {
    let (file, projects) = (&member.file, member.projects.clone());
    let mut rows = file.text.split_inclusive('\n').scan(0, |next, row| {
        let at = std::mem::replace(next, *next + row.len());
        let end = at + row.strip_suffix('\n').unwrap_or(row).len();
        Some(Cursor { file, at, end, version: member.version })
    });
    let (tags, declarations, nodes, last_comments) = Default::default();
    let mut script = Script {
        file: file.clone(),
        projects,
        version: member.version,
        tags,
        declarations,
        nodes,
        last_comments,
    };
    if let Err(error) = nodes_into(&mut script, &mut rows, log) {
        log.push(*error);
    }
    if member.version == Version::Zero {
        script.statements().for_each(|statement| old::warn_of_order(statement, log));
    }
    if member.version.is_old() {
        script.nodes.iter_mut().for_each(|node| menus::arrange(node, log));
        keep_last_titles(&mut script.nodes, log);
    }
    if member.only_declares {
        for statement in take(&mut script.nodes).into_iter().flat_map(|node| node.body) {
            if matches!(statement.kind, Kind::Declare(..) | Kind::Comment(_)) {
                script.declarations.push(statement);
            } else {
                let cause = "this is left out: Yarn reads only declarations from a project file";
                log.push(warning(&statement.place, cause));
            }
        }
    }
    (!member.only_declares || !script.declarations.is_empty()).then_some(script)
}

/// In Yarn 1 a node replaces any earlier one of its title.
fn keep_last_titles(nodes: &mut [Node], log: &mut Vec<Diagnostic>) {
    let mut titles = Names::new();
    for node in nodes.iter_mut().rev() {
        let title = titles.unique(node.title.clone());
        if title != node.title {
            let cause = format!("a later node takes this title, so this one is `{title}`");
            log.push(warning(&node.place, cause));
            node.title = title;
        }
    }
}

fn nodes_into<'a>(
    script: &mut Script,
    rows: &mut impl Iterator<Item = Cursor<'a>>,
    log: &mut Vec<Diagnostic>,
) -> Outcome<()> {
    let (mut open, mut comments): (Option<Node>, _) = (None, Vec::new());
    while let Some(mut row) = rows.next() {
        while !row.ahead().is_empty() {
            let place = row.place();
            if let Some(comment) = row.comment() {
                comments.push(comment);
            } else if open.is_none() && row.rest().starts_with('#') {
                script.tags.push(row.hashtag()?);
            } else if row.eat("---") {
                let Some(mut node) = open.take().filter(|node| !node.title.is_empty()) else {
                    return Err(error(&place, "this node has no `title:` header").into());
                };
                node.comments = take(&mut comments);
                let tags = node.header("tags").unwrap_or_default();
                if row.version.is_old() && tags.split_whitespace().any(|it| it == "rawText") {
                    let text =
                        rows.by_ref().map(|it| it.rest()).take_while(|it| it.trim() != "===");
                    node.headers.push(("text".into(), Some(Vec::from_iter(text).join("\n"))));
                } else {
                    node.body = body(&node.place, rows, log)?;
                }
                script.nodes.push(node);
            } else {
                let (title, headers, position, when, comments, body) = Default::default();
                let new = Node { title, place, headers, position, when, comments, body };
                header(&mut row, open.get_or_insert(new))?;
            }
        }
    }
    script.last_comments = comments;
    match open {
        Some(node) => Err(error(&node.place, "this node has no body; start it with `---`").into()),
        None => Ok(()),
    }
}

fn header(row: &mut Cursor, node: &mut Node) -> Outcome<()> {
    let whole = row.clone();
    let key = row.take_while(|c| c != ':' && !c.is_whitespace());
    if !row.eat(":") {
        return whole.expected("a header, such as `title: Start`, or `---`");
    }
    let value = row.ahead().trim_end();
    match key {
        "when" if row.version.is_old() => {
            node.headers.push((key.to_owned(), Some(value.to_owned())));
            row.at = row.end;
        }
        "when" if row.eat("always") => node.when.push(Guard::default()),
        "when" if row.eat("once") => node.when.push(row.once()?),
        "when" if value.is_empty() => return whole.fail("this `when` has no condition"),
        "when" => node.when.push(row.condition()?),
        "title" if !node.title.is_empty() => return whole.fail("this node has a title already"),
        "title" => {
            let title = value.split_once("//").map_or(value, |it| it.0);
            (node.title, node.place) = (title.trim_end().to_owned(), whole.place());
            row.at += title.len();
        }
        // Editors give every node these headers.
        "tags" if value.is_empty() => {}
        "colorID" if value == "0" => row.at = row.end,
        "position" if position(value).is_some() => {
            (node.position, row.at) = (position(value), row.end)
        }
        _ => {
            node.headers.push((key.to_owned(), Some(value.to_owned())));
            row.at = row.end;
        }
    }
    if row.ahead().is_empty() || row.rest().starts_with("//") {
        return Ok(());
    }
    row.expected("the end of the line")
}

fn position(written: &str) -> Option<[f64; 2]> {
    let number = |it: &str| it.trim().parse().ok().filter(|it: &f64| it.is_finite());
    written.split_once(',').and_then(|(x, y)| Some([number(x)?, number(y)?]))
}

/// Reads up to `===`. An error in a row is logged, and reading goes on.
fn body<'a>(
    title: &Place,
    cursors: &mut impl Iterator<Item = Cursor<'a>>,
    log: &mut Vec<Diagnostic>,
) -> Outcome<Vec<Statement>> {
    let (mut rows, mut comments) = (Vec::<Row>::new(), Vec::new());
    let (mut indents, mut is_sound) = (Indents::default(), true);
    for mut row in cursors {
        let blanks = row.take_while(char::is_whitespace);
        let tab = if row.version == Version::Zero { 4 } else { 8 };
        let width = |c| if c == '\t' { tab } else { usize::from(c != '\r') };
        let indent = blanks.chars().map(width).sum();
        let indent = if row.rest().starts_with("===") { 0 } else { indent };
        for mark in indents.marks(indent, row.rest().is_empty(), row.version) {
            rows.push(Row { place: row.place(), comments: Vec::new(), kind: RowKind::Mark(mark) });
        }
        let earlier = rows.len();
        while !row.ahead().is_empty() {
            let (place, follows) = (row.place(), rows.len() > earlier);
            // Yarn passes hashtags after a command to nobody.
            let tags = (follows && row.rest().starts_with('#')).then(|| row.take_while(|_| true));
            if let Some(comment) = tags.map(str::to_owned).or_else(|| row.comment()) {
                let own = rows.last_mut().filter(|_| follows).map(|row| &mut row.comments);
                own.unwrap_or(&mut comments).push(comment);
            } else if row.eat("===") {
                comments.extend(row.comment());
                if !row.rest().chars().all(|c| c == '=' || c.is_whitespace()) {
                    return row.expected("the end of the line");
                }
                rows.push(Row { place, comments, kind: RowKind::Close("===") });
                let body = if is_sound { blocks::body(rows) } else { Ok(Vec::new()) };
                return Ok(body.map_err(|error| log.push(*error)).unwrap_or_default());
            } else {
                match row.row(log) {
                    Ok(kind) => {
                        indents.follows_item = matches!(kind, RowKind::Item { .. });
                        rows.push(Row { place, comments: take(&mut comments), kind });
                    }
                    Err(error) if log.len() >= MOST_MESSAGES => return Err(error),
                    Err(error) => {
                        log.push(*error);
                        is_sound = false;
                        break;
                    }
                }
            }
        }
    }
    Err(error(title, "this node is never closed with `===`").into())
}
