//! A script's rows, before it is known how their texts join and which labels are needed.

use super::words::{Side, Words};
use crate::ink::model::{At, FileId, PlaceId};
use crate::writer::{Expr, Writer};

/// Somewhere that play can go. The first ones are the story's places.
pub type Label = usize;

pub struct Section {
    pub file: FileId,
    pub at: At,
    /// The name, with parameters and attributes. One with none is not written, and only shows
    /// where play may go.
    pub heading: Option<String>,
    pub comments: Vec<String>,
    pub label: Label,
    pub rows: Vec<Row>,
}

pub struct Row {
    pub at: At,
    pub step: Step,
}

pub enum Step {
    Say(Box<Say>),
    Mark(Mark),
    Label(Label),
    Comment(String),
    Declaration(Writer),
    /// A statement after which play goes on.
    Code(String),
    /// A read count goes up, if the condition holds. It is written only if the count is read.
    Visit(PlaceId, Option<Expr>),
    /// A statement after which play goes on at one of the labels, or nowhere.
    Go(String, Vec<Label>),
    /// The same, left out if play cannot get to it.
    Stop(String, Vec<Label>),
    /// A jump, left out if play would get there anyway.
    Onward(Label),
    /// A call of a function that may print.
    Call(String, Label),
    Return(String),
    /// Play may also go on from here at a label.
    Fork(Label),
    If(Vec<(Option<Expr>, Vec<Row>)>),
    Pick(Pick, Vec<Vec<Row>>),
    Menu(Menu),
}

/// What decides whether the next words begin a line.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mark {
    Newline,
    Glue,
    Blank,
    /// ink has given the game the line that ended, so no glue can reach it.
    Barrier,
    /// A barrier too, but glue that a tag follows is never used up.
    Tag,
    /// A function has printed into a string, which ink takes for output of the functions around it.
    Quoted,
    /// A choice was picked.
    Fresh,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Pick {
    pub mode: &'static str,
    pub is_once: bool,
}

#[derive(Default)]
pub struct Say {
    pub words: Words,
    pub tags: Vec<Tag>,
    pub joins: Joins,
}

/// How a text meets its neighbours.
#[derive(Clone, Copy, Default)]
pub struct Joins {
    /// It always continues a line: with a blank, or without.
    pub piece: Option<bool>,
    pub may_continue: bool,
    /// The next line continues it: with a blank, or without.
    pub runs_on: Option<bool>,
    pub may_be_continued: bool,
    /// The next text is always a piece.
    pub is_only_continued: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Tag {
    /// Its words up to the first value.
    pub start: String,
    /// The rest, as text.
    pub rest: Option<Expr>,
}

pub struct Menu {
    pub items: Vec<Item>,
    /// Whether it may have no choice to show.
    pub may_be_empty: bool,
    /// The end of an offered choice's block leads back to the menu that offered it.
    pub is_offered: bool,
}

pub enum Item {
    Choice(Box<Offer>),
    /// A row among the choices, and the menu that it brings in.
    Other(Row, Option<Label>),
}

pub struct Offer {
    pub at: At,
    pub words: Words,
    pub tags: Vec<Tag>,
    pub condition: Option<Expr>,
    pub is_once: bool,
    /// Whether picking it is sure to print what it showed.
    pub is_echoed: bool,
    pub label: Option<Label>,
    pub rows: Vec<Row>,
}

impl Mark {
    /// The section of the supporting module that keeps track of it.
    pub fn section(self) -> &'static str {
        match self {
            Mark::Newline => "newline",
            Mark::Glue => "glue",
            Mark::Blank => "blank",
            Mark::Barrier => "barrier",
            Mark::Tag => "tag",
            Mark::Quoted => "quoted",
            Mark::Fresh => "fresh",
        }
    }
}

impl Step {
    /// The lines with which it begins or ends, if it is sure to, with only such marks beyond them.
    pub fn lines_at(
        &mut self,
        side: Side,
        may_pass: &dyn Fn(Mark) -> bool,
    ) -> Option<Vec<&mut Say>> {
        let is_sure = match self {
            Step::Say(say) => return Some(vec![say]),
            Step::If(branches) => branches.iter().any(|it| it.0.is_none()),
            Step::Pick(pick, _) => !pick.is_once,
            _ => false,
        };
        let mut lines = Vec::new();
        for rows in is_sure.then(|| self.blocks())? {
            let mut rows = rows.iter_mut().filter(|it| match it.step {
                Step::Mark(mark) => !may_pass(mark),
                _ => !matches!(it.step, Step::Comment(_)),
            });
            let row = if side == Side::Start { rows.next() } else { rows.next_back() }?;
            lines.extend(row.step.lines_at(side, may_pass)?);
        }
        Some(lines)
    }

    pub fn blocks(&mut self) -> Vec<&mut Vec<Row>> {
        match self {
            Step::If(branches) => branches.iter_mut().map(|it| &mut it.1).collect(),
            Step::Pick(_, branches) => branches.iter_mut().collect(),
            Step::Menu(menu) => {
                let offers = menu.items.iter_mut().filter_map(|item| match item {
                    Item::Choice(offer) => Some(&mut offer.rows),
                    Item::Other(..) => None,
                });
                offers.collect()
            }
            _ => Vec::new(),
        }
    }
}
