//! Reads a file of any dialect into rows.

use std::num::NonZeroU32;
use std::sync::Arc;

use chinwag_syntax::{Diagnostic, Place, Span};

use super::Report;
use super::model::{Choice, Code, Dialect, Kind, Row, Script};
use super::properties::{self, Files};
use crate::Input;
use crate::report::hint;
use cursor::{Cursor, Fault, is_word_char};
use tokens::{Class, Token, Until};

mod builtins;
mod conditions;
mod cursor;
mod expressions;
mod statements;
mod tokens;

const DIRECTIVES: &str =
    "if elif else endif parrot limit pause waitfor waitwhile shutup dialog override allowobjects";

/// Reads the file that is number `index` among those imported.
pub fn read(input: &Input, index: usize, files: &Files) -> Script {
    let (report, damage) = Report::of_text(input);
    let file = Arc::clone(&report.file);
    let script = Script {
        module: input.module(),
        dialect: dialect(&file.text),
        heading: Vec::new(),
        rows: Vec::new(),
        first_values: Vec::new(),
        in_host_code: Vec::new(),
        report,
    };
    let mut reader = Reader { cursor: Cursor { text: &file.text, at: 0 }, index, files, script };
    let control = file.text.find(|c: char| c.is_control() && !c.is_whitespace());
    match (damage, control) {
        (Some(at), _) => {
            let help = "save it again with the encoding UTF-8";
            reader.refuse(Fault { at, message: "this file is not UTF-8 text".into(), help });
        }
        (_, Some(at)) => {
            let help = "remove it; if there are many, save the file again as plain UTF-8 text";
            reader.refuse(Fault { at, message: "there is a control character here".into(), help });
        }
        (None, None) => reader.rows(),
    }
    reader.script
}

fn dialect(text: &str) -> Dialect {
    let is_label = |row: &str| row.strip_prefix(':').is_some_and(|it| it.starts_with(is_word_char));
    if text.contains("YACK(\"") || text.contains("YACK('") {
        Dialect::Lua
    } else if text.lines().map(str::trim_start).any(is_label) {
        Dialect::Thimbleweed
    } else if [properties::GET, properties::SET]
        .iter()
        .any(|name| text.contains(&format!("{name}(")))
        && !text.contains("YACK(")
    {
        Dialect::Lua
    } else {
        Dialect::Delores
    }
}

struct Reader<'a> {
    cursor: Cursor<'a>,
    index: usize,
    files: &'a Files<'a>,
    script: Script,
}

impl<'a> Reader<'a> {
    fn rows(&mut self) {
        while self.cursor.peek().is_some() {
            if let Err(fault) = self.row() {
                self.refuse(fault);
                self.cursor.rest_of_row();
            }
            self.cursor.eat("\n");
        }
    }

    fn refuse(&mut self, fault: Fault) {
        let report = &mut self.script.report;
        let length = self.cursor.text[fault.at..].chars().next().map_or(0, char::len_utf8);
        let place = Place::new(&report.file, Span::new(fault.at, fault.at + length));
        report.diagnostics.push(Diagnostic::error(place, fault.message).with_help(fault.help));
    }

    fn line_at(&self, offset: usize) -> u32 {
        self.script.report.file.line_of(offset as u32)
    }

    fn comment_row(&self, (at, comment): (usize, &str)) -> Row {
        Row::new(self.line_at(at), Kind::Comment(comment.to_owned()))
    }

    fn row(&mut self) -> Result<(), Fault> {
        self.cursor.skip_blanks();
        let start = self.cursor;
        let line = self.line_at(start.at);
        if start.peek().is_none_or(|c| c == '\n') {
            self.script.rows.push(Row::new(line, Kind::Blank));
            return Ok(());
        }
        let rows = if start.at_comment() { Vec::new() } else { self.statement(line)? };
        let tags = self.conditions()?;
        if self.cursor.at_comment() {
            let comment = (self.cursor.at, self.cursor.comment());
            self.script.rows.push(self.comment_row(comment));
        } else if self.cursor.peek().is_some_and(|c| c != '\n') {
            let help = "a row holds one statement, then any `-> label`, then any [conditions]";
            return Err(self.cursor.fault("the row should end here", help));
        }
        let rows =
            conditions::apply(tags, line, rows).map_err(|(it, help)| start.fault(it, help))?;
        self.script.rows.extend(rows);
        Ok(())
    }

