//! Where play stands, and how that is carried into a changed story.

use chinwag::{Call, Event, Story, Talk, Value, World};
use chinwag_stand_in::{StandIn, for_story};

use crate::answers::{Answers, question};

/// All that going back restores.
#[derive(Clone)]
pub struct Moment {
    pub world: World,
    pub game: Box<dyn StandIn>,
    pub answers: Answers,
    pub talk: Option<Talk>,
    /// The talk at each line or piece that led straight to the menu or piece on show. They are all
    /// shown again together.
    pub(crate) lead_in: Vec<Talk>,
    /// Play just before the line on show, from which to find that line again if it loses its id.
    pub(crate) approach: Option<(World, Talk)>,
    pub(crate) asking: Option<Asking>,
    /// As `asking`, for the line on show.
    pub(crate) asked: Option<Asking>,
    /// The latest talk if a fault ended it, so that its variables can be looked into.
    pub(crate) faulted: Option<Talk>,
    /// Where the latest talk started.
    pub at: String,
    pub(crate) commands_sent: u64,
    /// How many reloads came before its story.
    pub(crate) edition: u64,
    /// The transcript's mark from before the event on show, which may be shown again.
    pub settled: usize,
    /// In a snapshot, how many acts had been recorded.
    pub(crate) recorded: usize,
}

/// Play at the first query since the last line, command or choice, from which to ask them all again.
#[derive(Clone)]
pub(crate) struct Asking {
    pub world: World,
    pub talk: Talk,
    pub settled: usize,
    /// How many have been answered.
    pub count: usize,
    /// How much of the lead-in came before it.
    pub led_in: usize,
}

/// What a reload leaves to be done.
pub(crate) struct Moved {
    pub notes: Vec<String>,
    /// If so, the talk's waiting event is an old one, and play must go on from it.
    pub is_rewound: bool,
}

impl Moment {
    pub(crate) fn new(world: World) -> Self {
        Self {
            game: for_story(world.story()),
            world,
            answers: Answers::default(),
            talk: None,
            asking: None,
            asked: None,
            faulted: None,
            lead_in: Vec::new(),
            approach: None,
            at: String::new(),
            commands_sent: 0,
            edition: 0,
            settled: 0,
            recorded: 0,
        }
    }

    /// Goes on in a loaded world, with no talk open. If it holds no game, that begins afresh.
    pub fn enter(&mut self, world: World, answers: Answers) -> Result<(), String> {
        let mut game = for_story(world.story());
        game.restore(&world)?;
        (self.world, self.game, self.answers, self.asking) = (world, game, answers, None);
        (self.talk, self.lead_in, self.approach) = (None, Vec::new(), None);
        (self.asked, self.faulted) = (None, None);
        Ok(())
    }

    pub(crate) fn move_into(&mut self, story: &Story, edition: u64) -> Moved {
        self.edition = edition;
        let is_at_line = |talk: &Talk| matches!(talk.waiting(), Some(Event::Line(_)));
        let moved = |world: &World, talk: &Talk| {
            let (mut world, mut talk) = (world.clone(), talk.clone());
            let notes = world.reload(story, [&mut talk]).ok()?;
            Some((world, talk, notes))
        };
        for kept in [&mut self.asking, &mut self.asked] {
            *kept = kept.take().and_then(|asking| {
                let (world, talk, _) = moved(&asking.world, &asking.talk)?;
                Some(Asking { world, talk, ..asking })
            });
        }
        self.faulted = self.faulted.take().and_then(|talk| Some(moved(&self.world, &talk)?.1));
        let lines = self.lead_in.iter().chain(self.talk.iter().filter(|talk| is_at_line(talk)));
        let lines = lines.map(|line| moved(&self.world, line).map(|it| it.1).filter(is_at_line));
        let lines = Option::<Vec<_>>::from_iter(lines);
        let (is_line_lost, line) = (lines.is_none(), lines.iter().flatten().next().cloned());
        self.lead_in = lines.into_iter().flatten().take(self.lead_in.len()).collect();

        match self.approach.take().and_then(|(world, talk)| moved(&world, &talk)) {
            // An unstamped line is known by its words. No command lies between here and its approach.
            Some((world, talk, notes))
                if is_line_lost
                    || line.is_some_and(|line| self.is_recast(&line, &world, &talk)) =>
            {
                (self.world, self.talk, self.asking) = (world, Some(talk), None);
                self.lead_in.clear();
                Moved { notes, is_rewound: true }
            }
            approach => {
                self.approach = approach.map(|(world, talk, _)| (world, talk));
                let notes = self
                    .world
                    .reload(story, &mut self.talk)
                    .unwrap_or_else(|error| vec![error.to_string()]);
                Moved { notes, is_rewound: false }
            }
        }
    }

    /// Whether play would now give a line to someone else. A talk keeps a speaker that it worked out.
    fn is_recast(&self, line: &Talk, world: &World, approach: &Talk) -> bool {
        let (mut world, mut again) = (world.clone(), approach.clone());
        let is_other =
            match (again.next_with(&mut world, |it| self.game.answer(it)), line.waiting()) {
                (Ok(Event::Line(now)), Some(Event::Line(was))) => now.speaker() != was.speaker(),
                _ => false,
            };
        is_other && again.position() == line.position()
    }

    /// Keeps play from coming again to what is on show, since that would undo what has been done since.
    pub fn forget_approach(&mut self) {
        self.approach = None;
    }

    /// What the stand-in game, the writer or the declaration has said to a query.
    pub(crate) fn answer_to(&self, query: Call) -> Option<Value<'static>> {
        let story = self.world.story();
        self.game.answer(query).or_else(|| self.answers.get(story, &question(story, query)))
    }

    /// Whether the talk, which has yet to begin, would pass over the statement that it starts at.
    pub fn skips_its_start(&self) -> bool {
        let skips = |talk: &Talk| talk.skips_its_start(&self.world, |query| self.answer_to(query));
        self.talk.as_ref().is_some_and(skips)
    }

    /// Whether what comes next is shown along with the line: a piece of it, or a menu with no
    /// variable changed on the way. No command may come first. It is tried on copies.
    pub(crate) fn leads_on(&self, talk: &Talk) -> bool {
        let (mut later, mut ahead) = (self.world.clone(), talk.clone());
        match ahead.next_with(&mut later, |query| self.answer_to(query)) {
            Ok(Event::Line(line)) => line.continues(),
            Ok(Event::Menu(_)) => ahead.variables(&later) == talk.variables(&self.world),
            _ => false,
        }
    }
}
