//! The formatter: lays a script out and writes ids onto its rows.

use std::fmt::Write;

use rustc_hash::FxHashSet;

use crate::tree::ids::RowId;
use crate::{AttributeKind, Override, RowKind, SyntaxError, Tree, is_break, scan};

/// Formats the script that `tree` was parsed from, unless it has syntax errors.
///
/// `over` gives the fingerprint of the text beneath the `reword` or `replace` at a row index. It is
/// asked only about rows that have no `[over]` yet.
pub fn format<'t>(
    text: &str,
    tree: &'t Tree,
    over: impl Fn(usize) -> Option<u32>,
) -> Result<String, &'t [SyntaxError]> {
    if !tree.errors.is_empty() {
        return Err(&tree.errors);
    }
    let body = text.strip_prefix('\u{feff}').unwrap_or(text);
    let mut out = String::with_capacity(text.len() + text.len() / 4);
    out += &text[..text.len() - body.len()];
    let lines = lay_out(body, out.len(), tree);
    let first_indented = lines.iter().find(|line| line.row.is_some() && line.depth > 0);
    let step =
        if first_indented.is_some_and(|line| line.indent.contains('\t')) { "\t" } else { "    " };
    let usual_ending = body.split_inclusive('\n').next().and_then(ending).unwrap_or("\n");
    let stamps = rows_to_stamp(tree);

    for (number, line) in lines.iter().enumerate() {
        if line.after_gap && number > 0 {
            out += lines[number - 1].ending.unwrap_or(usual_ending);
        }
        out.extend(std::iter::repeat_n(step, line.depth));
        out.extend(line.indent.chars().filter(|&c| scan::is_invisible(c)));
        let (code, comment) = line.content.split_at(line.comment_at);
        out += code;
        if let Some(index) = line.row {
            if let Some(id) = tree.rows[index].id(text).filter(|_| stamps[index]) {
                out.extend([" [@", &id, "]"]);
            }
            if let Some(fingerprint) = lacks_over(tree, index).then(|| over(index)).flatten() {
                _ = write!(out, " [over {fingerprint:08x}]");
            }
        }
        out.extend([comment, line.ending.unwrap_or(usual_ending)]);
    }
    Ok(out)
}

/// A line that is not blank.
struct Line<'a> {
    indent: &'a str,
    content: &'a str,
    /// Where in `content` a row's trailing comment starts, with the blanks before it.
    comment_at: usize,
    ending: Option<&'static str>,
    row: Option<usize>,
    depth: usize,
    after_gap: bool,
}

fn ending(line: &str) -> Option<&'static str> {
    ["\r\n", "\n"].into_iter().find(|ending| line.ends_with(ending))
}

/// Decides each line's depth, and which lines have a blank one before them.
fn lay_out<'a>(body: &'a str, mut offset: usize, tree: &Tree) -> Vec<Line<'a>> {
    let mut lines: Vec<Line> = Vec::with_capacity(tree.rows.len());
    // The latest row and those around it: where each one's block ends, and how far it is indented.
    let mut open: Vec<(usize, usize)> = Vec::new();
    let mut next_row = 0;
    let mut after_gap = false;
    for whole in body.split_inclusive('\n') {
        let (indent, rest) = whole.split_at(scan::run(whole, scan::is_blank));
        let start = offset + indent.len();
        offset += whole.len();
        if rest.is_empty() {
            after_gap = true;
            continue;
        }
        let content = rest.split_once('\r').map_or(rest, |(content, _)| content).trim_end();
        // A break may end a row, but no id can follow it.
        let words = scan::trim_end(content);
        let content = if content[words.len()..].contains(is_break) { words } else { content };
        let width = scan::width(indent);
        let row = tree.rows.get(next_row).filter(|row| row.span.start as usize == start);
        let is_header = row.is_some_and(|row| matches!(row.kind, RowKind::Section { .. }));
        let next_depth = open.partition_point(|&(end, _)| end > next_row);
        let mut line = Line {
            indent,
            content,
            comment_at: content.len(),
            ending: ending(whole),
            row: row.map(|_| next_row),
            depth: next_depth,
            after_gap: std::mem::take(&mut after_gap),
        };
        if let Some(row) = row {
            let len = row.span.range().len();
            if !scan::trim(&content[len..]).is_empty() {
                line.comment_at = len;
            }
            open.truncate(next_depth);
            open.extend((!is_header).then_some((row.end as usize, width)));
            next_row += 1;
        } else if scan::note(content).is_none() {
            // A comment at the end of a block stays in it.
            line.depth = next_depth.max(open.partition_point(|&(_, outer)| outer < width));
        }
        lines.push(line);
        if is_header {
            set_apart(&mut lines);
        }
    }
    lines
}

/// Puts a gap above the last line and the comments that lead straight into it.
fn set_apart(lines: &mut [Line]) {
    let mut first = lines.len() - 1;
    let is_leading_comment = |line: &Line| line.depth == 0 && line.content.starts_with("//");
    while first > 0 && !lines[first].after_gap && is_leading_comment(&lines[first - 1]) {
        first -= 1;
    }
    lines[first].after_gap = true;
}

/// For each row, whether [`format()`] writes its id.
///
/// Those that [`Tree::needs_stamp`], and those whose id a save could hold and an edit could move:
/// the children of picks with memory, and identical `set` rows.
pub fn rows_to_stamp(tree: &Tree) -> Vec<bool> {
    let twinned: FxHashSet<_> = (tree.rows.iter())
        .filter_map(|row| match row.id {
            RowId::Derived { base, twin: 2.. } => Some(base),
            _ => None,
        })
        .collect();
    let mut stamps = vec![false; tree.rows.len()];
    for (index, row) in tree.rows.iter().enumerate() {
        stamps[index] |= tree.needs_stamp(row);
        match (row.kind, row.id) {
            (RowKind::Set(_), RowId::Derived { base, .. }) => {
                stamps[index] |= twinned.contains(&base)
            }
            (RowKind::Pick(mode), _) if mode.has_memory() => {
                for child in tree.children(index) {
                    stamps[child] = !tree.rows[child].has_explicit_id();
                }
            }
            _ => {}
        }
    }
    stamps
}

fn lacks_over(tree: &Tree, index: usize) -> bool {
    let row = &tree.rows[index];
    matches!(row.kind, RowKind::Override { action: Override::Reword(_) | Override::Replace, .. })
        && !tree[row.attributes].iter().any(|a| matches!(a.kind, AttributeKind::Over(_)))
}