    fn statement(&mut self, line: u32) -> Result<Vec<Row>, Fault> {
        if self.cursor.eat("{") {
            // After a fault, the rest of the block would be misread as rows.
            let tokens = self.tokens(Until::Brace).inspect_err(|_| {
                self.cursor.take_while(|c| c != '}');
            })?;
            return Ok(self.block(tokens));
        }
        if self.cursor.eat("!") {
            let tokens = self.tokens(Until::Conditions)?;
            return Ok(self.block(tokens));
        }
        let kind = if self.cursor.eat("==") {
            self.cursor.take_while(|c| c == '=');
            let label = self.cursor.word().to_owned();
            self.cursor.skip_blanks();
            self.cursor.take_while(|c| c == '=');
            Kind::Label(label)
        } else if self.cursor.eat(":") {
            Kind::Label(self.label()?)
        } else if self.cursor.eat("->") {
            Kind::Jump(Some(self.label()?))
        } else {
            let start = self.cursor;
            let word = self.cursor.word();
            if !word.is_empty() && self.cursor.eat(":") {
                return self.speech(line, word);
            }
            match word.parse() {
                Ok(slot) => self.choice(slot)?,
                Err(_) => self.directive(word, start)?,
            }
        };
        Ok(vec![Row::new(line, kind)])
    }

