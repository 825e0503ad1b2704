//! The substitutions in a node's text.

pub enum Part {
    Words(String),
    PlayerName,
    ByGender { female: Vec<Part>, other: Vec<Part> },
    Method(String),
}

pub fn parts(text: &str) -> Vec<Part> {
    split(text.trim().replace('\n', " ").replace("\\\"", "\"").as_str())
}

fn split(mut text: &str) -> Vec<Part> {
    let mut parts = Vec::new();
    while let Some(at) = text.find(['$', '{']) {
        parts.push(Part::Words(text[..at].to_owned()));
        let (part, rest) = substitution(&text[at..]);
        parts.push(part);
        text = rest;
    }
    parts.push(Part::Words(text.to_owned()));
    parts
}

/// What the text opens with, which is a `$` or `{`, and the rest.
fn substitution(text: &str) -> (Part, &str) {
    if let Some(rest) = text.strip_prefix("$name") {
        (Part::PlayerName, rest)
    } else if let Some((forms, rest)) =
        text.strip_prefix("$fm").map(str::trim_start).and_then(braced)
        && let Some((female, other)) = forms.split_once('/')
    {
        (Part::ByGender { female: split(female), other: split(other) }, rest)
    } else if let Some((method, rest)) = braced(text) {
        (Part::Method(method.to_owned()), rest)
    } else {
        let shown = if text.starts_with('$') { " " } else { "{" };
        (Part::Words(shown.to_owned()), &text[1..])
    }
}

/// What stands between the braces that open the text, and the rest. Braces do not nest.
fn braced(text: &str) -> Option<(&str, &str)> {
    let text = text.strip_prefix('{')?;
    let (inside, rest) = text.split_at(text.find(['{', '}'])?);
    Some((inside, rest.strip_prefix('}')?))
}
