//! A section's statements as the rows of a scene.

#![deny(clippy::wildcard_enum_match_arm, clippy::match_wildcard_for_single_variants)]

use chinwag::Value;
use chinwag::view::{At, Destination, Once, PickMode, Pos, RunOn, Scope, Statement};
use chinwag_compiler::Notes;
use rustc_hash::FxHashSet;

use super::cast::Company;
use super::flow::{OVER, destination, onward, runs_out};
use super::model::{Kind, Number, Row};
use super::prose::{Prose, prose, spaced};
use super::routes::Routes;
use super::speech::speech;
use super::terms::{PLAYER, Teller};

/// A menu with more choices does not list their numbers.
const MOST_LISTED: usize = 12;

/// Writes one scene.
pub struct Writer<'w, 's> {
    pub teller: &'w Teller<'s>,
    pub notes: &'w Notes,
    pub company: &'w mut Company<'s>,
    pub routes: &'w Routes<'s>,
    pub is_translated: bool,
    /// That of the latest row.
    pub number: Number,
}

enum Step<'s> {
    Statement(At<'s>),
    /// The end of a branch's block.
    End(At<'s>),
}

impl<'s> Writer<'_, 's> {
    pub fn rows(&mut self, root: At<'s>) -> Vec<Row> {
        let (mut rows, mut met) = (Vec::new(), FxHashSet::default());
        let mut waiting = vec![(Step::End(root), 0)];
        push_block(root, 0, &mut waiting);
        while let Some((step, depth)) = waiting.pop() {
            match step {
                // Damage can make a statement contain itself.
                Step::Statement(at) if !met.insert(at.pos) => {}
                Step::Statement(at) => {
                    rows.extend(self.row(at, depth));
                    drop_needless_guide(&mut rows);
                    if self.routes.earlier_listing(at).is_none() {
                        push_block(at, depth, &mut waiting);
                    }
                }
                Step::End(at) if runs_out(at) => {
                    let words = if at.pos == root.pos {
                        "The scene is over.".into()
                    } else {
                        self.way_out(at)
                    };
                    // Where several branches end together, the outermost speaks for all.
                    let said =
                        if at.pos == root.pos { &prose!["Then ", OVER, "."] } else { &words };
                    rows.pop_if(|last| matches!(last.kind, Kind::Guide) && last.words == *said);
                    rows.push(self.bare_row(at, depth, Kind::Guide, words));
                }
                Step::End(_) => {}
            }
        }
        rows
    }

    fn way_out(&self, branch: At<'s>) -> Prose {
        let menu = branch.menu().filter(|menu| self.routes.is_offered(*menu));
        match menu.filter(|menu| branch.following(menu.pos).is_none()) {
            Some(menu) if menu.following(Pos::NONE).is_none() => {
                "Then go on below the menu that offered this.".into()
            }
            Some(_) => prose![
                "Then go on below the menu that offered this, or if none did, ",
                onward(self.teller, branch),
                "."
            ],
            None => prose!["Then ", onward(self.teller, branch), "."],
        }
    }

    fn bare_row(&self, at: At<'s>, depth: usize, kind: Kind, words: Prose) -> Row {
        Row::new(self.teller.link(at), depth, kind, words)
    }

    fn row(&mut self, at: At<'s>, depth: usize) -> Option<Row> {
        let (teller, mut is_marked) = (self.teller, false);
        let statement = at.statement();
        let member = match statement.exit().filter(|_| at.is_seat()) {
            Some(Destination::Fixed(member)) => Some(member),
            Some(Destination::Computed(_)) | None => None,
        };
        let (kind, words) = match statement {
            _ if let Some(member) = member => (Kind::Member, teller.link(member).into()),
            Statement::Line { .. } => {
                let speaker = self.company.speaker(at, self.number.scene);
                is_marked = speaker.is_actor;
                let kind = Kind::Line { speaker: speaker.heading, continues: at.continues() };
                (kind, speech(teller, at, speaker.name.as_deref()))
            }
            Statement::Choice { .. } => {
                is_marked = at.choice_rules(at.menu().unwrap_or(at)).say.is_some()
                    && self.company.speaker(at, self.number.scene).is_actor;
                (Kind::Choice, speech(teller, at, None))
            }
            Statement::Menu => (Kind::Fork, self.menu(at)),
            Statement::Pick { mode } => (Kind::Fork, self.pick(at, mode)),
            Statement::If | Statement::Else => (Kind::Fork, self.branch(at)),
            Statement::Offer { section, args } => {
                let scene = destination(teller, Destination::Fixed(section), args);
                (Kind::Way, prose!["The choices of ", scene, " are offered here too."])
            }
            Statement::Jump(way) => (
                Kind::Way,
                prose!["Go to ", destination(teller, way.destination(), way.args()), "."],
            ),
            Statement::Call(way) => {
                let scene = destination(teller, way.destination(), way.args());
                let kept =
                    way.result_to().map(|it| prose![" with its result as ", teller.value(it)]);
                (
                    Kind::Way,
                    prose!["Play ", scene, ", and come back", kept.unwrap_or_default(), "."],
                )
            }
            Statement::Return { value } => {
                let result = value.map(|it| prose![". Its result is ", teller.value(it)]);
                (Kind::Way, prose!["The scene is over", result.unwrap_or_default(), "."])
            }
            Statement::End { outcome } => {
                let outcome = outcome.map(|it| prose![", with the outcome ", teller.value(it)]);
                (Kind::Way, prose!["The talk ends", outcome.unwrap_or_default(), "."])
            }
            Statement::Set { place, value } => {
                (Kind::Effect, prose![teller.change(place, value), "."])
            }
            Statement::Do { call, answer_to } => {
                let name = Prose::name(at.story.global(call.global).name());
                let kept = answer_to.map(|it| prose![". Its answer is ", teller.value(it)]);
                let call = prose![name, teller.arguments(call.args), kept.unwrap_or_default()];
                (Kind::Effect, prose!["In the game: ", call, "."])
            }
            Statement::Section | Statement::OnEnd | Statement::Inert => return None,
        };
        self.number.row += 1;
        let (directions, data) = data(teller, at);
        Some(Row {
            number: Some(self.number),
            terms: [terms(teller, member.unwrap_or(at)), data].concat(),
            notes: notes(self.notes, at),
            directions,
            is_untranslated: self.is_translated
                && at.has_text()
                && !at.is_empty_piece()
                && at.text().translated().is_none(),
            is_marked,
            is_rival: at.parent().is_some_and(At::is_pick),
            ..self.bare_row(at, depth, kind, words)
        })
    }

    /// The numbers of its branches, if there are few and a reader would have to look for them.
    fn listed(&self, at: At<'s>) -> Option<Prose> {
        let branches = Vec::from_iter(at.children().take(MOST_LISTED + 1));
        let is_worth_it = (2..=MOST_LISTED).contains(&branches.len())
            && branches.iter().any(|it| it.block().is_some());
        let links = branches.into_iter().map(|it| self.teller.link(it).into());
        is_worth_it.then(|| Prose::list(links, " or "))
    }

    fn menu(&self, menu: At<'s>) -> Prose {
        match self.listed(menu) {
            Some(choices) => prose!["The player chooses ", choices, "."],
            None => "The player chooses:".into(),
        }
    }

    fn pick(&self, pick: At<'s>, mode: PickMode) -> Prose {
        let one = match pick.pool() {
            Some(pool) => {
                let name = Prose::name(pool.declared().name());
                let listing = match self.routes.earlier_listing(pick) {
                    _ if pool.members().len() == 0 => ", which is empty".into(),
                    Some(first) => prose![", which is listed at ", self.teller.link(first)],
                    None => Prose::default(),
                };
                prose!["From the pool ", name, listing, ": ", rule(mode), "."]
            }
            None => {
                let these = || format!("these {}", pick.children().count()).into();
                prose!["One of ", self.listed(pick).unwrap_or_else(these), ": ", rule(mode), "."]
            }
        };
        match pick.menu().is_some() || pick.parent().is_some_and(At::is_pick) {
            true => one,
            false => prose![one, " Then ", onward(self.teller, pick), "."],
        }
    }

    fn branch(&self, branch: At<'s>) -> Prose {
        let claim = self.teller.claims(branch.conditions());
        let head = match (branch.is_else(), claim.is_empty()) {
            (true, true) => "Otherwise".into(),
            (true, false) => prose!["Otherwise, if ", claim],
            (false, true) => "Together".into(),
            (false, false) => prose!["If ", claim],
        };
        match branch.branches().nth(1) {
            _ if branch.is_certain() && branch.condition().is_none() => prose![head, ":"],
            Some(next) => prose![head, " (otherwise go to ", self.teller.link(next), "):"],
            None => prose![head, " (otherwise ", onward(self.teller, branch), "):"],
        }
    }
}

