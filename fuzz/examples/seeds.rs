//! Writes the released files in today's format, and some with what they lack, into a target's
//! corpus: `seeds TARGET FOLDER`.

use std::path::Path;

use chinwag::{Cast, Event, Package, Save, Story, Talk, World};
use chinwag_compiler::{Compiler, Entry, Input};
use chinwag_fuzz::{prose, released};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let args: Vec<String> = std::env::args().collect();
    let [_, target, folder] = &args[..] else { return Err("usage: seeds TARGET FOLDER".into()) };
    let write =
        |name: &str, bytes| std::fs::write(Path::new(folder).join(format!("2-{name}")), bytes);
    let story = Story::from_bytes(released("game.wagc"))?;
    if target == "save" {
        for name in ["call", "menu", "command", "line", "query", "ending"] {
            let loaded = Save::from_bytes(&released(&format!("saves/{name}.wags")))?.load(&story);
            let talks = loaded.talks.iter().map(|(name, talk)| (name.as_str(), talk));
            write(name, Save::new(&loaded.world, talks)?.to_bytes())?;
        }
        let mut world = World::new(&prose(), 1);
        let mut talk = Talk::start(&world, "prose", Cast::default())?;
        for step in 0..12 {
            let is_menu = matches!(talk.next(&mut world)?, Event::Menu(_));
            write(&format!("prose-{step}"), Save::new(&world, [("", &talk)])?.to_bytes())?;
            if is_menu {
                talk.choose(&mut world, 0)?;
            }
        }
    } else if target == "compiled" {
        write("prose", prose().to_bytes())?;
        write("linked", story.to_bytes())?;
        write("loose", story.game().to_bytes())?;
        write("mod", Package::from_bytes(released("lamps.wagc"))?.to_bytes())?;
        write("language", language()?)?;
    }
    Ok(())
}

/// The released game, translated into its own words.
fn language() -> Result<Vec<u8>, Box<dyn std::error::Error>> {
    let mut sources = Vec::new();
    for module in ["lighthouse", "topics/directions"] {
        let text = String::from_utf8(released(&format!("game/{module}.wag")))?;
        sources.push(chinwag_compiler::Source::new(module, text));
    }
    let mut compiler = Compiler::default();
    compiler.build(Input::Sources(sources, Default::default()), Vec::new());
    let entries = compiler.texts(None).into_iter();
    let entries = entries.map(|it| Entry {
        text: it.source.clone(),
        key: it.key,
        source: it.source,
        place: None,
    });
    Ok(compiler.translate(None, "de", &Vec::from_iter(entries)).0)
}
