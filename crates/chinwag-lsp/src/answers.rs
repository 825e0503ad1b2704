//! Each request, in the protocol's words.

use std::path::Path;

use chinwag_ide::language::{
    self, CallHelp, Completions, Heading, HoverPart, TextPosition, TextRange, TokenKind,
};
use chinwag_project::Failure;
use chinwag_spelling::WORD_LIST;
use chinwag_syntax::Span;
use lsp_server::ErrorCode;
use lsp_types::notification::ShowMessage;
use lsp_types::{CompletionItemKind as Icon, SemanticTokenType as Colour, *};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::buffer::Buffer;
use crate::changes;
use crate::server::Server;
use crate::spelling::{self, ADD_WORD};
use crate::uri::path_of;
use crate::watched::WatchedProject;

type Answer<T = Value> = Result<T, (ErrorCode, String)>;

/// Suggestions are slow to find, so a selection gets them only for its first words.
const MOST_FIXED: usize = 3;

/// How each kind is shown: in the text, among completions, and in an outline.
const KINDS: [(TokenKind, Colour, Icon, SymbolKind); 15] = [
    (TokenKind::Comment, Colour::COMMENT, Icon::TEXT, SymbolKind::STRING),
    (TokenKind::Keyword, Colour::KEYWORD, Icon::KEYWORD, SymbolKind::EVENT),
    (TokenKind::Operator, Colour::OPERATOR, Icon::OPERATOR, SymbolKind::OPERATOR),
    (TokenKind::Number, Colour::NUMBER, Icon::VALUE, SymbolKind::NUMBER),
    (TokenKind::String, Colour::STRING, Icon::TEXT, SymbolKind::STRING),
    (TokenKind::Markup, Colour::MACRO, Icon::TEXT, SymbolKind::STRING),
    (TokenKind::Speaker, Colour::CLASS, Icon::CLASS, SymbolKind::CLASS),
    (TokenKind::Section, Colour::FUNCTION, Icon::FUNCTION, SymbolKind::FUNCTION),
    (TokenKind::Module, Colour::NAMESPACE, Icon::MODULE, SymbolKind::MODULE),
    (TokenKind::Variable, Colour::VARIABLE, Icon::VARIABLE, SymbolKind::VARIABLE),
    (TokenKind::Function, Colour::METHOD, Icon::METHOD, SymbolKind::METHOD),
    (TokenKind::Type, Colour::TYPE, Icon::ENUM, SymbolKind::ENUM),
    (TokenKind::Variant, Colour::ENUM_MEMBER, Icon::ENUM_MEMBER, SymbolKind::ENUM_MEMBER),
    (TokenKind::Id, Colour::DECORATOR, Icon::REFERENCE, SymbolKind::KEY),
    (TokenKind::Data, Colour::PROPERTY, Icon::PROPERTY, SymbolKind::PROPERTY),
];

/// Prose has no entry, and keeps the editor's plain colour.
fn entry(kind: TokenKind) -> Option<usize> {
    let kind = if kind == TokenKind::Note { TokenKind::Comment } else { kind };
    KINDS.iter().position(|entry| entry.0 == kind)
}