    fn tokens(&mut self, until: Until) -> Result<tokens::Tokens<'a>, Fault> {
        tokens::tokens(&mut self.cursor, until, self.script.dialect)
    }

    /// The tokens of code inside a row. Its comments become rows before that one.
    fn inline_tokens(&mut self, until: Until) -> Result<Vec<Token<'a>>, Fault> {
        let tokens = self.tokens(until)?;
        for comment in tokens.comments {
            self.script.rows.push(self.comment_row(comment));
        }
        Ok(tokens.list)
    }

    fn label(&mut self) -> Result<String, Fault> {
        match self.cursor.word() {
            "" => Err(self.cursor.fault("a label is missing here", "use letters, digits and `_`")),
            label => Ok(label.to_owned()),
        }
    }

    fn speech(&mut self, line: u32, speaker: &str) -> Result<Vec<Row>, Fault> {
        let say = Kind::Say { speaker: speaker.to_owned(), words: self.words()? };
        let mut rows = vec![Row::new(line, say)];
        if self.cursor.eat("->") {
            rows.push(Row::new(line, Kind::Jump(Some(self.label()?))));
        }
        Ok(rows)
    }

    fn choice(&mut self, slot: u32) -> Result<Kind, Fault> {
        let words = self.words()?;
        if !self.cursor.eat("->") {
            let help = "write `-> label` after its text, before any [conditions]";
            return Err(self.cursor.fault("this choice leads nowhere", help));
        }
        Ok(Kind::Choice(Choice { slot, words, target: Some(self.label()?) }))
    }

    /// The text of a line or choice.
    fn words(&mut self) -> Result<Code, Fault> {
        let is_computed = self.cursor.eat("$");
        let start = self.cursor;
        let is_quoted = start.rest().starts_with('"') || start.rest().starts_with("SAY");
        let unreadable = || {
            let help = "write it as \"text\", as SAY(123,\"text\") or as $variable";
            start.fault("this text cannot be read", help)
        };
        if !is_computed && !is_quoted {
            return Err(unreadable());
        }
        let tokens = self.inline_tokens(Until::Arrow)?;
        match tokens.as_slice() {
            [] => Err(unreadable()),
            _ if is_computed => Ok(self.expression(&tokens)),
            [Token { class: Class::String(string), at, .. }]
                if self.script.dialect == Dialect::Thimbleweed && string.starts_with('$') =>
            {
                self.quoted_code(&string[1..], *at)
            }
            _ => {
                let mut parser = self.parser(&tokens);
                parser.expression().filter(|_| parser.rest.is_empty()).ok_or_else(unreadable)
            }
        }
    }

    /// Thimbleweed's `"$code"`, whose string stands at `at`.
    fn quoted_code(&mut self, code: &str, at: usize) -> Result<Code, Fault> {
        let mut cursor = Cursor { text: code, at: 0 };
        let found = tokens::tokens(&mut cursor, Until::Conditions, self.script.dialect);
        let list = found.map_err(|fault| Fault { at, ..fault })?.list;
        let mut parser = self.parser(&list);
        let native =
            parser.expression().filter(|_| parser.rest.is_empty() && cursor.at == code.len());
        Ok(native.unwrap_or_else(|| self.host_query(code, at, &list)))
    }

    fn directive(&mut self, word: &str, start: Cursor) -> Result<Kind, Fault> {
        let name = word.to_lowercase();
        let command = |args| Kind::Do { name: name.clone(), args, into: None };
        Ok(match name.as_str() {
            "if" => Kind::If,
            "elif" | "elseif" => Kind::ElseIf,
            "else" if self.cursor.eat("if") => Kind::ElseIf,
            "else" => Kind::Else,
            "endif" => Kind::EndIf,
            "parrot" => Kind::Parrot(self.switch()?),
            "limit" => {
                let limit: NonZeroU32 =
                    self.number("write how many may show, from 1: `limit 4`")?;
                Kind::Limit(limit.get().into())
            }
            "override" => Kind::Override(self.label()?),
            "pause" => command(vec![Code::Float(self.number("write the seconds: `pause 0.5`")?)]),
            "allowobjects" => command(vec![Code::Bool(self.switch()?)]),
            "shutup" => command(Vec::new()),
            "waitfor" | "dialog" => {
                if name == "dialog" {
                    let message = "`dialog` is only a command to the game";
                    let help = "the talk's player still says the choices and keeps the once-marks";
                    self.script.report.warn(self.line_at(start.at), message, help);
                }
                let actor = Some(self.cursor.word()).filter(|actor| !actor.is_empty());
                command(actor.map(Code::path).into_iter().collect())
            }
            "waitwhile" => match self.inline_tokens(Until::Arrow)?.as_slice() {
                [] => return Err(start.fault("`waitwhile` has no condition", "write one after it")),
                tokens => self.host_command(&name, tokens),
            },
            _ => {
                let guess =
                    if word.is_empty() { String::new() } else { hint(word, DIRECTIVES.split(' ')) };
                let help = "a row is a label, `speaker: \"text\"`, a numbered choice, `-> label`, \
                    code or a directive";
                return Err(start.fault(format!("this is not a row of a Yack script{guess}"), help));
            }
        })
    }

    fn switch(&mut self) -> Result<bool, Fault> {
        self.cursor.skip_blanks();
        let start = self.cursor;
        match self.cursor.word().to_lowercase().as_str() {
            "yes" | "on" | "true" => Ok(true),
            "no" | "off" | "false" => Ok(false),
            _ => Err(start.fault("this is neither on nor off", "write YES or NO")),
        }
    }

    fn number<T: std::str::FromStr>(&mut self, help: &'static str) -> Result<T, Fault> {
        const LONGEST: usize = 18;
        self.cursor.skip_blanks();
        let start = self.cursor;
        let digits = self.cursor.take_while(|c| c.is_ascii_digit() || c == '.');
        let number = digits.parse().ok().filter(|_| digits.len() <= LONGEST);
        number.ok_or_else(|| start.fault("a number is missing here", help))
    }
}
