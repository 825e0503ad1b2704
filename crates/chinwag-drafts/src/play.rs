//! A game whose choices and answers depend only on a seed and on how many events have passed.

use chinwag::{Cast, Data, Event, Passage, Save, Story, Talk, Value, World};
use fastrand::Rng;

/// One player, who talks to two npcs by turns.
#[derive(Clone)]
pub struct Play {
    pub world: World,
    pub talk: Talk,
    start: String,
    rng: Rng,
    talks: usize,
    has_replied: bool,
}

fn cast(talks: usize) -> Cast<'static> {
    Cast { npc: ["Tib", "Maud"][talks % 2], player: "Robin" }
}

impl Play {
    pub fn new(story: &Story, start: &str, seed: u64) -> Self {
        let world = World::new(story, seed);
        let talk = Talk::start(&world, start, cast(0)).unwrap();
        Self {
            world,
            talk,
            start: start.into(),
            rng: Rng::with_seed(seed),
            talks: 0,
            has_replied: false,
        }
    }

    /// Deals with the waiting event, unless that has been done, and goes no further.
    pub fn reply(&mut self) {
        if std::mem::replace(&mut self.has_replied, true) {
            return;
        }
        let mut rng = self.rng.fork();
        match self.talk.waiting() {
            Some(Event::Menu(menu)) => {
                let enabled = menu.choices().enumerate().filter(|it| it.1.enabled());
                let choice = rng.choice(Vec::from_iter(enabled.map(|it| it.0))).unwrap();
                self.talk.choose(&mut self.world, choice).unwrap();
            }
            Some(Event::Query(call)) if call.name() == "stock" => {
                self.talk.answer(Value::from_iter(rng.i64(1..4)..4)).unwrap()
            }
            Some(Event::Command(call)) if call.name() == "roll" => {
                self.talk.answer(rng.i64(1..7)).unwrap()
            }
            Some(Event::Command(call) | Event::Query(call)) if call.name() != "give" => {
                self.talk.answer(rng.u8(..3) > 0).unwrap()
            }
            None if self.talk.is_over() => self.restart(),
            _ => {}
        }
    }

    /// Deals with the waiting event, and gives the next as a row of text. A talk that has ended or
    /// faulted is followed by another.
    pub fn step(&mut self) -> String {
        self.reply();
        self.has_replied = false;
        let event = self.talk.next(&mut self.world).map(show);
        event.unwrap_or_else(|fault| format!("fault {fault}"))
    }

    fn restart(&mut self) {
        self.talks += 1;
        self.talk = Talk::start(&self.world, &self.start, cast(self.talks)).unwrap();
    }

    /// The event that a game would show again after a load.
    pub fn waiting(&self) -> Option<String> {
        self.talk.waiting().map(show)
    }

    pub fn save(&self) -> Save<'_> {
        Save::new(&self.world, [("", &self.talk)]).unwrap()
    }

    /// This game as it goes on from a save in another story, and the notes of the load.
    pub fn load(&self, save: &Save, story: &Story, start: &str) -> (Self, Vec<String>) {
        let mut loaded = save.load(story);
        let (world, talk) = (loaded.world, loaded.talks.remove(0).1);
        let (start, rng) = (start.into(), self.rng.clone());
        (
            Self { world, talk, start, rng, talks: self.talks, has_replied: self.has_replied },
            loaded.notes,
        )
    }
}

fn show(event: Event) -> String {
    let data = |data: Data| String::from_iter(data.iter().map(|it| format!("[#{}]", it.1)));
    let passage =
        |it: &Passage| it.text().to_owned() + &"<>".repeat(it.markup().count()) + &data(it.data());
    match event {
        Event::Line(line) => {
            let joint = if line.continues() { "+" } else { ": " };
            format!("{}{joint}{}", line.speaker().unwrap_or(""), passage(&line))
        }
        Event::Menu(menu) => {
            let choices = menu.choices().map(|it| match it.enabled() {
                true => passage(&it),
                false => format!("({})", passage(&it)),
            });
            let data = data(menu.data());
            format!("menu{data} {}", Vec::from_iter(choices).join(" | "))
        }
        Event::Command(call) => format!("do {call}"),
        Event::Query(call) => format!("ask {call}"),
        Event::End(outcome) => format!("end {}", outcome.unwrap_or("")),
    }
}
