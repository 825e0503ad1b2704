//! Who speaks each line, and in which scenes.

use std::collections::BTreeMap;

use chinwag::view::Expr;
use chinwag::{Cast, Story};
use chinwag_compiler::Notes;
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
    /// By the scripts' name. The narrator has none.
    scenes: BTreeMap<Option<String>, Vec<usize>>,
    /// Whose scenes are wanted, in lower case.
    actor: Option<String>,
}

/// The speaker of one line.
#[derive(Clone)]
pub struct Speaker {
    /// What stands over the line. Narration has none.
    pub heading: Option<String>,
    /// As the scripts have it, if that is always the same.
    pub name: Option<String>,
    pub is_actor: bool,
}

impl Speaker {
    pub fn last() -> Self {
        Self { heading: Some("Whoever spoke last".into()), name: None, is_actor: false }
    }
}

impl<'s> Company<'s> {
    pub fn new(story: &'s Story, actor: Option<&str>) -> Self {
        let (assignments, actor) = (Assignments::of_story(story), actor.map(folded));
        Self { story, assignments, scenes: BTreeMap::new(), actor }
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
    pub fn enter(&mut self, name: Option<&str>, scene: usize) -> bool {
        let scenes = self.scenes.entry(name.map(str::to_owned)).or_default();
        if scenes.last() != Some(&scene) {
            scenes.push(scene);
        }
        self.is_actor(name)
    }

    pub fn speaker(&mut self, speaker: Option<Expr<'s>>, scene: usize) -> Speaker {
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

    pub fn roles(&self, notes: &Notes) -> Vec<Role> {
        let role = |(name, scenes): (&Option<String>, &Vec<usize>)| {
            let declared = name.as_ref().and_then(|name| self.story.linked().character(name));
            let note = declared.and_then(|it| notes.on_character(it)).map(str::to_owned);
            Role { name: self.shown(name.as_deref()), note, scenes: scenes.clone() }
        };
        self.scenes.iter().map(role).collect()
    }
}

fn folded(name: &str) -> String {
    chinwag::view::forms::composed(name).to_lowercase()
}
