use chinwag::{Cast, Event, Story, Talk, World};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let path = std::env::args().nth(1).ok_or("usage: play STORY.wagc")?;
    let mut world = World::new(&Story::from_bytes(std::fs::read(path)?)?, 7);
    let mut talk = Talk::start(&world, "", Cast::default())?;
    for _ in 0..40 {
        match talk.next_with(&mut world, |query| query.stand_in().map(|it| it.into_owned()))? {
            Event::Line(line) => println!("{}: {}", line.speaker().unwrap_or(""), line.text()),
            Event::Menu(menu) => {
                let first = menu.choices().position(|choice| choice.enabled());
                talk.choose(&mut world, first.unwrap_or(0))?;
            }
            Event::Command(call) if call.returns().is_none() => println!("[{call}]"),
            Event::Command(_) | Event::Query(_) => talk.answer(true)?,
            Event::End(_) => break,
        }
    }
    Ok(())
}
