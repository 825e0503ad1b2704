//! A screenplay in Fountain 1.1. Every element is forced, so none depends on what its words look
//! like. Fountain can escape only `*` and `_`; other syntax is kept apart by a mark of no width.

use chinwag::view::fingerprint;

use super::model::{Kind, LEGEND, NOWHERE, Part, Row, Same, Scene, Screenplay, UNTRANSLATED};
use super::prose::{Prose, Span, Style, prose, visible};

const JOINER: char = '\u{2060}';
/// These keep right-to-left words from turning the sentence around them.
const ISOLATE: char = '\u{2068}';
const END_ISOLATE: char = '\u{2069}';
const SEAL: &str = "/* chinwag script ";

impl Screenplay {
    /// Whether a file is as [`Self::fountain`] wrote it. People write in these, and that is kept.
    pub fn is_fountain(bytes: &[u8]) -> bool {
        let text = String::from_utf8_lossy(bytes).replace("\r\n", "\n");
        text.rfind(SEAL).is_some_and(|end| text[end..].trim_end() == seal(&text[..end]))
    }

    /// As Fountain, for screenwriting programs.
    pub fn fountain(&self) -> String {
        let mut sheet = Sheet { play: self, out: String::new() };
        sheet.front();
        self.parts.iter().for_each(|part| sheet.part(part));
        sheet.glossary();
        format!("{}{}\n", sheet.out, seal(&sheet.out))
    }
}

fn seal(text: &str) -> String {
    format!("{SEAL}{:08x} */", fingerprint(text))
}

struct Sheet<'p> {
    play: &'p Screenplay,
    out: String,
}

/// Text with no escapes yet, in runs of one style.
#[derive(Default)]
struct Runs(Vec<(String, Style)>);

impl Runs {
    fn add(&mut self, words: &str, style: Style) {
        match self.0.last_mut() {
            Some((before, own)) if *own == style => *before += &visible(words),
            _ => self.0.push((visible(words), style)),
        }
    }

    fn plain(&mut self, words: &str) {
        self.add(words, Style::default());
    }

    /// Each line, escaped and with its emphasis.
    fn lines(&self) -> Vec<String> {
        let mut lines = vec![Vec::new()];
        for (words, style) in &self.0 {
            for (index, words) in words.split('\n').enumerate() {
                lines.extend((index > 0).then(Vec::new));
                lines.last_mut().into_iter().for_each(|line| line.push((words, *style)));
            }
        }
        lines.iter().map(|line| marked_up(line)).collect()
    }
}

fn marked_up(line: &[(&str, Style)]) -> String {
    // One `_` underlines nothing, and some programs show the backslash before it.
    let may_underline = line.iter().map(|(words, _)| words.matches('_').count()).sum::<usize>() > 1;
    let mut out = String::new();
    let mut push = |signs: &str| {
        let makes_syntax = match (out.chars().next_back(), signs.chars().next()) {
            (Some('\\'), Some(next)) => next.is_ascii_punctuation(),
            (Some('['), Some('[')) | (Some(']'), Some(']')) => true,
            (Some('/' | '*'), Some('*')) | (Some('*'), Some('/')) => true,
            _ => false,
        };
        out.extend(makes_syntax.then_some(JOINER));
        out += signs;
    };
    for (words, style) in line {
        let stars = &"***"[..usize::from(style.is_italic) + 2 * usize::from(style.is_bold)];
        // Emphasis cannot begin or end with a blank.
        let (start, end) = (words.len() - words.trim_start().len(), words.trim_end().len());
        for (at, letter) in words.char_indices() {
            push(if at == start { stars } else { "" });
            match letter {
                '*' => push("\\*"),
                '_' if may_underline => push("\\_"),
                _ => push(letter.encode_utf8(&mut [0; 4])),
            }
            push(if at + letter.len_utf8() == end { stars } else { "" });
        }
    }
    out.trim().into()
}

fn is_right_to_left(text: &str) -> bool {
    text.contains(|letter| {
        matches!(letter, '\u{590}'..='\u{8ff}' | '\u{200f}' | '\u{202a}'..='\u{202e}'
            | '\u{fb1d}'..='\u{fdff}' | '\u{fe70}'..='\u{fefc}'
            | '\u{10800}'..='\u{10fff}' | '\u{1e800}'..='\u{1efff}')
    })
}

fn isolated(text: &str) -> String {
    if is_right_to_left(text) { format!("{ISOLATE}{text}{END_ISOLATE}") } else { text.into() }
}

