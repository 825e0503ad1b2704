//! Text, with the glue, tags and diverts in it.

use super::Parser;
use crate::ink::model::Kind;
use crate::ink::read::faults::Outcome;
use crate::ink::read::tree::{Call, Form, Item, Way};
use crate::tokens::TokenCursor;

impl Parser<'_> {
    pub fn line_of_text(&mut self) -> Outcome<Option<Vec<Item>>> {
        let mut items = self.content()?;
        if items.is_empty() {
            return Ok(None);
        }
        match items.last_mut() {
            Some(Item { form: Form::Tag(words), .. }) => trim_end(words),
            _ => trim_end(&mut items),
        }
        if !matches!(items.first(), Some(Item { form: Form::Tag(_), .. })) {
            items.push(self.item(Form::Plain(Kind::Newline)));
        }
        Ok(Some(items))
    }

    /// Text and logic and then, outside a choice, the diverts that end them.
    pub fn content(&mut self) -> Outcome<Vec<Item>> {
        if self.ahead().starts_with('~') {
            return self
                .fail("`~` starts a line of its own; within a line, logic stands in braces");
        }
        let mut items = self.pieces()?;
        while self.eat("#") {
            if self.state.in_string {
                return self.fail("a string cannot have a tag in it; write `\\#` for the sign");
            }
            self.blanks();
            items.push(Item { at: self.here(), form: Form::Tag(self.pieces()?) });
        }
        if !self.state.in_choice
            && let Some(diverts) = self.diverts()?
        {
            if let Some(Item { form: Form::Plain(Kind::Text(text)), .. }) = items.last_mut() {
                *text = format!("{} ", text.trim_end_matches([' ', '\t']));
            }
            items.extend(diverts);
        }
        Ok(items)
    }

    fn pieces(&mut self) -> Outcome<Vec<Item>> {
        let mut items = Vec::new();
        loop {
            let (at, text) = (self.here(), self.words());
            let form = if !text.is_empty() {
                Form::Plain(Kind::Text(text))
            } else if self.eat("\\\n") {
                Form::Plain(Kind::Newline)
            } else if self.eat("<>") {
                Form::Plain(Kind::Glue)
            } else if self.eat("{") {
                self.braces()?
            } else {
                return Ok(items);
            };
            items.push(Item { at, form });
        }
    }

    fn words(&mut self) -> String {
        let mut text = String::new();
        loop {
            let mut chars = self.rest().chars();
            let (letter, escape) = match (chars.next(), chars.next()) {
                (None | Some('{' | '}' | '|' | '\n' | '#'), _) => return text,
                (Some('-'), Some('>')) | (Some('<'), Some('-' | '>')) => return text,
                (Some('\\'), Some('\n')) => return text,
                (Some('"'), _) if self.state.in_string => return text,
                (Some('[' | ']'), _) if self.state.in_choice && !self.state.in_string => {
                    return text;
                }
                (Some('\\'), Some(letter)) => (letter, 1),
                (Some(letter), _) => (letter, 0),
            };
            text.push(letter);
            self.state.offset += escape + letter.len_utf8();
        }
    }

    /// A thread, or a chain of arrows. The lone arrow that a choice may have gives no items.
    pub fn diverts(&mut self) -> Outcome<Option<Vec<Item>>> {
        if self.eat_ahead("<-") {
            let Some(call) = self.target()? else { return self.expected("the thread's target") };
            return Ok(Some(vec![self.item(Form::Go(Way::Thread, call))]));
        } else if !self.ahead().starts_with("->") {
            return Ok(None);
        }
        let mut items = Vec::new();
        while self.eat_ahead("->") {
            let is_return = self.eat("->");
            if self.rest().starts_with("->") {
                return self.fail("there are too many arrows here; write `->` or `->->`");
            }
            let (at, target) = (self.here(), self.target()?);
            if is_return {
                items.push(Item { at, form: Form::TunnelReturn(target) });
                break;
            }
            let Some(call) = target else { break };
            let way = if self.rest().starts_with("->") { Way::Tunnel } else { Way::Divert };
            items.push(Item { at, form: Form::Go(way, call) });
        }
        if items.is_empty() && !self.state.in_choice {
            return self.expected("a target after `->`");
        }
        Ok(Some(items))
    }

    fn target(&mut self) -> Outcome<Option<Call>> {
        self.blanks();
        let Some(path) = self.path() else { return Ok(None) };
        let arguments = if self.eat_ahead("(") { self.call_arguments()? } else { Vec::new() };
        self.blanks();
        Ok(Some(Call { path, arguments }))
    }
}

fn trim_end(items: &mut Vec<Item>) {
    while let Some(Item { form: Form::Plain(Kind::Text(text)), .. }) = items.last_mut() {
        text.truncate(text.trim_end_matches([' ', '\t']).len());
        if !text.is_empty() {
            return;
        }
        items.pop();
    }
}
