//! Events as rows of text.

use chinwag::{Data, Event, Passage};

/// An event as a row of a transcript.
pub fn show(event: Event) -> String {
    match event {
        Event::Line(line) if line.continues() => {
            format!("{}+{}", line.speaker().unwrap_or(""), passage(&line))
        }
        Event::Line(line) => format!("{}: {}", line.speaker().unwrap_or(""), passage(&line)),
        Event::Menu(menu) => {
            let choices = menu.choices().map(|choice| match choice.enabled() {
                true => passage(&choice),
                false => format!("({})", passage(&choice)),
            });
            format!("menu{} {}", data(menu.data()), choices.collect::<Vec<_>>().join(" | "))
        }
        Event::Command(call) => format!("do {call}"),
        Event::Query(call) => format!("ask {call}"),
        Event::End(None) => "end".to_owned(),
        Event::End(Some(outcome)) => format!("end {outcome}"),
    }
}

fn passage(passage: &Passage) -> String {
    let tags = passage.markup().map(|tag| {
        let value = tag.value.map(|value| format!(" {value}")).unwrap_or_default();
        let (before, covered) = (&passage.text()[..tag.range.start], &passage.text()[tag.range]);
        let start = before.chars().count();
        format!(" <{}{value}{} at {start} {covered:?}>", tag.name, data(tag.attributes))
    });
    passage.text().replace('\n', "⏎") + &tags.collect::<String>() + &data(passage.data())
}

fn data(data: Data) -> String {
    let pairs = data.iter().map(|(key, value)| match value.as_text() {
        Some(text) => format!(" [#{key}: {text:?}]"),
        None => format!(" [#{key}: {value}]"),
    });
    pairs.collect()
}