/// Adds a statement's block, and its `else`s, so that the first is taken first.
fn push_block<'s>(at: At<'s>, depth: usize, waiting: &mut Vec<(Step<'s>, usize)>) {
    let (first, is_rival) =
        (waiting.len(), at.parent().is_some_and(|it| it.is_pick() || it.is_menu()));
    let is_inset = at.parent().is_some() && (!at.is_line() || !at.is_certain() || is_rival);
    let inner = depth + usize::from(is_inset && !at.is_menu());
    let block = Vec::from_iter(at.children().filter(|child| !child.is_else()));
    for (index, &child) in block.iter().enumerate() {
        waiting.push((Step::Statement(child), inner));
        // The row of a pick says what follows it, which will do for a branch of one row.
        let is_long_branch = at.is_pick() && index + 1 < block.len() && child.block().is_some();
        if child.is_choice() || is_long_branch && at.menu().is_none() {
            waiting.push((Step::End(child), inner + 1));
        }
    }
    if at.is_if() {
        let mut before = at;
        for branch in at.branches().skip(1) {
            waiting.extend([(Step::End(before), inner), (Step::Statement(branch), depth)]);
            before = branch;
        }
    }
    waiting[first..].reverse();
}

/// Nobody needs telling to read the next row.
fn drop_needless_guide(rows: &mut Vec<Row>) {
    if let [.., guide, next] = &rows[..]
        && matches!(guide.kind, Kind::Guide)
        && guide.words == prose!["Then ", "go to ", next.link, "."]
    {
        rows.swap_remove(rows.len() - 2);
    }
}