pub fn capabilities() -> InitializeResult {
    let triggers = [".", "@", "/", "[", "{", "("].map(String::from);
    let token_types = KINDS.map(|entry| entry.1).into();
    let capabilities = ServerCapabilities {
        text_document_sync: Some(TextDocumentSyncCapability::Options(TextDocumentSyncOptions {
            open_close: Some(true),
            change: Some(TextDocumentSyncKind::INCREMENTAL),
            ..Default::default()
        })),
        completion_provider: Some(CompletionOptions {
            trigger_characters: Some(triggers.into()),
            ..Default::default()
        }),
        signature_help_provider: Some(SignatureHelpOptions {
            trigger_characters: Some(["(", ","].map(String::from).into()),
            ..Default::default()
        }),
        hover_provider: Some(true.into()),
        definition_provider: Some(OneOf::Left(true)),
        references_provider: Some(OneOf::Left(true)),
        rename_provider: Some(OneOf::Right(RenameOptions {
            prepare_provider: Some(true),
            work_done_progress_options: Default::default(),
        })),
        code_action_provider: Some(CodeActionProviderCapability::Options(CodeActionOptions {
            code_action_kinds: Some(vec![CodeActionKind::QUICKFIX]),
            ..Default::default()
        })),
        execute_command_provider: Some(ExecuteCommandOptions {
            commands: vec![ADD_WORD.into()],
            ..Default::default()
        }),
        document_symbol_provider: Some(OneOf::Left(true)),
        document_formatting_provider: Some(OneOf::Left(true)),
        semantic_tokens_provider: Some(From::from(SemanticTokensOptions {
            legend: SemanticTokensLegend { token_types, token_modifiers: Vec::new() },
            full: Some(SemanticTokensFullOptions::Bool(true)),
            range: Some(true),
            ..Default::default()
        })),
        workspace: Some(WorkspaceServerCapabilities {
            workspace_folders: Some(WorkspaceFoldersServerCapabilities {
                supported: Some(true),
                change_notifications: Some(OneOf::Left(true)),
            }),
            file_operations: None,
        }),
        ..Default::default()
    };
    let version = Some(env!("CARGO_PKG_VERSION").into());
    InitializeResult {
        capabilities,
        server_info: Some(ServerInfo { name: "chinwag".into(), version }),
    }
}

pub fn reply(result: impl Serialize) -> Answer {
    serde_json::to_value(result).map_err(|cause| (ErrorCode::InternalError, cause.to_string()))
}

/// A request about an open file.
struct FileRequest<'a> {
    server: &'a Server,
    project: &'a WatchedProject,
    buffer: &'a Buffer,
    path: &'a Path,
    file: String,
    params: &'a Value,
    /// For the writer to read.
    notices: Vec<String>,
}

