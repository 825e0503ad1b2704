//! HTTP: the page's files, and `POST /api/NAME` with JSON for each call.

use std::net::{Ipv4Addr, TcpListener};
use std::ops::Range;
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use axum::Router;
use axum::body::to_bytes;
use axum::extract::{Request, State};
use axum::http::{Method, StatusCode, header};
use axum::response::{IntoResponse, Response};
use chinwag_project::Failure;
use serde::{Deserialize, Serialize};

use crate::api::{Pulse, Refusal, RefusalKind};
use crate::app::App;
use crate::calls::{self, Reply};
use crate::gate::Gate;
use crate::page;
use crate::project::Folder;
use crate::threads::STACK_BYTES;

/// Above those that browsers refuse, and below those that systems hand out.
const USUAL_PORTS: Range<u16> = 20_000..32_000;
const LARGEST_REQUEST: usize = 64 << 20;
/// How long a call for changes waits before it says that there are none.
const LONGEST_WAIT: Duration = Duration::from_secs(60);

/// Inline styles are for CodeMirror, which writes its own. None of them can load anything.
const POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self' 'unsafe-inline'; \
    img-src data:; media-src blob:; connect-src 'self'; base-uri 'none'; form-action 'none'; \
    frame-ancestors 'none'";
const HEADERS: [(&str, &str); 6] = [
    ("content-security-policy", POLICY),
    ("cache-control", "no-store"),
    ("referrer-policy", "no-referrer"),
    ("x-content-type-options", "nosniff"),
    ("cross-origin-resource-policy", "same-origin"),
    ("cross-origin-opener-policy", "same-origin"),
];

/// An opened project, and a port on loopback.
pub struct Server {
    listener: TcpListener,
    port: u16,
    app: Arc<App>,
    gate: Arc<Gate>,
}

impl Server {
    /// Opens a folder or one script. With port 0, it takes its usual port, or else any free one.
    pub fn open(path: &Path, port: u16) -> Result<Self, Failure> {
        Self::serving(Folder::open(path)?, port)
    }

    /// As [`Self::open`], for a mod of a game.
    pub fn open_mod(path: &Path, game: &Path, port: u16) -> Result<Self, Failure> {
        Self::serving(Folder::open_mod(path, game)?, port)
    }

    fn serving(folder: Folder, port: u16) -> Result<Self, Failure> {
        let app = App::open(folder)?;
        let unusable = |cause| {
            Failure::new(format!("port {port} cannot be used: {cause}"))
                .with_help("give another with `--port`, or none to take any that is free")
        };
        let bind = |port| TcpListener::bind((Ipv4Addr::LOCALHOST, port));
        let listener = match port {
            0 => bind(usual_port(&app.with(|it| it.project.folder.opened()))).or_else(|_| bind(0)),
            _ => bind(port),
        };
        let listener = listener.map_err(unusable)?;
        let port = listener.local_addr().map_err(unusable)?.port();
        Ok(Self { listener, port, app, gate: Gate::new(port)?.into() })
    }

    /// The token is in the fragment, which a browser never sends.
    pub fn address(&self) -> String {
        format!("http://127.0.0.1:{}/#token={}", self.port, self.gate.token)
    }

    /// An address that lets one tab in, and is of no use after that.
    pub fn address_for_one_visit(&self) -> Result<String, Failure> {
        Ok(format!("http://127.0.0.1:{}/#ticket={}", self.port, self.gate.issue_ticket()?))
    }

    /// Serves until the process ends.
    pub fn run(self) -> Result<(), Failure> {
        let router = Router::new().fallback(respond).with_state((self.app, self.gate));
        let serve = async {
            self.listener.set_nonblocking(true)?;
            axum::serve(tokio::net::TcpListener::from_std(self.listener)?, router).await
        };
        let mut runtime = tokio::runtime::Builder::new_current_thread();
        let runtime = runtime.enable_all().thread_stack_size(STACK_BYTES).build();
        let served = runtime.and_then(|runtime| runtime.block_on(serve));
        served.map_err(|cause| Failure::new(format!("the editor has stopped: {cause}")))
    }
}

