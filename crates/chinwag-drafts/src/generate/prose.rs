//! Makes up words that vary, lines in pieces, and directions.

use super::Writer;
use crate::draft::{Key, RUNS_ON, Row, Variable};

const MODES: [&str; 4] = ["sequence", "cycle", "shuffle", "random"];

/// What may follow a branch's word anywhere. `§` is a number.
const VALUES: [&str; 4] =
    [" {§}", " <i>{mood}</i>", " {ask(§)}", " {§, plural, one {hen} other {# hens}}"];

impl Writer {
    /// True one time in so many, and only in a story that has prose.
    pub(super) fn prose_in(&mut self, sides: usize) -> bool {
        self.prose.one_in(sides)
    }

    pub(super) fn prose_roll(&mut self, sides: usize) -> usize {
        self.prose.roll(sides).unwrap_or(0)
    }

    /// Gives some modules a phrase that varies.
    pub(super) fn add_phrases(&mut self, homes: &[Key]) {
        for &module in homes {
            let (key, words) = (self.draft.key(), format!("so{}", self.free_variety()));
            // A phrase holds no markup.
            let words = words.replace("<i>", "").replace("</i>", "");
            let (name, is_global) = (format!("f{key}"), self.prose_in(3));
            let is_global = is_global && self.draft.is_single(module);
            let phrase = Variable { key, module, name, is_global, ..Variable::default() };
            self.draft.variables.push(Variable { words: Some(words), ..phrase });
        }
    }

    /// A variety that names nothing of a section or module, with a blank before it.
    pub(super) fn free_variety(&mut self) -> String {
        format!(" {}", self.variety(0, &mut |writer| writer.draft.key().to_string()))
    }

    fn variety(&mut self, depth: usize, number: &mut dyn FnMut(&mut Self) -> String) -> String {
        let mut text = format!("{{{}", MODES[self.prose_roll(MODES.len())]);
        for _ in 0..2 + self.prose_roll(2) {
            let word = format!("w{}", self.draft.key());
            let branch = match self.prose_roll(16) {
                0 => String::new(),
                1 | 2 if depth == 0 => format!("{word} {}", self.variety(1, number)),
                3 => format!("{word}{{if paid {{ in full}}}}"),
                it @ 4..8 => word + &VALUES[it - 4].replace('§', &number(self)),
                _ => word,
            };
            text += &format!(" {{{branch}}}");
        }
        text + "}"
    }

    /// Words that vary or have a condition, with a blank before them.
    pub(super) fn varied(&mut self) -> String {
        let module = self.draft.sections[self.section].module;
        let seen = |it: &&Variable| it.words.is_some() && (it.is_global || it.module == module);
        let phrases = Vec::from_iter(self.draft.variables.iter().filter(seen).map(|it| it.key));
        match self.prose_roll(10) {
            0 | 1 if !phrases.is_empty() => {
                format!(" {{«{}»}}", phrases[self.prose_roll(phrases.len())])
            }
            2 => format!(" {{if «{}» % 2 == 0 {{even}} else {{odd}}}}", self.variable()),
            3 => {
                let (number, inner) = (self.number(), self.variety(1, &mut Self::number));
                format!(" {{if ask({number}) {{{inner}}} else if paid {{paid}} else {{owed}}}}")
            }
            4 => format!(" {{{} * 999.5, number}} {{order}}", self.number()),
            5 => format!(" {{ale + \" or \" + ales({})}} {{manner}}", self.number()),
            _ => format!(" {}", self.variety(0, &mut Self::number)),
        }
    }

    /// Keeps some joined phrases in a variable.
    pub(super) fn joining(&mut self) -> Row {
        let text = format!("set order = ales({}) + \" and \" + ale", self.draft.key());
        self.draft.row(text)
    }

    /// What stands between a line's start and its words.
    pub(super) fn lead(&mut self, speaker: &str) -> String {
        match self.prose.roll(12) {
            Some(0) => "+".into(),
            Some(1) => format!("{speaker} (softly):").trim_start().into(),
            _ => format!("{speaker}:"),
        }
    }

    /// A `[runs on]` for one row in so many, by its key.
    pub(super) fn runs_on(&self, key: Key, among: Key) -> &'static str {
        match key % (3 * among) {
            _ if self.prose.0.is_none() => "",
            0 => RUNS_ON[1],
            rest if rest % among == 0 => RUNS_ON[0],
            _ => "",
        }
    }

    /// A `+` row, whose speaker is whoever play has heard last.
    pub(super) fn piece(&mut self) -> Row {
        let tail = if self.prose_in(3) { self.varied() } else { String::new() };
        let row = self.draft.row(format!("+ L{}{tail}.", self.draft.keys + 1)).stamped();
        let attributes = self.runs_on(row.key, 4).into();
        Row { condition: self.prose_in(4).then(|| self.condition()), attributes, ..row }
    }
}
