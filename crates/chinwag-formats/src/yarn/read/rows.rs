//! The rows of a node's body, each read on its own.

use chinwag_syntax::{Diagnostic, Place};

use super::cursor::Cursor;
use super::indents::Mark;
use crate::tokens::TokenCursor;
use crate::writer::Op;
use crate::yarn::markup::{self, Atom, Name};
use crate::yarn::model::{Case, Expr, ExprKind, Guard, Kind, Line, Part, Tag, Version};
use crate::yarn::{Outcome, error};

const ASSIGNMENTS: [(&str, Option<Op>); 7] = [
    ("=", None),
    ("to", None),
    ("+=", Some(Op::Add)),
    ("-=", Some(Op::Subtract)),
    ("*=", Some(Op::Multiply)),
    ("/=", Some(Op::Divide)),
    ("%=", Some(Op::Remainder)),
];

pub struct Row {
    pub place: Place,
    /// The comments above it and after it.
    pub comments: Vec<String>,
    pub kind: RowKind,
}

pub enum RowKind {
    Plain(Kind),
    Mark(Mark),
    /// A line after `->`, or if not `is_option` after `=>`.
    Item {
        is_option: bool,
        line: Line,
    },
    /// `if` or `once`
    Open(Guard),
    /// `elseif` or `else`
    Else(Guard),
    Enum(String),
    Case(Case),
    /// `endif`, `endonce`, `endenum` or `===`
    Close(&'static str),
}

impl Cursor<'_> {
    /// One statement, which a command may share its row with.
    pub fn row(&mut self, log: &mut Vec<Diagnostic>) -> Outcome<RowKind> {
        let (is_option, is_old) = (self.eat("->"), self.version.is_old());
        if is_option || !is_old && self.eat("=>") {
            return Ok(RowKind::Item { is_option, line: self.line(is_option, log)? });
        }
        let opening = self.clone();
        if is_old && self.eat("[[") {
            return self.link(log).map(RowKind::Plain);
        } else if !self.eat("<<") {
            let line = if is_old { self.old_line(log) } else { self.line(false, log) };
            return Ok(RowKind::Plain(Kind::Line(line?)));
        } else if !self.rest().contains(">>") {
            return opening.fail("this command is not closed with `>>` on its own line");
        }
        let row = self.command()?;
        self.expect(">>").map(|()| row)
    }

    fn command(&mut self) -> Outcome<RowKind> {
        let before = self.clone();
        self.ahead();
        let keyword = self.take_while(|c| !c.is_whitespace() && !"<>$({!\"".contains(c));
        let is_alone = self.ahead().starts_with(">>");
        let keyword = match (self.version, keyword) {
            _ if !self.version.is_old() => keyword,
            (_, "if" | "elseif" | "else" | "endif" | "set" | "stop") => keyword,
            (Version::One, "call") => keyword,
            (Version::Zero, "IF" | "ELSEIF" | "ELSE" | "ENDIF" | "SET") => &keyword.to_lowercase(),
            _ if before.is_old_call() => {
                *self = before.clone();
                "call"
            }
            _ => "",
        };
        Ok(RowKind::Plain(match keyword {
            "if" => return Ok(RowKind::Open(self.condition()?)),
            "once" => return Ok(RowKind::Open(self.once()?)),
            "elseif" => return Ok(RowKind::Else(self.condition()?)),
            "else" => return Ok(RowKind::Else(Guard::default())),
            "endif" => return Ok(RowKind::Close("<<endif>>")),
            "endonce" => return Ok(RowKind::Close("<<endonce>>")),
            "endenum" => return Ok(RowKind::Close("<<endenum>>")),
            "enum" => return Ok(RowKind::Enum(self.word("the name of the enum")?)),
            "case" => {
                let (place, name) = (self.place(), self.word("the name of the case")?);
                let raw = self.eat("=").then(|| self.expr()).transpose()?;
                return Ok(RowKind::Case(Case { place, name, raw }));
            }
            "set" => {
                let variable = self.variable()?;
                let Some(&(_, op)) = ASSIGNMENTS.iter().find(|it| self.eat(it.0)) else {
                    return self.expected("`=` and a value");
                };
                Kind::Set(variable, op, self.expr()?)
            }
            "declare" => {
                let variable = self.variable()?;
                if !self.eat("=") && !self.eat("to") {
                    return self.expected("`=` and a value");
                }
                let value = self.expr()?;
                let ty = self.eat("as").then(|| self.word("a type")).transpose()?;
                Kind::Declare(variable, value, ty)
            }
            "call" => match self.expr()? {
                call @ Expr { kind: ExprKind::Call(..), .. } => Kind::Call(call),
                other => return Err(error(&other.place, "`call` needs a function").into()),
            },
            "jump" => Kind::Jump(self.destination()?),
            "detour" => Kind::Detour(self.destination()?),
            "return" if is_alone => Kind::Return,
            "stop" if is_alone => Kind::Stop,
            _ => {
                *self = before;
                self.game_command()?
            }
        }))
    }

    fn destination(&mut self) -> Outcome<Expr> {
        if self.eat("{") {
            return self.braced();
        }
        let start = self.at;
        match self.take_while(|c| !c.is_whitespace() && !">$".contains(c)) {
            "" => self.expected("the title of a node, or a value in braces,"),
            title => Ok(Expr::new(self.since(start), ExprKind::Text(title.to_owned()))),
        }
    }