/// A browser keeps unsaved words by address, so a project is served at the same one each time.
fn usual_port(path: &Path) -> u16 {
    let mix = |sum: u16, byte: &u8| sum.wrapping_mul(31).wrapping_add((*byte).into());
    let sum = path.as_os_str().as_encoded_bytes().iter().fold(0, mix);
    USUAL_PORTS.start + sum % (USUAL_PORTS.end - USUAL_PORTS.start)
}

async fn respond(State((app, gate)): State<(Arc<App>, Arc<Gate>)>, request: Request) -> Response {
    let response = route(app, &gate, request).await.unwrap_or_else(|refusal| {
        let status = match refusal.kind {
            RefusalKind::Denied => StatusCode::FORBIDDEN,
            RefusalKind::Stale => StatusCode::CONFLICT,
            RefusalKind::Missing => StatusCode::NOT_FOUND,
            RefusalKind::Refused => StatusCode::BAD_REQUEST,
            RefusalKind::Broken => StatusCode::INTERNAL_SERVER_ERROR,
        };
        (status, json(&refusal)).into_response()
    });
    (HEADERS, response).into_response()
}

async fn route(app: Arc<App>, gate: &Gate, request: Request) -> Result<Response, Refusal> {
    let (head, body) = request.into_parts();
    gate.check_site(&head.headers)?;
    let path = head.uri.path();
    let Some(name) = path.strip_prefix("/api/").map(str::to_owned) else {
        let file = page::file(path).filter(|_| matches!(head.method, Method::GET | Method::HEAD));
        let (media_type, bytes) =
            file.ok_or_else(|| Refusal::new(RefusalKind::Missing, "There is no such page."))?;
        return Ok(([(header::CONTENT_TYPE, media_type)], bytes).into_response());
    };
    if name == "enter" {
        return Ok(json(&gate.redeem(&head.headers)?));
    }
    gate.check_token(&head.headers)?;
    if head.method != Method::POST {
        return Err(Refusal::because("A call is made with POST."));
    }
    let body = to_bytes(body, LARGEST_REQUEST).await.map_err(|_| {
        Refusal::because(format!("A call may hold at most {} MB.", LARGEST_REQUEST >> 20))
    })?;
    if name == "changes" {
        return Ok(json(&next_pulse(&app, &body).await?));
    }
    sheltered(move || calls::answer(&app, &name, &body)).await.map(Reply::into_response)
}

/// Works on another thread, where a panic ends only this call.
async fn sheltered(
    work: impl FnOnce() -> Result<Reply, Refusal> + Send + 'static,
) -> Result<Reply, Refusal> {
    tokio::task::spawn_blocking(work).await.unwrap_or_else(|cause| {
        Err(Refusal::new(RefusalKind::Broken, format!("The editor went wrong: {cause}")))
    })
}

async fn next_pulse(app: &App, body: &[u8]) -> Result<Pulse, Refusal> {
    #[derive(Deserialize)]
    struct Known {
        after: Option<Pulse>,
    }
    let Known { after } = calls::parse(body)?;
    let mut pulses = app.pulse.subscribe();
    _ = tokio::time::timeout(LONGEST_WAIT, pulses.wait_for(|pulse| Some(*pulse) != after)).await;
    Ok(*pulses.borrow())
}

fn json(value: &impl Serialize) -> Response {
    Reply::json(value).into_response()
}

impl IntoResponse for Reply {
    fn into_response(self) -> Response {
        ([(header::CONTENT_TYPE, self.media_type)], self.bytes).into_response()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_panic_ends_only_its_own_call() {
        let folder = tempfile::tempdir().unwrap();
        std::fs::write(folder.path().join("inn.wag"), "Ida: Hello.\n").unwrap();
        let app = App::open(Folder::open(folder.path()).unwrap()).unwrap();
        let runtime = tokio::runtime::Builder::new_current_thread().build().unwrap();

        let doomed = app.clone();
        let broken = runtime.block_on(sheltered(move || {
            doomed.with(|state| {
                state.project.workspace.set_file("inn.wag", "Half done.");
                panic!("on purpose")
            })
        }));
        assert_eq!(broken.err().map(|refusal| refusal.kind), Some(RefusalKind::Broken));

        let read = move || calls::answer(&app, "read-file", br#"{"file":"inn.wag"}"#);
        let reply = runtime.block_on(sheltered(read)).unwrap();
        assert!(String::from_utf8(reply.bytes).unwrap().contains("Ida: Hello."));
    }
}
