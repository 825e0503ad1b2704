//! The tags of HTML and Unity within ink's text.

pub enum Run<'a> {
    Words(&'a str),
    Open(&'a str, Option<&'a str>),
    Close(&'a str),
    Alone(&'a str, Option<&'a str>),
}

const UNCLOSED_TAGS: [&str; 5] = ["br", "hr", "sprite", "space", "page"];

pub fn runs(words: &str) -> Vec<Run<'_>> {
    let is_name = |name: &str| {
        name.starts_with(char::is_alphabetic) && name.chars().all(|c| c.is_ascii_alphanumeric())
    };
    let (mut found, mut done) = (Vec::new(), 0);
    for (start, _) in words.match_indices('<') {
        let rest = &words[start + 1..];
        let Some(end) = rest.find(['<', '>']).filter(|&it| rest[it..].starts_with('>')) else {
            continue;
        };
        let inner = &rest[..end];
        let run = match (inner.strip_prefix('/'), inner.strip_suffix('/'), inner.split_once('=')) {
            (Some(name), ..) if is_name(name) => Run::Close(name),
            (_, Some(name), _) if is_name(name) => Run::Alone(name, None),
            (.., Some((name, value))) if is_name(name) && !value.contains(' ') => {
                Run::Open(name, Some(value.trim_matches('"')))
            }
            _ if is_name(inner) => Run::Open(inner, None),
            _ => continue,
        };
        let run = match run {
            Run::Open(name, value) if UNCLOSED_TAGS.contains(&name) => Run::Alone(name, value),
            other => other,
        };
        found.extend([Run::Words(&words[done..start]), run]);
        done = start + end + 2;
    }
    found.push(Run::Words(&words[done..]));
    found
}