    pub fn braced(&mut self) -> Outcome<Expr> {
        let value = self.expr()?;
        self.expect("}").map(|()| value)
    }

    /// Words, of which those in quotes may hold blanks, though not in Yarn 1.
    fn game_command(&mut self) -> Outcome<Kind> {
        let (mut words, mut values, is_old) = (Vec::new(), Vec::new(), self.version.is_old());
        while !self.ahead().is_empty() && !self.rest().starts_with(">>") {
            let (mut word, mut is_quoted) = (Vec::new(), false);
            while !self.rest().starts_with(">>") {
                match self.next_char() {
                    Some('{') => {
                        let value = if is_old { self.old_value() } else { Some(self.braced()?) };
                        match value {
                            Some(_) => word.push(Part::Value(values.len())),
                            None => markup::push(&mut word, '{'),
                        }
                        values.extend(value);
                    }
                    Some('\\') if is_quoted && self.rest().starts_with(['"', '\\']) => {
                        self.next_char().into_iter().for_each(|c| markup::push(&mut word, c))
                    }
                    Some('"') if !is_old => {
                        // The extra piece marks the word as text, whatever it spells.
                        word.push(Part::Words(String::new()));
                        is_quoted = !is_quoted;
                    }
                    Some(c) if is_quoted || !c.is_whitespace() => markup::push(&mut word, c),
                    _ => break,
                }
            }
            words.push(word);
        }
        if words.is_empty() { self.expected("a command") } else { Ok(Kind::Command(words, values)) }
    }

    fn line(&mut self, is_option: bool, log: &mut Vec<Diagnostic>) -> Outcome<Line> {
        self.ahead();
        let place = self.place();
        let (atoms, values) =
            if self.version.is_old() { self.old_text(&["#", "<<"], log) } else { self.text()? };
        let mut line = self.line_of(place, &atoms, values, is_option, log)?;
        while !self.ahead().is_empty() && !self.rest().starts_with("//") {
            self.line_suffix(&mut line)?;
        }
        Ok(line)
    }

    fn text(&mut self) -> Outcome<(Vec<Atom>, Vec<Expr>)> {
        let (mut atoms, mut values) = (Vec::with_capacity(self.rest().len()), Vec::new());
        while !["#", "//", "<<"].iter().any(|end| self.rest().starts_with(end)) {
            match self.next_char() {
                Some('{') => {
                    atoms.push(Atom::Value(values.len() as u32));
                    values.push(self.braced()?);
                }
                Some('\\') if self.rest().starts_with(|c| "\\<>{}#/[]:".contains(c)) => {
                    atoms.extend(self.next_char().map(Atom::Escaped))
                }
                Some(c) => atoms.push(Atom::Char(c)),
                None => break,
            }
        }
        Ok((atoms, values))
    }

    pub fn line_of(
        &self,
        place: Place,
        atoms: &[Atom],
        values: Vec<Expr>,
        is_option: bool,
        log: &mut Vec<Diagnostic>,
    ) -> Outcome<Line> {
        let atoms = markup::trim(atoms);
        if atoms.is_empty() {
            return Err(error(&place, "this line has no text").into());
        }
        let (name, version) = (if is_option { Name::IsMarked } else { Name::Speaks }, self.version);
        let speech = markup::speech(atoms, name, version, &place, log);
        let (listed, guard, tags) = (markup::listed(atoms), Guard::default(), Vec::new());
        Ok(Line { place, speech, version, listed, values, guard, id: None, shadow: None, tags })
    }

    /// A condition or a hashtag.
    pub fn line_suffix(&mut self, line: &mut Line) -> Outcome<()> {
        let before = self.clone();
        if line.guard.is_empty() && self.eat("<<") {
            line.guard = match () {
                _ if self.eat("if") => self.condition()?,
                _ if !self.version.is_old() && self.eat("once") => self.once()?,
                _ => return before.fail("only `<<if …>>` or `<<once>>` can follow a line's text"),
            };
            return self.expect(">>");
        }
        match self.hashtag()? {
            (key, Some(id)) if key == "line" || key == "shadow" => {
                let own = if key == "line" { &mut line.id } else { &mut line.shadow };
                if id.is_empty() || own.replace(id).is_some() {
                    return before.fail(format!("a line takes one `#{key}:`, with an id after it"));
                }
            }
            tag => line.tags.push(tag),
        }
        Ok(())
    }

    pub fn hashtag(&mut self) -> Outcome<Tag> {
        if !self.eat("#") {
            return self.fail("only hashtags can follow here; in text, write `\\#` for `#`");
        }
        let ahead = self.ahead();
        let ends = |&(at, c): &(usize, char)| {
            c.is_whitespace() || "#<".contains(c) || ahead[at..].starts_with("//")
        };
        let tag = &ahead[..ahead.char_indices().find(ends).map_or(ahead.len(), |it| it.0)];
        self.at += tag.len();
        match tag.split_once(':') {
            _ if tag.is_empty() => self.expected("a hashtag; in text, write `\\#` for the `#`"),
            Some((key, value)) => Ok((key.to_owned(), Some(value.to_owned()))),
            None => Ok((tag.to_owned(), None)),
        }
    }
}