/// A name may end in brackets, as `Guard (left)` does. Any other, or a `^`, would not be its own.
fn character(name: &str) -> String {
    let is_usual = match name.split_once('(') {
        Some((head, rest)) => !head.trim().is_empty() && !head.contains(')') && rest.ends_with(')'),
        None => !name.contains(')'),
    };
    let name = if is_usual { name.into() } else { name.replace('(', "（").replace(')', "）") };
    let name = one_line(&name.replace('^', "＾"));
    if name.is_empty() { JOINER.into() } else { name }
}

fn one_line(text: &str) -> String {
    marked_up(&[(&visible(text).replace('\n', " "), Style::default())])
}

impl Sheet<'_> {
    fn paragraph(&mut self, text: &str) {
        self.out.extend([text, "\n\n"]);
    }

    /// Only the first line of a paragraph can be forced, so each line is one.
    fn action(&mut self, runs: &Runs) {
        for line in runs.lines().into_iter().filter(|line| !line.is_empty()) {
            let end = line.to_uppercase().ends_with("TO:").then_some(JOINER);
            self.paragraph(&format!("!{line}{}", String::from_iter(end)));
        }
    }

    fn tell(&mut self, prose: &Prose) {
        self.action(&self.runs(prose));
    }

    fn front(&mut self) {
        let play = self.play;
        let whose = play.actor.iter().map(|it| format!("\nCredit: The scenes of {}", one_line(it)));
        let title =
            Some(one_line(&play.title)).filter(|it| !it.is_empty()).unwrap_or("Untitled".into());
        self.paragraph(&format!("Title: {title}{}", String::from_iter(whose)));
        self.paragraph("!**Cast**");
        for role in &play.cast {
            let runs = role.runs().map(|(first, last)| match first == last {
                true => first.to_string(),
                false => format!("{first}–{last}"),
            });
            let scenes = if role.scenes.len() == 1 { "scene" } else { "scenes" };
            let scenes = format!(": {scenes} {}. ", Vec::from_iter(runs).join(", "));
            let note = Prose::quoted(role.note.clone().unwrap_or_default());
            self.tell(&prose![Prose::quoted(&role.name), scenes, note]);
        }
        LEGEND.into_iter().for_each(|words| self.tell(&words.into()));
        self.paragraph("===");
    }

    fn part(&mut self, part: &Part) {
        self.paragraph(&format!("# {}", alphanumeric_first("Part", &part.title)));
        part.about.iter().for_each(|about| self.tell(about));
        part.scenes.iter().for_each(|scene| self.scene(scene));
    }

    fn scene(&mut self, scene: &Scene) {
        if let Some(same) = &scene.same {
            return self.same(same);
        }
        let title = alphanumeric_first("Scene", &scene.title);
        self.paragraph(&format!(".{title} #{}#", scene.number));
        let terms = scene.terms.iter().chain([&scene.ways_in]).filter(|it| !it.is_empty());
        terms.for_each(|term| self.tell(&prose!["(", term.clone(), ")"]));
        scene.notes.iter().for_each(|note| self.note(note));
        let mut before = None;
        for row in &scene.rows {
            self.row(row, before);
            before = Some(row);
        }
    }

    fn same(&mut self, same: &Same) {
        self.tell(&prose![format!("{} ", same.label()), same.words()]);
    }

    fn note(&mut self, note: &str) {
        self.tell(&prose!["Note: ", Prose::quoted(note)]);
    }

    fn row(&mut self, row: &Row, before: Option<&Row>) {
        let is_labelled = row.is_rival || matches!(row.kind, Kind::Choice);
        let number = row.number.filter(|it| is_labelled || self.play.targets.contains(it));
        let bold = Style { is_bold: true, ..Style::default() };
        let label =
            number.map(|it| prose![Span::Said(it.to_string(), bold), " "]).unwrap_or_default();
        let terms = Prose::list(row.terms.iter().cloned(), ", ");
        let directions = Prose::list(row.directions.iter().map(Prose::quoted), ", ");
        let untranslated = row.is_untranslated.then(|| UNTRANSLATED.into());
        let asides =
            [terms, directions].into_iter().chain(untranslated).filter(|it| !it.is_empty());
        let asides = Vec::from_iter(asides.map(|aside| prose!["(", aside, ")"]));
        if let Kind::Line { speaker: Some(speaker), continues } = &row.kind {
            let runs_on = label.is_empty() && before.is_some_and(|it| row.runs_on_from(it));
            self.tell(&label);
            if runs_on {
                self.out.pop();
            } else {
                self.out += &format!("@{}\n", character(speaker));
            }
            let notes = row.notes.iter().map(|note| prose!["(", Prose::quoted(note), ")"]);
            let more = continues.then(|| "(continuing)".into());
            return self.dialogue(more.into_iter().chain(notes).chain(asides), &row.words);
        }
        row.notes.iter().for_each(|note| self.note(note));
        let spaced = |aside: Prose| prose![aside, " "].0;
        let asides = Prose(asides.into_iter().flat_map(spaced).collect());
        match &row.kind {
            Kind::Line { continues, .. } => {
                let lead = prose![label, asides, if *continues { "…" } else { "" }];
                self.quote(lead, &row.words);
            }
            Kind::Choice => self.quote(prose![label, "Choice: ", asides], &row.words),
            Kind::Fork | Kind::Way | Kind::Member | Kind::Effect | Kind::Guide => {
                self.tell(&prose![label, "[", row.sentence(), "]"]);
            }
            Kind::Same(same) => self.same(same),
        }
    }

    /// What a player is shown, after some words of ours.
    fn quote(&mut self, lead: Prose, words: &Prose) {
        let is_led = self.runs(&lead).0.iter().any(|(words, _)| !words.is_empty());
        let turns = is_led && self.runs(words).0.iter().any(|(words, _)| is_right_to_left(words));
        let [open, close] = [ISOLATE, END_ISOLATE].map(|it| String::from_iter(turns.then_some(it)));
        self.tell(&prose![lead, open, words.clone(), close]);
    }

    fn dialogue(&mut self, asides: impl Iterator<Item = Prose>, words: &Prose) {
        for aside in asides {
            self.out += &(self.runs(&aside).lines().join(" ") + "\n");
        }
        for line in self.runs(words).lines() {
            // A blank line would end the speech, and the others would be no dialogue.
            let is_syntax = line.is_empty()
                || line.trim_start_matches('*').starts_with(['(', '~', '!', '@', '#', '=', '>']);
            self.out.extend(is_syntax.then_some(JOINER));
            self.out.extend([&line, "\n"]);
        }
        self.out.push('\n');
    }

    fn glossary(&mut self) {
        if !self.play.glossary.is_empty() {
            self.paragraph("===\n\n!**What names stand for**");
        }
        for entry in &self.play.glossary {
            self.quote(prose![entry.name.clone(), ": "], &entry.meaning);
            entry.note.iter().for_each(|note| self.note(note));
        }
    }

    fn runs(&self, prose: &Prose) -> Runs {
        let mut runs = Runs::default();
        self.add(prose, &mut runs);
        runs
    }

    fn add(&self, prose: &Prose, runs: &mut Runs) {
        let is_turned =
            |span: &Span| matches!(span, Span::Said(words, _) if is_right_to_left(words));
        let [open, close] = [ISOLATE, END_ISOLATE].map(String::from);
        let [open, close] =
            if prose.0.iter().any(is_turned) { [&*open, &*close] } else { ["", ""] };
        for span in &prose.0 {
            match span {
                Span::Own(words) => runs.plain(words),
                Span::Name(name) => {
                    runs.add(&isolated(name), Style { is_italic: true, is_bold: false })
                }
                Span::Quoted(words) => runs.plain(&isolated(words)),
                Span::Said(words, style) => runs.add(words, *style),
                Span::Sign(sign) => runs.plain(sign),
                Span::Value(inner) | Span::Hint(inner) => {
                    let [left, right] =
                        if matches!(span, Span::Value(_)) { ["{", "}"] } else { ["(", ") "] };
                    runs.plain(&[open, left].concat());
                    self.add(inner, runs);
                    runs.plain(&[right, close].concat());
                }
                Span::Link(link) => runs.plain(&match self.play.reference(*link) {
                    Some(to) if let Some(title) = to.title => {
                        format!("scene {} ({})", to.number, isolated(title))
                    }
                    Some(to) => to.number.to_string(),
                    None => NOWHERE.into(),
                }),
            }
        }
    }
}

/// A heading is forced only if a letter or digit follows its sign.
fn alphanumeric_first(word: &str, title: &str) -> String {
    let title = one_line(title);
    if title.starts_with(char::is_alphanumeric) { title } else { format!("{word} {title}") }
}
