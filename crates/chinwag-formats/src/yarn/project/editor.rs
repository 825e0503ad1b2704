//! The JSON that the first Yarn Editor saves, and that Yarn Spinner 0.9 plays: a list of nodes.
//! Later versions of that editor put the list under `nodes`, beside a `header`.

use std::sync::Arc;

use chinwag_syntax::{Place, SourceFile};
use serde_json::Value;

use super::json::parse;
use crate::yarn::{Outcome, error};

/// Whether a `.json` file opens as such a list does.
pub fn resembles(opening: &[u8]) -> bool {
    const ENOUGH: usize = 64 << 10;
    let text = encoding_rs::UTF_8.decode(&opening[..opening.len().min(ENOUGH)]).0;
    let has = |key: &str| text.contains(&format!("\"{key}\""));
    let first = text.lines().map(str::trim).find(|row| !row.is_empty() && !row.starts_with("//"));
    first.is_some_and(|row| row.starts_with('[') || has("nodes"))
        && has("body")
        && (has("colorID") || has("title") && (has("position") || has("tags")))
}

fn as_number(value: &Value) -> Option<f64> {
    value.as_f64().or_else(|| value.as_str()?.trim().parse().ok())
}

/// The same nodes as a script. Messages show that, so its name says so.
pub fn as_script(file: &Arc<SourceFile>) -> Outcome<Arc<SourceFile>> {
    let mut script = String::new();
    let json = parse(file)?;
    for (node, number) in
        json.get("nodes").unwrap_or(&json).as_array().into_iter().flatten().zip(1..)
    {
        let fail = |cause| error(&Place::at_line(file, 1), format!("node {number} {cause}")).into();
        let (Some(title), Some(body)) = (node["title"].as_str(), node["body"].as_str()) else {
            return Err(fail("needs a `title` and a `body`, both in quotes"));
        };
        let body = body.replace("\r\n", "\n");
        if title.contains('\n') || body.lines().any(|row| row.trim_start().starts_with("===")) {
            return Err(fail("has a line break in its title, or a row that starts with `===`"));
        }
        let tags = node["tags"].as_str().unwrap_or_default().replace('\n', " ");
        script += &format!("title: {title}\ntags: {tags}\n");
        if let Some(colour) = as_number(&node["colorID"]) {
            script += &format!("colorID: {colour}\n");
        }
        if let [Some(x), Some(y)] = ["x", "y"].map(|axis| as_number(&node["position"][axis])) {
            script += &format!("position: {x},{y}\n");
        }
        script += &format!("---\n{body}\n===\n");
    }
    Ok(SourceFile::new(format!("{} (as Yarn text)", file.path), script))
}
