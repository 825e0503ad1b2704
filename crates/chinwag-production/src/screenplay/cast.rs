//! Who speaks each line, and in which scenes.

#![deny(clippy::wildcard_enum_match_arm, clippy::match_wildcard_for_single_variants)]

use std::collections::BTreeMap;

use chinwag::view::{At, Expr, Statement};
use chinwag::{Cast, Story};
use chinwag_compiler::{LeadIns, Notes};
use chinwag_voice::Assignments;

use super::model::Role;
use super::prose::spaced;

const NARRATOR: &str = "Narrator";
/// If more than so many may say a line, they are not listed on it.
const MOST_NAMED: usize = 4;

/// Those who have spoken so far.
pub struct Company<'s> {
    story: &'s Story,
    assignments: Assignments<'s>,
    lead_ins: LeadIns<'s>,
    /// By the scripts' name. The narrator has none.
    scenes: BTreeMap<Option<String>, Vec<usize>>,
    /// Whose scenes are wanted, in lower case.
    actor: Option<String>,
}

/// The speaker of one line.
pub struct Speaker {
    /// What stands over the line. Narration has none.
    pub heading: Option<String>,
    /// As the scripts have it, if that is always the same.
    pub name: Option<String>,
    pub is_actor: bool,
}

impl<'s> Company<'s> {
    pub fn new(story: &'s Story, actor: Option<&str>) -> Self {
        let (assignments, actor) = (Assignments::of_story(story), actor.map(folded));
        let lead_ins = LeadIns::of(story.linked());
        Self { story, assignments, lead_ins, scenes: BTreeMap::new(), actor }
    }

    fn shown(&self, name: Option<&str>) -> String {
        match name.map(|name| self.story.linked().display_name(name)) {
            None => NARRATOR.into(),
            Some(name) if name == Cast::default().player => "Player".into(),
            Some(name) if name == Cast::default().npc => "NPC".into(),
            Some(name) => name.into(),
        }
    }

    fn is_actor(&self, name: Option<&str>) -> bool {
        self.actor.as_ref().is_some_and(|actor| {
            name.is_some_and(|name| folded(name) == *actor) || folded(&self.shown(name)) == *actor
        })
    }

    /// Notes that somebody speaks in a scene, and tells whether that is the actor.
    fn enter(&mut self, name: Option<&str>, scene: usize) -> bool {
        let scenes = self.scenes.entry(name.map(str::to_owned)).or_default();
        if scenes.last() != Some(&scene) {
            scenes.push(scene);
        }
        self.is_actor(name)
    }

    /// Who says a line, or a choice that is spoken.
    pub fn speaker(&mut self, at: At<'s>, scene: usize) -> Speaker {
        if !at.continues() {
            return self.opener(at, scene);
        }
        let lead_in = self.lead_ins.to(at);
        let (openers, may_be_first) = (lead_in.openers.clone(), lead_in.may_be_first);
        let mut all = Vec::from_iter(openers.into_iter().map(|it| self.opener(it, scene)));
        all.extend(may_be_first.then(|| self.written(None, scene)));
        let is_actor = all.iter().any(|it| it.is_actor);
        all.sort_by(|a, b| (&a.heading, &a.name).cmp(&(&b.heading, &b.name)));
        all.dedup_by(|a, b| (&a.heading, &a.name) == (&b.heading, &b.name));
        let heading = match all.len() {
            1 => return all.remove(0),
            2..=MOST_NAMED => {
                let names = all.iter().map(|it| it.heading.as_deref().unwrap_or(NARRATOR));
                Vec::from_iter(names).join(" or ")
            }
            _ => "Whoever spoke last".into(),
        };
        Speaker { heading: Some(heading), name: None, is_actor }
    }

    fn opener(&mut self, at: At<'s>, scene: usize) -> Speaker {
        if let Statement::Line { speaker, .. } = at.statement() {
            return self.written(speaker, scene);
        }
        let player = Some(Cast::default().player);
        Speaker {
            heading: Some(self.shown(player)),
            name: None,
            is_actor: self.enter(player, scene),
        }
    }

    fn written(&mut self, speaker: Option<Expr<'s>>, scene: usize) -> Speaker {
        let Some(speaker) = speaker else {
            return Speaker { heading: None, name: None, is_actor: self.enter(None, scene) };
        };
        let (found, cast) = (self.assignments.speakers(speaker), Cast::default());
        let unnamed = [found.player.then_some(cast.player), found.npc.then_some(cast.npc)];
        let names = found.named.iter().map(String::as_str).chain(unnamed.into_iter().flatten());
        let names = Vec::from_iter(names);
        let mut is_actor = false;
        names.iter().for_each(|name| is_actor |= self.enter(Some(name), scene));
        let listed = || Vec::from_iter(names.iter().map(|it| self.shown(Some(it)))).join(" or ");
        let is_listed = (1..=MOST_NAMED).contains(&names.len());
        let holder = Some(speaker.to_string()).filter(|name| name != "…");
        let holder = holder.map_or("Somebody".into(), |name| spaced(&name));
        let heading = match (is_listed, found.is_open) {
            (true, false) => listed(),
            (true, true) => format!("{} or another", listed()),
            (false, _) => format!("{holder} (as the game decides)"),
        };
        let name = speaker.constant().map(|name| name.to_string());
        Speaker { heading: Some(heading), name, is_actor }
    }

    /// The name to show for the actor, if they have spoken.
    pub fn actor(&self) -> Option<String> {
        let mut names = self.scenes.keys().map(Option::as_deref);
        names.find(|name| self.is_actor(*name)).map(|name| self.shown(name))
    }

    /// In order of appearance.
    pub fn roles(&self, notes: &Notes) -> Vec<Role> {
        let role = |(name, scenes): (&Option<String>, &Vec<usize>)| {
            let declared = name.as_ref().and_then(|name| self.story.linked().character(name));
            let note = declared.and_then(|it| notes.on_character(it)).map(str::to_owned);
            Role { name: self.shown(name.as_deref()), note, scenes: scenes.clone() }
        };
        let mut roles = Vec::from_iter(self.scenes.iter().map(role));
        roles.sort_by_key(|role| role.scenes.first().copied());
        roles
    }
}

fn folded(name: &str) -> String {
    chinwag::view::forms::composed(name).to_lowercase()
}
