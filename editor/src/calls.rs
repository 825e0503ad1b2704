//! Each call of `web/src/api/index.ts`.

use std::collections::BTreeMap;
use std::sync::Arc;

use chinwag_ide::edit::Operation;
use chinwag_ide::graph::View;
use chinwag_ide::language::{self, TextPosition};
use serde::{Deserialize, Serialize};

use crate::api::{Misspelt, Overwritten, PlayAction, Position, Refusal, RefusalKind, TextMarks};
use crate::app::{App, EditorState};
use crate::project::Direction;

const MOST_HITS: usize = 200;
const MOST_USES: usize = 10_000;

pub struct Reply {
    pub media_type: &'static str,
    pub bytes: Vec<u8>,
}

impl Reply {
    pub fn json(value: &impl Serialize) -> Self {
        let bytes = serde_json::to_vec(value).expect("every key is text");
        Self { media_type: "application/json", bytes }
    }
}

pub fn parse<'a, T: Deserialize<'a>>(body: &'a [u8]) -> Result<T, Refusal> {
    serde_json::from_slice(body)
        .map_err(|cause| Refusal::because(format!("The call cannot be read: {cause}")))
}

pub fn answer(app: &Arc<App>, name: &str, body: &[u8]) -> Result<Reply, Refusal> {
    /// Reads the named fields of the body, and gives the value as JSON.
    macro_rules! call {
        (|$($field:ident: $type:ty),*| $value:expr) => {{
            #[derive(Deserialize)]
            struct Fields { $($field: $type),* }
            let Fields { $($field),* } = parse(body)?;
            Reply::json(&$value)
        }};
    }
    Ok(match name {
        "project" => Reply::json(&app.with(|it| it.project.info())),
        "modules" => call!(|under: Option<View>| {
            app.with(|it| it.project.workspace.module_tree(under.as_ref()))
        }),
        "graph" => call!(|view: View, since: Option<String>| {
            app.with(|it| it.project.graph(&view, since.as_deref()))?
        }),
        "search" => {
            call!(|query: String| app.with(|it| it.project.workspace.search(&query, MOST_HITS)))
        }
        "uses" => call!(|key: String| app.with(|it| it.project.workspace.uses_of(&key, MOST_USES))),
        "locate-key" => call!(|key: String| app.with(|it| it.project.workspace.locate(&key))),
        "locate-line" => call!(|file: String, line: u32, view: Option<View>| {
            app.with(|it| it.project.locate_line(view.as_ref(), &file, line))
        }),

        "edit" => call!(|view: View, operation: Operation, revision: u32| {
            app.with(|it| it.project.edit(&view, &operation, revision))?
        }),
        "move-nodes" => call!(|module: String, positions: BTreeMap<String, Option<Position>>| {
            app.with(|it| it.project.move_nodes(&module, &positions))?
        }),
        "undo" => Reply::json(&app.with(|it| it.project.retrace(Direction::Undo))?),
        "redo" => Reply::json(&app.with(|it| it.project.retrace(Direction::Redo))?),
        "read-file" => call!(|file: String| app.with(|it| it.project.read_script(&file))?),
        "write-file" => call!(|file: String, base: String, text: String| {
            app.with(|it| it.project.write_script(&file, &base, &text))?
        }),
        "put-back" => call!(|lost: Overwritten| app.with(|it| it.project.put_back(&lost))?),
        "let-go" => call!(|lost: Overwritten| app.with(|it| it.project.let_go(&lost))),
        "text-marks" => call!(|file: String, from: u32, to: u32| {
            app.with(|it| TextMarks::of(&it.project.workspace, &file, from..to))
        }),
        "complete" => call!(|file: String, at: TextPosition| {
            app.with(|it| language::complete(&it.project.workspace, &file, at))
        }),
        "hover" => call!(|file: String, at: TextPosition| {
            app.with(|it| language::hover(&it.project.workspace, &file, at))
        }),
        "definition" => call!(|file: String, at: TextPosition| {
            app.with(|it| language::definition(&it.project.workspace, &file, at))
        }),

        "spelling" => call!(|files: Vec<String>| app.spelling(&files)),
        "misspelt" => call!(|file: String, from: u32, to: u32| app.misspelt_in(&file, from..to)),
        "respellings" => call!(|at: Misspelt| app.respellings(&at)?),
        "respell" => call!(|at: Misspelt, word: String| app.respell(&at, &word)?),
        "add-word" => call!(|word: String| app.add_word(&word)?),

        "play-state" => Reply::json(&app.with(|it| it.playtest.state(&it.project))),
        "play" => call!(|action: PlayAction| {
            let way = match action {
                PlayAction::Replay { finding } => Some(app.way_to(finding)?),
                _ => None,
            };
            app.with(|EditorState { project, playtest }| {
                playtest.act(project, action, way).map(|()| playtest.state(project))
            })?
        }),
        "variables" => {
            call!(|query: String| app.with(|it| it.playtest.variables(&it.project, &query)))
        }
        "voice" => {
            #[derive(Deserialize)]
            struct Fields {
                file: String,
            }
            let Fields { file } = parse(body)?;
            let (media_type, bytes) = app.with(|it| it.project.folder.clone()).recording(&file)?;
            Reply { media_type, bytes }
        }

        "marks" => call!(|view: View| app.marks(&view)),
        "health" => Reply::json(&app.health()),
        "coverage" => Reply::json(&app.coverage()),
        "verify-state" => Reply::json(&app.verify_state()),
        "start-verify" => Reply::json(&app.start_verify()?),
        "stop-verify" => Reply::json(&app.stop_verify()),
        _ => return Err(Refusal::new(RefusalKind::Missing, "There is no such call.")),
    })
}
