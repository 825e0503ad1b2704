//! Each request, in the protocol's words.

use std::collections::BTreeMap;
use std::path::Path;

use chinwag_ide::TextEdit;
use chinwag_ide::language::{self, Heading, HoverPart, TextPosition, TextRange, TokenKind};
use chinwag_project::LOCALES;
use chinwag_syntax::Span;
use lsp_server::ErrorCode;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use super::buffer::Buffer;
use super::project::Project;
use super::server::{Server, WARNING};
use super::uri::path_of;

type Answer<T = Value> = Result<T, (ErrorCode, String)>;

/// For each kind: its semantic token type, `CompletionItemKind` and `SymbolKind`.
const KINDS: [(TokenKind, &str, u8, u8); 15] = [
    (TokenKind::Comment, "comment", 1, 15),
    (TokenKind::Keyword, "keyword", 14, 24),
    (TokenKind::Operator, "operator", 24, 25),
    (TokenKind::Number, "number", 12, 16),
    (TokenKind::String, "string", 1, 15),
    (TokenKind::Markup, "macro", 1, 15),
    (TokenKind::Speaker, "class", 7, 5),
    (TokenKind::Section, "function", 3, 12),
    (TokenKind::Module, "namespace", 9, 2),
    (TokenKind::Variable, "variable", 6, 13),
    (TokenKind::Function, "method", 2, 6),
    (TokenKind::Type, "type", 13, 10),
    (TokenKind::Variant, "enumMember", 20, 22),
    (TokenKind::Id, "decorator", 18, 20),
    (TokenKind::Data, "property", 10, 7),
];

/// Prose has no entry, and keeps the editor's plain colour.
fn entry(kind: TokenKind) -> Option<usize> {
    let kind = if kind == TokenKind::Note { TokenKind::Comment } else { kind };
    KINDS.iter().position(|entry| entry.0 == kind)
}

pub fn capabilities() -> Value {
    let legend = json!({"tokenTypes": KINDS.map(|entry| entry.1), "tokenModifiers": []});
    json!({
        "serverInfo": {"name": "chinwag", "version": env!("CARGO_PKG_VERSION")},
        "capabilities": {
            "textDocumentSync": {"openClose": true, "change": 2},
            "completionProvider": {"triggerCharacters": [".", "@", "/", "[", "{", "("]},
            "hoverProvider": true,
            "definitionProvider": true,
            "referencesProvider": true,
            "renameProvider": {"prepareProvider": true},
            "documentSymbolProvider": true,
            "documentFormattingProvider": true,
            "semanticTokensProvider": {"legend": legend, "full": true, "range": true},
            "workspace": {"workspaceFolders": {"supported": true, "changeNotifications": true}},
        },
    })
}

/// A request about an open file.
struct Asked<'a> {
    server: &'a Server,
    project: &'a Project,
    buffer: &'a Buffer,
    path: &'a Path,
    file: String,
    params: &'a Value,
    /// For the writer to read.
    notices: Vec<String>,
}

pub fn answer(server: &mut Server, method: &str, params: &Value) -> Answer {
    let work: fn(&mut Asked) -> Answer = match method.strip_prefix("textDocument/") {
        Some("completion") => completion,
        Some("hover") => hover,
        Some("definition") => definition,
        Some("references") => references,
        Some("prepareRename") => prepare_rename,
        Some("rename") => rename,
        Some("documentSymbol") => outline,
        Some("formatting") => formatting,
        Some("semanticTokens/full") => |asked| Ok(tokens(asked, 0..u32::MAX)),
        Some("semanticTokens/range") => |asked| {
            let TextRange { start, end } = field(asked.params, "/range")?;
            Ok(tokens(asked, start.line..end.line.saturating_add(1)))
        },
        _ => return Err((ErrorCode::MethodNotFound, format!("there is no request `{method}`"))),
    };
    server.catch_up();
    let uri: String = field(params, "/textDocument/uri")?;
    let not_open = || (ErrorCode::InvalidParams, format!("{uri} is no open file"));
    let path = path_of(&uri).ok_or_else(not_open)?;
    let (buffer, project) = server.open(&path).ok_or_else(not_open)?;
    let file = project.file(&path).ok_or_else(not_open)?;
    let mut asked =
        Asked { server, project, buffer, path: &path, file, params, notices: Vec::new() };
    let answer = work(&mut asked);
    for message in asked.notices {
        server.tell("window/showMessage", json!({"type": WARNING, "message": message}));
    }
    answer
}

fn field<T: DeserializeOwned>(params: &Value, pointer: &str) -> Answer<T> {
    T::deserialize(params.pointer(pointer).unwrap_or(&Value::Null))
        .map_err(|cause| (ErrorCode::InvalidParams, format!("`params{pointer}` is wrong: {cause}")))
}

fn refused(cause: String) -> (ErrorCode, String) {
    (ErrorCode::RequestFailed, cause)
}

