//! Random edits between a save and its load.

use std::collections::BTreeSet;

use chinwag::Story;
use fastrand::Rng;

use super::script::{Row, Script, Shape};
use super::{for_seeds, step};
use crate::harness::{Game, Mode, Project};

fn story_of(script: &Script) -> Option<Story> {
    Project::of(&script.to_string()).build().story
}

fn stamp(script: &mut Script) {
    let formatted = Project::of(&script.to_string()).formatted();
    let rows = formatted.text("main").lines().map(str::trim).filter(|row| !row.is_empty());
    script.rows.iter_mut().zip(rows).for_each(|(row, stamped)| row.text = stamped.into());
}

/// The `T12` of a line or choice, or for one item of a choice `T12/1`.
fn label(row: &str) -> Option<&str> {
    row.split([' ', '(']).find(|word| word.starts_with('T'))
}

/// Inserts, rewords or deletes a statement. The result may not compile.
fn edit(script: &mut Script, dice: &mut Rng) {
    let (index, number) = (dice.usize(1..script.rows.len()), script.number());
    let Row { depth, text } = script.rows[index].clone();
    match (dice.u8(..4), label(&text)) {
        (0, _) => {
            // Under a row that repeats, an effect needs a number for each item.
            let above = script.rows[..index].iter().rfind(|row| row.depth < depth);
            let repeated = above.filter(|row| !row.text.starts_with('*'));
            let item = repeated.and_then(|row| row.text.split("[for ").nth(1)?.split(' ').next());
            let new = [
                format!(": T{number} new"),
                format!("* T{number} new [once]"),
                format!("do effect({} * 1000 + {number})", item.unwrap_or("0")),
            ];
            script.rows.insert(index, Row { depth, text: dice.choice(new).unwrap() });
        }
        (1, Some(label)) => {
            // With no stamp, new words make a new statement.
            let new = if text.contains("[@") { label.into() } else { format!("T{number}") };
            let new = match label.split_once('/') {
                Some((_, item)) if new != label => format!("{new}/{item}"),
                _ => new,
            };
            script.rows[index].text = text.replacen(label, &format!("{new} reworded"), 1);
        }
        (2, _) if text.contains("[@") && text.contains("{tick}") => {
            let new = dice.choice(["", "{tack} {tick}", "{tick} {teck}", "{tuck}"]).unwrap();
            script.rows[index].text = text.replacen("{tick}", new, 1);
        }
        _ if !text.starts_with("==") => {
            let block = script.rows[index + 1..].iter().take_while(|row| row.depth > depth).count();
            script.rows.drain(index..=index + block);
        }
        _ => {}
    }
}

#[test]
fn no_spent_choice_returns_and_no_effect_repeats() {
    for_seeds(60, |dice| {
        let mut script = Script::random(dice, Shape::OneWay);
        if dice.bool() {
            stamp(&mut script);
        }
        let mut game = Game::started(&story_of(&script).unwrap(), 0, Mode::Plainly);
        let (mut spent, mut this_talk, mut log) = (BTreeSet::new(), BTreeSet::new(), Vec::new());
        let mut saved_in = script.clone();
        for _ in 0..100 {
            if dice.u8(..8) == 0 {
                let mut edited = script.clone();
                (0..dice.u8(1..6)).for_each(|_| edit(&mut edited, dice));
                let Some(story) = story_of(&edited) else { continue };
                log.push(format!("> edit {:?}", game.move_to(&story)));
                saved_in = std::mem::replace(&mut script, edited);
            }
            if game.talk().0.is_over() {
                this_talk.clear();
            }
            let Some(row) = step(&mut game, dice) else { continue };
            log.push(row.clone());
            let history = || format!("{saved_in}\nbecame\n{script}\n{}", log.join("\n"));
            assert_ne!(row, "fault", "{}", history());
            if row.starts_with("do ") {
                assert!(this_talk.insert(row), "{}", history());
            } else if row.starts_with("> pick T") {
                let picked = label(&row).unwrap().to_owned();
                assert!(!spent.contains(&picked), "{}", history());
                let is_it = |row: &&Row| {
                    label(&row.text).map(|it| it.split('/').next())
                        == Some(picked.split('/').next())
                };
                if script.rows.iter().find(is_it).unwrap().text.contains("[once]") {
                    spent.insert(picked);
                }
            } else if row.starts_with("menu") {
                let mut shown = row.split('|').filter_map(label);
                assert!(!shown.any(|label| spent.contains(label)), "{}", history());
            }
        }
    });
}

#[test]
fn rewording_every_stamped_line_changes_only_the_words() {
    for_seeds(40, |dice| {
        let mut script = Script::random(dice, Shape::Tangled);
        stamp(&mut script);
        let text = script.to_string();
        let stories = [&text, &text.replace("plain", "fancy")].map(|it| Project::of(it).story());
        let seed = dice.u64(..);
        let [unedited, edited] = [1, 2].map(|versions| {
            let mut game = Game::started(&stories[0], seed, Mode::Plainly);
            let mut dice = Rng::with_seed(seed);
            let rows = (0..60).filter_map(|count| {
                assert_eq!(game.move_to(&stories[count % versions]), [""; 0], "{text}");
                game.world.set_budget(300);
                Some(step(&mut game, &mut dice)?.replace("fancy", "plain"))
            });
            rows.collect::<Vec<_>>()
        });
        assert_eq!(edited, unedited, "{text}");
    });
}
