//! What an actor hears before a line, and how the pieces of a line hang together.

use chinwag::Story;
use chinwag::view::{At, Expr, Pos};
use chinwag_compiler::LeadIns;

use crate::reading::{Reader, overview, shown_name};
use crate::speakers::speaker_of;

/// Who speaks a cue, and its words.
pub fn cue<'s>(story: &'s Story, cue: At<'s>) -> (String, String) {
    let speaker = speaker_of(cue).filter(|_| !cue.continues());
    let name = speaker.and_then(Expr::constant).map(|name| name.to_string());
    let label = match (&name, speaker) {
        (Some(name), _) => shown_name(story, name),
        (None, Some(speaker)) => speaker.to_string(),
        _ if cue.is_choice() => "*".into(),
        _ => String::new(),
    };
    (label, overview(story, cue, Reader { name: name.as_deref(), holder: None }))
}

/// The words of a line, with `…` before them if it is a piece.
pub fn words_of<'s>(story: &'s Story, line: At<'s>, reader: Reader) -> String {
    let lead = if line.continues() { "…" } else { "" };
    lead.to_owned() + &overview(story, line, reader)
}

/// The direction for a line that a piece may follow.
pub fn running_on<'s>(
    story: &'s Story,
    lead_ins: &LeadIns,
    line: At<'s>,
    reader: Reader,
) -> Option<String> {
    if !lead_ins.may_be_continued(line) {
        return None;
    }
    let is_next = |next: &At| lead_ins.to(*next).before.iter().any(|it| it.pos == line.pos);
    let next = line.block().or_else(|| line.following(Pos::NONE)).filter(is_next);
    Some(match next {
        Some(piece) if piece.is_certain() => {
            format!("runs on into: {}", words_of(story, piece, reader))
        }
        Some(piece) => format!("may run on into: {}", words_of(story, piece, reader)),
        None => "may run on".into(),
    })
}
