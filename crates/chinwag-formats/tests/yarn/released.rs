//! What was stored with a story that Chinwag 0.1 imported.

use chinwag::{Cast, Event, Save, Talk};

use super::{common, input};

/// Holds every form of once block. 0.1 made the save, after one talk that ended by "Go."
const SCRIPT: &str = include_str!("released/once.yarn");
const SAVE: &[u8] = include_bytes!("released/once.wags");

#[test]
fn a_block_that_was_spent_stays_spent() {
    let imported = chinwag_formats::import(&[input("once.yarn", SCRIPT)]);
    for story in [common::story(&imported), common::formatted_story(&imported)] {
        let mut loaded = Save::from_bytes(SAVE).unwrap().load(&story);
        assert!(loaded.notes.is_empty(), "{:?}", loaded.notes);
        let (world, mut rows) = (&mut loaded.world, Vec::new());
        let mut talk = Talk::start(world, "once.Start", Cast::default()).unwrap();
        while !talk.is_over() {
            match talk.next(world).unwrap() {
                Event::Line(line) => rows.push(line.text().to_owned()),
                Event::Command(call) => rows.push(call.to_string()),
                Event::Menu(_) => talk.choose(world, 2).unwrap(),
                _ => {}
            }
        }
        let wanted = "Always. Hello again. nod() Later. Not first. Gold 1023. Any time. Now 1023.";
        assert_eq!(rows.join(" "), wanted);
    }
}

#[test]
fn the_tag_around_a_name_leaves_an_option_its_id() {
    let imported = chinwag_formats::import(&[input("once.yarn", SCRIPT)]);
    let written = &imported.sources[0].file.text;
    for row in ["Bye {gold}. [@m7n3v660]", "Go. -> Other [@s3mmhmqc]"] {
        assert!(written.contains(row), "{written}");
    }
}

#[test]
fn modules_may_have_like_blocks() {
    let script = |body| super::nodes(&format!("<<once>>\n{body}\n<<endonce>>"));
    let imported = super::projects::import_files(&[
        ("a/A.yarnproject", "{}"),
        ("a/inn.yarn", &script("Inn.")),
        ("b/B.yarnproject", "{}"),
        ("b/mill.yarn", &script("<<bow>>\nMill.")),
    ]);
    let talks = "> start inn\n: Inn.\nend\n> start mill\n! bow()\n: Mill.\nend\n> start inn\nend";
    common::assert_plays(&common::formatted_story(&imported), talks);
}
