//! The playtest.

use chinwag_ide::graph::Located;

shared! {
    /// Values are text, as a person types them.
    #[serde(tag = "kind")]
    pub enum PlayAction {
        /// Begins in a new world, at a module or at the key of a section or statement.
        Start { at: String },
        /// As `start`, but keeps the values that the writer has set.
        PlayFrom { at: String },
        /// Begins another talk in the same world.
        Talk { at: String },
        /// Starts again as before, with the same seed.
        Restart,
        /// Restarts without the values that the writer has set.
        Forget,
        /// Restarts with another seed and cast.
        Setup { setup: PlaySetup },
        Next,
        /// Plays on until something is asked.
        Skip,
        /// Refused if that choice is not on offer.
        Choose { id: String },
        /// Refused if another call is waiting.
        Answer { call: String, value: String },
        /// The player walks away.
        Leave,
        Back,
        Set { name: String, value: String },
        /// With no tag, the scripts' own.
        Language { tag: Option<String> },
        /// Whether a call that has a stand-in is put to the writer all the same.
        AskAlways { on: bool },
        /// Plays the way to a finding of `verify`.
        Replay { finding: u32 },
    }

    pub struct PlaySetup {
        pub seed: u32,
        pub npc: String,
        pub player: String,
    }

    pub struct PlayState {
        /// Where the latest talk began; absent before the first.
        pub at: Option<String>,
        pub setup: PlaySetup,
        /// The latest entries.
        pub transcript: Vec<Entry>,
        pub prompt: Prompt,
        /// The statement to light, and the view that shows it.
        pub current: Option<Located>,
        /// Where a talk can start.
        pub places: Vec<String>,
        pub can_go_back: bool,
        pub asks_always: bool,
        pub language: Option<String>,
        pub languages: Vec<String>,
        /// Whether the scripts have errors, so that this is the last story that had none.
        pub is_outdated: bool,
    }

    /// What play is waiting for.
    #[serde(tag = "kind", rename_all_fields = "camelCase")]
    pub enum Prompt {
        /// No talk is open.
        Idle,
        Next,
        /// `timeout` tells what a clock would do.
        Menu { choices: Vec<Offered>, timeout: Option<String> },
        /// The host must answer, with one of `options` if there are any.
        Answer {
            call: String,
            question: String,
            wanted: String,
            options: Vec<String>,
            stand_in: Option<String>,
        },
    }

    pub struct Offered {
        /// Its key and any item, and a number too if the menu offers that more than once.
        pub id: String,
        pub words: Words,
        pub enabled: bool,
    }

    /// A paragraph of the transcript.
    #[serde(tag = "kind")]
    pub enum Entry {
        /// `voice` is the path of its recording, if the project has one.
        Line { speaker: Option<String>, words: Words, voice: Option<String> },
        /// It is added to the line or pick before it, with nothing but calls between the two.
        Piece { words: Words, voice: Option<String> },
        /// A `[say]` choice may have a recording.
        Picked { words: Words, voice: Option<String> },
        /// A command or query.
        Call { text: String, answer: Option<String> },
        Note { text: String },
        Fault { text: String },
    }

    /// The text of a line or choice.
    pub struct Words {
        pub key: String,
        pub pieces: Vec<Piece>,
        pub data: Vec<String>,
        /// Whether the source stands in for a translation that is missing or stale.
        pub is_untranslated: bool,
    }

    /// A stretch of text, and the markup around it.
    pub struct Piece {
        pub text: String,
        pub tags: Vec<Tag>,
    }

    pub struct Tag {
        pub name: String,
        pub value: Option<String>,
    }

    pub struct Variable {
        pub name: String,
        pub value: String,
        pub is_bool: bool,
        /// Whether it is an extern or the answer to a call, which a game would give.
        pub is_answer: bool,
        /// Whether it differs from its first value.
        pub is_changed: bool,
    }

    #[derive(Default)]
    pub struct Variables {
        /// Whose `per npc` values they are.
        pub npc: String,
        /// Whether the writer has set any, which `playFrom` would keep.
        pub has_set: bool,
        /// Those that match, by name. If they are too many, the changed ones are kept.
        pub shown: Vec<Variable>,
        pub total: u32,
        /// The name and value of each parameter, temp and item of the running section.
        pub locals: Vec<(String, String)>,
    }
}
