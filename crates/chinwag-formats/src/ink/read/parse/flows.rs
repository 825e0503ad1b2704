//! The headings of knots, stitches and functions.

use super::Parser;
use crate::ink::model::Kind;
use crate::ink::read::faults::{Outcome, fail};
use crate::ink::read::tree::{Flow, Form, Heading, Item, Parameter};
use crate::tokens::TokenCursor;

impl Parser<'_> {
    /// What stands above the first heading, and the flows.
    pub fn flows(&mut self) -> Outcome<(Vec<Item>, Vec<Flow>)> {
        let top = self.flow_body()?;
        let (mut flows, mut has_knot) = (Vec::<Flow>::new(), false);
        while let Some(mut flow) = self.attempt(Self::heading)? {
            has_knot |= flow.heading != Heading::Stitch;
            if !has_knot {
                flow.heading = Heading::LoneStitch;
            }
            let comments = self.comments_through(flow.at.line).filter_map(|it| match it.form {
                Form::Plain(Kind::Comment(text)) => Some(text),
                _ => None,
            });
            flow.comments = comments.collect();
            self.end_of_line()?;
            flow.body = self.flow_body()?;
            let is_knot = matches!(flow.heading, Heading::Knot | Heading::Function);
            let has_stitch = is_knot && self.next_heading()? == Some(Heading::Stitch);
            if !has_stitch && flow.body.iter().all(Item::is_comment) {
                return fail(flow.at, format!("`{}` needs at least one line in it", flow.name));
            }
            flows.push(flow);
        }
        Ok((top, flows))
    }

    fn flow_body(&mut self) -> Outcome<Vec<Item>> {
        let mut body = self.statements(false)?;
        let last = if self.ahead().is_empty() { u32::MAX } else { self.top_of_comments() - 1 };
        body.extend(self.comments_through(last));
        Ok(body)
    }

    pub fn next_heading(&mut self) -> Outcome<Option<Heading>> {
        let before = self.state;
        let found = self.heading()?;
        self.state = before;
        Ok(found.map(|it| it.heading))
    }

    fn heading(&mut self) -> Outcome<Option<Flow>> {
        self.blanks();
        let (at, signs) = (self.here(), self.take_while(|c| c == '=').len());
        self.blanks();
        let (heading, name) = match signs {
            0 => return Ok(None),
            1 => match self.name() {
                Some(name) if name.starts_with("function") => {
                    return self.fail(
                        "a stitch cannot be a function, or have a name that starts with `function`",
                    );
                }
                Some(name) => (Heading::Stitch, name.to_owned()),
                None => return Ok(None),
            },
            _ if self.keyword("function") => {
                (Heading::Function, self.required_name("the function's name")?)
            }
            _ => (Heading::Knot, self.required_name("the knot's name")?),
        };
        let parameters = if self.eat_ahead("(") { self.parameters()? } else { Vec::new() };
        if signs > 1 && self.eat_ahead("==") {
            self.take_while(|c| c == '=');
        }
        Ok(Some(Flow { at, heading, name, parameters, ..Flow::default() }))
    }

    /// From after the `(`.
    pub fn parameters(&mut self) -> Outcome<Vec<Parameter>> {
        let mut parameters = Vec::new();
        while !self.ahead().starts_with(')') {
            self.blanks();
            let first = self.name();
            let (is_reference, is_target) = (first == Some("ref"), self.eat_ahead("->"));
            self.blanks();
            // Of two names with nothing between them, ink keeps the first.
            let second = self.name();
            let Some(name) = (if is_reference || is_target { second } else { first }) else {
                return self.expected("a parameter's name");
            };
            parameters.push(Parameter { name: name.to_owned(), is_reference, is_target });
            self.blanks();
            if !self.eat(",") {
                break;
            }
        }
        self.expect(")", "after the parameters")?;
        Ok(parameters)
    }
}
