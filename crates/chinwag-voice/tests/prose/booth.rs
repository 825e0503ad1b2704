//! Holds the lines that play gives to the rows of the recording scripts.

use std::collections::{HashMap, HashSet};

use chinwag::{Language, Line, Story};
use chinwag_compiler::{Compiler, Entry, Input, Settings, Source};
use chinwag_voice::{Casting, Take, plan, scripts};

/// A story of one module, `inn`, and the same in a language that has what `translate` gives.
pub fn stories(script: &str, translate: &dyn Fn(&str) -> Option<String>) -> [Story; 2] {
    let (sources, mut compiler) = (vec![Source::new("inn", script)], Compiler::default());
    let build = compiler.build(Input::Sources(sources, Settings::default()), Vec::new());
    let story = build.story.unwrap_or_else(|| panic!("{:?}\n{script}", build.diagnostics));
    let entries = Vec::from_iter(compiler.texts(None).into_iter().filter_map(|it| {
        Some(Entry { key: it.key, text: translate(&it.source)?, source: it.source, place: None })
    }));
    let (bytes, diagnostics) = compiler.translate(None, "de", &entries);
    assert!(diagnostics.iter().all(|it| !it.is_error()), "{diagnostics:?}\n{script}");
    let german = story.in_language("de", &[Language::from_bytes(bytes).unwrap()]);
    [story, german]
}

pub struct Booth {
    rows: HashMap<String, Vec<Take>>,
    /// The rows of the lines for which a warning says that some recordings are not listed.
    pub left_out: Vec<u32>,
    /// The keys that play has given.
    pub heard: HashSet<String>,
    /// How many lines it has given, and how many of those had a row with no braces.
    pub lines: usize,
    pub whole: usize,
}

impl Booth {
    pub fn of(story: &Story, casting: &Casting) -> Self {
        let (plan, mut rows) = (plan(story, casting, &|_, _| None), HashMap::<_, Vec<_>>::new());
        for take in scripts(story, &plan.takes).into_iter().flat_map(|it| it.takes) {
            rows.entry(take.key.clone()).or_default().push(take.clone());
        }
        let left_out = plan.concerns.iter().filter(|it| it.leaves_some_out());
        let left_out = left_out.map(|it| it.location.line).collect();
        Self { rows, left_out, heard: HashSet::new(), lines: 0, whole: 0 }
    }

    pub fn keys(&self) -> usize {
        self.rows.len()
    }

    /// Fails unless the line's speaker has a row with its key and its words.
    pub fn hear(&mut self, line: Line) -> Result<(), String> {
        let (key, words) = (line.voice(), line.words());
        let rows = self.rows.get(&key).into_iter().flatten();
        let own = rows.filter(|it| it.speaker.as_deref() == line.character());
        let texts = Vec::from_iter(own.map(|it| &*it.text));
        let is_silent = texts.is_empty() && words.trim().is_empty();
        if !is_silent && !texts.iter().any(|row| reads_as(row, words)) {
            return Err(format!("`{key}` is {words:?} in play, and {texts:?} in the scripts"));
        }
        let (at, mut rows) = (line.statement(), self.rows.get(&key).into_iter().flatten());
        let is_run_into = line.continues() && !at.continues() && !at.root().is_on_end();
        let is_directed = |it: &Take| it.directions.iter().any(|it| it.contains("run on from"));
        if is_run_into && !is_silent && !rows.any(is_directed) {
            return Err(format!("`{key}` is run into in play, and its directions do not say so"));
        }
        self.lines += 1;
        self.whole += usize::from(texts.contains(&words));
        self.heard.insert(key);
        Ok(())
    }
}

/// In a row, `{a | b}` stands for one of those, and any other braces for any words.
fn reads_as(row: &str, words: &str) -> bool {
    let Some((plain, rest)) = row.split_once('{') else { return row == words };
    let Some(words) = words.strip_prefix(plain) else { return false };
    let (mut depth, mut cases, mut start) = (0, Vec::new(), 0);
    let end = rest.char_indices().find(|&(at, letter)| {
        depth += i32::from(letter == '{') - i32::from(letter == '}');
        if depth == 0 && at >= start && rest[at..].starts_with(" | ") {
            cases.push(&rest[start..at]);
            start = at + 3;
        }
        depth < 0
    });
    let Some((end, _)) = end else { return rest == words.trim_start_matches('{') };
    let after = &rest[end + 1..];
    if cases.is_empty() {
        return (0..=words.len()).filter_map(|at| words.get(at..)).any(|it| reads_as(after, it));
    }
    cases.push(&rest[start..end]);
    cases.into_iter().any(|case| reads_as(&[case, after].concat(), words))
}

#[test]
fn a_row_is_told_from_other_words() {
    let row = "Pay {a coin | {gold} coins}, {who}.";
    let said = ["Pay a coin, Ann.", "Pay 3 coins, Bo.", "Pay up, Bo.", "Pay a coin, Ann!"];
    assert_eq!(said.map(|words| reads_as(row, words)), [true, true, false, false]);
}