impl Asked<'_> {
    fn position(&self) -> Answer<TextPosition> {
        field(self.params, "/position").map(|at| self.buffer.inward(at))
    }

    fn range(&self, range: TextRange) -> TextRange {
        self.server.range(self.path, range)
    }

    fn locations(&self, found: &[language::TextLocation]) -> Value {
        found.iter().map(|at| self.server.location(self.project, at)).collect()
    }

    /// With the address of its file.
    fn edit(&self, edit: &TextEdit) -> Option<(String, Value)> {
        let source = &self.project.workspace.script(&edit.file)?.source.file;
        let range = TextRange::of(source, Span { start: edit.start, end: edit.end });
        let path = self.project.folder().join(&edit.file);
        let edit = json!({"range": self.server.range(&path, range), "newText": edit.text});
        Some((self.server.uri(&path), edit))
    }
}

fn completion(asked: &mut Asked) -> Answer {
    let found = language::complete(&asked.project.workspace, &asked.file, asked.position()?);
    let Some(found) = found else { return Ok(json!([])) };
    let range = asked.range(found.range);
    let items = found.items.iter().map(|item| {
        json!({
            "label": item.text.trim_end(),
            "kind": entry(item.kind).map_or(1, |it| KINDS[it].2),
            "detail": item.detail.as_deref().unwrap_or_default(),
            "textEdit": {"range": range, "newText": item.text},
        })
    });
    Ok(items.collect())
}

fn hover(asked: &mut Asked) -> Answer {
    let found = language::hover(&asked.project.workspace, &asked.file, asked.position()?);
    Ok(found.map_or(Value::Null, |found| {
        let value = Vec::from_iter(found.parts.iter().map(markdown)).join("\n\n");
        json!({"range": asked.range(found.range), "contents": {"kind": "markdown", "value": value}})
    }))
}

fn markdown(part: &HoverPart) -> String {
    let mut text = String::new();
    for letter in part.words.chars() {
        match letter {
            '\n' => text += "  \n",
            _ if "\\`*_[]<#&|~!".contains(letter) => text.extend(['\\', letter]),
            _ => text.push(letter),
        }
    }
    let Some(script) = &part.script else { return text };
    let longest = script.split(|letter| letter != '`').map(str::len).max().unwrap_or(0);
    let fence = "`".repeat(longest.max(2) + 1);
    format!("{text}\n{fence}chinwag\n{script}\n{fence}")
}

fn definition(asked: &mut Asked) -> Answer {
    let at = asked.position()?;
    Ok(asked.locations(&language::definition(&asked.project.workspace, &asked.file, at)))
}

fn references(asked: &mut Asked) -> Answer {
    let (at, all) = (asked.position()?, field(asked.params, "/context/includeDeclaration")?);
    Ok(asked.locations(&language::references(&asked.project.workspace, &asked.file, at, all)))
}

fn prepare_rename(asked: &mut Asked) -> Answer {
    let found = language::renamable(&asked.project.workspace, &asked.file, asked.position()?);
    let (range, name) = found.map_err(refused)?;
    Ok(json!({"range": asked.range(range), "placeholder": name}))
}

fn rename(asked: &mut Asked) -> Answer {
    let (at, name) = (asked.position()?, field::<String>(asked.params, "/newName")?);
    let renaming = language::rename(&asked.project.workspace, &asked.file, at, name.trim());
    let language::Renaming { edits, notice, changed_texts } = renaming.map_err(refused)?;
    asked.notices.extend(notice);
    if let Some(first) = changed_texts.first().filter(|_| asked.project.path.join(LOCALES).is_dir())
    {
        asked.notices.push(format!(
            "This changes the source of {}, such as `{first}`. `chinwag loc status` lists the translations to renew.",
            crate::report::counted(changed_texts.len(), "text"),
        ));
    }
    let mut changes: BTreeMap<String, Vec<Value>> = BTreeMap::new();
    for (uri, edit) in edits.iter().filter_map(|edit| asked.edit(edit)) {
        changes.entry(uri).or_default().push(edit);
    }
    Ok(json!({"changes": changes}))
}

fn outline(asked: &mut Asked) -> Answer {
    fn symbols(asked: &Asked, headings: &[Heading]) -> Value {
        let symbol = |heading: &Heading| {
            json!({
                "name": heading.name,
                "kind": entry(heading.kind).map_or(15, |it| KINDS[it].3),
                "range": asked.range(heading.range),
                "selectionRange": asked.range(heading.name_range),
                "children": symbols(asked, &heading.children),
            })
        };
        headings.iter().map(symbol).collect()
    }
    Ok(symbols(asked, &language::outline(&asked.project.workspace, &asked.file)))
}

fn formatting(asked: &mut Asked) -> Answer {
    let edit = language::format(&asked.project.workspace, &asked.file);
    Ok(edit.iter().filter_map(|edit| Some(asked.edit(edit)?.1)).collect())
}

fn tokens(asked: &Asked, lines: std::ops::Range<u32>) -> Value {
    let (mut data, mut last) = (Vec::new(), TextPosition::default());
    for token in language::highlight(&asked.project.workspace, &asked.file, lines) {
        let Some(kind) = entry(token.kind) else { continue };
        let at = asked.buffer.outward(TextPosition { line: token.line, character: token.start });
        let from = if at.line == last.line { last.character } else { 0 };
        data.extend([at.line - last.line, at.character - from, token.length, kind as u32, 0]);
        last = at;
    }
    json!({"data": data})
}
