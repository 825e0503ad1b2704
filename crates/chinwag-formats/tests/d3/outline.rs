//! Makes binary decks from outlines, in the notation of the manual.
//!
//! A row is `deck ID`, `card ID` or `answer TARGET`, then fields after ` | `: `set`, `clear`,
//! `needs`, `forbids`, `user`, or a language, each with a colon and its value.

#[derive(Default)]
pub struct Part {
    /// The id or target, the two lists of tags, and the user data.
    pub strings: [String; 4],
    pub text: Vec<(String, String)>,
    pub parts: Vec<Part>,
}

pub fn deck(outline: &str) -> Vec<u8> {
    let mut deck = Part::default();
    for row in outline.lines().map(str::trim).filter(|row| !row.is_empty()) {
        let mut fields = row.split(" | ").map(str::trim);
        let head = fields.next().unwrap();
        let (kind, name) = head.split_once(' ').unwrap_or((head, ""));
        let mut part = Part::default();
        part.strings[0] = name.to_owned();
        for (key, value) in fields.map(|field| field.split_once(": ").unwrap()) {
            match key {
                "set" | "needs" => part.strings[1] = value.into(),
                "clear" | "forbids" => part.strings[2] = value.into(),
                "user" => part.strings[3] = value.into(),
                language => part.text.push((language.into(), value.into())),
            }
        }
        match kind {
            "deck" => deck = part,
            "card" => deck.parts.push(part),
            _ => deck.parts.last_mut().unwrap().parts.push(part),
        }
    }
    encode(&deck)
}

pub fn encode(deck: &Part) -> Vec<u8> {
    let count = |count: usize| (count as u32).to_le_bytes().to_vec();
    let string = |text: &String| [count(text.len()), text.clone().into_bytes()].concat();
    let fields = |part: &Part| {
        let text = part.text.iter().flat_map(|(language, words)| [language, words]);
        let strings = part.strings.iter().flat_map(string);
        Vec::from_iter(strings.chain(count(part.text.len())).chain(text.flat_map(string)))
    };
    let mut out = vec![b"d3\x01\x00".to_vec(), string(&deck.strings[0]), string(&deck.strings[3])];
    out.push(count(deck.parts.len()));
    for card in &deck.parts {
        out.extend([fields(card), count(card.parts.len())]);
        out.extend(card.parts.iter().map(fields));
    }
    out.concat()
}
