//! Which lines may have been said last when a `+` row plays, and which may run on into a line.
//!
//! Every way through the story counts, whatever its conditions. What a called section says comes
//! back only to the call that led there.

mod paths;

use std::collections::VecDeque;
use std::hash::Hash;

use chinwag::view::{At, Linked, Place, Pos, Statement, Term};
use rustc_hash::{FxHashMap, FxHashSet};

use paths::{Happening, Node, START};

/// What each `+` row of a story may continue. It errs towards too much.
///
/// ```
/// use chinwag_compiler::{LeadIns, Source, compile};
///
/// let script = "pick random\n    Ann: One\n    Bob: Two\n+ and three. [@more]";
/// let story = compile(vec![Source::new("inn", script)]).story.unwrap();
/// let story = story.linked();
/// let lead_ins = LeadIns::of(story);
/// let piece = story.at(story.find_statement("inn@more").unwrap());
/// let openers = lead_ins.to(piece).openers.iter().map(|line| line.to_string());
/// assert!(openers.eq(["Ann: One", "Bob: Two"]));
/// ```
#[derive(Default)]
pub struct LeadIns<'s> {
    pieces: FxHashMap<Pos, LeadIn<'s>>,
    continued: FxHashSet<Pos>,
    run_into: FxHashMap<Pos, Vec<At<'s>>>,
    none: LeadIn<'s>,
}

/// What one `+` row may continue.
#[derive(Default)]
pub struct LeadIn<'s> {
    /// For each speaker that it may have, the nearest line or spoken choice that gives it that one.
    /// None of them is a `+` row.
    pub openers: Vec<At<'s>>,
    /// Whether it may be a talk's first line, which nobody says. A talk is taken to start at the top
    /// of a module, or at a section to which no other leads.
    pub may_be_first: bool,
    /// The nearest few lines, `+` rows and spoken choices that may come straight before it.
    pub before: Vec<At<'s>>,
}

/// How many lines [`LeadIn::before`] has at most.
const MOST_BEFORE: usize = 4;

