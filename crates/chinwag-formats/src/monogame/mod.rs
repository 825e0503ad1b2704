//! The JSON of "MonoGame Role-Playing Game Development Succinctly": conversations and NPC lists.
//!
//! A conversation becomes a [`tree`], which [`script`] writes. [`host`] declares what it asks of
//! the game.

use chinwag_syntax::{SourceFile, Span};

use crate::writer::{Names, Writer};
use crate::{Imported, Input};

mod host;
mod json;
mod npcs;
mod script;
mod tree;

use host::Functions;
use json::Report;
use tree::Conversation;

enum Content {
    Conversation(Conversation),
    Characters(Writer),
}

/// Whether the opening of a JSON file has the keys of a conversation or NPC list, even a broken one.
pub(crate) fn resembles(opening: &[u8]) -> bool {
    let text = encoding_rs::UTF_8.decode(opening).0.to_ascii_lowercase();
    let has = |key: &str| text.contains(&format!("\"{key}\""));
    has("nodes") && (has("responses") || has("nodefunctiontype"))
        || has("entity") && has("entitytype")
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
        let script = content.map(|content| match content {
            Content::Conversation(tree) => script::write(&tree, &functions, &mut report),
            Content::Characters(script) => script,
        });
        imported.sources.extend(script.map(|it| it.finish(input.module(), &report.file)));
        report.diagnostics.sort_by_key(|it| it.place.as_ref().map(|place| place.span));
        imported.diagnostics.append(&mut report.diagnostics);
    }
}

fn read(input: &Input, characters: &mut Names) -> (Report, Option<Content>) {
    let (text, _, is_damaged) = encoding_rs::UTF_8.decode(&input.bytes);
    let file = SourceFile::new(&input.path, text.replace("\r\n", "\n").replace('\r', "\n"));
    let mut report = Report { file: file.clone(), diagnostics: Vec::new() };
    if let Some(at) = file.text.find('\u{fffd}').filter(|_| is_damaged) {
        let cause = "the file is not UTF-8, so this letter and its like are lost; save it as UTF-8";
        report.warn(Span::new(at, at + '\u{fffd}'.len_utf8()), cause);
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
