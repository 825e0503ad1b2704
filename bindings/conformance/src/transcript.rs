//! How a transcript spells values and events.

use chinwag::{Call, Data, Event, Passage, Value};

pub fn parse_value(word: &str) -> Option<Value<'static>> {
    Some(match word.split_once(':')? {
        ("b", text) => Value::Bool(text == "true"),
        ("i", text) => Value::Int(text.parse().ok()?),
        ("f", text) => Value::Float(text.parse().ok()?),
        ("l", text) => {
            let items = text.strip_prefix('[')?.strip_suffix(']')?.split_terminator(',');
            items.map(parse_value).collect::<Option<_>>()?
        }
        (_, text) => text.to_owned().into(),
    })
}

pub fn value(value: &Value) -> String {
    match value {
        Value::Bool(value) => format!("b:{value}"),
        Value::Int(value) => format!("i:{value}"),
        Value::Float(value) => format!("f:{value:.3}"),
        Value::Text(text) => format!("t:{text}"),
        Value::List(items) => {
            format!("l:[{}]", Vec::from_iter(items.iter().map(self::value)).join(","))
        }
    }
}

pub fn print_data(label: &str, data: Data) {
    data.iter().for_each(|(key, held)| println!("  {label} {key} {}", value(&held)));
}

pub fn print_event(event: Option<Event>) {
    match event {
        None => println!("nothing"),
        Some(Event::Line(line)) => {
            let (speaker, character) = (line.speaker(), line.character());
            println!("line {}|{}", speaker.unwrap_or("-"), character.unwrap_or("-"));
            println!("  voice {}", line.voice());
            if line.continues() {
                println!("  continues");
            }
            print_passage(&line);
        }
        Some(Event::Menu(menu)) => {
            println!("menu");
            print_data("data", menu.data());
            for choice in menu.choices() {
                println!("choice {}", if choice.enabled() { "enabled" } else { "disabled" });
                print_passage(&choice);
                choice.item().inspect(|item| println!("  item {}", value(item)));
            }
        }
        Some(Event::Command(call)) => print_call("command", call),
        Some(Event::Query(call)) => print_call("query", call),
        Some(Event::End(outcome)) => println!("end {}", outcome.unwrap_or("-")),
    }
}

pub fn print_call(label: &str, call: Call) {
    println!("{label} {} -> {}", call.name(), call.returns().unwrap_or("-"));
    call.args().for_each(|arg| println!("  arg {}", value(&arg)));
    call.stand_in().inspect(|answer| println!("  stand-in {}", value(answer)));
}

fn print_passage(passage: &Passage) {
    let text = passage.text();
    println!("  text {}@{} {text}", passage.module(), passage.id());
    print_data("data", passage.data());
    for tag in passage.markup() {
        let (before, within) = (&text[..tag.range.start], &text[tag.range.clone()]);
        let held = tag.value.as_ref().map_or("-".into(), value);
        println!("  tag {} {held} {before}[{within}]", tag.name);
        print_data("attribute", tag.attributes);
    }
}
