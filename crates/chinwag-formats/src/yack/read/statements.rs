//! Parses embedded statements into rows, and hands the host what has no equivalent.

use super::Reader;
use super::expressions::{Parser, is_control_word, operator};
use super::tokens::{Class, Token, Tokens};
use crate::tokens::TokenCursor;
use crate::writer::Op;
use crate::yack::model::{Code, Kind, Row, Tags, Variable};

/// Squirrel's operators that are words, and have no equivalent. No statement ends beside one.
const WORD_OPERATORS: [&str; 8] =
    ["in", "instanceof", "typeof", "clone", "delete", "resume", "yield", "throw"];

impl<'a> Reader<'a> {
    /// The rows for a block of statements.
    pub(super) fn block(&mut self, tokens: Tokens) -> Vec<Row> {
        let list = joined_rows(tokens.list);
        let mut comments = tokens.comments.into_iter().peekable();
        let mut rows = Vec::new();
        for (statement, parsed) in self.statements(&list) {
            let last_line = self.line_at(statement[statement.len() - 1].at);
            while let Some(comment) = comments.next_if(|it| self.line_at(it.0) <= last_line) {
                rows.push(self.comment_row(comment));
            }
            let line = self.line_at(statement[0].at);
            match parsed {
                Some(parsed) => {
                    self.warn_of_null(statement);
                    rows.extend(parsed.into_iter().map(|(kind, tags)| Row { line, kind, tags }));
                }
                None => rows.push(Row::new(line, self.host_command("run_code", statement))),
            }
        }
        rows.extend(comments.map(|comment| self.comment_row(comment)));
        rows
    }

    /// An expression, which is a question to the host if it has no equivalent. It has tokens.
    pub(super) fn expression(&mut self, tokens: &[Token]) -> Code {
        let mut parser = self.parser(tokens);
        match parser.expression().filter(|_| parser.rest.is_empty()) {
            Some(code) => {
                self.warn_of_null(tokens);
                code
            }
            None => self.host_query(source_of(tokens, self.cursor.text), tokens[0].at, tokens),
        }
    }

    /// A query that gives the host some code as text.
    pub(super) fn host_query(&mut self, code: &str, at: usize, tokens: &[Token]) -> Code {
        const NAME: &str = "eval_code";
        self.leave_to_host(NAME, at, tokens);
        Code::Call(NAME.to_owned(), vec![Code::text(code)])
    }

    /// A command that gives the host some code as text.
    pub(super) fn host_command(&mut self, name: &str, tokens: &[Token]) -> Kind {
        self.leave_to_host(name, tokens[0].at, tokens);
        let code = Code::text(source_of(tokens, self.cursor.text));
        Kind::Do { name: name.to_owned(), args: vec![code], into: None }
    }

