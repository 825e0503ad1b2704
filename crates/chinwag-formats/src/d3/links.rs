//! The section that each card becomes, and the card that each answer leads to.

use std::collections::HashMap;

use chinwag_syntax::{is_blank, is_name};

use super::deck::{Answer, Card, Deck, Remark, quoted, tags_in};
use crate::circles::circles;
use crate::starts::starts;
use crate::writer::Names;

pub struct Links<'d> {
    /// The first card that has each id.
    by_id: HashMap<&'d str, usize>,
    /// For each card.
    pub sections: Vec<String>,
}

impl Answer<'_> {
    pub fn is_textless(&self) -> bool {
        self.text.iter().all(|wording| is_blank(&wording.words))
    }

    pub fn is_always_shown(&self) -> bool {
        tags_in(&self.needed).chain(tags_in(&self.forbidden)).next().is_none()
    }
}

impl<'d> Links<'d> {
    pub fn of(deck: &'d Deck, warnings: &mut Vec<Remark>) -> Self {
        let mut links = Self { by_id: HashMap::new(), sections: Vec::new() };
        for (index, card) in deck.cards.iter().enumerate() {
            if *links.by_id.entry(&card.id).or_insert(index) != index {
                let cause = "an earlier card has the same id, so no answer leads to this one";
                warnings.push((card.spot.clone(), cause.into()));
            }
        }
        links.name_sections(&deck.cards);
        links.warn_of_unknown_targets(deck, warnings);
        links.warn_of_endless_loops(&deck.cards, warnings);
        links
    }

    /// An empty target is the first card, and an unknown one stays where it is.
    pub fn target(&self, card: usize, answer: &Answer) -> usize {
        match &*answer.target {
            "" => 0,
            id => self.by_id.get(id).copied().unwrap_or(card),
        }
    }

    /// The first card, and those that no answer leads to but that the game can name.
    pub fn talks(&self, cards: &[Card], module: &str) -> Vec<String> {
        let ways = cards.iter().enumerate().flat_map(|(index, card)| {
            card.answers.iter().map(move |answer| (index, self.target(index, answer)))
        });
        let starts = starts(cards.len(), cards.first().map(|_| 0), ways).into_iter();
        let named = starts.filter(|&index| self.owns_id(index, &cards[index]));
        named.map(|index| format!("{module}.{}", self.sections[index])).collect()
    }

    pub fn owns_id(&self, index: usize, card: &Card) -> bool {
        self.by_id[&*card.id] == index
    }

    fn name_sections(&mut self, cards: &[Card]) {
        // A talk would begin at a section called `start`, and must begin at the first card.
        let keeps_id = |(index, card): (usize, &Card)| {
            self.owns_id(index, card) && is_name(&card.id) && (index == 0 || card.id != "start")
        };
        let mut names = Names::new();
        let kept = cards.iter().enumerate();
        let kept = kept.map(|it| keeps_id(it).then(|| names.unique(it.1.id.to_string())));
        let kept: Vec<_> = kept.collect();
        names.unique("start".into());
        let mut renamed = |card: &Card| match card.id.starts_with(char::is_alphabetic) {
            true => names.fresh(&card.id),
            false => names.fresh(&format!("card {}", card.id)),
        };
        let all = kept.into_iter().zip(cards);
        self.sections = all.map(|(kept, card)| kept.unwrap_or_else(|| renamed(card))).collect();
    }

    fn warn_of_unknown_targets(&self, deck: &Deck, warnings: &mut Vec<Remark>) {
        let in_any_case: HashMap<_, _> =
            deck.cards.iter().map(|card| (card.id.to_lowercase(), &card.id)).collect();
        for Answer { spot, target, .. } in deck.cards.iter().flat_map(|card| &card.answers) {
            if !target.is_empty() && !self.by_id.contains_key(&**target) {
                let close = in_any_case.get(&target.to_lowercase());
                let hint = close.map(|id| format!("; did you mean {}?", quoted(id)));
                let (target, hint) = (quoted(target), hint.unwrap_or_default());
                let cause = format!("there is no card {target}, so play stays on this one{hint}");
                warnings.push((spot.clone(), cause));
            }
        }
    }

    fn warn_of_endless_loops(&self, cards: &[Card], warnings: &mut Vec<Remark>) {
        let taken = |card: usize| {
            let first = cards[card].answers.iter().find(|answer| answer.is_textless());
            first.filter(|answer| answer.is_always_shown())
        };
        let circles = circles(cards.len(), |card| Some(self.target(card, taken(card)?)));
        for answer in circles.iter().filter_map(|circle| taken(*circle.last()?)) {
            let cause = "answers with no text go round in a circle here, with no way out";
            warnings.push((answer.spot.clone(), cause.into()));
        }
    }
}
