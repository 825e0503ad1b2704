//! The JSON of "MonoGame Role-Playing Game Development Succinctly": conversations and NPC lists.
//!
//! A conversation becomes a [`tree`], which [`script`] writes. [`host`] declares what it asks of
//! the game.

use chinwag_syntax::Span;

use crate::report::{Report, in_file_order};
use crate::writer::{Names, Writer};
use crate::{Imported, Input};

mod host;
mod json;
mod npcs;
mod script;
mod tree;

use host::Functions;
use tree::Conversation;

enum Content {
    Conversation(Conversation),
    Characters(Writer),
}

/// Whether the opening of a JSON file has the keys of a conversation or NPC list, even a broken one.
pub(crate) fn resembles(opening: &[u8]) -> bool {
    let has = keys_in(opening);
    has("nodes") && (has("responses") || has("nodefunctiontype"))
        || has("entity") && has("entitytype")
}

/// The game numbers the files of each folder, so a list of NPCs makes way for a conversation.
pub(crate) fn module(input: &Input) -> String {
    let (stem, has) = (input.module(), keys_in(&input.bytes));
    let is_numbered_list = stem.parse::<u32>().is_ok() && has("entity") && !has("nodes");
    if is_numbered_list { format!("npcs_{stem}") } else { stem }
}

/// A test for a key, given in lower case.
fn keys_in(bytes: &[u8]) -> impl Fn(&str) -> bool {
    let text = encoding_rs::UTF_8.decode(bytes).0.to_ascii_lowercase();
    move |key| text.contains(&format!("\"{key}\""))
}

pub(crate) fn import(inputs: &[&Input], imported: &mut Imported) {
    let (mut functions, mut characters) = (Functions::default(), Names::new());
    let files: Vec<_> = inputs.iter().map(|input| read(input, &mut characters)).collect();
    for (_, content) in &files {
        if let Some(Content::Conversation(conversation)) = content {
            conversation.nodes.iter().for_each(|node| functions.gather(node));
        }
    }
    for (input, (mut report, content)) in inputs.iter().zip(files) {
        imported
            .talks
            .extend(matches!(content, Some(Content::Conversation(_))).then(|| module(input)));
        let script = content.map(|content| match content {
            Content::Conversation(tree) => script::write(&tree, &functions, &mut report),
            Content::Characters(script) => script,
        });
        imported.sources.extend(script.map(|it| it.finish(&module(input), &report.file)));
        imported.diagnostics.extend(in_file_order(report.diagnostics));
    }
}

fn read(input: &Input, characters: &mut Names) -> (Report, Option<Content>) {
    let (mut report, damage) = Report::of_text(input);
    let file = report.file.clone();
    if let Some(at) = damage {
        let cause = "the file is not UTF-8, so this letter and its like are lost; save it as UTF-8";
        report.remark(Span::new(at, at + '\u{fffd}'.len_utf8()), cause);
    }
    let content = report.parse(&file.text).and_then(|root| {
        if json::field(&root, "nodes").is_some() {
            return Some(Content::Conversation(Conversation::read(&root, &mut report)));
        } else if npcs::is_list(&root) {
            return Some(Content::Characters(npcs::write(&root, characters, &mut report)));
        }
        let help = "a conversation has the key `nodes`, and each NPC of a list has `Entity`";
        let cause = "this JSON is neither a MonoGame conversation nor a list of NPCs";
        report.error(json::opening(&root), cause, help);
        None
    });
    let content = content.filter(|_| !report.has_errors());
    (report, content)
}
