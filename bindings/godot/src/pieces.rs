//! Looks for the next piece of a line, on copies, so that the game is asked nothing.

use chinwag::{Event, Talk, World};

/// Each query doubles the ways to try.
const MOST_STEPS: usize = 64;

/// Whether the talk is at a line, and goes on to a piece with nothing between but queries of yes or no.
pub fn is_continued(world: &World, talk: &Talk) -> bool {
    if !matches!(talk.waiting(), Some(Event::Line(_))) {
        return false;
    }
    let mut ways = vec![(world.clone(), talk.clone())];
    for _ in 0..MOST_STEPS {
        let Some((mut world, mut talk)) = ways.pop() else { return true };
        match talk.next(&mut world) {
            Ok(Event::Line(line)) if line.continues() => {}
            Ok(Event::Query(query)) if query.returns() == Some("bool") => {
                for answer in [false, true] {
                    let mut talk = talk.clone();
                    if talk.answer(answer).is_err() {
                        return false;
                    }
                    ways.push((world.clone(), talk));
                }
            }
            _ => return false,
        }
    }
    false
}