impl<'s> LeadIns<'s> {
    /// Works it out for all rows at once.
    pub fn of(story: &'s Linked<'s>) -> Self {
        let playing = story.instances().filter(|it| it.plays_sections());
        let roots = Vec::from_iter(playing.flat_map(|it| it.roots()));
        let mut all = Self::default();
        let has = |test: fn(At<'s>) -> bool| story.shared_copies().any(|it| it.written().any(test));
        let (has_pieces, has_run_ons) = (has(At::continues), has(|it| it.runs_on().is_some()));
        if has_pieces || has_run_ons {
            let nodes = paths::nodes(&roots);
            if has_pieces {
                all.add_pieces(&nodes);
            }
            if has_run_ons {
                all.add_run_ons(&nodes);
            }
        }
        all
    }

    fn add_run_ons(&mut self, nodes: &[Node<'s>]) {
        let currents = Currents::of(nodes, Carried::RunOn);
        for (line, before) in currents.spread(|line| line.map(|it| it.pos), MOST_BEFORE) {
            let mut before = in_order(before);
            // The paths lead from every line to an `on end`, but a talk that is stopped does not run on.
            before.retain(|it| it.root().is_on_end() || !line.root().is_on_end());
            self.run_into.extend((!before.is_empty()).then_some((line.pos, before)));
        }
    }

    fn add_pieces(&mut self, nodes: &[Node<'s>]) {
        let speakers = Currents::of(nodes, Carried::Speaker);
        for (piece, lines) in speakers.spread(|line| line.map(Voice::of), usize::MAX) {
            let may_be_first = lines.is_empty() || lines.iter().any(Option::is_none);
            let lead_in = LeadIn { openers: in_order(lines), may_be_first, before: Vec::new() };
            self.pieces.insert(piece.pos, lead_in);
        }
        let words = Currents::of(nodes, Carried::Words);
        for (piece, lines) in words.spread(|line| line.map(|it| it.pos), MOST_BEFORE) {
            self.pieces.entry(piece.pos).or_default().before = in_order(lines);
        }
        self.continued = words.springs.iter().filter_map(|it| Some(it.1?.pos)).collect();
    }

    /// It is empty for any statement but a `+` row that can play.
    pub fn to(&self, piece: At) -> &LeadIn<'s> {
        self.pieces.get(&piece.pos).unwrap_or(&self.none)
    }

    /// Each `+` row that can play, in the story's order.
    pub fn all(&self, story: &'s Linked<'s>) -> Vec<(At<'s>, &LeadIn<'s>)> {
        let mut all = Vec::from_iter(self.pieces.iter().map(|(&pos, it)| (story.at(pos), it)));
        all.sort_by_key(|it| it.0.pos);
        all
    }

    /// The nearest few rows with `[runs on]` that may come straight before a line that is no `+` row.
    pub fn running_into(&self, line: At) -> &[At<'s>] {
        self.run_into.get(&line.pos).map_or(&[], Vec::as_slice)
    }

    /// Each line that has any of those, in the story's order.
    pub fn all_run_into(&self, story: &'s Linked<'s>) -> Vec<At<'s>> {
        in_order(self.run_into.keys().map(|&pos| Some(story.at(pos))).collect())
    }

    /// Whether a `+` row may come straight after a line or spoken choice.
    pub fn may_be_continued(&self, line: At) -> bool {
        self.continued.contains(&line.pos)
    }
}

fn in_order(lines: Vec<Option<At>>) -> Vec<At> {
    let mut lines = Vec::from_iter(lines.into_iter().flatten());
    lines.sort_by_key(|it| it.pos);
    lines
}

/// Equal for lines whose speakers are written alike.
#[derive(Clone, PartialEq, Eq, Hash)]
enum Voice {
    Nobody,
    Named(String),
    Npc,
    Player,
    Variable(u32),
    /// A section, and an expression in it.
    Other(Pos, (u32, u32)),
}

impl Voice {
    fn of(line: At) -> Self {
        let Statement::Line { speaker, .. } = line.statement() else { return Self::Player };
        let Some(speaker) = speaker.map(|it| it.resolved()) else { return Self::Nobody };
        match (speaker.term(), speaker.place()) {
            (Term::Constant(name), _) => Self::Named(name.to_string()),
            (Term::Npc, _) => Self::Npc,
            (Term::Player, _) => Self::Player,
            (_, Some(Place::Variable { variable, .. })) => Self::Variable(variable.index),
            _ => Self::Other(line.root().pos, speaker.key()),
        }
    }
}

/// What a line leaves for a later one.
#[derive(Clone, Copy, PartialEq)]
enum Carried {
    /// It goes to the `+` rows, and passes through them.
    Speaker,
    /// They go to the next `+` row.
    Words,
    /// It goes to the next line that is no `+` row, unless a menu or one of those comes first.
    RunOn,
}

/// How the last line is carried to the rows that may continue it. Each node has three basins: what may be last on
/// getting there, what may be last on returning if it is said from there on, and what it says.
struct Currents<'s> {
    /// For each basin, those into which it runs on the way to such a row.
    onwards: Vec<Vec<usize>>,
    /// The basins that lines fill, or with none the start of a talk.
    springs: Vec<(usize, Option<At<'s>>)>,
    pieces: Vec<(usize, At<'s>)>,
}

impl<'s> Currents<'s> {
    fn of(nodes: &[Node<'s>], carried: Carried) -> Self {
        let is_run_on = carried == Carried::RunOn;
        let happening = |node: &Node<'s>| match node.happening {
            Happening::Says(line) if carried == Carried::Speaker && line.continues() => {
                Happening::Nothing
            }
            Happening::Asks if !is_run_on => Happening::Nothing,
            other => other,
        };
        let happenings = Vec::from_iter(nodes.iter().map(happening));
        let is_silent = returns_silently(nodes, &happenings);
        let [arriving, returning, said] =
            [0, 1, 2].map(|basin| move |node: usize| node * 3 + basin);
        let mut sources = vec![Vec::new(); nodes.len() * 3];
        let (mut springs, mut pieces) = (vec![(arriving(START), None)], Vec::new());
        for (at, node) in nodes.iter().enumerate() {
            let mut passes = true;
            match happenings[at] {
                Happening::Nothing | Happening::Returns => {}
                Happening::Says(line) => {
                    passes = false;
                    let leaves_any = !is_run_on || line.runs_on().is_some();
                    springs.extend(leaves_any.then(|| (said(at), Some(line))));
                }
                Happening::Asks => passes = false,
                Happening::Recalls(other) => {
                    passes = false;
                    sources[said(at)].push(arriving(other));
                }
                Happening::Calls(callee) => {
                    passes = is_silent[callee];
                    sources[arriving(callee)].push(arriving(at));
                    sources[said(at)].push(returning(callee));
                }
            }
            for &next in &node.next {
                sources[arriving(next)].push(said(at));
                sources[arriving(next)].extend(passes.then(|| arriving(at)));
                sources[returning(at)].push(returning(next));
                sources[returning(at)].extend(is_silent[next].then(|| said(at)));
            }
            if let Happening::Says(line) = node.happening {
                pieces.extend((line.continues() != is_run_on).then(|| (arriving(at), line)));
            }
        }
        let (mut onwards, mut matters) =
            (vec![Vec::new(); sources.len()], vec![false; sources.len()]);
        let mut waiting = Vec::from_iter(pieces.iter().map(|it| it.0));
        while let Some(basin) = waiting.pop() {
            if !std::mem::replace(&mut matters[basin], true) {
                sources[basin].iter().for_each(|&source| onwards[source].push(basin));
                waiting.extend(&sources[basin]);
            }
        }
        springs.retain(|it| matters[it.0] && (it.1.is_some() || !is_run_on));
        Self { onwards, springs, pieces }
    }

    /// For each such row, the nearest line of each kind that gets to it, up to `most` of them.
    fn spread<Kind: Eq + Hash>(
        &self,
        kind_of: impl Fn(Option<At>) -> Kind,
        most: usize,
    ) -> impl Iterator<Item = (At<'s>, Vec<Option<At<'s>>>)> {
        let mut kinds = FxHashMap::default();
        let mut waiting = VecDeque::from_iter(
            self.springs
                .iter()
                .zip(0..)
                .map(|(it, spring)| (it.0, *kinds.entry(kind_of(it.1)).or_insert(spring), spring)),
        );
        let mut held = vec![Vec::<u32>::new(); self.onwards.len()];
        let mut known = FxHashSet::default();
        while let Some((basin, kind, spring)) = waiting.pop_front() {
            if held[basin].len() < most && known.insert((basin, kind)) {
                held[basin].push(spring);
                waiting.extend(self.onwards[basin].iter().map(|&next| (next, kind, spring)));
            }
        }
        self.pieces.iter().map(move |&(basin, piece)| {
            (piece, held[basin].iter().map(|&it| self.springs[it as usize].1).collect())
        })
    }
}

/// For each node, whether play may return from there with nothing said.
fn returns_silently(nodes: &[Node], happenings: &[Happening]) -> Vec<bool> {
    let (mut before, mut callers) = (vec![Vec::new(); nodes.len()], vec![Vec::new(); nodes.len()]);
    let mut waiting = Vec::new();
    for (at, node) in nodes.iter().enumerate() {
        match happenings[at] {
            Happening::Says(_) | Happening::Asks | Happening::Recalls(_) => continue,
            Happening::Returns => waiting.push(at),
            Happening::Calls(callee) => callers[callee].push(at),
            Happening::Nothing => {}
        }
        node.next.iter().for_each(|&next| before[next].push(at));
    }
    let (mut is_silent, mut is_silent_after) = (vec![false; nodes.len()], vec![false; nodes.len()]);
    while let Some(at) = waiting.pop() {
        if std::mem::replace(&mut is_silent[at], true) {
            continue;
        }
        for &earlier in &before[at] {
            is_silent_after[earlier] = true;
            if !matches!(happenings[earlier], Happening::Calls(callee) if !is_silent[callee]) {
                waiting.push(earlier);
            }
        }
        waiting.extend(callers[at].iter().filter(|&&call| is_silent_after[call]));
    }
    is_silent
}
