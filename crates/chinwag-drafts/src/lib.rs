//! Random stories of many files, edits to them, and a game that plays them: for property tests.
//!
//! ```
//! use chinwag_drafts::{Draft, Play, Reorganisation, Rng};
//!
//! let (mut rng, mut draft) = (Rng::with_seed(1), Draft::random(1));
//! let mut play = Play::new(&draft.story().unwrap(), &draft.start(), 1);
//! play.step();
//! draft.reorganise(Reorganisation::RenameFile, &mut rng);
//! let (mut loaded, notes) = play.load(&play.save(), &draft.story().unwrap(), &draft.start());
//! assert_eq!((loaded.step(), notes), (play.step(), vec![]));
//! ```

mod draft;
mod features;
mod generate;
mod play;
mod print;
mod reorganise;
mod reorganise_logic;
mod rewrite;
mod shrink;

pub use draft::Draft;
pub use fastrand::Rng;
pub use features::Features;
pub use play::Play;
pub use reorganise::Reorganisation;
pub use rewrite::Rewrite;