fn rule(mode: PickMode) -> &'static str {
    match mode {
        PickMode::First => "the first that can play",
        PickMode::Random => "any, at random",
        PickMode::Sequence => "the next each time, and then always the last",
        PickMode::Cycle => "each in turn, over and over",
        PickMode::Shuffle => "each in turn, in a random order",
        PickMode::Best => "the one with the highest priority",
        PickMode::Rarest => "the one that has played least",
        PickMode::Specific => "the one with the highest priority, and then the most conditions",
        PickMode::Every => "the choices of all that can be offered",
    }
}

/// The note of a statement or its `reword`, after that of the override that it opens.
pub fn notes(all: &Notes, at: At) -> Vec<String> {
    let is_first =
        |by: &At| by.written_block().find(|it| !it.is_implied()).is_some_and(|it| it.pos == at.pos);
    let added = at.added_by().map(|by| by.at).filter(is_first).and_then(|by| all.on(by));
    let own = all.on(at.wording()).or(all.on(at));
    added.into_iter().chain(own).map(str::to_owned).collect()
}

/// When and how often a statement plays, and whether it runs on.
pub fn terms<'s>(teller: &Teller<'s>, at: At<'s>) -> Vec<Prose> {
    let mut terms = Vec::from_iter(at.each().map(|each| {
        prose!["for each ", Prose::name(each.item.name()), " in ", teller.value(each.items)]
    }));
    if !at.is_if() && !at.is_else() && at.conditions().next().is_some() {
        terms.push(prose!["only if ", teller.claims(at.conditions())]);
    }
    terms.extend(at.once().map(how_often));
    if at.is_choice() {
        let rules = at.choice_rules(at.menu().unwrap_or(at));
        if rules.needs.iter().any(Option::is_some) {
            let needs = teller.claims(rules.needs.into_iter().flatten());
            terms.push(prose!["can be picked only if ", needs]);
        }
        terms.extend(rules.is_fallback.then(|| "only if there is no other choice".into()));
        terms.extend(rules.say.map(|say| match say.literal() {
            Some(Value::Bool(true)) => prose!["said aloud by ", PLAYER],
            _ => prose!["said aloud by ", PLAYER, " if ", teller.claim(say)],
        }));
    }
    terms.extend((at.priority() != 0).then(|| format!("priority {}", at.priority()).into()));
    terms.extend(at.weight().map(|weight| format!("weight {weight}").into()));
    terms.extend(at.cooldown().filter(|turns| *turns > 0).map(|turns| match turns {
        1 => "rests for a turn after it plays".into(),
        _ => format!("rests for {turns} turns after it plays").into(),
    }));
    // With no indent to go by, a reader must be told how far that holds.
    if !terms.is_empty()
        && at.is_line()
        && at.block().is_some()
        && !at.parent().is_some_and(At::is_pick)
    {
        terms.push(prose!["to pass over it, ", onward(teller, at)]);
    }
    terms.extend(at.runs_on().map(|how| match how {
        RunOn::Spaced => "runs on into the next line".into(),
        RunOn::Tight => "runs on into the next line with no gap".into(),
    }));
    terms
}

fn how_often(Once { scope, when_shown }: Once) -> Prose {
    let scope = match scope {
        Scope::Playthrough => "only once",
        Scope::Talk => "once in each talk",
        Scope::Npc => "once for each person talked to",
        Scope::Player => "once for each player",
        Scope::Game => "only once, whoever it is with",
    };
    prose![if when_shown { "shown " } else { "" }, scope]
}

/// A line's bare keys are directions, such as `[#wary]`. All other data is for the game.
pub fn data<'s>(teller: &Teller<'s>, at: At<'s>) -> (Vec<String>, Vec<Prose>) {
    let (mut directions, mut data) = (Vec::new(), Vec::new());
    for (key, value) in at.data().iter().filter(|(key, _)| *key != "voice") {
        match (matches!(value, Value::Bool(true)), at.is_line()) {
            (false, _) if key == "direction" && at.has_text() => {
                directions.insert(0, value.to_string())
            }
            (false, _) => {
                data.push(prose![Prose::name(key), ": ", Prose::quoted(value.to_string())])
            }
            (true, true) => directions.push(spaced(key)),
            (true, false) => data.push(Prose::name(key)),
        }
    }
    data.extend(
        at.live_data().map(|(key, value)| prose![Prose::name(key), ": ", teller.value(value)]),
    );
    (directions, data)
}
