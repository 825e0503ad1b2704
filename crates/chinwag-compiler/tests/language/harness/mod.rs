//! Plays scripts against transcripts, and checks them against the messages that they should give.
//!
//! A case is a text in parts, indented as a whole. The first part is the module `main`.
//!
//! | heading | part |
//! |---|---|
//! | `--- file topics/mine` | a module, or a mod's: `--- file extra:mine`. It replaces one of that name |
//! | `--- delete extra:mine` | the module is gone, and so is a mod that has no other |
//! | `--- language pl` | the language of the scripts |
//! | `--- play` | a transcript (see [`transcript`]). A later one goes on from a save of the one before |

mod game;
mod project;
mod show;
mod transcript;

pub use game::{Game, Mode};
pub use project::Project;
pub use show::show;

/// Plays a case in every [`Mode`].
#[track_caller]
pub fn play(case: &str) {
    for mode in Mode::ALL {
        let (mut project, mut game) = (Project::default(), None);
        for (heading, body) in parts(case) {
            if heading != "play" {
                project.change(&heading, body);
            } else if let Err(wrong) = transcript::follow(&body, &mut project, &mut game, mode) {
                panic!("played {mode:?}:\n{wrong}");
            }
        }
        assert!(game.is_some(), "the case has no `--- play`");
    }
}

/// Compiles a case. Each message must be announced under its line, by `//^ error: some words` or
/// `//^ warning: some words`. Words that need not be neighbours are parted by ` … `.
#[track_caller]
pub fn check(case: &str) {
    let project = Project::of(case);
    let mut found: Vec<String> =
        project.build().diagnostics.iter().map(|message| message.to_string()).collect();
    let mut missing = Vec::new();
    for source in project.sources() {
        let mut line = 0;
        for (number, row) in (1..).zip(source.file.text.lines()) {
            let Some(words) = row.trim().strip_prefix("//^ ") else {
                line = number;
                continue;
            };
            let (severity, words) = words.split_once(':').expect("`error:` or `warning:`");
            let place = format!("{}:{line}:", source.file.path);
            let words = format!("{severity}: … {}", words.trim());
            match found.iter().position(|it| it.starts_with(&place) && mentions(it, &words)) {
                Some(index) => drop(found.remove(index)),
                None => missing.push(format!("{place} {words}")),
            }
        }
    }
    assert!(
        missing.is_empty() && found.is_empty(),
        "missing:\n{}\nunexpected:\n{}",
        missing.join("\n"),
        found.join("\n")
    );
}

fn mentions(message: &str, words: &str) -> bool {
    words.split(" … ").all(|words| message.contains(words))
}

/// Each heading with its text, less the indentation of the case's first row.
fn parts(case: &str) -> Vec<(String, String)> {
    let mut rows = case.lines().skip_while(|row| row.trim().is_empty()).peekable();
    let margin = rows.peek().map_or("", |row| &row[..row.len() - row.trim_start().len()]);
    let mut parts = Vec::new();
    for row in rows.map(|row| row.strip_prefix(margin).unwrap_or(row.trim_start())) {
        match (row.strip_prefix("--- "), parts.last_mut()) {
            (Some(heading), _) => parts.push((heading.to_owned(), String::new())),
            (None, Some((_, body))) => body.extend([row, "\n"]),
            (None, None) => parts.push(("file main".to_owned(), format!("{row}\n"))),
        }
    }
    parts
}
