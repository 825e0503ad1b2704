//! Writes a deck as a script: a section for each card.

use chinwag_syntax::{is_name, quote};

use super::deck::{Answer, Card, Deck, Remark, Spot, Wording, quoted, tags_in};
use super::links::Links;
use crate::writer::{Attributes, Expr, Locales, Names, Speaker, Text, Writer};

/// The global that all decks share.
const STORE: &str = "tags";
/// The key of user data, and the command that sends it where no text can carry it.
const USER_DATA: &str = "user_data";
/// What the tools call the language of a deck that names none.
const NO_LANGUAGE: &str = "default";
/// More forbidden tags than this are tested in one step, since a condition can only be so long.
const MOST_TESTS: usize = 8;

struct Script<'a> {
    module: &'a str,
    /// That of the deck's first text.
    language: &'a str,
    links: Links<'a>,
    ids: Names,
    out: Writer,
    sends_data: bool,
    locales: &'a mut Locales,
    warnings: &'a mut Vec<Remark>,
}

pub fn write(
    deck: &Deck,
    links: Links,
    module: &str,
    locales: &mut Locales,
    told: &mut Vec<Remark>,
) -> Writer {
    let mut wordings = deck.cards.iter().flat_map(|card| {
        card.text.iter().chain(card.answers.iter().flat_map(|answer| &answer.text))
    });
    let language = wordings.next().map_or(NO_LANGUAGE, |wording| &wording.language);
    let (ids, out) = (Names::new(), Writer::new());
    let mut script =
        Script { module, language, links, ids, out, sends_data: false, locales, warnings: told };
    deck.cards.iter().enumerate().for_each(|(index, card)| script.card(index, card));

    let mut attributes = with_data(Attributes::new(), "deck", &deck.id);
    if language != NO_LANGUAGE {
        attributes = with_data(attributes, "language", language);
    }
    let mut out = Writer::new();
    out.module_attributes(&with_data(attributes, USER_DATA, &deck.user_data));
    out.row(format_args!("global {STORE}: tags = \"\""));
    if script.sends_data {
        out.row(format_args!("command {USER_DATA}(data: text)"));
    }
    out.blank();
    out.append(script.out);
    out
}

impl Script<'_> {
    fn card(&mut self, index: usize, card: &Card) {
        let section = self.links.sections[index].clone();
        let mut attributes = Attributes::new();
        // With `was`, the game can still start at the card by its id.
        let is_one_name = !card.id.contains(|c: char| c.is_control() || ".@|".contains(c));
        let is_renamed = section != card.id && !card.id.is_empty();
        if is_renamed && is_one_name && self.links.owns_id(index, card) {
            attributes = attributes.with(format_args!("was {}", quote(&card.id)));
        }
        self.out.at(card.spot.byte as u32).blank();
        self.out.section(&section, &with_data(attributes, USER_DATA, &card.user_data));
        self.change_tags("+=", tags_in(&card.set));
        self.change_tags("-=", tags_in(&card.clear));
        let id = self.ids.unique(section.clone());
        match self.text(&card.text, &id, &card.spot) {
            Some(text) => {
                let attributes = with_data(Attributes::new(), USER_DATA, &card.user_data);
                self.out.line(&Speaker::Npc, &text, &attributes.id(id));
            }
            None => self.send(&card.user_data),
        }

        // An answer with no text is taken before any other is offered.
        let mut answers = Vec::from_iter((1..).zip(&card.answers));
        answers.sort_by_key(|(_, answer)| !answer.is_textless());
        for (number, answer) in answers {
            let id = self.ids.unique(format!("{section}_a{number}"));
            self.answer(index, answer, &id);
        }
        if !card.answers.iter().any(Answer::is_always_shown) {
            let outcome = match &*card.id {
                id if id.is_empty() || is_name(id) => id.to_owned(),
                id => quote(id),
            };
            self.out.at(card.spot.byte as u32).row(format_args!("end {outcome}"));
        }
    }

    fn answer(&mut self, card: usize, answer: &Answer, id: &str) {
        let target = self.links.sections[self.links.target(card, answer)].clone();
        let once_tags = || tags_in(&answer.forbidden).filter(|tag| tag.contains('+'));
        let (condition, is_once) = (condition(answer), once_tags().next().is_some());
        let mut guard = Attributes::new();
        if let Some(condition) = &condition {
            guard = guard.with(format_args!("if {condition}"));
        }
        let text = self.text(&answer.text, id, &answer.spot);
        let out = self.out.at(answer.spot.byte as u32);
        match (&text, condition) {
            (Some(text), _) => {
                let attributes = with_data(guard, USER_DATA, &answer.user_data).id(id);
                out.choice(text, (!is_once).then_some(&target), &attributes);
                if !is_once {
                    return;
                }
            }
            (None, Some(condition)) if is_once || !answer.user_data.is_empty() => {
                out.row(format_args!("if {condition}"));
            }
            (None, _) => {
                self.send(&answer.user_data);
                return self.out.statement(format_args!("-> {target}"), &guard);
            }
        }
        self.out.indent();
        self.change_tags("+=", once_tags());
        if text.is_none() {
            self.send(&answer.user_data);
        }
        self.out.row(format_args!("-> {target}"));
        self.out.dedent();
    }

    fn change_tags<'t>(&mut self, sign: &str, tags: impl Iterator<Item = &'t str>) {
        if let Some(list) = listed(tags) {
            self.out.row(format_args!("set {STORE} {sign} {list}"));
        }
    }

    fn send(&mut self, data: &str) {
        if !data.is_empty() {
            self.sends_data = true;
            self.out.row(format_args!("do {USER_DATA}({})", quote(data)));
        }
    }

    /// The first wording, which stands in for any missing language. The rest are translations.
    fn text(&mut self, wordings: &[Wording], id: &str, spot: &Spot) -> Option<Text> {
        let texts = wordings.iter().map(|wording| (&wording.language, Text::lines(&wording.words)));
        let texts: Vec<_> = texts.filter(|(_, text)| !text.is_blank()).collect();
        let (first, mut seen) = (texts.first()?.1.clone(), std::collections::HashSet::new());
        for (index, (language, text)) in texts.iter().enumerate() {
            if !seen.insert(Locales::key(language)) {
                let cause =
                    format!("a second text in the language {} is left out", quoted(language));
                self.warnings.push((spot.clone(), cause));
            } else if index > 0 || *language != self.language {
                self.locales.add(language, &format!("{}@{id}", self.module), &first, text);
            }
        }
        Some(first)
    }
}

fn condition(answer: &Answer) -> Option<String> {
    let needed = listed(tags_in(&answer.needed)).map(|list| format!("{list} in {STORE}"));
    let forbidden = || tags_in(&answer.forbidden);
    let mut tests = Vec::from_iter(needed);
    if forbidden().count() > MOST_TESTS {
        tests.extend(listed(forbidden()).map(|list| format!("{STORE} - {list} == {STORE}")));
    } else {
        tests.extend(forbidden().map(|tag| format!("not {} in {STORE}", quote(tag))));
    }
    (!tests.is_empty()).then(|| tests.join(" and "))
}

/// Tags as a string in the script, unless there are none.
fn listed<'t>(tags: impl Iterator<Item = &'t str>) -> Option<String> {
    let list = Vec::from_iter(tags).join(", ");
    (!list.is_empty()).then(|| quote(&list))
}

fn with_data(attributes: Attributes, key: &str, value: &str) -> Attributes {
    if value.is_empty() { attributes } else { attributes.data(key, &Expr::text(value)) }
}
