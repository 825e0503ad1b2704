//! What an actor hears before a line, and how the pieces of a line hang together.

use chinwag::Story;
use chinwag::view::{At, Expr, Pos};
use chinwag_compiler::LeadIns;
use rustc_hash::FxHashMap;

use crate::reading::{Reader, overview, shown_name};
use crate::speakers::speaker_of;

/// How many lines a direction quotes.
const MOST_QUOTED: usize = 4;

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

/// The direction for a line that runs on, or that a piece may follow.
pub fn running_on<'s>(
    story: &'s Story,
    lead_ins: &LeadIns,
    line: At<'s>,
    reader: Reader,
) -> Option<String> {
    if !lead_ins.may_be_continued(line) && line.runs_on().is_none() {
        return None;
    }
    let is_next = |next: &At| {
        let mut before = lead_ins.to(*next).before.iter().chain(lead_ins.running_into(*next));
        before.any(|it| it.pos == line.pos)
    };
    let next = line.block().or_else(|| line.following(Pos::NONE)).filter(is_next);
    let next = next.filter(|it| !it.is_empty_piece());
    let words = |next: At<'s>| {
        if next.continues() { words_of(story, next, reader) } else { cue(story, next).1 }
    };
    Some(match next {
        Some(next) if next.is_certain() => format!("runs on into: {}", words(next)),
        Some(next) => format!("may run on into: {}", words(next)),
        None if line.runs_on().is_some() => "runs on".into(),
        None => "may run on".into(),
    })
}

/// The directions for lines that others may run on into. The uses of a module share a line's
/// recordings, so it has one direction for them all.
pub struct RunInto(FxHashMap<(u32, u32), Vec<String>>);

impl RunInto {
    pub fn of<'s>(story: &'s Story, lead_ins: &LeadIns<'s>) -> Self {
        let mut all = FxHashMap::<_, Vec<_>>::default();
        for line in lead_ins.all_run_into(story.linked()) {
            let known = all.entry(Self::key(line)).or_default();
            for &before in lead_ins.running_into(line).iter().filter(|it| !it.is_empty_piece()) {
                let words = cue(story, before).1;
                if known.len() < MOST_QUOTED && !known.contains(&words) {
                    known.push(words);
                }
            }
        }
        Self(all)
    }

    pub fn direction(&self, line: At) -> Option<String> {
        Some(match &self.0.get(&Self::key(line))?[..] {
            [] => "may run on from the line before".into(),
            words => format!("may run on from: {}", words.join(" | ")),
        })
    }

    fn key(line: At) -> (u32, u32) {
        (line.wording().instance().module(), line.wording().pos.node)
    }
}
