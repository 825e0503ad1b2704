//! The words of a line, choice or phrase, with all its wordings side by side.

#![deny(clippy::wildcard_enum_match_arm, clippy::match_wildcard_for_single_variants)]

use chinwag::Value;
use chinwag::view::{Aspect, At, FormKind, Hole, PickMode, Tag, Variety};
use chinwag_voice::{Mark, Outline, outline};

use super::prose::{Prose, Span, Style, prose, spaced};
use super::terms::{Teller, fixed};

/// `speaker` says it, if only one can.
pub fn speech<'s>(teller: &Teller<'s>, at: At<'s>, speaker: Option<&str>) -> Prose {
    let Outline { text, marks, calls } = outline(teller.story, at, speaker);
    teller.fill_in(calls);
    let mut speech = Speech::default();
    let (mut marks, mut done) = (marks.into_iter().peekable(), 0);
    while let Some((range, mark)) = marks.next() {
        speech.say(&text[done..range.start]);
        done = range.end;
        match mark {
            Mark::Open(tag) => {
                let is_empty = |next: &(std::ops::Range<usize>, Mark)| {
                    matches!(next.1, Mark::Close) && next.0.start == done
                };
                match marks.next_if(is_empty) {
                    Some(_) if styled(&tag, Style::default()).is_some() => {}
                    Some(_) => speech.spans.push(Span::Hint(hint(&tag))),
                    None => speech.open(&tag),
                }
            }
            Mark::Close => speech.close(),
            Mark::Value(hole) => match fixed_number(hole.0) {
                Some(number) => {
                    let mut digits = String::new();
                    at.numerals(true).write(&number.to_string(), hole.0.is_grouped, &mut digits);
                    speech.say(&digits);
                }
                None => speech.spans.push(Span::Value(teller.hole(hole))),
            },
            Mark::Case { form, subject, index, .. } if form.is_if() => {
                let is_empty = marks
                    .peek()
                    .is_some_and(|next| matches!(next.1, Mark::End) && next.0.start == done);
                match index {
                    0 => speech.begin(index, prose!["if ", teller.held(subject)]),
                    _ if is_empty => {}
                    _ => speech.begin(index, "otherwise".into()),
                }
            }
            Mark::Case { form, subject, key, index } => {
                let subject = (index == 0).then(|| teller.hole(subject));
                speech.begin(index, case(form.kind, subject, &key));
            }
            Mark::Branch(variety, index) => speech.begin(index, turn(variety, index)),
            Mark::End => speech.sign("]"),
        }
    }
    speech.say(&text[done..]);
    Prose(speech.spans)
}

/// A sum of params, such as `{price - 1}`.
fn fixed_number(hole: Hole) -> Option<Value<'static>> {
    fixed(hole.expr().filter(|_| hole.aspect == Aspect::Whole)?)
        .filter(|it| it.as_float().is_some())
}

/// When a wording plays. Only the first names what chooses.
fn case(kind: FormKind, subject: Option<Prose>, key: &Value) -> Prose {
    let word = match (kind, key.as_text()) {
        (_, Some("other")) => {
            return subject.map_or("otherwise".into(), |it| prose!["for any other ", it]);
        }
        (FormKind::Plural, Some("one")) => "singular".into(),
        (FormKind::Plural | FormKind::Ordinal, Some(form)) => {
            format!("of the form “{form}”").into()
        }
        (FormKind::Select, Some(word)) => Prose::quoted(spaced(word)),
        (_, None) => key.to_string().into(),
    };
    prose!["if ", subject.map(|it| prose![it, " is "]).unwrap_or_default(), word]
}

/// When one of a variety's wordings plays. It may need no saying.
fn turn(variety: Variety, index: usize) -> Prose {
    let is_last = index + 1 == variety.branches().count();
    match (variety.mode, index) {
        (PickMode::Sequence, 0) if !is_last => "at first",
        (PickMode::Sequence, _) if !is_last => "next",
        (PickMode::Sequence, _) => "from then on",
        (PickMode::Cycle, 0) => "by turns",
        (PickMode::Shuffle, 0) => "by turns, in any order",
        (_, 0) => "at random",
        _ => return Prose::default(),
    }
    .into()
}

#[derive(Default)]
struct Speech {
    /// Where the latest wording began, until it ends.
    wording: Option<usize>,
    spans: Vec<Span>,
    style: Style,
    /// For each open tag, the style around it, and its name unless it is only a style.
    open: Vec<(Style, Option<String>)>,
}

impl Speech {
    fn say(&mut self, words: &str) {
        match self.spans.last_mut() {
            _ if words.is_empty() => {}
            Some(Span::Said(before, style)) if *style == self.style => *before += words,
            _ => self.spans.push(Span::Said(words.into(), self.style)),
        }
    }

    fn begin(&mut self, index: usize, when: Prose) {
        self.sign(if index == 0 { "[" } else { " / " });
        self.spans.extend((!when.is_empty()).then(|| Span::Hint(prose![when, ":"])));
        self.wording = Some(self.spans.len());
    }

    fn sign(&mut self, sign: &'static str) {
        if self.wording.take() == Some(self.spans.len()) && sign != "[" {
            self.spans.push(Span::Hint("nothing".into()));
        }
        self.spans.push(Span::Sign(sign));
    }

    fn open(&mut self, tag: &Tag) {
        let style = styled(tag, self.style);
        self.open.push((self.style, style.is_none().then(|| tag.name.into())));
        match style {
            Some(style) => self.style = style,
            None => self.spans.push(Span::Hint(prose![hint(tag), ":"])),
        }
    }

    fn close(&mut self) {
        let Some((style, name)) = self.open.pop() else { return };
        self.style = style;
        self.spans.extend(name.map(|name| Span::Hint(prose!["end of ", Prose::quoted(name)])));
    }
}

fn styled(tag: &Tag, around: Style) -> Option<Style> {
    match tag.name {
        "i" | "em" => Some(Style { is_italic: true, ..around }),
        "b" | "strong" => Some(Style { is_bold: true, ..around }),
        // These ask nothing of an actor, and some games put them round every line.
        "color" | "colour" | "font" | "size" => Some(around),
        _ => None,
    }
}

/// `pause 0.5`
fn hint(tag: &Tag) -> Prose {
    let value = tag.value.iter().map(|value| format!(" {value}"));
    let pairs = tag.attributes.iter().map(|(key, value)| format!(", {key} {value}"));
    Prose::quoted(String::from_iter([tag.name.to_owned()].into_iter().chain(value).chain(pairs)))
}
