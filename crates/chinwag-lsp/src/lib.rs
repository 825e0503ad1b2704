//! The language server behind `chinwag lsp`. It only carries questions to `chinwag-ide`.

mod answers;
mod buffer;
mod changes;
mod server;
mod spelling;
mod uri;
mod watched;

use std::io::{self, ErrorKind, Write};
use std::path::PathBuf;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::Duration;

use chinwag_project::Failure;
use lsp_server::{ErrorCode, Message, Response};
use serde_json::json;

use server::Server;

/// How long it waits for the editor before it looks for changes on disk.
const POLL: Duration = Duration::from_millis(100);

#[derive(Clone, Copy, PartialEq)]
enum Phase {
    New,
    Serving,
    ShutDown,
}

/// Serves an editor over standard input and output. With a `game`, every other project is its mod.
pub fn run(game: Option<PathBuf>) -> Result<(), Failure> {
    let broken = |cause| Failure::new(format!("the editor cannot be reached: {cause}"));
    let game = game.map(std::path::absolute).transpose().map_err(broken)?;
    match serve(Server::new(game), &incoming()).map_err(broken)? {
        Phase::ShutDown => Ok(()),
        _ => Err(Failure::new("the editor left without asking the language server to shut down")),
    }
}

fn incoming() -> Receiver<io::Result<Message>> {
    let (sender, receiver) = mpsc::channel();
    std::thread::spawn(move || {
        let mut input = io::stdin().lock();
        while let Some(message) = Message::read(&mut input).transpose()
            && sender.send(message).is_ok()
        {}
    });
    receiver
}

fn serve(mut server: Server, incoming: &Receiver<io::Result<Message>>) -> io::Result<Phase> {
    let (mut phase, mut output) = (Phase::New, io::stdout().lock());
    loop {
        // Changes that have piled up are compiled together.
        let next = incoming.try_recv().or_else(|_| {
            server.catch_up();
            server
                .outbox
                .drain(..)
                .try_for_each(|it| it.write(&mut output))
                .map_err(|_| RecvTimeoutError::Disconnected)?;
            incoming.recv_timeout(POLL)
        });
        match next {
            Err(RecvTimeoutError::Timeout) | Ok(Ok(Message::Response(_))) => {}
            Err(RecvTimeoutError::Disconnected) => return Ok(phase),
            Ok(Err(cause)) if cause.kind() == ErrorKind::InvalidData => {
                // Written by hand, since the library has no reply without an id.
                let error = json!({"code": ErrorCode::ParseError as i32, "message": "this is no JSON-RPC message"});
                let reply = json!({"jsonrpc": "2.0", "id": null, "error": error}).to_string();
                write!(output, "Content-Length: {}\r\n\r\n{reply}", reply.len())?;
                output.flush()?;
            }
            Ok(Err(cause)) => return Err(cause),
            Ok(Ok(Message::Notification(note))) if note.method == "exit" => return Ok(phase),
            Ok(Ok(Message::Notification(note))) if phase == Phase::Serving => server.notice(note),
            Ok(Ok(Message::Notification(_))) => {}
            Ok(Ok(Message::Request(request))) => {
                let answer = match (phase, request.method.as_str()) {
                    (Phase::New, "initialize") => {
                        phase = Phase::Serving;
                        server.add_folders(&request.params["workspaceFolders"]);
                        server.add_folder(&request.params["rootUri"]);
                        let edits = &request.params["capabilities"]["workspace"]["workspaceEdit"];
                        let operations = edits["resourceOperations"].as_array();
                        server.moves_files =
                            operations.is_some_and(|it| it.contains(&"rename".into()));
                        answers::reply(answers::capabilities())
                    }
                    (Phase::New, _) => Err((
                        ErrorCode::ServerNotInitialized,
                        "`initialize` must come first".into(),
                    )),
                    (Phase::Serving, "shutdown") => {
                        phase = Phase::ShutDown;
                        answers::reply(())
                    }
                    (Phase::ShutDown, _) | (_, "initialize") => {
                        Err((ErrorCode::InvalidRequest, "it is too late for this".into()))
                    }
                    (_, method) => answers::answer(&mut server, method, &request.params),
                };
                let response = match answer {
                    Ok(result) => Response::new_ok(request.id, result),
                    Err((code, message)) => Response::new_err(request.id, code as i32, message),
                };
                server
                    .outbox
                    .drain(..)
                    .chain([response.into()])
                    .try_for_each(|it| it.write(&mut output))?;
            }
        }
    }
}