    pub(super) fn parser<'t>(&self, tokens: &'t [Token<'t>]) -> Parser<'t>
    where
        'a: 't,
    {
        Parser {
            rest: tokens,
            file: self.index,
            files: self.files,
            dialect: self.script.dialect,
            depth: 0,
        }
    }

    /// Each statement's tokens, with its rows if it has an equivalent.
    fn statements<'t>(&self, tokens: &'t [Token<'t>]) -> Vec<(&'t [Token<'t>], Option<Parsed>)>
    where
        'a: 't,
    {
        let mut statements = Vec::new();
        let mut parser = self.parser(tokens);
        parser.skip_separators();
        while !parser.rest.is_empty() {
            let from = parser.rest;
            let mut parsed = Parsed::new();
            let is_native = parser.statement(&mut parsed).is_some();
            if !is_native {
                let Some(length) = lone_statement_length(from) else { return vec![(tokens, None)] };
                parser.rest = &from[length..];
            }
            statements.push((&from[..from.len() - parser.rest.len()], is_native.then_some(parsed)));
            parser.skip_separators();
        }
        statements
    }

    fn leave_to_host(&mut self, receiver: &str, at: usize, tokens: &[Token]) {
        let line = self.line_at(at);
        for from in 0..tokens.len() {
            let variable = self.parser(&tokens[from..]).macro_variable();
            self.script.in_host_code.extend(variable.map(|variable| (variable, line)));
        }
        self.script.report.warn(
            line,
            format!("this code has no equivalent, so the game gets it as text, in `{receiver}`"),
            "the game must run it, and get or set by name any variable of the script that it uses",
        );
    }

    fn warn_of_null(&mut self, tokens: &[Token]) {
        if let Some(null) = tokens.iter().find(|token| matches!(token.text, "null" | "nil")) {
            let message = format!("there is no `{}`, so this is `false`", null.text);
            self.script.report.warn(self.line_at(null.at), message, "note that it equals 0");
        }
    }
}

type Parsed = Vec<(Kind, Tags)>;

impl Parser<'_> {
    fn skip_separators(&mut self) {
        while self.eat("\n") || self.eat(";") {}
    }

    fn statement(&mut self, out: &mut Parsed) -> Option<()> {
        if self.eat("if") {
            out.push((Kind::If, Tags::test(self.expression()?)));
            if self.eat("then") {
                self.nested(|parser| parser.lua_branches(out))?;
            } else {
                self.nested(|parser| parser.braced_branches(out))?;
            }
            out.push((Kind::EndIf, Tags::default()));
            return Some(());
        }
        let from = self.rest;
        loop {
            let kind = self.simple_statement()?;
            let is_call = matches!(kind, Kind::Do { .. });
            out.push((kind, Tags::default()));
            if !(is_call && self.eat(",")) {
                return self.ends_after(&from[from.len() - self.rest.len() - 1]).then_some(());
            }
        }
    }

    /// Whether a statement can end here. In Lua, the next needs no separator.
    fn ends_after(&self, last: &Token) -> bool {
        self.rest.first().is_none_or(|next| match next.class {
            Class::Word => ![last.text, next.text].iter().any(|it| WORD_OPERATORS.contains(it)),
            _ => matches!(next.text, "\n" | ";" | "}"),
        })
    }

    fn statements_until(&mut self, closers: &[&str], out: &mut Parsed) -> Option<()> {
        self.skip_separators();
        while !closers.contains(&self.peek()) {
            self.statement(out)?;
            self.skip_separators();
        }
        Some(())
    }

    fn lua_branches(&mut self, out: &mut Parsed) -> Option<()> {
        self.statements_until(&["elseif", "else", "end"], out)?;
        while self.eat("elseif") {
            out.push((Kind::ElseIf, Tags::test(self.expression()?)));
            self.require("then")?;
            self.statements_until(&["elseif", "else", "end"], out)?;
        }
        if self.eat("else") {
            out.push((Kind::Else, Tags::default()));
            self.statements_until(&["end"], out)?;
        }
        self.require("end")
    }

    fn braced_branches(&mut self, out: &mut Parsed) -> Option<()> {
        loop {
            self.braced_branch(out)?;
            let after_branch = self.rest;
            self.skip_separators();
            if !self.eat("else") {
                self.rest = after_branch;
                return Some(());
            }
            if !self.eat("if") {
                out.push((Kind::Else, Tags::default()));
                return self.braced_branch(out);
            }
            out.push((Kind::ElseIf, Tags::test(self.expression()?)));
        }
    }

    fn braced_branch(&mut self, out: &mut Parsed) -> Option<()> {
        while self.eat("\n") {}
        if !self.eat("{") {
            return self.statement(out);
        }
        self.statements_until(&["}"], out)?;
        self.require("}")
    }

    fn simple_statement(&mut self) -> Option<Kind> {
        let from = self.rest;
        if let Some(variable) = self.macro_variable().filter(|_| self.eat(",")) {
            let value = self.expression()?;
            return self.require(")").map(|()| set(variable, None, value));
        }
        self.rest = from;
        let prefix = if matches!(self.peek(), "++" | "--") { self.take() } else { None };
        let variable = match self.unary()? {
            Code::Variable(variable) => variable,
            Code::Call(name, args) if prefix.is_none() => {
                return Some(Kind::Do { name, args, into: None });
            }
            _ => return None,
        };
        Some(match prefix.or_else(|| self.take())?.text {
            "++" => set(variable, Some(Op::Add), Code::Int(1)),
            "--" => set(variable, Some(Op::Subtract), Code::Int(1)),
            "+=" => set(variable, Some(Op::Add), self.expression()?),
            "-=" => set(variable, Some(Op::Subtract), self.expression()?),
            "=" => set(variable, None, self.expression()?),
            "<-" => Kind::Set { variable, op: None, value: self.expression()?, declares: true },
            mark @ ("*=" | "/=" | "%=") => {
                let (old, operand) = (Code::Variable(variable.clone()), self.expression()?);
                set(variable, None, self.binary(old, operator(&mark[..1])?, operand))
            }
            _ => return None,
        })
    }
}

fn set(variable: Variable, op: Option<Op>, value: Code) -> Kind {
    Kind::Set { variable, op, value, declares: false }
}

fn source_of<'a>(tokens: &[Token], text: &'a str) -> &'a str {
    let last = &tokens[tokens.len() - 1];
    text[tokens[0].at..last.at + last.text.len()].trim()
}

/// Drops the row ends that stand next to an operator, and so end no statement.
fn joined_rows(tokens: Vec<Token>) -> Vec<Token> {
    let joins = |token: &Token| {
        operator(token.text).is_some() || matches!(token.text, "?" | ":" | "." | "," | "=" | "<-")
    };
    let mut joined: Vec<Token> = Vec::with_capacity(tokens.len());
    for token in tokens {
        if joins(&token) || token.text == "\n" {
            joined.pop_if(|last| last.text == "\n");
        }
        if token.text != "\n" || !joined.last().is_none_or(joins) {
            joined.push(token);
        }
    }
    joined
}

/// How many tokens the first statement has, unless it is tied to those around it.
fn lone_statement_length(tokens: &[Token]) -> Option<usize> {
    let mut depth = 0;
    for (length, token) in tokens.iter().enumerate() {
        match token.text {
            "(" | "[" | "{" => depth += 1,
            ")" | "]" | "}" => depth -= 1,
            "\n" | ";" if depth == 0 => return Some(length),
            _ if depth == 0 && is_control_word(token) => return None,
            _ => {}
        }
    }
    Some(tokens.len())
}