pub fn answer(server: &mut Server, method: &str, params: &Value) -> Answer {
    if method == "workspace/executeCommand" && params["command"] == ADD_WORD {
        return add_word(server, params);
    }
    let work: fn(&mut FileRequest) -> Answer = match method.strip_prefix("textDocument/") {
        Some("completion") => completion,
        Some("signatureHelp") => signature,
        Some("hover") => hover,
        Some("definition") => definition,
        Some("references") => references,
        Some("prepareRename") => prepare_rename,
        Some("rename") => rename,
        Some("codeAction") => quick_fixes,
        Some("documentSymbol") => outline,
        Some("formatting") => formatting,
        Some("semanticTokens/full") => |asked| tokens(asked, 0..u32::MAX),
        Some("semanticTokens/range") => |asked| {
            let TextRange { start, end } = field(asked.params, "/range")?;
            tokens(asked, start.line..end.line.saturating_add(1))
        },
        _ => return Err((ErrorCode::MethodNotFound, format!("there is no request `{method}`"))),
    };
    server.catch_up();
    let uri: String = field(params, "/textDocument/uri")?;
    let not_open = || not_open(&uri);
    let path = path_of(&uri).ok_or_else(not_open)?;
    let (buffer, project) = server.open(&path).ok_or_else(not_open)?;
    let file = project.file(&path).ok_or_else(not_open)?;
    let mut asked =
        FileRequest { server, project, buffer, path: &path, file, params, notices: Vec::new() };
    let answer = work(&mut asked);
    for message in asked.notices {
        server.tell::<ShowMessage>(ShowMessageParams { typ: MessageType::WARNING, message });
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

fn failed(Failure(errors): Failure) -> (ErrorCode, String) {
    refused(Vec::from_iter(errors.iter().map(ToString::to_string)).join("\n"))
}

fn not_open(uri: &str) -> (ErrorCode, String) {
    (ErrorCode::InvalidParams, format!("{uri} is no open file"))
}

impl FileRequest<'_> {
    fn position(&self) -> Answer<TextPosition> {
        field(self.params, "/position").map(|at| self.buffer.inward(at))
    }

    fn range(&self, range: TextRange) -> Range {
        self.server.range(self.path, range)
    }

    fn locations(&self, found: &[language::TextLocation]) -> Answer {
        reply(Vec::from_iter(found.iter().map(|at| self.server.location(self.project, at))))
    }

    /// With the address of its file.
    fn edit(&self, edit: &chinwag_ide::TextEdit) -> Option<(Uri, TextEdit)> {
        let source = &self.project.workspace.script(&edit.file)?.source.file;
        let range = TextRange::of(source, Span { start: edit.start, end: edit.end });
        let path = self.project.folder().join(&edit.file);
        let edit = TextEdit::new(self.server.range(&path, range), edit.text.clone());
        Some((self.server.uri(&path), edit))
    }
}

fn completion(asked: &mut FileRequest) -> Answer {
    let found = language::complete(&asked.project.workspace, &asked.file, asked.position()?);
    let Completions { range, items } = found.unwrap_or_default();
    let range = asked.range(range);
    reply(Vec::from_iter(items.into_iter().map(|item| CompletionItem {
        label: item.text.trim_end().into(),
        kind: Some(entry(item.kind).map_or(Icon::TEXT, |it| KINDS[it].2)),
        detail: Some(item.detail.unwrap_or_default()),
        text_edit: Some(TextEdit::new(range, item.text).into()),
        ..Default::default()
    })))
}

fn signature(asked: &mut FileRequest) -> Answer {
    let found = language::call_help(&asked.project.workspace, &asked.file, asked.position()?);
    reply(found.map(|CallHelp { label, parameters, active }| {
        let parameter =
            |it| ParameterInformation { label: ParameterLabel::Simple(it), documentation: None };
        let signature = SignatureInformation {
            label,
            documentation: None,
            parameters: Some(parameters.into_iter().map(parameter).collect()),
            active_parameter: None,
        };
        SignatureHelp {
            signatures: vec![signature],
            active_signature: Some(0),
            active_parameter: Some(active as u32),
        }
    }))
}

fn hover(asked: &mut FileRequest) -> Answer {
    let found = language::hover(&asked.project.workspace, &asked.file, asked.position()?);
    reply(found.map(|found| {
        let value = Vec::from_iter(found.parts.iter().map(markdown)).join("\n\n");
        let contents = HoverContents::Markup(MarkupContent { kind: MarkupKind::Markdown, value });
        Hover { range: Some(asked.range(found.range)), contents }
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

fn definition(asked: &mut FileRequest) -> Answer {
    let at = asked.position()?;
    asked.locations(&language::definition(&asked.project.workspace, &asked.file, at))
}

fn references(asked: &mut FileRequest) -> Answer {
    let (at, all) = (asked.position()?, field(asked.params, "/context/includeDeclaration")?);
    asked.locations(&language::references(&asked.project.workspace, &asked.file, at, all))
}

fn prepare_rename(asked: &mut FileRequest) -> Answer {
    let found = language::renamable(&asked.project.workspace, &asked.file, asked.position()?);
    let (range, placeholder) = found.map_err(refused)?;
    reply(PrepareRenameResponse::RangeWithPlaceholder { range: asked.range(range), placeholder })
}

fn rename(asked: &mut FileRequest) -> Answer {
    let (at, name) = (asked.position()?, field::<String>(asked.params, "/newName")?);
    let renaming = language::rename(&asked.project.workspace, &asked.file, at, name.trim());
    let (renaming, project) = (renaming.map_err(refused)?, asked.project);
    let edits = renaming.edits.iter().filter_map(|edit| asked.edit(edit)).collect();
    let planned = changes::of(asked.server, project, &renaming, edits);
    let (changed, notices) = planned.map_err(failed)?;
    asked.notices.extend(notices);
    reply(changed)
}

fn quick_fixes(asked: &mut FileRequest) -> Answer {
    let (TextRange { start, end }, mut fixes) = (field(asked.params, "/range")?, Vec::new());
    let WatchedProject { workspace, spelling, .. } = asked.project;
    let Some(source) = workspace.script(&asked.file).map(|it| it.source) else {
        return reply(fixes);
    };
    let [start, end] = [start, end].map(|at| asked.buffer.inward(at).offset(&source.file));
    let (uri, range) = (&asked.buffer.uri, |span| asked.range(TextRange::of(&source.file, span)));
    let all = spelling.misspellings(source);
    for found in
        all.iter().filter(|it| it.span.start <= end && start <= it.span.end).take(MOST_FIXED)
    {
        let fix = |title| CodeAction {
            title,
            kind: Some(CodeActionKind::QUICKFIX),
            diagnostics: Some(vec![spelling::diagnostic(found, range(found.span))]),
            ..Default::default()
        };
        for it in spelling.corrections(source, found) {
            let edits = [(uri.clone(), vec![TextEdit::new(range(it.span), it.text)])];
            let title = format!("Change “{}” to “{}”", found.word, it.word);
            fixes.push(CodeAction { edit: Some(WorkspaceEdit::new(edits.into())), ..fix(title) });
        }
        let title = format!("Add “{}” to {WORD_LIST}", found.word);
        let arguments = vec![uri.as_str().into(), found.word.as_str().into()];
        let command = Command::new(title.clone(), ADD_WORD.into(), Some(arguments));
        fixes.push(CodeAction { command: Some(command), ..fix(title) });
    }
    reply(fixes)
}

fn add_word(server: &mut Server, params: &Value) -> Answer {
    let (uri, word): (String, String) = field(params, "/arguments")?;
    let path = path_of(&uri).ok_or_else(|| not_open(&uri))?;
    let (_, project) = server.open(&path).ok_or_else(|| not_open(&uri))?;
    project.spelling.add_word(&word).map_err(failed)?;
    server.read_again(&path);
    reply(())
}

fn outline(asked: &mut FileRequest) -> Answer {
    fn symbols(asked: &FileRequest, headings: &[Heading]) -> Vec<DocumentSymbol> {
        #[expect(deprecated, reason = "the type has no default, so each field must be named")]
        let symbol = |heading: &Heading| DocumentSymbol {
            name: heading.name.clone(),
            kind: entry(heading.kind).map_or(SymbolKind::STRING, |it| KINDS[it].3),
            range: asked.range(heading.range),
            selection_range: asked.range(heading.name_range),
            children: Some(symbols(asked, &heading.children)),
            detail: None,
            tags: None,
            deprecated: None,
        };
        headings.iter().map(symbol).collect()
    }
    reply(symbols(asked, &language::outline(&asked.project.workspace, &asked.file)))
}

fn formatting(asked: &mut FileRequest) -> Answer {
    let stored = || chinwag_project::stored_ids(&asked.project.path);
    let edit = language::format(&asked.project.workspace, &asked.file, &stored);
    reply(Vec::from_iter(edit.and_then(|edit| Some(asked.edit(&edit)?.1))))
}

fn tokens(asked: &FileRequest, lines: std::ops::Range<u32>) -> Answer {
    let (mut data, mut last) = (Vec::new(), TextPosition::default());
    for token in language::highlight(&asked.project.workspace, &asked.file, lines) {
        let Some(kind) = entry(token.kind) else { continue };
        let at = asked.buffer.outward(TextPosition { line: token.line, character: token.start });
        let from = if at.line == last.line { last.character } else { 0 };
        data.push(SemanticToken {
            delta_line: at.line - last.line,
            delta_start: at.character - from,
            length: token.length,
            token_type: kind as u32,
            token_modifiers_bitset: 0,
        });
        last = at;
    }
    reply(SemanticTokens { result_id: None, data })
}
